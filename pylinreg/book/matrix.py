"""Matrices: tables of numbers, which multiply vectors.

Stack the rows of a data set and you have the matrix X. Then X w, or `X @ w`, takes the
dot product of every row with the coefficients w, which makes all the predictions:

    | 1  2 |   | 10 |     | 1*10 + 2*1 |     | 12 |
    | 1  3 | @ |  1 |  =  | 1*10 + 3*1 |  =  | 13 |

The product of two matrices, A B, holds in its row i and column j the dot product of row
i of A with column j of B.

The *transpose* Xᵀ, or `X.T`, turns columns into rows. So Xᵀy takes the dot product of
every *column* with a vector y, and XᵀX holds the dot product of every column with every
column. Those two are all that a fit will need.

A vector counts as one column, so aᵀb is a·b. Writing out the sums shows two more rules:
(A B) C = A (B C), and (A B)ᵀ = BᵀAᵀ.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pylinreg.book.vector import Number, Vector, dot, is_number
from pylinreg.support.errors import InputError, ShapeError


class Matrix:
    """A table of numbers, given as its rows.

    >>> X = Matrix([[1, 2], [1, 3], [1, 4]])
    >>> X @ Vector([10, 1])
    Vector([12, 13, 14])
    >>> X.T @ X
    Matrix([[3,  9],
            [9, 29]])
    >>> X[2, 1], X[0], X[:, 1]  # an entry, a row and a column
    (4, Vector([1, 2]), Vector([2, 3, 4]))
    """

    def __init__(self, rows: Iterable[Iterable[Number]]) -> None:
        self._rows = tuple([r if type(r) is Vector else Vector(r) for r in rows])
        if not self._rows or not self._rows[0]:
            raise ShapeError("a matrix needs at least one row and one column")
        first = self._rows[0]
        for i, row in enumerate(self._rows, 1):
            if len(row) != len(first):
                raise ShapeError(
                    f"row 1 has shape {first.shape} but row {i} has {row.shape}; "
                    "the rows of a matrix must be equally long"
                )

    @property
    def rows(self) -> tuple[Vector, ...]:
        """The rows, from top to bottom.

        >>> Matrix([[1, 2], [3, 4]]).rows
        (Vector([1, 2]), Vector([3, 4]))
        """
        return self._rows

    @property
    def columns(self) -> tuple[Vector, ...]:
        """The columns, from left to right.

        >>> Matrix([[1, 2], [3, 4]]).columns
        (Vector([1, 3]), Vector([2, 4]))
        """
        return tuple([Vector(column) for column in zip(*self.rows)])

    @property
    def shape(self) -> tuple[int, int]:
        """How many rows there are, and how many columns: n and p, for X.

        >>> Matrix([[1, 2, 3], [4, 5, 6]]).shape
        (2, 3)
        """
        return len(self.rows), len(self.rows[0])

    @property
    def T(self) -> Matrix:
        """The transpose, whose rows are our columns.

        >>> Matrix([[1, 2]]).T
        Matrix([[1],
                [2]])
        """
        return Matrix(self.columns)

    def diagonal(self) -> Vector:
        """The entries from the top left corner down to the right.

        >>> Matrix([[1, 2], [3, 4]]).diagonal()
        Vector([1, 4])
        """
        return Vector([self.rows[i][i] for i in range(min(self.shape))])

    @staticmethod
    def identity(size: int) -> Matrix:
        """I, the matrix that changes nothing: ones on its diagonal, and zeros off it.

        >>> Matrix.identity(2) @ Vector([7, 8])
        Vector([7, 8])
        """
        return Matrix([[int(i == j) for j in range(size)] for i in range(size)])

    @staticmethod
    def symmetric(lower: Sequence[Sequence[Number]]) -> Matrix:
        """A matrix that equals its transpose, as XᵀX does, from its lower half.

        >>> Matrix.symmetric([[1], [2, 3]])
        Matrix([[1, 2],
                [2, 3]])
        """
        return Matrix(
            list(row) + [below[k] for below in lower[k + 1 :]]
            for k, row in enumerate(lower)
        )

    def __matmul__(self, other: Any) -> Any:
        other = _operand(other)
        _check(self.shape[1] == len(other), "multiply", self, other)
        if isinstance(other, Vector):
            return Vector([dot(row, other) for row in self.rows])
        columns = other.columns
        return Matrix([dot(row, column) for column in columns] for row in self.rows)

    def __rmatmul__(self, other: Any) -> Any:
        other = _operand(other)
        _check(other.shape[-1] == len(self), "multiply", other, self)
        return self.T @ other if isinstance(other, Vector) else other @ self

    def __add__(self, other: Any) -> Matrix:
        other = _operand(other)
        _check(self.shape == other.shape, "add", self, other)
        return Matrix(a + b for a, b in zip(self, other))

    def __sub__(self, other: Any) -> Matrix:
        other = _operand(other)
        _check(self.shape == other.shape, "subtract", self, other)
        return Matrix(a - b for a, b in zip(self, other))

    def __mul__(self, number: Number) -> Matrix:
        if not is_number(number):
            raise InputError("* scales a matrix by a number; for a product, use @")
        return Matrix(row * number for row in self.rows)

    def __truediv__(self, number: Number) -> Matrix:
        if not is_number(number):
            raise InputError("/ divides a matrix by a number; to undo one, use solve")
        return Matrix(row / number for row in self.rows)

    def __neg__(self) -> Matrix:
        return Matrix(-row for row in self.rows)

    __rmul__ = __mul__
    __array_priority__ = 1.0

    # The rest lets Python index, loop over, compare and print a matrix.

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            part = self.rows[index]
            return Matrix(part) if isinstance(index, slice) else part
        i, j = index
        if not isinstance(i, slice):
            return self.rows[i][j]
        parts = [row[j] for row in self.rows[i]]
        return Matrix(parts) if isinstance(j, slice) else Vector(parts)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self.rows)

    def __repr__(self) -> str:
        widths = [max(len(repr(x)) for x in column) for column in self.columns]
        lines = [
            ", ".join(" " * (w - len(repr(x))) + repr(x) for x, w in zip(row, widths))
            for row in self.rows
        ]
        return "Matrix([[" + "],\n        [".join(lines) + "]])"


def _operand(value: Any) -> Any:
    """Let a plain list stand for a vector, and a list of lists for a matrix."""
    if isinstance(value, (Vector, Matrix)):
        return value
    if is_number(value):
        raise InputError(f"this needs a vector or a matrix, not the number {value}")
    parts = list(value)
    return Vector(parts) if all(map(is_number, parts)) else Matrix(parts)


def _check(fits: bool, verb: str, left: Any, right: Any) -> None:
    if not fits:
        rule = "the left needs as many columns as the right has rows"
        raise ShapeError(
            f"cannot {verb} shapes {left.shape} and {right.shape}: "
            + (rule if verb == "multiply" else "they must be equal")
        )
