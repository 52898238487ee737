"""Four looks at the residuals, each of which should show nothing.

    against the fitted values   a bend means that the model lacks a curve
    normal Q-Q                  sorted, against what normal noise would give; leaving
                                the diagonal means skew or heavy tails
    scale-location              a rise means that the noise grows with the prediction
    against leverage            rows beyond the dashed curves move the whole fit

The curves are where Cook's distance D = r² h / (p (1 - h)) is 0.5 and 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import isnan, sqrt

from pylinreg.exact.columns import combine
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.influence import influence, largest
from pylinreg.plots.canvas import DATA, Canvas, Figure, Key, style
from pylinreg.plots.panel import GUIDE, Panel
from pylinreg.plots.scales import Axis, evenly
from pylinreg.plots.subjects import coefficient_of, inputs_of, unsuited
from pylinreg.probability.distributions import Normal
from pylinreg.support.design import Design
from pylinreg.support.report import number

_NEEDS = "a fit from ols() or lm(), with its rows"
_PERFECT = "A perfect fit: residuals are 0 or rounding, and cannot be studentised."
_LABELLED = 3  # rows in each panel
_MOST_POINTS = 3000  # in each panel


def diagnostic_plot(fit: Fit) -> Figure:
    """The four panels, with labels on the rows that stand out most.

    >>> from pylinreg import datasets, lm
    >>> diagnostic_plot(lm("distance ~ speed", datasets.cars()))
    <Figure: Diagnostics for distance ~ speed, 50 rows>
    """
    if not (isinstance(fit, Fit) and inputs_of(fit)):
        raise unsuited("diagnostic_plot", _NEEDS, fit)
    rows, X = influence(fit), fit.data.X
    canvas = Canvas(f"Diagnostics for {fit.moments.subject}")
    r = rows.internally_studentized
    weights = fit.data.float_weights()
    e = [residual * sqrt(weight) for residual, weight in zip(rows.residuals, weights)]
    fitted = Axis("fitted value", rows.fitted)
    leverage = Axis("leverage", rows.leverage)
    studentised = Axis("studentised residual", r)
    odd = largest(r, _LABELLED)
    pulling = largest(rows.cooks_distance, _LABELLED)
    boxes = iter([*canvas.row(260, 2), *canvas.row(260, 2)])

    def draw(title: str, x: Axis, y: Axis, notable: list[int]) -> Panel:
        box = next(boxes)
        wide = x._replace(values=[0, *x.values]) if x is leverage else x
        panel = Panel(canvas, wide, y, box._replace(top=box.top + 16))
        panel.group.write((panel.frame.left, box.top + 10), title, font_weight="bold")
        panel.points(x.values, y.values, style(0), _MOST_POINTS)
        if all(map(isnan, y.values)):
            left, top, right, _ = panel.frame
            panel.group.write(((left + right) / 2, top + 45), "undefined", "middle")
        xs, ys = ([axis.values[i] for i in notable] for axis in (x, y))
        panel.points(xs, ys, style(1)._replace(outline=""))
        panel.keep_clear(xs, ys)
        for a, b, i in zip(xs, ys, notable):
            panel.label(a, b, X.label(rows.rows[i]))
        return panel

    plain = Axis("weighted residual" if fit.moments.weighted else "residual", e)
    draw("Residuals against fitted", fitted, plain, odd).level(0)
    scores = Axis("normal quantile", _normal_scores(r))
    draw("Normal Q-Q", scores, studentised, odd).line([-9, 9], [-9, 9], GUIDE)
    roots = Axis("√|studentised residual|", [sqrt(abs(value)) for value in r])
    draw("Scale-location", fitted, roots, odd)
    last = draw("Residuals against leverage", leverage, studentised, pulling)
    last.level(0)
    _cooks_curves(last, fit.n - fit.df_residual)
    canvas.notes += _notes(X, bool(odd), rows.lone_rows)
    return canvas.figure()


def _normal_scores(values: Sequence[float]) -> list[float]:
    """What each value would be, going by its rank, if all were standard normal.

    As in R, rank k of n stands for the share (k - a) / (n + 1 - 2a) of the area, where
    a is 3/8 for up to ten values and 1/2 for more.
    """
    scores, quantile = list(values), Normal().inv_cdf
    known = (i for i, x in enumerate(values) if not isnan(x))
    order = sorted(known, key=values.__getitem__)
    n, a = len(order), 3 / 8 if len(order) <= 10 else 1 / 2
    for k in range((n + 1) // 2):  # the upper half mirrors the lower
        z = quantile((k + 1 - a) / (n + 1 - 2 * a))
        scores[order[-1 - k]], scores[order[k]] = -z, z
    return scores


def _cooks_curves(panel: Panel, p: int) -> None:
    leverages = evenly([0.0, min(1.0, float(panel.x.high))], 40)[1:]
    look = GUIDE._replace(colour=style(1).colour)
    for distance, sign in product((0.5, 1), (1, -1)):
        heights = [sign * sqrt(distance * p * (1 - h) / h) for h in leverages]
        panel.line(leverages, heights, look)


def _notes(X: Design, defined: bool, lone_rows: Sequence[int]) -> list[str]:
    if not defined:
        return [_PERFECT]
    numbers = "" if X.row_names else "Labels are row numbers. "
    lone = f"Leverage is 1 in {X.name_rows(lone_rows)}: see the first panel only."
    dashes = "Any orange dashes mark Cook's distances of 0.5 and 1."
    return [numbers + dashes] + [lone] * bool(lone_rows)


def added_variable_plot(fit: Fit, name: str | None = None) -> Figure:
    """What "holding the others fixed" means for one coefficient, by default the first.

    Take from both y and that column all that the other columns explain. The line
    through what is left has the fit's own slope, and misses by the fit's own residuals.

    >>> from pylinreg import datasets, lm
    >>> added_variable_plot(lm("price ~ area + rooms", datasets.houses()), "rooms")
    <Figure: price against rooms, holding the others fixed>
    """
    if not (isinstance(fit, Fit) and inputs_of(fit)):
        raise unsuited("added_variable_plot", _NEEDS, fit)
    j, solution, X = coefficient_of(fit.names, name), fit.solution, fit.data.X
    name, slope, row = fit.names[j], fit.coefficients[j], solution.inverse[j]
    with solution.arithmetic():  # this mixture is at right angles to the other columns
        xs = combine(solution.columns(X), row / row[j]).floats()
    ys = [slope * x + e for x, e in zip(xs, fit.residuals)]
    canvas = Canvas(f"{X.encoder.response} against {name}, holding the others fixed")
    line = Key(f"slope {number(slope)}", style(0))
    canvas.legend([DATA, line])
    left = "{}, less what the others explain".format
    panel = Panel(canvas, Axis(left(name), xs), Axis(left(X.encoder.response), ys))
    panel.points(xs, ys, DATA.look)
    panel.line([min(xs), max(xs)], [slope * min(xs), slope * max(xs)], line.look)
    for i in dict.fromkeys([*largest(xs, 2), *largest(fit.residuals, 2)]):
        panel.label(xs[i], ys[i], X.label(X.rows[i]))
    return canvas.figure()
