"""The door: every fitting function passes its data through `check_data`.

Behind the door, code may assume columns of finite numbers, equal lengths, positive
weights and no missing values.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse
from operator import is_
from typing import Any, NamedTuple

from pylinreg.exact.columns import ExactColumn, exact, floats, take
from pylinreg.support.by_name import ByName
from pylinreg.support.containers import (
    check_names,
    check_same_order,
    named_row,
    row_labels,
    split_columns,
    text_labels,
)
from pylinreg.support.design import Column, Design, Encoder, Response
from pylinreg.support.errors import InputError
from pylinreg.support.values import (
    Number,
    check_choice,
    check_column,
    check_flag,
    check_numbers,
    counted,
    listing,
)

Place = Callable[[int], str]  # describes a position for a message: 2 -> "row 3"


class Data(NamedTuple):
    """Predictors, response and weights that have passed the door."""

    X: Design
    y: Column
    weights: Column | None

    def take(self, positions: Sequence[int]) -> Data:
        """Some of the rows."""
        weights = None if self.weights is None else take(self.weights, positions)
        return Data(self.X.take(positions), take(self.y, positions), weights)

    def float_weights(self) -> tuple[float, ...]:
        """Each row's weight, which is 1 if none were given."""
        return (1.0,) * len(self.y) if self.weights is None else floats(self.weights)

    def exact(self) -> Data:
        """The same data in exact columns, for work that reads them more than once."""
        weights = None if self.weights is None else exact(self.weights)
        return Data(self.X.exact(), exact(self.y), weights)


def check_data(
    X: Any,
    y: Any,
    weights: Any = None,
    intercept: bool = True,
    names: Any = None,
    missing: str | None = None,
    first_row: int | None = None,
) -> Data:
    """Check the inputs of a fit, and leave out the rows that do not count.

    `missing` is None for a caller that has no such option. A chunk of a longer
    stream gives its `first_row`, and may turn out to have no row that counts.
    """
    design = as_design(X, names, first_row or 1)
    encoder, name = design.encoder, getattr(y, "name", None)
    if not check_flag(intercept, "intercept") and encoder.intercept:
        if encoder.formula:
            raise InputError("to fit a formula with no intercept, write 0 + in it")
        encoder = encoder.copy_with(intercept=False)
    if isinstance(name, str) and (isinstance(y, Response) or not encoder.formula):
        encoder = encoder.copy_with(response=name or "y")
    if not (encoder.names or encoder.intercept):
        raise InputError("there is nothing to fit: give a column, or an intercept")
    if encoder is not design.encoder:
        design = design.copy_with(encoder=encoder)
    if weights is not None:
        check_same_order(y, weights)
        weights = design.align(weights, "weights")
    data = _clean(design, _flatten(design.align(y, "y")), weights, missing)
    if first_row is None:
        check_some_rows(len(data.y), design.given)
    return data


def check_predictors(X: Any, names: Any = None, missing: str | None = None) -> Design:
    """`check_data` for an X that has no y yet."""
    design = as_design(X, names)
    return check_data(design, [0] * len(design), missing=missing).X


def check_alongside(data: Data, Z: Any, what: str, missing: str) -> tuple[Data, Design]:
    """Check more columns for the same rows, and keep the rows that both have."""
    more = as_design(Z, what=what)
    check_same_order(data.X, more)
    if len(more) < more.given == data.X.given:  # it has lost rows of its own already
        ours = set(data.X.rows)
        more = more.take([i for i, row in enumerate(more.rows) if row in ours])
    else:
        positions = data.X.align(range(len(more)), what)
        more = more.take(positions).copy_with(rows=data.X.rows)
    more = check_predictors(more, missing=missing)
    theirs = set(more.rows)
    kept = data.take([i for i, row in enumerate(data.X.rows) if row in theirs])
    dropped = data.X.dropped + len(data.y) - len(kept.y)
    return kept._replace(X=kept.X.copy_with(dropped=dropped)), more


def check_coefficients(
    values: Any, encoder: Encoder, what: str = "coefficients"
) -> Sequence[Number]:
    """One number for each coefficient of a model, in order or by name."""
    names = encoder.coefficient_names
    is_ours = isinstance(values, ByName)
    named = dict(zip(values.names, values)) if is_ours else named_row(values)
    moved = any(a != b and a in names for a, b in zip(named, names))
    if isinstance(values, Mapping) or (moved and len(named) == len(names)):
        if set(named) != set(names):
            raise InputError(
                f"{what} has values for {listing(named) or 'nothing'}; give them for "
                f"{listing(names)}"
            )
        values = [named[name] for name in names]
    numbers = check_numbers(values, what)
    if len(numbers) != len(names):
        advice = encoder.ones_advice if len(numbers) == len(names) - 1 else ""
        raise InputError(
            f"{what} has {counted(len(numbers), 'value')} but needs {len(names)}, "
            f"for {listing(names)}{advice}"
        )
    return numbers


def check_some_rows(kept: int, given: int) -> None:
    """Refuse to fit nothing."""
    if not given:
        raise InputError("there are no rows; give some data to fit")
    if not kept:
        raise InputError(
            "no rows are left to fit: each has a missing value or a weight of 0"
        )


def check_enough_rows(rows: int, coefficients: int, collinear: str = "raise") -> None:
    """Each row is one equation, so fewer rows than unknowns cannot settle them."""
    if rows < coefficients and collinear != "drop":
        raise InputError(
            f"{counted(rows, 'row')} cannot settle "
            f"{counted(coefficients, 'coefficient')}; add rows, use fewer columns, "
            "or use ridge() or lasso()"
        )


def rows_that_count(
    count: int,
    gaps: Mapping[str, Sequence[int]],
    weights: Column | None,
    missing: str | None,
    place: Place,
) -> tuple[Sequence[int], int]:
    """The positions to keep, and how many rows a missing value cost.

    `gaps` has the positions of each column's missing values. A row of weight 0
    does not exist, so nothing can be missing from it.
    """
    if missing is not None:
        check_choice(missing, "missing", ["raise", "drop"])
    if weights is None and not any(gaps.values()):
        return range(count), 0
    absent = set() if weights is None else _weightless(weights, place)
    holes = [(i, what) for what in gaps for i in gaps[what] if i not in absent]
    incomplete = {i for i, _ in holes}
    if holes and missing != "drop":
        i, what = min(holes, key=lambda hole: hole[0])
        cure = 'use missing="drop"' if missing else "leave the row out"
        total = f" ({len(incomplete):,} rows have gaps)" if len(incomplete) > 1 else ""
        raise InputError(
            f"{what} is missing in {place(i)}{total}; fill it in, or {cure}"
        )
    if not (absent or incomplete):
        return range(count), 0
    keep = list(filterfalse((absent | incomplete).__contains__, range(count)))
    return keep, len(incomplete)


def _weightless(weights: Column, place: Place) -> set[int]:
    if isinstance(weights, ExactColumn):
        weights = weights.integers
    low = [i for i, weight in enumerate(weights) if weight is not None and weight <= 0]
    for i in low:
        if weights[i] < 0:
            raise InputError(
                f"the weight in {place(i)} is negative; a weight must be 0 or more"
            )
    return set(low)


def as_design(X: Any, names: Any = None, first_row: int = 1, what: str = "X") -> Design:
    """X as named columns. Their values are yet to be checked."""
    if type(X) is Design:
        if names is not None:
            raise InputError("this X has names of its own; leave out names=")
        return X
    columns, own_names, count = split_columns(X, what=what)
    names = own_names if names is None else names
    if names is not None:
        names = check_names(names, len(columns) if count else None)
    # New rows will come under a frame's own names, whatever the columns are called.
    encoder = _encoder(len(columns), names, tuple(own_names or ()))
    design = Design(columns, encoder, range(first_row, first_row + count))
    if not (labels := row_labels(X)) and not own_names:
        return design
    table = dict(zip(own_names or (), columns))
    return design.copy_with(labels=labels, row_names=text_labels(labels), table=table)


@lru_cache(32)  # a class that simulates fits the same small shape thousands of times
def _encoder(
    width: int, names: tuple[str, ...] | None, inputs: tuple[str, ...]
) -> Encoder:
    if names is None:
        numbered = [f"x{j}" for j in range(1, width + 1)]
        return Encoder(["x"] if width == 1 else numbered, named=False)
    return Encoder(names).copy_with(inputs=inputs or names)


def _flatten(y: Sequence[Any]) -> Sequence[Any]:
    """Accept y as a column, [[1], [2]], too."""
    if y and all(type(row) in (list, tuple) and len(row) == 1 for row in y):
        return tuple(value for (value,) in y)
    return y


def _clean(X: Design, y: Column, weights: Column | None, missing: str | None) -> Data:
    gaps: dict[str, list[int]] = {}

    def place(i: int) -> str:
        return X.name_rows([X.rows[i]])

    def numbers(values: Column, what: str) -> Column:
        if type(values) is tuple or not isinstance(values, ExactColumn):
            values, gaps[what] = check_column(values, what, place)
        return values

    columns = tuple(map(numbers, X.columns, map("column {!r}".format, X.encoder.names)))
    y = numbers(y, "y")
    weights = None if weights is None else numbers(weights, "the weight")
    keep, dropped = rows_that_count(len(y), gaps, weights, missing, place)
    if dropped or not all(map(is_, columns, X.columns)):
        inputs = columns if X.inputs is X.columns else X.inputs
        X = X.copy_with(columns=columns, inputs=inputs, dropped=X.dropped + dropped)
    data = Data(X, y, weights)
    return data if len(keep) == len(y) else data.take(keep)
