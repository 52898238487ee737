"""The source as a book, and the package as something that runs anywhere."""

import ast
import graphlib
import inspect
import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from functools import partial

import pytest
from reference import BASE_X, BASE_Y, ROOT, functions_run_by

import pylinreg as plr
from pylinreg import book
from pylinreg.book import (
    descent,
    elimination,
    exact_sums,
    gradients,
    likelihood,
    line,
    losses,
    normal_equations,
)
from pylinreg.book import standard_errors as errors
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.cli.options import parser

TREES = {
    ".".join(path.relative_to(ROOT / "pylinreg").with_suffix("").parts): ast.parse(
        path.read_bytes()
    )
    for path in sorted((ROOT / "pylinreg").rglob("*.py"))
}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


CHAPTERS = re.findall(r"(?m)^    ([a-z_]+)  +[A-Za-z]", book.__doc__)
PUBLIC = {name: getattr(plr, name) for name in plr.__all__}
PUBLIC.update({name: getattr(plr.plots, name) for name in plr.plots.__all__})


def imports(tree):
    """Every module that is imported, inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports must be absolute"
            for alias in node.names:
                full = f"{node.module}.{alias.name}"
                yield full if full.removeprefix("pylinreg.") in TREES else node.module


def definitions(tree):
    return [n for n in tree.body if isinstance(n, (ast.FunctionDef, ast.ClassDef))]


def test_the_first_page_lists_every_chapter():
    files = {module[5:] for module in TREES if module.startswith("book.")}
    assert sorted(CHAPTERS) == sorted(files - {"__init__"})


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_stands_on_those_before_it(chapter):
    earlier = CHAPTERS[: CHAPTERS.index(chapter)]
    allowed = {f"pylinreg.book.{name}" for name in earlier}
    allowed |= {"pylinreg.support.errors", "math"}
    allowed |= {"__future__", "typing", "collections.abc"}  # for annotations
    tree = TREES[f"book.{chapter}"]
    assert set(imports(tree)) <= allowed
    for node in ast.walk(tree):  # what MicroPython lacks
        if isinstance(node, ast.ImportFrom) and node.module == "math":
            assert not {"hypot", "fsum", "log1p", "prod"} & {a.name for a in node.names}
        if isinstance(node, (ast.List, ast.Tuple)) and isinstance(node.ctx, ast.Load):
            assert not any(isinstance(part, ast.Starred) for part in node.elts)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_function_in_the_book_has_an_example(chapter):
    top = definitions(TREES[f"book.{chapter}"])
    methods = [m for n in top if isinstance(n, ast.ClassDef) for m in definitions(n)]
    for node in top + methods:
        if node.name[0] != "_":
            assert ">>> " in (ast.get_docstring(node) or ""), node.name


def test_no_two_chapters_use_one_name():
    names = [n.name for c in CHAPTERS for n in definitions(TREES[f"book.{c}"])]
    assert [name for name in names if names.count(name) > 1] == []


def test_on_fractions_the_core_gives_the_answers_found_on_paper():
    x, y = (Vector(map(Fraction, column)) for column in (BASE_X, BASE_Y))
    X, w = Matrix([x / x, x]).T, (Fraction(7, 5), 1)
    assert line.fit_line(x, y) == normal_equations.least_squares(X, y) == w
    sse, inverse = normal_equations.sse(X, y, Vector(w)), elimination.inverse(X.T @ X)
    factors = elimination.Elimination(X.T @ X)
    assert exact_sums.fit_from_sums(factors, X.T @ y, y @ y)[:2] == (w, sse)
    V = errors.covariance(inverse, errors.noise_variance(sse, 3))
    assert (sse, V[1, 1]) == (Fraction(16, 5), Fraction(8, 75))
    sst = errors.total_sum_of_squares(5, sum(y), y @ y)
    assert errors.r_squared(sse, sst) == Fraction(25, 33)
    assert errors.f_statistic(sst - sse, 1, sse / 3) == Fraction(75, 8)
    zero, rate = 0 * Vector(w), Fraction(1, 10)
    assert losses.mean_loss(X, y, zero) == 11
    found = [
        gradients.loops_gradient(X, y, zero),
        gradients.matrix_gradient(X, y, zero),
        gradients.sums_gradient(*gradients.mean_products(X.columns, y), zero),
        gradients.central_gradient(partial(losses.mean_loss, X, y), zero, zero + rate),
    ]
    assert found == [(Fraction(-22, 5), Fraction(-76, 5))] * 4
    step = (Fraction(11, 25), Fraction(38, 25))
    assert list(descent.batch_descent(X, y, zero, [rate])) == [step]
    assert list(descent.minibatch_descent(X, y, zero, [rate], 5)) == [step]
    steps = descent.stochastic_descent(X[:2], y[:2], zero, [rate])
    assert descent.last(steps) == (Fraction(27, 50), Fraction(22, 25))
    u, sigmas = normal_equations.residuals(X, y, Vector(w)) / Fraction(4, 5), 0 * y + 1
    assert likelihood.score_of_w(X, u, sigmas) == (0, 0)
    assert likelihood.score_of_g(X[:, :1], u) == (0,)


def test_a_textbook_descent_runs_the_textbook():
    options = {"rate": 0.01, "epochs": 3, "standardize": False, "gradient": "loops"}
    seen = functions_run_by(lambda: plr.batch_descent(BASE_X, BASE_Y, **options))
    assert {
        ("book/descent", "batch_descent"),
        ("book/gradients", "loops_gradient"),
    } < seen
    assert "book/eigenvalues" not in dict(seen)


def test_a_fit_runs_the_textbook():
    seen = functions_run_by(lambda: str(plr.ols(BASE_X, BASE_Y)))
    assert {"fit_from_sums", "reduce", "standard_errors", "t_value", "r_squared"} < {
        name for file, name in seen if file.startswith("book/")
    }


def test_no_modules_import_each_other():
    graph = {}
    for module, tree in TREES.items():
        top = ast.Module([n for n in tree.body if isinstance(n, ast.ImportFrom)], [])
        graph[module] = {name.removeprefix("pylinreg.") for name in imports(top)}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph)


@pytest.mark.parametrize("module", TREES)
def test_no_module_runs_text_or_reaches_into_anothers_private_names(module):
    nodes = list(ast.walk(TREES[module]))
    assert ast.get_docstring(TREES[module])
    assert not {"eval", "exec"} & {getattr(node, "id", "") for node in nodes}
    own = {"_replace", "_asdict", "_fields", "_make"}  # a named tuple's
    own |= {getattr(node, "name", "") for node in nodes if hasattr(node, "body")}
    own |= {node.target.id for node in nodes if is_field(node)}
    uses = [node for node in nodes if isinstance(node, ast.Attribute)]
    own |= {
        node.attr for node in uses if ast.unparse(node.value) in ("self", "super()")
    }
    names = {node.attr for node in uses} - own
    names |= {a.name for n in nodes if isinstance(n, ast.ImportFrom) for a in n.names}
    assert not {name for name in names if re.fullmatch(r"_[a-zA-Z]\w*", name)}


def is_field(node):
    return isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)


@pytest.mark.skipif(
    sys.version_info < (3, 10), reason="no list of the library's modules"
)
def test_only_the_standard_library_is_imported_and_none_of_its_names_is_taken():
    allowed = {"pylinreg", *sys.stdlib_module_names}
    foreign = {
        (module, name)
        for module, tree in TREES.items()
        for name in imports(tree)
        if name.partition(".")[0] not in allowed
    }
    assert not foreign
    assert not {module.rpartition(".")[2] for module in TREES} & allowed


def test_public_names_are_seen_by_editors_and_documented():
    seen_by_editors = set(imports(TREES["__init__"]))
    assert {f"pylinreg.{home}" for home in plr._EXPORTS} <= seen_by_editors
    pages = read("docs/api.md") + read("docs/plots.md")
    assert [name for name in PUBLIC if not re.search(rf"`{name}\b", pages)] == []
    assert set(plr.__all__) < set(dir(plr)) and not hasattr(plr, "no_such_name")


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_and_a_real_signature(name):
    value = PUBLIC[name]
    if inspect.ismodule(value):
        return
    assert ">>> " in value.__doc__
    functions = [value]
    if inspect.isclass(value):
        functions = [m for n, m in inspect.getmembers(value) if n[0] != "_"]
    for function in functions:
        if getattr(function, "__module__", "").startswith("pylinreg") and (
            inspect.isroutine(function) and callable(function)
        ):
            signature = inspect.signature(function)
            assert not re.search(r"\bAny\b", str(signature)), function
            if function.__name__ not in ("set_params", "copy_with"):  # take any field
                assert "**" not in str(signature), function


def test_every_flag_is_documented():
    commands = parser()._subparsers._group_actions[0].choices.values()
    flags = {
        flag for c in commands for flag in re.findall(r"--[a-z-]+", c.format_usage())
    }
    assert len(flags) > 20 and all(
        flag in read("docs/command-line.md") for flag in flags
    )


def test_importing_writes_nothing_and_starts_nothing():
    script = """
import os, sys
def audit(event, arguments):
    if event == "open":
        assert not arguments[2] & (os.O_WRONLY | os.O_RDWR), arguments
    assert not event.startswith(("socket", "subprocess", "_thread"))
    assert event not in ("os.fork", "os.mkdir")
sys.addaudithook(audit)
from pylinreg import *
assert lm("y ~ x", {"x": [1, 2, 3], "y": [2, 4, 5]}).summary()
print(*{"sklearn", "numpy", "threading", "subprocess", "socket"} & set(sys.modules))
"""
    assert not subprocess.check_output(
        [sys.executable, "-S", "-B", "-c", script], cwd=ROOT
    ).strip()


def test_the_bundle_is_importable_and_is_the_command_line(tmp_path):
    def python(*arguments):
        command = [sys.executable, "-S", "-E", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    from pylinreg.cli.main import main

    assert main(["bundle", str(tmp_path / "one.pyz")]) == 0
    assert python("one.pyz", "bundle", "two.pyz").returncode == 0
    assert (
        "3.93241" in python("two.pyz", "fit", "sample:cars", "distance ~ speed").stdout
    )
    assert python("two.pyz", "fit", "sample:cars", "~").returncode == 1
    script = "import sys; sys.path.insert(0, 'two.pyz'); "
    script += "import pylinreg; print(pylinreg.fit_line([0, 1], [1, 3]))"
    assert python("-c", script).stdout == "(1.0, 2.0)\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in read(p)], ids=lambda page: page.name
)
def test_commands_in_the_docs_print_what_they_show(page, tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    blocks = re.findall(r"(?s)```console\n(.*?)```", read(page))
    for example in re.split(r"(?m)^\$ ", "".join(blocks))[1:]:
        command, _, shown = example.partition("\n")
        command = re.sub(
            r"\bpython\b(?= (-m|pylinreg))", shlex.quote(sys.executable), command
        )
        output = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment, text=True
        )
        pattern = ".*".join(map(re.escape, shown.strip().split("...")))
        assert re.fullmatch(pattern, output.strip(), re.DOTALL), (command, output)
