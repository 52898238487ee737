"""Working with numpy, pandas, scikit-learn and Dask: `tox -e peers` installs them."""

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
