"""Worked solutions for lesson 10: curves and overfitting."""

import pylinreg as plr


def powers(x: list[float], degree: int) -> list[list[float]]:
    """A row for each x, holding x, x², and so on up to the degree.

    >>> [[float(v) for v in row] for row in powers([2, 3], 3)]
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> plr.ols(powers([0, 1, 2, 3], 3), [0, 2, 1, 3]).coefficients
    (0.0, 5.5, -4.5, 1.0)
    """
    return [[xi**k for k in range(1, degree + 1)] for xi in x]


def left_out_error(x: list[float], y: list[float], degree: int) -> float:
    """The mean squared miss, when each row is predicted by a fit to all the others.

    Use plr.ols, and the fit's `predict`, which takes a list of rows.

    >>> round(left_out_error([0, 1, 2], [0, 0, 2], degree=1), 6)  # misses 2, -1, 2
    3.0
    >>> x, y, _ = plr.datasets.curved(rows=30)  # synthetic
    >>> [round(left_out_error(x, y, degree), 2) for degree in (1, 3, 7)]
    [1.5, 0.33, 31.57]
    """
    X, total = powers(x, degree), 0.0
    for i in range(len(x)):
        fit = plr.ols(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :])
        total += (y[i] - fit.predict([X[i]])[0]) ** 2
    return total / len(x)


def ridge_slope(x: list[float], y: list[float], penalty: float) -> float:
    """The b that makes SSE / 2n + penalty * b² / 2 least. The intercept goes free.

    The line still passes through the point of the means, so each residual is dy - b dx.

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> [round(ridge_slope(x, y, penalty), 6) for penalty in (0, 2, 18)]
    [1.0, 0.5, 0.1]
    >>> round(ridge_slope([0, 1, 2, 5], [9, 6, 6, 3], penalty=1.5), 6)
    -0.75
    """
    # The derivative is -Σ (dy - b dx) dx / n + penalty * b. Set it to 0.
    x_mean, y_mean, n = sum(x) / len(x), sum(y) / len(y), len(x)
    products = sum((xi - x_mean) * (yi - y_mean) for xi, yi in zip(x, y))
    return products / (sum((xi - x_mean) ** 2 for xi in x) + n * penalty)
