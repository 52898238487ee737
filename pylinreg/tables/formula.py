"""What a formula means: a response, and a list of terms.

Outside `I(...)`, the operators of a formula do not do arithmetic. They build a *set* of
terms, and each term is a set of factors whose columns get multiplied together:

    a + b        the terms of a, and those of b
    a - b        those of a, without those of b
    a:b          each term of a joined with each of b: an *interaction*, which lets
                 the effect of one depend on the other
    a*b          a + b + a:b
    (a + b)^2    (a + b)*(a + b)
    .            every column that is not in the response
    0, or - 1    no intercept
    a | g        an intercept for each group of g, in place of the one for all

The notation is Wilkinson and Rogers', as in R, except that `x^2` squares x.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from itertools import chain
from typing import Any, NamedTuple

from pylinreg.fitting.basis import MAX_DEGREE, power_name
from pylinreg.support.design import MAX_COLUMNS
from pylinreg.support.errors import FormulaError
from pylinreg.tables.arithmetic import check_arithmetic, constant
from pylinreg.tables.names import Names, Roles, roles, variables
from pylinreg.tables.syntax import LOGIC, Node, error_at, parse, show

TOO_WIDE = (
    f"the formula expands to over {MAX_COLUMNS:,} columns, which is the limit; "
    "use fewer terms, interactions or levels"
)
Powers = tuple[tuple[Node, int], ...]  # a product of powers of expressions
_Terms = dict[frozenset[object], None]  # sets of factors' keys, in the written order


class Factor(NamedTuple):
    """One thing that a term multiplies: some labelled columns, or a category."""

    name: str
    columns: tuple[tuple[str, Powers], ...]
    variable: str | None = None  # set if the factor is a category whenever this is text
    forced: bool = False  # by C(), to be a category even if it is not text
    reference: Any = None
    logical: bool = False  # a comparison, which is a category of false and true

    def is_category(self, categories: Container[str]) -> bool:
        return self.logical or self.variable in categories


class Formula:
    """A formula, matched to a table's column names. The dot skips those `unlisted`.

    >>> formula = Formula("y ~ (a + b + c)^2 - b:c", ["a", "b", "c", "y"])
    >>> [":".join(factor.name for factor in term) for term in formula.terms]
    ['a', 'b', 'c', 'a:b', 'a:c']
    """

    def __init__(
        self, text: str, names: Iterable[str], unlisted: Iterable[str] = ()
    ) -> None:
        left, right, group = parse(text)
        self.text, self.intercept = text, True
        self.names, self.unlisted = Names(names), ("", *unlisted)
        self._factors: dict[object, Factor] = {}
        self.response = left and self.names.resolve(text, left)
        self._left = [self.response] if self.response else []
        if self.response:
            check_arithmetic(text, self.response)
        self.group = group and self.names.resolve(text, group)
        self._groups = [self.group] if self.group else []
        keys = self._terms(self.names.resolve(text, right), top=True)
        rank = {key: k for k, key in enumerate(self._factors)}
        ordered = (sorted(term, key=rank.__getitem__) for term in keys)
        self.terms = [tuple(map(self._factors.__getitem__, term)) for term in ordered]
        if not (self.terms or self.intercept):
            raise FormulaError("the formula has no terms and no intercept; add one")
        if group and not self.terms:
            raise FormulaError(f"there is no slope to fit; write ~ C({show(group)})")
        self.intercept &= not group
        self.tidy = f"{show(left) if left else ''} ~ {show(right)}".strip()
        self.tidy += f" | {show(group)}" if group else ""
        singles = {term[0].name for term in self.terms if len(term) == 1}
        self.label = label_of(self.response) if self.response else "y"
        if self.response and self.label in singles:
            raise FormulaError("the response is on both sides of the ~; remove one")

    def factors(self) -> list[Factor]:
        """The factors that the terms use, each once."""
        return list({f.name: f for term in self.terms for f in term}.values())

    def trees(self, response: bool = True) -> list[Node]:
        """The expressions that the columns are made of."""
        powers = (p for factor in self.factors() for _, p in factor.columns)
        return self._left * response + [node for p in powers for node, _ in p]

    def roles(self, response: bool = True) -> Roles:
        """How each column is used."""
        last, uses, sums = variables(self._groups), [], self._left * response
        for f in self.factors():
            if f.variable:
                uses.append(
                    (f.variable, "C" if f.forced or f.variable in last else "bare")
                )
            else:
                sums += (node for _, powers in f.columns for node, _ in powers)
        found = roles(sums, [*uses, *zip(last, "C")])
        names = [name for name in variables(self.trees(response)) if name not in last]
        return {name: found[name] for name in names + last}

    def _error(self, node: Node, problem: str) -> FormulaError:
        return error_at(self.text, node.start, problem)

    def _terms(self, node: Node, top: bool = False) -> _Terms:
        if node.kind == "sum" or (top and node.kind in ("sign", "number")):
            return self._sum(node, top)
        if node.kind in ("product", "pairing"):
            return self._product(node)
        if node.kind == "group":
            return self._terms(node.parts[0])
        if node.kind == "power" and node.parts[0].kind in ("group", "dot"):
            return self._crossed(node)
        if node.kind == "dot":
            taken = variables(self._left + self._groups)
            pairs = self.names.written.items()
            listed = (w or name for name, w in pairs if name not in self.unlisted)
            nodes = (Node("name", n, node.start) for n in listed if n not in taken)
            return _add({}, map(self._term, nodes))
        if node.kind in ("number", "sign", "text", "keyword", *LOGIC):
            raise self._error(node, "expected a column; for arithmetic, use I(...)")
        return {self._term(node): None}

    def _sum(self, node: Node, top: bool) -> _Terms:
        terms: _Terms = {}
        parts = node.parts if node.kind == "sum" else (node,)
        for operator, part in zip("+" + node.value, parts):
            while part.kind == "sign":
                operator = "+-"[operator != part.value]
                part = part.parts[0]
            if top and part.kind == "number" and constant(part) in (0, 1):
                self.intercept = (constant(part) == 1) == (operator == "+")
            elif operator == "+":
                _add(terms, self._terms(part))
            else:
                for term in self._terms(part):
                    terms.pop(term, None)
        return terms

    def _product(self, node: Node) -> _Terms:
        terms = self._terms(node.parts[0])
        for operator, part in zip(node.value, node.parts[1:]):
            if operator == "/":
                raise self._error(part, "write I(a / b) to divide, or a + a:b to nest")
            other = self._terms(part)
            joined = _join(terms, other)
            terms = joined if operator == ":" else _add(terms, [*other, *joined])
        return terms

    def _crossed(self, node: Node) -> _Terms:
        terms = base = self._terms(node.parts[0])
        if len(base) == 1 and node.parts[0].kind == "group":
            raise self._error(node, "write I(...) around this to raise it to a power")
        for _ in range(self._degree(node.parts[1]) - 1):
            terms = _add({}, [*terms, *_join(terms, base)])
        return terms

    def _degree(self, node: Node) -> int:
        degree = constant(node)
        if degree is None or degree not in range(1, MAX_DEGREE + 1):
            raise self._error(node, f"expected a whole number from 1 to {MAX_DEGREE}")
        return int(degree)

    def _term(self, node: Node) -> frozenset[object]:
        """The term of one factor. Its key is the same for x^2, x**2 and I(x^2)."""
        special = {("call", "C"): self._category, ("call", "poly"): self._poly}
        factor = special.get(node[:2], self._plain)(node)
        shapes = (frozenset((show(n), k) for n, k in p) for _, p in factor.columns)
        key = (factor.forced, factor.reference, *shapes)
        self._factors.setdefault(key, factor)
        return frozenset([key])

    def _plain(self, node: Node) -> Factor:
        check_arithmetic(self.text, node)
        variable = node.value if node.kind == "name" else None
        name, powers = label_of(node), self._powers(node)
        logical = [(tree.kind in LOGIC, k) for tree, k in powers] == [(True, 1)]
        return Factor(name, ((name, powers),), variable, logical=logical)

    def _poly(self, node: Node) -> Factor:
        usage = "write just poly(x, 3): its powers are raw"
        base, degree = self._arguments(node, "degree", usage)
        check_arithmetic(self.text, base)
        name = label_of(base) if base.kind in ("name", "call") else f"({show(base)})"
        powers = range(1, self._degree(degree or node) + 1)
        columns = ((power_name(name, k), self._powers(base, k)) for k in powers)
        return Factor(show(node), tuple(columns))

    def _category(self, node: Node) -> Factor:
        usage = 'write C(column), or C(column, ref="level") to choose the reference'
        base, level = self._arguments(node, "ref", usage)
        reference = level and (level.value if level.kind == "text" else constant(level))
        if base.kind != "name" or (level and reference is None):
            raise self._error(node, usage)
        columns = ((base.value, ((base, 1),)),)
        return Factor(show(node), columns, base.value, True, reference)

    def _arguments(
        self, node: Node, keyword: str, usage: str
    ) -> tuple[Node, Node | None]:
        first, second, *extra = *node.parts, None
        if second and second.kind == "keyword" and second.value == keyword:
            second = second.parts[0]
        if not first or any(extra) or (second and second.kind == "keyword"):
            raise self._error(node, usage)
        return first, second

    def _powers(self, node: Node, power: int = 1) -> Powers:
        """An expression as a product of powers, so that these can be exact."""
        if node.kind == "group" or (node.kind, node.value) == ("call", "I"):
            return self._powers(node.parts[0], power)
        exponent = constant(node.parts[1]) if node.kind == "power" else None
        if exponent and exponent in range(MAX_DEGREE + 1):
            return self._powers(node.parts[0], power * int(exponent))
        if node.kind == "product" and "/" not in node.value:
            powers = merge_powers(self._powers(part, power) for part in node.parts)
        else:
            powers = ((node, power),)
        if sum(k for _, k in powers) > MAX_DEGREE:
            raise self._error(node, f"the highest degree allowed is {MAX_DEGREE}")
        return powers


def merge_powers(products: Iterable[Powers]) -> Powers:
    """The product of some products: x times x^2 is x^3."""
    merged: dict[str, tuple[Node, int]] = {}
    for node, k in chain.from_iterable(products):
        merged[show(node)] = node, k + merged.get(show(node), (node, 0))[1]
    return tuple(merged.values())


def label_of(node: Node) -> str:
    """How an expression is named in a table: a plain column needs no backticks."""
    return node.value if node.kind == "name" else show(node)


def _join(left: _Terms, right: _Terms) -> _Terms:
    return _add({}, (a | b for a in left for b in right))


def _add(terms: _Terms, more: Iterable[frozenset[object]]) -> _Terms:
    for term in more:
        terms[term] = None
        if len(terms) > 2 * MAX_COLUMNS:  # with room for some to be taken away again
            raise FormulaError(TOO_WIDE)
    return terms
