"""The `bundle` command: a zip file, a package of a new name, or the book alone."""

from __future__ import annotations

import marshal
import re
from collections.abc import Iterator
from hashlib import sha256
from importlib import resources
from importlib.util import MAGIC_NUMBER, source_hash
from io import BytesIO
from keyword import iskeyword
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pylinreg as plr
from pylinreg.support.errors import InputError
from pylinreg.support.one_file import book_as_one_file
from pylinreg.support.writing import write_whole

RECORD = "bundled.sha256"  # what we wrote in a folder, and so may replace


def bundle(target: str, package: str | None) -> None:
    """Write whichever bundle the target's name asks for."""
    if (package is None) != target.endswith((".pyz", ".zip", ".py")):
        raise InputError(
            "give a file name that ends in .pyz, .zip or .py, or a folder and --package"
        )
    try:
        if package is not None:
            _write_folder(Path(target), sources(package))
        elif target.endswith(".py"):
            _write_book(Path(target))
        else:
            write_whole(target, _archive())
    except OSError as error:
        raise InputError(f"cannot write {target!r}: {error.strerror}") from None


def _write_book(file: Path) -> None:
    source = book_as_one_file().encode()
    opening = source.partition(b" pylinreg")[0]
    if file.is_file() and not file.read_bytes().startswith(opening):
        raise InputError(f"{str(file)!r} is not ours to replace; give a new name")
    write_whole(file, source)


def sources(package: str) -> dict[str, bytes]:
    """Our files by path, changed to refer to the package by this name."""
    if not all(p.isidentifier() and not iskeyword(p) for p in package.split(".")):
        raise InputError(f"{package!r} cannot be imported; give a name such as a.b")
    files = dict(_walk(resources.files(plr.__name__), ""))
    old = re.escape(plr.__name__)
    parts = "|".join({path.partition("/")[0] for path in files if "/" in path})
    mention = re.compile(
        rf"(?<=from ){old}(?=[\w.]* import )"
        rf'|(?:(?<=_PACKAGE = ")|(?<=get_data\(")){old}(?=")'
        rf"|(?<=import ){old}(?= as |( *)$)|(?<![\w.]){old}(?=\.(?:(?:{parts})\b|{{))",
        re.MULTILINE,
    )

    def rename(match: re.Match[str]) -> str:
        return package if match[1] is None else f"{package} as {match[0]}"

    return {path: mention.sub(rename, text).encode() for path, text in files.items()}


def _walk(folder: Any, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith((".py", ".typed")):
            yield prefix + entry.name, entry.read_text(encoding="utf-8")


def _archive() -> bytes:
    """The source, and bytecode that lets this version of Python start faster."""
    files = {f"pylinreg/{path}": text for path, text in sources("pylinreg").items()}
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("__main__.py", files["pylinreg/__main__.py"])
        for path, source in files.items():
            archive.writestr(path, source)
            if path.endswith(".py"):
                code = compile(source, path, "exec", dont_inherit=True, optimize=0)
                check = (3).to_bytes(4, "little") + source_hash(source)  # PEP 552
                archive.writestr(path + "c", MAGIC_NUMBER + check + marshal.dumps(code))
    return content.getvalue()


def _entry(path: str, content: bytes) -> bytes:
    return f"{sha256(content).hexdigest()}  {path}".encode(errors="replace")


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Fill a new folder, or replace an earlier bundle that nobody has changed."""
    record = folder / RECORD
    ours = record.read_bytes().splitlines() if record.is_file() else []
    for file in folder.rglob("*"):
        path = file.relative_to(folder).as_posix()
        spare = file.is_dir() or file == record or file.match("__pycache__/*.pyc")
        if file.is_symlink() or not (spare or _entry(path, file.read_bytes()) in ours):
            raise InputError(
                f"{str(file)!r} is not as `bundle` wrote it, and would be lost; "
                "give a new or empty folder"
            )
    files[RECORD] = b"".join(_entry(*file) + b"\n" for file in files.items())
    folder.mkdir(parents=True, exist_ok=True)
    old = list(folder.iterdir())
    with TemporaryDirectory(dir=folder) as draft:  # nothing moves until all is written
        for path, content in files.items():
            Path(draft, "new", path).parent.mkdir(parents=True, exist_ok=True)
            Path(draft, "new", path).write_bytes(content)
        for entry in old:
            entry.rename(Path(draft, f"old {entry.name}"))
        for entry in list(Path(draft, "new").iterdir()):
            entry.rename(folder / entry.name)
