"""Worked solutions for lesson 1: vectors and matrices."""


def dot(a: list[float], b: list[float]) -> float:
    """Multiply a and b entry by entry, and add up. Use a loop.

    >>> dot([1, 4], [1, 1])
    5
    >>> dot([3, 4, 1], [-4, 2, 4])
    0
    """
    total: float = 0
    for left, right in zip(a, b):
        total += left * right
    return total


def predict(X: list[list[float]], w: list[float]) -> list[float]:
    """X @ w: one prediction for each row of X.

    >>> predict([[1, 1], [1, 2], [1, 3]], [1, 1])
    [2, 3, 4]
    >>> predict([[1, 50, 2], [1, 80, 3]], [40, 2, 6])
    [152, 218]
    """
    return [dot(row, w) for row in X]


def column_dots(X: list[list[float]], r: list[float]) -> list[float]:
    """X.T @ r: the dot product of each column of X with r.

    >>> column_dots([[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]], [0, 1, 1, -1, 1])
    [2, 6]
    >>> column_dots([[1, 50, 2], [1, 80, 3]], [2, -1])
    [1, 20, 1]
    """
    return [dot([row[j] for row in X], r) for j in range(len(X[0]))]
