"""Saved models: a fit's exact sums as JSON, in the format of docs/saved-models.md.

Loading solves the sums again, and checks that this gives what the file says.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from math import inf
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import exact, floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.exact.within import GroupMoments, GroupSolution
from pylinreg.fitting.absorbed import GroupFit
from pylinreg.fitting.ascent import Point
from pylinreg.fitting.basis import MAX_DEGREE, Basis
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.likelihood import LikelihoodFit, fit_constant
from pylinreg.fitting.robust import Sandwich
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.support.design import MAX_COLUMNS, Encoder
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data
from pylinreg.support.values import check_whole
from pylinreg.support.writing import write_whole
from pylinreg.tables.coding import FormulaEncoder
from pylinreg.tables.formula import Formula

FORMAT, VERSION = "pylinreg model", 1
MAX_BYTES, MAX_ITEMS, MAX_DIGITS = 200_000_000, 2_500_000, 4000
_TOO_BIG = f"it is over {MAX_BYTES:,} bytes, or {MAX_ITEMS:,} items"
_Json = dict[str, Any]
_NUMBER = re.compile(r"-?[0-9.]+(/[0-9]+|E[-+][0-9]{1,5})?|NaN")


def save(fit: Fit, path: str | os.PathLike[str]) -> None:
    """What `Fit.save` calls."""
    model = _describe(fit)
    whole = {"format": FORMAT, "version": VERSION, "sha256": _digest(model)}
    text = json.dumps({**whole, "model": model}, indent=1) + "\n"
    if len(text) > MAX_BYTES or text.count(",") > MAX_ITEMS:
        raise InputError(f"this model cannot be saved: {_TOO_BIG}")
    write_whole(path, text)


def load(path: str | os.PathLike[str]) -> Fit:
    """A model that `fit.save` wrote. It has all that needs no rows.

    >>> from tempfile import TemporaryDirectory
    >>> from pylinreg import ols
    >>> with TemporaryDirectory() as folder:
    ...     ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).save(f"{folder}/line.json")
    ...     load(f"{folder}/line.json").predict([10])
    (11.4,)
    """
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f"give the name of a file to load, not {path!r}")
    problem = "it is not a whole file from save()"
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size or MAX_BYTES  # a pipe has none
            if size > MAX_BYTES or (data := file.read(size)).count(b",") > MAX_ITEMS:
                raise OSError(_TOO_BIG)
        whole = json.loads(data.decode("utf-8-sig"), parse_int=lambda x: int(_short(x)))
        if whole["format"] == FORMAT and whole["version"] > VERSION:
            raise OSError("it is from a newer pylinreg; upgrade to read it")
        if whole["format"] == FORMAT and whole["version"] == VERSION:
            problem = "it is damaged, or has been edited; save the model again"
            model = whole["model"]
            fit = _rebuild(model) if _digest(model) == whole["sha256"] else None
            if fit and _digest(_describe(fit)) == whole["sha256"]:
                return fit
    except OSError as error:
        problem = error.strerror or str(error)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        pass
    except RecursionError:
        problem = "it is nested too deeply"
    raise InputError(f"cannot load {os.fsdecode(path)!r}: {problem}")


def _digest(model: _Json) -> str:
    text = json.dumps(model, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return sha256(text.encode()).hexdigest()


def _short(text: str) -> str:
    if len(text) > MAX_DIGITS or not _NUMBER.fullmatch(text):
        raise ValueError(text[:20])
    return text


def _text(numbers: Iterable[Any]) -> str:
    """Exact numbers, as one line."""
    try:
        return " ".join(_short(str(x)) for x in numbers)
    except ValueError:
        raise InputError(
            f"this model cannot be saved: a sum has over {MAX_DIGITS:,} digits; "
            "change the units of the data, or use lower powers"
        ) from None


def _numbers(text: str, count: int, kind: Any = Fraction) -> Vector:
    words = text.split(" ", count)
    if len(words) != count or (kind is Fraction and "E" in text):
        raise ValueError(count)
    return Vector(map(kind, map(_short, words)))


def _lower(table: Matrix) -> list[str]:
    return [_text(row[:k]) for k, row in enumerate(table, 1)]


def _symmetric(lines: list[str], size: int, kind: Any) -> Matrix:
    return Matrix.symmetric([_numbers(lines[k], k + 1, kind) for k in range(size)])


def _describe(fit: Any) -> _Json:
    model: _Json = {
        "coefficients": dict(zip(fit.names, floats(fit.solution.coefficients))),
        "level": fit.level,
        **_describe_sums(fit.moments.whole, fit.held_data),
    }
    if (errors := fit.uncertainty).robust:
        reason = errors.reason
        if fit.held_data and fit.data.X.row_names and "leverage 1" in reason:
            reason = "the fit passes exactly through some rows (leverage 1)"
        model["errors"] = {
            "label": errors.label,
            "df": errors.df,
            "independent": errors.independent,
            "clusters": None if errors.rank == inf else errors.rank + 1,
            "undefined": reason,
            "filling": _lower(errors.filling),
            "blind": sorted(map(_text, errors.blind)),
        }
    if isinstance(fit, GroupFit):
        model["groups"] = {"totals": list(map(_text, fit.solution.moments.totals))}
        if errors.robust:
            model["groups"]["covariances"] = list(map(_text, fit.spreads))
    if isinstance(fit, LikelihoodFit):
        model["likelihood"] = {"known_sigma": fit.known_sigma}
    if isinstance(fit, ScaleFit):
        model["scale"] = {
            **_describe_sums(fit.scale_solution.moments),
            "coefficients": dict(zip(fit.scale_names, fit.scale_coefficients)),
            "relative": _text(fit.scale_factors),
            "sigma": fit.sigma,
            "log_likelihood": fit.climb[-1].log_likelihood,
            "likelihood_ratio": fit.scale_test.statistic,
            "shared_inputs": fit.shared_inputs,
            "own_weights": fit.has_weights,
        }
    return model


def _rebuild(model: _Json) -> Fit:
    sums = _rebuild_sums(model)
    fit: Fit
    if isinstance(sums.encoder, FormulaEncoder) and sums.encoder.parsed.group:
        G, groups = len(sums.encoder.levels[-1][1]), model["groups"]
        totals = [exact(_numbers(line, G)) for line in groups["totals"]]
        fit = GroupFit(GroupSolution(GroupMoments(sums, totals), "drop"), None)
        if "errors" in model:
            lines, size = groups["covariances"], len(fit.names) + 1
            spreads = [_numbers(lines[g], size, Decimal) for g in range(G)]
            fit = fit.copy_with(held_spreads=spreads)
    else:
        fit = Fit.from_moments(sums, "drop")
    if "likelihood" in model:
        fit = fit_constant(fit, "closed", model["likelihood"]["known_sigma"])
    if scale := model.get("scale"):
        of_Z = Solution(_rebuild_sums(scale), "drop")
        g = [float(scale["coefficients"][name]) for name in of_Z.names]
        sigma, height = float(scale["sigma"]), float(scale["log_likelihood"])
        places = {j: j for j in [None, *range(len(sums.encoder.inputs))]}
        fit = ScaleFit(fit, of_Z, g, float(scale["likelihood_ratio"])).copy_with(
            scale_factors=tuple(_numbers(scale["relative"], len(g), Decimal)),
            shared_inputs={n: places[j] for n, j in scale["shared_inputs"].items()},
            has_weights=bool(scale["own_weights"]),
            climb=(Point(fit.coefficients, sigma, height),),
        )
    if errors := model.get("errors"):
        p, clusters = len(fit.names), errors["clusters"]
        filling = _symmetric(errors["filling"], p, Decimal)
        sandwich = Sandwich(fit.solution, filling, str(errors["label"])).copy_with(
            df=check_whole(errors["df"], "df", 0, fit.n),
            independent=bool(errors["independent"]),
            rank=inf if clusters is None else int(clusters) - 1,
            reason=str(errors["undefined"]),
            blind=tuple(_numbers(line, p, Decimal) for line in errors["blind"]),
        )
        fit = fit.copy_with(uncertainty=sandwich)
    return fit.at_level(model["level"])


def _describe_sums(sums: Moments, data: Data | None = None) -> _Json:
    encoder: Any = sums.encoder
    if data and encoder.formula:
        encoder = encoder.copy_with(means=encoder.means_of(data.X))
    return {
        "columns": _describe_columns(encoder, sums.rows),
        "rows": sums.rows,
        "dropped_rows": sums.dropped,
        "log_weights": _text([sums.log_weights]) if sums.weighted else None,
        "rounding": list(map(int, sums.rounded)),
        "sums": _lower(sums.matrix),
    }


def _rebuild_sums(model: _Json) -> Moments:
    encoder, logs = _rebuild_columns(model["columns"]), model["log_weights"]
    size = check_whole(len(encoder.names), "columns", 0, MAX_COLUMNS) + 2
    return Moments.__new__(Moments).copy_with(
        encoder=encoder,
        matrix=_symmetric(model["sums"], size, Fraction),
        rows=check_whole(model["rows"], "rows", 1, 1e18),
        dropped=check_whole(model["dropped_rows"], "rows", 0),
        weighted=logs is not None,
        log_weights=_numbers(logs or "0", 1)[0],
        rounded=tuple(abs(int(model["rounding"][k])) for k in range(size)),
    )


def _describe_columns(encoder: Encoder, rows: int) -> _Json:
    found = {key: getattr(encoder, key) for key in ("names", "intercept", "response")}
    if isinstance(encoder, FormulaEncoder):
        formula = encoder.parsed
        return found | {
            "formula": formula.text,
            "table": list(formula.names.written),
            "not_in_dot": formula.unlisted[1:],
            "levels": {
                name: list(map(_describe_level, known))
                for name, known in encoder.levels
                if name not in encoder.compared or 2 * len(known) <= rows  # not an ID
            },
            "measured": {call: _text(pair) for call, pair in encoder.memory.items()},
            "means": {name: _text([x]) for name, x in encoder.means.items()},
            "dates": encoder.dates,
            "where": encoder.where,
            "weights": encoder.weights,
            "decimal_mark": encoder.mark,
        }
    if type(encoder) is Encoder:
        return found | {"inputs": encoder.inputs, "named": encoder.named}
    if isinstance(encoder, Basis) and not encoder.functions:
        inner = _describe_columns(encoder.inner, rows)
        return found | {"powers": encoder.recipes, "of": inner}
    raise InputError(
        "a basis of your own functions cannot be saved, since a file holds no code; "
        "write the model as a formula, or make its columns before you fit"
    )


def _describe_level(x: Any) -> object:
    return x if isinstance(x, (str, int, float)) else [_text([Fraction(x)])]


def _level(saved: Any) -> object:
    return _numbers(saved[0], 1)[0] if type(saved) is list else saved


def _rebuild_columns(saved: _Json) -> Encoder:
    names = list(map(str, saved["names"]))
    encoder: Encoder
    if "formula" in saved:
        text, table = saved["formula"], map(str, saved["table"])
        levels = {n: [*{_level(x): 0 for x in v}] for n, v in saved["levels"].items()}
        memory: Any = {c: (*_numbers(x, 2),) for c, x in saved["measured"].items()}
        formula = Formula(text, table, saved["not_in_dot"])
        dates = {name: tuple(map(str, forms)) for name, forms in saved["dates"].items()}
        encoder = FormulaEncoder(formula, levels, memory, dates).copy_with(
            means={n: _numbers(x, 1)[0] for n, x in saved["means"].items()},
            where=str(saved["where"]),
            weights=saved["weights"] and str(saved["weights"]),
            mark={x: x for x in (None, "", ".", ",")}[saved["decimal_mark"]],
        )
    elif "powers" in saved:
        inner = _rebuild_columns(saved["of"])
        places, powers = range(len(inner.names)), range(MAX_DEGREE + 1)
        recipes = [tuple((places[j], powers[k]) for j, k in r) for r in saved["powers"]]
        encoder = Basis(inner, names, recipes, ())
    else:
        encoder = Encoder(names, bool(saved["named"]))
        encoder = encoder.copy_with(inputs=tuple(map(str, saved["inputs"])))
    intercept, response = bool(saved["intercept"]), str(saved["response"])
    return encoder.copy_with(intercept=intercept, response=response)
