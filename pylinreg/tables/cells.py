"""From the text of a cell to a number, a truth value, a label or a missing value.

One cell says little: "1,234" is near one in Berlin and over a thousand in Boston. So
we judge whole columns, each in the first chunk that has values for it. A file has one
decimal mark, which a cell such as "2,5" or "1,234.5" gives away.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, compress
from math import isfinite
from operator import not_
from typing import Any
from unicodedata import normalize

from pylinreg.support.errors import CsvError
from pylinreg.tables.syntax import quoted

Texts = Sequence[str]  # the cells of a column
Chosen = Mapping[str, Texts]  # some columns, by name

# Among labels only these spellings are missing: Na is sodium, and None a dose.
_NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NULL"}
_NO_NUMBER = {cell.lower() for cell in _NO_LABEL} | {"none", "-nan", "n.a.", "."}
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}  # beside these, NA is North America
_TRUTHS = {"true": True, "false": False, "wahr": True, "falsch": False}
# R writes a missing value as NA and the label as "NA", but the csv module drops
# quotes. So the label is tagged beforehand, with a character that strip() removes.
QUOTED = "\x1f"
QUOTED_MARK = f'"({"|".join(_NO_LABEL - {""})})"(?!")'

_SPACERS = " \u00a0\u202f\u2009'’"  # between thousands, under either decimal mark
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: rf"[-+−]?(?=[{mark}]?\d)(?:\d*|[1-9]\d?\d?(?:[{other}{_SPACERS}]\d\d\d)+"
    rf"|[1-9]\d?(?:[{other}]\d\d)+,\d\d\d)"  # 12,34,567 in India
    rf"(?:[{mark}]\d*)?(?:[eE][-+−]?\d+)?"
    for mark, other in _OTHER_MARK.items()
}
# Meant as a number, though not one: $5, <0.1, (12), 7%, inf, and with a unit, 5 kg.
_MONEY = r"(?:[A-Z]{0,2}[$£¥¢₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|Rs\.?)"
_AMOUNT = (
    rf"[-+−(<>≤≥~≈= ]*(?:{_MONEY}\s*[-(]?)?[.,]?\d+(?:[.,\s'’]\d\d\d(?=[.,\s'’]\d))*"
    rf"(?:[.,\s'’_]\d+)?\)?\s*(?:{_MONEY}|[%+*])?|-?(?i:inf|infinity)"
)
_MEASURE = r"[-+−]?[\d.,]+(?:\s[^\d\s]+|(?!th$)([^\d\s.,A-Z-][^\d\s]*))[23]?( [a-z.]+)*"


class Mixed(list[Any]):
    """A column of numbers and words, kept as text. To use it as numbers is an error."""

    parsed: list[Any]  # the same cells, with the numbers as numbers
    problem: str  # the message for the first word
    origin: tuple[str, Sequence[int], str]  # the name, the lines and the decimal mark

    def problem_at(self, i: int) -> str:
        """Why a cell is not a number, and what to do about it."""
        (name, lines, mark), cell = self.origin, self[i] or ""
        if _fits(cell, mark):
            cure = "is outside the range of floats; rescale the column"
        elif is_number(cell):
            cure = (
                f"does not fit the decimal mark {mark!r} used for this file; "
                f'correct the cell, or pass decimal="{_OTHER_MARK[mark]}"'
            )
        else:
            gap = f'pass na=["{cell}"] if it marks a missing value'
            if len(cell) > 40 or re.fullmatch(f'{_AMOUNT}|{_MEASURE}|.*[\n"].*', cell):
                gap = "write a plain number, with no unit or currency"
            cure = (
                f"is not a number; {gap}, delete the row if it holds units or totals, "
                f"or write C({quoted(name)}) if the column holds categories"
            )
        return f"{_place(lines[i], name, cell)} {cure}"


class Labels(list[Any]):
    """A column that the caller has asked to keep as text."""

    declared = True


def tidy(text: str) -> str:
    """Strip padding, and spell each accented letter in one way (NFC)."""
    return normalize("NFC", text.strip())


def is_missing(cell: str) -> bool:
    """Does this cell, in a column of numbers, say that there is no value?"""
    return cell.strip().lower() in _NO_NUMBER


def _fits(cell: str, mark: str) -> bool:
    """Is this a number under `mark`? Most cells are settled without the pattern."""
    if cell.removeprefix("-").replace(mark, "", 1).isdecimal():
        return True
    head, _, tail = cell.removeprefix("-").partition(_OTHER_MARK[mark])
    if len(tail) != 3 and (head + tail).isdecimal():  # it cannot be thousands
        return False
    return not cell[:1].isalpha() and bool(cell and re.fullmatch(_NUMBER[mark], cell))


def is_number(cell: str) -> bool:
    """Is this cell a number, under one decimal mark or the other?"""
    return _fits(cell := cell.strip(), ".") or _fits(cell, ",")


def plain(cell: str, mark: str, point: str = ".") -> str | None:
    """A cell that is a number under `mark`, with no thousands separators."""
    if not _fits(cell := cell.strip(), mark):
        return None
    for spacer in _OTHER_MARK[mark] + _SPACERS:
        cell = cell.replace(spacer, "")
    return cell.replace("−", "-").replace(mark, point)


def _is_numeric(cells: Texts) -> bool:
    """Are half the cells numbers, or most distinct ones, or do all share a unit?"""
    if all(map(is_number, cells[:: len(cells) // 8 + 1])):
        return True  # a spread of cells is enough, and keeps clean files fast
    present = {cell for cell in set(cells) if not is_missing(cell)}
    numbers = {c for c in present if is_number(c) or re.fullmatch(_AMOUNT, c.strip())}
    words = present - numbers
    lettered = [word.strip() for word in words if any(map(str.isalpha, word))]
    units = {(m := re.fullmatch(_MEASURE, word)) and (m[1] or " ") for word in lettered}
    if len(numbers) > len(words) or (len(lettered) > len(units) == 1 and all(units)):
        return True
    share = sum(map(numbers.__contains__, cells)) - sum(map(words.__contains__, cells))
    return bool(numbers) and share >= 0


def _has_mark(cells: Texts, marks: str = ".,") -> bool:
    return any(map("".join(cells).__contains__, marks))


def _proven_mark(columns: Iterable[Texts]) -> str | None:
    """The decimal mark of the first cell that is a number under only one."""
    for cell in (c.strip() for cells in columns if _has_mark(cells) for c in cells):
        marks = [mark for mark in ".," if _fits(cell, mark)]
        if len(marks) == 1:
            return marks[0]
    return None


def _may_be_thousands(cells: Texts, mark: str, proven: bool) -> bool:
    """Does a column look like counts, though `mark` would give it decimals?

    Fixed decimals would not put 987 beside 1.234, and free ones would not write
    1.200. Either sign raises doubt; against proof from elsewhere it takes both.
    """
    if not _has_mark(cells, mark) or _proven_mark([cells]):
        return False
    bare = list(filter(str.isdigit, map(str.strip, cells)))
    zeros = (cell.rstrip().endswith("0") for cell in cells if mark in cell)
    return (3 in map(len, bare) and any(zeros)) if proven else bool(bare) or all(zeros)


class Converter:
    """Turns chunks of columns into values, and remembers what it has decided."""

    text: Collection[str] = ()  # the columns to keep as text
    na: Collection[str] = ()  # more marks for a missing value
    mark: str | None = None
    usual_mark: str | None = None  # trusted unless a cell objects; "" trusts neither

    def __init__(self, separator: str, quotes_text: bool, exact: bool) -> None:
        self.separator, self.quotes_text, self.exact = separator, quotes_text, exact
        self.kinds: dict[str, type] = {}  # int, float, bool, or str
        self.keeps_na: dict[str, bool] = {}

    def convert(
        self, columns: Chosen, lines: Sequence[int], others: Iterable[Texts]
    ) -> dict[str, list[Any]]:
        """The values of one chunk. `others` only help to find the decimal mark."""
        if self.na:
            columns = {
                name: ["" if tidy(cell) in self.na else cell for cell in cells]
                for name, cells in columns.items()
            }
        for name, cells in columns.items():
            if name not in self.kinds and (kind := self._kind(name, cells)):
                self.kinds[name] = kind
        numeric = {n: c for n, c in columns.items() if self.kinds.get(n) is int}
        if self.mark is None and any(map(_has_mark, numeric.values())):
            self.mark = self._find_mark(numeric, lines, others)
        return {name: self._column(name, c, lines) for name, c in columns.items()}

    def _kind(self, name: str, cells: Texts) -> type | None:
        if name in self.text or not name:
            return str
        if _is_numeric(cells):
            return int
        words = {word.lower() for word in set(self._labels(name, cells)) if word}
        return None if not words else bool if words <= _TRUTHS.keys() else str

    def _find_mark(
        self, numeric: Chosen, lines: Sequence[int], others: Iterable[Texts]
    ) -> str:
        """The mark that a cell proves, or else the usual one, if nothing objects."""
        commas = any(_has_mark(cells, ",") for cells in numeric.values())
        wary = self.separator == ";" or self.usual_mark == ""
        mark: str | None = "."
        if commas or self.separator != "," or self.usual_mark is not None:
            points_first = sorted(numeric.values(), key=lambda c: _has_mark(c, ","))
            mark = _proven_mark(chain(points_first, filter(_is_numeric, others)))
        if self.usual_mark and mark in (None, self.usual_mark):
            return self.usual_mark
        for name, cells in numeric.items():
            if mark == "," and self.separator == ",":
                # Between commas, a quoted "1,2" is too weak to make 1.234 a thousand.
                doubt = _has_mark(cells, ".") and not _proven_mark([cells])
            elif mark is None and (commas or wary):
                doubt = True
            else:
                doubt = _may_be_thousands(cells, mark or ".", proven=mark is not None)
            for line, cell in zip(lines, map(str.strip, cells)) if doubt else ():
                if _has_mark(cell) and _fits(cell, ".") and _fits(cell, ","):
                    raise CsvError(
                        f"{_place(line, name, cell)} could have decimals or "
                        'thousands; pass decimal="." or decimal=","'
                    )
        return mark or "."

    def _column(self, name: str, cells: Texts, lines: Sequence[int]) -> list[Any]:
        if self.kinds.get(name, str) is str:
            return (Labels if name in self.text else list)(self._labels(name, cells))
        if (values := self._parse(name, cells)) is not None:
            return self._without_codes(name, values)
        gaps = list(map(is_missing, cells))
        found = self._parse_apart(name, list(compress(cells, map(not_, gaps))))
        values = [None if gap else next(found) for gap in gaps]
        values = self._without_codes(name, values)
        if str not in (types := list(map(type, values))):
            return values
        mixed = Mixed(self._labels(name, cells))
        mixed.parsed, mixed.origin = values, (name, lines, self.mark or ".")
        mixed.problem = mixed.problem_at(types.index(str))
        return mixed

    def _without_codes(self, name: str, values: list[Any]) -> list[Any]:
        """If -999 marks a missing value, so does -999.0."""
        texts = filter(None, (plain(cell, self.mark or ".") for cell in self.na))
        codes = {kind(text) for text in texts for kind in (float, Decimal)}
        if not codes or self.kinds[name] is bool:
            return values
        return [None if x in codes else x for x in values]

    def _parse_apart(self, name: str, cells: Texts) -> Iterator[Any]:
        """Each cell's value, even with thousands separators, or else its text."""
        if values := self._parse(name, cells):
            yield from values
            return
        mark = self.mark or "."
        texts = [plain(cell, mark, mark) for cell in cells]
        numbers = (self._parse(name, list(filter(None, texts))) or [])[::-1]
        for cell, text in zip(cells, texts):
            if text and numbers:
                yield numbers.pop()
            else:
                yield from self._parse(name, [text or cell]) or [tidy(cell)]

    def _parse(self, name: str, cells: Texts) -> list[Any] | None:
        """Plain finite values, in loops that run in C; None if any cell is not."""
        if self.kinds[name] is bool:
            truths = list(map(_TRUTHS.get, map(str.lower, map(str.strip, cells))))
            return None if None in truths else truths
        joined = "\0".join(cells)
        if "_" in joined or _OTHER_MARK[self.mark or "."] in joined:
            return None  # Python reads 1_000, but no spreadsheet writes it
        if self.mark == ",":
            cells = joined.replace(",", ".").split("\0")
        with suppress(ValueError, ArithmeticError):
            if self.kinds[name] is int:
                with suppress(ValueError):
                    whole = list(map(int, cells))
                    return whole if all(map(isfinite, whole)) else None
            values: list[Any] = list(map(float, cells))
            if isfinite(sum(values)) or all(map(isfinite, values)):
                self.kinds[name] = float
                if not self.exact:
                    return values
                values = list(map(Decimal, cells))
                # Exact sums with 1e-999999 would take a million digits.
                return values if min(map(Decimal.adjusted, values)) > -400 else None
        return None

    def _labels(self, name: str, cells: Texts) -> list[str | None]:
        values: dict[str, str | None] = {cell: tidy(cell) for cell in set(cells)}
        if name not in self.keeps_na and (found := set(values.values()) - _NO_LABEL):
            asked = name in self.text and not _is_numeric(cells)
            self.keeps_na[name] = asked or bool(found & _REGIONS)
        for cell in [cell for cell, label in values.items() if label in _NO_LABEL]:
            region = values[cell] == "NA" and self.keeps_na.get(name)
            if not (QUOTED in cell if self.quotes_text else region):
                values[cell] = None
        return list(map(values.__getitem__, cells))


def _place(line: int, name: str, cell: str) -> str:
    shown = cell if len(cell) <= 40 else cell[:40] + "..."
    return f"line {line}, column {name!r}: {shown!r}"
