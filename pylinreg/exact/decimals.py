"""Working in Decimals, which have as many digits as we ask for, and no overflow."""

from __future__ import annotations

import decimal
from collections.abc import Iterable
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import lru_cache
from math import isinf, log
from typing import Any

from pylinreg.exact.columns import floats
from pylinreg.support.errors import InputError
from pylinreg.support.values import Number


class NeedsDigits(Exception):
    """Raised and caught inside the library: start again, at a higher precision."""


def precision(digits: int) -> AbstractContextManager[Any]:
    """Decimal arithmetic with so many digits, whatever the caller's own settings."""
    return decimal.localcontext(_context(digits))


@lru_cache
def _context(digits: int) -> decimal.Context:
    traps = [decimal.InvalidOperation, decimal.DivisionByZero]
    limits = (decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0)
    return decimal.Context(digits, *limits, [], traps)


_SHORT, ROUGH = _context(25), _context(9)


def to_decimal(number: Number) -> Decimal:
    """Any number as a Decimal of the current precision."""
    top, bottom = number.as_integer_ratio()
    return Decimal(top) / Decimal(bottom)


def square_root(value: Decimal) -> Decimal:
    """A square root with digits to spare for a float."""
    return _SHORT.plus(value).sqrt(_SHORT)


def log_of(number: Number) -> float:
    """The logarithm of a positive number, even one beyond the range of floats."""
    top, bottom = number.as_integer_ratio()
    in_range = abs(top.bit_length() - bottom.bit_length()) < 1000
    return log(top / bottom) if in_range else log(top) - log(bottom)


def to_floats(values: Iterable[Number], what: str) -> tuple[float, ...]:
    """Round results to floats: the only rounding that a user ever sees."""
    values = list(values)
    rounded = tuple([x + 0.0 for x in floats(values)])
    if any(map(isinf, rounded)) or rounded.count(0) > values.count(0):
        raise InputError(
            f"{what} is outside the range of floats, about 1e-323 to 1e308; "
            "change the units of the data"
        )
    return rounded
