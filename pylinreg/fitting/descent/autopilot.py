"""What a descent chooses when the caller does not: rates, epochs and nudges.

*Batch descent, squared loss.* One rate: 1 over the steepest curvature.

*Smaller batches, squared loss.* A high rate is needed to travel along the flat
directions, and a low one to quiet the noise, which is mostly in the steep ones. So keep
a high rate until the flattest curvature promises that the travelling is done, and then
let it fall. If that does not end the run, as on many rows, do both again, more slowly.

*Other losses* run in rounds, each twice as long as the last. In each the rate falls
steeply, from one that suits the residuals or the distance that the last round covered.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, count, repeat
from math import exp, inf, sqrt
from typing import Any

from pylinreg.book.descent import Gradient
from pylinreg.book.gradients import central_gradient
from pylinreg.book.losses import mean_loss
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.standardizing import root_mean_square
from pylinreg.book.vector import Vector
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.gradients import NUDGES
from pylinreg.fitting.descent.losses import slope_of
from pylinreg.fitting.descent.plan import Plan
from pylinreg.fitting.descent.proofs import (
    excess_loss,
    near_floor,
    rounding,
    typical_residual,
)
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import check_enough_rows

Trail = list[Vector]  # the run adds to it, so its last entry is where the run now is
CHECK_GRADIENT = "the gradient may not be that of the loss; try check_gradient on it"
_WORST_CONDITION = 10_000  # beyond this a run gets only a short try
_PATIENCE = 2_500_000  # microseconds


def rates(plan: Plan, trail: Trail) -> Iterator[float]:
    """A rate for each epoch."""
    if not plan.bowl.squared:
        return _rounds(plan, trail)
    return _hold_then_fall(plan, trail) if plan.noisy else repeat(_stable_rate(plan))


def safe_rate(plan: Plan) -> float:
    """A rate to advise, at which the first steps do not overshoot."""
    return _stable_rate(plan) if plan.bowl.squared else _range(plan, plan.bowl.start)[0]


def _stable_rate(plan: Plan) -> float:
    """Half the rate up to which no batch overshoots, under the squared loss."""
    short = len(plan.bowl.y) % plan.size if plan.schedule else 0
    steepness = plan.bowl.steepness(1 if plan.replace else short or plan.size)
    return (1 - plan.momentum * plan.noisy) / steepness


def evenly(gradient: Gradient, size: int, X: Any, y: Any, w: Vector) -> Vector:
    """Our own rate shrinks with a short batch, so that its rows count no extra."""
    return gradient(X, y, w) * (len(y) / size)


def _hold_then_fall(plan: Plan, trail: Trail) -> Iterator[float]:
    bowl, n = plan.bowl, len(plan.bowl.y)
    flattest, steepest = bowl.curvatures
    steps = n / plan.size / (1 - plan.momentum)  # per epoch; momentum lengthens them
    pace = steps * max(flattest, steepest / 1e4)
    rate = _stable_rate(plan) / 2
    if plan.shuffle or plan.replace:  # then a batch is seldom as steep as it could be
        usual = steepest + 2 * bowl.steepness(1) / plan.size
        rate = max(rate, (1 - plan.momentum) / usual)
    top, slowness = rate, len(bowl.columns) / plan.tolerance / n / 2  # epochs per e
    left = plan.epochs
    for attempt in count():
        rate = top
        excess, allowed = excess_loss(plan, trail[-1])
        to_go = excess * 4**attempt
        for _ in range(left // 2):
            yield rate
            left, before = left - 1, excess
            excess, allowed = excess_loss(plan, trail[-1])
            to_go *= exp(-rate * pace / 2**attempt)
            if to_go < allowed / 4 and excess > before / 2:
                break
        slow = min(slowness * 3**attempt, max(left, 1) / 8)
        while True:
            spent = rate * steps * steepest * max(slow, 1) < 0.01  # too short to matter
            if spent and left > plan.epochs / 2:
                excess, allowed = excess_loss(plan, trail[-1])
                if excess > allowed:
                    break
            growth = max(pace / 2**attempt, 0 if spent else 1 / rate / slow)
            rate, left = 1 / (1 / rate + growth), left - 1  # as 1/t, or faster
            yield rate


def round_ends(plan: Plan) -> Iterator[int]:
    """Each round doubles the last, and the last one takes all that is left."""
    first = max(16, 128 * plan.size // len(plan.bowl.y))
    for end in accumulate(first << k for k in count()):
        if 2 * end > plan.epochs:
            break
        yield end
    yield plan.epochs


def _rounds(plan: Plan, trail: Trail) -> Iterator[float]:
    done, stride = 0, 0.0
    for end in round_ends(plan):
        w, length = trail[-1], end - done
        top, bottom = _range(plan, w, stride)
        for k in range(length):
            if k and not k % (length // 16 or 1):  # the residuals may have shrunk
                bottom = _range(plan, trail[-1])[1]
            yield top * max(min(bottom / top, 1), 0.5**length) ** ((k / length) ** 2)
        done, stride = end, root_mean_square(plan.bowl.X @ (trail[-1] - w))


def _range(plan: Plan, w: Vector, stride: float = 0.0) -> tuple[float, float]:
    """The first rate of a round, and the last."""
    bowl = plan.bowl
    r = residuals(bowl.X, bowl.y, w)
    typical, largest = typical_residual(plan, w, r), max(map(abs, r))
    tied = w is bowl.start and typical <= 10 * rounding(plan, w)
    if tied and not near_floor(plan, w):  # most rows fit by chance
        stride = min((abs(x) for x in r if abs(x) > typical), default=0.0)
    near, far = (
        min(_rate_for(plan, max(size, least)) for size in (typical, largest))
        for least in (typical, max(typical, stride))
    )
    return max(near, far), near * plan.tolerance * sqrt(plan.size / len(r))


def _rate_for(plan: Plan, size: float) -> float:
    """The stable rate for a squared loss that pulls as hard at this residual."""
    slope = slope_of(plan.bowl.loss)
    bends = [(slope(r) - 1.5 * slope(r / 2)) * 2 / r for r in (size, -size)]
    bend = max(slope(size) / size, -slope(-size) / size, *bends)
    if bend == 0 and size < 1e100:  # the loss ignores misses as small as this
        return _rate_for(plan, size * 10)
    if not 0 < bend < inf:
        raise InputError(
            f"the loss must rise as the residual grows, but at {size:.3g} it does "
            "not; use a convex loss that is lowest at 0"
        )
    return _stable_rate(plan) / bend


def budget(plan: Plan, usual: bool) -> int:
    """The most epochs to allow, if the run has any chance of converging."""
    bowl, n, p = plan.bowl, len(plan.bowl.y), len(plan.bowl.columns)
    check_enough_rows(n, p)
    cost = _epoch_cost(plan, n, p)
    if bowl.condition > _WORST_CONDITION:
        for reason in Solution(Moments(bowl.data), "drop").collinear:
            raise SingularError(
                f"{reason}, so the loss has no single lowest point; remove it, or "
                'use ols() with collinear="drop"'
            )
        return min(max(_PATIENCE // 5 // cost, 10), 3000)
    if not usual or plan.gradient == "custom":
        return max(_PATIENCE // cost, 30 if plan.gradient != "sums" else 10**5 // p)
    if not bowl.squared:  # only a run with a fair chance may take long on many rows
        fair = bowl.condition <= (1500 if plan.noisy else 250)
        least = max(250, 4000 * plan.size // n) if fair else 50
        return max(2 * _PATIENCE // cost, least)
    if bowl.condition <= 150 or not plan.noisy:  # it will arrive, given time
        return max(20 * _PATIENCE // cost, 200 if plan.noisy else 300_000)
    return max((3 if bowl.condition <= 1500 else 1) * _PATIENCE // cost, 30)


def _epoch_cost(plan: Plan, n: int, p: int) -> int:
    """Roughly, in microseconds. A clock would make the runs unrepeatable."""
    passes = {"sums": 0, "loops": 4, "numerical": p}.get(plan.gradient or "", 1)
    steps = 0 if plan.gradient == "row" else n // plan.size
    work = n * (1.3 + p / 8) * (passes + (not plan.bowl.squared) / 2) + 10 * steps
    return int(work + (1 + 3 * plan.noisy) * (10 + p * p / 25))


def why_stuck(plan: Plan) -> str:
    """The likeliest reason that a run used up its budget, and the cure."""
    bowl = plan.bowl
    if bowl.condition > _WORST_CONDITION / (10 if plan.schedule else 100):
        size = "above 1e14" if bowl.condition == inf else f"{bowl.condition:.3g}"
        shape = f"condition number {size}"
        if bowl.standardize:
            return f"the columns are nearly collinear ({shape}); remove some"
        return f"in raw units the loss is a narrow valley ({shape}); standardise"
    if plan.gradient == "custom":
        return CHECK_GRADIENT
    if plan.schedule:
        return "the rate is too small to arrive, or too large to settle; omit it"
    doubt = "" if bowl.squared else ", or the loss is not convex"
    return f"the tolerance is out of reach{doubt}; relax it"


def nudged_gradient(plan: Plan, X: Matrix, y: Vector, w: Vector) -> Vector:
    """Each nudge moves the predictions by a small share of a middling residual."""
    middling = sorted(map(abs, residuals(X, y, w)))[len(y) // 2]
    reach = max(NUDGES["central"] * middling, rounding(plan, w) / 10)
    h = Vector([(x + reach / (size or 1)) - x for x, size in zip(w, plan.bowl.sizes)])
    return central_gradient(lambda v: mean_loss(X, y, v, plan.bowl.loss.value), w, h)
