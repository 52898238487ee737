"""Four distributions. Each class says why regression needs it.

A *distribution* describes a random number by a curve, its *density*: the area under the
curve between two values is the chance of landing between them. Fitting p coefficients
ties n residuals by p equations, which leaves n - p *degrees of freedom* (df). Each
distribution answers five questions:

    pdf(x)       how high is the density curve at x?
    cdf(x)       how much area lies below x?
    sf(x)        how much lies above x? (the "survival function")
    inv_cdf(p)   which x has area p below it? (a "quantile")
    inv_sf(p)    which x has area p above it?

A p-value is a tail area, and the end of a confidence interval is a quantile. On paper
sf is 1 - cdf, but floats near 1 are 1e-16 apart, so that would wipe out a small tail:

>>> 1 - StudentT(30).cdf(20)
0.0
>>> print(f"{StudentT(30).sf(20):.4g}")
3.375e-19

Arguments may be of any real type, and are rounded to floats. Degrees of freedom need
not be whole, and run from 1e-15 to 1e15. Areas down to 1e-300 are good to 12 digits
up to 10,000 degrees of freedom, and to 10 digits beyond. So are densities, and so are
quantiles from 0.01 degrees of freedom up; below that, the area hardly depends on x.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from decimal import Decimal
from math import erfc, exp, inf, isinf, isnan, log, log1p, nan, sqrt, tau
from numbers import Real
from typing import SupportsFloat

from pylinreg.probability.beta import IncompleteBeta
from pylinreg.probability.special import log_beta
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import check_number, check_positive

MIN_DF, MAX_DF = 1e-15, 1e15


class _Distribution(Frozen, ABC):
    """The five questions, with their arguments checked, and equality by value."""

    _parameters: tuple[str, ...]

    def pdf(self, x: SupportsFloat) -> float:
        """The density at x: probability per unit of x."""
        x = _real(x, "x")
        return nan if isnan(x) else self._density(x)

    def cdf(self, x: SupportsFloat) -> float:
        """The probability of a value below x."""
        x = _real(x, "x")
        return nan if isnan(x) else self._area(x, upper=False)

    def sf(self, x: SupportsFloat) -> float:
        """The probability of a value above x, accurate however small it is."""
        x = _real(x, "x")
        return nan if isnan(x) else self._area(x, upper=True)

    def inv_cdf(self, p: SupportsFloat) -> float:
        """The x with probability p below it."""
        return self._quantile(_probability(p), upper=False)

    def inv_sf(self, p: SupportsFloat) -> float:
        """The x with probability p above it, accurate however small p is."""
        return self._quantile(_probability(p), upper=True)

    @abstractmethod
    def _density(self, x: float) -> float:
        """The height of the curve at x."""

    @abstractmethod
    def _area(self, x: float, upper: bool) -> float:
        """The area above x if `upper`, or else below it."""

    @abstractmethod
    def _quantile(self, p: float, upper: bool) -> float:
        """The x at which `_area` is p."""

    def __reduce__(self) -> tuple[type, tuple[float, ...]]:
        return type(self), tuple(getattr(self, name) for name in self._parameters)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in self._parameters)
        listed = ", ".join(field.removesuffix(".0") for field in fields)
        return f"{type(self).__name__}({listed})"


class Normal(_Distribution):
    """The bell curve, exp(-z² / 2) / (sigma sqrt(2π)), where z = (x - mean) / sigma.

    A sum of many small independent effects is nearly normal, which is why it is the
    usual model for noise. A coefficient, a weighted sum of the y, is then normal too.
    95% of the area lies within 1.96 sigmas of the mean:

    >>> round(Normal().inv_cdf(0.975), 4)
    1.96
    >>> round(Normal(mean=100, sigma=15).sf(130), 4)   # two sigmas up
    0.0228
    """

    _parameters = ("mean", "sigma")
    mean: float
    sigma: float

    def __init__(self, mean: SupportsFloat = 0, sigma: SupportsFloat = 1) -> None:
        mean = float(check_number(mean, "mean"))
        sigma = check_positive(sigma, "sigma")
        self._set(mean=mean, sigma=sigma)

    def _z(self, x: float) -> float:
        if isinf(x - self.mean):  # the difference may overflow where z does not
            return (x / 2 - self.mean / 2) / self.sigma * 2
        return (x - self.mean) / self.sigma

    def _density(self, x: float) -> float:
        z = self._z(x)
        root = exp(-z * z / 4)  # in two halves, as a tiny sigma can undo an underflow
        return root / sqrt(tau) / self.sigma * root

    def _area(self, x: float, upper: bool) -> float:
        z = self._z(x)
        return erfc((z if upper else -z) / sqrt(2)) / 2

    def _quantile(self, p: float, upper: bool) -> float:
        import statistics  # slow to load, and a plain fit does not need it

        if p in (0, 1):
            return inf if (p == 0) == upper else -inf
        z = statistics.NormalDist().inv_cdf(p) * (-1 if upper else 1)
        if isinf(self.sigma * z):  # the product may overflow where x does not
            return (self.mean / 2 + self.sigma / 2 * z) * 2
        return self.mean + self.sigma * z


class _Ratio(_Distribution):
    """A positive x for which x / unit is a ratio of two mean squares."""

    _beta: IncompleteBeta
    _unit: float

    def _ratio(self, x: float) -> tuple[int, int]:
        top, bottom = x.as_integer_ratio()
        unit_top, unit_bottom = self._unit.as_integer_ratio()
        return top * unit_bottom, bottom * unit_top

    def _density(self, x: float) -> float:
        beta = self._beta
        if x < 0 or x == inf:
            return 0.0
        if x == 0:  # near 0 the curve is a multiple of x^(a - 1)
            return inf if beta.a < 1 else 1 / self._unit if beta.a == 1 else 0.0
        root = exp((beta.log_peak - log(x) - beta.drop(*self._ratio(x))) / 2)
        return root * root  # on overflow a product gives inf, where exp would raise

    def _area(self, x: float, upper: bool) -> float:
        if x <= 0 or x == inf:
            return float(upper == (x <= 0))
        log_below, log_above, _, _ = self._beta.tails(*self._ratio(x))
        return exp(log_above if upper else log_below)

    def _quantile(self, p: float, upper: bool) -> float:
        return self._beta.invert(p, upper, self._ratio, power=1, unit=self._unit)


class ChiSquared(_Ratio):
    """The sum of the squares of df independent standard normal values.

    Its mean is df, and its density is proportional to x^(df/2 - 1) exp(-x / 2).
    SSE / sigma² follows it, which gives an interval for sigma. With SSE = 40 on 10
    degrees of freedom the estimate is sqrt(40 / 10) = 2, and the 95% interval is

    >>> chi = ChiSquared(10)
    >>> [round(sqrt(40 / q), 2) for q in (chi.inv_sf(0.025), chi.inv_cdf(0.025))]
    [1.4, 3.51]

    In large samples, so do the likelihood-ratio and Breusch-Pagan statistics.
    """

    _parameters = ("df",)
    df: float

    def __init__(self, df: SupportsFloat) -> None:
        df = _degrees(df, "df")
        # x / df follows F(df, ∞), and no float can tell 1e40 from ∞ here.
        self._set(df=df, _beta=IncompleteBeta(df / 2, 1e40), _unit=df)


class StudentT(_Distribution):
    """A standard normal value over sqrt(an independent ChiSquared(df) value / df).

    A coefficient over its standard error follows it, if the true coefficient is 0.
    The density is proportional to (1 + t² / df)^(-(df + 1) / 2): a bell with heavy
    tails, because the standard error sometimes comes out too small. The two-sided
    p-value of t = 2.5, on 10 degrees of freedom:

    >>> round(2 * StudentT(10).sf(2.5), 4)
    0.0314

    A 95% interval reaches this many standard errors each way. With more rows, sigma
    is better known, and the normal curve's 1.96 returns:

    >>> [round(StudentT(df).inv_sf(0.025), 2) for df in (1, 3, 10, 30, 1000)]
    [12.71, 3.18, 2.23, 2.04, 1.96]
    """

    _parameters = ("df",)
    df: float
    _beta: IncompleteBeta

    def __init__(self, df: SupportsFloat) -> None:
        df = _degrees(df, "df")
        self._set(df=df, _beta=IncompleteBeta(0.5, df / 2))  # t² follows F(1, df)

    def _density(self, x: float) -> float:
        df, t = self.df, abs(x)
        # Before t² overflows, the 1 in 1 + t² / df has long ceased to count.
        log_base = log1p(t * t / df) if t < 1e100 else 2 * log(t) - log(df)
        return exp(-(df + 1) / 2 * log_base - log_beta(0.5, df / 2) - log(df) / 2)

    def _area(self, x: float, upper: bool) -> float:
        if x == 0:
            return 0.5
        tail = 0.0 if isinf(x) else exp(self._beta.tails(*_square(x))[1]) / 2
        return tail if (x > 0) == upper else 1 - tail  # tail ≤ 1/2, so nothing is lost

    def _quantile(self, p: float, upper: bool) -> float:
        both_tails = 2 * min(p, 1 - p)
        t = self._beta.invert(both_tails, True, _square, power=2, unit=1.0)
        return t if p == 0.5 or (p < 0.5) == upper else -t


class FisherF(_Ratio):
    """The ratio (U / df1) / (V / df2) of independent chi-squared values U and V.

    Adding df1 useless columns to a model still lowers its SSE. The fall per column,
    over the larger model's SSE / df2, follows F, and is typically near 1. If 2 more
    columns take SSE from 150 to 100, with 20 degrees of freedom left, the p-value is

    >>> round(FisherF(2, 20).sf((50 / 2) / (100 / 20)), 4)
    0.0173

    For one column this is the t test again, because F is then t²:

    >>> round(FisherF(1, 10).sf(2.5 * 2.5), 4)
    0.0314
    """

    _parameters = ("df1", "df2")
    df1: float
    df2: float

    def __init__(self, df1: SupportsFloat, df2: SupportsFloat) -> None:
        df1, df2 = _degrees(df1, "df1"), _degrees(df2, "df2")
        self._set(df1=df1, df2=df2, _beta=IncompleteBeta(df1 / 2, df2 / 2), _unit=1.0)


def _square(x: float) -> tuple[int, int]:
    """x² as a ratio of integers, which can neither round nor overflow."""
    top, bottom = x.as_integer_ratio()
    return top * top, bottom * bottom


def _real(value: SupportsFloat, name: str) -> float:
    """The nearest float, which may be infinite or NaN."""
    if not isinstance(value, (float, int, Decimal, Real)):
        value = check_number(value, name)
    try:
        return float(value)
    except OverflowError:  # an int or a Fraction beyond the largest float
        return inf if value > 0 else -inf  # type: ignore[operator]
    except ValueError:  # Decimal's signalling NaN
        return nan


def _probability(value: SupportsFloat) -> float:
    p = _real(value, "p")
    if not 0 <= p <= 1:
        raise InputError(f"p is {p}; give a probability from 0 to 1")
    return p


def _degrees(value: SupportsFloat, name: str) -> float:
    df = _real(value, name)
    if not MIN_DF <= df <= MAX_DF:
        raise InputError(
            f"{name} is {df}; give positive degrees of freedom, "
            f"from {MIN_DF:g} to {MAX_DF:g}"
        )
    return df
