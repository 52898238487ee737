"""Make every figure in docs/figures: run `python docs/make_figures.py`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from math import log10
from pathlib import Path
from random import Random
from typing import Any

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))  # so that it runs from a bare checkout

import pylinreg as plr  # noqa: E402
from pylinreg import datasets, plots  # noqa: E402


def figures() -> dict[str, plots.Figure]:
    """Each file's name, and its figure. All the data but the cars are made up."""
    cars, houses = datasets.cars(), datasets.houses()
    stopping = plr.lm("distance ~ speed", cars)
    x, y, _ = datasets.growing_noise(rows=120, growth=0.25)
    line = datasets.linear(rows=40, coefficients=[8, 2], noise=3)[:2]
    raw: dict[str, Any] = {"epochs": 300, "tolerance": 0, "standardize": False}
    descents = [
        plr.batch_descent(*line, rate=0.035, **raw),
        plr.stochastic_descent(*line, rate=0.002, **raw),
        plr.minibatch_descent(*line, batch_size=8, rate=0.01, **raw),
    ]
    simulation = plr.simulate(stopping)
    zigzag = [
        plr.batch_descent(*line, rate=0.1, epochs=40, tolerance=0),
        plr.stochastic_descent(*line, rate=0.1, epochs=1, record="step"),
    ]
    paces = {
        f"rate {rate}": plr.batch_descent(*line, rate=rate, epochs=40, tolerance=0)
        for rate in (0.03, 0.1, 0.3)
    }
    everything = "price ~ area + rooms + age + town"
    xs, ys, _ = datasets.curved(rows=30)
    degrees = range(1, 8)
    curves = [plr.polynomial(xs, degree) for degree in degrees]
    errors = {
        "fitted rows": (degrees, [plr.ols(X, ys).sse / len(ys) for X in curves]),
        "left-out rows": (
            degrees,
            [plr.influence(plr.ols(X, ys)).press / len(ys) for X in curves],
        ),
    }
    return {
        "fit": plots.fit_plot(stopping),
        "scale": plots.fit_plot(plr.maximum_likelihood(x, y, scale=x)),
        "levels": plots.fit_plot(plr.lm("price ~ area + town", houses)),
        "plane": plots.plane_plot(plr.lm("price ~ area + age", houses)),
        "diagnostics": plots.diagnostic_plot(stopping),
        "coefficients": plots.coefficient_plot(plr.lm(everything, houses)),
        "lasso": plots.penalty_plot(plr.lasso_path(*plr.design(everything, houses))),
        "loss": plots.loss_plot(paces),
        "bowl": plots.bowl_plot(descents),
        "descent": plots.descent_animation(paces["rate 0.1"]),
        "degree": plots.line_plot(
            errors,
            x_name="degree",
            y_name="mean squared error",
            log_y=True,
            points=True,
            lines=True,
        ),
        "added": plots.added_variable_plot(plr.lm(everything, houses), "age"),
        "sampling": plots.sampling_plot(simulation),
        "ladder": plots.ladder_plot(simulation),
        "zigzag": plots.bowl_plot(zigzag),
        "corners": plots.bowl_plot(
            plr.batch_descent(X, Y, loss=plr.absolute_loss, rate=0.3, epochs=30)
        ),
        "shadow": shadow(),
        "retest": retest(),
        "confounding": plots.fit_plot(plr.lm("health ~ dose + illness", TRIAL)),
        "interaction": plots.fit_plot(plr.lm("price ~ area * town", houses)),
        "rates": rates(),
        "losses": losses(),
        "residuals": plots.fit_plot({"y = 1 + x": (1, 1)}, residuals=True, data=(X, Y)),
        "parabola": parabola(),
        "tangent": tangent(),
        "digits": digits(),
        "likelihood": likelihood(),
        "tails": tails(),
        "anscombe": anscombe(),
        "overfit": overfit(),
    }


# The lessons' own figures

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
Series = tuple[list[float], list[float]]


def curve(f: Callable[[float], float], low: float, high: float) -> Series:
    """Points along a function, close enough to look smooth."""
    xs = [low + (high - low) * k / 200 for k in range(201)]
    return xs, [f(x) for x in xs]


def rates() -> plots.Figure:
    runs: dict[str, Any] = {}
    for label, rate in [("too small", 0.05), ("right", 0.7), ("too large", 2.2)]:
        try:
            run: Any = plr.batch_descent(X, Y, rate=rate, epochs=10, tolerance=0)
        except plr.DivergenceError as error:
            run = error.path.history[:11]
        runs[f"{label}: {rate}"] = run
    return plots.loss_plot(runs)


def losses() -> plots.Figure:
    x, y = [1, 2, 3, 4, 5, 6, 7], [2, 3.2, 3.9, 5.1, 5.8, 7.1, 20]
    lines = {
        "squared loss (L2)": plr.ols(x, y),
        "absolute loss (L1)": plr.batch_descent(x, y, loss=plr.absolute_loss),
    }
    return plots.fit_plot(lines, residuals=True)


def parabola() -> plots.Figure:
    def sse(b: float) -> float:
        return 2 * len(X) * plr.mean_loss(X, Y, [4.4 - 3 * b, b])

    series = {"lines through (3, 4.4)": curve(sse, 0, 2), "the best": ([1], [sse(1)])}
    return plots.line_plot(series, x_name="slope", y_name="SSE", points=["the best"])


def tangent() -> plots.Figure:
    def loss(b: float) -> float:
        return plr.mean_loss([1, 2], [3, 5], [0, b])

    series = {
        "loss, with a = 0": curve(loss, -0.25, 2),
        "tangent: slope -6.5": ([-0.25, 1.25], [8.5 + 6.5 * 0.25, 8.5 - 6.5 * 1.25]),
        "nudge of 1: slope -5.25": ([0, 1], [loss(0), loss(1)]),
    }
    nudge = list(series)[-1:]
    return plots.line_plot(series, x_name="b", y_name="loss", points=nudge, lines=True)


def digits() -> plots.Figure:
    """QR is left out, because its last digits differ from one Python to the next."""

    def correct(slope: float) -> float:
        return -log10(max(abs(slope / 2 - 1), 1e-16))

    shifts, y = [10**k for k in range(8)], [2, 4, 8]
    columns = [[shift + 1, shift + 2, shift + 4] for shift in shifts]
    slopes = {
        "ols": [plr.ols(x, y).coefficients[1] for x in columns],
        "normal equations": [plr.solve_normal_equations(x, y)[1] for x in columns],
    }
    return plots.line_plot(
        {name: (shifts, list(map(correct, found))) for name, found in slopes.items()},
        x_name="shift in x",
        y_name="correct digits",
        log_x=True,
        points=True,
        lines=True,
    )


def likelihood() -> plots.Figure:
    best, guess = (partial(plr.log_likelihood, X, Y, w) for w in ([1.4, 1], [1, 1]))
    series = {
        "best line, 1.4 + x": curve(best, 0.45, 2),
        "guess, 1 + x": curve(guess, 0.45, 2),
        "peak": ([0.8], [best(0.8)]),
    }
    return plots.line_plot(
        series, x_name="sigma", y_name="log-likelihood", points=["peak"]
    )


def tails() -> plots.Figure:
    density, t = plr.StudentT(3).pdf, plr.ols(X, Y).t_values[1]
    (right, heights), (left, mirrored) = curve(density, t, 6), curve(density, -6, -t)
    gap = ([*left, -t, t, *right], [*mirrored, 0, 0, *heights])
    series = {"3 degrees of freedom": curve(density, -6, 6), "beyond ±3.062": gap}
    return plots.line_plot(
        series, title="Student's t", x_name="t", y_name="density", areas=[*series][1:]
    )


def anscombe() -> plots.Figure:
    sets = datasets.anscombe()
    points = {f"set {k}": (sets[f"x{k}"], sets[f"y{k}"]) for k in "23"}
    return plots.line_plot(
        {**points, "3 + 0.5 x": ([3, 15], [4.5, 10.5])},
        title="Two data sets, one fitted line",
        points=list(points),
    )


def overfit() -> plots.Figure:
    x, y, _ = datasets.curved(rows=30)
    grid, _ = curve(float, min(x), max(x))
    fits = {
        f"degree {k}": (grid, plr.ols(plr.polynomial(x, k), y).predict(grid))
        for k in (1, 3, 9)
    }
    return plots.line_plot(
        {**fits, "synthetic data": (x, y)},
        title="Too stiff, right, and too free",
        points=["synthetic data"],
    )


def shadow() -> plots.Figure:
    """The ranges give both axes the same scale, so that the right angle looks right."""
    series = {
        "all predictions": ([-1, 3.5], [-1, 3.5]),
        "y": ([0, 7], [0, -1]),
        "residuals": ([3, 7], [3, -1]),
        "the shadow of y": ([3], [3]),
    }
    names = {"x_name": "first row", "y_name": "second row"}
    return plots.line_plot(series, title="A projection", points=[*series][3:], **names)


def retest() -> plots.Figure:
    draw = Random(1).normalvariate
    skill = [draw(60, 10) for _ in range(200)]
    first, second = ([s + draw(0, 10) for s in skill] for _ in range(2))
    fit = plr.lm("second ~ first", {"first": first, "second": second})
    return plots.fit_plot({"best line": fit, "the same score again": (0, 1)})


TRIAL = {  # made up, for lesson 12
    "dose": [1, 2, 3, 4, 5, 6, 7, 8],
    "illness": ["mild"] * 4 + ["severe"] * 4,
    "health": [10, 12, 12, 14, 3, 3, 5, 5],
}


if __name__ == "__main__":
    (DOCS / "figures").mkdir(exist_ok=True)
    for name, figure in figures().items():
        figure.save(DOCS / "figures" / f"{name}.svg")
