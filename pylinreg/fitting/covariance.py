"""How much the coefficients would vary, had the noise come out differently.

Suppose that y = X β + noise, with true coefficients β, and noise that is independent
from row to row, with the *variance* (mean square) σ². Our estimate is a matrix times y:

    w = (XᵀX)⁻¹ Xᵀ y = β + (XᵀX)⁻¹ Xᵀ noise

So w is right on average, and misses by a weighted sum of the noise. Independent
variances add, and a factor a multiplies one by a², so a weighted sum a·noise has the
variance σ² a·a. Doing that for all the rows a of A = (XᵀX)⁻¹Xᵀ at once gives σ² A Aᵀ,
the *covariance matrix*:

    V = σ² (XᵀX)⁻¹

Its diagonal holds each coefficient's variance, whose square root is the *standard
error*. The other entries say how two coefficients err together.

We do not know σ², so we estimate it from the residuals. The fit has used p of the n
rows' freedom to chase the noise, which leaves n - p *degrees of freedom*, and

    σ² ≈ SSE / (n - p)

One test covers every claim about the coefficients. For q claims R β = r, the gaps
g = R w - r have the covariance R V Rᵀ. *Wald's statistic* measures them against it:

    F = gᵀ (R V Rᵀ)⁻¹ g / q

If the claims are true, F follows the F distribution and is seldom much above 1. For the
one claim that a coefficient is 0, F is t², where t = coefficient / standard error.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from math import isinf, isnan, nan

from pylinreg.book.elimination import Elimination
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import dot
from pylinreg.exact.decimals import precision, square_root, to_decimal, to_floats
from pylinreg.exact.packing import quadratic_form
from pylinreg.exact.solution import Solution
from pylinreg.probability.distributions import ChiSquared, FisherF, Normal, StudentT
from pylinreg.support.design import Design
from pylinreg.support.frozen import Frozen

UNDEFINED = Decimal("NaN")
Claim = Mapping[int, Decimal]  # a row of R: the factor for each coefficient it involves


class Covariance(Frozen):
    """The classical covariance of a solution's coefficients, in Decimals.

    >>> from pylinreg.exact.solution import regress
    >>> covariance = Covariance(regress([[1, 2, 3, 4, 5]], [2, 4, 5, 4, 7]))
    >>> float(covariance.noise), covariance.df  # 3.2 / 3
    (1.0666666666666667, 3)
    >>> covariance.f_value([{1: Decimal(1)}])  # the claim that the slope is 0
    9.375
    """

    solution: Solution
    noise: Decimal  # σ²
    df: float  # infinite when sigma is known
    testable: bool  # a perfect fit leaves no noise to test against
    label: str = "classical"
    robust: bool = False  # whether it allows for uneven or related noise
    independent: bool = True  # whether it takes the rows to be
    notes: tuple[str, ...] = ()

    def __init__(self, solution: Solution, sigma: float | None = None) -> None:
        df = solution.moments.rows - len(solution.kept)
        with solution.arithmetic():
            if sigma is None:
                noise = solution.sse / df if df else UNDEFINED
                self._set(noise=noise, df=df, testable=df > 0 and not solution.perfect)
            else:
                self._set(noise=to_decimal(sigma) ** 2, df=float("inf"), testable=True)
        self._set(solution=solution)

    @cached_property
    def matrix(self) -> Matrix:
        """V itself."""
        with self.solution.arithmetic():
            return self.solution.inverse * self.noise

    def variances(self) -> list[Decimal]:
        """The diagonal of V."""
        with self.solution.arithmetic():
            return [self.noise * v for v in self.solution.inverse_diagonal]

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
        if self.noise.is_nan():
            return [nan] * len(X)
        with precision(self.solution.digits):
            unit = self.matrix / (self.noise or 1)
        form = quadratic_form(unit, self.solution.columns(X))
        return [max(share, 0.0) for share in form.floats()]

    def f_value(
        self, claims: Sequence[Claim], values: Sequence[Decimal] = (), given: int = 0
    ) -> float:
        """Wald's F for the claims, taking the first `given` of them for granted."""
        if not self.testable or len(claims) == given:
            return nan
        with self.solution.arithmetic():
            parts, _ = wald(self.solution, self.matrix, claims, values)
            return float(sum(parts[given:]) / (len(claims) - given))

    def f_from_fall(self, fall: Decimal, columns: int) -> float:
        """The classical F for columns that lower the SSE by `fall`."""
        with precision(30):
            return (
                float(fall / columns / self.noise) if self.testable and columns else nan
            )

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
        return Normal() if isinf(self.df) else StudentT(self.df or 1)


def _entry(value: Decimal, doubt: Decimal) -> Decimal:
    if doubt.is_nan():
        return UNDEFINED
    return value if abs(value) > doubt > 0 else Decimal(0)


def apply(claim: Claim, vector: Sequence[Decimal]) -> Decimal:
    """The dot product of a row of R with a vector.

    >>> apply({0: Decimal(1), 2: Decimal(-1)}, [Decimal(5), Decimal(7), Decimal(3)])
    Decimal('2')
    """
    return Decimal(dot(claim.values(), map(vector.__getitem__, claim)))


def wald(
    solution: Solution,
    V: Matrix,
    claims: Sequence[Claim],
    values: Sequence[Decimal] = (),
) -> tuple[list[Decimal], list[Decimal]]:
    """What each claim adds to gᵀ (R V Rᵀ)⁻¹ g, and its variance given those before.

    With V = (XᵀX)⁻¹, a claim adds just what insisting on it would add to the SSE.
    Here a slope of 0 would raise the SSE from 3.2 to 13.2:

    >>> from pylinreg.exact.solution import regress
    >>> solution = regress([[1, 2, 3, 4, 5]], [2, 4, 5, 4, 7])
    >>> float(wald(solution, solution.inverse, [{1: Decimal(1)}])[0][0])
    10.0
    """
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
        shares, _ = factors.reduce(gaps, 0)
        return [s * s * d for s, d in zip(shares, factors.pivots)], factors.pivots
