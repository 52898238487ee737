"""Solving A x = b by elimination.

Subtracting a multiple of one equation from another changes no solution. So use the
first equation to clear the first unknown from all the others, the second to clear
the second, and so on. The last equation then has one unknown, and the rest follow
on the way back up:

    2x +  y =  5        2x + y = 5        y = 3
    4x + 5y = 19            3y = 9        x = (5 - 3) / 2 = 1

The numbers that we divide by, 2 and 3 here, are the *pivots*. A pivot of 0 means that
some equation said nothing new: the matrix is *singular*.

Regression only meets *symmetric* matrices, which equal their own transpose. For them
elimination can be written down as A = L D Lᵀ, where Lᵀ is `L.T`. D holds the pivots,
and L the multiples that were subtracted:

    | 2   4 |     | 1  0 |   | 2  0 |   | 1  2 |
    | 4  11 |  =  | 2  1 | @ | 0  3 | @ | 0  1 |

This is Cholesky's method without its square roots, so like everything here it runs on
floats, Fractions and Decimals alike.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal, getcontext
from operator import truediv
from typing import Any

from pylinreg.linalg.matrix import Matrix, square
from pylinreg.linalg.vector import Vector, dot
from pylinreg.support.errors import ShapeError, SingularError
from pylinreg.support.values import Number, check_numbers


def solve(A: Any, b: Iterable[Number]) -> Vector:
    """The x for which A @ x equals b.

    >>> solve([[2, 1], [4, 5]], [5, 19])
    Vector([1.0, 3.0])

    Fractions give the exact answer:

    >>> from fractions import Fraction
    >>> solve(Matrix([[3, 1], [1, 2]]) * Fraction(1), [1, 1])
    Vector([Fraction(1, 5), Fraction(2, 5)])
    """
    A, b = square(A), Vector(check_numbers(b, "b"))
    if len(A) != len(b):
        raise ShapeError(
            f"cannot solve shapes {A.shape} and {b.shape}: b needs one entry per row"
        )
    return _solve_all(A, [b])[0]


def inverse(A: Any) -> Matrix:
    """The matrix that undoes A. Its columns solve A x = each column of the identity.

    >>> A = Matrix([[2, 1], [4, 4]])
    >>> inverse(A)
    Matrix([[ 1.0, -0.25],
            [-1.0,   0.5]])
    >>> inverse(A) @ A == Matrix.identity(2)
    True
    """
    A = square(A)
    return Matrix(_solve_all(A, Matrix.identity(len(A)).columns)).T


def _solve_all(A: Matrix, right_sides: Iterable[Vector]) -> list[Vector]:
    """Eliminate with the right sides attached to A, so that each step reaches them."""
    n = len(A)
    rows = [Vector([*row, *extra]) for row, extra in zip(A, zip(*right_sides))]
    sizes = [Vector(map(abs, row)) for row in A]  # of all that went into each entry
    for k in range(n):
        # Dividing by a tiny pivot would magnify rounding, so take the largest.
        best = max(range(k, n), key=lambda i: abs(rows[i][k]) / (max(sizes[i]) or 1))
        for table in (rows, sizes):
            table[k], table[best] = table[best], table[k]
        if _is_rounding(rows[k][k], n * sizes[k][k]):
            raise SingularError(
                f"the matrix is singular: column {k + 1} is a combination of the "
                "columns before it, at least within rounding"
            )
        for i in range(k + 1, n):
            multiple = rows[i][k] / rows[k][k]
            rows[i] -= multiple * rows[k]
            sizes[i] += abs(multiple) * sizes[k]
    upper = [row[:n] for row in rows]
    return [back_substitute(upper, b) for b in zip(*(row[n:] for row in rows))]


def _is_rounding(value: Number, size: Number) -> bool:
    """Whether a value could be what rounding left of 0, in sums of the given size."""
    if isinstance(value, Decimal):
        return bool(abs(value) <= Decimal(size).scaleb(1 - getcontext().prec))
    if isinstance(value, float):
        return bool(abs(value) <= size * sys.float_info.epsilon)
    return bool(value == 0)


def back_substitute(upper: Iterable[Vector], b: Iterable[Number]) -> Vector:
    """Solve a system that has only zeros below its diagonal, from the bottom up.

    >>> back_substitute(Matrix([[2, 1], [0, 3]]), [5, 9])
    Vector([1.0, 3.0])
    """
    x: list[Number] = []
    for k, (row, value) in reversed(list(enumerate(zip(upper, b)))):
        x.insert(0, (value - dot(row[k + 1 :], x)) / row[k])
    return Vector(x)


class Elimination:
    """The factors L and D of a symmetric matrix, grown one row at a time.

    Suppose that A = L D Lᵀ is known, and the matrix grows by a row `a` and a corner
    `c`. Multiplying out the larger factors shows what their new entries must be:

        L D l = a   gives l, the new row of L;
        d = c - l D l   is the new pivot.

    The caller sees the pivot before deciding to keep the row. Least squares will use
    that to notice a column that says nothing new.

    >>> factors = Elimination()
    >>> factors.append(*factors.reduce([], corner=2))
    >>> factors.reduce([4], corner=11)
    ([2.0], 3.0)
    """

    def __init__(self, rows: Iterable[Sequence[Number]] = ()) -> None:
        self.rows: list[list[Number]] = []  # L, left of its diagonal of ones
        self.columns: list[list[Number]] = []  # the same entries, by column
        self.pivots: list[Number] = []
        for k, row in enumerate(rows):
            self.append(*self.reduce(row, row[k]))

    def reduce(
        self, row: Iterable[Number], corner: Number
    ) -> tuple[list[Number], Number]:
        """The row of L and the pivot that a new row of the matrix would bring."""
        scaled: list[Number] = []  # D l
        for earlier, value in zip(self.rows, row):
            scaled.append(value - dot(earlier, scaled))
        multiples = list(map(truediv, scaled, self.pivots))
        return multiples, corner - dot(multiples, scaled)

    def append(self, multiples: list[Number], pivot: Number) -> None:
        """Keep a row that `reduce` has worked out."""
        for column, multiple in zip(self.columns, multiples):
            column.append(multiple)
        self.rows.append(multiples)
        self.columns.append([])
        self.pivots.append(pivot)

    def truncate(self, size: int) -> None:
        """Forget all but the first rows."""
        del self.rows[size:], self.columns[size:], self.pivots[size:]
        for k, column in enumerate(self.columns):
            del column[size - 1 - k :]

    def solve(self, b: Iterable[Number]) -> list[Number]:
        """The x for which A x = b."""
        return self.back(self.reduce(b, 0)[0])

    def back(self, multiples: list[Number]) -> list[Number]:
        """Solve Lᵀ x = l. With l from `reduce(a, ...)`, this x solves A x = a."""
        x: list[Number] = []
        for column, value in zip(reversed(self.columns), reversed(multiples)):
            x.insert(0, value - dot(column, x))
        return x


def ldl(A: Any) -> tuple[Matrix, Vector]:
    """L and the diagonal of D in A = L D Lᵀ, for a positive definite A.

    *Positive definite* means that x @ A @ x is above 0 for every x but 0. That is so
    exactly when all the pivots are.

    >>> L, pivots = ldl([[2, 4], [4, 11]])
    >>> L
    Matrix([[  1, 0],
            [2.0, 1]])
    >>> pivots
    Vector([2, 3.0])
    """
    A, factors = square(A, symmetric=True), Elimination()
    n = len(A)
    for k, row in enumerate(A):
        multiples, pivot = factors.reduce(row, row[k])
        if pivot < 0 or _is_rounding(pivot, n * row[k]):
            raise SingularError(
                f"the matrix is not positive definite: pivot {k + 1} is not above 0; "
                "solve() takes any matrix that is not singular"
            )
        factors.append(multiples, pivot)
    lower = Matrix([*row, 1, *[0] * (n - 1 - len(row))] for row in factors.rows)
    return lower, Vector(factors.pivots)
