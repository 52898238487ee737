"""The analysis of variance: the F test of the last chapter, for every term.

What a term adds depends on what is there already, so there are two tables.

The sequential one (type I) adds the terms in the order written. Elimination took the
columns in that order, so it has already found how far each lowers the SSE. These
falls and the SSE that is left add up to the total sum of squares.

Type II adds each term last, except that interactions containing it stay out: it makes
little sense to test `a` while `a:b` is in the model. It does not depend on the order.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isnan, nan
from typing import Any, NamedTuple

from pylinreg.exact.decimals import to_floats
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import wald
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import NO_NOISE, are_zero, check_fit
from pylinreg.support.design import Term
from pylinreg.support.errors import InputError
from pylinreg.support.report import Record, Report, Result, number, probability, record
from pylinreg.support.values import check_whole


class AnovaRow(NamedTuple):
    """One line of an analysis of variance.

    >>> AnovaRow("x", 2, 10.0, 5.0, 4.5, 0.03).mean_square
    5.0
    """

    term: str
    df: int
    sum_of_squares: float
    mean_square: float
    f_value: float
    p_value: float


class Anova(Result, Sequence[AnovaRow]):
    """A row for each term, and a last one for the residuals.

    >>> from pylinreg import ols
    >>> [row.sum_of_squares for row in anova(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))]
    [10.0, 3.2]
    """

    rows: tuple[AnovaRow, ...]
    _title: str

    def __init__(self, title: str, rows: Iterable[AnovaRow]) -> None:
        self._set(rows=tuple(rows), _title=title)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def records(self) -> list[Record]:
        """A dict per row, for json, csv or pandas."""
        return [record(**row._asdict()) for row in self.rows]

    def _report(self) -> Report:
        table = [["term", "df", "sum of squares", "mean square", "F", "p"]]
        for term, df, total, mean, f_value, p in self.rows:
            cells = [number(total), number(mean), number(f_value, 4), probability(p)]
            table.append([term, f"{df:,}", *cells])
        table[-1][-2:] = ["", ""]
        undefined = [row.df for row in self.rows[:-1] if isnan(row.p_value)]
        notes = [NO_NOISE] * any(undefined)
        notes += ["A term with 0 df is collinear with the others."] * (0 in undefined)
        return Report(self._title, [table], notes=notes)


def anova(fit: Fit, type: int = 1) -> Anova:
    """Test each term: in the order written (type 1), or given the others (type 2).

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
    test = (
        _in_turn
        if sequential
        else _by_refitting
        if fit.dropped_columns
        else _given_others
    )
    if robust and test is _by_refitting:
        raise InputError("remove the collinear columns first, or use classical errors")
    terms, rows = _term_positions(fit), []
    for term in terms:
        with fit.solution.arithmetic():
            df, fall, f_value = test(fit, term, terms)
        rows.append(_row(term.name, df, fall, f_value, covariance.f_tail(f_value, df)))
    rows.append(_row("Residuals", fit.df_residual, fit.solution.sse, nan, nan))
    title = f"{'Sequential' if sequential else 'Type II'} analysis of variance"
    return Anova(title + f" ({covariance.label})" * robust, rows)


def _row(name: str, df: int, fall: Decimal, f_value: float, p_value: float) -> AnovaRow:
    [total] = to_floats([fall], "a sum of squares")
    return AnovaRow(name, df, total, total / df if df else nan, f_value, p_value)


_Terms = dict[Term, list[int]]
_Outcome = tuple[int, Decimal, float]  # degrees of freedom, fall in the SSE, and F


def _owners(fit: Fit) -> list[Term]:
    """The term of each column."""
    return [term for term in fit.encoder.terms for _ in range(term.width)]


def _term_positions(fit: Fit) -> _Terms:
    """Where each term's coefficients are. A collinear column has none."""
    owners = _owners(fit)
    terms = {term: list[int]() for term in fit.encoder.terms}
    for j, k in enumerate(fit.solution.kept):
        if k:
            terms[owners[k - 1]].append(j)
    return terms


def _in_turn(fit: Fit, term: Term, terms: _Terms) -> _Outcome:
    df = len(terms[term])
    fall = sum((fit.solution.gains[j] for j in terms[term]), Decimal(0))
    return df, fall, fit.uncertainty.f_from_fall(fall, df)


def _given_others(fit: Fit, term: Term, terms: _Terms) -> _Outcome:
    above = [j for other in terms if term.factors < other.factors for j in terms[other]]
    claims = are_zero(above + terms[term])
    falls, _ = wald(fit.solution, fit.solution.inverse, claims)
    fall = sum(falls[len(above) :], Decimal(0))
    return len(terms[term]), fall, fit.uncertainty.f_value(claims, given=len(above))


def _by_refitting(fit: Fit, term: Term, terms: _Terms) -> _Outcome:
    """A dropped column may stand in for this term, so fit again with the term last."""
    owners = list(enumerate(_owners(fit), 1))
    first = [k for k, other in owners if not term.factors <= other.factors]
    last = [k for k, other in owners if other == term]
    if not (
        fit.encoder.intercept or any(fit.moments.matrix[k, k] for k in first + last)
    ):
        return 0, Decimal(0), nan
    solution = Solution(
        fit.moments.select([0] * fit.encoder.intercept + first + last), "drop"
    )
    gains = [gain for k, gain in zip(solution.kept, solution.gains) if k > len(first)]
    fall = sum(gains, Decimal(0))
    return len(gains), fall, fit.uncertainty.f_from_fall(fall, len(gains))
