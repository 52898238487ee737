"""xᵀA x for every row x: leverages, and the variances of predictions.

A few rows go through the book's formula in Decimals. Many rows go through packed sums,
with A cut to the digits that its cancelling needs, unless they are mostly zeros.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import repeat
from math import nan
from operator import add, mul

from pylinreg.book.leverage import left_out_error, leverage, residual_share
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import variance_at
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, exact, floats, nonzero, take
from pylinreg.exact.decimals import precision, to_decimal
from pylinreg.exact.packing import Columns, quadratic_form
from pylinreg.exact.patterns import bands
from pylinreg.exact.solution import Solution
from pylinreg.support.inputs import Data

Floats = tuple[float, ...]
_FEW_ROWS = 5
_NEAR_ONE = 0.99  # beyond this, the float 1 - h would have under 14 digits


def leverages(solution: Solution, data: Data) -> tuple[Floats, Floats]:
    """Each row's h, and its 1 - h, which is exactly 0 where the fit has no choice."""
    columns, inverse = solution.columns(data.X), solution.inverse
    weights = None if data.weights is None else exact(data.weights)
    h = shares(solution, inverse, columns, 66, weights)
    if own := solution.group_leverages(data):
        h = list(map(add, h, map(float, own)))
    rests = list(map(residual_share, h))
    with solution.arithmetic():
        limit = _NEAR_ONE if len(h) > _FEW_ROWS else -1
        for i in [i for i, x in enumerate(h) if x > limit]:
            weight = 1 if weights is None else to_decimal(weights[i])
            rest = residual_share(leverage(*_row(inverse, columns, i), weight))
            rest -= own[i] if own else 0
            rests[i] = float(rest) if rest > solution.blur else 0.0
    return tuple(h), tuple(rests)


def left_out_errors(residuals: Sequence[float], rests: Sequence[float]) -> list[float]:
    """Each row's error under the fit to the other rows, given its 1 - h."""
    return [left_out_error(e, r) if r else nan for e, r in zip(residuals, rests)]


def share_at(A: Matrix, columns: Columns, i: int) -> Decimal:
    """xᵀA x for the row at position i."""
    return Decimal(variance_at(*_row(A, columns, i)))


def _row(A: Matrix, columns: Columns, i: int) -> tuple[Vector, Matrix]:
    """A row without its zeros, and the part of A that goes with it."""
    used = nonzero([column.integers[i] for column in columns]) or [0]
    x = (Decimal(c.integers[i]) / c.denominator for c in take(columns, used))
    return Vector(x), Matrix(take(tuple(A.rows[j]), used) for j in used)


def shares(
    solution: Solution,
    A: Matrix,
    columns: Columns,
    bits: int,
    weights: ExactColumn | None = None,
) -> list[float]:
    """xᵀA x for each row, times any weight, to within 2⁻ᵇⁱᵗˢ of its xᵀ(XᵀX)⁻¹x."""
    n = len(columns[0])
    with precision(solution.digits):
        used = sum(1 if c.sparse is None else len(c.sparse) / n for c in columns)
        if n <= _FEW_ROWS or used**2 < len(columns):
            few = (share_at(A, columns, i) for i in range(n))
            found = few if n <= _FEW_ROWS else _without_zeros(A, columns)
            return [*floats([*map(mul, found, map(to_decimal, weights or repeat(1)))])]
        result = [0.0] * n
        for rows, parts, shifts in bands(columns):
            units = [Decimal(1 << s) / c.denominator for s, c in zip(shifts, columns)]
            finest = min(map(mul, units, solution.reach)) / solution.spread
            scale = 1 << bits + int(1 / finest**2).bit_length()
            forms = ExactColumn(quadratic_form(whole(A, units, scale), parts), scale)
            if weights is not None:
                forms *= exact(take(weights, rows))
            if len(rows) == n:
                return list(forms.floats())
            for i, value in zip(rows, forms.floats()):
                result[i] = value
        return result


def _without_zeros(A: Matrix, columns: Columns) -> Iterator[Decimal]:
    rows: list[dict[int, Decimal]] = [{} for _ in columns[0].integers]
    for j, c in enumerate(columns):
        for i in c.sparse or nonzero(c.integers):
            rows[i][j] = Decimal(c.integers[i]) / c.denominator
    return map(form, repeat(list(map(tuple, A))), rows)


def form(A: Matrix | Sequence[Sequence[Decimal]], x: Mapping[int, Decimal]) -> Decimal:
    """xᵀA x, for an x that is given as its entries other than 0."""
    rows = zip(x.values(), map(A.__getitem__, x))
    return Decimal(sum(a * sum([row[k] * x[k] for k in x]) for a, row in rows))


def whole(A: Matrix, units: Sequence[Decimal], scale: int) -> list[list[int]]:
    """The lower half of A in whole numbers, with rows and columns times their units."""
    scaled = [unit * scale for unit in units]
    return [
        [int(a * u * unit) for a, u in zip(row, scaled[:k])]
        for k, (row, unit) in enumerate(zip(A, units), 1)
    ]
