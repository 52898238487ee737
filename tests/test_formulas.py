"""Formulas, streams and exported source. test_against_r.py checks the designs."""

import os
import random
import shutil
import subprocess
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from fractions import Fraction

import pytest
from reference import Reference, close, problem

import pylinreg as plr

TABLE = {
    "y": [2, 4, 5, 4, 7, 9, 8, 12],
    "x": [1, 2, 3, 4, 5, 6, 7, 8],
    "z": [0.5, 0.1, 0.9, 0.3, 0.2, 0.8, 0.4, 0.7],
    "g": list("abababba"),
}


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("y ~ x*z*g", "x z x:z g[b] x:g[b] z:g[b] x:z:g[b]"),
        ("y ~ x:z + x", "x:z x"),
        ("y ~ x^2 + x**2 + I(x^2) + I(x*x)", "x^2"),
        ("y ~ z*x^2", "z x^2 z:x^2"),
        ("y ~ . - x", "z g[b]"),
        ("y ~ .^2 - x:g - g:z", "x z g[b] x:z"),
        ("Y ~ X + x + . - G", "X z"),
        ("y ~ x - (z + g) + -x + z", "z"),
        ("y ~ C(g, 'b')", "g[a]"),
        ("y ~ poly(x - 1, degree=2)", "(x-1) (x-1)^2"),
    ],
)
def test_terms(formula, names):
    got = plr.design(formula, TABLE)[0].encoder.names
    assert [name.replace(" ", "") for name in got] == names.split()


@pytest.mark.parametrize("square", ["x + x^2", "x + x**2", "x + I(x^2)", "poly(x, 2)"])
def test_square_in_a_formula(square):
    table = {"x": TABLE["x"], "y": [v * v for v in TABLE["x"]]}
    assert plr.lm(f"y ~ {square}", table).coefficients == (0, 0, 1)


def test_arithmetic_is_exact_where_it_can_be():
    X, y = plr.design("y^2 - 1 ~ I(z^3 / 7 + 0.1) + I(x^-1) + I(2^x) + I(-(-x))", TABLE)
    assert (
        X[2] == (Fraction(0.9) ** 3 / 7 + Fraction(1, 10), 1 / 3, 8, 3) and y[2] == 24
    )


@pytest.mark.parametrize(
    "name", ["floor area (m²)", "a`b", "2020", "größe", "a.b", "y~", "मूल्य", "C"]
)
def test_any_column_name(name):
    table = {name: TABLE["x"], "y": TABLE["y"]}
    want = Reference(TABLE["x"], TABLE["y"]).b
    for formula in ("y ~ .", f"y ~ `{name.replace('`', '``')}`"):
        fit = plr.lm(formula, table)
        close(fit.coefficients, want)
        assert fit.names[1] == name


def test_prediction_goes_by_name_with_the_fits_own_levels():
    fit = plr.lm(
        "y ~ a + b", {"a": [1, 2, 3, 5], "b": [0, 1, 0, 2], "y": [3, 15, 7, 31]}
    )
    assert fit.predict({"b": [1], "a": [6]}) == fit.predict([{"B": 1, "a": 6}]) == (23,)
    fit = plr.lm("y ~ g", TABLE)
    assert fit.predict({"g": ["b"]}) == fit.predict(["b"]) == (6.25,)
    with pytest.raises(plr.InputError, match=r"'c' in row 2.* knows 'a' and 'b'"):
        fit.predict({"g": ["a", "c"]})


def test_levels_come_from_the_rows_that_count():
    table = {
        "g": ["a", "b", "c", "c", "", "None", "b", "None"],
        "y": [1, 2, 3, 4, 5, 6, None, 7],
    }
    fit = plr.lm("y ~ 0 + g", table, weights=[0, 1, 1, 1, 1, 1, 1, 1], missing="drop")
    assert dict(zip(fit.names, fit.coefficients)) == {
        "g[None]": 6.5,
        "g[b]": 2,
        "g[c]": 3.5,
    }
    assert fit.centered and fit.rows == (2, 3, 4, 6, 8) and fit.dropped_rows == 2
    assert [row.df for row in plr.anova(fit)] == [3, 2]


def test_numbers_as_levels():
    table = {
        "k": [10, 2.0, 2, 10, 2.5, None],
        "y": [1, 2, 4, 3, 9, 0],
        "b": [True, False] * 3,
    }
    fit = plr.lm("y ~ C(k, ref=10)", table, missing="drop")
    assert dict(zip(fit.names, fit.coefficients)) == {
        "(Intercept)": 2,
        "k[2]": 1,
        "k[2.5]": 7,
    }
    table["day"] = [date(2020, 1, 1 + i % 2) for i in range(6)]
    assert plr.lm("y ~ C(day)", table).names[1] == "day[2020-01-02]"
    assert plr.lm("y ~ C(b)", table).names[1] == "b[True]"


WIDE = {f"c{k}": [1, 2] for k in range(1200)}
BAD = {
    **TABLE,
    "one": ["u"] * 8,
    "stray": [1, 2, "?", 4, 5, 6, 7, 8],
    "case": list("aAbbaabb"),
}
BAD.update(
    typed=list("1234567?"), short=[1], **{"unit price": TABLE["x"], "area (m2)": []}
)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + + ", "expected a column name\n.*\n {13}\\^"),
        ("y ~ x $ z", "operator.*\n    y ~ x . z\n {10}\\^"),
        ("y x", "expected ~"),
        ("~ x", "name the response"),
        ("y ~ (x + z", "expected \\)"),
        ("y ~ `x", "expected a column name"),
        ("y ~ zz", "did you mean 'z'"),
        ("y ~ unit_price", "did you mean `unit price`"),
        ("y ~ qqq", "the columns are 'y', 'x'"),
        ("y ~ x / z", "I.a / b."),
        ("y ~ 2*x", "use I"),
        ("y ~ (x)^2", "write I"),
        ("y ~ (x + z)^1.5", "whole number"),
        ("y ~ 0", "no terms"),
        ("y ~ x + y", "both sides"),
        ("y ~ tan(x)", "not tan"),
        ("y ~ factor(x)", "write C.x."),
        ("y ~ Area (m2)", "as `area .m2.`"),
        ("y ~ log(x, 2)", "one argument"),
        ("y ~ I(x:z)", "expected arithmetic"),
        ("y ~ __import__('os')", "not __import__"),
        ("y ~ log(x - 3)", "undefined or too large in row 1"),
        ("y ~ I(1 / (x - 2))", "row 2"),
        ("y ~ I(x / 0)", "row 1"),
        ("y ~ I(x / 1e-320 / z)", "too large"),
        ("y ~ exp(1000*x)", "too large"),
        ("y ~ I(x + 1e999)", "outside the range"),
        ("y ~ x^31", "highest power"),
        ("y ~ I((x^30)^2)", "highest degree"),
        ("y ~ I(((z^30 + 1)^30 + 1) + 1)", "too high a degree"),
        ("y ~ poly(x)", "whole number"),
        ("y ~ poly(x, 2, raw=TRUE)", "write just poly"),
        ("y ~ poly(x, 2) + x", "two terms give the column 'x'"),
        ("y ~ C(log(x))", "write C"),
        ("y ~ C(g, 'q')", "no level 'q'"),
        ("y ~ C(x) + x", "both with C"),
        ("y ~ g^2", "'g' in row 1 is the text"),
        ("g ~ x", "'g' in row 1 is the text"),
        ("y ~ one", "'one.u.' is constant"),
        ("y ~ stray", "row 3 is the text '\\?'"),
        ("y ~ typed", "stored as text, and also '\\?'"),
        ("y ~ case", "differ only in case"),
        ("y ~ short", "'short' has 1"),
        pytest.param("y ~ " + "(" * 99 + "x" + ")" * 99, "nested over 40", id="deep"),
        pytest.param("y ~ x" + " + x" * 30000, "100,000 characters", id="long"),
        (None, "is text"),
    ],
)
def test_refusals(formula, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.lm(formula, BAD)


@pytest.mark.parametrize(
    "slip", ["new york", "New York.", "New  York", "New\xa0York", "Ｎｅｗ York"]
)
def test_a_level_spelt_in_two_ways_is_not_silently_two_levels(slip):
    table = {"y": [1, 3, 5, 7, 8], "g": ["Ulm", "Ulm", "New York", "New York", slip]}
    with pytest.raises(plr.InputError, match="spell them alike"):
        plr.lm("y ~ g", table)
    assert len(plr.lm("y ~ C(g)", table).names) == 3


def test_levels_that_only_look_alike_stay_apart():
    table = {"y": [1, 3, 5, 9], "g": ["m2", "m2", "m²", "m²"]}
    assert plr.lm("y ~ g", table).coefficients == (2, 5)


def test_limits_on_columns():
    for formula in ("c0 ~ .", "c0 ~ .^30", "c0 ~ " + "*".join(list(WIDE)[1:60])):
        with pytest.raises(plr.PylinregError, match="1,000"):
            plr.lm(formula, WIDE)
    for rows in (20, 5000):
        with pytest.raises(plr.InputError, match=r"'id' has .* like an ID"):
            plr.lm("y ~ .", {"y": range(rows), "id": [f"r{i}" for i in range(rows)]})
    with pytest.raises(plr.InputError, match="named columns"):
        plr.lm("y ~ x", [[1, 2]])


def test_the_parser_raises_only_our_own_errors():
    draw, fitted = random.Random(0), 0
    atoms = ["x", "z", "g", "y", ".", "0", "1", "2", "0.5", "1e9", "'a'", "`x`", "ref="]
    symbols = [
        "+",
        "+",
        "-",
        ":",
        "*",
        "/",
        "^",
        "**",
        "(",
        ")",
        ",",
        "~",
        "`",
        "$",
        "log(",
        "I(",
        "C(",
        "poly(",
        "sqrt(",
        "exp(",
    ]

    def tree(depth):
        if not depth or draw.random() < 0.3:
            return draw.choice(atoms if draw.random() < 0.5 else atoms[:3])
        symbol = draw.choice(symbols)
        if symbol.endswith("("):
            return (
                symbol
                + ",".join(tree(depth - 1) for _ in range(draw.choice([1, 1, 2])))
                + ")"
            )
        return tree(depth - 1) + symbol + tree(depth - 1)

    for _ in range(4000):
        try:
            fit = plr.lm(
                f"{draw.choice(['y', 'y', tree(2)])} ~ {tree(4)}",
                TABLE,
                collinear="drop",
            )
        except plr.PylinregError:
            continue
        fitted += 1
        assert fit.predict(TABLE) == fit.fitted and str(fit)
    assert fitted > 400


def pieces(table, size):
    rows = len(table["y"])
    return (
        {k: v[i : i + size] for k, v in table.items()} for i in range(0, rows, size)
    )


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize(
    "formula", ["y ~ x*g + h", "log(y) ~ 0 + C(g, 'c'):h + x^2", "y ~ 1"]
)
def test_a_stream_has_the_same_bits(formula, size):
    draw = random.Random(size)
    table = {
        "y": [None, *(draw.uniform(1, 9) for _ in range(39))],
        "x": [draw.choice([1, 0.1, 1e-9]) * draw.randint(1, 99) for _ in range(40)],
        "g": [None, *"c" * 13, *"b" * 13, *"a" * 13],
        "h": list("uv" * 20),
        "w": [draw.choice([0, 1, 0.3, 7, 2]) for _ in range(40)],
    }
    options = {"weights": "w", "missing": "drop"}
    whole, streamed = (
        plr.lm(formula, table, **options),
        plr.stream_lm(formula, pieces(table, size), **options),
    )
    assert streamed.moments == whole.moments and str(streamed) == str(whole)
    assert streamed.term_records() == whole.term_records()
    with pytest.raises(plr.InputError, match="needs the rows"):
        streamed.robust()


def test_a_stream_counts_rows_across_its_pieces():
    with pytest.raises(plr.InputError, match="row 6"):
        plr.stream_lm("y ~ x", pieces({"x": range(6), "y": [1, 2, 3, 4, 5, None]}, 2))
    with pytest.raises(plr.InputError, match="name of a column"):
        plr.stream_lm("y ~ x", [TABLE], weights=[1] * 8)
    with pytest.raises(plr.InputError, match="row 4500"):
        plr.Moments.from_rows((i, None if i == 4499 else 1) for i in range(5000))
    for X, y, message in [(range(5), range(6), "after row 5"), ([], [], "no rows")]:
        with pytest.raises(plr.InputError, match=message):
            plr.Moments.of(iter(X), y)
    with pytest.raises(plr.InputError, match="same columns"):
        plr.Moments.of([1], [1]) + plr.Moments.of([[1, 2]], [1])
    with pytest.raises(plr.InputError, match="needs a Moments"):
        plr.Fit.from_moments([1])


def test_chunks_from_other_processes_add_up_to_the_same_bits():
    X, y, _ = problem("offset", n=50)
    cuts = [slice(0, 1), slice(30, 50), slice(1, 30)]
    with ProcessPoolExecutor(2) as pool:
        total = sum(
            pool.map(plr.Moments.of, [X[c] for c in cuts], [y[c] for c in cuts])
        )
    fit = plr.ols(X, y)
    assert {total} == {fit.moments} and total != 1 and "50 rows" in repr(total)
    assert plr.Fit.from_moments(total).term_records() == fit.term_records()
    weights = problem("weighted", n=50)[2]
    singles = sum(
        plr.Moments.of([a], [b], weights=[w]) for a, b, w in zip(X, y, weights)
    )
    assert singles == plr.Moments.of(iter(X), y, weights=iter(weights))


def test_an_iterator_takes_constant_memory():
    tracemalloc.start()
    plr.Moments.from_rows((i / 7, i % 5, i / 3) for i in range(50_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000  # the rows alone would take 6 MB


def exported():
    """Fits that are hard to export, each with its rows of arguments."""
    draw = random.Random(0)
    levels = ["it's", 'é"\n', "\\"] * 10
    table = {
        "year": [1995 + i for i in range(30)],
        "t": [1.7e12 + draw.random() * 100 for _ in range(30)],
        "class": levels,
        "day": [
            f"{1893 + 7 * i}-{i % 12 + 1:02}" + "-28 06:30" * (i % 5 > 0)
            for i in range(30)
        ],
        "2 x\nimport os": [draw.uniform(-9, -3) for _ in range(30)],
        "math": [draw.randint(1, 4) for _ in range(30)],
        "math ": [draw.uniform(1, 4) for _ in range(30)],
        "y": [draw.uniform(1, 2) for _ in range(30)],
    }
    for formula in [
        "y ~ poly(year, 6)",
        "y ~ t*class + C(math)",
        "y ~ 0 + poly(`2 x\nimport os`, 4):class",
        "log(y) ~ log10(math)*sin(year) + sqrt(year) + I(1/math - 007) + exp(-`math `)"
        " + I(math^(1/2) + year/3)",
        "y ~ log2(year) + log1p(1e-9*math) + abs(math - 2) + scale(`math ` - 1)^2",
        "y ~ days(day) + year:I(class == '\\' or not 1 < math <= 3)",
    ]:
        fit = plr.lm(formula, table)
        yield fit, list(zip(*(table[name] for name in fit.encoder.inputs)))
    X = list(zip(table["year"], table["t"]))
    yield plr.ols(plr.polynomial(X, 3), table["y"]), X


@pytest.mark.parametrize(("fit", "rows"), list(exported()))
def test_exported_source_predicts_the_same(fit, rows):
    source, names = fit.to_python(), {}
    exec(source, names)
    close([names["predict"](*row) for row in rows], fit.fitted, 0, 1e-11)
    assert source.isascii() and "\nimport os" not in source
    if "days" in fit.encoder.formula:  # its text is only compared, so any will do
        new = {"day": "2020-02-29", "year": 2000, "class": "unseen", "math": 2}
        close([names["predict"](*new.values())], fit.predict(new), 0, 1e-11)
    elif fit.encoder.levels:
        with pytest.raises(ValueError, match="must be one of"):
            names["predict"](*[99] * len(rows[0]))


@pytest.mark.parametrize(("fit", "rows"), list(exported()))
def test_exported_source_on_micropython(fit, rows, tmp_path):
    micropython = os.environ.get("MICROPYTHON") or shutil.which("micropython")
    if not micropython:
        pytest.skip("MicroPython is not installed")
    script = tmp_path / "model.py"
    script.write_text(
        f"{fit.to_python()}\nfor row in {rows!a}:\n    print(predict(*row))\n"
    )
    output = subprocess.check_output([micropython, script], text=True)
    close(map(float, output.split()), fit.fitted, 0, 1e-11)
