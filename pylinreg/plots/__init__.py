"""Pictures, written as SVG.

The drawing layer is scales, canvas, thinning and panel. Then subjects, walks and
contours say what there is to draw, and each picture is a short function.
"""

from __future__ import annotations

from pylinreg.fitting.ridge_lasso import PenaltyPath
from pylinreg.fitting.simulation import Simulation
from pylinreg.plots.canvas import Figure
from pylinreg.plots.charts import coefficient_plot, line_plot, penalty_plot
from pylinreg.plots.curves import fit_plot
from pylinreg.plots.residuals import added_variable_plot, diagnostic_plot
from pylinreg.plots.runs import bowl_plot, descent_animation, loss_plot
from pylinreg.plots.sampling import ladder_plot, sampling_plot
from pylinreg.plots.subjects import Model, best_picture, unsuited
from pylinreg.plots.surface import plane_plot
from pylinreg.support.errors import ConvergenceError, SingularError

__all__ = [
    "Figure",
    "added_variable_plot",
    "bowl_plot",
    "coefficient_plot",
    "descent_animation",
    "diagnostic_plot",
    "fit_plot",
    "ladder_plot",
    "line_plot",
    "loss_plot",
    "penalty_plot",
    "picture_of",
    "plane_plot",
    "sampling_plot",
]


def picture_of(result: Model | PenaltyPath | Simulation | ConvergenceError) -> Figure:
    """The picture that suits a fit, a descent, a penalty path or a simulation.

    >>> from pylinreg import datasets, lm
    >>> picture_of(lm("price ~ area", datasets.houses()))
    <Figure: price against area>
    >>> picture_of(lm("price ~ town", datasets.houses()))
    <Figure: Coefficients, with 95% intervals>
    """
    if not (name := best_picture(result)):
        raise unsuited("picture_of", "a fit, a descent or a penalty path", result)
    try:
        figure: Figure = globals()[name](result)
    except SingularError:  # the rows do not settle a curve
        figure = globals()["coefficient_plot"](result)
    return figure
