"""Losses: what a wrong prediction costs.

A loss turns one row's residual r = y - prediction into a cost, and fitting means
making the *mean* cost small. The choice decides what the fit cares about:

    squared (L2)    r² / 2    A miss of 10 costs as much as a hundred misses of 1, so
                              one wild row can drag the whole fit. It aims at the mean.
    absolute (L1)   |r|       A miss of 10 costs ten misses of 1. It aims at the median.
    Huber           squared up to a distance δ, and straight beyond: smooth like the
                              first, and resistant like the second.

The half in r² / 2 is there to cancel: the slope of that loss is just r. Think of the
slope as the force with which a row pulls on the fit. Under the absolute loss every
row pulls with a force of 1, however far away it is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from operator import pos
from typing import Any

from pylinreg.exact.columns import combine, exact
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.inputs import check_coefficients, check_data
from pylinreg.support.values import check_number, check_positive

Function = Callable[[float], float]


class Loss(Frozen):
    """A cost for each residual, and its `slope` if you know it.

    Descent expects a loss that is convex (bowl-shaped), and lowest at 0. This one
    makes a guess that is too low cost nine times what one too high does:

    >>> cautious = Loss(lambda r: 0.9 * r if r > 0 else -0.1 * r)
    >>> cautious(10), cautious(-10), cautious.mean([10, -10])
    (9.0, 1.0, 5.0)
    """

    value: Function
    slope: Function | None
    name: str

    def __init__(
        self, value: Function, slope: Function | None = None, name: str = "custom"
    ) -> None:
        self._set(value=value, slope=slope, name=name)

    def __call__(self, residual: float) -> float:
        return self.value(residual)

    def mean(self, residuals: Sequence[float]) -> float:
        """The average cost over some rows."""
        try:
            return sum(map(self.value, residuals)) / len(residuals)
        except OverflowError:  # from ** or exp
            return inf

    def __repr__(self) -> str:
        return f"<{self.name} loss>"


def _half_square(r: float) -> float:
    return r * r / 2


def _sign(r: float) -> float:
    return (r > 0) - (r < 0)


def _huber(delta: float, r: float) -> float:
    return r * r / 2 if -delta <= r <= delta else delta * (abs(r) - delta / 2)


def _clip(delta: float, r: float) -> float:
    return r if -delta <= r <= delta else delta * _sign(r)


def huber(delta: float) -> Loss:
    """The Huber loss that turns straight at `delta`, in the units of y.

    >>> [huber(2)(r) for r in (1, 2, 3, 4)]
    [0.5, 2.0, 4.0, 6.0]
    """
    delta = check_positive(delta, "delta")
    return Loss(partial(_huber, delta), partial(_clip, delta), "Huber")


squared_loss = Loss(_half_square, pos, "squared")  # pos(r) is +r
absolute_loss = Loss(abs, _sign, "absolute")
huber_loss = huber(1)


def as_loss(loss: Any) -> Loss:
    """Let a plain function of the residual stand for a loss.

    >>> as_loss(abs)
    <custom loss>
    """
    try:
        for r in (-1.0, 0.0, 1.0):
            check_number(loss(r), f"the loss of a residual of {r}")
    except TypeError:
        raise InputError(
            "a loss is a function of one number, the residual, such as absolute_loss"
        ) from None
    return loss if isinstance(loss, Loss) else Loss(loss)


def mean_loss(
    X: Any,
    y: Any,
    coefficients: Any,
    loss: Any = squared_loss,
    *,
    intercept: bool = True,
) -> float:
    """How badly some coefficients fit: the mean cost of their residuals.

    The line y = x misses these points by 0, 0 and 6:

    >>> for loss in (squared_loss, absolute_loss):
    ...     print(mean_loss([1, 2, 3], [1, 2, 9], [0, 1], loss))
    6.0
    2.0
    """
    data = check_data(X, y, intercept=intercept)
    w = check_coefficients(coefficients, data.X.encoder)
    predictions = combine(data.X.exact_columns(), w)
    return as_loss(loss).mean(combine([exact(data.y), predictions], [1, -1]).floats())
