"""Checking single numbers, options, and one column of values.

A number is an int, float, bool, Fraction or Decimal, or numpy's version of one.
numpy and pandas are recognised by their methods, and never imported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from math import inf, isfinite, isinf
from numbers import Real
from reprlib import repr as brief
from typing import Any

from pylinreg.book.vector import Number as Number
from pylinreg.support.errors import InputError

NUMBER_TYPES = frozenset({float, int, bool, Fraction, Decimal})
WHOLE_FLOATS = 2**53  # below this, every whole number is a float


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, or one of pandas' marks for "not there".

    >>> is_missing(None), is_missing(float("nan")), is_missing(0), is_missing("None")
    (True, True, False, False)
    """
    if isinstance(value, Decimal):
        return value.is_nan()
    if isinstance(value, Real):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def check_number(value: Any, what: str) -> Number:
    """One finite number, as one of Python's own types.

    >>> check_number("12", "the slope")
    Traceback (most recent call last):
    pylinreg.support.errors.InputError: the slope is the text '12'; give a number
    """
    if type(value) not in NUMBER_TYPES:
        value = _from_foreign_type(value, what)
    if is_missing(value) or value in (inf, -inf):
        raise InputError(f"{what} is {value}; give a finite number")
    if not _in_float_range([value]):
        raise InputError(
            f"{what} is outside the range of floats, about 1e-323 to 1e308; "
            "change its units"
        )
    return value


def _from_foreign_type(value: Any, what: str) -> Number:
    if isinstance(value, (str, bytes)):
        raise InputError(f"{what} is the text {brief(value)}; give a number")
    numeric = getattr(getattr(value, "dtype", None), "kind", "O") in "biuf"
    if numeric and getattr(value, "ndim", None) == 0:
        value = value.item()
    kind: Any
    for kind in (bool, int, float, Decimal, Fraction):
        if isinstance(value, kind):
            return kind(value)
    if isinstance(value, Real) and hasattr(value, "as_integer_ratio"):  # longdouble
        return Fraction(*value.as_integer_ratio()) if isfinite(value) else float(value)
    raise InputError(f"{what} is {brief(value)}; give a number")


def _in_float_range(values: Sequence[Number]) -> bool:
    """Whether no value is NaN, or would become inf or 0 as a float."""
    try:
        floats = list(map(float, values))
    except (OverflowError, ValueError):
        return False
    return isfinite(sum(floats)) and floats.count(0) == values.count(0)


def check_positive(value: Any, what: str, *, or_zero: bool = False) -> float:
    """A number above zero, as a float.

    >>> check_positive(0, "rate")
    Traceback (most recent call last):
    pylinreg.support.errors.InputError: rate must be above 0, not 0
    """
    number = check_number(value, what)
    if number < 0 or (number == 0 and not or_zero):
        bound = "0 or more" if or_zero else "above 0"
        raise InputError(f"{what} must be {bound}, not {number}")
    return float(number)


def check_whole(value: Any, what: str, least: int, most: float = inf) -> int:
    """A whole number between two bounds.

    >>> check_whole(2.5, "lags", 0, 9)
    Traceback (most recent call last):
    pylinreg.support.errors.InputError: lags must be a whole number from 0 to 9, not 2.5
    """
    number = check_number(value, what)
    if number != int(number) or not least <= int(number) <= most:
        span = f"from {least:,} " + ("up" if isinf(most) else f"to {most:,}")
        raise InputError(f"{what} must be a whole number {span}, not {number}")
    return int(number)


def check_share(value: Any, what: str, example: float) -> float:
    """A number strictly between 0 and 1.

    >>> check_share(0.9, "level", example=0.95)
    0.9
    """
    number = float(check_number(value, what))
    if not 0 < number < 1:
        raise InputError(
            f"{what} must lie between 0 and 1, as {example} does, not {value}"
        )
    return number


def check_choice(value: Any, what: str, choices: Iterable[str]) -> str:
    """One of a few words.

    >>> check_choice("up", "way", ["in", "out"])
    Traceback (most recent call last):
    pylinreg.support.errors.InputError: way must be 'in' or 'out', not 'up'
    """
    if not isinstance(value, str) or value not in choices:
        words = listing(map(repr, choices), "or")
        raise InputError(f"{what} must be {words}, not {brief(value)}")
    return value


def listing(items: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Items as a phrase for a message, cut short when there are many.

    >>> listing("abc"), listing(range(1, 100), most=3)
    ('a, b and c', '1, 2, 3 and 96 more')
    """
    words = list(map(str, items))
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(2500, "row")
    ('1 row', '2,500 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def name_rows(rows: Sequence[int]) -> str:
    """Row numbers as a phrase.

    >>> name_rows([5]), name_rows([2, 7])
    ('row 5', 'rows 2 and 7')
    """
    return f"row{'s' * (len(rows) > 1)} {listing(rows)}"


def as_tuple(values: Any, what: str) -> tuple[Any, ...]:
    """A private copy of any ordered collection, so that later edits cannot reach us.

    >>> as_tuple(range(3), "y")
    (0, 1, 2)
    """
    if getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M"):
        return tuple(values)  # tolist() would turn dates into counts of some unit
    if hasattr(values, "columns") and hasattr(values, "to_numpy"):
        values = values.to_numpy(object)  # looping over a frame gives only its names
    if hasattr(values, "tolist"):
        values = values.tolist()
    unordered = isinstance(values, (str, bytes, Mapping, Set))
    if unordered or not isinstance(values, Iterable):
        raise InputError(f"{what} is {brief(values)}; give a list of values")
    return tuple(values)


def check_column(
    values: Sequence[Any], what: str, place: Callable[[int], str]
) -> tuple[Sequence[Number], list[int]]:
    """The values as numbers, and the positions where one is missing.

    `place` describes a position, for error messages.

    >>> check_column([1.5, float("nan"), 4], "y", place=str)
    ((1.5, None, 4), [1])
    """
    kinds = set(map(type, values))
    if kinds == {float} and isfinite(sum(values)):
        return values, []
    if kinds <= NUMBER_TYPES and _in_float_range(values):
        return values, []
    numbers = tuple(
        value
        if type(value) is float and isfinite(value)
        else None
        if is_missing(value)
        else check_number(value, f"{what} in {place(i)}")
        for i, value in enumerate(values)
    )
    return numbers, [i for i, number in enumerate(numbers) if number is None]


def check_numbers(values: Any, what: str) -> Sequence[Number]:
    """A list of finite numbers, none of them missing.

    >>> check_numbers([1, 0.5], "start")
    (1, 0.5)
    """
    numbers, gaps = check_column(as_tuple(values, what), what, lambda i: f"row {i + 1}")
    if gaps:
        raise InputError(f"{what} is missing in row {gaps[0] + 1}; give a number")
    return numbers


def check_each_positive(values: Any, what: str, count: int) -> Sequence[float]:
    """A number above zero for each of `count` rows, from one number or one per row.

    >>> check_each_positive(2, "weights", count=3)
    [2.0, 2.0, 2.0]
    """
    if not isinstance(values, Iterable):
        return [check_positive(values, what)] * count
    numbers = check_numbers(values, what)
    if len(numbers) != count:
        raise InputError(
            f"give {what} for {counted(count, 'row')}, not {len(numbers):,}"
        )
    return [check_positive(x, f"{what} in row {i}") for i, x in enumerate(numbers, 1)]
