"""The command line's input and output: CSV in, and CSV out."""

from __future__ import annotations

import csv
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from stat import S_ISREG
from typing import IO

from pylinreg.support.errors import InputError
from pylinreg.support.values import check_choice, is_missing
from pylinreg.tables.cells import is_number
from pylinreg.tables.reader import Chunk, Source, Wanted, scan


def chunks_of(
    file: str,
    options: Namespace,
    columns: Wanted,
    text: Iterable[str],
    usual_mark: str | None = None,
) -> Iterator[Chunk]:
    """A file's chosen columns, a chunk at a time."""
    source: Source = file
    if file.startswith("sample:"):
        write_sample(file.removeprefix("sample:"), source := StringIO())
        source.seek(0)
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(options.separator)
    header = options.header and options.header == "yes"
    layout = separator or options.separator, options.decimal, header, options.encoding
    return scan(source, columns, text, options.na, *layout, False, usual_mark)


def protect(inputs: Iterable[str], *outputs: str | None) -> None:
    """Refuse to write to a file that is read, or to write to one file in two ways."""
    names = [*filter(None, outputs), "-"]
    written = [*filter(None, (_identity(name, sys.stdout) for name in names))]
    if len({*written}) < len(written):
        raise InputError("two outputs would go to one file; give each its own")
    for name in inputs:
        if _identity(name, sys.stdin) in written:
            raise InputError(f"the output would overwrite {name!r}; write elsewhere")


def _identity(name: str, standard: IO[str]) -> object:
    if name != "-" and not os.path.exists(name):
        return os.path.realpath(name)
    with suppress(OSError, ValueError, AttributeError):  # it is closed, or no file
        status = os.stat(standard.fileno() if name == "-" else name)
        if S_ISREG(status.st_mode) and status.st_ino:
            return status.st_dev, status.st_ino
    return None


def write_sample(name: str, file: IO[str]) -> None:
    """Write a bundled data set as CSV."""
    from pylinreg.support.datasets import TABLES  # a plain fit does not need `random`

    table = TABLES[check_choice(name, "the sample", TABLES)]()
    write_rows([list(table), *zip(*table.values())], file)


def write_rows(rows: Iterable[Sequence[object]], file: IO[str]) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading '."""
    csv.writer(file, lineterminator="\n").writerows(map(_harmless, row) for row in rows)


def _harmless(value: object) -> object:
    if not isinstance(value, str):
        return None if is_missing(value) else value
    value = value.replace("\r\n", "\n").replace("\r", "\n")
    runs = value.lstrip().startswith(("=", "+", "-", "@")) and not is_number(value)
    return "'" + value if runs else value
