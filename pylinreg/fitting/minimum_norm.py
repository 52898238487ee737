"""Of the many best fits to collinear columns, the one with the shortest slopes.

Say the dropped columns are the kept ones times a matrix C, and w fits the kept ones.
Slopes s on the kept and t on the dropped predict the same if s + C t = w. The least
s·s + t·t then has t = Cᵀs, so (I + C Cᵀ) s = w. The intercept takes up the rest.
"""

from __future__ import annotations

from pylinreg.book.elimination import Elimination
from pylinreg.book.vector import dot
from pylinreg.exact.decimals import precision, to_decimal
from pylinreg.exact.solution import Solution
from pylinreg.fitting.model import LinearModel
from pylinreg.support.report import Report


class MinimumNormFit(LinearModel):
    """The data do not settle these coefficients, so they have no standard errors."""

    def __init__(self, solution: Solution) -> None:
        moments, kept = solution.moments, solution.kept
        first = int(moments.encoder.intercept)
        dropped = sorted({*range(1, len(moments.encoder.names) + 1)} - {*kept})
        with solution.arithmetic():
            sums = [[to_decimal(moments.matrix[d, k]) for k in kept] for d in dropped]
            relations = [[dot(row, b) for b in sums] for row in solution.inverse]
        w, C = solution.coefficients, relations[first:]
        size = max([0, *(c.adjusted() for row in C for c in row if c)])
        with precision(2 * (solution.digits + size)):  # the I must not be lost in C Cᵀ
            A = (
                [dot(a, b) + (i == j) for j, b in enumerate(C[: i + 1])]
                for i, a in enumerate(C)
            )
            s = Elimination(A).solve(w[first:])
            t = [dot((row[d] for row in C), s) for d in range(len(dropped))]
            values = [w[0] - dot(relations[0], t)] * first + s + t
        ordered = [value for _, value in sorted(zip([*kept, *dropped], values))]
        super().__init__(moments.encoder, ordered)
        self._set(notes=tuple(f"The {reason}." for reason in solution.collinear))

    def _report(self) -> Report:
        title = "Least squares fit with the shortest slopes"
        return Report(title, [self._table()], notes=self.notes)
