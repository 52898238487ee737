"""Huber's regression for the user. The rounds start in floats, and end exactly."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, islice, repeat
from math import isfinite, sqrt
from operator import add, mul

from pylinreg.book.elimination import Elimination
from pylinreg.book.line import deviations
from pylinreg.book.outliers import huber_sigma, median_scale, reweighting
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, exact, floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.packing import gram
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import UNDEFINED, Covariance
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.summary import term_table
from pylinreg.support.by_name import ByName
from pylinreg.support.design import Design
from pylinreg.support.errors import ConvergenceError, InputError, SingularError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.progress import progress
from pylinreg.support.report import Record, Report, number, record
from pylinreg.support.values import check_positive, counted

MAX_ROUNDS = 5000
_FAR = 1e-4  # a row of less weight is clearly apart from the others
_EXACT = (
    "At least half of the rows lie exactly on the fit. With no noise to measure "
    "against, standard errors, t and p are undefined."
)


def huber_regression(
    X: Predictors,
    y: Numbers,
    *,
    k: float = 1.345,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> HuberFit:
    """A fit that resists outliers in y, by giving less weight to large residuals.

    A row loses weight beyond k times the noise's scale. The rest is as in `ols`.

    >>> x, y = [1, 2, 3, 4, 5, 6, 7], [2, 4, 5, 4, 7, 70, 8]
    >>> round(huber_regression(x, y).coefficients["x"], 2)  # least squares gives 5.43
    1.05
    """
    k = check_positive(k, "k")
    if k < 0.6745:
        raise InputError(f"k={k} would clip most of the rows; give 0.6745 or more")
    data = check_data(X, y, weights, intercept, names, missing)
    try:
        start = Fit.from_data(data)
    except SingularError as error:
        error.args = (str(error).replace(', or use collinear="drop"', ""),)
        raise
    rounds = _Rounds(start)
    return HuberFit(start, rounds, rounds.run(data.X, k))


class _Rounds:
    """The latest fit, and its residuals times the roots of the user's weights."""

    def __init__(self, start: Fit) -> None:
        self.data, self.solution = start.data, start.solution
        self.roots = Vector(map(sqrt, self.data.float_weights()))
        self.scaled = Vector(map(mul, self.roots, start.residuals))
        self.perfect = start.solution.perfect  # for the rows that have weight

    def run(self, X: Design, k: float) -> Vector:
        """Reweigh until the weights settle, or the scale is seen to be 0."""
        if self.perfect:
            return Vector([1.0] * len(self.roots))
        before, tried = _in_floats(X, self.roots, self.scaled, k), set()
        rounds = reweighting(self._refit, self._refit(before), k)
        for weights in progress(islice(rounds, MAX_ROUNDS), "round"):
            if min(weights) < _FAR:
                near = Vector(float(weight >= _FAR) for weight in weights)
                if near not in tried and self._fits_exactly(near):
                    return near
                tried.add(near)
                if not min(weights):
                    raise InputError("an outlier is 1e323 times the noise; remove it")
            if _settled(before, weights):
                return weights
            shrinking, before = min(weights) < min(before), weights
        near = Vector(float(weight > 0.5) for weight in weights)
        if shrinking and self._fits_exactly(near):  # the scale is creeping toward 0
            return near
        raise ConvergenceError(
            f"the weights have not settled after {MAX_ROUNDS:,} rounds; use a larger k"
        )

    def _refit(self, weights: Vector) -> Vector:
        """Tiny weights cannot make columns collinear, so rounding is not suspected."""
        X, y, given = self.data
        both = exact(weights) if given is None else exact(weights) * exact(given)
        sums = gram([ExactColumn([1] * len(y)), *map(exact, [*X.columns, y])], both)
        rounded = (0,) * len(sums)
        moments = self.solution.moments.copy_with(matrix=sums, rounded=rounded)
        self.solution = Solution(moments)
        self.scaled = Vector(map(mul, self.roots, self.solution.residuals(self.data)))
        return self.scaled

    def _fits_exactly(self, near: Vector) -> bool:
        """If these rows lie on one fit, the rounds would approach it for ever."""
        rows = self.data.take([i for i, weight in enumerate(near) if weight])
        solution = Solution(Moments(rows), "drop")
        if solution.perfect and solution.collinear:
            raise SingularError(
                "at least half of the rows are fitted exactly, so the others get no "
                f"weight, and without them {solution.collinear[0]}; use ols()"
            )
        if solution.perfect:
            self.solution, self.perfect = solution, True
        return self.perfect


def _settled(before: Vector, weights: Vector) -> bool:
    return all(abs(a - b) <= 1e-8 * a for a, b in zip(weights, before) if a != b)


def _in_floats(X: Design, roots: Vector, r: Vector, k: float) -> Vector:
    """A head start: the same rounds, fitted to r, for as long as floats can manage."""
    Z = [Vector(floats(column)) for column in X.columns]
    if X.encoder.intercept:
        Z = [*map(deviations, Z), Vector([1.0] * len(r))]
    Z = [Vector(map(mul, roots, z)) for z in Z]
    whole = [[sum(map(mul, a, b)) for b in Z[:j]] for j, a in enumerate(Z, 1)]

    def refit(weights: Vector) -> Vector:
        """Most rows keep their weight, so only take away what the others lose."""
        clipped = [weight < 1 for weight in weights]
        lost = [1 - weight for weight in compress(weights, clipped)]
        parts = [list(compress(z, clipped)) for z in Z]
        pulls = [list(map(mul, part, lost)) for part in parts]
        G = Elimination(
            [total - sum(map(mul, pull, part)) for total, part in zip(row, parts)]
            for row, pull in zip(whole, pulls)
        )
        left: Iterable[float] = r
        steps = G.solve(sum(map(mul, pull, compress(r, clipped))) for pull in pulls)
        for step, z in zip(steps, Z):
            left = map(add, left, map(mul, z, repeat(step)))
        return Vector(left)

    before = Vector([1.0] * len(r))
    with suppress(ZeroDivisionError):
        for weights in islice(reweighting(refit, r, k), 200):
            if not (min(weights) > 1e-9 and isfinite(sum(weights))):
                break
            if _settled(before, weights):
                return weights
            before = weights
    return before


class HuberFit(LinearModel):
    """The `coefficients`, the noise's scale `sigma`, and each row's final weight.

    >>> fit = huber_regression([1, 2, 3, 4, 5, 6, 7], [2, 4, 5, 4, 7, 70, 8])
    >>> [round(weight, 2) for weight in fit.weights]
    [1.0, 1.0, 1.0, 0.59, 1.0, 0.02, 1.0]
    """

    standard_errors: ByName[float]
    t_values: ByName[float]
    p_values: ByName[float]
    sigma: float
    weights: tuple[float, ...]  # from 0 to 1, on top of any that were given
    rows: tuple[int, ...]
    n: int
    df_residual: int
    data: Data
    _fit: Fit  # least squares' own inference, given our coefficients and noise

    def __init__(self, start: Fit, rounds: _Rounds, w: Vector) -> None:
        last, r, exactly = rounds.solution, rounds.scaled, rounds.perfect
        super().__init__(start.encoder, last.coefficients)
        solution = start.solution.copy_with(
            coefficients=last.coefficients, errors=last.errors
        )
        s = 1 if exactly else huber_sigma(r, w, len(self.names))
        covariance = Covariance(solution, s).copy_with(df=start.df_residual)
        if exactly:
            covariance = covariance.copy_with(noise=UNDEFINED, testable=False)
        fit = Fit(covariance, start.data)
        for name in ("standard_errors", "t_values", "p_values", "rows", "n", "data"):
            self._set(**{name: getattr(fit, name)})
        self._set(df_residual=fit.df_residual, _fit=fit)
        self._set(sigma=0.0 if exactly else median_scale(r), weights=tuple(w))
        self._set(notes=(*start.moments.notes, *[_EXACT] * exactly))

    @property
    def residuals(self) -> tuple[float, ...]:
        """y less the fitted value, for each fitted row."""
        return self._fit.residuals

    def confidence_intervals(self, level: float = 0.95) -> ByName[tuple[float, float]]:
        """(low, high) for each coefficient, by t on n - p degrees of freedom."""
        return self._fit.confidence_intervals(level)

    def term_records(self) -> list[Record]:
        """A dict per coefficient, for json, csv or pandas."""
        return self._fit.term_records()

    def model_record(self) -> Record:
        """One dict for the model as a whole."""
        return record(n=self.n, df_residual=self.df_residual, sigma=self.sigma)

    def _report(self) -> Report:
        df = counted(self.df_residual, "degree")
        facts = [f"Scale {number(self.sigma)} on {df} of freedom"]
        if low := sorted(p for p in zip(self.weights, self.rows) if p[0] < 1):
            least = f"{self.data.X.name_rows([low[0][1]])} ({number(low[0][0], 3)})"
            facts.append(f"Reduced weights: {len(low):,}; the lowest is for {least}")
        title = f"Huber fit of {self._fit.moments.subject}"
        return Report(title, [term_table(self._fit)], facts, self.notes)
