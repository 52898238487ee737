"""The book's linear algebra, for input that is yet to be checked."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from pylinreg.book import eigenvalues as spectrum
from pylinreg.book import elimination, matrix, vector
from pylinreg.book import qr as mirrors
from pylinreg.exact.columns import floats
from pylinreg.support.errors import InputError, ShapeError, SingularError
from pylinreg.support.kinds import Numbers, Rows
from pylinreg.support.values import (
    NUMBER_TYPES,
    Number,
    as_tuple,
    check_number,
    check_numbers,
    check_whole,
)


class _Door(type):
    """A class that only checks its arguments: what it makes is of its parent's type."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.__mro__[1])


class Vector(vector.Vector, metaclass=_Door):
    """A tuple of numbers whose operators do arithmetic, entry by entry.

    >>> Vector([3, 4]) + 2 * Vector([1, -1]), Vector([3, 4]) @ Vector([1, -1])
    (Vector([5, 2]), -1)
    """

    def __new__(cls, entries: Numbers = ()) -> vector.Vector:  # type: ignore[misc]
        values: Iterable[Number] = as_tuple(entries, "a vector")
        if not NUMBER_TYPES.issuperset(map(type, values)):
            values = [check_number(x, f"entry {i}") for i, x in enumerate(values, 1)]
        return vector.Vector(values)


class Matrix(matrix.Matrix, metaclass=_Door):
    """A table of numbers, given as its rows.

    >>> Matrix([[1, 2], [1, 3]]) @ Vector([10, 1])
    Vector([12, 13])
    """

    def __new__(cls, rows: Rows) -> matrix.Matrix:  # type: ignore[misc]
        return matrix.Matrix(map(Vector, as_tuple(rows, "a matrix")))

    @staticmethod
    def identity(size: int) -> matrix.Matrix:
        """The matrix that changes nothing."""
        return matrix.Matrix.identity(check_whole(size, "size", 1))


def _square(A: Rows, symmetric: bool = False) -> matrix.Matrix:
    checked = Matrix(A)
    if checked.shape[0] != checked.shape[1]:
        raise ShapeError(f"this needs a square matrix, not the shape {checked.shape}")
    for i, (row, column) in enumerate(zip(checked.rows, checked.columns), 1):
        if not all(x == x and x not in (inf, -inf) for x in row):
            raise InputError(f"row {i} of the matrix has an infinity or a NaN")
        if symmetric and (row - column).norm() > 1e-12 * row.norm():
            raise InputError(
                f"this needs a symmetric matrix, but row {i} is not column {i}"
            )
    return checked


def solve(A: Rows, b: Numbers) -> vector.Vector:
    """The x for which A @ x equals b. Fractions give the exact answer:

    >>> from fractions import Fraction
    >>> solve(Matrix([[3, 1], [1, 2]]) * Fraction(1), [1, 1])
    Vector([Fraction(1, 5), Fraction(2, 5)])
    """
    left, right = _square(A), vector.Vector(check_numbers(b, "b"))
    if len(left) != len(right):
        raise ShapeError(
            f"cannot solve shapes {left.shape} and {right.shape}: "
            "b needs one entry per row"
        )
    return elimination.solve(left, right)


def inverse(A: Rows) -> matrix.Matrix:
    """The matrix that undoes A.

    >>> inverse([[2, 1], [4, 4]]) @ [[2, 1], [4, 4]] == Matrix.identity(2)
    True
    """
    return elimination.inverse(_square(A))


def ldl(A: Rows) -> tuple[matrix.Matrix, vector.Vector]:
    """L and the diagonal of D in A = L D Lᵀ, for a symmetric A with pivots above 0.

    >>> L, pivots = ldl([[2, 4], [4, 11]])
    >>> L[1], pivots
    (Vector([2.0, 1]), Vector([2, 3.0]))
    """
    rows, factors = _square(A, symmetric=True), elimination.Elimination()
    n = len(rows)
    for k, row in enumerate(rows):
        multiples, pivot = factors.reduce(row, row[k])
        if pivot <= 0 or pivot <= n * row[k] * elimination.rounding(pivot):
            raise SingularError(
                f"the matrix is not positive definite: pivot {k + 1} is not above 0; "
                "solve() takes any matrix that is not singular"
            )
        factors.append(multiples, pivot)
    lower = ([*row, 1, *[0] * (n - 1 - len(row))] for row in factors.rows)
    return matrix.Matrix(lower), vector.Vector(factors.pivots)


def qr(A: Rows) -> tuple[matrix.Matrix, matrix.Matrix]:
    """Q, of A's shape, and the square triangle R, with A = Q @ R. In floats.

    >>> Q, R = qr([[3, 1], [4, 2], [0, 2]])
    >>> [[round(entry, 10) + 0 for entry in row] for row in Q.T @ Q]
    [[1.0, 0.0], [0.0, 1.0]]
    """
    numbered = enumerate(Matrix(A).columns, 1)
    columns = (floats(check_numbers(c, f"column {j}")) for j, c in numbered)
    return mirrors.qr(matrix.Matrix(columns).T)


def eigenvalues(A: Rows) -> vector.Vector:
    """A symmetric matrix's eigenvalues, smallest first, to 15 digits of the largest.

    >>> [round(value, 10) for value in eigenvalues([[2, 1], [1, 2]])]
    [1.0, 3.0]
    """
    return spectrum.eigenvalues(matrix.Matrix(map(floats, _square(A, symmetric=True))))
