"""Random search: going downhill without knowing which way is down.

Try a step in a random direction, and keep it if the loss is lower. That needs no
calculus, and it does get there. But among p directions, a random one has only about
1/√p of its length pointing downhill, so with many coefficients most of each try is
wasted. The gradient gives the best direction for about the price of one try.

The step's length looks after itself: longer after a success and shorter after a
failure, in balance when one try in five succeeds.
"""

from __future__ import annotations

from math import hypot

from pylinreg.book.normal_equations import residuals
from pylinreg.book.standardizing import root_mean_square
from pylinreg.book.vector import Vector
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.losses import Function, squared_loss
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.descent.plan import MAX_EPOCHS, Plan
from pylinreg.support.datasets import generator
from pylinreg.support.inputs import check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.progress import progress
from pylinreg.support.values import check_whole


def random_search(
    X: Predictors,
    y: Numbers,
    *,
    epochs: int = 1000,
    seed: int | None = 0,
    loss: Function = squared_loss,
    standardize: bool = True,
    start: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Path:
    """Make one try per epoch. Options as in `minibatch_descent`.

    With ten predictors, 100 tries do worse than 3 steps down the gradient:

    >>> from pylinreg import batch_descent, datasets
    >>> X, y, _ = datasets.linear(coefficients=[1] * 11)
    >>> blind, guided = random_search(X, y, epochs=100), batch_descent(X, y, epochs=3)
    >>> blind.losses[0] > blind.losses[-1] > guided.losses[-1]
    True
    """
    data = check_data(X, y, intercept=intercept, names=names, missing=missing)
    bowl = Bowl(data, loss, standardize, start)
    random, marks = generator(seed), []
    w, height = bowl.start, bowl.first_height
    length = root_mean_square(residuals(bowl.X, bowl.y, w)) / hypot(*bowl.sizes)
    for epoch in progress(range(check_whole(epochs, "epochs", 0, MAX_EPOCHS)), "epoch"):
        trial = w + Vector(random.normalvariate(0, 1) for _ in w) * length
        if (lower := bowl.height(trial)) < height:
            w, height, length = trial, lower, length * 1.5
        else:
            length /= 1.5**0.25
        marks.append((epoch + 1, w, height, length))
    return Path(Plan(bowl, len(data.y), noisy=True, tolerance=1e-3), marks, "epochs")
