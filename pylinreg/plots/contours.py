"""The contours of a loss over two coefficients.

Those of the squared loss need no search. Measure the two coefficients from the bottom
of the bowl, as u and v, and complete the square:

    2 (loss - least loss)  =  a u² + 2 b u v + c v²  =  a (u + m v)² + d v²

where a, b and c are the entries of XᵀX / n, m = b / a, and d = c - m b. A sum of two
squares is constant on a circle, so the contour of "radius" R is the ellipse

    v = R sin t / √d,      u = R cos t / √a - m v

For any other loss such ellipses make a mesh. We measure the loss at its corners, and
join the points where its edges cross a level.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import cos, hypot, pi, sin
from typing import Any

from pylinreg.exact.columns import combine, exact
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.loop import batch_descent
from pylinreg.fitting.descent.losses import Loss, squared_loss
from pylinreg.plots.canvas import Point
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data
from pylinreg.support.progress import progress
from pylinreg.support.report import number

Corner = tuple[float, float, float]  # a point, and the loss there
_TURNS = 90


class Contours:
    """The bowl's bottom and shape, in the coordinates in which it is drawn.

    Those are the coefficients, unless the valley would be thinner than its lines, as
    it is for timestamps. Then we shear it upright, by drawing u + m v in place of u.
    """

    def __init__(self, data: Data, loss: Loss) -> None:
        moments = Moments(data)
        solution = Solution(moments, collinear="drop")
        if solution.collinear:
            raise InputError(
                f"{solution.collinear[0]}, so the bowl has no single lowest point; "
                "use loss_plot"
            )
        (i, j), sums, n = solution.kept, moments.matrix, moments.rows
        a, b, c = sums[i, i] / n, sums[i, j] / n, sums[j, j] / n
        m, d = b / a, c - b * b / a
        self.shear = m if d < c / 500 else 0
        with precision(30):
            roots = [square_root(to_decimal(x)) for x in (a, d)]
        self.m, self.root_a, self.root_d = exact([m - self.shear, *roots]).floats()
        first, second = solution.names
        if self.shear:
            first += f" + {number(float(m), 12)} × {second}"
        self.names = f"coefficient: {first}", f"coefficient: {second}"
        self.loss, self.squared = loss, loss.value is squared_loss.value
        w: Sequence[Any] = solution.coefficients
        self.least = float(solution.sse) / (2 * n)
        if not self.squared:
            X, y, _ = data
            ones = X.encoder.intercept
            w = batch_descent(X, y, loss=loss, epochs=2000, intercept=ones).coefficients
            x1, x2 = X.exact_columns()
            residuals = combine([exact(y), x1, x2], [1, -w[0], -w[1]]).floats()
            upright = combine([x2, x1], [1, -self.shear]).floats()
            self.rows = list(zip(residuals, x1.floats(), upright))
            self.least = loss.mean(residuals)
        self.bottom = self.place(w)

    def place(self, w: Sequence[Any]) -> Point:
        """Where some coefficients are drawn."""
        sheared = Fraction(w[0]) + self.shear * Fraction(w[1])
        first, second = exact([sheared, w[1]]).floats()
        return first, second

    def radius(self, point: Point) -> float:
        """Which ellipse a point is on."""
        u, v = point[0] - self.bottom[0], point[1] - self.bottom[1]
        return hypot(self.root_a * (u + self.m * v), self.root_d * v)

    def ellipse(self, radius: float) -> list[Point]:
        """The corners of an ellipse, and the first one again."""
        turns = [2 * pi * k / _TURNS for k in range(_TURNS + 1)]
        vs = [radius * sin(t) / self.root_d for t in turns]
        us = [radius * cos(t) / self.root_a - self.m * v for t, v in zip(turns, vs)]
        return [(self.bottom[0] + u, self.bottom[1] + v) for u, v in zip(us, vs)]

    def levels(self, radii: list[float]) -> list[tuple[float, list[list[Point]]]]:
        """For each radius, a loss and the lines that make its contour."""
        if self.squared:
            return [(self.least + r * r / 2, [self.ellipse(r)]) for r in radii]
        rings = [0, radii[0] / 3, *radii, *(radii[-1] * k for k in (1.3, 1.7, 2.5, 4))]
        ellipses = progress(list(map(self.ellipse, rings)), "ring")
        mesh = [list(map(self._corner, ellipse)) for ellipse in ellipses]
        heights = (sorted(z for _, _, z in ring)[_TURNS // 2] for ring in mesh[2:-4])
        return [(level, list(_crossings(mesh, level))) for level in heights]

    def _corner(self, point: Point) -> Corner:
        u, v = point[0] - self.bottom[0], point[1] - self.bottom[1]
        return (*point, self.loss.mean([r - u * a - v * b for r, a, b in self.rows]))


def _crossings(mesh: list[list[Corner]], level: float) -> Iterator[list[Point]]:
    """The piece of a contour in each cell of the mesh that it passes through."""
    for inner, outer in zip(mesh, mesh[1:]):
        for k in range(_TURNS):
            cell = [inner[k], inner[k + 1], outer[k + 1], outer[k], inner[k]]
            points = []
            for (x, y, z), (x2, y2, z2) in zip(cell, cell[1:]):
                if (z < level) != (z2 < level):
                    share = (level - z) / (z2 - z)
                    points.append((x + share * (x2 - x), y + share * (y2 - y)))
            yield from (points[j : j + 2] for j in range(0, len(points), 2))
