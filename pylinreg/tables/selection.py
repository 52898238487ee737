"""Texts about rows: the condition in `where=`, and the arithmetic in `weights=`.

Both are parsed, and never run. In a condition, `row()` is the row's number, or its
label when it is compared with text.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, filterfalse
from typing import Any

from pylinreg.exact.columns import floats
from pylinreg.support.design import Design
from pylinreg.support.errors import InputError, PylinregError
from pylinreg.tables.arithmetic import MEASURED, check_arithmetic
from pylinreg.tables.frame import Forms, Frame, Sheet
from pylinreg.tables.names import Names, roles
from pylinreg.tables.reader import match_name
from pylinreg.tables.syntax import Node, error_at, parse_expression


def expression(text: str, names: Names, what: str) -> Node:
    """The checked tree of an option's text. A column's name needs no backticks."""
    if not isinstance(text, str):
        raise InputError(f'{what} must be text, such as "year >= 2000"')
    if match_name(text, names.written) is not None:
        return Node("name", names.spell(text), 0)
    names.has_rows = what == "where"
    tree = names.resolve(text, parse_expression(text))
    check_arithmetic(text, tree)
    for node in tree.walk():
        if node.kind == "call" and node.value in MEASURED:
            raise error_at(text, node.start, f"{node.value} cannot be used in {what}")
    return tree


def select(
    node: Node, sheet: Sheet, forms: Forms, among: Sequence[int]
) -> tuple[set[int], set[int]]:
    """The positions where a condition is true, and those where it is false.

    At any other, a missing value leaves it open.
    """
    if node.kind in ("group", "not"):
        true, false = select(node.parts[0], sheet, forms, among)
        return (false, true) if node.kind == "not" else (true, false)
    if node.kind not in ("and", "or"):
        frame = Frame(sheet, roles([node]), forms, "drop", among)
        true = set(compress(frame.positions, frame.calculator({}).truth(node)))
        return true, set(frame.positions) - true
    # One part settles a row, if it is false in an "and" or true in an "or". The other
    # parts never see that row, so a part that fails is tried again after them.
    settled: set[int] = set()
    unanimous, parts = set(among), list(node.parts)
    errors: dict[Node, tuple[int, Exception]] = {}
    for part in parts:
        if part in errors and errors[part][0] == len(among):
            raise errors[part][1]
        try:
            found = select(part, sheet, forms, among)
        except PylinregError as error:
            errors[part] = len(among), error
            parts.append(part)
            continue
        settled |= found[node.kind == "and"]
        unanimous &= found[node.kind == "or"]
        among = list(filterfalse(settled.__contains__, among))
    return (unanimous, settled) if node.kind == "and" else (settled, unanimous)


def weigh(tree: Node, sheet: Sheet, forms: Forms, among: Sequence[int]) -> list[Any]:
    """The weight at each of some positions, or None where it is missing."""
    frame = Frame(sheet, roles([tree]), forms, "drop", among)
    weights = frame.calculator({}).value(tree)
    weights = weights if tree.kind == "name" else floats(weights)
    return list(map(dict(zip(frame.positions, weights)).get, among))


def without(X: Design, rows: Sequence[int]) -> str:
    """The `where=` that fits the same rows again, but for these."""
    tests = [f"({X.encoder.where})"] if X.encoder.where else []
    for row in rows:
        label = X.label(row)
        usable = X.row_names.count(label) == 1 and label.isprintable()
        tests.append(
            f"row() != '{label}'" if usable and "'" not in label else f"row() != {row}"
        )
    return " and ".join(tests)
