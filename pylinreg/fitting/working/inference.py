"""The working of a fit's inference: sigma, R², standard errors, t, p and intervals."""

from __future__ import annotations

from math import isinf

from pylinreg.book import line
from pylinreg.book import standard_errors as book
from pylinreg.book.vector import Vector
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.working.coefficients import Solved
from pylinreg.fitting.working.sheet import MOST_COLUMNS, Sheet, given
from pylinreg.fitting.working.traced import Traced, root
from pylinreg.support.report import number, probability


def goodness(fit: Fit, solved: Solved, sheet: Sheet) -> None:
    """R², and a line's correlation."""
    sheet.step("How much is explained", "standard_errors")
    if fit.solution.flat:
        sheet.say("y is constant, so there is nothing to explain, and no R².")
        return
    if solved.sums:
        _, Sxx, Sxy = solved.sums
        sheet.line("r = Sxy / √(Sxx Syy)", line.correlation(Sxx, Sxy, solved.sst), 4)
    sheet.line("R² = 1 - SSE / SST", book.r_squared(solved.sse, solved.sst), 4)


def sigma(fit: Fit, solved: Solved, sheet: Sheet) -> Traced:
    """The usual estimate of sigma."""
    sheet.step("The noise", "standard_errors")
    df = sheet.line("df = n - p", given(fit.n) - len(fit.names))
    variance = book.noise_variance(solved.sse, df)  # type: ignore[arg-type]
    return sheet.line("sigma = s = √(SSE / df)", root(variance))


def tests(fit: Fit, solved: Solved, s: Traced, sheet: Sheet) -> None:
    """The standard error, test and interval of each coefficient, or a line's slope."""
    uncertainty, level = fit.uncertainty, fit.level
    if uncertainty.robust:
        sheet.notes.append(
            f"This fit's standard errors are {uncertainty.label}, which cannot be "
            "worked here, so the working stops before them. See book/sandwich.py, or "
            "explain the plain fit."
        )
        return
    law, share = uncertainty.t_distribution(), f"{100 * level:.10g}%"
    t = "z" if isinf(uncertainty.df) else "t"
    table = "the normal table" if t == "z" else f"the t table, on {uncertainty.df} df"
    critical = given(uncertainty.critical(level), 4)
    chosen = [1] if solved.sums else range(min(len(fit.names), MOST_COLUMNS))
    for j in chosen:
        w, name = solved.w[j], "b" if solved.sums else "w"
        sheet.step(
            f"Testing {'the slope' if solved.sums else fit.names[j]}", "standard_errors"
        )
        if solved.sums:
            formula, variance = "√(s² / Sxx)", s * s / solved.sums[1]
        else:
            formula, variance = "√(s² d)", s * s * solved.diagonal[j]
        [error] = book.standard_errors(Vector([variance]), root)
        sheet.line(f"SE = {formula}", error)
        ratio = sheet.line(f"{t} = {name} / SE", book.t_value(w, error), 4)
        p = probability(book.p_value(float(ratio.value), law.sf))
        sheet.say(f"p = 2 × the area above |{t}| = {p}, from {table}")
        sheet.say(f"The critical value for {share} is {t}* = ", critical)
        low, high = book.interval(w, error, critical)
        sheet.line(f"{share} low = {name} - {t}* SE", low, _digits(low, error))
        sheet.line(f"{share} high = {name} + {t}* SE", high, _digits(high, error))
    if len(fit.names) > MOST_COLUMNS:
        sheet.say("Abridged: the other coefficients are tested in the same way.")


def _digits(end: Traced, error: Traced) -> int:
    """Four, or more if that would not tell the ends of an interval apart."""
    return max(4, len(str(int(abs(end.value) / error.value))) + 1)


def meaning(fit: Fit, sheet: Sheet) -> None:
    """What a line's slope says, in the data's own names."""
    x, y, slope = fit.names[1], fit.encoder.response, fit.coefficients[1]
    sheet.step("What the slope means", "line")
    change = f"{number(abs(slope), 4)} {'lower' if slope < 0 else 'higher'}"
    where = f"Where {x} is 1 higher"
    for name, levels in fit.encoder.levels:
        if len(levels) == 2 and len(fit.encoder.inputs) == 1:
            base = [fit.encoder.encode({name: [level]})[0][0] for level in levels]
            if {*base} == {0, 1}:
                off, on = levels if base[1] else levels[::-1]
                where = f"Where {name} is {on} rather than {off}"
    sheet.say(f"{where}, {y} is on average {change if slope else 'the same'}.")
    sheet.say("That is an association: a fit cannot show that one causes the other.")
