"""The chance that Σ aᵢ zᵢ² is negative, for independent standard normal zᵢ.

The sum's Laplace transform is L(s) = Π (1 + 2 aᵢ s)^(-1/2), and inverting it gives

    the chance = 1/π ∫ Re(L(s) / s) dt,    along s = c + i t, for t from 0 up

Any c between 0 and L's first singularity will do. We take the one where L(c) / c is
least: the integrand then hardly cancels, so a tiny chance keeps its digits. With t as
a sinh it also dies away quickly, and the trapezoid rule is all but exact.
"""

from __future__ import annotations

import cmath
from collections.abc import Sequence
from itertools import count
from math import cosh, exp, pi, sinh

_STEP = 1 / 16


def chance_negative(a: Sequence[float]) -> float:
    """P(Σ aᵢ zᵢ² < 0). One square is below three times another two times in three:

    >>> round(chance_negative([1, -3]), 10)
    0.6666666667
    """
    if min(a) >= 0 or max(a) <= 0:
        return float(min(a) < 0)
    if sum(a) < 0:  # work in the smaller tail
        return 1 - chance_negative([-x for x in a])
    edge = -1 / (2 * min(a))
    low, high = 0.0, edge
    for _ in range(30):
        c = (low + high) / 2
        falling = sum(x / (1 + 2 * x * c) for x in a) + 1 / c > 0
        low, high = (c, high) if falling else (low, c)

    def log_integrand(s: complex) -> complex:
        return -sum(cmath.log(1 + 2 * x * s) for x in a) / 2 - cmath.log(s)

    width, top, total = min(c, edge - c), log_integrand(c).real, 0.5
    for v in count(_STEP, _STEP):
        term = cmath.exp(log_integrand(complex(c, width * sinh(v))) - top) * cosh(v)
        total += term.real
        if abs(term) < 1e-16:
            break
    return exp(top) * total * width * _STEP / pi
