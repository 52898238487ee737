"""Tests of a fit's assumptions. The ideas are in `book.diagnostics`.

A weighted fit is judged by its residuals times the square roots of their weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import fsum, inf, isnan, nan, sqrt

from pylinreg.book import diagnostics as book
from pylinreg.book.eigenvalues import eigenvalues
from pylinreg.book.line import deviations
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import f_statistic
from pylinreg.book.vector import Vector
from pylinreg.exact.axes import Axes
from pylinreg.exact.columns import combine, exact, floats
from pylinreg.exact.packing import gram
from pylinreg.exact.solution import regress
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import HypothesisTest, check_fit
from pylinreg.fitting.influence import scaled_residuals
from pylinreg.probability.distributions import ChiSquared, FisherF, Normal
from pylinreg.probability.quadratic import chance_negative
from pylinreg.support.progress import progress

EXACT_BELOW = 100  # rows, for Durbin-Watson's p-value


def curvature_test(fit: Fit) -> HypothesisTest:
    """Is the mean curved? Ramsey's RESET: see whether the fitted values' squares help.

    If the fitted values are all the same, the predictors' own powers are tried.

    >>> from pylinreg import datasets, lm
    >>> curvature_test(lm("y2 ~ x2", datasets.anscombe())).p_value < 1e-10
    True
    """
    return Residuals(fit).curvature()


def breusch_pagan(fit: Fit) -> HypothesisTest:
    """Is the noise uneven? Regress the squared residuals on X, and take n R².

    This is the studentised form, which does not need the noise to be normal.

    >>> from pylinreg import datasets, lm
    >>> breusch_pagan(lm("distance ~ speed", datasets.cars()))
    Breusch-Pagan: chi-squared 3.215 on 1 df, p 0.07297
    """
    return Residuals(fit).breusch_pagan()


def jarque_bera(fit: Fit) -> HypothesisTest:
    """Is the noise not normal? Tests skewness and kurtosis, and needs many rows.

    >>> from pylinreg import datasets, lm
    >>> jarque_bera(lm("distance ~ speed", datasets.cars()))
    Jarque-Bera: chi-squared 8.189 on 2 df, p 0.01667
    """
    return Residuals(fit).jarque_bera()


def durbin_watson(fit: Fit) -> HypothesisTest:
    """Are neighbours alike? d = Σ (rᵢ - rᵢ₋₁)² / Σ rᵢ² is near 2 if not, less if so.

    The p-value is the chance of so small a d, for this X. It is exact below 100 rows,
    and from there on comes from a normal curve with d's own mean and variance.

    >>> from pylinreg import datasets, lm
    >>> durbin_watson(lm("distance ~ speed", datasets.cars()))
    Durbin-Watson: d 1.676, p 0.09522
    """
    return Residuals(fit).durbin_watson()


class Residuals:
    """A fit's residuals `r`, counted in sigmas, and the tests that look at them."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.r = fit, Vector(scaled_residuals(check_fit(fit)))
        self.roots = Vector(map(sqrt, fit.data.float_weights()))
        self.testable = fit.df_residual > 1 and not fit.solution.perfect

    @cached_property
    def axes(self) -> tuple[Matrix, Matrix]:
        """Q and Qᵀ. Q's rows are unit vectors at right angles that span weighted X."""
        fit, roots = self.fit, self.roots / sqrt(self.fit.n)
        Q = Matrix(roots * axis for axis in Axes(fit.solution, fit.data.X).vectors)
        return Q, Q.T

    def curvature(self) -> HypothesisTest:
        fit, solution = self.fit, self.fit.solution
        if fit.df_model and not solution.explained:
            return self.powers()
        fitted = combine(solution.columns(fit.data.X), solution.coefficients)
        if fit.centered:  # an offset changes nothing, but would cost digits
            fitted = combine([fitted, exact([1] * fit.n)], [1, -fitted[0]])
        return self._try_powers("RESET", fitted.floats(), [2])

    def powers(self) -> HypothesisTest:
        """Does any predictor's square or cube help? RESET misses a curve with no slope.

        This is the best of the predictors' tests, with its p times their number.
        """
        X, tests = self.fit.data.X, []
        columns = map(floats, progress(X.columns, "column"))
        for x, name, recipe in zip(columns, X.encoder.names, X.encoder.recipes):
            if [power for _, power in recipe] == [1] and len(set(x)) > 2:
                x = deviations(Vector(x)) if self.fit.centered else x
                tests.append(self._try_powers(f"powers of {name}", x, [2, 3]))
        if not (tests := [test for test in tests if not isnan(test.p_value)]):
            df = [1, max(self.fit.df_residual - 1, 0)]
            return HypothesisTest("RESET", "F", nan, nan, df)
        best = min(tests, key=lambda test: test.p_value)
        return best.copy_with(p_value=min(1.0, len(tests) * best.p_value))

    def _try_powers(
        self, name: str, x: Sequence[float], powers: Sequence[int]
    ) -> HypothesisTest:
        """F for more columns. Each takes from r what lies along its own new part."""
        (Q, Qt), r, unit, fall = self.axes, self.r, max(map(abs, x)) or 1.0, 0.0
        added: list[Vector] = []
        for k in powers:
            column = self.roots * [(value / unit) ** k for value in x]
            new = column - Qt @ (Q @ column)
            for axis in added:
                new -= (axis @ new) * axis
            if (length := new.norm()) > 1e-10 * column.norm():
                added.append(axis := new / length)
                along = axis @ r
                r, fall = r - along * axis, fall + along * along
        q = len(added) or 1
        df, f_value = max(self.fit.df_residual - q, 0), nan
        if added and df:
            f_value = inf if r @ r < 1e-28 * fall else f_statistic(fall, q, r @ r / df)
        p_value = nan if isnan(f_value) else FisherF(q, df).sf(f_value)
        return HypothesisTest(name, "F", f_value, p_value, [q, df])

    def breusch_pagan(self) -> HypothesisTest:
        fit, statistic, df = self.fit, nan, self.fit.df_model
        if self.testable:
            aside = regress(fit.data.X.columns, self.r * self.r)
            if (df := len(aside.kept) - 1) and not aside.flat:
                with aside.arithmetic():
                    statistic = book.breusch_pagan(fit.n, aside.explained, aside.total)
        return _chi_squared("Breusch-Pagan", float(statistic), df)

    def jarque_bera(self) -> HypothesisTest:
        r = self.r
        varied = self.testable and max(r) - min(r) > 1e-13
        return _chi_squared("Jarque-Bera", book.jarque_bera(r) if varied else nan, 2)

    def durbin_watson(self) -> HypothesisTest:
        d = book.durbin_watson(self.r)
        chance = _exact_chance if self.fit.n < EXACT_BELOW else _normal_chance
        p_value = chance(d, self.axes[0]) if self.testable else nan
        return HypothesisTest("Durbin-Watson", "d", d, p_value)


def _chi_squared(name: str, statistic: float, df: int) -> HypothesisTest:
    p_value = nan if isnan(statistic) else ChiSquared(df).sf(statistic)
    return HypothesisTest(name, "chi-squared", statistic, p_value, [df])


# M = I - QᵀQ turns noise e into residuals. If D takes steps, d is ‖D M e‖² / ‖M e‖².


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
    B = Matrix(map(floats, gram(list(map(exact, DQ)))))  # quick on a category's zeros
    first = 2 * (n - 1) - fsum(B.diagonal())
    second = 2 * (3 * n - 4) - 2 * fsum(a @ a for a in AQ) + fsum(b @ b for b in B)
    variance = 2 * (second - first**2 / (n - p)) / ((n - p) * (n - p + 2))
    return Normal(first / (n - p), sqrt(variance)).cdf(d) if variance > 1e-12 else nan


def _steps(x: Vector) -> Vector:
    return Vector(x[1:] - x[:-1])
