"""The command line's input and output: CSV in, with progress, and CSV out."""

from __future__ import annotations

import csv
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from typing import IO, Any

from pylinreg.support.values import check_choice, is_missing
from pylinreg.tables.reader import Table, read_chunks

PROGRESS_ROWS = 100_000
SAMPLE = "sample:"


def chunks_of(
    file: str,
    options: Namespace,
    columns: Callable[[list[str]], Iterable[str]],
    text: Iterable[str],
) -> Iterator[Table]:
    """A file's chosen columns, a chunk at a time, reporting progress if it is long.

    >>> options = Namespace(separator=None, decimal=None, header=None, encoding="utf-8")
    >>> [len(c["speed"]) for c in chunks_of("sample:cars", options, list, text=())]
    [50]
    """
    source: Any = file
    if file.startswith(SAMPLE):
        source = StringIO()
        write_sample(file[len(SAMPLE) :], source)
        source.seek(0)
    separator = "\t" if options.separator in ("tab", r"\t") else options.separator
    rows = 0
    for chunk in read_chunks(
        source,
        columns=columns,
        text=text,
        separator=separator,
        decimal=options.decimal,
        header=options.header and options.header == "yes",
        encoding=options.encoding,
    ):
        before, rows = rows, rows + len(chunk.lines)
        if rows // PROGRESS_ROWS > before // PROGRESS_ROWS:
            print(f"read {rows - rows % PROGRESS_ROWS:,} rows", file=sys.stderr)
        yield chunk


def write_sample(name: str, file: IO[str]) -> None:
    """Write a bundled data set as CSV.

    >>> write_sample("cars", file := StringIO())
    >>> file.getvalue().split()[:2]
    ['speed,distance', '4,2']
    """
    from pylinreg.support.datasets import TABLES  # a plain fit does not need `random`

    table = TABLES[check_choice(name, "the sample", TABLES)]()
    write_rows([list(table), *zip(*table.values())], file)


def write_rows(rows: Iterable[Sequence[Any]], file: IO[str]) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading '.

    >>> write_rows([["=1+1", -2.5, None, "a,b"]], sys.stdout)
    '=1+1,-2.5,,"a,b"
    """
    csv.writer(file, lineterminator="\n").writerows(map(_harmless, row) for row in rows)


def _harmless(value: Any) -> Any:
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").replace("\r", "\n")
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return None if is_missing(value) else value
