"""Charts of plain numbers, and of coefficients."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from math import nan
from operator import lt, ne
from typing import Any, Union

from pylinreg.fitting.fit import Fit
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.ridge_lasso import PenaltyPath
from pylinreg.plots.canvas import (
    COLOURS,
    EDGE,
    MAX_SERIES,
    WIDTH,
    Canvas,
    Figure,
    Key,
    Style,
    style,
    text_width,
)
from pylinreg.plots.panel import GUIDE, Panel
from pylinreg.plots.scales import Axis, drawable
from pylinreg.plots.subjects import Model, unsuited
from pylinreg.plots.thinning import MAX_POINTS
from pylinreg.support.design import INTERCEPT, Column, check_equal_lengths
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import Numbers
from pylinreg.support.report import number, number_beside, visible
from pylinreg.support.values import (
    as_tuple,
    check_flag,
    check_numbers,
    check_share,
    check_whole,
)

Pair = tuple[Numbers, Numbers]
Labels = Union[bool, str, Iterable[object]]

_SHADE = 0.35
_ROW = 22  # pixels for each coefficient
_MOST_PATHS = 50


def line_plot(
    series: Mapping[str, Pair] | Mapping[float, Pair],
    *,
    title: str = "",
    x_name: str = "x",
    y_name: str = "y",
    log_x: bool = False,
    log_y: bool = False,
    points: Labels = False,
    lines: Labels | None = None,
    areas: Labels = False,
) -> Figure:
    """A chart of `series`, a dict from a label to (xs, ys).

    `points`, `lines` and `areas` are each True, False, or a list of the labels to draw
    that way. An area is shaded down to 0. By default, any other series is a line.

    >>> errors = {"training": ([1, 2, 3], [9, 4, 3]), "test": ([1, 2, 3], [10, 5, 8])}
    >>> line_plot(errors, x_name="degree", y_name="error", points=True, lines=True)
    <Figure: error against degree>
    """
    if not isinstance(series, Mapping):
        raise unsuited("line_plot", "a dict from a label to (xs, ys)", series)
    check_whole(len(series), "the number of series", 1, MAX_SERIES)
    pairs = {label: _check_pair(pair, label) for label, pair in series.items()}
    dotted = _chosen(points, "points", series)
    shaded = _chosen(areas, "areas", series)
    rest = set(series) - dotted - shaded
    joined = rest if lines is None else _chosen(lines, "lines", series)
    for label in (label for label in series if label in rest - joined):
        raise InputError(f"series {label!r} would not show; add it to points or lines")
    keys = [
        Key(str(x), style(k), x in joined, x in dotted, _SHADE * (x in shaded))
        for k, x in enumerate(series)
    ]
    canvas = Canvas(str(title) or f"{y_name} against {x_name}")
    canvas.legend(key for key in keys if key.label)
    x = _axis(x_name, [xs for xs, _ in pairs.values()], check_flag(log_x, "log_x"))
    heights = [*(ys for _, ys in pairs.values()), [0] * bool(shaded)]
    panel = Panel(canvas, x, _axis(y_name, heights, check_flag(log_y, "log_y")))
    for key, (xs, ys) in roughest_first(keys, pairs.values()):
        if key.band and xs:
            panel.band(xs, [(0, y) for y in ys], key.look, key.band)
        if key.point:
            panel.points(xs, ys, key.look, MAX_POINTS // len(dotted))
        if key.line:
            panel.line(xs, ys, key.look)
    return canvas.figure()


def roughest_first(
    keys: Sequence[Key], pairs: Iterable[Sequence[Column]]
) -> list[tuple[Key, Sequence[Column]]]:
    """The order in which to draw (xs, ys), so that no zigzag hides a smooth line."""

    def turns(ys: Column) -> int:
        rising = list(map(lt, ys, ys[1:]))
        return sum(map(ne, rising, rising[1:]))

    return sorted(zip(keys, pairs), key=lambda item: -turns(item[1][1]))


def _check_pair(pair: Any, label: Any) -> tuple[Column, Column]:
    parts = as_tuple(pair, f"series {label!r}")
    if len(parts) != 2:
        raise InputError(f"series {label!r} must be two lists, (xs, ys)")
    names = [f"{letter} of series {label!r}" for letter in "xy"]
    xs, ys = map(check_numbers, parts, names)
    check_equal_lengths([xs, ys], iter(names))
    return drawable(xs), drawable(ys)


def _chosen(choice: Any, what: str, series: Mapping[Any, Any]) -> set[Any]:
    if isinstance(choice, bool):
        return set(series) if choice else set()
    labels = (choice,) if isinstance(choice, str) else as_tuple(choice, what)
    for label in (x for x in labels if not isinstance(x, Hashable) or x not in series):
        raise InputError(f"{what} names {label!r}; give the label of a series")
    return set(labels)


def _axis(name: str, columns: Sequence[Column], log: bool) -> Axis:
    values = list(chain(*columns))
    whole = not any(value % 1 for value in values)
    return Axis(str(name), values, log, whole)


def coefficient_plot(fit: Model, level: float = 0.95) -> Figure:
    """Each coefficient, and its confidence interval if it has one.

    The intercept is often far larger than the rest, so it goes in a note instead.

    >>> from pylinreg import datasets, lm
    >>> coefficient_plot(lm("price ~ area + town", datasets.houses()))
    <Figure: Coefficients, with 95% intervals>
    """
    if not isinstance(fit, (Fit, LinearModel)):
        raise unsuited("coefficient_plot", "one fitted model", fit)
    level = check_share(level, "level", 0.95)
    ends = [(nan, nan)] * len(fit.names)
    if isinstance(fit, Fit):
        ends = list(fit.confidence_intervals(level))
    rows = list(zip(fit.names, fit.coefficients, *zip(*ends)))
    sure = ends[0][0] == ends[0][0]
    canvas = Canvas("Coefficients" + f", with {100 * level:.10g}% intervals" * sure)
    if len(rows) > 1 and rows[0][0] == INTERCEPT:
        canvas.notes.append(f"Not drawn: the intercept, {_estimate(*rows.pop(0)[1:])}.")
    texts = [_estimate(*row[1:]) for row in rows]
    left = EDGE + 10 + min(170, max(text_width(visible(row[0])) for row in rows))
    right = WIDTH - EDGE - min(250, max(map(text_width, texts)))
    box = canvas.row(_ROW * len(rows) + 62)[0]._replace(left=left, right=right)
    values = [0, *chain.from_iterable(row[1:] for row in rows)]
    panel = Panel(canvas, Axis("estimate", values), None, box)
    [zero] = panel.x([0])
    panel.marks.stroke([(zero, box.top), (zero, box.bottom)], GUIDE)
    for k, ((name, *numbers), text) in enumerate(zip(rows, texts)):
        y = panel.frame.top + 16 + _ROW * k
        (x, low, high) = panel.x(numbers)
        panel.group.write((left - 8, y), name, "end", 170)
        panel.group.write((right - 2, y), text, room=250)
        if low <= high:
            panel.marks.stroke([(low, y), (high, y)], style(0))
        panel.marks.dots([(x, y)], style(0))
    return canvas.figure()


def _estimate(w: float, low: float, high: float) -> str:
    reach = high / 2 - low / 2
    if reach != reach:
        return number(w)
    return f"{number_beside(w, reach, 5)} ± {number(reach, 3)}"


def penalty_plot(path: PenaltyPath) -> Figure:
    """How ridge or the lasso shrinks each standardised slope as the penalty grows.

    >>> from pylinreg import datasets, lasso_path
    >>> X, y, _ = datasets.linear(coefficients=[1, 3, -2, 0])
    >>> penalty_plot(lasso_path(X, y))
    <Figure: Lasso path>
    """
    if not isinstance(path, PenaltyPath):
        raise unsuited("penalty_plot", "a ridge_path or a lasso_path", path)
    fits = sorted(path.fits, key=lambda fit: fit.penalty)
    penalties, first = [fit.penalty for fit in fits], fits[0]
    slopes = zip(*(fit.standardized_coefficients for fit in fits))
    ranked = list(zip(first.encoder.names, slopes))
    ranked.sort(key=lambda pair: -max(map(abs, pair[1])))
    named, rest = ranked[: len(COLOURS)], ranked[len(COLOURS) : _MOST_PATHS]
    canvas, other = Canvas(f"{first.method.title()} path"), Style("#bbb", width=1)
    keys = [Key(name, style(k)) for k, (name, _) in enumerate(named)]
    canvas.legend(keys + [Key(f"{len(rest)} more", other)] * bool(rest))
    if len(ranked) > _MOST_PATHS:
        canvas.notes.append(f"These are the {_MOST_PATHS} largest of {len(ranked):,}.")
    if not ranked:
        canvas.notes.append("The model has no slopes to shrink.")
    plain = set(first.scaling.scales) == {1}
    heights = [0, *chain.from_iterable(values for _, values in ranked)]
    y = Axis("coefficient" if plain else "standardised coefficient", heights)
    panel = Panel(canvas, Axis("penalty", penalties, log=True), y)
    panel.level(0)
    for _, values in rest:
        panel.line(penalties, values, other)
    for key, (_, values) in zip(keys, named):
        panel.line(penalties, values, key.look)
    return canvas.figure()
