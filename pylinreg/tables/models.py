"""Fitting a formula to a table: a thin layer over (X, y).

A formula only says how to build X and y. Once they are built, everything in the
book applies, descent and likelihood included.
"""

from __future__ import annotations

from collections.abc import Iterable

from pylinreg.exact.columns import ExactColumn
from pylinreg.fitting.fit import Fit
from pylinreg.support.design import Column, Design, Response
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import (
    Collinear,
    DataTable,
    Missing,
    Numbers,
    Scalar,
    Values,
)
from pylinreg.support.values import check_positive, is_collection
from pylinreg.tables.builder import Builder
from pylinreg.tables.streams import sum_frames


def lm(
    formula: str,
    data: DataTable,
    *,
    weights: str | Numbers | None = None,
    where: str | None = None,
    labels: str | Values | None = None,
    sigma: Scalar | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> Fit:
    """Fit a linear model to a dict of columns, a list of dicts or a data frame.

    `weights` is a column's name, arithmetic such as "1/sd^2", or a weight for each row.
    `where` is a condition that selects rows, and `labels` the column that names them.
    A known `sigma` gives a likelihood fit. The rest is as in `ols`.

    >>> table = {"size": [1, 2, 1, 2], "shop": list("AABB"), "price": [3, 5, 4, 6]}
    >>> fit = lm("price ~ size + shop", table)
    >>> dict(zip(fit.names, fit.coefficients))
    {'(Intercept)': 1.0, 'size': 2.0, 'shop[B]': 1.0}
    >>> fit.predict([{"shop": "B", "size": 10}])
    (22.0,)
    >>> lm("price ~ size", table, where="shop == 'B'").rows
    (3, 4)
    """
    builder = Builder(formula, weights, where, labels, missing, groups=True)
    rows = builder.whole(data)
    if builder.group is not None:
        from pylinreg.fitting.absorbed import fit_groups  # seldom needed

        return _with_sigma(fit_groups(rows.exact(), collinear), sigma)
    return _with_sigma(Fit.from_data(rows, collinear), sigma)


def design(
    formula: str,
    data: DataTable,
    *,
    where: str | None = None,
    labels: str | Values | None = None,
    missing: Missing = "raise",
) -> tuple[Design, Column]:
    """A formula's X and y, for any fitting function. With no left side, y is empty.

    >>> from pylinreg import batch_descent
    >>> X, y = design("y ~ log(x)", {"x": [1, 10, 100], "y": [0, 1, 2]})
    >>> round(batch_descent(X, y).predict({"x": [1000]})[0], 5)
    3.0
    """
    X, y, _ = Builder(formula, None, where, labels, missing, response=False).whole(data)
    shown = y.floats() if isinstance(y, ExactColumn) and y.rounded else y
    response = Response.of(shown, X)
    response.column = y
    return X, response if y else ()


def stream_lm(
    formula: str,
    chunks: Iterable[DataTable],
    *,
    weights: str | None = None,
    where: str | None = None,
    labels: str | None = None,
    sigma: Scalar | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> Fit:
    """`lm` for a table that comes in pieces, such as those of `read_chunks`.

    The result has the same bits as that of `lm`, but no per-row values. Memory stays
    constant, unless `center` or `scale` must see all the rows. A level may come late:

    >>> pieces = [{"g": ["b", "b"], "y": [5, 7]}, {"g": ["a"], "y": [1]}]
    >>> stream_lm("y ~ g", pieces).coefficients
    (1.0, 5.0)
    """
    for what, value in {"weights": weights, "labels": labels}.items():
        if not isinstance(value, (str, type(None))):
            raise InputError(f"in a stream, {what} must be the name of a column")
    if not is_collection(chunks):
        raise InputError("chunks must be a series of tables, such as read_chunks(path)")
    builder = Builder(formula, weights, where, labels, missing)
    return _with_sigma(Fit.from_moments(sum_frames(builder, chunks), collinear), sigma)


def _with_sigma(fit: Fit, sigma: Scalar | None) -> Fit:
    if sigma is None:
        return fit
    from pylinreg.fitting.likelihood import fit_constant  # seldom needed

    return fit_constant(fit, "closed", check_positive(sigma, "sigma"))
