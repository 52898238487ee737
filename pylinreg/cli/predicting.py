"""The `predict` command: fit to one file, and predict each row of another."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pylinreg as plr
from pylinreg.cli.files import chunks_of, protect, write_rows
from pylinreg.cli.fitting import fit_file
from pylinreg.cli.options import given, in_our_words
from pylinreg.exact.columns import floats, take
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.values import counted
from pylinreg.tables.arithmetic import date_forms
from pylinreg.tables.cells import plain
from pylinreg.tables.frame import Frame, Sheet
from pylinreg.tables.names import Names, find_column, roles, variables
from pylinreg.tables.reader import Table, match_name
from pylinreg.tables.selection import expression
from pylinreg.tables.syntax import Node


def run_predict(options: Namespace) -> None:
    """Fit to the first file, and predict the second."""
    if options.file == options.new == "-":
        raise InputError("only one of the two files can be standard input")
    protect([options.file, options.new])
    if options.formula is None:
        model = _loaded(options)
    else:
        [model] = fit_file(options, [options.formula])
    for note in model.notes:
        _tell(note)
    if not getattr(model, "converged", True):
        _tell("The descent has not converged; raise --epochs, or leave it out.")
    Predictor(model, options).write()


def _loaded(options: Namespace) -> Any:
    """A saved model. The options that shaped it cannot be changed now."""
    settled = "where labels sigma collinear scale rate epochs batch_size seed robust"
    flags = [*given(options, *settled.split(), "cluster", "lags")]
    for flag in flags + ["method"] * (options.method != "exact"):
        flag = flag.replace("_", "-")
        raise InputError(f"--{flag} is for fitting; give it to fit --save")
    try:
        model = plr.load(options.file)
    except InputError as error:
        hint = "; to fit a CSV file, put a formula after it"
        raise InputError(f"{error}{hint * (options.file[-5:] != '.json')}") from None
    if model.encoder.inputs and not model.encoder.named:
        raise InputError("this model's columns have no names; fit it with names= or lm")
    options.weights = options.weights or getattr(model.encoder, "weights", None)
    return model


def _tell(note: str) -> None:
    print(f"pylinreg: {in_our_words(note)}", file=sys.stderr)


class Predictor:
    """Writes the new rows' predictors, their predictions, and any intervals."""

    def __init__(self, model: Any, options: Namespace) -> None:
        self.model, self.options = model, options
        scale = getattr(model, "scale_encoder", None)
        self.encoders = [model.encoder, *([scale] if scale else [])]
        self.levels = {name: known for e in self.encoders for name, known in e.levels}
        self.text = [n for n, known in self.levels.items() if isinstance(known[0], str)]
        for e in self.encoders:
            self.text += (n for n in e.inputs if n in getattr(e, "dates", ()))
        self.kept: set[str] = set()  # columns that are only copied
        self.weight: Node | None = None  # if the new file has its columns

    def write(self) -> None:
        """Read the new file with the decimal mark of the one that was fitted."""
        mark = getattr(self.model.encoder, "mark", None)
        options, empty = self.options, 0
        chunks = chunks_of(options.new, options, self._used, self.text, mark)
        for k, (chunk, _, converter) in enumerate(chunks):
            keep, weights = self._complete(chunk)
            empty += len(chunk.lines) - len(keep)
            results = self._results(_cut(chunk, keep), weights)
            for name in self.kept if (converter.mark or mark) == "," else ():
                if not match_name(name, options.text):  # our output has decimal points
                    chunk[name] = [x and (plain(x, ",") or x) for x in chunk[name]]
            found = dict(zip(keep, zip(*results.values())))
            blank = [None] * len(results)
            rows = [
                [*(values[i] for values in chunk.values()), *found.get(i, blank)]
                for i in range(len(chunk.lines))
            ]
            write_rows([[*chunk, *results]] * (k == 0) + rows, sys.stdout)
        if empty:
            _tell(f"No prediction for {counted(empty, 'new row')} with a gap.")

    def _used(self, names: list[str]) -> list[str]:
        used = [name for e in self.encoders for name in e.inputs]
        if self.options.weights is not None:
            with suppress(FormulaError):
                tree = expression(self.options.weights, Names(names), "weights")
                self.weight = tree if variables([tree]) else None
                used += variables([tree])
        used = [find_column(name, names) for name in used]
        self.kept = {find_column(name, names) for name in self.options.keep} - {*used}
        self.text += self.kept
        return [*used, *self.kept]

    def _complete(self, chunk: Table) -> tuple[list[int], Sequence[float] | None]:
        """The positions of the rows that lack nothing, and their weights."""
        for name, known in self.levels.items():
            if "NA" not in known:  # among text, the reader takes it for a label
                column = chunk[find_column(name, chunk)]
                column[:] = [None if x == "NA" else x for x in column]
        missing = self.options.missing
        found = [set(e.frame(chunk, missing).positions) for e in self.encoders]
        keep = sorted(set.intersection(*found))
        if not (tree := self.weight):
            return keep, None
        frame = Frame(Sheet(chunk), roles([tree]), date_forms([tree]), missing, keep)
        weights = frame.calculator({}).value(tree) if frame.positions else ()
        return list(frame.positions), floats(weights)

    def _results(self, new: Table, weights: Any) -> dict[str, Sequence[float]]:
        model, encoder = self.model, self.model.encoder
        as_it_is = re.match(r"$|\s*(`([^`]|``)*`|[\w.]+)\s*~", encoder.formula)
        heading = "prediction" if as_it_is else f"prediction of {encoder.response}"
        try:
            results = {heading: model.predict(new)}
        except InputError as error:  # it counts the rows of this chunk
            text, row = str(error), r"(?<=prediction for )row (\d+)"
            text = re.sub(row, lambda m: f"line {new.lines[int(m[1]) - 1]}", text)
            raise InputError(text) from None
        if not isinstance(model, Fit):
            return results
        level = model.level if self.options.level is None else self.options.level
        ends = {"mean": model.mean_intervals(new, level)}
        if weights is not None or not model.weighted:  # the noise depends on the weight
            ends["prediction"] = model.prediction_intervals(new, level, weights=weights)
        for name, pairs in ends.items():
            results[f"{name}_low"] = [low for low, _ in pairs]
            results[f"{name}_high"] = [high for _, high in pairs]
        return results


def _cut(chunk: Table, positions: list[int]) -> Table:
    parsed = {name: getattr(column, "parsed", column) for name, column in chunk.items()}
    table = Table({name: list(take(parsed[name], positions)) for name in chunk})
    table.lines = take(chunk.lines, positions)
    return table
