"""Pictures are read back as a person reads them: against their own tick labels."""

import math
import pickle
import random
import re
import runpy
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist
from xml.etree import ElementTree

import pytest

import pylinreg as plr
from pylinreg import InputError, plots
from pylinreg.plots.scales import Axis, Scale
from pylinreg.plots.thinning import early_and_late, merge_columns, thin_points

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]  # 1.4 + x, with an SSE of 3.2
T_3 = 3.182446  # the 97.5% point of t on 3 degrees of freedom, from tables
HOUSES = plr.datasets.houses()
DOCS = Path(__file__).parent.parent / "docs"


def parse(figure):
    assert not re.search(r'="[^"]*\b(nan|inf)\b', figure.svg)
    root = ElementTree.fromstring(figure.svg.encode())
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root


def texts(figure):
    return [element.text for element in parse(figure).iter("text")]


def says(figure, words):
    return words in " ".join(texts(figure))


def pairs(text):
    return [tuple(map(float, point.split(","))) for point in text.split()]


def value_of(label):
    return Fraction(Decimal(label.replace("−", "-").replace(",", "")))


class Reader:
    """Turns one panel's pixels back into values, by its grid lines and labels."""

    def __init__(self, figure, k=0):
        self.panel = parse(figure).findall(".//g[@class='panel']")[k]
        self.marks = self.panel.find("g[@class='marks']")

    def value(self, axis, pixel):
        group = self.panel.find(f"g[@class='{axis}']")
        *labels, name = [text.text for text in group.iter("text")]
        lines = [pairs(line.get("points")) for line in group.iter("polyline")]
        first, last = (lines[k][0][axis == "y"] for k in (0, len(labels) - 1))
        low, high = value_of(labels[0]), value_of(labels[-1])
        share = Fraction((pixel - first) / (last - first))
        if "log scale" in name:
            return low * (high / low) ** float(share)
        offset = re.search(r" ([−+]) (\S+)$", name)
        if offset:
            low, high = (x - value_of("".join(offset.groups())) for x in (low, high))
            return low + share * (high - low)
        return float(low + share * (high - low))

    def values(self, pixels):
        return [(self.value("x", x), self.value("y", y)) for x, y in pixels]

    def circles(self):
        found = self.marks.iter("circle")
        return self.values((float(c.get("cx")), float(c.get("cy"))) for c in found)

    def shapes(self, tag):
        return [self.values(pairs(e.get("points"))) for e in self.marks.iter(tag)]

    def labels(self):
        return {text.text for text in self.panel.findall("text[@class='label']")}


def near(points, expected, within=0.01):
    flat = [[float(v) for point in each for v in point] for each in (points, expected)]
    return flat[0] == pytest.approx(flat[1], abs=within)


# Scales


@pytest.mark.parametrize("seed", range(4))
def test_ticks_are_round_distinct_and_where_their_labels_say(seed):
    rng = random.Random(seed)
    for _ in range(150):
        size = 10 ** rng.uniform(-290, 290) if seed % 2 else 10 ** rng.uniform(-6, 9)
        low = rng.choice([0, -1, 1, 1e3, -1e9, 1e14]) * size * rng.random()
        scale = Scale(Axis("x", [low, low + size]), 0, 500)
        pixels, labels, suffix = scale.ticks(rng.randint(2, 10))
        offset = -value_of(suffix.replace(" ", "")) if suffix else 0
        values = [value_of(label) + offset for label in labels]
        [step] = {b - a for a, b in zip(values, values[1:])}
        assert str(step.numerator * 10**400 // step.denominator).strip("0") in "125"
        assert 3 <= len(values) <= 11 and values[0] % step == 0
        assert all(0 <= pixel <= 500 for pixel in pixels)
        assert scale(values) == pytest.approx(pixels, abs=0.2)


@pytest.mark.parametrize("high", [1.0001, 1.01, 3, 9, 40, 1e3, 1e30, 1e300])
def test_a_log_scale_puts_the_geometric_mean_in_the_middle(high):
    scale = Scale(Axis("x", [1, high], log=True), 0, 500)
    assert scale([math.sqrt(high)]) == pytest.approx([250], abs=0.01)
    pixels, labels, _ = scale.ticks(6)
    assert len(labels) >= 3
    assert scale(list(map(value_of, labels))) == pytest.approx(pixels)


@pytest.mark.parametrize(
    "values", [[0, 0], [5, 5], [-1e-12], [-1.7e308, 1.7e308], [5e-324, 2e-323]]
)
def test_constant_and_extreme_values_are_centred(values):
    pixels = Scale(Axis("x", values), 0, 100)(values)
    assert sum(pixels) / len(pixels) == pytest.approx(50)
    figure = plots.line_plot({"": (values, values)}, points=True)
    assert len(list(Reader(figure).marks.iter("circle"))) == len(values)


def test_the_callers_decimal_context_does_not_matter():
    fit = plr.ols([1_700_000_000 + x for x in X], Y)
    expected = plots.fit_plot(fit).svg
    with localcontext() as context:
        context.prec = 2
        assert plots.fit_plot(fit).svg == expected


# The fit


def test_points_line_and_bands_land_where_the_textbook_says():
    reader = Reader(plots.fit_plot(plr.ols(X, Y)))
    assert near(reader.circles(), zip(X, Y))
    [line] = reader.shapes("polyline")
    assert near(line, [(x, 1.4 + x) for x, _ in line], 0.02)
    for band, own_noise in zip(reader.shapes("polygon"), (0, 1)):
        for x, y in band:
            reach = T_3 * math.sqrt(3.2 / 3 * (own_noise + 1 / 5 + (x - 3) ** 2 / 10))
            assert abs(y - 1.4 - x) == pytest.approx(reach, abs=0.02)


@pytest.mark.parametrize("start", [1_700_000_000, -(10**12), 1_700_000_000 * 10**9])
def test_timestamps_keep_their_last_digit(start):
    figure = plots.fit_plot(plr.ols([start + x for x in X], [y * 1e-12 for y in Y]))
    found = [(x - start, y * 1e12) for x, y in Reader(figure).circles()]
    assert near(found, zip(X, Y))


def test_a_polynomial_is_a_curve():
    fit = plr.ols(plr.polynomial(X, 2), [x * x for x in X])
    [curve] = Reader(plots.fit_plot(fit)).shapes("polyline")
    assert len(curve) > 100 and near(curve, [(x, x * x) for x, _ in curve], 0.03)


def test_a_wild_curve_does_not_squash_the_data():
    x = [*range(9), 30]
    fit = plr.ols(plr.polynomial(x, 8), [k % 2 for k in range(10)])
    heights = [
        float(c.get("cy")) for c in Reader(plots.fit_plot(fit)).marks.iter("circle")
    ]
    assert max(heights) - min(heights) > 50


def test_a_model_that_is_undefined_between_rows_is_drawn_at_the_rows():
    table = {"x": [-2, -1, 1, 2], "y": [-1, -2, 2, 1]}
    figure = plots.fit_plot(plr.lm("y ~ I(1 / x)", table))
    assert near(Reader(figure).shapes("polyline")[0], zip(*table.values()))
    assert says(figure, "undefined between")


def test_each_level_has_its_own_line():
    table = {"x": [0, 1, 2] * 2, "g": list("aaabbb"), "y": [0, 1, 2, 5, 3, 1]}
    figure = plots.fit_plot(plr.lm("y ~ x * g", table))
    a, b = Reader(figure).shapes("polyline")
    assert near([a[0], a[-1], b[0], b[-1]], [(0, 0), (2, 2), (0, 5), (2, 1)])
    assert {"a", "b"} <= set(texts(figure))


def test_the_band_of_a_scale_fit_widens():
    x, y, _ = plr.datasets.growing_noise(growth=0.3)
    figure = plots.fit_plot(plr.maximum_likelihood(x, y, scale=x))
    _, band = Reader(figure).shapes("polygon")
    half = len(band) // 2
    left, right = band[-1][1] - band[0][1], band[half][1] - band[half - 1][1]
    assert 12 < right / left < 30  # exp(0.3 × 10) is 20


@pytest.mark.parametrize(
    ("result", "bands", "note"),
    [
        (plr.ols(X, Y, weights=X), 1, "depends on its weight"),
        (plr.maximum_likelihood(X * 2, Y + X, scale=[0, 1] * 5), 1, "not drawn"),
        (plr.ols([1, 2], [3, 5]), 0, "undefined"),
        (plr.batch_descent(X, Y), 0, "fit"),
        (plr.ols(X, Y).robust(), 2, "95% prediction band"),
    ],
)
def test_only_the_bands_that_exist_are_drawn(result, bands, note):
    figure = plots.fit_plot(result)
    assert len(Reader(figure).shapes("polygon")) == bands and says(figure, note)


# The plane


def plane_table(a, b):
    rows = [(u, v) for u in (0, 1, 2) for v in (0, 1, 2)]
    return rows, [a * u + b * v for u, v in rows]


@pytest.mark.parametrize(("a", "b"), [(1, 2), (-1, 2), (1, -2), (-3, -1)])
def test_a_plane_passes_through_its_points_and_faces_the_viewer(a, b):
    root = parse(plots.plane_plot(plr.ols(*plane_table(a, b))))
    tiles = [pairs(tile.get("points")) for tile in root.iter("polygon")]
    corners = {corner for tile in tiles for corner in tile}
    dots = root.findall("g/g[@class='dots']/circle")
    assert len(dots) == 9
    for dot in dots:
        centre = float(dot.get("cx")), float(dot.get("cy"))
        assert min(math.dist(centre, corner) for corner in corners) < 0.2
    (x0, y0), (x1, y1), _, (x2, y2) = tiles[0]
    assert abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)) > 600


def test_a_surface_has_holes_where_it_is_undefined():
    table = {"a": [2, 3, 5, 9], "b": [1, 1, 4, 5], "y": [1, 2, 3, 5]}
    figure = plots.plane_plot(plr.lm("y ~ log(a - b)", table))
    assert 0 < len(list(parse(figure).iter("polygon"))) < 100
    assert says(figure, "undefined")


# Diagnostics


def test_diagnostics_by_hand():
    figure = plots.diagnostic_plot(plr.ols(X, Y))
    fitted, e = [1.4 + x for x in X], [-0.4, 0.6, 0.6, -1.4, 0.6]
    h = [0.6, 0.3, 0.2, 0.3, 0.6]
    r = [a / math.sqrt(3.2 / 3 * (1 - b)) for a, b in zip(e, h)]
    z = [NormalDist().inv_cdf((k - 3 / 8) / 5.25) for k in (2, 4, 3, 1, 5)]
    roots = [math.sqrt(abs(value)) for value in r]
    for k, columns in enumerate([(fitted, e), (z, r), (fitted, roots), (h, r)]):
        assert near(Reader(figure, k).circles()[:5], zip(*columns))
    for leverage, residual in Reader(figure, 3).shapes("polyline")[-1][10:]:
        cook = residual**2 * leverage / (2 * (1 - leverage))
        assert cook == pytest.approx(1, abs=0.02)


def test_the_cars_that_r_labels_are_labelled():
    figure = plots.diagnostic_plot(plr.lm("distance ~ speed", plr.datasets.cars()))
    labels = [Reader(figure, k).labels() for k in range(4)]
    assert labels == [{"23", "35", "49"}] * 3 + [{"23", "39", "49"}]


def test_labels_count_dropped_rows():
    fit = plr.ols([0, *X], [None, *Y], missing="drop")
    assert Reader(plots.diagnostic_plot(fit), 3).labels() == {"2", "5", "6"}


def test_undefined_diagnostics_are_explained():
    assert says(plots.diagnostic_plot(plr.ols(X, X)), "perfect fit")
    lone = plots.diagnostic_plot(plr.lm("y4 ~ x4", plr.datasets.anscombe()))
    assert says(lone, "Leverage is 1 in row 8")


# Descent


def halving(epochs):
    """Each epoch goes half way from (0, 0) to (3, 2), and quarters the loss."""
    return plr.batch_descent([-1, 1], [1, 5], rate=0.5, epochs=epochs, tolerance=0)


def test_a_geometric_fall_in_the_loss_reads_off_the_log_scale():
    [line] = Reader(plots.loss_plot(halving(10))).shapes("polyline")
    assert near(
        [(x, y * 4 ** round(x)) for x, y in line], [(k, 6.5) for k in range(11)], 0.05
    )


def test_runs_are_labelled():
    assert says(plots.loss_plot([halving(1), halving(2)]), "Batch descent (run 2)")
    assert says(plots.loss_plot({"slow": halving(1), 0.5: halving(2)}), "slow 0.5")


def test_a_loss_of_zero_is_owned_up_to():
    exact = plr.batch_descent([-1, 1], [1, 5], rate=1, epochs=2)
    assert says(plots.loss_plot(exact), "no place on a log scale")
    assert not says(plots.loss_plot(plr.batch_descent(X, [0] * 5)), "log scale")


def test_contours_are_level_and_the_path_starts_at_the_start():
    path = plr.batch_descent(X, Y, rate=0.05, epochs=1, standardize=False)
    *contours, walk = Reader(plots.bowl_plot(path)).shapes("polyline")
    assert near(walk, [(0, 0), (0.05 * 22 / 5, 0.05 * 76 / 5)])  # Σy and Σxy over n
    levels = []
    for contour in contours:
        losses = [sum((y - a - b * x) ** 2 for x, y in zip(X, Y)) for a, b in contour]
        assert max(losses) == pytest.approx(min(losses), rel=0.01)
        levels.append(losses[0])
    assert levels == sorted(levels) and levels[0] > 3.2


def test_the_bowl_of_timestamps_is_sheared_upright():
    figure = plots.bowl_plot(plr.batch_descent([10**9 + x for x in X], Y))
    assert says(figure, "(Intercept) + 1000000003 × x")
    assert near(Reader(figure).shapes("polyline")[-1][-1:], [(4.4, 1)])


def test_the_animation_has_a_frame_and_a_caption_for_each_epoch():
    figure = plots.descent_animation(halving(3))
    reader = Reader(figure)
    [line] = reader.marks.iter("polyline")
    frames = line.find("animate").get("values").split(";")
    for k in range(4):
        share, frame = 1 - 0.5**k, reader.values(pairs(frames[k]))
        assert near([frame[0], frame[-1]], [(-1, share), (1, 5 * share)])
    assert frames[-1] == line.get("points")
    captions = [text for text in parse(figure).iter("text") if text.get("visibility")]
    assert captions[2].text == "epoch 2 of 3, loss 0.40625"
    times = [float(c[0].get("keyTimes").split(";")[1]) for c in captions]
    assert times == pytest.approx([k / (len(frames) - 1) for k in range(4)])
    assert "script" not in figure.svg


@pytest.mark.parametrize("picture", ["loss_plot", "bowl_plot", "descent_animation"])
def test_long_runs_make_small_files(picture):
    path = plr.stochastic_descent(X, Y, rate=0.05, epochs=3000, tolerance=0)
    assert len(getattr(plots, picture)(path).svg) < 60_000


def test_frames_begin_at_the_start_and_end_at_the_end():
    for count in [*range(1, 200), 30_001, 10**7]:
        chosen = early_and_late(count, 40)
        assert chosen == sorted(set(chosen)) and len(chosen) == min(count, 40)
        assert (chosen[0], chosen[-1]) == (0, count - 1)


# Coefficients and charts


def test_a_coefficient_and_its_interval():
    figure = plots.coefficient_plot(plr.ols(X, Y))
    reader, reach = Reader(figure), T_3 * math.sqrt(3.2 / 3 / 10)
    _, interval = reader.marks.iter("polyline")
    ends = [reader.value("x", x) for x, _ in pairs(interval.get("points"))]
    assert ends == pytest.approx([1 - reach, 1 + reach], abs=0.005)
    assert says(figure, "1 ± 1.04") and says(figure, "the intercept, 1.4 ± 3.45")


def test_a_ridge_path_shrinks_as_the_formula_says():
    figure = plots.penalty_plot(plr.ridge_path(X, Y, [9, 1, 3]))
    _, line = Reader(figure).shapes("polyline")
    assert near(line, [(k, math.sqrt(2) / (1 + k)) for k in (1, 3, 9)])
    raw = plots.penalty_plot(plr.ridge_path(X, Y, [1], standardize=False))
    assert "coefficient" in texts(raw)


def test_no_penalised_slopes_and_many():
    assert says(plots.picture_of(plr.ridge_path([[]] * 5, Y)), "no slopes")
    rows, y, _ = plr.datasets.linear(70, range(56))
    figure = plots.penalty_plot(plr.ridge_path(rows, y, [0.1, 1]))
    assert says(figure, "43 more") and says(figure, "50 largest of 55")


def test_line_plot_mixes_points_and_lines():
    series = {"seen": (X, Y), "guess": ([1, 5], [2, 7])}
    reader = Reader(plots.line_plot(series, points="seen"))
    assert near(reader.circles(), zip(X, Y))
    [line] = reader.shapes("polyline")
    assert near(line, [(1, 2), (5, 7)])


@pytest.mark.parametrize(
    ("series", "options", "message"),
    [
        ([X, Y], {}, "needs a dict"),
        ({}, {}, "number of series"),
        (dict.fromkeys(range(29), (X, Y)), {}, "from 1 to 28"),
        ({"a": X}, {}, "two lists"),
        ({"a": (X, Y[1:])}, {}, "has 5 values"),
        ({"a": ([1, None], [1, 2])}, {}, "x of series 'a' is missing in row 2"),
        ({"a": (X, Y)}, {"points": ["b"]}, "names 'b'"),
        ({"a": (X, Y)}, {"lines": False}, "would not show"),
    ],
)
def test_line_plot_refuses(series, options, message):
    with pytest.raises(InputError, match=message):
        plots.line_plot(series, **options)


# Large data


def test_a_hundred_thousand_points_keep_their_outlier_in_under_a_megabyte():
    rng = random.Random(0)
    x, y = ([rng.random() for _ in range(100_000)] for _ in "xy")
    x[54_321], y[54_321] = 0.5, 1.3
    figure = plots.fit_plot(plr.ols(x, y))
    assert len(figure.svg) < 1e6 and says(figure, "Thinned")
    reader = Reader(figure)
    top = min(reader.marks.iter("circle"), key=lambda circle: float(circle.get("cy")))
    assert near(
        reader.values([(float(top.get("cx")), float(top.get("cy")))]), [(0.5, 1.3)]
    )


def test_every_point_left_out_has_a_neighbour():
    rng = random.Random(1)
    points = [(rng.gauss(0, 20), rng.expovariate(0.05)) for _ in range(3000)]
    kept = thin_points(points, 600)
    assert len(kept) <= 600
    assert all(any(math.dist(p, q) < 10 for q in kept) for p in points[::5])


@pytest.mark.parametrize("ordered", [True, False])
def test_a_long_line_keeps_its_spike(ordered):
    rng = random.Random(2)
    x, y = ([rng.random() for _ in range(10_000)] for _ in "xy")
    y[4321] = 2
    figure = plots.line_plot({"": (sorted(x) if ordered else x, y)})
    reader = Reader(figure)
    corners = pairs(reader.marks.find("polyline").get("points"))
    assert len(corners) <= 2500 and says(figure, "Thinned") is not ordered
    assert reader.value("y", min(y for _, y in corners)) == pytest.approx(2, abs=0.01)


def test_a_crowded_plane_is_thinned():
    figure = plots.plane_plot(plr.ols(*plr.datasets.linear(6000, [1, 2, 3])[:2]))
    assert says(figure, "Thinned") and len(figure.svg) < 300_000


# Names


def every_picture(name):
    table = {name: X, "other": [1, 0, 0, 1, 1]}
    path = plr.batch_descent({name: X}, Y, epochs=2)
    return [
        plots.fit_plot(plr.ols({name: X}, Y)),
        plots.fit_plot(
            plr.lm("y ~ x + g", {"x": X, "y": Y, "g": [name, "b"] * 2 + ["b"]})
        ),
        plots.plane_plot(plr.ols(table, Y)),
        plots.coefficient_plot(plr.ols(table, Y)),
        plots.penalty_plot(plr.lasso_path(table, Y)),
        plots.loss_plot({name: path}),
        plots.bowl_plot(path),
        plots.descent_animation(path),
        plots.line_plot({"": (X, Y)}, y_name=name),
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [("<b>R&D", "<b>R&D"), ("a\0\n\ud800", r"a\x00\n\ud800"), ("'\"]]>é", "'\"]]>é")],
)
def test_names_stay_text(name, shown):
    for figure in every_picture(name):
        assert says(figure, shown) and parse(figure).find(".//b") is None


def test_long_names_are_shortened_but_kept_for_hovering():
    name = "first " + "W" * 5000 + " last"
    for figure in every_picture(name):
        assert max(map(len, texts(figure))) < 100 and says(figure, "…")
        assert any(
            name in title.text for title in parse(figure).iterfind(".//text/title")
        )


# Choosing, refusing and saving


@pytest.mark.parametrize(
    ("result", "picture"),
    [
        (plr.lm("log(price) ~ poly(area, 3) + town", HOUSES), "fit_plot"),
        (plr.lm("price ~ area + C(rooms)", HOUSES), "fit_plot"),
        (plr.lm("price ~ area * age", HOUSES), "plane_plot"),
        (plr.lm("price ~ .", HOUSES), "diagnostic_plot"),
        (plr.lm("price ~ 1", HOUSES), "coefficient_plot"),
        (plr.lm("price ~ 0 + town", HOUSES), "coefficient_plot"),
        (plr.Fit.from_moments(plr.Moments.of(X, Y)), "coefficient_plot"),
        (plr.ridge_path(X, Y), "penalty_plot"),
        (halving(0), "descent_animation"),
        (plr.batch_descent(*plane_table(1, 2)), "loss_plot"),
    ],
)
def test_the_picture_that_suits_is_chosen_and_named_by_the_others(result, picture):
    assert plots.picture_of(result).svg == getattr(plots, picture)(result).svg
    refusals = []
    for name in set(plots.__all__) - {"Figure"}:
        try:
            parse(getattr(plots, name)(result))
        except InputError as error:
            refusals.append(str(error))
    assert refusals and all(text.endswith(f"use {picture}") for text in refusals)


def test_a_penalised_fit_has_coefficients_but_no_intervals():
    figure = plots.coefficient_plot(plr.ridge(X, Y, 1))
    assert says(figure, "x 0.5") and not says(figure, "±")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: plots.picture_of([1, 2]),
            "not a list; for plain numbers use line_plot",
        ),
        (lambda: plots.fit_plot(plr.ols(X, Y), level=95), "level must lie"),
        (lambda: plots.loss_plot([]), "number of descents"),
        (lambda: plots.bowl_plot([halving(1), plr.batch_descent(X, Y)]), "different"),
        (
            lambda: plots.bowl_plot(plr.batch_descent(*plane_table(1, 2), epochs=1)),
            "2 coefficients, not 3",
        ),
        (lambda: plots.bowl_plot(plr.batch_descent([2] * 5, Y, epochs=1)), "constant"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("seed", range(3))
def test_any_valid_model_has_a_picture(seed):
    rng, drawn = random.Random(seed), 0
    sides = "1;g;a;0 + a;a * g;a + b;a * b + g;poly(a, 2);sqrt(abs(a)) + b;a + g + h"

    def column(n):
        centre = rng.choice([0, 0, 1, 10**9, 10**18])
        size = rng.choice([0, 1, 1, 1e-12, 1e100, Fraction(1, 3)])
        return [centre + size * rng.randint(-3, 3) for _ in range(n)]

    for _ in range(60):
        n = rng.choice([1, 2, 3, 5, 12])
        table = {name: column(n) for name in "aby"}
        table.update(g=rng.choices("uvw", k=n), h=rng.choices("uv", k=n))
        formula = f"y ~ {rng.choice(sides.split(';'))}"
        try:
            fit = plr.lm(formula, table, collinear="drop")
            path = plr.batch_descent(*plr.design(formula, table), epochs=2)
        except plr.PylinregError:
            continue
        figures = (
            plots.picture_of(fit),
            plots.picture_of(path),
            plots.diagnostic_plot(fit),
        )
        drawn += all(map(texts, figures))
    assert drawn > 20


def test_a_figure_is_a_value_that_saves_and_shows_itself(tmp_path):
    figure = plots.fit_plot(plr.ols({"größe": X}, Y))
    figure.save(tmp_path / "fit.svg")
    assert (tmp_path / "fit.svg").read_text("utf-8") == figure._repr_svg_()
    assert pickle.loads(pickle.dumps(figure)).svg == figure.svg
    with pytest.raises(AttributeError):
        figure.svg = ""
    with pytest.raises(InputError, match="cannot write"):
        figure.save(tmp_path / "nowhere" / "fit.svg")


def test_saving_cannot_overwrite_data(tmp_path):
    (tmp_path / "data.csv").write_text("x,y")
    with pytest.raises(InputError, match=r"ending in \.svg"):
        plots.fit_plot(plr.ols(X, Y)).save(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "x,y"


def test_the_figures_in_the_docs_are_up_to_date():
    figures = runpy.run_path(str(DOCS / "make_figures.py"))["figures"]()
    saved = {path.stem: path for path in (DOCS / "figures").glob("*.svg")}
    assert set(saved) == set(figures)
    for name, figure in figures.items():
        assert saved[name].read_text("utf-8") == figure.svg, "run docs/make_figures.py"


def test_a_line_that_comes_back_keeps_its_corner():
    spike = [(1, 0), (1, 5), (1, 0), (9, 0)]
    assert merge_columns(spike) == spike


def test_a_penalised_fit_is_drawn_with_its_rows():
    assert (
        plots.picture_of(plr.ridge(X, Y, 1)).svg
        == plots.fit_plot(plr.ridge(X, Y, 1)).svg
    )
