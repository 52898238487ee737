"""A line that shows how far a long job has come."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2.0  # a job shorter than this shows nothing
REFRESH_SECONDS = 0.2


def progress(
    items: Iterable[T],
    unit: str,
    total: int | None = None,
    size: Callable[[T], int] | None = None,
) -> Iterable[T]:
    """The same items. If they take long and standard error is a terminal, a line
    there counts them, as in "epoch 40 of 1,000", and is cleared at the end.

    `total` is their number, if they have one. Give 0 to show none. `size` says how
    many units an item holds.
    """
    try:
        watched = sys.stderr.isatty()
    except (AttributeError, ValueError):  # there is none, or it is closed
        watched = False
    if not watched:
        return items
    return _counted(items, unit, length_hint(items) if total is None else total, size)


def _counted(
    items: Iterable[T], unit: str, total: int, size: Callable[[T], int] | None
) -> Iterator[T]:
    line, count, due = "", 0, monotonic() + QUIET_SECONDS
    try:
        for item in items:
            count += size(item) if size else 1
            if monotonic() >= due:
                line = f"{unit} {count:,}" + (f" of {total:,}" if total else "")
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
                due = monotonic() + REFRESH_SECONDS
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
