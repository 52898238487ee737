"""Standardising: putting every column in the same units.

A coefficient per square metre and one per room cannot be compared, and changing metres
to feet changes the first. Least squares does not care. But the next chapters will
penalise coefficients, and later walk them downhill, all by one rule, and that is only
fair if they are in the same units.

So measure each column from its mean m, in units of its *standard deviation* s, which is
the root of the mean squared distance from m:

    z = (x - m) / s

A fit to the z gives coefficients w. Multiplying out ȳ + Σ wⱼ (xⱼ - mⱼ) / sⱼ turns them
back into the original units:

    slope j = wⱼ / sⱼ,      intercept = ȳ - Σ mⱼ wⱼ / sⱼ

The means of the products of the z follow from the exact sums, without the rows. They
are the columns' *correlations*.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import dot
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact, floats
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.support.design import Column
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import Number

_ONE = Fraction(1)


def _root(square: Fraction) -> Fraction:
    """√square, as 1 over a short decimal, so that the slopes share a denominator."""
    with precision(25):
        return 1 / Fraction(1 / square_root(to_decimal(square or 1)))


class Scaling(Frozen):
    """A centre and a scale for each predictor, and a centre for y.

    `spread` is "deviation" for the standard deviation, "length" for the root mean
    square about the centre, or None to leave the units alone.

    >>> scaling = Scaling(Moments.of([10, 30], [1, 5]), centre=True, spread="deviation")
    >>> scaling.standardized(0, [10, 30])
    (-1.0, 1.0)
    >>> [float(b) for b in scaling.original([0, 2])]  # y = 3 + 2 z
    [-1.0, 0.2]
    """

    moments: Moments
    centres: tuple[Fraction, ...]  # y's comes last
    scales: tuple[Fraction, ...]  # y's comes last, and is 1
    constant: tuple[bool, ...]  # within the rounding of the inputs

    def __init__(self, moments: Moments, centre: bool, spread: str | None) -> None:
        n, *totals = moments.matrix[0]
        means = [total / n for total in totals]
        squares = [total / n for total in moments.matrix.diagonal()[1:]]
        scales, constant = [], []
        for mean, square, rounded in zip(means, squares, moments.rounded[1:]):
            variance = square - mean**2
            constant.append(variance <= (rounded * NOISE) ** 2 * square)
            about_mean = (centre or spread == "deviation") and not constant[-1]
            scales.append(_root(variance if about_mean else square) if spread else _ONE)
        self._set(moments=moments, centres=tuple(mean * centre for mean in means))
        self._set(scales=(*scales[:-1], _ONE), constant=tuple(constant))

    def standardized(self, j: int, column: Column) -> tuple[float, ...]:
        """Predictor j, or y for j = -1, in the new units."""
        ones = ExactColumn([1] * len(column))
        unit = 1 / self.scales[j]
        return combine([exact(column), ones], [unit, -self.centres[j] * unit]).floats()

    def products(self) -> Matrix:
        """The mean products of the new columns 1, z₁, ..., zₚ and y, as Decimals."""
        sums = self.moments.matrix
        centres, n = (Fraction(0), *self.centres), sums[0, 0]
        scales = [to_decimal(s) for s in (1, *self.scales)]
        lower = [
            [
                to_decimal(total / n - centres[i] * (centres[j] if j else 1))
                / (scales[i] * scales[j])
                for j, total in enumerate(row[: i + 1])
            ]
            for i, row in enumerate(sums)
        ]
        return Matrix.symmetric(lower)

    def original(self, w: Sequence[Number], kind: Any = Fraction) -> list[Number]:
        """Standardised coefficients in the original units, as Fractions or floats."""
        centres, scales = self._floats if kind is float else (self.centres, self.scales)
        first = int(self.moments.encoder.intercept)
        slopes = [kind(x) / s for x, s in zip(w[first:], scales)]
        if not first:
            return slopes
        return [centres[-1] + kind(w[0]) - dot(slopes, centres), *slopes]

    def from_original(self, coefficients: Sequence[Number]) -> tuple[float, ...]:
        """The reverse of `original`."""
        first = int(self.moments.encoder.intercept)
        b = list(map(Fraction, coefficients))
        level = b[0] + dot(b[first:], self.centres) - self.centres[-1]
        return floats([level] * first + [*map(mul, b[first:], self.scales)])

    @cached_property
    def _floats(self) -> tuple[Sequence[float], Sequence[float]]:
        return floats(self.centres), floats(self.scales)
