"""The record of a descent: where it went, and why it stopped."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.exact.units import Scaling
from pylinreg.fitting.descent.bowl import Bowl
from pylinreg.fitting.model import LinearModel
from pylinreg.support.inputs import Data
from pylinreg.support.report import Record, Report, number, record
from pylinreg.support.values import counted

MAX_EPOCHS = 10_000_000
Step = tuple[Vector, float, float]  # w after an epoch, its loss, and the epoch's rate
_ENDINGS = {
    "tolerance": "It stopped once it was provably within the tolerance.",
    "epochs": "It ran all its epochs.",
    "callback": "The callback stopped it.",
}


class Epoch(NamedTuple):
    """What a callback is shown after each epoch. It may return True to stop the run.

    >>> from pylinreg import batch_descent
    >>> batch_descent([-1, 1], [1, 5], rate=0.5, epochs=2, callback=print).epochs
    Epoch(number=1, coefficients=(1.5, 1.0), loss=1.625, rate=0.5)
    Epoch(number=2, coefficients=(2.25, 1.5), loss=0.40625, rate=0.5)
    2
    """

    number: int
    coefficients: tuple[float, ...]
    loss: float
    rate: float


class Path(LinearModel):
    """The final `coefficients`, and the `history` of them, in the original units.

    `losses` and `history` begin with the start, so they are one longer than `rates`.
    `stopped_by` is "tolerance", "epochs" or "callback".

    >>> from pylinreg import batch_descent
    >>> path = batch_descent([-1, 1], [1, 5], rate=0.5, epochs=2)
    >>> path.losses, path.history
    ((6.5, 1.625, 0.40625), ((0.0, 0.0), (1.5, 1.0), (2.25, 1.5)))
    >>> path
    Batch descent on y, 2 rows: not converged after 2 epochs
    <BLANKLINE>
    term         estimate
    (Intercept)      2.25
    x                 1.5
    <BLANKLINE>
    Mean squared loss from 6.5 to 0.40625
    Rate 0.5, on the standardised columns
    It ran all its epochs.
    """

    method: str
    losses: tuple[float, ...]
    rates: tuple[float, ...]
    epochs: int
    converged: bool
    stopped_by: str
    loss_name: str
    data: Data
    scaling: Scaling
    _standardized: bool
    _start: tuple[float, ...]
    _points: tuple[Vector, ...]

    def __init__(
        self,
        method: str,
        bowl: Bowl,
        steps: Sequence[Step],
        converged: bool,
        stopped_by: str,
    ) -> None:
        points, losses, rates = zip(*steps) if steps else ((), (), ())
        last = bowl.scaling.original(points[-1]) if steps else bowl.original_start
        super().__init__(bowl.data.X.encoder, last)
        self._set(method=method, converged=converged, stopped_by=stopped_by)
        self._set(losses=(bowl.first_height, *losses), rates=rates, epochs=len(steps))
        self._set(loss_name=bowl.loss.name, data=bowl.data, scaling=bowl.scaling)
        self._set(_standardized=bowl.standardize, _points=points)
        self._set(
            _start=floats(bowl.original_start), notes=(*bowl.scaling.moments.notes,)
        )

    @cached_property
    def history(self) -> tuple[tuple[float, ...], ...]:
        """The coefficients at the start, and after each epoch."""
        middle = (tuple(self.scaling.original(w, float)) for w in self._points[:-1])
        return (self._start, *middle, self.coefficients)[: self.epochs + 1]

    def model_record(self) -> Record:
        """One dict for the run as a whole, for json, csv or pandas."""
        return record(
            method=self.method,
            n=len(self.data.y),
            dropped_rows=self.data.X.dropped,
            epochs=self.epochs,
            converged=self.converged,
            stopped_by=self.stopped_by,
            loss=self.losses[-1],
        )

    def _report(self) -> Report:
        moments = self.scaling.moments
        outcome = "converged" if self.converged else "not converged"
        title = f"{self.method} on {moments.subject}: {outcome}"
        first, last = map(number, (self.losses[0], self.losses[-1]))
        facts = [f"Mean {self.loss_name} loss from {first} to {last}"]
        if self.rates:
            ends = dict.fromkeys(number(r, 4) for r in (self.rates[0], self.rates[-1]))
            word = "Step" if self.method == "Random search" else "Rate"
            units = "standardised" if self._standardized else "raw"
            facts.append(f"{word} {' to '.join(ends)}, on the {units} columns")
        facts.append(_ENDINGS[self.stopped_by])
        title += f" after {counted(self.epochs, 'epoch')}"
        return Report(title, [self._table()], facts, self.notes)
