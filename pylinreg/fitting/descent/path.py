"""The record of a descent: where it went, and why it stopped."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import Loss
from pylinreg.fitting.descent.plan import Plan
from pylinreg.fitting.descent.proofs import proved
from pylinreg.fitting.model import LinearModel
from pylinreg.support.by_name import ByName
from pylinreg.support.inputs import Data
from pylinreg.support.report import Record, Report, number
from pylinreg.support.report import record as as_record
from pylinreg.support.values import counted

Mark = tuple[int, Vector, float, float]  # steps so far, w, its loss, and the last rate
_ENDINGS = {
    "tolerance": "It stopped once it was provably within the tolerance.",
    "epochs": "It ran all its epochs.",
    "callback": "The callback stopped it.",
    "divergence": "It diverged.",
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


class Step(NamedTuple):
    """One update: the positions of its `rows` in the path's data, and its `rate`.

    The gradient is first multiplied by `share`, which is 1 except for a short last
    batch under the default rate.
    """

    rows: Sequence[int]
    rate: float
    share: float = 1.0


class Path(LinearModel):
    """The final `coefficients`, and the `history` of them, in the original units.

    `history`, `losses` and `steps` (how many updates had been made) have an entry for
    the start, and one for each epoch, or each update if `record` is "step". `rates`
    has none for the start. `stopped_by` is "tolerance", "epochs" or "callback", or
    "divergence" on an error's path.

    The steps were taken on the columns (x - `centres`) / `scales`. With `start`,
    `loss` and `momentum`, the `first_steps` can be replayed by the book's functions.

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
    steps: tuple[int, ...]
    epochs: int
    stopped_by: str
    data: Data
    start: ByName[float]
    standardized: bool
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    batch_size: int
    record: str = "epoch"
    momentum: float
    gradient: str | None  # the option, or "row" or "custom"
    first_steps: tuple[Step, ...] = ()
    _plan: Plan
    _points: tuple[Vector, ...]

    def __init__(self, plan: Plan, marks: Sequence[Mark], stopped_by: str) -> None:
        bowl, X = plan.bowl, plan.bowl.data.X
        first = 0, bowl.start, bowl.first_height, 0.0
        steps, points, losses, rates = zip(first, *marks)
        last = bowl.original(points[-1], exactly=True) if marks else bowl.original_start
        super().__init__(X.encoder, last)
        kind = "Stochastic" if plan.size == 1 else "Mini-batch"
        method = f"{kind if plan.noisy else 'Batch'} descent"
        self._set(method=method if plan.gradient else "Random search", data=bowl.data)
        self._set(epochs=ceil(steps[-1] / ceil(len(X) / plan.size)), steps=steps)
        self._set(losses=losses, rates=rates[1:], stopped_by=stopped_by)
        self._set(start=ByName(floats(bowl.original_start), self.names))
        self._set(centres=tuple(bowl.centres), scales=tuple(bowl.scales))
        self._set(standardized=bowl.standardize, batch_size=plan.size)
        self._set(momentum=plan.momentum, gradient=plan.gradient, _points=points)
        self._set(_plan=plan._replace(schedule=None))  # a lambda would not pickle
        if X.dropped:
            note = f"Dropped {counted(X.dropped, 'row')} with a missing value."
            self._set(notes=(note,))

    @property
    def loss(self) -> Loss:
        """The loss that was lowered."""
        return self._plan.bowl.loss

    @cached_property
    def converged(self) -> bool:
        """Whether the last coefficients are provably within the tolerance."""
        if self.stopped_by in ("tolerance", "divergence"):
            return self.stopped_by == "tolerance"
        return proved(self._plan, self._points[-1], self.rates[-1] if self.rates else 0)

    @cached_property
    def history(self) -> tuple[tuple[float, ...], ...]:
        """The coefficients at the start, and at each point that was recorded."""
        middle = map(self._plan.bowl.original, self._points[1:-1])
        points = (self.start, *middle, self.coefficients)[: len(self._points)]
        return tuple(ByName(w, self.names) for w in points)

    def __getstate__(self) -> dict[str, Any]:
        """A proof may need a loss that cannot be pickled, so it is made first."""
        return {"converged": self.converged, **vars(self)}

    def model_record(self) -> Record:
        """One dict for the run as a whole, for json, csv or pandas."""
        return as_record(
            method=self.method,
            n=len(self.data.y),
            dropped_rows=self.data.X.dropped,
            epochs=self.epochs,
            converged=self.converged,
            stopped_by=self.stopped_by,
            loss=self.losses[-1],
        )

    def _report(self) -> Report:
        model = self.encoder.formula or self.encoder.response
        outcome = "converged" if self.converged else "not converged"
        title = f"{self.method} on {model}, {counted(len(self.data.y), 'row')}: "
        title += f"{outcome} after {counted(self.epochs, 'epoch')}"
        first, last = map(number, (self.losses[0], self.losses[-1]))
        facts = [f"Mean {self.loss.name} loss from {first} to {last}"]
        if self.loss.delta:
            facts[0] += f", with delta {number(self.loss.delta)} in the units of y"
        if self.rates:
            ends = dict.fromkeys(number(r, 4) for r in (self.rates[0], self.rates[-1]))
            word = "Rate" if self.gradient else "Step"
            units = "standardised" if self.standardized else "raw"
            facts.append(f"{word} {' to '.join(ends)}, on the {units} columns")
        facts.append(_ENDINGS[self.stopped_by])
        return Report(title, [self._table()], facts, self.notes)
