"""Pyodide, the Python that runs in the browser, copied from its npm package."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from handout.course import write

VERSION = "314.0.8"
FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
    "package.json",
]
NOTICE = """These files are Pyodide's, unchanged, under the Mozilla Public License 2.0.
Its source and its licence are at https://github.com/pyodide/pyodide.
"""


def copy(package, out):
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(package or fetch(scratch))
        for name in FILES:
            if not (package / name).is_file():
                raise OSError(
                    f"{package} has no {name}; give Pyodide {VERSION} from npm"
                )
        write(out / "NOTICE.txt", NOTICE)
        for name in FILES:
            shutil.copyfile(package / name, out / name)


def fetch(scratch):
    advice = "give --pyodide FOLDER, or build with --only folder --only notebooks"
    if not (npm := shutil.which("npm")):
        raise OSError(f"the site needs npm, to fetch Pyodide; install it, or {advice}")
    quiet = ["--loglevel=error", "--no-audit", "--no-fund", "--ignore-scripts"]
    command = [npm, "install", *quiet, "--prefix", scratch, f"pyodide@{VERSION}"]
    if subprocess.call(command, stdout=subprocess.DEVNULL):
        raise OSError(f"npm could not fetch Pyodide; {advice}")
    return Path(scratch, "node_modules", "pyodide")
