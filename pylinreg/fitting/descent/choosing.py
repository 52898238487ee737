"""Choosing a learning rate by trying some.

With a fixed number of epochs, too small a rate does not arrive, and too large a one
wanders or diverges. Where no formula says what lies between, run each candidate on
part of the rows, and keep the one that best predicts the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from pylinreg.fitting.descent.loop import batch_descent
from pylinreg.fitting.validation import Choice, held_out, holdout, pooled
from pylinreg.support.errors import DivergenceError, InputError
from pylinreg.support.inputs import check_data
from pylinreg.support.values import as_tuple, check_positive


def choose_rate(
    X: Any,
    y: Any,
    rates: Any = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    *,
    method: Callable[..., Any] = batch_descent,
    epochs: int = 50,
    test_share: float = 0.25,
    seed: int | None = 0,
    missing: str = "raise",
    **options: Any,
) -> Choice:
    """The mean squared error on held-out rows for each rate, and the best of them.

    `method` is one of the three descents, and is passed the other options.

    >>> from pylinreg import datasets
    >>> X, y, _ = datasets.linear()
    >>> choice = choose_rate(X, y, [0.01, 0.5, 5], epochs=20)
    >>> choice.best, choice.errors[2]
    (0.5, inf)
    """
    candidates = [check_positive(rate, "a rate") for rate in as_tuple(rates, "rates")]
    if not candidates or not callable(method):
        raise InputError("give some rates to try, and a method such as batch_descent")
    data = check_data(X, y, names=options.pop("names", None), missing=missing)
    split, errors = holdout(len(data.y), test_share, seed), []
    for rate in candidates:
        run = partial(method, rate=rate, epochs=epochs, seed=seed, **options)
        try:
            errors.append(pooled([held_out(run, data.X, data, split)]).error)
        except DivergenceError as error:
            errors.append(inf)
            if errors.count(inf) == len(candidates):
                raise DivergenceError(f"every rate diverged; {error}") from None
    return Choice("rate", candidates, errors)
