"""The three descents: check the options, and hand them to the supervisor."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pylinreg.book.descent import Gradient
from pylinreg.book.gradients import row_gradient
from pylinreg.fitting.descent.autopilot import budget, nudged_gradient
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.descent.gradients import FORMS, as_gradient, check_function
from pylinreg.fitting.descent.losses import Function, slope_of, squared_loss
from pylinreg.fitting.descent.path import Epoch, Path
from pylinreg.fitting.descent.plan import (
    MAX_EPOCHS,
    AnyGradient,
    Plan,
    Recording,
    RowsGradient,
    Schedule,
)
from pylinreg.fitting.descent.supervisor import Supervisor
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.values import (
    check_choice,
    check_flag,
    check_number,
    check_positive,
    check_whole,
)


def batch_descent(
    X: Predictors,
    y: Numbers,
    *,
    rate: float | Schedule | None = None,
    epochs: int | None = None,
    tolerance: float | None = None,
    momentum: float = 0.0,
    start: Numbers | None = None,
    loss: Function = squared_loss,
    gradient: AnyGradient | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    replace: bool = False,
    seed: int | None = 0,
    record: Recording = "epoch",
    callback: Callable[[Epoch], object] | None = None,
    verbose: bool = False,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Path:
    """Step by the gradient over all the rows. Options as in `minibatch_descent`.

    The exact answer here is 59/3 and 77/30:

    >>> path = batch_descent([50, 80, 110, 140, 170], [150, 220, 310, 370, 460])
    >>> [round(w, 5) for w in path.coefficients], path.converged
    ([19.66667, 2.56667], True)

    The absolute loss ignores a wild row that drags the squared loss:

    >>> from pylinreg import absolute_loss
    >>> x, y = [1, 2, 3, 4, 5], [1, 2, 3, 4, 100]
    >>> for loss in (squared_loss, absolute_loss):
    ...     print(round(batch_descent(x, y, loss=loss).coefficients[1], 2))
    20.0
    1.0
    """
    return minibatch_descent(batch_size=None, **locals())


def stochastic_descent(
    X: Predictors,
    y: Numbers,
    *,
    rate: float | Schedule | None = None,
    epochs: int | None = None,
    tolerance: float | None = None,
    momentum: float = 0.0,
    start: Numbers | None = None,
    loss: Function = squared_loss,
    gradient: RowsGradient | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    replace: bool = False,
    seed: int | None = 0,
    record: Recording = "epoch",
    callback: Callable[[Epoch], object] | None = None,
    verbose: bool = False,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Path:
    """Step after every single row. Options as in `minibatch_descent`.

    By hand: the first row moves w from (0, 0) by 0.1 × 3 × (1, 1). The second is then
    missed by 5 - 0.9, and moves w by 0.1 × 4.1 × (1, 2).

    >>> path = stochastic_descent(
    ...     [1, 2], [3, 5], rate=0.1, epochs=1, shuffle=False, standardize=False
    ... )
    >>> [round(w, 10) for w in path.coefficients]
    [0.71, 1.12]
    """
    return minibatch_descent(batch_size=1, **locals())


def minibatch_descent(
    X: Predictors,
    y: Numbers,
    batch_size: int | None = 32,
    *,
    rate: float | Schedule | None = None,
    epochs: int | None = None,
    tolerance: float | None = None,
    momentum: float = 0.0,
    start: Numbers | None = None,
    loss: Function = squared_loss,
    gradient: AnyGradient | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    replace: bool = False,
    seed: int | None = 0,
    record: Recording = "epoch",
    callback: Callable[[Epoch], object] | None = None,
    verbose: bool = False,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Path:
    """Step after every `batch_size` rows; the last batch of an epoch may be shorter.

    rate        a number or a schedule. By default it is worked out from the data.
    epochs      the most to run. By default, run until converged or raise an error.
    tolerance   how near the optimum counts as converged; 0 runs every epoch.
    start       the coefficients to start from, in the original units. By default 0.
    gradient    "loops", "matrix", "numerical", or your own function f(X, y, w). That
                is given each batch as a Matrix and a Vector, as the descent sees them:
                standardised, and with the intercept's column of ones. Batch descent on
                the squared loss takes the shortcut "sums" by default.
    shuffle     take the rows in a new order each epoch, as chosen by `seed`.
    replace     draw each row at random instead, so that some come up twice.
    record      "step" keeps every update, up to 100,000, and not only each "epoch".
    callback    a function that is shown each `Epoch`.
    verbose     report progress on standard error.

    >>> from pylinreg import datasets
    >>> X, y, truth = datasets.linear(rows=500, coefficients=[1, 2, 3])
    >>> path = minibatch_descent(X, y, batch_size=16)
    >>> [round(w) for w in path.coefficients], path.converged
    ([1, 2, 3], True)
    """
    data = check_data(X, y, intercept=intercept, names=names, missing=missing)
    by_step = check_choice(record, "record", ["epoch", "step"]) == "step"
    seed = None if seed is None else check_whole(seed, "seed", 0)
    if callback is not None:
        check_function(callback, "callback", "epoch")
    bowl = Bowl(data, loss, standardize, start)
    n = len(data.y)
    size = n if batch_size is None else min(n, check_whole(batch_size, "batch_size", 1))
    shuffle, replace = check_flag(shuffle, "shuffle"), check_flag(replace, "replace")
    noisy = size < n or replace
    if tolerance is not None:
        tolerance = check_positive(tolerance, "tolerance", or_zero=True)
    if tolerance == 0 and epochs is None:
        raise InputError("tolerance=0 runs every epoch, so say how many: epochs=")
    if not 0 <= check_number(momentum, "momentum") < 1:
        raise InputError(f"momentum must be at least 0 and below 1, not {momentum}")
    plan = Plan(
        bowl,
        size,
        noisy,
        tolerance or (1e-7 if bowl.squared and not noisy else 1e-3),
        gradient=_gradient_name(gradient, bowl, size, noisy),
        schedule=None if rate is None else _as_schedule(rate),
        momentum=float(momentum),
        shuffle=shuffle,
        replace=replace,
        stops_early=tolerance != 0,
        must_converge=epochs is None,
    )
    if epochs is None:
        epochs = budget(plan, usual=rate is None and tolerance is None)
    plan = plan._replace(epochs=check_whole(epochs, "epochs", 0, MAX_EPOCHS))
    run = Supervisor(plan, _gradient(plan, gradient), seed, by_step)
    return run.follow(callback, check_flag(verbose, "verbose"))


def _as_schedule(rate: float | Schedule) -> Schedule:
    if callable(rate):
        check_function(rate, "rate", "epochs")
        return lambda t: check_positive(rate(t), "the schedule's rate", or_zero=True)
    constant = check_positive(rate, "rate")
    return lambda t: constant


def _gradient_name(given: object, bowl: Bowl, size: int, noisy: bool) -> str:
    shortcut = bowl.squared and not noisy
    if given is None:
        return "sums" if shortcut else "row" if noisy and size == 1 else "matrix"
    if callable(given):
        check_function(given, "gradient", "X", "y", "w")
        return "custom"
    name = check_choice(given, "gradient", [*FORMS, "numerical", "sums"])
    if name == "sums" and not shortcut:
        raise InputError(
            'gradient="sums" serves only batch descent on the squared loss; '
            'use "matrix" or "loops"'
        )
    return name


def _gradient(plan: Plan, given: Any) -> Gradient:
    bowl = plan.bowl
    if plan.gradient == "custom":
        return lambda X, y, w: as_gradient(given(X, y, w), len(w))
    if plan.gradient == "numerical":
        return partial(nudged_gradient, plan)
    if plan.gradient == "sums":
        return lambda G, c, w: bowl.gradient(w)
    form: Any = row_gradient if plan.gradient == "row" else FORMS[given or "matrix"]
    return form if bowl.squared else partial(form, slope=slope_of(bowl.loss))
