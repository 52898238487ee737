"""The `predict` command: fit to one file, and predict each row of another."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from pylinreg.cli.files import chunks_of, write_rows
from pylinreg.cli.fitting import fit_model
from pylinreg.exact.columns import take
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.tables.formula import find_column
from pylinreg.tables.frame import Frame
from pylinreg.tables.reader import Table, match_name


def run_predict(options: Namespace) -> None:
    """Write the new rows' predictors, their predictions, and any intervals.

    >>> from pylinreg.cli.options import parser
    >>> arguments = ["predict", "sample:cars", "distance ~ speed", "sample:cars"]
    >>> run_predict(parser().parse_args(arguments))  # doctest: +ELLIPSIS
    speed,prediction,mean_low,mean_high,prediction_low,prediction_high
    4,-1.849459854...
    """
    if options.file == options.new == "-":
        raise InputError("only one of the two files can be standard input")
    model = fit_model(options)
    encoders = [model.encoder, *([model.scale_encoder] if options.scale else [])]
    inputs = [name for encoder in encoders for name in encoder.inputs]
    levels = chain.from_iterable(encoder.levels for encoder in encoders)
    words = [name for name, known in levels if isinstance(known[0], str)]
    text = words + [name for name in options.keep if not match_name(name, inputs)]

    def columns(names: list[str]) -> list[str]:
        weights = options.weights and match_name(options.weights, names)
        wanted = [*options.keep, *inputs, *filter(None, [weights])]
        return [find_column(name, names) for name in wanted]

    for k, chunk in enumerate(chunks_of(options.new, options, columns, text)):
        keep = _complete(encoders, chunk, options)
        results = dict(_results(model, _cut(chunk, keep), options))
        found = dict(zip(keep, zip(*results.values())))
        blank = [None] * len(results)
        rows = (
            [*(values[i] for values in chunk.values()), *found.get(i, blank)]
            for i in range(len(chunk.lines))
        )
        write_rows(chain([[*chunk, *results]] * (k == 0), rows), sys.stdout)


def _complete(encoders: list[Any], chunk: Table, options: Namespace) -> list[int]:
    """The positions of the rows that have every predictor."""
    frames = [encoder.frame(chunk, missing=options.missing) for encoder in encoders]
    if weights := options.weights and match_name(options.weights, chunk):
        frames.append(Frame(chunk, [weights], missing=options.missing))
    return [row - 1 for row in sorted(set.intersection(*(set(f.rows) for f in frames)))]


def _cut(chunk: Table, positions: list[int]) -> Table:
    table = Table(
        {name: list(take(values, positions)) for name, values in chunk.items()}
    )
    table.lines = take(chunk.lines, positions)
    return table


def _results(
    model: Any, new: Table, options: Namespace
) -> Iterator[tuple[str, Sequence[float]]]:
    yield "prediction", model.predict(new)
    if not isinstance(model, Fit):
        return
    level = 0.95 if options.level is None else options.level
    intervals = {"mean": model.mean_intervals(new, level)}
    weights = options.weights and match_name(options.weights, new)
    if weights or not options.weights:  # the noise of a new row depends on its weight
        each = new[weights] if weights else None
        intervals["prediction"] = model.prediction_intervals(new, level, weights=each)
    for name, ends in intervals.items():
        yield f"{name}_low", [low for low, _ in ends]
        yield f"{name}_high", [high for _, high in ends]
