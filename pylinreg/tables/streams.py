"""The sums for a formula, from frames that come one by one.

A category's reference is not known until its last level has come. So we sum with a
stand-in, the *base*, and give each other level an indicator when it turns up: until
then that column was 0. If the base is not the reference in the end, its own indicator
is 1 less all the others. Every column is thus a sum or difference of those that we have
summed, and its sums are the same sums and differences of theirs.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.exact.columns import combine, exact
from pylinreg.exact.moments import Moments
from pylinreg.fitting.basis import multiply_out
from pylinreg.support.design import MAX_COLUMNS, Design, Encoder, Recipe
from pylinreg.support.errors import FormulaError
from pylinreg.support.inputs import Data
from pylinreg.tables.arithmetic import total_of
from pylinreg.tables.builder import Builder
from pylinreg.tables.coding import Ingredients, Part, parts_of, recipe_of, work_out
from pylinreg.tables.formula import TOO_WIDE, Factor

_Mix = dict[int, int]  # a factor for each of some columns of the sums; 0 is the ones
_Bases = dict[object, list[tuple[Part, int]]]  # each as signed columns that are summed
_ONE = Part("")
_MOST = 2 * MAX_COLUMNS  # some columns are needed only here


def sum_frames(builder: Builder, tables: Iterable[Any]) -> Moments:
    """The moments of the formula's columns, on the rows of all the tables."""
    found: Ingredients = {}
    places: dict[Recipe, int] = {(): 0}
    total: Any = None
    levels: dict[
        str, list[Any]
    ] = {}  # in the order of their coming, so the first is the base
    bases: _Bases = {}
    totals: dict[str, Fraction] = defaultdict(Fraction)
    for frame in builder.frames(tables):
        pairs, known = builder.levels().items(), levels
        levels = {n: [*dict.fromkeys([*known.get(n, ()), *new])] for n, new in pairs}
        for term in builder.formula.terms if total is None or levels != known else ():
            for column in product(*(_summed(f, levels, bases) for f in term)):
                if places.setdefault(recipe_of(column, found), len(places)) > _MOST:
                    raise FormulaError(TOO_WIDE)
        recipes = list(places)[1:]
        values = [work_out(x, frame, builder.memory) for _, x in found.values()]
        names = Encoder(map(str, recipes))
        X = Design(multiply_out(values, recipes), names, frame.positions)
        part = Moments(Data(X, builder.response(frame), frame.weights))
        total = part if total is None else _add(total, part)
        for name in _unsummed(builder) if levels else ():
            totals[name] += total_of(frame.columns[name])
    means = {name: x / builder.rows for name, x in totals.items()}
    encoder, mixes = builder.encoder().copy_with(means=means), []
    for column in encoder.columns:
        mix: Counter[int] = Counter()
        signed = (bases.get(p.indicator, [(p, 1)]) for p in column)
        for choice in product(*signed):
            parts, signs = zip(*choice)
            mix[places[recipe_of(parts, found)]] += prod(signs)
        mixes.append(dict(mix))
    return _mixed(total, mixes, encoder).copy_with(dropped=builder.dropped)


def _summed(factor: Factor, levels: dict[str, Any], bases: _Bases) -> list[Part]:
    """The columns of a factor that are summed. A category's base goes in `bases`."""
    base, *others = parts = parts_of(factor._replace(reference=None), levels)
    if not factor.is_category(levels):
        return parts
    bases[base.indicator] = [(_ONE, 1), *((p, -1) for p in others)]
    return [_ONE, *others]


def _unsummed(builder: Builder) -> list[str]:
    """The numeric inputs whose plain means, which `means` needs, the sums will lack."""
    alone = {term[0].variable for term in builder.formula.terms if len(term) == 1}
    names = builder.formula.roles(response=False).keys() - (
        () if builder.weight else alone
    )
    return sorted(n for n in names if builder.roles[n] in ("number", "date"))


def _add(total: Moments, part: Moments) -> Moments:
    """Add a frame's sums, which may have further columns."""
    old, new = len(total.encoder.names), len(part.encoder.names)
    if old < new:
        mixes = [{k: 1} if k <= old else {0: 0} for k in range(1, new + 1)]
        total = _mixed(total, mixes, part.encoder)
    # A frame's rounding counts in proportion to its share of the column.
    rounded = list(total.rounded)
    for k, (r, s) in enumerate(zip(total.rounded, part.rounded)):
        if r != s and (b := part.matrix[k, k]):
            share = b / (total.matrix[k, k] + b)
            rounded[k] = max(1, round(((1 - share) * r * r + share * s * s) ** 0.5))
    return (total + part).copy_with(rounded=tuple(rounded))


def _mixed(moments: Moments, mixes: Sequence[_Mix], encoder: Encoder) -> Moments:
    """The sums for other columns, each a mix of these."""
    mixes = [{0: 1}, *mixes, {-1: 1}]
    rows: list[Sequence[Any]] = [tuple(row) for row in moments.matrix]
    for _ in ("rows", "columns"):
        rows = list(zip(*(_mix(rows, mix) for mix in mixes)))
    rounded = tuple(max(moments.rounded[k] for k in mix) for mix in mixes)
    return moments.copy_with(matrix=Matrix(rows), rounded=rounded, encoder=encoder)


def _mix(rows: Sequence[Sequence[Fraction]], mix: _Mix) -> Sequence[Any]:
    if list(mix.values()) == [1]:
        return rows[min(mix)]
    return list(map(Fraction, combine([exact(rows[k]) for k in mix], mix.values())))
