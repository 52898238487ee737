"""Exercises for lesson 10: curves and overfitting.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import pylinreg as plr  # noqa: F401


def powers(x: list[float], degree: int) -> list[list[float]]:
    """A row for each x, holding x, x², and so on up to the degree.

    >>> [[float(v) for v in row] for row in powers([2, 3], 3)]
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> plr.ols(powers([0, 1, 2, 3], 3), [0, 2, 1, 3]).coefficients
    (0.0, 5.5, -4.5, 1.0)
    """
    raise NotImplementedError


def left_out_error(x: list[float], y: list[float], degree: int) -> float:
    """The mean squared miss, when each row is predicted by a fit to all the others.

    Use plr.ols, and the fit's `predict`, which takes a list of rows.

    >>> round(left_out_error([0, 1, 2], [0, 0, 2], degree=1), 6)  # misses 2, -1, 2
    3.0
    >>> x, y, _ = plr.datasets.curved(rows=30)  # synthetic
    >>> [round(left_out_error(x, y, degree), 2) for degree in (1, 3, 7)]
    [1.5, 0.33, 31.57]
    """
    raise NotImplementedError


def ridge_slope(x: list[float], y: list[float], penalty: float) -> float:
    """The b that makes SSE / 2n + penalty * b² / 2 least. The intercept goes free.

    The line still passes through the point of the means, so each residual is dy - b dx.

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> [round(ridge_slope(x, y, penalty), 6) for penalty in (0, 2, 18)]
    [1.0, 0.5, 0.1]
    >>> round(ridge_slope([0, 1, 2, 5], [9, 6, 6, 3], penalty=1.5), 6)
    -0.75
    """
    raise NotImplementedError
