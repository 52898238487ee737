"""The book's three ways to the coefficients alone, for input yet to be checked."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from pylinreg.book import line, normal_equations, qr
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector, dot
from pylinreg.exact.columns import NOISE, exact, floats
from pylinreg.exact.decimals import precision, to_floats
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.support.by_name import ByName
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import check_data, check_enough_rows
from pylinreg.support.kinds import Numbers, Predictors


def fit_line(x: Predictors, y: Numbers) -> tuple[float, float]:
    """The intercept and the slope of the best line, by the closed form.

    >>> fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    (1.4, 1.0)
    """
    data = check_data(x, y)
    if len(data.X.columns) != 1:
        raise InputError("a line has one predictor; for several, use ols()")
    across, up, n = exact(data.X.columns[0]), exact(data.y), len(data.y)
    u, v = across.integers, up.integers
    squares, sum_u, sum_v = n * dot(u, u), sum(u), sum(v)
    spread = squares - sum_u**2
    if spread <= (across.rounded * NOISE) ** 2 * squares:
        raise SingularError("x is constant, so it has no slope; give two different x")
    with precision(across.bits + up.bits + 2 * n.bit_length() + 30):
        # Times n, the means are whole, so nothing is rounded before the slope.
        if n <= 40:
            a, b = line.fit_line(*(Vector([Decimal(n * k) for k in c]) for c in (u, v)))
        else:  # the same sums, without the deviations
            sums = sum_u, sum_v, spread, n * dot(u, v) - sum_u * sum_v
            a, b = line.line_from_sums(*map(Decimal, sums))
        a *= 2 * abs(a) * spread > 1  # it is a whole number over the spread
        exactly = [a / (n * up.denominator), b * across.denominator / up.denominator]
    intercept, slope = to_floats(exactly, "a coefficient")
    return intercept, slope


def solve_normal_equations(
    X: Predictors, y: Numbers, *, weights: Numbers | None = None, intercept: bool = True
) -> ByName[float]:
    """The coefficients from XᵀX w = Xᵀy, in floats, to show what floats do to them.

    These three points lie on a line of slope 2. Far from 0, the method gets not even
    the second digit right:

    >>> far = [30_000_001, 30_000_002, 30_000_004]
    >>> round(solve_normal_equations(far, [2, 4, 8])[1], 3)
    1.867
    """
    return _in_floats(normal_equations.least_squares, X, y, weights, intercept)


def solve_by_qr(
    X: Predictors, y: Numbers, *, weights: Numbers | None = None, intercept: bool = True
) -> ByName[float]:
    """The coefficients from R w = Qᵀy, in floats, as most programs find them.

    Where the normal equations kept one digit, this keeps about eight of the sixteen:

    >>> slope = solve_by_qr([30_000_001, 30_000_002, 30_000_004], [2, 4, 8])[1]
    >>> round(slope, 6), slope == 2
    (2.0, False)
    """
    return _in_floats(qr.solve_by_qr, X, y, weights, intercept)


def _in_floats(
    method: Callable[[Matrix, Vector], Vector],
    X: Predictors,
    y: Numbers,
    weights: Numbers | None,
    intercept: bool,
) -> ByName[float]:
    data = check_data(X, y, weights=weights, intercept=intercept)
    encoder, columns = data.X.encoder, list(map(floats, data.X.columns))
    check_enough_rows(len(data.y), len(encoder.coefficient_names))
    if any(exact(column).rounded > 1 for column in data.X.columns):
        Solution(Moments(data))  # float32 columns can be collinear beyond our rounding
    rows = Matrix(zip(*columns) if columns else [[1.0]] * len(data.y))
    if columns and encoder.intercept:
        rows = normal_equations.with_intercept(rows)
    problem = rows, Vector(floats(data.y))
    if data.weights is not None:
        problem = normal_equations.weighted(*problem, Vector(floats(data.weights)))
    try:
        return ByName(method(*problem), encoder.coefficient_names)
    except SingularError as error:
        constant = any(min(column) == max(column) for column in columns)
        raise SingularError(f"{error}{encoder.ones_advice * constant}") from None
