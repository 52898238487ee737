"""The `predict` command: fit to one file, and predict each row of another."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pylinreg.cli.files import chunks_of, protect, write_rows
from pylinreg.cli.fitting import Job
from pylinreg.cli.options import given, in_our_words
from pylinreg.exact.columns import take
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.values import counted
from pylinreg.tables.cells import plain
from pylinreg.tables.models import columns_used
from pylinreg.tables.names import find_column
from pylinreg.tables.reader import Table, match_name
from pylinreg.tables.selection import weights_of


def run_predict(options: Namespace) -> None:
    """Fit to the first file, and predict the second."""
    if options.file == options.new == "-":
        raise InputError("only one of the two files can be standard input")
    protect([options.file, options.new])
    if options.formula is None:
        model = _loaded(options)
    else:
        [model] = Job(options, [options.formula]).models()
    for note in model.notes:
        _tell(note)
    if not getattr(model, "converged", True):
        _tell("The descent has not converged; raise --epochs, or leave it out.")
    Predictor(model, options).write()


def _loaded(options: Namespace) -> Any:
    """A saved model. The options that shaped it cannot be changed now."""
    from pylinreg.fitting.storage import load

    settled = "where labels sigma collinear scale rate epochs batch_size seed robust"
    flags = [*given(options, *settled.split(), "cluster", "lags")]
    for flag in flags + ["method"] * (options.method != "exact"):
        raise InputError(
            f"--{flag.replace('_', '-')} is for fitting; give it to fit --save"
        )
    try:
        model = load(options.file)
    except InputError as error:
        hint = "; to fit a CSV file, put a formula after it" * (
            options.file[-5:] != ".json"
        )
        raise InputError(f"{error}{hint}") from None
    if model.encoder.inputs and not model.encoder.named:
        raise InputError(
            "this model's columns have no names; fit it with names=, or lm()"
        )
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
        self.text += [
            n for e in self.encoders for n in getattr(e, "dates", ()) if n in e.inputs
        ]
        self.kept: set[str] = set()  # columns that are only copied
        self.weighed: list[str] = []  # those behind the weights, if the file has them

    def write(self) -> None:
        """Read the new file with the decimal mark of the one that was fitted."""
        mark = getattr(self.model.encoder, "mark", None)
        options, empty = self.options, 0
        chunks = chunks_of(options.new, options, self._used, self.text, mark)
        for k, (chunk, _, converter) in enumerate(chunks):
            keep, weights = self._complete(chunk)
            empty += len(chunk.lines) - len(keep)
            try:
                results = dict(
                    _results(self.model, _cut(chunk, keep), weights, options)
                )
            except InputError as error:  # it counts the rows of this chunk
                row = re.search(r"(?<=prediction for )row (\d+)", text := str(error))
                line = row and f"line {chunk.lines[keep[int(row[1]) - 1]]}"
                raise InputError(
                    text.replace(row[0], line, 1) if row and line else text
                ) from None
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
        with suppress(FormulaError):
            found = columns_used("~ 1", names, weights=self.options.weights)
            self.weighed = [name for name in found if name]
        used = [find_column(name, names) for e in self.encoders for name in e.inputs]
        used += self.weighed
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
        if not self.weighed:
            return keep, None
        weights = weights_of(self.options.weights, chunk)
        if missing == "raise" and None in weights:
            raise InputError(
                f"the weight is missing in line {chunk.lines[weights.index(None)]}; "
                'fill it in, or use missing="drop"'
            )
        keep = [i for i in keep if weights[i] is not None]
        return keep, take(weights, keep)


def _cut(chunk: Table, positions: list[int]) -> Table:
    parsed = {name: getattr(column, "parsed", column) for name, column in chunk.items()}
    table = Table({name: list(take(parsed[name], positions)) for name in chunk})
    table.lines = take(chunk.lines, positions)
    return table


def _results(
    model: Any, new: Table, weights: Sequence[float] | None, options: Namespace
) -> Iterator[tuple[str, Sequence[float]]]:
    as_it_is = re.match(r"\s*(`([^`]|``)*`|[\w.]+)\s*~", model.encoder.formula)
    what = (
        "" if as_it_is or not model.encoder.formula else f" of {model.encoder.response}"
    )
    yield f"prediction{what}", model.predict(new)
    if not isinstance(model, Fit):
        return
    level = model.level if options.level is None else options.level
    intervals = {"mean": model.mean_intervals(new, level)}
    if weights is not None or not model.weighted:  # a row's noise depends on its weight
        intervals["prediction"] = model.prediction_intervals(
            new, level, weights=weights
        )
    for name, ends in intervals.items():
        yield f"{name}_low", [low for low, _ in ends]
        yield f"{name}_high", [high for _, high in ends]
