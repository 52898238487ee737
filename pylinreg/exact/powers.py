"""How much the rounding of inputs can leave of a relation among powers.

Rounding x by a share ε moves xᵏ by kε xᵏ. So all the powers of x move together, along
the curve, and Σ cⱼ xⱼ moves by ε Σ cⱼ kⱼ xⱼ, where most of it may cancel. Taking each
power as rounded on its own would make a parabola in timestamps look collinear.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import product

from pylinreg.exact.columns import NOISE
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.moments import Moments


def noise_of_powers(
    moments: Moments, used: Sequence[int], factors: Sequence[Decimal]
) -> Decimal:
    """The length that rounding can give to Σ factor × column, over those `used`."""
    recipes = [(), *moments.encoder.recipes, ((None, 1),)]  # from the ones to y
    rounded: dict[object, int] = {}  # an ingredient's, by the finest column with it
    for recipe, of_column in zip(recipes, moments.rounded):
        for ingredient, _ in recipe:
            rounded[ingredient] = min(of_column, rounded.get(ingredient, of_column))
    moves: dict[object, dict[int, Decimal]] = {}  # of each ingredient, by column
    for j, c in zip(used, factors):
        for x, k in recipes[j]:
            if rounded[x]:
                moves.setdefault(x, {})[j] = c * k * rounded[x]
    length = Decimal()
    for move in moves.values():
        pairs = product(move.items(), repeat=2)
        terms = (a * b * to_decimal(moments.matrix[i, j]) for (i, a), (j, b) in pairs)
        length += abs(sum(terms, Decimal())).sqrt()
    return to_decimal(NOISE) * length
