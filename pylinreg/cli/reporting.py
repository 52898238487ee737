"""The `fit` command: print a model, and the answers to questions about it."""

from __future__ import annotations

from argparse import Namespace
from collections import namedtuple
from collections.abc import Iterator
from functools import partial
from typing import Any

import pylinreg as plr
from pylinreg.cli.files import protect
from pylinreg.cli.fitting import Job
from pylinreg.cli.options import DESCENTS, QUESTIONS, STATISTICAL, given, in_our_words
from pylinreg.support.errors import InputError
from pylinreg.support.report import Listing


def run_fit(options: Namespace) -> None:
    """Fit, and print the results in the chosen format."""
    _check(options)
    protect([options.file], options.plot, options.save)
    fit, *others = fits = Job(options, options.formula).models()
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
