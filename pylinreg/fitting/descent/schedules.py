"""Rates that the caller can ask for. See `book.rates`."""

from __future__ import annotations

from functools import partial

from pylinreg.book.rates import decayed_rate, rate_limit
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.plan import Schedule as Schedule
from pylinreg.support.inputs import check_data, check_predictors
from pylinreg.support.kinds import Predictors
from pylinreg.support.values import check_positive, check_whole


def decaying(rate: float, half_life: float = 10, power: float = 1) -> Schedule:
    """rate / (1 + epochs / half_life) ** power. Powers above 1/2, up to 1, settle.

    It is a *schedule*: a function from the number of finished epochs to a rate. Any
    such function can be given as `rate=`.

    >>> [decaying(0.6, half_life=1)(epochs) for epochs in (0, 1, 3)]
    [0.6, 0.3, 0.15]
    """
    rate, power = check_positive(rate, "rate"), check_positive(power, "power")
    return partial(decayed_rate, rate, check_positive(half_life, "half_life"), power)


def largest_stable_rate(
    X: Predictors,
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
    design = check_predictors(X)
    n = len(design)
    data = check_data(design, [0] * n, intercept=intercept)
    size = n if batch_size is None else check_whole(batch_size, "batch_size", 1)
    shortest = n % size or size  # the last batch may be short
    return float(rate_limit(Bowl(data, standardize=standardize).steepness(shortest)))
