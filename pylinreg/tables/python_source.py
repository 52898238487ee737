"""A formula's arithmetic as Python source, for `to_python`."""

from __future__ import annotations

from collections.abc import Mapping

from pylinreg.support.report import literal
from pylinreg.tables.arithmetic import MEASURED, Memory, fixed_day, readings
from pylinreg.tables.syntax import LOGIC, Node, join, show

# days() for exported source, which takes a date or its ISO text and imports nothing.
_DAYS = (
    "(lambda s: (lambda y, m: 365 * y + y // 4 - y // 100 + y // 400 "
    "+ (153 * ((m + 9) % 12) + 2) // 5)(int(s[:4]) - (int(s[5:7]) < 3), int(s[5:7])) "
    "+ int(s[8:10] or 1) - 719469 + int(s[11:13] or 0) / 24.0 "
    "+ int(s[14:16] or 0) / 1440.0 + float(s[17:] or 0) / 86400)(str({}))"
)
_PYTHON = {
    "I": "({})",
    "abs": "abs({})",
    "days": _DAYS,
    # Small Pythons lack these. The second term restores what 1 + x rounded away.
    "log2": "(math.log({}) / math.log(2))",
    "log1p": "(lambda x: math.log(1.0 + x) - ((1.0 + x) - 1 - x) / (1.0 + x))({})",
}


def source(node: Node, variables: Mapping[str, str], memory: Memory) -> str:
    """A tree as Python, given the variable for each column."""
    kind, value = node.kind, node.value
    if kind == "name":
        return variables[value]
    if kind == "number":
        return value.lstrip("0") or "0" if value.isdigit() else value
    if kind == "comparison" and "text" in (part.kind for part in node.parts):
        name, text = (part.value for part in sorted(node.parts))
        test = "in" if value == "==" else "not in"
        return f"({variables[name]} {test} [{', '.join(map(literal, readings(text)))}])"
    if kind == "call" and node.parts[0].kind == "text":
        return repr(fixed_day(node))
    parts = [
        source(part, variables, memory)
        for part in node.parts[: 1 if kind == "call" else None]
    ]
    if kind == "call" and value in MEASURED:
        mean, unit = map(float, memory[show(node)])
        return f"((({parts[0]}) - {mean!r}) / {unit!r})"
    if kind == "call":
        return _PYTHON.get(value, f"math.{value}({{}})").format(parts[0])
    if kind == "power":
        return " ** ".join(parts)
    for k, (symbol, _) in enumerate(node.steps(), 1):
        parts[k] = f"float({parts[k]})" if symbol == "/" else parts[k]  # for Python 2
    return f"({join(node, parts)})" if kind in LOGIC else join(node, parts)
