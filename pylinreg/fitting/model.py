"""The parent of the results that have coefficients but no standard errors."""

from __future__ import annotations

from collections.abc import Sequence

from pylinreg.exact.columns import combine, floats
from pylinreg.support.by_name import ByName
from pylinreg.support.design import Encoder
from pylinreg.support.kinds import NewRows
from pylinreg.support.report import Record, Result, Table, number, records
from pylinreg.support.values import Number


class LinearModel(Result):
    """Coefficients that predict: the parent of results that have no standard errors."""

    names: tuple[str, ...]
    coefficients: ByName[float]
    encoder: Encoder
    notes: tuple[str, ...] = ()
    _unrounded: Sequence[Number]

    def __init__(self, encoder: Encoder, coefficients: Sequence[Number]) -> None:
        self._set(encoder=encoder, names=encoder.coefficient_names)
        self._set(coefficients=ByName(floats(coefficients), self.names))
        self._set(_unrounded=coefficients)

    def predict(self, new: NewRows) -> tuple[float, ...]:
        """A value for each new row. `new` has the form of the fitted data."""
        columns = self.encoder.encode(new).exact_columns()
        return combine(columns, self._unrounded).floats()

    def term_records(self) -> list[Record]:
        """A dict per coefficient, for json, csv or pandas."""
        return records(term=self.names, estimate=self.coefficients)

    def _table(self) -> Table:
        return [("term", "estimate"), *zip(self.names, map(number, self.coefficients))]
