"""Working in Decimals, which have as many digits as we ask for, and no overflow."""

from __future__ import annotations

import decimal
from collections.abc import Iterable
from contextlib import AbstractContextManager
from decimal import Decimal
from math import isinf, log
from typing import Any

from pylinreg.exact.columns import floats
from pylinreg.support.errors import InputError
from pylinreg.support.values import Number


class NeedsDigits(Exception):
    """Raised and caught inside the library: start again, at a higher precision.

    >>> issubclass(NeedsDigits, ValueError)  # it is not one of the user's errors
    False
    """


def precision(digits: int) -> AbstractContextManager[Any]:
    """Decimal arithmetic with so many digits, whatever the caller's own settings.

    >>> with precision(30):
    ...     print(Decimal(1) / 3)
    0.333333333333333333333333333333
    """
    return decimal.localcontext(_context(digits))


def _context(digits: int) -> decimal.Context:
    traps = [decimal.InvalidOperation, decimal.DivisionByZero]
    limits = (decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0)
    return decimal.Context(digits, *limits, [], traps)


_SHORT = _context(25)


def to_decimal(number: Number) -> Decimal:
    """Any number as a Decimal of the current precision.

    >>> from fractions import Fraction
    >>> to_decimal(Fraction(1, 8))
    Decimal('0.125')
    """
    top, bottom = number.as_integer_ratio()
    return Decimal(top) / Decimal(bottom)


def square_root(value: Decimal) -> Decimal:
    """A square root with digits to spare for a float.

    >>> square_root(Decimal(2))
    Decimal('1.414213562373095048801689')
    """
    return _SHORT.plus(value).sqrt(_SHORT)


def log_of(number: Number) -> float:
    """The logarithm of a positive number, even one beyond the range of floats.

    >>> round(log_of(Decimal("1e1000")) / log(10), 10)
    1000.0
    """
    top, bottom = number.as_integer_ratio()
    twos = top.bit_length() - bottom.bit_length()
    if abs(twos) < 1000:
        return log(top / bottom)
    return log(top) - log(bottom)


def to_floats(values: Iterable[Number], what: str) -> tuple[float, ...]:
    """Round results to floats: the only rounding that a user ever sees.

    >>> to_floats([Decimal("1.4"), Decimal("-0")], "a coefficient")
    (1.4, 0.0)
    """
    values = list(values)
    rounded = tuple(x + 0.0 for x in floats(values))
    if any(isinf(x) or (value and not x) for x, value in zip(rounded, values)):
        raise InputError(
            f"{what} is outside the range of floats, about 1e-323 to 1e308; "
            "change the units of the data"
        )
    return rounded
