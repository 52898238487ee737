"""Choosing a learning rate by trying some.

With a fixed number of epochs, too small a rate does not arrive, and too large a one
wanders or diverges. Where no formula says what lies between, run each candidate on
part of the rows, and keep the one that best predicts the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf

from pylinreg.fitting.descent.gradients import check_function
from pylinreg.fitting.descent.loop import batch_descent
from pylinreg.fitting.descent.losses import Function
from pylinreg.fitting.descent.path import Epoch, Path
from pylinreg.fitting.descent.plan import AnyGradient
from pylinreg.fitting.validation import Choice, held_out, holdout, pooled
from pylinreg.support.errors import DivergenceError, InputError
from pylinreg.support.inputs import check_data
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.values import as_tuple, check_positive

_OWN = ("X", "y", "rates", "method", "test_share", "names", "missing")


def choose_rate(
    X: Predictors,
    y: Numbers,
    rates: Numbers = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    *,
    method: Callable[..., Path] = batch_descent,
    epochs: int = 50,
    test_share: float = 0.25,
    seed: int | None = 0,
    names: Names | None = None,
    missing: Missing = "raise",
    batch_size: int | None = None,
    tolerance: float | None = None,
    momentum: float | None = None,
    start: Numbers | None = None,
    loss: Function | None = None,
    gradient: AnyGradient | None = None,
    standardize: bool | None = None,
    shuffle: bool | None = None,
    replace: bool | None = None,
    callback: Callable[[Epoch], object] | None = None,
    verbose: bool | None = None,
    intercept: bool | None = None,
) -> Choice:
    """The mean squared error on held-out rows for each rate, and the best of them.

    `method` is one of the three descents, and is passed `epochs`, `seed`, and any
    options from `batch_size` on that are given.

    >>> from pylinreg import datasets
    >>> X, y, _ = datasets.linear()
    >>> choice = choose_rate(X, y, [0.01, 0.5, 5], epochs=20)
    >>> choice.best, choice.errors[2]
    (0.5, inf)
    """
    options = {k: v for k, v in locals().items() if k not in _OWN and v is not None}
    candidates = [check_positive(rate, "a rate") for rate in as_tuple(rates, "rates")]
    if not candidates or not callable(method):
        raise InputError("give some rates to try, and a method such as batch_descent")
    options.update(epochs=epochs, seed=seed)  # None means something for these
    check_function(method, "method", "X", "y", keywords=["rate", *options])
    data = check_data(X, y, names=names, missing=missing)
    split, errors = holdout(len(data.y), test_share, seed), []
    for rate in candidates:
        run = partial(method, rate=rate, **options)
        try:
            errors.append(pooled([held_out(run, data.X, data, split)]).error)
        except DivergenceError as error:
            errors.append(inf)
            if errors.count(inf) == len(candidates):
                error.args = (f"every rate diverged; {error}",)
                raise
    return Choice("rate", candidates, errors)
