"""Exercises for lesson 12: confounding, interactions and the F test.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import pylinreg as plr  # noqa: F401


def confounded_slope(x: list[float], z: list[float], b: float, c: float) -> float:
    """The slope of y on x alone, when in truth y = b x + c z. Use plr.fit_line.

    >>> round(confounded_slope([1, 2, 3, 4], [0, 0, 1, 1], b=1, c=-5), 6)
    -1.0

    If z does not move with x, leaving it out does no harm:

    >>> round(confounded_slope([1, 2, 3, 4], [0, 1, 1, 0], b=1, c=-5), 6)
    1.0
    """
    raise NotImplementedError


def two_lines(a: float, b: float, c: float, d: float) -> list[tuple[float, float]]:
    """The intercept and slope of a + b x + c g + d x g, where g is 0 and where it is 1.

    >>> [[float(w) for w in line] for line in two_lines(1, 2, 3, -1)]
    [[1.0, 2.0], [4.0, 1.0]]
    """
    raise NotImplementedError


def f_statistic(smaller: float, larger: float, added: int, n: int, p: int) -> float:
    """F, from the SSE of a smaller model and the SSE of a larger one, on n rows.

    The larger model has p coefficients, of which the smaller lacks `added`.

    >>> round(f_statistic(13.2, 3.2, added=1, n=5, p=2), 6)  # lesson 8's t, squared
    9.375
    >>> round(f_statistic(100, 40, added=3, n=25, p=5), 6)
    10.0
    """
    raise NotImplementedError
