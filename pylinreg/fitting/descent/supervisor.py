"""Watching over a descent: recording it, stopping it, and explaining a failure.

This is bookkeeping, and can be skipped. A run that is left to choose its own number of
epochs has two honest outcomes, converged or an error. A run with the caller's `epochs`
returns wherever it got to. Neither ever returns nonsense from a rate that is too large.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from math import inf
from typing import Any

from pylinreg.book.vector import Vector
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.autopilot import autopilot_for
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.path import MAX_EPOCHS, Epoch, Path, Step
from pylinreg.fitting.descent.schedules import as_schedule, steepness
from pylinreg.support.errors import (
    ConvergenceError,
    DivergenceError,
    InputError,
    SingularError,
)
from pylinreg.support.inputs import check_enough_rows
from pylinreg.support.values import check_positive, check_whole

WORST_CONDITION = 10_000  # beyond this a run gets only a short try, by default


class Supervisor:
    """Supplies a descent's rates, and follows its epochs until it should end.

    >>> from pylinreg.support.inputs import check_data
    >>> watch = Supervisor(Bowl(check_data([-1, 1], [1, 5])), batch_size=2)
    >>> watch.follow("A lucky guess", [Vector([0.0, 2.0])]).converged
    True
    """

    def __init__(
        self,
        bowl: Bowl,
        batch_size: int,
        replace: bool = False,
        momentum: float = 0.0,
        *,
        rate: Any = None,
        epochs: int | None = None,
        tolerance: float | None = None,
        callback: Callable[[Epoch], object] | None = None,
        verbose: bool = False,
    ) -> None:
        n = len(bowl.data.y)
        self.bowl = bowl
        self.callback = callback
        self.verbose = verbose
        self.noisy = batch_size < n or replace
        self.momentum = momentum
        self.schedule = None if rate is None else as_schedule(rate)
        smallest = batch_size if rate is None else n % batch_size or batch_size
        safe = (1 - momentum * self.noisy) / steepness(bowl, smallest, replace)
        self.pilot = autopilot_for(bowl, safe, n / batch_size, self.noisy)
        if tolerance is not None and check_positive(
            tolerance, "tolerance", or_zero=True
        ):
            self.pilot.tolerance = float(tolerance)
        self.early = tolerance != 0  # whether it may stop before the last epoch
        self.must_converge = epochs is None
        epochs = self._budget() if epochs is None else epochs
        self.epochs = check_whole(epochs, "epochs", 0, MAX_EPOCHS)
        self.ceiling = max(bowl.first_height, bowl.height(0 * bowl.start))

    def _budget(self) -> int:
        """The most epochs to allow, if the run has any chance of converging."""
        bowl, n = self.bowl, len(self.bowl.data.y)
        if not self.early:
            raise InputError("tolerance=0 runs every epoch, so say how many: epochs=")
        check_enough_rows(n, len(bowl.G))
        if bowl.condition > WORST_CONDITION:
            for reason in Solution(bowl.exact_moments, "drop").collinear:
                raise SingularError(
                    f"{reason}, so the loss has no single lowest point; remove it, or "
                    'use ols() with collinear="drop"'
                )
        hopeful = bowl.condition <= WORST_CONDITION
        if bowl.squared and not self.noisy:
            return 300_000 if hopeful else 3000
        rows = 1_000_000 if self.schedule else 30_000_000  # to visit, in all
        rows = rows if hopeful else 200_000
        return min(max(rows // n, 100), 1_000_000 if bowl.squared else 200_000)

    def rates(self) -> Iterator[float]:
        """The rate for each epoch: the caller's, or the autopilot's."""
        pilot = self.pilot
        own = self.schedule
        for rate in map(own, count()) if own else pilot.rates(self.epochs):
            pilot.rate = rate
            yield rate

    def follow(self, method: str, descent: Iterable[Vector]) -> Path:
        """Take epochs from a descent, one by one, until there is reason to stop."""
        steps: list[Step] = []
        try:
            stopped_by = self._watch(iter(descent), steps)
        except OverflowError:  # from a loss that uses ** or exp
            raise self._divergence(len(steps) + 1) from None
        converged = stopped_by == "tolerance" or self.pilot.converged(self.pilot.w)
        if self.must_converge and not converged and stopped_by != "callback":
            raise self._failure()
        return Path(method, self.bowl, steps, converged, stopped_by)

    def _watch(self, descent: Iterator[Vector], steps: list[Step]) -> str:
        pilot = self.pilot
        bowl = self.bowl
        before = self.bowl.first_height
        for epoch, w in zip(range(1, self.epochs + 1), descent):
            pilot.w, height = w, bowl.height(w)
            if not height <= before and self._has_diverged(height, before):
                raise self._divergence(epoch)
            steps.append((w, height, pilot.rate))
            before = height
            if self._announce(epoch, w, height) is True:
                return "callback"
            if self.early and pilot.due(epoch, self.epochs) and pilot.converged(w):
                return "tolerance"
        return "epochs"

    def _announce(self, epoch: int, w: Vector, height: float) -> object:
        if self.verbose and not str(epoch)[1:].strip("0"):  # 1, 2, .. 10, 20, ..
            print(f"epoch {epoch}: loss {height:.6g}", file=sys.stderr)
        if self.callback is None:
            return None
        coefficients = tuple(self.bowl.scaling.original(w, float))
        return self.callback(Epoch(epoch, coefficients, height, self.pilot.rate))

    def _has_diverged(self, height: float, before: float) -> bool:
        """A loss that rises is only a fault if the rate is beyond the stable limit."""
        if not height <= min(1e12 * self.ceiling, 1e299):
            return True
        limit = 2 * self.pilot.safe * (1 + self.momentum)
        if self.schedule is None or self.pilot.rate <= limit:
            return False
        if self.noisy or not self.bowl.squared:
            return height > 100 * self.ceiling
        return height > before + 1e-12 * self.ceiling

    def _divergence(self, epoch: int) -> DivergenceError:
        raw = "" if self.bowl.standardize else ", as they easily do in raw units"
        return DivergenceError(
            f"descent diverged in epoch {epoch}: at a rate of {self.pilot.rate:.3g} "
            f"the steps overshoot{raw}; use rate={self.pilot.safe:.2g}"
        )

    def _failure(self) -> ConvergenceError:
        bowl = self.bowl
        size = "above 1e14" if bowl.condition == inf else f"{bowl.condition:.3g}"
        shape = f"condition number {size}"
        if bowl.condition > WORST_CONDITION / 10 and not bowl.standardize:
            cause = f"in raw units the loss is a narrow valley ({shape}); standardise"
        elif bowl.condition > WORST_CONDITION / 10:
            cause = f"the columns are nearly collinear ({shape}); remove some"
        elif self.schedule:
            cause = "the rate is too small to arrive, or too large to settle; omit it"
        else:
            cause = "the tolerance is out of reach, or the loss is not convex; relax it"
        return ConvergenceError(
            f"descent did not converge in {self.epochs:,} epochs: {cause}, or give "
            "epochs= to see how far it gets, or use ols() for exact least squares"
        )
