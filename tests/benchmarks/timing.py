"""Synthetic inputs, clocks and tables for the benchmarks."""

import gc
import random
import subprocess
import sys
import time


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


def columns(X, y):
    """The rows as a table, and the formula that uses all of it."""
    table = {f"x{j}": list(column) for j, column in enumerate(zip(*X), 1)}
    return {**table, "y": y}, "y ~ " + " + ".join(table)


def write_csv(path, n, p):
    """A file with six significant digits, as spreadsheets hold them."""
    with open(path, "w") as file:
        print(*(f"x{j}" for j in range(1, p + 1)), "y", sep=",", file=file)
        for first in range(0, n, 10_000):
            for row, value in zip(*rows(min(10_000, n - first), p, seed=first)):
                print(*(f"{v:.6g}" for v in (*row, value)), sep=",", file=file)
    return str(path)


def best_times(*actions, budget):
    """Each action's shortest time. They take turns, so that a busy spell hits all."""
    times = [[] for _ in actions]
    while sum(map(sum, times)) < budget and len(times[0]) < 200:
        for action, record in zip(actions, times):
            gc.collect()
            start = time.process_time()
            action()
            record.append(time.process_time() - start)
    return list(map(min, times))


def best_runs(*commands, rounds):
    """The time, peak megabytes and output of each command's quickest run."""
    runs = [list(map(_run, commands)) for _ in range(rounds)]
    return list(map(min, zip(*runs)))


def _run(command):
    # A child's peak counts its parent's at the fork, so a small process starts it.
    meter = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); "
    meter += "print('', *r.getrusage(r.RUSAGE_CHILDREN)[:3])"
    output = subprocess.check_output([sys.executable, "-S", "-c", meter, *command])
    output, user, system, peak = output.decode().rsplit(maxsplit=3)
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return float(user) + float(system), int(peak) / megabyte, output


def agree(ours, theirs, digits=8):
    ours, theirs = list(ours), list(theirs)
    assert len(ours) == len(theirs)
    for a, b in zip(ours, theirs):
        assert abs(a - b) <= 10**-digits * abs(b), (a, b)


def seconds(t):
    if t < 0.9995e-3:
        return f"{t * 1e6:.3g} µs"
    return f"{t * 1e3:.3g} ms" if t < 0.9995 else f"{t:.3g} s"


def ratio(ours, theirs):
    """As "2.0x faster", from two times."""
    if ours <= theirs:
        return f"{theirs / ours:.1f}x faster"
    return f"{ours / theirs:.1f}x slower"


def header(*cells):
    print()
    line(*cells)
    line(*["---"] * len(cells))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
