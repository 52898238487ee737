"""Splitting the user's rows, and scoring a fit on those that were held back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import fsum, isfinite, isnan
from operator import truediv
from typing import Any, NamedTuple, Protocol, TypeVar

from pylinreg.book.validation import deal_folds, fold_total, hold_back, pooled_error
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, combine, exact, take
from pylinreg.exact.decimals import to_floats
from pylinreg.exact.leverages import left_out_errors, leverages
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.gradients import check_function
from pylinreg.support.containers import check_same_order, named_columns, rows_as_columns
from pylinreg.support.datasets import generator
from pylinreg.support.design import Design, Encoder
from pylinreg.support.errors import InputError, PylinregError, SingularError
from pylinreg.support.inputs import Data, check_data, check_some_rows
from pylinreg.support.kinds import Collinear, Missing, Names, Numbers, Predictors
from pylinreg.support.progress import progress
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import (
    as_tuple,
    check_numbers,
    check_share,
    check_whole,
    counted,
    is_missing,
)

Split = tuple[list[int], list[int]]  # the positions to fit to, and those held back
Misses = tuple[float, float]  # a sum of squared errors, and the rows' total weight
_X = TypeVar("_X", bound=Predictors)


class Predicts(Protocol):
    """A fitted model of any kind."""

    @property
    def predict(self) -> Callable[..., Numbers]: ...


class _Errors(NamedTuple):
    error: float
    fold_errors: tuple[float, ...]


class Validation(Result, _Errors):
    """The mean squared `error` over all the rows held back, and the `fold_errors`.

    >>> leave_one_out([0, 0, 1, 1], [1, 3, 5, 9])
    Cross-validation, 4 folds
    <BLANKLINE>
    rows held back  mean squared error
    all                             10
    fold 1                           4
    fold 2                           4
    fold 3                          16
    fold 4                          16
    """

    def _report(self) -> Report:
        errors = self.fold_errors
        folds = [(f"fold {k}", error) for k, error in enumerate(errors, 1)]
        if len(folds) > 20:
            folds = [("best fold", min(errors)), ("worst fold", max(errors))]
        rows = [(name, number(error)) for name, error in [("all", self.error), *folds]]
        table = [("rows held back", "mean squared error"), *rows]
        return Report(f"Cross-validation, {counted(len(errors), 'fold')}", [table])


def holdout(rows: int, test_share: float = 0.25, seed: int | None = 0) -> Split:
    """A random split of the positions, with at least one on each side."""
    if rows < 2:
        raise InputError("a split needs at least 2 rows")
    size = round(rows * check_share(test_share, "test_share", 0.25))
    return hold_back(rows, _shuffled(rows, seed)[: min(max(size, 1), rows - 1)])


def k_fold(rows: int, folds: int = 5, seed: int | None = 0) -> Iterable[Split]:
    """Splits in which each position is held back exactly once."""
    folds = check_whole(folds, "folds", 2)
    if folds > rows:
        raise InputError(f"{folds:,} folds need as many rows, not {rows:,}; use fewer")
    return progress(deal_folds(_shuffled(rows, seed), folds), "fold", folds)


def _shuffled(rows: int, seed: int | None) -> list[int]:
    order = list(range(rows))
    generator(seed).shuffle(order)
    return order


def train_test_split(
    X: _X, y: Numbers, test_share: float = 0.25, *, seed: int | None = 0
) -> tuple[_X, _X, list[float], list[float]]:
    """X_train, X_test, y_train and y_test. A dict, or numpy or pandas, keeps its form.

    >>> train_test_split([1, 2, 3, 4], [10, 20, 30, 40])
    ([1, 2, 4], [3], [10, 20, 40], [30])
    """
    table, values = _sliceable(X, y)
    a, b = holdout(len(values), test_share, seed)
    return _rows(table, a), _rows(table, b), _rows(values, a), _rows(values, b)


def cross_validate(
    fit: Callable[..., Predicts],
    X: Predictors,
    y: Numbers,
    folds: int = 5,
    *,
    weights: Numbers | None = None,
    missing: Missing = "raise",
    seed: int | None = 0,
) -> Validation:
    """The error of `fit(X, y).predict` on rows held back. X may be a table.

    Any weights are passed on as `weights=`, and weigh the errors too.

    >>> from pylinreg import ols
    >>> cross_validate(ols, [0, 0, 1, 1], [1, 3, 5, 9], folds=4).error
    10.0
    """
    if not callable(fit):
        raise InputError("give a function of X and y, such as ols, or lambda X, y: ...")
    check_function(fit, "fit", "X", "y", keywords=["weights"] * (weights is not None))
    check_same_order(X, y, weights)
    whole, y = _sliceable(X, y)
    table = named_columns(whole)
    if table is None and isinstance(whole, tuple):
        table = rows_as_columns(whole)
    # A table may hold text, and columns that the fit ignores, so it is not checked.
    checked = _no_columns(len(y)) if table else whole
    data = check_data(checked, y, weights=weights, missing=missing)
    rows = whole.rows if isinstance(whole, Design) else range(1, len(y) + 1)
    while True:
        kept = set(data.X.rows)
        usable = _rows(whole, [i for i, row in enumerate(rows) if row in kept])
        splits = k_fold(len(data.y), folds, seed)
        try:
            return pooled(held_out(fit, usable, data, split) for split in splits)
        except InputError as error:
            gaps = _gaps(table, str(error)) if table and missing == "drop" else set()
            if not gaps & kept:
                if table and len(kept) == len(y):  # name the row as the user counts it
                    fit(whole, y).predict(whole)
                raise
        data = data.take([i for i, row in enumerate(data.X.rows) if row not in gaps])
        check_some_rows(len(data.y), len(y))


def _gaps(table: Mapping[str, Any], complaint: str) -> set[int]:
    """The rows that lack the column that a fit has missed, or else any column."""
    text = complaint.casefold()
    named = [name for name in table if f"column {name!r} is missing".casefold() in text]
    columns = (as_tuple(table[name], name) for name in named or table)
    gaps = {i for c in columns for i, x in enumerate(c, 1) if is_missing(x) or x == ""}
    return gaps if " is missing" in text else set()


def _no_columns(rows: int) -> Design:
    return Design([], Encoder([]), range(1, rows + 1))


def held_out(fit: Callable[..., Any], X: Any, data: Data, split: Split) -> Misses:
    """Fit to one side of a split, and add up the squared errors on the other."""
    train, test = map(data.take, split)
    options = {} if train.weights is None else {"weights": train.weights}
    try:
        model = fit(_rows(X, split[0]), list(train.y), **options)
        if not hasattr(model, "predict"):
            raise InputError("the function gave no model; return one that can predict")
        predictions = check_numbers(model.predict(_rows(X, split[1])), "a prediction")
    except PylinregError as error:
        held = test.X.name_rows(test.X.rows)
        error.args = (f"with {held} held back, {error}",)
        raise
    predictions = test.X.align(predictions, "the prediction")
    errors = combine([exact(test.y), exact(predictions)], [1, -1])
    weights = exact(test.float_weights())
    total = fold_total(Vector(errors.integers), Vector(weights.integers))
    unit = errors.denominator**2 * weights.denominator
    return to_floats([Fraction(total, unit)], "an error")[0], fsum(weights.floats())


def pooled(folds: Iterable[Misses]) -> Validation:
    """The mean errors, from each fold's sum of squared errors and total weight."""
    totals, sizes = zip(*folds)
    return Validation(pooled_error(totals, sizes), tuple(map(truediv, totals, sizes)))


def leave_one_out(
    X: Predictors,
    y: Numbers,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> Validation:
    """Cross-validate least squares with one row to a fold, for the price of one fit.

    The leverages give each error. The options are those of `ols`.

    >>> leave_one_out([0, 0, 1, 1], [1, 3, 5, 9]).error
    10.0
    """
    data = check_data(X, y, weights, intercept, names, missing).exact()
    solution = Solution(Moments(data), collinear)
    errors = left_out_errors(solution.residuals(data), leverages(solution, data)[1])
    if lone := [row for row, error in zip(data.X.rows, errors) if isnan(error)]:
        raise SingularError(
            f"the other rows cannot predict {data.X.name_rows(lone)} (leverage 1); "
            "use fewer columns"
        )
    sizes = data.float_weights()
    to_floats([Fraction(max(map(abs, errors))) ** 2], "an error")  # is it in range?
    return pooled((w * e * e, w) for w, e in zip(sizes, errors))


class Choice(Result):
    """The held-out `errors` of some `candidates`, and the `best` of them.

    >>> from pylinreg import choose_penalty
    >>> choose_penalty([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], "ridge", [0, 0.1, 10])
    The best penalty is 0
    <BLANKLINE>
    penalty  held-out error
    0               1.70944  best
    0.1             1.74467
    10              3.72103
    """

    candidates: tuple[float, ...]
    errors: tuple[float, ...]
    best: float
    _what: str

    def __init__(
        self, what: str, candidates: Sequence[float], errors: Sequence[float]
    ) -> None:
        self._set(candidates=tuple(candidates), errors=tuple(errors), _what=what)
        self._set(best=candidates[errors.index(min(errors))])

    def _report(self) -> Report:
        table = [[self._what, "held-out error", ""]]
        for value, error in zip(self.candidates, self.errors):
            shown = number(error) if isfinite(error) else "diverged"
            table.append([number(value), shown, "best" * (value == self.best)])
        return Report(f"The best {self._what} is {number(self.best)}", [table])


def _sliceable(X: Any, y: Any) -> tuple[Any, Sequence[Any]]:
    """X in the form that it came in, as far as we can cut rows from that form."""
    check_same_order(X, y)
    if isinstance(X, Design):
        return X, X.align(y, "y")
    table, y = named_columns(X), as_tuple(y, "y")
    if table is not None and not hasattr(X, "iloc"):
        X = {name: as_tuple(values, name) for name, values in table.items()}
    elif not getattr(X, "shape", ()) or not hasattr(X, "take"):
        X = as_tuple(X, "X")
    for size in map(len, X.values() if isinstance(X, dict) else [X]):
        _no_columns(size).align(y, "y")
    return X, y


def _rows(X: Any, positions: list[int]) -> Any:
    if isinstance(X, dict):
        return {name: _rows(values, positions) for name, values in X.items()}
    if isinstance(X, Design):
        return X.take(positions)
    if hasattr(X, "take"):  # numpy and pandas
        return X.take(positions, axis=0)
    rows = take(X, positions)
    return rows if isinstance(X, ExactColumn) else list(rows)
