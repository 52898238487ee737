"""Reading a formula's text into a tree.

In `a + b:c^2` the power binds tightest, then the colon, then the plus. A *recursive
descent* parser says so directly, with one rule for each level of binding:

    sum      =  product, then any number of (+ or -) product
    product  =  pairing, then any number of (* or /) pairing
    pairing  =  signed, then any number of : signed
    signed   =  (+ or -) signed,  or  atom,  or  atom ^ signed
    atom     =  a name, a number, a dot, ( sum ), or a call such as log( sum )

The tree says nothing yet of what the operators mean. The text is never run as code.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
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
    r"""|(?P<text>"[^"]*"|'[^']*')|(?P<symbol>\*\*|\S))"""
)
_LEVELS = {"sum": "+-", "product": "*/", "pairing": ":"}


class Node(NamedTuple):
    """A piece of a formula, and the place where it starts.

    In a sum, product or pairing, `value` has the operators between the `parts`.

    >>> _, right = parse("y ~ a - b + c")
    >>> right.kind, right.value, [part.value for part in right.parts]
    ('sum', '-+', ['a', 'b', 'c'])
    """

    kind: str
    value: str
    start: int
    parts: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        """This node, and all those inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()


def error_at(text: str, place: int, problem: str) -> FormulaError:
    """An error that points at a place in the formula.

    >>> print(error_at("y ~ a $ b", 6, "unexpected '$'"))
    unexpected '$'
        y ~ a $ b
              ^
    """
    before = text[max(place - 40, 0) : place]
    after = text[place : place + 30]
    before, after = (visible(re.sub(r"\s", " ", part)) for part in (before, after))
    return FormulaError(f"{problem}\n    {before}{after}\n    {' ' * len(before)}^")


def parse(text: str) -> tuple[Node | None, Node]:
    """The trees on the left and the right of the ~. The left may be absent.

    >>> [show(side) for side in parse("log( y )~a+`b c`**2")]
    ['log(y)', 'a + `b c`^2']
    """
    if not isinstance(text, str):
        raise FormulaError(
            'a formula is text, such as "y ~ x"; it comes before the data'
        )
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"the formula is over {MAX_LENGTH:,} characters; try a dot")
    reader = _Reader(text)
    left = None if reader.sees("~") else reader.chain()
    reader.expect("~", 'expected ~, as in "y ~ x"')
    right = reader.chain()
    reader.expect("", "expected an operator such as +")
    return left, right


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.depth = text, 0
        matches = ((m, str(m.lastgroup)) for m in _TOKEN.finditer(text.rstrip()))
        tokens = [Node(kind, m[kind], m.start(kind)) for m, kind in matches]
        self.tokens = [Node("symbol", "", len(text.rstrip())), *reversed(tokens)]

    def sees(self, *symbols: str) -> bool:
        return self.tokens[-1].kind == "symbol" and self.tokens[-1].value in symbols

    def expect(self, symbol: str, problem: str) -> None:
        if not self.sees(symbol):
            raise self.error(problem)
        self.tokens.pop()

    def error(self, problem: str) -> FormulaError:
        hint = "" if self.sees("") else "; put an unusual column name in `backticks`"
        return error_at(self.text, self.tokens[-1].start, problem + hint)

    def chain(self, level: int = 0) -> Node:
        """A sum, a product or a pairing."""
        if level == len(_LEVELS):
            return self.signed()
        kind = list(_LEVELS)[level]
        parts, operators = [self.chain(level + 1)], ""
        while self.sees(*_LEVELS[kind]):
            operators += self.tokens.pop().value
            parts.append(self.chain(level + 1))
        return (
            Node(kind, operators, parts[0].start, (*parts,)) if operators else parts[0]
        )

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            problem = f"the formula is nested over {MAX_NESTING} deep; simplify it"
            raise error_at(self.text, self.tokens[-1].start, problem)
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
        if node.value[0] == "`":
            return node._replace(value=node.value[1:-1].replace("``", "`"))
        return self.call(node) if node.kind == "name" and self.sees("(") else node

    def call(self, function: Node) -> Node:
        arguments: list[Node] = []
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
    """A column's name as a formula has to spell it.

    >>> quoted("area"), quoted("area (m2)")
    ('area', '`area (m2)`')
    """
    return name if re.fullmatch(_NAME, name) else f"`{name.replace('`', '``')}`"


def show(node: Node, variable: Callable[[str], str] | None = None) -> str:
    """A tree as tidy text; or as Python, given the variable for each column.

    >>> _, tree = parse("~ I(log(a)^2 / b)")
    >>> show(tree), show(tree, variable=str.upper)
    ('I(log(a)^2 / b)', '(math.log(A) ** 2 / float(B))')
    """
    kind = node.kind
    value = node.value
    parts = [show(p, variable) for p in node.parts]
    if kind == "name":
        return (variable or quoted)(value)
    if kind == "number" and variable:
        return value.lstrip("0") or "0" if value.isdigit() else value
    if kind in ("call", "group"):
        function = "" if kind == "group" or (variable and value == "I") else value
        return (
            f"{'math.' if variable and function else ''}{function}({', '.join(parts)})"
        )
    if kind == "power":
        return (" ** " if variable else "^").join(parts)
    if kind not in _LEVELS:
        head = {"text": repr(value), "keyword": f"{value}="}.get(kind, value)
        return head + "".join(parts)
    text = parts[:1]
    for operator, part in zip(value, parts[1:]):
        part = f"float({part})" if variable and operator == "/" else part  # Python 2
        text.append(f":{part}" if operator == ":" else f" {operator} {part}")
    return "".join(text)
