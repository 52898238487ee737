"""The incomplete beta function and its inverse. A reader can skip this.

One integral gives the tails of t, F and chi-squared. If f follows the F distribution
with 2a and 2b degrees of freedom, and x = a f / (a f + b), the area below f is

    I(x; a, b) = integral from 0 to x of t^(a-1) (1 - t)^(b-1) dt / B(a, b),

and the area above it is I(y; b, a), where y = 1 - x. Each is the *front*,
x^a y^b / B(a, b), divided by a continued fraction. The front is also the density of
log f, and the slope of its logarithm is the *gap*, a - (a + b) x.

Far out in a tail, one rounding of x would cost several digits, and x or y may be too
small for a float. So f arrives as a ratio of integers, and x, y and the gap are each
found exactly and rounded once. Areas leave as logarithms, which do not underflow.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import copysign, erfc, exp, expm1, inf, log, log1p, sqrt, tau

from pylinreg.probability.special import deviance, log_beta, log_beta_peak, log_ratio
from pylinreg.support.errors import ConvergenceError

_NEGLIGIBLE = 2.0**-54
_SMALLEST, _LARGEST = 5e-324, sys.float_info.max
_MAX_STEPS = 100


class IncompleteBeta:
    """I(x; a, b) for fixed a and b, at x = a f / (a f + b), for f = top / bottom."""

    def __init__(self, a: float, b: float) -> None:
        self.a, self.b = a, b
        self.size = a * b / (a + b)  # about 1 / variance of log f
        self.log_peak = log_beta_peak(a, b)
        a_top, a_bottom = a.as_integer_ratio()
        b_top, b_bottom = b.as_integer_ratio()
        self.whole = a_top * b_bottom, b_top * a_bottom  # integers in the ratio a : b

    def drop(self, top: int, bottom: int) -> float:
        """How far the log of the front lies below its peak, which is at f = 1."""
        a, b = self.whole
        total = a * top + b * bottom
        from_x = deviance(self.a, (a + b) * top, total)
        return from_x + deviance(self.b, (a + b) * bottom, total)

    def tails(self, top: int, bottom: int) -> tuple[float, float, float, float]:
        """The logs of the areas below and above and of the front, and the gap."""
        a, b = self.a, self.b
        whole_a, whole_b = self.whole
        left, right = whole_a * top, whole_b * bottom
        total = left + right
        gap = a * (whole_b * (bottom - top) / total)
        drop = self.drop(top, bottom)
        log_front = self.log_peak - drop
        if self.size > 3e7 and drop < 0.5:  # here the fraction would be slow
            lower, upper = self._nearly_normal(drop, gap)
        elif gap > (left - right) / total:  # that is, x < (a + 1) / (a + b + 2)
            lower, upper = _log_tails(a, b, left, total, gap, log_front)
        else:
            upper, lower = _log_tails(b, a, right, total, -gap, log_front)
        return lower, upper, log_front, gap

    def _nearly_normal(self, drop: float, gap: float) -> tuple[float, float]:
        """Temme's expansion about the normal curve; its error is 0.01 / size^1.5."""
        p = self.a / (self.a + self.b)
        q = self.b / (self.a + self.b)
        skew = (q - p) / 3 + (1 - p * q) * gap / (12 * self.size)
        correction = skew * exp(-drop) / sqrt(tau * self.size)
        lower = erfc(copysign(sqrt(drop), gap)) / 2 + correction
        return log(lower), log1p(-lower)

    def invert(
        self,
        area: float,
        upper: bool,
        ratio: Callable[[float], tuple[int, int]],
        power: int,
        unit: float,
    ) -> float:
        """The value v > 0 that has this area above it (if `upper`) or below it.

        `ratio(v)` gives f = (v / unit)^power as two integers. The method is Newton's,
        on log(area) against log f: a concave curve, nearly straight in a heavy tail
        and nearly exponential in a light one. Each step is bent so as to be exact
        for both shapes, which triples the correct digits each time.
        """
        if area > 0.5:
            area, upper = 1 - area, not upper  # this subtraction is exact
        if area == 0:
            return inf if upper else 0.0
        sign, target = (1 if upper else -1), log(area)
        # A rough normal quantile, moved off the plateau that a tiny a or b makes.
        guess = 1 + sqrt(-2 * log(2 * area) / self.size) + 0.1 / self.size
        value: float = unit * guess ** (sign / power)
        for _ in range(_MAX_STEPS):
            below, above, log_front, gap = self.tails(*ratio(value))
            log_area = above if upper else below
            slope = -sign * exp(max(log_front - log_area, -300))
            step = _bent_step((target - log_area) / slope, gap - slope) / power
            moved = value * exp(max(-700, min(step, 700)))
            if abs(target - log_area) < 1e-6 or abs(step) < 1e-14:
                return moved
            previous = value
            value = max(_SMALLEST, min(moved, _LARGEST))
            if value == previous:  # no float is nearer, or the answer is out of range
                return moved
        raise ConvergenceError(
            f"no quantile was found for a tail area of {area}; please report this"
        )


def _bent_step(newton: float, curvature: float) -> float:
    """Newton's step, corrected for a slope that grows like exp(curvature * step)."""
    bend = max(newton * curvature, -0.5)
    return newton * (log1p(bend) / bend) if bend else newton


def _log_tails(
    a: float, b: float, top: int, bottom: int, gap: float, log_front: float
) -> tuple[float, float]:
    """log I and log(1 - I), for x = top / bottom up to (a + 1) / (a + b + 2)."""
    log_near = log_front - log(_continued_fraction(a, b, top / bottom, gap))
    near = exp(log_near)
    if near < 0.95:  # always so if a ≥ 1/2; then 1 - near loses little
        return log_near, log1p(-near)
    far = _far_tail(a, b, log_ratio(top, bottom))
    return log1p(-far), log(far)


def _continued_fraction(a: float, b: float, x: float, gap: float) -> float:
    """front / I(x; a, b) = d₀ + n₁ / (d₁ + n₂ / (d₂ + ...)).

    This is DiDonato and Morris's form, in which the gap holds all that would cancel.
    Steed's method sums the changes from each truncated fraction to the next.
    """
    n, first, stride = a + b, gap + 1, 2 - x
    total = a * first / (a + 1)
    m, odd = 1.0, a + 1  # odd = a + 2m - 1
    shared = (b - 1) * x / odd
    ratio = 1 / (1 + shared + odd * (first + stride) / (odd + 2))
    change = a * n * x / odd * shared * ratio
    total += change
    while abs(change) > _NEGLIGIBLE * total:
        numerator = (a + m) * (n + m) * x * ratio
        m += 1.0
        odd += 2.0
        shared = m * (b - m) * x / odd
        numerator *= shared / odd
        denominator = m + shared + (a + m) * (first + m * stride) / (odd + 2.0)
        ratio = 1.0 / (denominator + numerator)
        change *= -numerator * ratio
        total += change
    return total


def _far_tail(a: float, b: float, log_x: float) -> float:
    """1 - I(x; a, b) where a is so small that nearly all the area lies below x.

    It is the area above the point c where the continued fraction starts to work, plus
    the area from x to c, found by expanding (1 - t)^(b-1) in powers of t.
    """
    c = (a + 1) / (a + b + 2)
    above = exp(b * log1p(-c)) / _continued_fraction(b, a, 1 - c, 1 - 2 * c)
    log_share = log_x - log(c)
    between, coefficient, k = 0.0, 1.0, 0
    while abs(coefficient) > _NEGLIGIBLE * above:
        between -= coefficient * expm1((a + k) * log_share) / (a + k)
        k += 1
        coefficient *= (k - b) * c / k
    return exp(a * log(c) - log_beta(a, b)) * (above + between)
