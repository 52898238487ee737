"""The data and the curve through them, with its bands or beside other lines.

The curve is drawn by predicting at many values of x, so it needs to know nothing of
polynomials or formulas. The narrow band is where the true *curve* may be, and shrinks
as rows are added. The wide one is where a new *point* may be, and does not.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, compress
from math import isfinite
from typing import Any, NamedTuple, Union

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
    style,
)
from pylinreg.plots.panel import Panel
from pylinreg.plots.scales import Axis, drawable, evenly
from pylinreg.plots.subjects import (
    UNDEFINED,
    XY,
    Inputs,
    Model,
    check_rows,
    inputs_of,
    is_guess,
    listed,
    unsuited,
)
from pylinreg.plots.thinning import MAX_POINTS
from pylinreg.support.design import Column, Encoder, OwnInputs
from pylinreg.support.errors import ConvergenceError, InputError
from pylinreg.support.inputs import check_coefficients
from pylinreg.support.kinds import Numbers
from pylinreg.support.report import number
from pylinreg.support.values import check_share, check_whole, listing
from pylinreg.tables.coding import level_name

NEEDS = (
    "its rows, one numeric input, "
    f"and at most one category of up to {MAX_SERIES} levels"
)
_MOST_RESIDUALS = 500
_MOST_BANDS = 4  # levels; more bands than this hide each other
Line = Union[Model, ConvergenceError, Numbers]


class Group(NamedTuple):
    """The rows of one level, and new rows at which to draw its curve."""

    label: str
    look: Style
    xs: Column
    ys: Column
    grid: Column
    new: dict[str, Any]
    smooth: bool  # whether the grid goes between the rows


def fit_plot(
    result: Line | Sequence[Line] | Mapping[str, Line],
    level: float = 0.95,
    *,
    residuals: bool = False,
    data: XY | None = None,
) -> Figure:
    """The data, the fitted line or curve, and such bands as the result has.

    A list or a dict draws several lines on one scatter: fits, descents, and guesses at
    the coefficients. Guesses alone need `data=(X, y)`.

    >>> from pylinreg import absolute_loss, batch_descent, ols
    >>> x, y = [1, 2, 3, 4, 5], [1, 2, 3, 4, 10]
    >>> lines = [ols(x, y), batch_descent(x, y, loss=absolute_loss), (1, 1)]
    >>> fit_plot(lines, residuals=True)
    <Figure: y against x>
    """
    level = check_share(level, "level", 0.95)
    inputs = inputs_of(result)
    if data is not None or isinstance(result, (Collection, ConvergenceError)):
        return _several(result, residuals, data)
    if not (inputs and inputs.is_curve and isinstance(result, (Fit, LinearModel))):
        raise unsuited("fit_plot", f"a model with {NEEDS}", result)
    groups, canvas = groups_of(inputs), Canvas(subject_of(inputs))
    curves = [result.predict(group.new) for group in groups]
    bands = [_bands(result, g, level, len(groups), canvas.notes) for g in groups]
    shade = Style(GREY) if inputs.levels else groups[0].look
    shades = {"confidence": 0.28, "prediction": 0.11}
    keys = [
        Key(f"{100 * level:.10g}% {kind} band", shade, line=False, band=shades[kind])
        for kind in bands[0]
    ]
    canvas.legend(keys_of(groups) + keys)
    ends = (end for each in bands for band in each.values() for end in chain(*band))
    panel = panel_for(canvas, inputs, groups, chain(*curves, ends))
    for group, each in zip(groups, bands):
        for kind, band in each.items():
            panel.band(group.grid, band, group.look, shades[kind])
        if residuals:
            _draw_residuals(panel, group, result, group.look)
    draw_rows(panel, groups)
    for group, curve in zip(groups, curves):
        panel.line(group.grid, curve, group.look)
    return canvas.figure()


def _several(given: Any, residuals: bool, data: XY | None) -> Figure:
    lines = [getattr(line, "path", None) or line for line in listed(given, is_guess)]
    check_whole(len(lines), "the number of lines", 1, MAX_SERIES)
    for line in lines:
        if not (isinstance(line, (Fit, LinearModel)) or is_guess(line)):
            raise unsuited("fit_plot", "fits, descents or guesses like (1, 1)", line)
    inputs = inputs_of(check_rows(data, lines, "fit_plot"))
    if not (inputs and inputs.is_curve) or inputs.levels:
        raise InputError("several lines need one numeric input, and no category")
    [group], encoder = groups_of(inputs, curved=True), inputs.data.X.encoder
    models = [_model(line, encoder) for line in lines]
    labels = given if isinstance(given, Mapping) else map(_label, lines)
    keys = [Key(str(label), style(k)) for k, label in enumerate(labels)]
    canvas = Canvas(subject_of(inputs))
    canvas.legend([keys_of([group])[0], *keys])
    curves = [_predict(model, group, group.grid) for model in models]
    panel = panel_for(canvas, inputs, [group], chain(*curves))
    for k, (model, key) in enumerate(zip(models, keys) if residuals else ()):
        _draw_residuals(panel, group, model, key.look, 3 * (k - (len(keys) - 1) / 2))
    for curve, key in zip(curves, keys):
        panel.line(group.grid, curve, key.look)
    draw_rows(panel, [group])
    return canvas.figure()


def _model(line: Any, encoder: Encoder) -> Model:
    """A line that shares the scatter's axes. Two numbers are an intercept and slope."""
    if not isinstance(line, (Fit, LinearModel)):
        if len(line) == 2:
            encoder = Encoder(encoder.inputs)
        return LinearModel(encoder, check_coefficients(line, encoder, "a guess"))
    ours = line.encoder
    named = ours.named and encoder.named
    axes = [(e.response, *e.inputs) for e in (ours, encoder)]
    formulas = ours.formula and encoder.formula
    if (
        len(ours.inputs) != 1
        or (named and ours.inputs != encoder.inputs)
        or (formulas and axes[0] != axes[1])
    ):
        raise InputError(
            f"one line has the axes {listing(axes[0])}, and the rows have "
            f"{listing(axes[1])}; draw them apart"
        )
    return line


def _label(line: Any) -> str:
    if isinstance(line, Path):
        return f"{line.method}, {line.loss.name} loss"
    if isinstance(line, (Fit, LinearModel)):
        kind = "Least squares" if isinstance(line, Fit) else getattr(line, "method", "")
        return line.encoder.formula or kind.capitalize() or "Fit"
    return f"Guess ({', '.join(number(float(w), 4) for w in line)})"


def _predict(model: Model, group: Group, xs: Column) -> Sequence[float]:
    if not group.label:
        return model.predict(OwnInputs({model.encoder.inputs[0]: xs}))
    x, (name, levels) = next(iter(group.new)), list(group.new.items())[1]
    return model.predict(OwnInputs({x: xs, name: levels[:1] * len(xs)}))


def _draw_residuals(
    panel: Panel, group: Group, model: Model, look: Style, aside: float = 0
) -> None:
    """A stroke from each row to the line, some pixels `aside` to clear any others."""
    step = len(group.xs) // _MOST_RESIDUALS + 1
    xs, ys = group.xs[::step], group.ys[::step]
    if step > 1:
        panel.canvas.notes.append(f"One residual in {step:,} is drawn.")
    ends = [((x, y), (x, f)) for x, y, f in zip(xs, ys, _predict(model, group, xs))]
    panel.strokes(ends, look._replace(width=1), aside)


def _bands(
    fit: Any, group: Group, level: float, groups: int, notes: list[str]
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


def subject_of(inputs: Inputs) -> str:
    by = "".join(f", by {name}" for name in inputs.levels)
    return f"{inputs.data.X.encoder.response} against {inputs.numeric[0]}{by}"


def groups_of(inputs: Inputs, curved: bool = False) -> list[Group]:
    xs = drawable(inputs.column(inputs.numeric[0]))
    ys = drawable(inputs.data.y)
    if not inputs.levels:
        X = inputs.data.X
        ours, given = ([exact(x).integers for x in c] for c in (X.columns, X.inputs))
        steps = 300 if curved or ours != given else 40
        return [Group("", style(0), xs, ys, *_grid(inputs, xs, steps, {}))]
    [(name, levels)], groups = inputs.levels.items(), []
    for k, level in enumerate(levels):
        ours = [value == level for value in inputs.column(name)]
        x, y = list(compress(xs, ours)), list(compress(ys, ours))
        grid = _grid(inputs, x or xs, max(30, 300 // len(levels)), {name: level})
        groups.append(Group(level_name(level), style(k), x, y, *grid))
    return groups


def _grid(
    inputs: Inputs, xs: Column, steps: int, fixed: dict[str, Any]
) -> tuple[Column, dict[str, Any], bool]:
    """Equal steps across xs; or the rows' own x, if the model is undefined between."""
    [name], grid = inputs.numeric, evenly(xs, steps)

    def rows(values: Column) -> dict[str, Any]:
        others = {key: [x] * len(values) for key, x in fixed.items()}
        return OwnInputs({name: values, **others})

    try:
        inputs.data.X.encoder.encode(rows(grid))
    except UNDEFINED:
        seen = sorted(set(inputs.column(name)))
        grid = [seen[k] for k in dict.fromkeys(evenly(range(len(seen)), steps))]
        return grid, rows(grid), False
    return grid, rows(grid), True


def keys_of(groups: list[Group]) -> list[Key]:
    if groups[0].label:
        return [Key(group.label, group.look, point=True) for group in groups]
    return [Key("data", Style(GREY), False, True), Key("fit", groups[0].look)]


def panel_for(
    canvas: Canvas, inputs: Inputs, groups: list[Group], heights: Iterable[float]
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


def draw_rows(panel: Panel, groups: list[Group]) -> None:
    for group in groups:
        look = group.look if group.label else Style(GREY)
        panel.points(group.xs, group.ys, look, max(500, MAX_POINTS // len(groups)))
