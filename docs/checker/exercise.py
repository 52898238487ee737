"""What the checker knows about an exercise, and the makings of its inputs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from inspect import signature
from random import Random

SIZES = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10)

# Hints that several exercises share.
SIGN = "The sign is wrong."
NO_MEAN = "The 1/n is missing: this is a sum over the rows, where a mean is wanted."
BY_TWO = "This divides by 2. A mean divides by n, the number of rows."
NO_X = "The slope's entry lacks the chain rule's factor of x."
IN_TURN = (
    "The coefficients are updated one after another, so {}'s step sees the new {}. "
    "Work out both steps from the old values, and then move both."
)
N_FOR_DF = "This divides by n, where the degrees of freedom, n - p, are wanted."
UNCENTRED = "Measure each value from its mean before you multiply."
NO_ROOT = "The square root is missing."


@dataclass
class Exercise:
    """One function to be written. Each callable here but `draw` takes its arguments."""

    name: str
    answer: Callable
    shown: list[tuple]  # the inputs in its docstring
    draw: Callable[[Random, int], tuple | None]  # more, given a size; None to try again
    mistakes: dict[str, Callable] = field(default_factory=dict)  # hint: a wrong answer
    traps: dict[str, Callable] = field(default_factory=dict)  # hint: is this input one?
    if_endless: str = "Does each loop come to an end?"
    from_datasets: Callable | None = None  # shown inputs that come from plr.datasets
    may_call: tuple[str, ...] = ()  # functions of the library that it is to build on
    may_not_call: tuple[str, ...] = ()  # what is fair elsewhere, but does the job here
    exact: bool = False

    def examples(self) -> list[tuple]:
        if not (self.from_datasets and find_spec("pylinreg")):
            return self.shown
        return self.shown + self.from_datasets(import_module("pylinreg").datasets)

    def generated(self, seed: int) -> list[tuple]:
        random, inputs = Random(f"{self.name} {seed}"), []
        for size in SIZES:
            while (arguments := self.draw(random, size)) is None:
                pass
            inputs.append(arguments)
        return inputs

    def call(self, arguments: tuple) -> str:
        """The call, as a student would type it."""
        named = zip(signature(self.answer).parameters, arguments)
        return f"{self.name}({', '.join(f'{k}={v!r}' for k, v in named)})"


def numbers(random: Random, count: int) -> list:
    """Different numbers: small whole ones if there are few, and otherwise quarters."""
    if count <= 4:
        return random.sample(range(-4, 10), count)
    return [k / 4 for k in random.sample(range(-20, 40), count)]


def points(random: Random, count: int) -> tuple[list, list]:
    return numbers(random, count), numbers(random, count)
