"""The book's sandwich for a fit: in exact sums, and undefined where it is blind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import count, repeat
from math import inf, nan
from operator import mul, rshift

from pylinreg.book import sandwich as book
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import variance_at
from pylinreg.book.vector import Number, Vector, dot
from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.leverages import form, leverages, shares, whole
from pylinreg.exact.packing import combinations, sums_of_products
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import UNDEFINED, Claim, Covariance, apply, wald
from pylinreg.fitting.robust_f import overall_f
from pylinreg.support.design import Design
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data
from pylinreg.support.values import (
    check_choice,
    check_whole,
    counted,
    is_missing,
    listing,
)

# Residuals are floats, so a variance this far below the classical one is only rounding.
_NOTHING = Decimal("1e-26")
_FEW_COLUMNS = 5  # up to here the plain routes are as quick


class Sandwich(Covariance):
    """A covariance built from the filling M."""

    filling: Matrix
    blind: tuple[
        Vector, ...
    ] = ()  # how noise that the fit hides moves the coefficients
    reason: str = "the fit passes exactly through the rows behind it"  # if undefined
    rank: float = inf  # the most claims that it could test at once
    robust = True

    def __init__(self, solution: Solution, filling: Matrix, label: str) -> None:
        super().__init__(solution)
        self._set(filling=filling, label=label)

    @cached_property
    def matrix(self) -> Matrix:
        """V itself."""
        with self.solution.arithmetic():
            if self.solution.own:
                V = self._under_bread(self._under_bread(self.filling).T)
            else:
                V = book.sandwich(self.solution.inverse, self.filling)
            return V if self.df else V * UNDEFINED

    def variances(self) -> list[Decimal]:
        """The diagonal of V."""
        return self._variances

    @cached_property
    def _variances(self) -> list[Decimal]:
        with self.solution.arithmetic():
            by_levels = self.solution.own and self.testable
            diagonal = self._of_levels() if by_levels else self._quick.diagonal()
            claims = ({j: Decimal(1)} for j in count())
            return list(map(self._defined, diagonal, super().variances(), claims))

    def _bread_of_levels(self) -> tuple[list[Number], Matrix, Matrix]:
        """With many levels, the bread is a diagonal plus TᵀU, where T has few rows."""
        own, places = self.solution.own, range(len(self.filling))
        steps = self.solution.steps or [([Decimal(0) for _ in places], Decimal(1))]
        T, U = Matrix(t for t, _ in steps), Matrix(Vector(t) / d for t, d in steps)
        return [own.get(j, 0) for j in places], T, U

    def _under_bread(self, A: Matrix) -> Matrix:
        own, T, U = self._bread_of_levels()
        UA, rows = U @ A, zip(own, A, T.columns)
        return Matrix(sum(map(mul, t, UA), a * row) for a, row, t in rows)

    def _of_levels(self) -> list[Decimal]:
        (own, T, U), M = self._bread_of_levels(), self.filling
        UM = U @ M
        middle = UM @ U.T
        return [
            a * a * m + 2 * a * (t @ u) + variance_at(t, middle)
            for a, m, t, u in zip(own, M.diagonal(), T.columns, UM.columns)
        ]

    @cached_property
    def _quick(self) -> Matrix:
        """V by packed products, to just the digits that a variance needs."""
        solution, reach = self.solution, self.solution.reach
        if len(reach) <= _FEW_COLUMNS or solution.own or not self.testable:
            return self.matrix
        fine, finer = int(solution.spread**2) << 60, 1 << 120
        B = Matrix.symmetric(whole(solution.inverse, [1 / r for r in reach], fine))
        bread, sigma = list(map(ExactColumn, B)), square_root(self.noise)
        M = Matrix.symmetric(whole(self.filling, [r / sigma for r in reach], finer))
        V = combinations(bread, zip(*combinations(bread, M)))
        units = Vector(reach) * (sigma / fine / 2**60)
        return Matrix(map(mul, row, units * a) for row, a in zip(V, units))

    def variance_of(self, claim: Claim) -> Decimal:
        """The variance of a combination of the coefficients; NaN if it is undefined."""
        with self.solution.arithmetic():
            classical = super().variance_of(claim)
            return self._defined(form(self.matrix, claim), classical, claim)

    def _defined(self, variance: Decimal, classical: Decimal, claim: Claim) -> Decimal:
        if not self.df or self._is_blind(claim):
            return UNDEFINED
        if variance >= _NOTHING * classical:
            return variance
        return UNDEFINED if self.testable else Decimal(0)

    def _is_blind(self, claim: Claim) -> bool:
        """Whether hidden noise has a share in this combination's variance."""
        share, solution = sum(apply(claim, x) ** 2 for x in self.blind), self.solution
        return bool(share and share > solution.blur * form(solution.inverse, claim))

    @property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        """Which standard errors are undefined, and why."""
        pairs = zip(self.solution.names, self.variances())
        lost = [name for name, variance in pairs if variance.is_nan()]
        kind = self.label if self.independent else "The standard error"
        note = f"{kind} is undefined for {listing(lost)}: {self.reason}, "
        note += "which hides the noise there."
        return (note,) * bool(lost)

    def shares_at(self, X: Design) -> list[float]:
        """The variance of the prediction for each row, as a share of σ²."""
        solution, columns = self.solution, self.solution.columns(X)
        if not self.df:
            return [nan] * len(X)
        with solution.arithmetic():
            found = shares(solution, self._quick / (self.noise or 1), columns, 110)
            sizes = (Decimal(1 << x.bits) / x.denominator for x in columns)
            ceiling = float(_NOTHING * dot(sizes, solution.reach) ** 2)
            if small := [i for i, share in enumerate(found) if share <= ceiling]:
                for i, classical in zip(small, super().shares_at(X.take(small))):
                    if found[i] < float(_NOTHING) * classical:
                        found[i] = nan if self.testable else 0.0
            for i, row in enumerate(zip(*columns) if self.blind else ()):
                if self._is_blind({j: to_decimal(x) for j, x in enumerate(row) if x}):
                    found[i] = nan
        return found

    def f_value(
        self, claims: Sequence[Claim], values: Sequence[Decimal] = (), given: int = 0
    ) -> float:
        """Wald's F, unless the residuals say nothing about one of the claims."""
        solution = self.solution
        with solution.arithmetic():
            if not self.testable or any(map(self._is_blind, claims)):
                return nan
            _, ours = wald(solution, self.matrix, claims)
            _, plain = wald(solution, solution.inverse, claims)
            for a, b in zip(ours, plain):
                if a.is_nan() or a <= _NOTHING * self.noise * b:
                    return nan
        return super().f_value(claims, values, given)

    def overall_f(self) -> float:
        """Wald's F for the claim that the coefficients only predict a constant."""
        solution = self.solution
        q = len(solution.kept) - bool(solution.constant)
        if not self.testable or self.blind or not 0 < q <= self.rank:
            return nan
        with precision(solution.digits):
            value = overall_f(solution, self.filling, self.noise, _NOTHING)
        return value * bool(solution.explained)


def heteroscedastic(solution: Solution, data: Data, kind: str) -> Sandwich:
    """HC0 to HC3: independent rows, each with a variance of its own."""
    kind = kind.upper() if isinstance(kind, str) else kind
    check_choice(kind, "kind", book.HC_POWERS)
    residuals, blind = solution.residuals(data), []
    if book.HC_POWERS[kind]:
        _, rests = leverages(solution, data)
        blind = [i for i, rest in enumerate(rests) if not rest]
        rests = tuple([rest or 1 for rest in rests]) if blind else rests
        residuals = tuple(map(book.enlarged_residual, residuals, rests, repeat(kind)))
    factor = _small_sample_factor(solution, len(data.y)) if kind == "HC1" else 1
    filling = _filling(solution, data, residuals, list, factor)
    sandwich = Sandwich(solution, filling, kind)
    if not blind:
        return sandwich
    X, _, weights = data.take(blind)  # there the enlarged residual is 0 / 0
    with solution.arithmetic():
        moves = tuple(
            to_decimal(weight).sqrt()
            * sum(to_decimal(x) * b for x, b in zip(row, solution.inverse) if x)
            for row, weight in zip(zip(*solution.columns(X)), weights or repeat(1))
        )
    reason = f"the fit passes exactly through {X.name_rows(X.rows)} (leverage 1)"
    return sandwich.copy_with(blind=moves, reason=reason)


def clustered(solution: Solution, data: Data, groups: object) -> Sandwich:
    """Rows of one group may be related; the groups are independent."""
    numbers = number_groups(data.X, groups)
    G = max(numbers) + 1
    if G < 2:
        raise InputError("every row is in one group; clustering needs at least two")
    totals = partial(book.group_totals, groups=numbers, G=G)
    factor = _small_sample_factor(solution, G)
    residuals = solution.residuals(data)
    filling = _filling(solution, data, residuals, totals, factor)
    sandwich = Sandwich(solution, filling, f"clustered, {G:,} groups")
    return sandwich.copy_with(
        df=G - 1 if sandwich.df else 0,
        rank=G - 1,
        independent=False,
        reason="the model fits whole groups on their own",
        blind=_behind_levels(solution, data, residuals, numbers),
    )


def _behind_levels(
    solution: Solution, data: Data, residuals: Sequence[float], groups: list[int]
) -> tuple[Vector, ...]:
    """How the coefficients follow the groups that have a level of their own.

    Such a group's residuals cancel, however far its rows stray together. We shift each
    by an arbitrary amount, so that no combination of the levels stays put by chance.
    """
    if solution.moments.absorbed:  # those levels are not listed
        return ()
    pulls, G = book.pulls(data.float_weights(), residuals), max(groups) + 1
    sums, sizes = (book.group_totals(x, groups, G) for x in (pulls, [*map(abs, pulls)]))
    cancel = [abs(total) <= 1e-12 * size for total, size in zip(sums, sizes)]
    shifts = [pow(48271, g + 9, 2**31 - 1) * cancel[g] for g in range(G)]
    if not any(shifts):
        return ()
    shift, w = exact(take(shifts, groups)), exact(data.weights or [1] * len(groups))
    weighted = shift * w
    with solution.arithmetic():  # can the columns move just these groups?
        Xts = Vector(to_decimal(weighted.dot(x)) for x in solution.columns(data.X))
        moves, size = solution.inverse @ Xts, to_decimal(weighted.dot(shift))
        can = Xts @ moves > size * Decimal("0.999999999")
        return (moves / size.sqrt(),) if can else ()


def number_groups(X: Design, groups: object) -> list[int]:
    """Each row's group, numbered from 0. A blank label is a missing one."""
    labels = X.align(groups, "groups")
    numbers: dict[object, int] = {}
    for row, label in zip(X.rows, labels):
        try:
            if label in numbers:
                continue
            blank = isinstance(label, (str, bytes)) and not label.strip()
        except TypeError:  # a list, say
            blank = True
        if blank or is_missing(label):
            raise InputError(
                f"the group of {X.name_rows([row])} is {label!r}, so it is missing; "
                "give each row a number or a word, or leave the row out of the fit"
            )
        numbers[label] = len(numbers)
    if isinstance(groups, str) and getattr(X.table, "texts", None):  # it is a file's
        from pylinreg.tables.frame import Frame, Sheet

        rows = [row - 1 for row in X.rows]
        Frame(Sheet(X.table), {groups: "C"}, {}, None, rows).check_codes(groups, {})
    return list(map(numbers.__getitem__, labels))


def newey_west(solution: Solution, data: Data, lags: int) -> Sandwich:
    """Rows up to `lags` apart may be related, as in a series over time."""
    lags = check_whole(lags, "lags", 0, len(data.y) - 1)
    totals = partial(book.window_totals, lags=lags)
    residuals = solution.residuals(data)
    filling = _filling(solution, data, residuals, totals, Fraction(1, lags + 1))
    sandwich = Sandwich(solution, filling, f"Newey-West, {counted(lags, 'lag')}")
    return sandwich.copy_with(independent=False)


def _small_sample_factor(solution: Solution, groups: int) -> Number:
    n = Fraction(solution.moments.rows)
    return book.small_sample_factor(n, solution.df or 1, groups)


def _filling(
    solution: Solution,
    data: Data,
    residuals: Sequence[float],
    totals: Callable[[list[int]], list[int]],
    factor: Number,
) -> Matrix:
    """SᵀS times a factor, where S holds the totals of the pulls."""
    r = exact(residuals)
    r = r if data.weights is None else r * exact(data.weights)
    S, units, n = [], [], len(r)
    with solution.arithmetic():
        # Cut off bits that cannot move a standard error by 2⁻⁷⁶ of the usual one.
        step = square_root(solution.sse) / n / solution.spread / 2**76
        for x, norm in zip(solution.columns(data.X), solution.norms):
            unit = Decimal(1) / (x.denominator * r.denominator)
            cut = max(0, int(step * norm / unit).bit_length() - 1)
            if x.sparse is None:
                pulls = book.pulls(x.integers, r.integers)
                pulls = list(map(rshift, pulls, repeat(cut)))
            else:
                pulls = [0] * n
                for i in x.sparse:
                    pulls[i] = x.integers[i] * r.integers[i] >> cut
            S.append(ExactColumn(totals(pulls)))
            units.append(unit * (1 << cut))
        scaled = [unit * to_decimal(factor) for unit in units]
        rows = zip(sums_of_products(S), units)
        lower = [[x * a * b for x, b in zip(row, scaled)] for row, a in rows]
    return Matrix.symmetric(lower)
