"""Two inputs: the rows as points in a box, and the fitted plane among them.

Scale each of the three variables to run from 0 to 1. Then a point (a, b, c) is drawn
by starting at the box's near corner, and going a of the way along the right edge, b
along the left edge, and c straight up. There is no perspective, so planes stay flat.

We turn the box so that the plane rises away from us, and is never seen edge on. Then
we draw from back to front: the rows below it, the plane, and the rows above it.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import atan2, degrees, isnan, nan
from typing import Any

from pylinreg.plots.canvas import (
    GREY,
    Canvas,
    Figure,
    Key,
    Point,
    Style,
    coordinates,
    style,
    text_width,
)
from pylinreg.plots.panel import GRID, name_axis, scatter
from pylinreg.plots.scales import Axis, Scale, drawable, evenly
from pylinreg.plots.subjects import UNDEFINED, Model, inputs_of, unsuited
from pylinreg.plots.thinning import MAX_POINTS
from pylinreg.support.design import Column, OwnInputs

_RIGHT, _LEFT, _UP = (255, -75), (-200, -100), 230  # the box's edges, in pixels
_TILES = 10  # along each side of the plane
_MOST_STEMS = 300
_ABOVE, _BELOW = style(1)._replace(outline=""), Style("#222", outline=style(1).outline)


class _View:
    """The box's three scales, and its place on the page."""

    def __init__(self, canvas: Canvas, scales: Sequence[Scale]) -> None:
        self.page, self.scales = canvas.page, scales
        self.corner = 320, canvas.row(470)[0].bottom - 56

    def at(self, a: float, b: float, c: float) -> Point:
        x, y = self.corner
        across = x + a * _RIGHT[0] + b * _LEFT[0]
        return across, y + a * _RIGHT[1] + b * _LEFT[1] - c * _UP

    def pixels(self, *columns: Column) -> list[Point]:
        shares = (scale(column) for scale, column in zip(self.scales, columns))
        return list(map(self.at, *shares))

    def draw_box(self) -> None:
        at, page = self.at, self.page
        right, left, up = (scale.ticks(k) for scale, k in zip(self.scales, (5, 5, 6)))
        for a, label in zip(right.pixels, right.labels):
            page.stroke([at(a, 0, 0), at(a, 1, 0), at(a, 1, 1)], GRID)
            page.write(at(a, -0.03, -0.035), label)
        for b, label in zip(left.pixels, left.labels):
            page.stroke([at(0, b, 0), at(1, b, 0), at(1, b, 1)], GRID)
            page.write(at(-0.02, b, -0.035), label, "end")
        for c, label in zip(up.pixels, up.labels):
            page.stroke([at(0, 1, c), at(1, 1, c), at(1, 0, c)], GRID)
            page.write(at(-0.025, 1, c + 0.015), label, "end")
        page.stroke([at(0, 1, 0), at(1, 1, 0), at(1, 0, 0)], GRID)
        page.stroke([at(1, 1, 0), at(1, 1, 1), at(0, 1, 1)], GRID)
        page.stroke([at(1, 1, 1), at(1, 0, 1), at(1, 0, 0)], GRID)
        edges = [at(0, 1, 1), at(0, 1, 0), at(0, 0, 0), at(1, 0, 0)]
        page.stroke(edges, Style(GREY, width=1))
        names = [scale.axis.name for scale in self.scales]
        drop = [0.12 + max(map(text_width, t.labels)) / 450 for t in (right, left)]
        below = at(0.6, 0, -drop[0] - 0.04), at(0, 0.7, -drop[1] - 0.14)
        name_axis(page, below[0], names[0], right, 270, _angle(*_RIGHT))
        name_axis(page, below[1], names[1], left, 210, _angle(*_LEFT))
        name_axis(page, (26, at(0, 1, 0.5)[1]), names[2], up, 300, -90)

    def draw_tiles(self, corners: Sequence[Point]) -> None:
        colour, side = style(0).colour, _TILES + 1
        paint = {"fill": colour, "fill_opacity": "0.22", "stroke_opacity": "0.45"}
        group = self.page.add(
            "g", class_="plane", stroke=colour, stroke_width=0.6, **paint
        )
        for i, j in product(range(_TILES), repeat=2):
            tile = [corners[i * side + j + k] for k in (0, 1, side + 1, side)]
            if not any(isnan(y) for _, y in tile):
                group.add("polygon", points=coordinates(tile))


def _angle(x: float, y: float) -> int:
    return round(degrees(atan2(y if x > 0 else -y, abs(x))))


def plane_plot(fit: Model) -> Figure:
    """The rows and the fitted plane, or curved surface, over two numeric inputs.

    >>> from pylinreg import datasets, lm
    >>> plane_plot(lm("price ~ area + age", datasets.houses()))
    <Figure: price against area and age>
    """
    inputs = inputs_of(fit)
    if not (inputs and inputs.is_surface):
        needs = "two numeric inputs, no category, and the rows"
        raise unsuited("plane_plot", needs, fit)
    names, X, y = inputs.numeric, inputs.data.X, drawable(inputs.data.y)
    columns = [drawable(inputs.column(name)) for name in names]
    grid = list(zip(*product(*(evenly(column, _TILES) for column in columns))))
    heights = _heights(fit, names, grid)
    fitted = fit.predict(X)
    canvas = Canvas(f"{X.encoder.response} against {names[0]} and {names[1]}")
    above = Key("data above it", _ABOVE, line=False, point=True)
    below = Key("data below it", _BELOW, line=False, point=True)
    canvas.legend([Key("fit", style(0), line=False, band=0.3), above, below])
    if any(map(isnan, heights)):
        canvas.notes.append("The surface is left out where the model is undefined.")
    floor = [_rising(Axis(inputs.title(x), g), heights) for x, g in zip(names, grid)]
    up = Scale(Axis(X.encoder.response, [*y, *heights]), 0, 1)
    view = _View(canvas, [*floor, up])
    view.draw_box()
    stems = list(zip(view.pixels(*columns, y), view.pixels(*columns, fitted)))
    _draw_rows(canvas, [(p, q) for p, q in stems if p[1] > q[1]], _BELOW, len(y))
    view.draw_tiles(view.pixels(*grid, heights))
    _draw_rows(canvas, [(p, q) for p, q in stems if p[1] <= q[1]], _ABOVE, len(y))
    return canvas.figure()


def _heights(fit: Any, names: Sequence[str], grid: Sequence[Column]) -> list[float]:
    """The prediction at each point of the grid, or NaN where there is none."""
    try:
        return list(fit.predict(OwnInputs(zip(names, grid))))
    except UNDEFINED:
        if len(grid[0]) == 1:
            return [nan]
        return [_heights(fit, names, [[a], [b]])[0] for a, b in zip(*grid)]


def _rising(axis: Axis, heights: Sequence[float]) -> Scale:
    """A scale for one edge of the floor, running the way that the surface rises."""
    forward = Scale(axis, 0, 1)
    pairs = zip(forward(axis.values), heights)
    lean = sum((share - 0.5) * height for share, height in pairs if not isnan(height))
    return forward if lean >= 0 else Scale(axis, 1, 0)


def _draw_rows(
    canvas: Canvas, stems: list[tuple[Point, Point]], look: Style, rows: int
) -> None:
    """Points, each tied to the plane by its residual unless there are too many."""
    if rows <= _MOST_STEMS:
        for stem in stems:
            canvas.page.stroke(stem, look._replace(width=0.7))
    look = look if rows <= _MOST_STEMS else look._replace(outline="")
    scatter(canvas, canvas.page, [point for point, _ in stems], look, MAX_POINTS // 2)
