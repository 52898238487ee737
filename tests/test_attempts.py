"""Pictures of a student's own attempts, of failed runs, and of simulations."""

import math
import pickle
import re

import pytest
from reference import Reference, close
from test_plots import HOUSES, Reader, X, Y, near, pairs, parse, says

import pylinreg as plr
from pylinreg import InputError, plots

MINE = [(0, 0), (1, 0.5), (1, 1)]


def strokes(reader):
    """The pieces of each element that holds many short lines."""
    return [
        [reader.values(pairs(piece)) for piece in path.get("d").split("M")[1:]]
        for path in reader.marks.findall("path[@class='strokes']")
    ]


def mean_of(loss, a, b):
    return sum(loss(y - a - b * x) for x, y in zip(X, Y)) / 5


def test_fits_descents_and_guesses_share_a_scatter():
    lines = [plr.ols(X, Y), plr.batch_descent(X, Y, epochs=0, start=[2, 0]), (1, 1)]
    figure = plots.fit_plot(lines, residuals=True)
    reader, truths = Reader(figure), [(1.4, 1), (2, 0), (1, 1)]
    assert near(reader.circles(), zip(X, Y)) and says(figure, "Guess (1, 1)")
    for line, stems, (a, b) in zip(reader.shapes("polyline"), strokes(reader), truths):
        assert near([line[0], line[-1]], [(1, a + b), (5, a + 5 * b)])
        assert near([end for _, end in stems], [(x, a + b * x) for x in X])
    assert len(strokes(reader)) == 3 and not strokes(Reader(plots.fit_plot(lines)))


def test_the_legend_tells_lines_apart():
    table = {"x": X, "y": Y}
    fit, part = plr.lm("y ~ x", table), plr.lm("y ~ x", table, where="x > 1")
    huber = plr.huber_regression(*plr.design("y ~ x", table))
    figure = plots.fit_plot([fit, huber, part, fit])
    labels = "y ~ x (line 1)", "Huber, y ~ x", "y ~ x, where x > 1", "y ~ x (line 4)"
    assert all(says(figure, label) for label in labels)


def test_an_axis_of_dates_names_its_unit():
    table = {"d": [f"2020-01-0{k}" for k in X], "x": [1, 0, 2, 0, 1], "y": Y}
    for formula in ("y ~ days(d)", "y ~ days(d) + x"):
        figure = plots.picture_of(plr.lm(formula, table))
        assert "d, in days since 1970-01-01" in figure.svg


def test_residuals_of_one_fit_go_to_their_own_levels_line():
    table = {"x": [1, 2, 3] * 2, "g": [*"aaabbb"], "y": [1, 3, 2, 6, 5, 7]}
    a, b = strokes(Reader(plots.fit_plot(plr.lm("y ~ x + g", table), residuals=True)))
    assert near([a[0][1], b[2][1]], [(1, 1.5), (3, 6.5)])


def test_a_guess_beside_a_curve_is_a_straight_line():
    curve = plr.lm("y ~ poly(x, 2)", {"x": X, "y": Y})
    figure = plots.fit_plot({"<b>R&D": curve, "mine": (0, 2), "bent": (0, 0, 0.2)})
    _, line, bent = Reader(figure).shapes("polyline")
    assert near([line[-1], bent[-1]], [(5, 10), (5, 5)]) and says(figure, "<b>R&D")


@pytest.mark.parametrize("loss", [plr.squared_loss, plr.absolute_loss, math.cosh])
def test_the_losses_of_a_students_list(loss):
    figure = plots.loss_plot(MINE, data=(X, Y), loss=loss)
    [line] = Reader(figure).shapes("polyline")
    close([y for _, y in line], [mean_of(loss, *w) for w in MINE], 0.01)


def test_a_list_takes_its_rows_from_a_path_and_can_be_animated():
    figure = plots.bowl_plot({"ours": plr.batch_descent(X, Y), "mine": MINE})
    assert any(near(w, MINE) for w in Reader(figure).shapes("polyline") if len(w) == 3)
    film = plots.descent_animation(MINE, data=(X, Y))
    assert says(film, "step 2 of 2, loss 0.4")


@pytest.mark.parametrize("loss", [plr.absolute_loss, plr.huber(0.5), lambda r: r**4])
def test_the_contours_of_any_loss_are_level(loss):
    figure = plots.bowl_plot(MINE, data=(X, Y), loss=loss)
    levels = []
    for contour in strokes(Reader(figure)):
        heights = sorted(mean_of(loss, *end) for piece in contour for end in piece)
        levels.append(heights[len(heights) // 2])
        assert heights[len(heights) // 20] > 0.6 * heights[-1]
    assert len(levels) > 10 and levels == sorted(levels)


@pytest.mark.parametrize(
    "picture", ["loss_plot", "bowl_plot", "descent_animation", "fit_plot", "picture_of"]
)
@pytest.mark.parametrize("rate", [2.2, 1e6, 1e300])
def test_every_picture_takes_a_run_that_diverged(picture, rate):
    with pytest.raises(plr.DivergenceError) as caught:
        plr.batch_descent(X, Y, rate=rate)
    assert parse(getattr(plots, picture)(caught.value)).findall(".//polyline")


def test_one_epoch_of_steps_zigzags():
    path = plr.stochastic_descent(X, Y, rate=0.3, epochs=1, record="step")
    assert len(Reader(plots.bowl_plot(path)).shapes("polyline")[-1]) == 6
    assert says(plots.loss_plot(path), "Loss against step")


def test_the_added_variable_plot_shows_what_the_others_leave():
    fit = plr.lm("price ~ area + rooms + age", HOUSES)
    others = list(zip(HOUSES["area"], HOUSES["age"]))
    xs, ys = (Reference(others, HOUSES[name]).e for name in ("rooms", "price"))
    circles = Reader(plots.added_variable_plot(fit, "rooms")).circles()
    close([x for x, _ in circles], xs, 0, 0.01)
    close([y for _, y in circles], ys, 0, 100)


def test_areas_are_shaded_down_to_zero():
    figure = plots.line_plot({"a": ([1, 2], [3, 4])}, areas=True)
    assert near(Reader(figure).shapes("polygon")[0], [(1, 0), (2, 0), (2, 4), (1, 3)])


FIT = plr.ols(*plr.datasets.linear(rows=30)[:2])
RUNS = plr.simulate(FIT)


def test_simulated_intervals_cover_as_promised():
    close(RUNS.coverage(), [0.95] * 2, 0, 0.021)  # 3 sd
    close(RUNS.coverage(0.5), [0.5] * 2, 0, 0.048)
    want = Reference(*plr.datasets.linear(rows=30)[:2]).errors()
    close(RUNS.expected_errors, want)
    close(RUNS.standard_errors, want, 0.07)
    assert pickle.loads(pickle.dumps(RUNS)).coverage() == RUNS.coverage()
    assert "95% coverage" in str(RUNS) and len(RUNS.samples) == 1000


def test_under_growing_noise_only_robust_intervals_cover():
    plain, robust = (
        plr.simulate(fit, 400, noise="growing").coverage()["x"]
        for fit in (FIT, FIT.robust())
    )
    assert plain < 0.87 and robust > 0.91


@pytest.mark.parametrize(
    ("noise", "sigma"),
    [
        ("skewed", FIT.sigma),
        ("heavy", FIT.sigma),
        (3, 3),
        ([2] * 30, 2),
        (lambda random, mean: random.uniform(-3, 3), 3**0.5),
    ],
)
def test_other_noise_has_the_size_that_it_should(noise, sigma):
    spread = plr.simulate(FIT, 300, noise=noise).standard_errors["x"]
    close(spread, FIT.standard_errors["x"] / FIT.sigma * sigma, 0.15)


def test_weights_and_a_known_sigma_are_part_of_the_model():
    weighted = plr.ols(X, Y, weights=[1, 100, 1, 100, 1])
    for fit in (weighted, plr.maximum_likelihood(X, Y, sigma=2)):
        runs = plr.simulate(fit, 400, seed=1)
        close(runs.coverage(), [0.95] * 2, 0, 0.033)
        close(runs.standard_errors, fit.standard_errors, 0.11)


def test_the_histogram_has_an_area_of_one_and_the_ladder_marks_its_misses():
    bars = Reader(plots.sampling_plot(RUNS)).shapes("polygon")
    close(sum((b[1][0] - b[0][0]) * b[2][1] for b in bars), 1, 0.01)
    figure = plots.ladder_plot(RUNS, "x", level=0.8)
    *rungs, _ = Reader(figure).shapes("polyline")
    misses = sum(not a[0] <= FIT.coefficients["x"] <= b[0] for a, b in rungs)
    assert len(rungs) == 100 and 8 < misses < 32
    assert says(figure, f"{misses} of these 100 miss")
    assert plots.picture_of(RUNS).svg == plots.sampling_plot(RUNS, "x").svg


def test_a_table_shows_itself_briefly():
    page = HOUSES._repr_html_()
    assert "60 rows and 5 columns" in page and len(re.findall("<tr", page)) == 6


L1 = plr.batch_descent(X, Y, loss=plr.absolute_loss, epochs=2)
AREA, AGE = (plr.lm(f"price ~ {name}", HOUSES) for name in ("area", "age"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.fit_plot([(1, 1)]), r"add data=\(X, y\)"),
        (lambda: plots.fit_plot([(1, 1)], data=X), "as a pair"),
        (lambda: plots.fit_plot([AREA, (1, 1, 1)]), "a guess has 3 values"),
        (lambda: plots.fit_plot([AREA, "steep"]), "not a str"),
        (lambda: plots.fit_plot([AREA, AGE]), "draw them apart"),
        (lambda: plots.fit_plot([plr.lm("price ~ town", HOUSES)]), "one numeric"),
        (lambda: plots.loss_plot([(0, 0), (1,)], data=(X, Y)), "step 1 of the list"),
        (lambda: plots.bowl_plot([L1, plr.batch_descent(X, Y)]), "with loss="),
        (lambda: plots.added_variable_plot(AREA, "age"), "no coefficient 'age'"),
        (lambda: plots.added_variable_plot(L1), "with its rows"),
        (lambda: plots.ladder_plot(FIT), r"simulate\(fit\)"),
        (lambda: plr.simulate(FIT, noise="loud"), "'heavy'"),
        (lambda: plr.simulate(FIT, noise=lambda: 1), "a Random and"),
        (lambda: plr.simulate(FIT, 1), "samples must be"),
        (lambda: plr.simulate(FIT.newey_west(1)), "independent rows"),
        (lambda: plr.simulate(plr.ols(X, X)), "perfect"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
