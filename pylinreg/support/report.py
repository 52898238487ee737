"""Results as text, Markdown, LaTeX or HTML.

A result describes itself once, as a `Report` made of plain strings, and each style
escapes those strings in its own way. So a column called <b>R&D is only ever text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from math import isfinite, isnan, log10
from os import PathLike
from typing import Any, NamedTuple, TypeVar, overload

from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.kinds import Style
from pylinreg.support.values import check_choice

WIDTH = 80
_NAME_WIDTH = 40  # a longer name runs over several lines
Table = Sequence[Sequence[str]]  # the header, then the rows
Record = dict[str, Any]
_Row = TypeVar("_Row", bound=NamedTuple)


class Report(NamedTuple):
    """A title, tables, lines of facts, notes, and further reports, in that order.

    Any part may be empty, the title too.
    """

    title: str
    tables: Sequence[Table] = ()
    facts: Sequence[str] = ()
    notes: Sequence[str] = ()
    sections: Sequence[Report] = ()

    def _lines(self) -> list[str]:
        return [*self.facts, *(f"Note: {note}" for note in self.notes)]

    def text(self) -> str:
        """Plain text within 80 columns."""
        notes = self._lines()[len(self.facts) :]
        tables = [block for table in self.tables for block in _text_table(table)]
        blocks = [_wrap([self.title]), *tables, _wrap(self.facts), _wrap(notes)]
        return _paragraphs(blocks, map(Report.text, self.sections))

    def markdown(self) -> str:
        """Markdown, with tables as GitHub and Jupyter write them."""
        blocks = [self.title and f"**{_markdown(self.title)}**"]
        for table in self.tables:
            rows = [list(map(_markdown, row)) for row in table]
            rows.insert(1, [":--"] + ["--:"] * (len(table[0]) - 1))
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        blocks.append("\n".join(f"- {_markdown(line)}" for line in self._lines()))
        return _paragraphs(blocks, map(Report.markdown, self.sections))

    def latex(self) -> str:
        """A LaTeX fragment that needs no package."""
        blocks = [self.title and rf"\noindent\textbf{{{_latex(self.title)}}}"]
        for table in self.tables:
            header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in table)
            begin = rf"\noindent\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}"
            body = [r"\hline", header, r"\hline", *rows, r"\hline"]
            blocks.append("\n".join([begin, *body, r"\end{tabular}"]))
        blocks += [rf"\noindent {_latex(line)}" for line in self._lines()]
        return _paragraphs(blocks, (rf"\medskip{s.latex()}" for s in self.sections))

    def html(self) -> str:
        """An HTML fragment. Its classes keep notebooks from reading $ as a formula."""
        parts = [self.title and f"<p><strong>{_html(self.title)}</strong></p>"]
        for header, *rows in self.tables:
            lines = [_html_row("th", header), *(_html_row("td", row) for row in rows)]
            parts += ["<table>", *lines, "</table>"]
        parts += [f"<div>{_html(line)}</div>" for line in self._lines()]
        body = "".join([*parts, *map(Report.html, self.sections)])
        return f'<div class="pylinreg tex2jax_ignore mathjax_ignore">{body}</div>'


STYLES = ("text", "markdown", "latex", "html")


class Result(Frozen):
    """A parent class for results that print themselves."""

    def _report(self) -> Report:
        raise NotImplementedError

    def summary(self, style: Style = "text") -> str:
        """What `print` shows, as "text", "markdown", "latex" or "html"."""
        return str(getattr(self._report(), check_choice(style, "style", STYLES))())

    def save(self, path: str | PathLike[str]) -> None:
        """Only a least squares or likelihood fit can be saved."""
        raise InputError(
            f"a {type(self).__name__} cannot be saved; only a least squares or "
            "likelihood fit can"
        )

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary("html")


class Listing(Result, Sequence[_Row]):
    """A parent class for results that are a table, of named tuples."""

    rows: tuple[_Row, ...]
    _shown: Report | str

    def __init__(self, shown: Report | str, rows: Iterable[_Row]) -> None:
        self._set(rows=tuple(rows), _shown=shown)

    def _report(self) -> Report:
        """The report that was given. Given only a title, the rows' numbers."""
        if isinstance(self._shown, Report):
            return self._shown
        cells = ([*map(number, row)] for row in self.rows)
        return Report(self._shown, [[self.rows[0]._fields, *cells]])

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> _Row: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[_Row, ...]: ...
    def __getitem__(self, index: int | slice) -> _Row | tuple[_Row, ...]:
        return self.rows[index]

    def records(self) -> list[Record]:
        """A dict per row, for json, csv or pandas."""
        return [record(**row._asdict()) for row in self.rows]


def number(value: float, digits: int = 6) -> str:
    """A number with at least so many significant digits, whatever its scale."""
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:.0f}"  # shorter than with an exponent
    return "NaN" if isnan(value) else f"{value + 0.0:.{digits}g}"


def number_beside(value: float, margin: float, digits: int = 6) -> str:
    """A number with enough digits to show a change as small as `margin`."""
    if value and margin > 0 and isfinite(value) and isfinite(margin):
        digits = max(digits, min(15, int(log10(abs(value)) - log10(margin)) + 2))
    return number(value, digits)


def probability(p: float) -> str:
    """A p-value. One too small for a float is shown as a bound, never as 0."""
    return "<1e-300" if p < 1e-300 else number(p, 4)


def record(**fields: Any) -> Record:
    """A dict that is ready for JSON, which has no NaN and no infinity."""
    return {
        key: None if isinstance(value, float) and not isfinite(value) else value
        for key, value in fields.items()
    }


def records(**columns: Iterable[Any]) -> list[Record]:
    """Columns as one record per row."""
    return [record(**dict(zip(columns, row))) for row in zip(*columns.values())]


def literal(value: Any) -> str:
    """A category's level as Python source that can only ever be a value."""
    if isinstance(value, str):
        return "u" + ascii(value)
    return repr(int(value) if value == int(value) else float(value))


def visible(text: str) -> str:
    """Text with line breaks and other control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _paragraphs(blocks: Iterable[str], more: Iterable[str]) -> str:
    return "\n\n".join(filter(None, [*blocks, *more]))


def _wrap(lines: Iterable[str]) -> str:
    return "\n".join(map(_wrap_line, map(visible, lines)))


def _wrap_line(line: str) -> str:
    if len(line) <= WIDTH:
        return line
    import textwrap  # slow to load, and seldom needed

    return textwrap.fill(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _text_table(table: Table) -> Iterator[str]:
    """The table, in several blocks if its columns do not fit side by side."""
    names, *columns = ([visible(cell) for cell in column] for column in zip(*table))
    indent = min(max(map(_width, names)), _NAME_WIDTH)
    widths = [max(map(_width, column)) + 2 for column in columns]
    while columns:
        count = max(1, sum(indent + end <= WIDTH for end in accumulate(widths)))
        if count == len(columns) - 1 > 1:
            count -= 1  # leave no column on its own
        cells = (map(_to_right, c, repeat(w)) for c, w in zip(columns[:count], widths))
        lines = zip((_fold(name, indent) for name in names), *cells)
        yield "\n".join("".join(line).rstrip() for line in lines)
        del columns[:count], widths[:count]


def _fold(name: str, width: int) -> str:
    starts = range(0, len(name) or 1, _NAME_WIDTH)
    *first, last = (name[i : i + _NAME_WIDTH] for i in starts)
    return "\n".join([*first, last + " " * (width - _width(last))])


def _to_right(cell: str, width: int) -> str:
    return " " * (width - _width(cell)) + cell


def _width(text: str) -> int:
    """The columns that text fills: the bar of x̄ takes none, and 東 takes two."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$^#!@]|:(?=//)", r"\\\g<0>", visible(text))


def _latex(text: str) -> str:
    from pylinreg.support.latex import latex  # a plain fit starts faster without it

    return latex(visible(text))


def _html(text: str) -> str:
    from html import escape  # slow to load

    return escape(visible(text), quote=False)


def _html_row(tag: str, row: Sequence[str]) -> str:
    cells = (
        f'<{tag} style="text-align: {"right" if j else "left"}">{_html(cell)}</{tag}>'
        for j, cell in enumerate(row)
    )
    return f"<tr>{''.join(cells)}</tr>"
