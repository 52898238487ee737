"""The book's chapter on groups, in exact sums.

A common denominator for all the groups' total weights could have millions of digits.
So 1/m is rounded, though far beyond the last digit that a `Solution` will look at.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from math import gcd, isqrt
from typing import Any

from pylinreg.book import groups as book
from pylinreg.book.matrix import Matrix
from pylinreg.book.sandwich import group_totals
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact, take
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.support.design import Design
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import Data
from pylinreg.support.values import check_choice


class GroupMoments(Moments):
    """The sums within groups. The encoder's last input holds the groups."""

    totals: Sequence[ExactColumn]  # of the weights, each x and y: a value per group
    group: str
    numbers: dict[object, int]  # of the groups, by their labels
    _whole: Moments

    def __init__(self, whole: Moments, totals: Sequence[ExactColumn]) -> None:
        group, labels = whole.encoder.levels[-1]
        m, squares = totals[0], whole.matrix.diagonal()
        longest = max(x.numerator.bit_length() for x in squares)
        fine = 1 << 400 + 4 * longest
        scale = fine << m.bits
        inverse = ExactColumn((scale * m.denominator // x for x in m.integers), scale)
        means = enumerate((inverse * total for total in totals), 1)
        between = [list(map(mean.dot, totals[:k])) for k, mean in means]
        sums = book.sums_within_groups(whole.matrix, Matrix.symmetric(between))
        rounded = list(whole.rounded)  # which is now a share of what is left
        for k, (left, square) in enumerate(zip(sums.diagonal(), squares)):
            varies = left > square * (Fraction(1, fine) + (NOISE * rounded[k]) ** 2)
            rounded[k] *= isqrt(square // left) if varies else 0
            if not varies:
                keep = [j != k for j in range(len(sums))]
                sums = Matrix(row * keep * used for row, used in zip(sums, keep))
        first = [squares[0], *sums[0][1:]]  # the total weight is as it was
        self._set(**vars(whole.copy_with()))
        self._set(matrix=Matrix([first, *sums[1:]]), rounded=tuple(rounded))
        self._set(totals=totals, absorbed=len(m), group=group, _whole=whole)
        self._set(numbers={label: g for g, label in enumerate(labels)})

    @staticmethod
    def totals_of(data: Data) -> list[ExactColumn]:
        """The `totals` of some exact data."""
        numbers = {x: g for g, x in enumerate(data.X.encoder.levels[-1][1])}
        groups = take(numbers, data.X.inputs[-1])  # type: ignore[arg-type]
        w = exact(data.weights or [1] * len(groups))
        columns = map(exact, [*data.X.columns, data.y])
        return [
            ExactColumn(group_totals(x.integers, groups, len(numbers)), x.denominator)
            for x in [w, *(w * x if data.weights else x for x in columns)]
        ]

    @property
    def whole(self) -> Moments:
        return self._whole

    def groups(self, X: Design) -> list[int]:
        """The number of each row's group."""
        return list(map(self.numbers.__getitem__, X.inputs[-1]))

    def less_row(self, row: Data) -> GroupMoments:
        """The sums without one row, whose group has others."""
        pairs = zip(self.totals, GroupMoments.totals_of(row))
        totals = [combine(pair, [1, -1]) for pair in pairs]
        return GroupMoments(self.whole.without(Moments(row)), totals)

    def _merge(self, other: object, sign: object) -> Moments:
        raise InputError("sums within groups do not add up; fit all the rows at once")


class GroupSolution(Solution):
    """The slopes. It takes rows as they were given, and subtracts the means itself."""

    moments: GroupMoments
    _latest: tuple[Any, Design] = None, None  # type: ignore[assignment]

    def __init__(self, moments: GroupMoments, collinear: str = "raise") -> None:
        check_choice(collinear, "collinear", ["raise", "drop"])
        names, sums = moments.encoder.names, moments.matrix
        still = {
            k: f"column {name!r} is constant within each {moments.group!r}"
            for k, name in enumerate(names, 1)
            if not sums[k, k]
        }
        if still and (collinear == "raise" or len(still) == len(names)):
            raise SingularError(
                f"{still[min(still)]}, so its effect cannot be told from the groups' "
                "own; remove it, or the |"
            )
        super().__init__(moments, collinear)
        whole, relations = moments.whole, list(self.relations)
        squares = zip(whole.rounded, whole.matrix.diagonal())
        noise = [(NOISE * rounded) ** 2 * square for rounded, square in squares]
        for j, relation in enumerate(relations):
            if (k := max(relation.factors)) in still:
                with self.arithmetic():
                    slack = to_decimal(noise[k] * whole.rows / sums[0, 0]).sqrt()
                relations[j] = relation._replace(reason=still[k], slack=slack)
        self._set(relations=tuple(relations), flat=whole.spread_of_y <= noise[-1])

    def _less_means(
        self, x: ExactColumn, total: ExactColumn, X: Design, spare: int = 0
    ) -> ExactColumn:
        """To all our digits beyond x's last place, less any bits it has to spare."""
        m, groups = self.moments.totals[0], self.moments.groups(X)
        unit = total.denominator // gcd(total.denominator, x.denominator)
        unit <<= max(0, 7 * self.digits // 2 - spare)
        top = x.denominator * unit // total.denominator * m.denominator
        means = {g: total.integers[g] * top // m.integers[g] for g in set(groups)}
        left = book.within_groups([v * unit for v in x.integers], groups, means)
        return ExactColumn(left, x.denominator * unit, x.rounded)

    def centred(self, X: Design) -> Design:
        """Rows, less the means of their groups. Most work asks twice for the same."""
        given, centred = self._latest
        if X is not given:
            pairs = zip(X.columns, self.moments.totals[1:])
            left = (self._less_means(exact(x), total, X) for x, total in pairs)
            self._set(_latest=(X, centred := X.copy_with(columns=tuple(left))))
        return centred

    def columns(self, X: Design) -> list[ExactColumn]:
        return super().columns(self.centred(X))

    def predict(self, X: Design) -> tuple[float, ...]:
        columns, zeros = self.columns(X), ExactColumn(repeat(0, len(X)))
        below = self._less_means(zeros, self.moments.totals[-1], X)
        found = combine([below, *columns], [-1, *self.coefficients])
        return self._rounded(found, columns)

    def residuals(self, data: Data) -> tuple[float, ...]:
        y, factors = exact(data.y), [1, *(w.copy_negate() for w in self.coefficients)]
        r = combine([y, *super().columns(data.X)], factors)
        total = combine(take(self.moments.totals, [-1, *self.kept]), factors)
        spare = (r.denominator // y.denominator).bit_length()
        left = self._less_means(r, total, data.X, spare)
        return self._rounded(left, self.columns(data.X))

    def group_leverages(self, data: Data) -> Sequence[Decimal]:
        with self.arithmetic():
            sizes = list(map(to_decimal, self.moments.totals[0]))
            m = take(sizes, self.moments.groups(data.X))
            return [to_decimal(w) / x for w, x in zip(data.weights or repeat(1), m)]
