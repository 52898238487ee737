"""Exercises for lesson 7: likelihood and sigma.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import math  # noqa: F401


def log_likelihood(residuals: list[float], sigma: float) -> float:
    """The sum of the natural logarithms of the bell curve's heights.

    >>> round(log_likelihood([0, 1, 1, -1, 1], sigma=1), 4)
    -6.5947

    Take the logarithm on paper first. This height is too small for a float:

    >>> round(log_likelihood([100], sigma=2), 4)
    -1251.6121
    """
    raise NotImplementedError


def two_sigmas(residuals: list[float], coefficients: int) -> tuple[float, float]:
    """The likeliest sigma, and the one that allows for the coefficients fitted.

    >>> [round(s, 4) for s in two_sigmas([-0.4, 0.6, 0.6, -1.4, 0.6], coefficients=2)]
    [0.8, 1.0328]

    With many rows there is little to choose between them:

    >>> [round(s, 4) for s in two_sigmas([3, -3] * 50, coefficients=4)]
    [3.0, 3.0619]
    """
    raise NotImplementedError


def likeliest_centre(y: list[float], candidates: list[float]) -> float:
    """The likeliest candidate, if each y is it plus noise of density exp(-|r|) / 2.

    Normal noise would choose the mean, which is 22 here:

    >>> likeliest_centre([1, 2, 3, 4, 100], candidates=list(range(101)))
    3
    >>> likeliest_centre([5000, 10, 40], candidates=[10, 40, 1683, 5000])
    40
    """
    raise NotImplementedError
