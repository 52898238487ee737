"""The sums for a formula, from frames that come one by one.

A category's reference is not known until its last level has come. So we sum with a
stand-in, the *base*, and give each other level an indicator when it turns up: until
then that column was 0. If the base is not the reference in the end, its own indicator
is 1 less all the others. Every column is thus a sum or difference of those that we have
summed, and its sums are the same sums and differences of theirs.
"""

from __future__ import annotations

from collections import Counter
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
from pylinreg.tables.builder import Builder
from pylinreg.tables.coding import (
    Indicator,
    Ingredients,
    Part,
    parts_of,
    recipe_of,
    work_out,
)
from pylinreg.tables.formula import TOO_WIDE, Factor

_Mix = dict[int, int]  # a factor for each of some columns of the sums; 0 is the ones
_ONE = Part("")
_MOST = 2 * MAX_COLUMNS  # some columns are needed only here


def sum_frames(builder: Builder, tables: Iterable[Any]) -> Moments:
    """The moments of the formula's columns, on the rows of all the tables."""
    found: Ingredients = {}
    places: dict[Recipe, int] = {(): 0}
    total: Any = None
    bases: dict[str, Any] = {}
    others = None
    for frame in builder.frames(tables):
        levels = builder.levels()
        bases = bases or {name: values[0] for name, values in levels.items()}
        latest = {
            name: [Part("", (), Indicator(name, x)) for x in values if x != bases[name]]
            for name, values in levels.items()
        }
        for term in builder.formula.terms if latest != others else ():
            for column in product(*(_summed(factor, latest) for factor in term)):
                if places.setdefault(recipe_of(column, found), len(places)) > _MOST:
                    raise FormulaError(TOO_WIDE)
        others, recipes = latest, list(places)[1:]
        values = [work_out(x, frame, builder.memory) for _, x in found.values()]
        names = Encoder(map(str, recipes))
        X = Design(multiply_out(values, recipes), names, frame.positions)
        part = Moments(Data(X, builder.response(frame), frame.weights))
        total = part if total is None else _add(total, part)
    encoder, mixes = builder.encoder(), []
    for column in encoder.columns:
        mix: Counter[int] = Counter()
        for choice in product(*(_from_base(part, bases, latest) for part in column)):
            parts, signs = zip(*choice)
            mix[places[recipe_of(parts, found)]] += prod(signs)
        mixes.append(dict(mix))
    return _mixed(total, mixes, encoder).copy_with(dropped=builder.dropped)


def _summed(factor: Factor, others: dict[str, list[Part]]) -> list[Part]:
    """The columns of a factor that are summed."""
    if factor.variable in others:
        return [_ONE, *others[factor.variable]]
    parts = parts_of(factor, {})
    return [_ONE, parts[1]] if factor.logical else parts


def _from_base(
    part: Part, bases: dict[str, Any], others: dict[str, list[Part]]
) -> list[tuple[Part, int]]:
    """A factor's column, as signed columns of those that were summed."""
    if part.indicator and part.indicator.level == bases[part.indicator.variable]:
        return [(_ONE, 1), *((other, -1) for other in others[part.indicator.variable])]
    if part.is_reference and not part.indicator:  # a comparison's "not (...)"
        [(false, _)] = part.powers
        return [(_ONE, 1), (Part("", ((false.parts[0].parts[0], 1),)), -1)]
    return [(part, 1)]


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
