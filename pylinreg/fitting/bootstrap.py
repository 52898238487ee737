"""The bootstrap: standard errors by experiment instead of by formula.

A standard error says how much a coefficient would vary over fresh samples. We have no
fresh samples, but our own is the best picture there is of where they would come from.
So draw n rows from it at random, with replacement, and fit again; and again, a
thousand times. The spread of those coefficients is the standard error, and their
middle 95% is a *percentile interval*.

This assumes independent rows, but neither normal nor even noise. It does need a fair
number of rows: with only ten, its intervals are too narrow.

A fit needs only sums of products, so a resample need only add up its rows' products.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from statistics import stdev

from pylinreg.exact.columns import exact
from pylinreg.exact.decimals import to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.packing import grams_of_draws
from pylinreg.exact.solution import Solution
from pylinreg.fitting.fit import Fit, Floats, Intervals
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.support.datasets import generator
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.report import (
    Record,
    Report,
    Result,
    number,
    number_beside,
    records,
)
from pylinreg.support.values import check_share, check_whole, counted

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
    if isinstance(check_fit(fit), ScaleFit):
        raise InputError("the bootstrap refits by least squares; give it an ols() fit")
    if not fit.uncertainty.independent:
        raise InputError(
            "the bootstrap draws single rows, so it assumes that they are independent; "
            "keep this fit's own errors, or give it the plain fit"
        )
    resamples = check_whole(resamples, "resamples", 2, MAX_RESAMPLES)
    samples = []
    for sums in _resampled(fit, resamples, generator(seed)):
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
    whole, rows = fit.moments.select(kept), list(range(fit.n))
    for done in range(0, resamples, _AT_ONCE):
        count = min(_AT_ONCE, resamples - done)
        draws = [sorted(random.choices(rows, k=fit.n)) for _ in range(count)]
        for sums in grams_of_draws(columns, weights, draws):
            yield whole.copy_with(matrix=sums)


def percentile(ordered: Sequence[float], share: float) -> float:
    """The value that has this share of a sorted list below it.

    >>> percentile([10, 20, 30], 0.75)
    25.0
    """
    whole, part = divmod(share * (len(ordered) - 1), 1)
    low = ordered[int(whole)]
    high = ordered[min(int(whole) + 1, len(ordered) - 1)]
    return low + part * (high - low)


class Bootstrap(Result):
    """The coefficients of each resample, in `samples`, and how many `failed`.

    A resample fails if its columns are collinear. Here that is when it misses the
    only row with x = 1, or draws nothing else:

    >>> from pylinreg import ols
    >>> bootstrap(ols([0, 0, 0, 1], [1, 2, 3, 9]), 100).failed
    33
    """

    names: tuple[str, ...]
    coefficients: Floats
    samples: tuple[Floats, ...]
    standard_errors: Floats
    failed: int

    def __init__(self, fit: Fit, samples: Sequence[Floats], failed: int) -> None:
        self._set(names=fit.names, coefficients=fit.coefficients, failed=failed)
        errors = tuple(map(stdev, zip(*samples)))
        self._set(samples=tuple(samples), standard_errors=errors)

    def confidence_intervals(self, level: float = 0.95) -> Intervals:
        """(low, high) for each coefficient: the middle of its resampled values."""
        tail = (1 - check_share(level, "level", 0.95)) / 2
        columns = map(sorted, zip(*self.samples))
        return tuple((percentile(c, tail), percentile(c, 1 - tail)) for c in columns)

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
        note = (
            f"{counted(self.failed, 'more resample')} could not be fitted, because of "
            "collinear columns. Leaving them out may bias these figures."
        )
        title = f"Bootstrap of {counted(len(self.samples), 'resample')}"
        return Report(title, [table], notes=[note] * bool(self.failed))
