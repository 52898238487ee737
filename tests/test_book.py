"""The source as a book, and the package as something that runs anywhere."""

import ast
import graphlib
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module

import pytest
from reference import ROOT

import pylinreg as plr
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


def contents():
    """The parts and chapters, in the order in which help(pylinreg) lists them."""
    order, part = [], None
    for line in plr.__doc__.partition("can be skipped.")[2].splitlines():
        if words := [
            word.rstrip("*") for word in re.split(r"  +", line.strip()) if word
        ]:
            part = part if line[0] == " " else words.pop(0)
            order.append(f"{part}.{words[0]}" if len(words) == 2 else part)
    return order


def place(module):
    order = contents()
    return order.index(module if module in order else module.partition(".")[0])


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


def test_a_chapter_imports_only_from_those_before_it():
    graph = {}
    for module, tree in TREES.items():
        if not module.endswith("__"):
            ours = (name for name in imports(tree) if name.startswith("pylinreg."))
            graph[module] = {name.removeprefix("pylinreg.") for name in ours}
            assert all(place(name) <= place(module) for name in graph[module]), module
            assert module.startswith("cli.") or "pylinreg" not in imports(tree)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
    assert all(name in TREES or f"{name}.__init__" in TREES for name in contents())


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
    assert foreign == {("estimator", "sklearn.utils")}
    assert not {module.rpartition(".")[2] for module in TREES} & allowed


@pytest.mark.parametrize("module", TREES)
def test_every_public_function_and_class_has_an_example(module):
    assert ast.get_docstring(TREES[module])
    for node in TREES[module].body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name[0] != "_":
            assert ">>> " in (ast.get_docstring(node) or ""), node.name
    assert not {"eval", "exec"} & {
        getattr(node, "id", "") for node in ast.walk(TREES[module])
    }


def test_public_names_are_typed_and_documented():
    seen_by_editors = set(imports(TREES["__init__"]))
    for name in plr.__all__:
        value = getattr(plr, name)
        assert name in dir(plr) and re.search(rf"`{name}\b", read("docs/api.md")), name
        if name not in ("datasets", "plots"):
            assert any(
                getattr(import_module(m), name, None) is value
                for m in seen_by_editors - {"pylinreg"}
            )
    assert not hasattr(plr, "no_such_name")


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
