"""A table of data, as a dict of columns that a notebook shows briefly."""

from __future__ import annotations

from typing import Any

from pylinreg.support.report import Report
from pylinreg.support.values import counted

_ROWS, _COLUMNS = 5, 12  # shown


class Columns(dict[str, list[Any]]):
    """A plain dict in every other way."""

    def _repr_html_(self) -> str:
        rows, names = max(map(len, self.values()), default=0), list(self)[:_COLUMNS]
        first = zip(*(self[name][:_ROWS] for name in names))
        cells = [["" if x is None else str(x) for x in row] for row in first]
        title = f"{counted(rows, 'row')} and {counted(len(self), 'column')}"
        cut = ", of which these are the first" * (rows > _ROWS or len(self) > _COLUMNS)
        return Report(title + cut, [[list(map(str, names)), *cells]]).html()
