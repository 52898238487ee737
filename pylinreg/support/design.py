"""The design matrix X, and what is known about its columns.

People write X as rows, but the mathematics works down columns, so a `Design` stores
columns. It carries an `Encoder`, which knows their names and can build the same
columns for new rows. That is all that a fit needs to know about formulas or
polynomials: each supplies an encoder of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, overload

from pylinreg.exact.columns import ExactColumn, exact, take
from pylinreg.support.containers import INTERCEPT as INTERCEPT
from pylinreg.support.containers import MAX_COLUMNS as MAX_COLUMNS
from pylinreg.support.containers import as_rows, split_columns
from pylinreg.support.containers import check_equal_lengths as check_equal_lengths
from pylinreg.support.containers import check_same_order as check_same_order
from pylinreg.support.containers import named_columns as named_columns
from pylinreg.support.containers import private_copy as private_copy
from pylinreg.support.containers import row_labels as row_labels
from pylinreg.support.containers import rows_as_columns as rows_as_columns
from pylinreg.support.containers import text_labels as text_labels
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import (
    Number,
    are_plain_numbers,
    as_tuple,
    check_numbers,
    counted,
    listing,
    name_rows,
)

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

    def encode(self, new: object) -> Design:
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

    >>> from pylinreg import polynomial
    >>> X = polynomial([1, None, 3], 2, missing="drop")
    >>> list(X), X.rows, X.dropped
    ([(1, 1), (3, 9)], (1, 3), 1)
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
        if (type(values) is list or type(values) is tuple) and len(values) == len(self):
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
