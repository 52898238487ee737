"""Gradients: which way is uphill, and how steeply.

Only the squared loss has equations that we can solve for the best w. For any loss,
though, we can ask how it changes as one coefficient rises and the others stay put. The
*gradient* lists those slopes, one per coefficient. Move each coefficient a little
against its slope, and the loss falls: the gradient points uphill.

One way to find it is to try: nudge a coefficient by h, and see what changes. That needs
no calculus, but it costs passes over the rows for every coefficient, and in general it
gives an estimate. A long nudge feels the curve's bend, and a short one is lost in
rounding. Nudging both ways cancels the bend of a parabola, so for the squared loss
only the rounding is left.

The other way is calculus. The mean loss is (1/n) Σ loss(rᵢ), with rᵢ = yᵢ - xᵢ·w for
the row xᵢ. Raising wⱼ by 1 lowers rᵢ by xᵢⱼ, so by the chain rule

    gradient j = -(1/n) Σ slope(rᵢ) xᵢⱼ

We write that for one row, then as loops over all of them, then with matrices. The
examples have the points (1, 3) and (2, 5), and start from the line 0 + 0 x.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pylinreg.book.losses import OfResidual, squared_slope
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Number, Vector, dot


def nudged(w: Vector, j: int, h: Number) -> Vector:
    """w, with h added to entry j alone.

    >>> nudged(Vector([0, 0]), 1, 0.5)
    Vector([0, 0.5])
    """
    return Vector([x + h if k == j else x for k, x in enumerate(w)])


def forward_gradient(f: Callable[[Vector], Number], w: Vector, h: Vector) -> Vector:
    """(f(w + h) - f(w)) / h, for each entry in turn, with a nudge h[j] for each.

    The true gradient is (-4, -6.5). A shorter nudge comes closer:

    >>> from pylinreg.book.losses import mean_loss
    >>> def f(w):
    ...     return mean_loss(Matrix([[1, 1], [1, 2]]), Vector([3, 5]), w)
    >>> forward_gradient(f, Vector([0, 0]), Vector([1, 1]))
    Vector([-3.5, -5.25])
    >>> forward_gradient(f, Vector([0, 0]), Vector([0.25, 0.25]))
    Vector([-3.875, -6.1875])
    """
    here = f(w)
    return Vector([(f(nudged(w, j, h[j])) - here) / h[j] for j in range(len(w))])


def central_gradient(f: Callable[[Vector], Number], w: Vector, h: Vector) -> Vector:
    """(f(w + h) - f(w - h)) / 2h. It is exact for a parabola, whatever h is.

    At 3, the slope of w² is 6. That of w³ is 27, and there we are off by h²:

    >>> central_gradient(lambda w: w[0] ** 2, Vector([3]), Vector([0.5]))
    Vector([6.0])
    >>> central_gradient(lambda w: w[0] ** 3, Vector([3]), Vector([0.5]))
    Vector([27.25])
    """
    slopes = []
    for j in range(len(w)):
        rise = f(nudged(w, j, h[j])) - f(nudged(w, j, -h[j]))
        slopes.append(rise / (2 * h[j]))
    return Vector(slopes)


def row_gradient(
    x: Vector, y: Number, w: Vector, slope: OfResidual = squared_slope
) -> Vector:
    """-slope(r) x: the gradient of the loss of a single row.

    >>> row_gradient(Vector([1, 1]), 3, Vector([0, 0]))
    Vector([-3, -3])
    >>> row_gradient(Vector([1, 2]), 5, Vector([0, 0]))
    Vector([-5, -10])
    """
    pull = slope(y - dot(x, w))
    return Vector([-pull * xj for xj in x])


def loops_gradient(
    X: Matrix, y: Vector, w: Vector, slope: OfResidual = squared_slope
) -> Vector:
    """The formula, spelled out. It is the mean of the rows' own gradients.

    >>> loops_gradient(Matrix([[1, 1], [1, 2]]), Vector([3, 5]), Vector([0, 0]))
    Vector([-4.0, -6.5])
    """
    n, p = X.shape
    total = [0] * p
    for i in range(n):
        prediction = 0
        for j in range(p):
            prediction += X[i, j] * w[j]
        pull = slope(y[i] - prediction)
        for j in range(p):
            total[j] -= pull * X[i, j]
    return Vector(total) / n


def matrix_gradient(
    X: Matrix, y: Vector, w: Vector, slope: OfResidual = squared_slope
) -> Vector:
    """-Xᵀ slope(r) / n: the same, with the loops left to the matrix products.

    Under the absolute loss both rows pull with a force of 1, not of 3 and 5:

    >>> from pylinreg.book.losses import absolute_slope
    >>> X, y, w = Matrix([[1, 1], [1, 2]]), Vector([3, 5]), Vector([0, 0])
    >>> matrix_gradient(X, y, w), matrix_gradient(X, y, w, absolute_slope)
    (Vector([-4.0, -6.5]), Vector([-1.0, -1.5]))
    """
    pulls = Vector([slope(r) for r in residuals(X, y, w)])
    total: Vector = X.T @ pulls
    return -total / len(y)


# A shortcut, for the squared loss alone. There slope(r) = r = y - X w, and so
#
#     gradient = -Xᵀ(y - X w) / n = G w - c,    where G = XᵀX / n and c = Xᵀy / n
#
# G and c do not depend on w. Add them up once, and no later gradient needs the rows.
# Setting this gradient to 0 gives the normal equations again.
# From 8 coefficients up, the library leaves the sums in G w to Python's built-ins.


def mean_products(columns: Sequence[Vector], y: Vector) -> tuple[Matrix, Vector]:
    """G and c, from the columns of X. G is symmetric, so half of it is enough.

    >>> G, c = mean_products(Matrix([[1, 1], [1, 2]]).columns, Vector([3, 5]))
    >>> G.rows, c
    ((Vector([1.0, 1.5]), Vector([1.5, 2.5])), Vector([4.0, 6.5]))
    """
    n = len(y)
    lower = [[a @ b / n for b in columns[: j + 1]] for j, a in enumerate(columns)]
    return Matrix.symmetric(lower), Vector([a @ y / n for a in columns])


def sums_gradient(G: Matrix, c: Vector, w: Vector) -> Vector:
    """G w - c, entry by entry. It takes no longer for a million rows than for two.

    >>> G, c = Matrix([[1, 1.5], [1.5, 2.5]]), Vector([4, 6.5])
    >>> sums_gradient(G, c, Vector([0, 0]))
    Vector([-4.0, -6.5])
    >>> sums_gradient(G, c, Vector([1, 2]))  # 1 + 2 x goes through both points
    Vector([0.0, 0.0])
    """
    return Vector([dot(row, w) - cj for row, cj in zip(G, c)])
