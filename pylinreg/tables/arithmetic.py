"""Arithmetic inside a formula: what `I(...)`, `log(...)` and the response compute.

Sums, products, whole powers and division by a number are exact. Logarithms, roots and
division by a column are rounded to floats, once.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from operator import truediv
from typing import Any

from pylinreg.exact.columns import MAX_DENOMINATOR_BITS, ExactColumn, combine, exact
from pylinreg.fitting.basis import MAX_DEGREE
from pylinreg.support.design import Column
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.inputs import Place
from pylinreg.support.values import listing
from pylinreg.tables.syntax import Node, error_at, show

FUNCTIONS: dict[str, Callable[[Any], float]] = {
    "log": math.log,
    "log10": math.log10,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "sin": math.sin,
    "cos": math.cos,
}


def constant(node: Node) -> Fraction | None:
    """The value of a number as written, perhaps signed or in brackets; else None.

    >>> from pylinreg.tables.syntax import parse
    >>> constant(parse("~ (-0.1)")[1]), constant(parse("~ x")[1])
    (Fraction(-1, 10), None)
    """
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


def check_arithmetic(text: str, tree: Node) -> None:
    """Refuse anything in a tree that arithmetic cannot compute.

    >>> from pylinreg.tables.syntax import parse
    >>> check_arithmetic("~ log(x, 2)", parse("~ log(x, 2)")[1])
    Traceback (most recent call last):
    pylinreg.support.errors.FormulaError: log takes one argument
        ~ log(x, 2)
          ^
    """
    for node in tree.walk():
        problem = ""
        if node.kind in ("dot", "text", "keyword", "pairing"):
            problem = "expected arithmetic on columns and numbers, with + - * / and ^"
        elif node.kind == "call" and node.value not in (*FUNCTIONS, "I"):
            problem = f"use {listing(['I', *FUNCTIONS], 'or')}, not {node.value}"
            problem += "; for a category, write C(x)" * ("factor" in node.value)
        elif node.kind == "call" and len(node.parts) != 1:
            problem = f"{node.value} takes one argument"
        elif node.kind == "power" and _is_too_high(node.parts[1]):
            problem = f"the highest power allowed is {MAX_DEGREE}"
        if problem:
            raise error_at(text, node.start, problem)


def _is_too_high(power: Node) -> bool:
    return not -MAX_DEGREE <= (constant(power) or 0) <= MAX_DEGREE


class Calculator:
    """Works out trees on some rows. `place` describes a row for an error message.

    >>> from pylinreg.tables.syntax import parse
    >>> calculator = Calculator({"x": [1, 2]}, rows=2, place=str)
    >>> list(calculator.value(parse("~ (x + 1)^2 / 3")[1]))
    [Fraction(4, 3), Fraction(3, 1)]
    """

    def __init__(self, columns: Mapping[str, Column], rows: int, place: Place) -> None:
        self.columns, self.rows, self.place = columns, rows, place

    def value(self, node: Node) -> Column:
        """A tree's value in each row."""
        if node.kind == "name":
            return self.columns[node.value]
        if (number := constant(node)) is not None:
            return ExactColumn([number.numerator] * self.rows, number.denominator)
        first = self.value(node.parts[0])
        if node.kind == "call" and node.value in FUNCTIONS:
            return self._in_floats(node, FUNCTIONS[node.value], first)
        if node.kind == "sign" and node.value == "-":
            return combine([exact(first)], [-1])
        for operator, part in zip(node.value, node.parts[1:]):
            first = self._apply(node, operator, exact(first), part)
        return first

    def _apply(
        self, node: Node, operator: str, left: ExactColumn, part: Node
    ) -> Column:
        right, number = exact(self.value(part)), constant(part)
        if operator in "+-":
            return combine([left, right], [1, -1 if operator == "-" else 1])
        if operator == "*":
            return _bounded(node, left * right)
        if operator == "/" and number:
            return _bounded(node, combine([left], [1 / number]))
        if operator == "^" and number in range(MAX_DEGREE + 1):
            return _bounded(node, left, int(number or 0))
        return self._in_floats(
            node, truediv if operator == "/" else math.pow, left, right
        )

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
        return tuple(results)


def _bounded(node: Node, column: ExactColumn, power: int = 1) -> ExactColumn:
    """A power of a column, unless powers of powers have made its digits explode."""
    size = max(map(int.bit_length, (column.denominator, *column.integers)))
    if size * power > MAX_DENOMINATOR_BITS // 2:
        raise FormulaError(f"{show(node)[:60]} has too high a degree; use lower powers")
    return column if power == 1 else column**power
