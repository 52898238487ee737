"""Standardising by exact sums, with no rows. See `book.standardizing`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from pylinreg.book.matrix import Matrix
from pylinreg.book.standardizing import to_original, to_standardized
from pylinreg.exact.columns import NOISE, floats
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.support.frozen import Frozen
from pylinreg.support.progress import progress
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
            for i, row in enumerate(progress(sums, "column"))
        ]
        return Matrix.symmetric(lower)

    def original(self, w: Sequence[Number]) -> list[Fraction]:
        """Standardised coefficients in the original units."""
        skip = not self.moments.encoder.intercept
        level, *slopes = map(Fraction, [0] * skip + list(w))
        b = to_original([level + self.centres[-1], *slopes], self.centres, self.scales)
        return list(b)[skip:]

    def from_original(self, coefficients: Sequence[Number]) -> tuple[float, ...]:
        """The reverse of `original`."""
        skip = not self.moments.encoder.intercept
        level, *slopes = map(Fraction, [0] * skip + list(coefficients))
        b = [level - self.centres[-1], *slopes]
        return floats(to_standardized(b, self.centres, self.scales)[skip:])
