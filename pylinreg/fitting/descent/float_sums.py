"""Sums of products in floats: far faster than exact ones. This can be skipped.

Descent aims at six digits, not sixteen, so it can afford some rounding. But floats fail
when a column's size dwarfs its spread. So we measure each column from one of its own
middling values c, and put c back exactly afterwards:

    Σ x x' = Σ (x - c)(x' - c') + c Σ (x' - c') + c' Σ x

The first sum on the right is a dot product, a·b. Python has a fast built-in for the
distance between two points, so we get it from that. Divide a and b by their lengths,
to make u and v of length 1. The distance d between their tips has

    d² = (u - v)·(u - v) = 2 - 2 u·v,   so   a·b = ‖a‖ ‖b‖ (1 - d² / 2)

For a = (3, 4) and b = (4, 3), the tips are (0.6, 0.8) and (0.8, 0.6), d² is 0.08, and
a·b = 5 × 5 × 0.96 = 24.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import repeat
from math import dist, hypot
from operator import sub, truediv
from statistics import median_low

from pylinreg.book.matrix import Matrix
from pylinreg.exact.moments import Moments
from pylinreg.support.design import Column
from pylinreg.support.inputs import Data
from pylinreg.support.values import WHOLE_FLOATS

FEW_ROWS = 100  # up to here, exact sums cost little, and match work done by hand


def quick_moments(data: Data) -> Moments:
    """The moments, right to about 15 digits of each column's spread.

    >>> from pylinreg.support.inputs import check_data
    >>> data = check_data([1e14, 1e14 + 1, 1e14 + 3], [2.0, 4.5, 5.0])
    >>> quick_moments(data) == Moments(data)  # a few rows are summed exactly
    True
    >>> data = check_data(range(1000), [1e14, 1e14 + 1] * 500)
    >>> round(quick_moments(data).spread_of_y)  # each y is 0.5 from the mean
    250
    """
    columns, n = [*data.X.columns, data.y], len(data.y)
    if n <= FEW_ROWS or not all(map(_suits_floats, columns)):
        return Moments(data)
    middles = [median_low(column[:99]) for column in columns]
    offsets = [tuple(map(sub, x, repeat(c))) for x, c in zip(columns, middles)]
    c = [Fraction(middle) for middle in middles]
    s = [Fraction(sum(offset)) for offset in offsets]
    lower = [[Fraction(n)]]
    for i, dots in enumerate(_dot_products(offsets)):
        total = s[i] + n * c[i]
        lower.append(
            [total, *(d + c[i] * s[j] + c[j] * total for j, d in enumerate(dots))]
        )
    rounded = (False, *(any(x % 1 for x in column) for column in columns))
    first = Moments(data.take([0]))
    return first.copy_with(matrix=Matrix.symmetric(lower), rows=n, rounded=rounded)


def _dot_products(columns: list[tuple[float, ...]]) -> Iterator[list[Fraction]]:
    """Each column's products with those before it, and with itself."""
    seen = []
    for column in columns:
        length = hypot(*column)
        tip = tuple(map(truediv, column, repeat(length or 1)))
        seen.append((length, tip))
        yield [Fraction(length * r * (1 - dist(tip, t) ** 2 / 2)) for r, t in seen]


def _suits_floats(column: Column) -> bool:
    plain = isinstance(column, tuple) and set(map(type, column)) <= {float, int, bool}
    return plain and 1e-100 < hypot(*column) < WHOLE_FLOATS
