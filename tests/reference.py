"""Right answers from the definitions, in mpmath, sharing no code with pylinreg."""

import math
import random
import sys
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

mp = mpmath.mp.clone()
mp.dps = 200

ROOT = Path(__file__).resolve().parent.parent
BASE_X, BASE_Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public reference data {name} is not beside this checkout")
    return path


def ng(name):
    lines = shared(f"ng/{name}.txt").read_text().split()
    rows = [[float(cell) for cell in line.split(",")] for line in lines]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def functions_run_by(action):
    """The file and the name of each function of ours that an action calls."""
    seen = set()

    def note(frame, event, _):
        path = Path(frame.f_code.co_filename)
        if event == "call" and ROOT / "pylinreg" in path.parents:
            seen.add((f"{path.parent.name}/{path.stem}", frame.f_code.co_name))

    action()  # once to import what it needs
    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(None)
    return seen


def big(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def within_an_ulp(got, want):
    if abs(want) < mp.mpf("1e-120"):
        return got == 0
    return abs(big(got) - want) <= math.ulp(float(want))


def close(got, want, rel=1e-10, floor=0.0):
    """Assert that numbers, or nested sequences of them, agree."""
    if hasattr(want, "__iter__"):
        got, want = list(got), list(want)
        assert len(got) == len(want)
        for a, b in zip(got, want):
            close(a, b, rel, floor)
    else:
        assert abs(got - float(want)) <= rel * abs(float(want)) + floor, (got, want)


def t_tail(t, df):
    """Both tails of Student's t."""
    return mp.betainc(mp.mpf(df) / 2, 0.5, 0, df / (df + t * t), regularized=True)


def f_tail(f, df1, df2):
    x = df2 / (df2 + df1 * f)
    return mp.betainc(mp.mpf(df2) / 2, mp.mpf(df1) / 2, 0, x, regularized=True)


def t_reach(level, df):
    tail = 1 - mp.mpf(level)
    return mp.findroot(lambda t: t_tail(t, df) - tail, (2, 2.2), tol=1e-60)


class Reference:
    """Weighted least squares, the slow and obvious way."""

    def __init__(self, X, y, weights=None, intercept=True):
        self.rows = [self.row(x, intercept) for x in X]
        self.y = [big(v) for v in y]
        self.w = [big(v) for v in weights or [1] * len(y)]
        self.n, self.p = len(y), len(self.rows[0])
        self.df = self.n - self.p
        self.bread = self.outer(self.w) ** -1
        moment = self.total([x * (w * v) for x, w, v in zip(self.rows, self.w, self.y)])
        self.b = self.bread * moment
        self.fitted = [mp.fdot(x, self.b) for x in self.rows]
        self.e = [v - f for v, f in zip(self.y, self.fitted)]
        self.sse = mp.fsum(w * e * e for w, e in zip(self.w, self.e))
        mean = mp.fdot(self.w, self.y) / mp.fsum(self.w) * intercept
        self.tss = mp.fsum(w * (v - mean) ** 2 for w, v in zip(self.w, self.y))
        self.variance = self.sse / (self.df or mp.nan)
        self.V = self.bread * self.variance
        self.df_model = self.p - intercept

    @staticmethod
    def row(x, intercept=True):
        x = x if hasattr(x, "__iter__") else [x]
        return mp.matrix([1] * intercept + [big(v) for v in x])

    @staticmethod
    def total(parts):
        return sum(parts[1:], parts[0])

    def outer(self, factors):
        return self.total([x * x.T * f for x, f in zip(self.rows, factors)])

    def errors(self, V=None):
        V = self.V if V is None else V
        return [mp.sqrt(V[j, j]) for j in range(self.p)]

    def leverage(self):
        return [w * (x.T * self.bread * x)[0] for x, w in zip(self.rows, self.w)]

    def wald(self, R, r=None, V=None):
        R, V = mp.matrix(R), self.V if V is None else V
        gap = R * self.b - mp.matrix(r or [0] * R.rows)
        return (gap.T * (R * V * R.T) ** -1 * gap)[0] / R.rows

    def sandwich(self, kernel, factor=1):
        """kernel(i, j) weighs the product of the scores of rows i and j."""
        scores = [x * (w * e) for x, w, e in zip(self.rows, self.w, self.e)]
        pairs = [(i, j) for i in range(self.n) for j in range(self.n) if kernel(i, j)]
        filling = self.total([scores[i] * scores[j].T * kernel(i, j) for i, j in pairs])
        return self.bread * filling * self.bread * factor


def problem(kind, seed=0, n=14):
    """Synthetic X, y and weights, most of them badly conditioned."""
    draw = random.Random(seed)
    u = [draw.uniform(0, 10) for _ in range(n)]
    v = [draw.gauss(0, 1) for _ in range(n)]
    y = [1 + a - 2 * b + draw.gauss(0, 1 + a / 4) for a, b in zip(u, v)]
    X = {
        "plain": list(zip(u, v)),
        "weighted": list(zip(u, v)),
        "offset": [(a + 1e12, b) for a, b in zip(u, v)],
        "scales": [(a * 1e40, b * 1e-40) for a, b in zip(u, v)],
        "years": [[(2005 + i) ** k for k in (1, 2, 3, 4)] for i in range(n)],
        "twins": [(a, a + 1e-11 * b, a * a) for a, b in zip(u, v)],
        "hilbert": [[Fraction(1, i + j + 2) for j in range(9)] for i in range(n)],
        "seconds": [[(1_700_000_000 + i) ** k for k in range(1, 7)] for i in range(n)],
    }[kind]
    return X, y, [draw.uniform(0.1, 5) for _ in y] if kind == "weighted" else None
