"""Ridge and lasso: curing overfitting by charging for large coefficients.

An overfitted model has large coefficients that nearly cancel. So add their size to
the loss, at a price λ called the *penalty*:

    ridge:  SSE / 2n + λ/2 Σ wⱼ²          lasso:  SSE / 2n + λ Σ |wⱼ|

The columns are standardised first, so that one price is fair to all, and y is measured
from its mean, so that there is no intercept to charge for. Write G for XᵀX / n and c
for Xᵀy / n. The gradient of SSE / 2n is then G w - c. Ridge's charge adds λ w to it,
and setting the sum to 0 gives

    (G + λ I) w = c

which has a solution even with collinear columns, or more columns than rows.

The lasso's |w| has a corner at 0, where a coefficient can come to rest: the lasso
*selects* columns. There is no formula for all the coefficients, but there is for one,
with the others held still. The derivative for wⱼ is

    Gⱼⱼ wⱼ - pull ± λ,    where pull = cⱼ - Σ Gⱼₖ wₖ over every k but j

and ± is the sign of wⱼ. The data pull on wⱼ, and λ acts as friction. If |pull| ≤ λ, the
loss rises on both sides of 0. Otherwise the derivative is 0 at

    wⱼ = (the pull moved toward 0 by λ) / Gⱼⱼ

Neither method gives p-values. Both pull the estimates toward 0 on purpose, by an
amount that depends on the unknown truth, so an interval around an estimate would not
cover as promised. Judge these models, and choose λ, by cross-validation instead.
"""

from __future__ import annotations

from pylinreg.book.elimination import Elimination
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Number, Vector, dot


def ridge_coefficients(G: Matrix, c: Vector, penalty: Number) -> Vector:
    """The w that solves (G + λ I) w = c. With unrelated columns, ridge only divides:

    >>> ridge_coefficients(Matrix.identity(2), Vector([6, 1]), penalty=1)
    Vector([3.0, 0.5])

    Two copies of one column, which least squares refuses, share its effect equally:

    >>> ridge_coefficients(Matrix([[1, 1], [1, 1]]), Vector([6, 6]), penalty=1)
    Vector([2.0, 2.0])

    With more columns than rows, the library first shrinks this to a smaller system.
    """
    return Vector(Elimination(G + penalty * Matrix.identity(len(G))).solve(c))


def soft_threshold(pull: Number, penalty: Number) -> Number:
    """The pull moved toward 0 by the penalty, but not past it.

    >>> [soft_threshold(pull, penalty=2) for pull in (-5, -1, 1, 5)]
    [-3, 0, 0, 3]
    """
    return pull - max(-penalty, min(pull, penalty))


def coordinate_sweep(G: Matrix, c: Vector, w: Vector, penalty: Number) -> Vector:
    """Move each coefficient in turn to its best value under the lasso.

    With unrelated columns one sweep is enough, and the weak column drops out:

    >>> coordinate_sweep(Matrix.identity(2), Vector([6, 1]), Vector([0, 0]), penalty=2)
    Vector([4.0, 0.0])

    Otherwise each move changes the pull on the others. *Coordinate descent* sweeps
    until nothing moves, which here is at (2, 2):

    >>> G, c, w = Matrix([[1, 0.5], [0.5, 1]]), Vector([4, 4]), Vector([0, 0])
    >>> for sweep in range(3):
    ...     w = coordinate_sweep(G, c, w, penalty=1)
    ...     print(w)
    Vector([3.0, 1.5])
    Vector([2.25, 1.875])
    Vector([2.0625, 1.96875])

    With similar columns that takes ages. So between sweeps the library jumps ahead: if
    no sign changes, the coefficients that are not 0 end where G w = c - λ signs.
    """
    new = list(w)
    for j, row in enumerate(G):
        pull = c[j] - dot(row, new) + row[j] * new[j]
        new[j] = soft_threshold(pull, penalty) / row[j]
    return Vector(new)
