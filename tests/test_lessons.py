"""The course holds together. The lessons and solutions run as doctests of their own."""

import ast
import doctest
import re
import shutil
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

import pylinreg as plr

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
LESSONS = sorted((DOCS / "lessons").glob("*.md"))
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def starter(lesson):
    return DOCS / "exercises" / f"lesson{lesson.name[:2]}.py"


def solution(lesson):
    return DOCS / "solutions" / starter(lesson).name


def links(lesson, mark=""):
    """The files that a lesson links to, or with the mark "!", those that it shows."""
    targets = re.findall(mark + r"\[[^]]+\]\(([^)]+)\)", lesson.read_text("utf-8"))
    return [(lesson.parent / target).resolve() for target in targets]


def nodes(path, *kinds):
    body = ast.parse(path.read_text("utf-8")).body
    return [node for node in body if isinstance(node, kinds)]


def loaded(path):
    spec = spec_from_file_location(path.stem, path)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def tasks(path):
    """Each function's name, arguments and docstring, which holds its examples."""
    return [
        (node.name, ast.dump(node.args), ast.get_docstring(node))
        for node in nodes(path, ast.FunctionDef)
    ]


def test_twelve_lessons_each_have_a_starter_and_a_solution():
    assert [int(lesson.name[:2]) for lesson in LESSONS] == list(range(1, 13))
    for file_of in (starter, solution):
        expected = list(map(file_of, LESSONS))
        assert sorted(expected[0].parent.glob("*.py")) == expected


def test_each_lesson_leads_to_the_next():
    for lesson, following in zip(LESSONS, LESSONS[1:]):
        assert links(lesson)[-1] == following


@each_lesson
def test_a_lesson_has_all_its_parts(lesson):
    text = lesson.read_text("utf-8")
    assert re.match(r"# .+\n\n\*\*.+\?\*\*\n", text), "it opens with a question"
    assert doctest.DocTestParser().get_examples(text)
    assert "\n## A way to go wrong\n" in text
    assert {path.parent for path in links(lesson, "!")} == {DOCS / "figures"}
    reading = text.partition("\n## Reading the output\n")[2].partition("\n## ")[0]
    assert ">>> " in reading and reading.count("<summary>Answer</summary>") in (1, 2)
    sources = {
        path.parent for path in links(lesson) if ROOT / "pylinreg" in path.parents
    }
    assert sources == {ROOT / "pylinreg" / "book"}
    assert {starter(lesson), solution(lesson)} <= set(links(lesson))
    assert [path for path in links(lesson) if not path.is_file()] == []


@each_lesson
def test_a_figure_is_what_the_example_above_it_draws(lesson):
    parts, names = doctest.DocTestParser().parse(lesson.read_text("utf-8")), {}
    drawn = [k for k, p in enumerate(parts) if "<Figure" in getattr(p, "want", "")]
    for k in range(1, max(drawn, default=0) + 1, 2):
        if k in drawn:
            file = re.match(r"\s*```\s*!\[.*\]\((.*)\)", parts[k + 1])[1]
            saved = (lesson.parent / file).read_text("utf-8")
            assert (eval(parts[k].source, names).svg == saved) is True, file
        else:
            exec(parts[k].source, names)


@each_lesson
def test_a_lesson_ends_with_the_exercises_of_its_starter(lesson):
    _, ending = lesson.read_text("utf-8").split("\n## Exercises\n")
    listed = re.findall(r"^\d\. `(\w+)`", ending, re.MULTILINE)
    assert len(listed) in (2, 3)
    assert listed == [name for name, _, _ in tasks(starter(lesson))]


@each_lesson
def test_only_public_names_are_used(lesson):
    for path in (lesson, solution(lesson)):
        text = path.read_text("utf-8")
        assert set(re.findall(r"\bplr\.(\w+)", text)) <= set(plr.__all__)
        assert not re.search(r"from pylinreg|[\w)\]]\._", text)


@each_lesson
def test_a_starter_has_exactly_the_examples_and_imports_of_its_solution(lesson):
    assert tasks(starter(lesson)) == tasks(solution(lesson))
    blank, worked = (
        list(map(ast.dump, nodes(path, ast.Import, ast.ImportFrom)))
        for path in (starter(lesson), solution(lesson))
    )
    assert blank == worked


@each_lesson
def test_each_exercise_fails_until_it_is_filled_in(lesson):
    blank, worked = (loaded(f(lesson)) for f in (starter, solution))
    for name, _, text in tasks(starter(lesson)):
        for function, passes in [(blank[name], False), (worked[name], True)]:
            names, report = {**blank, name: function}, []
            test = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
            result = doctest.DocTestRunner(verbose=False).run(test, out=report.append)
            assert result.attempted and (not result.failed) == passes, name
            assert ("NotImplementedError" in "".join(report)) != passes


@pytest.mark.parametrize("file_of, status", [(starter, 1), (solution, 0)])
def test_a_student_checks_a_copy_with_one_command(file_of, status, tmp_path):
    copy = shutil.copy(file_of(LESSONS[4]), tmp_path)  # one that imports pylinreg
    command = [sys.executable, "-m", "doctest", copy]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    assert (done.returncode, bool(done.stdout), done.stderr) == (status, status, b"")
