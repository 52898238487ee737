"""The page that a solution is written on: numbered steps, with lines and tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import Any

from pylinreg.book.vector import Vector
from pylinreg.exact.columns import exact
from pylinreg.fitting.working.traced import Places, Traced, add_digits
from pylinreg.support.design import INTERCEPT, Column
from pylinreg.support.report import Report
from pylinreg.support.values import Number, listing

MOST_ROWS, FIRST_ROWS = 20, 5  # a table is whole up to the first, or cut to the second
MOST_COLUMNS = 5


def given(value: Number, digits: int = 6) -> Traced:
    """A number that the reader is told, and does not work out."""
    return Traced(value).show(digits)


def as_typed(column: Column) -> Vector:
    """A column of data. A float such as 0.1 is read as the decimal that was typed,
    unless the column is so far from 0 that the difference could show.
    """
    numbers = exact(column)
    values = list(map(Fraction, numbers))
    near = max(map(abs, values)) <= 10_000 * (max(values) - min(values) or inf)
    short = (float(f"{x:.15g}") for x in numbers.floats())
    if numbers.rounded and near and list(short) == values:
        values = [Fraction(repr(x)) for x in numbers.floats()]
    places = Places(values, 10)
    if any(round(x, places.count) != x for x in values):
        places = Places(values, 6)
    return Vector(Traced(x).show(places=places) for x in values)


class Sheet:
    """Nothing becomes text until the end, when we know what digits each line needs."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.notes: list[str] = []
        self._sections: list[tuple[str, list[Any], list[Any]]] = []
        self._results: list[Traced] = []

    def step(self, title: str, chapter: str) -> None:
        """Begin a step, and name the chapter of the book that it comes from."""
        count = 1 + sum(bool(section[0]) for section in self._sections)
        self._sections.append((f"{count}. {title} (book/{chapter}.py)", [], []))

    def say(self, *parts: object) -> None:
        """A line of words and numbers."""
        self._sections[-1][2].append(parts)

    def define(self, names: Mapping[str, str], rows: int) -> None:
        """Say what the letters stand for."""
        meanings = listing(
            f"{letter} for {'the ones' if name == INTERCEPT else name}"
            for letter, name in names.items()
            if letter != name
        )
        self.say(f"There are n = {rows} rows.", f" Write {meanings}." * bool(meanings))

    def line(self, formula: str, result: Traced, digits: int = 6) -> Traced:
        """The formula, the numbers put in, and the result."""
        self._results.append(result.show(digits))
        self.say(f"{formula} = ", _Working(result), result)
        return result

    def column(self, results: Iterable[Traced], digits: int = 5) -> Vector:
        """Results for a table, all with the same decimals."""
        results = Vector(results)
        places = Places([x.value for x in results], digits)
        self._results += (x.show(places=places) for x in results)
        return results

    def row(self, results: Iterable[Traced], right: int) -> Vector:
        """An equation. Each entry has its own decimals, and the right side the most."""
        pairs = enumerate(results)
        return Vector(self.column([x], 6 if j == right else 4)[0] for j, x in pairs)

    def table(self, columns: Mapping[str, Sequence[object]], rows: int = 0) -> None:
        """A table, which says so if there are more `rows` than it has."""
        cells = [list(columns), *zip(*columns.values())]
        if self._sections[-1][2]:
            self._sections.append(("", [], []))
        self._sections[-1][1].append(cells)
        if rows >= len(cells):
            cells.append(["⋮"] * len(columns))
            self.say(f"Abridged: {len(cells) - 2} of {rows:,} rows. Sums are over all.")

    def report(self) -> Report:
        """The finished page."""
        while sum(map(add_digits, reversed(self._results))):
            pass
        sections = [
            Report(
                title,
                [[list(map(str, row)) for row in table] for table in tables],
                ["".join(map(str, parts)) for parts in lines],
            )
            for title, tables, lines in self._sections
        ]
        note = "Results are rounded, so a calculator's last digit may differ by 1."
        last = Report("", notes=[*self.notes, note])
        return Report(self.title, sections=[*sections, last])


class _Working:
    def __init__(self, result: Traced) -> None:
        self.result = result

    def __str__(self) -> str:
        return f"{self.result.working()} = " if self.result.parts else ""
