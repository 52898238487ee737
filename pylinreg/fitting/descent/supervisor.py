"""Watching over a run of `book.descent`: starting it, recording it, and stopping it.

A run that is left to choose its own number of epochs has two honest outcomes, converged
or an error. A run with the caller's `epochs` returns wherever it got to. Neither ever
returns nonsense from a rate that is too large.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, count, islice, takewhile
from math import hypot, inf
from random import Random
from typing import Any

from pylinreg.book import descent as book
from pylinreg.book.vector import Vector
from pylinreg.fitting.descent import autopilot
from pylinreg.fitting.descent.path import Epoch, Mark, Path, Step
from pylinreg.fitting.descent.plan import Plan
from pylinreg.fitting.descent.proofs import proved
from pylinreg.support.errors import ConvergenceError, DivergenceError
from pylinreg.support.progress import progress

FIRST_STEPS = 20  # how many steps can be replayed
MAX_STEPS = 100_000  # kept one by one under record="step"
MAX_SCORING = 20_000_000  # multiplications spent on the losses of those steps


class Supervisor:
    """Supplies a descent's rates and rows, and follows it until it should end."""

    def __init__(
        self, plan: Plan, gradient: book.Gradient, seed: int | None, by_step: bool
    ) -> None:
        self.plan, self.bowl, self.by_step = plan, plan.bowl, by_step
        n, p = len(self.bowl.y), len(self.bowl.columns)
        self.per_epoch = -(-n // plan.size)
        affordable = MAX_SCORING // (p * (p if self.bowl.squared else n))
        # Some steps are always kept, in case the first epoch overflows.
        self.limit = min(MAX_STEPS if by_step else 1000, affordable)
        self.early_steps: list[Vector] = []
        self.first_batches: list[tuple[int, ...]] = []
        self.trail = [self.bowl.start]  # w after each epoch
        self.heights = [self.bowl.first_height]
        self.rates: list[float] = []
        self.descent = self._start(gradient, seed)

    def _start(self, gradient: book.Gradient, seed: int | None) -> Iterator[Vector]:
        """The book's loop, which yields w after each step."""
        plan, bowl, w, rates = self.plan, self.bowl, self.bowl.start, self._rates()
        if len(bowl.y) % plan.size and not plan.schedule:
            gradient = partial(autopilot.evenly, gradient, plan.size)
        if plan.momentum:
            gradient = book.Momentum(gradient, plan.momentum)
        X, y = bowl.sums if plan.gradient == "sums" else (bowl.X, bowl.y)
        if not plan.noisy:
            return book.batch_descent(X, y, w, rates, gradient)
        order = partial(self._order, Random(seed), list(range(len(y))))
        if plan.gradient == "row":
            return book.stochastic_descent(X, y, w, rates, gradient, order)
        return book.minibatch_descent(X, y, w, rates, plan.size, gradient, order)

    def _rates(self) -> Iterator[float]:
        plan, own = self.plan, self.plan.schedule
        for rate in map(own, count()) if own else autopilot.rates(plan, self.trail):
            self.rates.append(rate)
            yield rate

    def _order(self, random: Random, places: list[int], rows: list[Any]) -> list[Any]:
        size, first = self.plan.size, self.first_batches
        if self.plan.replace:
            places = random.choices(places, k=len(places))
        elif self.plan.shuffle:
            random.shuffle(places)
        starts = range(0, len(places), size)[: FIRST_STEPS - len(first)]
        first += (tuple(places[i : i + size]) for i in starts)
        return [rows[i] for i in places]

    def follow(self, callback: Callable[[Epoch], object] | None, verbose: bool) -> Path:
        """Run epochs, one by one, until there is reason to stop."""
        plan, bowl = self.plan, self.bowl
        trail, heights, rates = self.trail, self.heights, self.rates
        epochs = range(1, plan.epochs + 1)
        # The proof for other losses is slow, so it waits for the end of each round.
        due = epochs if bowl.squared else set(autopilot.round_ends(plan))
        total = 0 if plan.must_converge else plan.epochs
        quiet = verbose or plan.epochs * len(bowl.y) < 1000
        for epoch in epochs if quiet else progress(epochs, "epoch", total):
            self._run_epoch()
            if not heights[-1] <= heights[-2] and self._has_diverged():
                raise self._divergence(epoch)
            if verbose and not str(epoch)[1:].strip("0"):  # 1, 2, .. 10, 20, ..
                print(f"epoch {epoch}: loss {heights[-1]:.6g}", file=sys.stderr)
            if callback is not None:
                w = tuple(bowl.original(trail[-1]))
                if callback(Epoch(epoch, w, heights[-1], rates[-1])) is True:
                    return self._path("callback")
            if plan.stops_early and epoch in due and proved(plan, trail[-1], rates[-1]):
                return self._path("tolerance")
        if plan.must_converge:
            raise ConvergenceError(
                f"descent did not converge in {plan.epochs:,} epochs: "
                f"{autopilot.why_stuck(plan)}, or give epochs= to see how far it gets, "
                "or use ols() for exact least squares",
                self._path("epochs"),
            )
        return self._path("epochs")

    def _run_epoch(self) -> None:
        w = self.trail[-1]
        try:
            w = next(self.descent) if self.per_epoch == 1 else self._take_steps()
            height = self.bowl.height(w)
        except (DivergenceError, OverflowError):  # the second, from ** or exp
            height = inf
        self.trail.append(w)
        self.heights.append(height)

    def _take_steps(self) -> Vector:
        steps = islice(self.descent, self.per_epoch)
        self.early_steps += islice(steps, self.limit - len(self.early_steps))
        return book.last(chain(self.early_steps[-1:], steps))

    def _marks(self, by_step: bool) -> list[Mark]:
        """The early steps one by one, if they are wanted, and then each epoch's end."""
        k, height = self.per_epoch, self.bowl.height
        early = progress(self.early_steps, "step") if by_step else []
        marks = [(i + 1, w, height(w), self.rates[i // k]) for i, w in enumerate(early)]
        ends = zip(count(k, k), self.trail[1:], self.heights[1:], self.rates)
        return marks + list(islice(ends, len(marks) // k, None))

    def _path(self, stopped_by: str) -> Path:
        plan, k, by_step = self.plan, self.per_epoch, self.by_step
        marks = self._marks(by_step)
        if stopped_by == "divergence":
            marks = list(takewhile(_is_finite, marks))
            if len(marks) < 3 and k > 1:  # it overflowed too soon to show by epochs
                by_step, marks = True, list(takewhile(_is_finite, self._marks(True)))
        path = Path(plan, marks, stopped_by)
        steps, notes = path.steps[-1], path.notes
        if by_step and steps > len(marks):
            notes += (f"After {self.limit:,} steps, only each epoch is kept.",)
        batches: list[Any] = self.first_batches or [range(plan.size)] * FIRST_STEPS
        even = not plan.schedule
        first = tuple(
            Step(rows, self.rates[i // k], len(rows) / plan.size if even else 1.0)
            for i, rows in enumerate(batches[:steps])
        )
        record = "step" if by_step else "epoch"
        return path.copy_with(record=record, first_steps=first, notes=notes)

    @cached_property
    def _ceiling(self) -> float:
        """A loss that a sound run has no reason to rise far above."""
        return max(self.bowl.first_height, self.bowl.height(self.bowl.start * 0))

    @cached_property
    def _rate_limit(self) -> float:
        return 2 * autopilot.safe_rate(self.plan) * (1 + self.plan.momentum)

    def _has_diverged(self) -> bool:
        """A loss that rises is only a fault if the rate is beyond the stable limit."""
        before, height = self.heights[-2:]
        if not height <= min(1e12 * self._ceiling, 1e299):
            return True
        erratic = self.plan.noisy or not self.bowl.squared
        bar = 100 * self._ceiling if erratic else before + 1e-12 * self._ceiling
        if height <= bar or self.plan.schedule is None:
            return False
        return self.rates[-1] > self._rate_limit

    def _divergence(self, epoch: int) -> DivergenceError:
        raw = "" if self.bowl.standardize else ", as they easily do in raw units"
        rate = self.rates[-1]
        cause = f"at a rate of {rate:.3g} the steps overshoot{raw}; "
        cause += f"use rate={autopilot.safe_rate(self.plan):.2g}"
        if self.plan.gradient == "custom" and rate <= self._rate_limit:
            cause = autopilot.CHECK_GRADIENT
        for done in range(epoch, min(self.plan.epochs, epoch + 100)):  # to show it grow
            grown = done >= epoch + 10 and self.heights[-1] > 10 * self._ceiling
            if grown or not self.heights[-1] < 1e299:
                break
            self._run_epoch()
        message = f"descent diverged in epoch {epoch}: {cause}"
        return DivergenceError(message, self._path("divergence"))


def _is_finite(mark: Mark) -> bool:
    """Whether a point of a diverging run can still be given in the original units."""
    _, w, height, _ = mark
    return height < 1e299 and hypot(*w) < 1e150
