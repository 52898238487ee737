"""Results as text, Markdown, LaTeX or HTML.

A result describes itself once, as a `Report` made of plain strings, and each style
escapes those strings in its own way. So a column called <b>R&D is only ever text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from math import isfinite, isnan, log10
from typing import Any, NamedTuple

from pylinreg.support.frozen import Frozen
from pylinreg.support.values import check_choice

WIDTH = 80
_NAME_WIDTH = 40  # a longer name runs over several lines
Table = Sequence[Sequence[str]]  # the header, then the rows
Record = dict[str, Any]


class Report(NamedTuple):
    """A title, tables, lines of facts, and notes.

    >>> print(Report("Fruit", [[["kind", "n"], ["fig", "12"]]], notes=["Ripe."]).text())
    Fruit
    <BLANKLINE>
    kind   n
    fig   12
    <BLANKLINE>
    Note: Ripe.
    """

    title: str
    tables: Sequence[Table] = ()
    facts: Sequence[str] = ()
    notes: Sequence[str] = ()

    def _lines(self) -> list[str]:
        return [*self.facts, *(f"Note: {note}" for note in self.notes)]

    def text(self) -> str:
        """Plain text within 80 columns."""
        lines = self._lines()
        facts = lines[: len(self.facts)]
        notes = lines[len(self.facts) :]
        tables = [block for table in self.tables for block in _text_table(table)]
        blocks = [_wrap([self.title]), *tables, _wrap(facts), _wrap(notes)]
        return "\n\n".join(filter(None, blocks))

    def markdown(self) -> str:
        """Markdown, with tables as GitHub and Jupyter write them."""
        blocks = [f"**{_markdown(self.title)}**"]
        for table in self.tables:
            rows = [list(map(_markdown, row)) for row in table]
            rows.insert(1, [":--"] + ["--:"] * (len(table[0]) - 1))
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        blocks.append("\n".join(f"- {_markdown(line)}" for line in self._lines()))
        return "\n\n".join(filter(None, blocks))

    def latex(self) -> str:
        """A LaTeX fragment that needs no package."""
        blocks = [rf"\noindent\textbf{{{_latex(self.title)}}}"]
        for table in self.tables:
            header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in table)
            begin = rf"\noindent\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}"
            body = [r"\hline", header, r"\hline", *rows, r"\hline"]
            blocks.append("\n".join([begin, *body, r"\end{tabular}"]))
        return "\n\n".join(blocks + [rf"\noindent {_latex(x)}" for x in self._lines()])

    def html(self) -> str:
        """An HTML fragment. Its classes keep notebooks from reading $ as a formula."""
        from xml.etree.ElementTree import Element, SubElement, tostring  # slow to load

        root = Element("div", {"class": "pylinreg tex2jax_ignore mathjax_ignore"})
        SubElement(SubElement(root, "p"), "strong").text = visible(self.title)
        for table in self.tables:
            element = SubElement(root, "table")
            for i, row in enumerate(table):
                line = SubElement(element, "tr")
                for j, cell in enumerate(row):
                    style = f"text-align: {'right' if j else 'left'}"
                    tag = "td" if i else "th"
                    SubElement(line, tag, style=style).text = visible(cell)
        for fact in self._lines():
            SubElement(root, "div").text = visible(fact)
        return tostring(root, encoding="unicode", method="html")


STYLES = ("text", "markdown", "latex", "html")


class Result(Frozen):
    """A parent class for results that print themselves.

    >>> class Answer(Result):
    ...     def _report(self):
    ...         return Report("R&D")
    >>> print(Answer().summary("latex"))
    \\noindent\\textbf{R\\&D}
    """

    def _report(self) -> Report:
        raise NotImplementedError

    def summary(self, style: str = "text") -> str:
        """What `print` shows, as "text", "markdown", "latex" or "html"."""
        return str(getattr(self._report(), check_choice(style, "style", STYLES))())

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary("html")


def number(value: float, digits: int = 6) -> str:
    """A number with at least so many significant digits, whatever its scale.

    >>> number(1234.5678), number(1.2345678e-30), number(float("nan"))
    ('1234.57', '1.23457e-30', 'NaN')
    """
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:.0f}"  # shorter than with an exponent
    return "NaN" if isnan(value) else f"{value + 0.0:.{digits}g}"


def number_beside(value: float, margin: float, digits: int = 6) -> str:
    """A number with enough digits to show a change as small as `margin`.

    >>> number_beside(1_700_000_000.237, margin=0.5), number_beside(2 / 3, margin=0.5)
    ('1700000000.2', '0.666667')
    """
    if value and margin > 0 and isfinite(value) and isfinite(margin):
        digits = max(digits, min(15, int(log10(abs(value)) - log10(margin)) + 2))
    return number(value, digits)


def probability(p: float) -> str:
    """A p-value. One too small for a float is shown as a bound, never as 0.

    >>> probability(0.05491252), probability(0.0)
    ('0.05491', '<1e-300')
    """
    return "<1e-300" if p < 1e-300 else number(p, 4)


def record(**fields: Any) -> Record:
    """A dict that is ready for JSON, which has no NaN and no infinity.

    >>> record(t=float("nan"), n=3)
    {'t': None, 'n': 3}
    """
    return {
        key: None if isinstance(value, float) and not isfinite(value) else value
        for key, value in fields.items()
    }


def records(**columns: Iterable[Any]) -> list[Record]:
    """Columns as one record per row.

    >>> records(x=[1, 2], y=[5, 6])
    [{'x': 1, 'y': 5}, {'x': 2, 'y': 6}]
    """
    return [record(**dict(zip(columns, row))) for row in zip(*columns.values())]


def literal(value: Any) -> str:
    r"""A category's level as Python source that can only ever be a value.

    >>> print(literal("it's\n"), literal(2))
    u"it's\n" 2
    """
    if isinstance(value, str):
        return "u" + ascii(value)
    return repr(int(value) if value == int(value) else float(value))


def visible(text: str) -> str:
    r"""Text with line breaks and other control characters spelled out.

    >>> print(visible("two\nlines"))
    two\nlines
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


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
    indent = min(max(map(len, names)), _NAME_WIDTH)
    widths = [max(map(len, column)) + 2 for column in columns]
    while columns:
        count = max(1, sum(indent + end <= WIDTH for end in accumulate(widths)))
        if count == len(columns) - 1 > 1:
            count -= 1  # leave no column on its own
        cells = (map(str.rjust, c, repeat(w)) for c, w in zip(columns[:count], widths))
        lines = zip((_fold(name, indent) for name in names), *cells)
        yield "\n".join("".join(line).rstrip() for line in lines)
        del columns[:count], widths[:count]


def _fold(name: str, width: int) -> str:
    starts = range(0, len(name) or 1, width or 1)
    *first, last = (name[i : i + width] for i in starts)
    return "\n".join([*first, last.ljust(width)])


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$^#!@]|:(?=//)", r"\\\g<0>", visible(text))


_LATEX = str.maketrans(
    {
        **{c: "\\" + c for c in "&%$#_{}"},
        **{c: "{" + c + "}" for c in "[]*"},  # after \\ these would be its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def _latex(text: str) -> str:
    return visible(text).translate(_LATEX)
