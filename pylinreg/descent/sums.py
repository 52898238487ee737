"""Sums of products in floats: three times faster than exact ones. This can be skipped.

Descent aims at six digits, not sixteen, so it can afford some rounding. But floats fail
when a column's size dwarfs its spread. So we measure each column from one of its own
middling values c, and put c back exactly afterwards:

    Σ x x' = Σ (x - c)(x' - c') + c Σ (x' - c') + c' Σ x
"""

from __future__ import annotations

from fractions import Fraction
from itertools import repeat
from math import hypot
from operator import sub
from statistics import median_low

from pylinreg.least_squares.moments import Moments
from pylinreg.linalg.matrix import Matrix
from pylinreg.linalg.vector import dot
from pylinreg.support.design import Column
from pylinreg.support.inputs import Data
from pylinreg.support.values import WHOLE_FLOATS


def quick_moments(data: Data) -> Moments:
    """The moments, right to about 15 digits of each column's spread.

    >>> from pylinreg.support.inputs import check_data
    >>> data = check_data([1e14, 1e14 + 1, 1e14 + 3], [2.0, 4.5, 5.0])
    >>> quick_moments(data) == Moments(data)
    True
    """
    columns, n = [*data.X.columns, data.y], len(data.y)
    if not all(map(_suits_floats, columns)):
        return Moments(data)
    middles = [median_low(column[:99]) for column in columns]
    offsets = [tuple(map(sub, x, repeat(c))) for x, c in zip(columns, middles)]
    c = [Fraction(middle) for middle in middles]
    s = [Fraction(sum(offset)) for offset in offsets]
    lower = [[Fraction(n)]]
    for i, a in enumerate(offsets):
        total = s[i] + n * c[i]
        dots = (Fraction(dot(a, b)) for b in offsets[: i + 1])
        lower.append(
            [total, *(d + c[i] * s[j] + c[j] * total for j, d in enumerate(dots))]
        )
    rounded = (False, *(any(x % 1 for x in column) for column in columns))
    first = Moments(data.take([0]))
    return first._with(matrix=Matrix.symmetric(lower), rows=n, rounded=rounded)


def _suits_floats(column: Column) -> bool:
    plain = isinstance(column, tuple) and set(map(type, column)) <= {float, int, bool}
    return plain and 1e-100 < hypot(*column) < WHOLE_FLOATS
