"""Huber's regression. R's answers come from tests/r/effects.R."""

import json
import math
import pickle
import random

import pytest
from reference import ROOT, Reference, close

import pylinreg as plr

R = json.loads((ROOT / "tests/r/effects.json").read_text())["huber"]
x, y = list(range(10)), [2, 4, 5, 4, 7, 70, 8, 9, 12, 11]


@pytest.mark.parametrize("name", R)
def test_rlm(name):
    table = plr.read_csv(ROOT / "tests/r/data.csv")
    values = list(table["y"])
    values[4], values[16], values[39] = 150, -60, 90
    X, _ = plr.design("~ 0 + x + z" if name == "origin" else "~ x + z + g", table)
    options = {"weighted": {"weights": table["w"]}, "origin": {"k": 2}}.get(name, {})
    fit, want = plr.huber_regression(X, values, **options), R[name]
    close(zip(fit.coefficients, fit.standard_errors, fit.t_values), want["table"], 1e-6)
    close([fit.sigma, *fit.weights], [want["scale"], *want["weights"]], 1e-6)
    close([a + b for a, b in zip(fit.predict(table), fit.residuals)], values)


@pytest.mark.parametrize("seed", range(20))
def test_the_fit_is_least_squares_with_its_own_weights(seed):
    draw = random.Random(seed)
    X = [[draw.gauss(0, 1), draw.uniform(0, 9)] for _ in range(25)]
    values = [a - b + math.tan(draw.uniform(-1.57, 1.57)) for a, b in X]
    fit = plr.huber_regression(X, values)
    want = Reference(X, values, fit.weights)
    scale = sorted(map(abs, want.e))[12] / 0.6745
    close([fit.sigma, *fit.coefficients], [scale, *want.b], 1e-6, 1e-8)
    close(fit.weights, [min(1, 1.345 * scale / abs(e)) for e in want.e], 1e-6)


@pytest.mark.parametrize(
    ("shift", "unit"), [(10**15, 1), (0, 1e-6), (0, 1e-200), (0, 1e200)]
)
def test_offsets_and_units(shift, unit):
    base = plr.huber_regression(x, y)
    fit = plr.huber_regression(*([v * unit + shift for v in c] for c in (x, y)))
    close(fit.weights, base.weights, 1e-7)
    close(fit.sigma / unit, base.sigma, 1e-7)
    close(fit.coefficients["x"], base.coefficients["x"], 1e-7)
    close(fit.standard_errors["x"], base.standard_errors["x"], 1e-7)


@pytest.mark.parametrize("X", [x, [0, 0, 0, 1, 1, 1, 0, 0, 0, 0]])
def test_an_outlier_pulls_no_harder_for_being_further_out(X):
    near, far = (plr.huber_regression(X, [*y[:5], v, *y[6:]]) for v in (1000, 1e37))
    close(far.coefficients, near.coefficients, 1e-6)
    close(far.standard_errors, near.standard_errors, 1e-6)


@pytest.mark.parametrize(
    ("values", "line", "ignored"),
    [
        ([5] * 9 + [1e9], (5, 0), 1),
        ([0.1 * v for v in x], (0, 0.1), 0),
        ([7 if v in (3, 6) else 0.1 * v for v in x], (0, 0.1), 2),
        ([0.1] * 10, (0.1, 0), 0),
    ],
)
def test_exact_fits(values, line, ignored):
    fit = plr.huber_regression(x, values)
    close(fit.coefficients, line, 1e-15, 1e-16)
    assert fit.sigma == 0 and fit.weights.count(0) == ignored
    assert math.isnan(fit.p_values[1]) and "exactly on the fit" in str(fit)
    assert fit.term_records()[1]["standard_error"] is None


def test_dropped_rows_and_pickling():
    fit = plr.huber_regression([None, *x], [1, *y], missing="drop")
    assert fit.rows == tuple(range(2, 12)) and "row 7" in str(fit)
    assert str(pickle.loads(pickle.dumps(fit))) == str(fit)


@pytest.mark.parametrize(
    ("X", "values", "options", "message"),
    [
        (x, y, {"k": 0.1}, "0.6745 or more"),
        (x, y, {"k": "wide"}, "give a number"),
        ([(1, v) for v in x], y, {}, "intercept=False"),
        ([(v, 2 * v) for v in x], y, {}, "collinear with 'x1'.*remove it$"),
        ([0] * 7 + [1] * 3, [1] * 7 + [3, 4, 9], {}, "fitted exactly"),
    ],
)
def test_refusals(X, values, options, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.huber_regression(X, values, **options)


def test_a_scale_that_creeps_toward_zero_ends_in_the_exact_fit():
    fit = plr.huber_regression([1, 2, 3, 4, 5], [1, 2, 3, 4, 50])
    assert (fit.coefficients, fit.sigma, fit.weights) == ((0, 1), 0, (1, 1, 1, 1, 0))
