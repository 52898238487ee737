"""Noise that grows: the fit in which log sigma is linear in some columns Z.

The book's climb starts from the best constant sigma, and we accept the first peak. What
is left for this file is to refuse a likelihood that has none, and to report.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from math import exp, fsum, inf, log

from pylinreg.book.elimination import inverse
from pylinreg.book.likelihood import information_of_g, information_of_w
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.axes import Axes
from pylinreg.exact.columns import NOISE, combine, exact, floats
from pylinreg.exact.decimals import to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.settled import check_settled
from pylinreg.exact.solution import Solution
from pylinreg.fitting.algebra import ldl
from pylinreg.fitting.ascent import Ascent, Point
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit, Floats, Intervals, Weights
from pylinreg.fitting.hypotheses import HypothesisTest
from pylinreg.fitting.likelihood import no_maximum
from pylinreg.fitting.summary import fit_report, term_table
from pylinreg.probability.distributions import ChiSquared
from pylinreg.support.by_name import ByName
from pylinreg.support.design import Design, Encoder, OwnInputs
from pylinreg.support.errors import ConvergenceError, InputError, SingularError
from pylinreg.support.inputs import Data
from pylinreg.support.kinds import Collinear, NewRows
from pylinreg.support.progress import progress
from pylinreg.support.report import Record, Report

_COLLAPSED = log(1e30)  # the ratio of the largest sigma to the smallest
_AS_Z = {"t_value": "z_value"}


def fit_scale(data: Data, Z: Design, collinear: Collinear) -> ScaleFit:
    """The fit to a checked Z for the same rows. It shares no inputs yet."""
    Z = Z.copy_with(encoder=Z.encoder.copy_with(intercept=True))
    constant = Fit.from_data(data, collinear)
    solution, data = constant.solution, constant.data
    if solution.perfect:
        raise no_maximum("the fit is perfect, so sigma")
    try:
        axes = Axes(Solution(Moments(Data(Z, data.y, None)), collinear), Z)
    except SingularError as error:
        raise SingularError(f"in scale=, {error}") from None
    for group in _groups_with_their_own_sigma(Z, axes.vectors):
        if Solution(Moments(data.take(group)), "drop").perfect:
            raise _collapse(data.X, group)
    with solution.arithmetic():
        unit = (solution.sse / constant.n).sqrt()
    ascent = Ascent(solution, data, solution.coefficients, unit)
    if collapsed := _reach_peak(ascent, axes.vectors.T):
        raise _collapse(data.X, collapsed)
    peak = Fit.from_data(ascent.weighted(), "drop")
    g = axes.coefficients(axes.vectors @ ascent.shifts / peak.n)
    with axes.solution.arithmetic():
        absolute = to_floats([g[0] + unit.ln(), *g[1:]], "a coefficient")
        ratio = float((solution.sse / peak.solution.sse).ln())
    gain = max(0.0, peak.n * ratio - 2 * fsum(ascent.shifts))
    return ScaleFit(peak, axes.solution, absolute, gain).copy_with(
        scale_factors=tuple(g),
        has_weights=constant.weighted,
        climb=tuple(ascent.path),
        held_sigmas=tuple(float(unit) * exp(s) for s in ascent.shifts),
    )


def _collapse(X: Design, positions: list[int]) -> ConvergenceError:
    return no_maximum(f"the sigma of {X.name_rows([X.rows[i] for i in positions])}")


def _groups_with_their_own_sigma(Z: Design, axes: Matrix) -> Iterator[list[int]]:
    """Rows that share a value, and whose sigma can change while no other does.

    If the fit can also pass through them all, ℓ rises for ever, whatever lower peak
    the climb might find. Their indicator then lies wholly along Z's axes.
    """
    rows, n = axes.columns, len(Z)
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for k, values in enumerate([rows, *Z.inputs]):
        for i, value in enumerate(values):
            groups[k, value].append(i)
    for group in dict.fromkeys(map(tuple, groups.values())):
        along = Vector(map(fsum, zip(*[rows[i] for i in group])))
        if along @ along > (1 - 1e-13) * n * len(group):
            yield list(group)


def _reach_peak(ascent: Ascent, Z: Matrix) -> list[int]:
    """Climb. Returns the positions of any rows whose sigma collapses on the way."""
    y = exact(ascent.data.y)
    rounding = float(NOISE) * y.rounded / float(ascent.unit)
    floors = [log(rounding * abs(v)) if rounding * v else -inf for v in y.floats()]
    try:
        for _ in progress(ascent.run(Z=Z), "step"):
            low, shifts = max(ascent.shifts) - _COLLAPSED, enumerate(ascent.shifts)
            if collapsed := [i for i, s in shifts if s < low or s < floors[i]]:
                return collapsed
        _check_peak(*ascent.standardized(), Z)
    except (ConvergenceError, SingularError):
        raise ConvergenceError(
            "no maximum of the likelihood was found: it keeps rising, or levels off; "
            "add rows, or use fewer columns in scale="
        ) from None
    return []


def _check_peak(X: Matrix, u: Vector, Z: Matrix) -> None:
    """ℓ is level on a saddle too. At a peak it bends down in g, even as w adapts."""
    between = 2 * Matrix(u * z for z in Z.columns) @ X
    of_w = information_of_w(X, Vector([1.0] * len(u)))
    bend = information_of_g(Z, u * u) - between @ inverse(of_w) @ between.T
    ldl((bend + bend.T) / 2 - 1e-9 * len(u) * Matrix.identity(len(bend)))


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
    scale_coefficients: ByName[float]
    scale_standard_errors: ByName[float]
    scale_test: HypothesisTest  # the likelihood ratio, against constant sigma
    scale_encoder: Encoder
    scale_solution: Solution  # which of Z's columns were kept, and why not the others
    scale_factors: tuple[Decimal, ...]  # g, such that a row's weight is exp(-2 z·g)
    # Z's inputs that share a name with X's, or are X's: where, or None if they differ.
    shared_inputs: dict[str, int | None]
    has_weights: bool  # of the user's, besides the estimated ones
    climb: tuple[Point, ...]  # from the best constant sigma
    held_sigmas: Floats | None = None
    sigma_varies = True
    _log_sigma: Fit  # the inference on g

    def __init__(
        self, peak: Fit, of_Z: Solution, g: Sequence[float], gain: float
    ) -> None:
        super().__init__(peak.uncertainty, peak.held_data)
        # The information on g is 2 ZᵀZ, as for least squares with a known σ² of 1/2.
        at_g = of_Z.copy_with(coefficients=tuple(map(Decimal.from_float, g)))
        log_sigma = Fit(Covariance(at_g, 1).copy_with(noise=Decimal("0.5")), None)
        p = ChiSquared(df).sf(gain) if (df := len(g) - 1) else 1.0
        self._set(
            _log_sigma=log_sigma,
            scale_names=log_sigma.names,
            scale_encoder=log_sigma.encoder,
            scale_coefficients=log_sigma.coefficients,
            scale_standard_errors=log_sigma.standard_errors,
            scale_test=HypothesisTest("Constant sigma", "chi-squared", gain, p, [df]),
            scale_solution=of_Z,
        )

    @property
    def sigmas(self) -> Floats:
        """Each fitted row's sigma."""
        if self.held_sigmas is None:
            raise InputError("this fit has no rows, and so no sigmas; fit it again")
        return self.held_sigmas

    @cached_property
    def sigma(self) -> float:
        """A typical sigma: the geometric mean of the rows'."""
        return self.climb[-1].sigma

    @property
    def parameters(self) -> int:
        """How many values were estimated."""
        return len(self.names) + len(self.scale_names)

    @property
    def weighted(self) -> bool:
        return self.has_weights

    @property
    def scale_in_inputs(self) -> bool:
        """Whether sigma depends only on inputs that the mean has too."""
        return None not in map(self.shared_inputs.get, self.scale_encoder.inputs)

    def scale_intervals(self, level: float = 0.95) -> ByName[tuple[float, float]]:
        """(low, high) for each scale coefficient."""
        return self._log_sigma.confidence_intervals(level)

    def prediction_intervals(
        self,
        new: NewRows,
        level: float = 0.95,
        *,
        weights: Weights = None,
        scale: NewRows | None = None,
    ) -> Intervals:
        """(low, high) for one new y at each row, wider where sigma is larger.

        Give the new rows' `scale` too, unless its columns are among those of `new`.
        """
        X, encoder = self.encoder.encode(new), self.scale_encoder
        places = {name: j for name, j in self.shared_inputs.items() if j is not None}
        by_name = encoder.named and self.encoder.named and places == self.shared_inputs
        if scale is None and self.scale_in_inputs:
            scale = OwnInputs({name: X.inputs[j] for name, j in places.items()})
        elif scale is None and not by_name:
            raise InputError(
                "the noise of a new row depends on scale=; give it as well"
            )
        Z = encoder.encode(new if scale is None else scale)
        check_settled(self.scale_solution, Z)
        columns = self.scale_solution.columns(Z)
        shifts = X.align(combine(columns, self.scale_factors), "scale")
        pairs = zip(self._noise_at(X, weights), floats(shifts))
        noise = [share * exp(2 * s) if s < 350 else inf for share, s in pairs]
        return self._around_predictions(X, noise, level)

    def scale_records(self, level: float | None = None) -> list[Record]:
        """A dict per scale coefficient, like `term_records`."""
        rows = self._log_sigma.term_records(self.level if level is None else level)
        return [{_AS_Z.get(k, k): x for k, x in row.items()} for row in rows]

    @property
    def notes(self) -> tuple[str, ...]:
        """As for any fit, with a word on the estimated sigmas."""
        reasons = self.scale_solution.collinear
        dropped = (f"In scale, {why}, so it was dropped." for why in reasons)
        caution = "Intervals and p-values are approximate: they need many rows."
        return (*super().notes, *dropped, caution)

    def _report(self) -> Report:
        facts = [f"Likelihood ratio test. {self.scale_test}"]
        report = fit_report(self, "Maximum likelihood", facts)
        table = term_table(self._log_sigma.at_level(self.level), "log sigma")
        return report._replace(tables=[*report.tables, table])
