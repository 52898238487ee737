"""The `fit` command: from a file and flags to models, and to answers about them.

Features are reached as `plr.name`, which loads only the modules that a run uses.
"""

from __future__ import annotations

from argparse import Namespace
from collections import namedtuple
from collections.abc import Iterator
from functools import partial
from typing import Any

import pylinreg as plr
from pylinreg.cli.files import chunks_of, protect
from pylinreg.cli.options import DESCENTS, QUESTIONS, STATISTICAL, given, in_our_words
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.support.report import Listing
from pylinreg.tables.builder import Builder
from pylinreg.tables.formula import Formula
from pylinreg.tables.names import find_column
from pylinreg.tables.reader import Table, join_chunks

_ERRORS = "robust", "cluster", "lags"
_METHODS_FOR = {
    **dict.fromkeys(["collinear", "level", "sigma", *_ERRORS, *QUESTIONS], STATISTICAL),
    **dict.fromkeys(["rate", "epochs", "seed"], DESCENTS),
    "weights": (*STATISTICAL, "huber"),
    "scale": ("likelihood",),
    "batch_size": ("minibatch",),
}
_NEED_ROWS = *_ERRORS, "scale", "diagnostics", "plot", "explain"
_OF_LM = "weights", "where", "labels", "sigma", "missing", "collinear"


def fit_file(options: Namespace, formulas: list[str]) -> list[Any]:
    """Read the file and fit it, as a stream unless something needs the rows."""
    for name in given(options, *_METHODS_FOR):
        if options.method not in _METHODS_FOR[name]:
            methods = " or ".join(_METHODS_FOR[name])
            raise InputError(f"--{name.replace('_', '-')} needs --method {methods}")
    scale = options.scale and f"~ {options.scale.strip().removeprefix('~')}"
    header: list[str] = []

    def used(names: list[str]) -> list[str]:  # the other columns take time to read
        header[:], rows = names, given(options, "weights", "where", "labels")
        texts = filter(None, [*formulas, scale])
        builders = (Builder(t, **rows, response=False, groups=True) for t in texts)
        cluster = [find_column(n, names) for n in given(options, "cluster").values()]
        return [name for builder in builders for name in builder.start(names)] + cluster

    def widened(table: Table) -> Table:  # `. - id` names a column that is not read
        table |= {name: [] for name in header if name not in table}
        return table

    chunks = chunks_of(options.file, options, used, options.text)
    whole = formulas[1:] or "|" in formulas[0] or given(options, *_NEED_ROWS)
    if whole or options.method not in STATISTICAL:
        table = widened(join_chunks(chunks))
        return [_fit(formula, scale, table, options) for formula in formulas]
    tables = (widened(table) for table, _, _ in chunks)
    fit = plr.stream_lm(formulas[0], tables, **given(options, *_OF_LM))
    return [_finished(fit, options)]


def _fit(formula: str, scale: str | None, table: Table, options: Namespace) -> Any:
    if options.cluster is not None and options.missing == "drop":
        _drop_unclustered(table, formula, options)
    if options.method in STATISTICAL and not scale:
        return _finished(plr.lm(formula, table, **given(options, *_OF_LM)), options)
    rows = given(options, "where", "labels", "missing")
    X, y, weights = Builder(formula, options.weights, **rows).whole(table)
    if options.method == "huber":
        return plr.huber_regression(X, y, weights=weights)
    if scale:
        Z, _ = plr.design(scale, table, **rows)
        settings = given(options, "missing", "collinear", "sigma")
        fit = plr.maximum_likelihood(X, y, scale=Z, weights=weights, **settings)
        return _finished(fit, options)
    settings = given(options, "rate", "epochs", "seed", "batch_size")
    return getattr(plr, f"{options.method}_descent")(X, y, **settings)


def _drop_unclustered(table: Table, formula: str, options: Namespace) -> None:
    """A row with no cluster loses its response, so the fit drops it and counts it."""
    cluster = find_column(options.cluster, table)
    groups = table[cluster]
    name = next(iter(Formula(formula, table).roles()), cluster)
    y = table[find_column(name, table)]
    for values in (y, getattr(y, "parsed", y)):
        values[:] = [None if g is None else x for g, x in zip(groups, values)]


def _finished(fit: Fit, options: Namespace) -> Fit:
    """A fit with the sigma, standard errors and level that the flags ask for."""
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


def run_fit(options: Namespace) -> None:
    """Fit, and print the results in the chosen format."""
    _check(options)
    protect([options.file], options.plot, options.save)
    fit, *others = fits = fit_file(options, options.formula)
    answers = list(_answers(fit, options))
    if options.plot is not None:
        plr.plots.picture_of(fit).save(options.plot)
    if options.save is not None:
        fit.save(options.save)
    if options.format == "json":
        import json

        found = list(map(partial(_record, options, answers), options.formula, fits))
        print(json.dumps(found if others else found[0], indent=2, allow_nan=False))
    elif options.format == "python":
        print(fit.to_python())
    else:
        print((plr.side_by_side(*fits) if others else fit).summary(options.format))
        for key, answer in answers:
            text = answer.summary(options.format)
            print(f"\n{in_our_words(text) if key == 'diagnostics' else text}")


def _check(options: Namespace) -> None:
    asked = given(options, *QUESTIONS, "explain")
    python, several = options.format == "python", len(options.formula) > 1
    if options.plot is not None and not options.plot.lower().endswith(".svg"):
        raise InputError("--plot writes SVG; give a file name that ends in .svg")
    if python and (asked or several or options.method not in STATISTICAL):
        raise InputError(
            "--format python writes only a predict function; use it alone, with "
            "--method exact or likelihood"
        )
    if options.save is not None and options.method not in STATISTICAL:
        raise InputError("this fit cannot be saved; use --method exact or likelihood")
    if options.save == "-" or (options.save or "").lower().endswith(".svg"):
        raise InputError("--save writes JSON to a file; give a name such as model.json")
    if several and options.method in DESCENTS:
        raise InputError("a descent takes one formula; give one, in quotes")
    if several and (flags := [*asked, *given(options, "plot", "save")]):
        raise InputError(f"--{flags[0]} is about one model; give one quoted formula")


def _answers(fit: Any, options: Namespace) -> Iterator[tuple[str, Any]]:
    """Each result that a flag asks for, with its key in the JSON."""
    level = given(options, "level")
    if options.anova:
        yield "anova", plr.anova(fit, options.anova)
    if options.diagnostics:
        yield "diagnostics", (diagnosis := plr.diagnose(fit))
        yield "rows", diagnosis.rows
    for text in options.test or ():
        yield "tests", plr.linear_hypothesis(fit, text)
    for text in options.estimate or ():
        yield "estimates", plr.estimate(fit, text, **level)
    if options.means is not None:
        yield "means", plr.means(fit, options.means, **level)
    if options.pairwise is not None:
        yield "pairwise", plr.pairwise(fit, options.pairwise, **level)
    if options.inverse:
        rows = zip(options.inverse, fit.inverse_predict(options.inverse, **level))
        share = f"{100 * level.get('level', 0.95):g}% intervals"
        title = f"Inverse prediction, {share}, where y is {fit.encoder.response}"
        Reading = namedtuple("Reading", "y x low high")
        yield "inverse", Listing(title, (Reading(y, *row) for y, row in rows))
    if options.explain:
        yield "explanation", plr.explain(fit)


def _record(options: Namespace, answers: Any, formula: str, fit: Any) -> object:
    result: dict[str, Any] = {"formula": formula, "method": options.method}
    result.update(terms=fit.term_records(), model=fit.model_record(), notes=fit.notes)
    if options.scale:
        result.update(scale=fit.scale_records(), scale_test=fit.scale_test.record())
    for key, answer in answers:
        if key in ("tests", "estimates"):
            result.setdefault(key, []).append(answer.record())
        else:
            result[key] = str(answer) if key == "explanation" else answer.records()
    return result
