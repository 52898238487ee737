import csv
import io
import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from reference import ROOT, Reference, close, shared

import pylinreg as plr
from pylinreg.book import line
from pylinreg.cli.main import main
from pylinreg.support import progress
from pylinreg.tables import reader

HOUSES = plr.datasets.houses()
COMMAND = [sys.executable, "-S", "-m", "pylinreg"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(
                text if isinstance(text, bytes) else text.encode()
            )
        assert main(arguments) == status
        out, err = capsys.readouterr()
        run.err = err
        return err if status else out

    return run


def test_the_main_job_on_a_bare_python(tmp_path):
    file = tmp_path / "houses.csv"
    file.write_text("area,rooms,price\n" + shared("ng/ex1data2.txt").read_text())
    output = subprocess.check_output(
        [*COMMAND, "fit", file, "price ~ area + rooms", "--json"], cwd=ROOT
    )
    estimates = [term["estimate"] for term in json.loads(output)["terms"]]
    assert estimates == [89597.909542797508, 139.21067401762553, -8738.0191123278325]


def houses(formula="price ~ area + town", **options):
    return plr.lm(formula, HOUSES, **options)


DESIGN = plr.design("price ~ area + town", HOUSES)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", houses),
        ("--weights rooms --level 0.9", lambda: houses(weights="rooms").at_level(0.9)),
        ("--robust", lambda: houses().robust()),
        ("--robust hc1", lambda: houses().robust("HC1")),
        ("--cluster rooms", lambda: houses().clustered(HOUSES["rooms"])),
        ("--lags 0", lambda: houses().newey_west(0)),
        ("--where age<30", lambda: houses(where="age<30")),
        ("--weights 1/area^2 --robust", lambda: houses(weights="1/area^2").robust()),
        ("--sigma 20", lambda: houses(sigma=20)),
        ("--method huber", lambda: plr.huber_regression(*DESIGN)),
        ("--method batch", lambda: plr.batch_descent(*DESIGN)),
        (
            "--method stochastic --seed 3",
            lambda: plr.stochastic_descent(*DESIGN, seed=3),
        ),
        (
            "--method minibatch --batch-size 7 --rate 0.1 --epochs 2",
            lambda: plr.minibatch_descent(*DESIGN, 7, rate=0.1, epochs=2),
        ),
        ("--method likelihood", lambda: plr.maximum_likelihood(*DESIGN)),
        (
            "--method likelihood --lags 1",
            lambda: plr.maximum_likelihood(*DESIGN).newey_west(1),
        ),
        (
            "--method likelihood --scale age",
            lambda: plr.maximum_likelihood(*DESIGN, scale={"age": HOUSES["age"]}),
        ),
    ],
)
def test_fit_prints_what_the_functions_do(run, flags, expected):
    arguments = ["fit", "sample:houses", "price ~ area + town", *flags.split()]
    assert run(*arguments) == f"{expected()}\n"
    assert json.loads(run(*arguments, "--json"))["terms"] == expected().term_records()
    rows = list(
        csv.DictReader(
            io.StringIO(
                run("predict", *arguments[1:3], "sample:houses", *arguments[3:])
            )
        )
    )
    assert [float(row["prediction"]) for row in rows] == list(
        expected().predict(HOUSES)
    )


def test_output_options(run, tmp_path):
    arguments = ["fit", "sample:houses", "price ~ area + town"]
    text = run(
        *arguments,
        "--diagnostics",
        "--anova",
        "2",
        "--format",
        "latex",
        "--plot",
        "a.svg",
    )
    assert plr.anova(houses(), 2).summary("latex") in text and "Collinearity" in text
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == plr.plots.picture_of(
        houses()
    ).svg
    assert run(*arguments, "--format", "python") == houses().to_python() + "\n"
    assert run("sample", "cars").startswith("speed,distance\n4,2\n")


def test_json_is_valid_when_values_are_undefined(run):
    text = run(
        "fit",
        "f",
        "y ~ x",
        "--json",
        "--diagnostics",
        "--anova",
        "1",
        f="x,y\n1,3\n2,5\n",
    )
    result = json.loads(text, parse_constant=pytest.fail)
    assert (
        result["model"]["sigma"] is None
        and result["notes"]
        and len(result["rows"]) == 2
    )


def test_unused_columns_do_no_harm_and_file_options_apply(run):
    messy = "ID;X;Y;note\n1;1;2,5;1\n2;2;3;?\nx;3;5,5;3\n".encode("utf-16")
    flags = [
        "--encoding",
        "utf-16",
        "--separator",
        ";",
        "--decimal",
        ",",
        "--header",
        "yes",
    ]
    result = json.loads(run("fit", "f", "y ~ . - id - note", "--json", *flags, f=messy))
    close(
        [t["estimate"] for t in result["terms"]], Reference([1, 2, 3], [2.5, 3, 5.5]).b
    )


def test_predict_keeps_rows_aligned_and_text_harmless(run):
    files = {"old": "x,g,y,w\n1,01,2,1\n2,b,4,2\n3,01,5,1\n4,b,4,1\n5,c,7,3\n6,c,9,1\n"}
    files["new"] = "id,G,x\n=1+1,01,2\n007,01,\n"
    flags = ["--text", "g", "--keep", "id", "--missing", "drop"]
    first, second = csv.DictReader(
        io.StringIO(run("predict", "old", "y ~ x + C(g)", "new", *flags, **files))
    )
    assert (first["id"], second["id"], second["prediction"]) == ("'=1+1", "007", "")
    assert (
        float(first["prediction_low"])
        < float(first["mean_low"])
        < float(first["prediction"])
        == 3.5
    )
    assert "prediction_low" not in run(
        "predict", "old", "y ~ x", "new", "--weights", "w", *flags
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit nowhere y~x", "cannot read 'nowhere'"),
        ("fit gap y~x", "missing in line 4; fill it in, or use --missing drop"),
        ("fit stray y~x", "line 4"),
        ("fit latin y~x", "--encoding cp1252"),
        ("fit sample:none y~x", "'houses'"),
        ("fit sample:cars distance~sped", "did you mean 'speed'"),
        ("fit sample:cars distance~speed --level 95", "between 0 and 1"),
        ("fit sample:cars distance~speed --rate 0", "--rate needs --method batch"),
        (
            "fit sample:cars distance~speed --method batch --robust",
            "needs --method exact",
        ),
        ("fit sample:cars distance~speed --method batch --rate 9", "use --rate 1"),
        (
            "fit sample:cars distance~speed --method batch --format python",
            "use it alone",
        ),
        ("fit sample:cars distance~speed --plot gap", "ends in .svg"),
        ("fit sample:cars distance~speed --plot no/folder.svg", "no/folder.svg"),
        ("predict - y~x -", "only one"),
        ("doctest nothing", "no chapter 'nothing'"),
        ("bundle gap", "ends in .pyz"),
    ],
)
def test_one_message_and_no_traceback(run, arguments, message):
    files = {"gap": "x,y\n1,2\n\n2,\n3,4\n", "stray": "x,y\n1,2\n2,3\n?,4\n4,4\n5,6\n"}
    error = run(*arguments.split(), status=1, latin=b"x,y\n\xe9,1\n", **files)
    assert message in error and error.count("\n") == 1


def test_doctest_fails_if_nothing_ran_or_an_example_is_wrong(run, monkeypatch):
    assert run("doctest", "__main__", status=1) == ""
    monkeypatch.setattr(line.fit_line, "__doc__", ">>> 1\n2")
    assert run("doctest", "line", status=1) == ""


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version(flag, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([flag])
    assert (
        "examples:" if flag == "--help" else plr.__version__
    ) in capsys.readouterr().out


def test_ctrl_c_is_quiet(run, monkeypatch):
    class Interrupted:
        def read(self, size):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", Interrupted())
    assert run("fit", "-", "y ~ x", status=130) == ""


def test_a_closed_pipe_is_quiet():
    pipes = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    with subprocess.Popen(
        [*COMMAND, "fit", "-", "y ~ x"], cwd=ROOT, **pipes
    ) as process:
        process.stdout.close()
        process.stdin.write(b"x,y\n1,2\n2,3\n3,5\n")
        process.stdin.close()
        assert process.stderr.read() == b"" and process.wait() == 141


def test_a_long_stream_reports_progress_and_meets_a_late_level(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(
        sys, "stdin", io.StringIO("g,y\n" + "b,1\nb,3\n" * 60_000 + "a,7\n")
    )
    assert main(["fit", "-", "y ~ g", "--json"]) == 0
    out, err = capsys.readouterr()
    assert [term["estimate"] for term in json.loads(out)["terms"]] == [7, -5]
    assert err.startswith("\rrow 25,000") and err.endswith("    \r")


def test_labels_for_clusters_gaps_in_weights_and_other_separators(run):
    old = "x,y,w,g\n1,2,1,1A\n2,4,2,1A\n3,5,1,1B\n4,4,1,2A\n"
    assert "3 groups" in run("fit", "old", "y ~ x", "--cluster", "g", old=old)
    arguments = ["predict", "old", "y ~ x", "new", "--weights", "w"]
    assert "line 3" in run(*arguments, status=1, new="x,w\n1,1\n2,\n")
    assert run(*arguments, "--missing", "drop").endswith("\n2,,,,,,\n")
    assert "--separator" in run("fit", "f", "y ~ x", status=1, f="x|y\n1|2\n2|5\n")


GERMAN = "x;y\n1.200;2,5\n2.400;4,5\n3.100;5,5\n950;1,5\n"
BASE = "x,y\n1,2\n2,4\n3,5\n4,4\n5,7\n"


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_predict_reads_with_the_decimal_mark_of_the_fitted_file(run):
    arguments = ["predict", "old", "y ~ x", "new"]
    new = "x;change\n1.250;-2,5\n"
    (row,) = records(run(*arguments, "--keep", "change", old=GERMAN, new=new))
    assert (row["x"], row["change"]) == ("1250", "-2.5")
    assert float(row["prediction"]) == pytest.approx(2.317684, abs=5e-7)
    assert records(run(*arguments, new="x\n1.250\n"))[0]["x"] == "1250"
    assert records(run(*arguments, new="x\n1.250\n2.5\n"))[0]["x"] == "1.25"
    whole = BASE.replace(",", ";")
    assert "--decimal" in run(*arguments, status=1, old=whole, new="x\n1.251\n")


def test_predict_says_what_was_left_out_and_what_it_predicts(run):
    files = {
        "old": "x,s,y\n1,2,2\n2,4,\n3,6,5\n4,8,4\n5,10,7\n",
        "new": "x,s\n6,12\n,2\n",
    }
    flags = ["--missing", "drop", "--collinear", "drop"]
    out = run("predict", "old", "log(y) ~ x + s", "new", *flags, **files)
    assert out.startswith("x,s,prediction of log(y),")
    assert all(words in run.err for words in ["1 row", "'s'", "1 new row"])
    run(
        "predict",
        "old",
        "y ~ x",
        "old",
        "--method",
        "batch",
        "--rate",
        "0.1",
        "--epochs",
        "1",
        old=BASE,
    )
    assert "not converged" in run.err
    run("predict", "old", "y ~ x", "old")
    assert run.err == ""


def test_data_is_utf8_and_kept_numbers_stay_numbers(tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes("g,k,x,y\nŁódź,-2.5,1,2\n-A1,+3,2,4\n@b,-1e3,3,5\n".encode())
    output = subprocess.check_output(
        [*COMMAND, "predict", file, "y ~ x", file, "--keep", "g", "--keep", "k"],
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    rows = [(row["g"], row["k"]) for row in records(output.decode())]
    assert rows == [("Łódź", "-2.5"), ("'-A1", "+3"), ("'@b", "-1e3")]


@pytest.mark.parametrize(
    "flags", ["--cluster a --cluster b", "--robust --robust HC1", "--level .9 --lev .8"]
)
def test_a_flag_with_one_value_cannot_be_given_twice(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", "sample:cars", "distance ~ speed", *flags.split()])
    assert "twice" in capsys.readouterr().err


def test_a_blank_group_is_missing(run):
    text = "x,y,g\n1,2,a\n2,4,a\n9,9, \n3,5,b\n4,4,c\n8,1,NA\n5,7,c\n"
    arguments = ["fit", "f", "y ~ x", "--cluster", "g", "--json"]
    assert "--missing drop" in run(*arguments, status=1, f=text)
    result = json.loads(run(*arguments, "--missing", "drop"))
    expected = plr.ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).clustered(list("aabcc"))
    assert result["terms"] == expected.term_records()
    assert result["model"]["dropped_rows"] == 2


def test_no_output_overwrites_an_input(run, tmp_path):
    files = {"a.svg": BASE}
    assert "overwrite" in run(
        "fit", "a.svg", "y ~ x", "--plot", "./a.svg", status=1, **files
    )
    file = tmp_path / "a.svg"
    with open(file, "a") as output:
        command = [*COMMAND, "predict", file, "y ~ x", file]
        done = subprocess.run(command, cwd=ROOT, stdout=output, stderr=subprocess.PIPE)
    assert b"overwrite" in done.stderr and file.read_text() == BASE


def test_a_failed_write_leaves_the_old_file(run, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in run("bundle", "a.pyz", status=1, **{"a.pyz": "old"})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
@pytest.mark.parametrize("redirect", [">/dev/full", ">&-"])
@pytest.mark.parametrize("words", ["sample cars", "fit sample:cars speed~1", "--help"])
def test_a_full_or_closed_output_gives_one_message(words, redirect):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *COMMAND, *words.split()]
    done = subprocess.run(command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "cannot write the output" in done.stderr


def test_a_bundled_package_works_under_its_name_alone(run, tmp_path):
    name = "addon.vendor.linreg"
    for _ in range(2):  # it may replace itself
        run("bundle", "addon/vendor/linreg", "--package", name)
    (tmp_path / "pylinreg.py").write_text("raise SystemExit('another copy')")

    def python(*arguments):
        return subprocess.check_output([sys.executable, "-S", *arguments], text=True)

    fit = ["fit", "sample:houses", "price ~ area + town"]
    assert python("-m", name, *fit) == f"{houses()}\n"
    assert python("-m", name, "doctest", "book", "reader").endswith(" 0 failed\n")
    python("-c", f"import {name} as plr; plr.plots, plr.explain, plr.lm")
    python("-m", name, "bundle", "book.py")
    python("-m", name, "bundle", "again.pyz")
    assert python("again.pyz", *fit) == f"{houses()}\n"


def test_bundle_overwrites_only_its_own_files(run, tmp_path):
    arguments = ["bundle", "lib", "--package", "lib"]
    run(*arguments)
    for path in ("lib/notes.txt", "lib/book/line.py"):
        assert path in run(*arguments, status=1, **{path: "mine"}).replace("\\\\", "/")
        assert (tmp_path / path).read_text() == "mine"
        (tmp_path / path).unlink()
    assert "not ours" in run("bundle", "a.py", status=1, **{"a.py": "mine"})
    assert run("bundle", "b.py") == run("bundle", "b.py") == ""
    assert "cannot write" in run("bundle", "f", "--package", "f", status=1, f="mine")
    assert "cannot be imported" in run("bundle", "g", "--package", "a-b.g", status=1)


def test_a_folder_merely_copied_says_what_to_do(tmp_path):
    shutil.copytree(ROOT / "pylinreg", tmp_path / "addon/pylinreg")
    command = [sys.executable, "-S", "-c", "import addon.pylinreg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "bundle FOLDER --package addon.pylinreg" in done.stderr


def test_questions_print_what_the_functions_do(run):
    arguments = ["fit", "sample:houses", "price ~ area + town", "--level", "0.9"]
    arguments += ["--test", "area = 2000", "--estimate", "10 * area"]
    arguments += ["--means", "town", "--pairwise", "town", "--explain"]
    fit = houses().at_level(0.9)
    test = plr.linear_hypothesis(fit, "area = 2000")
    estimate = plr.estimate(fit, "10 * area", level=0.9)
    means, pairs = (f(fit, "town", level=0.9) for f in (plr.means, plr.pairwise))
    parts = [fit, test, estimate, means, pairs, plr.explain(fit)]
    assert run(*arguments) == "\n\n".join(map(str, parts)) + "\n"
    result = json.loads(run(*arguments, "--json"))
    assert result["tests"] == [test.record()]
    assert result["estimates"] == [estimate.record()]
    assert (result["means"], result["pairwise"]) == (means.records(), pairs.records())


def test_inverse_prediction(run):
    arguments = ["fit", "sample:cars", "distance ~ speed", "--inverse", "40"]
    ((x, low, high),) = plr.lm(arguments[2], plr.datasets.cars()).inverse_predict([40])
    assert json.loads(run(*arguments, "--json"))["inverse"] == [
        {"y": 40, "x": x, "low": low, "high": high}
    ]
    assert "Inverse prediction" in run(*arguments)


def test_several_formulas_go_side_by_side(run):
    formulas = ["price ~ area", "price ~ area + town"]
    arguments = ["fit", "sample:houses", *formulas, "--robust"]
    table = plr.side_by_side(*(houses(formula).robust() for formula in formulas))
    assert run(*arguments) == f"{table}\n"
    assert [m["formula"] for m in json.loads(run(*arguments, "--json"))] == formulas
    assert "one model" in run(*arguments, "--anova", "2", status=1)


def test_diagnostics_name_the_row_and_the_flag_that_leaves_it_out(run):
    text = (
        "who,x,y\n"
        + "".join(f"p{i},{i},{i + i % 3}\n" for i in range(12))
        + "$odd,30,0\n"
    )
    arguments = ["fit", "f", "y ~ x", "--labels", "who"]
    lines = run(*arguments, "--diagnostics", f=text).splitlines()
    advice = next(line for line in lines if "--where" in line)
    flags = shlex.split(advice)
    assert '"' not in advice  # between which a shell would expand the $
    assert "12 rows" in run(*arguments, *flags)


def test_a_mark_for_missing_values_is_suggested_and_works(run):
    cars = "mpg,hp\n18,130\n25,?\n24,95\n30,70\n15,160\n"
    assert '--na "?"' in run("fit", "f", "mpg ~ hp", status=1, f=cars)
    text = run("fit", "f", "mpg ~ hp", "--na", "?", "--missing", "drop", "--json")
    estimates = [term["estimate"] for term in json.loads(text)["terms"]]
    assert estimates == pytest.approx([40.6626506, -0.16626506])


@pytest.mark.parametrize("cells", [4, 50_000])
@pytest.mark.parametrize(
    ("formula", "text", "expected"),
    [
        (
            "y ~ C(g)",
            "g,y 4,10 4,12 5,15 5,17 6,20 6,24 auto,30 auto,34",
            [11, 5, 11, 21],
        ),
        (
            "y ~ g",
            "g,y 1Fam,100 1Fam,120 1Fam,130 1Fam,110 Duplex,80 Duplex,90",
            [115, -30],
        ),
        ("y ~ 0 + b", "b,y FALSE,9 FALSE,11 TRUE,19 TRUE,21", [10, 20]),
        ("b ~ x", "x,b 0,False 0,True 1,True 1,True", [0.5, 0.5]),
    ],
)
def test_labels_and_truths_in_any_chunks(
    run, monkeypatch, cells, formula, text, expected
):
    monkeypatch.setattr(reader, "CHUNK_CELLS", cells)
    result = json.loads(run("fit", "f", formula, "--json", f=text.replace(" ", "\n")))
    assert [term["estimate"] for term in result["terms"]] == expected
    assert len(records(run("predict", "f", formula, "f"))) == text.count(" ")


def test_codes_that_are_one_number_are_not_merged(run):
    text = "v,x,y\n1.1,1,1\n1.1,2,2\n1.10,1,4\n1.10,3,6\n2.0,1,9\n2.0,2,8\n"
    for model in (["y ~ C(v)"], ["y ~ x | v"], ["y ~ x", "--cluster", "v"]):
        assert '--text "v"' in run("fit", "f", *model, status=1, f=text)
    assert "3 levels of v" in run("fit", "f", "y ~ x | v", "--text", "v")


def test_means_hold_a_transformed_number(run):
    formula = "price ~ log(area) + town"
    expected = plr.means(plr.lm(formula, HOUSES), "town")
    assert str(expected) in run("fit", "sample:houses", formula, "--means", "town")


def test_a_prediction_that_is_not_settled_names_its_line(run):
    files = {"f": "x,s,y\n1,2,1\n2,4,3\n3,6,4\n", "new": "x,s\n1,2\n,2\n1,5\n"}
    flags = "--collinear", "drop", "--missing", "drop"
    assert "line 4" in run("predict", "f", "y~x+s", "new", *flags, status=1, **files)
