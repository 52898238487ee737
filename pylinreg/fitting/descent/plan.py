"""From a descent's options to the book's loop, its gradient and its count of epochs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from random import Random
from typing import Any, Literal, Union

from pylinreg.book import descent as book
from pylinreg.book.gradients import central_gradient, row_gradient
from pylinreg.book.losses import mean_loss
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Vector
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.bowl import Bowl, check_flag
from pylinreg.fitting.descent.gradients import (
    FORMS,
    NUDGES,
    as_gradient,
    check_function,
)
from pylinreg.fitting.descent.losses import slope_of
from pylinreg.fitting.descent.path import FIRST_STEPS
from pylinreg.fitting.descent.proofs import default_tolerance, rounding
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
        small = "Stochastic" if self.size == 1 else "Mini-batch"
        self.method = f"{small if self.noisy else 'Batch'} descent"
        self.momentum = float(check_number(momentum, "momentum"))
        if not 0 <= self.momentum < 1:
            raise InputError(f"momentum must be at least 0 and below 1, not {momentum}")
        self.schedule = None if rate is None else _as_schedule(rate)
        self.gradient, self._function = self._choose(gradient)
        bowl.blur = _BLURS.get(self.gradient, 1e-13)
        if tolerance is not None:
            tolerance = check_positive(tolerance, "tolerance", or_zero=True)
        self.tolerance = tolerance or default_tolerance(bowl, self.noisy)
        self.early = tolerance != 0  # whether it may stop before the last epoch
        self.must_converge = epochs is None
        if epochs is None:
            epochs = self._budget(usual=rate is None and tolerance is None)
        self.epochs = check_whole(epochs, "epochs", 0, MAX_EPOCHS)

    def _choose(self, gradient: AnyGradient | None) -> tuple[str, book.Gradient]:
        """The gradient's name, and the function."""
        bowl, shortcut = self.bowl, self.bowl.squared and not self.noisy
        if callable(gradient):
            check_function(gradient, "gradient", "X", "y", "w")
            return "custom", lambda X, y, w: as_gradient(gradient(X, y, w), len(w))
        if gradient is None:
            single = self.noisy and self.size == 1
            name = "sums" if shortcut else "row" if single else "matrix"
        else:
            name = check_choice(gradient, "gradient", [*FORMS, "numerical", "sums"])
        if name == "sums" and not shortcut:
            raise InputError(
                'gradient="sums" serves only batch descent on the squared loss; '
                'use "matrix" or "loops"'
            )
        if name in ("sums", "numerical"):
            return name, bowl.sums_gradient if name == "sums" else partial(_nudge, bowl)
        form: Any = FORMS.get(name, row_gradient)
        return name, form if bowl.squared else partial(form, slope=slope_of(bowl.loss))

    @cached_property
    def stable_rate(self) -> float:
        """Half the rate up to which no batch overshoots, under the squared loss."""
        short = len(self.bowl.y) % self.size if self.schedule else 0
        steepness = self.bowl.steepness(short or self.size, self.replace)
        return (1 - self.momentum * self.noisy) / steepness

    def descent(self, rates: Iterable[float], order: book.Order) -> Iterator[Vector]:
        """Start the book's loop. It yields w after each step."""
        bowl, w, gradient = self.bowl, self.bowl.start, self._function
        if self.noisy and len(bowl.y) % self.size and not self.schedule:
            gradient = partial(_evenly, gradient, self.size)
        if self.momentum:
            gradient = book.Momentum(gradient, self.momentum)
        X, y = bowl.sums if self.gradient == "sums" else (bowl.X, bowl.y)
        if not self.noisy:
            return book.batch_descent(X, y, w, rates, gradient)
        if self.gradient == "row":
            return book.stochastic_descent(X, y, w, rates, gradient, order)
        return book.minibatch_descent(X, y, w, rates, self.size, gradient, order)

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
            return max(_PATIENCE // cost, 30 if self.gradient != "sums" else 10**5 // p)
        if not bowl.squared:
            return max(2 * _PATIENCE // cost, 250, 4000 * self.size // n)
        if bowl.condition <= 150 or not self.noisy:  # it will arrive, given time
            return max(20 * _PATIENCE // cost, 200 if self.noisy else 300_000)
        return max((3 if bowl.condition <= 1500 else 1) * _PATIENCE // cost, 30)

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


class Order:
    """The order of the rows in each epoch. It remembers the `first` batches."""

    def __init__(self, plan: Plan, seed: int | None) -> None:
        self.plan, self.random = plan, Random(seed)
        self.positions = list(range(len(plan.bowl.y)))
        self.first: list[tuple[int, ...]] = []

    def __call__(self, rows: list[Any]) -> list[Any]:
        plan, chosen = self.plan, self.positions
        if plan.replace:
            chosen = self.random.choices(chosen, k=len(chosen))
        elif plan.shuffle:
            self.random.shuffle(chosen)
        for i in range(0, len(chosen), plan.size)[: FIRST_STEPS - len(self.first)]:
            self.first.append(tuple(chosen[i : i + plan.size]))
        return [rows[i] for i in chosen]


def _nudge(bowl: Bowl, X: Matrix, y: Vector, w: Vector) -> Vector:
    """Each nudge moves the predictions by a small share of a middling residual."""
    middling = sorted(map(abs, residuals(X, y, w)))[len(y) // 2]
    reach = max(NUDGES["central"] * middling, rounding(bowl, w) / 10)
    h = Vector([(x + reach / (size or 1)) - x for x, size in zip(w, bowl.sizes)])
    return central_gradient(lambda v: mean_loss(X, y, v, bowl.loss.value), w, h)


def _evenly(gradient: book.Gradient, size: int, X: Any, y: Any, w: Vector) -> Vector:
    """Our own rate shrinks with a short batch, so that its rows count no extra."""
    return gradient(X, y, w) * (len(y) / size)
