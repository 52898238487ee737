"""The columns of a table that a formula uses, checked and cut to the rows that count.

A column of text is a category, and any other must hold numbers.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width, normalize

from pylinreg.exact.columns import take
from pylinreg.support.design import (
    MAX_COLUMNS,
    check_equal_lengths,
    check_same_order,
    named_columns,
    row_labels,
)
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Place, rows_that_count
from pylinreg.support.values import (
    as_tuple,
    check_column,
    check_number,
    is_missing,
    listing,
)
from pylinreg.tables.cells import is_number, tidy
from pylinreg.tables.formula import find_column
from pylinreg.tables.reader import Table
from pylinreg.tables.syntax import quoted


def as_table(data: Any) -> Mapping[str, Any]:
    """Columns by name, from a mapping of columns, a data frame or a list of dicts.

    >>> as_table([{"x": 1, "y": 2}, {"x": 3}])
    {'x': [1, 3], 'y': [2, None]}
    """
    if isinstance(data, Table):
        return data
    if (table := named_columns(data)) is not None:
        return table
    rows: list[Any] = list(data) if isinstance(data, Iterable) else []
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise InputError(
            "a formula needs named columns: give a dict of columns, a list of dicts, "
            "a DataFrame, or read_csv(path)"
        )
    names = dict.fromkeys(name for row in rows for name in row)
    return {str(name): [row.get(name) for row in rows] for name in names}


class Frame:
    """Some columns, without their incomplete or weightless rows.

    A name in `forced` is a category whatever it holds, and one in `optional` if it
    holds text. `categories` ends up with the names that are.

    >>> table = {"x": [1, None, 3], "g": ["a", "b", "c"]}
    >>> frame = Frame(table, ["x", "g"], optional=["g"], missing="drop")
    >>> frame.columns, frame.rows, frame.categories
    ({'x': (1, 3), 'g': ('a', 'c')}, (1, 3), {'g'})
    """

    def __init__(
        self,
        table: Mapping[str, Any],
        names: Sequence[str],
        *,
        forced: Collection[str] = (),
        optional: Collection[str] = (),
        weights: Any = None,
        missing: str | None = None,
        first_row: int = 1,
    ) -> None:
        sources = {name: table[find_column(name, table)] for name in names}
        if isinstance(weights, str):
            weights = table[find_column(weights, table)]
        check_same_order(*sources.values(), weights)
        self.labels = row_labels(next(iter(sources.values()), None))
        labels = [*(f"column {name!r}" for name in names), "the weight"]
        parts = [*sources.values(), *([] if weights is None else [weights])]
        raw = list(map(as_tuple, parts, labels))
        check_equal_lengths(raw, iter(labels))
        self._lines = getattr(table, "lines", ())
        self._before = first_row - 1
        self.given = len(
            raw[0] if raw else self._lines or next(iter(table.values()), ())
        )
        self.rows: Sequence[int] = range(1, self.given + 1)
        self.categories = {
            name
            for name, values in zip(names, raw)
            if name in forced or (name in optional and _is_text(sources[name], values))
        }
        checks = [
            _check_levels if name in self.categories else check_column for name in names
        ]
        checked = [
            check(values, label, self.place)
            for check, values, label in zip([*checks, check_column], raw, labels)
        ]
        gaps = {label: holes for label, (_, holes) in zip(labels, checked)}
        columns = [values for values, _ in checked]
        weights = None if weights is None else columns[-1]
        keep, self.dropped = rows_that_count(
            self.given, gaps, weights, missing, self.place
        )
        if len(keep) < self.given:
            columns = [take(c, keep) for c in columns]
            self.rows = take(self.rows, keep)
        self.columns = dict(zip(names, columns))
        self.weights = None if weights is None else columns[-1]

    def place(self, i: int) -> str:
        """Where one of our rows is: in the file, if it came from one."""
        row = self.rows[i]
        if len(self._lines) == self.given:
            return f"line {self._lines[row - 1]}"
        return f"row {self._before + row}"


def _is_text(source: Any, values: Sequence[Any]) -> bool:
    if getattr(getattr(source, "dtype", None), "name", "") == "category":
        return True
    present = (value for value in values if not is_missing(value))
    first = next(present, None)
    return isinstance(first, str) and all(isinstance(v, str) for v in present)


def _check_levels(
    values: Sequence[Any], what: str, place: Place
) -> tuple[Sequence[Any], list[int]]:
    """Like `check_column`, for a category. Blank text is missing."""
    if set(map(type, values)) == {str} and all(map(str.strip, set(values))):
        return values, []
    levels = tuple(_level(value) for value in values)
    return levels, [i for i, level in enumerate(levels) if level is None]


def _level(value: Any) -> Any:
    """A number stays a number, and anything else, such as a date, becomes text."""
    if is_missing(value):
        return None
    try:
        return check_number(value, "a level")
    except InputError:
        return str(value) if str(value).strip() else None


def sorted_levels(
    name: str, values: Collection[Any], rows: int, forced: bool, final: bool = True
) -> list[Any]:
    """A category's distinct values in order, unless they suggest a mistake.

    >>> sorted_levels("town", {"Ulm", "Hof"}, rows=50, forced=False)
    ['Hof', 'Ulm']
    """
    if len(values) > MAX_COLUMNS or (final and len(values) > max(9, 0.9 * rows)):
        raise InputError(
            f"column {name!r} has {len(values):,} different values in {rows:,} rows, "
            "like an ID, and is no use as a category; remove it from the formula, or "
            f"add - {quoted(name)}"
        )
    levels = sorted(values, key=lambda level: (isinstance(level, str), level))
    words = [level for level in levels if isinstance(level, str) and not forced]
    keep = f"or write C({quoted(name)}) to use the levels as they are"
    if 2 * sum(map(is_number, words)) > len(words):
        odd = [word for word in words if not is_number(word)]
        also = f", and also {listing(map(repr, odd), most=3)}" if odd else ""
        raise InputError(
            f"column {name!r} has numbers stored as text{also}; convert them, {keep}"
        )
    alike: dict[str, str] = {}
    for word in words:
        if (other := alike.setdefault(_spelling(word), word)) != word:
            raise InputError(
                f"column {name!r} has the levels {other!r} and {word!r}, which differ "
                f"only in case, spacing or a full stop; spell them alike, {keep}"
            )
    return levels


def _spelling(word: str) -> str:
    """The same for "New York", "new  york." and their full-width forms."""
    narrow = (
        normalize("NFKC", c) if east_asian_width(c) in ("F", "H") else c for c in word
    )
    return " ".join(tidy("".join(narrow)).casefold().removesuffix(".").split())
