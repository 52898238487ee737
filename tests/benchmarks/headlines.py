"""The main jobs beside their peers, on the same inputs, with the answers checked.

Each job yields rows of: the work, what it is beside, the two times, and the target
for the ratio of those times, if there is one.
"""

import random
import shutil
import sys
from functools import partial

import mpmath
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from timing import (
    agree,
    best_runs,
    best_times,
    columns,
    header,
    line,
    ratio,
    rows,
    seconds,
    write_csv,
)

import pylinreg as plr

OURS = [sys.executable, "-m", "pylinreg", "fit"]
PANDAS = """import sys, pandas, statsmodels.formula.api as smf
fit = smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit()
print(fit.summary(), fit.params["x1"])"""
R = """a <- commandArgs(TRUE); fit <- lm(a[2], read.csv(a[1])); print(summary(fit))
cat(format(coef(fit)["x1"], digits = 15))"""


def race(ours, theirs, digits=8, per=1):
    """The times of two functions, whose answers must agree."""
    agree(ours(), theirs(), digits)
    return [t / per for t in best_times(ours, theirs, budget=2)]


def peer(X, y, **options):
    return sm.OLS(y, sm.add_constant(X)).fit(**options)


def summary(X, y):
    fit = plr.ols(X, y)
    str(fit)
    return fit.standard_errors


def peer_summary(X, y):
    fit = peer(X, y)
    str(fit.summary())
    return fit.bse


def summaries():
    for n, p, target in [(200, 3, 1 / 6), (20_000, 10, 3), (3000, 50, None)]:
        data = rows(n, p)
        times = race(partial(summary, *data), partial(peer_summary, *data))
        yield f"{n:,} x {p}, fit and summary", "statsmodels", *times, target


def loops():
    samples = [rows(20, 1, seed) for seed in range(100)]
    samples = [([x for [x] in X], y) for X, y in samples]
    times = race(
        lambda: [plr.ols(x, y).confidence_intervals()[1][0] for x, y in samples],
        lambda: [peer(x, y).conf_int()[1][0] for x, y in samples],
        per=100,
    )
    yield "20 x 1, fit and intervals, in a loop", "statsmodels", *times, 1 / 2
    X, y = rows(200, 3)
    ours, theirs = plr.ols(X, y), peer(X, y)
    times = race(
        lambda: [ours.predict([row])[0] for row in X],
        lambda: [theirs.predict([[1, *row]])[0] for row in X],
        per=200,
    )
    yield "Predicting one row of 3", "statsmodels", *times, 3


def with_groups(n, p, levels):
    table, formula = columns(*rows(n, p))
    return {**table, "g": [f"g{i % levels:03}" for i in range(n)]}, formula


def levels():
    table, formula = with_groups(2000, 1, 200)
    times = race(
        lambda: plr.lm(formula + " + g", table).standard_errors[1:2],
        lambda: [smf.ols(formula + " + g", pd.DataFrame(table)).fit().bse["x1"]],
    )
    yield "2,000 rows, a category of 200 levels", "statsmodels", *times, 5


def absorbed_groups():
    n, p, groups = 5000, 2, 500
    table, formula = with_groups(n, p, groups)

    def theirs():
        frame = pd.DataFrame(table)
        model = smf.ols(formula + " + g", frame)
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": frame.g.factorize()[0]})
        # It counts every group in n - p, where we count those nested in clusters as 1.
        return fit.bse.iloc[-p:] * ((n - p - groups) / (n - p - 1)) ** 0.5

    times = race(
        lambda: plr.lm(formula + " | g", table).clustered("g").standard_errors, theirs
    )
    work = "5,000 x 2, 500 absorbed groups, clustered"
    yield work, "statsmodels, with dummies", *times, 1 / 20


def other_solvers():
    X, y = rows(1000, 5)
    times = race(
        lambda: plr.huber_regression(X, y).coefficients,
        lambda: sm.RLM(y, sm.add_constant(X)).fit().params,
        digits=3,
    )
    yield "1,000 x 5, `huber_regression`", "statsmodels' `RLM`", *times, 4
    times = race(
        lambda: plr.ols(X, y).coefficients,
        lambda: mpmath.qr_solve([[1, *row] for row in X], y)[0],
    )
    yield "1,000 x 5, coefficients", "`mpmath.qr_solve`", *times, None


def tutorial_loop(X, y, rate, steps, stochastic):
    """Vectorised gradient, the loss recorded each step, np.random.choice for the row.

    The stochastic loss is only that of the chosen row, which favours numpy.
    """
    X, y = np.array(X), np.array(y)
    X = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0)])
    w, losses = np.zeros(X.shape[1]), []
    for _ in range(steps):
        chosen = np.random.choice(len(y), 1) if stochastic else slice(None)
        batch = X[chosen]
        errors = batch @ w - y[chosen]
        losses.append(np.mean(errors**2) / 2)
        w = w - rate * (batch.T @ errors) / len(errors)
    return [np.mean((X @ w - y) ** 2) / 2]


def descend(method, X, y, rate, epochs):
    return method(X, y, rate=rate, epochs=epochs, tolerance=0).losses[-1:]


def descents():
    for p in (1, 5, 10):
        data = *rows(1000, p), 0.002
        ours = partial(descend, plr.stochastic_descent, *data, 30)
        times = race(ours, partial(tutorial_loop, *data, 30_000, True), 1, per=30_000)
        yield f"1,000 x {p}, a step of SGD", "numpy loop", *times, 1 / 4
    data = *rows(10_000, 10), 0.002, 1500
    ours = partial(descend, plr.batch_descent, *data)
    times = race(ours, partial(tutorial_loop, *data, False), digits=10)
    yield "10,000 x 10, 1,500 epochs of batch descent", "numpy loop", *times, None


def streamed_factors(folder):
    draw, file, formula = random.Random(0), folder / "factors.csv", "y ~ a*b*c*d*e*f"
    cells = ([*draw.choices("uv", k=6), f"{draw.random():.6f}"] for _ in range(5000))
    file.write_text("\n".join(map(",".join, ["abcdefy", *cells])))

    def streamed():
        return [plr.stream_lm(formula, plr.read_chunks(file)).sse]

    agree(streamed(), [smf.ols(formula, pd.read_csv(file)).fit().ssr])
    times = race(streamed, lambda: [plr.lm(formula, plr.read_csv(file)).sse])
    yield "5,000 rows, streaming `a*b*c*d*e*f`", "our `lm`", *times, 2


def tiny_row():
    X, y = rows(1500, 50)
    tiny = [[1e-300] * 50, *X[1:]]
    agree(summary(tiny, y), peer_summary(tiny, y))
    times = best_times(partial(summary, tiny, y), partial(summary, X, y), budget=3)
    yield "1,500 x 50, with a row of 1e-300", "the same without it", *times, 3


def dropped_column():
    table, formula = columns(*rows(500, 100))
    copied = {**table, "x100": table["x1"]}

    def f_values(data):
        fit = plr.lm(formula, data, collinear="drop")
        return [row.f_value for row in plr.anova(fit, 2) if row.term == "x2"]

    theirs = smf.ols(formula + " - x100", pd.DataFrame(table)).fit()
    agree(f_values(copied), [theirs.tvalues["x2"] ** 2])
    times = best_times(partial(f_values, copied), partial(f_values, table), budget=3)
    yield "500 x 100, type II ANOVA, a column dropped", "with none dropped", *times, 3


class Table:
    """Prints comparisons, with the ratios from an `earlier` run's output if given."""

    def __init__(self, subject, earlier):
        cells = [text.split(" | ") for text in earlier.splitlines()]
        self.ratios = {(c[0][2:], c[1]): c[4] for c in cells if len(c) > 4}
        python = [f"on {earlier.split()[1].rstrip(',')}"] if earlier else []
        header(subject, "beside", "pylinreg", "other", "pylinreg is", "target", *python)

    def add(self, work, beside, times, target, shown):
        goal = ratio(target, 1).replace(".0", "") if target else ""
        if target and times[0] / times[1] > target:
            goal += ", missed"
        earlier = [self.ratios.get((work, beside), "")] if self.ratios else []
        line(work, beside, *shown, ratio(*times), goal, *earlier)


def new_processes(folder, earlier):
    table = Table("CSV file", earlier)
    for n, p, rounds, target in [
        (300, 3, 8, 1 / 25),
        (100_000, 10, 4, None),
        (1_000_000, 10, 3, 2),
    ]:
        peers = {"pandas, statsmodels": [sys.executable, "-c", PANDAS]}
        if shutil.which("Rscript") and n < 1_000_000:
            peers["R"] = ["Rscript", "-e", R.replace("\n", ";")]
        given = [write_csv(folder / "data.csv", n, p), columns(*rows(1, p))[1]]
        commands = (command + given for command in (OURS, *peers.values()))
        ours, *others = best_runs(*commands, rounds=rounds)
        slope = next(row.split()[1] for row in ours[2].splitlines() if row[:3] == "x1 ")
        for name, theirs in zip(peers, others):
            agree([float(slope)], [float(theirs[2].split()[-1])], digits=5)
            costs = (f"{seconds(t)}, {peak:.0f} MB" for t, peak, _ in (ours, theirs))
            aim = None if name == "R" else target
            table.add(f"{n:,} x {p}", name, (ours[0], theirs[0]), aim, costs)


def in_memory(folder, earlier):
    table = Table("work", earlier)
    jobs = summaries(), loops(), levels(), absorbed_groups(), other_solvers()
    cliffs = streamed_factors(folder), tiny_row(), dropped_column()
    for job in (*jobs, descents(), *cliffs):
        for work, beside, *times, target in job:
            table.add(work, beside, times, target, map(seconds, times))


def after_the_fit(X, y):
    """Work that goes back to the rows, as pairs of ours and the peer's answer."""
    groups, fit = [i % 50 for i in range(len(y))], peer(X, y)
    clustered = peer(X, y, cov_type="cluster", cov_kwds={"groups": np.array(groups)})
    yield lambda f: f.robust("HC1").standard_errors, fit.HC1_se
    yield lambda f: f.robust("HC3").standard_errors, fit.HC3_se
    yield lambda f: f.clustered(groups).standard_errors, clustered.bse
    yield (
        lambda f: plr.influence(f).cooks_distance,
        fit.get_influence().cooks_distance[0],
    )
    ends = fit.get_prediction().conf_int(obs=True)
    yield lambda f: f.prediction_intervals(X)[-1], ends[-1]


def costs_in_fits():
    names = "HC1", "HC3", "clustered", "`influence`", "prediction intervals"
    header("size", "plain fit", *names, "target")
    for n, p in [(200, 3), (20_000, 1), (20_000, 10), (100, 20), (1000, 100)]:
        X, y = rows(n, p)

        def run(job, X=X, y=y):
            return job(plr.ols(X, y))

        jobs = [partial(run, lambda f: f.standard_errors)]
        for job, answer in after_the_fit(X, y):
            agree(run(job), answer, digits=6)
            jobs.append(partial(run, job))
        fit, *times = best_times(*jobs, budget=4)
        target = "3, missed" if max(times) > 3 * fit else "3"
        line(f"{n:,} x {p}", seconds(fit), *(f"{t / fit:.1f}" for t in times), target)
