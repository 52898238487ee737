"""Packed products equal the plain sums, whatever the signs and sizes."""

import random
from fractions import Fraction
from math import prod

import pytest

from pylinreg import Matrix, Vector, maximum_likelihood
from pylinreg.book.likelihood import climb
from pylinreg.exact.columns import ExactColumn, exact
from pylinreg.exact.decimals import precision, to_decimal
from pylinreg.exact.packing import combinations, gram, grams_of_draws, quadratic_form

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
    return draw, n, [column(draw, n) for _ in range(draw.randint(1, 7 if seed else 4))]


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


@each_seed
def test_combinations(seed):
    draw, _, columns = problem(seed)
    rows = [exact(column(draw, len(columns))).integers for _ in range(3)]
    packed = list(map(exact, columns))
    expected = Matrix(rows) @ Matrix(c.integers for c in packed)
    assert Matrix(combinations(packed, rows)) == expected


@each_seed
def test_a_sum_as_a_decimal_is_its_fraction_rounded(seed):
    draw, n, columns = problem(seed)
    sums = gram(list(map(exact, columns)), exact(column(draw, n)))
    j, k = draw.choices(range(len(columns)), k=2)
    with precision(57):
        assert sums.decimal(j, k) == to_decimal(sums[j, k])


def test_a_copy_with_other_integers_is_measured_afresh():
    copy = exact([0.5, 0.25]).copy_with(integers=(2**200,) * 600)
    assert gram([copy] * 2)[0, 1] == Fraction(600 * 2**400, copy.denominator**2)


def test_the_climb_on_condensed_rows_is_the_climb_on_all():
    draw = random.Random(0)
    X = [[draw.gauss(2, 1), draw.random()] for _ in range(30)]
    y = [3 + a - b + draw.gauss(0, 1) for a, b in X]
    plain = list(climb(Matrix([1, *row] for row in X), Vector(y)))
    ours = maximum_likelihood(X, y, method="ascent").climb
    assert len(ours) >= len(plain) > 4
    for point, (w, sigmas, height) in zip(ours, plain):
        assert [*point.coefficients, *point[1:]] == pytest.approx(
            [*w, sigmas[0], height]
        )
