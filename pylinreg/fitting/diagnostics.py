"""Checking the assumptions that the p-values rest on.

The summary assumes that the mean of y is linear in the columns, and that the noise is
equally large everywhere, independent from row to row, and normal. If so, the residuals
look like plain noise. Each test here hunts for one pattern in them, and a small
p-value says that it found one.

Several use the same trick: fit a second regression to something that ought to be
unpredictable, and see whether it can be predicted.

A weighted fit is judged by its residuals times the square roots of their weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from math import fsum, inf, isnan, nan, sqrt
from operator import sub

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector, dot
from pylinreg.exact.columns import ExactColumn, combine, exact
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.packing import gram
from pylinreg.exact.solution import regress
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import HypothesisTest, check_fit
from pylinreg.fitting.influence import scaled_residuals
from pylinreg.probability.distributions import ChiSquared, FisherF, Normal
from pylinreg.support.values import Number


def curvature_test(fit: Fit) -> HypothesisTest:
    """Is the mean curved? Ramsey's RESET: see whether the fitted values' squares help.

    >>> from pylinreg import datasets, lm
    >>> curvature_test(lm("y2 ~ x2", datasets.anscombe())).p_value < 1e-10
    True
    """
    solution = check_fit(fit).solution
    data = fit.data
    f_value = nan
    columns = solution.columns(data.X)
    df = fit.df_residual - 1
    if df > 0 and solution.explained and not solution.perfect:
        fitted = combine(columns, solution.coefficients)
        if fit.centered:  # an offset changes nothing, but would cost digits
            fitted = combine([fitted, exact([1] * fit.n)], [1, -fitted[0]])
        squares = exact(fitted.floats()) ** 2
        wider = regress([*columns, squares], data.y, data.weights, intercept=False)
        covariance = Covariance(wider)
        if not wider.collinear:
            f_value = (
                inf if wider.perfect else covariance.f_from_fall(wider.gains[-1], 1)
            )
    p_value = nan if isnan(f_value) else FisherF(1, df).sf(f_value)
    return HypothesisTest("RESET", "F", f_value, p_value, [1, max(df, 0)])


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
    if not isnan(r[0]):
        second = regress(fit.data.X.columns, r * r)
        df = len(second.kept) - 1
        if df and not second.flat:
            with second.arithmetic():
                statistic = fit.n * float(second.explained / second.total)
    return _chi_squared("Breusch-Pagan", statistic, df)


def jarque_bera(fit: Fit) -> HypothesisTest:
    """Is the noise not normal? A normal curve has skewness 0 and kurtosis 3.

    Skewness is the mean cube of the standardised residuals, and kurtosis their mean
    fourth power. The p-value needs many rows.

    >>> from pylinreg import datasets, lm
    >>> jarque_bera(lm("distance ~ speed", datasets.cars()))
    Jarque-Bera: chi-squared 8.189 on 2 df, p 0.01667
    """
    r = scaled_residuals(fit)
    mean = fsum(r) / fit.n
    m2, m3, m4 = (fsum((x - mean) ** k for x in r) / fit.n for k in (2, 3, 4))
    m2 = m2 if m2 > 1e-28 else nan
    skewness, kurtosis = m3 / m2**1.5, m4 / m2**2
    statistic = fit.n * (skewness**2 / 6 + (kurtosis - 3) ** 2 / 24)
    return _chi_squared("Jarque-Bera", statistic, 2)


def _chi_squared(name: str, statistic: float, df: int) -> HypothesisTest:
    p_value = nan if isnan(statistic) else ChiSquared(df).sf(statistic)
    return HypothesisTest(name, "chi-squared", statistic, p_value, [df])


def durbin_watson(fit: Fit) -> HypothesisTest:
    """Are neighbours alike? d = Σ (eᵢ - eᵢ₋₁)² / Σ eᵢ² is near 2 if not, less if so.

    The p-value is the chance of so small a d, from a normal curve with d's own mean
    and variance for this X.

    >>> from pylinreg import datasets, lm
    >>> durbin_watson(lm("distance ~ speed", datasets.cars()))
    Durbin-Watson: d 1.676, p 0.09363
    """
    r = Vector(scaled_residuals(fit))
    d = fsum(x * x for x in r[1:] - r[:-1]) / fsum(r * r)
    p_value = nan
    if fit.df_residual > 1 and not isnan(d):
        mean, variance = _moments_of_d(fit)
        p_value = Normal(mean, sqrt(variance)).cdf(d) if variance > 1e-12 else nan
    return HypothesisTest("Durbin-Watson", "d", d, p_value)


def _moments_of_d(fit: Fit) -> tuple[float, float]:
    """d is eᵀAe / eᵀe, with A = DᵀD for the matrix D that takes differences.

    With M the matrix that makes residuals, its mean and variance follow from the
    traces of MA and of (MA)², which need only p x p matrices.
    """
    solution, n, df = fit.solution, fit.n, fit.df_residual
    columns = solution.columns(fit.data.X)
    if fit.data.weights is not None:
        roots = exact(list(map(sqrt, fit.data.float_weights())))
        columns = [roots * column for column in columns]
    DX = [_differences(c.integers, c.denominator) for c in columns]
    AX = [_differences((0, *c.integers, 0), c.denominator) for c in DX]
    with solution.arithmetic():
        once, twice = (
            Matrix(map(to_decimal, row) for row in gram(c)) for c in (DX, AX)
        )
        B = once @ solution.inverse
        first = 2 * (n - 1) - sum(B.diagonal())
        second = 2 * (3 * n - 4) - 2 * _trace(twice, solution.inverse) + _trace(B, B)
        return float(first / df), float(2 * (second - first**2 / df) / (df * (df + 2)))


def _differences(integers: Sequence[int], denominator: int) -> ExactColumn:
    return ExactColumn(map(sub, integers[1:], integers), denominator)


def _trace(A: Matrix, B: Matrix) -> Number:
    """The sum of the diagonal of A @ B."""
    return dot(chain(*A.rows), chain(*B.columns))


def vif(fit: Fit) -> dict[str, float]:
    """The variance inflation factor of each column: 1 / (1 - its R² on the others).

    It says how many times smaller the coefficient's variance would be if the column
    were unrelated to the others. With no intercept, that R² is uncentred.

    >>> from pylinreg import ols
    >>> vif(ols([[1, 1], [2, 3], [3, 2], [4, 4]], [1, 3, 2, 5]))  # correlation 0.8
    {'x1': 2.7777777777777777, 'x2': 2.7777777777777777}
    """
    solution = check_fit(fit).solution
    sums = fit.moments.matrix
    centre = fit.moments.encoder.intercept / sums[0, 0]
    with solution.arithmetic():
        return {
            name: float(v * to_decimal(sums[k, k] - centre * sums[0, k] ** 2))
            for name, k, v in zip(fit.names, solution.kept, solution.inverse_diagonal)
            if k
        }
