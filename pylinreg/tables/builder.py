"""Reading one table, or a stream of them, for a formula.

Some things can be learned only from the rows: a category's levels, the order of day and
month, and the means for `center`. A `Builder` gathers these, and hands them to the
encoder, which then treats new rows alike.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from pylinreg.exact.columns import exact, take
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.support.containers import (
    MAX_COLUMNS,
    check_equal_lengths,
    check_same_order,
    private_copy,
    row_labels,
    text_labels,
)
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.inputs import Data, check_some_rows
from pylinreg.support.values import as_tuple, declared_levels, is_missing
from pylinreg.tables.arithmetic import MEASURED, date_forms, total_of
from pylinreg.tables.coding import FormulaEncoder
from pylinreg.tables.formula import Formula
from pylinreg.tables.frame import (
    Frame,
    Sheet,
    check_count,
    check_plausible,
    is_declared,
    sorted_levels,
)
from pylinreg.tables.names import LABEL, NUMBER, find_column, variables
from pylinreg.tables.reader import Table, match_name
from pylinreg.tables.selection import expression, select, weigh
from pylinreg.tables.syntax import Node, show


class Builder:
    """Turns tables into frames, and remembers what they have shown."""

    def __init__(
        self,
        text: str,
        weights: Any = None,
        where: str | None = None,
        labels: Any = None,
        missing: str = "raise",
        response: bool = True,  # whether the formula must have one
        groups: bool = False,  # whether the caller can honour a |
    ) -> None:
        self.text, self.weights, self.where, self.labels = text, weights, where, labels
        self.missing, self.needs_response, self.groups = missing, response, groups
        self.given = self.selected = self.rows = self.dropped = 0
        self.seen: dict[str, set[Any]] = {}  # the levels of each category
        self.declared: dict[str, list[Any]] = {}
        self.spelt: dict[str, dict[Any, str]] = {}  # how a file writes numeric levels
        self.memory: dict[str, tuple[Fraction, Fraction]] = {}

    def start(self, names: Iterable[str]) -> list[str]:
        """Match the texts to a table's names, and return the names that are used."""
        names = list(names)
        if isinstance(self.labels, str) or (self.labels is None and "" in names):
            self.labels = find_column(self.labels or "", names)
        unlisted = [self.labels] if isinstance(self.labels, str) else []
        if isinstance(self.weights, str):
            unlisted += filter(None, [match_name(self.weights.strip(" `"), names)])
        self.formula = formula = Formula(self.text, names, unlisted)
        if self.needs_response and not formula.response:
            raise FormulaError('name the response before the ~, as in "y ~ x"')
        self.group = formula.group and formula.group.value
        if formula.group and not self.groups:
            raise FormulaError(
                "only lm(), by least squares, can absorb groups; use that, or write "
                f"+ C({show(formula.group)}) in place of the |"
            )
        self.roles = formula.roles()
        self.condition = self.weight = None
        if self.where is not None:
            self.condition = expression(self.where, formula.names, "where")
        if isinstance(self.weights, str):
            self.weight = expression(self.weights, formula.names, "weights")
        extras = [tree for tree in (self.condition, self.weight) if tree]
        self.dates = date_forms([*formula.trees(), *extras])
        self.sought = {  # the labels that the condition names, until they are found
            part.value
            for node in (self.condition.walk() if self.condition else ())
            if LABEL in variables(node.parts) and node.kind == "comparison"
            for part in node.parts
            if part.kind == "text"
        }
        nodes = (node for tree in formula.trees() for node in tree.walk())
        self.measured = [n for n in nodes if n.kind == "call" and n.value in MEASURED]
        self.asks = variables(extras)
        used = [*self.roles, *self.asks, *unlisted]
        return [find_column(n, names) for n in used if n not in (NUMBER, LABEL)]

    def whole(self, table: Any) -> Data:
        """The X, y and weights of one table, which X then knows by its columns."""
        [frame] = self.frames([table])
        sheet = frame.sheet
        X = self.encoder().design(frame).copy_with(dropped=self.dropped)
        kept = Table(private_copy(sheet.table))
        if isinstance(table, Table):  # `clustered` may ask how the file spelt a code
            kept.texts, kept.mark = table.texts, table.mark
        X = X.copy_with(table=kept, labels=row_labels(sheet.table))
        X = X.copy_with(row_names=self._row_names(sheet))
        return Data(X, self.response(frame), frame.weights)

    def frames(self, tables: Iterable[Any]) -> Iterator[Frame]:
        """The frames that have rows. Each comes as soon as its columns can be built."""
        held = []
        for frame in map(self._frame, self._sheets(tables)):
            if frame.positions and self.measured:
                held.append(frame)
            elif frame.positions:
                yield frame
        if self.given and self.sought:
            raise InputError(f"no row is labelled {min(self.sought)!r}; check labels=")
        if self.given and not self.selected:
            raise InputError(f"no row meets the condition where={self.where!r}")
        check_some_rows(self.rows, self.given)
        for node in reversed(self.measured):  # from the inside out
            self.memory[show(node)] = self._measure(node, held)
        yield from held

    def _sheets(self, tables: Iterable[Any]) -> Iterator[Sheet]:
        """The tables, held back while their dates could be read in two ways."""
        held: list[Sheet] = []
        doubtful: set[str] = set()
        for k, table in enumerate(tables):
            held.append(sheet := Sheet(table, self.given))
            if k == 0:
                self.start(sheet.table)
            for name in self.roles:
                sheet.column(name)
            self.given += len(sheet)
            self.mark = table.mark if isinstance(table, Table) else None
            for name, forms in self.dates.items():
                from pylinreg.tables.dates import narrow  # seldom needed

                self.dates[name], doubt = narrow(sheet.column(name), forms)
                doubtful |= {name} if doubt else set()
            if all(len(self.dates[name]) == 1 for name in doubtful):
                yield from held
                held.clear()
        yield from held

    def _frame(self, sheet: Sheet) -> Frame:
        chosen = self._select(sheet)
        weights: Sequence[Any] | None = None
        if self.weight:
            weights = weigh(self.weight, sheet, self.dates, chosen)
        elif self.weights is not None:
            weights = take(self._per_row(self.weights, "the weight", sheet), chosen)
        frame = Frame(sheet, self.roles, self.dates, self.missing, chosen, weights)
        if frame.positions and not self.rows:  # the first rows say what is a category
            self.seen = {name: set() for name in frame.categories}
            for name, role in self.roles.items():
                if role in ("bare", "both") and name not in self.seen:
                    self.roles[name] = "number"
                elif role == "bare" and not isinstance(frame.columns[name][0], bool):
                    self.roles[name] = "C"
        self.rows += len(frame.positions)
        self.dropped += frame.dropped
        for name, seen in self.seen.items():
            is_numbers = frame.positions and name not in frame.categories
            if is_numbers and self.roles[name] != "compared":
                raise InputError(
                    f"column {name!r} began as true and false, but has numbers from "
                    f"about {frame.place(0)}; write it in one way throughout"
                )
            if len(seen) <= MAX_COLUMNS:  # text that is only compared has no limit
                seen.update(frame.columns[name])
            if self.roles[name] == "C":
                frame.check_codes(name, self.spelt.setdefault(name, {}))
            if self.roles[name] == "C" and name != self.group:
                check_count(name, seen, self.rows)
            if is_declared(source := sheet.source(name)):
                order = declared_levels(source) or []
                if not self.declared.get(name):  # a sorted one may lack later levels
                    self.declared[name] = order * (order != sorted_levels(order, ()))
        return frame

    def _select(self, sheet: Sheet) -> Sequence[int]:
        """The positions that meet the condition."""
        everywhere = range(len(sheet))
        if not self.condition:
            self.selected += len(sheet)
            return everywhere
        numbers = range(sheet.before + 1, sheet.before + len(sheet) + 1)
        sheet.read[NUMBER] = tuple(numbers)
        if LABEL in self.asks:
            sheet.read[LABEL] = self._row_names(sheet) or tuple(map(str, numbers))
            self.sought -= set(sheet.read[LABEL])
        true, false = select(self.condition, sheet, self.dates, everywhere)
        self.selected += len(sheet) - len(false)
        if undecided := len(sheet) - len(true) - len(false):
            gaps = [i for i in everywhere if i not in true and i not in false]
            Frame(sheet, dict.fromkeys(self.asks, "compared"), {}, self.missing, gaps)
            self.dropped += undecided
        return sorted(true)

    def _per_row(self, values: Any, what: str, sheet: Sheet) -> Sequence[Any]:
        check_same_order(sheet.table, values)
        column = as_tuple(values, what)
        check_equal_lengths([range(len(sheet)), column], iter(["the table", what]))
        return column

    def _row_names(self, sheet: Sheet) -> Sequence[str]:
        """The rows' labels, unless they have none but their numbers."""
        labels = self.labels
        if labels is None:
            return text_labels(row_labels(sheet.table))
        given = sheet.source(labels) if isinstance(labels, str) else labels
        values = self._per_row(given, "labels", sheet)
        numbers = [str(sheet.before + i + 1) for i in range(len(values))]
        texts = ("" if is_missing(x) else str(x) for x in values)
        names = [text or number for text, number in zip(texts, numbers)]
        return () if names == numbers else tuple(names)

    def _measure(self, node: Node, frames: list[Frame]) -> tuple[Fraction, Fraction]:
        """The mean of a call's argument, and its standard deviation (1 for center)."""
        parts = [exact(f.calculator(self.memory).value(node.parts[0])) for f in frames]
        mean = Fraction(sum(map(total_of, parts)), self.rows)
        if node.value == "center":
            return mean, Fraction(1)
        spread = sum(x.dot(x) for x in parts) - self.rows * mean**2
        if not spread:
            raise InputError(
                f"{show(node)} is undefined, since {show(node.parts[0])} is constant; "
                "remove it from the formula"
            )
        with precision(30):
            return mean, Fraction(square_root(to_decimal(spread / (self.rows - 1))))

    def levels(self) -> dict[str, list[Any]]:
        """The levels so far, in order."""
        pairs = self.seen.items()
        return {n: sorted_levels(seen, self.declared.get(n, ())) for n, seen in pairs}

    def encoder(self) -> FormulaEncoder:
        """The encoder, once all the rows have been seen."""
        levels = self.levels()
        for name, role in self.formula.roles().items():
            if role == "bare" and name in levels:
                check_plausible(name, levels[name], self.rows, name in self.declared)
        encoder = FormulaEncoder(self.formula, levels, self.memory, self.dates)
        weights, where = self.weight and self.weights, self.where or ""
        return encoder.copy_with(where=where, weights=weights, mark=self.mark)

    def response(self, frame: Frame) -> Sequence[Any]:
        """The left side's value in a frame's rows."""
        tree = self.formula.response
        return frame.calculator(self.memory).value(tree) if tree else ()
