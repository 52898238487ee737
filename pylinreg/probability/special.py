"""Logarithms and gamma functions that keep their digits. A reader can skip this.

The textbook way to the beta function, B(a, b) = Γ(a) Γ(b) / Γ(a + b), is to add
three values of `lgamma`. At a = 10⁷ these are near 10⁸ and almost cancel, so half
the digits are lost. The cure is to split each into Stirling's approximation and a
small error, and to cancel the large parts on paper (C. Loader's method).
"""

from __future__ import annotations

from math import exp, gamma, log, log1p, sqrt, tau

# Stirling's series is 1/(12 a) - 1/(360 a³) + ...; the highest power comes first.
_STIRLING = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def stirling_error(a: float) -> float:
    """log Γ(a) minus the log of Stirling's approximation, sqrt(2π / a) (a / e)^a."""
    if a < 10:
        return log(gamma(a) * exp(a) * sqrt(a / tau) / a**a)
    total = 0.0
    for coefficient in _STIRLING:
        total = total / (a * a) + coefficient
    return total / a


def log_beta_peak(a: float, b: float) -> float:
    """The log of the greatest value of x^a (1 - x)^b / B(a, b), at x = a / (a + b)."""
    errors = stirling_error(a + b) - stirling_error(a) - stirling_error(b)
    return log(a * b / (a + b) / tau) / 2 + errors


def log_beta(a: float, b: float) -> float:
    """log B(a, b), where B(a, b) is the integral of x^(a-1) (1 - x)^(b-1) on [0, 1]."""
    return -a * log1p(b / a) - b * log1p(a / b) - log_beta_peak(a, b)


def log_ratio(top: int, bottom: int) -> float:
    """log(top / bottom), even where the quotient is too small for a float."""
    shift = bottom.bit_length() - top.bit_length()
    if shift < 1000:
        return log(top / bottom)
    return log((top << shift) / bottom) - shift * log(2)


def deviance(weight: float, top: int, bottom: int) -> float:
    """weight (r - 1 - log r), for r = top / bottom.

    Near r = 1 the two parts cancel, and a large weight would magnify the loss. With
    u = r - 1 and v = u / (2 + u), log r = 2 (v + v³/3 + v⁵/5 + ...) and u - 2v = uv.
    What is left, uv - 2 (v³/3 + v⁵/5 + ...), does not cancel.
    """
    u = (top - bottom) / bottom
    if u < -0.5:
        return weight * (u - log_ratio(top, bottom))
    if u > 1 or weight < 8:
        return weight * (u - log1p(u))
    v = (top - bottom) / (top + bottom)
    power, odd, series = v * v * v, 3, 0.0
    while series + power != series:
        series += power / odd
        power *= v * v
        odd += 2
    return weight * (u * v - 2 * series)
