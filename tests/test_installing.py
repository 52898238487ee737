"""The installing page's sensor calibration, run as it is printed."""

import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest
from reference import ROOT, Reference, close

from pylinreg.cli.main import main

MICROPYTHON = os.environ.get("MICROPYTHON") or shutil.which("micropython")
PAGE = (ROOT / "docs" / "installing.md").read_text(encoding="utf-8")
PROGRAM, SHOWN = re.search(
    r"(?s)```python\n(.*?)```\s*```text\n(.*?)```", PAGE
).groups()


@pytest.fixture
def folder(tmp_path):
    assert main(["bundle", str(tmp_path / "linreg.py")]) == 0
    (tmp_path / "sensor.py").write_text(PROGRAM, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    "command", [[sys.executable, "-S", "-E"], [MICROPYTHON, "-X", "heapsize=256k"]]
)
def test_the_calibration_prints_what_the_page_shows(folder, command):
    if not command[0]:
        pytest.skip("MicroPython is not installed")
    output = subprocess.check_output([*command, "sensor.py"], cwd=folder, text=True)
    assert output == SHOWN


def test_what_the_page_shows_is_right(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    found = runpy.run_path(str(folder / "sensor.py"))
    del sys.modules["linreg"]
    rows = [[g, c - 20] for g, c in zip(found["grams"], found["celsius"])]
    ref = Reference(rows, found["counts"])
    pairs = zip(ref.b, ref.errors())
    assert re.findall(r"(\S+) \+- (\S+)", SHOWN) == [
        (f"{float(w):.3f}", f"{float(error):.3f}") for w, error in pairs
    ]
    close(found["w"], ref.b, 1e-10)
