"""Noticing a spreadsheet's rows of totals, which would wreck a fit if taken for data.

A total gives itself away by its label or its sums; "Average", also a rating, by both.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from math import isclose
from typing import Any

from pylinreg.support.errors import CsvError
from pylinreg.tables.cells import Converter, is_number, plain
from pylinreg.tables.layout import Cells

_LABEL = (
    r"(?i)(?:grand |sub-?|overall )?(?:(totals?|totale|totaal|totalt|sum|summe|summa"
    r"|suma|somme|gesamt\w*|insgesamt|razem|итого|всего|合计|总计|合計|합계)"
    r"|mean|average|avg|median|stdev|mittelwert|durchschnitt|moyenne|promedio)"
    r"( général| general| result| \d[\d/ -]*)?( ?\(.*\))?\.?:?"
)
_LAST_ROWS = 8  # room for a block of totals, means and the like
_OTHER_SUMMARY = r"(?i)(min(imum)?|max(imum)?|count|n|sd|std.*)\b"
_NO_VALUE = str, type(None)


class TotalsGuard:
    """Watches a file's chunks go by. A label in a column asked as text is only data."""

    def __init__(self, names: Sequence[str | None], converter: Converter) -> None:
        self.names, self.converter = names, converter
        self.rows = 0
        self.sums: dict[str | None, tuple[float, int]] = {}  # and counts
        self.recent: list[Sequence[Sequence[Any]]] = []  # two chunks: columns, lines

    def add(self, cells: Cells, lines: Sequence[int], table: Mapping[str, Any]) -> None:
        """Take note of the next chunk: all its columns as text, and some as values."""
        for name, column in zip(self.names, cells):
            if name not in self.converter.text and not is_number(column[0]):
                _check_subtotals(column, lines)
        for name, values in table.items():
            if self.converter.kinds.get(name) in (int, float):
                values = getattr(values, "parsed", values)
                try:
                    total = float(sum(values))
                except (TypeError, OverflowError):  # there are gaps, or words
                    values = [float(x) for x in values if not isinstance(x, _NO_VALUE)]
                    total = sum(values)
                before, count = self.sums.get(name, (0.0, 0))
                self.sums[name] = before + total, count + len(values)
        self.recent = [*self.recent[-1:], [*cells, lines[:]]]
        if not self.rows:
            self._check_label(cells, lines, 0)
        self.rows += len(lines)

    def finish(self) -> None:
        """Check the last rows of the file."""
        *cells, lines = (list(chain(*parts)) for parts in zip(*self.recent))
        for row in range(max(len(lines) - _LAST_ROWS, 1), len(lines)):
            self._check_label(cells, lines, row)
        # Small numbers add up by chance, so ask for two signs and enough rows.
        sums = sum(map(self._ends_in_sum, self.names, cells))
        gap = any(c[0].strip() and not c[-1].strip() for c in cells)
        words = (word for c in cells for word in c[-1].split())
        hint = sums > 0 and (gap or any(re.fullmatch(_LABEL, word) for word in words))
        if sums + hint >= 2 and self.rows > (3 if hint and sums > 1 else 6):
            raise CsvError(
                f"line {lines[-1]} holds the totals of the rows above it; delete "
                "the row, or move it up if it is data"
            )

    def _numbers(self, cells: Sequence[str]) -> list[str]:
        return [x for cell in cells if (x := plain(cell, self.converter.mark or "."))]

    def _ends_in_sum(self, name: str | None, column: Sequence[str]) -> bool:
        """A sum of rounded cells is a little off, which only many rows can excuse."""
        last = self._numbers(column[-1:])
        if not (name and name in self.sums and last):
            return False
        slack = 2e-3 if self.rows > 20 and self.converter.kinds[name] is float else 1e-6
        total = self.sums[name][0]
        close = total != 0 and isclose(float(last[0]), total / 2, rel_tol=slack)
        # A single value that comes twice, as in a column of 0 and 1, is no total.
        return close and column.count(column[-1]) == 1

    def _check_label(self, cells: Cells, lines: Sequence[int], row: int) -> None:
        name, column = next(p for p in zip(self.names, cells) if p[1][row].strip())
        label = column[row].strip()
        match = not is_number(label) and re.fullmatch(_LABEL, label)
        if not match or name in self.converter.text:
            return
        end = row
        while end > 1 and re.match(_OTHER_SUMMARY, column[end - 1].strip()):
            end -= 1
        digits = list(self._matches(cells, row, end, label.lower()))
        # A label that recurs is a category, unless a match by chance is far-fetched.
        recurs = column.count(column[row]) > 1
        matched = all(digits) and sum(digits) > 4 * recurs
        if (matched and row == len(lines) - 1) if recurs else (match[1] or matched):
            raise _refusal(lines[row], label)

    def _matches(self, cells: Cells, row: int, end: int, label: str) -> Iterator[int]:
        """For each number in a row: its digits if it sums up its column, or else 0."""
        from statistics import fmean, median, stdev  # slow to import

        summary = median if "median" in label else stdev if "std" in label else fmean
        for name, column in zip(self.names, cells):
            shown = self._numbers([column[row]])
            x = list(map(float, self._numbers(column[:end] or column[1:])))
            if not (name and shown and len(x) > 1 and sum(map(abs, x)) < 1e150):
                continue
            value = summary(x)
            if self.rows > len(column):  # the first rows are gone, but for their sum
                if name not in self.sums:
                    continue
                total, count = self.sums[name]
                below = list(map(float, self._numbers(column[end:])))
                value = (total - sum(below)) / max(count - len(below), 1)
            _, digits, power = Decimal(shown[0]).as_tuple()
            half = float(f"0.5001e{power}")
            yield len(digits) * isclose(float(shown[0]), value, abs_tol=half)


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
