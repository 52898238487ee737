"""Many exact products for the price of one. Only speed is gained here.

Python spends longer starting a multiplication than doing it, so we do many in one. In
base ten: to multiply 2, 3 and 4 by 7, pack them as 2_003_004, multiply once, and read
14, 21 and 28 off 14_021_028. Packed products can be summed too, as long as each slot
is wide enough for its total.

The functions below do that in base two. Each one's example shows the plain sum that it
stands for.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, islice, repeat, tee
from operator import add, and_, lshift, mul, rshift, sub

from pylinreg.book.matrix import Matrix
from pylinreg.exact.columns import ExactColumn, exact

_BLOCK_ROWS = 500  # rows packed at once: few enough to stay in the processor's cache

Columns = Sequence[ExactColumn]


def gram(columns: Columns, weights: ExactColumn | None = None) -> Matrix:
    """The weighted dot product of every column with every other, as Fractions.

    >>> a, b = exact([1, 1]), exact([0.5, 2])
    >>> gram([a, b]) == Matrix([[a.dot(a), a.dot(b)], [b.dot(a), b.dot(b)]])
    True
    """
    products = _Products(columns, weights)
    totals = [0] * len(columns)
    for start in range(0, len(columns[0]), _BLOCK_ROWS):
        sums = map(sum, products.of(slice(start, start + _BLOCK_ROWS)))
        totals = list(map(add, totals, sums))
    return products.matrix(totals)


def grams_of_draws(
    columns: Columns, weights: ExactColumn | None, draws: Sequence[Sequence[int]]
) -> Iterator[Matrix]:
    """`gram` for each list of n rows in `draws`. A row's products are made only once.

    >>> both = grams_of_draws([exact([2, 3])], None, draws=[[0, 0], [1, 0]])
    >>> [int(sums[0, 0]) for sums in both]  # 2² + 2², and 3² + 2²
    [8, 13]
    """
    products = _Products(columns, weights)
    totals = [
        [sum(map(by_row.__getitem__, rows)) for rows in draws]
        for by_row in map(list, products.of(slice(None)))
    ]
    return map(products.matrix, zip(*totals))


class _Products:
    """In each row, column k times the weighted columns up to k, as one integer."""

    def __init__(self, columns: Columns, weights: ExactColumn | None) -> None:
        self.columns, self.weights = columns, weights
        spare = max(c.bits for c in columns) + len(columns[0]).bit_length() + 1
        spare += 0 if weights is None else weights.bits
        self.widths = [column.bits + spare for column in columns]

    def of(self, rows: slice) -> Iterator[Iterator[int]]:
        packed: Iterable[int] = repeat(0)
        weights = None if self.weights is None else self.weights.integers[rows]
        for column, shift in zip(self.columns, _shifts(self.widths)):
            x = column.integers[rows]
            weighted = x if weights is None else map(mul, weights, x)
            packed = list(map(add, packed, map(lshift, weighted, repeat(shift))))
            yield map(mul, x, packed)

    def matrix(self, totals: Sequence[int]) -> Matrix:
        scale = 1 if self.weights is None else self.weights.denominator
        lower = []
        for k, (a, total) in enumerate(zip(self.columns, totals), 1):
            bottoms = (scale * a.denominator * b.denominator for b in self.columns)
            [tops] = zip(*_unpack([total], self.widths[:k]))
            lower.append(list(map(Fraction, tops, bottoms)))
        return Matrix.symmetric(lower)


def quadratic_form(A: Matrix, columns: Columns) -> ExactColumn:
    """xᵀ A x for each row x, exactly, for a symmetric A.

    >>> list(quadratic_form(Matrix([[2, 1], [1, 0]]), [exact([1, 3]), exact([1, 5])]))
    [4, 48]
    >>> 2 * 3 * 3 + 1 * 3 * 5 + 1 * 5 * 3 + 0 * 5 * 5
    48
    """
    # An entry above the diagonal stands for its mirror image too.
    upper = exact(
        [
            Fraction(entry) * (2 if j > k else 1) / (a.denominator * b.denominator)
            for k, a in enumerate(columns)
            for j, (b, entry) in enumerate(zip(columns[k:], A[k][k:]), k)
        ]
    )
    entries = iter(upper.integers)
    rows = [[0] * k + [*islice(entries, len(A) - k)] for k in range(len(A))]
    pairs = zip(columns, _combinations(columns, rows))
    terms = (map(mul, column.integers, inner) for column, inner in pairs)
    return ExactColumn(map(sum, zip(*terms)), upper.denominator)


def _combinations(columns: Columns, rows: list[list[int]]) -> list[Iterator[int]]:
    """The columns' integers, combined by each of several rows of factors."""
    spare = len(columns).bit_length() + 1
    widths = [
        max(c.bits + factor.bit_length() for c, factor in zip(columns, row)) + spare
        for row in rows
    ]
    packed = [sum(map(lshift, factors, _shifts(widths))) for factors in zip(*rows)]
    terms = (map(mul, c.integers, repeat(f)) for c, f in zip(columns, packed))
    return _unpack(map(sum, zip(*terms)), widths)


def _shifts(widths: Sequence[int]) -> Iterator[int]:
    return accumulate(widths[:-1], initial=0)


def _unpack(packed: Iterable[int], widths: Sequence[int]) -> list[Iterator[int]]:
    """Each slot of many packed integers. A slot holds a number from -half to half."""
    halves = [1 << (width - 1) for width in widths]
    lift = sum(map(lshift, halves, _shifts(widths)))  # leaves no slot negative
    copies = tee(map(add, packed, repeat(lift)), len(widths))
    slots: list[Iterator[int]] = []
    for lifted, shift, half in zip(copies, _shifts(widths), halves):
        low = map(rshift, lifted, repeat(shift))
        slots.append(map(sub, map(and_, low, repeat(2 * half - 1)), repeat(half)))
    return slots
