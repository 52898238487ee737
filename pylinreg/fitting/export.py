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
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb, floor, log, prod

from pylinreg.exact.columns import NOISE, floats
from pylinreg.exact.decimals import log_of
from pylinreg.exact.solution import Relation, Solution
from pylinreg.support.design import Recipe
from pylinreg.support.errors import InputError
from pylinreg.support.report import literal

MAX_TERMS = 100_000
_ISO = """_s = str({0})
_most = [0, 31, 28 + (int(_s[:4]) % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
if _s[4:5] != "-" or not 0 < int(_s[8:10] or 1) <= (_most + [0] * 87)[int(_s[5:7])]:
    raise ValueError("{0} must be an ISO date, such as 2020-12-31")"""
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
    for name in filter(dates.__contains__, encoder.inputs):
        if re.match("%Y.*%d.*%m", dates[name][0]):
            raise InputError("exported source reads only ISO dates; convert them first")
        body += _ISO.format(arguments[encoder.inputs.index(name)]).splitlines()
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


def _guard(solution: Solution, relation: Relation, sources: Sequence[str]) -> list[str]:
    """Lines that refuse a row which breaks the relation of a dropped column."""
    recipes = ((), *solution.moments.encoder.recipes)
    parts = []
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
        expansions = (_binomial(j, k, centres.get(j, 0)) for j, k in recipe)
        for choice in product(*expansions):
            powers = tuple((j, k) for j, k, _ in choice if k)
            terms[powers] += Fraction(w) * prod(factor for _, _, factor in choice)
    return terms


def _binomial(j: int, power: int, centre: float) -> Iterator[tuple[int, int, Fraction]]:
    """The terms of (centre + d) to a power: which d, its power, and its factor."""
    for k in range(power + 1) if centre else [power]:
        yield j, k, comb(power, k) * Fraction(centre) ** (power - k)
