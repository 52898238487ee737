"""Pictures, written as SVG.

>>> import pylinreg as plr
>>> plr.plots.fit_plot(plr.lm("distance ~ speed", plr.datasets.cars()))
<Figure: distance against speed>

The drawing layer is scales, canvas, thinning and panel. Then subjects, walks and
contours say what there is to draw, and each picture is a short function.
"""

from pylinreg.plots.animation import descent_animation
from pylinreg.plots.canvas import Figure
from pylinreg.plots.charts import coefficient_plot, line_plot, penalty_plot
from pylinreg.plots.choice import picture_of
from pylinreg.plots.curves import fit_plot
from pylinreg.plots.residuals import added_variable_plot, diagnostic_plot
from pylinreg.plots.runs import bowl_plot, loss_plot
from pylinreg.plots.sampling import ladder_plot, sampling_plot
from pylinreg.plots.surface import plane_plot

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
