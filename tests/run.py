"""Run the tests, given only Python and pip. Any arguments go to tox.

Everything is installed under .venv, in a folder for this version of Python.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

if __name__ == "__main__":
    root = Path(__file__).resolve().parent.parent
    home = root / ".venv" / sys.implementation.cache_tag
    python = str(home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    if not os.path.exists(python):
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    subprocess.check_call([python, "-m", "pip", "install", "--quiet", "tox>=4"])
    tox = [python, "-m", "tox", "--workdir", str(home / "tox"), *sys.argv[1:]]
    sys.exit(subprocess.call(tox, cwd=root))
