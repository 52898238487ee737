"""Many exact products for the price of one. Only speed is gained here.

Python spends longer starting a multiplication than doing it, so we do many in one. In
base ten: to multiply 2, 3 and 4 by 7, pack them as 2_003_004, multiply once, and read
14, 21 and 28 off 14_021_028. Packed products can be summed too, as long as each slot
is wide enough for its total. The functions below do that in base two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, repeat, tee
from operator import add, and_, lshift, mul, rshift, sub

from pylinreg.book.exact_sums import table_of_sums
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, added, take
from pylinreg.exact.patterns import bands
from pylinreg.support.progress import progress

_BLOCK_ROWS = 500  # rows packed at once: few enough to stay in the processor's cache
_FEW_PRODUCTS = 1000  # up to here the book's plain sums are quicker
_FEW_COLUMNS = 5  # up to here, unpacking each row costs more than packing saves
_ZERO = Fraction(0)

Integers = Iterable[int]
Columns = Sequence[ExactColumn]
Lower = list[list[int]]  # the lower half of a symmetric table


class Sums(Matrix):
    """A table of sums in the data's units. A plain fit never makes its Fractions."""

    def __init__(self, lower: Lower, columns: Columns, weights: ExactColumn | None):
        self.lower, self.bottoms = lower, [column.denominator for column in columns]
        self.scale = 1 if weights is None else weights.denominator

    @cached_property
    def rows(self) -> tuple[Vector, ...]:
        lower = [
            [Fraction(x, a * b) if x else _ZERO for x, b in zip(row, self.bottoms)]
            for row, a in zip(self.lower, map(mul, self.bottoms, repeat(self.scale)))
        ]
        return Matrix.symmetric(lower).rows

    def decimal(self, j: int, k: int) -> Decimal:
        """An entry, as a Decimal of the current precision."""
        top = self.lower[j][k] if k < j else self.lower[k][j]
        return Decimal(top) / (self.scale * self.bottoms[j] * self.bottoms[k])


def gram(columns: Columns, weights: ExactColumn | None = None) -> Matrix:
    """The weighted dot product of every column with every other, as Fractions."""
    return Sums(sums_of_products(columns, weights), columns, weights)


def sums_of_products(columns: Columns, weights: ExactColumn | None = None) -> Lower:
    """The book's `table_of_sums` of the columns' integers, by the quickest route."""
    n, first = len(columns[0]), columns[0]
    if weights is None and n * len(columns) ** 2 <= _FEW_PRODUCTS:
        rest = [column.integers for column in columns[first.is_ones :]]
        table = table_of_sums(rest)
        with_ones = ([sum(x), *row] for x, row in zip(rest, table))
        return table if len(rest) == len(columns) else [[n], *with_ones]
    sparse = [k for k, column in enumerate(columns) if column.sparse is not None]
    dense = [k for k, column in enumerate(columns) if column.sparse is None]
    dense.sort(key=lambda k: -columns[k].norm_bits)  # the short ones multiply the most
    lower = [[0] * k for k in range(1, len(columns) + 1)]
    if dense:
        every = [*take(columns, dense), *([] if weights is None else [weights])]
        for _, parts, shifts in bands(every):
            w, shift = (None, 0) if weights is None else (parts[-1], shifts[-1])
            for j, a, row in zip(dense, shifts, _packed_sums(parts[: len(dense)], w)):
                for k, b, total in zip(dense, shifts, row):
                    lower[max(j, k)][min(j, k)] += total << a + b + shift
    met: list[list[int]] = [[] for _ in range(n)] if sparse else []
    for k in sparse:  # only the rows where it is not 0 count
        rows = columns[k].sparse or []
        x = take(columns[k].integers, rows)
        if weights is not None:
            x = list(map(mul, x, take(weights.integers, rows)))
        for i in rows:
            met[i].append(k)
        for j in set(dense).union(*take(met, rows)):
            other = map(columns[j].integers.__getitem__, rows)
            lower[max(j, k)][min(j, k)] = sum(map(mul, x, other))
    return lower


def _packed_sums(columns: Columns, weights: ExactColumn | None) -> Lower:
    bits = [column.norm_bits for column in columns]  # a·b is at most ‖a‖ ‖b‖
    spare = 1 if weights is None else 1 + weights.bits
    widths = [b + max(bits[k:]) + spare for k, b in enumerate(bits)]
    totals = [0] * len(columns)
    for start in progress(range(0, len(columns[0]), _BLOCK_ROWS), "block of rows"):
        rows = slice(start, start + _BLOCK_ROWS)
        sums = map(sum, _products(columns, weights, widths, rows))
        totals = list(map(add, totals, sums))
    return _split(totals, widths)


def grams_of_draws(
    columns: Columns, weights: ExactColumn | None, draws: Sequence[Sequence[int]]
) -> Iterator[Matrix]:
    """`gram` for each list of n rows in `draws`. Its products are made just once."""
    spare = max(c.bits for c in columns) + len(columns[0]).bit_length() + 1
    spare += 0 if weights is None else weights.bits
    widths = [column.bits + spare for column in columns]
    totals = [
        [sum(map(by_row.__getitem__, rows)) for rows in draws]
        for by_row in map(list, _products(columns, weights, widths, slice(None)))
    ]
    return (Sums(_split(t, widths), columns, weights) for t in zip(*totals))


def _products(
    columns: Columns, weights: ExactColumn | None, widths: Sequence[int], rows: slice
) -> Iterator[Integers]:
    """In each row, column k times the weighted columns up to k, as one integer."""
    packed: list[int] = []
    for column, shift in zip(columns, accumulate(widths, initial=0)):
        x = column.integers[rows]
        ones = x[0] == 1 and x.count(1) == len(x)
        slot = x if weights is None else map(mul, weights.integers[rows], x)
        if shift:
            moved = map(lshift, slot, repeat(shift))
            slot = map(add, packed, repeat(1 << shift) if ones and slot is x else moved)
        packed = list(slot)
        yield packed if ones else map(mul, x, packed)


def _split(totals: Sequence[int], widths: Sequence[int]) -> Lower:
    """The first k slots of total k. A slot holds a number from -half to half."""
    lower: Lower = [[] for _ in totals]
    for k, total in enumerate(totals):
        for width in widths[: k + 1]:
            above = total + (1 << width - 1) >> width
            lower[k].append(total - (above << width))
            total = above
    return lower


def quadratic_form(A: Lower, columns: Columns) -> Integers:
    """xᵀA x for each row x of the columns' integers, for a symmetric A."""
    p = len(A)  # an entry off the diagonal stands for its mirror image too
    rows = [[A[k][k], *(2 * A[j][k] for j in range(k + 1, p))] for k in range(p)]
    if p > _FEW_COLUMNS:
        inner = combinations(columns, [[0] * k + row for k, row in enumerate(rows)])
    else:
        inner = [_combination(columns[k:], row) for k, row in enumerate(rows)]
    return added(list(map(ExactColumn.times, columns, inner)))


def _combination(columns: Columns, factors: Integers) -> Integers:
    return added([c.times(repeat(f, len(c))) for c, f in zip(columns, factors)])


def combinations(columns: Columns, rows: Iterable[Integers]) -> list[Integers]:
    """The columns' integers, combined by each of several rows of factors."""
    rows, spare = list(map(tuple, rows)), len(columns).bit_length() + 1
    bits = [column.bits for column in columns]
    widths = [max(map(add, bits, map(int.bit_length, row))) + spare for row in rows]
    shifts, halves = [0, *accumulate(widths[:-1])], [1 << w - 1 for w in widths]
    packed = [sum(map(lshift, factors, shifts)) for factors in zip(*rows)]
    lift = sum(map(lshift, halves, shifts))  # leaves no slot negative
    copies = tee(map(add, _combination(columns, packed), repeat(lift)), len(rows))
    lows = zip((map(rshift, x, repeat(s)) for x, s in zip(copies, shifts)), halves)
    return [map(sub, map(and_, x, repeat(2 * h - 1)), repeat(h)) for x, h in lows]
