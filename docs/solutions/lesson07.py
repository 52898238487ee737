"""Worked solutions for lesson 7: likelihood and sigma."""

import math


def log_likelihood(residuals: list[float], sigma: float) -> float:
    """The sum of the natural logarithms of the bell curve's heights.

    >>> round(log_likelihood([0, 1, 1, -1, 1], sigma=1), 4)
    -6.5947

    Take the logarithm on paper first. This height is too small for a float:

    >>> round(log_likelihood([100], sigma=2), 4)
    -1251.6121
    """
    log_peak = -math.log(sigma * math.sqrt(2 * math.pi))
    return sum(log_peak - r * r / (2 * sigma * sigma) for r in residuals)


def two_sigmas(residuals: list[float], coefficients: int) -> tuple[float, float]:
    """The likeliest sigma, and the one that allows for the coefficients fitted.

    >>> [round(s, 4) for s in two_sigmas([-0.4, 0.6, 0.6, -1.4, 0.6], coefficients=2)]
    [0.8, 1.0328]

    With many rows there is little to choose between them:

    >>> [round(s, 4) for s in two_sigmas([3, -3] * 50, coefficients=4)]
    [3.0, 3.0619]
    """
    sse, n = sum(r * r for r in residuals), len(residuals)
    return math.sqrt(sse / n), math.sqrt(sse / (n - coefficients))


def likeliest_centre(y: list[float], candidates: list[float]) -> float:
    """The likeliest candidate, if each y is it plus noise of density exp(-|r|) / 2.

    Normal noise would choose the mean, which is 22 here:

    >>> likeliest_centre([1, 2, 3, 4, 100], candidates=list(range(101)))
    3
    >>> likeliest_centre([5000, 10, 40], candidates=[10, 40, 1683, 5000])
    40
    """
    # The log-likelihood is -Σ |r| - n log 2, so this noise leads to the absolute loss.
    return min(candidates, key=lambda centre: sum(abs(yi - centre) for yi in y))
