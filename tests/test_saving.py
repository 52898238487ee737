"""Saved models. The files in saved/ are version 1, and must load for good."""

import hashlib
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

import pylinreg as plr
from pylinreg.cli.main import main

KEPT = Path(__file__).parent / "saved"
ROWS = range(24)
TABLE = {  # synthetic
    "name": [f"person{i}" for i in ROWS],
    "x": [i * 7 % 11 + i / 64 + 1 for i in ROWS],
    "twice": [2 * (i * 7 % 11 + i / 64 + 1) for i in ROWS],
    "y": [100.125 + i * i % 13 * (1 + i * 7 % 11) for i in ROWS],
    "g": [("a", "b", "ü")[i % 3] for i in ROWS],
    "b": [i % 5 < 2 for i in ROWS],
    "third": [Fraction(i % 2, 3) for i in ROWS],
    "firm": [min(i // 3, 5) + (i == 23) for i in ROWS],
    "w": [1 + i % 4 for i in ROWS],
    "date": [f"{i + 1}/{i % 3 + 1}/2020" for i in ROWS],
}
X, Y = TABLE["x"], TABLE["y"]


def lm(formula, **options):
    return plr.lm(formula, TABLE, labels="name", **options)


MODELS = {
    "plain": lambda: plr.ols(X, Y).at_level(0.9),
    "origin": lambda: plr.ols(
        {"x": X}, [None, *Y[1:]], intercept=False, missing="drop"
    ),
    "polynomial": lambda: plr.ols(plr.polynomial({"x": X, "w": TABLE["w"]}, 2), Y),
    "formula": lambda: lm(
        "log(y) ~ scale(x) * b + C(g, ref='b') + center(days(date)) + C(third)",
        where="w < 4 or x > 2",
    ),
    "dot": lambda: lm("y ~ . - twice - date - third"),
    "compared": lambda: lm("y ~ x + I(name == 'person3') + I(g == 'a')"),
    "weighted": lambda: lm("y ~ log(x) + g", weights="1/w"),
    "streamed": lambda: plr.stream_lm("y ~ x + g", [TABLE, TABLE]),
    "dropped": lambda: lm("y ~ x + twice", collinear="drop"),
    "robust": lambda: lm("y ~ x + g").robust(),
    "clustered": lambda: lm("y ~ x + g").clustered("g"),
    "newey-west": lambda: lm("y ~ x", weights="w").newey_west(2),
    "groups": lambda: lm("y ~ x + b | firm", weights="1/w"),
    "groups-robust": lambda: lm("y ~ x + twice | firm", collinear="drop").robust(),
    "groups-clustered": lambda: lm("y ~ x + b | firm").clustered("firm"),
    "likelihood": lambda: plr.maximum_likelihood(X, Y, method="ascent"),
    "known-sigma": lambda: lm("y ~ x + g", sigma=20),
    "scale": lambda: plr.maximum_likelihood(X, Y, scale=X),
    "scale-formula": lambda: plr.maximum_likelihood(
        *plr.design("y ~ x + days(date)", TABLE),
        scale=plr.design("~ days(date)", TABLE)[0],
        weights=TABLE["w"],
    ).robust("HC1"),
}


def answers(fit):
    new = TABLE if fit.encoder.named else X
    claim = {"x": 1, "twice": 2} if fit.dropped_columns else {fit.names[-1]: 1}
    found = [type(fit), fit, fit.term_records(), fit.model_record(), fit.covariance]
    found += [fit.predict(new), fit.mean_intervals(new)]
    found += [fit.prediction_intervals(new, weights=2)]
    found += [plr.linear_hypothesis(fit, claim, 1).record()]
    if fit.moments.absorbed:
        found += [fit.group_levels]
    else:
        found += [plr.anova(fit, 2), plr.vif(fit), fit.to_python()]
    if "g[ü]" in fit.names:
        found += [plr.means(fit, "g").records()]
    return list(map(repr, found))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_answers_as_before(name, path):
    fit = MODELS[name]()
    fit.save(path)
    text, loaded = path.read_text(), plr.load(path)
    expected = answers(fit)
    if name == "compared":  # the levels of an ID are left out
        assert loaded.encoder.levels == (("g", ("a", "b", "ü")),)
    assert answers(loaded) == expected
    loaded.save(path)
    assert path.read_text() == text
    assert "person" not in text.replace("person3", "")
    assert not any(str(y) in text for y in Y)
    with pytest.raises(plr.InputError, match="needs the rows"):
        loaded.robust()


@pytest.mark.parametrize("name", MODELS)
def test_version_1_files_load(name):
    loaded, fit = plr.load(KEPT / f"{name}.json"), MODELS[name]()
    new = TABLE if fit.encoder.named else X
    assert (type(loaded), str(loaded)) == (type(fit), str(fit))
    ours, theirs = (
        sum(f.prediction_intervals(new, weights=2), ()) for f in (loaded, fit)
    )
    assert ours == pytest.approx(theirs, rel=1e-7, nan_ok=True)


def test_a_note_loses_the_names_of_rows(path):
    fit = lm("y ~ x + C(firm)").robust()
    fit.save(path)
    assert "person23" in str(fit) and "person" not in path.read_text()
    assert answers(plr.load(path))[2:8] == answers(fit)[2:8]


def test_what_cannot_be_saved(path):
    results = [plr.batch_descent(X, Y), plr.ridge(X, Y, 1), plr.huber_regression(X, Y)]
    results += [plr.ols(plr.basis(X, {"f": abs}), Y), plr.anova(plr.ols(X, Y))]
    results += [plr.ols(plr.polynomial([1e-300, *X[1:]], 8), Y)]
    for result in results:
        with pytest.raises(plr.InputError, match="cannot be saved"):
            result.save(path)
    assert not path.exists()


@pytest.mark.parametrize(
    "content, problem",
    [
        *((text, "not a whole file") for text in (b"", b"x,y\n1,2", b"[]", b"\xff{}")),
        (b"1" * 1_000_000, "not a whole file"),
        (b"[" * 1_000_000, "nested"),
        (b"[" + b"0," * 3_000_000, "it is over"),
        (b'{"format": "pylinreg model", "version": 2}', "newer"),
        (b'{"format": "pylinreg model", "version": 1}', "damaged"),
    ],
    ids=range(9),
)
def test_other_files(path, content, problem):
    path.write_bytes(content)
    with pytest.raises(plr.InputError, match=problem):
        plr.load(path)


def test_no_file_and_a_huge_one(path, monkeypatch):
    for name in (path, path.parent, None, 0):
        with pytest.raises(plr.InputError, match="load"):
            plr.load(name)
    monkeypatch.setattr("pylinreg.fitting.storage.MAX_BYTES", 500)
    with pytest.raises(plr.InputError, match="it is over"):
        plr.load(KEPT / "formula.json")


def test_damage_is_found_but_layout_is_free(path):
    text, draw = (KEPT / "groups-robust.json").read_text(), random.Random(0)
    for i in draw.sample([i for i, c in enumerate(text) if c.isalnum()], 100):
        path.write_text(text[:i] + "73"[text[i] == "7"] + text[i + 1 :])
        if not text[:i].rsplit("\n", 1)[1].startswith('   "x": '):  # past a float's end
            with pytest.raises(plr.InputError, match="cannot load"):
                plr.load(path)
    laid_out = json.dumps(
        json.loads(text), sort_keys=True, ensure_ascii=False, indent=4
    )
    path.write_text(laid_out, encoding="utf-8-sig")
    assert str(plr.load(path)) == str(MODELS["groups-robust"]())


def places(value):
    keys = value if type(value) is dict else range(min(2, len(value)))
    for key in list(keys):
        yield value, key
        if type(value[key]) in (dict, list):
            yield from places(value[key])


@pytest.mark.parametrize("name", ["polynomial", "groups-robust", "scale"])
def test_nonsense_under_a_true_digest_gets_our_own_error(name, path):
    whole = json.loads((KEPT / f"{name}.json").read_text())
    for holder, key in places(whole["model"]):
        old = holder[key]
        for holder[key] in (None, -1, 10**30, "1E+99999", "1/0", [], [[0]], {"a": 1}):
            text = json.dumps(whole["model"], sort_keys=True, separators=(",", ":"))
            digest = hashlib.sha256(text.encode()).hexdigest()
            path.write_text(json.dumps({**whole, "sha256": digest}))
            try:
                assert "fit of" in str(plr.load(path))
            except plr.InputError as error:
                assert "damaged" in str(error) or "range of floats" in str(error)
        holder[key] = old


@pytest.mark.parametrize(
    "formula, flags",
    [
        ("y ~ x + g", "--robust --level 0.8"),
        ("y ~ x | g", "--weights 1/w --cluster w"),
        ("y ~ days(date)", "--method likelihood --scale x"),
    ],
)
def test_the_command_line(formula, flags, path, capsys):
    names, data = ["y", "x", "g", "w", "date"], str(path.with_name("data.csv"))
    rows = [names, *zip(*map(TABLE.get, names))]
    Path(data).write_text("\n".join(",".join(map(str, r)) for r in rows), "utf-8")
    assert main(["predict", data, formula, data, *flags.split()]) == 0
    expected = capsys.readouterr().out
    assert main(["fit", data, formula, *flags.split(), "--save", str(path)]) == 0
    capsys.readouterr()
    assert main(["predict", str(path), data]) == 0
    assert capsys.readouterr().out == expected
    for words, problem in [
        (["predict", str(path), data, "--robust"], "is for fitting"),
        (["fit", data, "y ~ x", "--save", "-"], "give a name"),
        (["predict", data, data], "put a formula"),
        (["fit", data, "y ~ x", "--save", data], "overwrite"),
        (["fit", data, "y ~ x", "y ~ w", "--save", str(path)], "one model"),
        (["fit", data, "y ~ x", "--method", "huber", "--save", str(path)], "cannot"),
    ]:
        assert main(words) == 1
        assert problem in capsys.readouterr().err


@pytest.mark.parametrize("by_python", [False, True])
def test_the_decimal_mark_is_kept(by_python, path, capsys):
    data, new = path.with_name("data.csv"), path.with_name("new.csv")
    data.write_text("x;y\n1000;1,5\n2000;2,5\n3000;3,5\n")
    new.write_text("x\n1.250\n")
    if by_python:
        plr.lm("y ~ x", plr.read_csv(data)).save(path)
    else:
        assert main(["fit", str(data), "y ~ x", "--save", str(path)]) == 0
    assert main(["predict", str(path), str(new)]) == 0
    assert capsys.readouterr().out.split()[-1].startswith("1250,1.75,")
