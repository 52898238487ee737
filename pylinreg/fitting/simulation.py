"""Treating a fit as the truth, to watch what its estimates and intervals would do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import exp, sqrt
from random import Random
from statistics import fmean, pstdev, stdev
from typing import Any, Literal, Union, cast

from pylinreg.book.standard_errors import interval
from pylinreg.exact.decimals import square_root
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit, Floats, Intervals
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.fitting.likelihood import LikelihoodFit, fit_constant
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.support.by_name import ByName, position_of
from pylinreg.support.datasets import generator
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import Numbers
from pylinreg.support.progress import progress
from pylinreg.support.report import Report, Result, number, number_beside
from pylinreg.support.values import (
    check_choice,
    check_each_positive,
    check_numbers,
    check_whole,
    counted,
)

MAX_SAMPLES = 1_000_000
Draw = Callable[[Random, float], float]  # a row's noise, given its mean
Noise = Union[Literal["normal", "growing", "heavy", "skewed"], float, Numbers, Draw]
_SHAPES: dict[str, Callable[[Random], float]] = {  # each has mean 0 and variance 1
    "normal": lambda random: random.normalvariate(0, 1),
    "growing": lambda random: random.normalvariate(0, 1),
    "heavy": lambda random: random.normalvariate(
        0, random.gammavariate(1.5, 2) ** -0.5
    ),
    "skewed": lambda random: random.expovariate(1) - 1,
}


def simulate(
    fit: Fit, samples: int = 1000, seed: int | None = 0, *, noise: Noise = "normal"
) -> Simulation:
    """Add fresh noise to the fitted values, and fit again, many times over.

    The noise has the fit's sigma. It is "normal", "growing" with the fitted value,
    "heavy" (Student's t on 3 degrees of freedom) or "skewed" (exponential). Or give a
    sigma, one per row, or a function of a `Random` and the row's fitted value.

    Intervals keep their promise of 95% only while the noise is as they assume:

    >>> from pylinreg import datasets, ols
    >>> fit = ols(*datasets.linear(rows=50)[:2])
    >>> 0.93 < simulate(fit, 500).coverage()["x"] < 0.97
    True
    >>> simulate(fit, 500, noise="growing").coverage()["x"] < 0.9
    True
    """
    if isinstance(check_fit(fit), ScaleFit) or not fit.uncertainty.independent:
        raise InputError(
            "simulate draws independent rows and refits them by least squares; give "
            "it the plain fit, with noise= for a sigma that varies"
        )
    if not fit.uncertainty.testable:
        raise InputError("the fit is perfect, so it has no noise to draw; add rows")
    count = check_whole(samples, "samples", 2, MAX_SAMPLES)
    draw, random = _drawer(fit, noise), generator(seed)
    fits = (_refit(fit, draw(random)) for _ in progress(range(count), "sample"))
    found = [(tuple(f.coefficients), tuple(f.standard_errors)) for f in fits]
    return Simulation(fit, found, noise if isinstance(noise, str) else "your own")


def _drawer(fit: Fit, noise: Noise) -> Callable[[Random], Sequence[float]]:
    """What draws one whole y."""
    means = fit.fitted
    if callable(noise):
        return partial(_own_noise, noise, means)
    if isinstance(noise, str):
        shape = _SHAPES[check_choice(noise, "noise", _SHAPES)]
        sizes = _growing(means) if noise == "growing" else [1.0] * fit.n
        weights = fit.data.float_weights()
        sigmas = [fit.sigma * s / sqrt(w) for s, w in zip(sizes, weights)]
    else:
        shape, sigmas = _SHAPES["normal"], [*check_each_positive(noise, "noise", fit.n)]
    return lambda random: [m + s * shape(random) for m, s in zip(means, sigmas)]


def _own_noise(noise: Draw, means: Sequence[float], random: Random) -> list[float]:
    try:
        drawn = [noise(random, mean) for mean in means]
    except TypeError as error:
        raise InputError(f"noise must take a Random and a mean: {error}") from error
    return [m + float(e) for m, e in zip(means, check_numbers(drawn, "the noise"))]


def _growing(means: Sequence[float]) -> list[float]:
    """Sizes with a mean square of 1, which grow e² times per standard deviation."""
    top, spread = max(means), pstdev(means) or 1.0
    sizes = [exp(2 * (mean - top) / spread) for mean in means]
    typical = sqrt(fmean(size * size for size in sizes))
    return [size / typical for size in sizes]


def _refit(fit: Fit, y: Sequence[float]) -> Fit:
    """The same model, with the same kind of standard errors."""
    again = Fit.from_data(fit.data._replace(y=check_numbers(y, "a drawn y")), "drop")
    if isinstance(fit, LikelihoodFit):
        again = fit_constant(again, "closed", fit.known_sigma)
    if fit.uncertainty.robust:
        return again.robust(cast(Any, fit.uncertainty.label))
    return again


class Simulation(Result):
    """The estimates from each of the `samples`, where `coefficients` is the truth.

    `standard_errors` is how far the estimates really spread, and `expected_errors`
    what theory says for even noise. Here they agree:

    >>> from pylinreg import ols
    >>> runs = simulate(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), samples=400)
    >>> round(runs.standard_errors["x"], 1), round(runs.expected_errors["x"], 1)
    (0.3, 0.3)
    """

    names: tuple[str, ...]
    coefficients: ByName[float]
    samples: tuple[Floats, ...]
    standard_errors: ByName[float]
    expected_errors: ByName[float]
    _errors: tuple[Floats, ...]  # as each sample's own fit reported them
    _uncertainty: Covariance
    _noise: str

    def __init__(
        self, fit: Fit, found: Iterable[tuple[Floats, Floats]], noise: str
    ) -> None:
        samples, errors = zip(*found)
        even = Covariance(fit.solution, fit.sigma).variances()
        self._set(names=fit.names, coefficients=ByName(fit.coefficients, fit.names))
        self._set(standard_errors=ByName(map(stdev, zip(*samples)), fit.names))
        self._set(expected_errors=ByName(map(float, map(square_root, even)), fit.names))
        self._set(samples=tuple(ByName(w, fit.names) for w in samples), _errors=errors)
        self._set(_uncertainty=fit.uncertainty, _noise=noise)

    def intervals(self, name: str, level: float = 0.95) -> Intervals:
        """(low, high) for one coefficient, as each sample's own fit gave it."""
        j, critical = position_of(name, self.names), self._uncertainty.critical(level)
        pairs = zip(self.samples, self._errors)
        return tuple(interval(w[j], errors[j], critical) for w, errors in pairs)

    def coverage(self, level: float = 0.95) -> ByName[float]:
        """For each coefficient, the share of its intervals that hold the truth."""

        def share(name: str, truth: float) -> float:
            ends = self.intervals(name, level)
            return fmean(a <= truth <= b if a == a else a for a, b in ends)

        return ByName(map(share, self.names, self.coefficients), self.names)

    def _report(self) -> Report:
        table = [["term", "truth", "mean", "spread", "in theory", "95% coverage"]]
        means, errors = map(fmean, zip(*self.samples)), self.standard_errors
        columns = self.coefficients, means, errors, self.expected_errors
        for name, w, mean, error, even, share in zip(
            self.names, *columns, self.coverage()
        ):
            cells = [number_beside(x, error, 4) for x in (w, mean)]
            cells += [number(error, 4), number(even, 4), f"{share:.1%}"]
            table.append([name, *cells])
        samples = counted(len(self.samples), "sample")
        return Report(f"Simulation of {samples}, with {self._noise} noise", [table])
