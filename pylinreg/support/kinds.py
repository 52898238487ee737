"""Names for what the public functions take, for editors and type checkers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, Optional, Protocol, SupportsFloat, Union


class Array(Protocol):
    """An array, column or data frame of numpy, pandas, polars or Arrow."""

    def __array__(self) -> object: ...


Scalar = SupportsFloat  # an int, float, bool, Fraction, Decimal or numpy scalar
Numbers = Union[Iterable[Optional[Scalar]], Array]  # a column; None is a missing value
Values = Union[Iterable[object], Array]  # a column that may hold text
Rows = Union[Iterable[Numbers], Array]
DataTable = Union[Mapping[str, Values], Iterable[Mapping[str, object]], Array]
Predictors = Union[Numbers, Rows, DataTable]  # an X
NewRows = Union[Predictors, Mapping[str, object]]  # the same, or one row by name
Names = Union[str, Iterable[str]]

Missing = Literal["raise", "drop"]
Collinear = Literal["raise", "drop"]
Style = Literal["text", "markdown", "latex", "html"]
