"""Synthetic inputs, clocks and tables for the benchmarks."""

import gc
import random
import subprocess
import sys
import time
from functools import partial


def rows(n, p, seed=0):
    """Full-precision floats in mixed units, as lists, with noise that grows."""
    draw = random.Random(seed)
    units = [10 ** draw.uniform(-1, 3) for _ in range(p)]
    X = [[draw.gauss(1, 1) * unit for unit in units] for _ in range(n)]
    y = [
        sum(v / u for v, u in zip(row, units))
        + draw.gauss(0, 1.2 ** (row[0] / units[0]))
        for row in X
    ]
    return X, y


def write_csv(path, n, p):
    """A file with six significant digits, as spreadsheets hold them."""
    with open(path, "w") as file:
        print(*(f"x{j}" for j in range(1, p + 1)), "y", sep=",", file=file)
        for first in range(0, n, 10_000):
            for row, value in zip(*rows(min(10_000, n - first), p, seed=first)):
                print(*(f"{v:.6g}" for v in (*row, value)), sep=",", file=file)
    return str(path)


def best_times(*actions, budget=1.0):
    """Each action's shortest time. They take turns, so that a busy spell hits all."""
    times = [[] for _ in actions]
    while sum(map(sum, times)) < budget and len(times[0]) < 200:
        for action, record in zip(actions, times):
            gc.collect()
            start = time.perf_counter()
            action()
            record.append(time.perf_counter() - start)
    return list(map(min, times))


def processes(*commands, budget):
    """The best wall time, the peak megabytes and the output of each command."""
    runs = [
        partial(subprocess.run, c, capture_output=True, text=True, check=True)
        for c in commands
    ]
    times = best_times(*runs, budget=budget)
    return zip(times, map(peak_memory, commands), (run().stdout for run in runs))


def peak_memory(command):
    # A child's peak counts its parent's at the fork, so a small process starts it.
    meter = "import resource as r, subprocess as s, sys; "
    meter += "s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL); "
    meter += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", meter, *command]))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def agree(ours, theirs, digits=8):
    ours, theirs = list(ours), list(theirs)
    assert len(ours) == len(theirs)
    for a, b in zip(ours, theirs):
        assert abs(a - b) <= 10**-digits * abs(b), (a, b)


def seconds(t):
    if t < 1e-4:
        return f"{t * 1e6:.3g} µs"
    return f"{t * 1e3:.3g} ms" if t < 0.9995 else f"{t:.3g} s"


def ratio(ours, theirs):
    if ours <= theirs:
        return f"{theirs / ours:.1f}x faster"
    return f"{ours / theirs:.1f}x slower"


def header(*cells):
    print()
    line(*cells)
    line(*["---"] * len(cells))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
