"""Solving A x = b by elimination.

Subtracting a multiple of one equation from another changes no solution. So use the
first equation to clear the first unknown from all the others, the second to clear
the second, and so on. The last equation then has one unknown, and the rest follow
on the way back up:

    2x +  y =  5        2x + y = 5        y = 3
    4x + 5y = 19            3y = 9        x = (5 - 3) / 2 = 1

Here A is [[2, 1], [4, 5]] and b is [5, 19]. The numbers that we divide by, 2 and 3
here, are the *pivots*. If no equation is left that has the next unknown in it, then
some equation repeats or contradicts the others, and there is no single solution. Such a
matrix is *singular*: one of its columns is a *combination* of the others, a sum of
multiples of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector, dot
from pylinreg.support.errors import ShapeError, SingularError


def rounding(x: Number) -> Number:
    """The share by which a number of x's kind may be off. On paper this is 0.

    >>> from fractions import Fraction
    >>> rounding(0.5), rounding(Fraction(1, 2))
    (2.220446049250313e-16, Fraction(0, 1))
    """
    one = 0 * x + 1
    return abs((one * 4 / 3 - one) * 3 - one)  # 0, unless 4 / 3 was rounded


def clear(row: Vector, pivot_row: Vector, k: int) -> tuple[Number, Vector]:
    """The multiple of the pivot's row that clears a row's entry k, and what is left.

    >>> clear(Vector([4, 5, 19]), Vector([2, 1, 5]), 0)
    (2.0, Vector([0.0, 3.0, 9.0]))
    """
    multiple = row[k] / pivot_row[k]
    return multiple, row - multiple * pivot_row


def eliminate(A: Matrix, B: Matrix) -> tuple[Matrix, Matrix]:
    """Clear A below its diagonal, and do the same to the right sides, B's columns.

    >>> eliminate(Matrix([[2, 1], [4, 5]]), Matrix([[5], [19]]))[0]
    Matrix([[  2,   1],
            [0.0, 3.0]])
    """
    n = len(A)
    if A.shape != (n, n) or len(B) != n:
        raise ShapeError(
            f"cannot solve shapes {A.shape} and {B.shape}: A must be square, with one "
            "right side for each row"
        )
    a, b = list(A), list(B)
    sizes = [Vector(map(abs, row)) for row in A]  # of all that went into each entry
    for k in range(n):
        # A tiny pivot would magnify rounding, so take the largest for its row's size.
        shares = [abs(a[i][k]) / (max(sizes[i]) or 1) for i in range(k, n)]
        best = k + shares.index(max(shares))
        for rows in (a, b, sizes):
            rows[k], rows[best] = rows[best], rows[k]
        if abs(a[k][k]) <= n * sizes[k][k] * rounding(a[k][k]):
            raise SingularError(
                f"the matrix is singular: column {k + 1} is a combination of the "
                "columns before it, at least within rounding"
            )
        for i in range(k + 1, n):
            multiple, a[i] = clear(a[i], a[k], k)
            b[i] -= multiple * b[k]
            sizes[i] += abs(multiple) * sizes[k]
    return Matrix(a), Matrix(b)


def back_substitute(upper: Matrix, b: Sequence[Number]) -> Vector:
    """Solve a system that has only zeros below its diagonal, from the bottom up.

    >>> back_substitute(Matrix([[2, 1], [0, 3]]), [5, 9])
    Vector([1.0, 3.0])
    """
    x: list[Number] = []  # the unknowns found so far, which are the last ones
    for k in reversed(range(len(upper))):
        x.insert(0, (b[k] - dot(upper[k][k + 1 :], x)) / upper[k][k])
    return Vector(x)


def solve(A: Matrix, b: Vector) -> Vector:
    """The x for which A x = b.

    >>> solve(Matrix([[2, 1], [4, 5]]), Vector([5, 19]))
    Vector([1.0, 3.0])
    """
    upper, right = eliminate(Matrix(A), Matrix([b]).T)
    return back_substitute(upper, right.columns[0])


def inverse(A: Matrix) -> Matrix:
    """A⁻¹, the matrix that undoes A. Its columns solve A x = each column of I.

    >>> A = Matrix([[2, 1], [4, 4]])
    >>> inverse(A)
    Matrix([[ 1.0, -0.25],
            [-1.0,   0.5]])
    >>> inverse(A) @ A == Matrix.identity(2)
    True
    """
    upper, right = eliminate(Matrix(A), Matrix.identity(len(A)))
    return Matrix(back_substitute(upper, b) for b in right.columns).T


class Elimination:
    """Elimination for a symmetric matrix, such as XᵀX, one row at a time.

    Keep the multiples that were subtracted in a matrix L, with ones on its diagonal.
    Adding them back rebuilds A, so A = L U, where U is what elimination left. Pull the
    pivots out of U's rows into a diagonal D. If A is symmetric, what remains is Lᵀ:

        | 2   4 |     | 1  0 |   | 2  0 |   | 1  2 |
        | 4  11 |  =  | 2  1 | @ | 0  3 | @ | 0  1 |

    Now let A grow by a row a and its mirror image, with c in the new corner. L grows
    by a row m, and D by a pivot d. The last row of L D Lᵀ must be a and c, so

        L (D m) = a,    which we solve from the top down, and    d = c - m·(D m)

    This is half the work of `solve`. It also shows us each pivot before we keep its
    row, which is how least squares will notice a column that says nothing new.

    >>> factors = Elimination([[2, 4], [4, 11]])
    >>> factors.rows, factors.pivots
    ([[], [2.0]], [2, 3.0])
    """

    def __init__(self, A: Iterable[Sequence[Number]] = ()) -> None:
        self.rows: list[list[Number]] = []  # of L, left of its diagonal of ones
        self.columns: list[list[Number]] = []  # the same entries, below the diagonal
        self.pivots: list[Number] = []
        for k, row in enumerate(A):
            self.append(*self.reduce(row, row[k]))

    def reduce(self, a: Iterable[Number], c: Number) -> tuple[list[Number], Number]:
        """The multiples m and the pivot d that a new row a, with corner c, would bring.

        >>> Elimination([[2]]).reduce([4], 11)
        ([2.0], 3.0)
        """
        Dm: list[Number] = []
        for row, value in zip(self.rows, a):
            Dm.append(value - dot(row, Dm))
        m = [x / pivot for x, pivot in zip(Dm, self.pivots)]
        return m, c - dot(m, Dm)

    def append(self, m: list[Number], d: Number) -> None:
        """Keep a row that `reduce` has worked out.

        >>> factors = Elimination([[2]])
        >>> factors.append([2.0], 3.0)
        >>> factors.pivots
        [2, 3.0]
        """
        for column, multiple in zip(self.columns, m):
            column.append(multiple)
        self.rows.append(m)
        self.columns.append([])
        self.pivots.append(d)

    def back(self, m: list[Number]) -> list[Number]:
        """Solve Lᵀx = m, from the bottom up.

        >>> Elimination([[2, 4], [4, 11]]).back([7, 3])  # x + 2y = 7, and y = 3
        [1.0, 3]
        """
        x: list[Number] = []
        for column, value in zip(reversed(self.columns), reversed(m)):
            x.insert(0, value - dot(column, x))
        return x

    def solve(self, b: Iterable[Number]) -> list[Number]:
        """The x for which A x = b: first m from L D m = b, then x from Lᵀx = m.

        >>> Elimination([[2, 4], [4, 11]]).solve([14, 37])
        [1.0, 3.0]
        """
        m, _ = self.reduce(b, 0)
        return self.back(m)
