"""The `doctest` command: run the examples in the source."""

from __future__ import annotations

import doctest
import pkgutil
from collections.abc import Sequence
from importlib import import_module

import pylinreg as plr
from pylinreg.support.errors import InputError
from pylinreg.support.values import listing


def modules(chapter: str = "") -> list[str]:
    """The modules of a part or a chapter, named with dots or slashes; or all."""
    root = plr.__name__
    names = [root, *(m.name for m in pkgutil.walk_packages(plr.__path__, f"{root}."))]
    paths = {name: f".pylinreg{name[len(root) :]}." for name in names}
    words = chapter.removesuffix(".py").replace("\\", ".").replace("/", ".").strip(".")
    chosen = [name for name in names if not words or f".{words}." in paths[name]]
    if not chosen:
        book = (name.rpartition(".")[2] for name in modules("book")[1:])
        known = listing(["book", *book], "or", most=40)
        raise InputError(f"there is no chapter {chapter!r}; try {known}")
    return chosen


def run_examples(chapters: Sequence[str]) -> bool:
    """Run the doctests, print the counts, and say whether some ran and all passed."""
    names = dict.fromkeys(name for c in chapters or [""] for name in modules(c))
    runner, finder = doctest.DocTestRunner(verbose=False), doctest.DocTestFinder()
    tests = (test for name in names for test in finder.find(import_module(name)))
    results = list(map(runner.run, tests))
    failed, tried = sum(r.failed for r in results), sum(r.attempted for r in results)
    print(f"{tried - failed} passed, {failed} failed")
    return tried > 0 and not failed
