"""The best straight line through some points.

A line predicts a + b x. It misses each point by the *residual* y - (a + b x), and
*least squares* calls a line best when the sum of their squares, the SSE (E for error),
is smallest. Writing Σ for a sum over the points:

    SSE(a, b) = Σ (y - a - b x)²

At the bottom of this bowl the derivative in each, with the other held still, is 0:

    d SSE / da = -2 Σ (y - a - b x)   = 0
    d SSE / db = -2 Σ (y - a - b x) x = 0

Write x̄ and ȳ for the means. Divided by the number of points, the first equation says
that a = ȳ - b x̄, so the line passes through (x̄, ȳ). It also says that the residuals add
up to 0, so the second still holds with x - x̄ in place of its last x. Put in a, and

    Σ ((y - ȳ) - b (x - x̄)) (x - x̄) = 0

That leaves the slope as the ratio of two sums:

    b = Sxy / Sxx,    where Sxy = Σ (x - x̄)(y - ȳ) and Sxx = Σ (x - x̄)²
"""

from __future__ import annotations

from pylinreg.book.vector import Number, Vector
from pylinreg.support.errors import SingularError


def deviations(x: Vector) -> Vector:
    """x - x̄: how far each value is from the mean.

    >>> deviations(Vector([1, 2, 3, 4, 5]))
    Vector([-2.0, -1.0, 0.0, 1.0, 2.0])
    """
    mean = x.mean()
    return Vector([value - mean for value in x])


def sum_of_products(x: Vector, y: Vector) -> Number:
    """Sxy. It is positive when x and y tend to be above their means together.

    >>> x, y = Vector([1, 2, 3]), Vector([2, 4, 9])
    >>> sum_of_products(x, y), sum_of_products(x, x)  # -1 × -3 + 1 × 4, and 1 + 1
    (7.0, 2.0)
    """
    return deviations(x) @ deviations(y)


def line_from_sums(
    x_mean: Number, y_mean: Number, Sxx: Number, Sxy: Number
) -> tuple[Number, Number]:
    """The intercept a and the slope b: the last step of a fit by hand.

    >>> line_from_sums(x_mean=2, y_mean=5, Sxx=2, Sxy=7)
    (-2.0, 3.5)
    """
    b = Sxy / Sxx
    return y_mean - b * x_mean, b


def fit_line(x: Vector, y: Vector) -> tuple[Number, Number]:
    """The intercept and the slope of the best line.

    >>> fit_line(Vector([1, 2, 3]), Vector([2, 4, 9]))
    (-2.0, 3.5)
    """
    x, y = Vector(x), Vector(y)
    if min(x) == max(x):
        raise SingularError("x is constant, so it has no slope; give two different x")
    Sxx, Sxy = sum_of_products(x, x), sum_of_products(x, y)
    return line_from_sums(x.mean(), y.mean(), Sxx, Sxy)


def correlation(Sxx: Number, Sxy: Number, Syy: Number) -> Number:
    """Sxy / √(Sxx Syy), which lies from -1 to 1 whatever the units.

    It is the slope that the line would have if x and y were equally spread out. It is
    1 or -1 only when the points lie on the line.

    >>> correlation(Sxx=2, Sxy=1, Syy=2)
    0.5
    """
    return Sxy / (Sxx * Syy) ** 0.5
