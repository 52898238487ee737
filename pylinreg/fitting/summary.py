"""The printed summary of a fit, and its notes in plain words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isinf, isnan
from typing import Any

from pylinreg.support.report import Report, Table, number, number_beside, probability
from pylinreg.support.values import counted


def estimate_table(
    heading: str,
    statistic: str,
    level: float,
    rows: Iterable[tuple[str, float, float, float, float, Sequence[float]]],
) -> Table:
    """Rows of a name, an estimate, its error, statistic, p-value and interval."""
    share = f"{100 * float(level):.10g}%"
    header = [heading, "estimate", "std. error", statistic, "p"]
    table = [[*header, f"{share} low", f"{share} high"]]
    for name, estimate, error, t, p, interval in rows:
        margin = 0 if isnan(t) else error  # the error of a perfect fit is only rounding
        middle = number_beside(estimate, margin)
        low, high = (number_beside(end, margin, 4) for end in interval)
        cells = [number(error), number(t, 4), probability(p)]
        table.append([name, middle, *cells, low, high])
    return table


def term_table(fit: Any, heading: str = "term") -> Table:
    """A fit's coefficients, with intervals at its own level."""
    columns = (fit.names, fit.coefficients, fit.standard_errors, fit.t_values)
    rows = zip(*columns, fit.p_values, fit.confidence_intervals(fit.level))
    statistic = "z" if isinf(fit.uncertainty.df) else "t"
    return estimate_table(heading, statistic, fit.level, rows)


def fit_report(fit: Any, method: str, facts: Sequence[str]) -> Report:
    """The parts that every kind of fit prints, around its own lines of facts."""
    title, covariance = f"{method} fit of {fit.moments.subject}", fit.uncertainty
    if covariance.robust:
        df = counted(covariance.df, "degree")
        facts = [f"Standard errors: {covariance.label}; t on {df} of freedom", *facts]
    criteria = (number_beside(x, 0.1) for x in (fit.log_likelihood, fit.aic, fit.bic))
    last = "Log-likelihood {}, AIC {}, BIC {}".format(*criteria)
    return Report(title, [term_table(fit)], [*facts, last], fit.notes)


def least_squares_facts(fit: Any) -> list[str]:
    """The lines on sigma, R² and F."""
    r2, adjusted = (
        number_beside(x, 1 - x, 4) for x in (fit.r_squared, fit.adjusted_r_squared)
    )
    facts = [
        f"Sigma {number(fit.sigma)} on {counted(fit.df_residual, 'degree')} of freedom",
        f"R-squared{'' if fit.centered else ' (uncentred)'} {r2}, adjusted {adjusted}",
    ]
    if fit.df_model:
        facts.append(
            f"F {number(fit.f_value, 4)} on {fit.df_model:,} and "
            f"{fit.uncertainty.df:,} degrees of freedom, p {probability(fit.f_p_value)}"
        )
    return facts


def notes_on(fit: Any) -> Iterator[str]:
    """What was left out, and why any value is undefined."""
    solution, covariance = fit.solution, fit.uncertainty
    yield from fit.moments.notes
    for reason in solution.collinear:
        yield f"C{reason[1:]}, so it was dropped."
    if not fit.centered:
        yield (
            "The model cannot fit a constant, so R-squared and F are uncentred: they "
            "compare it with predicting 0, not with predicting the mean."
        )
    if solution.flat:
        yield "The response is constant, so R-squared is undefined."
    if not covariance.df:
        yield (
            "There are as many coefficients as rows, so the fit passes through every "
            "point and no degrees of freedom are left. Sigma, standard errors, tests "
            "and intervals need more rows."
        )
    elif not covariance.testable:
        size = "within the rounding of the inputs" if solution.sse else "0"
        yield (
            f"Perfect fit: the residuals are {size}. With no noise to measure "
            "against, t, p, F and the likelihood are undefined."
        )
    else:
        yield from covariance.notes
        if fit.df_model and isnan(fit.f_value) and not solution.flat:
            yield (
                "F is undefined: too few independent rows or groups inform these "
                "standard errors to test all the terms at once."
            )
