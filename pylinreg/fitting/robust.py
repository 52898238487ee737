"""The book's sandwich for a fit: in exact sums, and undefined where it is blind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import repeat
from math import nan
from operator import rshift

from pylinreg.book import sandwich as book
from pylinreg.book.elimination import Elimination
from pylinreg.book.hypotheses import wald_f, wald_parts
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector, dot
from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.leverages import leverages, shares, whole
from pylinreg.exact.packing import quadratic_form, sums_of_products
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import UNDEFINED, Claim, Covariance, apply, form, wald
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

Lower = Sequence[Sequence[Decimal]]  # the lower half of a symmetric matrix
# Residuals are floats, so a variance this far below the classical one is only rounding.
_NOTHING = Decimal("1e-26")
_FEW_COLUMNS = 5  # up to here the whole sandwich is as quick as its diagonal


class Sandwich(Covariance):
    """A covariance built from the filling M."""

    filling: Matrix
    blind: tuple[Vector, ...] = ()  # how each row of leverage 1 moves the coefficients
    reason: str = "the fit passes exactly through the rows behind it"  # if undefined
    robust = True

    def __init__(self, solution: Solution, filling: Matrix, label: str) -> None:
        super().__init__(solution)
        self._set(filling=filling, label=label)

    @cached_property
    def matrix(self) -> Matrix:
        """V itself."""
        with self.solution.arithmetic():
            V = book.sandwich(self.solution.inverse, self.filling)
            return V if self.df else V * UNDEFINED

    def variances(self) -> list[Decimal]:
        """The diagonal of V."""
        return self._variances

    @cached_property
    def _variances(self) -> list[Decimal]:
        few = len(self.filling) <= _FEW_COLUMNS or not self.testable
        with self.solution.arithmetic():
            diagonal = self.matrix.diagonal() if few else self._packed_diagonal()
            return [self._defined(v, {j: Decimal(1)}) for j, v in enumerate(diagonal)]

    def _packed_diagonal(self) -> list[Decimal]:
        """bᵀM b for each row b of the bread, scaled to have ones on its diagonal."""
        solution = self.solution
        reach, fine, finer = solution.reach, int(solution.spread) << 66, 1 << 120
        bread = Matrix.symmetric(whole(solution.inverse, [1 / r for r in reach], fine))
        sigma = square_root(self.noise)
        M = whole(self.filling, [r / sigma for r in reach], finer)
        forms = quadratic_form(M, list(map(ExactColumn, bread)))
        return [x * (r * sigma / fine) ** 2 / finer for x, r in zip(forms, reach)]

    def variance_of(self, claim: Claim) -> Decimal:
        """The variance of a combination of the coefficients; NaN if it is undefined."""
        with self.solution.arithmetic():
            return self._defined(form(self.matrix, claim), claim)

    def _defined(self, variance: Decimal, claim: Claim) -> Decimal:
        if not self.df or self._is_blind(claim):
            return UNDEFINED
        if variance >= _NOTHING * self.noise * form(self.solution.inverse, claim):
            return variance
        return UNDEFINED if self.testable else Decimal(0)

    def _is_blind(self, claim: Claim) -> bool:
        """Whether a row of leverage 1 has a share in this combination's variance."""
        share = sum(apply(claim, pull) ** 2 for pull in self.blind)
        return bool(
            share and share > self.solution.blur * form(self.solution.inverse, claim)
        )

    @property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        """Which standard errors are undefined, and why."""
        pairs = zip(self.solution.names, self.variances())
        lost = [name for name, variance in pairs if variance.is_nan()]
        kind = self.label if self.independent else "The standard error"
        note = f"{kind} is undefined for {listing(lost)}: {self.reason}, "
        note += "which hides the noise there."
        return (note,) if lost else ()

    def shares_at(self, X: Design) -> list[float]:
        """The variance of the prediction for each row, as a share of σ²."""
        solution, columns = self.solution, self.solution.columns(X)
        if not self.df:
            return [nan] * len(X)
        with solution.arithmetic():
            found = shares(solution, self.matrix / (self.noise or 1), columns, 110)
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
        """Wald's F for the claim that the coefficients only predict a constant.

        With centred columns the bread cancels, leaving gᵀM⁻¹g / q, where g is Xᵀy.
        """
        solution, p = self.solution, len(self.filling)
        if not self.testable or self.blind or p == bool(solution.constant):
            return nan
        with precision(solution.digits):
            M, g, plain = _without_constant(solution, self.filling)
            factors = Elimination()
            for row, classical in zip(M, plain):
                m, pivot = factors.reduce(row, row[-1])
                if pivot <= _NOTHING * self.noise * classical:
                    return nan
                factors.append(m, pivot)
            return float(wald_f(wald_parts(g, factors))) if solution.explained else 0.0


def _without_constant(
    solution: Solution, M: Matrix
) -> tuple[Lower, Sequence[Decimal], Sequence[Decimal]]:
    """M, Xᵀy and the pivots of XᵀX, had the columns been centred and one left out."""
    kept, c = solution.kept, solution.constant

    def sums(k: int) -> Vector:
        return Vector(map(to_decimal, take(solution.moments.matrix[k], [*kept, -1])))

    *Xty, _ = sums(-1)
    if c is None:
        return [row[:k] for k, row in enumerate(M, 1)], Xty, solution.pivots
    *totals, total_y = sum(x * sums(k) for x, k in zip(c, kept) if x)  # type: ignore[misc]
    means = list(Vector(totals) / dot(totals, c))
    gone = max(range(len(c)), key=lambda j: c[j] * totals[j])
    places = [j for j in range(len(c)) if j != gone]

    def centred(A: Matrix) -> Lower:
        Ac = A @ c
        u, rows = list(Ac - Ac @ c / 2 * Vector(means)), list(map(tuple, A))
        return [
            [rows[j][k] - means[j] * u[k] - means[k] * u[j] for k in places[:i]]
            for i, j in enumerate(places, 1)
        ]

    g = [Xty[j] - means[j] * total_y for j in places]
    if solution.moments.encoder.intercept and not gone:
        return centred(M), g, solution.pivots[1:]
    XtX = Matrix(sums(k)[:-1] for k in kept)
    return centred(M), g, Elimination(centred(XtX)).pivots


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
    filling = _filling(solution, data, solution.residuals(data), totals, factor)
    sandwich = Sandwich(solution, filling, f"clustered, {G:,} groups")
    return sandwich.copy_with(
        df=G - 1 if sandwich.df else 0,
        independent=False,
        reason="the model fits each of the groups on its own",
    )


def number_groups(X: Design, groups: object) -> list[int]:
    """Each row's group, numbered from 0. A blank label is a missing one."""
    labels = X.align(groups, "groups")
    try:
        numbers = {label: k for k, label in enumerate(dict.fromkeys(labels))}
    except TypeError:
        raise InputError(
            "a group is a list; give each row a number or a word"
        ) from None
    for label in numbers:
        if is_missing(label) or (isinstance(label, (str, bytes)) and not label.strip()):
            row = next(row for row, x in zip(X.rows, labels) if x is label)
            raise InputError(
                f"the group of {X.name_rows([row])} is {label!r}, which is missing; "
                "give each row a number or a word, or leave the row out of the fit"
            )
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
    n = solution.moments.rows
    return book.small_sample_factor(Fraction(n), n - len(solution.kept) or 1, groups)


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
            exactly = totals(book.pulls(x.integers, r.integers))
            S.append(ExactColumn(map(rshift, exactly, repeat(cut))))
            units.append(unit * (1 << cut))
        scaled = [unit * to_decimal(factor) for unit in units]
        rows = zip(sums_of_products(S), units)
        return Matrix.symmetric(
            [[x * a * b for x, b in zip(row, scaled)] for row, a in rows]
        )
