"""The working of a descent: any standardising, and its first steps."""

from __future__ import annotations

from collections.abc import Sequence

from pylinreg.book.gradients import matrix_gradient
from pylinreg.book.losses import squared_slope
from pylinreg.book.matrix import Matrix
from pylinreg.book.standardizing import to_original, to_standardized
from pylinreg.book.vector import Vector, dot
from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import slope_of
from pylinreg.fitting.descent.path import Path, Step
from pylinreg.fitting.working.sheet import (
    FIRST_ROWS,
    MOST_COLUMNS,
    MOST_ROWS,
    Sheet,
    as_typed,
    given,
)
from pylinreg.fitting.working.traced import Traced, root
from pylinreg.support.errors import InputError
from pylinreg.support.values import counted

_STEPS = 3


def first_steps(path: Path) -> Sheet:
    """Take the first steps again, on traced numbers."""
    if path.gradient in (None, "custom"):
        raise InputError(
            "there is no working to show for a random search, or for a gradient of "
            'your own; run the descent with gradient="loops"'
        )
    replay, steps = _Replay(path), path.first_steps[: min(_STEPS, path.steps[-1])]
    replay.begin([i for step in steps for i in _shown(step.rows)])
    for k, step in enumerate(steps, 1):
        replay.take(k, step)
    replay.finish(len(steps))
    return replay.sheet


def _shown(rows: Sequence[int]) -> Sequence[int]:
    return rows if len(rows) <= MOST_ROWS else rows[:FIRST_ROWS]


class _Replay:
    def __init__(self, path: Path) -> None:
        self.path, self.ones = path, int(path.encoder.intercept)
        self.sheet = Sheet(
            f"The working of {path.method.lower()}, {path.loss.name} loss"
        )
        self.numbers = range(1 - self.ones, len(path.centres) + 1)[:MOST_COLUMNS]
        self.letter = "z" if path.standardized else "x"
        self.m, self.s = ([given(x) for x in c] for c in (path.centres, path.scales))
        self.velocity: Vector | None = None

    def begin(self, used: list[int]) -> None:
        """Show the rows that the steps will use, and where the walk starts."""
        path, sheet, n = self.path, self.sheet, len(self.path.data.y)
        positions = range(n) if n <= MOST_ROWS else sorted({*used, *range(FIRST_ROWS)})
        X, y, _ = path.data.take(positions)
        columns, self.y = list(map(as_typed, X.columns)), as_typed(y)
        self.place = {i: k for k, i in enumerate(positions)}
        self.labels = list(map(X.label, X.rows))
        sheet.step("The rows", "descent")
        names = zip((f"x{j}" for j in self.numbers), path.names)
        sheet.define({**dict(names), "y": path.encoder.response}, n)
        if len(path.names) > MOST_COLUMNS:
            sheet.say(f"Abridged: of {len(path.names)} columns, the first are shown.")
        ones = [Vector([given(1) for _ in positions])] * self.ones
        self._table("x", ones + columns, n)
        if path.standardized:
            columns = self._standardize(columns, n)
            self._table("z", ones + columns, n)
        self.rows = Matrix(ones + columns).T.rows
        b = [given(x) for x in path.start]
        if path.standardized and any(path.start):
            w = to_standardized([given(0)] * (1 - self.ones) + b, self.m, self.s)
            sheet.say(
                "In these units, the start has wⱼ = bⱼ sⱼ, and w0 = b0 + Σ bⱼ mⱼ."
            )
            self.w = self._lines("w{j}", [*map(self._brief, w[1 - self.ones :])])
        else:
            self.w = self._lines("w{j}", b)

    def _brief(self, total: Traced) -> Traced:
        """A sum over the columns, without its terms if they are too many to read."""
        return total if len(self.m) <= MOST_ROWS else Traced(total.value)

    def _table(self, letter: str, columns: list[Vector], n: int) -> None:
        shown = {f"{letter}{j}": column for j, column in zip(self.numbers, columns)}
        self.sheet.table({"row": self.labels, **shown, "y": self.y}, n)

    def _standardize(self, columns: list[Vector], n: int) -> list[Vector]:
        sheet = self.sheet
        sheet.step("Standardising", "standardizing")
        centre = " - m" * self.ones
        sheet.say(f"The steps are taken on the columns z = (x{centre}) / s.")
        for j, x in enumerate(columns[: self.numbers[-1]]):
            if self.ones:
                mean = x.mean() if n <= MOST_ROWS else self.m[j]
                self.m[j] = sheet.line(f"m{j + 1} = Σ x / n", mean)
                x = x - mean
            worked = n <= MOST_ROWS and (x @ x).value
            s = root(x @ x / n) if worked else self.s[j]
            self.s[j] = sheet.line(f"s{j + 1} = √(Σ (x{centre})² / n)", s)
        return [sheet.column((x - m) / s) for x, m, s in zip(columns, self.m, self.s)]

    def _lines(self, formula: str, results: Sequence[Traced]) -> Vector:
        for j, result in zip(self.numbers, results):
            self.sheet.line(formula.format(j=j), result, 5)
        return Vector(result.show(5) for result in results)

    def take(self, count: int, step: Step) -> None:
        """Predictions, residuals, the gradient and the update."""
        sheet, path, z = self.sheet, self.path, self.letter
        sheet.step(f"Step {count}, on {counted(len(step.rows), 'row')}", "gradients")
        places = [self.place[i] for i in _shown(step.rows)]
        Z, y = Matrix(self.rows[k] for k in places), Vector(self.y[k] for k in places)
        fitted = sheet.column(self._brief(dot(row, self.w)) for row in Z)
        r = pulls = sheet.column(y - fitted)
        table = {"row": [self.labels[k] for k in places], f"ŷ = {z}·w": fitted}
        table["r = y - ŷ"] = r
        slope, pull = slope_of(path.loss), "r"
        if slope is not squared_slope:
            pulls, pull = (
                sheet.column(Traced(slope(float(e.value))) for e in r),
                "slope",
            )
            table["slope of the loss"] = pulls
            size = float(max(abs(v.value) for v in [*self.y, *fitted]))
            corner = slope(size / 1e12) - slope(-size / 1e12) > slope(size) / 1000
            if corner and any(abs(e.value) < size / 1e12 for e in r):
                sheet.notes.append(
                    f"In step {count} a residual is at the corner of the loss. The run "
                    "rounds it to either side, so its own steps may differ from these."
                )
        sheet.table(table, len(step.rows))
        gradient = -(Z.T @ pulls / len(y))
        if len(places) < len(step.rows):
            gradient = Vector(map(Traced, self._gradient_in_floats(step.rows)))
        gradient = self._lines(
            f"g{{j}} = -Σ {pull} {z}{{j}} / {len(step.rows)}", gradient
        )
        self._update(gradient, step)

    def _gradient_in_floats(self, rows: Sequence[int]) -> Vector:
        X, y, _ = self.path.data.take(rows)
        units = zip(X.columns, self.path.centres, self.path.scales)
        columns = [(Vector(floats(x)) - m) / s for x, m, s in units]
        Z = Matrix([[1.0] * len(rows)] * self.ones + columns).T
        w = Vector(float(x.value) for x in self.w)
        return matrix_gradient(Z, Vector(floats(y)), w, slope_of(self.path.loss))

    def _update(self, direction: Vector, step: Step) -> None:
        name, momentum = "g", self.path.momentum
        if step.share != 1:
            self.sheet.say("This batch is short, so its gradient counts for less.")
            direction = self._lines(
                "g{j} = share × g{j}", [given(step.share) * g for g in direction]
            )
        if momentum and self.velocity:
            velocity = Vector(given(momentum) * v for v in self.velocity) + direction
            direction = self._lines("v{j} = momentum × v{j} + g{j}", velocity)
            name = "v"
        elif momentum:
            self.sheet.say("The velocity v starts as this g.")
        rate, self.velocity = given(step.rate, 4), direction
        w = self.w - Vector(rate * x for x in direction)
        self.w = self._lines(f"w{{j}} = w{{j}} - rate × {name}{{j}}", w)

    def finish(self, shown: int) -> None:
        """Where those steps have led, and how the run ended."""
        sheet, path = self.sheet, self.path
        if path.standardized:
            sheet.step("Back to the original units", "standardizing")
            b = to_original([given(0)] * (1 - self.ones) + list(self.w), self.m, self.s)
            for j in self.numbers[self.ones :]:
                sheet.line(f"b{j} = w{j} / s{j}", b[j], 5)
            if self.ones:
                sheet.line("b0 = w0 - Σ bⱼ mⱼ", self._brief(b[0]), 5)
        if path.steps[-1] > shown:
            sheet.notes.append(
                f"These are the first {shown} of {path.steps[-1]:,} steps. Print the "
                "path to see where they end."
            )
