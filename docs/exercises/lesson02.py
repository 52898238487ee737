"""Exercises for lesson 2: the line and its loss.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""


def best_line(x: list[float], y: list[float]) -> tuple[float, float]:
    """The intercept and the slope of the least squares line, from dx and dy.

    >>> [round(w, 6) for w in best_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])]
    [1.4, 1.0]
    >>> [round(w, 6) for w in best_line([0, 1, 2, 5], [9, 6, 6, 3])]
    [8.142857, -1.071429]
    """
    raise NotImplementedError


def slope_through_origin(x: list[float], y: list[float]) -> float:
    """The b that makes the sum of (y - b x)² least. Set its derivative to 0.

    >>> round(slope_through_origin([1, 2], [3, 5]), 6)
    2.6
    >>> round(slope_through_origin([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 6)
    1.381818
    """
    raise NotImplementedError


def in_new_units(
    a: float, b: float, x_factor: float, y_factor: float
) -> tuple[float, float]:
    """The line a + b x, once every x and every y is multiplied by its factor.

    >>> [round(w, 6) for w in in_new_units(1.4, 1.0, x_factor=10, y_factor=2)]
    [2.8, 0.2]

    A mile is 1.609344 km, and a foot is 0.3048 m:

    >>> [round(w, 3) for w in in_new_units(-17.5791, 3.9324, 1.609344, 0.3048)]
    [-5.358, 0.745]
    """
    raise NotImplementedError
