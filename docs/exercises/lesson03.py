"""Exercises for lesson 3: gradients.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

from collections.abc import Callable


def central_difference(f: Callable[[float], float], at: float, h: float) -> float:
    """The slope of the straight line from f at `at - h` to f at `at + h`.

    The first function is the lesson's loss against b. The second's true slope is 12.

    >>> central_difference(lambda b: 8.5 - 6.5 * b + 1.25 * b * b, at=0, h=1)
    -6.5
    >>> [central_difference(lambda b: b**3, at=2, h=h) for h in (1, 0.5, 0.25)]
    [13.0, 12.25, 12.0625]
    """
    raise NotImplementedError


def squared_gradient(
    x: list[float], y: list[float], a: float, b: float
) -> tuple[float, float]:
    """The gradient of the mean of r² / 2, where r = y - a - b x.

    >>> tuple(squared_gradient([1, 2], [3, 5], a=0, b=0))
    (-4.0, -6.5)
    >>> tuple(squared_gradient([0, 1, 2, 3], [0, 2, 1, 3], a=1, b=1))
    (1.0, 1.75)
    """
    raise NotImplementedError


def absolute_gradient(
    x: list[float], y: list[float], a: float, b: float
) -> tuple[float, float]:
    """The gradient of the mean of |r|. Take the slope of |r| at r = 0 to be 0.

    >>> tuple(absolute_gradient([0, 1, 2, 3], [0, 2, 1, 3], a=1, b=1))
    (0.75, 1.25)

    How far off a point is makes no difference:

    >>> [tuple(absolute_gradient([1, 2], [3, far], a=0, b=0)) for far in (5, 5000)]
    [(-1.0, -1.5), (-1.0, -1.5)]
    """
    raise NotImplementedError
