"""Wald's F for all the predictors at once, from a sandwich's filling M alone.

Centre the columns, and leave out one that made the constant. The bread then cancels,
and F is gᵀM⁻¹g / q, where g is the centred Xᵀy.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import isnan, nan

from pylinreg.book.elimination import Elimination
from pylinreg.book.hypotheses import wald_f, wald_parts
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector, dot
from pylinreg.exact.columns import floats, take
from pylinreg.exact.decimals import square_root, to_decimal
from pylinreg.exact.solution import Solution

Lower = list[list[Number]]  # the lower half of a symmetric matrix


def overall_f(
    solution: Solution, filling: Matrix, s2: Decimal, least: Decimal
) -> float:
    """NaN if a pivot of M is under the share `least` of what classical noise gives."""
    *Xty, _ = _sums(solution, -1)
    c, places = solution.constant or [0] * len(Xty), list(range(len(Xty)))
    means, total_y = Vector(c), 0
    if any(c):
        parts = [x * _sums(solution, k) for x, k in zip(c, solution.kept) if x]
        *totals, total_y = sum(parts[1:], parts[0])
        means = Vector(totals) / dot(totals, c)
        places.remove(max(places, key=lambda j: c[j] * totals[j]))
    M, g = _centred(filling, c, means, places), take(Xty - total_y * means, places)
    if len(M) > 5:  # floats are quicker, and will do so long as no pivot cancels much
        units = Vector(take(solution.reach, places)) / square_root(s2)
        A = [[float(x * a * b) for x, b in zip(row, units)] for row, a in zip(M, units)]
        value = _wald_f(A, floats(units * g), [row[-1] / 500 + 1e-12 for row in A])
        if not isnan(value):
            return value
    if any(c) and not solution.moments.encoder.intercept:
        XtX = Matrix(_sums(solution, k)[:-1] for k in solution.kept)
        classical = Elimination(_centred(XtX, c, means, places)).pivots
    elif solution.own:  # these are no larger than the pivots, and need no elimination
        classical = [1 / solution.inverse_diagonal[j] for j in places]
    else:
        classical = solution.pivots[-len(M) :]
    return _wald_f(M, g, [least * s2 * pivot for pivot in classical])


def _sums(solution: Solution, k: int) -> Vector:
    row = take(solution.moments.matrix[k], [*solution.kept, -1])
    return Vector(map(to_decimal, row))


def _centred(A: Matrix, c: Sequence[Number], means: Vector, places: list[int]) -> Lower:
    """A table of sums, had each column lost its mean times the constant X c."""
    Ac = A @ c
    u, m, rows = list(Ac - Ac @ c / 2 * means), list(means), list(map(tuple, A))
    return [
        [rows[j][k] - m[j] * u[k] - m[k] * u[j] for k in places[:i]]
        for i, j in enumerate(places, 1)
    ]


def _wald_f(M: Lower, g: Sequence[Number], floors: Sequence[Number]) -> float:
    factors = Elimination()
    for row, floor in zip(M, floors):
        m, pivot = factors.reduce(row, row[-1])
        if pivot <= floor:
            return nan
        factors.append(m, pivot)
    return float(wald_f(wald_parts(g, factors)))
