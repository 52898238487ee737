"""Leverages and robust errors by each quick route, against mpmath and the book."""

import random
from fractions import Fraction

import pytest
from reference import BASE_X, BASE_Y, Reference, close, mp, problem, t_reach

import pylinreg as plr
from pylinreg.book import exact_sums, leverage, sandwich, standard_errors
from pylinreg.book.elimination import Elimination, inverse
from pylinreg.book.matrix import Matrix


def data(kind):
    draw = random.Random(kind)
    if kind in ("years", "twins", "hilbert", "seconds", "scales", "weighted"):
        return problem(kind)
    X = [[draw.gauss(1, 1) for _ in range(7)] for _ in range(16)]
    y = [draw.gauss(0, 1) for _ in X]
    if kind == "levels":
        X = [[draw.random(), *(int(i % 22 == j) for j in range(21))] for i in range(44)]
        y = [draw.gauss(0, 1) for _ in X]
    elif kind == "quiet":  # one group has a billionth of the other's noise
        X = [[v * (i % 2 == j % 2) for j, v in enumerate(r)] for i, r in enumerate(X)]
        y = [v * (1e-9 if i % 2 else 1) for i, v in enumerate(y)]
    else:
        X[3] = [v * kind for v in X[3]]
    return X, y, None


@pytest.mark.parametrize(
    "kind",
    ["years", "twins", "hilbert", "seconds", "scales", "weighted", "levels", "quiet"]
    + [1, 1e-300, 1e9],
)
def test_twelve_digits(kind):
    X, y, weights = data(kind)
    intercept = kind != "quiet"
    fit = plr.ols(X, y, weights=weights, intercept=intercept)
    ref = Reference(X, y, weights, intercept)
    h, rows = ref.leverage(), plr.influence(fit)
    close(rows.leverage, h, 1e-15)
    close(rows.left_out_errors, [e / (1 - v) for e, v in zip(ref.e, h)], 1e-12)
    V = ref.sandwich(lambda i, j: (i == j) / (1 - h[i]) ** 2)
    robust = fit.robust()
    close(robust.standard_errors, ref.errors(V), 1e-12)
    close(robust.f_value, ref.wald(mp.eye(ref.p)[int(intercept) :, :], V=V), 1e-11)
    t = t_reach(0.95, ref.df)
    highs = [f + t * mp.sqrt((r.T * V * r)[0]) for f, r in zip(ref.fitted, ref.rows)]
    close([high for _, high in robust.mean_intervals(X)], highs, 1e-11)
    V = ref.sandwich(lambda i, j: max(0, 2 - abs(i - j)), 0.5)
    close(fit.newey_west(1).standard_errors, ref.errors(V), 1e-12)


def test_clusters_by_name_follow_the_rows_that_were_kept():
    X, y, _ = problem("plain")
    firm = [i % 4 for i in range(len(y))]
    table = {"x": [None, *(a for a, _ in X)], "y": [0, *y], "firm": [None, *firm]}
    fit = plr.lm("y ~ x", table, missing="drop").clustered("firm")
    ref = Reference(table["x"][1:], y)
    V = ref.sandwich(lambda i, j: int(firm[i] == firm[j]), mp.mpf(4 * 13) / (3 * 12))
    close(fit.standard_errors, ref.errors(V), 1e-14)


def test_the_chapters_are_exact_on_fractions_and_agree_with_a_fit():
    columns = [[Fraction(v) for v in c] for c in ([1] * 5, BASE_X, BASE_Y)]
    *XtX, last = exact_sums.table_of_sums(columns)
    w, sse, _ = exact_sums.fit_from_sums(Elimination(XtX), last[:2], last[2])
    sst = standard_errors.total_sum_of_squares(XtX[0][0], last[0], last[2])
    assert (*w, standard_errors.r_squared(sse, sst)) == (
        Fraction(7, 5),
        1,
        Fraction(25, 33),
    )
    X, bread = Matrix(columns[:2]).T, inverse(Matrix.symmetric(XtX))
    rests = [leverage.residual_share(leverage.leverage(x, bread)) for x in X]
    r = list(map(sandwich.enlarged_residual, columns[2] - X @ w, rests, ["HC3"] * 5))
    S = Matrix(sandwich.pulls(column, r) for column in X.columns)
    by_hand = (2**2 + Fraction(6, 7) ** 2 + 2**2 + 3**2) / 100  # Σ ((x - 3) r / 10)²
    assert sandwich.sandwich(bread, S @ S.T)[1, 1] == by_hand
    fit = plr.ols(BASE_X, BASE_Y)
    close([fit.sst, fit.robust().covariance[1, 1]], [13.2, by_hand], 1e-15)


def test_every_tuple_per_coefficient_takes_a_name():
    fit = plr.ols(BASE_X, BASE_Y).robust()
    parts = fit.coefficients, fit.standard_errors, fit.t_values, fit.p_values
    for values in (*parts, fit.confidence_intervals()):
        assert (values["(Intercept)"], values["x"]) == values
