"""Standardising a column in floats, with no digits lost to a large offset."""

from __future__ import annotations

from fractions import Fraction

from pylinreg.book.standardizing import root_mean_square, standardized
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact
from pylinreg.support.design import Column
from pylinreg.support.values import Number

Standardized = tuple[Vector, Number, float]  # the new column, its centre and its scale


def shifted(column: Column, origin: Number) -> Vector:
    """Each value less the origin, rounded only afterwards."""
    ones = ExactColumn([1] * len(column))
    return Vector(combine([exact(column), ones], [1, -Fraction(origin)]).floats())


def predictor(column: Column, x: Vector, centre: bool) -> Standardized:
    """The standardised column, given the column itself and its floats x."""
    if not centre:
        s = root_mean_square(x) or 1.0
        return x / s, 0.0, s
    z, m, s = standardized(x)
    if s > abs(m) / 1000 and any(z):
        return z, m, s
    z, offset, s = standardized(shifted(column, column[0]))  # as with timestamps
    if s <= exact(column).rounded * NOISE * abs(m):  # constant, but for rounding
        z, s = z * (s / abs(m)), abs(m)
    return z, Fraction(column[0]) + Fraction(offset), s


def response(column: Column, y: Vector, robust: bool) -> tuple[Vector, Number]:
    """y less its mean, and that mean; or the median, if one wild y is to do no harm."""
    centre: Number = y.mean()
    centred = Vector([value - centre for value in y])
    if robust or root_mean_square(centred) <= abs(centre) / 1000:
        centre = Fraction(sorted(column)[len(y) // 2])
        centred = shifted(column, centre)
    return centred, centre
