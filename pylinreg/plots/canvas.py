"""The page: a title, a legend, room for panels, and notes, from top to bottom.

SVG is XML, and ElementTree writes it, so a column called <b>R&D is only ever text.
A figure brings its own white ground, and reads the same on a light or a dark page.
It has no script and no style sheet, which a notebook would strip or let leak.
"""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, tostring

from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.report import visible
from pylinreg.support.writing import write_whole

WIDTH, EDGE, FONT = 640, 14, 12  # in pixels
INK, GREY, FAINT = "#222", "#666", "#e4e4e4"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000")
_DASHES = ("", "7 4", "2 4", "9 4 2 4")
_OUTLINES = ("", "m-3-3h6v6h-6z", "m0-4.4l4 7h-8z", "m0-4l4 4-4 4-4-4z")
MAX_SERIES = len(COLOURS) * len(_DASHES)
Point = tuple[float, float]


class Figure(Frozen):
    """A picture. `svg` is its text, and a notebook shows it without being asked.

    >>> from pylinreg import plots
    >>> figure = plots.line_plot({"squares": ([1, 2, 3], [1, 4, 9])})
    >>> figure, figure.svg[:4]
    (<Figure: y against x>, '<svg')
    """

    svg: str
    title: str

    def __init__(self, svg: str, title: str) -> None:
        self._set(svg=svg, title=title)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whose name ends in .svg, replacing any of that name."""
        name = os.fsdecode(path) if isinstance(path, (str, os.PathLike)) else ""
        if not name.lower().endswith(".svg"):
            raise InputError(
                f"a figure is SVG; give a name ending in .svg, not {path!r}"
            )
        write_whole(name, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"


class Style(NamedTuple):
    """How a series looks. With no `outline`, its points are circles."""

    colour: str
    dash: str = ""
    outline: str = ""
    width: float = 2


def style(k: int) -> Style:
    """The look of the kth series. The first `MAX_SERIES` all differ."""
    turn, colour = divmod(k, len(COLOURS))
    return Style(COLOURS[colour], _DASHES[turn], _OUTLINES[k % len(_OUTLINES)])


class Key(NamedTuple):
    """An entry in a legend: a line, a point, a band of some opacity, or several."""

    label: str
    look: Style
    line: bool = True
    point: bool = False
    band: float = 0.0


DATA = Key("data", Style(GREY), line=False, point=True)


class Box(NamedTuple):
    """A part of the page. Pixels count from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float


def text_width(text: str, size: float = FONT) -> float:
    """A generous guess, since only the viewer knows the font."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "mwMW@%…" or east_asian_width(letter) in "WF":
        return 1.05
    if letter in " fijlrt.,:;'|()[]":
        return 0.36
    return 0.75 if letter.isupper() or not letter.isascii() else 0.6


def shorten(text: str, room: float, size: float = FONT) -> str:
    """Text that fits. Its middle goes, since names often differ only at one end."""
    short = text
    keep = min(len(text) // 2, int(room / size * 2))
    while len(short) > room or (keep >= 0 and text_width(short, size) > room):
        short = f"{text[:keep]}…{text[len(text) - keep :]}"
        keep -= 1
    return short


def _short(pixel: float) -> str:
    return f"{pixel:.1f}".removesuffix(".0")


def coordinates(points: Iterable[Point]) -> str:
    """Points as SVG lists them."""
    return " ".join(f"{_short(x)},{_short(y)}" for x, y in points)


class Layer(Element):
    """An element of the page, which can be drawn on."""

    def add(self, tag: str, **attributes: Any) -> Layer:
        """A new element. In names _ stands for -, and floats keep one decimal."""
        written = {
            name.rstrip("_").replace("_", "-"): _short(x)
            if type(x) is float
            else str(x)
            for name, x in attributes.items()
            if x != ""
        }
        self.append(child := Layer(tag, written))
        return child

    def stroke(self, points: Iterable[Point], look: Style) -> Layer:
        """A line through some pixels."""
        paint = {"stroke": look.colour, "stroke_width": look.width, "fill": "none"}
        where = coordinates(points)
        return self.add("polyline", points=where, stroke_dasharray=look.dash, **paint)

    def dots(self, points: Sequence[Point], look: Style, opacity: float = 1) -> Layer:
        """A mark at each of some pixels. In a crowd, circles get smaller."""
        group = self.add(
            "g", class_="dots", fill=look.colour, fill_opacity=f"{opacity}"
        )
        radius = 3.2 if len(points) < 500 else 2
        for x, y in points:
            if look.outline:
                group.add("path", d=f"M{coordinates([(x, y)])}{look.outline}")
            else:
                group.add("circle", cx=x, cy=y, r=radius)
        return group

    def write(
        self,
        at: Point,
        text: str,
        anchor: str = "",
        room: float = WIDTH - 2 * EDGE,
        **attributes: Any,
    ) -> Layer:
        """Text, centred on a height. If it is shortened, hovering shows it all."""
        text = visible(text)
        size = attributes.get("font_size", FONT)
        x, y = float(at[0]), at[1] + 0.35 * size
        element = self.add("text", x=x, y=y, text_anchor=anchor, **attributes)
        element.text = shorten(text, room, size)
        if element.text != text:
            element.add("title").text = text
        return element


class Canvas:
    """A page that grows downward. Its `notes` go at the foot."""

    def __init__(self, title: str) -> None:
        self.title, self.bottom = visible(title), 38
        self.notes: list[str] = []
        self.root = Layer("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.add("title").text = self.title
        self.root.add("rect", width="100%", height="100%", rx=6, fill="#fff")
        font = {"font_family": "Helvetica,Arial,sans-serif", "font_size": FONT}
        self.page = self.root.add("g", fill=INK, stroke_linejoin="round", **font)
        room = 0.94 * (WIDTH - 2 * EDGE)  # bold is wider
        self.page.write((EDGE, 20), title, "", room, font_size=15, font_weight="bold")

    def row(self, height: int, columns: int = 1) -> list[Box]:
        """Set aside a strip of the page, in equal parts."""
        top, pitch = self.bottom, (WIDTH - EDGE) / columns
        self.bottom += height
        return [
            Box(EDGE + k * pitch, top, (k + 1) * pitch, self.bottom)
            for k in range(columns)
        ]

    def legend(self, keys: Iterable[Key]) -> None:
        """Say what the marks mean, on as many lines as it takes."""
        x, y = float(WIDTH), 0.0
        group = self.page.add("g", class_="legend")
        for label, look, line, point, band in keys:
            room = min(text_width(visible(label)), 255)
            if x + 30 + room > WIDTH - EDGE:
                x, y = EDGE, self.row(19)[0].top + 7
            if band:
                paint = {"fill": look.colour, "fill_opacity": f"{band}"}
                group.add("rect", x=x, y=y - 6, width=24, height=12, **paint)
            if line:
                group.stroke([(x, y), (x + 24, y)], look)
            if point:
                group.dots([(x + 12, y)], look)
            group.write((x + 30, y), label, room=room)
            x += 44 + room

    def figure(self) -> Figure:
        """Add the notes, and finish."""
        for note in dict.fromkeys(self.notes):
            for line in textwrap.wrap(visible(note), 96):
                at = EDGE, self.row(16)[0].top + 8
                self.page.write(at, line, fill=GREY, font_size=11)
        height = self.bottom + 8
        self.root.attrib.update(width=f"{WIDTH}", height=f"{height}")
        self.root.set("viewBox", f"0 0 {WIDTH} {height}")
        return Figure(tostring(self.root, encoding="unicode") + "\n", self.title)
