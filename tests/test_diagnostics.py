"""Tests and warnings that must not mislead. R's answers are from r/diagnostics.R."""

import json
import math
import random
import re

import pytest
from reference import ROOT, close, f_tail, mp

import pylinreg as plr
from pylinreg.fitting.diagnostics import Residuals
from pylinreg.probability.quadratic import chance_negative

R = json.loads((ROOT / "tests/r/diagnostics.json").read_text())
TABLE = plr.read_csv(ROOT / "tests/r/data.csv")


def outcome(test):
    return [test.statistic, test.p_value]


def finding(fit, topic):
    return next(
        r["finding"] for r in plr.diagnose(fit).records() if r["topic"] == topic
    )


def test_durbin_watson_is_exact_on_few_rows():
    test = plr.durbin_watson(plr.ols(range(1, 7), [1, 3, 6, 7, 7, 6]))
    close(test.p_value, 0.003511457878982, 1e-12)  # by Imhof's integral, in mpmath
    X, y = list(zip(TABLE["x"], TABLE["z"])) * 2, [*TABLE["y"], *TABLE["y"][::-1]]
    for n, want in zip(R["sizes"], R["durbin_watson"]):
        digits = (
            1e-7 if n in (5, 99) else 1e-10
        )  # there, R's own series is that far off
        close(outcome(plr.durbin_watson(plr.ols(X[:n], y[:n]))), want, digits)
    origin = plr.ols(X[:12], y[:12], intercept=False)
    close(outcome(plr.durbin_watson(origin)), R["origin"], 1e-8)


@pytest.mark.parametrize("ratio", [1e-12, 0.01, 1, 7, 1e3, 1e5])
@pytest.mark.parametrize(
    ("top", "bottom"), [(1, 1), (1, 90), (3, 8), (50, 45), (90, 1)]
)
def test_a_quadratic_form_with_two_weights_follows_f(top, bottom, ratio):
    a = [-1 / top] * top + [ratio / bottom] * bottom
    close(chance_negative(a), f_tail(mp.mpf(ratio), top, bottom))


def test_vif_is_centred_when_the_columns_make_a_constant():
    table = {
        "g": list("aaabbb"),
        "year": [2001, 2002, 2003] * 2,
        "y": [1, 3, 2, 6, 5, 9],
    }
    fit = plr.lm("y ~ 0 + g + year", table)
    assert plr.vif(fit) == {"g[a]": 1, "g[b]": 1, "year": 1}
    assert plr.diagnose(fit).vif == {"g": 1, "year": 1}
    ones = plr.ols([[1, v] for v in table["year"]], table["y"], intercept=False)
    assert plr.vif(ones) == {"x2": 1} and not plr.diagnose(ones).collinear


@pytest.mark.parametrize(("name", "weights"), [("terms", None), ("weighted", "w")])
@pytest.mark.parametrize("curve", ["poly(x, 2)", "x + x^2", "0 + poly(x, 2)"])
def test_generalised_vif(curve, name, weights):
    fit = plr.lm(f"y ~ {curve} + z + g + h", TABLE, weights=weights)
    close(plr.diagnose(fit).vif.values(), R[name])


@pytest.mark.parametrize("model", ["x*g", "x*z + g", "g + g:x", "0 + g*poly(x, 2) + z"])
def test_a_terms_vif_depends_on_no_origin_and_no_reference(model):
    moved = {**TABLE, "x": [v + 2000 for v in TABLE["x"]]}
    moved["g"] = [g.replace("a", "d") for g in TABLE["g"]]
    one, other = (plr.diagnose(plr.lm(f"y ~ {model}", t)) for t in (TABLE, moved))
    close(one.vif.values(), other.vif.values(), 1e-8)
    assert not other.collinear


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_constant_made_of_columns_in_extreme_units(unit):
    X = [[unit * (i < 3), unit * (i >= 3), i % 3] for i in range(6)]
    close(plr.vif(plr.ols(X, [1, 3, 2, 6, 5, 9], intercept=False)).values(), [1] * 3)


def test_only_real_collinearity_is_flagged():
    draw = random.Random(0)
    table = {
        "g": ["a"] * 2 + ["b", "c", "c"] * 33,
        "y": [draw.random() for _ in range(101)],
    }
    table["x"] = [100 + draw.random() for _ in range(101)]
    table["twin"] = [v + draw.random() / 99 for v in table["x"]]
    fit = plr.lm("y ~ g + poly(x, 2)", table)
    assert min(plr.vif(fit).values()) > 10 and not plr.diagnose(fit).collinear
    assert not plr.diagnose(
        plr.ols(plr.polynomial(table["x"], 3), table["y"])
    ).collinear
    assert plr.diagnose(plr.lm("y ~ g*x + twin", table)).collinear == ("x", "twin")


@pytest.mark.parametrize(
    "curve", [lambda v: v * v, lambda v: v**3, abs, lambda v: v * v / 10 + v % 2]
)
def test_a_curve_is_called_a_curve(curve):
    x = range(-20, 21)
    z = [i * 7 % 5 for i in x]
    for fit in (
        plr.ols(x, list(map(curve, x))),
        plr.ols(list(zip(x, z)), [curve(a) + 1e4 * b for a, b in zip(x, z)]),
    ):
        diagnosis = plr.diagnose(fit)
        assert "Shape" in diagnosis.problems and "Newey" not in str(diagnosis)


def test_an_outlier_comes_first_and_is_not_called_a_curve():
    houses = plr.datasets.houses()
    houses["price"][7] *= 10
    fit = plr.lm("price ~ area + age + town", houses)
    text = str(plr.diagnose(fit))
    assert text.splitlines()[2].startswith("LOOK Outliers") and "square" not in text
    assert "only because of row 8" in finding(fit, "Shape")
    line = plr.ols(range(20), [*range(19), 90])  # the other rows fit perfectly
    assert "only because of row 20" in finding(line, "Shape")
    curve = plr.ols(range(40), [v * v + 1500 * (v == 30) for v in range(40)])
    assert plr.diagnose(curve).outliers == (31,) and "square" in finding(curve, "Shape")


def test_the_predictors_powers():
    y = [v + z**3 for v, z in zip(TABLE["y"], TABLE["z"])]
    test = Residuals(plr.lm("y ~ x + z", {**TABLE, "y": y}, weights="w")).powers()
    close([test.statistic, test.p_value / 2], R["powers"])
    assert test.name == "powers of z"


def test_no_advice_to_do_what_the_fit_does():
    draw = random.Random(1)
    x = [draw.uniform(1, 10) for _ in range(150)]
    y = [v**3 * draw.normalvariate(0, 1) for v in x]
    fit = plr.ols(x, y)
    assert "HC3" in finding(fit, "Spread")
    for robust in (
        fit.robust("HC1"),
        fit.newey_west(2),
        fit.clustered([*range(50)] * 3),
    ):
        assert "allow for that" in finding(robust, "Spread")
        assert "Spread" not in plr.diagnose(robust).problems
    weighted = plr.ols(x, y, weights=[1 / v for v in x])
    for fit in (weighted, plr.maximum_likelihood(x, y, scale=[0, 1] * 75)):
        assert not re.search("weights|sigma|no sign", finding(fit, "Spread"))
    drift = plr.ols(x, [math.sin(i / 9) + draw.random() for i in range(150)])
    assert "Newey-West" in finding(drift, "Independence")
    assert "Newey-West" not in str(plr.diagnose(drift.newey_west(9)))
    bent = plr.lm("log(y) ~ x + x^2", {"x": x, "y": [math.exp(v**4 / 99) for v in x]})
    assert "another power or an interaction" in finding(bent, "Shape")


JOBS = {
    "job": ["cook", "nurse", "minister", "clerk", "pilot", "miner", "baker"],
    "x": [1, 2, 12, 3, 4, 5, 6],
    "y": [2, 4.5, 1, 6, 8.5, 10, 12.5],
}


def refit(fit, call):
    """Do as the diagnosis says."""
    advice = finding(fit, "Influence").partition("Try it without: ")[2]
    return eval(f"call({advice})", {"call": call})


@pytest.mark.parametrize("names", ["job", "", None])
def test_rows_are_named_and_the_advice_leaves_them_out(names):
    table = {**JOBS, "": JOBS["job"]} if names == "" else JOBS

    def fit_with(**options):
        return plr.lm("y ~ x", table, labels=names or None, **options)

    fit, name = fit_with(), "3" if names is None else "minister"
    rows = plr.influence(fit)
    assert rows.labels[2] == name and re.search(f"\n{name} ", str(rows))
    assert rows.records()[2].get("label", "3") == name and rows.records()[2]["row"] == 3
    assert name in finding(fit, "Outliers") and name in finding(fit, "Influence")
    assert refit(fit, fit_with).rows == (1, 2, 4, 5, 6, 7)


def test_plain_rows_are_left_out_by_their_weights():
    def fit_with(**options):
        return plr.ols([None, *JOBS["x"]], [0, *JOBS["y"]], missing="drop", **options)

    assert refit(fit_with(), fit_with).rows == (2, 3, 5, 6, 7, 8)
    assert "a weight of 0 for row 4" in finding(fit_with(weights=[2] * 8), "Influence")


def test_the_bootstrap_cannot_see_the_noise_of_a_single_row():
    table = {"g": list("aaaaab"), "y": [1, 2, 4, 3, 6, 9]}
    result = plr.bootstrap(plr.lm("y ~ 0 + g", table), 50)
    assert result.standard_errors["g[a]"] > 0 and "single" in str(result)
    undefined = [result.standard_errors["g[b]"], *result.confidence_intervals()["g[b]"]]
    assert all(map(math.isnan, undefined))
