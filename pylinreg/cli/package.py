"""Commands that work on the package itself: running its examples, and bundling it."""

from __future__ import annotations

import doctest
import marshal
import pkgutil
from collections.abc import Sequence
from importlib import import_module
from importlib.util import MAGIC_NUMBER, source_hash
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pylinreg
from pylinreg.support.errors import InputError
from pylinreg.support.values import listing


def modules(chapter: str = "") -> list[str]:
    """The modules of a part or a chapter, named with dots or slashes; or all of them.

    >>> modules("book/vector.py"), modules("vector") == modules("book.vector")
    (['pylinreg.book.vector'], True)
    """
    found = pkgutil.walk_packages(pylinreg.__path__, "pylinreg.")
    names = ["pylinreg", *(module.name for module in found)]
    words = chapter.removesuffix(".py").replace("\\", ".").replace("/", ".").strip(".")
    chosen = [name for name in names if f".{words or 'pylinreg'}." in f".{name}."]
    if not chosen:
        parts = (name.split(".")[1] for name in names[1:] if "__" not in name)
        known = listing(dict.fromkeys(parts), "or")
        raise InputError(f"there is no chapter {chapter!r}; try {known}")
    return chosen


def run_examples(chapters: Sequence[str]) -> bool:
    """Run the doctests, print the counts, and say whether some ran and all passed.

    >>> run_examples(["line"])
    5 passed, 0 failed
    True
    """
    names = dict.fromkeys(name for c in chapters or [""] for name in modules(c))
    runner = doctest.DocTestRunner(verbose=False)
    failed = 0
    tried = 0
    for name in names:
        for test in doctest.DocTestFinder().find(import_module(name)):
            result = runner.run(test)
            failed = failed + result.failed
            tried = tried + result.attempted
    print(f"{tried - failed} passed, {failed} failed")
    return tried > 0 and not failed


def bundle(path: Any) -> None:
    """Write one zip file that Python can both run and import.

    It holds the source, and bytecode that lets this version of Python start faster.

    >>> from io import BytesIO
    >>> bundle(file := BytesIO())
    >>> "pylinreg/book/vector.py" in ZipFile(file).namelist()
    True
    """
    files = {"pylinreg/py.typed": b""}
    for module in map(import_module, modules()):
        stem = module.__name__.replace(".", "/")
        if hasattr(module, "__path__"):
            stem += "/__init__"
        source = pkgutil.get_data("pylinreg", f"{stem.partition('/')[2]}.py") or b""
        code = compile(source, f"{stem}.py", "exec", dont_inherit=True, optimize=0)
        checked_by_hash = (3).to_bytes(4, "little") + source_hash(source)  # PEP 552
        files[f"{stem}.py"] = source
        files[f"{stem}.pyc"] = MAGIC_NUMBER + checked_by_hash + marshal.dumps(code)
    files["__main__.py"] = files["pylinreg/__main__.py"]
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
