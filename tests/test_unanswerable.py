"""Where the data cannot answer, neither does a fit."""

import math
import random
from fractions import Fraction

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import close

import pylinreg as plr
from pylinreg.exact.columns import exact
from pylinreg.exact.settled import settles

CELLS = {"a": list("ppppqq"), "b": list("uuvvuu"), "y": [1, 2, 4, 6, 3, 7]}


def exported(fit):
    names = {}
    exec(fit.to_python(), names)
    return names["predict"]


def test_a_row_that_breaks_a_dropped_relation_is_refused():
    fit = plr.ols({"x": x, "s": [2 * v for v in x]}, y, collinear="drop")
    assert fit.predict([(6, 12)]) == (7.4,)
    close(exported(fit)(6, 12), 7.4)
    for same in (fit, fit.robust(), fit.clustered(list("aabbc"))):
        for ask in (same.predict, same.mean_intervals, same.prediction_intervals):
            with pytest.raises(plr.InputError, match=r"row 2: .*'s' is collinear"):
                ask([(6, 12), (1, 50)])
    with pytest.raises(ValueError, match="cannot settle"):
        exported(fit)(1, 50)
    assert settles(fit.solution, [0, 1, 2]) and settles(fit.solution, [1, 0, 0])
    assert not settles(fit.solution, [0, 1, 0])


@pytest.mark.parametrize("terms", ["a*b", "0 + a:b", "C(a, ref='q')*C(b, ref='v')"])
def test_an_empty_cell_is_refused(terms):
    fit = plr.lm(f"y ~ {terms}", CELLS, collinear="drop")
    assert fit.predict(CELLS) == (1.5, 1.5, 5, 5, 5, 5)
    close(list(map(exported(fit), CELLS["a"], CELLS["b"])), fit.fitted)
    with pytest.raises(plr.InputError, match="cannot settle a prediction for row 1"):
        fit.predict([{"a": "q", "b": "v"}])
    with pytest.raises(ValueError, match="cannot settle"):
        exported(fit)("q", "v")


@pytest.mark.parametrize("seed", range(30))
def test_a_relation_holds_within_rounding_and_no_further(seed):
    draw = random.Random(seed)
    unit, offset = 10.0 ** draw.randint(-9, 9), draw.choice([0, 0, 2000, 1.7e9])
    a, b, c = (draw.uniform(-3, 3) for _ in range(3))

    def row(reach=1):
        u, v = offset + draw.gauss(0, reach), draw.gauss(0, reach) * unit
        return [u, v, a * u + b * v / unit + c]

    X = [row() for _ in range(draw.choice([5, 40]))]
    weights = [draw.uniform(1, 9) * unit for _ in X] if seed % 2 else None
    fit = plr.ols(X, [draw.random() for _ in X], weights=weights, collinear="drop")
    assert fit.dropped_columns == ("x3",) and fit.predict(X) == fit.fitted
    predict = exported(fit)
    close([predict(*r) for r in X], fit.fitted, 1e-9, 1e-9)
    assert len(fit.predict([row(1e4) for _ in range(9)])) == 9
    wrong = row()
    wrong[2] += 1e-12 * (10 + offset)
    for ask in (lambda: fit.predict([wrong]), lambda: predict(*wrong)):
        with pytest.raises(ValueError, match="cannot settle"):
            ask()


def test_a_constant_column_settles_only_its_own_value():
    fit = plr.ols({"x": x, "sum": [0.1] * 5, "z": [0] * 5}, y, collinear="drop")
    assert fit.predict([(6, 0.3 - 0.2, 0)]) == (7.4,)
    for row in [(6, 0.2, 0), (6, 0.1, 1e-300)]:
        for ask in (fit.predict, lambda rows: exported(fit)(*rows[0])):
            with pytest.raises(ValueError, match="is constant"):
                ask([row])


def test_coarse_rounding_widens_what_counts_as_a_relation():
    def coarse(values):
        return exact(values).copy_with(rounded=2**29)

    near = [2.5 * v * (1 + (-1) ** v * 5e-8) for v in x]
    assert plr.ols(list(zip(x, near)), y).dropped_columns == ()
    X = plr.Design([x, coarse(near)], plr.ols(list(zip(x, near)), y).encoder, x)
    fit = plr.ols(X, y, collinear="drop")
    assert fit.predict([(6, 15.000001)]) == (7.4,)
    close(exported(fit)(6, 15.000001), 7.4)
    with pytest.raises(plr.InputError, match="cannot settle"):
        fit.predict([(6, 15.001)])


@pytest.mark.parametrize("levels", [2, 3, 8, 30])
def test_clusters_that_hide_the_noise(levels):
    draw = random.Random(levels)
    g = [f"g{i % levels}" for i in range(3 * levels)]
    table = {"g": g, "y": [draw.random() for _ in g]}
    fit = plr.lm("y ~ g", table).clustered("g")
    ends = fit.confidence_intervals() + fit.mean_intervals(table)
    ends += fit.prediction_intervals({"g": g[:1]})
    undefined = [*fit.standard_errors, *fit.p_values, fit.f_value, fit.covariance[0, 0]]
    assert all(map(math.isnan, undefined + [end for pair in ends for end in pair]))
    assert "fits whole groups on their own" in fit.notes[0]


def test_a_level_with_one_row_has_no_robust_error():
    fit = plr.lm("y ~ 0 + g", {"g": list("aaaab"), "y": y}).robust("HC1")
    close(fit.standard_errors["g[a]"], math.sqrt(4.75 / 16 * 5 / 3))
    assert math.isnan(fit.standard_errors["g[b]"]) and "for g[b]" in fit.notes[0]
    known, unknown = fit.mean_intervals(["a", "b"])
    assert known[0] < 3.75 < known[1] and math.isnan(unknown[0])
    assert plr.ols(x, y, intercept=False).robust().mean_intervals([0]) == ((0, 0),)


@pytest.mark.parametrize("blank", ["", " ", None, math.nan])
def test_a_blank_group_is_missing(blank):
    groups = ["a", "a", blank, "b", "b"]
    with pytest.raises(plr.InputError, match=r"group of row 3 .* missing"):
        plr.ols(x, y).clustered(groups)
    with pytest.raises(plr.InputError, match=r"group of row 3 .* missing"):
        plr.lm("y ~ x", {"x": x, "y": y, "firm": groups}).clustered("firm")


@pytest.mark.parametrize(
    "other", [([3], [50]), ([40], [4]), (x, x), (x * 2, y * 2), (x[:4], [2, 4, 5, 5])]
)
def test_rows_that_were_never_added(other):
    with pytest.raises(plr.InputError, match="never been added"):
        plr.Moments.of(x, y) - plr.Moments.of(*other)


def test_two_rows_cannot_leave_an_error_around_a_line():
    rest = plr.Moments.of([1, 2, 3], [2, 9, 3]) - plr.Moments.of([2], [5])
    with pytest.raises(plr.InputError, match="never been added"):
        plr.Fit.from_moments(rest)


@pytest.mark.parametrize("seed", range(20))
def test_rows_that_were_added_can_always_be_subtracted(seed):
    draw = random.Random(seed)
    u = [draw.choice([0, 1.7e9, 1e30]) + draw.random() for _ in range(9)]
    X = [(a, 2 * a, 0, Fraction(draw.randint(1, 9), 7)) for a in u]
    k = draw.randint(1, 8)
    rest = plr.Moments.of(X, u) - plr.Moments.of(X[:k], u[:k])
    assert rest == plr.Moments.of(X[k:], u[k:]) and (rest - rest).rows == 0


def test_a_second_intercept_is_named_for_what_it_is():
    full = {"a": list("ppqqpq"), "b": list("uvuvuv"), "y": CELLS["y"]}
    with pytest.raises(plr.SingularError, match=r"write 0 \+ a:b$"):
        plr.ols(*plr.design("y ~ a:b", full))
    with pytest.raises(plr.SingularError, match="intercept=False"):
        plr.ols([(1, v) for v in x], y)
    with pytest.raises(plr.SingularError, match=r'collinear="drop"$'):
        plr.ols([(v, 2 * v) for v in x], y)
