"""Learning rates: how long a step to take.

Batch descent can keep one rate for ever, because its gradient fades as it nears the
bottom. One row's gradient does not fade: even at the best fit, each row pulls toward
itself. At a constant rate, stochastic descent therefore never settles. It wanders in
a cloud whose excess loss is proportional to the rate.

So the rate must fall, but not too fast. Robbins and Monro found the conditions: the
rates should add up to infinity, so that any distance can be covered, while their
squares add up to something finite, so that the noise dies away. 1/t does both.

A *schedule* is any function from the number of finished epochs to a rate. Pass one as
`rate=`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_data, check_predictors
from pylinreg.support.values import check_number, check_positive, check_whole

Schedule = Callable[[int], float]


def decaying(rate: float, half_life: float = 10, power: float = 1) -> Schedule:
    """rate / (1 + epochs / half_life) ** power. Powers above 1/2, up to 1, settle.

    >>> [decaying(0.6, half_life=1)(epochs) for epochs in (0, 1, 3)]
    [0.6, 0.3, 0.15]
    """
    rate = check_positive(rate, "rate")
    power = check_positive(power, "power")
    return partial(_decay, rate, check_positive(half_life, "half_life"), power)


def _decay(rate: float, half_life: float, power: float, epochs: int) -> float:
    return float(rate * (1 + epochs / half_life) ** -power)


def as_schedule(rate: Any) -> Schedule:
    """Let a number stand for a constant rate.

    >>> as_schedule(0.1)(500)
    0.1
    """
    if callable(rate):
        return lambda epochs: check_positive(
            rate(epochs), "the schedule's rate", or_zero=True
        )
    constant = check_positive(rate, "rate")
    return lambda epochs: constant


def steepness(bowl: Bowl, batch_size: int, replace: bool = False) -> float:
    """The most curvature that any batch can show. Rates below 2 / this are stable.

    One row x curves the loss by x·x. A batch curves it by at most the mean of that
    over its rows, and by at most what all the rows together do, spread over fewer.

    >>> bowl = Bowl(check_data([-1, -1, 1, 1], [1, 2, 3, 4]))
    >>> round(steepness(bowl, 4), 10), steepness(bowl, 1)
    (1.0, 2.0)
    """
    n = len(bowl.data.y)
    if batch_size >= n and not replace:
        return float(bowl.steepest)
    curvatures: list[float] = sorted((x @ x for x in bowl.X), reverse=True)
    if replace:  # a batch could be one row, drawn again and again
        return curvatures[0]
    return float(min(sum(curvatures[:batch_size]), n * bowl.steepest) / batch_size)


def check_momentum(momentum: Any) -> float:
    """The share of each step that carries over to the next.

    >>> check_momentum(0.9)
    0.9
    """
    if not 0 <= check_number(momentum, "momentum") < 1:
        raise InputError(f"momentum must be at least 0 and below 1, not {momentum}")
    return float(momentum)


def largest_stable_rate(
    X: Any,
    *,
    batch_size: int | None = None,
    standardize: bool = True,
    intercept: bool = True,
) -> float:
    """The rate above which batch descent on the squared loss diverges.

    For smaller batches, it is the rate up to which no batch can overshoot. Half of
    it is a good rate to use. Raw units can make it tiny:

    >>> x = [50, 80, 110, 140, 170]
    >>> [round(largest_stable_rate(x, standardize=on), 6) for on in (True, False)]
    [2.0, 0.000144]
    """
    X = check_predictors(X)
    bowl = Bowl(
        check_data(X, [0] * len(X), intercept=intercept), standardize=standardize
    )
    size = len(X) if batch_size is None else check_whole(batch_size, "batch_size", 1)
    return 2 / steepness(bowl, len(X) % size or size)  # the last batch may be short
