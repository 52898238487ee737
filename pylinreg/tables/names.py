"""Matching the names in a tree to a table's columns, and how each column is used."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, get_args

from pylinreg.support.errors import FormulaError
from pylinreg.support.values import listing
from pylinreg.tables.arithmetic import CALLS
from pylinreg.tables.reader import match_name
from pylinreg.tables.syntax import Node, error_at, quoted, show

# In days(), in C(), as a term and in arithmetic too, as a term, in arithmetic, or only
# tested for equality. The first that applies is a column's role.
Role = Literal["date", "C", "both", "bare", "number", "compared"]
Roles = dict[str, Role]
NUMBER, LABEL = "row()", "row() "  # the columns that row() stands for


class Names:
    """A table's names. Each keeps the spelling with which it is first written."""

    def __init__(self, names: Iterable[str]) -> None:
        self.written = dict.fromkeys(names, "")
        self.has_rows = False  # whether row() may be used

    def spell(self, name: str) -> str:
        """The one spelling of the column that a name means."""
        column = find_column(name, self.written)
        self.written[column] = self.written[column] or name
        return self.written[column]

    def resolve(self, text: str, node: Node) -> Node:
        """The same tree, with its names checked and spelled alike."""
        if node.kind == "keyword":
            return node  # its value is a setting, not a column
        unknown = node.kind == "call" and node.value not in (*CALLS, "C", "poly")
        spaced = show(node).replace("(", " (", 1) if unknown else ""  # as in: area (m2)
        if unknown and (whole := match_name(spaced, self.written)):
            problem = f"write this column's name as {quoted(whole)}"
            raise error_at(text, node.start, problem)
        if node.kind == "name" and node.value not in (NUMBER, LABEL):
            return node._replace(value=self.spell(node.value))
        parts = self._compared(text, node) if node.kind == "comparison" else node.parts
        return node._replace(parts=tuple(self.resolve(text, part) for part in parts))

    def _compared(self, text: str, node: Node) -> Iterator[Node]:
        """True is 1; and text that is put in order, or is an ISO date, is a date."""
        texts = [part.value for part in node.parts if part.kind == "text"]
        iso = any(re.fullmatch(r"\d{4}-\d\d-\d\d", t) for t in texts)
        has_row = any(part[:2] == ("call", "row") for part in node.parts)
        dated = not has_row and (iso or (texts and not _tests_equality(node)))
        for k, part in enumerate(node.parts):
            unknown = part.kind == "name" and not match_name(part.value, self.written)
            truth = {"false": "0", "true": "1"}.get(part.value.lower())
            if unknown and truth:
                yield part._replace(kind="number", value=truth)
            elif unknown and k and not texts:
                problem = f"there is no column {part.value!r}; if it is text, quote it"
                raise error_at(text, part.start, problem)
            elif part[:2] == ("call", "row") and self.has_rows:
                yield Node("name", LABEL if texts else NUMBER, part.start)
            elif dated and part.kind in ("name", "text"):
                yield Node("call", "days", part.start, (part,))
            else:
                yield part


def _tests_equality(node: Node) -> bool:
    return node.kind == "comparison" and set(node.value.split()) <= {"==", "!="}


def roles(trees: Iterable[Node], others: Iterable[tuple[str, str]] = ()) -> Roles:
    """The role of each column in some arithmetic, and in some `others` uses."""
    uses: dict[str, set[str]] = {}
    for name, role in [*(use for tree in trees for use in _uses(tree)), *others]:
        uses.setdefault(name, set()).add(role)
    for name, found in uses.items():
        found |= {"both"} if found >= {"bare", "number"} else set()
        for role, call in [("C", "C() or |"), ("date", "days()")]:
            if role in found and found - {role, "compared"}:
                raise FormulaError(
                    f"column {name!r} is used both with {call} and without; "
                    "use one form"
                )
    order = get_args(Role)
    return {name: next(filter(uses[name].__contains__, order)) for name in uses}


def _uses(node: Node, role: str = "number") -> Iterator[tuple[str, str]]:
    if node.kind == "name":
        yield node.value, role
    inner = "date" if node[:2] == ("call", "days") else "number"
    if _tests_equality(node) and all(p.kind in ("name", "text") for p in node.parts):
        inner = "compared"
    for part in node.parts:
        yield from _uses(part, inner)


def variables(trees: Iterable[Node]) -> list[str]:
    """The column names in some trees, each once."""
    nodes = (node for tree in trees for node in tree.walk())
    return list(dict.fromkeys(node.value for node in nodes if node.kind == "name"))


def find_column(name: str, names: Collection[str]) -> str:
    """The column that a name means, in any letter case; or an error with a guess."""
    if (found := name if name in names else match_name(name, names)) is not None:
        return found
    from difflib import get_close_matches  # only an error needs it

    folded = {other.casefold(): other for other in names}
    guesses = get_close_matches(name[:200].casefold(), folded, 1) or [
        other for other in folded if other.startswith(name.casefold())
    ]
    advice = f"the columns are {listing(map(repr, names))}"
    if guesses:
        spelling = quoted(guess := folded[guesses[0]])
        advice = f"did you mean {repr(guess) if spelling == guess else spelling}?"
    if len(names) == 1 and re.search(r"[ |:]", only := min(names)):
        advice = f"the only column is {only!r}; a file like that needs separator="
    raise FormulaError(f"there is no column {name!r}; {advice}")
