"""Ridge and lasso for the user: one fit, a path of fits, or the best on the path.

The book solves the standardised problem. Here we set it up from the exact sums, and put
the answers back in the user's units. The rows are read once, however many penalties are
tried: even a fold's errors come from that fold's sums.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from itertools import count
from math import ceil, inf, log, nextafter
from operator import add
from typing import Literal, get_args

from pylinreg.book.matrix import Matrix
from pylinreg.book.penalties import ridge_coefficients
from pylinreg.book.validation import pooled_error
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import take
from pylinreg.exact.decimals import NeedsDigits, log_of, precision, to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.shrinkage import ONE, lasso_solutions, wide_ridge_solutions
from pylinreg.exact.solution import Solution
from pylinreg.exact.units import Scaling
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.validation import Choice, k_fold
from pylinreg.support.by_name import ByName
from pylinreg.support.errors import SingularError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.progress import progress
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import (
    Number,
    as_tuple,
    check_choice,
    check_flag,
    check_positive,
    check_whole,
    is_collection,
)

MAX_PENALTIES = 10_000
Method = Literal["ridge", "lasso"]
_Tried = list[tuple[float, float]]  # penalties, each with its held-out error


def ridge(
    X: Predictors,
    y: Numbers,
    penalty: float,
    *,
    standardize: bool = True,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> PenalizedFit:
    """Least squares with a charge on the squares of the coefficients.

    The charge is on standardised columns, unless that is turned off; the other options
    are those of `ols`. With one predictor, a penalty of 1 halves the slope:

    >>> ridge([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], penalty=1).coefficients
    (2.9, 0.5)
    """
    data = check_data(X, y, weights, intercept, names, missing)
    return _path("ridge", data, [penalty], standardize).fits[0]


def lasso(
    X: Predictors,
    y: Numbers,
    penalty: float,
    *,
    standardize: bool = True,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> PenalizedFit:
    """Least squares with a charge on the coefficients' sizes. Options as in `ridge`.

    Only the first column matters here, and the lasso sets the others to exactly 0:

    >>> from pylinreg import datasets
    >>> X, y, _ = datasets.linear(50, coefficients=[1, 2, 0, 0])
    >>> [round(w, 2) for w in lasso(X, y, penalty=0.5).coefficients[1:]]
    [1.85, 0.0, 0.0]
    """
    data = check_data(X, y, weights, intercept, names, missing)
    return _path("lasso", data, [penalty], standardize).fits[0]


def ridge_path(
    X: Predictors,
    y: Numbers,
    penalties: int | Numbers = 50,
    *,
    standardize: bool = True,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> PenaltyPath:
    """Ridge at each of a list of penalties, or at so many chosen from the data.

    >>> ridge_path([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], [0, 1, 3]).coefficients
    ((1.4, 1.0), (2.9, 0.5), (3.65, 0.25))
    """
    data = check_data(X, y, weights, intercept, names, missing)
    return _path("ridge", data, penalties, standardize)


def lasso_path(
    X: Predictors,
    y: Numbers,
    penalties: int | Numbers = 50,
    *,
    standardize: bool = True,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> PenaltyPath:
    """Lasso at each penalty. Those chosen from the data start where all slopes are 0.

    >>> path = lasso_path([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], 3)
    >>> [round(slope, 2) for _, slope in path.coefficients]
    [0.0, 0.99, 1.0]
    """
    data = check_data(X, y, weights, intercept, names, missing)
    return _path("lasso", data, penalties, standardize)


def choose_penalty(
    X: Predictors,
    y: Numbers,
    method: Method | Callable[..., PenalizedFit] = "ridge",
    penalties: int | Numbers = 50,
    *,
    folds: int = 5,
    seed: int | None = 0,
    standardize: bool = True,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Choice:
    """Cross-validate "ridge" or "lasso", standardising afresh within each fold.

    A grid that is chosen from the data goes on, at either end, while the error falls.
    A polynomial of degree 9 overfits 30 rows badly, and a penalty cures it:

    >>> from pylinreg import datasets, polynomial
    >>> x, y, _ = datasets.curved(rows=30)
    >>> choice = choose_penalty(polynomial(x, 9), y, "lasso", [0, 0.01, 1])
    >>> choice.best, choice.errors[0] > 100 * choice.errors[1]
    (0.01, True)
    """
    name = check_choice(getattr(method, "__name__", method), "method", get_args(Method))
    data = check_data(X, y, weights, intercept, names, missing).exact()
    parts = [Moments(data.take(test)) for _, test in k_fold(len(data.y), folds, seed)]
    trial = _Trial(name, parts, standardize)
    tried = trial.errors(trial.whole.penalties(penalties))
    if not is_collection(penalties):
        tried = trial.extended(tried)
    return Choice("penalty", *zip(*tried))


def _path(
    method: str, data: Data, penalties: int | Numbers, standardize: bool
) -> PenaltyPath:
    problem = _Problem(method, Moments(data), standardize)
    listed = problem.penalties(penalties)
    pairs = zip(listed, problem.solve(listed))
    return PenaltyPath([PenalizedFit(problem, data, *pair) for pair in pairs])


class _Trial:
    """Cross-validation from the sums of each fold."""

    def __init__(self, method: str, parts: list[Moments], standardize: bool) -> None:
        self.parts, self.sums = parts, reduce(add, parts)
        self.whole = _Problem(method, self.sums, standardize)
        self.others = list(map(self.sums.without, parts))  # what each fold is fitted to
        self.problems = [_Problem(method, sums, standardize) for sums in self.others]

    def errors(self, penalties: Sequence[float]) -> _Tried:
        fits = [fold.solve(penalties) for fold in progress(self.problems, "fold")]
        return list(zip(penalties, map(self._error, zip(*fits))))

    def _error(self, fits: Sequence[Sequence[Number]]) -> float:
        totals = [part.residual_sums(w)[1] for part, w in zip(self.parts, fits)]
        sizes = [part.matrix[0, 0] for part in self.parts]
        return to_floats([pooled_error(totals, sizes)], "an error")[0]

    def extended(self, tried: _Tried) -> _Tried:
        """Add penalties at an end of the grid for as long as the best may be there."""
        steps = [10 ** (k / 5) for k in range(1, 11)]
        while _is_falling(tried[::-1]) and tried[0][0] < 1e300:
            tried = self.errors([tried[0][0] * x for x in steps[::-1]]) + tried
        # Columns that are nearly collinear, or in other units, can give a level stretch
        # before a further fall. Least squares shows whether there is one to come.
        last = self._unpenalized_error()
        exact = float(self.sums.spread_of_y / self.sums.matrix[0, 0]) * 1e-30
        for _ in progress(count(), "longer grid"):
            more = (best := min(e for _, e in tried)) > exact and tried[-1][0] > 1e-300
            if not (more and (_is_falling(tried) or last < 0.999 * best)):
                break
            tried = tried + self.errors([tried[-1][0] / x for x in steps])
        return tried

    def _unpenalized_error(self) -> float:
        """Where the error ends as the penalty vanishes; infinite if that is unclear."""
        if not 0 < len(self.whole.free) < min(fold.rows for fold in self.others):
            return inf
        kept, fits = Solution(self.sums, "drop").kept, []
        for fold in self.others:
            solution = Solution(fold, "drop")
            if solution.kept != kept:
                return inf
            w = dict(zip(solution.names, solution.coefficients))
            fits.append([w.get(name, 0) for name in fold.encoder.coefficient_names])
        return self._error(fits)


def _is_falling(tried: _Tried) -> bool:
    """Whether the last error is the least, by more than a trifle."""
    return tried[-1][1] < (1 - 1e-6) * min(error for _, error in tried[:-1])


class _Problem:
    """G and c for the standardised columns. A constant column just gets a 0."""

    def __init__(self, method: str, moments: Moments, standardize: bool) -> None:
        self.method, self.intercept = method, moments.encoder.intercept
        unit = "deviation" if check_flag(standardize, "standardize") else None
        self.scaling = Scaling(moments, self.intercept, unit)
        self.free = [
            k
            for k, constant in enumerate(self.scaling.constant[:-1], 1)
            if moments.matrix[k, k] and not (constant and self.intercept)
        ]
        self.wide = method == "ridge" and len(self.free) > moments.rows
        self.digits = 180 if self.wide else 90  # enough for most penalties
        with precision(self.digits):
            self.products = self.scaling.products()

    def penalties(self, wanted: int | Numbers) -> list[float]:
        """The penalties given, or so many that fall by equal factors."""
        if is_collection(wanted):
            listed = as_tuple(wanted, "penalties")
            check_whole(len(listed), "the number of penalties", 1, MAX_PENALTIES)
            return [check_positive(x, "the penalty", or_zero=True) for x in listed]
        size = check_whole(wanted, "the number of penalties", 2, MAX_PENALTIES)
        with precision(30):
            if self.method == "lasso":  # no column's pull c can overcome this
                sizes = [abs(self.products[k, -1]) for k in self.free]
                span = 1e-4
            else:
                sizes = [self.products[k, k] * 100 for k in self.free]
                span = 1e-8
        [top] = to_floats([max(sizes, default=ONE) or ONE], "the penalty")
        top = nextafter(top, inf)
        return [top * span ** (k / (size - 1)) for k in range(size)]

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
        digits = 45 + 2 * lost + 90 * self.wide
        while True:
            with suppress(NeedsDigits), precision(digits):
                enough = digits <= self.digits
                products = self.products if enough else self.scaling.products()
                rows = [take(products[k], [*self.free, -1]) for k in self.free]
                G = Matrix(row[:-1] for row in rows)
                c = Vector(row[-1] for row in rows)
                each = map(Decimal, progress(penalties, "penalty"))
                if self.method == "lasso":
                    solutions = lasso_solutions(G, c, each)
                elif self.wide:
                    solutions = wide_ridge_solutions(G, c, each)
                else:
                    solutions = (ridge_coefficients(G, c, x) for x in each)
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
    def standardized_coefficients(self) -> ByName[float]:
        """The slopes as the penalty sees them, which can be compared."""
        w = self.scaling.from_original(self._unrounded)
        return ByName(w[self.encoder.intercept :], self.encoder.names)

    def _report(self) -> Report:
        subject = f"{self.scaling.moments.subject}, penalty {number(self.penalty)}"
        title = f"{self.method.title()} fit of {subject}"
        return Report(title, [self._table()], notes=self.notes)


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
    coefficients: tuple[ByName[float], ...]

    def __init__(self, fits: Sequence[PenalizedFit]) -> None:
        self._set(fits=tuple(fits), names=fits[0].names)
        self._set(penalties=tuple(fit.penalty for fit in fits))
        self._set(coefficients=tuple(fit.coefficients for fit in fits))

    def _report(self) -> Report:
        rows = ([*map(number, (f.penalty, *f.coefficients))] for f in self.fits)
        title = f"{self.fits[0].method.title()} path"
        return Report(title, [[["penalty", *self.names], *rows]])
