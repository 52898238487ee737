"""From values to pixels, and the round numbers to mark along the way.

A scale stretches the values from `low` to `high` over the pixels from `start` to `end`:

    pixel = start + (end - start) (value - low) / (high - low)

A log scale does the same to the values' logarithms, so that equal *ratios* get equal
room. Ticks go at the multiples of a step that is 1, 2 or 5 times a power of ten. They
are worked out in decimals, because in floats three steps of 0.1 are not 0.3.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, inf, log10, nan
from typing import NamedTuple

from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import precision, to_decimal
from pylinreg.support.values import Number

_DIGITS = 60
_LOG = " (log scale)"
_MARGIN = Decimal("0.05")  # of the range, at each end
_FAR = 100_000.0  # pixels; a viewer may give up on a mark that is further off the page


class Axis(NamedTuple):
    """A name, and the values that have to fit. `whole` allows only whole ticks."""

    name: str
    values: Sequence[Number]
    log: bool = False
    whole: bool = False


class Ticks(NamedTuple):
    """Where the ticks go, their labels, and what to add to the axis's name."""

    pixels: list[float]
    labels: list[str]
    suffix: str  # digits that all the ticks share, as in " − 1,700,000,000"


class Scale:
    """Calling it turns values into pixels, with a margin at each end."""

    def __init__(self, axis: Axis, start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        values = [value for value in axis.values if -inf < value < inf]
        positive = [value for value in values if value > 0] if axis.log else []
        self.positive = bool(positive)  # whether it has no place for 0 and below
        values = positive or values or [0]
        with precision(_DIGITS):
            low, high = to_decimal(min(values)), to_decimal(max(values))
            self.log = self.positive and high > low * Decimal("1.001")  # else the same
            if self.log:
                low, high = low.log10(), high.log10()
            elif high - low <= abs(low).scaleb(20 - _DIGITS):  # constant
                room = max(abs(low) / 10, Decimal(axis.whole)) or Decimal(1)
                low, high = low - room, high + room
            margin = (high - low) * _MARGIN
            self.low, self.high = low - margin, high + margin

    def __call__(self, values: Sequence[Number]) -> list[float]:
        """The pixel for each value, or NaN for one that has no place."""
        low, high = float(self.low), float(self.high)
        if self.positive:
            values = [value if value > 0 else nan for value in values]
        if self.log:
            values = list(map(log10, values))
        if _floats_resolve(low, high):
            shares = [(value - low) / (high - low) for value in map(float, values)]
        else:
            shares = [self._share(x) if -inf < x < inf else nan for x in values]
        start, length = self.start, self.end - self.start
        pixels = (start + length * share for share in shares)
        return [_FAR if p > _FAR else -_FAR if p < -_FAR else p for p in pixels]

    def _share(self, value: Number) -> float:
        with precision(_DIGITS):
            return float((to_decimal(value) - self.low) / (self.high - self.low))

    def ticks(self, most: int) -> Ticks:
        """Round values, which cut the axis into no more than about `most` parts."""
        with precision(_DIGITS):
            if not self.log:
                values = _multiples(self.low, self.high, most, self.axis.whole)
            elif self.high - self.low < 1:
                values = _multiples(10**self.low, 10**self.high, most, self.axis.whole)
            else:
                values = _powers(self.low, self.high, most)
                pixels = self._pixels([value.log10() for value in values])
                return Ticks(pixels, _labels(values, aligned=False), _LOG)
            pixels = self._pixels([v.log10() for v in values] if self.log else values)
            offset = _offset(values)
            labels = _labels([value - offset for value in values], aligned=True)
            [shared] = _labels([abs(offset)], aligned=False, longest=24)
        suffix = f" {'−' if offset > 0 else '+'} {shared}" if offset else ""
        return Ticks(pixels, labels, suffix + _LOG * self.log)

    def _pixels(self, places: Sequence[Decimal]) -> list[float]:
        return [self.start + (self.end - self.start) * self._share(x) for x in places]


def _floats_resolve(low: float, high: float) -> bool:
    return max(1e-12 * abs(low), 1e-300) < high - low < inf


def _multiples(low: Decimal, high: Decimal, most: int, whole: bool) -> list[Decimal]:
    rough = max((high - low) / most, Decimal(whole))
    steps = (Decimal(k).scaleb(rough.adjusted()) for k in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough)
    values = [k * step for k in range(ceil(low / step), floor(high / step) + 1)]
    if len(values) < 3 and not (whole and step == 1):
        return _multiples(low, high, most + 1, whole)
    return values


def _powers(low: Decimal, high: Decimal, most: int) -> list[Decimal]:
    """Powers of ten, with their doubles and fivefolds if there is room."""
    if high - low > Decimal("2.5"):
        return [Decimal(1).scaleb(int(k)) for k in _multiples(low, high, most, True)]
    decades = range(floor(low), ceil(high))
    values = (Decimal(k).scaleb(decade) for decade in decades for k in (1, 2, 5))
    return [value for value in values if low <= value.log10() <= high]


def _offset(values: Sequence[Decimal]) -> Decimal:
    """The leading digits that all the ticks share, if there are too many to repeat."""
    furthest = max(values, key=abs)
    span = values[-1] - values[0]
    if not span or abs(furthest) < 20_000 * span:
        return Decimal(0)
    unit = Decimal(1).scaleb(span.adjusted() + 1)
    return furthest // unit * unit


def _labels(values: Sequence[Decimal], aligned: bool, longest: int = 9) -> list[str]:
    """Plain numbers if they are all short, with equal decimals if `aligned`."""
    values = [value.normalize() for value in values]
    places = [max(0, -int(value.as_tuple().exponent)) for value in values]
    places = [max(places)] * len(values) if aligned else places
    labels = [f"{value:,.{k}f}" for value, k in zip(values, places)]
    tiny = min(filter(None, map(abs, values)), default=1) < Decimal("1e-4")
    if tiny or max(len(label.lstrip("-")) for label in labels) > longest:
        labels = [f"{x:e}".replace("e+0", "").replace("+", "") for x in values]
    return [label.replace("-", "−") for label in labels]


def drawable(column: Sequence[Number]) -> Sequence[Number]:
    """A column as floats, unless they would blur it: then as Fractions."""
    rounded = floats(column)
    if not rounded or _floats_resolve(min(rounded), max(rounded)):
        return rounded
    return rounded if len(set(column)) == 1 else list(map(Fraction, column))


def evenly(values: Sequence[Number], steps: int) -> list[Number]:
    """Equal steps from the least of some values to the greatest."""
    kind, low, high = type(values[0]), Fraction(min(values)), Fraction(max(values))
    return [kind(low + (high - low) * k / steps) for k in range(steps + 1)]
