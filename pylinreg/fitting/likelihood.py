"""Maximum likelihood: why the loss is the *square* of the residual.

Suppose that each y is the prediction x·w plus normal noise of standard deviation σ.
A residual r then has the probability density

    exp(-r² / 2σ²) / (σ √(2π))

For independent rows the densities multiply. Their product, seen as a function of w
and σ, is the *likelihood*: how unsurprising these parameters make the data. It soon
gets too small for a float, so we work with its logarithm:

    ℓ(w, σ) = -n log σ - n/2 log 2π - SSE(w) / 2σ²

The coefficients appear only in the SSE. So the likeliest w is the one with the least
squares, whatever σ is. That is the reason for the squared loss; other noise would
lead to another.

The gradient of ℓ is called the *score*:

    dℓ/dw = Xᵀr / σ²,      dℓ/dσ = SSE / σ³ - n / σ

It is 0 at the normal equations, and at σ² = SSE / n. That σ runs small, since the fit
has chased some of the noise: on average the SSE is only (n - p) σ². Least squares
divides by n - p for that reason, and so do the standard errors here.

How sharply ℓ bends, on average, is the *Fisher information*:

    for w:  XᵀX / σ²,      for σ:  2n / σ²,      between them:  0

A sharp peak pins a parameter down, so the inverse of the information is the
covariance: σ² (XᵀX)⁻¹, as before. It also says how far to step when climbing ℓ, which
is how likelihoods with no closed form are maximised:

    parameters  <-  parameters + information⁻¹ score

A row of weight k has the standard deviation σ / √k.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import exp, log, pi, sqrt
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import log_of, to_decimal, to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.summary import fit_report
from pylinreg.probability.distributions import ChiSquared
from pylinreg.support.errors import ConvergenceError, InputError
from pylinreg.support.inputs import check_coefficients, check_data, check_predictors
from pylinreg.support.report import Report, number
from pylinreg.support.values import Number, check_positive, check_share


def log_likelihood(
    X: Any, y: Any, coefficients: Any, sigma: float, **options: Any
) -> float:
    """ℓ at the given parameters. The options are `weights` and `intercept`.

    The least squares line is likelier than a line near it:

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> [round(log_likelihood(x, y, w, sigma=0.8), 3) for w in ([1.4, 1], [1.4, 1.1])]
    [-5.979, -6.409]
    """
    return _log_likelihood(*_point(X, y, coefficients, sigma, options))


def likelihood(
    X: Any, y: Any, coefficients: Any, sigma: float, **options: Any
) -> float:
    """The product of the rows' densities. It vanishes as the rows pile up:

    >>> round(likelihood([0], [0], [0, 0], sigma=1), 4)  # 1 / √(2π)
    0.3989
    >>> likelihood([0] * 1000, [0] * 1000, [0, 0], sigma=1)
    0.0
    """
    try:
        return exp(log_likelihood(X, y, coefficients, sigma, **options))
    except OverflowError:
        raise InputError(
            "the likelihood is too large for a float; use its log"
        ) from None


def score(X: Any, y: Any, coefficients: Any, sigma: float, **options: Any) -> Vector:
    """The gradient of ℓ: one entry per coefficient, then one for sigma.

    >>> score([1, 2, 3], [2, 4, 5], [0, 2], sigma=1)  # the residuals are 0, 0, -1
    Vector([-1.0, -3.0, -2.0])
    """
    return Vector(floats(_score(*_point(X, y, coefficients, sigma, options))))


def fisher_information(X: Any, sigma: float, **options: Any) -> Matrix:
    """The expected curvature of ℓ, in the order of `score`. It does not involve y.

    >>> fisher_information([1, 2, 3], sigma=1)
    Matrix([[3.0,  6.0, 0.0],
            [6.0, 14.0, 0.0],
            [0.0,  0.0, 6.0]])
    """
    X = check_predictors(X)
    moments = Moments(check_data(X, [0] * len(X), **options))
    first = 0 if moments.encoder.intercept else 1
    rows = [[*row[first:-1], 0] for row in moments.matrix.rows[first:-1]]
    rows.append([0] * len(rows) + [2 * moments.rows])
    variance = Fraction(check_positive(sigma, "sigma")) ** 2
    return Matrix(floats(row) for row in Matrix(rows) / variance)


def _point(
    X: Any, y: Any, coefficients: Any, sigma: float, options: dict[str, Any]
) -> tuple[Moments, Sequence[Number], Fraction]:
    moments = Moments(check_data(X, y, **options))
    w = check_coefficients(coefficients, moments.encoder)
    return moments, w, Fraction(check_positive(sigma, "sigma"))


def _log_likelihood(moments: Moments, w: Sequence[Number], sigma: Number) -> float:
    _, sse = moments.residual_sums(w)
    [misfit] = floats([sse / (2 * Fraction(sigma) ** 2)])
    constant = float(moments.log_weights) / 2 - moments.rows * log(2 * pi) / 2
    return constant - moments.rows * log_of(sigma) - misfit


def _score(moments: Moments, w: Sequence[Number], sigma: Fraction) -> list[Fraction]:
    Xt_r, sse = moments.residual_sums(w)
    return [*(x / sigma**2 for x in Xt_r), sse / sigma**3 - moments.rows / sigma]


def no_maximum(what: str) -> ConvergenceError:
    """The error for a sigma that runs to 0.

    >>> str(no_maximum("sigma")).partition(":")[0]
    'the likelihood has no maximum'
    """
    return ConvergenceError(
        f"the likelihood has no maximum: {what} collapses to 0; add rows, use fewer "
        "columns, or fit with ols()"
    )


def fit_constant(fit: Fit, method: str, sigma: float | None) -> LikelihoodFit:
    """What `maximum_likelihood` does when all rows share a sigma, known or not.

    >>> from pylinreg import ols
    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> fit_constant(fit, "closed", None).sigma, round(fit.sigma, 4)  # 3.2/5 and 3.2/3
    (0.8, 1.0328)
    """
    solution = fit.solution
    known = None if sigma is None else check_positive(sigma, "sigma")
    if known is None and solution.perfect:
        raise no_maximum("the fit is perfect, so sigma")
    if method == "ascent":
        return LikelihoodFit(fit, known, _climb(solution, known))
    with solution.arithmetic():
        best = Decimal(known) if known else (solution.sse / fit.n).sqrt()
    return LikelihoodFit(fit, known, [(Vector(solution.coefficients), best)])


def _climb(solution: Solution, known: float | None) -> list[tuple[Vector, Decimal]]:
    """Step by information⁻¹ score until nothing moves. Returns each (w, σ) passed.

    From the solution we take only (XᵀX)⁻¹. We start with w = 0, and all of y as noise.
    """
    moments = solution.moments.select(solution.kept)
    with solution.arithmetic():
        w = Vector([Decimal(0)] * len(solution.kept))
        sigma = Decimal(
            known or to_decimal(moments.matrix[-1, -1] / moments.rows).sqrt()
        )
        path = []
        while True:
            path.append((w, sigma))
            *uphill, wider = map(to_decimal, _score(moments, w, Fraction(sigma)))
            w_step = sigma**2 * (solution.inverse @ Vector(uphill))
            sigma_step = 0 if known else sigma**2 / (2 * moments.rows) * wider
            if w_step @ uphill + sigma_step * wider < Decimal("1e-40"):  # ℓ's rise
                return path
            w, sigma = w + w_step, sigma + sigma_step


class LikelihoodFit(Fit):
    """A fit by maximum likelihood, with all that a least squares `Fit` has.

    Its standard errors carry the factor sqrt(n / (n - p)), and so equal those of
    least squares. With sigma known they need none, and z takes the place of t.
    `log_likelihoods` has ℓ at each step of an ascent.

    >>> from pylinreg import maximum_likelihood
    >>> mle = maximum_likelihood([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], method="ascent")
    >>> [round(value, 2) for value in mle.log_likelihoods[:6]]
    [-14.82, -12.4, -9.27, -6.95, -6.05, -5.98]
    """

    known_sigma: float | None
    log_likelihoods: tuple[float, ...]
    _sigma: float

    def __init__(
        self, fit: Fit, known: float | None, path: Sequence[tuple[Vector, Decimal]]
    ) -> None:
        solution = fit.solution
        super().__init__(Covariance(solution, known), fit.held_data)
        moments = solution.moments.select(solution.kept)
        (w, sigma) = path[-1]
        sure = (
            x if x.copy_abs() > e else Decimal(0) for x, e in zip(w, solution.errors)
        )
        self._set(
            coefficients=to_floats(sure, "a coefficient"),
            known_sigma=known,
            log_likelihoods=tuple(_log_likelihood(moments, *point) for point in path),
            _sigma=to_floats([sigma], "sigma")[0],
        )

    @cached_property
    def sigma(self) -> float:
        """The likeliest sigma, sqrt(SSE / n), unless it was given."""
        return self._sigma

    @cached_property
    def log_likelihood(self) -> float:
        """ℓ at its maximum."""
        return self.log_likelihoods[-1]

    @property
    def parameters(self) -> int:
        """How many values were estimated."""
        return len(self.names) + (self.known_sigma is None)

    @property
    def sigma_standard_error(self) -> float:
        """σ / sqrt(2n), from the information. It is 0 if sigma was given."""
        return 0.0 if self.known_sigma else self.sigma / sqrt(2 * self.n)

    def sigma_interval(self, level: float = 0.95) -> tuple[float, float]:
        """(low, high) for sigma, from the fact that SSE / σ² is chi-squared.

        >>> from pylinreg import maximum_likelihood
        >>> mle = maximum_likelihood([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
        >>> [round(end, 2) for end in mle.sigma_interval()]  # five rows say little
        [0.59, 3.85]
        """
        tail = (1 - check_share(level, "level", 0.95)) / 2
        if self.known_sigma:
            return self.sigma, self.sigma
        law = ChiSquared(self.df_residual)
        root = self.sigma * sqrt(self.n)
        return root / sqrt(law.inv_sf(tail)), root / sqrt(law.inv_cdf(tail))

    def _report(self) -> Report:
        low, high = map(number, self.sigma_interval(self._level))
        spread = f"std. error {number(self.sigma_standard_error)}"
        interval = f"{100 * self._level:.10g}% interval {low} to {high}"
        detail = "given" if self.known_sigma else f"{spread}, {interval}"
        facts = [f"Sigma {number(self.sigma)}, {detail}"]
        return fit_report(self, "Maximum likelihood", facts, self._level)
