"""Checking single numbers, options, and one column of values.

A number is an int, float, bool, Fraction or Decimal, or numpy's version of one.
numpy, pandas, polars and Arrow are recognised by their methods, and never imported.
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
from pylinreg.support.errors import CsvError, InputError

NUMBER_TYPES = frozenset({float, int, bool, Fraction, Decimal})
WHOLE_FLOATS = 2**53  # below this, every whole number is a float


class Float32(float):
    """A float that remembers having been rounded to fewer than 53 bits."""

    __slots__ = ()


class Float16(float):
    __slots__ = ()


COARSE_BITS: dict[type, int] = {Float32: 24, Float16: 11}
# Those types by their size in bytes, and by their names in numpy, polars and Arrow.
_COARSE: dict[object, type] = dict.fromkeys([4, "float32", "float"], Float32)
_COARSE.update(dict.fromkeys([2, "float16", "halffloat"], Float16))
_MACHINE = frozenset({float, int, bool, *COARSE_BITS})


class _Mixed(tuple[Any, ...]):
    """A file's column of numbers and text. `problem` names the cell to blame."""

    problem: str


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or another library's mark for "not there"."""
    if isinstance(value, Decimal):
        return value.is_nan()
    kind = type(value).__name__
    if kind == "datetime64" or isinstance(value, Real):
        return bool(value != value)
    if kind in ("MaskedConstant", "MaskedArray"):
        return not value.ndim and bool(value.mask)
    return value is None or kind in ("NAType", "NaTType")


def check_number(value: Any, what: str) -> Number:
    """One finite number, as one of Python's own types."""
    if type(value) is float and isfinite(value):
        return value
    if type(value) not in NUMBER_TYPES and not is_missing(value):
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
    """A number above zero, as a float."""
    number = check_number(value, what)
    if number < 0 or (number == 0 and not or_zero):
        bound = "0 or more" if or_zero else "above 0"
        raise InputError(f"{what} must be {bound}, not {number}")
    return float(number)


def check_whole(value: Any, what: str, least: int, most: float = inf) -> int:
    """A whole number between two bounds."""
    number = check_number(value, what)
    if number != int(number) or not least <= int(number) <= most:
        span = f"from {least:,} " + ("up" if isinf(most) else f"to {most:,}")
        raise InputError(f"{what} must be a whole number {span}, not {number}")
    return int(number)


def check_share(value: Any, what: str, example: float) -> float:
    """A number strictly between 0 and 1."""
    number = float(check_number(value, what))
    if not 0 < number < 1:
        raise InputError(
            f"{what} must lie between 0 and 1, as {example} does, not {value}"
        )
    return number


def check_choice(value: Any, what: str, choices: Iterable[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in choices:
        words = listing(map(repr, choices), "or")
        raise InputError(f"{what} must be {words}, not {brief(value)}")
    return value


def check_flag(value: object, what: str) -> bool:
    """True or False."""
    if is_collection(value) or is_missing(value) or value not in (True, False):
        raise InputError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def call(f: Callable[..., Any], rule: str, *arguments: object) -> Any:
    """Call a user's function. If it cannot take the arguments, state the `rule`."""
    try:
        return f(*arguments)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # from inside the function
        raise InputError(f"{rule}: {error}") from None


def listing(items: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Items as a phrase for a message, cut short when there are many."""
    words = list(map(str, items))
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """A count with its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def name_rows(rows: Sequence[int]) -> str:
    """Row numbers as a phrase."""
    return f"row{'s' * (len(rows) > 1)} {listing(rows)}"


def as_tuple(values: Any, what: str) -> tuple[Any, ...]:
    """A private copy of any ordered collection, so that later edits cannot reach us."""
    if type(values) in (list, tuple, range):
        return tuple(values)
    if isinstance(values, (list, _Mixed)) and getattr(values, "problem", None):
        mixed = _Mixed(values)
        mixed.problem = values.problem  # type: ignore[union-attr]
        return mixed
    if (columns := frame_columns(values)) is not None:  # a loop would give no rows
        return tuple(zip(*(as_tuple(column, what) for _, column in columns)))
    if hasattr(values, "__array__") and not isinstance(values, Iterable):
        values = values.__array__()
    dtype = getattr(values, "dtype", getattr(values, "type", None))
    kind = getattr(dtype, "kind", "f" * (getattr(values, "typecode", "") == "f"))
    size = getattr(dtype, "itemsize", None) or getattr(values, "itemsize", None)
    coarse = _COARSE.get(kind == "f" and size if kind else str(dtype).lower())
    for method in ("tolist", "to_list", "to_pylist"):
        if kind not in ("m", "M") and hasattr(values, method):  # dates would be counts
            values = getattr(values, method)()
            break
    unordered = isinstance(values, (str, bytes, Mapping, Set))
    if unordered or not is_collection(values):
        raise InputError(f"{what} is {brief(values)}; give a list of values")
    return tuple(_marked(values, coarse) if coarse else values)


def _marked(values: Iterable[Any], kind: type) -> list[Any]:
    return [
        _marked(v, kind) if type(v) is list else kind(v) if type(v) is float else v
        for v in values
    ]


def coarse_rounding(values: Sequence[Number]) -> int:
    """How many roundings of a Python float one of these values may be off by, or 0."""
    kinds = [(v, COARSE_BITS[type(v)]) for v in values if type(v) in COARSE_BITS]
    bits = [bits for v, bits in kinds if v % 1 or abs(v) >= 1 << bits]
    return WHOLE_FLOATS >> min(bits) if bits else 0


def is_collection(value: object) -> bool:
    """Whether this holds values, rather than being one, as text is."""
    if type(value) in _MACHINE:
        return False
    single = isinstance(value, (str, bytes)) or getattr(value, "ndim", 1) == 0
    return not single and isinstance(value, Iterable)


def frame_columns(table: Any) -> list[tuple[Any, Any]] | None:
    """Each name and column of another library's table; None for anything else."""
    if hasattr(type(table), "collect_schema"):  # polars
        if not hasattr(table, "get_columns"):
            raise InputError("this is a lazy frame; call .collect() on it first")
        return list(zip(table.columns, table.get_columns()))
    if hasattr(type(table), "column_names") and hasattr(table, "columns"):  # Arrow
        return list(zip(table.column_names, table.columns))
    if hasattr(type(table), "columns") and hasattr(table, "items"):  # pandas
        return list(table.items())
    fields = getattr(getattr(table, "dtype", None), "names", None)  # numpy's records
    return [(name, table[name]) for name in fields] if fields else None


def declared_levels(column: Any) -> list[Any] | None:
    """The levels in order, if the column's type is a category; [] if it lists none."""
    if hasattr(getattr(column, "type", None), "index_type"):  # Arrow
        chunks = getattr(column, "chunks", [column])
        return [*dict.fromkeys(v for c in chunks for v in c.dictionary.to_pylist())]
    dtype: Any = getattr(column, "dtype", None)
    if type(dtype).__name__ in ("CategoricalDtype", "Enum"):  # pandas, polars
        return list(dtype.categories.to_list())
    return [] if type(dtype).__name__ == "Categorical" else None


def are_plain_numbers(values: Sequence[Any]) -> bool:
    """A quick proof of the usual case: finite floats and ints."""
    try:
        return _MACHINE.issuperset(map(type, values)) and isfinite(sum(values, 0.0))
    except OverflowError:
        return False


def check_column(
    values: Sequence[Any], what: str, place: Callable[[int], str]
) -> tuple[Sequence[Number], list[int]]:
    """The values as numbers, and the positions where one is missing.

    `place` describes a position, for error messages.
    """
    if are_plain_numbers(values):
        return values, []
    if set(map(type, values)) <= NUMBER_TYPES and _in_float_range(values):
        return values, []
    if problem := getattr(values, "problem", None):
        raise CsvError(problem)
    numbers = tuple(
        value
        if type(value) is float and isfinite(value)
        else _cell(value, what, place, i)
        for i, value in enumerate(values)
    )
    return numbers, [i for i, number in enumerate(numbers) if number is None]


def _cell(value: Any, what: str, place: Callable[[int], str], i: int) -> Number:
    """A number, or None for a missing one."""
    if hasattr(value, "as_py"):  # Arrow's scalars
        [value] = _marked([value.as_py()], _COARSE.get(str(value.type), float))
    if is_missing(value):
        return None
    number = check_number(value, f"{what} in {place(i)}")
    coarse = type(value) is not float and _COARSE.get(type(value).__name__.lower())
    return coarse(number) if coarse else number


def check_numbers(values: Any, what: str) -> Sequence[Number]:
    """A list of finite numbers, none of them missing."""
    numbers, gaps = check_column(as_tuple(values, what), what, lambda i: f"row {i + 1}")
    if gaps:
        raise InputError(f"{what} is missing in row {gaps[0] + 1}; give a number")
    return numbers


def check_each_positive(values: Any, what: str, count: int) -> Sequence[float]:
    """A number above zero for each of `count` rows, from one number or one per row."""
    if not is_collection(values):
        return [check_positive(values, what)] * count
    numbers = check_numbers(values, what)
    if len(numbers) != count:
        raise InputError(
            f"give {what} for {counted(count, 'row')}, not {len(numbers):,}"
        )
    return [check_positive(x, f"{what} in row {i}") for i, x in enumerate(numbers, 1)]
