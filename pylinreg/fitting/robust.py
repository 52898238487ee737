"""Standard errors that survive uneven or correlated noise.

The estimate misses by (XᵀX)⁻¹ Σ xᵢ noiseᵢ. The classical formula assumed that all the
noise has one variance. Drop that, and the covariance is a *sandwich*:

    V = (XᵀX)⁻¹ M (XᵀX)⁻¹,   M = the covariance of Σ xᵢ noiseᵢ

To estimate M, put each residual eᵢ in place of its noise, and call sᵢ = xᵢ eᵢ the
row's *pull*. The methods differ only in which pulls they add before squaring:

    HC0          none: M = Σ sᵢ sᵢᵀ. Rows are independent, with any variances.
    clustered    those of a group, whose rows may be related in any way.
    Newey-West   those in a window sliding over the rows, whose neighbours may be
                 related. Two rows l apart share L + 1 - l of the windows of length
                 L + 1, which gives Bartlett's weights 1 - l / (L + 1).

Residuals run smaller than the noise, most of all where leverage h is high. HC1 makes
up for it with n / (n - p), HC2 divides e² by 1 - h, and HC3 by (1 - h)². With few
rows, prefer HC3.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, chain, repeat
from math import nan
from operator import sub
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector, dot
from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.leverages import leverages
from pylinreg.exact.packing import gram
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import UNDEFINED, Claim, Covariance, apply, wald
from pylinreg.support.design import Design
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data
from pylinreg.support.values import (
    check_choice,
    check_whole,
    counted,
    is_missing,
    listing,
    name_rows,
)

KINDS = {"HC0": 0, "HC1": 0, "HC2": 0.5, "HC3": 1}  # the power of 1 - h that divides e
_NOTHING = Decimal("1e-26")  # residuals are floats: a variance this small is rounding


class Sandwich(Covariance):
    """A covariance built from M, the sandwich's filling.

    >>> from pylinreg import ols
    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).robust("HC0")
    >>> round(fit.covariance[1, 1], 10)  # Σ (x - x̄)² e² / (Σ (x - x̄)²)²
    0.044
    """

    # For each row whose noise cannot be estimated, how it moves the coefficients.
    blind: tuple[Vector, ...] = ()
    robust = True

    def __init__(self, solution: Solution, filling: Matrix, label: str) -> None:
        super().__init__(solution)
        with solution.arithmetic():
            M = Matrix(map(to_decimal, row) for row in filling)
            bread = solution.inverse.rows
            rows = enumerate(solution.inverse @ M, 1)
            V = Matrix.symmetric([[a @ b for b in bread[:k]] for k, a in rows])
            self._set(matrix=V if self.df else V * UNDEFINED, label=label)

    def variances(self) -> list[Decimal]:
        """The diagonal of V."""
        pairs = zip(self.matrix.diagonal(), super().variances())
        with self.solution.arithmetic():
            return [
                UNDEFINED
                if not self.df or self._is_blind({j: Decimal(1)})
                else v * (v > _NOTHING * classical)
                for j, (v, classical) in enumerate(pairs)
            ]

    def shares_at(self, X: Design) -> list[float]:
        """The variance of the prediction for each row, as a share of σ²."""
        shares = super().shares_at(X)
        rows = zip(*self.solution.columns(X)) if self.blind else iter([])
        with self.solution.arithmetic():
            for i, row in enumerate(rows):
                if self._is_blind(dict(enumerate(map(to_decimal, row)))):
                    shares[i] = nan
        return shares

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
        constant = self.solution.constant
        places = range(len(self.solution.kept))
        if constant is None:
            return self.f_value([{j: Decimal(1)} for j in places])
        with self.solution.arithmetic():
            sums = map(to_decimal, self.solution.moments.matrix.diagonal())
            sizes = take(list(sums), self.solution.kept)
            k = max(places, key=lambda j: constant[j] ** 2 * sizes[j])
            claims = [{j: constant[k], k: -constant[j]} for j in places if j != k]
        return self.f_value(claims)

    def _is_blind(self, claim: Claim) -> bool:
        """Whether a blind row has a share in the variance of this combination."""
        if not self.blind:
            return False
        inverse = self.solution.inverse
        whole = dot(claim.values(), (apply(claim, inverse[j]) for j in claim))
        share = sum(apply(claim, pull) ** 2 for pull in self.blind)
        return bool(share > self.solution.blur * whole)


def heteroscedastic(solution: Solution, data: Data, kind: str) -> Sandwich:
    """HC0 to HC3: independent rows, each with a variance of its own.

    >>> from pylinreg import ols
    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> [round(fit.robust(kind).standard_errors[1], 3) for kind in KINDS]
    [0.21, 0.271, 0.292, 0.421]
    """
    kind = check_choice(kind.upper() if isinstance(kind, str) else kind, "kind", KINDS)
    n, p = len(data.y), len(solution.kept)
    residuals, blind = solution.residuals(data), []
    if KINDS[kind]:
        _, rests = leverages(solution, data)
        blind = [i for i, rest in enumerate(rests) if not rest]
        residuals = tuple(e / (r ** KINDS[kind] or 1) for e, r in zip(residuals, rests))
    filling = gram(solution.columns(data.X), _weighted(residuals, data) ** 2)
    if kind == "HC1":
        filling *= Fraction(n, max(n - p, 1))
    sandwich = Sandwich(solution, filling, kind)
    if blind and n > p:
        _mark_blind(sandwich, data.take(blind))
    return sandwich


def _mark_blind(sandwich: Sandwich, data: Data) -> None:
    """At leverage 1 the corrected residual is 0 / 0."""
    solution = sandwich.solution
    with solution.arithmetic():
        rows = zip(zip(*solution.columns(data.X)), data.weights or repeat(1))
        pulls = (
            solution.inverse @ Vector(map(to_decimal, x)) * to_decimal(weight).sqrt()
            for x, weight in rows
        )
        sandwich._set(blind=tuple(pulls))
    lost = (n for n, v in zip(solution.names, sandwich.variances()) if v.is_nan())
    note = (
        f"{sandwich.label} is undefined for {listing(lost)}: the fit passes exactly "
        f"through {name_rows(data.X.rows)} (leverage 1), which hides the noise there."
    )
    sandwich._set(notes=(note,))


def clustered(solution: Solution, data: Data, groups: Any) -> Sandwich:
    """Rows of one group may be related; the groups are independent.

    With one row to a group, this is HC1:

    >>> from pylinreg import ols
    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> fit.clustered(range(5)).standard_errors == fit.robust("HC1").standard_errors
    True
    """
    members: dict[Hashable, list[int]] = {}
    for i, group in enumerate(data.X.align(groups, "groups")):
        if is_missing(group) or not isinstance(group, Hashable):
            raise InputError(
                f"the group of row {data.X.rows[i]} is {group!r}; give each row a "
                "number or a word"
            )
        members.setdefault(group, []).append(i)
    G, n, p = len(members), len(data.y), len(solution.kept)
    if G < 2:
        raise InputError("every row is in one group; clustering needs at least two")
    totals = [
        s.copy_with(integers=[sum(take(s.integers, rows)) for rows in members.values()])
        for s in _pulls(solution, data)
    ]
    filling = gram(totals) * Fraction(G * (n - 1), (G - 1) * max(n - p, 1))
    sandwich = Sandwich(solution, filling, f"clustered, {G:,} groups")
    sandwich._set(df=G - 1 if n > p else 0, independent=False)
    return sandwich


def newey_west(solution: Solution, data: Data, lags: int) -> Sandwich:
    """Rows up to `lags` apart may be related, as in a series over time.

    With no lags, this is HC0:

    >>> from pylinreg import ols
    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> fit.newey_west(0).standard_errors == fit.robust("HC0").standard_errors
    True
    """
    lags = check_whole(lags, "lags", 0, len(data.y) - 1)
    windows = []
    for pull in _pulls(solution, data):
        running = list(accumulate(chain(pull.integers, repeat(0, lags))))
        sums = map(sub, running, chain(repeat(0, lags + 1), running))
        windows.append(ExactColumn(sums, pull.denominator))
    label = f"Newey-West, {counted(lags, 'lag')}"
    sandwich = Sandwich(solution, gram(windows) / (lags + 1), label)
    sandwich._set(independent=False)
    return sandwich


def _weighted(residuals: Sequence[float], data: Data) -> ExactColumn:
    column = exact(residuals)
    return column if data.weights is None else column * exact(data.weights)


def _pulls(solution: Solution, data: Data) -> list[ExactColumn]:
    residuals = _weighted(solution.residuals(data), data)
    return [column * residuals for column in solution.columns(data.X)]
