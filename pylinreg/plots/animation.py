"""A descent as a film, which needs no script."""

from __future__ import annotations

from itertools import chain

from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.model import LinearModel
from pylinreg.plots.canvas import Canvas, Figure, add, coordinates, stroke, write
from pylinreg.plots.curves import (
    NEEDS,
    draw_rows,
    groups_of,
    keys_of,
    panel_for,
    subject_of,
)
from pylinreg.plots.subjects import XY, inputs_of, unsuited
from pylinreg.plots.thinning import early_and_late
from pylinreg.plots.walks import Cost, Run, Walk, walks_of
from pylinreg.support.report import number

_FRAMES, _SECONDS_EACH, _PAUSE = 40, 0.25, 6  # the pause at the end counts in frames


def descent_animation(
    path: Run, *, data: XY | None = None, loss: Cost | None = None
) -> Figure:
    """The line settling onto the data, over and over. Printed, it shows the end.

    It takes one descent, of any kind that `loss_plot` takes.

    >>> from pylinreg import batch_descent
    >>> descent_animation(batch_descent([1, 2, 3], [2, 4, 5], rate=0.2))
    <Figure: Batch descent: y against x>
    """
    walk, *others = walks_of(path, "descent_animation", data, loss).values()
    inputs, encoder = inputs_of(walk.data), walk.data.X.encoder
    if others or not (inputs and inputs.is_curve):
        raise unsuited("descent_animation", f"one descent with {NEEDS}", path)
    groups = groups_of(inputs)
    canvas = Canvas(f"{walk.method}: {subject_of(inputs)}")
    epochs = early_and_late(len(walk.history), _FRAMES)
    models = [LinearModel(encoder, walk.history[k]) for k in epochs]
    if isinstance(path, Path):
        models[-1] = path  # it has more digits than its history
    grids = [encoder.encode(group.new) for group in groups]
    films = [[model.predict(grid) for model in models] for grid in grids]
    canvas.legend(keys_of(groups))
    duration = f"{(len(epochs) + _PAUSE) * _SECONDS_EACH}s"
    loop = {"dur": duration, "repeatCount": "indefinite"}
    _count_epochs(canvas, walk, epochs, loop)
    panel = panel_for(canvas, inputs, groups, chain(*chain(*films)))
    draw_rows(panel, groups)
    for group, film in zip(groups, films):
        frames = [panel.pixels(group.grid, curve) for curve in film]
        line = stroke(panel.marks, frames[-1], group.look)
        # n + 1 values make n equal steps, and each step gets one caption.
        values = ";".join(map(coordinates, frames + frames[-1:] * (_PAUSE + 1)))
        add(line, "animate", attributeName="points", values=values, **loop)
    return canvas.figure()


def _count_epochs(
    canvas: Canvas, walk: Walk, epochs: list[int], loop: dict[str, str]
) -> None:
    """A caption for each frame, all in one place, and each visible in its turn."""
    [box], last = canvas.row(18), len(epochs) - 1
    for k, epoch in enumerate(epochs):
        text = f"{walk.unit} {epoch:,} of {epochs[-1]:,}, "
        text += f"loss {number(walk.losses[epoch])}"
        shown = "visible" if k == last else "hidden"
        caption = write(canvas.page, (box.left, box.top + 8), text, visibility=shown)
        times = [
            0,
            k / (last + 1 + _PAUSE),
            1 if k == last else (k + 1) / (last + 1 + _PAUSE),
        ]
        add(
            caption,
            "animate",
            attributeName="visibility",
            values="hidden;visible;hidden",
            keyTimes=";".join(f"{time:.4g}" for time in times),
            calcMode="discrete",
            **loop,
        )
