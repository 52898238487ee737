"""Noticing a spreadsheet's rows of totals, which would wreck a fit if taken for data.

A total gives itself away by its label, or by being the sum of the rows above it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

from pylinreg.support.errors import CsvError
from pylinreg.tables.cells import is_number

_TOTAL = (
    r"(?i)(grand |sub-?)?(totals?|totale|totaal|totalt|sum|summe|summa|suma|somme"
    r"|gesamt\w*|insgesamt|razem|итого|всего|合计|总计|合計|합계"
    r"|mean|average|avg|median|stdev|mittelwert)"
    r"( général| general| result| \d[\d/ -]*)?( ?\(.*\))?:?"
)
_LAST_ROWS = 8  # room for a block of totals, means and the like


class _Chunk(NamedTuple):
    cells: list[Sequence[str]]
    lines: Sequence[int]
    numbers: Mapping[str, Sequence[Any]]


class TotalsGuard:
    """Watches a file's chunks go by. A label in an `exempt` column is only data.

    >>> guard = TotalsGuard(exempt=[False, False])
    >>> guard.add([("a", "b", "Sum"), ("1", "2", "3")], [2, 3, 4], {"y": [1, 2, 3]})
    >>> try:
    ...     guard.finish()
    ... except CsvError as error:
    ...     print(str(error).partition(";")[0])
    line 4: 'Sum' looks like a row of totals
    """

    def __init__(self, exempt: list[bool]) -> None:
        self.exempt = exempt
        self.rows = 0
        self.sums: dict[str, float] = {}
        self.recent: list[_Chunk] = []  # the last two

    def add(
        self,
        cells: list[Sequence[str]],
        lines: Sequence[int],
        numbers: Mapping[str, Sequence[Any]],
    ) -> None:
        """Take note of the next chunk: its columns as text, and the numeric ones."""
        if not self.recent:
            self._check_label(cells, lines, 0)
        for column, exempt in zip(cells, self.exempt):
            if not (exempt or is_number(column[0])):
                _check_subtotals(column, lines)
        self.rows += len(lines)
        for name, values in numbers.items():
            total = sum(map(float, filter(None, values)))
            self.sums[name] = self.sums.get(name, 0.0) + total
        copies = {name: values[:] for name, values in numbers.items()}
        self.recent = [*self.recent[-1:], _Chunk(cells, lines[:], copies)]

    def finish(self) -> None:
        """Check the last rows of the file."""
        parts = zip(*(chunk.cells for chunk in self.recent))
        cells: list[Sequence[str]] = [sum(part, ()) for part in parts]
        lines = [line for chunk in self.recent for line in chunk.lines]
        for row in range(max(len(lines) - _LAST_ROWS, 0), len(lines)):
            self._check_label(cells, lines, row)
        # Small numbers add up by chance, so ask for two signs and enough rows.
        gap = any(c[0].strip() and not c[-1].strip() for c in cells)
        words = (word for c in cells for word in c[-1].split())
        hint = gap or any(re.fullmatch(_TOTAL, word) for word in words)
        sums = sum(map(self._ends_in_sum, self.sums))
        if sums + hint >= 2 and self.rows > (3 if hint and sums > 1 else 6):
            raise CsvError(
                f"line {lines[-1]} holds the totals of the rows above it; delete "
                "the row, or move it up if it is data"
            )

    def _ends_in_sum(self, name: str) -> bool:
        """A sum of rounded cells is a little off, which only many rows can excuse."""
        last, slack = self.recent[-1].numbers[name][-1], 1e-6
        if self.rows > 20 and isinstance(last, float):
            slack = 2e-3
        if not last or not isclose(last, self.sums[name] / 2, rel_tol=slack):
            return False
        # A single value that comes twice, as in a column of 0 and 1, is no total.
        return sum(c.numbers.get(name, ()).count(last) for c in self.recent) == 1

    def _check_label(
        self, cells: list[Sequence[str]], lines: Sequence[int], row: int
    ) -> None:
        column, exempt = next(p for p in zip(cells, self.exempt) if p[0][row].strip())
        label = column[row].strip()
        if exempt or is_number(label) or column.count(column[row]) > 1:
            return  # a label that recurs is a category
        if re.fullmatch(_TOTAL, label):
            raise _refusal(lines[row], label)


def _check_subtotals(column: Sequence[str], lines: Sequence[int]) -> None:
    """Refuse "Subtotal" anywhere, and "North Total" in a column that has "North"."""
    labels = dict.fromkeys(column)
    for label in [label for label in labels if "total" in label.lower()]:
        match = re.fullmatch(r"(?i)sub-?total:?|(.+) total", label.strip())
        if match and (match[1] is None or match[1] in labels):
            raise _refusal(lines[column.index(label)], label.strip())


def _refusal(line: int, label: str) -> CsvError:
    return CsvError(
        f"line {line}: {label!r} looks like a row of totals; delete the row, or name "
        "its column in text= if it is data"
    )
