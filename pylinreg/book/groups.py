"""A level for each group, by subtracting means.

Suppose that every firm has an intercept of its own, its *level* a, but all share the
slopes w. We could give each firm a column of 0 and 1. With a thousand firms, though,
the normal equations would have a thousand unknowns, and take a billion steps.

Look instead at one firm's normal equation. Its column picks out its own rows, so the
equation says that their residuals add up to 0. With x̄ and ȳ for the firm's means,

    a = ȳ - x̄·w

just as for a single line. Put that in for a, and a row's residual becomes

    y - a - x·w = (y - ȳ) - (x - x̄)·w

The levels have gone. So subtract each group's means, and fit what is left with no
intercept: the slopes and the residuals are those of the model with all the columns. The
groups are said to be *absorbed*. Subtracting means is itself a regression, on the
groups' columns alone, and what it leaves is the variation *within* the groups. A column
that is constant within them leaves nothing, and cannot have a slope.

The levels were still fitted, so G groups cost G degrees of freedom. And a prediction is
ȳ + (x - x̄)·w, where the mean of m rows has the variance σ²/m, and is unrelated to w.
So each variance of a prediction, and each leverage, gains 1/m.

With weights, the means are weighted, and m is the group's total weight. The examples
have x = 1, 3 and y = 2, 6 in group 0, and x = 4, 5, 6 and y = 1, 3, 5 in group 1.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector


def within_groups(
    x: Sequence[Number], groups: Sequence[int], means: Mapping[int, Number]
) -> list[Number]:
    """Each value, less the mean of its group.

    >>> within_groups([1, 3, 4, 5, 6], [0, 0, 1, 1, 1], means={0: 2, 1: 5})
    [-1, 1, -1, 0, 1]
    >>> within_groups([2, 6, 1, 3, 5], [0, 0, 1, 1, 1], means={0: 4, 1: 3})
    [-2, 2, -2, 0, 2]

    Within the groups the slope is plainly 2, though one line through all has 0.3.
    """
    return [value - means[group] for value, group in zip(x, groups)]


def sums_within_groups(whole: Matrix, between: Matrix) -> Matrix:
    """The table of sums after subtracting means, without going back to the rows.

    In one group, Σ (x - x̄)(y - ȳ) = Σ x y - (Σ x)(Σ y) / m. The last term, added up
    over the groups, is the part *between* them. For x and x it is 4²/2 + 15²/3 = 83:

    >>> sums_within_groups(Matrix([[87, 69], [69, 75]]), Matrix([[83, 61], [61, 59]]))
    Matrix([[4,  8],
            [8, 16]])
    """
    return whole - between


def group_level(mean_x: Vector, mean_y: Number, w: Vector) -> Number:
    """a = ȳ - x̄·w: the intercept of one group.

    >>> w = Vector([2])
    >>> group_level(Vector([2]), 4, w), group_level(Vector([5]), 3, w)
    (0, -7)
    """
    return mean_y - mean_x @ w


def levels_to_count(groups: Sequence[int], clusters: Sequence[int]) -> int:
    """How many of the levels count in the n - p of clustered standard errors.

    That factor makes up for noise that the fit has swallowed. If each group lies inside
    one cluster, subtracting its means takes nothing from that cluster's total pull, so
    the levels count only as one intercept. With two rows a group, counting them all
    would halve n - p, and enlarge the errors by √2 for no reason.

    >>> levels_to_count([0, 0, 1, 1], clusters=[0, 0, 1, 1])
    1
    >>> levels_to_count([0, 0, 1, 1], clusters=[0, 1, 0, 1])
    2
    """
    G = len(set(groups))
    return 1 if len(set(zip(groups, clusters))) == G else G
