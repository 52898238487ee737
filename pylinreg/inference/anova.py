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

from pylinreg.inference.covariance import wald
from pylinreg.inference.fit import Fit
from pylinreg.inference.hypotheses import NO_NOISE, are_zero, check_fit
from pylinreg.support.decimals import to_floats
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
        undefined = any(isnan(row.p_value) for row in self.rows[:-1])
        return Report(self._title, [table], notes=[NO_NOISE] * undefined)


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
    covariance, terms = check_fit(fit)._covariance, _term_positions(fit)
    sequential = check_whole(type, "type", 1, 2) == 1
    if sequential and covariance.label != "classical":
        raise InputError(
            "a sequential table needs classical standard errors; use anova(fit, type=2)"
        )
    rows = []
    for term, own in terms.items():
        with fit._solution.arithmetic():
            fall, f_value = (_in_turn if sequential else _given_others)(
                fit, term, terms
            )
        [total], df = to_floats([fall], "a sum of squares"), len(own)
        p_value = covariance.f_tail(f_value, df)
        rows.append(AnovaRow(term.name, df, total, total / df, f_value, p_value))
    mean = fit.sse / fit.df_residual if fit.df_residual else nan
    rows.append(AnovaRow("Residuals", fit.df_residual, fit.sse, mean, nan, nan))
    label = f" ({covariance.label})" * (covariance.label != "classical")
    return Anova(
        f"{'Sequential' if sequential else 'Type II'} analysis of variance{label}", rows
    )


_Terms = dict[Term, list[int]]


def _term_positions(fit: Fit) -> _Terms:
    """Where each term's coefficients are, collinear ones left out."""
    owners = [None, *(t for t in fit.moments.encoder.terms for _ in range(t.width))]
    terms: _Terms = {}
    for j, k in enumerate(fit._solution.kept):
        if term := owners[k]:
            terms.setdefault(term, []).append(j)
    return terms


def _in_turn(fit: Fit, term: Term, terms: _Terms) -> tuple[Decimal, float]:
    fall = sum((fit._solution.gains[j] for j in terms[term]), Decimal(0))
    return fall, fit._covariance.f_from_fall(fall, len(terms[term]))


def _given_others(fit: Fit, term: Term, terms: _Terms) -> tuple[Decimal, float]:
    above = [j for other in terms if term.factors < other.factors for j in terms[other]]
    claims = are_zero(above + terms[term])
    falls, _ = wald(fit._solution, fit._solution.inverse, claims)
    fall = sum(falls[len(above) :], Decimal(0))
    return fall, fit._covariance.f_value(claims, given=len(above))
