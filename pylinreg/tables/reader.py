"""Reading a CSV file, as people and spreadsheets really save it.

The file passes once, a chunk at a time, through layout.py, cells.py and totals.py, so
it may be a pipe or larger than memory. Where it could mean two things we stop, and
name the option that settles it.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from types import MappingProxyType
from typing import IO, Any, Literal, Union

from pylinreg.support.errors import CsvError
from pylinreg.support.kinds import Names
from pylinreg.support.progress import progress
from pylinreg.support.table import Columns
from pylinreg.support.values import call, check_flag, is_collection, listing
from pylinreg.tables.cells import QUOTED, QUOTED_MARK, Chosen, Converter, tidy
from pylinreg.tables.layout import SAMPLE_LINES, batches, find_layout
from pylinreg.tables.totals import TotalsGuard

CHUNK_CELLS = 50_000
MAX_LINE_LENGTH = 10_000_000

Source = Union[str, "os.PathLike[str]", IO[str], IO[bytes]]
Wanted = Union[Names, Callable[[list[str]], Names]]


class Table(Columns):
    """Columns by name. `lines` holds the line of the file that each row starts on."""

    lines: Sequence[int] = ()
    texts: Chosen = MappingProxyType({})  # cells as written; NUL may join several
    mark: str | None = None  # the decimal mark, if known; "" if either may be expected


Chunk = tuple[Table, Chosen, Converter]


def match_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant: exact, or alike but for case and padding."""
    names = list(names)
    if name in names:
        return name
    key = tidy(str(name)).casefold()
    alike = {other for other in names if tidy(str(other)).casefold() == key}
    return alike.pop() if len(alike) == 1 else None


def read_csv(
    source: Source,
    *,
    columns: Wanted | None = None,
    text: Names = (),
    na: Names = (),
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    exact: bool = False,
) -> Table:
    """Read a path, an open file, or "-" for standard input, into columns.

    `columns` names the columns to read, or is a function that picks them from the
    file's names. `text` names columns to keep as text, and `na` more marks for a
    missing value. `separator`, `decimal` and `header` are worked out unless given.
    `exact` gives Decimal in place of float.

    >>> read_csv(io.StringIO("town;area;rent\\nUlm;50,5;700\\nHof;?;1.250\\n"), na="?")
    {'town': ['Ulm', 'Hof'], 'area': [50.5, None], 'rent': [700, 1250]}
    """
    options = columns, text, na, separator, decimal, header, encoding, exact
    return join_chunks(scan(source, *options))


def read_chunks(
    source: Source,
    *,
    columns: Wanted | None = None,
    text: Names = (),
    na: Names = (),
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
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
    options = columns, text, na, separator, decimal, header, encoding, exact
    return (table for table, _, _ in scan(source, *options))


def scan(
    source: Source,
    columns: Wanted | None,
    text: Names,
    na: Names,
    separator: str | None,
    decimal: str | None,
    header: bool | None,
    encoding: str,
    exact: bool,
    usual_mark: str | None = None,
) -> Iterator[Chunk]:
    """Each chunk, with its cells as text and the converter that read them."""
    _check_options(separator, decimal, header)
    exact = check_flag(exact, "exact")
    na = {tidy(str(mark)) for mark in _several(na)}
    with closing(_blocks(source, encoding)) as blocks:
        lines = chain.from_iterable(io.StringIO(b, newline="") for b in blocks)
        sample = list(islice(lines, SAMPLE_LINES))
        layout = find_layout(sample, separator, header, na)
        names = [name for name in layout.names if name is not None]
        wanted = _choose(columns, names)
        text = _look_up("text", text, names)
        converter = Converter(layout.separator, layout.quotes_text, exact)
        converter.mark, converter.usual_mark = decimal, usual_mark
        converter.text, converter.na = text, na
        guard = TotalsGuard(layout.names, converter)
        data = batches(chain(sample[layout.skip :], lines), layout, CHUNK_CELLS)
        for cells, numbers, last in progress(data, "row", size=lambda b: len(b[1])):
            named = dict(zip(layout.names, cells))
            chosen = {name: named.pop(name) for name in wanted}
            others = (named[name] for name in named if name and name not in text)
            table = Table(converter.convert(chosen, numbers, others))
            table.lines, table.texts = list(numbers), chosen
            table.mark = converter.mark or ("" if layout.separator == ";" else None)
            guard.add(cells, numbers, table)
            if last:  # or a model might trip over the totals, and say less
                guard.finish()
            yield table, chosen, converter
        guard.finish()


def join_chunks(chunks: Iterable[Chunk]) -> Table:
    """One table. Unless a column was all of one kind of number, it is judged anew."""
    table = Table()
    lines: list[int] = []
    texts: dict[str, list[str]] = {}
    kinds: dict[str, set[object]] = {}
    for chunk, cells, converter in chunks:
        lines += chunk.lines
        table.mark = chunk.mark
        for name, values in chunk.items():
            if table.setdefault(name, values) is not values:
                table[name] += values
            texts.setdefault(name, []).append("\0".join(cells[name]))
            kinds.setdefault(name, set()).add((type(values), converter.kinds.get(name)))
    for name, parts in texts.items():
        if len(parts) > 1 and kinds[name] not in ({(list, int)}, {(list, float)}):
            converter.kinds.pop(name, None)
            table |= converter.convert({name: "\0".join(parts).split("\0")}, lines, ())
    table.lines, table.texts = lines, texts
    return table


def _several(values: Any) -> Any:
    return values if is_collection(values) else [values]


def _check_options(separator: object, decimal: object, header: object) -> None:
    if separator is not None and not (
        isinstance(separator, str) and re.fullmatch(r'[^\w"\r\n\0]', separator)
    ):
        raise CsvError(f'separator={separator!r} must be one character, such as ";"')
    if decimal is not None and str(decimal) not in (".", ","):
        raise CsvError(f'decimal={decimal!r} must be decimal="." or decimal=","')
    if header is not None and not isinstance(header, bool):
        raise CsvError(f"header={header!r} must be header=True or header=False")


def _look_up(option: str, asked: Names, names: list[str]) -> set[str]:
    """The file's own spellings of the names given in an option."""
    found, known = set(), set(names)
    for name in _several(asked):
        match = name if str(name) in known else match_name(str(name), names)
        if match is None:
            shown = listing(map(repr, names), most=20)
            raise CsvError(f"{option}= asks for {name!r}, but the columns are {shown}")
        found.add(str(match))
    return found


def _choose(columns: Wanted | None, names: list[str]) -> list[str]:
    """The wanted names, in the file's order. Each must belong to just one column."""
    if callable(columns):
        columns = call(columns, "columns= must take the list of names", names[:])
    asked = set(names) if columns is None else _look_up("columns", columns, names)
    wanted = [name for name in names if name in asked]
    for name in (name for name, count in Counter(wanted).items() if count > 1):
        raise CsvError(f"two columns are called {name!r}; rename one in the header")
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
        raise CsvError(f'encoding={encoding!r} is unknown; try "cp1252"') from None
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
                if '" ' in block:  # csv refuses padding after a closing quote
                    block = re.sub(r'("[^"]*")(?: +(?=[,;|\t\r\n]|\Z))?', r"\1", block)
                if '"' in block:
                    block = re.sub(QUOTED_MARK, rf'"\1{QUOTED}"', block)
                yield block.lstrip("\ufeff")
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
