"""Losses: what a wrong prediction costs.

So far the best fit has been the one with the least sum of squares. That was a choice.
A *loss* is any rule that turns one row's residual r into a cost, and fitting means
making the mean cost small. The rule decides what the fit cares about:

    squared (L2)    r² / 2    A miss of 10 costs as much as a hundred misses of 1, so
                              one wild row can drag the whole fit.
    absolute (L1)   |r|       A miss of 10 costs ten misses of 1.
    Huber           squared up to a distance δ, and straight beyond: smooth like the
                              first, and resistant like the second.

The digit in L2 and L1 is the power of r.

The mean of r² / 2 over n rows is the SSE over 2n, so it picks the same fit as least
squares. The half is there to cancel: the *slope* of that loss, its derivative, is r.

Think of the slope as the force with which a row pulls the fit toward itself. The best
fit is where the pulls balance. Predict one number for all the rows: under the squared
loss the residuals must add up to 0, which makes it the mean. Under the absolute loss
every row pulls with a force of 1, however far away it is, so as many rows must lie
above as below. That makes it the median.
"""

from __future__ import annotations

from collections.abc import Callable

from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Number, Vector

OfResidual = Callable[[Number], Number]  # a loss, or its slope


def squared_loss(r: Number) -> Number:
    """r² / 2. Twice the miss costs four times as much.

    >>> [squared_loss(r) for r in (-2, 1, 2, 4)]
    [2.0, 0.5, 2.0, 8.0]
    """
    return r * r / 2


def squared_slope(r: Number) -> Number:
    """r. Like a spring, a row pulls harder the further away it is.

    >>> [squared_slope(r) for r in (-2, 1, 100)]
    [-2, 1, 100]
    """
    return r


def absolute_loss(r: Number) -> Number:
    """|r|. Twice the miss costs twice as much.

    >>> [absolute_loss(r) for r in (-2, 1, 2, 4)]
    [2, 1, 2, 4]
    """
    return abs(r)


def absolute_slope(r: Number) -> Number:
    """The sign of r. At 0 the loss has a corner and no one slope, and we take 0.

    >>> [absolute_slope(r) for r in (-2, 0, 1, 100)]
    [-1, 0, 1, 1]
    """
    return 1 if r > 0 else -1 if r < 0 else 0


def huber_loss(r: Number, delta: Number = 1) -> Number:
    """r² / 2 up to δ, and from there straight on, at the slope δ that it has reached.

    >>> [huber_loss(r, delta=2) for r in (1, 2, 3, 4)]
    [0.5, 2.0, 4.0, 6.0]
    """
    if abs(r) <= delta:
        return squared_loss(r)
    return squared_loss(delta) + delta * (abs(r) - delta)


def huber_slope(r: Number, delta: Number = 1) -> Number:
    """r, but never more than δ either way. So δ is in the units of y.

    >>> [huber_slope(r, delta=2) for r in (-100, 1, 2, 100)]
    [-2, 1, 2, 2]
    """
    return r if abs(r) <= delta else delta * absolute_slope(r)


def mean_loss(
    X: Matrix, y: Vector, w: Vector, loss: OfResidual = squared_loss
) -> Number:
    """(1/n) Σ loss(rᵢ): how badly the coefficients w fit.

    With only a column of ones, w is one prediction for all the rows. The squared loss
    prefers the mean of these y, which is 4, and the absolute loss their median, 2:

    >>> X, y = Matrix([[1], [1], [1], [1]]), Vector([1, 2, 2, 11])
    >>> [mean_loss(X, y, Vector([guess])) for guess in (2, 4)]
    [10.25, 8.25]
    >>> [mean_loss(X, y, Vector([guess]), absolute_loss) for guess in (2, 4)]
    [2.5, 3.5]
    """
    return sum(loss(r) for r in residuals(X, y, w)) / len(y)
