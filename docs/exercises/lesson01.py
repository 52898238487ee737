"""Exercises for lesson 1: vectors and matrices.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""


def dot(a: list[float], b: list[float]) -> float:
    """Multiply a and b entry by entry, and add up. Use a loop.

    >>> float(dot([1, 4], [1, 1]))
    5.0
    >>> float(dot([3, 4, 1], [-4, 2, 4]))
    0.0
    """
    raise NotImplementedError


def predict(X: list[list[float]], w: list[float]) -> list[float]:
    """X @ w: one prediction for each row of X. Use your `dot`, and not `@`.

    >>> [float(v) for v in predict([[1, 1], [1, 2], [1, 3]], [1, 1])]
    [2.0, 3.0, 4.0]
    >>> [float(v) for v in predict([[1, 50, 2], [1, 80, 3]], [40, 2, 6])]
    [152.0, 218.0]
    """
    raise NotImplementedError


def column_dots(X: list[list[float]], r: list[float]) -> list[float]:
    """X.T @ r: the dot product of each column of X with r. Again, do without `@`.

    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]]
    >>> [float(v) for v in column_dots(X, [0, 1, 1, -1, 1])]
    [2.0, 6.0]
    >>> [float(v) for v in column_dots([[1, 50, 2], [1, 80, 3]], [2, -1])]
    [1.0, 20.0, 1.0]
    """
    raise NotImplementedError
