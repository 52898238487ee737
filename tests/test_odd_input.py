"""Odd data and odd arguments, in places where several features meet."""

import io
import random
import sys
from fractions import Fraction

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y

import pylinreg as plr
from pylinreg.cli.main import main
from pylinreg.support import progress

CELLS = {"a": [*"ppqqrr"], "b": [*"uuvvww"], "y": [1, 2, 4, 5, 7, 9]}


def test_dropping_columns_can_leave_enough_rows(tmp_path):
    fit = plr.lm("y ~ a*b", CELLS, collinear="drop")
    fit.save(tmp_path / "fit.json")
    streamed = plr.stream_lm("y ~ a*b", [CELLS], collinear="drop")
    for each in (fit, streamed, plr.load(tmp_path / "fit.json")):
        assert each.coefficients == (1.5, 3, 6.5) and each.sigma == 1
        with pytest.raises(plr.InputError, match="cannot settle a prediction"):
            each.predict({"a": ["p"], "b": ["v"]})
    with pytest.raises(plr.InputError, match="6 rows cannot settle 9"):
        plr.lm("y ~ a*b", CELLS)


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x | v2"])
def test_clusters_that_are_equal_only_as_numbers_are_refused(formula):
    text = "v,v2,x,y\n1.1,a,1,1\n1.1,a,2,2\n1.10,b,4,4\n1.10,b,3,6\n2,c,7,9\n2,c,5,8\n"
    table = plr.read_csv(io.StringIO(text))
    with pytest.raises(plr.InputError, match=r"codes 1\.1 and 1\.10"):
        plr.lm(formula, table).clustered("v")
    assert "2 groups" in str(plr.lm(formula, table, where="y > 2").clustered("v"))
    table = plr.read_csv(io.StringIO(text), text="v")
    assert "3 groups" in str(plr.lm(formula, table).clustered("v"))


@pytest.mark.parametrize("term", ["I(1 + (g == 'a'))", "I(2 * (g == 'a'))"])
def test_a_slope_is_a_difference_of_levels_only_for_an_indicator(term):
    fit = plr.lm(f"y ~ {term}", {"g": [*"aabbb"], "y": y})
    assert f"Where {fit.names[1]} is 1 higher" in str(plr.explain(fit))


def test_undefined_intervals_are_not_drawn_as_misses():
    fit = plr.ols({"x": x, "d": [0, 0, 0, 0, 1]}, y).robust()
    with pytest.raises(plr.InputError, match="intervals for d are undefined"):
        plr.plots.ladder_plot(plr.simulate(fit, 5), "d")


@pytest.mark.parametrize(
    "call",
    [
        lambda: plr.polynomial(x, 2, interactions="no"),
        lambda: plr.side_by_side(plr.ols(x, y), stars="no"),
        lambda: plr.read_csv(io.StringIO("x\n1.5\n"), exact="no"),
        lambda: plr.plots.line_plot({"a": (x, y)}, log_x="no"),
        lambda: plr.plots.fit_plot(plr.ols(x, y), residuals="no"),
        lambda: plr.squared_loss.mean([1, None]),
    ],
)
def test_a_bad_argument_gets_our_error(call):
    with pytest.raises(plr.InputError):
        call()


def test_notes_stay_out_of_the_data_when_standard_error_is_closed(
    tmp_path, capsys, monkeypatch
):
    (file := tmp_path / "a.csv").write_text("x,s,y\n1,2,2\n2,4,4\n3,6,5\n")
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["predict", str(file), "y~x+s", str(file), "--collinear=drop"]) == 0
    assert capsys.readouterr().out.startswith("x,s,prediction")


def test_a_model_is_not_saved_over_standard_output(tmp_path, capsys, monkeypatch):
    with open(tmp_path / "a.json", "w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert main(["fit", "sample:cars", "speed~1", "--save", file.name]) == 1
    assert "two outputs" in capsys.readouterr().err


def test_wide_work_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    draw = random.Random(0)
    X = [[draw.gauss(0, 1) for _ in range(50)] for _ in range(60)]
    rate = plr.largest_stable_rate(X, standardize=False, intercept=False)
    assert "column 1 of 50" in capsys.readouterr().err
    G = plr.Matrix(X).T @ plr.Matrix(X) / 60
    assert rate == pytest.approx(2 / max(plr.eigenvalues(G)), rel=1e-12)
    plr.ridge(X[:5], y, 1)
    assert "column 1 of 50" in capsys.readouterr().err
    plr.choose_penalty(x, y, "lasso")
    assert "longer grid 1" in capsys.readouterr().err


@pytest.mark.parametrize("n", [40, 41, 300])
def test_a_line_is_the_same_by_either_route(n):
    draw = random.Random(n)
    u, v = ([1e6 + draw.random() for _ in range(n)] for _ in "uv")
    assert plr.fit_line(u, v) == plr.ols(u, v).coefficients


def test_a_working_says_when_rounding_decides_a_step():
    def working(loss, start):
        options = {"rate": 0.1, "epochs": 1, "standardize": False, "start": start}
        path = plr.batch_descent([1, 2], [0.3, 5], loss=loss, **options)
        return str(plr.explain(path))

    assert "corner" in working(plr.absolute_loss, [0.1, 0.2])  # 0.1 + 0.2 is not 0.3
    assert "corner" not in working(plr.absolute_loss, [0, 1])
    assert "corner" not in working(plr.huber_loss, [0.1, 0.2])


def test_a_level_may_be_a_fraction():
    fit, level = plr.ols(x, y), Fraction(9, 10)
    assert "90% low" in str(plr.estimate(fit, "x", level))
    assert "90%" in repr(plr.plots.ladder_plot(plr.simulate(fit, 5), level=level))


def test_other_libraries_values_in_the_wrong_place_get_our_error():
    np, pd = map(pytest.importorskip, ["numpy", "pandas"])
    runs = plr.simulate(plr.ols(x, y), 5)
    calls = [
        lambda value: plr.ols(x, y, intercept=value),
        lambda value: plr.train_test_split(value, y),
        lambda value: plr.read_csv(io.StringIO("x\n1\n"), decimal=value),
        lambda value: plr.read_csv(io.StringIO("x\n1\n"), text=value),
        plr.plots.loss_plot,
        plr.plots.fit_plot,
        runs.intervals,
    ]
    for value in (pd.NA, np.array(1.5), np.zeros((2, 2, 2))):
        assert "rate=" in repr(plr.LinearRegression(rate=value))
        for call in calls:
            with pytest.raises(plr.PylinregError):
                call(value)


def test_a_curve_that_the_rows_do_not_settle_is_not_drawn():
    fit = plr.lm("y ~ a + a^2", {"a": [1, 1, 2, 2, 2], "y": y}, collinear="drop")
    assert "Coefficients" in repr(plr.plots.picture_of(fit))
    with pytest.raises(plr.SingularError, match="curve between the rows"):
        plr.plots.fit_plot(fit)


def test_two_names_for_one_new_file_are_one_output(tmp_path, capsys):
    (tmp_path / "m.json").symlink_to(tmp_path / "p.svg")
    outputs = ["--plot", str(tmp_path / "p.svg"), "--save", str(tmp_path / "m.json")]
    assert main(["fit", "sample:cars", "distance ~ speed", *outputs]) == 1
    assert "one file" in capsys.readouterr().err


def test_the_ends_of_the_floats_in_a_working_and_a_simulation():
    X = plr.polynomial([v * 1e-150 for v in x], 3)
    assert "R² = " in str(plr.explain(plr.ols(X, [v * 1e-200 for v in y])))
    with pytest.raises(plr.InputError, match=r"a drawn y .* finite"):
        plr.simulate(plr.ols(x, [v * 1e307 for v in y]), noise=1e308)
