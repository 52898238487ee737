"""A descent's columns in floats, with no digits lost to a large offset."""

from __future__ import annotations

import math
from fractions import Fraction
from operator import mul

from pylinreg.book.standardizing import standardized
from pylinreg.book.vector import Number, Vector
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact
from pylinreg.support.design import Column
from pylinreg.support.errors import InputError

_LARGEST = 1e140  # squares and their sums must stay within the range of floats
_dot = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))  # new in 3.12


class FloatColumn(Vector):
    """A long Vector of floats, whose dot product is left to Python's built-ins."""

    __slots__ = ()

    def __matmul__(self, other: Vector) -> Number:
        return sum(self) if type(other) is Ones else _dot(self, other)


class Ones(FloatColumn):
    """The intercept's column."""


def in_working_units(
    column: Column, centre: bool, scale: bool, robust: bool = False
) -> tuple[Vector, Number, float]:
    """(column - m) / s, with m and s. If `robust`, m is the median, not the mean."""
    x = Vector(map(float, column))
    m, s = _mean_and_deviation(x)
    size = math.hypot(m, s)
    if size and not 1 / _LARGEST < size < _LARGEST:
        raise InputError(
            "descent works in floats, and needs values from 1e-140 to 1e140 in size; "
            "change the units of the data, or use ols()"
        )
    origin: Number = 0
    if not centre:
        m, s = 0.0, size
    elif robust or s <= abs(m) / 1000:  # as with timestamps: subtract first, then round
        origin, values = Fraction(sorted(column)[len(x) // 2]), exact(column)
        x = Vector(combine([values, ExactColumn([1] * len(x))], [1, -origin]).floats())
        m, s = (0.0, 1.0) if robust else _mean_and_deviation(x)
        if s <= values.rounded * NOISE * size:  # constant, but for rounding
            s = size
    s = s if scale and s else 1.0
    return FloatColumn(standardized(x, m, s)), origin + Fraction(m), s


def _mean_and_deviation(x: Vector) -> tuple[float, float]:
    m = x.mean()
    return m, math.dist(x, (m,) * len(x)) / math.sqrt(len(x))
