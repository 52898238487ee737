"""What it means to remove some columns, when dropped ones can stand in for them.

A dropped column is X c, for some c. Removing the kept columns J, while it stays, leaves
coefficients that are 0 on J except for a multiple of c. So the claims R w = 0 that the
removal makes are those on J that are at right angles to c.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal

from pylinreg.book.vector import Vector
from pylinreg.exact.columns import take
from pylinreg.exact.decimals import square_root, to_decimal
from pylinreg.exact.solution import Solution

Spare = tuple[Vector, Vector]  # c, and how far rounding may have moved each entry


def spare_columns(solution: Solution) -> dict[int, Spare]:
    """Each column that the kept ones can make, by its position in the moments."""
    kept, reach, found = solution.kept, Vector(solution.reach), {}
    for relation in solution.relations:
        c = Vector(-relation.factors.get(k, 0) for k in kept)
        found[max(relation.factors)] = c, reach * relation.noise
    if solution.constant and kept[0]:
        length = square_root(to_decimal(solution.moments.matrix[0, 0]))
        found[0] = Vector(solution.constant), reach * length * solution.blur
    return found


def claims_left(
    J: Sequence[int], staying: Sequence[Spare]
) -> dict[int, Mapping[int, Decimal]]:
    """The claims, each under the last position that it involves, by elimination."""
    rows = [(Vector(take(c, J)), Vector(take(doubt, J))) for c, doubt in staying]
    used: dict[int, int] = {}  # the rows that gave a pivot, and where
    claims: dict[int, Mapping[int, Decimal]] = {}
    for k, j in enumerate(J):
        sure = {
            i: abs(c[k]) / d[k] for i, (c, d) in enumerate(rows) if abs(c[k]) > d[k]
        }
        if not (fresh := sure.keys() - used.keys()):
            others = {J[used[i]]: -rows[i][0][k] / rows[i][0][used[i]] for i in sure}
            claims[j] = {**others, j: Decimal(1)}
            continue
        best = max(fresh, key=sure.__getitem__)
        used[best], (pivot, doubt) = k, rows[best]
        for i in sure.keys() - {best}:
            c, d = rows[i]
            m = c[k] / pivot[k]
            m_doubt = (d[k] + abs(m) * doubt[k]) / abs(pivot[k])
            more = abs(m) * doubt + m_doubt * Vector(map(abs, pivot))
            rows[i] = c - m * pivot, d + more
    return claims
