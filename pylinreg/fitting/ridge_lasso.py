"""Ridge and lasso for the user: one fit, a path of fits, or the best on the path.

The last chapter solved the standardised problem. Here we set it up from the exact
sums, and put the answers back in the user's units. The rows are read once, however
many penalties are tried: even a fold's errors come from that fold's sums.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from math import ceil, inf, log, nextafter
from operator import add
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.exact.columns import take
from pylinreg.exact.decimals import NeedsDigits, log_of, precision, to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.shrinkage import (
    ONE,
    lasso_solutions,
    ridge_solutions,
    wide_ridge_solutions,
)
from pylinreg.exact.solution import Solution
from pylinreg.exact.units import Scaling
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.validation import Choice, k_fold, pooled
from pylinreg.support.errors import SingularError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import (
    Number,
    as_tuple,
    check_choice,
    check_positive,
    check_whole,
)

MAX_PENALTIES = 10_000
_SOLVERS = {"ridge": ridge_solutions, "lasso": lasso_solutions}


def ridge(X: Any, y: Any, penalty: float, **options: Any) -> PenalizedFit:
    """Least squares with a charge on the squares of the coefficients.

    The options are `standardize=True`, and `weights`, `intercept`, `names` and
    `missing` as in `ols`. With one predictor, a penalty of 1 halves the slope:

    >>> ridge([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], penalty=1).coefficients
    (2.9, 0.5)
    """
    return _path("ridge", X, y, [penalty], **options).fits[0]


def lasso(X: Any, y: Any, penalty: float, **options: Any) -> PenalizedFit:
    """Least squares with a charge on the coefficients' sizes. Options as in `ridge`.

    Only the first column matters here, and the lasso sets the others to exactly 0:

    >>> from pylinreg import datasets
    >>> X, y, _ = datasets.linear(50, coefficients=[1, 2, 0, 0])
    >>> [round(w, 2) for w in lasso(X, y, penalty=0.5).coefficients[1:]]
    [1.85, 0.0, 0.0]
    """
    return _path("lasso", X, y, [penalty], **options).fits[0]


def ridge_path(X: Any, y: Any, penalties: Any = 50, **options: Any) -> PenaltyPath:
    """Ridge at each of a list of penalties, or at so many chosen from the data.

    >>> ridge_path([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], [0, 1, 3]).coefficients
    ((1.4, 1.0), (2.9, 0.5), (3.65, 0.25))
    """
    return _path("ridge", X, y, penalties, **options)


def lasso_path(X: Any, y: Any, penalties: Any = 50, **options: Any) -> PenaltyPath:
    """Lasso at each penalty. Those chosen from the data start where all slopes are 0.

    >>> path = lasso_path([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], 3)
    >>> [round(slope, 2) for _, slope in path.coefficients]
    [0.0, 0.99, 1.0]
    """
    return _path("lasso", X, y, penalties, **options)


def choose_penalty(
    X: Any,
    y: Any,
    method: Any = "ridge",
    penalties: Any = 50,
    *,
    folds: int = 5,
    seed: int | None = 0,
    standardize: bool = True,
    **options: Any,
) -> Choice:
    """Cross-validate "ridge" or "lasso", standardising afresh within each fold.

    A polynomial of degree 9 overfits 30 rows badly, and a penalty cures it:

    >>> from pylinreg import datasets, polynomial
    >>> x, y, _ = datasets.curved(rows=30)
    >>> choice = choose_penalty(polynomial(x, 9), y, "lasso", [0, 0.01, 1])
    >>> choice.best, choice.errors[0] > 100 * choice.errors[1]
    (0.01, True)
    """
    method = check_choice(getattr(method, "__name__", method), "method", _SOLVERS)
    data = _checked(X, y, **options).exact()
    parts = [Moments(data.take(test)) for _, test in k_fold(len(data.y), folds, seed)]
    whole = reduce(add, parts)
    penalties = _Problem(method, whole, standardize).penalties(penalties)
    misses = []
    for part in parts:
        solutions = _Problem(method, whole - part, standardize).solve(penalties)
        totals = to_floats((part.residual_sums(w)[1] for w in solutions), "an error")
        misses.append([(total, float(part.matrix[0, 0])) for total in totals])
    return Choice("penalty", penalties, [pooled(fold).error for fold in zip(*misses)])


def _checked(X: Any, y: Any, missing: str = "raise", **options: Any) -> Data:
    return check_data(X, y, missing=missing, **options)


def _path(
    method: str,
    X: Any,
    y: Any,
    penalties: Any,
    standardize: bool = True,
    **options: Any,
) -> PenaltyPath:
    data = _checked(X, y, **options)
    problem = _Problem(method, Moments(data), standardize)
    penalties = problem.penalties(penalties)
    pairs = zip(penalties, problem.solve(penalties))
    return PenaltyPath([PenalizedFit(problem, data, *pair) for pair in pairs])


class _Problem:
    """G and c for the standardised columns. A constant column just gets a 0."""

    def __init__(self, method: str, moments: Moments, standardize: bool) -> None:
        self.method = method
        self.intercept = moments.encoder.intercept
        self.scaling = Scaling(
            moments, self.intercept, "deviation" if standardize else None
        )
        self.free = [
            k
            for k, constant in enumerate(self.scaling.constant[:-1], 1)
            if moments.matrix[k, k] and not (constant and self.intercept)
        ]
        with precision(90):
            self.products = self.scaling.products()

    def penalties(self, wanted: Any) -> list[float]:
        """The penalties given, or so many that fall by equal factors."""
        if isinstance(wanted, Iterable):
            listed = as_tuple(wanted, "penalties")
            check_whole(len(listed), "the number of penalties", 1, MAX_PENALTIES)
            return [check_positive(x, "the penalty", or_zero=True) for x in listed]
        count = check_whole(wanted, "the number of penalties", 2, MAX_PENALTIES)
        with precision(30):
            if self.method == "lasso":  # no column's pull c can overcome this
                sizes = [abs(self.products[k, -1]) for k in self.free]
                span = 1e-4
            else:
                sizes = [self.products[k, k] * 100 for k in self.free]
                span = 1e-8
        [top] = to_floats([max(sizes, default=ONE) or ONE], "the penalty")
        top = nextafter(top, inf)
        return [top * span ** (k / (count - 1)) for k in range(count)]

    def solve(self, penalties: Sequence[float]) -> list[Sequence[Number]]:
        """The coefficients for each penalty, in the original units."""
        falling = sorted(set(penalties) - {0}, reverse=True)
        found: dict[float, Sequence[Number]] = {}
        for penalty, w in zip(falling, self._standardized(falling)):
            slopes = (w.get(k, 0) for k in range(1, len(self.products) - 1))
            found[penalty] = self.scaling.original([*[0] * self.intercept, *slopes])
        if 0 in penalties:
            found[0] = self._least_squares()
        return [found[penalty] for penalty in penalties]

    def _standardized(self, penalties: Sequence[float]) -> list[dict[int, Decimal]]:
        if not (penalties and self.free):
            return [{} for _ in penalties]
        # A small penalty leaves G nearly singular, which costs this many digits.
        largest = max(take(self.products.diagonal(), self.free))
        lost = max(0, ceil((log_of(largest) - log(penalties[-1])) / log(10)))
        solver, digits = _SOLVERS[self.method], 45 + 2 * lost
        if self.method == "ridge" and len(self.free) > self.scaling.moments.rows:
            solver, digits = wide_ridge_solutions, digits + 90
        while True:
            with suppress(NeedsDigits), precision(digits):
                products = self.products if digits <= 90 else self.scaling.products()
                rows = [take(products[k], [*self.free, -1]) for k in self.free]
                G = Matrix(row[:-1] for row in rows)
                c = [row[-1] for row in rows]
                solutions = solver(G, c, map(Decimal, penalties))
                return [dict(zip(self.free, w)) for w in solutions]
            digits *= 2

    def _least_squares(self) -> Sequence[Number]:
        solution = Solution(self.scaling.moments, collinear="drop")
        if solution.collinear:
            raise SingularError(
                f"a penalty of 0 is least squares, in which {solution.collinear[0]}; "
                "use a penalty above 0"
            )
        return solution.coefficients


class PenalizedFit(LinearModel):
    """The `coefficients` at one `penalty`, which `predict` but have no p-values.

    >>> ridge([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], penalty=1)
    Ridge fit of y, 5 rows, penalty 1
    <BLANKLINE>
    term         estimate
    (Intercept)       2.9
    x                 0.5
    <BLANKLINE>
    Note: A penalty biases the estimates on purpose, so there are no p-values.
    """

    method: str
    penalty: float
    data: Data
    scaling: Scaling

    def __init__(
        self, problem: _Problem, data: Data, penalty: float, w: Sequence[Number]
    ) -> None:
        scaling = problem.scaling
        super().__init__(scaling.moments.encoder, w)
        note = "A penalty biases the estimates on purpose, so there are no p-values."
        self._set(method=problem.method, penalty=penalty, data=data, scaling=scaling)
        self._set(notes=(*scaling.moments.notes, note))

    @property
    def standardized_coefficients(self) -> tuple[float, ...]:
        """The slopes as the penalty sees them, which can be compared."""
        return self.scaling.from_original(self._unrounded)[self.encoder.intercept :]

    def _report(self) -> Report:
        moments = self.scaling.moments
        title = f"{self.method.title()} fit of {moments.subject}"
        return Report(
            f"{title}, penalty {number(self.penalty)}", [self._table()], (), self.notes
        )


class PenaltyPath(Result):
    """The `fits` at some `penalties`, and each one's `coefficients`.

    >>> ridge_path([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], [1, 3])
    Ridge path
    <BLANKLINE>
    penalty  (Intercept)     x
    1                2.9   0.5
    3               3.65  0.25
    """

    fits: tuple[PenalizedFit, ...]
    names: tuple[str, ...]
    penalties: tuple[float, ...]
    coefficients: tuple[tuple[float, ...], ...]

    def __init__(self, fits: Sequence[PenalizedFit]) -> None:
        self._set(fits=tuple(fits), names=fits[0].names)
        self._set(penalties=tuple(fit.penalty for fit in fits))
        self._set(coefficients=tuple(fit.coefficients for fit in fits))

    def _report(self) -> Report:
        rows = ([*map(number, (f.penalty, *f.coefficients))] for f in self.fits)
        title = f"{self.fits[0].method.title()} path"
        return Report(title, [[["penalty", *self.names], *rows]])
