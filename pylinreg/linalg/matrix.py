"""Matrices: tables of numbers, which multiply vectors.

Stack the rows of a data set and you have the matrix X. Then `X @ w` takes the dot
product of every row with w, which makes all the predictions at once:

    | 1  2 |   | 10 |     | 1*10 + 2*1 |     | 12 |
    | 1  3 | @ |  1 |  =  | 1*10 + 3*1 |  =  | 13 |

The transpose `X.T` turns columns into rows. So `X.T @ r` takes the dot product of
every *column* with r, and `X.T @ X` holds the dot product of every column with every
other. Those two are all that least squares will need.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from operator import add, mul, sub
from typing import Any

from pylinreg.linalg.vector import Vector, unchecked
from pylinreg.support.errors import InputError, ShapeError
from pylinreg.support.frozen import Frozen
from pylinreg.support.values import Number, as_tuple, check_number, check_whole


class Matrix(Frozen):
    """A table of numbers, given as its rows.

    >>> X = Matrix([[1, 2], [1, 3], [1, 4]])
    >>> X @ Vector([10, 1])
    Vector([12, 13, 14])
    >>> X.T @ X
    Matrix([[3,  9],
            [9, 29]])
    >>> X.shape, X[2, 1], X[0], X[:, 1]
    ((3, 2), 4, Vector([1, 2]), Vector([2, 3, 4]))
    """

    rows: tuple[Vector, ...]
    shape: tuple[int, int]

    def __init__(self, rows: Iterable[Iterable[Number]]) -> None:
        rows = as_tuple(rows, "a matrix")
        vectors = tuple(row if type(row) is Vector else Vector(row) for row in rows)
        if not vectors or not vectors[0]:
            raise ShapeError("a matrix needs at least one row and one column")
        for i, row in enumerate(vectors, 1):
            if len(row) != len(vectors[0]):
                raise ShapeError(
                    f"row 1 has shape {vectors[0].shape} but row {i} has {row.shape}; "
                    "the rows of a matrix must be equally long"
                )
        self._set(rows=vectors, shape=(len(vectors), len(vectors[0])))

    @classmethod
    def identity(cls, size: int) -> Matrix:
        """The matrix that changes nothing.

        >>> Matrix.identity(2) @ Vector([7, 8])
        Vector([7, 8])
        """
        places = range(check_whole(size, "size", 1))
        return cls([int(i == j) for j in places] for i in places)

    @classmethod
    def symmetric(cls, lower: Sequence[Sequence[Number]]) -> Matrix:
        """The matrix that equals its transpose, from its rows up to the diagonal.

        >>> Matrix.symmetric([[1], [2, 3]])
        Matrix([[1, 2],
                [2, 3]])
        """
        return cls(
            [*row, *(below[k] for below in lower[k + 1 :])]
            for k, row in enumerate(lower)
        )

    @cached_property
    def columns(self) -> tuple[Vector, ...]:
        """The columns, from left to right."""
        return tuple(map(unchecked, zip(*self.rows)))

    @cached_property
    def T(self) -> Matrix:
        """The transpose, whose rows are our columns."""
        return Matrix(self.columns)

    def diagonal(self) -> Vector:
        """The entries from the top left corner down to the right."""
        return unchecked(self.rows[i][i] for i in range(min(self.shape)))

    def __matmul__(self, other: Any) -> Any:
        if type(other) is not Vector:
            other = _operand(other)
        if self.shape[1] != len(other):
            raise _mismatch(self, other)
        if type(other) is Vector:
            return unchecked([sum(map(mul, row, other)) for row in self.rows])
        return Matrix(other.T @ row for row in self.rows)

    def __rmatmul__(self, other: Any) -> Any:
        other = _operand(other)
        if other.shape[-1] != len(self):
            raise _mismatch(other, self)
        return self.T @ other if type(other) is Vector else other @ self

    def __add__(self, other: Any) -> Matrix:
        return Matrix(map(add, self.rows, self._partner(other, "add")))

    def __sub__(self, other: Any) -> Matrix:
        return Matrix(map(sub, self.rows, self._partner(other, "subtract")))

    def __mul__(self, number: Number) -> Matrix:
        if isinstance(number, Iterable):
            raise InputError("* scales a matrix by a number; for a product, use @")
        return Matrix(row * number for row in self.rows)

    def __truediv__(self, number: Number) -> Matrix:
        return Matrix(row / check_number(number, "the divisor") for row in self.rows)

    def __neg__(self) -> Matrix:
        return Matrix(-row for row in self.rows)

    __rmul__ = __mul__
    __array_priority__ = 1.0

    def _partner(self, other: Any, verb: str) -> Iterable[Vector]:
        other = _operand(other)
        if other.shape != self.shape:
            raise ShapeError(
                f"cannot {verb} shapes {self.shape} and {other.shape}: "
                "they must be equal"
            )
        return other  # type: ignore[no-any-return]

    def __getitem__(self, index: Any) -> Any:
        i, j = index if isinstance(index, tuple) else (index, slice(None))
        if not isinstance(i, slice):
            return self.rows[i][j]
        parts = [row[j] for row in self.rows[i]]
        return Matrix(parts) if isinstance(j, slice) else unchecked(parts)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.rows)

    def __eq__(self, other: object) -> bool:
        return self.rows == other.rows if isinstance(other, Matrix) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.rows)

    def __repr__(self) -> str:
        cells = [list(map(repr, row)) for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells)]
        lines = (", ".join(map(str.rjust, row, widths)) for row in cells)
        return "Matrix([[" + "],\n        [".join(lines) + "]])"


def _operand(value: Any) -> Any:
    """Let plain lists stand for vectors, and lists of lists for matrices."""
    if isinstance(value, (Matrix, Vector)):
        return value
    parts = as_tuple(value, "the other side")
    return Matrix(parts) if parts and isinstance(parts[0], Iterable) else Vector(parts)


def _mismatch(left: Any, right: Any) -> ShapeError:
    return ShapeError(
        f"cannot multiply shapes {left.shape} and {right.shape}: "
        "the left needs as many columns as the right has rows"
    )


def square(A: Any, *, symmetric: bool = False) -> Matrix:
    """A as a matrix, after checking that it is square and finite.

    A symmetric matrix equals its transpose, give or take a float's rounding.

    >>> square([[2, 1], [1, 3]], symmetric=True).shape
    (2, 2)
    """
    matrix = Matrix(A)
    if matrix.shape[0] != matrix.shape[1]:
        raise ShapeError(f"this needs a square matrix, not the shape {matrix.shape}")
    for i, (row, column) in enumerate(zip(matrix.rows, matrix.columns), 1):
        if not all(x == x and x not in (inf, -inf) for x in row):
            raise InputError(f"row {i} of the matrix has an infinity or a NaN")
        if symmetric and (row - column).norm() > 1e-12 * row.norm():
            raise InputError(
                f"this needs a symmetric matrix, but row {i} is not column {i}"
            )
    return matrix
