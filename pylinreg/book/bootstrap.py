"""The bootstrap: standard errors by experiment instead of by formula.

A standard error says how much a coefficient would vary over fresh samples. We have no
fresh samples, but our own is the best picture there is of where they would come from.
So draw n rows from it at random, putting each back, and fit again; and again, a
thousand times. The spread of those coefficients is the standard error, and their middle
95% is a *percentile interval*. Here is the whole experiment, for a slope:

>>> from random import Random
>>> from pylinreg.book.line import fit_line
>>> x, y = [1, 2, 3, 4, 5, 6, 7, 8], [2, 4, 5, 4, 7, 8, 7, 10]
>>> uniform, slopes = Random(0).random, []
>>> for _ in range(200):
...     rows = draw_rows(len(y), uniform)
...     slopes.append(fit_line([x[i] for i in rows], [y[i] for i in rows])[1])
>>> round(spread(Vector(slopes)), 1)
0.1

This assumes independent rows, but neither normal nor even noise. It does need a fair
number of rows: with only ten, its intervals are too narrow.

A fit needs only sums of products. So the library works out each row's products once,
and a resample adds up those of the rows that it drew.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt

from pylinreg.book.line import deviations
from pylinreg.book.vector import Number, Vector


def draw_rows(n: int, uniform: Callable[[], float]) -> list[int]:
    """n of the rows 0 to n - 1, given a source of random numbers from 0 up to 1.

    Some rows come twice, and about a third not at all.

    >>> draw_rows(4, [0.6, 0.1, 0.9, 0.7].pop)  # pop takes from the right
    [2, 3, 0, 2]
    """
    return [int(n * uniform()) for _ in range(n)]


def spread(values: Vector) -> float:
    """The standard deviation, but over n - 1, as for a fit of the mean alone.

    >>> round(spread(Vector([1, 3, 5])), 10)  # √((4 + 0 + 4) / 2)
    2.0
    """
    return deviations(values).norm() / sqrt(len(values) - 1)


def percentile(ordered: Sequence[Number], share: Number) -> Number:
    """The value that lies this share of the way along a sorted list.

    >>> percentile([10, 20, 30], 0.75)  # halfway from the second to the third
    25.0
    """
    place = share * (len(ordered) - 1)
    i = min(int(place), len(ordered) - 2)
    return ordered[i] + (place - i) * (ordered[i + 1] - ordered[i])


def percentile_interval(values: Vector, level: Number) -> tuple[Number, Number]:
    """The middle of the values: what is left when both tails are cut off.

    >>> percentile_interval(Vector([50, 10, 40, 20, 30]), level=0.5)
    (20.0, 40.0)
    """
    ordered, tail = sorted(values), (1 - level) / 2
    return percentile(ordered, tail), percentile(ordered, 1 - tail)
