"""Exercises for lesson 8: tests and intervals.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import itertools  # noqa: F401
import math  # noqa: F401

import pylinreg as plr  # noqa: F401


def slope_error(x: list[float], y: list[float]) -> float:
    """The standard error of the slope. You may use plr.fit_line.

    >>> round(slope_error([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.3266
    >>> cars = plr.datasets.cars()
    >>> round(slope_error(cars["speed"], cars["distance"]), 4)
    0.4155
    """
    raise NotImplementedError


def interval(
    estimate: float, error: float, freedom: int, level: float
) -> tuple[float, float]:
    """The confidence interval, from a standard error and its degrees of freedom.

    plr.StudentT(freedom).inv_sf(area) is the t that has that area to its right.

    >>> [round(end, 2) for end in interval(1, 0.3266, freedom=3, level=0.95)]
    [-0.04, 2.04]
    >>> [round(end, 2) for end in interval(3.9324, 0.4155, freedom=48, level=0.99)]
    [2.82, 5.05]
    """
    raise NotImplementedError


def shuffle_p_value(x: list[float], y: list[float]) -> float:
    """The share of y's orderings whose slope is at least as far from 0 as the real one.

    If x has nothing to do with y, every ordering was as likely as the one that we got.
    itertools.permutations(y) lists them, the real one included. Use plr.fit_line.

    >>> round(shuffle_p_value([1, 2, 3], [1, 2, 4]), 4)  # 2 of 6
    0.3333
    >>> round(shuffle_p_value([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.0667
    """
    raise NotImplementedError
