"""Tests of a fit's assumptions. The ideas are in `book.diagnostics`.

A weighted fit is judged by its residuals times the square roots of their weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, inf, isnan, nan, sqrt

from pylinreg.book import diagnostics as book
from pylinreg.book.eigenvalues import eigenvalues
from pylinreg.book.line import deviations
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.axes import Axes
from pylinreg.exact.columns import combine, exact, floats
from pylinreg.exact.solution import regress
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import HypothesisTest, check_fit
from pylinreg.fitting.inflation import vif as vif
from pylinreg.fitting.influence import scaled_residuals
from pylinreg.probability.distributions import ChiSquared, FisherF, Normal
from pylinreg.probability.quadratic import chance_negative
from pylinreg.support.design import Column

EXACT_BELOW = 100  # rows, for Durbin-Watson's p-value


def curvature_test(fit: Fit) -> HypothesisTest:
    """Is the mean curved? Ramsey's RESET: see whether the fitted values' squares help.

    If the fitted values are all the same, the predictors' own powers are tried.

    >>> from pylinreg import datasets, lm
    >>> curvature_test(lm("y2 ~ x2", datasets.anscombe())).p_value < 1e-10
    True
    """
    solution = check_fit(fit).solution
    if fit.df_model and not solution.explained:
        return powers_test(fit)
    fitted = combine(solution.columns(fit.data.X), solution.coefficients)
    if fit.centered:  # an offset changes nothing, but would cost digits
        fitted = combine([fitted, exact([1] * fit.n)], [1, -fitted[0]])
    return _added_columns_test(fit, "RESET", _powers(fitted.floats(), [2]))


def powers_test(fit: Fit) -> HypothesisTest:
    """Do the predictors' squares and cubes help? RESET misses a curve with no slope."""
    added: list[Column] = []
    for recipe, x in zip(fit.encoder.recipes, map(floats, fit.data.X.columns)):
        if [power for _, power in recipe] == [1] and len(set(x)) > 2:
            added += _powers(deviations(Vector(x)) if fit.centered else x, [2, 3])
    return _added_columns_test(fit, "squares and cubes", added)


def _powers(x: Sequence[float], powers: Sequence[int]) -> list[Column]:
    unit = max(map(abs, x)) or 1.0
    return [[(value / unit) ** k for value in x] for k in powers]


def _added_columns_test(fit: Fit, name: str, added: list[Column]) -> HypothesisTest:
    X, y, weights = fit.data
    f_value, p, q = nan, len(fit.names), len(added)
    if 0 < q < fit.df_residual and not fit.solution.perfect:
        wider = regress([*fit.solution.columns(X), *added], y, weights, intercept=False)
        if len(wider.kept) > p:
            q = len(wider.kept) - p
            with wider.arithmetic():
                fall = sum(wider.gains[p + 1 :], wider.gains[p])
            f_value = inf if wider.perfect else Covariance(wider).f_from_fall(fall, q)
    df = max(fit.df_residual - q, 0)
    p_value = nan if isnan(f_value) else FisherF(q, df).sf(f_value)
    return HypothesisTest(name, "F", f_value, p_value, [q, df])


def breusch_pagan(fit: Fit) -> HypothesisTest:
    """Is the noise uneven? Regress the squared residuals on X, and take n R².

    This is the studentised form, which does not need the noise to be normal.

    >>> from pylinreg import datasets, lm
    >>> breusch_pagan(lm("distance ~ speed", datasets.cars()))
    Breusch-Pagan: chi-squared 3.215 on 1 df, p 0.07297
    """
    r = Vector(scaled_residuals(fit))
    statistic = nan
    df = fit.df_model
    if fit.df_residual > 1 and not isnan(r[0]):
        second = regress(fit.data.X.columns, r * r)
        df = len(second.kept) - 1
        if df and not second.flat:
            with second.arithmetic():
                statistic = book.breusch_pagan(fit.n, second.explained, second.total)
    return _chi_squared("Breusch-Pagan", float(statistic), df)


def jarque_bera(fit: Fit) -> HypothesisTest:
    """Is the noise not normal? Tests skewness and kurtosis, and needs many rows.

    >>> from pylinreg import datasets, lm
    >>> jarque_bera(lm("distance ~ speed", datasets.cars()))
    Jarque-Bera: chi-squared 8.189 on 2 df, p 0.01667
    """
    r = Vector(scaled_residuals(fit))
    testable = fit.df_residual > 1 and max(r) - min(r) > 1e-13
    return _chi_squared("Jarque-Bera", book.jarque_bera(r) if testable else nan, 2)


def _chi_squared(name: str, statistic: float, df: int) -> HypothesisTest:
    p_value = nan if isnan(statistic) else ChiSquared(df).sf(statistic)
    return HypothesisTest(name, "chi-squared", statistic, p_value, [df])


def durbin_watson(fit: Fit) -> HypothesisTest:
    """Are neighbours alike? d = Σ (rᵢ - rᵢ₋₁)² / Σ rᵢ² is near 2 if not, less if so.

    The p-value is the chance of so small a d, for this X. It is exact below 100 rows,
    and from there on comes from a normal curve with d's own mean and variance.

    >>> from pylinreg import datasets, lm
    >>> durbin_watson(lm("distance ~ speed", datasets.cars()))
    Durbin-Watson: d 1.676, p 0.09522
    """
    d, p_value = book.durbin_watson(Vector(scaled_residuals(fit))), nan
    if fit.df_residual > 1 and not isnan(d):
        roots = Vector(sqrt(weight / fit.n) for weight in fit.data.float_weights())
        Q = Matrix(roots * axis for axis in Axes(fit.solution, fit.data.X).vectors)
        p_value = (_exact_chance if fit.n < EXACT_BELOW else _normal_chance)(d, Q)
    return HypothesisTest("Durbin-Watson", "d", d, p_value)


# The rows of Q are unit vectors at right angles that span X. Then M = I - QᵀQ turns
# noise into residuals, and with D for taking steps, d is ‖D M noise‖² / ‖M noise‖².


def _exact_chance(d: float, Q: Matrix) -> float:
    """d is a mean of the eigenvalues of M DᵀD M, weighted by squared normal values."""
    p, n = Q.shape
    band = {0: 2.0, 1: -1.0, -1: -1.0}
    DDt = Matrix([band.get(i - j, 0.0) for j in range(n - 1)] for i in range(n - 1))
    DQ = Matrix(map(_steps, Q))
    values = eigenvalues(DDt - DQ.T @ DQ)[p - 1 :]  # D M Dᵀ has the same, but one 0
    if values[-1] - values[0] < 1e-9:
        return nan
    return chance_negative([v - d if abs(v - d) > 1e-13 else 0.0 for v in values])


def _normal_chance(d: float, Q: Matrix) -> float:
    """The eigenvalues' sum and sum of squares are traces, which need only p x p."""
    p, n = Q.shape
    DQ = Matrix(map(_steps, Q))
    AQ = (_steps(Vector([0.0, *row, 0.0])) for row in DQ)
    B = Matrix.symmetric([[a @ b for b in DQ[: j + 1]] for j, a in enumerate(DQ)])
    first = 2 * (n - 1) - fsum(B.diagonal())
    second = 2 * (3 * n - 4) - 2 * fsum(a @ a for a in AQ) + fsum(b @ b for b in B)
    variance = 2 * (second - first**2 / (n - p)) / ((n - p) * (n - p + 2))
    return Normal(first / (n - p), sqrt(variance)).cdf(d) if variance > 1e-12 else nan


def _steps(x: Vector) -> Vector:
    return Vector(x[1:] - x[:-1])
