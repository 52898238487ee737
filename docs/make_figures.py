"""Make every figure in docs/figures: run `python docs/make_figures.py`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))  # so that it runs from a bare checkout

import pylinreg as plr  # noqa: E402
from pylinreg import datasets, plots  # noqa: E402


def figures() -> dict[str, plots.Figure]:
    """Each file's name, and its figure. All the data but the cars are synthetic."""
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
    rates = {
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
        "loss": plots.loss_plot(rates),
        "bowl": plots.bowl_plot(descents),
        "descent": plots.descent_animation(rates["rate 0.1"]),
        "degree": plots.line_plot(
            errors,
            x_name="degree",
            y_name="mean squared error",
            log_y=True,
            points=True,
            lines=True,
        ),
    }


if __name__ == "__main__":
    (DOCS / "figures").mkdir(exist_ok=True)
    for name, figure in figures().items():
        figure.save(DOCS / "figures" / f"{name}.svg")
