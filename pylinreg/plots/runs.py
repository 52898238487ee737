"""Descents compared: how fast their losses fall, and where they walk in the bowl.

The contours of the squared loss need no search. Measure the two coefficients from the
bottom of the bowl, as u and v, and complete the square:

    2 (loss - least loss)  =  a u² + 2 b u v + c v²  =  a (u + m v)² + d v²

where a, b and c are the entries of XᵀX / n, m = b / a, and d = c - m b. A sum of two
squares is constant on a circle, so the contour of "radius" R is the ellipse

    v = R sin t / √d,      u = R cos t / √a - m v
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from math import cos, hypot, pi, sin, sqrt
from typing import Any

from pylinreg.exact.columns import exact
from pylinreg.exact.decimals import precision, square_root, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.descent.path import Path
from pylinreg.plots.canvas import (
    INK,
    MAX_SERIES,
    Canvas,
    Figure,
    Key,
    Point,
    Style,
    dots,
    style,
)
from pylinreg.plots.charts import line_plot, roughest_first
from pylinreg.plots.panel import Panel
from pylinreg.plots.scales import Axis
from pylinreg.plots.subjects import unsuited
from pylinreg.plots.thinning import SKIPPED, early_and_late
from pylinreg.support.errors import InputError
from pylinreg.support.report import number, number_beside
from pylinreg.support.values import check_whole, listing

_LONG_RUN = 200  # epochs; past this the early ones need a log scale to be seen
_MOST_EPOCHS, _MOST_DOTS = 1000, 40  # drawn for each path in the bowl
_CONTOUR, _BOTTOM = (
    Style("#aaa", width=1),
    Style(INK, outline="m-1-6h2v5h5v2h-5v5h-2v-5h-5v-2h5z"),
)


def loss_plot(paths: Any) -> Figure:
    """The loss after each epoch, for one descent, a list, or a dict from label to one.

    >>> from pylinreg import batch_descent
    >>> x, y = [1, 2, 3], [2, 4, 5]
    >>> loss_plot({f"rate {r}": batch_descent(x, y, rate=r) for r in (0.1, 0.5)})
    <Figure: Loss against epoch>
    """
    runs = _labelled(paths, "loss_plot")
    long = max(path.epochs for path in runs.values()) > _LONG_RUN
    kinds = {path.loss_name for path in runs.values()}
    return line_plot(
        {
            label: (range(long, long + p.epochs + 1), p.losses)
            for label, p in runs.items()
        },
        title="Loss against epoch",
        x_name="epoch + 1" if long else "epoch",
        y_name=f"mean {kinds.pop()} loss" if len(kinds) == 1 else "mean loss",
        log_x=long,
        log_y=True,
    )


def _labelled(paths: Any, picture: str) -> Mapping[Any, Path]:
    listed = list(paths) if isinstance(paths, (list, tuple)) else [paths]
    listed = list(paths.values()) if isinstance(paths, Mapping) else listed
    for path in listed:
        if not isinstance(path, Path):
            raise unsuited(picture, "a descent, or a list or dict of them", path)
    check_whole(len(listed), "the number of descents", 1, MAX_SERIES)
    if isinstance(paths, Mapping):
        return paths
    uses = Counter(path.method for path in listed)
    return {
        path.method if uses[path.method] == 1 else f"{path.method} (run {k})": path
        for k, path in enumerate(listed, 1)
    }


class _Contours:
    """The bowl's bottom and shape, in the coordinates in which it is drawn.

    Those are the coefficients, unless the valley would be thinner than its lines, as
    it is for timestamps. Then we shear it upright, by drawing u + m v in place of u.
    """

    def __init__(self, moments: Moments) -> None:
        solution = Solution(moments, collinear="drop")
        if solution.collinear:
            raise InputError(
                f"{solution.collinear[0]}, so the bowl has no single lowest point; "
                "use loss_plot"
            )
        (i, j) = solution.kept
        sums = moments.matrix
        n = moments.rows
        a, b, c = sums[i, i] / n, sums[i, j] / n, sums[j, j] / n
        m, d = b / a, c - b * b / a
        self.shear = m if d < c / 500 else 0
        with precision(30):
            roots = [square_root(to_decimal(x)) for x in (a, d)]
        self.m, self.root_a, self.root_d = exact([m - self.shear, *roots]).floats()
        self.bottom = self.place(solution.coefficients)
        self.least = float(solution.sse) / (2 * n)
        first, second = solution.names
        if self.shear:
            first += f" + {number(float(m), 12)} × {second}"
        self.names = f"coefficient: {first}", f"coefficient: {second}"

    def place(self, w: Any) -> Point:
        first, second = exact(
            [Fraction(w[0]) + self.shear * Fraction(w[1]), w[1]]
        ).floats()
        return first, second

    def radius(self, point: Point) -> float:
        u = point[0] - self.bottom[0]
        v = point[1] - self.bottom[1]
        return hypot(self.root_a * (u + self.m * v), self.root_d * v)

    def ellipse(self, radius: float) -> tuple[list[float], list[float]]:
        turns = [2 * pi * k / 90 for k in range(91)]
        vs = [radius * sin(t) / self.root_d for t in turns]
        us = [radius * cos(t) / self.root_a - self.m * v for t, v in zip(turns, vs)]
        return [self.bottom[0] + u for u in us], [self.bottom[1] + v for v in vs]


def bowl_plot(paths: Any) -> Figure:
    """Contours of the squared loss over two coefficients, and the descents' paths.

    `paths` is as in `loss_plot`, and all must be on the same data.

    >>> from pylinreg import batch_descent, stochastic_descent
    >>> x, y = [1, 2, 3], [2, 4, 5]
    >>> bowl_plot([batch_descent(x, y), stochastic_descent(x, y, epochs=20)])
    <Figure: The loss bowl>
    """
    runs = _labelled(paths, "bowl_plot")
    bowl = _Contours(_shared_bowl(list(runs.values())))
    canvas = Canvas("The loss bowl")
    keys = [Key(str(label), style(k), point=True) for k, label in enumerate(runs)]
    canvas.legend([*keys, Key("least squares", _BOTTOM, line=False, point=True)])
    walks = [
        [
            bowl.place(path.history[k])
            for k in early_and_late(path.epochs + 1, _MOST_EPOCHS)
        ]
        for path in runs.values()
    ]
    reach = max(map(bowl.radius, chain(*walks))) or sqrt(bowl.least) or 1
    radii = [reach * (k / 10) ** 2 for k in range(2, 15)]  # closer near the bottom
    xs, ys = zip(*chain(*walks), *zip(*bowl.ellipse(radii[1])))
    panel = Panel(
        canvas, Axis(bowl.names[0], xs), Axis(bowl.names[1], ys), canvas.row(420)[0]
    )
    for radius in radii:
        panel.line(*bowl.ellipse(radius), _CONTOUR)
    for key, (us, vs) in roughest_first(keys, (list(zip(*walk)) for walk in walks)):
        panel.line(us, vs, key.look._replace(width=1.5))
        panel.points(us[:_MOST_DOTS], vs[:_MOST_DOTS], key.look)
    for start in dict.fromkeys(walk[0] for walk in walks):
        panel.label(*start, "start")
    dots(panel.marks, panel.pixels(bowl.bottom[:1], bowl.bottom[1:]), _BOTTOM)
    rises = [0, *(radius * radius / 2 for radius in radii[:3])]
    least, *losses = (number_beside(bowl.least + x, rises[1], 4) for x in rises)
    canvas.notes.append(
        f"Loss at the cross: {least}. On the first contours: {listing(losses)}."
    )
    canvas.notes.append(f"Each mark is an epoch, up to the first {_MOST_DOTS}.")
    if max(path.epochs for path in runs.values()) >= _MOST_EPOCHS:
        canvas.notes.append(SKIPPED)
    return canvas.figure()


def _shared_bowl(paths: list[Path]) -> Moments:
    moments = paths[0].scaling.moments
    for path in paths:
        if len(path.names) != 2 or path.loss_name != "squared":
            raise InputError(
                f"bowl_plot needs 2 coefficients and the squared loss, not "
                f"{len(path.names)} and the {path.loss_name} loss; use loss_plot"
            )
        if path.scaling.moments != moments:
            raise InputError(
                "descents on different data are in different bowls; use loss_plot, "
                "or a bowl_plot for each"
            )
    return moments
