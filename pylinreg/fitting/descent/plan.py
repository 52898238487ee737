"""A descent's options, checked, and how many epochs it is allowed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, Union

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.bowl import Bowl, check_flag
from pylinreg.fitting.descent.gradients import check_function
from pylinreg.fitting.descent.proofs import default_tolerance
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import check_enough_rows
from pylinreg.support.values import (
    check_choice,
    check_number,
    check_positive,
    check_whole,
)

Schedule = Callable[[int], float]  # from the number of finished epochs to a rate
OwnGradient = Callable[[Matrix, Vector, Vector], Iterable[float]]
RowsGradient = Union[Literal["loops", "matrix", "numerical"], OwnGradient]
AnyGradient = Union[Literal["sums"], RowsGradient]
Recording = Literal["epoch", "step"]

MAX_EPOCHS = 10_000_000
WORST_CONDITION = 10_000  # beyond this a run gets only a short try, by default
_BLURS = {"sums": 1e-15, "numerical": 1e-10, "custom": 1e-11}
_PATIENCE = 2_500_000  # microseconds


class Plan:
    """What to run. The options are those of `minibatch_descent`."""

    def __init__(
        self,
        bowl: Bowl,
        batch_size: int | None,
        rate: float | Schedule | None,
        epochs: int | None,
        tolerance: float | None,
        momentum: float,
        gradient: AnyGradient | None,
        shuffle: bool,
        replace: bool,
    ) -> None:
        n, self.bowl = len(bowl.y), bowl
        size = n if batch_size is None else check_whole(batch_size, "batch_size", 1)
        self.size = min(size, n)
        self.shuffle = check_flag(shuffle, "shuffle")
        self.replace = check_flag(replace, "replace")
        self.noisy = self.size < n or self.replace
        self.momentum = float(check_number(momentum, "momentum"))
        if not 0 <= self.momentum < 1:
            raise InputError(f"momentum must be at least 0 and below 1, not {momentum}")
        self.schedule = None if rate is None else _as_schedule(rate)
        self.gradient = self._gradient_name(gradient)
        bowl.blur = _BLURS.get(self.gradient, 1e-13)
        if tolerance is not None:
            tolerance = check_positive(tolerance, "tolerance", or_zero=True)
        self.tolerance = tolerance or default_tolerance(bowl, self.noisy)
        self.early = tolerance != 0  # whether it may stop before the last epoch
        self.must_converge = epochs is None
        if epochs is None:
            epochs = self._budget(usual=rate is None and tolerance is None)
        self.epochs = check_whole(epochs, "epochs", 0, MAX_EPOCHS)

    def _gradient_name(self, gradient: AnyGradient | None) -> str:
        shortcut = self.bowl.squared and not self.noisy
        if gradient is None:
            return "sums" if shortcut else "row" if self.size == 1 else "matrix"
        if callable(gradient):
            check_function(gradient, "gradient", "X", "y", "w")
            return "custom"
        check_choice(gradient, "gradient", ["loops", "matrix", "numerical", "sums"])
        if gradient == "sums" and not shortcut:
            raise InputError(
                'gradient="sums" serves only batch descent on the squared loss; '
                'use "matrix" or "loops"'
            )
        return gradient

    @property
    def method(self) -> str:
        """The name of the descent."""
        small = "Stochastic" if self.size == 1 else "Mini-batch"
        return f"{small if self.noisy else 'Batch'} descent"

    @cached_property
    def stable_rate(self) -> float:
        """Half the rate up to which no batch overshoots, under the squared loss."""
        short = len(self.bowl.y) % self.size if self.schedule else 0
        steepness = self.bowl.steepness(short or self.size, self.replace)
        return (1 - self.momentum * self.noisy) / steepness

    def _budget(self, usual: bool) -> int:
        """The most epochs to allow, if the run has any chance of converging."""
        bowl, n, p = self.bowl, len(self.bowl.y), len(self.bowl.columns)
        if not self.early:
            raise InputError("tolerance=0 runs every epoch, so say how many: epochs=")
        check_enough_rows(n, p)
        cost = self._epoch_cost()
        if bowl.condition > WORST_CONDITION:
            for reason in Solution(Moments(bowl.data), "drop").collinear:
                raise SingularError(
                    f"{reason}, so the loss has no single lowest point; remove it, or "
                    'use ols() with collinear="drop"'
                )
            return min(max(_PATIENCE // 5 // cost, 10), 3000)
        if not usual or self.gradient == "custom":
            return max(
                _PATIENCE // cost, 300_000 // p if self.gradient == "sums" else 30
            )
        if not bowl.squared:
            return max(2 * _PATIENCE // cost, 250, 4000 * self.size // n)
        if bowl.condition <= 150 or not self.noisy:  # it will arrive, given time
            return max(20 * _PATIENCE // cost, 200 if self.noisy else 300_000)
        return max(3 * _PATIENCE // cost, 30)

    def _epoch_cost(self) -> int:
        """Roughly, in microseconds. A clock would make the runs unrepeatable."""
        n, p = len(self.bowl.y), len(self.bowl.columns)
        passes = {"sums": 0, "loops": 4, "numerical": p}.get(self.gradient, 1)
        steps = 0 if self.gradient == "row" else n // self.size
        work = n * (1.3 + p / 8) * (passes + (not self.bowl.squared) / 2) + 10 * steps
        return int(work + (1 + 3 * self.noisy) * (10 + p * p / 25))


def _as_schedule(rate: float | Schedule) -> Schedule:
    if callable(rate):
        check_function(rate, "rate", "epochs")
        return lambda t: check_positive(rate(t), "the schedule's rate", or_zero=True)
    constant = check_positive(rate, "rate")
    return lambda t: constant
