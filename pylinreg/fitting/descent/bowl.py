"""The bowl that descent walks in, and its shape.

Plot the squared loss against the coefficients and you get a bowl. Its curvature is the
matrix G = XᵀX / n. There are some directions that G only stretches, each by a factor λ
called an eigenvalue. Along one of them the gradient is λ times the distance to the
bottom, so a step of rate × gradient multiplies that distance by

    1 - rate λ

Two things follow. The *steepest* direction limits the rate: above 2 / λ, each step
lands further away than it began. And the *flattest* direction sets the time: it takes
about steepest / flattest steps to get three times closer. That ratio is the bowl's
*condition number*.

In raw units, with 2,000 square feet beside 3 rooms, it is in the millions, and the bowl
is a canyon. Standardising the columns makes the bowl round, except as far as they are
correlated. So we walk in standardised units, and report in the user's.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from math import isfinite
from typing import Any

from pylinreg.book.eigenvalues import eigenvalues
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import precision
from pylinreg.exact.moments import Moments
from pylinreg.exact.units import Scaling
from pylinreg.fitting.descent.float_sums import quick_moments
from pylinreg.fitting.descent.gradients import slope_of, sums_gradient
from pylinreg.fitting.descent.losses import as_loss, squared_loss
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import Data, check_coefficients

_LARGEST = 1e140  # squares and their sums must stay within the range of floats


class Bowl:
    """A loss over standardised coefficients w.

    >>> from pylinreg.support.inputs import check_data
    >>> data = check_data([50, 80, 110, 140, 170], [150, 220, 310, 370, 460])
    >>> [round(Bowl(data, standardize=choice).condition) for choice in (False, True)]
    [107352, 1]
    """

    def __init__(
        self,
        data: Data,
        loss: Any = squared_loss,
        standardize: bool = True,
        start: Any = None,
    ) -> None:
        self.data = data
        self.loss = as_loss(loss)
        self.standardize = standardize
        self.slope = slope_of(self.loss)
        self.squared = self.loss.value is squared_loss.value
        encoder = data.X.encoder
        centre = standardize and encoder.intercept
        spread = "length" if standardize else None
        self.scaling = Scaling(quick_moments(data), centre, spread)
        self.G, self.c = _mean_products(self.scaling)
        curvatures = eigenvalues(self.G)
        self.flattest = min(curvatures)
        self.steepest = max(curvatures)
        if not self.steepest:
            raise SingularError("every column is 0; there is nothing to fit")
        start = [0] * len(self.G) if start is None else start
        self.original_start = check_coefficients(start, encoder, "start")
        self.start = Vector(self.scaling.from_original(self.original_start))
        self._latest = self.start, sums_gradient(self.G, self.c, self.start)
        self._anchor_at(self.start)
        self.first_height = self.height(self.start)
        if not isfinite(self.first_height):
            raise InputError("the loss overflows at the start; use smaller units for y")

    @property
    def condition(self) -> float:
        """Steepest over flattest; infinite if floats cannot tell the latter from 0."""
        solid = self.flattest > 1e-14 * self.steepest
        return self.steepest / self.flattest if solid else float("inf")

    @cached_property
    def exact_moments(self) -> Moments:
        """The sums with no rounding, for the rare question that needs them."""
        return Moments(self.data)

    @cached_property
    def X(self) -> Matrix:
        """The standardised rows, with a 1 for the intercept."""
        X, scaling = self.data.X, self.scaling
        columns = [scaling.standardized(j, x) for j, x in enumerate(X.columns)]
        ones = [[1.0] * len(X)] * X.encoder.intercept
        return Matrix(map(Vector, zip(*ones, *columns)))

    @cached_property
    def y(self) -> Vector:
        """The response, measured from its centre."""
        return Vector(self.scaling.standardized(-1, self.data.y))

    def gradient(self, w: Vector) -> Vector:
        """The squared loss's gradient. The step and the checks share one result."""
        if w is not self._latest[0]:
            self._latest = w, sums_gradient(self.G, self.c, w)
        return self._latest[1]

    def height(self, w: Vector) -> float:
        """The mean loss at w.

        The squared loss needs no rows. Its gradient changes evenly, so the climb from
        a known point is the step times the average of the gradients at its two ends.
        """
        if not self.squared:
            return self.loss.mean(self.y - self.X @ w)
        point, gradient, known = self._anchor
        height: float = known + (self.gradient(w) + gradient) @ (w - point) / 2
        if height < known / 1000 and isfinite(height):  # digits have cancelled
            return self._anchor_at(w)
        return height

    def _anchor_at(self, w: Vector) -> float:
        moments = self.scaling.moments
        coefficients = self.scaling.original(w)
        _, sse = moments.residual_sums(coefficients)
        if (
            sse < moments.spread_of_y / 1000
        ):  # too few of the quick sums' digits are left
            _, sse = self.exact_moments.residual_sums(coefficients)
        [height] = floats([sse / (2 * moments.rows)])
        self._anchor = w, self.gradient(w), height
        return height


def _mean_products(scaling: Scaling) -> tuple[Matrix, Vector]:
    """G and c, as floats."""
    moments = scaling.moments
    first = 0 if moments.encoder.intercept else 1
    with precision(30):
        products = scaling.products()[first:, first:]
    squares = [
        *map(Fraction, products.diagonal()),
        moments.matrix[-1, -1] / moments.rows,
    ]
    if any(square and not _LARGEST**-2 < square < _LARGEST**2 for square in squares):
        raise InputError(
            "descent works in floats, and needs values from 1e-140 to 1e140 in size; "
            "change the units of the data, or use ols()"
        )
    *G, c = (Vector(floats(row[:-1])) for row in products)
    return Matrix(G), c
