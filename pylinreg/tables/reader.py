"""Reading a CSV file, as people and spreadsheets really save it.

The file passes once through three steps, a chunk at a time, so that it may be
a pipe or larger than memory. Its first lines give the layout, by which the rest
is cut into columns of text (layout.py). Each column is converted as a whole
(cells.py). Lastly we check that no row is the total of the others (totals.py).

Where a file could mean two things we stop, and name the option that settles it.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import IO, Any, Union

from pylinreg.support.errors import CsvError
from pylinreg.tables.cells import QUOTED_NA, Converter, tidy
from pylinreg.tables.layout import SAMPLE_LINES, batches, find_layout
from pylinreg.tables.totals import TotalsGuard

CHUNK_CELLS = 50_000
MAX_LINE_LENGTH = 10_000_000

Source = Union[str, "os.PathLike[str]", IO[str], IO[bytes]]


class Table(dict[str, list[Any]]):
    """Columns by name. `lines` holds the line of the file that each row starts on.

    >>> table = read_csv(io.StringIO("x\\n1\\n\\n2\\n"))
    >>> table, table.lines
    ({'x': [1, 2]}, [2, 4])
    """

    lines: Sequence[int] = ()


def match_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant: exact, or else alike but for case and padding.

    >>> match_name("price", ["Area", "Price "])
    'Price '
    >>> match_name("ph", ["pH", "PH"]) is None
    True
    """
    names = list(names)
    if name in names:
        return name
    key = tidy(str(name)).casefold()
    alike = {other for other in names if tidy(str(other)).casefold() == key}
    return alike.pop() if len(alike) == 1 else None


def read_csv(
    source: Source,
    *,
    columns: Iterable[str] | Callable[[list[str]], Iterable[str]] | None = None,
    text: Iterable[str] = (),
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    exact: bool = False,
) -> Table:
    """Read a path, an open file, or "-" for standard input, into columns.

    `columns` names the columns to read, or is a function that picks them from the
    file's names. `text` names columns to keep as text. `separator`, `decimal` and
    `header` are worked out unless given. `exact` gives Decimal in place of float.

    >>> read_csv(io.StringIO("town;area;rent\\nUlm;50,5;700\\nHof;;1.250\\n"))
    {'town': ['Ulm', 'Hof'], 'area': [50.5, None], 'rent': [700, 1250]}
    """
    chunks = read_chunks(
        source,
        columns=columns,
        text=text,
        separator=separator,
        decimal=decimal,
        header=header,
        encoding=encoding,
        exact=exact,
    )
    return join_chunks(chunks)


def join_chunks(chunks: Iterable[Table]) -> Table:
    """The chunks of a file as one table.

    >>> join_chunks([Table(x=[1]), Table(x=[2.5])])
    {'x': [1.0, 2.5]}
    """
    table = Table()
    lines: list[int] = []
    for chunk in chunks:
        lines += chunk.lines
        for name, values in chunk.items():
            table.setdefault(name, []).extend(values)
    table.lines = lines
    for name, values in table.items():
        # A column may have looked whole in its first chunks, and not later.
        first = _first_type(values)
        last = _first_type(reversed(values))
        if first is not last:
            table[name] = [None if x is None else last(x) for x in values]
    return table


def _first_type(values: Iterable[Any]) -> Any:
    return next((type(value) for value in values if value is not None), None)


def read_chunks(
    source: Source,
    *,
    columns: Iterable[str] | Callable[[list[str]], Iterable[str]] | None = None,
    text: Iterable[str] = (),
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    exact: bool = False,
) -> Iterator[Table]:
    """Read as read_csv does, in tables of about 50,000 cells and constant memory.

    An error may come after the last chunk, so trust a result only at the end.

    >>> file = io.StringIO("x,y\\n" + "1,2\\n" * 60_000)
    >>> [len(chunk["x"]) for chunk in read_chunks(file)]
    [25000, 25000, 10000]
    """
    _check_options(separator, decimal, header)
    with closing(_blocks(source, encoding)) as blocks:
        lines = chain.from_iterable(io.StringIO(block, newline="") for block in blocks)
        sample = list(islice(lines, SAMPLE_LINES))
        layout = find_layout(sample, separator, header)
        names = [name for name in layout.names if name is not None]
        wanted = _choose(columns(names[:]) if callable(columns) else columns, names)
        as_text = _look_up("text", text, names) | {""}
        converter = Converter(
            layout.separator, decimal, as_text, layout.quotes_text, exact
        )
        guard = TotalsGuard([name in as_text - {""} for name in layout.names])
        data = chain(sample[layout.skip :], lines)
        for cells, numbers in batches(data, layout, CHUNK_CELLS):
            named = {
                name: c for name, c in zip(layout.names, cells) if name is not None
            }
            chosen = {name: named.pop(name) for name in wanted}
            others = (named[name] for name in named if name not in as_text)
            table = Table(converter.convert(chosen, numbers, others))
            table.lines = numbers
            guard.add(cells, numbers, {name: table[name] for name in converter.numeric})
            yield table
        guard.finish()


def _check_options(separator: object, decimal: object, header: object) -> None:
    if separator is not None and not (
        isinstance(separator, str) and re.fullmatch(r'[^\w"\r\n\0]', separator)
    ):
        raise CsvError(f'separator={separator!r} must be one character, such as ";"')
    if decimal not in (None, ".", ","):
        raise CsvError(f'decimal={decimal!r} must be decimal="." or decimal=","')
    if header is not None and not isinstance(header, bool):
        raise CsvError(f"header={header!r} must be header=True or header=False")


def _look_up(option: str, asked: Iterable[str], names: list[str]) -> set[str]:
    """The file's own spellings of the names given in an option."""
    if isinstance(asked, str) or not isinstance(asked, Iterable):
        asked = [asked]
    found, known = set(), set(names)
    for name in asked:
        match = name if str(name) in known else match_name(name, names)
        if match is None:
            shown = ", ".join(map(repr, names[:20])) + ", ..." * (len(names) > 20)
            raise CsvError(f"{option}= asks for {name!r}, but the columns are {shown}")
        found.add(str(match))
    return found


def _choose(columns: Iterable[str] | None, names: list[str]) -> list[str]:
    """The wanted names, in the file's order. Each must belong to just one column."""
    asked = set(names) if columns is None else _look_up("columns", columns, names)
    wanted = [name for name in names if name in asked]
    if len(wanted) > len(asked):
        ordered = sorted(wanted)
        twice = next(a for a, b in zip(ordered, ordered[1:]) if a == b)
        raise CsvError(f"two columns are called {twice!r}; rename one in the header")
    return wanted


def _open(source: Any, encoding: str, stack: ExitStack) -> Any:
    """A text file. We close what we open, and leave the caller's file open."""
    if isinstance(source, str) and source == "-":
        source = getattr(sys.stdin, "buffer", sys.stdin)
    if isinstance(source, (str, os.PathLike)):
        source = open(source, "rb")  # noqa: SIM115
        stack.callback(source.close)  # enter_context would import inspect, slowly
    if not hasattr(source, "read"):
        raise OSError('give a path, an open file, or "-" for standard input')
    if isinstance(source.read(0), str):
        return source
    try:
        "".encode(encoding)  # a wrapper that fails to start would close the file
    except (LookupError, TypeError):
        raise CsvError(
            f'encoding={encoding!r} is not known; try encoding="utf-8" or '
            'encoding="cp1252"'
        ) from None
    file = io.TextIOWrapper(source, encoding, newline="")
    stack.callback(lambda: file.closed or file.detach())
    return file


def _blocks(source: Source, encoding: str) -> Generator[str, None, None]:
    """The text of a file, in blocks of whole lines."""
    label = getattr(source, "name", None) if hasattr(source, "read") else source
    named = isinstance(label, (str, os.PathLike))
    label = repr(str(label)[:200]) if named else "the input"
    try:
        with ExitStack() as stack:
            file = _open(source, encoding, stack)
            encoding = getattr(file, "encoding", None) or encoding
            while block := file.read(65_536):
                block += file.readline(MAX_LINE_LENGTH)
                if len(block) > MAX_LINE_LENGTH:
                    raise OSError(f"a line has about {MAX_LINE_LENGTH:,} characters")
                if "\0" in block or block.startswith("ï»¿"):
                    raise UnicodeError  # UTF-16 read as UTF-8, or UTF-8 as cp1252
                yield _prepare_quotes(block.lstrip("\ufeff"))
    except CsvError:
        raise
    except UnicodeError:
        raise CsvError(
            f"{label} is not {encoding} text; pass encoding= with the one it was "
            'saved in, such as encoding="cp1252" or encoding="utf-16". If it is a '
            "workbook (.xlsx), save it as CSV first"
        ) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CsvError(f"cannot read {label}: {reason}") from None


def _prepare_quotes(block: str) -> str:
    """Drop padding after closing quotes, which csv refuses, and tag a quoted NA."""
    if '"' not in block:
        return block
    if '" ' in block:
        block = re.sub(r'("[^"]*")(?: +(?=[,;|\t\r\n]|\Z))?', r"\1", block)
    return re.sub(r'"NA"(?!")', f'"{QUOTED_NA}"', block)
