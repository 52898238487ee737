"""Checking the assumptions that the p-values rest on.

The p-values assume that the mean of y is linear in the columns, and that the noise is
equally large everywhere, independent from row to row, and normal. If so, the residuals
look like plain noise. Each test here hunts for one pattern in them, and a small p-value
says that it found one.

*Is the mean curved?* Add the squares of the fitted values as one more column, and ask
F whether it lowers the SSE by more than luck would. That is Ramsey's *RESET*, and it
needs no new formula.

*Is the noise uneven?* The same trick: fit a second regression to something that ought
to be unpredictable, the squared residuals, and see whether X predicts it.

*Are neighbours alike?* Then the steps from one residual to the next are short.

*Is the noise normal?* If not, it is usually lopsided, or has too many far values.

Two of the statistics are, in effect, sums of k squared normal values of sigma 1. Such
a sum is k on average, and is called *chi-squared* with k degrees of freedom.

The last check is of X alone: can the columns be told apart?
"""

from __future__ import annotations

from collections.abc import Iterable

from pylinreg.book.elimination import Elimination
from pylinreg.book.line import deviations
from pylinreg.book.vector import Number, Vector

Rows = Iterable[Vector]


def breusch_pagan(n: int, explained: Number, sst: Number) -> Number:
    """n R², for the regression of the squared residuals on X.

    By luck alone each predictor explains about 1 / n of the SST. So if the noise is
    even, n R² is chi-squared with a degree of freedom for each predictor.

    >>> breusch_pagan(50, explained=1, sst=5)  # far too much for one predictor
    10.0
    """
    return n * explained / sst


def durbin_watson(r: Vector) -> Number:
    """d = Σ (rᵢ - rᵢ₋₁)² / Σ rᵢ².

    Multiplied out, the top is about 2 Σ rᵢ² - 2 Σ rᵢ rᵢ₋₁. So d is near 2 if neighbours
    are unrelated, and less if they tend to share a sign:

    >>> durbin_watson(Vector([1, 1, -1, -1])), durbin_watson(Vector([1, -1, 1, -1]))
    (1.0, 3.0)
    """
    steps = Vector(r[1:]) - Vector(r[:-1])
    return (steps @ steps) / (r @ r)


def jarque_bera(r: Vector) -> Number:
    """n (skewness² / 6 + (kurtosis - 3)² / 24): chi-squared with 2, given many rows.

    Count the deviations in their own sigmas. The *skewness* is then their mean cube,
    and the *kurtosis* their mean fourth power. For normal noise these are 0 and 3, and
    they vary from sample to sample with the variances 6 / n and 24 / n.

    >>> jarque_bera(Vector([1, -1, 1, -1, 1, -1]))  # skewness 0, but kurtosis 1
    1.0
    """
    e = deviations(r)
    m2, m3, m4 = [Vector([x**k for x in e]).mean() for k in (2, 3, 4)]
    skewness_squared, kurtosis = m3**2 / m2**3, m4 / m2**2
    return len(r) * (skewness_squared / 6 + (kurtosis - 3) ** 2 / 24)


def variance_inflation(XtX: Rows, inverse: Rows, k: int) -> Number:
    """The *VIF*: how many times a coefficient's variance grows with the other columns.

    Put the column last. Beside the intercept alone, its coefficient has the variance
    σ²/Sxx, and Sxx is the last pivot of XᵀX for the intercept and that column. In the
    whole model that variance is σ² times its diagonal entry in (XᵀX)⁻¹. So the VIF is
    Sxx times that entry. For x = 1, 2, 3, 4 beside 1, 3, 2, 4, Sxx is 5 and the entry
    is 5/9:

    >>> round(variance_inflation([[4, 10], [10, 30]], [[5 / 9]], k=1), 2)
    2.78

    A category takes a 0/1 column for each of its values but one, and a polynomial a
    column for each power. Such k columns resemble each other, which does no harm. To
    judge them as one, give their whole block of each matrix, and multiply over the last
    k pivots. This is the *generalised* VIF, whose k-th root is like a plain one.
    """
    factor = 1
    for pivot in Elimination(XtX).pivots[-k:] + Elimination(inverse).pivots[-k:]:
        factor *= pivot
    return factor
