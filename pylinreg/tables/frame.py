"""The columns of a table that a formula uses, checked and cut to the rows that count.

A column of text, or of true and false, is a category. Any other must hold numbers.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import filterfalse
from math import inf
from typing import Any
from unicodedata import east_asian_width, normalize

from pylinreg.exact.columns import take
from pylinreg.support.containers import (
    MAX_COLUMNS,
    check_equal_lengths,
    check_same_order,
    named_columns,
    rows_as_columns,
)
from pylinreg.support.errors import CsvError, InputError
from pylinreg.support.inputs import rows_that_count
from pylinreg.support.values import (
    as_tuple,
    check_column,
    check_number,
    declared_levels,
    is_collection,
    is_missing,
    listing,
)
from pylinreg.tables.arithmetic import Calculator, Memory
from pylinreg.tables.cells import is_number, plain, tidy
from pylinreg.tables.names import LABEL, NUMBER, Role, Roles, find_column
from pylinreg.tables.reader import Table
from pylinreg.tables.syntax import quoted

Forms = Mapping[str, Sequence[str]]  # how each column of dates may be written


class Sheet:
    """A table as the user gave it. In a stream, some rows came `before` it."""

    def __init__(self, data: Any, before: int = 0) -> None:
        table = data if isinstance(data, Table) else named_columns(data)
        if table is None and is_collection(data):
            table = rows_as_columns(as_tuple(data, "the data"))
        if table is None:
            raise InputError(
                "a formula needs named columns: give a dict of columns, a list of "
                "dicts, a DataFrame, or read_csv(path)"
            )
        self.table: Mapping[str, Any] = table
        self.before, self.lines = before, getattr(data, "lines", ())
        self.read: dict[str, Sequence[Any]] = {}

    def source(self, name: str) -> Any:
        """A column as it was given."""
        if name in (NUMBER, LABEL):
            return self.read[name]
        return self.table[find_column(name, self.table)]

    def column(self, name: str) -> Sequence[Any]:
        """A column's values. In a file's mixed column, the numbers are numbers."""
        if name not in self.read:
            source = self.source(name)
            values = getattr(source, "parsed", source)
            self.read[name] = as_tuple(values, f"column {name!r}")
            labels = (f"column {name!r}" for name in self.read)
            check_equal_lengths(list(self.read.values()), labels)
        return self.read[name]

    def __len__(self) -> int:
        if not self.read and (self.lines or not self.table):
            return len(self.lines)
        return len(self.column(next(iter(self.read or self.table))))

    def place(self, i: int) -> str:
        """Where a row is: in the file, if it came from one."""
        if len(self.lines) == len(self):
            return f"line {self.lines[i]}"
        return f"row {self.before + i + 1}"


class Frame:
    """Some columns, at the `chosen` positions, without incomplete or weightless rows.

    `weights` has a value for each chosen row. `categories` ends up with the names of
    the columns that hold levels.
    """

    def __init__(
        self,
        sheet: Sheet,
        roles: Roles,
        forms: Forms,
        missing: str | None,
        chosen: Sequence[int] | None = None,
        weights: Sequence[Any] | None = None,
    ) -> None:
        check_same_order(*map(sheet.source, roles))
        raw = list(map(sheet.column, roles))
        self.sheet, self.forms = sheet, forms
        self.positions = range(len(sheet)) if chosen is None else chosen
        if len(self.positions) < len(sheet):
            raw = [take(values, self.positions) for values in raw]
        self.categories: list[str] = []
        self.columns: dict[str, Sequence[Any]] = {}
        gaps = {}
        for (name, role), values in zip(roles.items(), raw):
            self.columns[name], holes = self._check(name, role, values)
            gaps[f"column {name!r}"] = holes
        if weights is not None:
            what = "the weight"
            weights, gaps[what] = check_column(weights, what, self.place)
        count = len(self.positions)
        keep, self.dropped = rows_that_count(count, gaps, weights, missing, self.place)
        if len(keep) < count:
            self.columns = {name: take(c, keep) for name, c in self.columns.items()}
            weights = None if weights is None else take(weights, keep)
            self.positions = take(self.positions, keep)
        self.weights = weights

    def place(self, i: int) -> str:
        """Where one of our rows is."""
        return self.sheet.place(self.positions[i])

    def calculator(self, memory: Memory) -> Calculator:
        """What works out arithmetic on these rows."""
        return Calculator(self.columns, len(self.positions), self.place, memory)

    def cells(self, name: str) -> Sequence[str]:
        """A column as a file wrote it, if it came from one and still has its length."""
        if not isinstance(table := self.sheet.table, Table):
            return ()
        cells = "\0".join(table.texts.get(find_column(name, table), ())).split("\0")
        return take(cells, self.positions) if len(cells) == len(self.sheet) else ()

    def spells(self, cell: str, x: Any) -> bool:
        """Whether a cell is this number. The user may have changed it since reading."""
        text = plain(cell, getattr(self.sheet.table, "mark", None) or ".")
        return not (text is None or isinstance(x, str)) and float(text) == float(x)

    def check_codes(self, name: str, spelt: dict[Any, str]) -> None:
        """Refuse to take 1.1 and 1.10 for one level. `spelt` has the codes so far."""
        for cell, x in dict(zip(self.cells(name), self.columns[name])).items():
            first = spelt.setdefault(x, cell := cell.strip())
            if first != cell and self.spells(first, x) and self.spells(cell, x):
                raise InputError(
                    f"column {name!r} has the codes {first} and {cell}; spell them "
                    f'alike, or keep them apart with text=["{name}"]'
                )

    def _check(
        self, name: str, role: Role, values: Sequence[Any]
    ) -> tuple[Sequence[Any], list[int]]:
        source, what = self.sheet.source(name), f"column {name!r}"
        if role == "date":
            from pylinreg.tables.dates import as_days  # seldom needed

            days = as_days(values, name, self.forms[name], self.place)
            return check_column(days, what, self.place)
        mixed = hasattr(source, "problem")
        if mixed and role == "C" and len(set(source)) > len(set(source.parsed)):
            values = take(source, self.positions)  # codes such as 1.1 and 1.10 differ
        may_be_text = role in ("bare", "compared") and not mixed
        if (
            role == "C"
            or (may_be_text and (_all(values, "str") or is_declared(source)))
            or (role != "number" and _all(values, "bool", "bool_"))  # numpy's too
        ):
            self.categories.append(name)
            return _check_levels(values)
        try:
            return check_column(values, what, self.place)
        except InputError:
            if role == "compared":
                return _check_levels(values)
            _refuse_dates(name, values)
            words = (i for i, x in zip(self.positions, values) if isinstance(x, str))
            if mixed and (i := next(words, None)) is not None:
                raise CsvError(source.problem_at(i)) from None
            raise


def is_declared(source: Any) -> bool:
    """Whether a column's type, or text=, says that it is a category."""
    return hasattr(source, "declared") or declared_levels(source) is not None


def _all(values: Sequence[Any], *kinds: str) -> bool:
    """Whether some values are of these types, and all the others are missing."""

    def fits(kind: type) -> bool:
        return any(parent.__name__ in kinds for parent in kind.__mro__)

    if not fits(type(next(filterfalse(is_missing, values), None))):
        return False
    odd = set(filterfalse(fits, set(map(type, values))))
    return not odd or all(is_missing(x) for x in values if type(x) in odd)


def _refuse_dates(name: str, values: Collection[Any]) -> None:
    from pylinreg.tables.dates import ORDERS, day_of

    some = [x for x, _ in zip(values, range(50)) if not is_missing(x) and x != ""]
    if some and all(any(day_of(x, o) is not None for o in ORDERS) for x in some):
        raise InputError(
            f"column {name!r} holds dates; write days({quoted(name)}) for a trend in "
            f"time, or C({quoted(name)}) to make each date a level"
        ) from None


def _check_levels(values: Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
    """Like `check_column`, for a category. Blank text is missing."""
    kinds = set(map(type, values))
    if kinds <= {int, bool} or (kinds == {str} and all(map(str.strip, set(values)))):
        return values, []
    levels = tuple(map(_level, values))
    return levels, [i for i, level in enumerate(levels) if level is None]


def _level(value: Any) -> Any:
    """A number stays a number, and anything else, such as a date, becomes text."""
    if isinstance(value, str):
        return str(value) if value.strip() else None
    if is_missing(value):
        return None
    try:
        return check_number(value, "a level")
    except InputError:
        return str(value) if str(value).strip() else None


def sorted_levels(values: Collection[Any], declared: Sequence[Any]) -> list[Any]:
    """A category's levels: in the declared order if there is one, or else sorted."""
    rank = {_level(level): k for k, level in enumerate(declared)}
    return sorted(values, key=lambda x: (rank.get(x, len(rank)), isinstance(x, str), x))


def check_count(
    name: str, levels: Collection[Any], rows: int, most: float = inf
) -> None:
    """Refuse a category with too many levels."""
    if len(levels) > min(most, MAX_COLUMNS):
        _refuse_dates(name, levels)
        raise InputError(
            f"column {name!r} has {len(levels):,} different values in {rows:,} rows, "
            "like an ID, and is no use as a category; remove it from the formula, or "
            f"add - {quoted(name)}"
        )


def check_plausible(name: str, levels: list[Any], rows: int, declared: bool) -> None:
    """Refuse levels that suggest a mistake, in a column that is not in C()."""
    words = [level for level in levels if isinstance(level, str)]
    if 2 * len(words) > rows and not declared:
        _refuse_dates(name, words)
    check_count(name, levels, rows, max(9, 0.9 * rows))
    keep = f"or write C({quoted(name)}) to use the levels as they are"
    if 2 * sum(map(is_number, words)) > len(words) and not declared:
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


def _spelling(word: str) -> str:
    """The same for "New York", "new  york." and their full-width forms."""
    narrow = (
        normalize("NFKC", c) if east_asian_width(c) in ("F", "H") else c for c in word
    )
    return " ".join(tidy("".join(narrow)).casefold().removesuffix(".").split())
