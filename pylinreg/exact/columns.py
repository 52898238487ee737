"""A column of numbers held with no rounding: integers over one denominator.

The book's chapter on exact sums says why. They cost a few times what floats cost, and
a small part of what Fractions would.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import accumulate, compress, repeat
from math import frexp, hypot, inf, lcm, trunc
from operator import add, mod, mul, truediv
from typing import Any

from pylinreg.book.exact_sums import binary_places
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import COARSE_BITS, WHOLE_FLOATS, Number, coarse_rounding

NOISE = Fraction(4, 2**53)  # a few times the share by which a float may be off
MAX_DENOMINATOR_BITS = 20_000  # floats need at most 1,074
_WHOLE, _PLAIN = {int, bool}, {int, bool, float}


class ExactColumn(Frozen, Sequence[Number]):
    """The numbers `integers[i] / denominator`.

    `rounded` says that they came from floats, which stand for numbers that were
    rounded on their way in: the float 0.1 is not one tenth. It counts in roundings of
    a Python float, so it is 0 or 1 unless the floats were of a coarser kind.
    """

    integers: Sequence[int]
    denominator: int
    rounded: int
    _bound: int = 0  # `norm_bits`, if it came cheaply

    def __init__(
        self, integers: Iterable[int], denominator: int = 1, rounded: int = False
    ) -> None:
        fields = self.__dict__  # quicker than _set; columns are made by the thousand
        fields["integers"] = tuple(integers)
        fields["denominator"], fields["rounded"] = denominator, rounded

    def copy_with(self, **fields: object) -> ExactColumn:
        bound = 0 if "integers" in fields else self._bound
        return super().copy_with(**fields, _bound=bound)

    def __len__(self) -> int:
        return len(self.integers)

    def __iter__(self) -> Iterator[Number]:
        if self.denominator == 1:
            return iter(self.integers)
        return map(Fraction, self.integers, repeat(self.denominator))

    def __getitem__(self, i: Any) -> Number:
        if isinstance(i, slice):
            return self.copy_with(integers=self.integers[i])
        top = self.integers[i]
        return top if self.denominator == 1 else Fraction(top, self.denominator)

    def __mul__(self, other: ExactColumn) -> ExactColumn:
        integers = map(mul, self.integers, other.integers)
        rounded = max(self.rounded, other.rounded)
        return ExactColumn(integers, self.denominator * other.denominator, rounded)

    def __pow__(self, k: int) -> ExactColumn:
        integers = map(pow, self.integers, repeat(k))
        return ExactColumn(integers, self.denominator**k, self.rounded)

    def dot(self, other: ExactColumn) -> Fraction:
        """The sum of the products, row by row."""
        total = sum(map(mul, self.integers, other.integers))
        return Fraction(total, self.denominator * other.denominator)

    def times(self, factors: Iterable[int]) -> Iterable[int]:
        """Each integer times its factor."""
        return factors if self.is_ones else map(mul, self.integers, factors)

    @property
    def is_ones(self) -> bool:
        """Whether every integer is 1, as the intercept's are."""
        return (x := self.integers)[:1] == (1,) and x.count(1) == len(x)

    @cached_property
    def bits(self) -> int:
        """A length that no integer is beyond."""
        return self._bound or max(map(int.bit_length, self.integers), default=0)

    @cached_property
    def sparse(self) -> list[int] | None:
        """Where it is not 0, if that is under a tenth, as for one level of many."""
        rows = None if all(self.integers) else nonzero(self.integers)
        return None if rows is None or 10 * len(rows) >= len(self) else rows

    @property
    def norm_bits(self) -> int:
        """A length in bits that the root of the integers' sum of squares is within."""
        return self._bound or self.bits + (len(self).bit_length() + 1) // 2

    def floats(self) -> tuple[float, ...]:
        """Each number as the nearest float."""
        return floats(self)


def exact(values: Sequence[Number]) -> ExactColumn:
    """Checked numbers of any kind, over one denominator."""
    if type(values) is ExactColumn:
        return values
    kinds = set(map(type, values))
    if kinds <= _WHOLE:
        return ExactColumn(values)
    norm = hypot(*values) if kinds <= _PLAIN else inf  # it settles the usual case
    if norm < inf and (norm < WHOLE_FLOATS / 2 or max(map(abs, values)) < WHOLE_FLOATS):
        if not (values[0] % 1 or any(map(mod, values, repeat(1)))):
            return ExactColumn(map(trunc, values))
        smallest = min(map(abs, values)) or min(map(abs, filter(None, values)))
        if (places := binary_places(smallest)) < 1024 - 53:
            scaled = map(mul, values, repeat(2.0**places))
            column = ExactColumn(map(float.__trunc__, scaled), 1 << places, True)
            vars(column)["_bound"] = frexp(norm * 1.001)[1] + places
            return column
    if not kinds.isdisjoint(COARSE_BITS):
        column = exact([float(v) if isinstance(v, float) else v for v in values])
        return column.copy_with(rounded=max(column.rounded, coarse_rounding(values)))
    return _from_ratios(values)


def _from_ratios(values: Sequence[Number]) -> ExactColumn:
    tops, bottoms = zip(*[value.as_integer_ratio() for value in values])
    distinct = set(bottoms)
    for denominator in accumulate(distinct, lcm):
        if denominator.bit_length() > MAX_DENOMINATOR_BITS:
            raise InputError(
                "a column's numbers need a common denominator of more than "
                f"{MAX_DENOMINATOR_BITS:,} bits; round them, or convert them to float"
            )
    floats = (value for value in values if type(value) is float)
    rounded = any(value % 1 or abs(value) >= WHOLE_FLOATS for value in floats)
    scales = map({b: denominator // b for b in distinct}.__getitem__, bottoms)
    return ExactColumn(map(mul, tops, scales), denominator, rounded)


def combine(columns: Sequence[ExactColumn], factors: Iterable[Number]) -> ExactColumn:
    """The column factors[0] * columns[0] + factors[1] * columns[1] + ..."""
    used = [(c, Fraction(f) / c.denominator) for c, f in zip(columns, factors) if f]
    scales = exact([scale for _, scale in used])
    pairs, n = [(c, f) for (c, _), f in zip(used, scales.integers)], len(columns[0])
    parts = [c.times(repeat(f, n)) for c, f in pairs if c.sparse is None]
    total = list(added(parts or [repeat(0, n)]))
    for column, scale in pairs:
        for i in column.sparse or ():
            total[i] += scale * column.integers[i]
    return ExactColumn(total, scales.denominator, max(c.rounded for c in columns))


def added(parts: Sequence[Iterable[int]]) -> Iterable[int]:
    """The sum of several columns of integers, row by row."""
    few = len(parts) <= 20  # enough to nest
    return reduce(partial(map, add), parts) if few else map(sum, zip(*parts))


def nonzero(values: Sequence[Number]) -> list[int]:
    """The positions of the values that are not 0."""
    return list(compress(range(len(values)), values))


def floats(values: Sequence[Number]) -> tuple[float, ...]:
    """Any column as floats."""
    try:
        if type(values) is ExactColumn:
            return tuple(map(truediv, values.integers, repeat(values.denominator)))
        return tuple(map(float, values))
    except OverflowError:
        raise InputError(
            "a result is outside the range of floats, which ends near 1e308; "
            "change the units of the data"
        ) from None


def take(values: Sequence[Any], positions: Iterable[int]) -> Sequence[Any]:
    """Some of a column's values. An exact column stays exact."""
    if type(values) is ExactColumn:
        return values.copy_with(integers=take(values.integers, positions))
    return tuple([values[i] for i in positions])
