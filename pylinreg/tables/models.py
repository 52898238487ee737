"""Fitting a formula to a table: a thin layer over (X, y).

A formula only says how to build X and y. Once they are built, everything in the
earlier chapters applies, descent and likelihood included.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, cast

from pylinreg.book.matrix import Matrix
from pylinreg.exact.moments import Moments
from pylinreg.fitting.fit import Fit
from pylinreg.support.design import Column, Design, Encoder
from pylinreg.support.errors import FormulaError, InputError
from pylinreg.support.inputs import Data, check_some_rows
from pylinreg.tables.arithmetic import Calculator
from pylinreg.tables.coding import FormulaEncoder
from pylinreg.tables.formula import Formula
from pylinreg.tables.frame import Frame, as_table, sorted_levels


def lm(
    formula: str,
    data: Any,
    *,
    weights: Any = None,
    missing: str = "raise",
    collinear: str = "raise",
) -> Fit:
    """Fit a linear model to a dict of columns, a list of dicts or a DataFrame.

    `weights` is a column's name, or a weight for each row. The rest is as in `ols`.

    >>> table = {"size": [1, 2, 1, 2], "shop": list("AABB"), "price": [3, 5, 4, 6]}
    >>> fit = lm("price ~ size + shop", table)
    >>> dict(zip(fit.names, fit.coefficients))
    {'(Intercept)': 1.0, 'size': 2.0, 'shop[B]': 1.0}
    >>> fit.predict([{"shop": "B", "size": 10}])
    (22.0,)
    """
    return Fit.from_data(model_data(formula, data, weights, missing), collinear)


def design(formula: str, data: Any, *, missing: str = "raise") -> tuple[Design, Column]:
    """A formula's X and y, for any fitting function. With no left side, y is empty.

    >>> from pylinreg import batch_descent
    >>> X, y = design("y ~ log(x)", {"x": [1, 10, 100], "y": [0, 1, 2]})
    >>> round(batch_descent(X, y).predict({"x": [1000]})[0], 5)
    3.0
    """
    X, y, _ = _Builder(formula, None, missing, response=False).whole(data)
    return X, y


def model_data(formula: str, data: Any, weights: Any, missing: str) -> Data:
    """The checked X, y and weights that `lm` fits.

    >>> model_data("y ~ x", {"x": [1, 2], "y": [3, 4], "w": [0, 5]}, "w", "raise").y
    (4,)
    """
    return _Builder(formula, weights, missing).whole(data)


def stream_lm(
    formula: str,
    chunks: Iterable[Any],
    *,
    weights: str | None = None,
    missing: str = "raise",
    collinear: str = "raise",
) -> Fit:
    """`lm` for a table that comes in pieces, such as those of `read_chunks`.

    Only one piece is in memory at a time. The result has the same bits as that of
    `lm`, but no per-row values. A level may turn up late:

    >>> pieces = [{"g": ["b", "b"], "y": [5, 7]}, {"g": ["a"], "y": [1]}]
    >>> stream_lm("y ~ g", pieces).coefficients
    (1.0, 5.0)
    """
    if not isinstance(weights, (str, type(None))):
        raise InputError("in a stream, weights must be the name of a column")
    builder = _Builder(formula, weights, missing)
    total = None
    waiting = None
    dropped = 0
    for frame in map(builder.read, chunks):
        dropped += frame.dropped
        if frame.rows and waiting:  # the references are not known yet: keep all levels
            total = _add(
                total, builder.data(waiting, builder.encoder(every_level=True))
            )
        waiting = frame if frame.rows else waiting
    check_some_rows(builder.rows, builder.given)
    total = _add(total, builder.data(cast(Frame, waiting), builder.encoder()))
    return Fit.from_moments(total.copy_with(dropped=dropped), collinear)


def _add(total: Moments | None, data: Data) -> Moments:
    part = Moments(data)
    return part if total is None else _rearranged(total, part.encoder) + part


def _rearranged(moments: Moments, encoder: Encoder) -> Moments:
    """The sums for other columns, matched by name. A new level was 0 until now."""
    if moments.encoder.names == encoder.names:
        return moments.copy_with(encoder=encoder)
    old = {name: k for k, name in enumerate(moments.encoder.names, 1)}
    places = [0, *map(old.get, encoder.names), -1]
    rows = [None if i is None else list(moments.matrix[i]) for i in places]
    matrix = Matrix(
        [Fraction(0) if row is None or j is None else row[j] for j in places]
        for row in rows
    )
    rounded = tuple(k is not None and moments.rounded[k] for k in places)
    return moments.copy_with(matrix=matrix, rounded=rounded, encoder=encoder)


class _Builder:
    """Reads tables for one formula, and remembers the levels that they have shown."""

    def __init__(
        self, text: str, weights: Any, missing: str, response: bool = True
    ) -> None:
        self.text = text
        self.weights = weights
        self.missing = missing
        self.needs_response = response
        self.rows = 0
        self.given = 0
        self.seen: dict[str, set[Any]] | None = None

    def read(self, data: Any) -> Frame:
        table = as_table(data)
        if not hasattr(self, "formula"):
            self.formula = Formula(self.text, table)
            self.forced, self.optional = self.formula.category_names()
            if self.needs_response and not self.formula.response:
                raise FormulaError('name the response before the ~, as in "y ~ x"')
        frame = Frame(
            table,
            self.formula.needs(),
            forced=self.forced if self.seen is None else self.seen,
            optional=self.optional if self.seen is None else (),
            weights=self.weights,
            missing=self.missing,
            first_row=self.given + 1,
        )
        self.rows = self.rows + len(frame.rows)
        self.given = self.given + frame.given
        if frame.rows:
            seen = self.seen or {
                name: set() for name in frame.columns if name in frame.categories
            }
            self.seen = {name: seen[name].union(frame.columns[name]) for name in seen}
        return frame

    def encoder(self, every_level: bool = False) -> FormulaEncoder:
        seen = (self.seen or {}).items()
        if every_level:  # more rows are to come, so only the limits apply as yet
            levels = {
                n: sorted_levels(n, v, self.rows, True, final=False) for n, v in seen
            }
        else:
            levels = {
                n: sorted_levels(n, v, self.rows, n in self.forced) for n, v in seen
            }
        return FormulaEncoder(self.formula, levels, every_level)

    def data(self, frame: Frame, encoder: FormulaEncoder) -> Data:
        response = self.formula.response
        calculator = Calculator(frame.columns, len(frame.rows), frame.place)
        y = calculator.value(response) if response else ()
        return Data(encoder.design(frame), y, frame.weights)

    def whole(self, data: Any) -> Data:
        frame = self.read(data)
        check_some_rows(self.rows, self.given)
        return self.data(frame, self.encoder())
