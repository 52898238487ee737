"""Testing several coefficients at once.

A t value asks about one coefficient. But a curve a + b x + c x² has two for x, and the
question "does x matter?" is about both. There are two ways to ask it.

*Fit twice*, with and without the q columns in question. The smaller model is then a
special case of the larger, or *nested* in it, and F measures how far the SSE falls:

    F = ((SSE of the smaller - SSE of the larger) / q) / s²

*Or fit once*, and see how far the coefficients are from what is claimed. A claim such
as β₁ = β₂ is a dot product, (0, 1, -1)·β = 0. Stack q claims as the rows of a matrix,
and they read R β = k. Our estimates miss them by the *gaps* g = R w - k. A row a of R
gives a gap with the variance aᵀV a, so together the gaps have the covariance

    C = R V Rᵀ

If they were unrelated, we could add up each gap's t², its square over its variance.
Elimination makes them so. With C = L D Lᵀ, the gaps L⁻¹g have the covariance
L⁻¹ C (L⁻¹)ᵀ = D, which is 0 off its diagonal. Their average t² is *Wald's statistic*:

    F = gᵀC⁻¹g / q

With V = s² (XᵀX)⁻¹ the two ways give the same F. Wald's also takes any other V.
"""

from __future__ import annotations

from collections.abc import Sequence

from pylinreg.book.elimination import Elimination
from pylinreg.book.standard_errors import f_statistic
from pylinreg.book.vector import Number, Vector


def nested_f(sse_smaller: Number, sse_larger: Number, q: int, s2: Number) -> Number:
    """F for q added columns. The larger model supplies s².

    Two columns that lower the SSE from 50 to 20, and leave 10 degrees of freedom:

    >>> nested_f(50, 20, q=2, s2=20 / 10)
    7.5
    """
    return f_statistic(sse_smaller - sse_larger, q, s2)


def wald_parts(g: Sequence[Number], C: Elimination) -> list[Number]:
    """Each claim's t², once the claims before it are taken for granted.

    Solving L D m = g gives the unrelated gaps as D m, so each t² is (d m)² / d = m² d.

    >>> wald_parts([2, 3], Elimination([[4, 0], [0, 1]]))  # 2² / 4 and 3² / 1
    [1.0, 9.0]

    If the second gap tends to be half the first, a gap of 1 is no further surprise:

    >>> wald_parts([2, 1], Elimination([[4, 2], [2, 2]]))
    [1.0, 0.0]
    """
    multiples, _ = C.reduce(g, 0)
    return [m * m * d for m, d in zip(multiples, C.pivots)]


def wald_f(parts: Sequence[Number]) -> Number:
    """Wald's F, the average of the parts. It is near 1 if the claims are true.

    >>> wald_f([1, 9])
    5.0
    """
    return Vector(parts).mean()


def bonferroni_level(level: Number, m: int) -> Number:
    """The level for each of m intervals, if all are to hold at once at `level`.

    Ask twenty questions at 95%, and you must expect one false alarm. The chance of any
    miss is at most the sum of the chances of each, so share the 5% out among them:

    >>> round(bonferroni_level(0.95, m=5), 4)
    0.99
    """
    return 1 - (1 - level) / m


def holm(p_values: Sequence[Number]) -> list[Number]:
    """The p-values of m tests, raised to allow for there being so many.

    As above, multiply the smallest by m. If that claim is false, at most m - 1 true
    ones are left, so the next needs only m - 1, and so on. None may overtake another.

    >>> holm([0.04, 0.01, 0.03])  # 3 × 0.01, then 2 × 0.03, which 1 × 0.04 must match
    [0.06, 0.03, 0.06]
    """
    m = len(p_values)
    adjusted, highest = list(p_values), 0
    for rank, (p, i) in enumerate(sorted(zip(p_values, range(m)))):
        highest = max((m - rank) * p, highest)
        adjusted[i] = min(highest, 1)
    return adjusted
