"""Least squares by mirrors: the QR factorisation.

XᵀX multiplies the columns together, which doubles the digits that floats lose. QR works
on X itself, and it is what most statistics programs do.

It uses reflections, which keep every length and so cannot magnify rounding. A mirror
through the origin is described by the vector v of length 1 at right angles to it. The
part of x along v is (v·x) v, since the rest has a dot product of 0 with v. Reflecting x
turns that part around:

    x  ->  x - 2 (v·x) v

The mirror half way between x and the first axis lays x on that axis, so that all its
other entries become 0. Householder's method does that to the first column of X, then to
the second from its second entry down, and so on. What is left is a triangle R above
rows of zeros. Undoing the mirrors turns R back into X = Q R, where the columns of Q
have length 1 and are at right angles.

Reflect y in the same mirrors, and its top p entries become Qᵀy. The residuals keep
their length. Now w can only affect their top p entries, and the best it can do is to
make those 0:

    R w = Qᵀy

When the residuals are small, this loses half as many digits as the normal equations.
When they are large and the columns nearly collinear, it can lose just as many.
"""

from __future__ import annotations

from math import copysign, sqrt

from pylinreg.book.elimination import back_substitute, rounding
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import sse
from pylinreg.book.standard_errors import covariance, noise_variance, standard_errors
from pylinreg.book.vector import Vector
from pylinreg.support.errors import ShapeError, SingularError


def mirror(x: Vector, k: int = 0) -> Vector:
    """The mirror that clears x below entry k, and leaves the entries above k alone.

    Its v runs from x's image on the axis to x. Two mirrors would do, one for each end
    of the axis. We take the far end, because the near one subtracts nearly equal
    numbers when x is close to the axis already.

    >>> x = Vector([3.0, 4.0])
    >>> [round(entry, 10) + 0 for entry in reflect(x, [mirror(x)])]  # + 0: no -0.0
    [-5.0, 0.0]
    """
    length = Vector(x[k:]).norm()
    v = Vector([0.0] * k + [x[k] + copysign(length, x[k])] + list(x[k + 1 :]))
    return v / (v.norm() or 1.0)  # a column of zeros needs no mirror


def reflect(x: Vector, mirrors: list[Vector]) -> Vector:
    """The image of x in each mirror in turn.

    >>> reflect(Vector([3, 4]), [Vector([1, 0])])
    Vector([-3, 4])
    """
    for v in mirrors:
        x = x - 2 * (v @ x) * v
    return x


def householder(X: Matrix) -> tuple[list[Vector], Matrix]:
    """The mirrors that make X a triangle, and the triangle R.

    >>> mirrors, R = householder(Matrix([[0.0, 1.0], [2.0, 1.0]]))
    >>> [[round(entry, 10) for entry in row] for row in R]
    [[-2.0, -1.0], [0.0, 1.0]]
    """
    n, p = X.shape
    if n < p:
        raise ShapeError(f"QR needs at least as many rows as columns, not {X.shape}")
    mirrors: list[Vector] = []
    columns = []  # of R
    for k, column in enumerate(X.columns):
        column = reflect(column, mirrors)
        mirrors.append(mirror(column, k))
        top = reflect(column, mirrors[k:])[: k + 1]
        columns.append(list(top) + [0.0] * (p - 1 - k))
    return mirrors, Matrix(columns).T


def qr(X: Matrix) -> tuple[Matrix, Matrix]:
    """Q and R. The mirrors in reverse order turn the first p axes into Q's columns.

    >>> Q, R = qr(Matrix([[3, 1], [4, 2], [0, 2]]))
    >>> [[round(entry, 10) + 0 for entry in row] for row in Q @ R]
    [[3.0, 1.0], [4.0, 2.0], [0.0, 2.0]]
    """
    n, p = X.shape
    mirrors, R = householder(X)
    axes = [Vector([float(i == k) for i in range(n)]) for k in range(p)]
    return Matrix(reflect(axis, mirrors[::-1]) for axis in axes).T, R


def solve_by_qr(X: Matrix, y: Vector) -> Vector:
    """The w that solves R w = Qᵀy.

    These points lie on a line of slope 2. So far from 0, the normal equations in floats
    get one digit of it right, and QR about eight:

    >>> X = Matrix([[1, 30_000_001], [1, 30_000_002], [1, 30_000_004]])
    >>> round(solve_by_qr(X, Vector([2, 4, 8]))[1], 6)
    2.0
    """
    X, y = Matrix(X), Vector(y)
    mirrors, R = householder(X)
    for k, column in enumerate(X.columns):
        # R[k, k] is the length of what the earlier columns cannot make of this one.
        if abs(R[k, k]) <= 5 * rounding(1.0) * sqrt(len(y)) * column.norm():
            raise SingularError(
                f"in floats, the column of coefficient {k + 1} is a combination of "
                "those before it; remove it, or measure it from its mean"
            )
    return back_substitute(R, reflect(y, mirrors))


def errors_by_qr(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The standard errors of the fit w, without ever forming XᵀX.

    QᵀQ = I, so XᵀX = RᵀR, and its inverse is R⁻¹ times the transpose of R⁻¹.

    >>> X, y = Matrix([[1, x] for x in (1, 2, 3, 4, 5)]), Vector([2, 4, 5, 4, 7])
    >>> [round(error, 4) for error in errors_by_qr(X, y, solve_by_qr(X, y))]
    [1.0832, 0.3266]
    """
    X, y = Matrix(X), Vector(y)
    (n, p), (_, R) = X.shape, householder(X)
    if n == p:
        raise ShapeError("standard errors need more rows than coefficients")
    undo = Matrix(back_substitute(R, axis) for axis in Matrix.identity(p)).T
    s2 = noise_variance(sse(X, y, w), n - p)
    return standard_errors(covariance(undo @ undo.T, s2).diagonal())
