"""The checker is fair to right answers, helpful on wrong ones, and hard to stop."""

import ast
import csv
import doctest
import json
import os
import subprocess
import sys
from functools import partial
from inspect import signature
from itertools import permutations
from operator import mul
from pathlib import Path

import pytest
from checker.judge import judge
from checker.lessons import EXERCISES, LESSON_OF, LESSONS
from checker.library import MOST_EVENTS, watching
from checker.marking import mark
from checker.submission import Submission
from checker.values import plain, same
from course.slips import SLIPS

import pylinreg as plr

DOCS = Path(__file__).resolve().parent.parent / "docs"
OTHER_STYLE = (Path(__file__).parent / "course" / "other_style.py").read_text("utf-8")
each_exercise = pytest.mark.parametrize("name", EXERCISES)


def source(lesson, folder="solutions"):
    return (DOCS / folder / f"lesson{lesson:02}.py").read_text("utf-8")


def loaded(text):
    submission = Submission([text])
    problems = map(submission.run, range(len(submission.statements)))
    assert not submission.problems + [p for p in problems if p]
    return submission


def changed(name, old, new):
    """A lesson's solutions, with a change in the code of one function."""
    text = source(LESSON_OF[name])
    node = next(n for n in ast.parse(text).body if getattr(n, "name", "") == name)
    lines = text.splitlines(keepends=True)
    body = slice(node.body[0].end_lineno, node.end_lineno)
    assert old in "".join(lines[body])
    lines[body] = ["".join(lines[body]).replace(old, new)]
    return "".join(lines)


def command(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, "-S", DOCS / "check.py", *arguments],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": "", **environment},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture
def marked(tmp_path):
    def marked(text, name="work.py", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return mark(path, **options)

    return marked


def statuses(marks):
    return [verdict.status for verdict in marks.verdicts]


@each_exercise
def test_a_solution_passes_in_two_styles(name):
    for text in (source(LESSON_OF[name]), OTHER_STYLE):
        for seed in range(2):
            assert str(loaded(text).verdict(name, seed)) == f"{name}: right"


@each_exercise
def test_an_untouched_exercise_is_not_started(name):
    verdict = loaded(source(LESSON_OF[name], "exercises")).verdict(name)
    assert str(verdict) == f"{name}: not started"


@each_exercise
def test_wrong_answers_fail_with_the_right_hint(name):
    assert len(SLIPS[name]) >= 2
    for old, new, hint in SLIPS[name]:
        text = changed(name, old, new) + "\nimport pylinreg as plr"
        verdict = loaded(text).verdict(name)
        assert verdict.status == "wrong" and hint in verdict.hint, (new, str(verdict))


@each_exercise
def test_the_inputs_tell_the_known_mistakes_apart(name):
    for hint, mistake in EXERCISES[name].mistakes.items():
        if not EXERCISES[name].exact:  # there the mistake is the right value, rounded
            assert judge(name, mistake)[1:3] == ("wrong", hint)


@each_exercise
def test_the_inputs_shown_are_those_in_the_docstring(name):
    names = vars(loaded(source(LESSON_OF[name])).module)
    function, calls = names[name], []

    def recorded(*arguments, **named):
        calls.append(signature(function).bind(*arguments, **named).args)
        return function(*arguments, **named)

    def values(arguments):
        return plain([[a(0), a(3)] if callable(a) else a for a in arguments])

    names = {**names, name: recorded}
    test = doctest.DocTestParser().get_doctest(function.__doc__, names, name, None, 0)
    assert not doctest.DocTestRunner().run(test).failed
    assert list(map(values, calls)) in (
        list(map(values, order(EXERCISES[name].examples())))
        for order in (list, reversed)
    )


def test_the_checker_knows_the_exercises_of_each_starter():
    assert len(LESSONS) == len(list((DOCS / "exercises").glob("*.py")))
    for number, exercises in LESSONS.items():
        body = ast.parse(source(number, "exercises")).body
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        assert [(f.name, [a.arg for a in f.args.args]) for f in functions] == [
            (e.name, list(signature(e.answer).parameters)) for e in exercises
        ]


def test_an_unknown_mistake_shows_the_smallest_input_that_fails():
    def dot(a, b):
        return sum(p * q for p, q in zip(a, b)) + (len(a) >= 3)

    verdict = judge("dot", dot)
    call, expected, got = verdict.detail.splitlines()
    a, b = (ast.literal_eval(k.value) for k in ast.parse(call).body[0].value.keywords)
    assert (verdict.hint, len(a)) == ("", 3)
    assert (expected, got) == (f"expected {dot(a, b) - 1}", f"got      {dot(a, b)}")


@pytest.mark.parametrize(
    "got",
    [None, "5", [5], {5}, float("nan"), float("inf"), 10**5000, 5.001, object()],
    ids=type,
)
def test_what_is_not_the_value_is_wrong(got):
    assert not same(plain(got), 5)
    assert judge("dot", lambda a, b: got).status == "wrong"


def test_arrays_are_containers_but_numpy_may_not_do_the_work():
    np = pytest.importorskip("numpy")
    assert judge("dot", lambda a, b: (np.array(a) * b).sum()).status == "right"
    powers = lambda x, k: np.array(x)[:, None] ** np.arange(1, k + 1)  # noqa: E731
    assert judge("powers", powers).status == "right"
    for name, function in [
        ("dot", lambda a, b: np.dot(a, b)),
        ("dot", lambda a, b: np.array(a).dot(b)),
        ("dot", lambda a, b: np.array(a) @ b),
        ("best_line", partial(np.polyfit, deg=1)),
    ]:
        assert "calls the library" in judge(name, function).hint


def test_any_way_to_fit_will_do_where_fitting_is_not_the_task():
    np = pytest.importorskip("numpy")

    def confounded_slope(x, z, b, c):
        return b + c * np.polyfit(x, z, 1)[0]

    def by_formula(x, z, b, c):
        return b + c * plr.lm("z ~ x", {"x": x, "z": z}).coefficients[1]

    def ridge_slope(x, y, penalty):
        return plr.fit_line(x, y)[1] * np.var(x) / (np.var(x) + penalty)

    assert judge("confounded_slope", confounded_slope).status == "right"
    assert judge("confounded_slope", by_formula).status == "right"
    assert judge("ridge_slope", ridge_slope).status == "right"


def test_a_long_loop_is_not_watched_to_its_end():
    with watching(EXERCISES["steps_needed"]):
        watcher = sys.getprofile()
        for k in range(MOST_EVENTS):
            abs(k)
        assert sys.getprofile() is not watcher


@pytest.mark.parametrize(
    "body, status",
    [
        ("return 53", "wrong"),
        ("import sys; return sys.float_info.mant_dig", "wrong"),
        ("return next(k for k in range(99) if 2.0**k + 1 == 2.0**k)", "right"),
        ("k = 0\n while 2.0**k + 1 != 2.0**k: k += 1\n return k", "right"),
    ],
)
def test_an_exercise_with_no_arguments_cannot_be_hard_coded(body, status):
    assert loaded(f"def bits_kept():\n {body}").verdict("bits_kept").status == status


@pytest.mark.parametrize(
    "text, hint",
    [
        ("def dot(a, b): return input()", "Do not call `input`"),
        ("def dot(a, b): raise SystemExit", "`exit` ends the whole program"),
        ("def dot(a, b): return dot(a, b)", "It calls itself"),
        ("def dot(a, b): return f'{a[0] * b[0]}'", "This is text"),
        ("def dot(a, b): return {a[0] * b[0]}", "A set has no order"),
        ("def dot(a): return 5", "Keep the arguments as given: dot(a, b)."),
        ("def dots(a, b): pass\ndef predict(X, w): pass", "Should dots be renamed?"),
    ],
)
def test_a_beginners_slip_gets_a_hint(marked, text, hint):
    assert hint in marked(text).verdicts[0].hint


def test_the_last_attempt_counts_even_if_an_earlier_one_cannot_be_read():
    broken = "def dot(a, b)\n    return 0\n"
    assert loaded(broken + source(1)).verdict("dot").status == "right"
    assert loaded(source(1) + broken).verdict("dot").status == "wrong"


def test_generated_shuffles_have_no_tie_for_rounding_to_break():
    for seed in range(40):
        for x, y in EXERCISES["shuffle_p_value"].generated(seed):
            x, y = ([int(4 * value) for value in column] for column in (x, y))
            sizes = [
                abs(len(x) * sum(map(mul, x, order)) - sum(x) * sum(y))
                for order in permutations(y)
            ]
            assert sizes.count(sizes[0]) == 1, seed


def test_an_import_brings_in_no_other_lesson():
    text = "from lesson01 import dot, predict\n" + source(2)
    assert Submission([text]).exercises() == [e.name for e in LESSONS[2]]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada L\n" + source(8),
        source(8) + "print(slope_error([1, 2, 3], [1, 2, 4])",
        source(8) + "if __name__ == '__main__':\n    print 'done'",
    ],
    ids=["above the imports", "after the last function", "in a block"],
)
def test_a_syntax_error_outside_the_exercises_costs_none(marked, text):
    marks = marked(text)
    assert marks.right == 3
    assert [p[:18] for p in marks.problems] == ["Python cannot read"]


def test_an_error_is_shown_with_its_line():
    verdict = loaded("def dot(a, b):\n    return a[99]").verdict("dot")
    assert verdict.detail.endswith("IndexError: list index out of range (line 2)")


def test_an_exercise_that_needs_another_says_so():
    text = changed("dot", "return total", "raise NotImplementedError")
    assert loaded(text).verdict("predict")[1:3] == (
        "not started",
        "It needs dot first.",
    )


def test_exercises_are_found_by_name_and_helpers_bring_in_no_other_lesson(marked):
    helper = "def dot(a, b): return sum(p * q for p, q in zip(a, b))\n"
    text = changed("slope_through_origin", "sum(xi * xi for xi in x)", "dot(x, x)")
    marks = marked(text + helper, "lesson09.py")
    assert [v.name for v in marks.verdicts] == [e.name for e in LESSONS[2]]
    assert marks.perfect
    assert statuses(marked(helper)) == ["right", "missing", "missing"]
    assert marked(OTHER_STYLE).right == len(EXERCISES)


def test_an_endless_loop_costs_one_exercise(marked):
    marks = marked(changed("steps_needed", "factor >= 1", "False"), seconds=1)
    assert statuses(marks) == ["right", "right", "too slow"]
    assert "never get nearer" in marks.verdicts[2].hint
    assert marks.verdicts[2].detail.startswith("steps_needed(rate=")


@pytest.mark.parametrize(
    "slip", ["import os; os._exit(0)", "raise SystemExit(0)", "input()", "return ("]
)
def test_a_crash_or_a_syntax_error_costs_one_exercise(marked, slip):
    marks = marked(changed("best_line", "return y_mean - slope * x_mean, slope", slip))
    assert statuses(marks) == ["wrong", "right", "right"]


@pytest.mark.parametrize(
    "line, problem",
    [
        ("while True: print('again')", "Line 1 ran past the time limit."),
        ("import os; os._exit(0)", "Line 1 made Python stop."),
        ("import no_such_module", "Line 1 failed: ModuleNotFoundError"),
        ("my name is Ada", "Python cannot read line 1"),
    ],
)
def test_a_fault_outside_the_exercises_is_reported_and_costs_none(
    marked, line, problem
):
    marks = marked(f"{line}\n{source(1)}", seconds=1)
    assert marks.right == 3 and not marks.perfect
    assert [p[: len(problem)] for p in marks.problems] == [problem]


def test_files_as_editors_save_them(marked):
    assert marked(source(2).replace("\n", "\r\n").encode("utf-8-sig")).perfect
    for encoding in ("utf-16", "cp1252"):
        marks = marked(source(2).encode(encoding, "replace"))
        assert "UTF-8" in marks.problems[0]


def test_a_notebook_is_marked_without_its_examples(marked):
    cells = [
        {"cell_type": "markdown", "source": "# A title"},
        {"cell_type": "code", "source": "1 / 0", "metadata": {"tags": ["course"]}},
        {"cell_type": "code", "source": "loss([1, 1])", "metadata": {}},
        {"cell_type": "code", "source": ["%time\n", source(3)], "metadata": {}},
    ]
    assert marked(json.dumps({"cells": cells}), "work.ipynb").perfect
    assert "cannot be read" in marked("{", "work.ipynb").problems[0]


def test_a_folder_is_marked_whatever_fails_and_text_stays_text(tmp_path):
    files = {
        "=1+1.py": source(1),
        "Łódź, b.py": changed("dot", "return total", r"raise OSError('\x1b[2J')"),
        "empty.py": "",
        "late/c.py": source(2, "exercises"),
        "late/d.py.txt": source(1),
        "late/e.zip": "",
        ".hidden/d.py": source(3),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    done = command(".", "--csv", "scores.csv", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.endswith("2 of 6 files are all right\n")
    assert "\x1b" not in done.stdout
    with open(tmp_path / "scores.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:4] == ["file", "right", "out_of", "dot"]
    assert [row[:4] for row in rows] == [
        ["'=1+1.py", "3", "3", "1"],
        ["empty.py", "0", "0", ""],
        ["Łódź, b.py", "0", "3", "0"],
        [os.path.join("late", "c.py"), "0", "3", ""],
        [os.path.join("late", "d.py.txt"), "3", "3", "1"],
        [os.path.join("late", "e.zip"), "0", "0", ""],
    ]
    assert (tmp_path / "scores.csv").read_bytes().startswith(b"\xef\xbb\xbffile,")
    assert "not marked" in rows[5][-1]
    assert "best_line: not started" in rows[3][-1]


def test_the_solutions_pass_from_any_folder_with_no_site_packages(tmp_path):
    done = command(DOCS / "solutions", "--seed", "7", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count(": right\n") == len(EXERCISES)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["nowhere.py"], "there is no file or folder"),
        (["empty"], "there is no .py or .ipynb file"),
        (["a.py", "--csv", "a.py"], "would overwrite"),
        (["a.py", "--csv", "no/s.csv"], "there is no folder"),
        (["a.py", "--csv", "empty"], "cannot write"),
        (["a.py", "--seconds", "nan"], "must be above 0"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.py").write_text("a = 1")
    done = command(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.py", "empty"]
    assert (tmp_path / "a.py").read_text() == "a = 1"
