"""A pair of axes, and the marks between them. Marks are given in the data's units."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pylinreg.plots.canvas import (
    FAINT,
    FONT,
    GREY,
    Box,
    Canvas,
    Layer,
    Point,
    Style,
    coordinates,
    text_width,
)
from pylinreg.plots.scales import Axis, Scale, Ticks
from pylinreg.plots.thinning import MAX_POINTS, SKIPPED, merge_columns, thin_points
from pylinreg.support.design import Column

GRID = Style(FAINT, width=1)
GUIDE = Style(GREY, "4 3", width=1)
_LABEL: dict[str, Any] = {"class_": "label", "font_size": 11}
_LABEL.update(stroke="#fff", stroke_width=3, paint_order="stroke")  # a halo
_MAX_CORNERS = 2500  # in one line: more than four for each column of pixels
_THINNED = "Thinned for drawing: crowded points are sampled, and outliers are kept."
_NO_PLACE = "Values of 0 or less have no place on a log scale, and are left out."


def spaced_ticks(scale: Scale) -> Ticks:
    """As many ticks as leave room for their labels side by side."""
    for most in range(max(3, int(abs(scale.end - scale.start) / 55)), 1, -1):
        pixels, labels, suffix = scale.ticks(most)
        gap = min((abs(b - a) for a, b in zip(pixels, pixels[1:])), default=1000)
        if gap > max(map(text_width, labels)) + 8:
            return Ticks(pixels, labels, suffix)
    return Ticks(pixels[::2], labels[::2], suffix)


def name_axis(
    parent: Layer, at: Point, name: str, ticks: Ticks, room: float, angle: int = 0
) -> None:
    """Write an axis's name, and after it any offset, which is never shortened."""
    turn = f"rotate({angle} {coordinates([at])})" if angle else ""
    room = max(room - text_width(ticks.suffix), 3 * FONT)
    element = parent.write(at, name, "middle", room, class_="name", transform=turn)
    element.text = f"{element.text}{ticks.suffix}"


class Panel:
    """Axes that fill a box. With no y axis, y is in pixels and the frame is the box."""

    def __init__(
        self, canvas: Canvas, x: Axis, y: Axis | None, box: Box | None = None
    ) -> None:
        left, top, right, bottom = box or canvas.row(370)[0]
        top, bottom = top + 6, bottom - 46
        self.canvas = canvas
        self.group = canvas.page.add("g", class_="panel")
        self._taken: list[Box] = []  # by labels
        if y is not None:
            self.y = Scale(y, bottom, top)
            left = self._draw_y(left, right - 14)
        self.frame = Box(left, top, right - 14, bottom)
        self.x = Scale(x, left, self.frame.right)
        self._draw_x()
        size = {"width": self.frame.right - left, "height": float(bottom - top)}
        self.group.add("rect", x=left, y=top, fill="none", stroke=GREY, **size)
        # Figures may share a page, so equal names must stand for equal rectangles.
        name = "frame" + "-".join(f"{side:.1f}" for side in self.frame)
        self.group.add("clipPath", id=name).add("rect", x=left, y=top, **size)
        self.marks = self.group.add("g", class_="marks", clip_path=f"url(#{name})")

    def _draw_y(self, edge: float, right: float) -> float:
        height = self.y.start - self.y.end
        group = self.group.add("g", class_="y")
        ticks = self.y.ticks(max(5, int(height / 30)))
        left = edge + 24 + max(map(text_width, ticks.labels))
        for y, label in zip(ticks.pixels, ticks.labels):
            group.stroke([(left, y), (right, y)], GRID)
            group.write((left - 6, y), label, "end")
        at = edge + 5, self.y.end + height / 2
        name_axis(group, at, self.y.axis.name, ticks, height + 12, angle=-90)
        return left

    def _draw_x(self) -> None:
        left, top, right, bottom = self.frame
        ticks = spaced_ticks(self.x)
        group = self.group.add("g", class_="x")
        for x, label in zip(ticks.pixels, ticks.labels):
            group.stroke([(x, top), (x, bottom)], GRID)
            if x + text_width(label) / 2 < right + 27:
                group.write((x, bottom + 13), label, "middle")
        at = (left + right) / 2, bottom + 32
        name_axis(group, at, self.x.axis.name, ticks, right - left)

    def pixels(self, xs: Column, ys: Column) -> list[Point]:
        """Where some values land. Those that have no place are left out."""
        for scale, values in (self.x, xs), (self.y, ys):
            if scale.positive and min(values, default=1) <= 0:
                self.canvas.notes.append(_NO_PLACE)
        return [(x, y) for x, y in zip(self.x(xs), self.y(ys)) if x == x and y == y]

    def points(
        self, xs: Column, ys: Column, look: Style, most: int = MAX_POINTS
    ) -> None:
        """A mark for each point, or for `most` of them."""
        scatter(self.canvas, self.marks, self.pixels(xs, ys), look, most)

    def line(self, xs: Column, ys: Column, look: Style) -> None:
        """A line through the points, in their order."""
        corners = merge_columns(self.pixels(xs, ys))
        if len(corners) > _MAX_CORNERS:
            kept = set(thin_points(list(dict.fromkeys(corners)), _MAX_CORNERS - 2))
            middle = dict.fromkeys(point for point in corners if point in kept)
            corners = [corners[0], *middle, corners[-1]]
            self.canvas.notes.append(SKIPPED)
        if len(corners) == 1:
            self.marks.dots(corners, look)
        self.marks.stroke(corners, look)

    def strokes(
        self, pieces: Iterable[Sequence[Point]], look: Style, aside: float = 0
    ) -> None:
        """Many short lines, as one element, moved some pixels to the right."""
        ends = (coordinates(self.pixels(*zip(*piece))) for piece in pieces)
        outline = "".join(f"M{piece}" for piece in ends if piece)
        paint = {"stroke": look.colour, "stroke_width": look.width, "fill": "none"}
        move = f"translate({aside})" if aside else ""
        self.marks.add("path", class_="strokes", d=outline, transform=move, **paint)

    def band(
        self, xs: Column, ends: Sequence[Point], look: Style, opacity: float
    ) -> None:
        """Shade from low to high at each x."""
        low, high = zip(*ends)
        outline = coordinates(self.pixels(xs, low) + self.pixels(xs, high)[::-1])
        paint = {"fill": look.colour, "fill_opacity": f"{opacity}"}
        edge = {"stroke": look.colour, "stroke_opacity": f"{opacity}"}
        self.marks.add("polygon", points=outline, **paint, **edge)

    def level(self, y: float) -> None:
        """A dashed line right across."""
        [height], (left, _, right, _) = self.y([y]), self.frame
        self.marks.stroke([(left, height), (right, height)], GUIDE)

    def label(self, x: float, y: float, text: str) -> None:
        """Text beside a point, in the nearest place that is free and in the frame."""
        width = text_width(text, 11)
        places = [
            (Box(left, py + dy - 6, left + width, py + dy + 6), px, py)
            for px, py in self.pixels([x], [y])
            for dy in (0, -4, 4, -13, 13, -26, 26, -39, 39)
            for left in (px + 6, px - 6 - width)
        ]
        for box, px, py in places:
            if _inside(box, self.frame) and not any(_meet(box, b) for b in self._taken):
                self._taken.append(box)
                at = (box.left + box.right) / 2, box.top + 6
                self.group.write(at, text, "middle", **_LABEL)
                if abs(at[1] - py) > 6:  # too far to tell whose it is, without a line
                    edge = box.left if box.left > px else box.right, at[1]
                    self.group.stroke([(px, py), edge], Style(GREY, width=0.7))
                return

    def keep_clear(self, xs: Column, ys: Column) -> None:
        """Let no label cover these points."""
        self._taken += [Box(x - 3, y - 3, x + 3, y + 3) for x, y in self.pixels(xs, ys)]


def scatter(
    canvas: Canvas, parent: Layer, pixels: Sequence[Point], look: Style, most: int
) -> None:
    """Draw up to `most` points, and own up to it if there were more."""
    kept = thin_points(pixels, most)
    if len(kept) < len(pixels):
        canvas.notes.append(_THINNED)
    parent.dots(kept, look, 0.75 if len(kept) < 500 else 0.55)


def _inside(a: Box, b: Box) -> bool:
    across = b.left < a.left and a.right < b.right
    return across and b.top < a.top and a.bottom < b.bottom


def _meet(a: Box, b: Box) -> bool:
    across = a.left < b.right and b.left < a.right
    return across and a.top < b.bottom and b.top < a.bottom
