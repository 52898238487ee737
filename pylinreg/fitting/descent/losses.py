"""Losses as objects that know their slope and their name. See `book.losses`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from math import inf

from pylinreg.book import losses as book
from pylinreg.exact.columns import combine, exact, floats
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.inputs import check_coefficients, check_data
from pylinreg.support.kinds import Numbers, Predictors
from pylinreg.support.values import (
    as_tuple,
    check_number,
    check_numbers,
    check_positive,
)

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
    delta: float | None = None  # of a Huber loss

    def __init__(
        self, value: Function, slope: Function | None = None, name: str = "custom"
    ) -> None:
        if not (callable(value) and (slope is None or callable(slope))):
            raise _not_a_function()
        self._set(value=value, slope=slope, name=str(name))

    def __call__(self, residual: float) -> float:
        return self.value(residual)

    def mean(self, residuals: Iterable[float]) -> float:
        """The average cost over some rows."""
        residuals = as_tuple(residuals, "residuals")
        if not residuals:
            raise InputError("there are no residuals; give at least one")
        try:
            return sum(map(self.value, residuals)) / len(residuals)
        except OverflowError:  # from ** or exp
            return inf
        except TypeError:
            check_numbers(residuals, "a residual")
            raise

    def __repr__(self) -> str:
        return f"<{self.name} loss>"


def _not_a_function() -> InputError:
    return InputError(
        "a loss is a function of one number, the residual, such as absolute_loss; "
        "so is its slope"
    )


def huber(delta: float) -> Loss:
    """The Huber loss that turns straight at `delta`, in the units of y.

    To have delta estimated from the data, use `huber_regression`.

    >>> [huber(2)(r) for r in (1, 2, 3, 4)]
    [0.5, 2.0, 4.0, 6.0]
    """
    delta = check_positive(delta, "delta")
    value, slope = (
        partial(f, delta=delta) for f in (book.huber_loss, book.huber_slope)
    )
    return Loss(value, slope, "Huber").copy_with(delta=delta)


squared_loss = Loss(book.squared_loss, book.squared_slope, "squared")
absolute_loss = Loss(book.absolute_loss, book.absolute_slope, "absolute")
huber_loss = huber(1)


def as_loss(loss: Function) -> Loss:
    """A checked Loss. A plain function of the residual may stand for one."""
    loss = loss if isinstance(loss, Loss) else Loss(loss)
    try:
        for r in (-1.0, 0.0, 1.0):
            check_number(loss(r), f"the loss of a residual of {r}")
            if loss.slope and r:
                check_number(loss.slope(r), f"the slope at a residual of {r}")
    except TypeError:
        raise _not_a_function() from None
    return loss


def slope_of(loss: Loss) -> Function:
    """The loss's own slope, or a central difference if it has none."""

    def estimate(r: float) -> float:
        h = 6e-6 * (abs(r) or 1e-3)
        return (loss.value(r + h) - loss.value(r - h)) / (2 * h)

    return loss.slope or estimate


def mean_loss(
    X: Predictors,
    y: Numbers,
    coefficients: Numbers,
    loss: Function = squared_loss,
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
    predictions = combine(data.X.exact_columns(), w)  # exact, for large offsets
    return as_loss(loss).mean(floats(combine([exact(data.y), predictions], [1, -1])))
