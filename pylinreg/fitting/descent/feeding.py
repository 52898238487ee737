"""Starting one of the book's descents, with the gradient and the order of a plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from random import Random
from typing import Any

from pylinreg.book import descent as book
from pylinreg.book.gradients import central_gradient, row_gradient
from pylinreg.book.losses import mean_loss
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Vector
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.gradients import FORMS, NUDGES, as_gradient
from pylinreg.fitting.descent.losses import slope_of
from pylinreg.fitting.descent.path import FIRST_STEPS
from pylinreg.fitting.descent.plan import Plan
from pylinreg.fitting.descent.proofs import rounding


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


def start_descent(
    plan: Plan, own: Any, rates: Iterable[float], order: Order
) -> Iterator[Vector]:
    """w after each step. `own` is the caller's gradient function, if there is one."""
    bowl, gradient = plan.bowl, _gradient(plan, own)
    if plan.noisy and len(bowl.y) % plan.size and not plan.schedule:
        gradient = partial(_evenly, gradient, plan.size)
    if plan.momentum:
        gradient = book.Momentum(gradient, plan.momentum)
    if plan.gradient == "sums":
        return book.batch_descent(*bowl.sums, bowl.start, rates, gradient)
    given = bowl.X, bowl.y, bowl.start, rates
    if plan.gradient == "row":
        return book.stochastic_descent(*given, gradient, order)
    if plan.noisy:
        return book.minibatch_descent(*given, plan.size, gradient, order)
    return book.batch_descent(*given, gradient)


def _gradient(plan: Plan, own: Any) -> book.Gradient:
    bowl = plan.bowl
    if plan.gradient == "sums":
        return bowl.sums_gradient
    if plan.gradient == "numerical":
        return partial(_by_nudging, bowl)
    if plan.gradient == "custom":
        return lambda X, y, w: as_gradient(own(X, y, w), len(w))
    form: Any = FORMS.get(plan.gradient, row_gradient)
    return form if bowl.squared else partial(form, slope=slope_of(bowl.loss))


def _by_nudging(bowl: Bowl, X: Matrix, y: Vector, w: Vector) -> Vector:
    """Each nudge moves the predictions by a small share of a middling residual."""
    middling = sorted(map(abs, residuals(X, y, w)))[len(y) // 2]
    reach = max(NUDGES["central"] * middling, rounding(bowl, w) / 10)
    h = Vector([(x + reach / (size or 1)) - x for x, size in zip(w, bowl.sizes)])
    return central_gradient(lambda v: mean_loss(X, y, v, bowl.loss.value), w, h)


def _evenly(gradient: book.Gradient, size: int, X: Any, y: Any, w: Vector) -> Vector:
    """Our own rate shrinks with a short batch, so that its rows count no extra."""
    return gradient(X, y, w) * (len(y) / size)
