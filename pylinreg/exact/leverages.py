"""Leverage: how hard a row pulls the fit toward itself.

The fitted values are X (XᵀX)⁻¹ Xᵀ y, so each is a weighted sum of all the y. The
weight that a row's own y gets is its *leverage*,

    h = xᵀ (XᵀX)⁻¹ x      (times the row's weight, in a weighted fit)

It lies between 0 and 1, and is large for a row whose x is far from the others'.

Leverage tells what a fit would do without a row, with no need to fit again. Replace
the row's y by what the other rows predict for it, a change of d. The row now sits on
their fit and so changes nothing: its fitted value is that prediction. But a fitted
value moves h times as far as its own y, so the old residual was d - h d. Hence

    the error when the row is left out  =  d  =  residual / (1 - h)

At h = 1 the row has a coefficient to itself, and the others cannot predict it at all.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import nan

from pylinreg.exact.columns import ExactColumn, exact
from pylinreg.exact.decimals import precision
from pylinreg.exact.packing import quadratic_form
from pylinreg.exact.solution import Solution
from pylinreg.support.inputs import Data


def leverages(
    solution: Solution, data: Data
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Each row's h, and its 1 - h, which near h = 1 could not be had from the floats.

    >>> from pylinreg.exact.moments import Moments
    >>> from pylinreg.support.inputs import check_data
    >>> data = check_data([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> leverages(Solution(Moments(data)), data)
    ((0.6, 0.3, 0.2, 0.3, 0.6), (0.4, 0.7, 0.8, 0.7, 0.4))
    """
    with precision(solution.digits):
        inverse = solution.inverse * Decimal(1)  # no more digits than are right
    h = quadratic_form(inverse, solution.columns(data.X))
    if data.weights is not None:
        h = h * exact(data.weights)
    rest = ExactColumn((h.denominator - top for top in h.integers), h.denominator)
    blur = float(solution.blur)
    return h.floats(), tuple(x if x > blur else 0.0 for x in rest.floats())


def left_out_errors(residuals: Sequence[float], rests: Sequence[float]) -> list[float]:
    """Each row's error under the fit to the other rows, given its 1 - h.

    >>> left_out_errors([0.6, 0.0], [0.5, 0.0])
    [1.2, nan]
    """
    return [e / rest if rest else nan for e, rest in zip(residuals, rests)]
