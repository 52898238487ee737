"""Variance inflation factors, of single columns and of whole terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from pylinreg.book.diagnostics import variance_inflation
from pylinreg.book.vector import Vector
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.solution import Solution
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import check_fit


class _Block(NamedTuple):
    """Columns that are judged as one, and what they are products of."""

    name: str
    columns: list[str]
    ingredients: frozenset[int]
    factors: frozenset[object]

    def inside(self, other: _Block) -> bool:
        return self.ingredients < other.ingredients or self.factors < other.factors


def vif(fit: Fit) -> dict[str, float]:
    """The variance inflation factor of each column: 1 / (1 - its R² on the others).

    That R² is uncentred only if the model cannot fit a constant.

    >>> from pylinreg import ols
    >>> vif(ols([[1, 1], [2, 3], [3, 2], [4, 4]], [1, 3, 2, 5]))  # correlation 0.8
    {'x1': 2.7777777777777777, 'x2': 2.7777777777777777}
    """
    factors: dict[str, float] = {}
    for solution in islice(_with_intercept(check_fit(fit)), 2):  # each lacks a column
        for name in solution.names[0 in solution.kept :]:
            if name not in factors:
                factors[name] = float(_inflation(solution, [name], [], []))
    return {name: factors[name] for name in fit.names if name in factors}


def term_factors(fit: Fit) -> Iterator[tuple[str, float, float]]:
    """Each term's name, its generalised VIF, and the root of that per column."""
    solution = next(_with_intercept(fit))
    blocks = _blocks(fit, set(solution.names))
    for block in blocks:
        parts = [c for other in blocks if other.inside(block) for c in other.columns]
        wholes = [c for other in blocks if block.inside(other) for c in other.columns]
        factor = _inflation(solution, block.columns, parts, wholes)
        with solution.arithmetic():
            root = factor ** (1 / Decimal(len(block.columns)))
        yield block.name, float(factor), float(root)


def _with_intercept(fit: Fit) -> Iterator[Solution]:
    """The model with an intercept in place of each column that helps to make one."""
    solution, sums = fit.solution, fit.moments.matrix
    if fit.encoder.intercept or not solution.constant:
        yield solution
        return
    for k, c in zip(solution.kept, solution.constant):
        if Fraction(c) ** 2 * sums[k, k] * 10**18 > sums[0, 0]:
            others = [j for j in solution.kept if j != k]
            yield Solution(fit.moments.select([0, *others]), "drop")


def _blocks(fit: Fit, kept: set[str]) -> list[_Block]:
    """The terms, merged where they are made of the same things, as x and x^2 are."""
    columns = zip(fit.encoder.names, fit.encoder.recipes)
    blocks: dict[frozenset[int], _Block] = {}
    for term in fit.encoder.terms:
        own = dict(islice(columns, term.width))
        made_of = frozenset(j for recipe in own.values() for j, _ in recipe)
        block = _Block(term.name, [c for c in own if c in kept], made_of, term.factors)
        if block.columns and (twin := blocks.get(made_of)):
            name = f"{twin.name} + {block.name}"
            block = twin._replace(name=name, columns=twin.columns + block.columns)
        if block.columns:
            blocks[made_of] = block
    return list(blocks.values())


def _inflation(
    solution: Solution, own: list[str], parts: Sequence[str], wholes: Sequence[str]
) -> Decimal:
    """The VIF of some columns, beyond what `parts` cause and with `wholes` left out."""
    places = [0] * (0 in solution.kept) + [*map(solution.names.index, [*parts, *own])]
    alone = [solution.kept[j] for j in places]
    among = list(map(solution.names.index, [*wholes, *own]))
    sums = solution.moments.matrix
    with solution.arithmetic():
        XtX = [Vector(to_decimal(sums[i, j]) for j in alone) for i in alone]
        inverse = [Vector(solution.inverse[i, j] for j in among) for i in among]
        return Decimal(variance_inflation(XtX, inverse, len(own)))
