"""`ols` and its result. The formulas are in the book's chapter on standard errors."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from functools import cached_property
from itertools import repeat
from math import log, nan, pi
from os import PathLike
from typing import Literal, Union

from pylinreg.book import standard_errors as book
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector, is_number
from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import log_of, precision, square_root, to_floats
from pylinreg.exact.moments import Moments, never_added
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.summary import fit_report, least_squares_facts, notes_on
from pylinreg.support.by_name import ByName
from pylinreg.support.design import Design, Encoder
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data, check_data, check_enough_rows, check_some_rows
from pylinreg.support.kinds import (
    Collinear,
    Missing,
    Names,
    NewRows,
    Numbers,
    Predictors,
    Scalar,
    Values,
)
from pylinreg.support.report import Record, Report, Result, record, records
from pylinreg.support.values import check_each_positive, check_numbers, check_share

Floats = tuple[float, ...]
Intervals = tuple[tuple[float, float], ...]
Weights = Union[Scalar, Numbers, None]  # of new rows: one for all, or one for each


def ols(
    X: Predictors,
    y: Numbers,
    *,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> Fit:
    """Fit y to the columns of X by ordinary (or weighted) least squares.

    X is a sequence of rows, or a flat sequence for one predictor. Weights are
    proportional to 1 / variance. `missing` and `collinear` are "raise" or "drop".

    >>> print(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    Least squares fit of y, 5 rows
    <BLANKLINE>
    term         estimate  std. error      t        p   95% low  95% high
    (Intercept)       1.4     1.08321  1.292   0.2867    -2.047     4.847
    x                   1    0.326599  3.062  0.05491  -0.03938     2.039
    <BLANKLINE>
    Sigma 1.0328 on 3 degrees of freedom
    R-squared 0.7576, adjusted 0.6768
    F 9.375 on 1 and 3 degrees of freedom, p 0.05491
    Log-likelihood -5.97897, AIC 17.9579, BIC 16.7863
    """
    data = check_data(
        X, y, weights=weights, intercept=intercept, names=names, missing=missing
    )
    return Fit.from_data(data, collinear)


class Fit(Result):
    """A fitted model. Values per coefficient come intercept first, or by name.

    A statistic that is undefined is NaN, and `notes` says why.

    >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> fit.coefficients, fit.residuals
    ((1.4, 1.0), (-0.4, 0.6, 0.6, -1.4, 0.6))
    >>> fit.coefficients["x"], fit.r_squared == 25 / 33
    (1.0, True)
    """

    moments: Moments
    names: tuple[str, ...]
    coefficients: ByName[float]
    n: int
    df_model: int
    df_residual: int
    centered: bool  # whether R² and F measure y from its mean, rather than from 0
    dropped_rows: int
    dropped_columns: tuple[str, ...]
    level: float  # of the intervals in the summary and the records
    solution: Solution
    uncertainty: Covariance
    held_data: Data | None
    sigma_varies = False  # whether the weights are estimates, from a model for sigma

    def __init__(self, covariance: Covariance, data: Data | None) -> None:
        solution = covariance.solution
        moments, p = solution.moments, len(solution.kept)
        w = to_floats(solution.coefficients, "a coefficient")
        dropped = (max(relation.factors) - 1 for relation in solution.relations)
        self._set(
            solution=solution,
            uncertainty=covariance,
            held_data=data,
            level=0.95,
            moments=moments,
            names=solution.names,
            coefficients=ByName(w, solution.names),
            n=moments.rows,
            df_model=p - bool(solution.constant),
            df_residual=solution.df,
            centered=bool(solution.constant),
            dropped_rows=moments.dropped,
            dropped_columns=tuple([moments.encoder.names[k] for k in dropped]),
        )

    @staticmethod
    def from_data(data: Data, collinear: Collinear = "raise") -> Fit:
        """The fit to data that have passed `check_data`."""
        check_enough_rows(len(data.y), len(data.X.encoder.coefficient_names), collinear)
        data = data.exact()
        return Fit(Covariance(Solution(Moments(data), collinear)), data)

    @staticmethod
    def from_moments(moments: Moments, collinear: Collinear = "raise") -> Fit:
        """The fit from sums alone. It has all that needs no rows."""
        if not isinstance(moments, Moments):
            raise InputError("from_moments needs a Moments, such as Moments.of(X, y)")
        if moments.absorbed:
            raise InputError("these sums are within groups; fit with lm() instead")
        check_some_rows(moments.rows, given=1)
        check_enough_rows(
            moments.rows, len(moments.encoder.coefficient_names), collinear
        )
        solution = Solution(moments, collinear)
        if solution.sse and not solution.df:
            raise never_added()
        return Fit(Covariance(solution), None)

    # The coefficients

    @cached_property
    def _errors(self) -> Vector:
        return book.standard_errors(Vector(self.uncertainty.variances()), square_root)

    @cached_property
    def standard_errors(self) -> ByName[float]:
        """How far each coefficient typically is from its true value."""
        return ByName(to_floats(self._errors, "a standard error"), self.names)

    @cached_property
    def covariance(self) -> Matrix:
        """The covariance matrix of the coefficients."""
        return self.uncertainty.rounded()

    @cached_property
    def t_values(self) -> ByName[float]:
        """Each coefficient, counted in its own standard errors."""
        testable = self.uncertainty.testable
        pairs = zip(self.solution.coefficients, self._errors)
        with precision(30):
            t = [book.t_value(w, e) if testable and e else nan for w, e in pairs]
        return ByName([float(x) + 0.0 for x in t], self.names)

    @cached_property
    def p_values(self) -> ByName[float]:
        """The chance of a t so far from 0, either way, if the true coefficient is 0."""
        above = self.uncertainty.t_distribution().sf
        return ByName([book.p_value(t, above) for t in self.t_values], self.names)

    def confidence_intervals(self, level: float = 0.95) -> ByName[tuple[float, float]]:
        """(low, high) for each coefficient.

        >>> low, high = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).confidence_intervals()[1]
        >>> round(low, 3), round(high, 3)  # 0 is inside, as p = 0.055 foretold
        (-0.039, 2.039)
        """
        critical = repeat(self.uncertainty.critical(level))
        ends = map(book.interval, self.coefficients, self.standard_errors, critical)
        return ByName(ends, self.names)

    # The model as a whole

    @cached_property
    def sigma(self) -> float:
        """The standard deviation of the noise: sqrt(SSE / (n - p))."""
        return to_floats([square_root(self.uncertainty.noise)], "sigma")[0]

    @property
    def sse(self) -> float:
        """The (weighted) sum of the squared residuals."""
        return to_floats([self.solution.sse], "the SSE")[0]

    @property
    def sst(self) -> float:
        """The SSE with no predictors: y from its mean if `centered`, or else from 0."""
        return to_floats([self.solution.total], "the SST")[0]

    @property
    def r_squared(self) -> float:
        """The share of the total sum of squares that the model explains."""
        solution = self.solution
        if solution.flat or not solution.explained:
            return nan if solution.flat else 0.0
        with solution.arithmetic():
            return float(book.r_squared(solution.sse, solution.total))

    @property
    def adjusted_r_squared(self) -> float:
        """R², less what so many useless predictors would explain by luck."""
        solution, df = self.solution, self.df_residual
        if solution.flat or not df:
            return nan
        sse = solution.sse if solution.explained else solution.total
        with solution.arithmetic():
            value = book.adjusted_r_squared(sse, df, solution.total, df + self.df_model)
            doubt = solution.blur * self.df_model / df
            return float(value) if abs(value) > doubt else 0.0

    @cached_property
    def f_value(self) -> float:
        """The test of all the predictors at once: explained against unexplained."""
        return nan if self.solution.flat else self.uncertainty.overall_f()

    @property
    def f_p_value(self) -> float:
        """The chance of so large an F, if no predictor matters."""
        return self.uncertainty.f_tail(self.f_value, self.df_model)

    @cached_property
    def log_likelihood(self) -> float:
        """The log-likelihood at its maximum, where sigma² is SSE / n."""
        if self.solution.perfect:
            return nan
        log_variance = log_of(self.solution.sse) - log(self.n)
        weights = float(self.moments.log_weights)
        return (weights - self.n * (log(2 * pi) + log_variance + 1)) / 2

    @property
    def parameters(self) -> int:
        """How many values were estimated: the coefficients, and sigma."""
        return len(self.names) + 1

    @property
    def aic(self) -> float:
        """Akaike's information criterion, which charges 2 per parameter."""
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, which charges log n per parameter."""
        return log(self.n) * self.parameters - 2 * self.log_likelihood

    # The rows

    @property
    def encoder(self) -> Encoder:
        """What builds the columns of X for new rows."""
        return self.moments.encoder

    @property
    def data(self) -> Data:
        """The rows that were fitted."""
        if self.held_data is None:
            raise InputError(
                "this needs the rows, and a fit made from sums has none; "
                "fit with ols() or lm() instead"
            )
        return self.held_data

    @property
    def rows(self) -> tuple[int, ...]:
        """Which rows were fitted, counted from 1."""
        return tuple(self.data.X.rows)

    @cached_property
    def fitted(self) -> Floats:
        """The prediction for each fitted row."""
        return self.solution.predict(self.data.X)

    @cached_property
    def residuals(self) -> Floats:
        """y less the fitted value, for each fitted row."""
        return self.solution.residuals(self.data)

    def predict(self, new: NewRows) -> Floats:
        """A value for each new row. `new` has the form of the fitted data."""
        return self._predict(self.encoder.encode(new))

    def _predict(self, X: Design) -> Floats:
        if self.dropped_columns:
            from pylinreg.exact.settled import check_settled  # seldom needed

            check_settled(self.solution, X)
        return self.solution.predict(X)

    def mean_intervals(self, new: NewRows, level: float = 0.95) -> Intervals:
        """(low, high) for the *average* y at each new row: where the true line is."""
        X = self.encoder.encode(new).exact()
        return self._around_predictions(X, [0.0] * len(X), level)

    def prediction_intervals(
        self, new: NewRows, level: float = 0.95, *, weights: Weights = None
    ) -> Intervals:
        """(low, high) for *one* new y at each row, which has noise of its own.

        A weighted fit needs the new rows' weights, to know how much noise. A robust fit
        still gives every new row the one `sigma`: for intervals that widen with the
        noise, fit with `weights=`, or with `scale=` in `maximum_likelihood`.

        >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
        >>> for low, high in fit.mean_intervals([3]) + fit.prediction_intervals([3]):
        ...     print(round(low, 2), round(high, 2))
        2.93 5.87
        0.8 8.0
        """
        X = self.encoder.encode(new).exact()
        return self._around_predictions(X, self._noise_at(X, weights), level)

    def inverse_predict(
        self, y: Scalar | Numbers, level: float = 0.95, *, weights: Weights = None
    ) -> tuple[tuple[float, float, float], ...]:
        """(x, low, high) for each measured y: a straight line, read backwards.

        From low to high are the x whose prediction intervals hold that y.

        >>> standards = ols([0, 1, 2, 3, 4], [0.1, 2.0, 4.1, 5.9, 8.0])
        >>> [[round(x, 2) for x in row] for row in standards.inverse_predict([5])]
        [[2.5, 2.36, 2.64]]
        """
        from pylinreg.fitting.calibration import check_line, read_back  # seldom needed

        check_line(self.encoder, self.sigma_varies)
        measured = check_numbers([y] if is_number(y) else y, "y")
        critical = self.uncertainty.critical(level)
        pairs = zip(measured, self._noise_at(measured, weights))
        return tuple(read_back(self.uncertainty, *pair, critical) for pair in pairs)

    def _noise_at(self, X: Sized, weights: object) -> list[float]:
        """The variance of each new row's noise, as a share of σ²."""
        if weights is None and self.weighted:
            raise InputError(
                "in a weighted fit the noise of a new row depends on its weight; "
                "give weights=, one number or one per new row"
            )
        each = check_each_positive(1 if weights is None else weights, "weights", len(X))
        return [1 / weight for weight in each]

    @property
    def weighted(self) -> bool:
        """Whether the rows were given weights."""
        return self.moments.weighted

    def _around_predictions(
        self, X: Design, noise: Sequence[float], level: float
    ) -> Intervals:
        centres, sigma = self._predict(X), float(square_root(self.uncertainty.noise))
        shares = self.uncertainty.shares_at(X)
        errors = map(book.prediction_error, repeat(sigma), shares, noise)
        critical = repeat(self.uncertainty.critical(level))
        return tuple(map(book.interval, centres, errors, critical))

    # The same fit, with other standard errors. A plain fit starts faster without them.

    def robust(self, kind: Literal["HC0", "HC1", "HC2", "HC3"] = "HC3") -> Fit:
        """Allow each row its own variance. With few rows, HC3 is the safest kind.

        >>> fit = ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
        >>> [round(f.standard_errors["x"], 2) for f in (fit, fit.robust())]
        [0.33, 0.42]
        """
        from pylinreg.fitting.robust import heteroscedastic

        sandwich = heteroscedastic(self.solution, self.data, kind)
        return self.copy_with(uncertainty=sandwich)

    def clustered(self, groups: str | Values) -> Fit:
        """Allow a group's rows to be related. Give a column's name, or the labels."""
        from pylinreg.fitting.robust import clustered

        return self.copy_with(uncertainty=clustered(self.solution, self.data, groups))

    def newey_west(self, lags: int) -> Fit:
        """Allow rows up to `lags` apart to be related, as in a series over time."""
        from pylinreg.fitting.robust import newey_west

        return self.copy_with(uncertainty=newey_west(self.solution, self.data, lags))

    # Taking the results away

    def at_level(self, level: float) -> Fit:
        """The same fit, printing intervals at another level than 0.95."""
        return self.copy_with(level=check_share(level, "level", 0.95))

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out, and why any value is undefined."""
        return tuple(notes_on(self))

    def term_records(self, level: float | None = None) -> list[Record]:
        """A dict per coefficient, for json, csv or pandas. NaN becomes None."""
        ends = self.confidence_intervals(self.level if level is None else level)
        low, high = zip(*ends)
        return records(
            term=self.names,
            estimate=self.coefficients,
            standard_error=self.standard_errors,
            t_value=self.t_values,
            p_value=self.p_values,
            low=low,
            high=high,
        )

    def model_record(self) -> Record:
        """One dict for the model as a whole."""
        fields = ["n", "df_model", "df_residual", "sigma", "r_squared"]
        fields += ["adjusted_r_squared", "centered", "f_value", "f_p_value"]
        fields += ["log_likelihood", "aic", "bic", "dropped_rows"]
        values = {field: getattr(self, field) for field in fields}
        return record(**values, covariance=self.uncertainty.label)

    def row_records(self) -> list[Record]:
        """A dict per fitted row. `influence(fit).records()` has more columns."""
        X, y = self.data.X, floats(self.data.y)
        named = {"label": map(X.label, X.rows)} if X.row_names else {}
        fits = {"fitted": self.fitted, "residual": self.residuals}
        return records(row=self.rows, **named, y=y, **fits)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model, without its rows, as JSON for `load`."""
        from pylinreg.fitting.storage import save  # seldom needed

        save(self, path)

    def to_python(self) -> str:
        """The source of a `predict` function that runs without pylinreg."""
        from pylinreg.fitting.export import python_source  # seldom needed

        return python_source(self.solution)

    def _report(self) -> Report:
        method = "Weighted least squares" if self.weighted else "Least squares"
        return fit_report(self, method, least_squares_facts(self))
