"""From terms to columns, and how a category becomes numbers.

A town cannot be multiplied by a coefficient, but the question "is it Lakeside?" can,
as a column of 0 and 1: an *indicator*. With an indicator for every town the columns
would add up to the intercept's. So one town, the *reference*, goes without. The
intercept then speaks for it, and each other coefficient is a difference from it.

An interaction has a column for each combination of its factors' columns, less those
that would add nothing. Take the terms in order of size. In a combination, ignore the
categories that are at their reference: if an earlier term covers what is left, it goes
without a column. So no order of terms and no choice of reference changes the fit.

True and false are a category too. If one indicator codes them, it has the plain name.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product, repeat
from operator import eq
from typing import Any, NamedTuple, Union

from pylinreg.exact.columns import ExactColumn, take
from pylinreg.fitting.basis import multiply_out
from pylinreg.support.containers import MAX_COLUMNS, named_columns, rows_as_columns
from pylinreg.support.design import Column, Design, Encoder, OwnInputs, Recipe, Term
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.report import literal
from pylinreg.support.values import as_tuple, listing
from pylinreg.tables.arithmetic import Memory, readings, total_of
from pylinreg.tables.formula import TOO_WIDE, Factor, Formula, Powers, merge_powers
from pylinreg.tables.frame import Forms, Frame, Sheet
from pylinreg.tables.names import Roles
from pylinreg.tables.syntax import LOGIC, Node, show

Levels = Mapping[str, Sequence[Any]]  # of each categorical column, in order
_Set = frozenset[str]  # of factors' names


class Indicator(NamedTuple):
    """The column that is 1 where a column or a comparison has one level, or else 0."""

    tree: Node
    level: Any


class Part(NamedTuple):
    """One of a factor's columns."""

    label: str
    powers: Powers = ()
    indicator: Indicator | None = None
    is_reference: bool = False


Ingredients = dict[object, tuple[int, Union[Node, Indicator]]]  # each with its number


class FormulaEncoder(Encoder):
    """Builds a formula's columns, from all that the fitted rows have settled: the
    `levels`, the `memory` of center and scale, and the forms of the `dates`."""

    parsed: Formula
    memory: Memory
    dates: Forms
    columns: list[tuple[Part, ...]]
    ingredients: tuple[Node | Indicator, ...]
    compared: set[str]  # the inputs that are only tested for equality
    weights: str | None = None  # the text that weighted the rows
    mark: str | None = None  # the decimal mark of their file, as in `Table`
    means: Mapping[str, Fraction] = {}  # of numeric inputs, if the rows are not held
    _roles: Roles
    _known: dict[str, set[Any]]  # the levels of each category that has indicators

    def __init__(
        self, formula: Formula, levels: Levels, memory: Memory, dates: Forms
    ) -> None:
        terms = _coded(formula, levels)
        columns = [column for term in terms for column in term]
        super().__init__(":".join(part.label for part in c) for c in columns)
        for twice in (name for name, uses in Counter(self.names).items() if uses > 1):
            raise FormulaError(f"two terms give the column {twice!r}; remove one")
        found: Ingredients = {}
        roles = formula.roles(response=False)
        coded = [name for name in levels if roles.get(name, "compared") != "compared"]
        numbers: Roles = {n: "number" for n in roles if roles[n] in ("bare", "both")}
        pairs = zip(([f.name for f in term] for term in formula.terms), terms)
        self._set(
            recipes=tuple(recipe_of(column, found) for column in columns),
            ingredients=tuple(ingredient for _, ingredient in found.values()),
            terms=tuple(Term(":".join(f), len(c), frozenset(f)) for f, c in pairs),
            inputs=tuple(roles),
            levels=tuple((n, tuple(levels[n])) for n in roles if n in levels),
            intercept=formula.intercept,
            response=formula.label,
            formula=formula.tidy,
            compared={name for name in roles if roles[name] == "compared"},
            _roles={**roles, **numbers, **dict.fromkeys(coded, "C")},
            _known={name: set(levels[name]) for name in coded},
        )
        self._set(parsed=formula, memory=memory, dates=dates, columns=columns)

    @property
    def meaning(self) -> tuple[object, ...]:
        """The names and levels, and what center and scale remember."""
        return (*super().meaning, *sorted(self.memory.items()))

    @property
    def unlisted_margin(self) -> str:
        """What two terms share, though it is no term itself: x in x:a + x:b. Whichever
        comes first gets its columns, so neither can be tested given the other."""
        kinds = [_split(term, dict(self.levels)) for term in self.parsed.terms]
        listed = {*kinds, (frozenset(), frozenset())}
        for (numbers, ours), (others, theirs) in combinations(kinds, 2):
            if numbers == others and (numbers, ours & theirs) not in listed:
                return ":".join(sorted(numbers | ours & theirs))
        return ""

    def means_of(self, X: Design) -> dict[str, Fraction]:
        """The unweighted mean of each input that is a number or a date."""
        pairs = (p for p in zip(self.inputs, X.inputs) if p[0] not in dict(self.levels))
        return {n: total_of(x) / len(x) for n, x in pairs if str not in map(type, x)}

    def design(self, frame: Frame) -> Design:
        """The columns for a frame's rows."""
        values = [work_out(x, frame, self.memory) for x in self.ingredients]
        columns = multiply_out(values, self.recipes)
        inputs = (frame.columns[name] for name in self.inputs)
        given, kept = range(1, len(frame.sheet) + 1), frame.positions
        rows = given if len(kept) == len(given) else take(given, kept)
        X = Design(columns, self, rows, inputs)
        return X.copy_with(given=len(given), dropped=frame.dropped)

    def frame(self, new: Any, missing: str | None = None) -> Frame:
        """New rows, checked against the levels that the model knows."""
        sheet, roles = Sheet(new), self._roles
        for name in filter(roles.__contains__, self.dates):
            if type(new) is OwnInputs and {*map(type, sheet.column(name))} <= {float}:
                roles = {**roles, name: "number"}  # these are days already
        frame = Frame(sheet, roles, self.dates, missing)
        for name, known in self._known.items():
            if not known.issuperset(values := frame.columns[name]):
                frame.columns[name] = self._respelled(name, values, frame)
        return frame

    def _respelled(self, name: str, values: Sequence[Any], frame: Frame) -> list[Any]:
        """The text "4" finds the level 4, and the reverse."""
        known, found = self._known[name], {}
        if cells := frame.cells(name):  # a file's 1.10 must not find the level "1.1"
            pairs = zip(map(str.strip, cells), values)
            values = [c if c in known and frame.spells(c, x) else x for c, x in pairs]
        for value in dict.fromkeys(values):
            guesses = readings(value) if isinstance(value, str) else [level_name(value)]
            found[value] = next(filter(known.__contains__, [value, *guesses]), None)
            if found[value] is None:
                raise InputError(
                    f"column {name!r} has the level {value!r} in "
                    f"{frame.place(values.index(value))}, but the model only knows "
                    f"{listing(map(repr, dict(self.levels)[name]))}"
                )
        return list(map(found.__getitem__, values))

    def _build(self, new: Any) -> Design:
        if len(self.inputs) == 1 and named_columns(new) is None:
            rows = as_tuple(new, "new")  # one input's name can go without saying
            new = rows_as_columns(rows) or {self.inputs[0]: rows}
        return self.design(self.frame(new))

    def sources(self, arguments: Sequence[str]) -> list[str]:
        """Python source for each ingredient, given a variable for each input."""
        from pylinreg.fitting.export import source  # seldom needed

        variables = dict(zip(self.inputs, arguments))
        return [
            source(x, variables, self.memory)
            if isinstance(x, Node)
            else f"({source(x.tree, variables, self.memory)} == {literal(x.level)})"
            for x in self.ingredients
        ]


def recipe_of(column: Sequence[Part], found: Ingredients) -> Recipe:
    """A column's recipe. An ingredient that is new is numbered and added to `found`."""
    powers = merge_powers(part.powers for part in column)
    uses: list[Any] = [(show(node), node, k) for node, k in powers]
    for x in (part.indicator for part in column if part.indicator):
        same = x.tree.kind in LOGIC and x.level  # as the comparison in arithmetic
        uses.append((show(x.tree), x.tree, 1) if same else (x, x, 1))
    pairs = {(found.setdefault(key, (len(found), x))[0], k) for key, x, k in uses}
    return tuple(sorted(pairs))


def work_out(x: Node | Indicator, frame: Frame, memory: Memory) -> Column:
    """An ingredient's value in a frame's rows."""
    value = frame.calculator(memory).value
    if isinstance(x, Node):
        return value(x)
    return ExactColumn(map(eq, value(x.tree), repeat(x.level)))


def _coded(formula: Formula, levels: Levels) -> list[list[tuple[Part, ...]]]:
    """Each term's columns.

    In y ~ a:b the combination of references could go, but it would be a strange
    baseline. It stays, so that the user is told to write 0 + a:b or a*b.
    """
    kinds = [_split(term, levels) for term in formula.terms]
    sizes = [len(categories) for numbers, categories in kinds if not numbers]
    has_base = bool(formula.group) or (formula.intercept and min(sizes, default=0) < 2)
    earlier: dict[_Set, list[_Set]] = {frozenset(): [frozenset()] * has_base}
    coded: list[list[tuple[Part, ...]]] = [[] for _ in kinds]
    width = 0
    for k, term in sorted(enumerate(formula.terms), key=lambda pair: len(pair[1])):
        numbers, categories = kinds[k]
        covers = earlier.setdefault(numbers, [])
        for column in _combinations(term, levels, categories, covers):
            coded[k].append(column)
            if (width := width + 1) > MAX_COLUMNS:
                raise FormulaError(TOO_WIDE)
        covers.append(categories)
    return coded


def _split(term: Sequence[Factor], levels: Levels) -> tuple[_Set, _Set]:
    """The names of a term's numeric factors, and of its categories."""
    categories = frozenset(f.name for f in term if f.is_category(levels))
    return frozenset(f.name for f in term) - categories, categories


def _combinations(
    term: Sequence[Factor], levels: Levels, categories: _Set, covers: list[_Set]
) -> Iterator[tuple[Part, ...]]:
    """A term's columns, given the categories of the earlier terms with its numbers."""
    choices = []
    for factor in term:
        parts = parts_of(factor, levels)
        if any(categories - {factor.name} <= cover for cover in covers):
            parts = [part for part in parts if not part.is_reference]
            level = parts[0].indicator and parts[0].indicator.level
            if level is True and not factor.forced:
                parts = [parts[0]._replace(label=factor.name)]
        choices.append(parts)
    for backwards in product(*choices[::-1]):
        column = backwards[::-1]
        left = categories - {f.name for f, p in zip(term, column) if p.is_reference}
        if not any(left <= cover for cover in covers):
            yield column


def parts_of(factor: Factor, levels: Levels) -> list[Part]:
    """All of a factor's columns."""
    if not factor.is_category(levels):
        return [Part(*column) for column in factor.columns]
    [(name, [(tree, _)])] = factor.columns
    values = (False, True) if factor.logical else levels[name]
    labels = list(map(level_name, values))
    asked = labels[0] if factor.reference is None else level_name(factor.reference)
    if asked not in labels:
        raise FormulaError(
            f"column {name!r} has no level {asked!r}; "
            f"choose from {listing(map(repr, values))}"
        )
    # A lone level keeps its column, for the fit to report as constant or to drop.
    reference = values[labels.index(asked)] if len(values) > 1 else None
    return [
        Part(f"{name}[{label}]", (), Indicator(tree, x), x is reference)
        for x, label in zip(values, labels)
    ]


def level_name(level: Any) -> str:
    """How a level is labelled."""
    return str(level) if isinstance(level, (str, bool)) else literal(level)
