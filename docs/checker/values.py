"""Comparing answers by value, whatever kind of number or container holds them."""

import math
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from itertools import islice

RELATIVE, ABSOLUTE = 1e-6, 1e-9
MOST_ENTRIES, MOST_DEPTH, MOST_CHARACTERS = 1000, 3, 400


def plain(value, depth=0):
    """The value as nested lists of numbers. What is neither is left as it is.

    >>> plain({"a": range(2), "b": (x / 2 for x in (True, 3))})
    [[0, 1], [0.5, 1.5]]
    """
    for method in ("to_numpy", "tolist"):  # data frames, arrays and their numbers
        if hasattr(value, method):
            value = getattr(value, method)()
    if isinstance(value, (str, bytes, Set)) or depth > MOST_DEPTH:
        return value
    if isinstance(value, Iterable):
        entries = value.values() if isinstance(value, Mapping) else value
        return [plain(entry, depth + 1) for entry in islice(entries, MOST_ENTRIES)]
    if hasattr(value, "__float__") and not is_number(value):
        return float(value)
    return value


def is_number(value):
    return isinstance(value, (int, float, Fraction))


def same(got, expected, exact=False):
    """Whether two plain values agree.

    >>> same([5.0, 0.1 + 0.2], [5, 0.3]), same([5], 5), same("5", 5)
    (True, False, False)
    """
    if isinstance(expected, list):
        alike = isinstance(got, list) and len(got) == len(expected)
        return alike and all(same(g, e, exact) for g, e in zip(got, expected))
    if not (is_number(got) and is_number(expected)):
        return got is None and expected is None
    if exact or abs(got) > 1e300:
        return got == expected
    return math.isclose(got, expected, rel_tol=RELATIVE, abs_tol=ABSOLUTE)


def each(change, value):
    """A plain value with each of its numbers changed."""
    if isinstance(value, list):
        return [each(change, entry) for entry in value]
    return change(value) if is_number(value) else value


def show(value, exact=False):
    """A plain value as short text.

    >>> show([Fraction(1, 3), 2.0, None])
    '[0.333333333, 2, None]'
    """
    if isinstance(value, list):
        return shorten(f"[{', '.join(show(entry, exact) for entry in value)}]")
    if is_number(value) and abs(value) > 1e300:
        return "a number beyond the range of floats"
    if is_number(value) and not exact:
        return f"{float(value) + 0:.9g}"
    return shorten(repr(value))


def shorten(text):
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "..."
