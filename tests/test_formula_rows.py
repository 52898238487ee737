"""Selecting, naming and weighting rows; comparisons, dates, centring and categories."""

import io
import json
import pickle
import random
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pytest
from reference import close

import pylinreg as plr
from pylinreg.tables.builder import Builder
from pylinreg.tables.coding import FormulaEncoder
from pylinreg.tables.formula import Formula
from pylinreg.tables.selection import without

R = json.loads((Path(__file__).parent / "r" / "formulas.json").read_text())
MODELS = {
    "subset": (
        "y ~ x + g",
        {"where": 'year >= 2000 and not (g == "a" and x > 10) or z < -1'},
    ),
    "weights": ("y ~ x", {"weights": "1/sd^2", "where": "b"}),
    "scale": ("scale(y) ~ scale(x) * center(z)", {}),
    "scale_of_subset": ("y ~ poly(scale(log(x)), 2)", {"where": "year > 1998"}),
    "functions": (
        "y ~ abs(z) + log2(x) + log1p(sd) + I(g == 'a') + I(x > 9 and z <= 0.5)",
        {},
    ),
    "truth": ("y ~ 0 + b + x:b", {}),
    "slopes": ("y ~ x:g + x:z", {}),
    "comparison": ("y ~ x:I(z > 0)", {}),
    "days": ("y ~ days(date)", {"where": 'date >= "2020-06-01"'}),
}
BASE = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 7]}


def pieces(table, size):
    starts = range(0, len(table["y"]), size)
    return ({k: v[i : i + size] for k, v in table.items()} for i in starts)


def read(content, **options):
    return plr.read_csv(io.StringIO(content), **options)


@pytest.mark.parametrize("name", MODELS)
def test_against_r_in_fits_streams_and_exported_source(name):
    (formula, options), want = MODELS[name], R["answers"][name]
    fit = plr.lm(formula, R["data"], **options)
    close(fit.coefficients, want["coefficients"], 1e-10, 1e-13)
    close(fit.standard_errors, want["errors"], 1e-10)
    close(fit.predict(R["new"]), want["predictions"], 1e-10)
    for size in (1, 7):
        streamed = plr.stream_lm(formula, pieces(R["data"], size), **options)
        assert streamed.moments == fit.moments and str(streamed) == str(fit)
        assert streamed.predict(R["new"]) == fit.predict(R["new"])
    exec(fit.to_python(), names := {})
    rows = zip(*(R["new"][column] for column in fit.encoder.inputs))
    close([names["predict"](*row) for row in rows], want["predictions"], 1e-10)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.predict(R["new"]) == fit.predict(R["new"])


@pytest.mark.parametrize("name", MODELS)
def test_an_encoder_can_be_rebuilt_from_plain_data(name):
    old = plr.lm(MODELS[name][0], R["data"], **MODELS[name][1]).encoder
    formula = Formula(old.parsed.text, old.parsed.names.written, old.parsed.unlisted)
    new = FormulaEncoder(formula, dict(old.levels), old.memory, old.dates)
    assert new.meaning == old.meaning
    assert list(new.encode(R["new"])) == list(old.encode(R["new"]))


# Rows

JUNK = {
    "x": [1, "?", 2, None, 3, 4, float("inf"), 5],
    "y": [2, 0, 4, 0, 5, 4, "n/a", 7],
    "g": ["a", "b", "a", "c", "a", "a", "b", "a"],
    "w": [1, -1, 1, None, 1, 1, "?", 1],
}


@pytest.mark.parametrize(
    "where",
    [
        "g == 'a'",
        "'a' == G",
        "not g != 'a'",
        "x > 0 and g == 'a'",
        "not (log(x) < 0 or g != 'a')",
        "row() != 2 and row() != 4 and row() != 7",
    ],
)
def test_rows_that_are_left_out_never_stop_a_fit(where):
    fit = plr.lm("y ~ x", JUNK, where=where, weights="w")
    assert fit.coefficients == (1.4, 1) and fit.rows == (1, 3, 5, 6, 8)
    assert fit.dropped_rows == 0 and where in " ".join(str(fit).split())
    for size in (1, 3):
        chunks = pieces(JUNK, size)
        streamed = plr.stream_lm("y ~ x", chunks, where=where, weights="w")
        assert streamed.moments == fit.moments
    X, y = plr.design("y ~ x", JUNK, where=where)
    assert plr.ols(X, y).rows == fit.rows


def test_a_missing_value_in_the_condition_is_missing():
    table = {**BASE, "t": [1, 1, None, 1, 1]}
    with pytest.raises(plr.InputError, match="'t' is missing in row 3"):
        plr.lm("y ~ x", table, where="t > 0")
    fit = plr.lm("y ~ x", table, where="t > 0", missing="drop")
    assert fit.coefficients == (1.25, 1) and fit.dropped_rows == 1
    assert plr.lm("y ~ x", table, where="t > 0 or x == 3").n == 5


def test_a_typed_number_equals_the_same_number_in_the_data():
    table = {**BASE, "t": [0.1, 0.1, 0.3, 0.3, 0.7], "id": range(2**60, 2**60 + 5)}
    table["b"] = [True, True, False, True, False]
    for where, rows in {
        "t == 0.1 or t == 0.7": (1, 2, 5),
        "0.1 < t <= 0.7": (3, 4, 5),
        f"id > {2**60 + 1}": (3, 4, 5),
        "b == TRUE": (1, 2, 4),
        "b != 'true'": (3, 5),
        "x != '3'": (1, 2, 4, 5),
    }.items():
        assert plr.lm("y ~ x", table, where=where).rows == rows
    table["t"] = pytest.importorskip("numpy").array(table["t"], "float32")
    assert plr.lm("y ~ x", table, where="t <= 0.3").n == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "x = 1"}, "write =="),
        ({"where": "x > 1 & y > 1"}, "write and"),
        ({"where": "g == a"}, "quote it"),
        ({"where": "row() > 'a'"}, "expected arithmetic"),
        ({"where": "(x > 0 and " * 30 + "g > 1" + ")" * 30}, "is the text"),
        ({"where": "x"}, "not true or false"),
        ({"where": "x > 9"}, "no row meets"),
        ({"where": "z > 9"}, "no column 'z'"),
        ({"where": "g > 1"}, "'g' in row 1 is the text"),
        ({"where": "g > 'a'"}, "expected a date"),
        ({"where": "scale(x) < 2"}, "cannot be used in where"),
        ({"where": "row() != 'nobody'"}, "no row is labelled 'nobody'"),
        ({"where": "__import__('os')"}, "not __import__"),
        ({"where": "not " * 99 + "x"}, "nested"),
        ({"where": ""}, "expected a column"),
        ({"where": [True] * 5}, "must be text"),
        ({"weights": "1 / (x - 2)"}, "undefined or too large in row 2"),
        ({"weights": "2 - x"}, "row 3 is negative"),
        ({"weights": [1, 2]}, "has 2"),
        ({"labels": "name"}, "no column 'name'"),
        ({"labels": 5}, "give a list"),
        ({"sigma": 0}, "above 0"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.lm("y ~ x", {**BASE, "g": list("aabbb")}, **options)


def test_labels_name_the_rows_and_can_leave_one_out():
    names = ["cook", "it's", "twin", "twin", "minister"]
    for column, labels in [("", None), ("job", "job"), ("job", names)]:
        table = {column: names, **BASE}
        X = plr.lm("y ~ x", table, labels=labels, where="x > 0").data.X
        assert X.label(5) == "minister"
        assert without(X, [5]) == "(x > 0) and row() != 'minister'"
        for row in range(1, 6):
            fit = plr.lm("y ~ x", table, labels=labels, where=without(X, [row]))
            assert set(range(1, 6)) - set(fit.rows) == {row}
    assert plr.lm("y ~ .", table, labels="job").names == ("(Intercept)", "x")
    assert not plr.lm("y ~ x", {"": list("12345"), **BASE}).data.X.row_names
    chunks = pieces(table, 2)
    assert plr.stream_lm("y ~ x", chunks, labels="job", where="row() != 'cook'").n == 4


def test_a_cluster_is_found_by_name_among_the_selected_rows():
    table = {key: list(values) for key, values in R["data"].items()}
    fit = plr.lm("y ~ x", table, where="z > -1")
    want = fit.clustered(table["year"]).standard_errors
    table["year"].sort()  # a later edit must not reach the fit
    assert fit.clustered("year").standard_errors == want


def test_a_known_sigma():
    for fit in (
        plr.lm("y ~ x", BASE, sigma=2),
        plr.stream_lm("y ~ x", pieces(BASE, 2), sigma=2),
    ):
        close(fit.standard_errors, [2 * 1.1**0.5, 2 * 0.1**0.5])


@pytest.mark.parametrize("weights", ["w", "W", "`w`"])
def test_the_dot_leaves_out_the_weights(weights):
    table = {**BASE, "w": [1, 2, 1, 3, 2]}
    expected = plr.lm("y ~ x", table, weights="w").coefficients
    assert plr.lm("y ~ .", table, weights=weights).coefficients == expected
    assert plr.stream_lm("y ~ .", [table], weights=weights).coefficients == expected
    assert plr.lm("y ~ . + w", table, weights=weights).names[1:] == ("x", "w")
    assert plr.lm("y ~ .", table, weights="1/x").names[1:] == ("x", "w")


def test_the_columns_that_a_model_uses():
    names = ["", "Y", "x", "sd", "year", "id"]
    used = Builder("y ~ log(x)", weights="1/SD^2", where="year > row()").start(names)
    assert used == ["Y", "x", "year", "sd", ""]
    table = {"y": [1, 2], "sd": [2, None]}
    assert Builder("y ~ 1", "1/sd^2", missing="drop").whole(table).weights == (0.25,)


# Files

MIXED = "x,y,note\n1,2,1\n2,4,?\n?,9,3\n3,5,4\n4,4,5\n5,7,6\n"


def test_a_mixed_column_is_an_error_only_where_it_is_used_as_numbers():
    for formula in ("y ~ x", "y ~ log(x)", "x ~ y"):
        with pytest.raises(plr.CsvError, match=r"line 4, column 'x': '\?'"):
            plr.lm(formula, read(MIXED))
    assert plr.lm("y ~ x", read(MIXED), where='x != "?"').coefficients == (1.4, 1)
    with pytest.raises(plr.CsvError, match="line 3, column 'note'"):
        plr.lm("y ~ x", read(MIXED), where='x != "?"', weights="note")


def test_a_mixed_column_as_a_category_even_if_its_word_comes_late():
    text = "k,y\n" + "3,1\n10,2\n" * 15_000 + "many,7\n3,1\n"
    whole = plr.lm("y ~ C(k)", read(text))
    streamed = plr.stream_lm("y ~ C(k)", plr.read_chunks(io.StringIO(text)))
    assert whole.names == streamed.names == ("(Intercept)", "k[10]", "k[many]")
    assert whole.coefficients == streamed.coefficients == (1, 1, 6)
    assert whole.predict(["10", 10, "many"]) == (2, 2, 7)


def test_codes_that_are_equal_only_as_numbers_stay_apart():
    fit = plr.lm("y ~ 0 + C(k)", read("k,y\n1.1,1\n1.10,2\n1.2,3\nV,4\n"))
    assert fit.coefficients == (1, 2, 3, 4)


@pytest.mark.parametrize("a, b", [("1.1", "1.10"), ("01", "1")])
def test_codes_that_a_file_spells_apart_are_never_merged(a, b):
    text = f"v,x,y\n{a},1,1\n{a},2,3\n2,1,8\n{b},1,4\n{b},3,6\n"
    for formula in ("y ~ C(V)", "y ~ x | v"):
        with pytest.raises(plr.InputError, match=f"codes {a} and {b};.*text="):
            plr.lm(formula, read(text))
    with pytest.raises(plr.InputError, match="codes"):
        plr.stream_lm("y ~ C(v)", [read(f"v,y\n{code},1\n") for code in (a, b)])
    fit = plr.lm("y ~ C(v)", read(text, text=["v"]))
    assert fit.predict(read(text)) == (2, 2, 8, 5, 5)
    assert plr.lm("y ~ 0 + C(v)", read(text), where="row() < 4").coefficients == (2, 8)
    edited = read(text)
    edited["v"] = [7, 7, 9, 7, 7]
    assert plr.lm("y ~ 0 + C(v)", edited).coefficients == (3.5, 8)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", ["y ~ log(x) + g", "y ~ x * g"])
def test_a_stream_knows_the_means_of_its_inputs(formula, weights):
    table = {**BASE, "g": list("ababa"), "w": [1, 2, 1, 3, 2]}
    whole = plr.lm(formula, table, weights=weights)
    streamed = plr.stream_lm(formula, pieces(table, 2), weights=weights)
    assert plr.means(streamed, "g").records() == plr.means(whole, "g").records()


def test_asking_for_text_is_enough_to_make_a_category():
    fit = plr.lm("y ~ zip", read("zip,y\n01,1\n01,3\n20,7\n", text=["zip"]))
    assert fit.coefficients == (2, 5) and fit.predict([20]) == (7,)


# Categories

TRUTH = {
    "b": [False] * 3 + [True] * 3,
    "y": [9, 10, 11, 19, 20, 21],
    "x": [1, 2, 3] * 2,
}


def test_true_and_false_are_a_category():
    text = "b,y,x\n" + "".join(
        f"{str(b).upper()},{y},{x}\n" for b, y, x in zip(*TRUTH.values())
    )
    for table in (TRUTH, read(text)):
        fit = plr.lm("y ~ 0 + b", table)
        assert fit.names == ("b[False]", "b[True]") and fit.coefficients == (10, 20)
        assert plr.lm("y ~ x:b", table).names[1:] == ("x:b[False]", "x:b[True]")
        fit = plr.lm("y ~ b", table)
        assert fit.names[1] == "b" and fit.predict([0, 1, True]) == (10, 20, 20)
        assert plr.lm("y ~ 0 + I(2*b)", table).coefficients == (10,)
        assert plr.lm("y ~ 0 + b + I(b*x)", table).coefficients == (10, 18, 1)
        assert plr.lm("b ~ 1", table).coefficients == (0.5,)
    with pytest.raises(plr.InputError, match="only knows False and True"):
        fit.predict([2])
    with pytest.raises(plr.InputError, match="began as true and false"):
        plr.stream_lm("y ~ b", [TRUTH, {"b": [5], "y": [1]}])


DOSES = ["high", "low", "placebo"] * 2
DECLARED = ["placebo", "unused", "low", "high"]


def frames_with_declared_levels(library):
    module, y = pytest.importorskip(library), [7, 3, 0, 9, 5, 2]
    if library == "pandas":
        return module.DataFrame({"dose": module.Categorical(DOSES, DECLARED), "y": y})
    if library == "polars":
        dose = module.Series(DOSES, dtype=module.Enum(DECLARED))
        return module.DataFrame({"dose": dose, "y": y})
    codes = list(map(DECLARED.index, DOSES))
    dose = module.DictionaryArray.from_arrays(codes, DECLARED, ordered=True)
    return module.table({"dose": dose, "y": y})


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_declared_order_of_levels(library):
    frame = frames_with_declared_levels(library)
    for fit in (
        plr.lm("y ~ dose", frame),
        plr.lm("y ~ C(dose)", frame, where="y >= 0"),
        plr.stream_lm("y ~ dose", [frame[:1], frame[1:]]),
    ):
        assert fit.names[1:] == ("dose[low]", "dose[high]")
        assert fit.coefficients == (1, 3, 7)
        assert fit.predict(frame) == fit.predict(frame["dose"]) == (8, 4, 1) * 2


def test_numpy_values():
    np = pytest.importorskip("numpy")
    assert plr.lm("y ~ x", BASE).predict(np.array([0, 10])) == (1.4, 11.4)
    assert plr.lm("y ~ 0 + b", {**TRUTH, "b": [*np.array(TRUTH["b"])]}).df_model == 1
    days = np.array(["2020-01-01", "2020-01-02", "NaT"] * 2, "datetime64[ns]")
    masked = [1, 2, np.ma.masked] * 2
    for term in ("C(day)", "days(day)", "m", "C(m)"):
        fit = plr.lm(f"y ~ {term}", {**TRUTH, "day": days, "m": masked}, missing="drop")
        assert fit.rows == (1, 2, 4, 5) and fit.coefficients[1] == 1


def test_one_row_of_plain_values():
    fit = plr.lm("y ~ x + b", TRUTH)
    assert fit.predict({"b": True, "x": 5}) == (23,)
    assert plr.lm("y ~ x", BASE).predict({"x": 10}) == (11.4,)


def test_a_category_with_one_level_can_be_dropped():
    table = {**BASE, "g": ["u"] * 5}
    for fit in (
        plr.lm("y ~ x*g", table, collinear="drop"),
        plr.stream_lm("y ~ x*g", pieces(table, 2), collinear="drop"),
    ):
        assert fit.coefficients == (1.4, 1) and "g[u]" in fit.dropped_columns


def test_an_interaction_alone_says_how_to_write_it():
    table = {"a": list("ppppqqqq"), "b": list("uuvvuuvv"), "y": range(8)}
    with pytest.raises(plr.SingularError, match=r"write 0 \+ a:b"):
        plr.lm("y ~ a:b", table)
    assert len(plr.lm("y ~ a:b", table, collinear="drop").names) == 4


def test_every_level_has_its_slope_whatever_comes_first():
    fit = plr.lm("y ~ x:z + x:g", R["data"])
    close(fit.predict(R["new"]), R["answers"]["slopes"]["predictions"])


def test_columns_with_the_same_names_and_another_meaning_do_not_mix():
    def sums(formula, **columns):
        return plr.Moments.of(*plr.design(formula, {"y": [1, 2, 4, 8], **columns}))

    for first, second in [
        (sums("y ~ g", g=list("aacc")), sums("y ~ g", g=list("bbcc"))),
        (sums("y ~ x", x=range(4)), sums("log(y) ~ x", x=range(4))),
        (sums("y ~ center(x)", x=range(4)), sums("y ~ center(x)", x=range(1, 5))),
    ]:
        with pytest.raises(plr.InputError, match="cannot add"):
            first + second
    other, _ = plr.design("~ g", {"g": list("bbcc")})
    with pytest.raises(plr.InputError, match="level 'b'"):
        plr.lm("y ~ g", {"g": list("aacc"), "y": range(4)}).predict(other)
    other, _ = plr.design("~ center(x)", {"x": [0, 10]})
    assert plr.lm("y ~ center(x)", BASE).predict(other) == (1.4, 11.4)


@pytest.mark.parametrize(
    "right",
    [
        "area + sqft + sqft^2",
        "center(far) + center(farther)",
        "I(far - 1e6) + I(farther - 1e7)",
        "log(near) + log(nearer) + log(product)",
        "log(u) + log(v) + log(uv)",
    ],
)
def test_rounding_is_remembered_through_arithmetic(right):
    area = [50, 80, 110, 140, 170, 200]
    table = {"y": [1, 4, 2, 8, 5, 7], "area": area, "sqft": [a * 10.7639 for a in area]}
    table["far"] = [1e6 + a / 7 for a in area]
    table["farther"] = [x * 10.7639 for x in table["far"]]
    table["near"] = [1 + a / 7e5 for a in area]
    table["nearer"] = [1 + y / 3e4 for y in table["y"]]
    table["product"] = [a * b for a, b in zip(table["near"], table["nearer"])]
    if "uv" in right:
        np = pytest.importorskip("numpy")
        u, v = (np.array(table[name], "float32") / 7 for name in ("area", "y"))
        table.update(u=u, v=v, uv=u * v)
    with pytest.raises(plr.SingularError, match="collinear"):
        plr.lm(f"y ~ {right}", table)
    with pytest.raises(plr.SingularError, match="collinear"):
        plr.stream_lm(f"y ~ {right}", pieces(table, 2))


# Dates

DATES = [date(2019, 12, 31), date(2020, 2, 3), date(2020, 9, 1), date(1969, 3, 22)]


def days(column, call="days(d)"):
    return [row[0] for row in plr.design(f"~ {call}", {"d": column})[0]]


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y"],
        *[
            "%d %b %Y",
            "%B %d, %Y",
            "%d-%b-%Y",
            "%Y-%m-%dT00:00:00Z",
            "%d/%m/%Y 12:00 AM",
        ],
    ],
)
def test_spellings_of_dates(form):
    want = [(day - date(1970, 1, 1)).days for day in DATES]
    column = [day.strftime(form) for day in DATES]
    assert days(column) == days(DATES) == days(column, f"days(d, '{form}')") == want


def test_months_times_and_zones():
    assert days(["1970-02", "Feb 1970", "02/1970", "1st February 1970"]) == [31] * 4
    east = datetime(1970, 1, 2, 12, tzinfo=timezone(timedelta(hours=6)))
    assert days([east, "1970-01-02 18:00", "1970-01-02T6:00 pm"]) == [1.25, 1.75, 1.75]


def test_day_and_month_are_never_guessed():
    table = {"d": ["01/02/1970", "01/03/1970", "13/01/1970"], "y": [31, 59, 12]}
    with pytest.raises(plr.InputError, match=r"either way round.*%d/%m/%Y"):
        days(table["d"][:2])
    assert days(table["d"][:2], "days(d, format='%m/%d/%Y')") == [1, 2]
    for fit in (
        plr.lm("y ~ days(d)", table),
        plr.lm("y ~ days(d)", table, where="y > 20"),
        plr.stream_lm("y ~ days(d)", pieces(table, 1)),
    ):
        assert fit.predict(["02/01/1970", "1970-01-03", date(1970, 1, 4)]) == (1, 2, 3)
    for bad in ("2020-02-30", "12/31/1970", "soon", 2020, 1.5):
        with pytest.raises(plr.InputError, match="row 4, is not a date"):
            days([*table["d"], bad])


def test_an_accent_matches_however_it_is_typed():
    table = {"g": ["\u00e9", "a", "b"], "y": [1, 2, 3]}
    assert plr.lm("y ~ 1", table, where="g != 'e\u0301'").rows == (2, 3)


def test_numbers_are_not_taken_for_dates():
    table = {"d": [20200101, 20200103, 20200108], "y": [2, 4, 5]}
    assert days([*map(float, table["d"])]) == days(table["d"])
    with pytest.raises(plr.InputError, match="text="):
        days([2020.01, 2020.10])
    for day in ("2020-01-03", "3/1/2020"):
        with pytest.raises(plr.FormulaError, match="in quotes"):
            plr.lm("y ~ 1", table, where=f"days(d) >= {day}")
    fit, names = plr.lm("y ~ days(d)", table), {}
    exec(fit.to_python(), names)
    assert names["predict"]("2020-02") == pytest.approx(fit.predict([20200201])[0])
    for day in (20200201, "2020-02-30", "2020-13-01"):
        with pytest.raises(ValueError, match="ISO"):
            names["predict"](day)
    table["d"] = ["2020-01-02", "2020-03-02", "2020-09-02"]
    with pytest.raises(plr.InputError, match="ISO"):
        plr.lm("y ~ days(d, '%Y-%d-%m')", table).to_python()


@pytest.mark.parametrize("rows", [5, 50, 1500])
@pytest.mark.parametrize("kind", [str, lambda day: day])
def test_bare_dates_point_to_days(rows, kind):
    column = [kind(date(2020, 1, 1) + timedelta(i)) for i in range(rows)]
    with pytest.raises(plr.InputError, match=r"holds dates; write days\(d\)"):
        plr.lm("y ~ d", {"d": column, "y": range(rows)})


# What must not matter


def outcome(terms, table, new, reference=None):
    """The predictions and each term's type II test, or the kind of refusal."""
    spell = {"g": f"C(g, '{reference}')"} if reference else {}
    right = " + ".join(":".join(spell.get(f, f) for f in term) for term in terms)
    try:
        fit = plr.lm(f"y ~ {right}", table)
        rows, predictions = plr.anova(fit, 2), fit.predict(new)
    except plr.PylinregError as error:
        return type(error)
    back = {text: name for name, text in spell.items()}
    tests = {
        frozenset(back.get(f, f) for f in row.term.split(":")): row for row in rows
    }
    ordered = sorted(tests, key=sorted)
    return [
        *predictions,
        *(x for t in ordered for x in (tests[t].df, tests[t].sum_of_squares)),
    ]


@pytest.mark.parametrize("seed", range(150))
def test_units_order_and_reference_change_no_answer(seed):
    draw = random.Random(seed)
    n = draw.choice([12, 30, 30])
    table = {name: [draw.uniform(1, 9) for _ in range(n)] for name in "xzy"}
    table["g"] = draw.sample(list("abc" * n)[:n], n)
    table["b"] = draw.sample(([True, False] * n)[:n], n)
    if draw.random() < 0.15:
        table["z"] = [x * 10.7639 for x in table["x"]]
    factors = ["x", "z", "g", "b", "x^2", "scale(z)"]
    terms = {
        (*sorted(draw.sample(factors, draw.choice([1, 1, 2, 2, 3]))),) for _ in "abcd"
    }
    terms = sorted(terms)
    if draw.random() < 0.3:
        terms.append(("0",))
    new = {name: draw.sample(values, 3) for name, values in table.items()}
    want = outcome(terms, table, new)

    def rescaled(columns):
        return {**columns, name: [value * unit for value in columns[name]]}

    name, unit = draw.choice("xz"), draw.choice([1e-9, 0.3048, 1e12])
    order = draw.sample(range(n), n)
    shuffled = {key: [values[i] for i in order] for key, values in table.items()}
    reordered = [
        draw.sample(term, len(term)) for term in draw.sample(terms, len(terms))
    ]
    for got in (
        outcome(terms, rescaled(table), rescaled(new)),
        outcome(terms, shuffled, new),
        outcome(reordered, table, new),
        outcome(terms, table, new, reference="c"),
    ):
        if isinstance(want, type) or isinstance(got, type):
            assert got is want
        else:
            close(got, want, 1e-7, 1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_a_stream_equals_one_pass_in_whatever_order_the_levels_come(seed):
    draw = random.Random(seed)
    table = {name: draw.choices("pqr", k=40) for name in "ab"}
    table["c"] = draw.choices([True, False], k=40)
    table.update({name: [draw.uniform(1, 9) for _ in range(40)] for name in "xy"})
    factors = ["a", "C(b, 'q')", "c", "x", "poly(log(x), 2)", "I(x > 5)"]
    terms = [":".join(draw.sample(factors, draw.randint(1, 2))) for _ in range(3)]
    formula = f"y ~ {draw.choice('01')} + {' + '.join(terms)}"
    chunks = pieces(table, draw.choice([1, 3, 25]))
    whole = plr.lm(formula, table, collinear="drop")
    streamed = plr.stream_lm(formula, chunks, collinear="drop")
    assert streamed.moments == whole.moments and str(streamed) == str(whole)


def test_only_pictures_may_give_a_date_as_a_count_of_days():
    table = {"d": DATES, "x": [1, 3, 2, 7], "g": list("abab"), "y": [2, 4, 5, 9]}
    for more, picture in [("", "fit"), ("+ g", "fit"), ("+ x", "plane")]:
        fit = plr.lm(f"y ~ days(d) {more}", table)
        assert "<poly" in getattr(plr.plots, f"{picture}_plot")(fit).svg
        with pytest.raises(plr.InputError, match="is not a date"):
            fit.predict({"d": 2020.0, "x": 1, "g": "a"})
    X, y = plr.design("y ~ days(d)", table)
    assert "<poly" in plr.plots.picture_of(plr.batch_descent(X, y)).svg
    with pytest.raises(plr.InputError, match="is not a date"):
        plr.means(plr.lm("y ~ days(d) + g", table), "g", at={"d": 2020.5})
