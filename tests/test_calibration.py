"""A straight line read backwards, against roots that mpmath finds."""

import math

import pytest
from reference import Reference, big, close, mp, t_reach

import pylinreg as plr

X = [0.5, 1, 2, 3, 5, 8, 10, 12]  # synthetic
Y = [1.9, 2.6, 5.4, 6.8, 11.5, 16.4, 21.7, 24.6]
WEIGHTS = [4, 4, 2, 2, 1, 1, 0.5, 0.5]


@pytest.mark.parametrize("offset", [0, 1_700_000_000])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kind", ["plain", "weighted", "origin", "robust"])
def test_the_ends_are_where_the_prediction_interval_meets_y(kind, sign, offset):
    intercept, weights = kind != "origin", WEIGHTS if kind == "weighted" else None
    x, y = [v + offset * intercept for v in X], [sign * v for v in Y]
    fit = plr.ols(x, y, weights=weights, intercept=intercept)
    ref = Reference(x, y, weights, intercept)
    V, t, weight = ref.V, t_reach(0.9, ref.df), 3 if weights else 1
    if kind == "robust":
        fit, V = fit.robust("HC0"), ref.sandwich(lambda i, j: int(i == j))
    measured = [sign * 9, sign * 60]
    for value, found in zip(
        measured, fit.inverse_predict(measured, 0.9, weights=weight)
    ):

        def miss(v, side, value=value):
            row = mp.matrix([1] * intercept + [v])
            error = mp.sqrt((row.T * V * row)[0] + ref.variance / weight)
            return mp.fdot(row, ref.b) + side * sign * t * error - value

        roots = [mp.findroot(lambda v, s=s: miss(v, s), big(x[3])) for s in (0, 1, -1)]
        close(found, roots, 1e-15, 1e-11)


def test_formulas_and_known_sigma():
    fit = plr.lm("y ~ x", {"x": X, "y": Y})
    assert fit.inverse_predict([9]) == plr.ols(X, Y).inverse_predict(9)
    known = plr.maximum_likelihood(X, Y, sigma=0.5)
    [(_, low, high)] = known.inverse_predict([9])
    (_, top), (bottom, _) = known.prediction_intervals([low, high])
    close([top, bottom], [9, 9])
    [(x, low, high)] = plr.ols([1, 2], [3, 5]).inverse_predict([4])
    assert x == 1.5 and math.isnan(low) and math.isnan(high)


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (plr.ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), "too uncertain"),
        (plr.ols(X, [1] * 8), "too uncertain"),
        (plr.ols([1] * 8, Y, collinear="drop"), "too uncertain"),
        (plr.ols(plr.polynomial(X, 2), Y), "straight line"),
        (plr.ols(plr.basis(X, {"x": math.log}), Y), "straight line"),
        (plr.lm("y ~ log(x)", {"x": X, "y": Y}), "straight line"),
        (plr.lm("y ~ g", {"g": list("aaaabbbb"), "y": Y}), "straight line"),
        (plr.ols(X, Y, weights=WEIGHTS), "give weights="),
        (plr.maximum_likelihood(X, Y, scale=X), "scale="),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(fit, message):
    with pytest.raises(plr.InputError, match=message):
        fit.inverse_predict([4])
