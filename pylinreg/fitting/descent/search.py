"""Random search: going downhill without knowing which way is down.

Try a step in a random direction, and keep it if the loss is lower. That needs no
calculus, and it does get there. But among p directions, a random one has only about
1/√p of its length pointing downhill, so with many coefficients most of each try is
wasted. The gradient gives the best direction for about the price of one try.

The step's length looks after itself: longer after a success and shorter after a
failure, in balance when one try in five succeeds.
"""

from __future__ import annotations

from math import sqrt
from typing import Any

from pylinreg.book.vector import Vector
from pylinreg.fitting.descent.autopilot import autopilot_for
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.losses import squared_loss
from pylinreg.fitting.descent.path import MAX_EPOCHS, Path
from pylinreg.support.datasets import generator
from pylinreg.support.inputs import check_data
from pylinreg.support.values import check_whole


def random_search(
    X: Any,
    y: Any,
    *,
    epochs: int = 1000,
    seed: int | None = 0,
    loss: Any = squared_loss,
    standardize: bool = True,
    start: Any = None,
    missing: str = "raise",
    **options: Any,
) -> Path:
    """Make one try per epoch. The other options are `intercept` and `names`.

    With ten predictors, 100 tries do worse than 3 steps down the gradient:

    >>> from pylinreg import batch_descent, datasets
    >>> X, y, _ = datasets.linear(coefficients=[1] * 11)
    >>> blind, guided = random_search(X, y, epochs=100), batch_descent(X, y, epochs=3)
    >>> blind.losses[0] > blind.losses[-1] > guided.losses[-1]
    True
    """
    bowl = Bowl(check_data(X, y, missing=missing, **options), loss, standardize, start)
    random, steps = generator(seed), []
    w, height = bowl.start, bowl.first_height
    length = (bowl.y - bowl.X @ w).norm() / sqrt(len(bowl.y) * sum(bowl.G.diagonal()))
    for _ in range(check_whole(epochs, "epochs", 0, MAX_EPOCHS)):
        trial = w + length * Vector(random.normalvariate(0, 1) for _ in w)
        if (lower := bowl.height(trial)) < height:
            w, height, length = trial, lower, length * 1.5
        else:
            length /= 1.5**0.25
        steps.append((w, height, length))
    pilot = autopilot_for(bowl, 1 / bowl.steepest, 1, noisy=True)
    return Path("Random search", bowl, steps, pilot.converged(w), "epochs")
