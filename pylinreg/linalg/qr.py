"""The QR factorisation, by mirrors.

Elimination shears space, and a shear can magnify rounding errors. A reflection
cannot: it keeps every length and every angle. Householder's idea is to reach a
triangle with reflections alone.

A mirror through the origin is described by the unit vector v at right angles to it.
The part of x along v is (v @ x) v, and reflecting x turns that part around:

    x  ->  x - 2 (v @ x) v

The mirror half way between x and the first axis lays x on that axis, so that all its
other entries become 0. Do that to the first column of A, then to the second from its
second entry down, and so on. What is left is a triangle R. The mirrors, multiplied
together, are a matrix Q whose columns have length 1 and are at right angles, and

    A = Q R

Lengths need square roots, so this chapter works in floats.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import copysign
from typing import Any

from pylinreg.linalg.matrix import Matrix
from pylinreg.linalg.vector import Vector
from pylinreg.support.errors import ShapeError
from pylinreg.support.exact import floats
from pylinreg.support.values import check_numbers


def mirror(x: Vector, k: int = 0) -> Vector:
    """The mirror that clears x below entry k, and leaves the entries above k alone.

    Two mirrors would do, one for each end of the axis. We take the far end, because
    the near one subtracts nearly equal numbers when x is close to the axis already.

    >>> x = Vector([3.0, 4.0])
    >>> [round(entry, 10) + 0 for entry in reflect(x, mirror(x))]
    [-5.0, 0.0]
    """
    tail = x[k:]
    v = Vector([0.0] * k + [tail[0] + copysign(tail.norm(), tail[0]), *tail[1:]])
    return v / (v.norm() or 1.0)  # a column of zeros needs no mirror


def reflect(x: Vector, *mirrors: Vector) -> Vector:
    """The image of x in each mirror in turn.

    >>> reflect(Vector([3, 4]), Vector([1, 0]))
    Vector([-3, 4])
    """
    for v in mirrors:
        x = x - 2 * (v @ x) * v
    return x


def householder(columns: Iterable[Vector]) -> tuple[list[Vector], Matrix]:
    """The mirrors that make these columns a triangle, and the triangle R.

    >>> mirrors, R = householder([Vector([0.0, 2.0]), Vector([1.0, 1.0])])
    >>> [[round(entry, 10) for entry in row] for row in R]
    [[-2.0, -1.0], [0.0, 1.0]]
    """
    mirrors: list[Vector] = []
    tops = []
    for k, column in enumerate(columns):
        column = reflect(column, *mirrors)
        mirrors.append(mirror(column, k))
        tops.append(reflect(column, mirrors[k])[: k + 1])
    return mirrors, Matrix([*top, *[0.0] * (len(tops) - len(top))] for top in tops).T


def qr(A: Any) -> tuple[Matrix, Matrix]:
    """Q, of A's shape, and the square triangle R, with A = Q @ R.

    >>> Q, R = qr([[3, 1], [4, 2], [0, 2]])
    >>> [[round(entry, 10) + 0 for entry in row] for row in Q @ R]
    [[3.0, 1.0], [4.0, 2.0], [0.0, 2.0]]
    >>> [[round(entry, 10) + 0 for entry in row] for row in Q.T @ Q]
    [[1.0, 0.0], [0.0, 1.0]]
    """
    A = Matrix(A)
    n, p = A.shape
    if n < p:
        raise ShapeError(f"QR needs at least as many rows as columns, not {A.shape}")
    columns = (check_numbers(c, f"column {j}") for j, c in enumerate(A.columns, 1))
    mirrors, R = householder(Vector(floats(column)) for column in columns)
    axes = (Vector(float(i == k) for i in range(n)) for k in range(p))
    Q = Matrix(reflect(axis, *mirrors[k::-1]) for k, axis in enumerate(axes)).T
    return Q, R
