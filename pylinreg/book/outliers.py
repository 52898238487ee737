"""Huber's regression: a fit that a few wild rows cannot drag far.

The normal equations say that Σ r x = 0, over the rows x and their residuals r. Each row
pulls in proportion to its residual, so one mistyped y can pull as hard as it likes.
Huber's loss caps the pull at a limit, δ, and its best fit has

    Σ (r, clipped to ±limit) x = 0

A clipped residual is r times a weight: 1 inside the limit, and limit / |r| beyond it.
So these are the normal equations of a *weighted* fit, Σ weight r x = 0. The weights
depend on the residuals, which depend on the fit, so we go round: fit, reweigh, and fit
again, until nothing changes. This is *iteratively reweighted least squares*.

The limit must suit the units of y, so it is k times the scale s of the noise. The usual
k is 1.345, which adds only 5% to the coefficients' variance if the noise is normal
after all.

This guards against a wild y. A row with a wild x still draws the fit to itself, and
then has a small residual and full weight: look at the leverages for those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import sqrt

from pylinreg.book.vector import Vector


def median_scale(r: Vector) -> float:
    """s = median |r| / 0.6745. Sigma would not do, since the wild rows inflate it.

    Half of all normal noise lies within 0.6745 σ of 0, so for that, s estimates σ.

    >>> round(median_scale(Vector([1, -2, 3, -4, 1000])), 2)  # 3 / 0.6745
    4.45
    """
    sizes, n = sorted(map(abs, r)), len(r)
    return float(sizes[(n - 1) // 2] + sizes[n // 2]) / 2 / 0.6745


def huber_weights(r: Vector, limit: float) -> Vector:
    """The weights that clip each residual to ±limit.

    >>> huber_weights(Vector([1, -2, 4, -20]), limit=2)
    Vector([1.0, 1.0, 0.5, 0.1])
    """
    return Vector([1.0 if abs(e) <= limit else limit / abs(e) for e in r])


def reweighting(
    refit: Callable[[Vector], Vector], r: Vector, k: float
) -> Iterator[Vector]:
    """The weights of each round, starting from the residuals r of least squares.

    `refit` gives the residuals of a fit with some weights. With only an intercept, that
    fit is a weighted mean, and here it moves from 22 back to the other four values:

    >>> y = Vector([1, 2, 3, 4, 100])
    >>> def refit(weights):
    ...     return y - weights @ y / sum(weights)
    >>> rounds = reweighting(refit, y - 22, k=1.345)
    >>> [round(100 - refit(next(rounds))[4], 1) for _ in range(6)]
    [13.6, 8.6, 5.9, 4.5, 3.7, 3.4]
    """
    while True:
        weights = huber_weights(r, k * median_scale(r))
        yield weights
        r = refit(weights)


def huber_sigma(r: Vector, weights: Vector, p: int) -> float:
    """What takes the place of sigma in V = s² (XᵀX)⁻¹, for a fit of p coefficients.

    The noise in the equations is that of the clipped residuals. But when the fit moves,
    only the share m of the rows that are inside the limit pull back any harder, so it
    must move 1 / m times as far. The last factor, Huber's correction for few rows, we
    take on trust.

    With no row clipped it is the usual sigma, here √(4 / 3):

    >>> round(huber_sigma(Vector([1, -1, 1, -1]), Vector([1, 1, 1, 1]), p=1), 4)
    1.1547
    """
    n = len(r)
    m = sum(weight == 1 for weight in weights) / n
    clipped = (weights * r).norm() / sqrt(n - p)
    return clipped / m * (1 + p * (1 - m) / ((n - 1) * m))
