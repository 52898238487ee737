"""Choosing the rate, and knowing when to stop. This can be skipped.

A loss that has stopped changing proves nothing: the floor of a long, flat valley looks
the same. So a run is only called converged on proof, from the gradient g.

*Batch descent, squared loss.* The gradient is at least the flattest curvature times
the distance to the bottom, so that distance is at most ‖g‖ / flattest.

*Smaller batches, squared loss.* The loss is above its minimum by exactly gᵀG⁻¹g / 2.
While that falls as fast as the flattest curvature promises, we keep the rate. When it
does not, noise is to blame, and we move one step along a 1/t schedule.

*Other losses* may have corners, where the gradient stays large right up to the bottom.
But a convex loss lies above all its tangents. If we can pick a tangent near each
row's residual so that their pulls cancel, their sum is a level floor just under our
loss, and nothing is lower than that floor. We run in rounds, each with a rate that
falls steeply and each twice as long as the last, and look for such a floor after each.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, count, repeat
from math import exp, hypot, inf, sqrt
from statistics import median

from pylinreg.book.elimination import Elimination
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.support.errors import InputError

_ROUNDING = 1e-15


class Autopilot:
    """For batch descent on the squared loss: a constant rate, and a bound on distance.

    `safe` is a rate at which the squared loss is stable, and `steps` the number of
    steps in an epoch. `tolerance` is the relative error allowed in each coefficient.

    >>> from pylinreg.support.inputs import check_data
    >>> bowl = Bowl(check_data([-1, 1], [1, 5]))
    >>> pilot = Autopilot(bowl, safe=1.0, steps=1)
    >>> pilot.converged(bowl.start), pilot.converged(Vector([0, 2]))
    (False, True)
    """

    tolerance = 1e-7

    def __init__(self, bowl: Bowl, safe: float, steps: float) -> None:
        self.bowl, self.safe, self.steps = bowl, safe, steps
        self.w, self.rate = bowl.start, safe  # kept up to date by the run
        moments = bowl.scaling.moments
        variance = float(moments.spread_of_y / moments.rows)
        self.variance = variance or 1e-20 * bowl.first_height

    def rates(self, epochs: int) -> Iterator[float]:
        """The default rate for each epoch."""
        return repeat(self.safe)

    def due(self, epoch: int, epochs: int) -> bool:
        """Whether to check for convergence after this epoch."""
        return True

    def converged(self, w: Vector) -> bool:
        """Whether w is provably within the tolerance."""
        bowl = self.bowl
        if bowl.condition == inf:
            return False
        slope = bowl.gradient(w).norm()
        size = max(w.norm(), sqrt(self.variance))
        distance = slope / bowl.flattest
        if distance > self.tolerance * size:
            return False
        if slope <= _ROUNDING * size * max(bowl.steepest, 1 / (self.rate or inf)):
            return True  # floats allow no more, as when a coefficient is truly 0
        pairs = zip(bowl.scaling.original(w, float), self._sensitivities)
        return all(distance * s <= self.tolerance * abs(b) for b, s in pairs)

    @cached_property
    def _sensitivities(self) -> list[float]:
        """How far each original coefficient can move when w moves by 1."""
        scaling = self.bowl.scaling
        leans = [float(m / s) for m, s in zip(scaling.centres[:-1], scaling.scales)]
        slopes = list(floats([1 / s for s in scaling.scales])[:-1])
        return [hypot(1, *leans)] * scaling.moments.encoder.intercept + slopes

    @cached_property
    def _factors(self) -> Elimination:
        return Elimination(self.bowl.G)

    def _rounded(self, g: Vector) -> Vector:
        """A gradient as it would be in units where the bowl is round."""
        multiples, _ = self._factors.reduce(g, 0.0)
        return Vector(m * sqrt(d) for m, d in zip(multiples, self._factors.pivots))


class NoisyAutopilot(Autopilot):
    """For smaller batches. `tolerance` is a share of the loss with no predictors.

    >>> from pylinreg.support.inputs import check_data
    >>> pilot = NoisyAutopilot(Bowl(check_data([-1, 1], [1, 5])), safe=0.5, steps=2)
    >>> pilot.excess(Vector([0, 1]))  # the slope should be 2
    0.5
    """

    tolerance = 5e-4

    def excess(self, w: Vector) -> float:
        """How far the loss is above its minimum. In a flat valley, a stand-in."""
        g = self.bowl.gradient(w)
        g = g if self.bowl.condition == inf else self._rounded(g)
        return float(g @ g) / 2

    def rates(self, epochs: int) -> Iterator[float]:
        """Keep the rate while progress is as promised; otherwise lower it."""
        pace = self.steps * max(self.bowl.flattest, self.bowl.steepest / 1e4)
        rate, before = self.safe / 2, self.excess(self.w)
        while True:
            yield rate
            after = self.excess(self.w)
            if after > before * max(exp(-rate * pace), 0.1):
                rate = 1 / (1 / rate + pace)
            before = after

    def converged(self, w: Vector) -> bool:
        """Whether the excess loss is within the tolerance."""
        if self.bowl.condition == inf:
            return False
        excess = self.excess(w)
        lowest = (
            0 if self.bowl.data.X.encoder.intercept else self.bowl.height(w) - excess
        )
        return excess <= self.tolerance * max(self.variance / 2, lowest)


class ConvexAutopilot(Autopilot):
    """For other losses.

    The `spread` is a typical y's distance from the median, and `tolerance` is a share
    of the loss of a residual of that size.
    Converged means that moving the predictions by up to k spreads, for any k from 1
    up, cannot lower the loss by more than k tolerances.

    >>> from pylinreg.support.inputs import check_data
    >>> bowl = Bowl(check_data([[], [], []], [1, 2, 9]), loss=abs)
    >>> pilot = ConvexAutopilot(bowl, safe=1.0, steps=1)
    >>> [pilot.converged(Vector([guess - 4])) for guess in (2, 4)]  # median, mean
    [True, False]
    """

    tolerance = 1e-4

    def __init__(self, bowl: Bowl, safe: float, steps: float) -> None:
        super().__init__(bowl, safe, steps)
        distances = list(map(abs, bowl.y - median(bowl.y)))
        self.spread = median(distances) or max(distances) or sqrt(self.variance) or 1.0
        self.per_step = safe
        self.safe = self._first_rate(bowl.start)

    def _round_ends(self, epochs: int) -> Iterator[int]:
        """Each round doubles the last, and the last one takes all that is left."""
        for end in accumulate(max(16, int(128 / self.steps)) << k for k in count()):
            if 2 * end > epochs:
                break
            yield end
        yield epochs

    def due(self, epoch: int, epochs: int) -> bool:
        """Only at the end of a round, because this check is slow."""
        return epoch in self._round_ends(epochs)

    def rates(self, epochs: int) -> Iterator[float]:
        """In each round, fall by equal factors from a long stride to a tiny one."""
        done = 0
        for end in self._round_ends(epochs):
            top = self._first_rate(self.w)
            fall = self.tolerance / 10 * min(1, self._rate_for(self.spread) / top)
            fall = max(fall / sqrt(self.steps), 0.5 ** (end - done))
            yield from (top * fall ** (k / (end - done)) for k in range(end - done))
            done = end

    def _first_rate(self, w: Vector) -> float:
        sizes = list(map(abs, self.bowl.y - self.bowl.X @ w))
        return min(
            self._rate_for(max(r, self.spread)) for r in (median(sizes), max(sizes))
        )

    def _rate_for(self, size: float) -> float:
        """The safe rate for a squared loss that pulls as hard at this residual."""
        slope = self.bowl.slope
        bends = [(slope(r) - 1.5 * slope(r / 2)) * 2 / r for r in (size, -size)]
        bend = max(slope(size) / size, -slope(-size) / size, *bends)
        if not 0 < bend < inf:
            raise InputError(
                f"the loss must rise as the residual grows, but at {size:.3g} it does "
                "not; use a convex loss that is lowest at 0"
            )
        return self.per_step / bend

    def converged(self, w: Vector) -> bool:
        """Whether a nearly level floor lies just under the loss."""
        bowl, loss, reach = self.bowl, self.bowl.loss, self.spread
        allowed = self.tolerance * (max(loss(reach), loss(-reach)) - loss(0.0))
        if bowl.condition == inf or not allowed > 0:
            return False
        residuals, n = bowl.y - bowl.X @ w, len(bowl.y)
        while True:  # how far from a residual may its tangent touch the loss?
            low, high = (
                Vector(map(bowl.slope, residuals + d)) for d in (-reach, reach)
            )
            if not reach * sum(map(abs, high - low)) / n > allowed / 2:
                break
            reach /= 2
        return self._can_cancel(low, high, limit=n * allowed / 2 / self.spread)

    def _can_cancel(self, low: Vector, high: Vector, limit: float) -> bool:
        """Adjust one row's pull at a time, within its range, to shrink their total."""
        pulls = list((low + high) / 2)
        total = self._rounded(Vector(pulls) @ self.bowl.X)
        rows = enumerate(self.bowl.X)
        free = [(i, self._rounded(x)) for i, x in rows if low[i] < high[i] and any(x)]
        for _ in range(20 + 5000 // (len(free) + 1)):
            for i, x in free:
                if total.norm() <= limit:
                    return True
                best = min(max(pulls[i] - (x @ total) / (x @ x), low[i]), high[i])
                total, pulls[i] = total + x * (best - pulls[i]), best
        return total.norm() <= limit


def autopilot_for(bowl: Bowl, safe: float, steps: float, noisy: bool) -> Autopilot:
    """The autopilot that suits a loss and a batch size.

    >>> from pylinreg.support.inputs import check_data
    >>> autopilot_for(Bowl(check_data([1, 2], [3, 5])), 1.0, 1, noisy=False).tolerance
    1e-07
    """
    if not bowl.squared:
        return ConvexAutopilot(bowl, safe, steps)
    return (NoisyAutopilot if noisy else Autopilot)(bowl, safe, steps)
