"""Exercises for lesson 11: correlation and shadows.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import math  # noqa: F401


def correlation(x: list[float], y: list[float]) -> float:
    """r: the cosine of the angle between dx and dy.

    >>> round(correlation([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.8704
    >>> round(correlation([0, 1, 2, 5], [9, 6, 6, 3]), 4)
    -0.9449
    """
    raise NotImplementedError


def second_score(first: float, mean: float, r: float) -> float:
    """The score to expect on a second test, given the score on the first.

    The two tests have the same mean and the same spread, and their correlation is r.

    >>> round(second_score(90, mean=60, r=0.5), 6)
    75.0
    >>> round(second_score(40, mean=60, r=0.75), 6)
    45.0
    """
    raise NotImplementedError


def shadow(y: list[float], x: list[float]) -> list[float]:
    """The projection of y on x: the multiple of x that is nearest to y.

    What is left of y must be at right angles to x.

    >>> [round(value, 6) for value in shadow([3, 1], [1, 1])]
    [2.0, 2.0]
    >>> [round(value, 6) for value in shadow([3, 5], [1, 2])]
    [2.6, 5.2]
    """
    raise NotImplementedError
