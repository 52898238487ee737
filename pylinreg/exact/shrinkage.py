"""Ridge and lasso in Decimals, with the shortcuts that book/penalties.py mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal, getcontext
from itertools import compress

from pylinreg.book.elimination import Elimination, inverse
from pylinreg.book.matrix import Matrix
from pylinreg.book.penalties import coordinate_sweep
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import take
from pylinreg.exact.decimals import NeedsDigits
from pylinreg.support.progress import progress

ZERO, ONE = Decimal(0), Decimal(1)


def wide_ridge_solutions(
    G: Matrix, c: Vector, penalties: Iterable[Decimal]
) -> Iterator[Sequence[Decimal]]:
    """Ridge for each penalty, far faster than the book with more columns than rows.

    A few columns then make all the others, by the recipes in the rows of A. Weights w
    act like weights v = Aᵀw on those few, and the cheapest w for a given v is
    A (AᵀA)⁻¹ v. So solve for v.
    """
    factors, few = Elimination(), list[int]()
    for j, row in enumerate(progress(G, "column")):
        multiples, pivot = factors.reduce(take(row, few), row[j])
        if pivot > _tiny() * row[j]:
            factors.append(multiples, pivot)
            few.append(j)
    A = Matrix(factors.solve(take(row, few)) for row in progress(G, "column"))
    charge = inverse(Matrix(A.T @ a for a in progress(A.columns, "column")))
    small = Matrix(take(G[j], few) for j in few)
    for penalty in penalties:
        v = Elimination(small + penalty * charge).solve(take(c, few))
        yield list(A @ (charge @ v))


def lasso_solutions(
    G: Matrix, c: Vector, penalties: Iterable[Decimal]
) -> Iterator[Sequence[Decimal]]:
    """The lasso coefficients for each penalty, each starting from the one before."""
    w, face = [ZERO] * len(c), _Face(G, c)
    for penalty in penalties:
        seen = set()
        while True:
            face.settle(w, penalty)
            before = list(w)
            if _signs(w) in seen:  # the loss only falls, so rounding has led us astray
                raise NeedsDigits
            seen.add(_signs(w))
            swept = zip(coordinate_sweep(G, c, Vector(w), penalty), G.diagonal())
            rounding = _tiny() * penalty
            w = [x if abs(x) * size > rounding else ZERO for x, size in swept]
            if _signs(w) == _signs(before):
                break  # no sign changed, so `before` was the bottom already
        yield before


def _signs(w: Sequence[Decimal]) -> tuple[Decimal, ...]:
    return tuple(x.compare(0) for x in w)


def _tiny() -> Decimal:
    """A share too small to be anything but the arithmetic's rounding."""
    return Decimal(1).scaleb(-getcontext().prec * 2 // 3)


class _Face:
    """A shortcut: with similar columns, one coefficient at a time would take ages.

    While no sign changes, the penalty is the plain sum λ Σ ±wⱼ, and the best w solves
    G w = c - λ signs over the coefficients that are not 0. So head straight there,
    and if a coefficient reaches 0 on the way, leave it at 0 and aim again.
    """

    def __init__(self, G: Matrix, c: Sequence[Decimal]) -> None:
        self.G, self.c = G, c
        self.factors = Elimination()  # of G over `members`, kept from call to call
        self.members: list[int] = []

    def settle(self, w: list[Decimal], penalty: Decimal) -> None:
        while True:
            step, endless = self._aim(w, penalty)
            ends = [(-w[j] / d, j) for j, d in step.items() if w[j] * d < 0]
            share, first = min(ends, default=(Decimal(2), 0))
            arrived = share > 1 and not endless
            for j, d in step.items():
                w[j] += d if arrived else share * d
            if arrived:
                return
            w[first] = ZERO

    def _aim(
        self, w: list[Decimal], penalty: Decimal
    ) -> tuple[dict[int, Decimal], bool]:
        """The step to the bottom. Among collinear columns, a direction with no end."""
        members = self.members
        del members[next((k for k, j in enumerate(members) if not w[j]), len(w)) :]
        factors, size = self.factors, len(members)  # forget the rows after these
        del factors.rows[size:], factors.columns[size:], factors.pivots[size:]
        for k, column in enumerate(factors.columns):
            del column[size - 1 - k :]
        waiting = set(compress(range(len(w)), w)) - set(members)
        for j in sorted(waiting, key=lambda j: (-abs(w[j]), j)):
            row = self.G[j]
            multiples, pivot = factors.reduce(take(row, members), row[j])
            if pivot <= _tiny() * row[j]:  # trading j for the others changes no fit
                trade = {**dict(zip(members, factors.back(multiples))), j: -ONE}
                cost = sum(d * w[k].compare(0) for k, d in trade.items())
                return {k: -d if cost > 0 else d for k, d in trade.items()}, True
            factors.append(multiples, pivot)
            members.append(j)
        best = factors.solve([self.c[j] - penalty.copy_sign(w[j]) for j in members])
        return {j: target - w[j] for j, target in zip(members, best)}, False
