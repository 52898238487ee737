"""A fitted model as the source of a plain Python function.

Writing out the coefficients as they stand would lose digits: in a cubic in years,
terms near 10⁹ must cancel down to a result near 1. So an ingredient that lies far
from 0 is measured from a typical value c instead. Put (c + d) for it, multiply out
with the binomial theorem in exact arithmetic, and the cancelling happens here, once,
rather than in the user's floats.

The source uses only `math`, and runs on MicroPython, Jython and Python 2 as well.
"""

from __future__ import annotations

import keyword
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import comb, floor, log, prod

from pylinreg.exact.columns import NOISE, floats
from pylinreg.exact.decimals import log_of
from pylinreg.exact.solution import Relation, Solution
from pylinreg.support.design import Recipe
from pylinreg.support.errors import InputError
from pylinreg.support.report import literal
from pylinreg.tables.arithmetic import MEASURED, Memory, fixed_day, readings
from pylinreg.tables.syntax import LOGIC, Node, join, show

MAX_TERMS = 100_000
_DAYS = """def _days(date, name):  # since 1970-01-01
    s = str(date)
    y, m, d = int(s[:4]), int(s[5:7]), int(s[8:10] or 1)
    most = [31, 28 + (y % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if s[4:5] != "-" or not (0 < m < 13 and 0 < d <= most[m - 1]):
        raise ValueError(name + " must be an ISO date, such as 2020-12-31")
    y -= m < 3
    d += 365 * y + y // 4 - y // 100 + y // 400 + (153 * ((m + 9) % 12) + 2) // 5
    hours = int(s[11:13] or 0) + int(s[14:16] or 0) / 60.0 + float(s[17:] or 0) / 3600
    return d - 719469 + hours / 24"""
_CALLS = {
    "I": "({})",
    "abs": "abs({})",
    "days": '_days({0}, "{0}")',
    # Small Pythons lack these. The second term restores what 1 + x rounded away.
    "log2": "(math.log({}) / math.log(2))",
    "log1p": "(lambda x: math.log(1.0 + x) - ((1.0 + x) - 1 - x) / (1.0 + x))({})",
}
_TAKEN = re.compile(r"math|float|total|predict|print|exec|ValueError|d\d+|_.*|\d.*|")


def python_source(solution: Solution) -> str:
    """Source that defines `predict`, with one argument for each input of the model.

    >>> from pylinreg import ols
    >>> print(ols([2021, 2022, 2023], [5, 7, 9], names=["year"]).to_python())
    def predict(year):
        # Predicts 'y' from: 'year'
        d0 = year - 2022
        total = 7.0
        total += 2.0 * d0
        return total
    """
    encoder = solution.moments.encoder
    dates, reserved = getattr(encoder, "dates", {}), ["abs", "map", "sum"]
    reserved = reserved * bool(solution.relations) + ["int", "str"] * bool(dates)
    arguments = _identifiers(encoder.inputs, reserved)
    sources = encoder.sources(arguments)
    centres = _centres(solution)
    terms = _multiply_out(solution, centres)
    inputs = f" from: {ascii(list(encoder.inputs))[1:-1]}" * bool(encoder.inputs)
    body = [f"# Predicts {encoder.response!a}{inputs}"]
    for name, levels in encoder.levels:
        if name in getattr(encoder, "compared", ()):  # such text may be unseen
            continue
        argument = arguments[encoder.inputs.index(name)]
        known = f"[{', '.join(map(literal, levels))}]"
        body.append(f"if {argument} not in {known}:")
        body.append(f"    raise ValueError({f'{argument} must be one of {known}'!a})")
    if forms := [dates[name][0] for name in encoder.inputs if name in dates]:
        if any(re.match("%Y.*%d.*%m", form) for form in forms):
            raise InputError("exported source reads only ISO dates; convert them first")
        body += _DAYS.splitlines()
    for relation in solution.relations:
        body += _guard(solution, relation, sources)
    for j in sorted({j for recipe in terms for j, _ in recipe}):
        shift = f" {'-+'[centres[j] < 0]} {abs(centres[j])!r}" if j in centres else ""
        body.append(f"d{j} = {sources[j]}{shift}")
    values = dict(zip(terms, floats(list(terms.values()))))
    body.append(f"total = {values.pop((), 0.0)!r}")
    for recipe, value in values.items():
        powers = (f"d{j} ** {k}" if k > 1 else f"d{j}" for j, k in recipe)
        body.append(f"total += {' * '.join([repr(value), *powers])}")
    head = ["import math", "", ""] if "math." in "".join(sources) else []
    head.append(f"def predict({', '.join(arguments)}):")
    return "\n".join([*head, *(f"    {line}" for line in [*body, "return total"])])


def source(node: Node, variables: Mapping[str, str], memory: Memory) -> str:
    """A tree as Python, given the variable for each column."""
    kind, value = node.kind, node.value
    if kind == "name":
        return variables[value]
    if kind == "number":
        return value.lstrip("0") or "0" if value.isdigit() else value
    if kind == "comparison" and "text" in (part.kind for part in node.parts):
        name, text = (part.value for part in sorted(node.parts))
        test = "in" if value == "==" else "not in"
        return f"({variables[name]} {test} [{', '.join(map(literal, readings(text)))}])"
    if kind == "call" and node.parts[0].kind == "text":
        return repr(fixed_day(node))
    inner = node.parts[:1] if kind == "call" else node.parts
    parts = [source(part, variables, memory) for part in inner]
    if kind == "call" and value in MEASURED:
        mean, unit = map(float, memory[show(node)])
        return f"((({parts[0]}) - {mean!r}) / {unit!r})"
    if kind == "call":
        return _CALLS.get(value, f"math.{value}({{}})").format(parts[0])
    if kind == "power":
        return " ** ".join(parts)
    for k, (symbol, _) in enumerate(node.steps(), 1):
        parts[k] = f"float({parts[k]})" if symbol == "/" else parts[k]  # for Python 2
    return f"({join(node, parts)})" if kind in LOGIC else join(node, parts)


def _guard(solution: Solution, relation: Relation, sources: Sequence[str]) -> list[str]:
    """Lines that refuse a row which breaks the relation of a dropped column."""
    recipes, parts = ((), *solution.moments.encoder.recipes), []
    for k, factor in relation.factors.items():
        powers = (f"({sources[j]})" + f" ** {n}" * (n > 1) for j, n in recipes[k])
        parts.append(" * ".join([repr(float(factor)), *powers]))
    rounded = max(8, *(2 * solution.moments.rounded[k] for k in relation.factors))
    room = f"{float(NOISE * rounded):.1e} * sum(map(abs, _parts))"
    message = f"the data cannot settle this row: in the fitted rows {relation.reason}"
    return [
        f"_parts = [{', '.join(parts)}]",
        f"if abs(sum(_parts)) > {room} + {2 * float(relation.slack):.1e}:",
        f"    raise ValueError({message!a})",
    ]


def _identifiers(names: Sequence[str], reserved: Sequence[str]) -> list[str]:
    chosen: dict[str, None] = {}
    for name in names:
        word = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        if keyword.iskeyword(word) or word in reserved or _TAKEN.fullmatch(word):
            word = "x_" + word
        while word in chosen:
            word += "_"
        chosen[word] = None
    return list(chosen)


def _centres(solution: Solution) -> dict[int, float]:
    """A round, typical value for each ingredient that lies far from 0.

    The sums give an average of x wherever both some m and m x are columns.
    """
    sums = solution.moments.matrix
    recipes = ((), *solution.moments.encoder.recipes)
    position = {recipe: k for k, recipe in enumerate(recipes)}
    seen, centres = set(), {}
    for b, recipe in enumerate(recipes):
        for j, _ in recipe:
            lowered = tuple((i, k - (i == j)) for i, k in recipe if k - (i == j))
            a = position.get(lowered)
            if j in seen or a is None or not sums[a, a]:
                continue
            seen.add(j)
            mean = sums[a, b] / sums[a, a]
            variance = sums[b, b] / sums[a, a] - mean**2
            if mean**2 > 4 * variance > 0:
                places = -floor(log_of(variance) / log(100) + 0.5)
                centre = round(mean, places)
                centres[j] = float(centre) if places > 0 else int(centre)
    return centres


def _multiply_out(
    solution: Solution, centres: dict[int, float]
) -> dict[Recipe, Fraction]:
    recipes = [((), *solution.moments.encoder.recipes)[k] for k in solution.kept]
    size = sum(prod(k + 1 for j, k in recipe if j in centres) for recipe in recipes)
    if size > MAX_TERMS:
        raise InputError(
            f"the source would have {size:,} terms, and the limit is {MAX_TERMS:,}; "
            "use lower powers or shorter interactions"
        )
    terms: dict[Recipe, Fraction] = defaultdict(Fraction)
    for recipe, w in zip(recipes, solution.coefficients):
        powers = (range(k + 1) if j in centres else [k] for j, k in recipe)
        for choice in product(*powers):
            term = Fraction(w)
            for (j, k), i in zip(recipe, choice):  # the term of (c + d)^k that has d^i
                term *= comb(k, i) * Fraction(centres.get(j, 0)) ** (k - i)
            terms[tuple((j, i) for (j, _), i in zip(recipe, choice) if i)] += term
    return terms
