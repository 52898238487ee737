"""The arithmetic behind the right values. It shares no code with the library."""

import math
from fractions import Fraction


def mean(x):
    return sum(map(Fraction, x)) / len(x)


def inner(a, b):
    return sum(Fraction(p) * Fraction(q) for p, q in zip(a, b))


def about_means(a, b):
    return inner(a, b) - len(a) * mean(a) * mean(b)


def least_squares(columns, y, intercept=True):
    """The exact coefficients, intercept first.

    >>> least_squares([[0, 1, 2]], [0, 0, 2])
    [Fraction(-1, 3), Fraction(1, 1)]
    """
    columns = [[1] * len(y)] * intercept + list(columns)
    rows = [[inner(a, b) for b in [*columns, y]] for a in columns]
    for k in range(len(rows)):
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [[e - row[k] * p for e, p in zip(row, pivot)] for row in rows]
        rows[k] = pivot
    return [row[-1] for row in rows]


def slope(x, y):
    return about_means(x, y) / about_means(x, x)


def misses(x, y, a, b):
    return [q - a - b * p for p, q in zip(x, y)]


def without(values, i):
    return values[:i] + values[i + 1 :]


def critical_t(freedom, level):
    """The t within which that share of Student's density lies, as in printed tables.

    With t = √freedom tan θ, the density is in proportion to cos θ ** (freedom - 1).

    >>> round(critical_t(3, 0.95), 3), round(critical_t(10, 0.99), 3)
    (3.182, 3.169)
    """

    def area(angle):
        cos, sin = math.cos(angle), math.sin(angle)
        total = angle if freedom % 2 else sin
        for k in range(3 - freedom % 2, freedom, 2):
            total = (cos ** (k - 1) * sin + (k - 1) * total) / k
        return total

    low, high, wanted = 0.0, math.pi / 2, level * area(math.pi / 2)
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if area(middle) < wanted else (low, middle)
    return math.sqrt(freedom) * math.tan(low)
