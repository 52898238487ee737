"""From the text of a cell to a number, a label or a missing value.

One cell says little: "1,234" is near one in Berlin and over a thousand in
Boston, and "?" may be a label or a slip. So we judge whole columns. A column
that is mostly numbers is numeric, and any other text in it is an error. A file
has one decimal mark, which a cell such as "2,5" or "1,234.5" gives away.

A file arrives in chunks. Each decision is taken once, in the first chunk that
calls for it, and a later cell that contradicts it is an error.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from math import isfinite
from typing import Any
from unicodedata import normalize

from pylinreg.support.errors import CsvError

# Among labels only these spellings are missing: Na is sodium, and None a dose.
_NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NULL"}
_NO_NUMBER = {cell.lower() for cell in _NO_LABEL} | {"none", "-nan", "n.a.", "."}
# Beside one of these, NA is North America.
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}
# R writes a missing value as NA and the label as "NA", but the csv module drops
# quotes. So the label is tagged beforehand, with a character that strip() removes.
QUOTED_NA = "NA\x1f"

_SPACERS = " \u00a0\u202f\u2009'’"  # between thousands, under either decimal mark
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?=[{mark}]?\d)"
        rf"(?:\d*|[1-9]\d?\d?(?:[{other}{_SPACERS}]\d\d\d)+"
        rf"|[1-9]\d?(?:[{other}]\d\d)+,\d\d\d)"  # 12,34,567 in India
        rf"(?:[{mark}]\d*)?(?:[eE][-+−]?\d+)?"
    ).fullmatch
    for mark, other in _OTHER_MARK.items()
}
# Meant as a number, though not one: $5, <0.1, (12), 5 kg, 7%, inf. Not 1st or Q1.
# It is compiled on first use, because a file of numbers never needs it.
_QUANTITY = (
    r"[-+−(<>≤≥~≈= ]*"
    r"(?:(?:[A-Z]{0,2}[$£¥¢₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|Rs\.?)\s*[-(]?)?"
    r"(?:[.,]?\d+(?:[.,\s'’]\d\d\d(?=[.,\s'’]\d))*(?:[.,\s'’]\d+)?\)?"
    r"(?:\s*(?!(?:st|nd|rd|th)\b)[^\d\s,.)][^\d\s]*(?:(?<=[mt^])[23])?(?: [a-z.]+)*)?"
    r"|(?i:inf|infinity))"
)


def tidy(text: str) -> str:
    """Strip padding, and spell each accented letter in one way (NFC).

    >>> tidy(" cafe\\u0301 ") == "caf\\u00e9"
    True
    """
    return normalize("NFC", text.strip())


def is_missing(cell: str) -> bool:
    """Does this cell, in a column of numbers, say that there is no value?

    >>> [is_missing(cell) for cell in ["", "NA", "#N/A", "?"]]
    [True, True, True, False]
    """
    return cell.strip().lower() in _NO_NUMBER


def is_number(cell: str) -> bool:
    """Is this cell a number, under one decimal mark or the other?

    >>> [is_number(cell) for cell in ["1.5e3", "1.234,5", "1,2,3", "1_000"]]
    [True, True, False, False]
    """
    cell = cell.strip()
    return bool(_NUMBER["."](cell) or _NUMBER[","](cell))


def is_numeric(cells: Sequence[str]) -> bool:
    """Is this column meant as numbers: half its cells, or most distinct ones?

    >>> is_numeric(["1", "2", "?", "?", "?"]), is_numeric(["$5", "$7"])
    (True, True)
    >>> is_numeric(["A", "B", "1"])
    False
    """
    if all(map(is_number, cells[:: len(cells) // 8 + 1])):
        return True  # a spread of cells is enough, and keeps clean files fast
    numbers, words = _sort_out(cells)
    if not numbers or len(numbers) > len(words):
        return bool(numbers)
    return sum(map(numbers.__contains__, cells)) >= sum(map(words.__contains__, cells))


def _sort_out(cells: Iterable[str]) -> tuple[set[str], set[str]]:
    """The distinct cells that are meant as numbers, and those that are words."""
    present = {cell for cell in set(cells) if not is_missing(cell)}
    numbers = {
        cell
        for cell in present
        if is_number(cell) or re.fullmatch(_QUANTITY, cell.strip().replace("_", ""))
    }
    return numbers, present - numbers


def _has_mark(cells: Sequence[str], marks: str = ".,") -> bool:
    return any(map("".join(cells).__contains__, marks))


def _proven_mark(columns: Iterable[Sequence[str]]) -> str | None:
    """The decimal mark of the first cell that is a number under only one."""
    for cells in filter(_has_mark, columns):
        for cell in map(str.strip, cells):
            marks = [mark for mark in ".," if _NUMBER[mark](cell)]
            if len(marks) == 1:
                return marks[0]
    return None


def _may_be_thousands(cells: Sequence[str], mark: str, proven: bool) -> bool:
    """Does a column look like counts, though `mark` would give it decimals?

    Fixed decimals would not put 987 beside 1.234, and free ones would not write
    1.200. Either sign raises doubt; against proof from elsewhere it takes both.
    """
    if not _has_mark(cells, mark):
        return False
    bare = list(filter(str.isdigit, map(str.strip, cells)))
    zeros = (cell.rstrip().endswith("0") for cell in cells if mark in cell)
    doubt = (3 in map(len, bare) and any(zeros)) if proven else bool(bare) or all(zeros)
    return doubt and not _proven_mark([cells])


class Converter:
    """Turns chunks of columns into values, and remembers what it has decided.

    >>> converter = Converter(separator=";")
    >>> converter.convert({"x": ["1.234", "2,5"], "g": ["a", ""]}, lines=[2, 3])
    {'x': [1234.0, 2.5], 'g': ['a', None]}
    >>> converter.mark
    ','
    """

    def __init__(
        self,
        separator: str,
        mark: str | None = None,
        text: Iterable[str] = (),
        quotes_text: bool = False,
        exact: bool = False,
    ) -> None:
        self.separator = separator
        self.mark = mark
        self.text = set(text)
        self.quotes_text, self.exact = quotes_text, exact
        self.numeric: set[str] = set()
        self.fractional: set[str] = set()
        self.words: dict[str, int] = {}  # text columns: most labels in one chunk
        self.keeps_na: dict[str, bool] = {}

    def convert(
        self,
        columns: dict[str, Sequence[str]],
        lines: Sequence[int],
        others: Iterable[Sequence[str]] = (),
    ) -> dict[str, list[Any]]:
        """The values of one chunk. `others` only help to find the decimal mark."""
        for name, cells in columns.items():
            if name not in self.numeric and name not in self.text:
                self._classify(name, cells, lines)
        numeric = {name: columns[name] for name in columns if name in self.numeric}
        if self.mark is None and any(map(_has_mark, numeric.values())):
            self.mark = self._find_mark(numeric, lines, others)
        return {
            name: self._numbers(name, cells, lines)
            if name in numeric
            else self._labels(name, cells)
            for name, cells in columns.items()
        }

    def _classify(self, name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
        if not is_numeric(cells):
            labels = set(map(str.strip, set(cells))) - _NO_LABEL
            if labels:
                self.words[name] = max(len(labels), self.words.get(name, 0))
        elif name not in self.words:
            self.numeric.add(name)
        else:
            numbers, _ = _sort_out(cells)
            if len(numbers) > self.words[name]:
                row = next(i for i, cell in enumerate(cells) if cell in numbers)
                raise CsvError(
                    f"{_place(lines[row], name, cells[row])} starts numbers in a "
                    f"column that began as text; correct the cells above it, or "
                    f'pass text=["{name}"] if the column holds categories'
                )

    def _find_mark(
        self,
        numeric: dict[str, Sequence[str]],
        lines: Sequence[int],
        others: Iterable[Sequence[str]],
    ) -> str:
        """The mark that a cell proves, or else the usual one, if nothing objects."""
        commas = any(_has_mark(cells, ",") for cells in numeric.values())
        mark: str | None = "."
        if commas or self.separator != ",":
            mark = _proven_mark(chain(numeric.values(), filter(is_numeric, others)))
        for name, cells in numeric.items():
            if mark == "," and self.separator == ",":
                # Between commas, a quoted "1,2" is too weak to make 1.234 a thousand.
                doubt = _has_mark(cells, ".") and not _proven_mark([cells])
            elif mark is None and (commas or self.separator == ";"):
                doubt = True
            else:
                doubt = _may_be_thousands(cells, mark or ".", proven=mark is not None)
            for line, cell in zip(lines, map(str.strip, cells)) if doubt else ():
                if _has_mark(cell) and _NUMBER["."](cell) and _NUMBER[","](cell):
                    raise CsvError(
                        f"{_place(line, name, cell)} could have decimals or "
                        'thousands; pass decimal="." or decimal=","'
                    )
        return mark or "."

    def _numbers(
        self, name: str, cells: Sequence[str], lines: Sequence[int]
    ) -> list[Any]:
        """Convert a column: all at once if it is clean, else with more care."""
        values = self._parse(name, cells)
        if values is not None:
            return values
        gaps = list(map(is_missing, cells))
        present = [cell for cell, gap in zip(cells, gaps) if not gap]
        values = self._parse(name, present) if present else []
        if values is None:
            values = self._parse(name, list(map(self._ungroup, present)))
        if values is None:
            raise next(
                self._refusal(line, name, cell.strip())
                for line, cell, gap in zip(lines, cells, gaps)
                if not gap and self._parse(name, [self._ungroup(cell)]) is None
            )
        found = iter(values)
        return [None if gap else next(found) for gap in gaps]

    def _ungroup(self, cell: str) -> str:
        """Drop the thousands separators of a well-formed number."""
        mark, cell = self.mark or ".", cell.strip()
        if _NUMBER[mark](cell):
            return re.sub(f"[{_OTHER_MARK[mark]}{_SPACERS}]", "", cell).replace(
                "−", "-"
            )
        return cell

    def _parse(self, name: str, cells: Sequence[str]) -> list[Any] | None:
        """Plain finite numbers, in loops that run in C; None if any cell is not."""
        joined = "\0".join(cells)
        if "_" in joined or _OTHER_MARK[self.mark or "."] in joined:
            return None  # Python reads 1_000, but no spreadsheet writes it
        if self.mark == ",":
            cells = joined.replace(",", ".").split("\0")
        try:
            if name not in self.fractional:
                with suppress(ValueError):
                    whole = list(map(int, cells))
                    return whole if all(map(isfinite, whole)) else None
            values = list(map(float, cells))
            if not (isfinite(sum(values)) or all(map(isfinite, values))):
                return None
            self.fractional.add(name)
            return _decimals(cells) if self.exact else values
        except (ValueError, ArithmeticError):
            return None

    def _refusal(self, line: int, name: str, cell: str) -> CsvError:
        mark = self.mark or "."
        if _NUMBER[mark](cell):
            problem = "is outside the range of floats; rescale the column"
        elif is_number(cell):
            problem = (
                f"does not fit the decimal mark {mark!r} used for this file; "
                f'correct the cell, or pass decimal="{_OTHER_MARK[mark]}"'
            )
        else:
            problem = (
                "is not a number; write a plain number with no unit or currency, "
                "empty the cell if it is missing, delete the row if it holds units "
                f'or totals, or pass text=["{name}"] if the column holds categories'
            )
        return CsvError(f"{_place(line, name, cell)} {problem}")

    def _labels(self, name: str, cells: Sequence[str]) -> list[str | None]:
        labels = {cell: tidy(cell) for cell in set(cells)}
        found = set(labels.values())
        if name not in self.keeps_na and found != {""}:
            asked = name in self.text and not is_numeric(cells)
            self.keeps_na[name] = asked or bool(found & _REGIONS)
        missing = _NO_LABEL
        if self.keeps_na.get(name) and not self.quotes_text:
            missing = missing - {"NA"}
        values = {cell: None if x in missing else x for cell, x in labels.items()}
        if self.quotes_text:
            values[QUOTED_NA] = "NA"
            if QUOTED_NA in labels:
                self.words.setdefault(name, 1)
        return list(map(values.__getitem__, cells))


def _decimals(cells: Sequence[str]) -> list[Any]:
    from decimal import Decimal  # slow to import, and seldom wanted

    values = list(map(Decimal, cells))
    if not all(value.is_finite() and value.adjusted() > -400 for value in values):
        raise OverflowError  # exact sums with 1e-999999 would take a million digits
    return values


def _place(line: int, name: str, cell: str) -> str:
    cell = cell.strip()
    shown = cell if len(cell) <= 40 else cell[:40] + "..."
    return f"line {line}, column {name!r}: {shown!r}"
