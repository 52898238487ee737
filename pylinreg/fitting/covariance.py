"""The covariance of a solution's coefficients in Decimals, and tests that use it.

What a plain fit does not need is imported where it is used, for a quicker start.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from math import isinf, isnan, nan

from pylinreg.book.elimination import Elimination
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import covariance, f_statistic, noise_variance
from pylinreg.book.vector import dot
from pylinreg.exact.decimals import precision, square_root, to_decimal, to_floats
from pylinreg.exact.solution import Solution
from pylinreg.probability.distributions import ChiSquared, FisherF, Normal, StudentT
from pylinreg.support.design import Design
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import check_share

UNDEFINED = Decimal("NaN")
Claim = Mapping[int, Decimal]  # a row of R: the factor for each coefficient it involves


class Covariance(Frozen):
    """The classical covariance of a solution's coefficients, in Decimals."""

    solution: Solution
    noise: Decimal  # σ²
    df: float  # infinite when sigma is known
    testable: bool  # a perfect fit leaves no noise to test against
    label: str = "classical"
    robust: bool = False  # whether it allows for uneven or related noise
    independent: bool = True  # whether it takes the rows to be
    notes: tuple[str, ...] = ()

    def __init__(self, solution: Solution, sigma: float | None = None) -> None:
        df = solution.df
        with solution.arithmetic():
            if sigma is None:
                noise = noise_variance(solution.sse, df) if df else UNDEFINED
                self._set(noise=noise, df=df, testable=df > 0 and not solution.perfect)
            else:
                self._set(noise=to_decimal(sigma) ** 2, df=float("inf"), testable=True)
        self._set(solution=solution)

    @cached_property
    def matrix(self) -> Matrix:
        """V itself."""
        with self.solution.arithmetic():
            return covariance(self.solution.inverse, self.noise)

    def variances(self) -> list[Decimal]:
        """The diagonal of V."""
        with self.solution.arithmetic():
            return [self.noise * v for v in self.solution.inverse_diagonal]

    def variance_of(self, claim: Claim) -> Decimal:
        """The variance of a combination of the coefficients; NaN if it is undefined."""
        from pylinreg.exact.leverages import form

        with self.solution.arithmetic():
            return self.noise * form(self.solution.inverse, claim)

    def rounded(self) -> Matrix:
        """V in floats. Where two coefficients are unrelated, the entry is exactly 0."""
        errors = list(map(square_root, self.variances()))
        blur = self.solution.blur
        with self.solution.arithmetic():
            return Matrix(
                to_floats(
                    map(_entry, row, (blur * a * b for b in errors)), "a covariance"
                )
                for row, a in zip(self.matrix, errors)
            )

    def shares_at(self, X: Design) -> list[float]:
        """The variance of the prediction for each row x, xᵀ V x, as a share of σ²."""
        from pylinreg.exact.leverages import shares

        if self.noise.is_nan():
            return [nan] * len(X)
        solution = self.solution
        return shares(solution, solution.inverse, solution.columns(X), 66)

    def f_value(
        self, claims: Sequence[Claim], values: Sequence[Decimal] = (), given: int = 0
    ) -> float:
        """Wald's F for the claims, taking the first `given` of them for granted."""
        from pylinreg.book.hypotheses import wald_f

        if not self.testable or len(claims) == given:
            return nan
        with self.solution.arithmetic():
            parts, _ = wald(self.solution, self.matrix, claims, values)
            return float(wald_f(parts[given:]))

    def f_from_fall(self, fall: Decimal, columns: int) -> float:
        """The classical F for columns that lower the SSE by `fall`."""
        if not (self.testable and columns):
            return nan
        with precision(30):
            return float(f_statistic(fall, columns, self.noise))

    def overall_f(self) -> float:
        """F for the claim that the model does no better than a constant, or than 0."""
        solution = self.solution
        return self.f_from_fall(
            solution.explained, len(solution.kept) - bool(solution.constant)
        )

    def f_tail(self, f_value: float, claims: int) -> float:
        """The chance of so large an F, if the claims are true."""
        if isnan(f_value):
            return nan
        if isinf(self.df):
            return ChiSquared(claims).sf(f_value * claims)
        return FisherF(claims, self.df).sf(f_value)

    def t_distribution(self) -> Normal | StudentT:
        """What an estimate's error follows, counted in standard errors."""
        return _t_distribution(self.df)

    def critical(self, level: float) -> float:
        """How many standard errors an interval at this level reaches each way."""
        return _critical(self.df, check_share(level, "level", 0.95))


@lru_cache  # fits in a loop ask for the same few again and again
def _t_distribution(df: float) -> Normal | StudentT:
    return Normal() if isinf(df) else StudentT(df or 1)


@lru_cache
def _critical(df: float, level: float) -> float:
    return _t_distribution(df).inv_sf((1 - level) / 2)


def _entry(value: Decimal, doubt: Decimal) -> Decimal:
    if doubt.is_nan():
        return UNDEFINED
    return value if abs(value) > doubt > 0 else Decimal(0)


def apply(claim: Claim, vector: Sequence[Decimal]) -> Decimal:
    """The dot product of a row of R with a vector."""
    return Decimal(dot(claim.values(), map(vector.__getitem__, claim)))


def wald(
    solution: Solution,
    V: Matrix,
    claims: Sequence[Claim],
    values: Sequence[Decimal] = (),
) -> tuple[list[Decimal], list[Decimal]]:
    """What each claim adds to gᵀ (R V Rᵀ)⁻¹ g, and its variance given those before.

    With V = (XᵀX)⁻¹, a claim adds just what insisting on it would add to the SSE.
    """
    from pylinreg.book.hypotheses import wald_parts

    factors, gaps = Elimination(), []
    with solution.arithmetic():
        for k, claim in enumerate(claims):
            pull = [apply(claim, row) for row in V]
            row = [apply(other, pull) for other in claims[: k + 1]]
            multiples, pivot = factors.reduce(row, row[k])
            factors.append(multiples, pivot if pivot else UNDEFINED)
            gap = apply(claim, solution.coefficients) - (values[k] if values else 0)
            error = apply({j: abs(x) for j, x in claim.items()}, solution.errors)
            gaps.append(gap if abs(gap) > error else Decimal(0))
        return wald_parts(gaps, factors), factors.pivots
