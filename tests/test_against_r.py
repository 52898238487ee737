"""Agreement with the answers that tests/r/make_answers.R got from R."""

import json
import math

import pytest
from reference import ROOT, close

import pylinreg as plr

R = json.loads((ROOT / "tests/r/answers.json").read_text())
TABLE = plr.read_csv(ROOT / "tests/r/data.csv")


def table_of(fit):
    return zip(fit.coefficients, fit.standard_errors, fit.t_values, fit.p_values)


def outcome(test):
    return [test.statistic, test.p_value]


@pytest.mark.parametrize(("name", "weights"), [("plain", None), ("weighted", "w")])
def test_lm_sandwich_and_car(name, weights):
    fit, want = plr.lm("y ~ x + z + g + x:g", TABLE, weights=weights), R[name]
    close(table_of(fit), want["table"])
    close(fit.confidence_intervals(0.9), want["intervals"])
    model = [fit.sigma, fit.r_squared, fit.adjusted_r_squared, fit.f_value]
    close([*model, fit.log_likelihood, fit.aic, fit.bic], want["model"])
    close(fit.mean_intervals(TABLE)[:3], want["mean"])
    close(
        fit.prediction_intervals(TABLE, weights=TABLE.get(weights))[:3],
        want["prediction"],
    )
    others = {
        "clustered": fit.clustered(TABLE["site"]),
        "newey_west": fit.newey_west(3),
    }
    for kind, matrix in want["covariances"].items():
        close((others.get(kind) or fit.robust(kind)).covariance, matrix)
    close([row[1:] for row in plr.anova(fit)[:4]], want["anova"])
    close([row[1:3] + row[4:] for row in plr.anova(fit, 2)[:4]], want["type2"])
    close([row[4:] for row in plr.anova(fit.robust(), 2)[:4]], want["type2_hc3"])
    close(
        outcome(plr.compare(plr.lm("y ~ x + z", TABLE, weights=weights), fit)),
        want["nested"],
    )
    claims = [{"x": 1, "z": 1}, {"g[b]": 1, "g[c]": -1}]
    close(outcome(plr.linear_hypothesis(fit, claims, [1, 0])), want["hypothesis"])
    rows = plr.influence(fit)
    studentized = rows.internally_studentized, rows.externally_studentized
    close([rows.leverage, *studentized, rows.cooks_distance], want["influence"])
    close(
        plr.vif(plr.lm("y ~ x + z + k", TABLE, weights=weights)).values(), want["vif"]
    )


def test_lmtest():
    fit, want = plr.lm("y ~ x + z + g + x:g", TABLE), R["plain"]
    close(outcome(plr.breusch_pagan(fit)), want["breusch_pagan"])
    close(outcome(plr.durbin_watson(fit)), want["durbin_watson"])
    close(outcome(plr.curvature_test(fit)), want["reset"])


@pytest.mark.parametrize("formula", R["designs"])
def test_designs(formula):
    fit, want = plr.lm(formula, TABLE), R["designs"][formula]
    close(sorted(fit.coefficients), want["coefficients"], 1e-9)
    close([fit.fitted[:5], fit.predict(TABLE)[:5]], [want["fitted"]] * 2)


def test_gls():
    X, y = plr.design("y ~ x + z", TABLE)
    mle, want = plr.maximum_likelihood(X, y), R["likelihood"]["constant"]
    close([table_of(mle), [math.log(mle.sigma)]], [want["table"], want["scale"]])
    close([mle.log_likelihood, mle.aic], [want["log_likelihood"], want["aic"]])
    mle, want = (
        plr.maximum_likelihood(X, y, scale=TABLE["x"]),
        R["likelihood"]["growing"],
    )
    # R's search stops at about six digits; the height of the peak is far more exact.
    close([row[:3] for row in table_of(mle)], [row[:3] for row in want["table"]], 1e-5)
    close(mle.scale_coefficients, want["scale"], 0, 1e-5)
    close([mle.log_likelihood, mle.aic], [want["log_likelihood"], want["aic"]])
