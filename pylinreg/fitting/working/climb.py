"""The working of a likelihood fit: both estimates of sigma, ℓ, and the climb."""

from __future__ import annotations

from collections.abc import Sequence
from math import pi

from pylinreg.book.standard_errors import noise_variance
from pylinreg.fitting.ascent import Point
from pylinreg.fitting.likelihood import LikelihoodFit, fit_constant
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.fitting.working import inference
from pylinreg.fitting.working.coefficients import Solved
from pylinreg.fitting.working.sheet import MOST_COLUMNS, Sheet, given
from pylinreg.fitting.working.traced import Traced, apply, root
from pylinreg.support.report import number, number_beside

_FORMULA = "-n ln(σ) - n ln(2π) / 2 - SSE / (2 σ²)"
_MOST_POINTS = 12


def state_likelihood(sheet: Sheet) -> None:
    """Why the working of least squares comes first."""
    sheet.step("The log-likelihood", "likelihood")
    sheet.say(f"Adding the logs of the rows' normal densities gives ℓ = {_FORMULA}.")
    sheet.say("The coefficients are only in the SSE, so least squares finds them.")


def likeliest_sigma(fit: LikelihoodFit, solved: Solved, sheet: Sheet) -> Traced:
    """Work out the top of ℓ. Returns the sigma that the standard errors use."""
    n = given(fit.n)
    s = given(fit.sigma) if fit.known_sigma else inference.sigma(fit, solved, sheet)
    sheet.step("The top of the likelihood", "likelihood")
    if fit.known_sigma:
        sheet.say("Sigma is known: σ = s = ", sigma := s)
    else:
        sigma = sheet.line("σ = √(SSE / n)", root(noise_variance(solved.sse, fit.n)))
        sheet.say("σ runs small, as the fit chases the noise. Standard errors use s.")
    constant = n * apply("ln({})", 2 * given(pi)) / 2
    height = -(n * apply("ln({})", sigma)) - constant - solved.sse / (2 * sigma**2)
    formula = f"ℓ = {_FORMULA}"
    if fit.weighted:
        height += sheet.line("Σ ln(weight)", Traced(fit.moments.log_weights)) / 2
        formula += " + Σ ln(weight) / 2"
    sheet.line(formula, height)
    if len(fit.climb) > 1 or (fit.held_data and fit.n <= 1000):
        climb = fit.climb
        sheet.step("The same top, by climbing", "likelihood")
        if len(climb) == 1:
            climb = fit_constant(fit, "ascent", fit.known_sigma).climb
        _points(climb, fit.names, sheet)
    return s


def varying_sigma(fit: ScaleFit, sheet: Sheet) -> None:
    """A sigma with predictors has no formula, so all that we can show is the climb."""
    sheet.step("The log-likelihood", "likelihood")
    sheet.say("Each row has its own σ, with ln(σ) = z·g, and its residual is u sigmas.")
    sheet.say("ℓ = Σ (-ln(σ) - u² / 2 - ln(2π) / 2)")
    sheet.step("The climb, from the fit with a constant σ", "likelihood")
    _points(fit.climb, fit.names, sheet)
    sheet.say("This σ is the geometric mean of the rows'. At the top:")
    sheet.table({"term": fit.scale_names, "g": [*map(number, fit.scale_coefficients)]})
    sheet.notes.append(
        "A varying sigma cannot be worked by hand, so these numbers are reported and "
        "not derived. Print the fit for its standard errors."
    )


def _points(climb: Sequence[Point], names: Sequence[str], sheet: Sheet) -> None:
    sheet.say("Newton's step, information⁻¹ score, moves w and then ln(σ), by turns.")
    steps = list(dict.fromkeys([*range(len(climb))[:_MOST_POINTS], len(climb) - 1]))
    points = [climb[k] for k in steps]
    columns = {
        f"w: {name}": [number(point.coefficients[j]) for point in points]
        for j, name in enumerate(names[:MOST_COLUMNS])
    }
    columns["σ"] = [number(point.sigma) for point in points]
    columns["ℓ"] = [number_beside(point.log_likelihood, 0.01) for point in points]
    sheet.table({"step": steps, **columns})
    if len(steps) < len(climb) or len(names) > MOST_COLUMNS:
        sheet.say("Abridged: some steps or coefficients are left out.")
