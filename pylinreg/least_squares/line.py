"""The best straight line through some points.

A line predicts a + b x. It misses each point by the *residual* y - (a + b x), and
least squares calls a line best when the sum of these squared errors, the SSE, is
smallest. Writing Σ for a sum over the points:

    SSE(a, b) = Σ (y - a - b x)²

At the bottom of this bowl both derivatives are 0:

    d SSE / da = -2 Σ (y - a - b x)   = 0
    d SSE / db = -2 Σ (y - a - b x) x = 0

Write x̄ and ȳ for the means. The first equation says a = ȳ - b x̄, so the line passes
through the point (x̄, ȳ). Put that into the second, and

    b = Σ (x - x̄)(y - ȳ) / Σ (x - x̄)²
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from pylinreg.linalg.vector import Vector
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.exact import NOISE, exact, floats
from pylinreg.support.inputs import check_data


def fit_line(x: Any, y: Any) -> tuple[float, float]:
    """The intercept a and the slope b of the best line.

    Here x̄ is 3 and ȳ is 4.4, and the two sums are both 10:

    >>> fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    (1.4, 1.0)
    """
    data = check_data(x, y)
    if len(data.X.columns) != 1:
        raise InputError("a line has one predictor; for several, use ols()")
    column = exact(data.X.columns[0])
    x, y = Vector(column), Vector(exact(data.y))  # Fractions, which do not round
    x_mean = Fraction(sum(x), len(x))
    y_mean = Fraction(sum(y), len(y))
    dx, dy = x - x_mean, y - y_mean
    if dx @ dx <= column.rounded * NOISE**2 * (x @ x):  # 0, or only a float's rounding
        raise SingularError("x is constant, so it has no slope; give two different x")
    slope = (dx @ dy) / (dx @ dx)
    a, b = floats([y_mean - slope * x_mean, slope])
    return a, b
