"""Descents: how fast their losses fall, their walks in the bowl, and a film of one."""

from __future__ import annotations

from itertools import chain
from math import isfinite, sqrt
from typing import Any

from pylinreg.exact.moments import Moments
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.model import LinearModel
from pylinreg.plots.canvas import INK, Canvas, Figure, Key, Style, coordinates, style
from pylinreg.plots.charts import line_plot, roughest_first
from pylinreg.plots.contours import Contours
from pylinreg.plots.curves import NEEDS, Scatter
from pylinreg.plots.panel import Panel
from pylinreg.plots.scales import Axis
from pylinreg.plots.subjects import XY, inputs_of, unsuited
from pylinreg.plots.thinning import SKIPPED, early_and_late
from pylinreg.plots.walks import Cost, Run, Runs, Walk, walks_of
from pylinreg.support.errors import InputError
from pylinreg.support.report import number, number_beside
from pylinreg.support.values import listing

_LONG_RUN = 200  # epochs; past this the early ones need a log scale to be seen
_MOST_EPOCHS, _MOST_DOTS = 1000, 40  # drawn for each path in the bowl
_FRAMES, _SECONDS_EACH, _PAUSE = 40, 0.25, 6  # the pause at the end counts in frames
_CONTOUR = Style("#aaa", width=1)
_BOTTOM = Style(INK, outline="m-1-6h2v5h5v2h-5v5h-2v-5h-5v-2h5z")


def loss_plot(
    paths: Runs, *, data: XY | None = None, loss: Cost | None = None
) -> Figure:
    """The loss along one descent, a list of them, or a dict from label to one.

    A descent is a path, the error of a run that failed, or your own list of
    coefficients. Such a list needs `data=(X, y)`, unless it comes with a path.

    >>> loss_plot([(0, 0), (0.4, 0.8), (0.6, 1.2)], data=([1, 2, 3], [2, 4, 5]))
    <Figure: Loss against step>
    """
    walks = walks_of(paths, "loss_plot", data, loss)
    long = max(len(walk.losses) for walk in walks) > _LONG_RUN + 1
    kinds = {walk.loss.name for walk in walks}
    unit, series = _unit(walks), {}
    for walk in walks:
        losses = list(filter(isfinite, walk.losses))  # a diverging run may overflow
        series[walk.label] = range(long, long + len(losses)), losses
    return line_plot(
        series,
        title=f"Loss against {unit}",
        x_name=f"{unit} + 1" if long else unit,
        y_name=f"mean {kinds.pop()} loss" if len(kinds) == 1 else "mean loss",
        log_x=long,
        log_y=True,
    )


def _unit(walks: list[Walk]) -> str:
    return " or ".join(sorted({walk.unit for walk in walks}))


def bowl_plot(
    paths: Runs, *, data: XY | None = None, loss: Cost | None = None
) -> Figure:
    """Contours of the loss over two coefficients, and the descents' paths.

    The arguments are as in `loss_plot`. All must be on the same data and loss.

    >>> from pylinreg import batch_descent, stochastic_descent
    >>> x, y = [1, 2, 3], [2, 4, 5]
    >>> bowl_plot([batch_descent(x, y), stochastic_descent(x, y, epochs=20)])
    <Figure: The loss bowl>
    """
    walks = walks_of(paths, "bowl_plot", data, loss)
    bowl, canvas = _shared_bowl(walks), Canvas("The loss bowl")
    keys = [Key(walk.label, style(k), point=True) for k, walk in enumerate(walks)]
    lowest = "least squares" if bowl.squared else f"least {bowl.loss.name} loss"
    canvas.legend([*keys, Key(lowest, _BOTTOM, line=False, point=True)])
    tracks = [
        [bowl.place(history[k]) for k in early_and_late(len(history), _MOST_EPOCHS)]
        for history in (walk.history for walk in walks)
    ]
    reach = max(map(bowl.radius, chain(*tracks))) or sqrt(abs(bowl.least)) or 1
    radii = [reach * (k / 10) ** 2 for k in range(2, 15)]  # closer near the bottom
    xs, ys = zip(*chain(*tracks), *bowl.ellipse(radii[1]))
    axes = Axis(bowl.names[0], xs), Axis(bowl.names[1], ys)
    panel, levels = Panel(canvas, *axes, canvas.row(420)[0]), bowl.levels(radii)
    for _, pieces in levels:
        if bowl.squared:
            panel.line([u for u, _ in pieces[0]], [v for _, v in pieces[0]], _CONTOUR)
        else:
            panel.strokes(pieces, _CONTOUR)
    for key, (us, vs) in roughest_first(keys, (list(zip(*t)) for t in tracks)):
        panel.line(us, vs, key.look._replace(width=1.5))
        panel.points(us[:_MOST_DOTS], vs[:_MOST_DOTS], key.look)
    for start in dict.fromkeys(track[0] for track in tracks):
        panel.label(*start, "start")
    panel.marks.dots(panel.pixels(bowl.bottom[:1], bowl.bottom[1:]), _BOTTOM)
    heights = [bowl.least, *(level for level, _ in levels[:3])]
    least, *losses = (number_beside(x, heights[1] - bowl.least, 4) for x in heights)
    canvas.notes += [
        f"Loss at the cross: {least}. On the first contours: {listing(losses)}.",
        f"Each mark is one {_unit(walks)}, up to the first {_MOST_DOTS}.",
    ]
    if max(len(walk.history) for walk in walks) > _MOST_EPOCHS:
        canvas.notes.append(SKIPPED)
    return canvas.figure()


def _shared_bowl(walks: list[Walk]) -> Contours:
    first = walks[0]
    for walk in walks:
        if (p := len(walk.history[0])) != 2:
            raise InputError(f"bowl_plot needs 2 coefficients, not {p}; use loss_plot")
        if walk.data is not first.data and Moments(walk.data) != Moments(first.data):
            raise InputError(
                "descents on different data are in different bowls; use loss_plot, "
                "or a bowl_plot for each"
            )
        if any(walk.loss(r) != first.loss(r) for r in (-9.5, -0.5, 0.25, 2.0, 99.0)):
            raise InputError(
                "descents on different losses are in different bowls; say which to "
                "draw with loss="
            )
    return Contours(first.data, first.loss)


def descent_animation(
    path: Run, *, data: XY | None = None, loss: Cost | None = None
) -> Figure:
    """The line settling onto the data, over and over. Printed, it shows the end.

    It takes one descent, of any kind that `loss_plot` takes, and needs no script.

    >>> from pylinreg import batch_descent
    >>> descent_animation(batch_descent([1, 2, 3], [2, 4, 5], rate=0.2))
    <Figure: Batch descent: y against x>
    """
    walk, *others = walks_of(path, "descent_animation", data, loss)
    inputs, encoder = inputs_of(walk.data), walk.data.X.encoder
    if others or not (inputs and inputs.is_curve):
        raise unsuited("descent_animation", f"one descent with {NEEDS}", path)
    scatter = Scatter(inputs, f"{walk.label}: ")
    groups, canvas = scatter.groups, scatter.canvas
    epochs = early_and_late(len(walk.history), _FRAMES)
    models = [LinearModel(encoder, walk.history[k]) for k in epochs]
    if isinstance(path, Path):
        models[-1] = path  # it has more digits than its history
    grids = [encoder.encode(group.at(encoder, group.grid)) for group in groups]
    films = [[model.predict(grid) for model in models] for grid in grids]
    canvas.legend(scatter.keys)
    duration = f"{(len(epochs) + _PAUSE) * _SECONDS_EACH}s"
    loop = {"dur": duration, "repeatCount": "indefinite"}
    _count_epochs(canvas, walk, epochs, loop)
    panel = scatter.panel(chain(*chain(*films)))
    scatter.draw_rows(panel)
    for group, film in zip(groups, films):
        frames = [panel.pixels(group.grid, curve) for curve in film]
        line = panel.marks.stroke(frames[-1], group.key.look)
        # n + 1 values make n equal steps, and each step gets one caption.
        values = ";".join(map(coordinates, frames + frames[-1:] * (_PAUSE + 1)))
        line.add("animate", attributeName="points", values=values, **loop)
    return canvas.figure()


def _count_epochs(canvas: Canvas, walk: Walk, epochs: list[int], loop: Any) -> None:
    """A caption for each frame, all in one place, and each visible in its turn."""
    [box], last = canvas.row(18), len(epochs) - 1
    times = [f"{k / (len(epochs) + _PAUSE):.4g}" for k in range(len(epochs))] + ["1"]
    blink = {"attributeName": "visibility", "values": "hidden;visible;hidden"}
    for k, epoch in enumerate(epochs):
        text = f"{walk.unit} {epoch:,} of {epochs[-1]:,}, "
        text += f"loss {number(walk.losses[epoch])}"
        shown = "visible" if k == last else "hidden"
        caption = canvas.page.write((box.left, box.top + 8), text, visibility=shown)
        turn = f"0;{times[k]};{times[k + 1]}"
        caption.add("animate", **blink, keyTimes=turn, calcMode="discrete", **loop)
