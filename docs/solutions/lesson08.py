"""Worked solutions for lesson 8: tests and intervals."""

import itertools
import math

import pylinreg as plr


def slope_error(x: list[float], y: list[float]) -> float:
    """The standard error of the slope. You may use plr.fit_line.

    >>> round(slope_error([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.3266
    >>> cars = plr.datasets.cars()
    >>> round(slope_error(cars["speed"], cars["distance"]), 4)
    0.4155
    """
    a, b = plr.fit_line(x, y)
    sse = sum((yi - a - b * xi) ** 2 for xi, yi in zip(x, y))
    sigma, mean = math.sqrt(sse / (len(x) - 2)), sum(x) / len(x)
    return sigma / math.sqrt(sum((xi - mean) ** 2 for xi in x))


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
    reach = error * plr.StudentT(freedom).inv_sf((1 - level) / 2)  # half in each tail
    return estimate - reach, estimate + reach


def shuffle_p_value(x: list[float], y: list[float]) -> float:
    """The share of y's orderings whose slope is at least as far from 0 as the real one.

    If x has nothing to do with y, every ordering was as likely as the one that we got.
    itertools.permutations(y) lists them, the real one included. Use plr.fit_line.

    >>> round(shuffle_p_value([1, 2, 3], [1, 2, 4]), 4)  # 2 of 6
    0.3333
    >>> round(shuffle_p_value([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.0667
    """
    real = abs(plr.fit_line(x, y)[1])
    slopes = [plr.fit_line(x, order)[1] for order in itertools.permutations(y)]
    return sum(abs(slope) >= real for slope in slopes) / len(slopes)
