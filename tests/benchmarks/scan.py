"""Every feature at a usual size, and at ten times its rows, columns and levels."""

import csv
import gc
import io
import signal
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from datetime import date, timedelta
from functools import partial

from timing import columns, header, line, rows, seconds

import pylinreg as plr
from pylinreg import plots
from pylinreg.cli.main import main as command_line

LIMIT = 10  # seconds for one job
PATIENCE = 4  # seconds that a job may show nothing on a terminal


class Inputs:
    """Numbers as `X` and `y`, and with a category as `table` and as a file."""

    def __init__(self, folder, n, p, levels):
        self.X, self.y = rows(n, p)
        self.table, self.numbers = columns(self.X, self.y)
        self.formula = self.numbers + " + g"
        self.table.update(
            g=[f"g{i % levels}" for i in range(n)],
            w=[1 + i % 7 / 3 for i in range(n)],
            day=[str(date(1900, 1, 1) + timedelta(i)) for i in range(n)],
        )
        self.file = str(folder / f"{n}-{p}-{levels}.csv")
        with open(self.file, "w", newline="") as file:
            csv.writer(file).writerows([self.table, *zip(*self.table.values())])

    def fit(self, more="", **options):
        return plr.lm(self.formula + more, self.table, **options)

    def on(self, function, *arguments, **options):
        return function(self.X, self.y, *arguments, **options)

    def command(self, name, *more):
        assert not command_line([name, self.file, self.formula, *more])

    def save_and_load(self):
        self.fit().save(self.file + ".json")
        return plr.load(self.file + ".json")


JOBS = {
    "`ols`": lambda d: d.on(plr.ols),
    "`lm`": lambda d: d.fit(),
    "`lm` with weights, `where`, labels, `days`": lambda d: d.fit(
        " + days(day)", weights="w", where="x1 > 0", labels="day"
    ),
    "Absorbed groups": lambda d: plr.lm(d.numbers + " | g", d.table),
    "`save` and `load`": Inputs.save_and_load,
    "Prediction intervals": lambda d: d.fit().prediction_intervals(d.table),
    "HC3 errors": lambda d: d.fit().robust("HC3"),
    "Type II `anova`": lambda d: plr.anova(d.fit(), 2),
    "`pairwise`": lambda d: plr.pairwise(d.fit(), "g"),
    "`diagnose`": lambda d: plr.diagnose(d.fit()),
    "`explain`": lambda d: plr.explain(d.fit()),
    "`bootstrap`, 100 times": lambda d: plr.bootstrap(d.fit(), 100),
    "`simulate`, 100 times": lambda d: plr.simulate(d.fit(), 100),
    "`diagnostic_plot`": lambda d: plots.diagnostic_plot(d.fit()).svg,
    "`huber_regression`": lambda d: d.on(plr.huber_regression),
    "Likelihood by ascent": lambda d: d.on(plr.maximum_likelihood, method="ascent"),
    "Likelihood with `scale`": lambda d: d.on(
        plr.maximum_likelihood, scale=d.table["x1"]
    ),
    "`cross_validate`": lambda d: d.on(partial(plr.cross_validate, plr.ols)),
    "`choose_penalty`, lasso": lambda d: d.on(plr.choose_penalty, "lasso"),
    "`batch_descent`": lambda d: d.on(plr.batch_descent),
    "`stochastic_descent`": lambda d: d.on(plr.stochastic_descent),
    "`LinearRegression`": lambda d: d.on(plr.LinearRegression().fit).predict(d.X),
    "Command line, `fit`": lambda d: d.command("fit"),
    "Command line, `predict`": lambda d: d.command("predict", d.file),
}


class Terminal(io.StringIO):
    """Stands in for standard error, and notes when it is written to."""

    def __init__(self):
        super().__init__()
        self.times = [time.process_time()]

    def isatty(self):
        return True

    def write(self, text):
        self.times.append(time.process_time())
        return super().write(text)


class OutOfTime(BaseException):
    pass


def stop(*_):
    raise OutOfTime


def measure(job, inputs):
    """The time to do a job and print its result, marked if it is long silent."""
    gc.collect()
    signal.signal(signal.SIGPROF, stop)
    terminal, took = Terminal(), None
    with redirect_stdout(io.StringIO()), redirect_stderr(terminal), suppress(OutOfTime):
        signal.setitimer(signal.ITIMER_PROF, LIMIT)
        try:
            print(job(inputs))
            took = time.process_time() - terminal.times[0]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    times = [*terminal.times, time.process_time()]
    silent = max(b - a for a, b in zip(times, times[1:])) > PATIENCE
    return (seconds(took) if took else f"over {LIMIT} s") + " (silent)" * silent


def main(folder, n=1000, p=10, levels=10):
    sizes = [(n, p, levels), (10 * n, p, levels), (n, 10 * p, levels)]
    inputs = [Inputs(folder, *size) for size in (*sizes, (n, p, 10 * levels))]
    header("work", f"{n:,} x {p}, {levels} levels", "rows", "columns", "levels")
    for name, job in JOBS.items():
        measure(job, inputs[0])  # for the imports
        line(name, *(measure(job, d) for d in inputs))
