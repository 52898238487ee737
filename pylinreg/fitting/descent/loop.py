"""Gradient descent: one loop, and three ways to feed it.

Start anywhere, and step against the gradient, again and again:

    w  <-  w - rate × gradient

The variants differ only in how many rows they consult for each step. One pass through
all the rows is an *epoch*.

    batch         all of them. Each step follows the true gradient, and costs a pass.
    stochastic    one. Each step is cheap and erratic, but right on average. For the
                  squared loss it is the LMS rule:  w <- w + rate (y - x·w) x.
    mini-batch    a few dozen, which averages away most of the noise.

With *momentum*, the step is a running sum of the gradients, in which old ones fade.
Zigzags across a narrow valley then cancel, while progress along it builds up.

For least squares, `ols` is faster and exact. Descent earns its place with losses that
have no formula, and as the method that trains nearly every larger model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import take
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.gradients import matrix_gradient, row_gradient
from pylinreg.fitting.descent.losses import Function, squared_loss
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.descent.schedules import check_momentum
from pylinreg.fitting.descent.supervisor import Supervisor
from pylinreg.support.datasets import generator
from pylinreg.support.inputs import check_data
from pylinreg.support.values import check_whole

Batches = Iterable[tuple[Any, Any]]  # the X and the y for each step of an epoch
Gradient = Callable[[Any, Any, Vector, Function], Vector]


def descend(
    w: Vector,
    rates: Iterable[float],
    batches: Callable[[], Batches],
    gradient: Gradient,
    slope: Function,
    momentum: float = 0.0,
) -> Iterator[Vector]:
    """The loop. It yields the coefficients after each epoch.

    With the one row x = 1, y = 8 and a rate of 1/2, each step goes half way:

    >>> rows = [(Vector([1]), 8)]
    >>> list(descend(Vector([0]), [0.5] * 3, lambda: rows, row_gradient, float))
    [Vector([4.0]), Vector([6.0]), Vector([7.0])]
    """
    velocity = 0 * w
    for rate in rates:
        for X, y in batches():
            step = gradient(X, y, w, slope)
            if momentum:
                step = velocity = momentum * velocity + step
            w = w - step * rate
        yield w


def batch_descent(X: Any, y: Any, **options: Any) -> Path:
    """Step by the gradient over all the rows. Options as in `minibatch_descent`.

    The exact answer here is 59/3 and 77/30:

    >>> path = batch_descent([50, 80, 110, 140, 170], [150, 220, 310, 370, 460])
    >>> [round(w, 5) for w in path.coefficients], path.converged
    ([19.66667, 2.56667], True)

    The absolute loss ignores a wild row that drags the squared loss:

    >>> from pylinreg import absolute_loss
    >>> x, y = [1, 2, 3, 4, 5], [1, 2, 3, 4, 100]
    >>> for loss in (squared_loss, absolute_loss):
    ...     print(round(batch_descent(x, y, loss=loss).coefficients[1], 2))
    20.0
    1.0
    """
    return minibatch_descent(X, y, batch_size=None, **options)


def stochastic_descent(X: Any, y: Any, **options: Any) -> Path:
    """Step after every single row. Options as in `minibatch_descent`.

    By hand: the first row moves w from (0, 0) by 0.1 × 3 × (1, 1). The second is then
    missed by 5 - 0.9, and moves w by 0.1 × 4.1 × (1, 2).

    >>> path = stochastic_descent(
    ...     [1, 2], [3, 5], rate=0.1, epochs=1, shuffle=False, standardize=False
    ... )
    >>> [round(w, 10) for w in path.coefficients]
    [0.71, 1.12]
    """
    return minibatch_descent(X, y, batch_size=1, **options)


def minibatch_descent(
    X: Any,
    y: Any,
    batch_size: int | None = 32,
    *,
    rate: Any = None,
    epochs: int | None = None,
    tolerance: float | None = None,
    momentum: float = 0.0,
    start: Any = None,
    loss: Any = squared_loss,
    standardize: bool = True,
    shuffle: bool = True,
    replace: bool = False,
    seed: int | None = 0,
    callback: Any = None,
    verbose: bool = False,
    intercept: bool = True,
    names: Any = None,
    missing: str = "raise",
) -> Path:
    """Step after every `batch_size` rows; the last batch of an epoch may be shorter.

    rate        a number or a schedule. By default it is worked out from the data.
    epochs      the most to run. By default, run until converged or raise an error.
    tolerance   how near the optimum counts as converged; 0 runs every epoch.
    start       the coefficients to start from, in the original units. By default 0.
    shuffle     take the rows in a new order each epoch, as chosen by `seed`.
    replace     draw each row at random instead, so that some come up twice.
    callback    a function that is shown each `Epoch`.
    verbose     report progress on standard error.

    >>> from pylinreg import datasets
    >>> X, y, truth = datasets.linear(rows=500, coefficients=[1, 2, 3])
    >>> path = minibatch_descent(X, y, batch_size=16)
    >>> [round(w) for w in path.coefficients], path.converged
    ([1, 2, 3], True)
    """
    data = check_data(X, y, intercept=intercept, names=names, missing=missing)
    bowl = Bowl(data, loss, standardize, start)
    momentum = check_momentum(momentum)
    n = len(data.y)
    size = min(n, check_whole(n if batch_size is None else batch_size, "batch_size", 1))
    controls = {"rate": rate, "epochs": epochs, "tolerance": tolerance}
    watch = Supervisor(
        bowl, size, replace, momentum, callback=callback, verbose=verbose, **controls
    )
    order = _order(n, shuffle, replace, generator(seed))
    if size == n and not replace:
        name, feed = "Batch descent", _all_rows(bowl)
    elif size == 1:
        name = "Stochastic descent"
        feed = _single_rows(bowl, order)
    else:
        name = "Mini-batch descent"
        feed = _few_rows(bowl, order, size, even=rate is None)
    descent = descend(bowl.start, watch.rates(), *feed, bowl.slope, momentum)
    return watch.follow(name, descent)


_Order = Iterator[list[int]]
_Feed = tuple[Callable[[], Batches], Gradient]


def _order(n: int, shuffle: bool, replace: bool, random: Random) -> _Order:
    """The rows to visit in each epoch."""
    rows = list(range(n))
    while True:
        if shuffle and not replace:
            random.shuffle(rows)
        yield random.choices(rows, k=n) if replace else rows


def _all_rows(bowl: Bowl) -> _Feed:
    if bowl.squared:  # the sums stand in for the rows: see `sums_gradient`
        return lambda: [(bowl.G, bowl.c)], lambda G, c, w, slope: bowl.gradient(w)
    return lambda: [(bowl.X, bowl.y)], matrix_gradient


def _single_rows(bowl: Bowl, order: _Order) -> _Feed:
    pairs = list(zip(bowl.X, bowl.y))
    return lambda: take(pairs, next(order)), row_gradient


def _few_rows(bowl: Bowl, order: _Order, size: int, even: bool) -> _Feed:
    X, y = bowl.X.rows, list(bowl.y)

    def batches() -> Batches:
        rows = next(order)
        for first in range(0, len(rows), size):
            chosen = rows[first : first + size]
            yield Matrix(take(X, chosen)), Vector(take(y, chosen))

    def evenly(X: Matrix, y: Vector, w: Vector, slope: Function) -> Vector:
        """Our own rate shrinks with a short batch, so that its rows count no extra."""
        return matrix_gradient(X, y, w, slope) * (len(y) / size)

    return batches, evenly if even else matrix_gradient
