"""Leverage: how hard a row pulls the fit toward itself.

The predictions, or *fitted values*, are X w = X (XᵀX)⁻¹Xᵀy, so each is a weighted sum
of all the y. The share that a row's own y gets is its *leverage*,

    h = xᵀ(XᵀX)⁻¹x

Raise that y by 1, and the fit at that row rises by h. It lies between 0 and 1, and is
large for a row whose x is far from the others'. It does not depend on y. It can be
shown that the leverages add up to p, the number of coefficients.

We have met this formula before: σ²h is the variance of the row's fitted value. That
value holds h of the row's own noise, so its miss times that noise averages σ²h too. The
residual is their difference, with the variance σ² - 2σ²h + σ²h = σ²(1 - h). So a row
with high leverage hides its own noise.
"""

from __future__ import annotations

from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import variance_at
from pylinreg.book.vector import Number, Vector


def leverage(x: Vector, inverse: Matrix, weight: Number = 1) -> Number:
    """h = xᵀ(XᵀX)⁻¹x, times the row's weight if the fit has weights.

    For a line through x = 1 to 5, the ends pull hardest, and the sum is 2:

    >>> inverse = Matrix([[1.1, -0.3], [-0.3, 0.1]])
    >>> [round(leverage(Vector([1, x]), inverse), 1) for x in (1, 2, 3, 4, 5)]
    [0.6, 0.3, 0.2, 0.3, 0.6]

    (For many rows, the library takes the quicker route of `variance_at` here too.)
    """
    return weight * variance_at(x, inverse)


def residual_share(h: Number) -> Number:
    """1 - h: the share of the noise's variance that is left in the row's residual.

    At h = 1 the row has a coefficient to itself, and its residual is 0 whatever its y.

    >>> [residual_share(h) for h in (0.25, 1)]
    [0.75, 0]
    """
    return 1 - h


def left_out_error(residual: Number, rest: Number) -> Number:
    """How far a fit to the *other* rows would miss this one, given its rest, 1 - h.

    There is no need to fit again. Call that miss d, and lower the row's y by d. The row
    now sits on the others' fit, so it changes nothing, and its residual is 0. But its
    fitted value fell by h d, so the old residual was d - h d. Hence

        d = residual / (1 - h)

    The line through y = 2, 4, 5, 4, 7 misses the last by 0.6. The line through the
    first four is 2 + 0.7 x, which predicts 5.5 there:

    >>> round(left_out_error(0.6, residual_share(0.6)), 1)
    1.5
    """
    return residual / rest
