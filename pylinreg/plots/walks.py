"""What the pictures of descents draw: our own runs, failed ones, and a student's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Union

from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import Loss, as_loss, mean_loss, squared_loss
from pylinreg.fitting.descent.path import Path
from pylinreg.plots.canvas import MAX_SERIES
from pylinreg.plots.subjects import XY, check_rows, is_guess, listed, unsuited
from pylinreg.support.errors import ConvergenceError
from pylinreg.support.inputs import Data, check_coefficients
from pylinreg.support.kinds import Numbers
from pylinreg.support.values import check_whole

Run = Union[Path, ConvergenceError, Iterable[Numbers]]
Runs = Union[Run, Sequence[Run], Mapping[str, Run], Mapping[float, Run]]
Cost = Callable[[float], float]


class Walk(NamedTuple):
    """Coefficients at the start and after each `unit`, and their losses."""

    method: str
    history: Sequence[Sequence[float]]
    losses: Sequence[float]
    loss: Loss
    data: Data
    unit: str


def walks_of(
    runs: Any, picture: str, data: XY | None, loss: Cost | None
) -> dict[object, Walk]:
    """A walk for each label. A list with no data or loss takes another run's."""
    given = [_path_in(run) for run in listed(runs, _is_run)]
    check_whole(len(given), "the number of descents", 1, MAX_SERIES)
    for run in given:
        if not _is_run(run):
            needs = "a descent or a list of coefficients, or a list or dict of them"
            raise unsuited(picture, needs, run)
    paths = [run for run in given if isinstance(run, Path)]
    rows = check_rows(data, paths, picture)
    chosen = None if loss is None else as_loss(loss)
    usual = chosen or (paths[0].loss if paths else squared_loss)
    unit = paths[0].record if paths else "step"
    walks = [
        _ours(run, chosen) if isinstance(run, Path) else _theirs(run, rows, usual, unit)
        for run in given
    ]
    if isinstance(runs, Mapping):
        return dict(zip(runs, walks))
    uses = Counter(walk.method for walk in walks)
    return {
        walk.method if uses[walk.method] == 1 else f"{walk.method} (run {k})": walk
        for k, walk in enumerate(walks, 1)
    }


def _path_in(run: Any) -> Any:
    return getattr(run, "path", None) or run


def _is_run(run: Any) -> bool:
    if isinstance(_path_in(run), Path):
        return True
    sized = hasattr(run, "__len__") and not isinstance(run, (str, Mapping))
    return sized and len(run) > 0 and is_guess(next(iter(run)))


def _ours(path: Path, loss: Loss | None) -> Walk:
    if loss is None:
        fields = path.history, path.losses, path.loss, path.data, path.record
        return Walk(path.method, *fields)
    walk = _theirs(path.history, path.data, loss, path.record)
    return walk._replace(method=path.method)


def _theirs(steps: Iterable[Numbers], data: Data, loss: Loss, unit: str) -> Walk:
    X, y, _ = data.exact()
    history = [
        floats(check_coefficients(w, X.encoder, f"step {k} of the list"))
        for k, w in enumerate(steps)
    ]
    losses = [mean_loss(X, y, w, loss, intercept=X.encoder.intercept) for w in history]
    return Walk("Your descent", history, losses, loss, data, unit)
