"""Why floats fail on the normal equations, and the cure.

On paper, XᵀX w = Xᵀy is the end of the story. But a float keeps only 16 digits. When
columns are nearly alike, as the years 2018 to 2024 are nearly a constant, the answer
depends on their small differences. If those start in the 5th digit of X, they start
near the 9th digit of XᵀX, because XᵀX multiplies the columns together: squaring doubles
the loss. These three points lie on a line of slope 2:

>>> from pylinreg.book.matrix import Matrix
>>> from pylinreg.book.normal_equations import least_squares, with_intercept
>>> X = with_intercept(Matrix([[30_000_001.0], [30_000_002.0], [30_000_004.0]]))
>>> round(least_squares(X, Vector([2.0, 4.0, 8.0]))[1], 3)
1.867

The damage is done wherever a sum is rounded, so the cure has two parts:

1. Make the sums with no rounding at all, in Python's integers, which never round.
2. Eliminate in numbers with digits to spare. The library's fit, `ols` (ordinary least
   squares), takes Decimals of 57 digits or more, and rounds to floats only at the end.

The rows are needed only for the first part. Give y a place as the last column, and one
table of sums holds all that least squares needs to know:

    | XᵀX  Xᵀy |
    | yᵀX  yᵀy |

Exact sums have a second gift: the order of adding no longer matters. A file too large
for memory can be summed in chunks, and the chunks' tables add up to the same table.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import frexp

from pylinreg.book.elimination import Elimination
from pylinreg.book.vector import Number, Vector, dot


def binary_places(smallest: float) -> int:
    """How often to double a column of floats, to be sure that all of it is whole.

    A float is a whole number of 53 binary digits, times a power of two. The smallest in
    a column, zeros aside, has the finest steps, so what makes it whole suits them all.
    It is like counting in cents instead of euros, and doubling a float is exact.
    0.1 is 0.8 / 2³, so it needs 53 + 3 doublings:

    >>> places = binary_places(0.1)
    >>> places, [int(x * 2**places) for x in (0.1, 0.5)]
    (56, [7205759403792794, 36028797018963968])

    The first is not quite a fifth of the second: the float 0.1 never was one tenth.
    """
    _, power = frexp(smallest)  # smallest = a number from ½ to 1, times 2**power
    return 53 - power


def table_of_sums(columns: Sequence[Sequence[int]]) -> list[list[int]]:
    """The dot product of each column with those up to itself: the table's lower half.

    >>> ones, x, y = [1, 1, 1], [1, 2, 3], [2, 4, 9]
    >>> table_of_sums([ones, x, y])  # n; then Σx and Σx²; then Σy, Σxy and Σy²
    [[3], [6, 14], [15, 37, 101]]

    Dividing each sum by the 2**places of its two columns brings back the data's units.
    (On larger data the library gets the same integers by a quicker route.)
    """
    return [[dot(a, b) for b in columns[: k + 1]] for k, a in enumerate(columns)]


def fit_from_sums(
    XtX: Elimination, Xty: Sequence[Number], yty: Number
) -> tuple[Vector, Number, list[Number]]:
    """Solve the normal equations from the table alone: w, the SSE, and the multiples m.

    With XᵀX = L D Lᵀ already eliminated, eliminate the table's last row too. That finds
    the m with L D m = Xᵀy, so Lᵀw = m gives the w with XᵀX w = Xᵀy. And the pivot that
    this row brings is the SSE. For the residuals r are at right angles to X w, so

        SSE = r·(y - X w) = r·y = yᵀy - wᵀXᵀy = yᵀy - wᵀL D m = yᵀy - m·(D m)

    >>> w, sse, m = fit_from_sums(Elimination([[3, 6], [6, 14]]), [15, 37], 101)
    >>> w, sse
    (Vector([-2.0, 3.5]), 1.5)

    Nothing here is special to y. *Every* pivot is the SSE of its column, fitted to the
    columns before it. So `ols` calls this function on each column in turn, and keeps
    its m and pivot for the next. Fitted to the ones, x has its mean, and leaves Sxx:

    >>> fit_from_sums(Elimination([[3]]), [6], 14)[:2]
    (Vector([2.0]), 2.0)

    A predictor that leaves nothing is collinear with the earlier ones. If y leaves
    nothing, the fit is *perfect*. And here are the points on which floats failed:

    >>> from fractions import Fraction
    >>> far = [30_000_001, 30_000_002, 30_000_004]
    >>> sums = table_of_sums([[1, 1, 1], far, [2, 4, 8]])
    >>> first, second, last = [[Fraction(total) for total in row] for row in sums]
    >>> w, sse, m = fit_from_sums(Elimination([first, second]), last[:2], last[2])
    >>> print(*w, sse)
    -60000000 2 0
    """
    m, sse = XtX.reduce(Xty, yty)
    return Vector(XtX.back(m)), sse, m
