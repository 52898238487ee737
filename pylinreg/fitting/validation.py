"""Judging a model on rows that it has not seen.

A model with enough columns passes through every point, noise and all, and then
predicts badly. This is *overfitting*. The error on the fitted rows cannot reveal it,
since that only falls as columns are added.

So hold some rows back, fit to the rest, and measure the error on those held back.
*Cross-validation* wastes no rows: it deals them into k folds, and holds back each
fold in its turn.

Here the truth is a cubic. The training error falls with every degree, while the
cross-validated error is lowest at 3:

>>> from pylinreg import datasets, ols, polynomial
>>> x, y, _ = datasets.curved(rows=30)
>>> for degree in (1, 2, 3, 6, 9):
...     def fit(x, y):
...         return ols(polynomial(x, degree), y)
...     training, held_out = fit(x, y).sse / 30, cross_validate(fit, x, y).error
...     print(f"{degree}  {training:.3f}  {held_out:.3f}")
1  1.296  1.729
2  0.984  2.240
3  0.273  0.354
6  0.264  4.837
9  0.234  2170.296
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import fsum, isfinite, isnan
from operator import truediv
from typing import Any, NamedTuple

from pylinreg.exact.columns import ExactColumn, combine, exact, take
from pylinreg.exact.decimals import to_floats
from pylinreg.exact.leverages import left_out_errors, leverages
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.support.datasets import generator
from pylinreg.support.design import Design, Encoder, check_same_order, named_columns
from pylinreg.support.errors import InputError, PylinregError, SingularError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import (
    as_tuple,
    check_numbers,
    check_share,
    check_whole,
    name_rows,
)

Split = tuple[list[int], list[int]]  # the positions to fit to, and those held back
Misses = tuple[float, float]  # a sum of squared errors, and the rows' total weight


class Validation(NamedTuple):
    """The mean squared error over all the rows held back, and in each fold.

    >>> leave_one_out([0, 0, 1, 1], [1, 3, 5, 9])
    Validation(error=10.0, fold_errors=(4.0, 4.0, 16.0, 16.0))
    """

    error: float
    fold_errors: tuple[float, ...]


def holdout(rows: int, test_share: float = 0.25, seed: int | None = 0) -> Split:
    """A random split of the positions, with at least one on each side.

    >>> holdout(8)
    ([0, 2, 3, 5, 6, 7], [1, 4])
    """
    if rows < 2:
        raise InputError("a split needs at least 2 rows")
    size = round(rows * check_share(test_share, "test_share", 0.25))
    order = _shuffled(rows, seed)
    size = min(max(size, 1), rows - 1)
    return sorted(order[size:]), sorted(order[:size])


def k_fold(rows: int, folds: int = 5, seed: int | None = 0) -> Iterator[Split]:
    """Splits in which each position is held back exactly once.

    >>> [test for train, test in k_fold(5, folds=2)]
    [[0, 2, 3], [1, 4]]
    """
    folds = check_whole(folds, "folds", 2)
    if folds > rows:
        raise InputError(f"{folds:,} folds need as many rows, not {rows:,}; use fewer")
    order = _shuffled(rows, seed)
    everything = set(range(rows))
    tests = (sorted(order[k::folds]) for k in range(folds))
    return ((sorted(everything.difference(test)), test) for test in tests)


def _shuffled(rows: int, seed: int | None) -> list[int]:
    order = list(range(rows))
    generator(seed).shuffle(order)
    return order


def train_test_split(
    X: Any, y: Any, test_share: float = 0.25, *, seed: int | None = 0
) -> tuple[Any, Any, Any, Any]:
    """X_train, X_test, y_train and y_test.

    >>> train_test_split([1, 2, 3, 4], [10, 20, 30, 40])
    ([1, 2, 4], [3], [10, 20, 40], [30])
    """
    X, y = _sliceable(X, y)
    train, test = holdout(len(y), test_share, seed)
    return _rows(X, train), _rows(X, test), _rows(y, train), _rows(y, test)


def cross_validate(
    fit: Callable[..., Any],
    X: Any,
    y: Any,
    folds: int = 5,
    *,
    weights: Any = None,
    missing: str = "raise",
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
    check_same_order(X, y, weights)
    X, y = _sliceable(X, y)
    is_table = named_columns(X) is not None or isinstance(next(iter(X), None), Mapping)
    # A table may hold text, and columns that the fit ignores, so it is not checked.
    checked = _no_columns(len(y)) if is_table else X
    data = check_data(checked, y, weights=weights, missing=missing)
    kept = set(data.X.rows)
    rows = X.rows if isinstance(X, Design) else range(1, len(y) + 1)
    usable = _rows(X, [i for i, row in enumerate(rows) if row in kept])
    splits = k_fold(len(data.y), folds, seed)
    try:
        return pooled(held_out(fit, usable, data, split) for split in splits)
    except InputError:
        if is_table and len(kept) == len(y):  # name a bad row as the user counts it
            fit(X, y).predict(X)
        raise


def _no_columns(rows: int) -> Design:
    return Design([], Encoder([]), range(1, rows + 1))


def held_out(fit: Callable[..., Any], X: Any, data: Data, split: Split) -> Misses:
    """Fit to one side of a split, and add up the squared errors on the other.

    >>> from pylinreg import ols
    >>> data = check_data([1, 2, 3], [1, 2, 5])
    >>> held_out(ols, data.X, data, ([0, 1], [2]))  # predicts 3 for 5
    (4.0, 1.0)
    """
    train, test = map(data.take, split)
    options = {} if train.weights is None else {"weights": train.weights}
    try:
        model = fit(_rows(X, split[0]), list(train.y), **options)
        predictions = check_numbers(model.predict(_rows(X, split[1])), "a prediction")
    except PylinregError as error:
        raise type(error)(f"with {name_rows(test.X.rows)} held back, {error}") from None
    predictions = test.X.align(predictions, "the prediction")
    errors = combine([exact(test.y), exact(predictions)], [1, -1])
    weights = test.float_weights()
    [total] = to_floats([errors.dot(errors * exact(weights))], "an error")
    return total, fsum(weights)


def pooled(folds: Iterable[Misses]) -> Validation:
    """The mean errors, from each fold's sum of squared errors and total weight.

    >>> pooled([(4.0, 1), (2.0, 2)])
    Validation(error=2.0, fold_errors=(4.0, 1.0))
    """
    totals, weights = zip(*folds)
    return Validation(sum(totals) / sum(weights), tuple(map(truediv, totals, weights)))


def leave_one_out(X: Any, y: Any, **options: Any) -> Validation:
    """Cross-validate least squares with one row to a fold, for the price of one fit.

    The leverages give each error. The options are those of `ols`.

    >>> leave_one_out([0, 0, 1, 1], [1, 3, 5, 9]).error
    10.0
    """
    collinear = options.pop("collinear", "raise")
    data = check_data(X, y, **options).exact()
    solution = Solution(Moments(data), collinear)
    errors = left_out_errors(solution.residuals(data), leverages(solution, data)[1])
    if lone := [row for row, error in zip(data.X.rows, errors) if isnan(error)]:
        raise SingularError(
            f"the other rows cannot predict {name_rows(lone)} (leverage 1); "
            "use fewer columns"
        )
    return pooled((w * e * e, w) for w, e in zip(data.float_weights(), errors))


class Choice(Result):
    """The held-out `errors` of some `candidates`, and the `best` of them.

    >>> Choice("degree", [1, 2, 3], [9.0, 1.5, 1.7]).best
    2
    """

    candidates: tuple[float, ...]
    errors: tuple[float, ...]
    best: float
    _what: str

    def __init__(
        self, what: str, candidates: Sequence[float], errors: Sequence[float]
    ) -> None:
        best = candidates[errors.index(min(errors))]
        self._set(
            candidates=tuple(candidates), errors=tuple(errors), best=best, _what=what
        )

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
    elif not hasattr(X, "shape") or not hasattr(X, "take"):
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
    return (
        take(X, positions) if isinstance(X, ExactColumn) else [X[i] for i in positions]
    )
