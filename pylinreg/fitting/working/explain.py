"""`explain`: which working suits which result."""

from __future__ import annotations

from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.fitting.likelihood import LikelihoodFit
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.fitting.working import climb, inference
from pylinreg.fitting.working.coefficients import solve_line, solve_matrix
from pylinreg.fitting.working.sheet import Sheet
from pylinreg.fitting.working.steps import first_steps
from pylinreg.support.errors import ConvergenceError, InputError
from pylinreg.support.report import Report, Result


class Explanation(Result):
    """A worked solution. It prints itself, and has `summary(style)` like any result.

    >>> from pylinreg import ols
    >>> explain(ols([1, 2, 3], [2, 4, 9])).summary("markdown").splitlines()[0]
    '**The working of y, 3 rows**'
    """

    _page: Report

    def __init__(self, page: Report) -> None:
        self._set(_page=page)

    def _report(self) -> Report:
        return self._page


def explain(result: Fit | Path | ConvergenceError) -> Explanation:
    """The working of a fit or a descent: each formula, its numbers, and its result.

    >>> from pylinreg import ols
    >>> for line in str(explain(ols([1, 2, 3], [2, 4, 9]))).splitlines():
    ...     if line.startswith(("Sxy", "b =", "a =")):
    ...         print(line)
    Sxy = Σ (x - x̄)(y - ȳ) = (-1) × (-3) + 0 × (-1) + 1 × 4 = 7
    b = Sxy / Sxx = 7 / 2 = 3.5
    a = ȳ - b x̄ = 5 - 3.5 × 2 = -2
    """
    subject = getattr(result, "path", None) or result
    if isinstance(subject, Path):
        return Explanation(first_steps(subject).report())
    if not isinstance(subject, Fit):
        raise InputError(
            f"there is no working to show for a {type(result).__name__}; explain takes "
            "a least squares fit, a likelihood fit or a descent"
        )
    sheet = Sheet(f"The working of {check_fit(subject).moments.subject}")
    if isinstance(subject, ScaleFit):
        climb.varying_sigma(subject, sheet)
    else:
        _least_squares(subject, sheet)
    sheet.notes[:0] = subject.notes
    return Explanation(sheet.report())


def _least_squares(fit: Fit, sheet: Sheet) -> None:
    if isinstance(fit, LikelihoodFit):
        climb.state_likelihood(sheet)
    is_line = fit.encoder.intercept and len(fit.names) == 2 and not fit.weighted
    solved = (solve_line if is_line else solve_matrix)(fit, sheet)
    inference.goodness(fit, solved, sheet)
    if isinstance(fit, LikelihoodFit):
        inference.tests(fit, solved, climb.likeliest_sigma(fit, solved, sheet), sheet)
    elif fit.uncertainty.testable:  # if not, the fit's notes say why
        inference.tests(fit, solved, inference.sigma(fit, solved, sheet), sheet)
    if is_line:
        inference.meaning(fit, sheet)
