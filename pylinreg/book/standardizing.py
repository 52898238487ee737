"""Standardising: putting every column in the same units.

A coefficient per square metre and one per room cannot be compared, and changing metres
to feet changes the first. Least squares does not care. But descent moves all the
coefficients at one rate, and a rate that is safe for areas in the thousands hardly
moves the coefficient of the rooms.

So measure each column from its mean m, in units of its own *standard deviation* s (not
the noise's), which is the root of the mean squared distance from m:

    z = (x - m) / s

Every z has a mean of 0 and a mean square of 1, whatever x was measured in. We call m
the column's *centre* and s its *scale*. A fit to the z has coefficients w, and predicts

    w₀ + Σ wⱼ (xⱼ - mⱼ) / sⱼ

Multiplying out gives the coefficients b of the same fit in the original units:

    bⱼ = wⱼ / sⱼ,      b₀ = w₀ - Σ bⱼ mⱼ

A model with no intercept has no b₀ to take up the shift. Its columns are only divided,
each by its root mean square.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from pylinreg.book.vector import Number, Vector, dot


def root_mean_square(x: Vector) -> float:
    """√(Σ x² / n): the size of a typical entry. Of the deviations x - m, it is s.

    >>> x = Vector([3, 9, 11, 17])
    >>> root_mean_square(x - x.mean())  # of -7, -1, 1 and 7
    5.0
    """
    return sqrt(x @ x / len(x))


def standardized(x: Vector, m: Number, s: Number) -> Vector:
    """z = (x - m) / s.

    >>> standardized(Vector([3, 9, 11, 17]), m=10, s=5)
    Vector([-1.4, -0.2, 0.2, 1.4])
    >>> standardized(Vector([300, 900, 1100, 1700]), m=1000, s=500)  # in centimetres
    Vector([-1.4, -0.2, 0.2, 1.4])
    """
    return Vector([(value - m) / s for value in x])


def to_original(
    w: Sequence[Number], m: Sequence[Number], s: Sequence[Number]
) -> Vector:
    """b from w, intercept first, given each predictor's centre and scale.

    With z = (x - 10) / 5, the line 3 + 10 z is -17 + 2 x:

    >>> to_original([3, 10], m=[10], s=[5])
    Vector([-17.0, 2.0])
    """
    slopes = [wj / sj for wj, sj in zip(w[1:], s)]
    return Vector([w[0] - dot(slopes, m)] + slopes)


def to_standardized(
    b: Sequence[Number], m: Sequence[Number], s: Sequence[Number]
) -> Vector:
    """w from b: the way back. w₀ is the prediction at the centres.

    >>> to_standardized([-17, 2], m=[10], s=[5])
    Vector([3, 10])
    """
    slopes = [bj * sj for bj, sj in zip(b[1:], s)]
    return Vector([b[0] + dot(b[1:], m)] + slopes)
