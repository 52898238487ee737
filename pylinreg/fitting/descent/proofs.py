"""Proofs that a descent has arrived.

A loss that has stopped changing proves nothing: the floor of a long, flat valley looks
the same. So a run is only called converged on proof, from the gradient g.

*Batch descent, squared loss.* The gradient is at least the flattest curvature times
the distance to the bottom, so that distance is at most ‖g‖ / flattest.

*Smaller batches, squared loss.* The loss is above the least possible by exactly
gᵀG⁻¹g / 2. This *excess* must be a small share of that least loss.

*Other losses* may have corners, where the gradient stays large right up to the bottom.
But a convex loss lies above all its tangents. If we can pick a tangent near each
row's residual so that their pulls cancel, their sum is a level floor just under our
loss, and nothing is lower than that floor.
"""

from __future__ import annotations

from functools import cache
from math import hypot, inf, isfinite, sqrt
from operator import mul

from pylinreg.book.gradients import matrix_gradient
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Vector, dot
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.losses import Function, slope_of
from pylinreg.fitting.descent.plan import Plan

# The share by which the gradients that a run follows may be off, if not 1e-13.
_BLURS: dict[object, float] = {"sums": 1e-15, "numerical": 1e-10, "custom": 1e-11}


def proved(plan: Plan, w: Vector, rate: float) -> bool:
    """Whether w has arrived, by the proof that suits the run."""
    if not plan.bowl.squared:
        return near_floor(plan, w)
    return near_least_loss(plan, w) if plan.noisy else near_coefficients(plan, w, rate)


def rounding(plan: Plan, w: Vector) -> float:
    """A size of residual that a long run of steps in floats cannot tell from 0."""
    bowl, blur = plan.bowl, max(_BLURS.get(plan.gradient, 0), 1e-13)
    size = max(hypot(*map(mul, w, bowl.sizes)), abs(bowl.level) / 1000)
    return blur * max(size, 1e-9 * min(bowl.y_size or 1, 1))


def near_coefficients(plan: Plan, w: Vector, rate: float) -> bool:
    """Whether each coefficient's relative error is within the tolerance."""
    bowl, tolerance = plan.bowl, plan.tolerance
    slope = hypot(*bowl.gradient(w))
    size = max(hypot(*w), bowl.y_size or 1e-10 * sqrt(bowl.first_height))
    # No curvature is needed to rule out most w: the flattest is below each column's.
    if slope > tolerance * size * min(bowl.sizes) ** 2 or bowl.condition == inf:
        return False
    flattest, steepest = bowl.curvatures
    distance = slope / flattest
    if distance > tolerance * size:
        return False
    blur = _BLURS.get(plan.gradient, 1e-13)
    if slope <= size * max(blur * steepest, 1e-15 / (rate or inf)):
        return True  # floats allow no more, as when a coefficient is truly 0
    # How far each coefficient in the original units can move when w moves by 1:
    leans = [m / s for m, s in zip(bowl.centres, bowl.scales)]
    reaches = [hypot(1, *leans)] * bowl.intercept + [1 / s for s in bowl.scales]
    pairs = zip(bowl.original(w), reaches)
    return all(distance * reach <= tolerance * abs(b) for b, reach in pairs)


def excess_loss(plan: Plan, w: Vector) -> tuple[float, float]:
    """The excess, and how much of it is allowed. In a flat valley, stand-ins."""
    bowl = plan.bowl
    height, g = bowl.height(w), bowl.gradient(w)
    floor = rounding(plan, w) ** 2 / 2
    if height < 1e8 * floor:  # the sums are too coarse for so close a fit
        height, g = bowl.height_by_rows(w), matrix_gradient(bowl.X, bowl.y, w)
    g = g if bowl.condition == inf else _rounded(bowl, g)
    excess = g @ g / 2
    return excess, max(plan.tolerance * (height - excess), floor)


def near_least_loss(plan: Plan, w: Vector) -> bool:
    """Whether the excess is within that share of the least loss, or within rounding."""
    bowl = plan.bowl
    lowest = hypot(*bowl.gradient(w)) / hypot(*bowl.sizes)
    if lowest > sqrt(2 * plan.tolerance * bowl.height(w)) + 1000 * rounding(plan, w):
        return False  # too steep, even if the slope is along the steepest direction
    excess, allowed = excess_loss(plan, w)
    return excess <= allowed and bowl.condition < inf


def _rounded(bowl: Bowl, g: Vector) -> Vector:
    """A gradient as it would be in units where the bowl is round."""
    multiples, _ = bowl.factors.reduce(g, 0.0)
    return Vector([m * sqrt(d) for m, d in zip(multiples, bowl.factors.pivots)])


def typical_residual(plan: Plan, w: Vector, r: Vector) -> float:
    """Their median size, apart from the p that any fit can make 0; at most the mean."""
    sizes = sorted(map(abs, r))
    median = sizes[min((len(r) + len(w) - 1) // 2, len(r) - 1)]
    return float(max(min(median, sum(sizes) / len(r)), 10 * rounding(plan, w)))


def near_floor(plan: Plan, w: Vector) -> bool:
    """Whether moving the predictions by k typical residuals, for any k from 1 up,
    gains at most k times that share of the loss: of the mean, or of one such residual
    if that is less.
    """
    bowl, tolerance = plan.bowl, plan.tolerance
    if bowl.condition == inf:
        return False
    loss, slope, r = bowl.loss, slope_of(bowl.loss), residuals(bowl.X, bowl.y, w)
    smallest = rounding(plan, w) / tolerance
    typical = max(typical_residual(plan, w, r), smallest)
    mean = loss.mean(r) - loss(0.0)
    if mean <= 0:  # it can go no lower, unless the loss is not lowest at 0
        return mean == 0
    usual = min(_cost(loss, typical) or mean, mean)
    allowed = tolerance * max(usual, _cost(loss, smallest))
    # Start from the tangents at the residuals, and let them slide further and further.
    # Changing a pull lowers the floor by at most that change times the distance slid.
    pulls, gap, reach = Vector(map(slope, r)), 0.0, typical * tolerance / 9
    rounded = cache(lambda i: _rounded(bowl, bowl.X[i]))
    total = _rounded(bowl, Vector([z @ pulls for z in bowl.columns]))
    while gap + hypot(*total) * typical > len(r) * allowed:
        if gap > len(r) * allowed or reach > typical:
            return False
        ranges = [(slope(x - reach), slope(x + reach)) for x in r]
        free = [(i, rounded(i), a, b) for i, (a, b) in enumerate(ranges) if a < b]
        total, better = _cancel(total, list(pulls), free)
        gap += reach * sum(map(abs, better - pulls))
        pulls, reach = better, 3 * reach
    return allowed > 0 and isfinite(gap + sum(total))


def _cost(loss: Function, size: float) -> float:
    """What a residual of this size adds to the loss, on its cheaper side that costs."""
    return min(filter(None, (loss(r) - loss(0.0) for r in (size, -size))), default=0.0)


def _cancel(
    total: Vector, pulls: list[float], free: list[tuple[int, Vector, float, float]]
) -> tuple[Vector, Vector]:
    """Adjust one free row's pull at a time, within its range, to shrink their total."""
    first = hypot(*total)
    for _ in range(3 + 2000 // (len(free) + 1)):
        before = hypot(*total)
        for i, x, low, high in free:
            best = min(max(pulls[i] - dot(x, total) / (dot(x, x) or 1), low), high)
            if best != pulls[i]:
                total, pulls[i] = total + x * (best - pulls[i]), best
        if not 1e-6 * first < hypot(*total) < 0.9999 * before:
            break
    return total, Vector(pulls)
