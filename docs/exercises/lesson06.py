"""Exercises for lesson 6: why floats fail, and what cures it.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

from fractions import Fraction


def bits_kept() -> int:
    """The least k for which adding 1 to the float 2.0**k changes nothing. Use a loop.

    >>> 2.0 ** bits_kept()  # sixteen digits
    9007199254740992.0
    """
    raise NotImplementedError


def spread(x: list[float]) -> float:
    """The sum of the squared distances from the mean, in floats.

    Try Σx² - (Σx)² / n first, and see which example it fails.

    >>> round(spread([101.0, 102.0, 104.0]), 6)
    4.666667
    >>> round(spread([1e9 + 1, 1e9 + 2, 1e9 + 4]), 6)
    4.666667
    """
    raise NotImplementedError


def exact_slope(x: list[float], y: list[float]) -> Fraction:
    """(n Σxy - Σx Σy) / (n Σx² - (Σx)²), with no rounding.

    Fraction(0.25) is exactly the float's value, and sums of Fractions do not round.

    >>> exact_slope([0, 1, 2, 5], [9, 6, 6, 3])
    Fraction(-15, 14)
    >>> exact_slope([1e15 + 0.25, 1e15 + 0.5, 1e15 + 1], [2.0, 4.0, 8.0])
    Fraction(8, 1)
    """
    raise NotImplementedError
