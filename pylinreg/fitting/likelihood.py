"""The likelihood at given parameters, and the likeliest fit with one sigma.

The formulas are in `book.likelihood`. A row of weight k has the sigma σ / √k.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from math import exp, isinf, sqrt
from typing import Literal

from pylinreg.book import likelihood as book
from pylinreg.book.elimination import solve
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, combine, exact, floats
from pylinreg.exact.decimals import log_of, precision, to_decimal, to_floats
from pylinreg.fitting.ascent import Ascent, Point
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.fitting.summary import fit_report
from pylinreg.probability.distributions import ChiSquared
from pylinreg.support.by_name import ByName
from pylinreg.support.errors import ConvergenceError, InputError
from pylinreg.support.inputs import (
    Data,
    check_coefficients,
    check_data,
    check_predictors,
)
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.progress import progress
from pylinreg.support.report import Report, number
from pylinreg.support.values import check_positive, check_share

Method = Literal["closed", "ascent"]
_DIGITS = 57  # near the top, the score's terms all but cancel


def log_likelihood(
    X: Predictors,
    y: Numbers,
    coefficients: Numbers,
    sigma: float,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> float:
    """ℓ at the given parameters. The options are those of `ols`.

    The least squares line is likelier than a line near it:

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> [round(log_likelihood(x, y, w, sigma=0.8), 3) for w in ([1.4, 1], [1.4, 1.1])]
    [-5.979, -6.409]
    """
    data = check_data(
        X, y, weights=weights, intercept=intercept, names=names, missing=missing
    )
    r = Vector(_residuals(data, coefficients).floats())
    sigma = check_positive(sigma, "sigma")
    sigmas = Vector(sigma / sqrt(weight) for weight in data.float_weights())
    if not min(sigmas) or isinf(height := book.log_likelihood(r, sigmas)):
        raise InputError("the log-likelihood is beyond floats; check sigma's units")
    return height


def likelihood(
    X: Predictors,
    y: Numbers,
    coefficients: Numbers,
    sigma: float,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> float:
    """The product of the rows' densities. It vanishes as the rows pile up:

    >>> round(likelihood([0], [0], [0, 0], sigma=1), 4)  # 1 / √(2π)
    0.3989
    >>> likelihood([0] * 1000, [0] * 1000, [0, 0], sigma=1)
    0.0
    """
    X, y, weights = check_data(
        X, y, weights=weights, intercept=intercept, names=names, missing=missing
    )
    try:
        return exp(log_likelihood(X, y, coefficients, sigma, weights=weights))
    except OverflowError:
        raise InputError("the likelihood is beyond floats; use its log") from None


def score(
    X: Predictors,
    y: Numbers,
    coefficients: Numbers,
    sigma: float,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Vector:
    """The gradient of ℓ: one entry per coefficient, then one for sigma.

    >>> score([1, 2, 3], [2, 4, 5], [0, 2], sigma=1)  # the residuals are 0, 0, -1
    Vector([-1.0, -3.0, -2.0])
    """
    data = check_data(
        X, y, weights=weights, intercept=intercept, names=names, missing=missing
    )
    r = _residuals(data, coefficients)
    with precision(_DIGITS):
        rows, Z, sigmas = _in_decimals(data, sigma)
        u = _decimals(r) / sigmas
        slopes = [*book.score_of_w(rows, u, sigmas), *book.score_of_g(Z, u)]
    return Vector(floats(slopes))


def fisher_information(
    X: Predictors,
    sigma: float,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Matrix:
    """The expected curvature of ℓ, in the order of `score`. It does not involve y.

    >>> fisher_information([1, 2, 3], sigma=1)
    Matrix([[3.0,  6.0, 0.0],
            [6.0, 14.0, 0.0],
            [0.0,  0.0, 6.0]])
    """
    X = check_predictors(X, names, missing)
    data = check_data(
        X, [0] * len(X), weights=weights, intercept=intercept, missing=missing
    )
    with precision(_DIGITS):
        rows, Z, sigmas = _in_decimals(data, sigma)
        of_w = book.information_of_w(rows, sigmas)
        [of_sigma] = book.information_of_g(Z, Vector([1] * len(Z)))
    blocks = [*([*row, 0] for row in of_w), [*[0] * len(of_w), *of_sigma]]
    return Matrix(map(floats, blocks))


def _residuals(data: Data, coefficients: Numbers) -> ExactColumn:
    w = check_coefficients(coefficients, data.X.encoder)
    columns = [exact(data.y), *data.X.exact_columns()]
    return combine(columns, [1, *(-x for x in exact(w))])


def _decimals(column: ExactColumn) -> Vector:
    return Vector(map(Decimal, column.integers)) / Decimal(column.denominator)


def _in_decimals(data: Data, sigma: float) -> tuple[Matrix, Matrix, Vector]:
    """X, Z and the rows' sigmas. For derivatives in σ rather than log σ, z is 1 / σ."""
    unit, n = to_decimal(check_positive(sigma, "sigma")), len(data.y)
    sigmas = Vector([unit] * n)
    if data.weights is not None:
        sigmas /= [weight.sqrt() for weight in _decimals(exact(data.weights))]
    X = Matrix(map(_decimals, data.X.exact_columns())).T
    return X, Matrix([Vector([1 / unit])] * n), sigmas


def no_maximum(what: str) -> ConvergenceError:
    """The error for a sigma that runs to 0."""
    return ConvergenceError(
        f"the likelihood has no maximum: {what} collapses to 0; add rows, use fewer "
        "columns, or fit with ols()"
    )


def fit_constant(fit: Fit, method: Method, sigma: float | None) -> LikelihoodFit:
    """What `maximum_likelihood` does when all rows share a sigma, known or not."""
    check_fit(fit)
    known = None if sigma is None else check_positive(sigma, "sigma")
    if known is None and fit.solution.perfect:
        raise no_maximum("the fit is perfect, so sigma")
    if method == "ascent":
        return LikelihoodFit(fit, known, _climb(fit, known))
    top = _point(fit, fit.solution.coefficients, fit.solution.sse, known)
    return LikelihoodFit(fit, known, [top])


def _climb(fit: Fit, known: float | None) -> list[Point]:
    """The book's climb from zeros, whose last step is taken again on the exact sums."""
    solution, sums = fit.solution, fit.moments.select(fit.solution.kept)
    with solution.arithmetic():
        unit = to_decimal(known or to_decimal(sums.matrix[-1, -1] / fit.n).sqrt())
        ascent = Ascent(solution, fit.data, [Decimal(0)] * len(fit.names), unit)
        for _ in progress(ascent.run(known=bool(known)), "step"):
            pass
        used = slice(0 if fit.encoder.intercept else 1, -1)
        XtX = Matrix(map(to_decimal, row) for row in sums.matrix[used, used])
        Xt_r, _ = sums.residual_sums(ascent.w)
        w = ascent.w + solve(XtX, Vector(map(to_decimal, Xt_r)))
        sure = [x if abs(x) > e else Decimal(0) for x, e in zip(w, solution.errors)]
        sse = to_decimal(sums.residual_sums(sure)[1])
    return [*ascent.path[:-1], _point(fit, sure, sse, known)]


def _point(fit: Fit, w: Sequence[Decimal], sse: Decimal, known: float | None) -> Point:
    """ℓ needs no rows here: it is as if every residual were their root mean square."""
    with fit.solution.arithmetic():
        r = (sse / fit.n).sqrt()
        sigma = to_decimal(known) if known else r
        each = book.log_density(float(r / sigma), 1.0) - log_of(sigma)
    height = fit.n * each + float(fit.moments.log_weights) / 2
    coefficients = ByName(to_floats(w, "a coefficient"), fit.names)
    return Point(coefficients, to_floats([sigma], "sigma")[0], height)


class LikelihoodFit(Fit):
    """A fit by maximum likelihood, with all that a least squares `Fit` has.

    Its standard errors carry the factor sqrt(n / (n - p)), and so equal those of
    least squares. With sigma known they need none, and z takes the place of t.
    `climb` has the coefficients, sigma and ℓ at each point of an ascent, and
    `log_likelihoods` has ℓ alone.

    >>> from pylinreg import maximum_likelihood
    >>> mle = maximum_likelihood([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], method="ascent")
    >>> [round(point.sigma, 2) for point in mle.climb[:6]]
    [4.69, 2.35, 1.17, 0.66, 0.77, 0.8]
    """

    known_sigma: float | None
    climb: tuple[Point, ...]  # by the closed formulas, only the top

    def __init__(self, fit: Fit, known: float | None, climb: Sequence[Point]) -> None:
        super().__init__(Covariance(fit.solution, known), fit.held_data)
        self._set(known_sigma=known, climb=tuple(climb))
        self._set(coefficients=climb[-1].coefficients)

    @cached_property
    def sigma(self) -> float:
        """The likeliest sigma, sqrt(SSE / n), unless it was given."""
        return self.climb[-1].sigma

    @cached_property
    def log_likelihood(self) -> float:
        """ℓ at its maximum."""
        return self.climb[-1].log_likelihood

    @property
    def log_likelihoods(self) -> tuple[float, ...]:
        """ℓ at each point of the climb."""
        return tuple(point.log_likelihood for point in self.climb)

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
        low, high = map(number, self.sigma_interval(self.level))
        spread = f"std. error {number(self.sigma_standard_error)}"
        interval = f"{100 * self.level:.10g}% interval {low} to {high}"
        detail = "given" if self.known_sigma else f"{spread}, {interval}"
        facts = [f"Sigma {number(self.sigma)}, {detail}"]
        return fit_report(self, "Maximum likelihood", facts)
