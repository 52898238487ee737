"""Packed products equal the plain sums, whatever the signs and sizes."""

import random
from fractions import Fraction
from math import prod

import pytest

from pylinreg import Matrix
from pylinreg.exact.columns import ExactColumn, exact
from pylinreg.exact.packing import gram, grams_of_draws, quadratic_form

each_seed = pytest.mark.parametrize("seed", range(40))


def column(draw, n):
    """Among them are columns that fill every slot to its brim."""
    brim = 2 ** draw.randint(1, 90) - 1
    value = draw.choice(
        [
            lambda: 0,
            lambda: brim,
            lambda: -brim,
            lambda: draw.choice([brim, -brim]),
            lambda: draw.gauss(0, 1) * 10.0 ** draw.randint(-30, 30),
            lambda: draw.gauss(0, 1) * (1e-300 if draw.random() < 0.1 else 1),
            lambda: draw.random() * (draw.random() < 0.05),
            lambda: 1,
            lambda: Fraction(draw.randint(-9, 9), draw.randint(1, 9)),
        ]
    )
    return [value() for _ in range(n)]


def problem(seed):
    draw = random.Random(seed)
    n = draw.choice([1, 2, 7, 8, 127, 128]) if seed else 1001
    return draw, n, [column(draw, n) for _ in range(draw.randint(1, 4))]


def plain_gram(columns, weights, rows):
    return Matrix(
        [
            sum(prod(Fraction(c[i]) for c in (weights, a, b)) for i in rows)
            for b in columns
        ]
        for a in columns
    )


@each_seed
def test_gram(seed):
    draw, n, columns = problem(seed)
    weights, packed = column(draw, n), list(map(exact, columns))
    assert gram(packed) == plain_gram(columns, [1] * n, range(n))
    assert gram(packed, exact(weights)) == plain_gram(columns, weights, range(n))


@each_seed
def test_grams_of_draws(seed):
    draw, n, columns = problem(seed)
    weights, draws = column(draw, n), [draw.choices(range(n), k=n), [0] * n]
    found = grams_of_draws(list(map(exact, columns)), exact(weights), draws)
    assert list(found) == [plain_gram(columns, weights, rows) for rows in draws]


@each_seed
def test_quadratic_form(seed):
    draw, _, columns = problem(seed)
    places = range(len(columns))
    lower = [list(exact(column(draw, k + 1)).integers) for k in places]
    A, whole = Matrix.symmetric(lower), [exact(c).integers for c in columns]
    expected = [
        sum(x[j] * A[j, k] * x[k] for j in places for k in places) for x in zip(*whole)
    ]
    assert list(quadratic_form(lower, list(map(ExactColumn, whole)))) == expected
