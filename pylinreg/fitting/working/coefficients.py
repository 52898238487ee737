"""The working of least squares, from the rows to the coefficients and the SSE."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pylinreg.book import line
from pylinreg.book.elimination import clear
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import total_sum_of_squares
from pylinreg.book.vector import Vector, dot
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.working.sheet import (
    FIRST_ROWS,
    MOST_COLUMNS,
    MOST_ROWS,
    Sheet,
    as_typed,
    given,
)
from pylinreg.fitting.working.traced import Traced


class Solved(NamedTuple):
    """What the inference starts from. A line has its `sums`, and no `diagonal`."""

    w: Sequence[Traced]
    sse: Traced
    sst: Traced
    diagonal: Sequence[Traced] = ()  # of (XᵀX)⁻¹
    sums: Sequence[Traced] = ()  # x̄, Sxx and Sxy


class _Rows:
    """The rows that are shown: all of them, the first few, or none if none are kept."""

    def __init__(self, fit: Fit, sheet: Sheet) -> None:
        self.fit, self.sheet = fit, sheet
        self.whole = fit.held_data is not None and fit.n <= MOST_ROWS
        self.columns: list[Vector] = []
        self.y, self.weights, self.labels = Vector(), Vector(), []
        if fit.held_data is None:
            sheet.notes.append("This fit has kept only sums, so no rows are shown.")
            return
        X, y, weights = fit.data.take(range(fit.n if self.whole else FIRST_ROWS))
        self.columns = list(map(as_typed, fit.solution.columns(X)))
        self.y, self.labels = as_typed(y), list(map(X.label, X.rows))
        self.weights = Vector() if weights is None else as_typed(weights)

    def table(self, columns: dict[str, Sequence[object]]) -> None:
        if self.labels:
            self.sheet.table({"row": self.labels, **columns}, self.fit.n)

    def total(self, formula: str, a: Vector, b: Vector, known: object) -> Traced:
        """A weighted dot product: worked if all the rows are shown, and else told."""
        if not self.whole:
            return self.sheet.line(formula, Traced(known))
        squares = self.weights @ (a * b) if self.weights else a @ b
        return self.sheet.line(formula, squares)

    def sse(self, predictions: Vector, residuals: Vector, formula: str) -> Traced:
        self.sheet.step("The residuals", "normal_equations")
        self.sheet.say(f"Each prediction is ŷ = {formula}, and its residual e = y - ŷ.")
        fitted, e = map(self.sheet.column, (predictions, residuals))
        self.table({"y": self.y, "ŷ": fitted, "e": e})
        weight = "weight × " * self.fit.weighted
        return self.total(f"SSE = Σ {weight}e²", e, e, self.fit.solution.sse)


def solve_line(fit: Fit, sheet: Sheet) -> Solved:
    """One predictor and an intercept, by the table of deviations."""
    rows, n = _Rows(fit, sheet), fit.n
    sums = fit.moments.select(fit.solution.kept).matrix
    x, y = rows.columns[1] if rows.columns else Vector(), rows.y
    sheet.step("The means", "line")
    sheet.define({"x": fit.names[1], "y": fit.encoder.response}, n)
    means = [
        v.mean() if rows.whole else given(sums[0, k]) / n for k, v in [(1, x), (2, y)]
    ]
    x_mean, y_mean = map(sheet.line, ["x̄ = Σ x / n", "ȳ = Σ y / n"], means)
    sheet.step("The deviations from them", "line")
    dx, dy = sheet.column(x - x_mean), sheet.column(y - y_mean)
    rows.table({"x": x, "y": y, "x - x̄": dx, "y - ȳ": dy})
    S = [[sums[i, j] - sums[0, i] * sums[0, j] / n for j in (1, 2)] for i in (1, 2)]
    Sxx = rows.total("Sxx = Σ (x - x̄)²", dx, dx, S[0][0])
    Sxy = rows.total("Sxy = Σ (x - x̄)(y - ȳ)", dx, dy, S[0][1])
    sst = rows.total("SST = Syy = Σ (y - ȳ)²", dy, dy, S[1][1])
    sheet.step("The slope b and the intercept a", "line")
    a, b = line.line_from_sums(x_mean, y_mean, Sxx, Sxy)
    sheet.line("b = Sxy / Sxx", b)
    sheet.line("a = ȳ - b x̄", a)
    predictions = Vector(a + b * value for value in x)
    sse = rows.sse(predictions, y - predictions, "a + b x")
    return Solved([a, b], sse, sst, sums=[x_mean, Sxx, Sxy])


def solve_matrix(fit: Fit, sheet: Sheet) -> Solved:
    """Any other model, by the normal equations."""
    rows, p = _Rows(fit, sheet), len(fit.names)
    first = int(not fit.encoder.intercept)
    known = fit.moments.select(fit.solution.kept).matrix
    symbols = [f"x{j}" for j in range(first, first + p)]
    shown = range(min(p, MOST_COLUMNS))
    Xt = "XᵀW" if fit.weighted else "Xᵀ"
    sheet.step("The sums of products", "normal_equations")
    names = {symbols[j]: fit.names[j] for j in shown}
    sheet.define({**names, "y": fit.encoder.response}, fit.n)
    data = dict(zip(symbols, rows.columns[:MOST_COLUMNS]))
    rows.table(
        {**data, "y": rows.y, **({"weight": rows.weights} if fit.weighted else {})}
    )
    weight = ", each times its row's weight" * fit.weighted
    sheet.say(f"An entry of {Xt}X or {Xt}y adds up two columns' products{weight}.")
    table = [[Traced(x) for x in row[first:]] for row in known.rows[first:-1]]
    if rows.whole and p <= MOST_COLUMNS:
        X = Matrix(rows.columns).T
        weighted = Matrix(rows.weights * c for c in X.columns) if fit.weighted else X.T
        table = [[*row, total] for row, total in zip(weighted @ X, weighted @ rows.y)]
    table = [list(sheet.row(row, p)) for row in table[:MOST_COLUMNS]]
    columns = {symbols[j]: [row[j] for row in table] for j in shown}
    sheet.table({f"{Xt}X": symbols, **columns, f"{Xt}y": [row[-1] for row in table]})
    sheet.step(f"Solving {Xt}X w = {Xt}y", "elimination")
    if p <= MOST_COLUMNS:
        w, diagonal = _eliminate(sheet, table, symbols)
    else:
        sheet.say(f"Abridged: of {p} columns, only the first {MOST_COLUMNS} are shown.")
        sheet.say("The elimination of them all is too long to show. It gives:")
        w = [given(x) for x in fit.solution.coefficients]
        diagonal = [given(x) for x in fit.solution.inverse_diagonal]
    listed = {"term": fit.names, "w": w, f"d, from the diagonal of ({Xt}X)⁻¹": diagonal}
    sheet.table(listed)
    predictions = residuals = Vector()
    if rows.labels:
        predictions = Vector(dot(row, w) for row in zip(*rows.columns))
        residuals = rows.y - predictions
    sse = rows.sse(predictions, residuals, "x·w")
    return Solved(w, sse, _total(fit, sheet, known), diagonal)


def _eliminate(
    sheet: Sheet, table: list[list[Traced]], symbols: list[str]
) -> tuple[list[Traced], list[Traced]]:
    """Clear each column above and below its pivot, with I along for the inverse."""
    p = len(table)
    rows = [
        Vector([*row, *map(given, unit)])
        for row, unit in zip(table, Matrix.identity(p))
    ]
    sheet.say(
        "Put I beside the equations. When the left has become I, that is the inverse."
    )
    for k in range(p):
        sheet.say(f"Divide R{k + 1} by its pivot, ", rows[k][k], ".")
        rows[k] = sheet.row(rows[k] / rows[k][k], p)
        for i in (i for i in range(p) if i != k):
            sheet.say(
                f"From R{i + 1} subtract ", rows[i][k], f" times the new R{k + 1}."
            )
            rows[i] = sheet.row(clear(rows[i], rows[k], k)[1], p)
        heads = [*symbols, "right", *(f"I{j + 1}" for j in range(p))]
        sheet.table(
            {"": [f"R{i + 1}" for i in range(p)], **dict(zip(heads, zip(*rows)))}
        )
    sheet.say("So the coefficients w are on the right.")
    return [row[p] for row in rows], [rows[j][p + 1 + j] for j in range(p)]


def _total(fit: Fit, sheet: Sheet, sums: Matrix) -> Traced:
    each = "weight × " * fit.weighted
    if not fit.centered:
        return sheet.line(f"SST = Σ {each}y²", Traced(sums[-1, -1]))
    squares = sheet.line(f"Σ {each}y²", Traced(sums[-1, -1]))
    total = sheet.line(f"Σ {each}y", Traced(sums[0, -1]))
    count = "Σ weight" if fit.weighted else "n"
    n = sheet.line(count, Traced(sums[0, 0])) if fit.weighted else fit.n
    sst = total_sum_of_squares(n, total, squares)
    return sheet.line(f"SST = Σ {each}y² - (Σ {each}y)² / {count}", sst)
