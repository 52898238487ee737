"""Exercises for lesson 9: checking the model.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import pylinreg as plr  # noqa: F401


def r_squared(y: list[float], residuals: list[float]) -> float:
    """The share of the SSE that a fit removes, compared with predicting the mean.

    >>> round(r_squared([2, 4, 5, 4, 7], [-0.4, 0.6, 0.6, -1.4, 0.6]), 4)
    0.7576
    >>> r_squared([4, 1, 0, 1, 4], [2, -1, -2, -1, 2])
    0.0
    """
    raise NotImplementedError


def leverage(x: list[float], i: int) -> float:
    """How far the fitted line rises at x[i] when y[i] rises by 1. Use plr.fit_line.

    Start from any y that you like: the answer depends on x alone.

    >>> [round(leverage([1, 2, 3, 4, 5], i), 6) for i in range(5)]
    [0.6, 0.3, 0.2, 0.3, 0.6]
    >>> round(leverage([8, 8, 8, 19], 3), 6)
    1.0
    """
    raise NotImplementedError


def most_influential(x: list[float], y: list[float]) -> int:
    """The row, counted from 1, without which the slope changes most.

    You may use plr.fit_line.

    >>> sets = plr.datasets.anscombe()
    >>> most_influential(sets["x3"], sets["y3"])
    3

    It need not be the row with the largest residual, which here is row 4:

    >>> most_influential([1, 2, 3, 4, 12], [1, 2, 3, 4, 0])
    5
    """
    raise NotImplementedError
