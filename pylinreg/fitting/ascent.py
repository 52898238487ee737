"""Running the book's climb in units that keep its floats accurate.

Newton's steps do not depend on the units, so we are free to choose good ones. The
columns become axes at right angles to each other, and y becomes the residuals, worked
out exactly and counted in sigmas. When the sigmas have moved far, we choose afresh.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import exp, fsum, log, sqrt
from typing import NamedTuple

from pylinreg.book.likelihood import climb
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.axes import Axes
from pylinreg.exact.columns import combine, exact, floats
from pylinreg.exact.decimals import log_of, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.support.by_name import ByName
from pylinreg.support.errors import ConvergenceError
from pylinreg.support.inputs import Data

_FAR = 1000  # the factor by which a sigma may change before new units are chosen
_TOLERANCE = 1e-12


class Point(NamedTuple):
    """A place on the climb. Where sigma varies, this is the rows' geometric mean."""

    coefficients: ByName[float]
    sigma: float
    log_likelihood: float


class Ascent:
    """A climb from the coefficients `w`, with every sigma at `unit`."""

    def __init__(
        self, solution: Solution, data: Data, w: Sequence[Decimal], unit: Decimal
    ) -> None:
        self.solution, self.data, self.w, self.unit = solution, data, Vector(w), unit
        self.axes = Axes(solution, data.X)
        self.shifts = Vector([0.0] * len(data.y))  # each row's log(sigma / unit)
        self.path: list[Point] = []

    def weighted(self) -> Data:
        """The rows, with the weights that the present sigmas give them."""
        weights = Vector(map(exp, -2 * self.shifts)) * self.data.float_weights()
        return self.data._replace(weights=weights)

    def standardized(self) -> tuple[Matrix, Vector]:
        """The axes and the residuals, with each row divided by its sigma."""
        roots = Vector(map(sqrt, self.weighted().float_weights()))
        with self.solution.arithmetic():
            factors = Vector([1, *-self.w]) / self.unit
        r = combine([exact(self.data.y), *self.axes.columns], factors).floats()
        return Matrix(roots * axis for axis in self.axes.vectors).T, roots * r

    def condensed(self) -> tuple[Matrix, Vector]:
        """p + 1 rows with the same mean products, which is all that one sigma needs.

        Each axis has a row, for the residuals' part along it. The last is for the rest.
        """
        solution, n, p = self.solution, len(self.data.y), len(self.w)
        Xt_r, _ = solution.moments.select(solution.kept).residual_sums(self.w)
        with solution.arithmetic():
            along = self.axes.recipes @ Vector(map(to_decimal, Xt_r)) / n
            u = floats(Vector([*along, (solution.sse / n).sqrt()]) / self.unit)
        return Matrix.identity(p + 1)[:, :p] * sqrt(p + 1), Vector(u) * sqrt(p + 1)

    def run(self, known: bool = False, Z: Matrix | None = None) -> Iterator[None]:
        """Climb to the top, pausing after each step. With Z, sigma varies."""
        n, varying = len(self.data.y), Z is not None
        steps = max(300, 50_000 // n)  # few rows can need many steps
        while not varying or len(self.path) <= steps:
            X, u = self.standardized() if varying else self.condensed()
            origin, shifts = self.w, self.shifts if varying else 0.0 * u
            base = float(self.solution.moments.log_weights) / 2  # ℓ, for our units
            base -= n * log_of(self.unit) + fsum(shifts)
            points = climb(X, u, 1.0 if known or Z else None, Z, _TOLERANCE, steps)
            if self.path:
                next(points)  # where we already are
            for w, sigmas, height in points:
                with self.solution.arithmetic():
                    self.w = origin + self.unit * self.axes.coefficients(w)
                self.shifts = shifts + list(map(log, sigmas))
                sigma = float(self.unit) * exp(self.shifts.mean())
                named = ByName(floats(self.w), self.solution.names)
                self.path.append(Point(named, sigma, base + n / len(u) * height))
                yield
                if not 1 / _FAR < min(sigmas) <= max(sigmas) < _FAR:
                    break
            else:
                return
            self._choose_units(varying)
            Z = Z or Matrix([[1.0]] * len(u))  # sigma goes on from where it is
        raise ConvergenceError("no maximum was found")

    def _choose_units(self, varying: bool) -> None:
        if varying:
            solution = Solution(Moments(self.weighted()), "drop")
            if solution.kept != self.solution.kept:
                raise ConvergenceError("no maximum was found")
            self.axes = Axes(solution, self.data.X)
        else:
            with self.solution.arithmetic():
                self.unit *= to_decimal(exp(self.shifts[0]))
