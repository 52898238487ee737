"""The design matrix X, and what is known about its columns.

People write X as rows, but the mathematics works down columns, so a `Design` stores
columns. It carries an `Encoder`, which knows their names and can build the same
columns for new rows. That is all that a fit needs to know about formulas or
polynomials: each supplies an encoder of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, overload

from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import (
    Number,
    are_plain_numbers,
    as_tuple,
    check_numbers,
    counted,
    frame_columns,
    is_collection,
    listing,
    name_rows,
)

MAX_COLUMNS = 1000
INTERCEPT = "(Intercept)"
Column = Sequence[Number]
Recipe = tuple[tuple[int, int], ...]  # pairs of an ingredient's position and a power


class Term(NamedTuple):
    """Neighbouring columns that are tested as one, and the factors they multiply."""

    name: str
    width: int
    factors: frozenset[object]


class OwnInputs(dict[str, Any]):
    """New rows in the form of `Design.inputs`, where a date is a count of days."""


class Encoder(Frozen):
    """Names the columns of X, and builds them for new rows.

    `inputs` are what the user supplies. From them come *ingredients*, such as log(x),
    and each column is a product of powers of ingredients: its `recipe`. Here all
    three are the same; polynomials and formulas have subclasses.
    """

    inputs: tuple[str, ...]
    names: tuple[str, ...]
    recipes: tuple[Recipe, ...]
    terms: tuple[Term, ...]
    intercept: bool = True
    levels: tuple[tuple[str, tuple[Any, ...]], ...] = ()  # of each categorical input
    response: str = "y"
    formula: str = ""
    where: str = ""  # the text that selected the rows
    named: bool  # whether the inputs' names are the user's, rather than x1, x2, ...

    def __init__(self, names: Iterable[str], named: bool = True) -> None:
        names = tuple(names)
        terms = tuple(Term(name, 1, frozenset([name])) for name in names)
        self._set(inputs=names, names=names, terms=terms, named=named)
        self._set(recipes=tuple(((j, 1),) for j in range(len(names))))

    @property
    def coefficient_names(self) -> tuple[str, ...]:
        """The columns' names, after the intercept's if there is one."""
        return (INTERCEPT,) * self.intercept + self.names

    @property
    def meaning(self) -> tuple[object, ...]:
        """Equal for two encoders that make the same columns from the same inputs."""
        return self.names, self.levels

    @property
    def ones_advice(self) -> str:
        """The end of a message that the caller's own column of ones may explain."""
        advice = "; if X has its own column of ones, pass intercept=False"
        return advice if self.intercept and self.names and not self.formula else ""

    @property
    def degree(self) -> int:
        """The highest power of an ingredient."""
        return max((k for recipe in self.recipes for _, k in recipe), default=1)

    def select(self, positions: Sequence[int]) -> Encoder:
        """A plain encoder for some columns. Position 0 is the intercept's."""
        chosen = [k - 1 for k in positions if k]
        return Encoder(take(self.names, chosen)).copy_with(
            intercept=0 in positions, recipes=take(self.recipes, chosen)
        )

    @staticmethod
    def for_columns(columns: Sequence[Column], intercept: bool) -> Encoder:
        """An encoder for columns of our own making, some of which may be powers."""
        recipes = [getattr(c, "recipe", ((~j, 1),)) for j, c in enumerate(columns)]
        encoder = Encoder(map(str, range(len(columns))))
        return encoder.copy_with(intercept=intercept, recipes=tuple(recipes))

    def encode(self, new: Any) -> Design:
        """The columns of X for new rows in the form of the fitted data, or for one."""
        if type(new) is not Design:
            return self._build(as_rows(new, self.inputs))
        other = new.encoder
        if other.meaning == self.meaning:
            return new.copy_with(encoder=self)
        inputs = OwnInputs(zip(other.inputs, new.inputs))
        if self.named and other.named:
            return self._build(OwnInputs(zip(other.names, new.columns), **inputs))
        return self._build(inputs if type(other) is type(self) else new)

    def check_addable(self, other: Encoder) -> None:
        """Refuse to add the sums of columns that are not the same columns."""
        ours, theirs = self.coefficient_names, other.coefficient_names
        known = {e.response for e in (self, other) if e.formula or e.response != "y"}
        if ours == theirs and len(known) > 1:
            ours, theirs = (self.response,), (other.response,)
        if ours != theirs:
            raise InputError(
                f"cannot add the moments of {listing(ours)} to those of "
                f"{listing(theirs)}; every chunk needs the same columns"
            )
        if self.meaning != other.meaning:
            raise InputError(
                f"cannot add these moments: {listing(self.names)} has another meaning "
                "in each, as when a category's levels differ; build the columns once "
                "for all the rows, or use stream_lm()"
            )

    def sources(self, arguments: Sequence[str]) -> list[str]:
        """Python source for each ingredient, given a variable for each input."""
        return list(arguments)

    def _build(self, new: Any) -> Design:
        row: Any = new[0] if type(new) is list and len(new) == 1 else None
        plain = type(row) in (list, tuple) and len(row) == len(self.inputs)
        if plain and are_plain_numbers(row):  # check one row at once, not by column
            return Design(zip(row), self, range(1, 2))
        wanted = self.inputs if self.named else None
        columns, names, count = split_columns(new, wanted, "new")
        if count == 0:
            columns = [()] * len(self.inputs)
        elif names is not None and set(names) == set(self.inputs):
            columns = [columns[names.index(name)] for name in self.inputs]
        if len(columns) != len(self.inputs):
            raise InputError(
                f"the model takes {counted(len(self.inputs), 'predictor')} but the "
                f"new rows have {len(columns)}; give a list of rows, even for one row"
            )
        labels = [f"column {name!r}" for name in self.inputs]
        return Design(map(check_numbers, columns, labels), self, range(1, count + 1))


class Design(Frozen, Sequence[tuple[Number, ...]]):
    """Checked columns, which read as a sequence of rows.

    `rows` numbers the rows as the user would, from 1; `dropped` counts those left
    out for a missing value; `inputs` holds the values that the columns came from.

    >>> X = Design([(1, 2, 3), (10, 20, 30)], Encoder("ab"), rows=range(1, 4))
    >>> list(X), X[1:].rows
    ([(1, 10), (2, 20), (3, 30)], (2, 3))
    """

    columns: tuple[Column, ...]
    encoder: Encoder
    rows: Sequence[int]
    inputs: tuple[Sequence[Any], ...]
    given: int  # how many rows there were before any was left out
    dropped: int = 0
    labels: Sequence[Any] = ()  # pandas' labels for the rows given
    row_names: Sequence[str] = ()  # what the user calls each of the rows given
    table: Mapping[str, Any] = {}  # what the rows given came from: see `private_copy`

    def __init__(
        self,
        columns: Iterable[Column],
        encoder: Encoder,
        rows: Sequence[int],
        inputs: Iterable[Sequence[Any]] | None = None,
    ) -> None:
        columns = tuple(columns)
        self._set(columns=columns, encoder=encoder, rows=rows, given=len(rows))
        self._set(inputs=columns if inputs is None else tuple(inputs))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[tuple[Number, ...]]:
        return zip(*self.columns) if self.columns else repeat((), len(self))

    @overload
    def __getitem__(self, i: int) -> tuple[Number, ...]: ...
    @overload
    def __getitem__(self, i: slice) -> Design: ...
    def __getitem__(self, i: int | slice) -> tuple[Number, ...] | Design:
        chosen = range(len(self))[i]
        if isinstance(chosen, range):
            return self.take(chosen)
        return tuple(column[chosen] for column in self.columns)

    def __repr__(self) -> str:
        return f"<Design: {counted(len(self), 'row')} of {listing(self.encoder.names)}>"

    def take(self, positions: Sequence[int]) -> Design:
        """Some of the rows."""
        columns = tuple(take(column, positions) for column in self.columns)
        plain = self.inputs is self.columns
        inputs = columns if plain else tuple(take(v, positions) for v in self.inputs)
        rows = take(self.rows, positions)
        return self.copy_with(columns=columns, inputs=inputs, rows=rows)

    def label(self, row: int) -> str:
        """What to call a row, given its number: its name, or else that number."""
        return self.row_names[row - 1] if self.row_names else str(row)

    def name_rows(self, rows: Sequence[int]) -> str:
        """Rows as a phrase for a message, by their names if they have any."""
        if self.row_names:
            return listing(repr(self.label(row)) for row in rows)
        return name_rows(rows)

    def align(self, values: object, what: str) -> Sequence[Number]:
        """A value for each of our rows, from one per row kept or one per row given.

        Text is the name of a column of the table that the rows came from.
        """
        if (type(values) is list or type(values) is tuple) and len(values) == len(
            self.rows
        ):
            return tuple(values)
        check_same_order(self, values)
        if by_name := isinstance(values, str) and what != "y":
            values = self._look_up(str(values), what)
        if isinstance(values, Response):
            values = values.beside(self)
        column = values if isinstance(values, ExactColumn) else as_tuple(values, what)
        if len(column) == len(self) and not (by_name and len(column) == self.given):
            return column
        if len(column) == self.given:
            return take(column, [row - 1 for row in self.rows])
        raise InputError(
            f"X has {counted(len(self), 'row')} but {what} has {len(column):,}; "
            "give one value per row"
        )

    def _look_up(self, name: str, what: str) -> object:
        alike = [n for n in self.table if n.casefold() == name.casefold()]
        if name in self.table or len(alike) == 1:
            return self.table[name if name in self.table else alike[0]]
        known = f", or one of {listing(map(repr, self.table), 'or')}" * bool(self.table)
        raise InputError(
            f"{what} is {name!r}, but the data have no such column; "
            f"give a list of values{known}"
        )

    def exact(self) -> Design:
        """The same, in exact columns, for work that reads them more than once."""
        return self.copy_with(columns=tuple(map(exact, self.columns)))

    def exact_columns(self) -> list[ExactColumn]:
        """The columns as the coefficients see them: an intercept is a column of 1."""
        ones = [ExactColumn(repeat(1, len(self)))] * self.encoder.intercept
        return ones + list(map(exact, self.columns))


class Response(tuple[Number, ...]):
    """A formula's y, which remembers the rows that it was built beside."""

    column: Column
    rows: Sequence[int]
    given: int
    name: str

    @classmethod
    def of(cls, y: Column, X: Design) -> Response:
        self = cls(y)
        self.column, self.name = y, X.encoder.response
        self.rows, self.given = X.rows, X.given
        return self

    def beside(self, X: Design) -> Column:
        """The values, unless they would be paired with other rows than their own."""
        if len(self) < self.given == X.given and (odd := {*self.rows} ^ {*X.rows}):
            raise InputError(
                f"X and y left out different rows: only one of them has "
                f"{X.name_rows([min(odd)])}; take both from one call of design()"
            )
        return self.column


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
    names = check_names([name for name, _ in items], len(items))
    return dict(zip(names, (column for _, column in items)))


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
    if (table := named_columns(X)) is None:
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
            rows = tuple(
                as_tuple(r, f"row {i} of {what}") for i, r in enumerate(rows, 1)
            )
        check_width(len(rows[0]))
        check_equal_lengths(rows, (f"row {i}" for i in range(1, len(rows) + 1)))
        return list(zip(*rows)), None, len(rows)
    if isinstance(X, Mapping):
        check_same_order(*table.values())
    return _split_table(table, wanted)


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
    check_equal_lengths(columns, iter(labels))
    return list(columns), names, len(columns[0]) if columns else 0


def check_equal_lengths(parts: Sequence[Sequence[Any]], labels: Iterator[str]) -> None:
    """Refuse ragged rows or columns, naming the first that is out of line."""
    if len(set(map(len, parts))) > 1:
        first, size = next(labels), len(parts[0])
        label, odd = next(
            pair for pair in zip(labels, parts[1:]) if len(pair[1]) != size
        )
        raise InputError(
            f"{first} has {counted(size, 'value')} but {label} has {len(odd):,}; "
            "give them the same length, with None where a value is missing"
        )


def row_labels(part: Any) -> Sequence[Any]:
    """The labels that pandas gives to rows, if it has given any."""
    if type(part) is Design:
        return part.labels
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
