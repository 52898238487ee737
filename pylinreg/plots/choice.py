"""One door to all the pictures, for a caller who has a result and wants to see it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pylinreg.fitting.ridge_lasso import PenaltyPath
from pylinreg.fitting.simulation import Simulation
from pylinreg.plots.animation import descent_animation
from pylinreg.plots.canvas import Figure
from pylinreg.plots.charts import coefficient_plot, penalty_plot
from pylinreg.plots.curves import fit_plot
from pylinreg.plots.residuals import diagnostic_plot
from pylinreg.plots.runs import loss_plot
from pylinreg.plots.sampling import sampling_plot
from pylinreg.plots.subjects import Model, best_picture, unsuited
from pylinreg.plots.surface import plane_plot
from pylinreg.support.errors import ConvergenceError

_PICTURES: list[Callable[[Any], Figure]] = [
    coefficient_plot,
    descent_animation,
    diagnostic_plot,
    fit_plot,
    loss_plot,
    penalty_plot,
    plane_plot,
    sampling_plot,
]


def picture_of(result: Model | PenaltyPath | Simulation | ConvergenceError) -> Figure:
    """The picture that suits a fit, a descent, a penalty path or a simulation.

    >>> from pylinreg import datasets, lm
    >>> picture_of(lm("price ~ area", datasets.houses()))
    <Figure: price against area>
    >>> picture_of(lm("price ~ town", datasets.houses()))
    <Figure: Coefficients, with 95% intervals>
    """
    name = best_picture(result)
    for picture in _PICTURES:
        if picture.__name__ == name:
            return picture(result)
    raise unsuited("picture_of", "a fit, a descent or a penalty path", result)
