"""The rates that a descent uses when the caller gives none.

*Batch descent, squared loss.* One rate: 1 over the steepest curvature.

*Smaller batches, squared loss.* A high rate is needed to travel along the flat
directions, and a low one to quiet the noise, which is mostly in the steep ones. So keep
a high rate until the flattest curvature promises that the travelling is done, and then
let it fall.

*Other losses* run in rounds, each twice as long as the last. In each the rate falls
steeply, from one that suits the residuals or the distance that the last round covered.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, count, repeat
from math import exp, inf, sqrt

from pylinreg.book.normal_equations import residuals
from pylinreg.book.standardizing import root_mean_square
from pylinreg.book.vector import Vector
from pylinreg.fitting.descent.losses import slope_of
from pylinreg.fitting.descent.plan import Plan
from pylinreg.fitting.descent.proofs import (
    excess_loss,
    near_floor,
    rounding,
    typical_residual,
)
from pylinreg.support.errors import InputError

Trail = list[Vector]  # the run adds to it, so its last entry is where the run now is


def default_rates(plan: Plan, trail: Trail) -> Iterator[float]:
    """A rate for each epoch."""
    if not plan.bowl.squared:
        return _rounds(plan, trail)
    return _hold_then_fall(plan, trail) if plan.noisy else repeat(plan.stable_rate)


def safe_rate(plan: Plan) -> float:
    """A rate to advise, at which the first steps do not overshoot."""
    return plan.stable_rate if plan.bowl.squared else _range(plan, plan.bowl.start)[0]


def _hold_then_fall(plan: Plan, trail: Trail) -> Iterator[float]:
    bowl, n = plan.bowl, len(plan.bowl.y)
    flattest, steepest = bowl.curvatures
    steps = n / plan.size / (1 - plan.momentum)  # per epoch; momentum lengthens them
    pace = steps * max(flattest, steepest / 1e4)
    rate = plan.stable_rate / 2
    if plan.shuffle or plan.replace:  # then a batch is seldom as steep as it could be
        usual = steepest + 2 * bowl.steepness(1) / plan.size
        rate = max(rate, (1 - plan.momentum) / usual)
    to_go = excess = excess_loss(bowl, bowl.start, plan.tolerance)[0]
    for _ in range(plan.epochs // 2):
        yield rate
        before, to_go = excess, to_go * exp(-rate * pace)
        excess, allowed = excess_loss(bowl, trail[-1], plan.tolerance)
        if to_go < allowed / 4 and excess > before / 2:
            break
    # Fall as 1/t, or by a factor e in `slow` epochs if that is faster and still counts.
    left = plan.epochs - len(trail) + 1
    slow = min(len(bowl.columns) / plan.tolerance / n / 2, left / 8)
    while True:
        counts = rate * steps * steepest * max(slow, 1) > 0.01
        rate = 1 / (1 / rate + max(pace, counts / rate / slow))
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
    typical, largest = typical_residual(bowl, w, r), max(map(abs, r))
    tied = w is bowl.start and typical <= 10 * rounding(bowl, w)
    if tied and not near_floor(bowl, w, plan.tolerance):  # most rows fit by chance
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
    return plan.stable_rate / bend
