"""Basis expansions, cross-validation, ridge and lasso."""

import math
import pickle
import random
from fractions import Fraction
from functools import partial

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, big, close, mp, problem

import pylinreg as plr
from pylinreg.book.penalties import coordinate_sweep
from pylinreg.fitting.validation import k_fold


def awkward(kind, seed=0):
    draw = random.Random(seed)
    if kind not in ("wide", "copies", "dummies"):
        return problem(kind, seed)
    X = [
        [draw.gauss(0, 1) for _ in range(15 if kind == "wide" else 2)] for _ in range(9)
    ]
    if kind == "copies":
        X = [[a, b, a, -2 * b, a + b] for a, b in X]
    if kind == "dummies":
        X = [[a, *(int(i % 3 == k) for k in range(3))] for i, (a, _) in enumerate(X)]
    return X, [row[0] - row[1] + draw.gauss(0, 1) for row in X], None


def standardized(X, values, weights, standardize=True, intercept=True):
    """G, c, the scales and the centres."""
    share = [
        big(w) / sum(map(big, weights or [1] * len(X))) for w in weights or [1] * len(X)
    ]
    columns = [mp.matrix([big(v) for v in column]) for column in [*zip(*X), values]]
    means = [mp.fdot(share, column) for column in columns]
    scales = [
        mp.sqrt(mp.fdot(share, (c - m).apply(lambda v: v * v))) if standardize else 1
        for c, m in zip(columns[:-1], means)
    ]
    Z = mp.matrix(
        [list((c - m * intercept) / s) for c, m, s in zip(columns, means, [*scales, 1])]
    )
    products, p = Z * mp.diag(share) * Z.T, len(scales)
    return products[:p, :p], products[:p, p], scales, means


KINDS = ["plain", "weighted", "offset", "years", "twins", "wide", "copies", "dummies"]


@pytest.mark.parametrize("penalty", [1e-30, 1e-6, 0.3, 1e9])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_ridge(kind, standardize, penalty):
    X, values, weights = awkward(kind)
    G, c, scales, means = standardized(X, values, weights, standardize)
    slopes = [
        w / s for w, s in zip(mp.lu_solve(G + penalty * mp.eye(G.rows), c), scales)
    ]
    want = [means[-1] - mp.fdot(slopes, means[:-1]), *slopes]
    fit = plr.ridge(
        X, values, penalty=penalty, weights=weights, standardize=standardize
    )
    close(fit.coefficients, want, 1e-12)
    close(fit.predict(X[:1]), [mp.fdot(Reference.row(X[0]), want)], 1e-12)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_lasso_meets_its_optimality_conditions(kind, seed, intercept):
    X, values, weights = awkward(kind, seed)
    G, c, scales, _ = standardized(X, values, weights, intercept=intercept)
    options = {"weights": weights, "intercept": intercept}
    path = plr.lasso_path(X, values, 8, **options)
    assert not any(path.coefficients[0][intercept:]) and any(
        path.coefficients[1][intercept:]
    )
    for fit in (*path.fits, plr.lasso(X, values, 1e-9, **options)):
        w = mp.matrix([b * s for b, s in zip(fit.coefficients[intercept:], scales)])
        close(fit.standardized_coefficients, w)
        for j, pull in enumerate(c - G * w):
            rounding = 1e-15 * mp.fsum(abs(G[j, k] * w[k]) for k in range(G.rows))
            if w[j]:
                assert abs(pull - mp.sign(w[j]) * fit.penalty) <= rounding
            else:
                assert abs(pull) <= fit.penalty + rounding


@pytest.mark.parametrize("method", [plr.ridge, plr.lasso])
def test_edges(method):
    X, values, _ = problem("years")
    close(method(X, values, 0).coefficients, Reference(X, values).b, 1e-15)
    assert method([(v, 0.1) for v in x], y, 0.1).coefficients == (
        *method(x, y, 0.1).coefficients,
        0,
    )
    assert method(x, [0.1] * 5, 1).coefficients == (0.1, 0)
    assert method([7] * 5, y, 1).coefficients == (4.4, 0)
    assert "Dropped 1 row" in str(method(x, [None, *y[1:]], 1, missing="drop"))


@pytest.mark.parametrize("method", [plr.ridge, plr.lasso])
@pytest.mark.parametrize("kind", ["weighted", "wide"])
def test_choosing_a_penalty_is_cross_validating_each(method, kind):
    X, values, weights = awkward(kind)
    choice = plr.choose_penalty(X, values, method, 5, folds=3, weights=weights, seed=2)
    fits = (partial(method, penalty=penalty) for penalty in choice.candidates)
    errors = [
        plr.cross_validate(f, X, values, 3, weights=weights, seed=2).error for f in fits
    ]
    close(choice.errors, errors)
    assert choice.best == choice.candidates[errors.index(min(errors))]


def test_cross_validation_by_hand():
    X, values, _ = problem("plain")
    total, seen = 0, []
    for train, test in k_fold(14, 4, seed=3):
        assert sorted(train + test) == list(range(14)) and len(test) in (3, 4)
        b = Reference([X[i] for i in train], [values[i] for i in train]).b
        total += sum((values[i] - mp.fdot(Reference.row(X[i]), b)) ** 2 for i in test)
        seen += test
    assert sorted(seen) == list(range(14))
    table = {"a": [r[0] for r in X], "b": [r[1] for r in X], "y": values}
    for fit, data in [
        (plr.ols, X),
        (plr.ols, plr.polynomial(X, 1)),
        (plr.maximum_likelihood, iter(X)),
        (lambda t, _: plr.lm("y ~ a + b", t), table),
    ]:
        close(plr.cross_validate(fit, data, values, 4, seed=3).error, total / 14)
    close(
        plr.cross_validate(plr.ols, X, values, 14).error,
        plr.leave_one_out(X, values).error,
    )


def test_a_split_keeps_rows_together():
    X_train, X_test, y_train, y_test = plr.train_test_split(
        range(20), range(20), 0.3, seed=1
    )
    assert (X_train, X_test) == (y_train, y_test) and len(X_test) == 6
    assert sorted(X_train + X_test) == list(range(20))


@pytest.mark.parametrize(
    "method",
    [plr.ols, plr.batch_descent, plr.maximum_likelihood, partial(plr.ridge, penalty=0)],
)
def test_every_method_takes_an_expansion(method):
    u = [v / 3 for v in range(-6, 7)]
    values = [math.sin(v) + v * v for v in u]
    for X, row in [
        (plr.polynomial(u, 2), lambda v: [v, v * v]),
        (plr.basis(u, {"cos": math.cos, "x": float}), lambda v: [math.cos(v), v]),
    ]:
        b = Reference(list(map(row, u)), values).b
        close(method(X, values).predict([5]), [mp.fdot(Reference.row(row(5)), b)], 1e-6)
        close(method(X, values).predict(X[:1]), method(X, values).predict(u[:1]))


def test_polynomial_options():
    X = plr.polynomial(
        [[1, 2], [None, 1], [3, 4]], 2, interactions=False, missing="drop"
    )
    assert list(X) == [(1, 2, 1, 4), (3, 4, 9, 16)] and X[1] == (3, 4, 9, 16)
    fit = plr.ols(plr.polynomial([1, 2, None, 3], 1, missing="drop"), [1, 2, 99, 3])
    assert fit.coefficients == (0, 1) and fit.dropped_rows == 1
    assert plr.ols(plr.polynomial(x, 0), y).predict([9]) == (4.4,)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: plr.ridge(x, y, -1), "0 or more"),
        (lambda: plr.lasso(x, y, math.nan), "finite"),
        (lambda: plr.lasso([(v, v) for v in x], y, 0), "penalty above 0"),
        (lambda: plr.ridge_path(x, y, []), "number of penalties"),
        (lambda: plr.choose_penalty(x, y, "net"), "'ridge' or 'lasso'"),
        (lambda: plr.choose_penalty(x, y, folds=6), "6 folds need as many rows"),
        (lambda: plr.cross_validate(plr.ols, x, y, 6), "6 folds need as many rows"),
        (lambda: plr.cross_validate(plr.ols, x, y[:4]), "y has 4"),
        (
            lambda: plr.cross_validate(plr.ols, [1, 2, 3, None, 5], y),
            "missing in row 4",
        ),
        (lambda: plr.cross_validate(plr.ols, [0, 0, 0, 0, 1], y), "row 5 held back"),
        (lambda: plr.leave_one_out([0, 0, 0, 0, 1], y), "cannot predict row 5"),
        (
            lambda: plr.cross_validate(plr.LinearRegression(), x, y),
            "function of X and y",
        ),
        (
            lambda: plr.cross_validate(plr.ols, {"a": [1, 2, 3, None, 5]}, y),
            "^column 'a' is missing in row 4",
        ),
        (
            lambda: plr.cross_validate(plr.ols, x, [v * 1e-170 for v in y]),
            "outside the range",
        ),
        (lambda: plr.choose_penalty(x, [v * 1e-170 for v in y]), "outside the range"),
        (lambda: plr.cross_validate(lambda X, y: 3, x, y), "gave no model"),
        (lambda: plr.cross_validate(lambda X, y: 3, x, y, weights=y), "weights="),
        (lambda: plr.train_test_split([1], [1]), "at least 2"),
        (lambda: plr.polynomial(x, 31), "0 to 30"),
        (lambda: plr.polynomial([[1] * 50], 30), "limit is 1,000"),
        (lambda: plr.basis(x, [math.sin]), "map each"),
        (lambda: plr.basis(x, {"word": str}), "'word' in row 1"),
        (
            lambda: plr.ols(plr.basis(x, {"s": math.sin}), y).to_python(),
            "own functions",
        ),
    ],
)
def test_refusals(action, message):
    with pytest.raises(plr.PylinregError, match=message):
        action()


def test_an_expansion_of_a_formula_predicts_through_both():
    houses = plr.datasets.houses()
    X, prices = plr.design("price ~ log(area)", houses)
    rows = [(math.log(a), Fraction(math.log(a)) ** 2) for a in houses["area"]]
    close(
        plr.ols(plr.polynomial(X, 2), prices).predict(houses),
        Reference(rows, prices).fitted,
    )


def test_lasso_on_columns_that_agree_to_18_digits():
    table = {"a": [10**18 + k for k in (3, -3, 2, -2, 1)], "g": list("wuvwu")}
    X, values = plr.design("y ~ a*g", {**table, "y": [0, 8e30, 12e30, 8e30, 0]})
    G, c, *_ = standardized(list(X), values, None)
    for fit in plr.lasso_path(X, values, 4).fits:
        pulls = c - G * mp.matrix(fit.standardized_coefficients)
        close(max(map(abs, pulls)), fit.penalty, 1e-9)


def test_cross_validation_drops_incomplete_rows_on_request():
    gaps = [None, *x], [3, *y]
    want = plr.cross_validate(plr.ols, x, y)
    assert plr.cross_validate(plr.ols, *gaps, missing="drop") == want
    assert (
        plr.cross_validate(plr.ols, plr.polynomial(gaps[0], 1, missing="drop"), gaps[1])
        == want
    )


def test_hundreds_of_columns_in_different_units():
    draw = random.Random(0)
    X = [[draw.gauss(0, 1 + j) for j in range(260)] for _ in range(5)]
    close(plr.ridge(X, y, 1e-9).predict(X), y, 1e-8)


GRID = [(a, b) for a in range(10) for b in range(5)]


@pytest.mark.parametrize("method", [plr.ridge, plr.lasso])
@pytest.mark.parametrize("strong", [10_000, 10**12])
@pytest.mark.parametrize("noise", [0.1, 0])
def test_the_grid_goes_on_for_a_weak_predictor(method, strong, noise):
    values = [strong * a + b + (a + b) % 2 * noise for a, b in GRID]
    choice = plr.choose_penalty(GRID, values, method)
    close(method(GRID, values, choice.best).coefficients[2], 1, 1e-2)
    assert list(choice.candidates) == sorted(choice.candidates, reverse=True)


@pytest.mark.parametrize("method", [plr.ridge, plr.lasso])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_grid_crosses_a_level_stretch(method, standardize):
    X = [(a, a + b * 1e-7) if standardize else (a * 1e9, b * 1e-9) for a, b in GRID]
    values = [a + b + (a + b) % 2 / 10 for a, b in GRID]
    choice = plr.choose_penalty(X, values, method, standardize=standardize)
    assert min(choice.errors) < 1.001 * plr.cross_validate(plr.ols, X, values).error


@pytest.mark.parametrize("method", [plr.ridge, plr.lasso])
@pytest.mark.parametrize("seed", range(4))
def test_the_grid_goes_up_when_no_predictor_helps(method, seed):
    draw = random.Random(seed)
    values = [draw.gauss(0, 1) for _ in GRID]
    [none] = plr.choose_penalty(GRID, values, method, [1e30]).errors
    assert min(plr.choose_penalty(GRID, values, method).errors) < none * (1 + 1e-5)


def test_plain_coordinate_descent_reaches_the_lasso():
    X, values, _ = problem("plain")
    G, c, *_ = standardized(X, values, None)
    G, w = plr.Matrix([map(float, row) for row in G.tolist()]), plr.Vector([0, 0])
    for _ in range(100):
        w = coordinate_sweep(G, plr.Vector(map(float, c)), w, 0.3)
    close(plr.lasso(X, values, 0.3).standardized_coefficients, w)


def test_a_validation_is_a_result_and_a_pair():
    result = plr.leave_one_out([0, 0, 1, 1], [1, 3, 5, 9])
    assert result == (10, (4, 4, 16, 16)) == pickle.loads(pickle.dumps(result))
    assert "| all | 10 |" in result.summary("markdown")
    assert "worst fold" in str(plr.leave_one_out(GRID, range(50, 0, -1)))
    with pytest.raises(AttributeError):
        result.error = 0


def test_penalised_coefficients_by_name():
    fit = plr.ridge_path(x, y, [1]).fits[0]
    assert fit.coefficients["x"] == 0.5
    close(fit.standardized_coefficients["x"], math.sqrt(0.5))


def test_only_gaps_in_the_columns_that_a_fit_uses_drop_a_row():
    want = plr.cross_validate(plr.ols, x, y)
    table = {"x": [None, *x], "y": [3, *y], "unused": [1, 2, None, 4, 5, 6]}
    for fit, X in [
        (plr.ols, {"x": table["x"]}),
        (plr.ols, [{"x": value} for value in table["x"]]),
        (lambda rows, _: plr.lm("y ~ x", rows), table),
    ]:
        assert plr.cross_validate(fit, X, table["y"], missing="drop") == want


@pytest.mark.parametrize("name", ["pandas", "polars", "pyarrow"])
def test_other_libraries_tables_can_be_split(name):
    library = pytest.importorskip(name)
    table = (library.table if name == "pyarrow" else library.DataFrame)({"x": x})
    assert plr.cross_validate(plr.ols, table, y) == plr.cross_validate(plr.ols, x, y)


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ X + G"])
@pytest.mark.parametrize("missing", ["raise", "drop"])
def test_only_gaps_in_the_columns_used_cost_a_row(formula, missing):
    def fit(rows, values):
        return plr.lm(formula, {**rows, "y": values}, missing=missing)

    values = [2, 4, 5, 4, 7, 8, 8, 11, 9, 13, 12, 15]
    full = {"x": list(range(12)), "g": list("ab" * 6)}
    table = {"x": [None, 3, *full["x"]], "g": ["a", "", *full["g"]]}
    table.update(notes=[None] * 14, other=[1, None] * 7)
    got = plr.cross_validate(fit, table, [1, 1, *values], 3, missing="drop")
    assert got == plr.cross_validate(fit, full, values, 3)
