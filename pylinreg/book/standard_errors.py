"""How far to trust a fit: standard errors, t, intervals, R² and F.

Suppose that y = X β + noise, with true coefficients β. Imagine many repeats, with the
same X and fresh noise; averages here are over those repeats. The noise is 0 on average
and independent from row to row, and its *variance*, or mean square, is σ². Put that y
into the solution of the normal equations:

    w = (XᵀX)⁻¹Xᵀy = β + A noise,    where A = (XᵀX)⁻¹Xᵀ

So w is right on average, and each coefficient misses by a·noise, for its own row a of
A. Square that, and take the average. Products of two different rows' noise average to
0, which leaves the variance σ² a·a. Likewise the misses of two coefficients, multiplied
together, average σ² a·b, for their rows a and b. These numbers fill the *covariance
matrix*. As XᵀX is symmetric, Aᵀ = X (XᵀX)⁻¹, so that is

    V = σ² A Aᵀ = σ² (XᵀX)⁻¹XᵀX (XᵀX)⁻¹ = σ² (XᵀX)⁻¹

Everything below is read off V and the SSE. The examples all use the line 1.4 + x
through y = 2, 4, 5, 4, 7 at x = 1 to 5. It has n = 5 rows, p = 2 coefficients, and

    SSE = 3.2,    XᵀX = |  5  15 |,    (XᵀX)⁻¹ = |  1.1  -0.3 |
                        | 15  55 |               | -0.3   0.1 |
"""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector

Function = Callable[[Number], Number]


def noise_variance(sse: Number, df: int) -> Number:
    """s² = SSE / (n - p), our estimate of σ². Its root s is reported as *sigma*.

    The fit has chased some of the noise: the p normal equations tie the residuals down,
    so that only n - p of them are free to vary. These are the *degrees of freedom*, df.

    >>> round(noise_variance(3.2, df=5 - 2), 4)
    1.0667
    """
    return sse / df


def covariance(inverse: Matrix, s2: Number) -> Matrix:
    """V = s² (XᵀX)⁻¹. The minus sign says: too steep a line starts too low.

    >>> from fractions import Fraction
    >>> V = covariance(Matrix([[11, -3], [-3, 1]]) / Fraction(10), Fraction(16, 15))
    >>> print(*V[0], *V[1])
    88/75 -8/25 -8/25 8/75
    """
    V: Matrix = s2 * inverse
    return V


def standard_errors(variances: Vector, root: Function = sqrt) -> Vector:
    """The typical miss of each coefficient: the root of its entry on V's diagonal.

    To keep more digits than a float has, pass a square root that keeps them.

    >>> [round(error, 4) for error in standard_errors(Vector([88 / 75, 8 / 75]))]
    [1.0832, 0.3266]
    """
    return Vector([root(variance) for variance in variances])


def t_value(estimate: Number, error: Number) -> Number:
    """t: how many standard errors an estimate lies from 0.

    >>> round(t_value(1, 0.3266), 3)
    3.062
    """
    return estimate / error


def p_value(t: Number, chance_above: Function) -> Number:
    """The chance of a t so far from 0, on either side, if the true coefficient is 0.

    With normal noise, such a t follows *Student's distribution*: a bell like the normal
    one, but wider the fewer the degrees of freedom, because s is itself a guess. A
    small *p-value* says that luck alone would seldom give such data. It is not the
    chance that the coefficient is 0.

    >>> from pylinreg import StudentT
    >>> round(p_value(3.062, StudentT(df=3).sf), 3)  # sf is the area to the right
    0.055
    """
    return 2 * chance_above(abs(t))


def interval(
    estimate: Number, error: Number, critical: Number
) -> tuple[Number, Number]:
    """The *confidence interval*: the estimate, give or take so many standard errors.

    The *critical value* is the t whose p-value is 0.05. Tables give 3.182 for 3 degrees
    of freedom, and 1.96 for very many. In 95% of repeats the estimate misses by fewer
    standard errors than that, so 95% of such intervals hold the true value.

    >>> [round(end, 3) for end in interval(1, 0.3266, critical=3.182)]
    [-0.039, 2.039]

    So a slope of 0 is just plausible, as the p-value of 0.055 foretold.
    """
    return estimate - critical * error, estimate + critical * error


def variance_at(x: Vector, V: Matrix) -> Number:
    """xᵀV x, the variance of the prediction x·w for a row x.

    Its miss is Σ xⱼ missⱼ, whose square averages Σ Σ xⱼ xₖ Vⱼₖ. With (XᵀX)⁻¹ for V, we
    get the variance as a share of σ². It is least in the middle of the data:

    >>> inverse = Matrix([[1.1, -0.3], [-0.3, 0.1]])
    >>> [round(variance_at(Vector([1, x]), inverse), 1) for x in (1, 3, 5, 10)]
    [0.6, 0.2, 0.6, 5.1]

    (For many rows at once, the library takes a quicker route to the same numbers.)
    """
    return x @ (V @ x)


def prediction_error(s: float, share: float, own_noise: float) -> float:
    """s √(share + own noise), the standard error for an interval around a prediction.

    `share` is xᵀ(XᵀX)⁻¹x. The *average* y at x has no noise of its own, so that is 0.
    *One new* y adds its σ², so that is 1, and no amount of data makes it go away.

    >>> [round(prediction_error(1.0328, 0.2, own_noise), 3) for own_noise in (0, 1)]
    [0.462, 1.131]
    """
    return s * sqrt(share + own_noise)


def total_sum_of_squares(n: Number, sum_y: Number, sum_yy: Number) -> Number:
    """SST = Σ (y - ȳ)² = Σ y² - (Σ y)² / n: the SSE if we just predict the mean.

    >>> round(total_sum_of_squares(5, sum_y=22, sum_yy=110), 1)
    13.2
    """
    return sum_yy - sum_y * sum_y / n


def r_squared(sse: Number, sst: Number) -> Number:
    """R² = 1 - SSE / SST, the share of the SST that the predictors *explain*.

    >>> round(r_squared(3.2, 13.2), 4)
    0.7576
    """
    return 1 - sse / sst


def adjusted_r_squared(sse: Number, df: int, sst: Number, df_total: int) -> Number:
    """R² rises with every column, however useless. This compares variances instead.

    The SST has n - 1 degrees of freedom, since only the mean was fitted.

    >>> round(adjusted_r_squared(3.2, 5 - 2, 13.2, 5 - 1), 4)
    0.6768
    """
    return 1 - noise_variance(sse, df) / noise_variance(sst, df_total)


def f_statistic(fall: Number, q: int, s2: Number) -> Number:
    """F = (fall / q) / s², for q predictors that together lower the SSE by `fall`.

    A useless predictor lowers the SSE by σ² on average, so q of them give an F near 1.
    The *F distribution* says how seldom luck gives much more, which is F's p-value.
    For the whole model the fall is SST - SSE. For one predictor, F is t²:

    >>> round(f_statistic(13.2 - 3.2, 1, 3.2 / 3), 3), round(3.0619**2, 3)
    (9.375, 9.375)
    """
    return fall / q / s2
