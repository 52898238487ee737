"""The last digit: against mpmath at 200 digits, and against NIST."""

import decimal
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from reference import Reference, close, mp, problem, shared, within_an_ulp

import pylinreg as plr

KINDS = [
    "plain",
    "weighted",
    "offset",
    "scales",
    "years",
    "twins",
    "hilbert",
    "seconds",
]


def headline(fit):
    return [
        *fit.coefficients,
        *fit.standard_errors,
        fit.sigma,
        fit.r_squared,
        fit.f_value,
    ]


def assert_last_digit(X, y, weights=None, intercept=True):
    fit = plr.ols(X, y, weights=weights, intercept=intercept)
    ref = Reference(X, y, weights, intercept)
    f_value = (ref.tss - ref.sse) / ref.df_model / ref.variance
    want = [
        *ref.b,
        *ref.errors(),
        mp.sqrt(ref.variance),
        1 - ref.sse / ref.tss,
        f_value,
    ]
    got = [*headline(fit), *fit.residuals, *fit.fitted]
    for ours, truth in zip(got, [*want, *ref.e, *ref.fitted]):
        assert within_an_ulp(ours, truth), (ours, truth)
    return fit


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_within_one_unit_in_the_last_place_in_any_row_order(kind, intercept):
    X, y, weights = problem(kind)
    if kind == "offset" and not intercept:
        X = [(a - 1e12 + 1e6, b) for a, b in X]
    fit = assert_last_digit(X, y, weights, intercept)
    order = random.Random(1).sample(range(len(y)), len(y))
    X, y, weights = (part and [part[i] for i in order] for part in (X, y, weights))
    assert headline(plr.ols(X, y, weights=weights, intercept=intercept)) == headline(
        fit
    )


@pytest.mark.parametrize("seed", range(30))
def test_mixed_kinds_and_sizes_of_number(seed):
    draw = random.Random(seed)
    kinds = [
        lambda: draw.gauss(0, 1) * 10 ** draw.randint(-12, 12),
        lambda: draw.randint(-3, 3),
        lambda: draw.randint(0, 2**70),
        lambda: Decimal(draw.randint(-999, 999)) / 100,
        lambda: Fraction(draw.randint(-9, 9), draw.randint(1, 9)),
        lambda: draw.choice(kinds[1:2] + kinds[3:5] + [draw.random])(),
    ]
    columns = [draw.choice(kinds) for _ in range(draw.randint(1, 4))]
    X = [[make() for make in columns] for _ in range(12)]
    weights = [draw.choice([1, 2.5, Fraction(1, 3), 1e-9]) for _ in X]
    assert_last_digit(X, [draw.choice(kinds[1:])() for _ in X], weights)


def test_exact_zeros_are_zero():
    fit = plr.ols([[0.1, 1], [0.1, -1], [0.7, 1], [0.7, -1]], [0.3, 0.9, 0.9, 0.3])
    assert fit.coefficients[1:] == (0, 0)
    assert (fit.r_squared, fit.f_value, fit.p_values[1], fit.covariance[1, 2]) == (
        0,
        0,
        1,
        0,
    )
    thirds = plr.ols([3, 6, 7], [1, 2, Fraction(7, 3)])
    assert thirds.residuals == (0, 0, 0) and thirds.predict([0]) == (0,)
    assert math.copysign(1, thirds.coefficients[0]) == 1


def test_a_tiny_coefficient_is_not_mistaken_for_zero():
    fit = plr.ols([0, 0, 1, 1], [1e-90, 3e-90, 1.0, 2.0])
    close(fit.coefficients[0], 2e-90, rel=1e-15)
    close(fit.residuals[0], -1e-90, rel=1e-15)


@pytest.mark.parametrize("unit", [1e-300, 1e-160, 1e160, 1e300])
def test_the_ends_of_the_float_range(unit):
    x, y = [unit * v for v in (1, 2, 3, 4, 5)], [unit * v for v in (2, 4, 5, 4, 7)]
    fit = plr.ols(x, y)
    close([fit.coefficients[1], fit.sigma / unit], [1, math.sqrt(16 / 15)], 1e-14)
    close(fit.p_values[1], 0.0549125238536)
    close(fit.robust("HC0").standard_errors[1], math.sqrt(0.044))
    assert "NaN" not in str(fit) + str(plr.diagnose(fit))


def test_the_callers_decimal_settings_do_not_matter():
    X, y, weights = problem("weighted")
    X = [[Decimal(repr(a)), b] for a, b in X]

    def everything():
        fit = plr.ols(X, y, weights=weights)
        results = [
            fit,
            fit.robust(),
            plr.anova(fit),
            plr.anova(fit, 2),
            plr.diagnose(fit),
        ]
        results += [
            plr.ridge(X, y, 1),
            plr.lasso_path(X, y, 3),
            plr.batch_descent(X, y),
        ]
        results += [plr.maximum_likelihood(X, y, method="ascent"), fit.to_python()]
        results += [
            plr.maximum_likelihood(X, y, scale=[b for _, b in X]),
            fit.covariance,
            plr.simulate(fit, 3),
        ]
        return [
            *map(str, results),
            fit.residuals,
            fit.prediction_intervals(X, weights=1),
        ]

    usual = everything()
    with decimal.localcontext() as context:
        context.prec, context.rounding = 2, decimal.ROUND_UP
        context.traps[decimal.Inexact] = context.traps[decimal.FloatOperation] = True
        assert everything() == usual


NIST = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": 1}
NIST.update({f"Wampler{k}": 5 for k in range(1, 6)})


@pytest.mark.parametrize(("kind", "digits"), [(float, 13), (Decimal, 14.2)])
@pytest.mark.parametrize("name", NIST)
def test_nist(name, kind, digits):
    lines = [
        line.split() for line in shared(f"nist/{name}.dat").read_text().splitlines()
    ]
    certified = [w for w in lines[30:60] if len(w) == 3 and w[0][0] == "B"]
    rows = [list(map(kind, words)) for words in lines[60:] if words]
    X = plr.polynomial([row[1:] for row in rows], NIST[name])
    fit = plr.ols(X, [row[0] for row in rows], intercept="NoInt" not in name)
    close(fit.coefficients, [float(w[1]) for w in certified], 10**-digits)
    close(
        fit.standard_errors,
        [float(w[2]) for w in certified],
        10**-digits,
        1e-15 * (name == "Wampler2"),
    )


@pytest.mark.parametrize("kind", ["plain", "weighted"])
def test_the_four_methods_agree(kind):
    X, y, weights = problem(kind)
    exact = plr.ols(X, y, weights=weights).coefficients
    close(plr.solve_normal_equations(X, y, weights=weights), exact)
    close(plr.solve_by_qr(X, y, weights=weights), exact, 1e-13)
    x = [row[0] + 1e9 for row in X]
    assert plr.fit_line(x, y) == plr.ols(x, y).coefficients


@pytest.mark.parametrize("terms", ["x + g + h", "0 + g + x", "0 + g", "g*x"])
def test_taking_many_levels_first_changes_no_bit(terms, monkeypatch):
    draw = random.Random(terms)
    table = {
        "g": [f"g{i % 19}" for i in range(95)],
        "h": draw.choices("abc", k=95),
        "x": [1.7e9 + draw.gauss(0, 1) for _ in range(95)],
        "y": [draw.gauss(0, 1) for _ in range(95)],
    }

    def results():
        fit = plr.lm(f"y ~ {terms}", table, weights=[1, 2, 0.3, 4, 1] * 19)
        others = [fit.robust(), fit.clustered(range(95))]
        return fit, [[*f.standard_errors, *f.covariance[1], f.f_value] for f in others]

    quick, robust = results()
    monkeypatch.setattr("pylinreg.exact.solution.unrelated_columns", lambda sums: [])
    plain, expected = results()
    assert quick.solution.own and not plain.solution.own
    assert (headline(quick), quick.residuals) == (headline(plain), plain.residuals)
    assert plr.anova(quick).records() == plr.anova(plain).records()
    close(robust, expected, 1e-12, 1e-20)


@pytest.mark.parametrize("kind", KINDS)
def test_one_row_at_a_time_gives_the_same_bits(kind):
    X, y, weights = problem(kind)
    fit = plr.ols(X, y, weights=weights)
    assert tuple(fit.predict([row])[0] for row in X) == fit.fitted
