"""Noise that grows: a likelihood in which sigma has predictors of its own.

Large houses stray further from their predicted price than small ones. To model that,
let each row have its own σ, with a logarithm (so that σ stays positive) that is
linear in some columns Z:

    log σᵢ = g₀ + zᵢ·g,      ℓ = -Σ log σᵢ - Σ uᵢ² / 2 + a constant,   uᵢ = rᵢ / σᵢ

For given σᵢ the best coefficients are those of least squares with weights 1 / σᵢ². So
only g has to be searched for. With the coefficients always kept at their best,

    the gradient is     Zᵀ(u² - 1)
    the curvature is    2 Zᵀ diag(u²) Z  -  4 Cᵀ (XᵀWX)⁻¹ C,      C = XᵀW diag(r) Z

where the second part is what the coefficients give back by adapting. Newton's method
steps by curvature⁻¹ gradient until the gradient is 0: until the squared residuals,
each over its own σ², are 1 on average and unrelated to Z.

This likelihood may have no maximum. If the fit can pass exactly through a row and
shrink that row's σ alone, ℓ grows for ever. We climb from constant σ, accept the first
peak, and report an error if σ collapses instead.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from math import exp, fsum, inf, log
from typing import Any, NamedTuple

from pylinreg.book.elimination import solve
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import NOISE, combine, exact, floats
from pylinreg.exact.decimals import square_root, to_decimal, to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.algebra import ldl
from pylinreg.fitting.fit import Fit, Floats, Intervals, intervals
from pylinreg.fitting.hypotheses import HypothesisTest
from pylinreg.fitting.likelihood import no_maximum
from pylinreg.fitting.summary import estimate_table, fit_report
from pylinreg.probability.distributions import ChiSquared, Normal
from pylinreg.support.design import Design, Encoder
from pylinreg.support.errors import ConvergenceError, InputError, SingularError
from pylinreg.support.inputs import Data, check_alongside
from pylinreg.support.report import Record, Report, records
from pylinreg.support.values import name_rows

MAX_STEPS = 200
_LONGEST_STEP = 2.0  # in any row's log sigma
_COLLAPSED = log(1e30)  # the ratio of the largest sigma to the smallest


class _Point(NamedTuple):
    """A choice of sigmas, with the coefficients that are best for it."""

    position: Vector  # in terms of the axes
    shifts: Vector  # each row's log sigma, less that of the constant fit
    fit: Fit


class _Climb:
    """Newton's method, on axes made from Z's columns so that units do not matter."""

    def __init__(self, constant: Fit, Z: Design, scale: Solution) -> None:
        self.data, n = constant.data, constant.n
        self.weights = Vector(self.data.float_weights())
        with scale.arithmetic():
            self.variance = constant.solution.sse / n
            pairs = zip(scale.directions, scale.pivots)
            # Each axis has a mean square of 1, and is at right angles to the others.
            self.recipes = [Vector(t) * (n / pivot).sqrt() for t, pivot in pairs]
        self.sigma = float(square_root(self.variance))
        columns = scale.columns(Z)
        self.axes = Matrix(combine(columns, t).floats() for t in self.recipes)

    def at(self, position: Vector) -> _Point:
        shifts = position @ self.axes
        weights = self.weights * list(map(exp, -2 * shifts))
        return _Point(
            position, shifts, Fit.from_data(self.data._replace(weights=weights), "drop")
        )

    def height(self, point: _Point) -> float:
        with point.fit.solution.arithmetic():
            misfit = float(point.fit.solution.sse / self.variance)
        return -fsum(point.shifts) - misfit / 2

    def derivatives(self, point: _Point) -> tuple[Vector, Matrix]:
        solution, data = point.fit.solution, point.fit.data
        r = Vector(point.fit.residuals) / self.sigma
        pull = r * data.float_weights()
        squares, columns = pull * r, solution.columns(data.X)
        with solution.arithmetic():
            sides = (exact(pull * axis) for axis in self.axes)
            C = Matrix([to_decimal(x.dot(side)) for x in columns] for side in sides)
            adapting = Matrix(map(float, row) for row in C @ solution.inverse @ C.T)
        plain = Matrix(squares * axis for axis in self.axes) @ self.axes.T
        curvature = 2 * plain - 4 * adapting
        return self.axes @ (squares - 1), (curvature + curvature.T) / 2

    def peak(self) -> _Point:
        point = self.at(Vector([0.0] * len(self.axes)))
        for _ in range(MAX_STEPS):
            step, curves_down = self.direction(point)
            length = max(map(abs, step @ self.axes))
            if length < 1e-9 and curves_down:
                return self.at(point.position + step)
            before = self.height(point)
            point = self.advance(point, step / max(1, length / _LONGEST_STEP))
            self.check_collapse(point)
            if not curves_down and self.height(point) - before < 1e-12 * point.fit.n:
                break  # on a plateau
        raise ConvergenceError(
            "no maximum of the likelihood was found: it keeps rising, or levels off; "
            "add rows, or use fewer columns in scale="
        )

    def direction(self, point: _Point) -> tuple[Vector, bool]:
        """Newton's step. Where ℓ does not curve down, add curvature until it does."""
        gradient, curvature = self.derivatives(point)
        extra = Matrix.identity(len(gradient)) * float(point.fit.n)
        damping = 0.0
        while True:
            try:
                ldl(curvature + (damping - 1e-9) * extra)
                return solve(curvature + damping * extra, gradient), not damping
            except SingularError:
                damping = max(1e-3, 4 * damping)

    def advance(self, point: _Point, step: Vector) -> _Point:
        """Halve the step until ℓ does not fall, rounding aside."""
        floor = self.height(point) - 1e-12 * point.fit.n
        while self.height(trial := self.at(point.position + step)) < floor:
            step /= 2
        return trial

    def check_collapse(self, point: _Point) -> None:
        y, top = exact(self.data.y), max(point.shifts)
        rounding = float(NOISE) * y.rounded / self.sigma
        for row, shift, value in zip(self.data.X.rows, point.shifts, y.floats()):
            if top - shift > _COLLAPSED or exp(shift) < rounding * abs(value):
                raise no_maximum(f"the sigma of {name_rows([row])}")


def fit_scale(data: Data, scale: Any, missing: str, collinear: str) -> ScaleFit:
    """What `maximum_likelihood(X, y, scale=Z)` calls.

    Two groups that stray by 1 and by 10:

    >>> from pylinreg import maximum_likelihood
    >>> group = [0, 0, 1, 1]
    >>> mle = maximum_likelihood(group, [4, 6, 10, 30], scale=group)
    >>> [round(sigma, 10) for sigma in mle.sigmas]
    [1.0, 1.0, 10.0, 10.0]
    """
    data, Z = check_alongside(data, scale, "scale", missing)
    Z = Z.copy_with(encoder=Z.encoder.copy_with(intercept=True))
    constant = Fit.from_data(data, collinear)
    if constant.solution.perfect:
        raise no_maximum("the fit is perfect, so sigma")
    try:
        of_Z = Solution(Moments(Data(Z, data.y, None)), collinear)
    except SingularError as error:
        raise SingularError(f"in scale=, {error}") from None
    climb = _Climb(constant, Z, of_Z)
    peak = climb.peak()
    with of_Z.arithmetic():
        g = [Decimal(0)] * len(of_Z.kept)
        for distance, recipe in zip(peak.position, climb.recipes):
            g[: len(recipe)] = recipe * Decimal(distance) + g[: len(recipe)]
    return ScaleFit(constant, peak, of_Z, Z, g, climb.sigma)


class ScaleFit(Fit):
    """A fit whose sigma varies. It is a weighted `Fit`, with estimated weights.

    `scale_coefficients` is g, intercept first. `sigmas` has each row's sigma, and
    `sigma` is their geometric mean. Intervals and tests are approximate, because they
    take the sigmas as known.

    >>> from pylinreg import datasets, maximum_likelihood
    >>> x, y, _ = datasets.growing_noise(growth=0.3)
    >>> mle = maximum_likelihood(x, y, scale=x)
    >>> round(mle.scale_coefficients[1], 1), mle.scale_test.p_value < 1e-10
    (0.3, True)
    >>> [round(high - low) for low, high in mle.prediction_intervals([0, 5, 10])]
    [2, 8, 39]
    """

    scale_names: tuple[str, ...]
    scale_coefficients: Floats
    scale_standard_errors: Floats
    scale_test: HypothesisTest  # the likelihood ratio, against constant sigma
    scale_encoder: Encoder
    sigmas: Floats
    _constant: Fit
    _of_Z: Solution
    _g: Sequence[Decimal]
    _shared: dict[str, int]  # Z's inputs that are inputs of X too, and where

    def __init__(
        self,
        constant: Fit,
        peak: _Point,
        of_Z: Solution,
        Z: Design,
        g: Sequence[Decimal],
        sigma: float,
    ) -> None:
        super().__init__(peak.fit.uncertainty, peak.fit.data)
        with of_Z.arithmetic():  # the information on g is 2 ZᵀZ
            errors = [square_root(v / 2) for v in of_Z.inverse_diagonal]
            absolute = [g[0] + Decimal(log(sigma)), *g[1:]]
            ratio = float((constant.solution.sse / self.solution.sse).ln())
        gain = max(0.0, self.n * ratio - 2 * fsum(peak.shifts))
        df = len(g) - 1
        p_value = ChiSquared(df).sf(gain) if df else 1.0
        ours = [list(values) for values in constant.data.X.inputs]
        theirs = zip(Z.encoder.inputs, map(list, Z.inputs))
        self._set(
            scale_names=of_Z.names,
            scale_encoder=Z.encoder,
            scale_coefficients=to_floats(absolute, "a scale coefficient"),
            scale_standard_errors=to_floats(errors, "a standard error"),
            scale_test=HypothesisTest(
                "Constant sigma", "chi-squared", gain, p_value, [df]
            ),
            sigmas=tuple(sigma * exp(shift) for shift in peak.shifts),
            _constant=constant,
            _of_Z=of_Z,
            _g=tuple(g),
            _shared={name: ours.index(z) for name, z in theirs if z in ours},
        )

    @cached_property
    def sigma(self) -> float:
        """A typical sigma: the geometric mean of the rows'."""
        return exp(fsum(map(log, self.sigmas)) / self.n)

    @property
    def parameters(self) -> int:
        """How many values were estimated."""
        return len(self.names) + len(self.scale_names)

    @property
    def weighted(self) -> bool:
        return self._constant.moments.weighted

    @property
    def scale_in_inputs(self) -> bool:
        """Whether sigma depends only on inputs that the mean has too."""
        return len(self._shared) == len(self.scale_encoder.inputs)

    def scale_intervals(self, level: float = 0.95) -> Intervals:
        """(low, high) for each scale coefficient."""
        return intervals(
            self.scale_coefficients, self.scale_standard_errors, Normal(), level
        )

    def prediction_intervals(
        self, new: Any, level: float = 0.95, *, weights: Any = None, scale: Any = None
    ) -> Intervals:
        """(low, high) for one new y at each row, wider where sigma is larger.

        Give the new rows' `scale` too, unless its columns are among those of `new`.
        """
        X, encoder = self.encoder.encode(new), self.scale_encoder
        if scale is None and len(self._shared) == len(encoder.inputs):
            scale = {name: X.inputs[j] for name, j in self._shared.items()}
        elif scale is None and not (encoder.named and self.encoder.named):
            raise InputError(
                "the noise of a new row depends on scale=; give it as well"
            )
        Z = encoder.encode(new if scale is None else scale)
        shifts = X.align(combine(self._of_Z.columns(Z), self._g), "scale")
        pairs = zip(self._noise_at(X, weights), floats(shifts))
        noise = [share * exp(2 * s) if s < 350 else inf for share, s in pairs]
        return self._around_predictions(X, noise, level)

    def scale_records(self, level: float | None = None) -> list[Record]:
        """A dict per scale coefficient, like `term_records`."""
        rows = self._scale_rows(self._level if level is None else level)
        names, g, errors, z, p, ends = zip(*rows)
        low, high = zip(*ends)
        return records(
            term=names,
            estimate=g,
            standard_error=errors,
            z_value=z,
            p_value=p,
            low=low,
            high=high,
        )

    def _scale_rows(self, level: float) -> list[Any]:
        columns = self.scale_names, self.scale_coefficients, self.scale_standard_errors
        return [
            (name, g, error, g / error, 2 * Normal().sf(abs(g / error)), ends)
            for name, g, error, ends in zip(*columns, self.scale_intervals(level))
        ]

    @property
    def notes(self) -> tuple[str, ...]:
        """As for any fit, with a word on the estimated sigmas."""
        dropped = (
            f"In scale, {why}, so it was dropped." for why in self._of_Z.collinear
        )
        caution = "Intervals and p-values are approximate: they need many rows."
        return (*super().notes, *dropped, caution)

    def _report(self) -> Report:
        facts = [f"Likelihood ratio test. {self.scale_test}"]
        report = fit_report(self, "Maximum likelihood", facts, self._level)
        table = estimate_table(
            "log sigma", "z", self._level, self._scale_rows(self._level)
        )
        return report._replace(tables=[*report.tables, table])
