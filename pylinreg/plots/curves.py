"""The data and the curve through them, with its bands or beside other lines.

The curve is drawn by predicting at many values of x, so it needs to know nothing of
polynomials or formulas. The narrow band is where the true *curve* may be, and shrinks
as rows are added. The wide one is where a new *point* may be, and does not.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from math import isfinite
from typing import Any, NamedTuple, Union

from pylinreg.exact.columns import exact
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.fit import Fit, Intervals
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.outliers import HuberFit
from pylinreg.fitting.varying_sigma import ScaleFit
from pylinreg.plots.canvas import DATA, MAX_SERIES, Canvas, Figure, Key, Style, style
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
    labels_of,
    listed,
    unsuited,
)
from pylinreg.plots.thinning import MAX_POINTS
from pylinreg.support.design import Column, Encoder, OwnInputs
from pylinreg.support.errors import ConvergenceError, InputError, SingularError
from pylinreg.support.inputs import check_coefficients
from pylinreg.support.kinds import Numbers
from pylinreg.support.report import number
from pylinreg.support.values import check_flag, check_share, listing
from pylinreg.tables.coding import level_name

NEEDS = "its rows, one numeric input, and at most one category"
NEEDS += f" of up to {MAX_SERIES} levels"
_MOST_RESIDUALS = 500
_MOST_BANDS = 4  # levels; more bands than this hide each other
_JOINED = "The model is undefined between some rows; lines join them."
Line = Union[Model, ConvergenceError, Numbers]


class Group(NamedTuple):
    """The rows of one level, and the `grid` of x on which to draw its curve."""

    key: Key
    level: dict[str, Any]  # by the category's name; empty if there is none
    xs: Column
    ys: Column
    grid: Column

    def at(self, encoder: Encoder, xs: Column) -> OwnInputs:
        """New rows of this level."""
        fixed = {name: [level] * len(xs) for name, level in self.level.items()}
        return OwnInputs({name: fixed.get(name, xs) for name in encoder.inputs})


class Scatter:
    """A page for the rows over one numeric input, in a group for each level."""

    def __init__(self, inputs: Inputs, title: str = "", curved: bool = False) -> None:
        [name], (X, y, _), self.inputs = inputs.numeric, inputs.data, inputs
        by = "".join(f", by {category}" for category in inputs.levels)
        self.canvas = Canvas(f"{title}{X.encoder.response} against {name}{by}")
        self.xs, self.ys = drawable(inputs.column(name)), drawable(y)
        if inputs.levels:
            self.groups = list(self._levels())
            self.keys = [group.key for group in self.groups]
        else:
            a, b = ([exact(x).integers for x in c] for c in (X.columns, X.inputs))
            steps = 300 if curved or a != b else 40  # fewer for a straight line
            self.keys = [DATA, Key("fit", style(0))]
            self.groups = [self._group(self.keys[1], {}, self.xs, self.ys, steps)]

    def _levels(self) -> Iterator[Group]:
        [(name, levels)] = self.inputs.levels.items()
        for k, level in enumerate(levels):
            ours = [value == level for value in self.inputs.column(name)]
            xs, ys = list(compress(self.xs, ours)), list(compress(self.ys, ours))
            key = Key(level_name(level), style(k), point=True)
            yield self._group(key, {name: level}, xs, ys, max(30, 300 // len(levels)))

    def _group(self, key: Key, level: Any, xs: Column, ys: Column, steps: int) -> Group:
        """Its grid has equal steps; or the rows' own x, if need be."""
        group = Group(key, level, xs, ys, evenly(xs or self.xs, steps))
        encoder = self.inputs.data.X.encoder
        try:
            encoder.encode(group.at(encoder, group.grid))
        except UNDEFINED:
            self.canvas.notes.append(_JOINED)
            seen = sorted(set(self.inputs.column(self.inputs.numeric[0])))
            places = dict.fromkeys(evenly(range(len(seen)), steps))
            return group._replace(grid=[seen[k] for k in places])
        return group

    def panel(self, heights: Iterable[float]) -> Panel:
        """Axes for the rows and the curves. A wild curve may not squash the rows."""
        inputs, low, high = self.inputs, min(self.ys), max(self.ys)
        reach = 2 * (float(high) - float(low)) or float("inf")
        near = [h for h in heights if float(low) - reach <= h <= float(high) + reach]
        y = Axis(inputs.data.X.encoder.response, [low, high, *near])
        return Panel(self.canvas, Axis(inputs.title(inputs.numeric[0]), self.xs), y)

    def draw_rows(self, panel: Panel) -> None:
        most = max(500, MAX_POINTS // len(self.groups))
        for group, key in zip(self.groups, self.keys):
            panel.points(group.xs, group.ys, key.look, most)


def fit_plot(
    result: Line | Sequence[object] | Mapping[str, object],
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
    inputs, residuals = inputs_of(result), check_flag(residuals, "residuals")
    if data is not None or isinstance(result, (Collection, ConvergenceError)):
        return _several(result, residuals, data)
    if not (inputs and inputs.is_curve and isinstance(result, (Fit, LinearModel))):
        raise unsuited("fit_plot", f"a model with {NEEDS}", result)
    scatter = Scatter(inputs)
    groups, canvas = scatter.groups, scatter.canvas
    curves = [_predict(result, group, group.grid) for group in groups]
    bands = [_bands(result, g, level, len(groups), canvas.notes) for g in groups]
    shade = DATA.look if inputs.levels else style(0)
    shades = {"confidence": 0.28, "prediction": 0.11}
    keys = [
        Key(f"{100 * level:.10g}% {kind} band", shade, line=False, band=shades[kind])
        for kind in bands[0]
    ]
    canvas.legend(scatter.keys + keys)
    ends = (end for each in bands for band in each.values() for end in chain(*band))
    panel = scatter.panel(chain(*curves, ends))
    for group, each in zip(groups, bands):
        for kind, band in each.items():
            panel.band(group.grid, band, group.key.look, shades[kind])
        if residuals:
            _draw_residuals(panel, group, result, group.key.look)
    scatter.draw_rows(panel)
    for group, curve in zip(groups, curves):
        panel.line(group.grid, curve, group.key.look)
    return canvas.figure()


def _several(given: Any, residuals: bool, data: XY | None) -> Figure:
    lines = listed(given, is_guess, "line")
    for line in lines:
        if not (isinstance(line, (Fit, LinearModel)) or is_guess(line)):
            raise unsuited("fit_plot", "fits, descents or guesses like (1, 1)", line)
    inputs = inputs_of(check_rows(data, lines, "fit_plot"))
    if not (inputs and inputs.is_curve) or inputs.levels:
        raise InputError("several lines need one numeric input, and no category")
    scatter = Scatter(inputs, curved=True)
    [group], canvas = scatter.groups, scatter.canvas
    models = [_model(line, inputs.data.X.encoder) for line in lines]
    labels = labels_of(given, list(map(_label, lines)), "line")
    keys = [Key(label, style(k)) for k, label in enumerate(labels)]
    canvas.legend([DATA, *keys])
    curves = [_predict(model, group, group.grid) for model in models]
    panel = scatter.panel(chain(*curves))
    for k, (model, key) in enumerate(zip(models, keys) if residuals else ()):
        _draw_residuals(panel, group, model, key.look, 3 * (k - (len(keys) - 1) / 2))
    for curve, key in zip(curves, keys):
        panel.line(group.grid, curve, key.look)
    scatter.draw_rows(panel)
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
    if is_guess(line):
        return f"Guess ({', '.join(number(float(w), 4) for w in line)})"
    method = "Huber" if isinstance(line, HuberFit) else getattr(line, "method", "Fit")
    if isinstance(line, Path):
        method += f", {line.loss.name} loss"
    elif isinstance(line, Fit):
        method = "Weighted" if line.weighted else "Least squares"
    formula, where = line.encoder.formula, line.encoder.where
    if formula and method == "Least squares":
        method = ""  # it goes without saying
    parts = method[:1].upper() + method[1:], formula, where and f"where {where}"
    return ", ".join(filter(None, parts))


def _predict(model: Model, group: Group, xs: Column) -> Sequence[float]:
    try:
        return model.predict(group.at(model.encoder, xs))
    except InputError as error:
        if not str(error).startswith("the data cannot settle"):
            raise
        raise SingularError(
            "the data cannot settle the curve between the rows, as collinear columns "
            "were dropped; use fewer terms, or coefficient_plot"
        ) from None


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
    new = group.at(fit.encoder, group.grid)
    if not all(map(isfinite, chain(*(mean := fit.mean_intervals(new, level))))):
        notes.append("No bands: the standard errors are undefined.")
        return {}
    bands = {"confidence": mean}
    if fit.weighted:
        notes.append("No prediction band: a new row's noise depends on its weight.")
    elif isinstance(fit, ScaleFit) and not fit.scale_in_inputs:
        notes.append("No prediction band: sigma depends on a column that is not drawn.")
    elif groups == 1:
        bands["prediction"] = fit.prediction_intervals(new, level)
    return bands
