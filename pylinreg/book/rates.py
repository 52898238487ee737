"""Rates: how long a step to take.

Plot the squared loss against the coefficients and you get a bowl. Its gradient is
G w - c, with G = XᵀX / n, and that is 0 at the bottom. So at w = bottom + d, the
gradient is G d. Along a direction that G only stretches, by its eigenvalue λ, a step of
rate × gradient therefore multiplies d by

    1 - rate λ

We call λ the bowl's *curvature* in that direction. The steepest one limits the rate:
above 2 / λ the factor is below -1, and each step lands further away than it began. The
flattest one sets the time. At a rate of 1 / steepest, it takes about steepest /
flattest steps to get three times closer, as (1 - 1/k)ᵏ is near 1/e. That ratio is the
*condition number*.

In raw units, with 2,000 square feet beside 3 rooms, it is in the millions, and the bowl
is a canyon. Standardising makes the bowl round, except as far as the columns are
correlated.

Batch descent can keep one rate for ever, because its gradient fades near the bottom.
One row's gradient does not. At a constant rate, stochastic descent wanders in a cloud
around the bottom, and the larger the rate, the larger the cloud. So the rate must fall,
but not too fast. Robbins and Monro found the conditions: the rates should add up to
infinity, so that any distance can be covered, while their squares add up to something
finite, so that the noise dies away. In epoch t, a rate of 1/t does both.
"""

from __future__ import annotations

from pylinreg.book.eigenvalues import eigenvalues
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number


def curvatures(G: Matrix) -> tuple[float, float]:
    """The flattest and the steepest. For x = -3 and 3, the condition number is 9:

    >>> X = Matrix([[1, -3], [1, 3]])
    >>> [round(value, 10) for value in curvatures(X.T @ X / 2)]
    [1.0, 9.0]
    """
    values = eigenvalues(G)
    return min(values), max(values)


def batch_curvature(X: Matrix, size: int) -> Number:
    """A curvature that no batch of `size` different rows can exceed.

    One row x curves its own loss by x·x: its G is x xᵀ, and (x xᵀ) x = (x·x) x. A
    batch's loss is the mean of its rows' losses, so it curves by at most the mean of
    theirs. Take the worst rows:

    >>> X = Matrix([[1, 0], [1, 1], [1, 3]])  # x·x is 1, 2 and 10
    >>> batch_curvature(X, 1), batch_curvature(X, 2)
    (10.0, 6.0)
    """
    return sum(sorted([x @ x for x in X])[-size:]) / size


def rate_limit(curvature: Number) -> Number:
    """2 / λ, where a step lands as far beyond the bottom as it began before it.

    Half of it, 1 / λ, lands on the bottom, and is a good rate to use.

    >>> from pylinreg.book.descent import batch_descent
    >>> from pylinreg.book.vector import Vector
    >>> X, y = Matrix([[2]]), Vector([6])  # λ is 4, and the bottom is at w = 3
    >>> list(batch_descent(X, y, Vector([0]), [rate_limit(4)] * 3))
    [Vector([6.0]), Vector([0.0]), Vector([6.0])]
    """
    return 2 / curvature


def decayed_rate(rate: Number, half_life: Number, power: Number, epochs: int) -> Number:
    """rate × (1 + epochs / half_life) ** -power: the rate after so many epochs.

    Powers above 1/2, up to 1, meet both conditions. At 1, `half_life` halves the rate.

    >>> [decayed_rate(0.6, half_life=1, power=1, epochs=t) for t in (0, 1, 3)]
    [0.6, 0.3, 0.15]
    """
    return rate * (1 + epochs / half_life) ** -power
