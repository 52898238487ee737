"""The distributions against mpmath, at their edges, and as values."""

import copy
import math
import pickle
import random
import sys
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import mpmath
import pytest

from pylinreg.probability import beta
from pylinreg.probability.distributions import (
    MAX_DF,
    MIN_DF,
    ChiSquared,
    FisherF,
    Normal,
    StudentT,
)
from pylinreg.support.errors import ConvergenceError, InputError

mp = mpmath.mp.clone()
mp.dps = 70

EACH = [Normal(), StudentT(5), ChiSquared(3), FisherF(3, 7)]
AREAS = [1e-300, 1e-100, 1e-17, 1e-5, 0.025, 0.3, 0.5 - 1e-13, 0.5 + 1e-9, 1 - 1e-12]


def fraction(term):
    """1 / (1 + term(1) / (1 + term(2) / ...)), by Lentz's method."""
    value, c, d, k = mp.one, mp.one, mp.zero, 0
    while k < 2 or abs(c * d - 1) > 1e-38:
        k += 1
        numerator = term(k)
        c, d = 1 + numerator / c, 1 / (1 + numerator * d)
        value *= c * d
    return 1 / value


def beta_reference(a, b, f):
    """The areas below and above f under F(2a, 2b), and f times the density.

    mpmath's betainc gives up at large a and b, so this is the classical continued
    fraction, in mpmath's arithmetic. A test below checks it against betainc.
    """
    x, y = a * f / (a * f + b), b / (a * f + b)
    if x > (a + 1) / (a + b + 2):
        nudge = 1 - mp.mpf(1e-60)  # so that a tie cannot swap back and forth
        upper, lower, front = beta_reference(b, a, nudge / f)
        return lower, upper, front

    def term(k):
        m = k // 2
        top = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        return top * x / ((a + k - 1) * (a + k))

    front = x**a * y**b / mp.beta(a, b)
    lower = front / a * fraction(term)
    return lower, 1 - lower, front


def gamma_reference(a, x):
    """The same for the gamma distribution, from its two classical fractions."""
    front = mp.exp(a * mp.log(x) - x - mp.loggamma(a))
    if x > a + 1:
        upper = front / x * fraction(lambda k: ((k + 1) // 2 - k % 2 * a) / x)
        return 1 - upper, upper, front

    def term(k):
        return (-(a + k // 2) if k % 2 else k // 2) * x / ((a + k - 1) * (a + k))

    lower = front / a * fraction(term)
    return lower, 1 - lower, front


def reference(dist, x):
    """cdf, sf and pdf at x."""
    x = mp.mpf(x)
    if isinstance(dist, Normal):
        z = (x - dist.mean) / dist.sigma
        return mp.ncdf(z), mp.ncdf(-z), mp.npdf(z) / dist.sigma
    if isinstance(dist, StudentT):
        _, both, front = beta_reference(mp.mpf(0.5), mp.mpf(dist.df) / 2, x * x)
        below = both / 2 if x < 0 else 1 - both / 2
        return below, both / 2 if x > 0 else 1 - both / 2, front / abs(x)
    if isinstance(dist, ChiSquared):
        lower, upper, front = gamma_reference(mp.mpf(dist.df) / 2, x / 2)
    else:
        a, b = mp.mpf(dist.df1) / 2, mp.mpf(dist.df2) / 2
        lower, upper, front = beta_reference(a, b, x)
    return lower, upper, front / x


def errors_at(dist, x):
    """The relative errors of cdf, sf and pdf; values below 1e-300 count as that."""
    found = dist.cdf(x), dist.sf(x), dist.pdf(x)
    return [
        0.0 if got == float(want) else float(abs(got - want) / max(want, 1e-300))
        for got, want in zip(found, reference(dist, x))
    ]


def quantile_errors(dist, p, upper):
    """The relative error of a quantile, followed by `errors_at` it."""
    x = dist.inv_sf(p) if upper else dist.inv_cdf(p)
    if math.isinf(x) or abs(x) < sys.float_info.min:
        edge = math.copysign(sys.float_info.max if abs(x) > 1 else 2.3e-308, x)
        area = reference(dist, edge)[upper]
        assert (area < p) == ((x > edge) != upper), "the quantile is within range"
        return [0.0] * 4
    exact = reference(dist, x)
    error = abs((exact[upper] - p) / (exact[2] * x))
    return [float(error), *errors_at(dist, x)]


def check(dist, areas, tolerance):
    for p in areas:
        for upper in (False, True):
            assert max(quantile_errors(dist, p, upper)) < tolerance, (dist, p, upper)


def random_distribution(rng, low, high):
    def df():
        value = math.exp(rng.uniform(math.log(low), math.log(high)))
        return rng.choice([value, math.ceil(value)])

    return rng.choice([StudentT(df()), ChiSquared(df()), FisherF(df(), df())])


def random_area(rng):
    near_half = 0.5 + rng.choice([-1, 1]) * 10 ** rng.uniform(-15, -1)
    small = 10 ** -rng.uniform(0, rng.choice([5, 30, 300]))
    return rng.choice([rng.random(), near_half, small, small, 1e-300])


@pytest.mark.parametrize("a", [0.01, 0.5, 3, 200])
@pytest.mark.parametrize("f", [1e-3, 0.9, 1.2, 8])
def test_the_references_agree_with_mpmath(a, f):
    a, f = mp.mpf(a), mp.mpf(f)
    for b in map(mp.mpf, [0.3, 4, 150]):
        lower = mp.betainc(a, b, 0, a * f / (a * f + b), regularized=True)
        upper = mp.betainc(b, a, 0, b / (a * f + b), regularized=True)
        for got, want in zip(beta_reference(a, b, f), (lower, upper)):
            assert abs(got / want - 1) < 1e-30
    for got, ends in zip(gamma_reference(a, a * f), [(0, a * f), (a * f, mp.inf)]):
        assert abs(got / mp.gammainc(a, *ends, regularized=True) - 1) < 1e-30


@pytest.mark.parametrize(
    "dist", [Normal(), Normal(0, 1e-3), Normal(0, 7e200)], ids=repr
)
def test_normal(dist):
    check(dist, AREAS, 1e-12)


@pytest.mark.parametrize("df", [0.1, 1, 2, 4.5, 30, 10_000])
def test_grid(df):
    for dist in StudentT(df), ChiSquared(df), FisherF(3, df), FisherF(df, df):
        check(dist, AREAS, 1e-12)


@pytest.mark.parametrize(("high", "tolerance"), [(1e4, 1e-12), (1e7, 1e-10)])
def test_random(high, tolerance):
    rng = random.Random(1)
    for _ in range(80):
        check(random_distribution(rng, 0.1, high), [random_area(rng)], tolerance)


def test_ten_million():
    for dist in StudentT(1e7), ChiSquared(1e7), FisherF(3, 1e7), FisherF(1e7, 1e7):
        check(dist, [1e-300, 1e-17, 0.025], 1e-10)
    check(FisherF(1e7, 1e7), [0.5 - 1e-13], 1e-10)


def test_billions_of_rows():
    for dist in StudentT(MAX_DF), FisherF(4, 5e9), FisherF(MAX_DF, 2.5):
        check(dist, AREAS, 1e-10)
    for dist in ChiSquared(MAX_DF), FisherF(MAX_DF, 1e12):
        check(dist, [1e-300, 1e-5], 1e-10)
    check(FisherF(1e8, 2e8), [0.2], 1e-10)


@pytest.mark.parametrize("df", [2.1e7, 6.1e7, 1e11, MAX_DF])
@pytest.mark.parametrize("z", [-0.99, 0, 1e-7, 1.01])
def test_the_centre_of_a_huge_chi_squared(df, z):
    """Fractions are slow here, so the reference integrates the density."""
    x, a = df + z * math.sqrt(2 * df), mp.mpf(df) / 2
    log_gamma = mp.loggamma(a)
    area = mp.quad(
        lambda t: mp.exp((a - 1) * mp.log(t) - t - log_gamma),
        [a - 9 * mp.sqrt(a), x / 2],
        method="gauss-legendre",
        maxdegree=5,
    )
    assert abs(ChiSquared(df).cdf(x) / area - 1) < 1e-12
    assert abs(ChiSquared(df).inv_sf(float(1 - area)) / x - 1) < 1e-14


@pytest.mark.parametrize("df", [MIN_DF, 1e-6, 0.01])
def test_tiny_degrees_of_freedom(df):
    for dist in StudentT(df), ChiSquared(df), FisherF(df, 9), FisherF(2, df):
        for x in 1e-200, 1e-4, 0.7, 50, 1e200:
            assert max(errors_at(dist, x)) < 1e-12, (dist, x)
    check(ChiSquared(df), [1e-300, 1e-30, df / 100], 1e-12)


@pytest.mark.parametrize("x", [5e-324, 1e-200, 1e-20, 1e20, 1e200, sys.float_info.max])
def test_extreme_arguments(x):
    for df in 0.05, 1, 2, 7:
        for dist in StudentT(df), ChiSquared(df), FisherF(df, 1), FisherF(1e4, df):
            assert max(errors_at(dist, x)) < 1e-12, dist
        assert max(errors_at(StudentT(df), -x)) < 1e-12


def test_normal_with_extreme_parameters():
    assert max(errors_at(Normal(-1e308, 1e308), 1e308)) < 1e-12
    assert max(errors_at(Normal(0, 1e-200), 4e-199)) < 1e-12
    assert Normal(-1e308, 1e308).inv_sf(float(mp.ncdf(-2))) == pytest.approx(1e308)
    assert Normal(100, 15).inv_cdf(0.975) == pytest.approx(129.39946)
    assert (Normal().pdf(1e200), Normal().sf(1e200), Normal().cdf(1e200)) == (0, 0, 1)


@pytest.mark.parametrize("dist", EACH, ids=repr)
def test_ends(dist):
    for x in inf, 10**400, Fraction(10**400), Decimal("Infinity"):
        assert (dist.pdf(x), dist.cdf(x), dist.sf(x)) == (0, 1, 0)
        assert (dist.pdf(-x), dist.cdf(-x), dist.sf(-x)) == (0, 0, 1)
    for method in dist.pdf, dist.cdf, dist.sf:
        assert math.isnan(method(nan))
        assert math.isnan(method(Decimal("NaN")))
        assert math.isnan(method(Decimal("sNaN")))
    start = -inf if isinstance(dist, (Normal, StudentT)) else 0
    assert dist.inv_cdf(0) == dist.inv_sf(1) == start
    assert dist.inv_cdf(1) == dist.inv_sf(0) == inf


def test_zero_and_below():
    for dist in Normal(), StudentT(3):
        assert dist.cdf(0) == dist.sf(-0.0) == 0.5
        assert repr(dist.inv_cdf(0.5)) == repr(dist.inv_sf(0.5)) == "0.0"
    assert StudentT(1).pdf(0) == pytest.approx(1 / math.pi, rel=1e-14, abs=0)
    for dist in ChiSquared(1), FisherF(1, 4):
        assert (dist.cdf(0), dist.sf(0)) == (0, 1)
        assert (dist.pdf(-1), dist.cdf(-1), dist.sf(-1)) == (0, 0, 1)
    assert [ChiSquared(df).pdf(0) for df in (1, 2, 3)] == [inf, 0.5, 0]
    assert [FisherF(df, 5).pdf(0) for df in (1, 2, 3)] == [inf, 1, 0]


@pytest.mark.parametrize("kind", [Fraction, Decimal, "float32", "float64"])
def test_any_real_type(kind):
    if isinstance(kind, str):
        kind = getattr(pytest.importorskip("numpy"), kind)
    assert FisherF(kind(2.5), kind(4)) == FisherF(2.5, 4)
    for dist in EACH:
        for method in dist.pdf, dist.cdf, dist.sf, dist.inv_cdf, dist.inv_sf:
            assert type(method(kind(0.25))) is float
            assert method(kind(0.25)) == method(0.25)


@pytest.mark.parametrize("df", [0, -1, nan, inf, 2e15, 1e-16, 10**400, "3", None])
def test_bad_degrees_of_freedom(df):
    for make in StudentT, ChiSquared, lambda d: FisherF(d, 1), lambda d: FisherF(1, d):
        with pytest.raises(InputError, match="df"):
            make(df)


@pytest.mark.parametrize("dist", EACH, ids=repr)
def test_bad_arguments(dist):
    for p in -1e-300, 1.0000001, nan, inf, "0.5", None:
        for method in dist.inv_cdf, dist.inv_sf:
            with pytest.raises(InputError, match=r"^p "):
                method(p)
    for x in "1", b"1", None, [1], 1j:
        with pytest.raises(InputError, match=r"^x "):
            dist.sf(x)


def test_bad_normal_parameters():
    for mean, sigma in (nan, 1), (inf, 1), (0, 0), (0, -1), (0, inf), (0, nan):
        with pytest.raises(InputError, match="mean" if mean else "sigma"):
            Normal(mean, sigma)


def test_an_unfinished_search_is_an_error(monkeypatch):
    monkeypatch.setattr(beta, "_MAX_STEPS", 1)
    with pytest.raises(ConvergenceError):
        StudentT(3).inv_sf(1e-9)


@pytest.mark.parametrize("dist", EACH, ids=repr)
def test_value_semantics(dist):
    for twin in pickle.loads(pickle.dumps(dist)), copy.deepcopy(dist):
        assert (twin, hash(twin), twin.sf(2)) == (dist, hash(dist), dist.sf(2))
    with pytest.raises(AttributeError):
        dist.df = 1
    assert dist != repr(dist)


def test_equality_and_repr():
    assert StudentT(3) == StudentT(3.0) != ChiSquared(3)
    assert FisherF(1, 2) != FisherF(2, 1)
    assert repr(Normal()) == "Normal(mean=0, sigma=1)"
    assert repr(FisherF(2.5, 10)) == "FisherF(df1=2.5, df2=10)"
