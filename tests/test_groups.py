"""`y ~ x | firm` gives what `C(firm)` gives, or refuses."""

import inspect
import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import pylinreg as plr
from pylinreg.cli.main import main

R = json.loads((Path(__file__).parent / "r" / "groups.json").read_text())
PANEL = R["data"]
NEW = {"x": [0.5, 3, -2, 1], "z": [0.1, 0.9, 2, 1], "firm": [2, 14, 5, 8]}
ERRORS = {
    "classical": lambda fit: fit,
    **{k: lambda fit, k=k: fit.robust(k) for k in ("HC0", "HC1", "HC2", "HC3")},
    "crossed": lambda fit: fit.clustered("year"),
    "lags": lambda fit: fit.newey_west(3),
}


def close(value, rel=1e-11):
    return pytest.approx(value, rel=rel, abs=0, nan_ok=True)


def flat(pairs):
    return [x for pair in pairs for x in pair]


def both(terms, table=PANEL, **options):
    absorbed = plr.lm(f"y ~ {terms} | firm", table, **options)
    return absorbed, plr.lm(f"y ~ C(firm) + {terms}", table, **options)


def slopes(values, fit):
    return tuple(values[name] for name in fit.names)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("kind", ["iid", "HC1", "firm", "region", "year"])
def test_fixest(weights, kind):
    fit = plr.lm("y ~ x + z | firm", PANEL, weights=weights)
    answers = R["weighted" if weights else "plain"]
    if kind != "iid":
        fit = fit.robust(kind) if kind == "HC1" else fit.clustered(kind)
    found = [*fit.coefficients, *fit.standard_errors, *fit.p_values]
    assert found == close(answers[kind], 1e-9)
    assert list(fit.group_levels.values()) == close(answers["levels"], 1e-9)
    shares = [fit.r_squared, fit.adjusted_r_squared, fit.within_r_squared]
    assert shares == close(answers["r2"], 1e-9)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("errors", ERRORS)
@pytest.mark.parametrize("terms", ["x + z", "x * I(z > 0.5) + poly(z, 2)"])
def test_the_numbers_of_indicators(weights, errors, terms):
    fit, full = map(ERRORS[errors], both(terms, weights=weights))
    assert fit.coefficients == slopes(full.coefficients, fit)
    for name in ("standard_errors", "p_values"):
        assert getattr(fit, name) == close(slopes(getattr(full, name), fit))
    same = "n df_residual sigma sse sst r_squared adjusted_r_squared aic bic"
    for name in [*same.split(), "residuals", "fitted", "centered"]:
        assert getattr(fit, name) == getattr(full, name), name
    assert fit.predict(NEW) == full.predict(NEW)
    assert flat(fit.mean_intervals(NEW)) == close(flat(full.mean_intervals(NEW)))
    ours, theirs = (f.prediction_intervals(NEW, 0.9, weights=2) for f in (fit, full))
    assert flat(ours) == close(flat(theirs))
    test = plr.linear_hypothesis(full, [{name: 1} for name in fit.names])
    assert (fit.f_value, fit.f_p_value) == close((test.statistic, test.p_value))
    ours, theirs = (plr.estimate(f, "x - 2*z") for f in (fit, full))
    assert (ours.low, ours.high) == close((theirs.low, theirs.high))
    ours, theirs = (plr.linear_hypothesis(f, "x = z") for f in (fit, full))
    assert (ours.p_value, *ours.df) == close((theirs.p_value, *theirs.df))


def test_nested_clusters_leave_the_noise_of_a_level_to_sigma():
    fit = plr.lm("y ~ x | firm", PANEL).clustered("region")
    gap = 3 - sum(PANEL["x"][:2]) / 2  # the first firm has two rows
    variance = fit.sigma**2 / 2 + (gap * fit.standard_errors[0]) ** 2
    [(low, high)] = fit.mean_intervals({"x": 3, "firm": 1})
    assert (high - low) / 2 == close(2.7764451051977987 * variance**0.5)  # t on 4 df


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("wild", [0, 1e9])
def test_influence(weights, wild):
    table = {**PANEL, "y": [wild or 1, *PANEL["y"][1:]][::-1]}
    ours, theirs = map(plr.influence, both("x + z", table, weights=weights))
    assert ours.lone_rows == theirs.lone_rows != ()
    for name in ("leverage", "externally_studentized", "cooks_distance"):
        assert getattr(ours, name) == close(getattr(theirs, name), 1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_awkward_columns_give_the_same_bits(seed):
    draw = random.Random(seed)
    firm = [g for g in range(6) for _ in range(draw.randint(2, 7))]
    offset, unit = draw.choice([(0, 1), (1.7e9, 1), (0, 1e-120), (1e100, 1e95)])
    x = [offset + unit * draw.gauss(g, 1) for g in firm]
    y = [draw.gauss(10.0**g, 1) for g in firm]
    w = [10 ** draw.uniform(-6, 6) if seed % 2 else Fraction(1, g + 3) for g in firm]
    terms = "x + x^2" if unit == 1 else "x"
    fit, full = both(terms, {"firm": firm, "x": x, "y": y}, weights=w)
    assert fit.coefficients == slopes(full.coefficients, fit)
    assert fit.standard_errors == slopes(full.standard_errors, fit)
    assert (fit.residuals, fit.fitted) == (full.residuals, full.fitted)


def test_what_is_exactly_zero_stays_so():
    table = {"firm": list("aaabbbbbbb"), "x": [1, 2, 4, 1, 2, 3, 4, 5, 6, 8]}
    table["z"] = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]
    table["y"] = [3 * x + 7 * (g == "a") for g, x in zip(table["firm"], table["x"])]
    fit = plr.lm("y ~ x + z | firm", table, weights=[0.1 * k for k in range(1, 11)])
    assert (fit.coefficients, fit.sse, set(fit.residuals)) == ((3, 0), 0, {0})
    assert "Perfect fit" in str(fit) and "Perfect fit" in str(fit.robust())
    table["y"] = [0.1] * 3 + [0.7] * 7
    fit = plr.lm("y ~ x | firm", table)
    assert (fit.coefficients, fit.r_squared) == ((0,), 1)
    assert "constant" not in str(fit)
    assert "constant" in str(plr.lm("y ~ x | firm", {**table, "y": [0.1] * 10}))


def test_columns_that_the_groups_explain():
    rounded = [(0.1 * g + x) - x for g, x in zip(PANEL["firm"], PANEL["z"])]
    table = {**PANEL, "size": [1 + x for x in rounded]}
    assert len(set(table["size"])) > len(set(PANEL["firm"]))
    fit = plr.lm("y ~ x + size | firm", table, collinear="drop")
    assert fit.predict(table) == fit.fitted
    for name in ("region", "size"):
        with pytest.raises(plr.SingularError, match=f"'{name}' is constant within"):
            plr.lm(f"y ~ x + {name} | firm", table)
    with pytest.raises(plr.SingularError, match="constant within"):
        plr.lm("y ~ region | firm", table, collinear="drop")
    table["age"] = [year + 0.1 * g for year, g in zip(PANEL["year"], PANEL["firm"])]
    with pytest.raises(plr.SingularError, match="'age' is collinear with 'year'"):
        plr.lm("y ~ year + age | firm", table)
    fit, full = both("x + region + year + age", table, collinear="drop")
    assert fit.dropped_columns == ("region", "age")
    assert fit.predict(table) == full.predict(table) == fit.fitted
    with pytest.raises(plr.InputError, match="cannot settle"):
        fit.predict({**table, "region": [9] * fit.n})


def test_formulas():
    table = {name: PANEL[name] for name in ("firm", "x", "y")}
    expected = plr.lm("y ~ x | firm", table).coefficients
    for text in ("y ~ . | firm", "y ~ 0 + x | FIRM", "y ~ x | C(firm)"):
        assert plr.lm(text, table).coefficients == expected
    for text in ("y ~ x | firm + x", "y ~ x | firm | x", "y ~ 1 | firm", "y ~ x |"):
        with pytest.raises(plr.FormulaError):
            plr.lm(text, table)
    fit, full = both("x:C(firm) + C(year)", where="firm > 11 and year < 5")
    assert fit.fitted == full.fitted
    with pytest.raises(plr.InputError, match="has the level 99"):
        plr.lm("y ~ x | firm", table).predict({"x": 1, "firm": 99})
    table["firm"] = [None, *table["firm"][1:]]
    assert plr.lm("y ~ x | firm", table, missing="drop").dropped_rows == 1


def test_more_groups_than_a_fit_may_have_columns():
    firm = [f"f{i // 2}" for i in range(3000)]
    x = [i * i % 17 for i in range(3000)]
    y = [2 * a + i // 2 + i % 3 for i, a in enumerate(x)]
    fit = plr.lm("y ~ x | firm", {"firm": firm, "x": x, "y": y})
    dx, dy = ([b - a for a, b in zip(v[::2], v[1::2])] for v in (x, y))
    differences = plr.ols(dx, dy, intercept=False)  # the same, with two rows a group
    assert fit.coefficients == differences.coefficients
    assert fit.standard_errors == differences.standard_errors
    assert "Absorbed 1,500 levels of firm" in str(fit)


def test_clusters_that_have_levels_of_their_own_hide_the_noise_in_those():
    fit = plr.lm("y ~ x + C(region)", PANEL, weights="w")
    clustered = fit.clustered("region")
    assert "undefined for (Intercept), region[1], region[2]," in clustered.notes[0]
    defined = [n for n, e in zip(fit.names, clustered.standard_errors) if e > 0]
    assert defined == ["x"] and not fit.clustered("firm").notes
    answers = [
        *plr.means(clustered, "region"),
        *plr.pairwise(clustered, "region"),
        plr.estimate(clustered, "region[1] - 2 * region[2] + region[3]"),
    ]
    assert all(answer.low != answer.low for answer in answers)
    [(low, _)] = clustered.mean_intervals({"x": [1], "region": [1]})
    assert low != low


def test_one_treated_cluster_cannot_show_the_noise_in_its_effect():
    table = {**PANEL, "treated": [int(region == 2) for region in PANEL["region"]]}
    errors = plr.lm("y ~ x + treated", table).clustered("region").standard_errors
    assert [error > 0 for error in errors] == [True, True, False]


def test_pictures():
    fit, full = both("x", where="firm < 5")
    pictures = plr.plots.fit_plot, plr.plots.diagnostic_plot, plr.plots.picture_of
    for draw in (*pictures, lambda fit: plr.plots.added_variable_plot(fit, "x")):
        ours, theirs = (
            re.findall(r"<(?:path|poly|circ)[^>]*", draw(f).svg) for f in (fit, full)
        )
        assert ours == theirs != []


def takes_a_fit(function):
    first = next(iter(inspect.signature(function).parameters.values()), None)
    return first and first.name in ("fit", "fits", "result", "smaller")


def test_every_function_of_a_fit_honours_the_groups_or_refuses():
    honoured = {"estimate", "linear_hypothesis", "influence", "side_by_side"}
    honoured |= {"cross_validate", "leave_one_out"}  # their fit is a function
    fit = plr.lm("y ~ x | firm", PANEL)
    more = {"compare": [fit], "means": ["firm"], "pairwise": ["firm"]}
    public = {n: getattr(plr, n) for n in plr.__all__ if n not in honoured}
    found = [n for n, f in public.items() if inspect.isfunction(f) and takes_a_fit(f)]
    assert {"anova", "vif", "diagnose", "bootstrap", "simulate"} < set(found)
    for name in found:
        with pytest.raises(plr.InputError, match="absorbed"):
            public[name](fit, *more.get(name, []))
    assert "Levels of firm, absorbed" in str(plr.side_by_side(fit))
    assert plr.side_by_side(fit).records()[0]["estimate"] == fit.coefficients[0]


@pytest.mark.parametrize(
    "attempt",
    [
        lambda fit: plr.design("y ~ x | firm", PANEL),
        lambda fit: plr.stream_lm("y ~ x | firm", [PANEL]),
        lambda fit: plr.lm("y ~ x | firm", PANEL, sigma=1),
        lambda fit: plr.compare(plr.lm("y ~ x", PANEL), fit),
        lambda fit: plr.Fit.from_moments(fit.moments),
        lambda fit: fit.moments + fit.moments,
        lambda fit: plr.lm("y ~ 0 + x", PANEL).moments + fit.moments,
        lambda fit: fit.to_python(),
        lambda fit: fit.inverse_predict([1]),
    ],
)
def test_other_refusals(attempt):
    with pytest.raises(plr.PylinregError, match=r"absorb|groups|meaning|straight"):
        attempt(plr.lm("y ~ x | firm", PANEL))


@pytest.fixture
def panel(tmp_path):
    lines = [",".join(map(str, row)) for row in [PANEL, *zip(*PANEL.values())]]
    (path := tmp_path / "panel.csv").write_text("\n".join(lines))
    return str(path)


@pytest.mark.parametrize(
    "flags", ["", "--robust", "--cluster year", "--lags 2", "--weights w --level 0.9"]
)
def test_the_command_line_fits(panel, flags, capsys):
    found = []
    for formula in ("y ~ x | firm", "y ~ C(firm) + x"):
        assert main(["fit", panel, formula, "--json", *flags.split()]) == 0
        term = json.loads(capsys.readouterr().out)["terms"][-1]
        assert main(["predict", panel, formula, panel, *flags.split()]) == 0
        last = capsys.readouterr().out.split()[-1].split(",")
        found.append([term["low"], term["high"], *map(float, last[-5:])])
    assert found[0] == close(found[1])


@pytest.mark.parametrize(
    "flags",
    [
        *(f"--method {name}" for name in ("batch", "minibatch", "huber", "likelihood")),
        *("--method likelihood --scale x", "--sigma 1", "--anova 2", "--diagnostics"),
        *("--means firm", "--pairwise firm", "--format python", "--explain"),
    ],
)
def test_the_command_line_refuses(panel, flags, capsys):
    assert main(["fit", panel, "y ~ x | firm", *flags.split()]) == 1
    assert "absorb" in capsys.readouterr().err
