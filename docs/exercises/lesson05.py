"""Exercises for lesson 5: many predictors.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

import pylinreg as plr  # noqa: F401


def indicators(labels: list[str]) -> list[list[int]]:
    """A row for each label, with a column for each different label but one.

    Put the columns in alphabetical order, and leave out the first.

    >>> indicators(["Oldtown", "Hillview", "Lakeside", "Oldtown"])
    [[0, 1], [0, 0], [1, 0], [0, 1]]
    >>> indicators(["yes", "no", "yes"])
    [[1], [0], [1]]
    """
    raise NotImplementedError


def fit_plane(u: list[float], v: list[float], y: list[float]) -> list[float]:
    """The best a, b and c in a + b u + c v. Use plr.Matrix and plr.solve.

    >>> [round(w, 6) for w in fit_plane([0, 1, 1, 2], [0, 0, 1, 1], [1, 3, 6, 8])]
    [1.0, 2.0, 3.0]
    >>> [round(w, 6) for w in fit_plane([0, 1, 0, 1], [0, 0, 1, 1], [1, 2, 3, 8])]
    [0.0, 3.0, 4.0]
    """
    raise NotImplementedError


def slope_holding(u: list[float], v: list[float], y: list[float]) -> float:
    """The slope of y on u with v held still, using only plr.fit_line.

    Fit a line that predicts u from v. Its residuals are the part of u that v cannot
    account for. Then fit y to those.

    >>> round(slope_holding([0, 1, 1, 2], [0, 0, 1, 1], [1, 3, 6, 8]), 6)
    2.0
    >>> houses = plr.datasets.houses()  # synthetic
    >>> round(slope_holding(houses["rooms"], houses["area"], houses["price"]))
    8438
    """
    raise NotImplementedError
