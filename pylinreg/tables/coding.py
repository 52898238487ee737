"""From terms to columns, and how a category becomes numbers.

A town cannot be multiplied by a coefficient, but the question "is it Lakeside?" can,
as a column of 0 and 1: an *indicator*. With an indicator for every town the columns
would add up to the intercept's. So one town, the *reference*, goes without. The
intercept then speaks for it, and each other coefficient is a difference from it.

The general rule is R's. In a term, a category leaves out its reference if the rest of
the term is already covered by an earlier one, taking the terms in order of size. With
no intercept, the first category keeps all its levels.

An interaction has a column for each combination of its factors' columns.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product, repeat
from math import prod
from operator import eq
from typing import Any, NamedTuple

from pylinreg.exact.columns import ExactColumn
from pylinreg.fitting.basis import multiply_out
from pylinreg.support.design import Column, Design, Encoder, Recipe, Term, check_width
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.report import literal
from pylinreg.support.values import listing
from pylinreg.tables.arithmetic import Calculator
from pylinreg.tables.formula import Factor, Formula, Powers, label_of, merge_powers
from pylinreg.tables.frame import Frame, as_table
from pylinreg.tables.syntax import Node, show

Levels = Mapping[str, Sequence[Any]]  # of each categorical column, in order


class _Indicator(NamedTuple):
    variable: str
    level: Any


class _Part(NamedTuple):
    """One of a factor's columns."""

    label: str
    powers: Powers = ()
    indicator: _Indicator | None = None


class FormulaEncoder(Encoder):
    """Builds a formula's columns. With `every_level`, no reference is left out.

    >>> formula = Formula("y ~ x*g", ["x", "g", "y"])
    >>> encoder = FormulaEncoder(formula, {"g": ["a", "b"]})
    >>> encoder.names
    ('x', 'g[b]', 'x:g[b]')
    >>> list(encoder.encode({"g": ["a", "b"], "x": [5, 7]}))
    [(5, False, 0), (7, True, 7)]
    """

    ingredients: tuple[Node | _Indicator, ...]

    def __init__(
        self, formula: Formula, levels: Levels, every_level: bool = False
    ) -> None:
        coded = _coding(formula, levels)
        sizes = (prod(_size(f, levels, full) for f, full in term) for term in coded)
        check_width(sum(sizes), "the expanded formula")
        parts = [
            [_parts(f, levels, full or every_level) for f, full in t] for t in coded
        ]
        widths = [prod(map(len, term)) for term in parts]
        columns = [c[::-1] for term in parts for c in product(*term[::-1])]
        super().__init__(_distinct(":".join(part.label for part in c) for c in columns))
        found: dict[object, tuple[int, Any]] = {}
        self._set(
            recipes=tuple(_recipe(column, found) for column in columns),
            ingredients=tuple(ingredient for _, ingredient in found.values()),
            terms=tuple(map(_describe, formula.terms, widths)),
            inputs=tuple(formula.inputs()),
            levels=tuple((name, tuple(values)) for name, values in levels.items()),
            intercept=formula.intercept,
            response=label_of(formula.response) if formula.response else "y",
            formula=formula.tidy,
        )

    def design(self, frame: Frame) -> Design:
        """The columns for a frame's rows."""
        calculator = Calculator(frame.columns, len(frame.rows), frame.place)
        ingredients = [
            calculator.value(x) if isinstance(x, Node) else _indicate(frame, x)
            for x in self.ingredients
        ]
        columns = multiply_out(ingredients, self.recipes)
        inputs = (frame.columns[name] for name in self.inputs)
        X = Design(columns, self, frame.rows, inputs)
        return X.copy_with(
            given=frame.given, dropped=frame.dropped, labels=frame.labels
        )

    def frame(self, new: Any, **options: Any) -> Frame:
        """New rows, checked against the levels that the model knows."""
        frame = Frame(as_table(new), self.inputs, forced=dict(self.levels), **options)
        for name, known in self.levels:
            if unseen := set(frame.columns[name]) - set(known):
                i, level = next(
                    p for p in enumerate(frame.columns[name]) if p[1] in unseen
                )
                raise InputError(
                    f"column {name!r} has the level {level!r} in {frame.place(i)}, but "
                    f"the model only knows {listing(map(repr, known))}"
                )
        return frame

    def _build(self, new: Any) -> Design:
        if (
            len(self.inputs) == 1
            and isinstance(new, (list, tuple, range))
            and not any(isinstance(row, Mapping) for row in new)
        ):
            new = {
                self.inputs[0]: new
            }  # with one input, its name can go without saying
        return self.design(self.frame(new))

    def sources(self, arguments: Sequence[str]) -> list[str]:
        """Python source for each ingredient, given a variable for each input."""
        variable = dict(zip(self.inputs, arguments)).__getitem__
        return [
            show(x, variable)
            if isinstance(x, Node)
            else f"({variable(x.variable)} == {literal(x.level)})"
            for x in self.ingredients
        ]


def _indicate(frame: Frame, indicator: _Indicator) -> Column:
    return ExactColumn(
        map(eq, frame.columns[indicator.variable], repeat(indicator.level))
    )


def _coding(formula: Formula, levels: Levels) -> list[list[tuple[Factor, bool]]]:
    """Each term's factors, and whether each, if a category, keeps all its levels."""
    coded: list[list[tuple[Factor, bool]]] = [[] for _ in formula.terms]
    earlier: list[frozenset[str]] = [frozenset()]
    needs_constant = not formula.intercept
    for k, term in sorted(enumerate(formula.terms), key=lambda pair: len(pair[1])):
        names = frozenset(factor.name for factor in term)
        for factor in term:
            full, rest = True, names - {factor.name}
            if factor.variable in levels:
                full = needs_constant or not any(rest <= other for other in earlier)
                needs_constant = False
            coded[k].append((factor, full))
        earlier.append(names)
    return coded


def _size(factor: Factor, levels: Levels, full: bool) -> int:
    return len(levels.get(factor.variable or "", factor.columns)) - (not full)


def _parts(factor: Factor, levels: Levels, full: bool) -> list[_Part]:
    name = factor.variable
    if name is None or name not in levels:
        return [_Part(*column) for column in factor.columns]
    chosen = list(levels[name])
    if not full:
        chosen.remove(_reference(factor, chosen))
    return [_Part(f"{name}[{level_name(x)}]", (), _Indicator(name, x)) for x in chosen]


def _reference(factor: Factor, levels: Sequence[Any]) -> Any:
    if len(levels) < 2:
        raise InputError(
            f"column {factor.variable!r} is constant: its only level is {levels[0]!r}; "
            "remove it from the formula"
        )
    if factor.reference is None:
        return levels[0]
    for level in levels:
        if level_name(level) == level_name(factor.reference):
            return level
    raise FormulaError(
        f"column {factor.variable!r} has no level {level_name(factor.reference)!r}; "
        f"choose from {listing(map(repr, levels))}"
    )


def level_name(level: Any) -> str:
    """How a level is labelled.

    >>> level_name("red"), level_name(2.0), level_name(2.5)
    ('red', '2', '2.5')
    """
    if isinstance(level, (str, bool)):
        return str(level)
    return literal(level)


def _recipe(column: Iterable[_Part], found: dict[object, tuple[int, Any]]) -> Recipe:
    """A column's recipe. An ingredient that is new is numbered and added to `found`."""
    powers = merge_powers(part.powers for part in column)
    uses: list[Any] = [(show(node), node, k) for node, k in powers]
    uses += [(p.indicator, p.indicator, 1) for p in column if p.indicator]
    pairs = ((found.setdefault(key, (len(found), x))[0], k) for key, x, k in uses)
    return tuple(sorted(pairs))


def _describe(term: Sequence[Factor], width: int) -> Term:
    names = [factor.name for factor in term]
    return Term(":".join(names), width, frozenset(names))


def _distinct(names: Iterable[str]) -> list[str]:
    names = list(names)
    for name, uses in Counter(names).most_common(1):
        if uses > 1:
            raise FormulaError(
                f"two terms give the column {name!r}; remove one of them"
            )
    return names
