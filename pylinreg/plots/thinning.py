"""Drawing fewer points than there are, without hiding any that matter.

A random sample shows where points are dense, but loses the outliers, which are the
reason to look. So we add to it: lay a grid over the picture, and keep a point from
every cell that the sample missed. An outlier has a cell to itself, and always stays.

A line needs no sampling as long as it runs from left to right. Within one column of
pixels, all that shows is where it enters, its top, its bottom, and where it leaves.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from random import Random

from pylinreg.plots.canvas import Point

MAX_POINTS = 5000  # in one panel
SKIPPED = "Thinned for drawing: a long line skips some of its points."


def thin_points(points: Sequence[Point], most: int = MAX_POINTS) -> Sequence[Point]:
    """No more than `most` pixels, with one near each of those that are left out."""
    if len(points) <= most:
        return points
    sample, size = Random(0).sample(points, most // 2), 2.0
    while True:
        cells = {(x // size, y // size): (x, y) for x, y in points}
        for x, y in sample:
            cells.pop((x // size, y // size), None)
        if len(sample) + len(cells) <= most:
            return sample + list(cells.values())
        size *= 1.5


def merge_columns(points: Sequence[Point]) -> list[Point]:
    """The same line to the eye, with at most four corners per visit to a column."""
    corners: list[Point] = []
    for _, visit in groupby(points, lambda point: point[0] // 1):
        run = list(visit)
        extremes = min(run, key=itemgetter(1)), max(run, key=itemgetter(1))
        places = {0, *map(run.index, extremes), len(run) - 1}
        corners += (point for point, _ in groupby(run[i] for i in sorted(places)))
    return corners


def early_and_late(count: int, most: int) -> list[int]:
    """Up to `most` positions, every one at first and then ever further apart.

    That suits a descent, which does most of its moving early.

    >>> early_and_late(1001, most=6)
    [0, 1, 6, 33, 182, 1000]
    """
    chosen = [0]
    while (last := chosen[-1]) < count - 1:
        growth = ((count - 1) / last) ** (1 / (most - len(chosen))) if last else 1
        chosen.append(max(last + 1, round(last * growth)))
    return chosen
