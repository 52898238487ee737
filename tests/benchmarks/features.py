"""Every other feature, from plain lists to its result: beside a peer, and by size."""

import gc
from decimal import Decimal
from functools import cached_property, partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import linear_model, model_selection, pipeline, preprocessing
from timing import agree, best_times, header, line, ratio, rows, seconds

import pylinreg as plr


class Inputs:
    def __init__(self, n, p):
        self.X, self.y = rows(n, p)
        self.weights = [1 + i % 7 / 3 for i in range(n)]
        self.groups = [i % 50 for i in range(n)]
        self.table = {f"x{j}": list(c) for j, c in enumerate(zip(*self.X), 1)}
        self.formula = "y ~ g + x1:g + " + " + ".join(self.table)
        self.table.update(y=self.y, g=["abcd"[i % 4] for i in range(n)])

    @cached_property
    def decimals(self):
        return [[Decimal(f"{v:.6g}") for v in row] for row in self.X]

    def fit(self):
        return plr.ols(self.X, self.y)

    def peer(self, **options):
        return sm.OLS(self.y, sm.add_constant(self.X)).fit(use_t=True, **options)

    def peer_prediction(self):
        return self.peer().get_prediction(sm.add_constant(self.X))


def peer_bootstrap(d):
    X, y, draw = sm.add_constant(d.X), np.array(d.y), np.random.default_rng(0)
    picks = (draw.integers(len(y), size=len(y)) for _ in range(20))
    return [sm.OLS(y[i], X[i]).fit().params for i in picks]


def peer_lasso(d):
    scaled = preprocessing.scale(d.X)
    return linear_model.lasso_path(scaled, np.subtract(d.y, np.mean(d.y)), alphas=50)


def peer_ridge(d):
    steps = preprocessing.StandardScaler(), linear_model.Ridge(len(d.y) * 0.1)
    return pipeline.make_pipeline(*steps).fit(d.X, d.y).predict(d.X[:3])


# name: (ours, the peer's or None, whether the two results should be equal)
FEATURES = {
    "Fit": (lambda d: d.fit().p_values[:1], lambda d: d.peer().pvalues[:1], True),
    "Formula with categories": (
        lambda d: [plr.lm(d.formula, d.table).r_squared],
        lambda d: [smf.ols(d.formula, pd.DataFrame(d.table)).fit().rsquared],
        True,
    ),
    "Weights": (
        lambda d: plr.ols(d.X, d.y, weights=d.weights).standard_errors,
        lambda d: sm.WLS(d.y, sm.add_constant(d.X), d.weights).fit().bse,
        True,
    ),
    "Decimal input": (
        lambda d: plr.ols(d.decimals, d.y).standard_errors,
        lambda d: sm.OLS(d.y, sm.add_constant(np.array(d.decimals, float))).fit().bse,
        True,
    ),
    "Prediction": (
        lambda d: d.fit().predict(d.X),
        lambda d: d.peer().predict(sm.add_constant(d.X)),
        True,
    ),
    "Prediction intervals": (
        lambda d: d.fit().prediction_intervals(d.X)[0],
        lambda d: d.peer_prediction().conf_int(obs=True)[0],
        True,
    ),
    "HC1": (
        lambda d: d.fit().robust("HC1").t_values,
        lambda d: d.peer(cov_type="HC1").tvalues,
        True,
    ),
    "HC3": (
        lambda d: d.fit().robust("HC3").t_values,
        lambda d: d.peer(cov_type="HC3").tvalues,
        True,
    ),
    "Clustered": (
        lambda d: d.fit().clustered(d.groups).t_values,
        lambda d: (
            d.peer(cov_type="cluster", cov_kwds={"groups": np.array(d.groups)}).tvalues
        ),
        True,
    ),
    "Newey-West": (
        lambda d: d.fit().newey_west(5).t_values,
        lambda d: d.peer(cov_type="HAC", cov_kwds={"maxlags": 5}).tvalues,
        True,
    ),
    "Influence": (
        lambda d: plr.influence(d.fit()).cooks_distance,
        lambda d: d.peer().get_influence().cooks_distance[0],
        True,
    ),
    "Breusch-Pagan": (
        lambda d: [plr.breusch_pagan(d.fit()).statistic],
        lambda d: sm.stats.het_breuschpagan((f := d.peer()).resid, f.model.exog)[:1],
        True,
    ),
    "Durbin-Watson": (
        lambda d: [plr.durbin_watson(d.fit()).statistic],
        lambda d: [sm.stats.durbin_watson(d.peer().resid)],
        True,
    ),
    "Type II ANOVA": (
        lambda d: plr.anova(plr.lm(d.formula, d.table), 2),
        lambda d: sm.stats.anova_lm(
            smf.ols(d.formula, pd.DataFrame(d.table)).fit(), typ=2
        ),
        False,
    ),
    "Bootstrap of 20": (lambda d: plr.bootstrap(d.fit(), 20), peer_bootstrap, False),
    "Likelihood, by ascent": (
        lambda d: plr.maximum_likelihood(d.X, d.y, method="ascent"),
        None,
        False,
    ),
    "Likelihood with scale": (
        lambda d: plr.maximum_likelihood(d.X, d.y, scale=d.table["x1"]),
        None,
        False,
    ),
    "Check of assumptions": (lambda d: str(plr.diagnose(d.fit())), None, False),
    "5-fold cross-validation": (
        lambda d: plr.cross_validate(plr.ols, d.X, d.y),
        lambda d: model_selection.cross_val_score(
            linear_model.LinearRegression(), d.X, d.y
        ),
        False,
    ),
    "Ridge": (lambda d: plr.ridge(d.X, d.y, 0.1).predict(d.X[:3]), peer_ridge, True),
    "Lasso path": (lambda d: plr.lasso_path(d.X, d.y), peer_lasso, False),
    "Batch descent": (lambda d: plr.batch_descent(d.X, d.y), None, False),
    "Mini-batch descent": (lambda d: plr.minibatch_descent(d.X, d.y), None, False),
    "Fit plot, of one column": (
        lambda d: plr.plots.fit_plot(plr.ols(d.table["x1"], d.y)).svg,
        None,
        False,
    ),
    "Diagnostic plot": (lambda d: plr.plots.diagnostic_plot(d.fit()).svg, None, False),
    "Matrix product XᵀX": (
        lambda d: ((X := plr.Matrix(d.X)).T @ X)[0],
        lambda d: ((X := np.array(d.X)).T @ X)[0],
        True,
    ),
}
SIZES = [
    (100, 2),
    (100, 20),
    (10_000, 2),
    (10_000, 20),
    (100_000, 2),
    (100_000, 20),
    (2000, 200),
]


def beside_peers():
    header("10,000 x 10", "pylinreg", "peer", "pylinreg is")
    d = Inputs(10_000, 10)
    for name, (ours, theirs, equal) in FEATURES.items():
        if equal:
            agree(ours(d), theirs(d), digits=6)
        times = best_times(*(partial(f, d) for f in (ours, theirs) if f), budget=2)
        line(name, *map(seconds, times), *([ratio(*times)] if theirs else ["", ""]))


def by_size():
    header("rows x columns", *(f"{n:,} x {p}" for n, p in SIZES))
    inputs = [Inputs(n, p) for n, p in SIZES]
    for d in inputs:
        assert d.decimals  # made now, so that making them is not timed
    gc.freeze()
    for name, (ours, _, _) in FEATURES.items():
        times = (best_times(partial(ours, d), budget=0.05)[0] for d in inputs)
        line(name, *map(seconds, times))
