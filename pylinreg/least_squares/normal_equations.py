"""Many predictors: the normal equations, how floats spoil them, and QR.

With several predictors, each row of X is one case and the predictions are X w. An
intercept is just one more column, all ones. Setting each derivative of the SSE to 0,
as for the line, says that the residuals y - X w are at right angles (*normal*) to
every column:

    Xᵀ (y - X w) = 0,   that is,   XᵀX w = Xᵀy

These are the normal equations: p equations for the p coefficients, whatever the number
of rows n. Their solution is written w = (XᵀX)⁻¹Xᵀy, where ⁻¹ stands for `inverse`. On
paper that is the end of the story.

Floats keep 16 digits. When columns are nearly alike, as the years 2018 to 2024 are
nearly a constant, the answer depends on their small differences. If those start in
the 5th digit of X, they start in the 10th digit of XᵀX, because XᵀX multiplies the
columns together: squaring doubles the loss.

QR avoids the squaring. It writes X = Q R, where the columns of Q have length 1 and are
at right angles, and R is a triangle. The equations become R w = Qᵀy. That loses half
as many digits, and it is what most statistics programs do. The next chapter loses none,
so use `ols` for real work, and these two to see why.
"""

from __future__ import annotations

from math import sqrt
from typing import Any

from pylinreg.linalg.elimination import back_substitute, solve
from pylinreg.linalg.matrix import Matrix
from pylinreg.linalg.qr import householder, reflect
from pylinreg.linalg.vector import Vector
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.exact import floats
from pylinreg.support.inputs import check_data
from pylinreg.support.values import counted


def solve_normal_equations(
    X: Any, y: Any, *, weights: Any = None, intercept: bool = True
) -> tuple[float, ...]:
    """The coefficients from XᵀX w = Xᵀy, in floats.

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> [round(w, 10) for w in solve_normal_equations(x, y)]
    [1.4, 1.0]

    These three points lie on a line of slope 2. Far from 0, the method gets not even
    the second digit right, and gives no warning:

    >>> far = [30_000_001, 30_000_002, 30_000_004]
    >>> round(solve_normal_equations(far, [2, 4, 8])[1], 3)
    1.867
    """
    Xt, y = _float_problem(X, y, weights, intercept)
    return tuple(solve(Xt @ Xt.T, Xt @ y))


def solve_by_qr(
    X: Any, y: Any, *, weights: Any = None, intercept: bool = True
) -> tuple[float, ...]:
    """The coefficients from R w = Qᵀy, in floats.

    Where the normal equations kept one digit, this keeps about eight of the sixteen:

    >>> far = [30_000_001, 30_000_002, 30_000_004]
    >>> slope = solve_by_qr(far, [2, 4, 8])[1]
    >>> round(slope, 6), slope == 2
    (2.0, False)
    """
    Xt, y = _float_problem(X, y, weights, intercept)
    mirrors, R = householder(Xt.rows)
    for k, column in enumerate(Xt.rows):
        if abs(R[k, k]) <= 1e-15 * sqrt(len(y)) * column.norm():
            raise SingularError(
                f"in floats, the column of coefficient {k + 1} is a combination of "
                "those before it; ols() will fit it, or name the columns"
            )
    return tuple(back_substitute(R, reflect(y, *mirrors)))


def _float_problem(
    X: Any, y: Any, weights: Any, intercept: bool
) -> tuple[Matrix, Vector]:
    """Xᵀ and y. Scaling a row by √weight scales its squared residual by the weight."""
    data = check_data(X, y, weights=weights, intercept=intercept)
    columns = data.X.exact_columns()
    check_enough_rows(len(data.y), len(columns))
    scale = 1.0 if data.weights is None else Vector(map(sqrt, floats(data.weights)))
    Xt = Matrix(Vector(column.floats()) * scale for column in columns)
    return Xt, Vector(floats(data.y)) * scale


def check_enough_rows(rows: int, coefficients: int) -> None:
    """Each row is one equation, so fewer rows than unknowns cannot settle them.

    >>> check_enough_rows(2, coefficients=2)
    """
    if rows < coefficients:
        raise InputError(
            f"{counted(rows, 'row')} cannot settle "
            f"{counted(coefficients, 'coefficient')}; add rows, use fewer columns, "
            "or use ridge() or lasso()"
        )
