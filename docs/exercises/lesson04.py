"""Exercises for lesson 4: the three descents and their rates.

Replace each `raise` with your code. Then give this file to the checker, `check.py`.
It does not accept a library's function for the very thing that you are to write.
"""

from __future__ import annotations


def batch_steps(
    x: list[float], y: list[float], rate: float, steps: int
) -> tuple[float, float]:
    """(a, b) after some steps of batch descent from (0, 0), with no standardising.

    >>> tuple(batch_steps([-1, 1], [1, 5], rate=0.5, steps=3))
    (2.625, 1.75)
    >>> [round(w, 6) for w in batch_steps([1, 2], [3, 5], rate=0.1, steps=2)]
    [0.6625, 1.0775]
    >>> [round(w, 6) for w in batch_steps([0, 1, 2], [1, 2, 6], rate=0.1, steps=2)]
    [0.523333, 0.825556]
    """
    raise NotImplementedError


def stochastic_epoch(
    x: list[float], y: list[float], rate: float
) -> tuple[float, float]:
    """(a, b) after one step for each row in turn, from (0, 0).

    Each step uses the gradient of that row's r² / 2 alone, so the order matters:

    >>> [round(w, 6) for w in stochastic_epoch([1, 2], [3, 5], rate=0.1)]
    [0.71, 1.12]
    >>> [round(w, 6) for w in stochastic_epoch([2, 1], [5, 3], rate=0.1)]
    [0.65, 1.15]
    """
    raise NotImplementedError


def steps_needed(rate: float, steepness: float) -> int | None:
    """How many steps down the loss `steepness * w² / 2` take w from 1 to within 0.001.

    The lowest point is at w = 0. Return None if the steps never get there.

    >>> [steps_needed(rate, steepness=1) for rate in (0.01, 0.5, 1, 1.5, 2)]
    [688, 10, 1, 10, None]
    >>> [steps_needed(rate, steepness=100) for rate in (0.005, 0.5)]
    [10, None]
    """
    raise NotImplementedError
