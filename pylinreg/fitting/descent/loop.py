"""The three descents: check the input, and watch over a run of `book.descent`."""

from __future__ import annotations

from collections.abc import Callable

from pylinreg.fitting.descent.bowl import Bowl, check_flag
from pylinreg.fitting.descent.gradients import check_function
from pylinreg.fitting.descent.losses import Function, squared_loss
from pylinreg.fitting.descent.path import Epoch, Path
from pylinreg.fitting.descent.plan import (
    AnyGradient,
    Plan,
    Recording,
    RowsGradient,
    Schedule,
)
from pylinreg.fitting.descent.supervisor import Supervisor
from pylinreg.support.inputs import check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.values import check_choice, check_whole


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
    plan = Plan(
        bowl, batch_size, rate, epochs, tolerance, momentum, gradient, shuffle, replace
    )
    return Supervisor(plan, seed, by_step).follow(
        callback, check_flag(verbose, "verbose")
    )
