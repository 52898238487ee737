"""Refitting on rows drawn at random. The idea is in `book.bootstrap`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isnan, nan
from random import Random

from pylinreg.book.bootstrap import draw_rows, percentile_interval, spread
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import exact
from pylinreg.exact.decimals import to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.packing import grams_of_draws
from pylinreg.exact.solution import Solution
from pylinreg.fitting.fit import Fit, Floats
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.support.by_name import ByName
from pylinreg.support.datasets import generator
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.progress import progress
from pylinreg.support.report import (
    Record,
    Report,
    Result,
    number,
    number_beside,
    records,
)
from pylinreg.support.values import check_share, check_whole, counted, listing

MAX_RESAMPLES = 1_000_000
_AT_ONCE = 25  # resamples in memory, which share the work of making the products


def bootstrap(fit: Fit, resamples: int = 1000, *, seed: int | None = 0) -> Bootstrap:
    """Refit on rows drawn with replacement.

    The cars' noise grows with speed, which the bootstrap does not mind:

    >>> from pylinreg import datasets, lm
    >>> draws = bootstrap(lm("distance ~ speed", datasets.cars()), 200)
    >>> [round(end, 1) for end in draws.confidence_intervals()[1]]
    [3.1, 4.8]
    """
    if check_fit(fit).sigma_varies:
        raise InputError("the bootstrap refits by least squares; give it an ols() fit")
    if not fit.uncertainty.independent:
        raise InputError(
            "the bootstrap draws single rows, so it assumes that they are independent; "
            "keep this fit's own errors, or give it the plain fit"
        )
    resamples = check_whole(resamples, "resamples", 2, MAX_RESAMPLES)
    samples, drawn = [], _resampled(fit, resamples, generator(seed))
    for sums in progress(drawn, "resample", resamples):
        with suppress(SingularError):
            samples.append(to_floats(Solution(sums).coefficients, "a coefficient"))
    if len(samples) < 2:
        raise SingularError(
            f"only {len(samples)} of {resamples:,} resamples could be fitted: the rest "
            "had collinear columns; add rows, or merge rare categories"
        )
    return Bootstrap(fit, samples, failed=resamples - len(samples))


def _resampled(fit: Fit, resamples: int, random: Random) -> Iterator[Moments]:
    """The moments of each resample, for the columns that the fit has kept."""
    X, y, given = fit.data
    weights = None if given is None else exact(given)
    kept = fit.solution.kept
    predictors = (X.columns[k - 1] for k in kept if k)
    columns = list(map(exact, [[1] * fit.n, *predictors, y]))
    whole = fit.moments.select(kept)
    for done in range(0, resamples, _AT_ONCE):
        count = min(_AT_ONCE, resamples - done)
        draws = [sorted(draw_rows(fit.n, random.random)) for _ in range(count)]
        for sums in grams_of_draws(columns, weights, draws):
            yield whole.copy_with(matrix=sums)


class Bootstrap(Result):
    """The coefficients of each resample, in `samples`, and how many `failed`.

    A resample fails if its columns are collinear. Here that is when it misses the
    only row with x = 1, or draws nothing else:

    >>> from pylinreg import ols
    >>> bootstrap(ols([0, 0, 0, 1], [1, 2, 3, 9]), 100).failed
    33
    """

    names: tuple[str, ...]
    coefficients: ByName[float]
    samples: tuple[ByName[float], ...]
    standard_errors: ByName[float]
    failed: int

    def __init__(self, fit: Fit, samples: Sequence[Floats], failed: int) -> None:
        names = fit.names
        # No resample shows the noise of a row that every fit passes through.
        blind = map(isnan, fit.robust("HC2").standard_errors)
        errors = (
            nan if unseen else spread(Vector(values) - values[0])
            for values, unseen in zip(zip(*samples), blind)
        )
        self._set(names=names, coefficients=ByName(fit.coefficients, names))
        self._set(samples=tuple(ByName(w, names) for w in samples), failed=failed)
        self._set(standard_errors=ByName(errors, names))

    def confidence_intervals(self, level: float = 0.95) -> ByName[tuple[float, float]]:
        """(low, high) for each coefficient: the middle of its resampled values."""
        level = check_share(level, "level", 0.95)
        ends = (
            (nan, nan) if isnan(error) else percentile_interval(Vector(values), level)
            for values, error in zip(zip(*self.samples), self.standard_errors)
        )
        return ByName(ends, self.names)

    def term_records(self, level: float = 0.95) -> list[Record]:
        """A dict per coefficient, for json, csv or pandas."""
        low, high = zip(*self.confidence_intervals(level))
        return records(
            term=self.names,
            estimate=self.coefficients,
            standard_error=self.standard_errors,
            low=low,
            high=high,
        )

    def _report(self) -> Report:
        table = [["term", "estimate", "std. error", "95% low", "95% high"]]
        columns = self.coefficients, self.standard_errors, self.confidence_intervals()
        for name, w, error, ends in zip(self.names, *columns):
            middle, low, high = (number_beside(x, error) for x in (w, *ends))
            table.append([name, middle, number(error), low, high])
        notes = []
        if self.failed:
            notes.append(
                f"{counted(self.failed, 'more resample')} could not be fitted, because "
                "of collinear columns. Leaving them out may bias these figures."
            )
        if blind := [n for n, e in zip(self.names, self.standard_errors) if isnan(e)]:
            notes.append(
                f"The error of {listing(blind)} is undefined: no resample can show "
                "its noise, as when it rests on a single row."
            )
        title = f"Bootstrap of {counted(len(self.samples), 'resample')}"
        return Report(title, [table], notes=notes)
