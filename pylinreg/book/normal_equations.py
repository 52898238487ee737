"""Many predictors: the normal equations.

Each of the n rows of X is now one case, and each of its p columns one *predictor*. With
a coefficient per column, the predictions are X w, and the residuals r = y - X w. An
intercept is just the coefficient of one more column, all ones.

Raising wⱼ by 1 lowers each residual rᵢ by xᵢⱼ, which is X[i, j]. So the SSE, Σ rᵢ², has
the derivative -2 Σ rᵢ xᵢⱼ, which is -2 times the dot product of r with column j. At the
best w that is 0 for every j: the residuals are at right angles, or *normal*, to every
column.

    Xᵀ(y - X w) = 0,    that is,    XᵀX w = Xᵀy

These are the *normal equations*: p equations for the p coefficients, however many rows
there are. Their solution is written w = (XᵀX)⁻¹Xᵀy.

Picture three rows and two columns: all possible predictions X w fill a plane, and y
sticks out of it. The nearest point of the plane is the one straight below y, its shadow
or *projection*.

If one column is a combination of others, the columns are *collinear*. Many w then make
the same predictions, and XᵀX is singular.

The library solves these equations just as below in `solve_normal_equations`. For its
real work it solves them by way of the next chapter, which keeps every digit.
"""

from __future__ import annotations

from math import sqrt

from pylinreg.book.elimination import solve
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector


def with_intercept(X: Matrix) -> Matrix:
    """X with a column of ones in front.

    >>> with_intercept(Matrix([[5], [7]]))
    Matrix([[1, 5],
            [1, 7]])
    """
    return Matrix([1] + list(row) for row in X)


def residuals(X: Matrix, y: Vector, w: Vector) -> Vector:
    """r = y - X w: by how much each prediction falls short.

    >>> residuals(Matrix([[1, 1], [1, 2]]), Vector([3, 4]), Vector([1, 2]))
    Vector([0, -1])
    """
    predictions: Vector = X @ w
    return y - predictions


def sse(X: Matrix, y: Vector, w: Vector) -> Number:
    """The sum of the squared residuals.

    >>> sse(Matrix([[1, 1], [1, 2]]), Vector([3, 4]), Vector([0, 1]))  # 2² + 2²
    8
    """
    r = residuals(X, y, w)
    return r @ r


def least_squares(X: Matrix, y: Vector) -> Vector:
    """The w that solves XᵀX w = Xᵀy. With one predictor, it is the last chapter's line:

    >>> X, y = with_intercept(Matrix([[1], [2], [3]])), Vector([2, 4, 9])
    >>> w = least_squares(X, y)
    >>> w
    Vector([-2.0, 3.5])
    >>> X.T @ residuals(X, y, w)  # at right angles to both columns
    Vector([0.0, 0.0])
    """
    return solve(X.T @ X, X.T @ y)


def weighted(X: Matrix, y: Vector, weights: Vector) -> tuple[Matrix, Vector]:
    """The X and y whose plain SSE is the *weighted* one, Σ weight r².

    A row that we trust more gets a larger weight. Multiplying the row by the root of
    its weight does that, so a weighted fit needs no new method. Here the only column
    is the intercept's, and the fit is the weighted mean, (4 × 10 + 1 × 20) / 5:

    >>> least_squares(*weighted(Matrix([[1], [1]]), Vector([10, 20]), Vector([4, 1])))
    Vector([12.0])
    """
    roots = Vector(map(sqrt, weights))
    return Matrix(root * row for root, row in zip(roots, X)), roots * y
