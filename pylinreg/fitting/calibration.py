"""A straight line read backwards: the x for a measured y, with Fieller's interval.

The line a + b x meets y at x̂ = (y - a) / b. At x̂ + d it misses y by b d, and the
prediction interval there holds y so long as

    b² d²  ≤  t² (v + 2 d c + d² u)

Here t is the critical value, v the variance of a new y at x̂, u the slope's variance,
and c the covariance of the slope with the prediction at x̂. The interval's ends are the
roots of this quadratic in d. If b² ≤ t² u, the slope might be 0, and there are no ends.
"""

from __future__ import annotations

from decimal import Decimal

from pylinreg.book.vector import Number
from pylinreg.exact.decimals import to_decimal, to_floats
from pylinreg.fitting.covariance import Covariance, apply
from pylinreg.support.design import Encoder
from pylinreg.support.errors import InputError


def check_line(encoder: Encoder, varying: bool) -> None:
    """Refuse any model but a straight line in one input."""
    bare = encoder.formula and encoder.names == encoder.inputs
    plain = bare or type(encoder) is Encoder
    if len(encoder.names) != 1 or encoder.levels or not plain:
        raise InputError(
            "inverse_predict needs a straight line in one number, such as y ~ x; for "
            "a term like log(x), make it a column of its own"
        )
    if varying:
        raise InputError("inverse_predict needs a known noise; fit without scale=")


def read_back(
    covariance: Covariance, y: Number, noise: float, critical: float
) -> tuple[float, float, float]:
    """x̂ and its interval. `noise` is the measurement's variance, as a share of σ²."""
    solution = covariance.solution
    last = len(solution.kept) - 1
    with solution.arithmetic():
        a, b = (Decimal(0), *solution.coefficients)[-2:]
        t2, u = Decimal(critical) ** 2, covariance.variances()[last]
        room = b * b - t2 * u
        no_slope = solution.relations or solution.flat or not b
        if no_slope or (room.is_finite() and room <= 0):
            raise InputError(
                "the slope is too uncertain to read x from y: its confidence interval "
                "holds 0, so x has no bounds; add rows, or use a lower level"
            )
        x = (to_decimal(y) - a) / b
        row = {0: Decimal(1), last: x}
        v = covariance.variance_of(row) + covariance.noise * Decimal(noise)
        middle = t2 * apply(row, covariance.matrix[last])
        half = (middle * middle + room * t2 * v).sqrt()
        ends = (x + (middle + side) / room for side in (-half, half))
        centre, low, high = to_floats([x, *ends], "x")
    return centre, low, high
