"""Combinations, means and differences. R's answers come from tests/r/effects.R."""

import json
import math
import pickle
import random

import pytest
from reference import BASE_X, BASE_Y, ROOT, Reference, close, mp, problem, t_tail

import pylinreg as plr

R = json.loads((ROOT / "tests/r/effects.json").read_text())
TABLE = plr.read_csv(ROOT / "tests/r/data.csv")
MODEL = "y ~ log(x)*g + h"


def agrees(fit, want, **options):
    means, pairs = (f(fit, "g", 0.9, **options) for f in (plr.means, plr.pairwise))
    assert [row.level for row in means] == list("abc")
    assert [row.first + row.second for row in pairs] == ["ab", "ac", "bc"]
    close([(r.estimate, r.standard_error, r.low, r.high) for r in means], want["means"])
    got = [(r.estimate, r.standard_error, r.p_value, r.low, r.high) for r in pairs]
    close(got, want["pairs"], 1e-9)


@pytest.mark.parametrize("formula", R["plain"])
def test_emmeans(formula):
    agrees(plr.lm(formula, TABLE), R["plain"][formula])


def test_emmeans_with_other_errors_weights_and_values():
    fit, want = plr.lm(MODEL, TABLE), R["others"]
    agrees(fit.robust("HC3"), want["HC3"])
    agrees(fit.clustered(TABLE["site"]), want["clustered"])
    agrees(fit, want["at"], at={"x": 2})
    agrees(plr.lm(MODEL, TABLE, weights="w"), want["weighted"])


def test_means_from_sums_alone():
    formula = "y ~ x*g + z*h"
    agrees(plr.stream_lm(formula, [TABLE]), R["plain"][formula])
    fit = plr.stream_lm(MODEL, [TABLE])
    agrees(fit, R["others"]["at"], at={"x": 2})
    assert str(plr.means(fit, "g")) == str(plr.means(plr.lm(MODEL, TABLE), "g"))
    bare = plr.Fit.from_moments(plr.Moments.of(*plr.design(MODEL, TABLE)))
    with pytest.raises(plr.InputError, match=r"mean of 'x'.*at="):
        plr.means(bare, "g")


def test_means_do_not_cross_every_category():
    draw = random.Random(0)
    data = {f"g{k}": draw.choices("ab", k=80) for k in range(40)}
    fit = plr.lm("y ~ .", {**data, "y": [draw.random() for _ in range(80)]})
    w = fit.coefficients
    close(plr.means(fit, "g0")[0].estimate, w[0] + sum(w[2:]) / 2)


def test_r_agrees_on_claims_and_the_order_of_terms():
    fit = plr.lm(MODEL, TABLE)
    claims = ["g[b] = g[c]", "2*log(x) + log(x):g[b] = 20"]
    for kind, model in [("classical", fit), ("HC3", fit.robust("HC3"))]:
        for form in (claims, ", ".join(claims)):
            test = plr.linear_hypothesis(model, form)
            close([test.statistic, test.p_value], R["claims"][kind])
    table = plr.anova(plr.lm("z ~ x:g + g:h + h + x + g", TABLE))
    close([row[1:3] for row in table], R["sequential"])


@pytest.mark.parametrize("kind", ["plain", "weighted", "offset", "twins"])
def test_an_estimate_from_its_definition(kind):
    X, y, weights = problem(kind)
    want = Reference(X, y, weights)
    c = mp.matrix([0, 2, -0.5, 0][: want.p])
    value, error = mp.fdot(c, want.b), mp.sqrt((c.T * want.V * c)[0])
    for form in ("2*x1 - x2/2", {"x1": 2, "x2": -0.5}, list(map(float, c))):
        got = plr.estimate(plr.ols(X, y, weights=weights), form)
        close([got.estimate, got.standard_error], [value, error])
        close(got.p_value, t_tail(value / error, want.df))
        close(t_tail((got.high - value) / error, want.df), 0.05, 1e-8)


NAMES = ["a", "ab", "a-b", "g[x, y=1]", "I(a + b)", "a^2", "2019", "in come", "e5"]


@pytest.mark.parametrize(
    ("text", "factors"),
    [
        ("a - ab", {"a": 1, "ab": -1}),
        ("a-b - a", {"a-b": 1, "a": -1}),
        ("-(g[x, y=1] + I(a + b)) / 4", {"g[x, y=1]": -0.25, "I(a + b)": -0.25}),
        ("(Intercept) + 1e2*a^2", {"(Intercept)": 1, "a^2": 100}),
        ("`2019` * .5 + in come", {"2019": 0.5, "in come": 1}),
        ("a + a - -e5", {"a": 2, "e5": 1}),
        ("a == 20195 * ab", {"a": 1, "ab": -20195}),
    ],
)
def test_text_means_what_the_dict_does(text, factors):
    X, y, _ = plr.datasets.linear(30, coefficients=[1] * 10)
    fit = plr.ols(X, y, names=NAMES)
    assert plr.estimate(fit, text).record() == plr.estimate(fit, factors).record()
    with pytest.raises(plr.InputError, match="write `2019` for the name"):
        plr.estimate(fit, "2019 + a")


def test_constants_and_chains():
    fit = plr.ols(BASE_X, BASE_Y)
    assert plr.estimate(fit, "x - 1").p_value == 1
    close(plr.estimate(fit, "(Intercept) + 3*x").high, fit.mean_intervals([3])[0][1])
    chain = plr.linear_hypothesis(fit, "(Intercept) = x = 2")
    close(chain.statistic, Reference(BASE_X, BASE_Y).wald([[1, 0], [0, 1]], [2, 2]))


def test_what_the_data_cannot_settle():
    cells = {"a": list("ppppqqqqrr"), "b": list("uuvvuuvvuu"), "y": range(10)}
    fit = plr.lm("y ~ a*b", cells, collinear="drop")
    with pytest.raises(plr.SingularError, match="the mean for a = 'r'"):
        plr.means(fit, "a")
    with pytest.raises(plr.SingularError, match="between 'p' and 'r'"):
        plr.pairwise(fit, "a")
    fit = plr.ols({"x": BASE_X, "s": [2, 4, 6, 8, 10]}, BASE_Y, collinear="drop")
    assert plr.estimate(fit, "x + 2*s").estimate == 1
    assert plr.linear_hypothesis(fit, "x + 2*s = 2").statistic == 9.375
    for ask in (plr.estimate, plr.linear_hypothesis):
        with pytest.raises(plr.SingularError, match="cannot settle"):
            ask(fit, "x")


def test_no_noise_gives_no_tests():
    data = {"g": list("aabbcc"), "y": [1, 1, 2, 2, 4, 4]}
    table = plr.pairwise(plr.lm("y ~ g", data), "g")
    assert [row.estimate for row in table] == [-1, -3, -2] and "undefined" in str(table)
    assert table.records()[0]["p_value"] is None
    fit = plr.lm("y ~ g", {**data, "y": [1, 2, 3, 5, 8, 13]}).clustered(data["g"])
    assert all(math.isnan(row.low) for row in plr.means(fit, "g"))


def test_results_survive_pickling():
    fit = plr.lm(MODEL, TABLE)
    for result in (plr.means(fit, "g"), plr.estimate(fit, "log(x)")):
        assert (
            pickle.loads(pickle.dumps(result)).summary("html") == result._repr_html_()
        )


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (plr.estimate, ["g[a]"], r"no coefficient 'g\[a\]'; choose from"),
        (plr.estimate, ["g[b]:log(x)"], r"no coefficient .g\[b\]:log\(x\)"),
        (plr.estimate, ["print('x')"], "no coefficient"),
        (plr.estimate, ["g[b] * g[c]"], "only by numbers"),
        (plr.estimate, ["g[b] / 0"], "divide by 0"),
        (plr.estimate, ["2 g[b]"], "expected"),
        (plr.estimate, ["(g[b]"], "not closed"),
        (plr.estimate, [""], "ends early"),
        (plr.estimate, ["(" * 5000], "too deeply"),
        (plr.estimate, ["1e999 * g[b]"], "range of floats"),
        (plr.estimate, ["g[b] - g[b]"], "one combination"),
        (plr.estimate, ["g[b], g[c]"], "one combination"),
        (plr.estimate, [None], "give a list"),
        (plr.estimate, ["g[b]", 95], "between 0 and 1"),
        (plr.linear_hypothesis, ["g[b] = 1", 2], "not in both"),
        (plr.linear_hypothesis, ["1 = 2"], "all zeros"),
        (plr.means, ["x"], "'g' or 'h'"),
        (plr.pairwise, [None], "'g' or 'h'"),
        (lambda fit: plr.means(fit, "g", at={"h": 1}), [], "values for: x"),
        (lambda _: plr.means(plr.ols(BASE_X, BASE_Y), "x"), [], "with a category"),
    ],
)
def test_refusals(function, arguments, message):
    with pytest.raises(plr.PylinregError, match=message):
        function(plr.lm(MODEL, TABLE), *arguments)


def test_a_date_is_held_at_its_mean_or_where_asked():
    dates = [f"2020-01-0{day}" for day in (1, 2, 3, 6)]
    fit = plr.lm("y ~ g + days(d)", {"g": list("abab"), "d": dates, "y": [1, 4, 2, 9]})
    for at, day in [(None, "2020-01-03"), ({"d": "2021-05-05"}, "2021-05-05")]:
        want = fit.predict({"g": ["a", "b"], "d": [day] * 2})
        close([row.estimate for row in plr.means(fit, "g", at=at)], want)
