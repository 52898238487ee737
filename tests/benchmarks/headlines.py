"""The main jobs beside their peers, on the same inputs, with the answers checked."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import mpmath
import numpy as np
import statsmodels.api as sm
from timing import (
    agree,
    best_times,
    header,
    line,
    processes,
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


def report(work, peer, ours, theirs):
    line(work, peer, seconds(ours), seconds(theirs), ratio(ours, theirs))


def arguments(folder, n, p):
    formula = "y ~ " + " + ".join(f"x{j}" for j in range(1, p + 1))
    return [write_csv(folder / "data.csv", n, p), formula]


def new_processes(folder):
    peers = {"pandas, statsmodels": [sys.executable, "-c", PANDAS]}
    if shutil.which("Rscript"):
        peers["R"] = ["Rscript", "-e", R.replace("\n", ";")]
    for n, p in [(300, 3), (100_000, 10)]:
        given = arguments(folder, n, p)
        commands = (command + given for command in (OURS, *peers.values()))
        (ours, memory, output), *others = processes(*commands, budget=25)
        slope = next(row.split()[1] for row in output.splitlines() if row[:3] == "x1 ")
        for name, (theirs, their_memory, output) in zip(peers, others):
            agree([float(slope)], [float(output.split()[-1])], digits=5)
            work = f"New process, {n:,} x {p} CSV, {memory:.0f} MB"
            report(work, f"{name}, {their_memory:.0f} MB", ours, theirs)


def summaries():
    for n, p in [(200, 3), (20_000, 10), (3000, 50)]:
        X, y = rows(n, p)

        def theirs(X=X, y=y):
            return sm.OLS(y, sm.add_constant(X)).fit()

        agree(plr.ols(X, y).standard_errors, theirs().bse)
        times = best_times(
            lambda X=X, y=y: str(plr.ols(X, y)),
            lambda f=theirs: str(f().summary()),
            budget=5,
        )
        report(f"{n:,} x {p}, fit and summary", "statsmodels", *times)


def high_precision():
    X, y = rows(1000, 5)

    def theirs():
        return mpmath.qr_solve(
            mpmath.matrix([[1, *row] for row in X]), mpmath.matrix(y)
        )[0]

    agree(plr.ols(X, y).coefficients, theirs())
    times = best_times(lambda: plr.ols(X, y).coefficients, theirs, budget=3)
    report("1,000 x 5, coefficients", "mpmath.qr_solve", *times)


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
    return np.mean((X @ w - y) ** 2) / 2


def descents():
    for name, n, p, epochs in [
        ("SGD", 1000, 1, 30),
        ("SGD", 1000, 10, 30),
        ("Batch", 10_000, 10, 1500),
    ]:
        X, y = rows(n, p)
        stochastic = name == "SGD"
        method = plr.stochastic_descent if stochastic else plr.batch_descent
        steps = epochs * n if stochastic else epochs

        def ours(method=method, X=X, y=y, epochs=epochs):
            return method(X, y, rate=0.002, epochs=epochs, tolerance=0).losses[-1]

        def theirs(X=X, y=y, steps=steps, stochastic=stochastic):
            return tutorial_loop(X, y, 0.002, steps, stochastic)

        agree([ours()], [theirs()], digits=1 if stochastic else 10)
        per = steps if stochastic else 1
        work = (
            f"SGD, per step, {n:,} x {p}"
            if stochastic
            else "Batch descent, 10,000 x 10, 1,500 epochs"
        )
        report(
            work, "numpy loop", *(t / per for t in best_times(ours, theirs, budget=6))
        )


def costs_in_fits():
    header("work", "time", "in plain fits")
    jobs = {
        "All per-row diagnostics": (20_000, lambda X, y: plr.influence(plr.ols(X, y))),
        "Ridge path of 50": (5000, plr.ridge_path),
        "Lasso path of 50": (5000, plr.lasso_path),
    }
    for name, (n, job) in jobs.items():
        X, y = rows(n, 10)
        cost, fit = best_times(partial(job, X, y), partial(plr.ols, X, y), budget=2)
        line(f"{name}, {n:,} x 10", seconds(cost), f"{cost / fit:.1f}")


def streaming(folder):
    header("command line", "time", "peak memory")
    for n in (100_000, 1_000_000):
        [(time, memory, _)] = processes(OURS + arguments(folder, n, 10), budget=10)
        line(f"{n:,} x 10 CSV", seconds(time), f"{memory:.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        header("work", "beside", "pylinreg", "peer", "pylinreg is")
        new_processes(Path(folder))
        summaries()
        high_precision()
        descents()
        costs_in_fits()
        streaming(Path(folder))
