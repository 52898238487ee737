"""From a file and flags to fitted models, for the `fit` and `predict` commands.

Features are reached as `plr.name`, which loads only the modules that a run uses.
"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import pylinreg as plr
from pylinreg.cli.files import chunks_of
from pylinreg.cli.options import DESCENTS, QUESTIONS, STATISTICAL, given
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.tables.formula import Formula
from pylinreg.tables.models import columns_used, design, lm, model_data, stream_lm
from pylinreg.tables.names import find_column
from pylinreg.tables.reader import Chunk, Table, join_chunks

_ERRORS = "robust", "cluster", "lags"
_METHODS_FOR = {
    **dict.fromkeys(["collinear", "level", "sigma", *_ERRORS, *QUESTIONS], STATISTICAL),
    **dict.fromkeys(["rate", "epochs", "seed"], DESCENTS),
    "weights": (*STATISTICAL, "huber"),
    "scale": ("likelihood",),
    "batch_size": ("minibatch",),
}
_NEED_ROWS = *_ERRORS, "scale", "diagnostics", "plot", "explain", "means", "pairwise"
_OF_LM = "weights", "where", "labels", "sigma", "missing", "collinear"


class Job:
    """The file that the command line names, and the formulas to fit to it."""

    def __init__(self, options: Namespace, formulas: list[str]) -> None:
        for name in given(options, *_METHODS_FOR):
            if options.method not in _METHODS_FOR[name]:
                methods = " or ".join(_METHODS_FOR[name])
                raise InputError(f"--{name.replace('_', '-')} needs --method {methods}")
        self.options, self.formulas = options, formulas
        self.scale = options.scale and f"~ {options.scale.strip().removeprefix('~')}"
        self.names: list[str] = []  # of all the file's columns
        self.coded: list[str] = []  # those whose numbers are only labels

    def models(self) -> list[Any]:
        """Read the file and fit it, as a stream unless something needs the rows."""
        options, (formula, *others) = self.options, self.formulas
        whole = others or "|" in formula or given(options, *_NEED_ROWS)
        if whole or options.method not in STATISTICAL:
            table = self._widened(join_chunks(self._chunks()))
            return [self._fit(formula, table) for formula in self.formulas]
        tables = (self._widened(table) for table, _, _ in self._chunks())
        return [self._finished(stream_lm(formula, tables, **given(options, *_OF_LM)))]

    def _chunks(self) -> Iterator[Chunk]:
        options, spelt = self.options, dict[tuple[str, object], str]()
        for chunk in chunks_of(options.file, options, self._used, options.text):
            table, cells, _ = chunk
            for name in self.coded:  # as numbers, the codes 1.1 and 1.10 would be one
                for cell, x in dict(zip(cells[name], table[name])).items():
                    first = spelt.setdefault((name, x), cell := cell.strip())
                    if first != cell and type(x) in (int, float):
                        raise InputError(
                            f"column {name!r} has the codes {first} and {cell}; spell "
                            f'them alike, or keep them apart with text=["{name}"]'
                        )
            yield chunk

    def _used(self, names: list[str]) -> list[str]:
        """Only the columns that the models need, since the rest take time to read."""
        self.names, rows = names, given(self.options, "weights", "where", "labels")
        texts = [*self.formulas, *filter(None, [self.scale])]
        used = [name for text in texts for name in columns_used(text, names, **rows)]
        coded = [
            n for t in texts for n, r in Formula(t, names).roles().items() if r == "C"
        ]
        coded += given(self.options, "cluster").values()
        self.coded = [find_column(name, names) for name in coded]
        return used + self.coded

    def _widened(self, chunk: Table) -> Table:
        """With an empty column for each that was not read, as `. - id` needs."""
        table = Table({name: chunk.get(name, []) for name in self.names})
        table.lines, table.mark = chunk.lines, chunk.mark
        return table

    def _fit(self, formula: str, table: Table) -> Any:
        options = self.options
        if options.cluster is not None and options.missing == "drop":
            table = _without_blank_groups(table, formula, options.cluster)
        if options.method in STATISTICAL and not self.scale:
            return self._finished(lm(formula, table, **given(options, *_OF_LM)))
        rows = given(options, "where", "labels", "missing")
        X, y, weights = model_data(formula, table, options.weights, **rows)
        if options.method == "huber":
            return plr.huber_regression(X, y, weights=weights)
        if self.scale:
            Z, _ = design(self.scale, table, **rows)
            settings = given(options, "missing", "collinear", "sigma")
            fit = plr.maximum_likelihood(X, y, scale=Z, weights=weights, **settings)
            return self._finished(fit)
        settings = given(options, "rate", "epochs", "seed", "batch_size")
        return getattr(plr, f"{options.method}_descent")(X, y, **settings)

    def _finished(self, fit: Fit) -> Fit:
        """A fit with the sigma, standard errors and level that the flags ask for."""
        options = self.options
        if options.method == "likelihood" and not given(options, "scale", "sigma"):
            from pylinreg.fitting.likelihood import fit_constant

            fit = fit_constant(fit, "closed", None)
        if options.cluster is not None:
            fit = fit.clustered(options.cluster)
        elif options.lags is not None:
            fit = fit.newey_west(options.lags)
        elif options.robust:
            fit = fit.robust(options.robust)
        return fit if options.level is None else fit.at_level(options.level)


def _without_blank_groups(table: Table, formula: str, cluster: str) -> Table:
    """A row with no group loses its response, so the fit drops it and counts it."""
    from copy import copy  # slow to import

    groups = table[find_column(cluster, table)]
    name = find_column(next(iter(Formula(formula, table).roles())), table)
    table = copy(table)
    response = table[name] = copy(table[name])
    for values in (response, getattr(response, "parsed", response)):
        values[:] = [None if g is None else y for g, y in zip(groups, values)]
    return table
