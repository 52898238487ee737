"""Reading a formula's text into a tree.

In `a + b:c^2` the power binds tightest, then the colon, then the plus. A *recursive
descent* parser says so directly, with one rule for each level of binding:

    or          =  and, then any number of: "or" and
    and         =  not, then any number of: "and" not
    not         =  "not" not,  or  comparison
    comparison  =  sum, then any number of: (== != < <= > or >=) sum
    sum         =  product, then any number of: (+ or -) product
    product     =  pairing, then any number of: (* or /) pairing
    pairing     =  signed, then any number of: ":" signed
    signed      =  (+ or -) signed,  or  atom,  or  atom ^ signed
    atom        =  a name, a number, text, a dot, ( or ), or a call such as log( or )

The tree says nothing yet of what the operators mean. The text is never run as code.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from operator import add
from typing import NamedTuple

from pylinreg.support.errors import FormulaError
from pylinreg.support.report import visible

MAX_LENGTH = 100_000
MAX_NESTING = 40

_LETTER = r"[^\s\x00-/:-@\[-^`{-\x7f]"  # anything but spaces and ASCII punctuation
_NAME = rf"(?![0-9]){_LETTER}(?:{_LETTER}|\.)*"
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{_NAME}|`(?:[^`]|``)*`)"
    r"""|(?P<text>"[^"]*"|'[^']*')|(?P<symbol>\*\*|[=!<>]=|\S))"""
)
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?\b|\d\d?([-/])\d\d?\2\d{4}\b")
_LEVELS = [
    ("or", ["or"]),
    ("and", ["and"]),
    ("comparison", ["==", "!=", "<", "<=", ">", ">="]),
    ("sum", ["+", "-"]),
    ("product", ["*", "/"]),
    ("pairing", [":"]),
]
LOGIC = ("or", "and", "not", "comparison")  # the kinds of node that are true or false
_MEANT = {"=": "==", "&": "and", "!": "not", "≥": ">=", "≤": "<="}


class Node(NamedTuple):
    """A piece of a formula, and the place where it starts.

    In a chain such as a sum, `value` has the operators between the `parts`.
    """

    kind: str
    value: str
    start: int
    parts: tuple[Node, ...] = ()

    def steps(self) -> Iterator[tuple[str, Node]]:
        """Each part after the first, with the operator before it."""
        operators = self.value.split() if self.kind in LOGIC else self.value
        return zip(operators, self.parts[1:])

    def walk(self) -> Iterator[Node]:
        """This node, and all those inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()


def error_at(text: str, place: int, problem: str) -> FormulaError:
    """An error that points at a place in the formula."""
    before = text[max(place - 40, 0) : place]
    after = text[place : place + 30]
    before, after = (visible(re.sub(r"\s", " ", part)) for part in (before, after))
    return FormulaError(f"{problem}\n    {before}{after}\n    {' ' * len(before)}^")


def parse(text: str) -> tuple[Node | None, Node, Node | None]:
    """The trees left of the ~, right of it, and after any |."""
    if not isinstance(text, str):
        raise FormulaError(
            'a formula is text, such as "y ~ x"; it comes before the data'
        )
    reader = _Reader(text)
    left = None if reader.sees("~") else reader.chain()
    reader.expect("~", 'expected ~, as in "y ~ x"')
    right, group = reader.chain(), None
    if reader.sees("|"):
        reader.tokens.pop()
        group = reader.chain()
        if group[:2] == ("call", "C") and len(group.parts) == 1:
            [group] = group.parts
        if group.kind != "name":
            problem = "name one column after the |; put any other before it, in C()"
            raise error_at(text, group.start, problem)
    reader.expect("", "expected an operator such as +")
    return left, right, group


def parse_expression(text: str) -> Node:
    """The tree of a text that has no ~, such as a condition."""
    reader = _Reader(text)
    tree = reader.chain()
    reader.expect("", "expected an operator such as ==, and, or +")
    return tree


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(
                f"the text is over {MAX_LENGTH:,} characters; shorten it"
            )
        self.text, self.depth = text, 0
        matches = ((m, str(m.lastgroup)) for m in _TOKEN.finditer(text.rstrip()))
        tokens = [Node(kind, m[kind], m.start(kind)) for m, kind in matches]
        self.tokens = [Node("symbol", "", len(text.rstrip())), *reversed(tokens)]

    def sees(self, *symbols: str) -> bool:
        return self.tokens[-1].kind != "text" and self.tokens[-1].value in symbols

    def expect(self, symbol: str, problem: str) -> None:
        if not self.sees(symbol):
            raise self.error(problem)
        self.tokens.pop()

    def error(self, problem: str) -> FormulaError:
        hint = "" if self.sees("") else "; put an unusual column name in `backticks`"
        if self.sees(*_MEANT):
            hint = f"; in a condition, write {_MEANT[self.tokens[-1].value]}"
        return error_at(self.text, self.tokens[-1].start, problem + hint)

    def chain(self, level: int = 0) -> Node:
        """Parts joined by the operators of one level."""
        if level == len(_LEVELS):
            return self.signed()
        kind, symbols = _LEVELS[level]
        if kind == "comparison" and self.sees("not") and self.operand_follows():
            self.descend()
            node = self.tokens.pop()._replace(kind="not", parts=(self.chain(level),))
            self.depth -= 1
            return node
        parts, operators = [self.chain(level + 1)], []
        while self.sees(*symbols):
            operators.append(self.tokens.pop().value)
            parts.append(self.chain(level + 1))
        value = (" " * (kind in LOGIC)).join(operators)
        return Node(kind, value, parts[0].start, (*parts,)) if value else parts[0]

    def operand_follows(self) -> bool:
        """If none does, "not" is a column's name."""
        return self.tokens[-2].kind != "symbol" or self.tokens[-2].value == "("

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            problem = f"the formula is nested over {MAX_NESTING} deep; simplify it"
            raise error_at(self.text, self.tokens[-1].start, problem)

    def signed(self) -> Node:
        self.descend()
        if self.sees("+", "-"):
            node = self.tokens.pop()._replace(kind="sign", parts=(self.signed(),))
        else:
            node = self.atom()
            if self.sees("^", "**"):
                self.tokens.pop()
                node = Node("power", "^", node.start, (node, self.signed()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        if self.sees("."):
            return self.tokens.pop()._replace(kind="dot")
        if self.sees("("):
            node = self.tokens.pop()._replace(kind="group", parts=(self.chain(),))
            self.expect(")", "expected )")
            return node
        if self.tokens[-1].kind == "symbol":
            raise self.error("expected a column name")
        node = self.tokens.pop()
        if node.kind == "text":
            return node._replace(value=node.value[1:-1])
        if node.kind == "number" and (date := _DATE.match(self.text, node.start)):
            problem = f'put a date in quotes, as "{date[0]}"; in arithmetic, add spaces'
            raise error_at(self.text, node.start, problem)
        if node.value[0] == "`":
            return node._replace(value=node.value[1:-1].replace("``", "`"))
        return self.call(node) if node.kind == "name" and self.sees("(") else node

    def call(self, function: Node) -> Node:
        arguments: list[Node] = []
        if function.value == "row" and self.tokens[-2][:2] == ("symbol", ")"):
            self.tokens.pop()  # the one function with no argument
        while self.sees("," if arguments else "("):
            self.tokens.pop()
            argument = self.chain()
            if argument.kind == "name" and self.sees("="):
                self.tokens.pop()
                argument = argument._replace(kind="keyword", parts=(self.chain(),))
            arguments.append(argument)
        self.expect(")", "expected )")
        return function._replace(kind="call", parts=(*arguments,))


def quoted(name: str) -> str:
    """A column's name as a formula has to spell it."""
    return name if re.fullmatch(_NAME, name) else f"`{name.replace('`', '``')}`"


def show(node: Node) -> str:
    """A tree as tidy text."""
    if node.kind == "name":
        return quoted(node.value)
    return join(node, map(show, node.parts))


def join(node: Node, parts: Iterable[str]) -> str:
    """A node as text, given the text of its parts."""
    kind, value, texts = node.kind, node.value, list(parts)
    if kind in ("call", "group"):
        return f"{value * (kind == 'call')}({', '.join(texts)})"
    if kind == "text":
        return f'"{value}"' if "'" in value else f"'{value}'"
    if len(texts) < 2:
        return value + {"keyword": "=", "not": " "}.get(kind, "") + "".join(texts)
    gaps = (o if o in ":^" else f" {o} " for o, _ in node.steps())
    return texts[0] + "".join(map(add, gaps, texts[1:]))
