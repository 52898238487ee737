"""Where the table is in a CSV file: its separator, its header and its first row.

We look at the first lines only. Titles are at the top, so the last rows of that sample
show what data looks like. The header is the row, above the first data, that puts words
over the numeric columns. The separator is the one that gives such a header, or failing
that the most numbers. Runs of spaces and tabs are the last resort.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from pylinreg.support.errors import CsvError
from pylinreg.tables.cells import is_missing, is_number, tidy

SAMPLE_LINES = 100

Cells = Sequence[Sequence[str]]  # as columns
Batch = tuple[Cells, Sequence[int], bool]  # with each row's line, and if it is the last


class Layout(NamedTuple):
    separator: str  # a space stands for any run of spaces and tabs
    names: list[str | None]  # None for a column with no name and no data
    skip: int  # lines above the data
    quotes_text: bool  # text is quoted and numbers are not, as R does it


def find_layout(
    lines: list[str], separator: str | None, header: bool | None, na: Collection[str]
) -> Layout:
    """Work out the layout from a file's first lines."""
    hint = lines and re.fullmatch(r'"?sep=([^\w"\r\n])"?[,;\s]*', lines[0], re.I)
    if hint:
        separator, lines = separator or hint[1], ["", *lines[1:]]
    text = "".join(lines)
    choices = separator or [mark for mark in "\t;," if mark in text]
    samples = [_Sample(lines, mark, na) for mark in choices]
    headed = [s.separator for s in samples if s.has_header() and s.width > 1]
    if not separator and headed in ([], ["\t"]):
        # Perhaps there is one column, and its commas are decimal marks.
        single, spaced = _Sample(lines, "\x1e", na), _Sample(lines, " ", na)
        lined_up = _is_lined_up(spaced, single, samples)
        samples = [spaced] if lined_up else samples + [single] * (not headed)
    if not all(sample.rows for sample in samples):
        raise CsvError("the file is empty; it needs at least one row of data")
    return max(samples, key=_Sample.merit).layout(header)


def _is_lined_up(spaced: _Sample, single: _Sample, others: list[_Sample]) -> bool:
    """Do spaces split the rows evenly, into some numbers, when nothing else does?"""
    for other in filter(_Sample.is_even, others):
        more = len(other.numeric) < other.used < spaced.width == len(spaced.numeric)
        if other.separator != "\t" or not more:
            return False
    if single.broken and not spaced.broken and all(s.broken for s in others):
        return True  # only spaces make sense of the quotes
    grouped = all(is_number(row[0]) or is_missing(row[0]) for row in single.rows[1:])
    return spaced.is_even() and bool(spaced.numeric) and not grouped  # as in 1 250


def _filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def _has_years(row: Sequence[str]) -> bool:
    numbers = list(filter(is_number, _filled(row)))
    return len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", n) for n in numbers)


class _Sample:
    """The first rows of a file, as one separator splits them."""

    def __init__(self, lines: list[str], separator: str, na: Collection[str]) -> None:
        self.lines, self.separator, self.na = lines, separator, na
        self.rows: list[list[str]] = []
        self.spans: list[tuple[int, int]] = []  # of each row, as a slice of lines
        self.broken: list[int] = []  # rows that could not be split
        self._split_rows()
        last = self.rows[len(self.rows) // 2 :][-5:]
        widths = list(map(len, last))
        self.width = max(widths, key=lambda n: (widths.count(n), n), default=0)
        self.body = [row for row in last if len(row) == self.width]
        columns = list(zip(*self.body))
        self.used = sum(bool(_filled(cells)) for cells in columns)  # columns with data
        self.numbers = [sum(map(is_number, cells)) for cells in columns]
        words = (sum(map(self._is_word, cells)) for cells in columns)
        self.numeric = [j for j, n in enumerate(words) if self.numbers[j] >= max(n, 1)]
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

    def _is_word(self, cell: str) -> bool:
        return not (is_number(cell) or is_missing(cell) or tidy(cell) in self.na)

    def _words_over_numbers(self, row: list[str]) -> set[str]:
        if len(row) == self.width - 1 and self.used == self.width:
            row = ["", *row]  # R leaves out the cell above its row names
        return {row[j] for j in self.numeric if j < len(row) and self._is_word(row[j])}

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
                # A full row of years names the columns better than a title can.
                fuller = len(_filled(row)) > best_score[1] and _has_years(row)
                if fuller and not any(map(_has_years, self.rows[i + 1 :])):
                    return None
                break
            if self.separator == " " and len(row) > self.width:
                continue  # a title, cut into words
            named = len(_filled(row[1:])) + 1  # row names need no name
            words = self._words_over_numbers(row)
            # Above a narrow table, a comment or "Source,Census" is as full as names.
            apart = self.used <= 2 and self._opens_block(i)
            score = (len(words), named, not row[0].startswith("# "), apart)
            all_text = not self.numeric or (self.numeric == [0] and self._is_corner(i))
            names_data = best is None and (all_text or len(row) != self.width)
            if 2 * named > self.used and (words or names_data) and score > best_score:
                best, best_score = i, score
        return best

    def _is_corner(self, i: int) -> bool:
        """Does this row open with the empty name of R's or pandas' row numbers?"""
        counted = [row[0] for row in self.rows[i : i + 2]] in (["", "0"], ["", "1"])
        return counted or self.lines[self.spans[i][0]].startswith('""')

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
            return all(map(self._is_word, row[0].split(",")))
        return len(row) >= self.used

    def is_even(self) -> bool:
        """Do all rows split alike? Over numbers alone, or a header, may be titles."""
        top = self.header or 0
        if self.header is None and len(self.numeric) == self.width:
            top = next((i for i, r in enumerate(self.rows) if is_number(r[0])), 0)
        elif self.numeric != [0] and self._has_row_names(self.header):
            top += 1
        return self.width > 1 and {len(row) for row in self.rows[top:]} == {self.width}

    def _has_row_names(self, header: int | None) -> bool:
        """Is the header a cell short, over a column of R's row names?"""
        if header is None or not (data := self.rows[header + 1 :]):
            return False
        first = [row[0] for row in data]
        counts = first == [str(i + 1) for i in range(len(data))]
        quoted = self.lines[self.spans[header + 1][0]].startswith('"')
        labels = (quoted or 0 not in self.numeric) and len(set(first)) == len(first)
        short = all(len(r) == len(self.rows[header]) + 1 and r[-1] for r in data[:5])
        return short and (counts or labels)

    def merit(self) -> tuple[bool, int, int]:
        """How much this looks like a table: larger is better."""
        regular = sum(len(row) == self.width for row in self.rows)
        numbers = sum(self.numbers)
        if self.width == 1:  # any file is one column, so that proves little
            clean = self.has_header() and numbers == len(self.body)
            return clean, numbers, regular - 1 - len(self.broken)
        return self.has_header(), numbers, regular

    def _top(self, header: bool | None) -> int:
        """With no words for a header, skip only what cannot be data."""
        for i, row in enumerate(self.rows if header is not False else ()):
            if any(map(is_number, row)) and not self._is_detail(row):
                if header or _has_years(row):
                    return i
                break
        for i, row in enumerate(self.rows):
            title = self.width > 1 and (len(row) == 1 or (0 in self.numeric and row[0]))
            if len(_filled(row)) > 1:
                short = header is not None and len(row) < self.width
                title = len(row) != self.width if self.separator == " " else short
            if not title or any(map(is_number, row)) or all(map(is_missing, row)):
                return i
        return 0

    def _numbers_are_names(self, i: int) -> bool:
        """Judge a first row that has numbers in it, or refuse to."""
        row = [cell.strip() for cell in self.rows[i]]
        count = [str(j) for j in range(len(row))]
        words = self._words_over_numbers(row)
        if row[0] == "" and (words or (row[1:] == count[:-1] and self._is_corner(i))):
            return True  # pandas: an index, and columns called 0, 1, ...
        quotes = [self.lines[start].count('"') for start, _ in self.spans[i : i + 2]]
        if _has_years(row) and quotes[0] == 2 * len(row) > quotes[-1]:
            return True  # R quotes its names, and not its numbers
        if words or _has_years(row) or (len(row) > 2 and row == count):
            raise CsvError(
                f"line {self.spans[i][0] + 1} could be column names or data: it "
                f"starts {row[:4]}; pass header=True or header=False"
            )
        return False

    def layout(self, header: bool | None) -> Layout:
        top = self.header
        top = self._top(header) if top is None or header is False else top
        if header is None:
            header = self.header is not None or self._numbers_are_names(top)
        for i in self.broken:  # only a one-line title above a header may be broken
            start, end = self.spans[i]
            if i == top or (i < top and (end > start + 1 or not header)):
                raise _quote_error(start + 1)
        start, end = self.spans[top]
        data = self.rows[top + header :]
        held = {j for row in data for j, cell in enumerate(row) if cell.strip()}
        if header:
            cells = [""] * self._has_row_names(top) + list(map(tidy, self.rows[top]))
        else:
            cells = [f"x{j + 1}" for j in range(len(data[0])) if j <= max(held)]
        names = [
            cell or (None if j not in held else f"x{j + 1}" if j else "")
            for j, cell in enumerate(cells)
        ]
        text, mark = "".join(self.lines[start:]), re.escape(self.separator)
        needless = '"' in text and re.search(r'"[\w/#<>\x1f]+"', text)
        bare = needless and re.search(rf'"{mark} *[-\dN]|\d{mark} *"', text)
        all_text = not any(names[j] for j in self.numeric if j < len(names))
        quotes_text = bool(bare or (needless and all_text))
        return Layout(self.separator, names, end if header else start, quotes_text)


def batches(lines: Iterator[str], layout: Layout, max_cells: int) -> Iterator[Batch]:
    # What is done once per chunk, such as adding its sums, grows with the width.
    width = len(layout.names)
    size = max(1, max_cells // width, 2 * width if width > 100 else 0)
    first, empty = layout.skip + 1, True
    while group := list(islice(lines, size)):
        numbers: Sequence[int] = range(first, first + len(group))
        if columns := _plain_columns(group, layout):
            first += len(group)
        else:
            reader, rows = _split(chain(group, lines), layout.separator), {}
            try:
                while (done := reader.line_num) < len(group):
                    rows[first + done] = next(reader)
            except csv.Error:
                raise _quote_error(first + done) from None
            first += done  # a quoted cell may have run on past the group
            columns, numbers = _to_columns(rows, layout)
        if numbers:
            empty = False
            yield columns, numbers, len(group) < size
    if empty:
        raise CsvError("the file has no rows of data, unless you pass header=False")


def _plain_columns(lines: list[str], layout: Layout) -> Cells:
    """Full rows with no quotes are cut by one split. Any others give nothing."""
    text, mark, step = "".join(lines), layout.separator, len(layout.names) + 1
    if '"' in text or None in layout.names or mark == " ":
        return []
    # Each line's end becomes a cell of its own, by which we check the rows' lengths.
    cells = text.replace("\r", "").replace("\n", f"{mark}\n{mark}").split(mark)
    ends = cells[step - 1 :: step]
    even = ends.count("\n") == len(ends) == len(lines)
    if not even or not all(map(str.strip, cells[:-1:step])):
        return []
    return [cells[j:-1:step] for j in range(step - 1)]


def _to_columns(rows: dict[int, list[str]], layout: Layout) -> tuple[Cells, list[int]]:
    """Drop empty rows, refuse ragged ones, and transpose."""
    names = layout.names
    spare = [j for j, name in enumerate(names) if name is None]
    width = max(j + 1 for j, name in enumerate(names) if name is not None)
    rows = {line: row for line, row in rows.items() if any(map(str.strip, row))}
    full = not spare and set(map(len, rows.values())) == {width}
    for line, row in () if full else rows.items():
        extra = row[width:] + [row[j] for j in spare if j < len(row)]
        if len(row) < width or "".join(extra).strip():
            raise CsvError(
                f"line {line} has {len(row)} cell(s), but the table has "
                f"{len(names) - len(spare)} column(s); give each column a name and "
                f"each row a cell for it, quote cells that hold {layout.separator!r}, "
                "delete notes and totals, or pass separator="
            )
    return list(zip(*rows.values()))[:width], list(rows)


def _split(lines: Iterable[str], separator: str) -> Any:
    """A csv reader that allows padding but refuses misplaced quotes."""
    if separator == " ":  # R's write.table has \" for a quote
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        lines = (line.replace('\\"', '""') for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _quote_error(line: int) -> CsvError:
    return CsvError(
        f"line {line}: a quote is not closed properly, or a cell has more than "
        f"{csv.field_size_limit():,} characters; close the quote and double any "
        "quote inside the cell, or pass separator= if the cells are split wrongly"
    )
