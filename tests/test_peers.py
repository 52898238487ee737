"""Working with numpy, pandas, polars, Arrow, scikit-learn and Dask: `tox -e peers`."""

import pickle
import re
from pathlib import Path

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import close

import pylinreg as plr

np = pytest.importorskip("numpy")
pd = pytest.importorskip("pandas")


@pytest.mark.parametrize(
    "dtype", ["float64", "float32", "int8", "uint64", "longdouble", "object"]
)
def test_numpy(dtype):
    a, b = np.array(x, dtype), np.array(y, dtype)
    for X, values in [
        (a, b),
        (a[:, None], b[:, None]),
        (list(a), list(b)),
        (list(a[:, None]), b),
    ]:
        fit = plr.ols(X, values)
        assert fit.coefficients == (1.4, 1) and type(fit.predict(X)[0]) is float
    assert (
        np.float64(2) * plr.Vector([1]) == plr.Matrix(np.eye(1)) @ np.array([2]) == (2,)
    )


def test_masked_values_and_dates_are_not_taken_for_numbers():
    with pytest.raises(plr.InputError, match="missing in row 2"):
        plr.ols(np.ma.array(x, mask=[0, 1, 0, 0, 0]), y)
    dates = np.array(x, "datetime64[ns]")
    for X in (dates, dates[:, None], pd.Series(dates), dates - dates[0]):
        with pytest.raises(plr.InputError, match="give a number"):
            plr.ols(X, y)


def test_pandas():
    frame = pd.DataFrame(
        {"a": [1, 2, 3, 5, 4], "b": pd.array([0, 1, 0, 2, None], "Int64")}
    )
    frame["y"], frame["k"] = [3, 15, 7, 31, 0], pd.Categorical([1, 1, 2, 3, 3])
    fits = [
        plr.ols(frame[["a", "b"]], frame.y, missing="drop"),
        plr.lm("y ~ a + b", frame, missing="drop"),
    ]
    for fit in fits:
        assert fit.names[1:] == ("a", "b") and fit.dropped_rows == 1
        assert fit.predict(pd.DataFrame({"b": [1], "a": [6]})) == (23,)
        assert pd.DataFrame(fit.term_records()).estimate.tolist() == [1, 2, 10]
    assert plr.lm("y ~ k", frame).names[1:] == ("k[2]", "k[3]")
    with pytest.raises(plr.InputError, match="different orders"):
        plr.ols(frame.a, frame.y.sort_values())
    errors = [
        plr.cross_validate(plr.ols, X, frame.y)
        for X in (frame[["a"]], frame.a.to_numpy(), list(frame.a))
    ]
    assert len(set(errors)) == 1


@pytest.mark.parametrize("method", ["exact", "batch", "stochastic", "minibatch"])
def test_scikit_learn_pipeline(method):
    pytest.importorskip("sklearn")
    from sklearn import linear_model, model_selection, pipeline, preprocessing

    X, values, _ = map(np.array, plr.datasets.linear(coefficients=[1, 2, -1]))
    scores = [
        model_selection.cross_val_score(
            pipeline.make_pipeline(preprocessing.StandardScaler(), model), X, values
        )
        for model in (plr.LinearRegression(method), linear_model.LinearRegression())
    ]
    close(*scores, 1e-12 if method == "exact" else 0.01)


@pytest.mark.parametrize("rows", [8, 100])
def test_scikit_learn_lasso(rows):
    models = pytest.importorskip("sklearn.linear_model")
    X, values, _ = map(
        np.array, plr.datasets.linear(rows, [1, 2, 0, -1, 0.1, 0, 0, 3, 0, 0, 1])
    )
    for penalty in (0.01, 0.3, 2):
        for standardize, scales in [(True, X.std(axis=0)), (False, 1)]:
            theirs = models.Lasso(penalty, tol=1e-14, max_iter=10**6).fit(
                X / scales, values
            )
            ours = plr.lasso(X, values, penalty, standardize=standardize)
            close(ours.coefficients, [theirs.intercept_, *theirs.coef_ / scales], 1e-6)


def test_dask():
    bag = pytest.importorskip("dask.bag")
    X, values, _ = plr.datasets.linear(500, [1, 2, 3])
    rows = bag.from_sequence([(*a, b) for a, b in zip(X, values)], npartitions=7)
    assert rows.reduction(plr.Moments.from_rows, sum).compute() == plr.Moments.of(
        X, values
    )


def test_rows_in_another_order_are_refused_everywhere():
    frame = pd.DataFrame(plr.datasets.houses())
    X, price, other = frame[["area"]], frame.price, frame.sort_values("age")
    for action in (
        lambda: plr.maximum_likelihood(X, price, scale=other[["age"]]),
        lambda: plr.lm("price ~ area", frame).clustered(other.town),
        lambda: plr.cross_validate(plr.ols, X, price, weights=other.rooms),
        lambda: plr.ols(plr.polynomial(X, 2), other.price),
    ):
        with pytest.raises(plr.InputError, match="different orders"):
            action()


def test_scikit_learn_gets_arrays_back():
    compose, sparse = map(pytest.importorskip, ["sklearn.compose", "scipy.sparse"])
    X = np.array(x)[:, None]
    model = compose.TransformedTargetRegressor(plr.LinearRegression()).fit(X, y)
    close(model.predict(X[:1]), [2.4])
    with pytest.raises(plr.InputError, match="toarray"):
        plr.ols(sparse.csr_matrix(X), y)


EXPECTED_FAILURES = {
    "check_fit1d": "A flat X is one predictor, as it is for every other fit of ours.",
    "check_dtype_object": "A cell that is no number is an InputError, not a TypeError.",
    "check_supervised_y_2d": "A y of one column is taken as it is, with no warning.",
}


@pytest.mark.filterwarnings("ignore:Estimator LinearRegression does not inherit")
def test_check_estimator():
    pytest.importorskip("sklearn", "1.6")
    from sklearn.utils.estimator_checks import check_estimator

    results = check_estimator(plr.LinearRegression(), on_fail=None, on_skip=None)
    failed = {r["check_name"] for r in results if r["status"] == "failed"}
    assert len(results) > 50 and failed == set(EXPECTED_FAILURES)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("rows", [4, 40])
def test_collinear_pipelines_agree_with_scikit_learn(intercept, rows):
    pytest.importorskip("sklearn")
    from sklearn import linear_model, pipeline, preprocessing

    random = np.random.default_rng(rows)
    X, values = random.integers(3, size=(rows, 2)), random.normal(size=rows)
    weights = random.uniform(1, 2, rows)
    for step in (preprocessing.PolynomialFeatures(2), preprocessing.OneHotEncoder()):
        ours = pipeline.make_pipeline(
            step, plr.LinearRegression(fit_intercept=intercept)
        )
        ours.fit(X, values, linearregression__sample_weight=weights)
        Z = step.transform(X)
        Z = Z.toarray() if hasattr(Z, "toarray") else Z
        theirs = linear_model.LinearRegression(fit_intercept=intercept)
        theirs.fit(Z, values, weights)
        assert np.allclose(ours[-1].coef_, theirs.coef_, atol=1e-10)
        assert np.allclose(ours[-1].intercept_, theirs.intercept_, atol=1e-10)
        assert np.allclose(ours.predict(X), theirs.predict(Z), atol=1e-10)


def test_what_scikit_learn_asks_of_an_estimator():
    pytest.importorskip("sklearn")
    from sklearn.ensemble import BaggingRegressor
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import has_fit_parameter

    model, frame = plr.LinearRegression(), pd.DataFrame({"x": x})
    with pytest.raises(NotFittedError) as caught:
        model.predict(frame)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), NotFittedError)
    assert model.fit(frame, y).feature_names_in_.tolist() == ["x"]
    for unnamed in (frame.to_numpy(), pd.DataFrame(x)):
        assert not hasattr(model.fit(unnamed, y), "feature_names_in_")
    assert has_fit_parameter(model, "sample_weight")
    assert not has_fit_parameter(model.set_params(method="batch"), "sample_weight")
    X, values, _ = map(np.array, plr.datasets.linear(coefficients=[1, 2, -1]))
    assert (
        BaggingRegressor(model, 2, random_state=0).fit(X, values).score(X, values) > 0.8
    )


def test_nothing_imports_a_peer():
    """PyInstaller follows every import statement, even one that never runs."""
    peer = r"^\s*(import|from) (sklearn|numpy|scipy|pandas|polars|pyarrow)\b"
    for path in Path(plr.__file__).parent.rglob("*.py"):
        assert not re.search(peer, path.read_text(encoding="utf-8"), re.MULTILINE), path


@pytest.fixture(params=["pandas", "polars", "pyarrow", "records"])
def make_table(request):
    if request.param == "records":
        return lambda columns: pd.DataFrame(columns).to_records(index=False)
    library = pytest.importorskip(request.param)
    return library.table if request.param == "pyarrow" else library.DataFrame


def test_tables_of_other_libraries(make_table):
    columns = {"a": [1, 2, 3, 5, 4, 7, 6], "b": [0, 1, 0, 2, 2, 1, None]}
    values = [3, 16, 7, 30, 29, 26, 0]
    X, table = make_table(columns), make_table({**columns, "y": values})
    expected = plr.ols(columns, values, missing="drop")
    for fit in (
        plr.ols(X, table["y"], missing="drop"),
        plr.ols(X, make_table({"y": values}), missing="drop"),
        plr.lm("y ~ a + b", table, missing="drop"),
    ):
        assert fit.coefficients == expected.coefficients and fit.names == expected.names
        assert fit.predict(make_table({"b": [1], "a": [6]})) == expected.predict([6, 1])
        assert fit.clustered("b").p_values == expected.clustered("b").p_values
    error = plr.cross_validate(plr.ols, make_table({"a": columns["a"]}), table["y"])
    assert error == plr.cross_validate(plr.ols, columns["a"], values)
    for line in (plr.ols(table["a"], table["y"]), plr.lm("y ~ a", table)):
        assert line.predict(table["a"]) == line.fitted
    with pytest.raises(plr.InputError, match="'b' is missing in row 7"):
        plr.ols(X, values)


def coarse_columns(dtype):
    u, v, noise = np.random.default_rng(0).normal(size=(3, 30)).astype(dtype)
    return {"u": u, "v": v, "w": u + v}, noise


COLLINEAR = "'w' is collinear with 'u' and 'v'"


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_coarse_floats_keep_their_rounding(dtype):
    columns, values = coarse_columns(dtype)
    array = np.column_stack(list(columns.values()))
    rows = [list(row) for row in array]
    same = {"u": lambda u, v, w: 2 * u, "v": lambda u, v, w: v, "w": lambda u, v, w: -w}
    for X in (columns, array, list(array), rows, [*rows[:-1], [None, 1, 2]]):
        with pytest.raises(plr.SingularError, match=COLLINEAR):
            plr.ols(X, values, names=list("uvw"), missing="drop")
    for action in (
        plr.maximum_likelihood,
        plr.batch_descent,
        plr.leave_one_out,
        lambda X, y: plr.ridge(X, y, 0),
        lambda X, y: plr.cross_validate(plr.ols, X, y),
        lambda X, y: plr.ols(*plr.train_test_split(X, y)[::2]),
        lambda X, y: plr.ols(plr.polynomial(X, 2), y),
        lambda X, y: plr.ols(plr.basis(X, same), y),
        lambda X, y: plr.Fit.from_moments(
            plr.Moments.of(iter(array), y, names=list(X))
        ),
    ):
        with pytest.raises(plr.SingularError, match=COLLINEAR):
            action(columns, values)
    fit = plr.ols(columns, values, collinear="drop")
    assert fit.predict(array) == fit.fitted
    wide = plr.ols(array[:, :2].astype(float), values.astype(float))
    assert fit.coefficients == wide.coefficients


def test_float32_in_tables(make_table):
    columns, values = coarse_columns("float32")
    with pytest.raises(plr.SingularError, match=COLLINEAR):
        plr.ols(make_table(columns), values)
    with pytest.raises(plr.SingularError, match=COLLINEAR):
        plr.lm("y ~ u + v + w", make_table({**columns, "y": values}))


def test_whole_float32_values_were_not_rounded():
    assert plr.ols(np.array(x, "float32") + 16_000_000, y).coefficients[1] == 1


def test_missing_values_of_other_libraries():
    marks = [np.ma.masked, np.ma.array(0, mask=True), np.datetime64("NaT"), pd.NA]
    for mark in [*marks, np.timedelta64("NaT"), np.float32("nan")]:
        gap = [1, 2, mark, 4, 5]
        assert plr.ols(gap, y, missing="drop").coefficients == (1.25, 1)
        with pytest.raises(plr.InputError, match="missing in row 3"):
            plr.ols(x, y).predict(gap)
        with pytest.raises(plr.InputError, match="row 3"):
            plr.ols(x, y).clustered(gap)
        with pytest.raises(plr.InputError, match="give a"):
            plr.ridge(x, y, mark)
    days = np.array(["2020-01-01"] * 2 + ["NaT"] + ["2020-01-02"] * 2, "datetime64[D]")
    fit = plr.lm("y ~ C(day)", {"day": days, "y": y}, missing="drop")
    assert fit.coefficients == (3, 2.5)


def test_arrow_scalars_and_lazy_frames():
    pa, pl = map(pytest.importorskip, ["pyarrow", "polars"])
    scalars = list(pa.array([1, 2, None, 4, 5]))
    assert plr.ols(scalars, y, missing="drop").coefficients == (1.25, 1)
    with pytest.raises(plr.InputError, match="collect"):
        plr.ols(pl.LazyFrame({"x": x}), y)


def test_true_and_false_are_1_and_0():
    flags, values = np.arange(6) > 2, [9, 10, 11, 19, 20, 21]
    for X in (flags, list(flags), flags[:, None], pd.Series(flags, dtype="boolean")):
        fit = plr.ols(X, values)
        assert fit.coefficients == (10, 10) and fit.predict(np.True_) == (20,)
    assert (
        plr.ols(values, flags).coefficients == plr.ols(values, 1 * flags).coefficients
    )


def test_a_series_is_a_row_or_a_column():
    frame = pd.DataFrame({"b": [0, 1, 0, 2, 2], "a": x, "y": y}, index=list("pqrst"))
    for fit in (
        plr.ols(frame[["a", "b"]], frame.y),
        plr.ols(frame[["a"]], frame.y),
        plr.lm("y ~ a + b", frame),
        plr.lm("y ~ a", frame),
    ):
        assert fit.predict(frame.loc["q"]) == fit.fitted[1:2]
        assert fit.predict([row for _, row in frame.iterrows()]) == fit.fitted
        assert fit.predict(frame.itertuples()) == fit.fitted
    assert fit.predict(frame.a) == fit.fitted


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_series_of_another_name_is_not_the_input(library):
    Series = pytest.importorskip(library).Series
    for fit in (plr.lm("y ~ a", {"a": x, "y": y}), plr.ols({"a": x}, y)):
        assert fit.predict(Series([1, 2])) == (2.4, 3.4)
        assert fit.predict(Series([1, 2]).rename("a")) == (2.4, 3.4)
        with pytest.raises(plr.PylinregError, match="no column 'a'"):
            fit.predict(Series([1, 2]).rename("b"))
    assert plr.ols(x, y).predict(Series([1, 2]).rename("b")) == (2.4, 3.4)


def test_an_index_of_text_names_the_rows():
    column = pd.Series([1, 2, None, 4, 5], index=list("pqrst"))
    with pytest.raises(plr.InputError, match="missing in 'r'"):
        plr.ols(column, y)
    with pytest.raises(plr.InputError, match="different orders"):
        plr.ols({"a": column, "b": column[::-1]}, y)


TYPED = """\
from fractions import Fraction
import numpy as np
import pandas as pd
import polars as pl
import pylinreg as plr
y = [2, 4.5, None]
table = {"x": [1, 2, 3], "g": ["a", "b", "c"]}
plr.ols([[1, 2], [3, 4]], y).predict([1, 2])
plr.ols((Fraction(i) for i in range(3)), range(3)).predict(2)
plr.ols([{"x": 1}], y).predict({"x": 2})
plr.ols(np.eye(3), np.ones(3)).predict(np.ones(3))
plr.ols(pd.DataFrame(table), pd.Series(y))
plr.ols(pl.DataFrame(table), pl.Series(y))
plr.ols(plr.polynomial(table, 2), y)
plr.ols("abc", y)  # refused
plr.ols([1, 2], None)  # refused
plr.ols([1, 2], y, missing="skip")  # refused
plr.LinearRegression("newton")  # refused
"""


def test_a_type_checker_tells_data_from_mistakes(tmp_path, monkeypatch):
    api, _ = map(pytest.importorskip, ["mypy.api", "polars"])
    (script := tmp_path / "script.py").write_text(TYPED)
    monkeypatch.setenv("MYPYPATH", str(Path(plr.__file__).parent.parent))
    options = ["--strict", "--ignore-missing-imports", "--follow-imports=silent"]
    output, _, _ = api.run([*options, "--cache-dir", str(tmp_path), str(script)])
    refused = {i for i, s in enumerate(TYPED.splitlines(), 1) if s.endswith("refused")}
    assert set(map(int, re.findall(r":(\d+): error", output))) == refused, output
