"""What the pictures of descents draw: our own runs, failed ones, and a student's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Union

from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import Loss, as_loss, mean_loss, squared_loss
from pylinreg.fitting.descent.path import Path
from pylinreg.plots.subjects import (
    XY,
    check_rows,
    is_guess,
    labels_of,
    listed,
    unsuited,
)
from pylinreg.support.errors import ConvergenceError
from pylinreg.support.inputs import Data, check_coefficients
from pylinreg.support.kinds import Numbers
from pylinreg.support.values import is_collection

Run = Union[Path, ConvergenceError, Iterable[Numbers]]
Runs = Union[Run, Sequence[Run], Mapping[str, Run], Mapping[float, Run]]
Cost = Callable[[float], float]


class Walk(NamedTuple):
    """Coefficients at the start and after each `unit`, and their losses."""

    label: str
    history: Sequence[Sequence[float]]
    losses: Sequence[float]
    loss: Loss
    data: Data
    unit: str


def walks_of(runs: Any, picture: str, data: XY | None, loss: Cost | None) -> list[Walk]:
    """A walk for each run. A list with no data or loss takes another run's."""
    given = listed(runs, _is_steps, "descent")
    for run in given:
        if not (isinstance(run, Path) or _is_steps(run)):
            needs = "a descent or a list of coefficients, or a list or dict of them"
            raise unsuited(picture, needs, run)
    paths = [run for run in given if isinstance(run, Path)]
    rows = check_rows(data, paths, picture)
    chosen = None if loss is None else as_loss(loss)
    usual, unit = (paths[0].loss, paths[0].record) if paths else (squared_loss, "step")

    def walk(run: Any, label: str) -> Walk:
        if not isinstance(run, Path):
            return _measured(label, run, rows, chosen or usual, unit)
        if chosen:
            return _measured(label, run.history, run.data, chosen, run.record)
        return Walk(label, run.history, run.losses, run.loss, run.data, run.record)

    methods = [getattr(run, "method", "Your descent") for run in given]
    return list(map(walk, given, labels_of(runs, methods, "run")))


def _is_steps(run: Any) -> bool:
    sized = (
        hasattr(run, "__len__") and is_collection(run) and not isinstance(run, Mapping)
    )
    return sized and len(run) > 0 and is_guess(next(iter(run)))


def _measured(label: str, steps: Any, data: Data, loss: Loss, unit: str) -> Walk:
    X, y, _ = data.exact()
    history = [
        floats(check_coefficients(w, X.encoder, f"step {k} of the list"))
        for k, w in enumerate(steps)
    ]
    losses = [mean_loss(X, y, w, loss, intercept=X.encoder.intercept) for w in history]
    return Walk(label, history, losses, loss, data, unit)
