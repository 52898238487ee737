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
from typing import Any, NamedTuple

from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import (
    Number,
    as_tuple,
    check_numbers,
    counted,
    listing,
    name_rows,
)

MAX_COLUMNS = 1000
INTERCEPT = "(Intercept)"
Column = Sequence[Number]
Recipe = tuple[tuple[int, int], ...]  # pairs of an ingredient's position and a power


class Term(NamedTuple):
    """Neighbouring columns that are tested as one, and the factors they multiply.

    >>> Term("area:town", width=3, factors=frozenset({"area", "town"})).width
    3
    """

    name: str
    width: int
    factors: frozenset[object]


class Encoder(Frozen):
    """Names the columns of X, and builds them for new rows.

    `inputs` are what the user supplies. From them come *ingredients*, such as log(x),
    and each column is a product of powers of ingredients: its `recipe`. Here all
    three are the same; polynomials and formulas have subclasses.

    >>> encoder = Encoder(["a", "b"])
    >>> encoder.encode([[1, 10], [2, 20]]).columns
    ((1, 2), (10, 20))
    >>> encoder.encode({"b": [10], "a": [1]}).columns
    ((1,), (10,))
    """

    inputs: tuple[str, ...]
    names: tuple[str, ...]
    recipes: tuple[Recipe, ...]
    terms: tuple[Term, ...]
    intercept: bool = True
    levels: tuple[tuple[str, tuple[Any, ...]], ...] = ()  # of each categorical input
    response: str = "y"
    formula: str = ""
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

    def encode(self, new: Any) -> Design:
        """The columns of X for new rows, given in the form of the fitted data."""
        built = isinstance(new, Design) and type(new.encoder) is type(self)
        if built and new.encoder.names == self.names:
            return new.copy_with(encoder=self)  # type: ignore[no-any-return]
        return self._build(new)

    def check_addable(self, other: Encoder) -> None:
        """Refuse to add the sums of columns that are not the same columns."""
        ours, theirs = self.coefficient_names, other.coefficient_names
        if ours != theirs:
            raise InputError(
                f"cannot add the moments of {listing(ours)} to those of "
                f"{listing(theirs)}; every chunk needs the same columns"
            )

    def sources(self, arguments: Sequence[str]) -> list[str]:
        """Python source for each ingredient, given a variable for each input."""
        return list(arguments)

    def _build(self, new: Any) -> Design:
        columns, count = self._read_inputs(new)
        return Design(columns, self, range(1, count + 1))

    def _read_inputs(self, new: Any) -> tuple[list[Column], int]:
        wanted = self.inputs if self.named else None
        columns, names, count = split_columns(new, wanted, "new")
        if count == 0:
            return [()] * len(self.inputs), 0
        if names is not None and set(names) == set(self.inputs):
            columns = [columns[names.index(name)] for name in self.inputs]
        if len(columns) != len(self.inputs):
            raise InputError(
                f"the model takes {counted(len(self.inputs), 'predictor')} but the "
                f"new rows have {len(columns)}; give a list of rows, even for one row"
            )
        labels = [f"column {name!r}" for name in self.inputs]
        return list(map(check_numbers, columns, labels)), count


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
    labels: tuple[Any, ...] = ()  # pandas' labels for the rows given
    row_names: Sequence[str] = ()  # what the user calls each of the rows given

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

    def __getitem__(self, i: Any) -> Any:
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

    def align(self, values: Any, what: str) -> Sequence[Any]:
        """A value for each of our rows, from one per row kept or one per row given."""
        check_same_order(self, values)
        if not isinstance(values, ExactColumn):
            values = as_tuple(values, what)
        if len(values) == len(self):
            return values  # type: ignore[no-any-return]
        if len(values) == self.given:
            return take(values, [row - 1 for row in self.rows])
        raise InputError(
            f"X has {counted(len(self), 'row')} but {what} has {len(values):,}; "
            "give one value per row"
        )

    def exact(self) -> Design:
        """The same, in exact columns, for work that reads them more than once."""
        return self.copy_with(columns=tuple(map(exact, self.columns)))

    def exact_columns(self) -> list[ExactColumn]:
        """The columns as the coefficients see them: an intercept is a column of 1."""
        ones = [ExactColumn(repeat(1, len(self)))] * self.encoder.intercept
        return ones + list(map(exact, self.columns))


def check_width(count: int, what: str = "X") -> None:
    """Refuse more columns than pure Python can fit in reasonable time.

    >>> check_width(1000)
    """
    if count > MAX_COLUMNS:
        raise InputError(
            f"{what} has {count:,} columns, and the limit is {MAX_COLUMNS:,}; "
            "use fewer, and check that rows and columns are not swapped"
        )


def check_names(names: Any, count: int) -> tuple[str, ...]:
    """One name for each column, all different.

    >>> check_names(["area", "rooms"], 2)
    ('area', 'rooms')
    """
    words = (names,) if isinstance(names, str) else as_tuple(names, "names")
    words = tuple(map(str, words))
    if len(words) != count:
        raise InputError(
            f"X has {counted(count, 'column')} but names has {len(words)}; "
            "give one name per column, and none for the intercept"
        )
    [(name, uses)] = Counter([INTERCEPT, *words]).most_common(1)
    if uses > 1:
        raise InputError(f"two columns are called {name!r}; rename one of them")
    return words


def named_columns(table: Any) -> dict[str, Any] | None:
    """A mapping or a data frame as a dict of columns; None for anything else.

    >>> named_columns({"x": [1, 2]}), named_columns([1, 2])
    ({'x': [1, 2]}, None)
    """
    is_frame = hasattr(table, "columns") and hasattr(table, "items")
    if not (is_frame or isinstance(table, Mapping)):
        return None
    items = list(table.items())
    names = check_names([name for name, _ in items], len(items))
    return dict(zip(names, (column for _, column in items)))


def split_columns(
    X: Any, wanted: Sequence[str] | None = None, what: str = "X"
) -> tuple[list[Sequence[Any]], list[str] | None, int]:
    """X's columns, their names if it has any, and its number of rows.

    Where X has names, `wanted` picks columns by name.

    >>> split_columns([[1, 10], [2, 20], [3, 30]])
    ([(1, 2, 3), (10, 20, 30)], None, 3)
    >>> split_columns([1, 2, 3])
    ([(1, 2, 3)], None, 3)
    """
    table = named_columns(X)
    if table is not None:
        return _split_table(table, list(table if wanted is None else wanted))
    if getattr(X, "ndim", None) == 2 and hasattr(X, "tolist"):
        check_width(X.shape[1])
        if X.dtype.kind in "biuf":
            return list(map(tuple, X.T.tolist())), None, len(X)
    if hasattr(X, "toarray"):
        raise InputError(f"{what} is a sparse matrix; convert it with .toarray()")
    rows = as_tuple(X, what)
    if not rows or not _is_row(rows[0]):
        return [rows], None, len(rows)
    if not set(map(type, rows)) <= {list, tuple}:
        rows = tuple(
            as_tuple(row, f"row {i} of {what}") for i, row in enumerate(rows, 1)
        )
    check_width(len(rows[0]))
    check_equal_lengths(rows, (f"row {i}" for i in range(1, len(rows) + 1)))
    return list(zip(*rows)), None, len(rows)


def _is_row(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _split_table(
    table: dict[str, Any], names: list[str]
) -> tuple[list[Sequence[Any]], list[str], int]:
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
    """Refuse ragged rows or columns, naming the first that is out of line.

    >>> check_equal_lengths([[1, 2], [3, 4]], iter(["a", "b"]))
    """
    if len(set(map(len, parts))) > 1:
        first, size = next(labels), len(parts[0])
        label, odd = next(
            pair for pair in zip(labels, parts[1:]) if len(pair[1]) != size
        )
        raise InputError(
            f"{first} has {counted(size, 'value')} but {label} has {len(odd):,}; "
            "give them the same length, with None where a value is missing"
        )


def row_labels(part: Any) -> tuple[Any, ...]:
    """The labels that pandas gives to rows, if it has given any.

    >>> row_labels([1, 2])
    ()
    """
    if isinstance(part, Design):
        return part.labels
    return tuple(part.index) if hasattr(part, "iloc") else ()


def check_same_order(*parts: Any) -> None:
    """Rows are paired by position; pandas users may expect them paired by label.

    >>> check_same_order([1, 2], [3, 4])  # lists have no labels to disagree
    """
    orders = list(filter(None, map(row_labels, parts)))
    for first, other in zip(orders, orders[1:]):
        if first != other and set(first) == set(other):
            raise InputError(
                "the inputs have the same row labels in different orders; call "
                ".sort_index() on each, or .to_numpy() to pair the rows by position"
            )
