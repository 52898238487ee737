"""Pictures, written as SVG.

>>> import pylinreg as plr
>>> plr.plots.fit_plot(plr.lm("distance ~ speed", plr.datasets.cars()))
<Figure: distance against speed>

The drawing layer comes first, and then a short function for each picture:

scales      from values to pixels, and round ticks
canvas      the page: its title, legend and notes
thinning    drawing fewer points than there are
panel       a pair of axes, and the marks between them
subjects    what a result offers to draw, and which picture suits it

charts      line_plot, coefficient_plot, penalty_plot
curves      fit_plot, descent_animation
surface     plane_plot
residuals   diagnostic_plot
runs        loss_plot, bowl_plot
choice      picture_of
"""

from pylinreg.plots.canvas import Figure
from pylinreg.plots.charts import coefficient_plot, line_plot, penalty_plot
from pylinreg.plots.choice import picture_of
from pylinreg.plots.curves import descent_animation, fit_plot
from pylinreg.plots.residuals import diagnostic_plot
from pylinreg.plots.runs import bowl_plot, loss_plot
from pylinreg.plots.surface import plane_plot

__all__ = [
    "Figure",
    "bowl_plot",
    "coefficient_plot",
    "descent_animation",
    "diagnostic_plot",
    "fit_plot",
    "line_plot",
    "loss_plot",
    "penalty_plot",
    "picture_of",
    "plane_plot",
]
