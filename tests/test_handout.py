"""The handout's offline folder and its notebooks, used as a student would."""

import os
import subprocess
import sys

import pytest
from course.tools import (
    BUILDERS,
    DOCS,
    LESSONS,
    built,
    dead_links,
    make_handout,
    need,
    prints,
)

need(*BUILDERS, "nbclient", "ipykernel")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return built(tmp_path_factory.mktemp("handout"), "folder")


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    return built(tmp_path_factory.mktemp("handout"), "notebooks")


def bare_python(*arguments, cwd):
    command = [sys.executable, "-S", "-E", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_the_folder_works_on_a_bare_python(folder):
    done = bare_python("-m", "doctest", f"lessons/{LESSONS[4]}.md", cwd=folder)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    done = bare_python("check.py", ".", cwd=folder)
    assert done.returncode == 1
    assert done.stdout.count(": not started\n") == 3 * len(LESSONS)
    assert done.stdout.endswith(f"0 of {len(LESSONS)} files are all right\n")


def test_solutions_come_only_on_request(folder, notebooks, tmp_path):
    line = "total += left * right"
    assert line in (DOCS / "solutions" / "lesson01.py").read_text("utf-8")
    for path in (*folder.rglob("*.*"), *notebooks.rglob("*.*")):
        assert line.encode() not in path.read_bytes(), path
    full = built(tmp_path, "folder", "--solutions")
    assert bare_python("check.py", "solutions/lesson05.py", cwd=full).returncode == 0
    assert not list(dead_links(full))


def test_links_lead_somewhere(folder, notebooks):
    assert not [*dead_links(folder), *dead_links(notebooks)]


def test_a_failed_build_leaves_nothing_and_harms_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("work")
    done = make_handout(tmp_path)
    assert done.returncode and "is in use" in done.stderr
    done = make_handout(tmp_path / "new", "--pyodide", tmp_path)
    assert done.returncode and "has no pyodide.mjs" in done.stderr
    assert os.listdir(tmp_path) == ["mine.py"]


def shown(cell):
    """A cell's output as text, as Python's prompt would give it."""
    outputs = cell.get("outputs", [])
    return "".join(o.get("text") or o.data["text/plain"] + "\n" for o in outputs)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_notebook_runs_and_can_be_marked(notebooks, lesson, tmp_path, monkeypatch):
    import nbclient
    import nbformat
    from handout.course import read_functions

    notebook = nbformat.read(notebooks / f"{lesson}.ipynb", as_version=4)
    # The student does the first exercise, and leaves the other two.
    _, solutions = read_functions(DOCS / "solutions" / f"lesson{lesson[:2]}.py")
    name, solution = next(iter(solutions.items()))
    [answer] = [c for c in notebook.cells if c.source.startswith(f"def {name}(")]
    answer.source = solution
    promised = list(map(shown, notebook.cells))

    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    nbclient.execute(notebook, cwd=str(notebooks), timeout=120)
    results = list(map(shown, notebook.cells))
    for expected, got in zip(promised, results):
        assert not expected or prints(expected, got)
    assert f"{name}: right\n" in results
    assert "".join(results).count(": not started\n") == 2
    for cell, result in zip(notebook.cells, results):
        assert (
            not result.startswith("<Figure") or "image/svg+xml" in cell.outputs[0].data
        )

    nbformat.write(notebook, tmp_path / "ada.ipynb")
    done = bare_python(notebooks / "check.py", "ada.ipynb", cwd=tmp_path)
    assert done.stdout.startswith(f"ada.ipynb: 1 of 3 right\n  {name}: right\n")
