"""The eigenvalues of a symmetric matrix.

A symmetric matrix stretches space along some directions that are at right angles to
each other. Along each, A v = λ v, and the factors λ, of any sign, are its
*eigenvalues*. For us they will describe the bowl of the loss: the largest is its
steepest curvature, which limits the size of a step downhill, and the smallest is its
flattest, which sets how long the walk takes.

We find them by counting. Sylvester's law of inertia, which we take on trust, says that
A = L D Lᵀ has as many negative eigenvalues as D has negative pivots. Subtracting t from
the diagonal lowers every eigenvalue by t, so the pivots of that matrix tell how many
eigenvalues of A lie below t. Halving an interval again and again then traps any one of
them.

Each count is cheap if A has entries only on and next to its diagonal. Mirrors applied
to both its rows and its columns bring it to that form, and change no eigenvalue.
"""

from __future__ import annotations

from collections.abc import Iterator

from pylinreg.book.matrix import Matrix
from pylinreg.book.qr import mirror, reflect
from pylinreg.book.vector import Vector


def tridiagonal(A: Matrix) -> Iterator[tuple[float, float]]:
    """A's band: each diagonal entry and the one to its left, once the rest are 0.

    Clear the first row and column past their second entry, and repeat on the rest.

    >>> band = tridiagonal(Matrix([[2, 3, 4], [3, 1, 0], [4, 0, 1]]))
    >>> [(round(diagonal, 10), round(left, 10) + 0) for diagonal, left in band]
    [(2, 0.0), (1.0, -5.0), (1.0, 0.0)]
    """
    yield A[0, 0], 0.0
    while len(A) > 1:
        edge, A = Vector(A[0, 1:]), A[1:, 1:]
        v = [mirror(edge)]
        A = Matrix(reflect(column, v) for column in A.columns)
        A = Matrix(reflect(column, v) for column in A.columns)  # these were the rows
        yield A[0, 0], reflect(edge, v)[0]


def count_below(band: list[tuple[float, float]], t: float) -> int:
    """How many eigenvalues lie below t: the negative pivots of A - t I.

    Each is diagonal - t - left² / the one before. [[2, 1], [1, 2]] has 1 and 3:

    >>> [count_below([(2, 0), (2, 1)], t) for t in (0.5, 1.5, 3.5)]
    [0, 1, 2]
    """
    count, pivot = 0, 1.0
    for diagonal, left in band:
        pivot = (diagonal - t - left * left / pivot) or 1e-30  # never divide by 0
        count += pivot < 0
    return count


def bisect(band: list[tuple[float, float]], k: int) -> float:
    """The eigenvalue that has k others below it, if A has no entry larger than 1.

    >>> round(bisect([(0.5, 0), (0.5, 0.25)], 1), 10)
    0.75
    """
    low, high = -1.0, 1.0
    while high <= len(band):  # n entries up to 1 stretch by at most n
        low, high = 2 * low, 2 * high
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (low, middle) if count_below(band, middle) > k else (middle, high)
    return low


def eigenvalues(A: Matrix) -> Vector:
    """All the eigenvalues, smallest first, each to about 15 digits of the largest.

    This matrix triples the direction (1, 1), and leaves (1, -1) as it is:

    >>> [round(value, 10) for value in eigenvalues(Matrix([[2, 1], [1, 2]]))]
    [1.0, 3.0]
    """
    scale = max(max(map(abs, row)) for row in A)
    band = list(tridiagonal(A / (scale or 1.0)))
    return Vector([bisect(band, k) * scale + 0.0 for k in range(len(A))])
