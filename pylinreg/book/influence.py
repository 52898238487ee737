"""Rows that stand out, and rows that move the fit.

Residuals are not equally noisy. A row of leverage h pulls the fit toward itself, which
shrinks its residual r: the variance of r is only σ² (1 - h). To compare rows, divide
each residual by the square root of its variance, with our estimate s in place of σ:

    u = r / (s √(1 - h))

This is the *studentised* residual. But a wild row inflates s, and so hides itself. It
is fairer to take s from the fit without that row, and we need not fit again. It can be
shown that leaving the row out lowers the SSE by r times its left-out error, that is by

    r² / (1 - h)  =  u² s²  =  SSE u² / (n - p)

A surprising row need not matter. *Cook's distance* asks how far all the fitted values
would move without it. That is the same as moving its y by its left-out error, d. The
fitted values then move by d times a column of X (XᵀX)⁻¹Xᵀ, whose squares add up to h,
since the fitted value's variance is σ²h. So the squared moves add up to d² h, and we
count them in units of p s²:

    D = d² h / (p s²) = u² h / (p (1 - h))

The functions take 1 - h as a number of its own, `rest`, since a float near 1 has lost
the digits of that difference. The examples use row 4 of the line through y = 2, 4, 5,
4, 7 at x = 1 to 5. There r = -1.4, h = 0.3, s = 1.0328 and n - p = 3.
"""

from __future__ import annotations

from math import sqrt

from pylinreg.book.vector import Number


def studentized(r: float, s: float, rest: float) -> float:
    """u, called *internally* studentised because the row itself has a part in s.

    >>> round(studentized(-1.4, s=1.0328, rest=1 - 0.3), 3)
    -1.62
    """
    return r / (s * sqrt(rest))


def share_of_sse_left(u: Number, df: int) -> Number:
    """The SSE without the row, as a share of the SSE with it. Here 0.4 of 3.2:

    >>> round(share_of_sse_left(-1.62, df=3), 3)
    0.125
    """
    return 1 - u * u / df


def externally_studentized(u: float, df: int, share_left: float) -> float:
    """u again, with the s of the other rows, which have one degree of freedom fewer.

    With normal noise it follows Student's t, so with many rows, beyond 3 is a surprise.

    >>> round(externally_studentized(-1.62, df=3, share_left=0.125), 2)
    -3.74
    """
    return u / sqrt(share_left * df / (df - 1))


def cooks_distance(u: Number, h: Number, rest: Number, p: int) -> Number:
    """D. It is large only if the residual and the leverage both are; 0.5 is large.

    >>> round(cooks_distance(-1.62, h=0.3, rest=0.7, p=2), 2)
    0.56
    >>> round(cooks_distance(-1.62, h=0.03, rest=0.97, p=2), 2)  # among many rows
    0.04
    """
    return u * u * h / (p * rest)
