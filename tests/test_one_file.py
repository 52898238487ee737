"""The book as one plain file: on CPython, on MicroPython, and in single precision."""

import json
import math
import os
import random
import runpy
import shutil
import struct
import subprocess
import sys

import pytest
from reference import Reference, close, mp

from pylinreg.support.one_file import book_as_one_file

MICROPYTHON = os.environ.get("MICROPYTHON") or shutil.which("micropython")
PROGRAM = """
import json
from linreg import *
rows, y = json.load(open("data.json"))
found = {"line": fit_line([row[0] for row in rows], y)}
found["solve"] = solve([[0, 1], [4, 5]], [3, 19])
X, y = with_intercept(Matrix(rows)), Vector(y)
found["qr"] = w = solve_by_qr(X, y)
found["errors"] = errors_by_qr(X, y, w)
found["normal"] = least_squares(X, y)
found["likeliest"], sigmas = likeliest(X, y)
found["sigma"] = sigmas[0]
m = [x.mean() for x in X.columns[1:]]
s = [root_mean_square(deviations(x)) for x in X.columns[1:]]
zs = map(standardized, X.columns[1:], m, s)
Z, start = with_intercept(Matrix(zs).T), Vector([0] * 4)
falling = [0.05 / (1 + epoch) for epoch in range(40)]
for name, steps in [
    ("batch", batch_descent(Z, y, start, [0.5] * 60)),
    ("loops", batch_descent(Z, y, start, [0.5] * 60, loops_gradient)),
    ("stochastic", stochastic_descent(Z, y, start, falling)),
    ("minibatch", minibatch_descent(Z, y, start, [8 * r for r in falling], 10)),
]:
    found[name] = to_original(last(steps), m, s)
v = Vector([0, 1])
v += 1
v = 2 * v
found["algebra"] = (v - 1) @ Matrix([[1, 2], [3, 4]]).T
for name, action in [
    ("singular", lambda: solve([[1, 2], [2, 4]], [1, 2])),
    ("collinear", lambda: solve_by_qr([[1, 2], [2, 4], [3, 6]], [1, 2, 4])),
    ("short", lambda: fit_line([1, 2, 3], [1, 2])),
    ("perfect", lambda: likeliest(Matrix([[1], [1]]), Vector([2, 2]))),
    ("no noise", lambda: errors_by_qr([[1]], [1], [1])),
]:
    try:
        action()
    except ValueError as error:
        found[name] = type(error).__name__
print(json.dumps({k: list(v) if isinstance(v, tuple) else v for k, v in found.items()}))
"""


def readings(offset=0):
    """100 synthetic rows of 3 columns."""
    draw = random.Random(0)
    X = [[offset + draw.uniform(0, 10) for _ in range(3)] for _ in range(100)]
    return X, [1 + 2 * a - b + c / 2 + draw.gauss(0, 0.1) for a, b, c in X]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "linreg.py").write_text(book_as_one_file(), encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    "command", [[sys.executable, "-S", "-E"], [MICROPYTHON, "-X", "heapsize=256k"]]
)
def test_it_fits_on_its_own(folder, command):
    if not command[0]:
        pytest.skip("MicroPython is not installed")
    X, y = readings()
    (folder / "data.json").write_text(json.dumps([X, y]))
    (folder / "program.py").write_text(PROGRAM)
    found = json.loads(subprocess.check_output([*command, "program.py"], cwd=folder))
    ref = Reference(X, y)
    close(found["line"], Reference([row[0] for row in X], y).b, 1e-13)
    close([found["qr"], found["errors"]], [ref.b, ref.errors()], 1e-12)
    for name in ("normal", "likeliest", "batch", "loops"):
        close(found[name], ref.b, 1e-7)
    close(found["sigma"], mp.sqrt(ref.sse / 100), 1e-7)
    close([found["stochastic"], found["minibatch"]], [ref.b] * 2, 0.01)
    assert (found["solve"], found["algebra"]) == ([1, 3], [7, 15])
    assert found["singular"] == found["collinear"] == "SingularError"
    assert found["perfect"] == "ConvergenceError"
    assert found["short"] == found["no noise"] == "ShapeError"


def test_it_is_small_and_needs_only_math():
    source = book_as_one_file()
    assert len(source.encode()) < 30_000 and source.count("import ") == 1


class Single(float):
    """A float that is rounded to 24 bits after every operation, as on most boards."""

    def __new__(cls, value):
        return super().__new__(cls, struct.unpack("f", struct.pack("f", value))[0])

    def __neg__(self):
        return Single(-float(self))


def rounding(name):
    def method(self, other):
        result = getattr(float, name)(self, other)
        return result if result is NotImplemented else Single(result)

    return method


for verb in ("add", "sub", "mul", "truediv"):
    for name in (f"__{verb}__", f"__r{verb}__"):
        setattr(Single, name, rounding(name))


def slope_digits(folder, offset, single):
    """The correct digits of the worst slope by QR."""
    book = runpy.run_path(str(folder / "linreg.py"))["solve_by_qr"].__globals__
    X, y = readings(offset)
    kind = Single if single else float
    if single:
        book.update(sqrt=lambda x: Single(math.sqrt(x)), sum=plain_sum)
        book["Vector"].norm = lambda v: Single(math.sqrt(v @ v))
    rows = [[kind(1), *map(kind, row)] for row in X]
    w = book["solve_by_qr"](rows, list(map(kind, y)))
    truth = list(Reference(X, y).b)
    return min(-mp.log10(abs(float(a) / b - 1)) for a, b in zip(w[1:], truth[1:]))


def plain_sum(values):
    total = 0
    for value in values:
        total += value
    return total


@pytest.mark.parametrize(
    ("offset", "double", "single"), [(0, 15, 6), (1000, 14, 4), (100_000, 11, 2)]
)
def test_the_digits_that_the_docs_promise(folder, offset, double, single):
    assert slope_digits(folder, offset, False) >= double
    assert slope_digits(folder, offset, True) >= single
