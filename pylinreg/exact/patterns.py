"""Patterns in columns that sums can skip: zeros, and rows of very different size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress, filterfalse, repeat
from operator import or_, rshift

from pylinreg.book.matrix import Matrix
from pylinreg.exact.columns import ExactColumn, nonzero, take

_LONG_BITS = 130  # a column of ordinary floats needs about 80
MANY = 16  # unrelated columns that are worth taking first
_NEAR_BITS = 40  # how far the sizes in one band stray from their median

Band = tuple[Sequence[int], Sequence[ExactColumn], Sequence[int]]


def unrelated_columns(sums: Matrix) -> list[int]:
    """Many predictors at right angles to each other, such as a category's; or none."""
    chosen: set[int] = set()
    met = {k: nonzero(sums[k]) for k in range(1, len(sums) - 1) if sums[k, k]}
    for k in sorted(met, key=lambda k: len(met[k])):
        if chosen.isdisjoint(met[k]):
            chosen.add(k)
    return sorted(chosen) if len(chosen) >= MANY else []


def bands(columns: Sequence[ExactColumn]) -> Iterator[Band]:
    """Rows of like size: their positions, their integers, and the bits shifted off.

    One value of 1e-300 makes every integer in its column a thousand bits long, nearly
    all of them zeros at the end. Without that row, those zeros can be shifted off.
    """
    rows: Sequence[int] = range(len(columns[0]))
    long = [c.integers for c in columns if c.norm_bits > _LONG_BITS]
    if not long:
        yield rows, columns, [0] * len(columns)
    while long and rows:
        odd = {i for values in long for i in _unusual(values, rows)}
        if 3 * len(odd) > 2 * len(rows):  # no size is usual
            odd = set()
        band = list(filterfalse(odd.__contains__, rows))
        parts, shifts = zip(*(_narrowed(take(c.integers, band)) for c in columns))
        yield band, parts, shifts
        rows = sorted(odd)


def _unusual(values: Sequence[int], rows: Sequence[int]) -> list[int]:
    sizes = list(map(int.bit_length, take(values, rows)))
    ordered = sorted(filter(None, sizes)) or [0]
    median = ordered[len(ordered) // 2]
    far = {size for size in set(ordered) if abs(size - median) > _NEAR_BITS}
    return list(compress(rows, map(far.__contains__, sizes)))


def _narrowed(values: Sequence[int]) -> tuple[ExactColumn, int]:
    used = reduce(or_, map(abs, values)) or 1
    zeros = (used & -used).bit_length() - 1
    return ExactColumn(map(rshift, values, repeat(zeros))), zeros
