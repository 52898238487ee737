"""The analysis of variance: an F test for every term.

What a term adds depends on what is there already, so there are two tables. The
sequential one (type I) adds the terms in turn, main effects first. Type II adds each
term last, except that interactions containing it stay out: it makes little sense to
test `a` while `a:b` is in the model. It does not depend on the order.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from math import isnan, nan
from typing import Literal, NamedTuple

from pylinreg.exact.decimals import to_floats
from pylinreg.exact.relations import claims_left, spare_columns
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import Claim, wald
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import NO_NOISE, check_fit
from pylinreg.support.design import Term
from pylinreg.support.errors import InputError
from pylinreg.support.report import Listing, Report, number, probability
from pylinreg.support.values import check_whole


class AnovaRow(NamedTuple):
    """One line of an analysis of variance."""

    term: str
    df: int
    sum_of_squares: float
    mean_square: float
    f_value: float
    p_value: float


class Anova(Listing[AnovaRow]):
    """A row for each term, and a last one for the residuals.

    >>> from pylinreg import ols
    >>> [row.sum_of_squares for row in anova(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))]
    [10.0, 3.2]
    """


def anova(fit: Fit, type: Literal[1, 2] = 1) -> Anova:
    """Test each term in turn, main effects first (type 1), or given the others (2).

    >>> from pylinreg import ols
    >>> anova(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    Sequential analysis of variance
    <BLANKLINE>
    term       df  sum of squares  mean square      F        p
    x           1              10           10  9.375  0.05491
    Residuals   3             3.2      1.06667
    """
    if isinstance(type, Fit):
        raise InputError(
            "to test one fit against another, use compare(smaller, larger)"
        )
    covariance = check_fit(fit).uncertainty
    sequential = check_whole(type, "type", 1, 2) == 1
    robust = covariance.robust
    if sequential and robust:
        raise InputError(
            "a sequential table needs classical standard errors; use anova(fit, type=2)"
        )
    with fit.solution.arithmetic():
        rows = [
            _row(term.name, df, fall, f_value, covariance.f_tail(f_value, df))
            for term, df, fall, f_value in (_in_turn if sequential else _last)(fit)
        ]
    rows.append(_row("Residuals", fit.df_residual, fit.solution.sse, nan, nan))
    title = f"{'Sequential' if sequential else 'Type II'} analysis of variance"
    return Anova(_report(title + f" ({covariance.label})" * robust, rows), rows)


def _report(title: str, rows: list[AnovaRow]) -> Report:
    table = [["term", "df", "sum of squares", "mean square", "F", "p"]]
    for term, df, total, mean, f_value, p in rows:
        cells = [number(total), number(mean), number(f_value, 4), probability(p)]
        table.append([term, f"{df:,}", *cells])
    table[-1][-2:] = ["", ""]
    undefined = [row.df for row in rows[:-1] if isnan(row.p_value)]
    notes = [NO_NOISE] * any(undefined)
    notes += ["A term with 0 df is collinear with the others."] * (0 in undefined)
    return Report(title, [table], notes=notes)


def _row(name: str, df: int, fall: Decimal, f_value: float, p_value: float) -> AnovaRow:
    [total] = to_floats([fall], "a sum of squares")
    return AnovaRow(name, df, total, total / df if df else nan, f_value, p_value)


_Outcome = tuple[Term, int, Decimal, float]  # with its df, fall in the SSE, and F


def _columns(fit: Fit) -> dict[Term, range]:
    """Where each term's columns are in the moments."""
    terms = fit.encoder.terms
    ends = accumulate(term.width for term in terms)
    return {t: range(end - t.width + 1, end + 1) for t, end in zip(terms, ends)}


def _in_turn(fit: Fit) -> Iterator[_Outcome]:
    """Elimination finds how far each column, in its turn, lowers the SSE."""
    columns, solution = _columns(fit), fit.solution
    terms = sorted(columns, key=lambda t: len(t.factors) if fit.encoder.formula else 0)
    kept, order = solution.kept, [0, *(k for term in terms for k in columns[term])]
    if order != sorted(order):
        chosen = order if fit.encoder.intercept else order[1:]
        solution = Solution(fit.moments.select(chosen), "drop")
        kept = tuple(order[k] for k in solution.kept)
    gain = dict(zip(kept, solution.gains))
    for term in terms:
        gains = [gain[k] for k in columns[term] if k in gain]
        df, fall = len(gains), sum(gains, Decimal(0))
        yield term, df, fall, fit.uncertainty.f_from_fall(fall, df)


def _last(fit: Fit) -> Iterator[_Outcome]:
    """Wald's test that the model can do without a term, once those above it are out.

    A dropped column may stand in for part of the term. So may the constant, in
    y ~ 0 + g + h: with g gone, h would have a column for every level.
    """
    if margin := getattr(fit.encoder, "unlisted_margin", ""):
        raise InputError(
            f"two terms share {margin}, so neither can be tested given the other; "
            f"add {margin} to the formula, which leaves the fit as it is"
        )
    solution, columns = fit.solution, _columns(fit)
    position = {k: j for j, k in enumerate(solution.kept)}
    spare = spare_columns(solution)
    categories = _categories(fit) if 0 in spare else set()

    def claims_without(terms: list[Term]) -> dict[int, Claim]:
        gone = [k for term in terms for k in columns[term]]
        staying = spare.keys() - gone - (set() if categories - set(terms) else {0})
        lost = [position[k] for k in gone if k in position]
        return claims_left(lost, [spare[k] for k in sorted(staying)])

    for term in columns:
        above = [other for other in columns if term.factors < other.factors]
        given = claims_without(above)
        own = [c for j, c in claims_without([*above, term]).items() if j not in given]
        claims = [*given.values(), *own]
        falls, _ = wald(solution, solution.inverse, claims)
        f_value = fit.uncertainty.f_value(claims, given=len(given))
        yield term, len(own), sum(falls[len(given) :], Decimal(0)), f_value


def _categories(fit: Fit) -> set[Term]:
    """The terms that are made of categories alone."""
    parsed, levels = getattr(fit.encoder, "parsed", None), dict(fit.encoder.levels)
    return {
        term
        for term, factors in zip(fit.encoder.terms, parsed.terms if parsed else ())
        if all(factor.logical or factor.variable in levels for factor in factors)
    }
