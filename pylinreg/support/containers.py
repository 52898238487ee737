"""Taking apart whatever holds the user's X: rows, dicts, arrays and data frames.

All of them come out as columns, with their names if they have any. The values in the
columns are left for values.py to check.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pylinreg.support.errors import InputError
from pylinreg.support.values import (
    as_tuple,
    counted,
    frame_columns,
    is_collection,
    listing,
)

MAX_COLUMNS = 1000
INTERCEPT = "(Intercept)"


def private_copy(table: Mapping[str, Any]) -> dict[str, Any]:
    """A table's columns, unchecked, out of reach of the user's later edits."""
    copies = {}
    for name, column in table.items():
        if hasattr(column, "copy"):
            copies[name] = column.copy()
        elif hasattr(column, "__len__") and is_collection(column):
            copies[name] = column[:] if hasattr(column, "slice") else tuple(column)
    return copies


def check_width(count: int, what: str = "X") -> None:
    """Refuse more columns than pure Python can fit in reasonable time."""
    if count > MAX_COLUMNS:
        raise InputError(
            f"{what} has {count:,} columns, and the limit is {MAX_COLUMNS:,}; "
            "use fewer, and check that rows and columns are not swapped"
        )


def check_names(names: Any, count: int | None) -> tuple[str, ...]:
    """One name for each column, all different."""
    words = (names,) if isinstance(names, str) else as_tuple(names, "names")
    words = tuple(map(str, words))
    if count is not None and len(words) != count:
        raise InputError(
            f"X has {counted(count, 'column')} but names has {len(words)}; "
            "give one name per column, and none for the intercept"
        )
    if len({INTERCEPT, *words}) <= len(words):
        [(name, _)] = Counter([INTERCEPT, *words]).most_common(1)
        raise InputError(f"two columns are called {name!r}; rename one of them")
    return words


def named_columns(table: Any) -> dict[str, Any] | None:
    """A mapping or a data frame as a dict of columns; None for anything else."""
    if type(table) in (list, tuple):
        return None
    items = list(table.items()) if isinstance(table, Mapping) else frame_columns(table)
    if items is None:
        return None
    check_names([name for name, _ in items], None)
    return {str(name): column for name, column in items}


def named_row(row: Any) -> Mapping[Any, Any]:
    """A dict, namedtuple, Series or database row as a mapping; empty if unnamed."""
    if type(row) in (float, int):
        return {}
    if isinstance(row, Mapping):
        return row
    if hasattr(row, "_fields"):
        return dict(zip(row._fields, row))
    if getattr(row, "ndim", 1) == 0:  # one of numpy's records
        return dict(frame_columns(row) or ())
    if getattr(row, "ndim", 1) == 1 and hasattr(row, "keys"):
        names = list(row.keys())
        places = list(range(len(names)))  # a Series that is in this order has no names
        shuffled = names != places and set(names) == set(places)
        if shuffled or any(isinstance(name, str) for name in names):
            return dict(zip(names, as_tuple(row, "a row")))
    return {}


def rows_as_columns(rows: Sequence[Any]) -> dict[str, Any] | None:
    """Rows that have names as a dict of columns, with None where a row lacks one."""
    if set(map(type, rows)) <= {list, tuple, float, int}:
        return None
    named = list(map(named_row, rows))
    names = dict.fromkeys(name for row in named for name in row)
    for i, row in enumerate(rows):
        if names and not (named[i] or isinstance(row, Mapping)):
            raise InputError(
                f"row {i + 1} has no names, but other rows do; give all in one form"
            )
    return {str(name): [row.get(name) for row in named] for name in names} or None


def as_rows(new: Any, inputs: Sequence[str]) -> Any:
    """New rows as they are, but one row of plain values as a table of one row."""
    if type(new) is list and new and type(new[0]) in (list, tuple, dict):
        return new
    row = named_row(new)
    if row and len(inputs) < 2 and hasattr(new, "iloc"):  # a Series may be a column
        row = row if row.keys() >= {*inputs} and new.name not in inputs else {}
    if row:
        used = [row[name] for name in inputs if name in row] or row.values()
        return row if any(map(is_collection, used)) else {n: [row[n]] for n in row}
    if len(inputs) == 1 and hasattr(new, "to_frame") and isinstance(new.name, str):
        return {new.name or inputs[0]: new}  # a Series is the column that it is named
    if not is_collection(new):
        many = hasattr(new, "__array__") and getattr(new, "ndim", None) != 0
        return new if many or new is None or frame_columns(new) else [new]
    flat = isinstance(new, (list, tuple)) or len(getattr(new, "shape", ())) == 1
    if flat and len(new) == len(inputs) > 1:
        return new if any(is_collection(v) or named_row(v) for v in new) else [new]
    return new


def split_columns(
    X: Any, wanted: Sequence[str] | None = None, what: str = "X"
) -> tuple[list[Sequence[Any]], list[str] | None, int]:
    """X's columns, their names if it has any, and its number of rows.

    Where X has names, `wanted` picks columns by name.
    """
    if hasattr(type(X), "toarray"):
        raise InputError(f"{what} is a sparse matrix; convert it with .toarray()")
    if (table := named_columns(X)) is not None:
        if isinstance(X, Mapping):
            check_same_order(*table.values())
        return _split_table(table, wanted)
    if getattr(X, "ndim", None) == 2 and hasattr(X, "tolist"):
        check_width(X.shape[1])
        if X.dtype.kind in "biuf":
            return list(map(tuple, as_tuple(X.T, what))), None, len(X)
    rows = as_tuple(X, what)
    if not rows or not (is_collection(rows[0]) or named_row(rows[0])):
        return [rows], None, len(rows)
    if not set(map(type, rows)) <= {list, tuple}:
        if table := rows_as_columns(rows):
            return _split_table(table, wanted)
        rows = tuple(as_tuple(r, f"row {i} of {what}") for i, r in enumerate(rows, 1))
    check_width(len(rows[0]))
    check_equal_lengths(rows, (f"row {i}" for i in range(1, len(rows) + 1)))
    return list(zip(*rows)), None, len(rows)


def _split_table(
    table: dict[str, Any], wanted: Sequence[str] | None
) -> tuple[list[Sequence[Any]], list[str], int]:
    names = list(table if wanted is None else wanted)
    check_width(len(names))
    for name in names:
        if name not in table:
            raise InputError(
                f"there is no column {name!r} among {listing(map(repr, table))}; "
                "give the columns that the model was fitted on"
            )
    labels = [f"column {name!r}" for name in names]
    columns = [as_tuple(table[name], label) for name, label in zip(names, labels)]
    check_equal_lengths(columns, labels)
    return list(columns), names, len(columns[0]) if columns else 0


def check_equal_lengths(parts: Sequence[Sequence[Any]], labels: Iterable[str]) -> None:
    """Refuse ragged rows or columns, naming the first that is out of line."""
    if len(set(map(len, parts))) > 1:
        (first, size), *others = zip(labels, map(len, parts))
        label, odd = next(other for other in others if other[1] != size)
        raise InputError(
            f"{first} has {counted(size, 'value')} but {label} has {odd:,}; "
            "give them the same length, with None where a value is missing"
        )


def row_labels(part: Any) -> Sequence[Any]:
    """The labels that pandas gives to rows, if it has given any."""
    if hasattr(type(part), "row_names"):  # a Design
        return part.labels  # type: ignore[no-any-return]
    if isinstance(part, dict):
        return next(filter(None, map(row_labels, part.values())), ())
    if not hasattr(part, "iloc"):
        return ()
    if hasattr(index := part.index, "step"):
        return range(index.start, index.stop, index.step)
    return tuple(index.tolist())


def text_labels(labels: Sequence[Any]) -> Sequence[str]:
    """pandas' labels as names for the rows, if they are text that tells them apart."""
    is_text = labels and all(isinstance(label, str) for label in labels)
    return labels if is_text and len(set(labels)) == len(labels) else ()


def check_same_order(*parts: Any) -> None:
    """Rows are paired by position; pandas users may expect them paired by label."""
    orders = list(filter(None, map(row_labels, parts)))
    for first, other in zip(orders, orders[1:]):
        if first != other and [*first] != [*other] and set(first) == set(other):
            raise InputError(
                "the inputs have the same row labels in different orders; call "
                ".sort_index() on each, or .to_numpy() to pair the rows by position"
            )
