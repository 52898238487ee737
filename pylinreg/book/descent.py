"""Gradient descent: walking downhill to the best coefficients.

Start anywhere, and step against the gradient, again and again:

    w  <-  w - rate × gradient

The *rate* is ours to choose. Too small, and the walk takes for ever. Too large, and
each step lands higher on the far side of the valley than it began: the walk *diverges*.

The three descents differ only in how many rows they consult for a step. One pass
through all the rows is an *epoch*.

    batch         all of them. Each step follows the true gradient, and costs a pass.
    stochastic    one. Each step is cheap and erratic, but right on average.
    mini-batch    a few dozen, which averages away most of the noise.

Each takes the starting w and a rate for every epoch, so `[0.1] * 50` asks for fifty
epochs at 0.1. Each *yields* w after every step: loop over it to watch the walk, or give
it to `last` to see only where it ends. Here is a whole fit:

>>> from pylinreg.book.normal_equations import with_intercept
>>> X, y = with_intercept(Matrix([[1], [2], [3]])), Vector([2, 4, 9])
>>> w = last(batch_descent(X, y, Vector([0, 0]), [0.2] * 1000))
>>> [round(value, 6) for value in w]
[-2.0, 3.5]

For least squares, the normal equations are quicker and exact. Descent earns its place
with losses that have no such equations, and as the way that larger models are trained.
For another loss, hand it another gradient, such as
`lambda X, y, w: matrix_gradient(X, y, w, absolute_slope)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pylinreg.book.gradients import matrix_gradient, row_gradient
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector
from pylinreg.support.errors import DivergenceError

Gradient = Callable[[Any, Any, Vector], Vector]  # of X, y and w
Order = Callable[[list[Any]], list[Any]]  # from the rows, to the rows for one epoch


def downhill(w: Vector, rate: Number, gradient: Vector) -> Vector:
    """One step: w - rate × gradient. All the coefficients move at once.

    >>> downhill(Vector([0, 0]), 0.5, Vector([-3, -2]))
    Vector([1.5, 1.0])
    """
    return Vector([wj - rate * gj for wj, gj in zip(w, gradient)])


def batch_descent(
    X: Matrix,
    y: Vector,
    w: Vector,
    rates: Iterable[Number],
    gradient: Gradient = matrix_gradient,
) -> Iterator[Vector]:
    """One step per epoch, by the gradient over all the rows.

    The best line through (-1, 1) and (1, 5) is 3 + 2 x. From (0, 0) the gradient is
    (-3, -2), so a rate of 1/2 goes half way there, and then half of what is left:

    >>> X, y, w = Matrix([[1, -1], [1, 1]]), Vector([1, 5]), Vector([0, 0])
    >>> list(batch_descent(X, y, w, [0.5] * 3))
    [Vector([1.5, 1.0]), Vector([2.25, 1.5]), Vector([2.625, 1.75])]
    >>> list(batch_descent(X, y, w, [3] * 3))  # too large: each miss doubles
    [Vector([9.0, 6.0]), Vector([-9.0, -6.0]), Vector([27.0, 18.0])]

    For the squared loss, the last chapter's shortcut takes the same steps, with the
    sums G and c in the place of the rows. The library takes this shortcut too,
    unless it is asked for `gradient="matrix"` or `"loops"`.

    >>> from pylinreg.book.gradients import mean_products, sums_gradient
    >>> G, c = mean_products(X.columns, y)
    >>> list(batch_descent(G, c, w, [0.5] * 3, sums_gradient))
    [Vector([1.5, 1.0]), Vector([2.25, 1.5]), Vector([2.625, 1.75])]
    """
    for rate in rates:
        w = downhill(w, rate, gradient(X, y, w))
        yield w


def stochastic_descent(
    X: Matrix,
    y: Vector,
    w: Vector,
    rates: Iterable[Number],
    gradient: Gradient = row_gradient,
    order: Order = list,
) -> Iterator[Vector]:
    """One step per row. Under the squared loss it is w <- w + rate r x, which is known
    as the least mean squares (LMS) rule.

    The first row of X, [1, -1], is missed by 1 and moves w by 0.25 × 1 × [1, -1]. The
    second, [1, 1], is then missed by 5, and moves w by 0.25 × 5 × [1, 1]:

    >>> X, y = Matrix([[1, -1], [1, 1]]), Vector([1, 5])
    >>> list(stochastic_descent(X, y, Vector([0, 0]), [0.25]))
    [Vector([0.25, -0.25]), Vector([1.5, 1.0])]

    The rows are taken as they come, unless `order` rearranges them. Sorted rows would
    lead the walk one way and then the other, so it is usual to shuffle them for every
    epoch, with `order=lambda rows: random.sample(rows, len(rows))`.

    Even at the best fit each row pulls toward itself, so the walk settles only if the
    rates fall, as `[0.1 / (1 + epoch) for epoch in range(50)]` do.
    """
    rows = list(zip(X, y))
    for rate in rates:
        for xi, yi in order(rows):
            w = downhill(w, rate, gradient(xi, yi, w))
            yield w


def minibatch_descent(
    X: Matrix,
    y: Vector,
    w: Vector,
    rates: Iterable[Number],
    size: int,
    gradient: Gradient = matrix_gradient,
    order: Order = list,
) -> Iterator[Vector]:
    """One step for every `size` rows. The last batch of an epoch may be shorter.

    With a column of ones and a rate of 1, each step lands on its batch's mean:

    >>> X, y = Matrix([[1], [1], [1], [1], [1]]), Vector([1, 3, 4, 6, 9])
    >>> list(minibatch_descent(X, y, Vector([0]), [1], size=2))
    [Vector([2.0]), Vector([5.0]), Vector([9.0])]
    """
    rows = list(zip(X, y))
    for rate in rates:
        ordered = order(rows)
        for first in range(0, len(ordered), size):
            batch_X, batch_y = zip(*ordered[first : first + size])
            w = downhill(w, rate, gradient(Matrix(batch_X), Vector(batch_y), w))
            yield w


def last(steps: Iterable[Vector]) -> Vector:
    """Take all the steps, and keep only where they end.

    >>> last(batch_descent(Matrix([[1]]), Vector([8]), Vector([0]), [0.5] * 3))
    Vector([7.0])
    """
    for w in steps:
        end = w
    if any(x - x != 0 for x in end):  # true only of inf and nan
        raise DivergenceError("the walk diverged; use a smaller rate")
    return end


class Momentum:
    """A gradient with a memory: velocity <- share × velocity + gradient.

    Stepping by the velocity, zigzags across a narrow valley cancel, while progress
    along it builds up. Make a new one for each walk, and give it as the `gradient`.
    Alone, these steps would reach 4 and then 6. Keeping half of the first adds 2:

    >>> rolling = Momentum(matrix_gradient, share=0.5)
    >>> list(batch_descent(Matrix([[1]]), Vector([8]), Vector([0]), [0.5] * 2, rolling))
    [Vector([4.0]), Vector([8.0])]
    """

    def __init__(self, gradient: Gradient, share: Number) -> None:
        self.gradient = gradient
        self.share = share
        self.velocity: Any = 0

    def __call__(self, X: Any, y: Any, w: Vector) -> Vector:
        # This method lets a Momentum be called like a function.
        step: Vector = self.gradient(X, y, w) + self.velocity * self.share
        self.velocity = step
        return step
