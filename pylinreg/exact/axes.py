"""X's columns as axes at right angles, on which floats lose no digits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import combine
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.solution import Solution
from pylinreg.support.design import Design
from pylinreg.support.progress import progress


class Axes:
    """Combinations of X's columns, at right angles and each of mean square 1."""

    def __init__(self, solution: Solution, X: Design) -> None:
        self.solution, self.columns = solution, solution.columns(X)
        size = len(self.columns)
        with solution.arithmetic():
            own = [([0] * j + [1], 1 / x) for j, x in solution.own.items()]
            self.recipes = Matrix(
                [*(Vector(t) * (len(X) / pivot).sqrt()), *[0] * (size - len(t))]
                for t, pivot in [*own, *solution.steps]
            )

    @cached_property
    def vectors(self) -> Matrix:
        """Each axis, with a value for each row."""
        recipes = progress(self.recipes, "column")
        return Matrix(combine(self.columns, t).floats() for t in recipes)

    def coefficients(self, distances: Sequence[float]) -> Vector:
        """The coefficients of X's columns that go so far along each axis."""
        with self.solution.arithmetic():
            return Vector(Vector(map(to_decimal, distances)) @ self.recipes)
