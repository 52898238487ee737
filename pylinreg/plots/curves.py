"""The data and the curve through them: at rest with its bands, or on its way there.

The curve is drawn by predicting at many values of x, so it needs to know nothing of
polynomials or formulas. The narrow band is where the true *curve* may be, and shrinks
as rows are added. The wide one is where a new *point* may be, and does not.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, compress
from math import isfinite
from typing import Any, NamedTuple

from pylinreg.exact.columns import exact
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.fit import Fit, Intervals
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.plots.canvas import (
    GREY,
    MAX_SERIES,
    Canvas,
    Figure,
    Key,
    Style,
    add,
    coordinates,
    stroke,
    style,
    write,
)
from pylinreg.plots.panel import Panel
from pylinreg.plots.scales import Axis, drawable, evenly
from pylinreg.plots.subjects import UNDEFINED, Inputs, inputs_of, unsuited
from pylinreg.plots.thinning import MAX_POINTS, early_and_late
from pylinreg.support.design import Column
from pylinreg.support.report import number
from pylinreg.support.values import check_share
from pylinreg.tables.coding import level_name

_NEEDS = (
    "its rows, one numeric input, "
    f"and at most one category of up to {MAX_SERIES} levels"
)
_MOST_BANDS = 4  # levels; more bands than this hide each other
_FRAMES, _SECONDS_EACH, _PAUSE = 40, 0.25, 6  # the pause at the end counts in frames


class _Group(NamedTuple):
    """The rows of one level, and new rows at which to draw its curve."""

    label: str
    look: Style
    xs: Column
    ys: Column
    grid: Column
    new: dict[str, Any]
    smooth: bool  # whether the grid goes between the rows


def fit_plot(result: Any, level: float = 0.95) -> Figure:
    """The data, the fitted line or curve, and such bands as the result has.

    >>> from pylinreg import datasets, lm
    >>> fit_plot(lm("price ~ area * town", datasets.houses()), level=0.9)
    <Figure: price against area, by town>
    """
    inputs = inputs_of(result)
    level = check_share(level, "level", 0.95)
    if not (inputs and inputs.is_curve):
        raise unsuited("fit_plot", f"a model with {_NEEDS}", result)
    groups, canvas = _groups(inputs), Canvas(_subject(inputs))
    curves = [result.predict(group.new) for group in groups]
    bands = [_bands(result, g, level, len(groups), canvas.notes) for g in groups]
    shade = Style(GREY) if inputs.levels else groups[0].look
    shades = {"confidence": 0.28, "prediction": 0.11}
    keys = [
        Key(f"{100 * level:.10g}% {kind} band", shade, line=False, band=shades[kind])
        for kind in bands[0]
    ]
    canvas.legend(_keys(groups) + keys)
    ends = (end for each in bands for band in each.values() for end in chain(*band))
    panel = _panel(canvas, inputs, groups, chain(*curves, ends))
    for group, each in zip(groups, bands):
        for kind, band in each.items():
            panel.band(group.grid, band, group.look, shades[kind])
    _draw_rows(panel, groups)
    for group, curve in zip(groups, curves):
        panel.line(group.grid, curve, group.look)
    return canvas.figure()


def _bands(
    fit: Any, group: _Group, level: float, groups: int, notes: list[str]
) -> dict[str, Intervals]:
    if not isinstance(fit, Fit) or groups > _MOST_BANDS:
        return {}
    if not all(map(isfinite, chain(*(mean := fit.mean_intervals(group.new, level))))):
        notes.append("No bands: the standard errors are undefined.")
        return {}
    bands = {"confidence": mean}
    if fit.weighted:
        notes.append("No prediction band: a new row's noise depends on its weight.")
    elif isinstance(fit, ScaleFit) and not fit.scale_in_inputs:
        notes.append("No prediction band: sigma depends on a column that is not drawn.")
    elif groups == 1:
        bands["prediction"] = fit.prediction_intervals(group.new, level)
    return bands


def descent_animation(path: Path) -> Figure:
    """The line settling onto the data, over and over. Printed, it shows the end.

    >>> from pylinreg import batch_descent
    >>> descent_animation(batch_descent([1, 2, 3], [2, 4, 5], rate=0.2))
    <Figure: Batch descent: y against x>
    """
    inputs = inputs_of(path)
    if not (isinstance(path, Path) and inputs and inputs.is_curve):
        raise unsuited("descent_animation", f"a descent with {_NEEDS}", path)
    groups = _groups(inputs)
    canvas = Canvas(f"{path.method}: {_subject(inputs)}")
    epochs = early_and_late(path.epochs + 1, _FRAMES)
    models = [*(LinearModel(path.encoder, path.history[k]) for k in epochs[:-1]), path]
    grids = [path.encoder.encode(group.new) for group in groups]
    films = [[model.predict(grid) for model in models] for grid in grids]
    canvas.legend(_keys(groups))
    duration = f"{(len(epochs) + _PAUSE) * _SECONDS_EACH}s"
    loop = {"dur": duration, "repeatCount": "indefinite"}
    _count_epochs(canvas, path, epochs, loop)
    panel = _panel(canvas, inputs, groups, chain(*chain(*films)))
    _draw_rows(panel, groups)
    for group, film in zip(groups, films):
        frames = [panel.pixels(group.grid, curve) for curve in film]
        line = stroke(panel.marks, frames[-1], group.look)
        # n + 1 values make n equal steps, and each step gets one caption.
        values = ";".join(map(coordinates, frames + frames[-1:] * (_PAUSE + 1)))
        add(line, "animate", attributeName="points", values=values, **loop)
    return canvas.figure()


def _count_epochs(
    canvas: Canvas, path: Path, epochs: list[int], loop: dict[str, str]
) -> None:
    """A caption for each frame, all in one place, and each visible in its turn."""
    [box], last = canvas.row(18), len(epochs) - 1
    for k, epoch in enumerate(epochs):
        text = f"epoch {epoch:,} of {path.epochs:,}, loss {number(path.losses[epoch])}"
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


def _subject(inputs: Inputs) -> str:
    by = "".join(f", by {name}" for name in inputs.levels)
    return f"{inputs.data.X.encoder.response} against {inputs.numeric[0]}{by}"


def _groups(inputs: Inputs) -> list[_Group]:
    xs = drawable(inputs.column(inputs.numeric[0]))
    ys = drawable(inputs.data.y)
    if not inputs.levels:
        X = inputs.data.X
        straight = [exact(x).integers for x in X.columns] == [
            exact(X.inputs[0]).integers
        ]
        return [
            _Group(
                "", style(0), xs, ys, *_grid(inputs, xs, 40 if straight else 300, {})
            )
        ]
    [(name, levels)], groups = inputs.levels.items(), []
    for k, level in enumerate(levels):
        ours = [value == level for value in inputs.column(name)]
        x, y = list(compress(xs, ours)), list(compress(ys, ours))
        grid = _grid(inputs, x or xs, max(30, 300 // len(levels)), {name: level})
        groups.append(_Group(level_name(level), style(k), x, y, *grid))
    return groups


def _grid(
    inputs: Inputs, xs: Column, steps: int, fixed: dict[str, Any]
) -> tuple[Column, dict[str, Any], bool]:
    """Equal steps across xs; or the rows' own x, if the model is undefined between."""
    [name], grid = inputs.numeric, evenly(xs, steps)

    def rows(values: Column) -> dict[str, Any]:
        return {name: values, **{key: [x] * len(values) for key, x in fixed.items()}}

    try:
        inputs.data.X.encoder.encode(rows(grid))
    except UNDEFINED:
        seen = sorted(set(inputs.column(name)))
        grid = [seen[k] for k in dict.fromkeys(evenly(range(len(seen)), steps))]
        return grid, rows(grid), False
    return grid, rows(grid), True


def _keys(groups: list[_Group]) -> list[Key]:
    if groups[0].label:
        return [Key(group.label, group.look, point=True) for group in groups]
    return [Key("data", Style(GREY), False, True), Key("fit", groups[0].look)]


def _panel(
    canvas: Canvas, inputs: Inputs, groups: list[_Group], heights: Iterable[float]
) -> Panel:
    """Axes for the rows and the curves. A wild curve may not squash the rows flat."""
    if not all(group.smooth for group in groups):
        canvas.notes.append(
            "The model is undefined between some rows; lines join them."
        )
    ys = [y for group in groups for y in group.ys]
    low, high = min(ys), max(ys)
    reach = 2 * (float(high) - float(low)) or float("inf")
    near = [h for h in heights if float(low) - reach <= h <= float(high) + reach]
    x = Axis(inputs.numeric[0], [x for group in groups for x in group.xs])
    return Panel(canvas, x, Axis(inputs.data.X.encoder.response, [low, high, *near]))


def _draw_rows(panel: Panel, groups: list[_Group]) -> None:
    for group in groups:
        look = group.look if group.label else Style(GREY)
        panel.points(group.xs, group.ys, look, max(500, MAX_POINTS // len(groups)))
