"""Names for what the public functions take, for editors and type checkers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, Optional, Protocol, SupportsFloat, Union


class Array(Protocol):
    """An array, column or data frame of numpy, pandas, polars or Arrow."""

    def __array__(self) -> object: ...


class NamedRow(Protocol):
    """A namedtuple."""

    def _asdict(self) -> Mapping[str, object]: ...


Scalar = SupportsFloat  # an int, float, bool, Fraction, Decimal or numpy scalar
Numbers = Union[Iterable[Optional[Scalar]], Array]  # a column; None is a missing value
Values = Union[Iterable[object], Array]  # a column that may hold text
Rows = Union[Iterable[Numbers], Array]
Named = Mapping[str, object]  # to a checker, columns of ints and of text are `object`
DataTable = Union[Named, Iterable[Union[Named, NamedRow]], Array]
Predictors = Union[Numbers, Rows, DataTable]  # an X
NewRows = Union[Values, Scalar]  # the same, a column of levels, or just one row
Names = Union[str, Iterable[str]]

Missing = Literal["raise", "drop"]
Collinear = Literal["raise", "drop"]
Style = Literal["text", "markdown", "latex", "html"]
