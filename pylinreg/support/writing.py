"""Writing a file whole or not at all."""

from __future__ import annotations

import os
from contextlib import suppress

from pylinreg.support.errors import InputError


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write a file, text as UTF-8. If that fails, any old file is left as it was."""
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f"give the name of a file to write, not {path!r}")
    name = os.fsdecode(path)
    try:
        data = content.encode() if isinstance(content, str) else content
        if os.path.exists(name) and not os.path.isfile(name):  # a pipe or a device
            with open(name, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(name), data)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {name!r}: {why}; save elsewhere") from error


def _replace(name: str, data: bytes) -> None:
    """Write a draft beside the file, and then give it the file's name in one step."""
    exists = os.path.exists(name)
    if exists and not os.access(name, os.W_OK):
        raise PermissionError("the file is read-only")
    draft = os.path.join(os.path.dirname(name), f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if exists:
                os.chmod(draft, os.stat(name).st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, name)
    finally:
        with suppress(OSError):
            os.remove(draft)
