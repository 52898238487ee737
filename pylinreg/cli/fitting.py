"""The `fit` command.

Features are reached as `plr.name`, which loads only the chapters that a run uses.
"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import pylinreg as plr
from pylinreg.cli.files import chunks_of
from pylinreg.cli.options import DESCENTS
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.tables.formula import Formula, find_column
from pylinreg.tables.models import design, model_data, stream_lm
from pylinreg.tables.reader import Table, join_chunks, match_name

_STATISTICAL = "exact", "likelihood"
_METHODS_FOR = {
    **dict.fromkeys(
        ["weights", "collinear", "level", "diagnostics", "anova"], _STATISTICAL
    ),
    **dict.fromkeys(["robust", "cluster", "lags"], _STATISTICAL),
    **dict.fromkeys(["rate", "epochs", "seed"], DESCENTS),
    "scale": ("likelihood",),
    "batch_size": ("minibatch",),
}


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user has set."""
    values = {name: getattr(options, name, None) for name in names}
    return {k: v for k, v in values.items() if v is not None and v is not False}


def fit_model(options: Namespace) -> Any:
    """Read the file and fit it, as a stream unless something needs the rows.

    >>> from pylinreg.cli.options import parser
    >>> fit_model(parser().parse_args(["fit", "sample:cars", "distance ~ speed"])).n
    50
    """
    for name in _given(options, *_METHODS_FOR):
        if options.method not in _METHODS_FOR[name]:
            methods = " or ".join(_METHODS_FOR[name])
            raise InputError(f"--{name.replace('_', '-')} needs --method {methods}")
    source = _read(options)
    if options.method in DESCENTS:
        X, y, _ = model_data(
            options.formula, join_chunks(source), None, options.missing
        )
        settings = _given(options, "rate", "epochs", "seed", "batch_size")
        return getattr(plr, f"{options.method}_descent")(X, y, **settings)
    if _given(options, "scale", "robust", "cluster", "lags", "diagnostics", "plot"):
        fit = _fit_rows(options, join_chunks(source))
    else:
        settings = _given(options, "weights", "missing", "collinear")
        fit = stream_lm(options.formula, source, **settings)
        if options.method == "likelihood":
            from pylinreg.fitting.likelihood import fit_constant

            fit = fit_constant(fit, "closed", None)
    return fit if options.level is None else fit.at_level(options.level)


def _read(options: Namespace) -> Iterator[Table]:
    """Only the columns that the model needs: stray text in any other does no harm."""
    header: list[str] = []
    text = list(options.text)

    def used(names: list[str]) -> list[str]:
        header.extend(names)
        wanted = Formula(options.formula, names).needs()
        if options.scale is not None:
            wanted += Formula(_scale_formula(options), names).needs()
        wanted += _given(options, "weights").values()
        if options.cluster is not None and not match_name(options.cluster, wanted):
            wanted.append(options.cluster)
            text.append(find_column(options.cluster, names))  # labels, such as 1A
        return [find_column(name, names) for name in wanted]

    for chunk in chunks_of(options.file, options, used, text):
        table = Table({name: chunk.get(name, []) for name in header})  # as in . - id
        table.lines = chunk.lines
        yield table


def _scale_formula(options: Namespace) -> str:
    return f"~ {options.scale.strip().removeprefix('~')}"


def _fit_rows(options: Namespace, table: Table) -> Fit:
    X, y, weights = data = model_data(
        options.formula, table, options.weights, options.missing
    )
    settings = _given(options, "collinear")
    if options.method == "exact":
        fit = Fit.from_data(data, **settings)
    else:
        if options.scale is not None:
            settings["scale"], _ = design(
                _scale_formula(options), table, missing=options.missing
            )
        fit = plr.maximum_likelihood(
            X, y, weights=weights, missing=options.missing, **settings
        )
    if options.cluster is not None:
        return fit.clustered(table[find_column(options.cluster, table)])
    if options.lags is not None:
        return fit.newey_west(options.lags)
    return fit.robust(options.robust) if options.robust else fit


def run_fit(options: Namespace) -> None:
    """Fit, and print the results in the chosen format.

    >>> from pylinreg.cli.options import parser
    >>> arguments = ["fit", "sample:cars", "speed ~ 1", "--format", "python"]
    >>> run_fit(parser().parse_args(arguments))
    def predict():
        # Predicts 'speed'
        total = 15.4
        return total
    """
    if options.plot is not None and not options.plot.lower().endswith(".svg"):
        raise InputError("--plot writes SVG; give a file name that ends in .svg")
    if options.format == "python" and (
        options.method in DESCENTS or _given(options, "anova", "diagnostics")
    ):
        raise InputError(
            "--format python writes only a predict function; use it alone, with "
            "--method exact or likelihood"
        )
    fit = fit_model(options)
    extras: dict[str, Any] = {}
    if options.anova:
        extras["anova"] = plr.anova(fit, options.anova)
    if options.diagnostics:
        diagnosis = plr.diagnose(fit)
        extras.update(diagnostics=diagnosis, rows=diagnosis.rows)
    if options.plot is not None:
        plr.plots.picture_of(fit).save(options.plot)
    if options.format == "json":
        print(_as_json(options, fit, extras))
    elif options.format == "python":
        print(fit.to_python())
    else:
        print(
            "\n\n".join(
                part.summary(options.format) for part in (fit, *extras.values())
            )
        )


def _as_json(options: Namespace, fit: Any, extras: dict[str, Any]) -> str:
    import json

    result = {"formula": options.formula, "method": options.method}
    result.update(terms=fit.term_records(), model=fit.model_record(), notes=fit.notes)
    if options.scale is not None:
        result.update(scale=fit.scale_records(), scale_test=fit.scale_test.record())
    result.update({name: part.records() for name, part in extras.items()})
    return json.dumps(result, indent=2, allow_nan=False)
