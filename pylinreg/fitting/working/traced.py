"""A kind of number that remembers how it was worked out.

The book's functions run on any kind of number. Run on this kind, they give their result
exactly, and also their own formula with the numbers put in:

>>> from pylinreg.book.standard_errors import r_squared
>>> result = r_squared(Traced(2).show(), Traced(8).show())
>>> f"{result.working()} = {result.show()}"
'1 - 2 / 8 = 0.75'
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor, log

from pylinreg.exact.decimals import log_of, precision, to_decimal
from pylinreg.support.values import Number

MOST_DIGITS = 60


def _in_decimals(function: Callable[[Decimal], Decimal]) -> Callable[..., Fraction]:
    def apply(x: Fraction) -> Fraction:
        with precision(MOST_DIGITS + 10):
            return Fraction(function(to_decimal(x)))

    return apply


# How each operation is written, how tightly it binds, and what it does.
_OPERATIONS: dict[str, tuple[int, Callable[..., Fraction]]] = {
    "{} + {}": (1, operator.add),
    "{} - {}": (1, operator.sub),
    "-{}": (1, operator.neg),
    "{} × {}": (2, operator.mul),
    "{} / {}": (2, operator.truediv),
    "{}²": (3, lambda x: x * x),
    "√{}": (3, _in_decimals(Decimal.sqrt)),
    "ln({})": (4, _in_decimals(Decimal.ln)),
}


class Places:
    """How many decimals a number, or a whole column, is shown with."""

    def __init__(self, values: Sequence[Fraction], digits: int) -> None:
        size = max(map(abs, values), default=0) or 1
        before = floor(log_of(size) / log(10) + 1e-12) + 1
        whole = before <= (15 if all(x.denominator == 1 for x in values) else 9)
        self.count = max(digits - before, 0) if whole else digits - before
        self.most = MOST_DIGITS - before


class Traced:
    """An exact `value`, and the operation and `parts` that it came from."""

    real = None  # marks it as a single number

    def __init__(self, value: Number, form: str = "", *parts: Traced) -> None:
        self.value, self.form, self.parts = Fraction(value), form, parts
        self.places: Places | None = None  # set once it has a place on the page

    def show(self, digits: int = 6, places: Places | None = None) -> Traced:
        """From now on, later formulas put in this number, rather than its own."""
        self.places = self.places or places or Places([self.value], digits)
        return self

    def __add__(self, other: Number) -> Traced:
        return apply("{} + {}", self, other)

    def __radd__(self, other: Number) -> Traced:
        return apply("{} + {}", other, self) if other else self  # sums start from 0

    def __sub__(self, other: Number) -> Traced:
        return apply("{} - {}", self, other)

    def __rsub__(self, other: Number) -> Traced:
        return apply("{} - {}", other, self)

    def __mul__(self, other: Number) -> Traced:
        if hasattr(other, "__len__"):
            return NotImplemented
        return apply("{}²", self) if other is self else apply("{} × {}", self, other)

    def __rmul__(self, other: Number) -> Traced:
        return apply("{} × {}", other, self)

    def __truediv__(self, other: Number) -> Traced:
        return apply("{} / {}", self, other)

    def __rtruediv__(self, other: Number) -> Traced:
        return apply("{} / {}", other, self)

    def __neg__(self) -> Traced:
        return apply("-{}", self)

    def __pow__(self, power: float) -> Traced:
        return apply({2: "{}²", 0.5: "√{}"}[power], self)

    def rounded(self) -> Fraction:
        """The value as it is shown."""
        return round(self.value, self.places.count) if self.places else self.value

    def operands(self) -> Iterator[Traced]:
        """The shown numbers that its formula puts in."""
        for part in self.parts:
            yield from [part] if part.places else part.operands()

    def redone(self, only: Places | None = None) -> Fraction:
        """What a calculator makes of the digits shown, or of one column's `only`."""
        if not self.parts:
            return self.value

        def read(part: Traced) -> Fraction:
            if not part.places:
                return part.redone(only)
            return part.rounded() if only in (None, part.places) else part.value

        return _OPERATIONS[self.form][1](*map(read, self.parts))

    def working(self) -> str:
        """Its formula, with the numbers put in."""
        strength, texts = _OPERATIONS[self.form][0], []
        for k, part in enumerate(self.parts):
            text = str(part) if part.places else part.working()
            theirs = 4 if part.places else _OPERATIONS[part.form][0]
            first = k == 0 and self.form.startswith("{} ")
            loose = theirs < strength or (theirs == strength and not first)
            signed = text[0] == "-" and not (first and strength == 1)
            unclear = loose or signed or ("e" in text and strength == 3)
            texts.append(f"({text})" if unclear and strength < 4 else text)
        return self.form.format(*texts)

    def __str__(self) -> str:
        with precision(2 * MOST_DIGITS):
            value = to_decimal(self.rounded()).normalize()
        cut = self.places and self.places.count < 0
        return (
            f"{value:e}" if value and (cut or value.adjusted() < -5) else f"{value:f}"
        )


def apply(form: str, *parts: Number) -> Traced:
    """One operation, on traced or plain numbers."""
    traced = [x if isinstance(x, Traced) else Traced(x).show(12) for x in parts]
    return Traced(_OPERATIONS[form][1](*(x.value for x in traced)), form, *traced)


def root(x: Traced) -> Traced:
    """The square root."""
    return x**0.5


def add_digits(result: Traced) -> bool:
    """Show its operands more finely until they give its last digit, give or take 1."""
    changed, places = False, result.places
    while places and _miss(result, result.rounded()) > Fraction(10) ** -places.count:
        rough = [x.places for x in result.operands() if x.rounded() != x.value]
        free = [p for p in dict.fromkeys(rough) if p and p.count < p.most]
        if not free:
            break
        max(free, key=lambda p: _miss(result, result.value, p)).count += 1
        changed = True
    return changed


def _miss(result: Traced, target: Fraction, only: Places | None = None) -> Number:
    try:
        return abs(result.redone(only) - target)
    except ArithmeticError:  # a number that was rounded to 0, or past it
        return float("inf")
