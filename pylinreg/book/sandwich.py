"""The sandwich: standard errors for uneven or related noise.

The coefficients miss the truth by (XᵀX)⁻¹Xᵀnoise, and Xᵀnoise is a sum over the rows,
Σ xᵢ noiseᵢ. The usual standard errors take all the noise to be independent, with one
variance. Without those assumptions, it is still true that multiplying a vector by a
matrix B turns its covariance M into B M Bᵀ, as in `hypotheses`. That is a *sandwich*:

    V = (XᵀX)⁻¹ M (XᵀX)⁻¹,    where M is the covariance of Σ xᵢ noiseᵢ

To estimate the *filling* M, put each residual rᵢ in place of its noise, and call xᵢ rᵢ
the row's *pull* on the coefficients. Variances add over independent parts, so M is a
sum of squares: with the pulls as the rows of a matrix S, it is SᵀS, a table like XᵀX.
The methods differ only in which pulls they add together before squaring:

    HC0 to HC3   none. The rows are independent, each with a variance of its own.
    clustered    those of a group, whose rows may be related in any way.
    Newey-West   those in a window that slides over the rows, as over time.

HC stands for *heteroskedasticity-consistent*: right for uneven noise, given many rows.
The functions make one column of S at a time. Their examples use the line 1.4 + x
through x = 1 to 5, whose residuals are -2, 3, 3, -7 and 3 fifths.
"""

from __future__ import annotations

from collections.abc import Sequence

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number

# HC2 and HC3 divide each residual by this power of 1 - h.
HC_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1 / 2, "HC3": 1}


def enlarged_residual(residual: Number, rest: Number, kind: str) -> Number:
    """Residuals run smaller than the noise: they keep only the rest, 1 - h, of σ².

    HC2 makes up for just that. HC3 takes the row's left-out error, which is a little
    more, and is the safer choice with few rows.

    >>> [enlarged_residual(3, 0.25, kind) for kind in ("HC0", "HC2", "HC3")]
    [3.0, 6.0, 12.0]
    """
    return residual / rest ** HC_POWERS[kind]


def pulls(column: Sequence[Number], residuals: Sequence[Number]) -> list[Number]:
    """xᵢ rᵢ for each row. They add up to 0: that is this column's normal equation.

    >>> pulls([1, 2, 3, 4, 5], [-2, 3, 3, -7, 3])
    [-2, 6, 9, -28, 15]
    """
    return [x * r for x, r in zip(column, residuals)]


def group_totals(pull: Sequence[Number], groups: Sequence[int], G: int) -> list[Number]:
    """The total pull of each of G groups, numbered from 0.

    >>> group_totals([-2, 6, 9, -28, 15], groups=[0, 0, 1, 1, 2], G=3)
    [4, -19, 15]

    If a column marks just one group, its pulls add up to 0 within that group. Such a
    model has swallowed the groups' noise, and no sandwich can measure it.
    """
    totals = [0] * G
    for s, group in zip(pull, groups):
        totals[group] += s
    return totals


def window_totals(pull: Sequence[Number], lags: int) -> list[Number]:
    """The total pull in each window of lags + 1 rows, as it slides on and off the data.

    Each row is in lags + 1 windows, so the filling is divided by that. Two rows that
    are d apart share lags + 1 - d of them, so their product counts for less the further
    apart they are. These are *Bartlett's weights*.

    >>> window_totals([-2, 6, 9, -28, 15], lags=1)
    [-2, 4, 15, -19, -13, 15]
    """
    totals, total = [], 0
    for entering, leaving in zip(
        list(pull) + [0] * lags, [0] * (lags + 1) + list(pull)
    ):
        total += entering - leaving
        totals.append(total)
    return totals


def small_sample_factor(n: Number, df: int, G: int) -> Number:
    """G/(G - 1) × (n - 1)/(n - p), which enlarges the filling for G groups.

    With each row a group of its own, it is n / (n - p). That turns HC0 into HC1.

    >>> small_sample_factor(n=6, df=6 - 2, G=6), small_sample_factor(6, 6 - 2, G=2)
    (1.5, 2.5)
    """
    return G * (n - 1) / ((G - 1) * df)


def sandwich(bread: Matrix, filling: Matrix) -> Matrix:
    """V = (XᵀX)⁻¹ M (XᵀX)⁻¹. Were M simply σ² XᵀX, this would be the usual σ² (XᵀX)⁻¹.

    >>> r = [-0.4, 0.6, 0.6, -1.4, 0.6]
    >>> S = Matrix([pulls([1, 1, 1, 1, 1], r), pulls([1, 2, 3, 4, 5], r)]).T
    >>> V = sandwich(Matrix([[1.1, -0.3], [-0.3, 0.1]]), S.T @ S)
    >>> round(V[1, 1], 3)  # the slope's variance by HC0; the usual one is 0.107
    0.044

    (With many columns, the library takes quicker routes to the same numbers.)
    """
    V: Matrix = bread @ filling @ bread
    return V
