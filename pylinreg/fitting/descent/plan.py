"""A descent's options: what may be given, and what they are once checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, Union

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.fitting.descent.bowl import Bowl

Schedule = Callable[[int], float]  # from the number of finished epochs to a rate
OwnGradient = Callable[[Matrix, Vector, Vector], Iterable[float]]
RowsGradient = Union[Literal["loops", "matrix", "numerical"], OwnGradient]
AnyGradient = Union[Literal["sums"], RowsGradient]
Recording = Literal["epoch", "step"]

MAX_EPOCHS = 10_000_000


class Plan(NamedTuple):
    """What to run, and what counts as arriving."""

    bowl: Bowl
    size: int  # of a batch
    noisy: bool  # whether the steps are partly left to chance
    tolerance: float
    epochs: int = 0  # the most
    gradient: str | None = None  # the option, or "row" or "custom"
    schedule: Schedule | None = None  # the caller's
    momentum: float = 0.0
    shuffle: bool = True
    replace: bool = False
    stops_early: bool = True
    must_converge: bool = False
