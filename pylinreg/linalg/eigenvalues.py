"""The eigenvalues of a symmetric matrix.

A symmetric matrix stretches space along some directions that are at right angles to
each other. The stretch factors are its *eigenvalues*. For us they will describe the
bowl of the loss: the largest is its steepest curvature, which limits the size of a
step downhill, and the smallest is its flattest, which sets how long the walk takes.

We find them by counting. Sylvester's law of inertia says that A = L D Lᵀ has as many
negative eigenvalues as D has negative pivots. Subtracting t from the diagonal lowers
every eigenvalue by t, so the pivots of that matrix tell how many eigenvalues of A lie
below t. Halving an interval again and again then traps any one of them.

Each count is cheap if A has entries only on and next to its diagonal. Mirrors applied
to both its rows and its columns bring it to that form, and change no eigenvalue.
"""

from __future__ import annotations

import sys
from typing import Any

from pylinreg.linalg.matrix import Matrix, square
from pylinreg.linalg.qr import mirror, reflect
from pylinreg.linalg.vector import Vector
from pylinreg.support.exact import floats

_Band = list[tuple[float, float]]  # each diagonal entry, and the one to its left


def eigenvalues(A: Any) -> Vector:
    """All the eigenvalues, smallest first, each to about 15 digits of the largest.

    This matrix triples the direction (1, 1), and leaves (1, -1) as it is:

    >>> [round(value, 10) for value in eigenvalues([[2, 1], [1, 2]])]
    [1.0, 3.0]
    """
    A = Matrix(map(floats, square(A, symmetric=True)))
    scale = max(max(map(abs, row)) for row in A)
    band = _tridiagonal(A / (scale or 1.0))  # so that no square overflows
    return Vector(_bisect(band, k) * scale + 0.0 for k in range(len(A)))


def _tridiagonal(A: Matrix) -> _Band:
    """Clear the first row and column past their second entry; repeat on the rest."""
    band = [(A[0, 0], 0.0)]
    while len(A) > 1:
        edge, A = A[0, 1:], A[1:, 1:]
        v = mirror(edge)
        A = Matrix(reflect(column, v) for column in A.columns)
        A = Matrix(reflect(column, v) for column in A.columns)  # these were the rows
        band.append((A[0, 0], reflect(edge, v)[0]))
    return band


def _count_below(band: _Band, t: float) -> int:
    count, pivot = 0, 1.0
    for diagonal, left in band:
        pivot = (diagonal - t - left * left / pivot) or sys.float_info.min
        count += pivot < 0
    return count


def _bisect(band: _Band, k: int) -> float:
    """The eigenvalue that has k others below it."""
    high = 2.0 ** len(band).bit_length()  # entries up to 1 stretch by at most n
    low = -high
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (low, middle) if _count_below(band, middle) > k else (middle, high)
    return low
