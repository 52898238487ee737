"""Where the table is in a CSV file: its separator, its header and its first row.

We look at the first lines only. Titles are at the top, so the last rows of that
sample show what data looks like: how many cells a row has, and which are
numbers. The header is the row, above the first data, that puts words over the
numeric columns. Whatever is above the header is a title.

To find the separator we try each one, and keep the one that gives a header
with numbers under it; failing that, the one that gives the most numbers.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from math import ceil
from operator import attrgetter
from typing import Any, NamedTuple

from pylinreg.support.errors import CsvError
from pylinreg.tables.cells import is_missing, is_number, tidy

SAMPLE_LINES = 100
_PIECE_ROWS = 250  # rows split at once; more would keep the garbage collector busy


class Layout(NamedTuple):
    """How to read a file. A column with no name and no data has the name None.

    >>> find_layout(["x,y,", "1,2,"])
    Layout(separator=',', names=['x', 'y', None], skip=1, quotes_text=False)
    """

    separator: str
    names: list[str | None]
    skip: int  # lines above the data
    quotes_text: bool  # text is quoted and numbers are not, as R does it


def find_layout(
    lines: Sequence[str], separator: str | None = None, header: bool | None = None
) -> Layout:
    """Work out the layout from a file's first lines.

    >>> find_layout(["Rents, by district;", "", "area;rent", "50,5;700"])
    Layout(separator=';', names=['area', 'rent'], skip=3, quotes_text=False)
    >>> find_layout(["1,2", "3,4"]).names
    ['x1', 'x2']
    """
    hint = lines and re.fullmatch(r'"?sep=([^\w"\r\n])"?[,;\s]*', lines[0], re.I)
    if hint:
        separator, lines = separator or hint[1], ["", *lines[1:]]
    text = "".join(lines)
    choices = separator or [mark for mark in "\t;," if mark in text]
    samples = [_Sample(lines, mark) for mark in choices]
    if not separator and not any(s.has_header() and s.width > 1 for s in samples):
        # Perhaps there is one column, and its commas are decimal marks.
        samples.append(_Sample(lines, "\t" if "\t" not in text else "\x1e"))
    if not all(sample.rows for sample in samples):
        raise CsvError("the file is empty; it needs at least one row of data")
    best = max(samples, key=_Sample.merit) if len(samples) > 1 else samples[0]
    return best.layout(header)


def _filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


class _Sample:
    """The first rows of a file, as one separator splits them."""

    def __init__(self, lines: Sequence[str], separator: str) -> None:
        self.lines, self.separator = lines, separator
        self.rows: list[list[str]] = []
        self.spans: list[tuple[int, int]] = []  # of each row, as a slice of lines
        self.broken: list[int] = []  # rows that could not be split
        self._split_rows()
        self.body = self.rows[len(self.rows) // 2 :][-5:]
        widths = list(map(len, self.body))
        self.width = max(widths, key=lambda n: (widths.count(n), n), default=0)
        self.body = [row for row in self.body if len(row) == self.width]
        self.numeric: list[int] = []
        self.numbers = self.used = 0  # cells that are numbers; columns with data
        for j, cells in enumerate(zip(*self.body)):
            numbers = sum(map(is_number, cells))
            self.numbers += numbers
            self.used += bool(_filled(cells))
            if numbers and 2 * numbers >= len(cells) - sum(map(is_missing, cells)):
                self.numeric.append(j)
        self.header = self._find_header()

    def _split_rows(self) -> None:
        reader = _split(self.lines, self.separator)
        while (start := reader.line_num) < len(self.lines):
            try:
                row = next(reader)
            except csv.Error:  # harmless in a title; in data it is reported later
                self.broken.append(len(self.rows))
                row = ["?"]
            if "".join(row).strip():
                self.rows.append(row)
                self.spans.append((start, reader.line_num))

    def _words_over_numbers(self, row: list[str]) -> set[str]:
        if len(row) == self.width - 1 and self.used == self.width:
            row = ["", *row]  # R leaves out the cell above its row names
        cells = [row[j] for j in self.numeric if j < len(row)]
        return {cell for cell in cells if not is_number(cell) and not is_missing(cell)}

    def _is_detail(self, row: list[str]) -> bool:
        """Is this a pair such as "Rows exported,25", and unlike the data?"""
        key, *values = _filled(row)
        if len(row) == 1 < self.width:
            return True  # a title such as 2024
        unlike = self.used > 2 or len(row) < self.width or 0 in self.numeric
        return len(values) < 2 and not is_number(key) and (unlike or key[-1] == ":")

    def _find_header(self) -> int | None:
        """The index of the row of names, if there is one made of words."""
        best, best_score = None, (0, 0, False, False)
        for i, row in enumerate(self.rows):
            if any(map(is_number, row)):
                if self._is_detail(row) or (best is None and self._opens_block(i + 1)):
                    continue
                break
            named = len(_filled(row[1:])) + 1  # row names need no name
            words = self._words_over_numbers(row)
            # Above a narrow table, a comment or "Source,Census" is as full as names.
            apart = self.used <= 2 and self._opens_block(i)
            score = (len(words), named, not row[0].startswith("# "), apart)
            names_data = best is None and (not self.numeric or len(row) != self.width)
            if 2 * named > self.used and (words or names_data) and score > best_score:
                best, best_score = i, score
        return best

    def _opens_block(self, i: int) -> bool:
        """Is this a row of words, with an empty line above it and none below?"""
        if not 0 < i < len(self.rows) - 1:
            return False
        (_, above), (start, end), (below, _) = self.spans[i - 1 : i + 2]
        words = all(any(map(str.isalpha, cell)) for cell in _filled(self.rows[i]))
        return above < start and end == below and words

    def has_header(self) -> bool:
        """Is there a full row of names, over some numbers?"""
        if self.header is None or not self.numeric:
            return False
        row = self.rows[self.header]
        if self.width == 1:  # "1.5,3" over "2,4" is not the name of one column
            pieces = row[0].split(",")
            return not any(is_number(cell) or is_missing(cell) for cell in pieces)
        return len(row) >= self.used

    def merit(self) -> tuple[bool, int, int]:
        """How much this looks like a table: larger is better."""
        regular = sum(len(row) == self.width for row in self.rows)
        if self.width == 1:  # any file is one column, so that proves little
            clean = self.has_header() and self.numbers == len(self.body)
            return clean, self.numbers, regular - 1 - len(self.broken)
        return self.has_header(), self.numbers, regular

    def _is_title(self, row: list[str], header: bool | None) -> bool:
        """With no header to go by, skip only what cannot be data."""
        if any(map(is_number, row)) or all(map(is_missing, row)):
            return False
        if len(_filled(row)) > 1:
            return header is not None and len(row) < self.width
        return self.width > 1 and (len(row) == 1 or 0 in self.numeric)

    def _numbers_are_names(self, i: int) -> bool:
        """Judge a first row that has numbers in it, or refuse to."""
        row = [cell.strip() for cell in self.rows[i]]
        count = [str(j) for j in range(len(row))]
        words = self._words_over_numbers(row)
        below = [other[0] for other in self.rows[i + 1 : i + 2]]
        if row[0] == "" and (words or (row[1:] == count[:-1] and below == ["0"])):
            return True  # pandas: an index, and columns called 0, 1, ...
        numbers = list(filter(is_number, row))
        years = len(numbers) > 1 and all(
            re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers
        )
        if words or years or (len(row) > 2 and row == count):
            raise CsvError(
                f"line {self.spans[i][0] + 1} could be column names or data: it "
                f"starts {row[:4]}; pass header=True or header=False"
            )
        return False

    def layout(self, header: bool | None) -> Layout:
        """The layout, given what the caller has said about a header."""
        top = self.header
        if top is None or header is False:
            titles = (self._is_title(row, header) for row in self.rows)
            top = next((i for i, title in enumerate(titles) if not title), 0)
        if header is None:
            header = self.header is not None or self._numbers_are_names(top)
        for i in self.broken:  # only a one-line title above a header may be broken
            start, end = self.spans[i]
            if i == top or (i < top and (end > start + 1 or not header)):
                raise _quote_error(start + 1)
        start, end = self.spans[top]
        data = self.rows[top + header :]
        skip = end if header else start
        if header:
            names = self._names(list(map(tidy, self.rows[top])), data, skip)
        else:
            width = max(j + 1 for j in range(len(data[0])) if _has_data(data, j))
            names = [f"x{j + 1}" for j in range(width)]
        mark = re.escape(self.separator)
        text = "".join(self.lines[skip:])
        mixed = '"' in text and re.search(rf'"{mark}[-\dN]|\d{mark}"', text)
        quotes_text = bool(mixed) and self.lines[start].startswith('"')
        return Layout(self.separator, names, skip, quotes_text)

    def _names(
        self, cells: list[str], data: list[list[str]], skip: int
    ) -> list[str | None]:
        if data and all(len(row) == len(cells) + 1 and row[-1] for row in data[:5]):
            first = [row[0] for row in data]
            counts = first == [str(i + 1) for i in range(len(data))]
            labels = self.lines[skip].startswith('"') or 0 not in self.numeric
            if counts or (labels and len(set(first)) == len(first)):
                cells = ["", *cells]  # R's row names; anything else is ragged
        return [
            cell or (None if not _has_data(data, j) else f"x{j + 1}" if j else "")
            for j, cell in enumerate(cells)
        ]


def _has_data(rows: list[list[str]], j: int) -> bool:
    return any(row[j].strip() for row in rows if j < len(row))


def batches(
    lines: Iterable[str], layout: Layout, max_cells: int
) -> Iterator[tuple[list[Sequence[str]], list[int]]]:
    """Chunks of the data as columns of text, with the line that each row starts on.

    >>> layout = find_layout(["x,y", "1,2"])
    >>> list(batches(["1,2", "", "3,4"], layout, max_cells=100))
    [([('1', '3'), ('2', '4')], [2, 4])]
    """
    # What is done once per chunk, such as adding its sums, grows with the width.
    width = len(layout.names)
    size = max(1, max_cells // width, 2 * width if width > 100 else 0)
    pieces = _pieces(lines, layout, min(size, _PIECE_ROWS))
    while group := list(islice(pieces, ceil(size / _PIECE_ROWS))):
        cells, numbers = zip(*group)
        yield [tuple(chain(*parts)) for parts in zip(*cells)], list(chain(*numbers))


def _pieces(
    lines: Iterable[str], layout: Layout, size: int
) -> Iterator[tuple[list[Sequence[str]], list[int]]]:
    reader = _split(lines, layout.separator)
    # zip asks for the count of lines read so far just before it asks for a row.
    counts = map(attrgetter("line_num"), repeat(reader))
    numbered = zip(map((layout.skip + 1).__add__, counts), reader)
    empty = True
    while True:
        pairs: list[tuple[int, list[str]]] = []
        done = reader.line_num
        try:
            pairs.extend(islice(numbered, size))
        except csv.Error:
            line = layout.skip + done + 1
            if pairs:  # the bad row starts where the last good one ends
                line, row = pairs[-1]
                line += 1 + len(re.findall(r"\r\n?|\n", ",".join(row)))
            raise _quote_error(line) from None
        if not pairs:
            break
        numbers, rows = zip(*pairs)
        cells, kept = _to_columns(rows, numbers, layout)
        if kept:
            empty = False
            yield cells, kept
    if empty:
        raise CsvError(
            "the file has a header but no rows of data; pass header=False if that "
            "line is the data"
        )


def _to_columns(
    rows: Sequence[list[str]], numbers: Sequence[int], layout: Layout
) -> tuple[list[Sequence[str]], list[int]]:
    """Drop empty rows, refuse ragged ones, and transpose."""
    names = layout.names
    spare = [j for j, name in enumerate(names) if name is None]
    if set(map(len, rows)) == {len(names)}:
        cells: list[Sequence[str]] = list(zip(*rows))
        stray = any("".join(cells[j]).strip() for j in spare)
        if all(map(str.strip, cells[0])) and not stray:
            return cells, list(numbers)
    filled = list(map(str.strip, map("".join, rows)))
    rows = list(compress(rows, filled))
    kept = list(compress(numbers, filled))
    width = max(j + 1 for j, name in enumerate(names) if name is not None)
    for line, row in zip(kept, rows):
        extra = row[width:] + [row[j] for j in spare if j < len(row)]
        if len(row) < width or "".join(extra).strip():
            raise CsvError(
                f"line {line} has {len(row)} cell(s), but the table has "
                f"{len(names) - len(spare)} column(s); give each column a name and "
                f"each row a cell for it, quote cells that hold {layout.separator!r}, "
                "delete notes and totals, or pass separator="
            )
    cells = list(zip(*rows))
    return cells[:width], kept


def _split(lines: Iterable[str], separator: str) -> Any:
    """A csv reader that allows padding but refuses misplaced quotes."""
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _quote_error(line: int) -> CsvError:
    return CsvError(
        f"line {line}: a quote is not closed properly, or a cell has more than "
        f"{csv.field_size_limit():,} characters; close the quote and double any "
        "quote inside the cell, or pass separator= if the cells are split wrongly"
    )
