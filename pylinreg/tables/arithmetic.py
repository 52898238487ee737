"""Arithmetic inside a formula: what `I(...)`, `log(...)` and the response compute.

Sums, products, whole powers and division by a number are exact. Logarithms, roots and
division by a column are rounded to floats, once. A comparison is 1 if it is true, and
0 if it is false.
"""

from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from typing import Any
from unicodedata import normalize

from pylinreg.exact.columns import (
    MAX_DENOMINATOR_BITS,
    ExactColumn,
    combine,
    exact,
    floats,
)
from pylinreg.fitting.basis import MAX_DEGREE
from pylinreg.support.design import Column
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.inputs import Place
from pylinreg.support.values import Float32, listing
from pylinreg.tables.syntax import LOGIC, Node, error_at, show

FUNCTIONS: dict[str, Callable[[Any], float]] = {
    name: getattr(math, name)
    for name in ("log", "log2", "log10", "log1p", "sqrt", "exp", "sin", "cos")
}
MEASURED = ("center", "scale")  # these depend on all the fitted rows
CALLS = ("I", *FUNCTIONS, "abs", *MEASURED, "days")
_COMPARE = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
# For each center(...) or scale(...): what to take away, and what then to divide by.
Memory = Mapping[str, tuple[Fraction, Fraction]]


def constant(node: Node) -> Fraction | None:
    """The value of a number as written, perhaps signed or in brackets; else None."""
    if node.kind in ("sign", "group"):
        inner = constant(node.parts[0])
        return -inner if inner and node.value == "-" else inner
    if node.kind != "number":
        return None
    digits = node.value.lower().partition("e")[0].strip("0.")
    if len(node.value) > 400 or (digits and not 0 < float(node.value) < math.inf):
        raise FormulaError(
            f"the number {node.value[:30]} is outside the range of floats"
        )
    return Fraction(Decimal(node.value) if digits else 0)


def check_arithmetic(text: str, node: Node) -> None:
    """Refuse anything in a tree that arithmetic cannot compute."""
    problem, parts = "", node.parts
    if node.kind in ("dot", "text", "keyword", "pairing"):
        problem = "expected arithmetic on columns and numbers, with + - * / and ^"
    elif node.kind == "call" and node.value not in CALLS:
        problem = f"use {listing(CALLS, 'or', most=20)}, not {node.value}"
        problem += "; for a category, write C(x)" * ("factor" in node.value)
    elif node[:2] == ("call", "days"):
        problem, parts = _check_days(node), ()
    elif node.kind == "call" and len(parts) != 1:
        problem = f"{node.value} takes one argument"
    elif node.kind == "power" and abs(constant(parts[1]) or Fraction()) > MAX_DEGREE:
        problem = f"the highest power allowed is {MAX_DEGREE}"
    elif node.value in ("==", "!=") and {p.kind for p in parts} == {"name", "text"}:
        parts = ()
    if problem:
        raise error_at(text, node.start, problem)
    for part in parts:
        check_arithmetic(text, part)


def _check_days(node: Node) -> str:
    _, *shape = (p.value if p.kind == "keyword" else p.kind for p in node.walk())
    if shape == ["text"]:
        return 'expected a date such as "2020-12-31"' * (fixed_day(node) is None)
    right = shape in (["name"], ["name", "text"], ["name", "format", "text"])
    return "" if right else 'write days(column), or days(column, "%d/%m/%Y")'


def fixed_day(node: Node) -> float | None:
    """The value of days("2020-12-31")."""
    from pylinreg.tables.dates import ORDERS, day_of  # seldom needed

    days = {day_of(node.parts[0].value, order) for order in ORDERS} - {None}
    return days.pop() if len(days) == 1 else None


def date_forms(trees: Iterable[Node]) -> dict[str, tuple[str, ...]]:
    """The forms in which each column of dates may be written."""
    forms: dict[str, tuple[str, ...]] = {}
    for node in (node for tree in trees for node in tree.walk()):
        if node[:2] == ("call", "days") and node.parts[0].kind == "name":
            from pylinreg.tables.dates import ORDERS

            name, *given = (p.value for p in node.walk() if not p.parts)
            forms[name] = (*given,) or forms.get(name, ORDERS)
    return forms


def readings(text: str) -> list[object]:
    """What text could stand for in a column: itself, then a number or a truth value."""
    try:
        number = int(text) if text.isdigit() else float(text)
        return [text, number] if math.isfinite(number) else [text]
    except (ValueError, OverflowError):
        truth = {"true": [True], "false": [False]}
        spellings = dict.fromkeys([text, normalize("NFC", text)])  # as files are read
        return [*spellings, *truth.get(text.lower(), [])]


def total_of(column: Column) -> Fraction:
    """A column's exact sum."""
    x = exact(column)
    return Fraction(sum(x.integers), x.denominator)


class Calculator:
    """Works out trees on some rows. `place` describes a row for an error message."""

    def __init__(
        self, columns: Mapping[str, Column], rows: int, place: Place, memory: Memory
    ) -> None:
        self.columns, self.rows, self.place, self.memory = columns, rows, place, memory

    def value(self, node: Node) -> Column:
        """A tree's value in each row."""
        if node.kind == "name":
            return self.columns[node.value]
        if (number := constant(node)) is not None:
            return self._filled(number)
        if node.kind in LOGIC:
            return ExactColumn(map(int, self.truth(node)))
        if node.parts[0].kind == "text":
            return self._filled(Fraction(fixed_day(node) or 0))
        first = self.value(node.parts[0])
        if node.kind == "call":
            return self._call(node, first)
        if node.kind == "sign" and node.value == "-":
            return combine([exact(first)], [-1])
        for symbol, part in node.steps():
            first = self._apply(node, symbol, exact(first), part)
        return first

    def truth(self, node: Node) -> Iterable[bool]:
        """Whether a condition holds in each row."""
        if node.kind == "not":
            return map(operator.not_, self.truth(node.parts[0]))
        if node.kind in ("and", "or"):
            rows = zip(*map(self.truth, node.parts))
            return map(all, rows) if node.kind == "and" else map(any, rows)
        if node.kind == "comparison":
            pairs = zip(node.parts, node.steps())
            return map(all, zip(*(self._compare(a, how, b) for a, (how, b) in pairs)))
        values = self.value(node)
        if not set(values) <= {0, 1}:
            raise FormulaError(
                f"{show(node)} is not true or false; compare it with something, as in "
                f"{show(node)} > 0"
            )
        return map(bool, values)

    def _compare(self, a: Node, how: str, b: Node) -> Iterable[bool]:
        a, b = (b, a) if a.kind == "text" else (a, b)
        if b.kind == "text":
            wanted, values = readings(b.value), self.columns[a.value]
            return [(value in wanted) == (how == "==") for value in values]
        sides = [self.value(a), self.value(b)]
        # The 0.1 that is typed must equal the 0.1 in the data, so round both alike.
        rounded = (_as_stored(side, *sides) for side in sides)
        return map(getattr(operator, _COMPARE[how]), *rounded)

    def _filled(self, number: Fraction) -> ExactColumn:
        return ExactColumn(repeat(number.numerator, self.rows), number.denominator)

    def _call(self, node: Node, x: Column) -> Column:
        if node.value in ("I", "days"):  # dates are read as days in the first place
            return x
        if node.value in FUNCTIONS:
            return self._in_floats(node, FUNCTIONS[node.value], x)
        x = exact(x)
        if node.value == "abs":
            return x.copy_with(integers=tuple(map(abs, x.integers)))
        mean, unit = self.memory[show(node)]
        return combine([_sum(x, self._filled(mean), -1)], [1 / unit])

    def _apply(self, node: Node, symbol: str, left: ExactColumn, part: Node) -> Column:
        right, number = exact(self.value(part)), constant(part)
        if symbol in "+-":
            return _sum(left, right, -1 if symbol == "-" else 1)
        if symbol == "*":
            return _bounded(node, left * right)
        if symbol == "/" and number:
            return _bounded(node, combine([left], [1 / number]))
        if symbol == "^" and number in range(MAX_DEGREE + 1):
            return _bounded(node, left, int(number or 0))
        function = operator.truediv if symbol == "/" else math.pow
        return self._in_floats(node, function, left, right)

    def _in_floats(self, node: Node, function: Any, *columns: Column) -> Column:
        results: list[float] = []
        try:
            for result in map(function, *columns):
                results.append(float(result))
        except (ArithmeticError, ValueError):
            raise InputError(
                f"{show(node)} is undefined or too large in "
                f"{self.place(len(results))}; change the formula, or leave the row out"
            ) from None
        column = exact(results)
        inherited = max(exact(x).rounded for x in columns)
        if node.value in ("log", "log2", "log10") and any(results):
            # A share of x becomes an amount of log x, however small that is.
            inherited *= math.ceil(min(self.rows**0.5 / math.hypot(*results), 1e9))
        return column.copy_with(rounded=max(column.rounded, inherited))


def _sum(a: ExactColumn, b: ExactColumn, sign: int) -> ExactColumn:
    """a ± b. Where they cancel, their rounding is a larger share of what is left."""
    total = combine([a, b], [1, sign])
    if total.rounded and any(total.integers):
        noise = max(x.rounded * _size(x) for x in (a, b))
        total = total.copy_with(rounded=max(1, round(noise / _size(total))))
    return total


def _size(x: ExactColumn) -> Fraction:
    return Fraction(sum(map(abs, x.integers)), x.denominator)


def _as_stored(column: Column, *sides: Column) -> Sequence[Any]:
    """A column at the precision of the coarsest side. Whole numbers stay exact."""
    kinds = {type(x) for side in sides if type(side) is not ExactColumn for x in side}
    if str in kinds or (isinstance(column, ExactColumn) and column.denominator == 1):
        return column
    if Float32 in kinds:
        return array("f", floats(column))
    plain = type(column) is tuple and kinds <= {int, float, bool}
    return column if plain else floats(column)


def _bounded(node: Node, column: ExactColumn, power: int = 1) -> ExactColumn:
    """A power of a column, unless powers of powers have made its digits explode."""
    size = max(map(int.bit_length, (column.denominator, *column.integers)))
    if size * power > MAX_DENOMINATOR_BITS // 2:
        raise FormulaError(f"{show(node)[:60]} has too high a degree; use lower powers")
    return column if power == 1 else column**power
