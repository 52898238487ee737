"""Pictures of a simulation: how an estimate varies, and which intervals miss."""

from __future__ import annotations

from collections import Counter
from math import ceil, floor, isnan, sqrt

from pylinreg.fitting.simulation import Simulation
from pylinreg.plots.canvas import GREY, INK, Canvas, Figure, Key, Style, style
from pylinreg.plots.panel import GUIDE, Panel
from pylinreg.plots.scales import Axis, evenly
from pylinreg.plots.subjects import coefficient_of, unsuited
from pylinreg.probability.distributions import Normal
from pylinreg.support.errors import InputError
from pylinreg.support.report import number

_RUNGS = 100


def _position(simulation: Simulation, name: str | None, picture: str) -> int:
    if not isinstance(simulation, Simulation):
        raise unsuited(picture, "the result of simulate(fit)", simulation)
    return coefficient_of(simulation.names, name)


def sampling_plot(simulation: Simulation, name: str | None = None) -> Figure:
    """The histogram of one estimate, under the normal curve that theory gives it.

    `name` is the coefficient's. By default it is the first slope.

    >>> from pylinreg import ols, simulate
    >>> sampling_plot(simulate(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 200))
    <Figure: The estimate of x in 200 samples>
    """
    j = _position(simulation, name, "sampling_plot")
    truth, error = simulation.coefficients[j], simulation.expected_errors[j]
    n = len(simulation.samples)
    width = 7 * simulation.standard_errors[j] / min(40, ceil(sqrt(n))) or error
    counts = Counter(floor((w[j] - truth) / width + 0.5) for w in simulation.samples)
    edges = [truth + (k + d) * width for k in sorted(counts) for d in (-0.5, 0.5)]
    bars = [counts[k] / (n * width) for k in sorted(counts)]
    grid = evenly([truth - 4 * error, truth + 4 * error], 200)
    curve = [Normal().pdf((x - truth) / error) / error for x in grid]
    canvas = Canvas(f"The estimate of {simulation.names[j]} in {n:,} samples")
    theory = Key("theory, for even normal noise", Style(INK))
    canvas.legend([Key("estimates", style(0), line=False, band=0.45), theory])
    x = Axis(f"estimate of {simulation.names[j]}", [*edges, *grid])
    panel = Panel(canvas, x, Axis("density", [0, *bars, *curve]))
    for k, height in enumerate(bars):
        panel.band(edges[2 * k : 2 * k + 2], [(0, height)] * 2, style(0), 0.45)
    panel.line(grid, curve, theory.look)
    panel.line([truth, truth], [0, max(bars + curve)], GUIDE)
    canvas.notes.append(
        f"The dashed line is the truth, {number(truth, 4)}. The estimates spread by "
        f"{number(simulation.standard_errors[j], 3)}; theory says {number(error, 3)}."
    )
    return canvas.figure()


def ladder_plot(
    simulation: Simulation, name: str | None = None, level: float = 0.95
) -> Figure:
    """The confidence intervals of the first 100 samples, with the misses marked.

    >>> from pylinreg import ols, simulate
    >>> ladder_plot(simulate(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 200))
    <Figure: 95% intervals for x>
    """
    j = _position(simulation, name, "ladder_plot")
    name, truth = simulation.names[j], simulation.coefficients[j]
    rungs = simulation.intervals(name, level)[:_RUNGS]
    if isnan(held := simulation.coverage(level)[j]):
        raise InputError(f"the intervals for {name} are undefined; see the fit's notes")
    misses = [k for k, (low, high) in enumerate(rungs, 1) if not low <= truth <= high]
    hit = Key("holds the truth", Style(GREY, width=1))
    miss = Key("misses it", style(1), point=True)
    canvas = Canvas(f"{100 * float(level):.10g}% intervals for {name}")
    canvas.legend([hit, miss, Key("the truth", Style(INK))])
    x = Axis(f"coefficient of {name}", [truth, *(end for r in rungs for end in r)])
    y = Axis("sample", [0, len(rungs) + 1], whole=True)
    panel = Panel(canvas, x, y, canvas.row(480)[0])
    for k, ends in enumerate(rungs, 1):
        panel.line(ends, [k, k], miss.look if k in misses else hit.look)
    panel.points([simulation.samples[k - 1][j] for k in misses], misses, miss.look)
    panel.line([truth, truth], y.values, Style(INK))
    canvas.notes.append(
        f"{len(misses)} of these {len(rungs)} miss. Of all {len(simulation.samples):,},"
        f" {held:.1%} hold the truth."
    )
    return canvas.figure()
