"""What the handout's tests share. They skip without their tools, unless told not to."""

import doctest
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
LESSONS = sorted(path.stem for path in (DOCS / "lessons").glob("*.md"))
BUILDERS = ("markdown_it", "nbformat", "pygments")


def need(*modules, **programs):
    absent = [name for name in modules if not find_spec(name)]
    absent += [name for name, path in programs.items() if not path]
    if absent and os.environ.get("REQUIRE_TOOLS"):
        pytest.fail(f"missing: {absent}")
    if absent:
        pytest.skip(f"missing: {absent}", allow_module_level=True)


def make_handout(*arguments):
    command = [sys.executable, DOCS / "make_handout.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def built(out, part, *options):
    done = make_handout(out, "--only", part, *options)
    assert done.returncode == 0, done.stderr
    return out / part


def prints(shown, got):
    """Whether this is what a lesson shows, but for `...` and the breaking of lines."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, got, flags)


def dead_links(folder):
    """The links of pages and notebooks that lead nowhere, or out of the folder."""
    for page in folder.rglob("*"):
        if page.suffix in (".html", ".md", ".ipynb"):
            pattern = (
                r'(?:href|src)="(.*?)"' if page.suffix == ".html" else r"\w\]\((\S+?)\)"
            )
            for link in re.findall(pattern, page.read_text("utf-8")):
                target = (page.parent / link).resolve()
                inside = target.is_file() and folder.resolve() in target.parents
                if not inside and not link.startswith(("#", "data:")):
                    yield page.name, link
