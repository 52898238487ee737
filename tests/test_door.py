"""What the fitting functions take: rows and columns are matched by their meaning."""

import io
import math
import pickle
import random
import sqlite3
from collections import namedtuple
from fractions import Fraction

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import close

import pylinreg as plr

AB, BA = namedtuple("AB", "a b"), namedtuple("BA", "b a")
TABLE = {"a": [1, 2, 3, 5, 4, 7], "b": [0, 1, 0, 2, 2, 1]}
Y = [1 + 2 * a + 10 * b for a, b in zip(*TABLE.values())]
NOISY = [value + (-1) ** (i // 2) for i, value in enumerate(Y)]
FITTERS = {
    "ols": plr.ols,
    "ridge": lambda X, y: plr.ridge(X, y, 0.1),
    "lasso": lambda X, y: plr.lasso(X, y, 0.1),
    "batch": plr.batch_descent,
    "likelihood": plr.maximum_likelihood,
    "polynomial": lambda X, y: plr.ols(plr.polynomial(X, 2, interactions=False), y),
    "basis": lambda X, y: plr.ols(plr.basis(X, {"f": lambda a, b: a - 3 * b}), y),
    "estimator": lambda X, y: plr.LinearRegression().fit(X, y),
}
every_fitter = pytest.mark.parametrize("fitter", FITTERS.values(), ids=list(FITTERS))


def database_row():
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    row = connection.execute("select 1 as b, 6 as a").fetchone()
    connection.close()
    return row


@every_fitter
def test_rows_are_matched_by_name_alone_or_in_a_list(fitter):
    fit = fitter(TABLE, NOISY)
    expected = fit.predict([[6, 1]])
    for row in (BA(1, 6), {"b": 1, "note": "new", "a": 6}, database_row(), [6, 1]):
        assert fit.predict(row) == fit.predict([row]) == expected
    for rows in ({"b": 1}, [{"b": 1}], namedtuple("Other", "p q")(6, 1)):
        with pytest.raises(plr.InputError, match="no column 'a'"):
            fit.predict(rows)


def test_fitted_rows_may_have_names():
    pairs = list(zip(*TABLE.values()))
    mixed = [AB(a, b) if a % 2 else {"b": b, "a": a} for a, b in pairs]
    for rows in (mixed, iter(mixed)):
        fit = plr.ols(rows, Y)
        assert fit.names[1:] == ("a", "b") and fit.predict(BA(1, 6)) == (23,)
    assert plr.Moments.of(iter(mixed), Y) == plr.Moments.of(TABLE, Y)
    errors = [plr.cross_validate(plr.ols, X, NOISY, 3).error for X in (mixed, pairs)]
    assert errors[0] == errors[1]
    with pytest.raises(plr.InputError, match="'b' is missing in row 2"):
        plr.ols([AB(1, 2), {"a": 2}], [1, 2])
    with pytest.raises(plr.InputError, match="row 2 has no names"):
        plr.ols([AB(1, 2), (2, 1)], [1, 2])


def test_one_predictor():
    for fit in (plr.ols(x, y), plr.lm("y ~ x", {"x": x, "y": y})):
        assert fit.predict(10) == fit.predict({"x": 10}) == (11.4,)
        assert fit.predict([0, 10]) == (1.4, 11.4)
        assert fit.prediction_intervals(3) == fit.prediction_intervals([3])
    assert plr.lm("y ~ g", {"g": list("aabbb"), "y": y}).predict("a") == (3,)
    for new in (6, [6, 1, 2]):
        with pytest.raises(plr.InputError, match="takes 2 predictors"):
            plr.ols(TABLE, Y).predict(new)


def test_a_column_is_looked_up_in_a_private_copy():
    table = {name: list(values) for name, values in TABLE.items()}
    fit = plr.ols(table, [*NOISY[:2], None, *NOISY[3:]], missing="drop")
    expected = fit.clustered(table["b"]).standard_errors
    table["b"].reverse()
    assert pickle.loads(pickle.dumps(fit)).clustered("b").standard_errors == expected
    with pytest.raises(plr.InputError, match="one of 'a' or 'b'"):
        fit.clustered("firm")


def designs(formula, *tables):
    return [plr.design(formula, table, missing="drop") for table in tables]


def test_equal_names_do_not_make_equal_columns():
    tables = [{"g": list(g), "y": [1, 2, 4, 6]} for g in ("aacc", "bbcc")]
    first, second = designs("y ~ g", *tables)
    table = {"x": x, "y": y}
    hinges = [plr.basis(x, {"h": lambda v, k=k: max(v, k)}) for k in (2, 3)]
    for one, other in [
        (first, second),
        (plr.design("y ~ x", table), plr.design("log(y) ~ x", table)),
        ((hinges[0], y), (hinges[1], y)),
    ]:
        with pytest.raises(plr.InputError, match="cannot add"):
            plr.Moments.of(*one) + plr.Moments.of(*other)
    for fitter in (plr.ols, FITTERS["ridge"], plr.batch_descent):
        with pytest.raises(plr.InputError, match="level 'b'"):
            fitter(*first).predict(second[0])
    fit = plr.ols(hinges[0], y)
    assert fit.predict(hinges[1]) == fit.fitted


def test_chunks_of_one_basis_add_up():
    def moments(rows):
        X = plr.basis(x[rows], {"root": lambda v: math.sqrt(v)})
        return plr.Moments.of(X, y[rows])

    assert moments(slice(2)) + moments(slice(2, 5)) == moments(slice(5))


def test_a_design_is_matched_by_name():
    X, _ = plr.design("~ b + a", {"a": [6], "b": [1]})
    assert plr.ols(TABLE, Y).predict(X) == (23,)


@pytest.mark.parametrize(
    "action",
    [
        plr.ols,
        plr.Moments.of,
        plr.batch_descent,
        plr.train_test_split,
        plr.leave_one_out,
    ],
)
def test_x_and_y_that_lost_different_rows(action):
    table = {"a": [None, 2, 3, 5, 4, 7], "b": [0, 1, 0, 2, 2, None], "y": NOISY}
    [(X, _)], [(_, values)] = designs("y ~ a", table), designs("y ~ b", table)
    with pytest.raises(plr.InputError, match="left out different rows"):
        action(X, values)


AREA = [50, 80, 110, 140, 170, 200]
HOUSES = {"area": AREA, "sqft": [a * 10.7639 for a in AREA], "price": NOISY}


@pytest.mark.parametrize(
    "terms",
    [
        "area + sqft + sqft^2",
        "sqft + sqft^2 + area",
        "area^2 + sqft^2",
        "sqft^3 + area^3",
    ],
)
@pytest.mark.parametrize("fitter", [plr.ols, plr.maximum_likelihood, plr.batch_descent])
def test_a_power_does_not_hide_collinearity(terms, fitter):
    with pytest.raises(plr.SingularError, match=r"area.*sqft|sqft.*area"):
        fitter(*plr.design(f"price ~ {terms}", HOUSES))


def test_a_polynomial_in_collinear_columns():
    X = plr.polynomial({n: HOUSES[n] for n in ("area", "sqft")}, 2)
    fit = plr.ols(X, NOISY, collinear="drop")
    assert fit.names[1:] == ("area", "area^2")
    assert fit.predict([100, 1076.39]) == plr.ols(
        plr.polynomial(AREA, 2), NOISY
    ).predict(100)


@pytest.mark.parametrize("degree", [2, 3, 5])
def test_powers_of_rounded_timestamps_are_not_collinear(degree):
    draw = random.Random(degree).random
    t = [1.7e9 + 30 * draw() for _ in range(30)]
    table = {"t": t, "z": [draw() for _ in t], "y": [draw() for _ in t]}
    near = {**table, "t": [Fraction(value) - 1_700_000_000 for value in t]}
    ours, theirs = (plr.lm(f"y ~ poly(t, {degree}) + z", d) for d in (table, near))
    close(ours.fitted, theirs.fitted)
    close(ours.p_values[-2:], theirs.p_values[-2:])
    close(plr.breusch_pagan(ours).p_value, plr.breusch_pagan(theirs).p_value)
    close(
        plr.leave_one_out(ours.data.X, table["y"]).error,
        plr.leave_one_out(theirs.data.X, table["y"]).error,
        1e-6,
    )


@pytest.mark.parametrize(
    "action",
    [
        plr.ols,
        plr.maximum_likelihood,
        plr.batch_descent,
        plr.stochastic_descent,
        plr.solve_normal_equations,
        plr.solve_by_qr,
        plr.leave_one_out,
        lambda X, y: plr.mean_loss(X, y, [1, 1]),
        lambda X, y: plr.log_likelihood(X, y, [1, 1], 1),
        lambda X, y: plr.batch_descent(X, y, start=[1, 1], epochs=1),
    ],
)
def test_the_callers_own_column_of_ones(action):
    with pytest.raises(plr.PylinregError, match="intercept=False"):
        action([(1, value) for value in x], y)


def test_shortest_slopes():
    """For x beside 2x, s + 2t = 1 is shortest at (1/5, 2/5)."""
    model = plr.LinearRegression().fit([(1, v, 2 * v) for v in x], y)
    assert (model.intercept_, model.coef_) == (1.4, [0, 0.2, 0.4])
    assert model.predict([[1, 1, 50]]) == [21.6] and "shortest" in str(model.result_)
    wide = plr.LinearRegression(fit_intercept=False).fit([[3, 4]], [25])
    assert wide.coef_ == [3, 4] and wide.intercept_ == 0
    flat = plr.LinearRegression().fit([[7]] * 5, y)
    assert (flat.intercept_, flat.coef_) == (4.4, [0])
    far = plr.LinearRegression().fit([(v, v * 2.0**300) for v in x], y)
    assert far.coef_ == [2.0**-600, 2.0**-300]


@pytest.mark.parametrize("method", ["exact", "batch", "stochastic"])
def test_the_estimator_advises_only_its_own_options(method):
    model = plr.LinearRegression(method, collinear="raise")
    for X in ([1, None, 3, 4, 5], [(1, v) for v in x], [(v, 2 * v) for v in x]):
        with pytest.raises(plr.PylinregError) as caught:
            model.fit(X, y)
        options = [w.split("=")[0] for w in str(caught.value).split() if "=" in w]
        assert set(options) <= set(model.get_params())
    with pytest.raises(plr.InputError, match="not fitted"):
        model.predict(x)


def test_a_mixed_column_of_a_file_names_its_cell():
    table = plr.read_csv(io.StringIO("x,y\n1,2\n2,4\n?,5\n4,4\n5,7\n"))
    for action in (
        lambda: plr.ols(table["x"], table["y"]),
        lambda: plr.ols(table["y"], table["x"]),
        lambda: plr.ridge({"x": table["x"]}, table["y"], 1),
        lambda: plr.ols(x, y).predict(table["x"]),
    ):
        with pytest.raises(plr.CsvError, match="line 4"):
            action()


def test_coefficients_with_names_are_matched_by_name():
    a, b, y = [1, 2, 3, 4], [0, 1, 1, 0], [3, 15, 17, 9]
    w = plr.ols({"a": a, "b": b}, y).coefficients
    for given in (w, {"a": 2, "b": 10, "(Intercept)": 1}, [1, 10, 2]):
        assert plr.mean_loss({"b": b, "a": a}, y, given) == 0
    assert plr.mean_loss(list(zip(a, b)), y, w) == 0
    for given in (w, {"b": 10}):
        with pytest.raises(plr.InputError, match=r"give them for .*, b and c"):
            plr.mean_loss({"b": b, "c": a}, y, given)
