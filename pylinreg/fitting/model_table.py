"""Several fits in one table, as a report prints them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan

from pylinreg.fitting.fit import Fit
from pylinreg.fitting.outliers import HuberFit
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import Names
from pylinreg.support.report import Record, Report, Result, number, number_beside
from pylinreg.support.values import as_tuple, check_flag, check_whole


def side_by_side(
    *fits: Fit | HuberFit,
    names: Names | None = None,
    digits: int = 4,
    stars: bool = True,
) -> ModelTable:
    """A column for each fit, with the standard errors in brackets.

    >>> from pylinreg import datasets, lm
    >>> houses = datasets.houses()
    >>> side_by_side(lm("price ~ area", houses), lm("price ~ area + town", houses))
                               (1)        (2)
    Response                 price      price
    (Intercept)             27343*   33899***
                           (11019)     (7948)
    area                   1973***    1925***
                            (86.4)    (56.37)
    town[Lakeside]                   27517***
                                       (6376)
    town[Oldtown]                   -30162***
                                       (6356)
    Rows                        60         60
    Sigma                    30966      20097
    R-squared               0.8999     0.9593
    R-squared, adjusted     0.8981     0.9571
    AIC                     1415.1     1365.1
    Standard errors      classical  classical
    <BLANKLINE>
    Standard errors are in brackets. * p < 0.05, ** p < 0.01, *** p < 0.001.
    """
    if not fits or not all(isinstance(fit, (Fit, HuberFit)) for fit in fits):
        raise InputError(
            "give fits that have standard errors, as in side_by_side(first, second); "
            "for a list of them, write side_by_side(*fits)"
        )
    if names is None:
        names = [f"({k})" for k in range(1, len(fits) + 1)]
    labels = (names,) if isinstance(names, str) else as_tuple(names, "names")
    if len(labels) != len(fits):
        raise InputError(f"give one name per fit: {len(fits)}, not {len(labels)}")
    return ModelTable(fits, labels, check_whole(digits, "digits", 1, 17), stars)


class ModelTable(Result):
    """Some `fits` and their `names`.

    >>> from pylinreg import ols
    >>> table = side_by_side(ols([1, 2, 3], [2, 4, 9]), names=["line"])
    >>> [(row["model"], row["term"], row["estimate"]) for row in table.records()]
    [('line', '(Intercept)', -2.0), ('line', 'x', 3.5)]
    """

    fits: tuple[Fit | HuberFit, ...]
    names: tuple[str, ...]
    _digits: int
    _stars: bool

    def __init__(
        self, fits: Sequence[Fit | HuberFit], names: Names, digits: int, stars: bool
    ) -> None:
        self._set(fits=tuple(fits), names=tuple(map(str, names)))
        self._set(_digits=digits, _stars=check_flag(stars, "stars"))

    def records(self) -> list[Record]:
        """A dict per fit and coefficient, for json, csv or pandas."""
        pairs = zip(self.names, self.fits)
        return [{"model": n, **row} for n, fit in pairs for row in fit.term_records()]

    def _cells(self, fit: Fit | HuberFit) -> Iterator[tuple[str, tuple[str, str]]]:
        columns = fit.names, fit.coefficients, fit.standard_errors, fit.p_values
        for name, w, error, p in zip(*columns):
            stars = "*" * ((p < 0.05) + (p < 0.01) + (p < 0.001)) * self._stars
            value = number_beside(w, 0 if isnan(p) else error, self._digits)
            yield name, (value + stars, f"({number(error, self._digits)})")

    def _facts(self, fit: Fit | HuberFit) -> dict[str, str]:
        facts = {"Rows": f"{fit.n:,}", "Sigma": number(fit.sigma, self._digits)}
        if isinstance(fit, HuberFit):
            return {**facts, "Standard errors": "Huber"}
        if groups := fit.moments.absorbed:
            facts[f"Levels of {fit.encoder.inputs[-1]}, absorbed"] = f"{groups:,}"
        kind = "R-squared" if fit.centered else "Uncentred R-squared"
        for label, x in ("", fit.r_squared), (", adjusted", fit.adjusted_r_squared):
            facts[kind + label] = number_beside(x, 1 - x, self._digits)
        facts["AIC"] = number_beside(fit.aic, 1, self._digits)
        return {**facts, "Standard errors": fit.uncertainty.label}

    def _report(self) -> Report:
        cells = [dict(self._cells(fit)) for fit in self.fits]
        facts = list(map(self._facts, self.fits))
        responses = (fit.encoder.response for fit in self.fits)
        table = [["", *self.names], ["Response", *responses]]
        for term in dict.fromkeys(term for column in cells for term in column):
            values, errors = zip(*(column.get(term, ("", "")) for column in cells))
            table += [[term, *values], ["", *errors]]
        for label in dict.fromkeys(label for column in facts for label in column):
            table.append([label, *(column.get(label, "") for column in facts)])
        key = "Standard errors are in brackets."
        key += " * p < 0.05, ** p < 0.01, *** p < 0.001." * self._stars
        pairs = zip(self.names, self.fits)
        notes = [f"{name}: {note}" for name, fit in pairs for note in fit.notes]
        return Report("", [table], [key], notes)
