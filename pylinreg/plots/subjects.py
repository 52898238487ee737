"""What a result offers to draw, and which picture suits it.

Pictures go by a model's *inputs*, not its columns. A cubic has three columns but one
input, so it is a curve on a flat page.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Union

from pylinreg.book.vector import is_number
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.ridge_lasso import PenaltyPath
from pylinreg.fitting.simulation import Simulation
from pylinreg.plots.canvas import MAX_SERIES
from pylinreg.support.by_name import position_of
from pylinreg.support.design import INTERCEPT
from pylinreg.support.errors import ConvergenceError, InputError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.kinds import Numbers, Predictors
from pylinreg.support.values import check_whole, is_collection

XY = tuple[Predictors, Numbers]
Model = Union[Fit, LinearModel]

# What a model may raise at a point between its rows, such as 1 / x at 0. The functions
# of a basis are the user's own, and need not raise our errors.
UNDEFINED = ValueError, ArithmeticError, LookupError, TypeError


class Inputs(NamedTuple):
    """A result's rows, its numeric inputs, and its categories with their levels."""

    data: Data
    numeric: list[str]
    levels: dict[str, tuple[Any, ...]]

    def column(self, name: str) -> Any:
        """An input's value in each row."""
        return self.data.X.inputs[self.data.X.encoder.inputs.index(name)]

    def title(self, name: str) -> str:
        """What to call an input's axis."""
        is_date = name in getattr(self.data.X.encoder, "dates", ())
        return f"{name}, in days since 1970-01-01" if is_date else name

    @property
    def is_curve(self) -> bool:
        """Whether the model is a curve, or a curve for each of a few levels."""
        sizes = list(map(len, self.levels.values()))
        return len(self.numeric) == 1 and len(sizes) <= 1 and sum(sizes) <= MAX_SERIES

    @property
    def is_surface(self) -> bool:
        """Whether the model is one surface over two inputs."""
        return len(self.numeric) == 2 and not self.levels


def is_guess(value: object) -> bool:
    """Whether this is a plain list of coefficients."""
    if isinstance(value, Mapping) or not isinstance(value, Collection):
        return False
    return is_collection(value) and len(value) > 0 and all(map(is_number, value))


def listed(given: Any, is_one: Callable[[Any], bool], what: str) -> list[Any]:
    """The things to draw, from one of them, a list, or a dict from label to one."""
    if isinstance(given, Mapping):
        given = given.values()
    elif is_one(given) or not isinstance(given, (list, tuple)):
        given = [given]
    check_whole(len(given), f"the number of {what}s", 1, MAX_SERIES)
    return [getattr(thing, "path", None) or thing for thing in given]  # from an error


def labels_of(given: object, usual: list[str], word: str) -> list[str]:
    """A dict's own labels, or else the usual ones, numbered where they repeat."""
    if isinstance(given, Mapping):
        return list(map(str, given))
    uses = Counter(usual)
    return [x + f" ({word} {k})" * (uses[x] > 1) for k, x in enumerate(usual, 1)]


def check_rows(data: XY | None, results: Sequence[Any], picture: str) -> Data:
    """The rows to draw: those given, or else the first that a result has kept."""
    if data is not None:
        if not isinstance(data, (tuple, list)) or len(data) != 2:
            raise InputError("give the data as a pair, data=(X, y)")
        return check_data(data[0], data[1])
    for inputs in filter(None, map(inputs_of, results)):
        return inputs.data
    raise InputError(f"{picture} needs the rows for these; add data=(X, y)")


def coefficient_of(names: Sequence[str], name: str | None) -> int:
    """Where a coefficient is. With no name, the first that is not the intercept."""
    if name is None:
        return int(len(names) > 1 and names[0] == INTERCEPT)
    return position_of(name, names)


def inputs_of(result: Any) -> Inputs | None:
    """A result's inputs, or None if it has kept no rows."""
    try:
        data = result if isinstance(result, Data) else getattr(result, "data", None)
    except InputError:
        return None
    if not isinstance(data, Data):
        return None
    names = data.X.encoder.inputs
    levels = {name: known for name, known in data.X.encoder.levels if name in names}
    return Inputs(data, [name for name in names if name not in levels], levels)


def best_picture(result: Any) -> str | None:
    """The name of the picture that suits a result, if any does."""
    if isinstance(result, ConvergenceError):
        result = result.path
    inputs = inputs_of(result)
    if isinstance(result, Simulation):
        return "sampling_plot"
    if isinstance(result, PenaltyPath):
        return "penalty_plot"
    if isinstance(result, Path):
        return "descent_animation" if inputs and inputs.is_curve else "loss_plot"
    if not isinstance(result, (Fit, LinearModel)):
        return None
    if inputs and inputs.is_curve:
        return "fit_plot"
    if inputs and inputs.is_surface:
        return "plane_plot"
    checkable = isinstance(result, Fit) and inputs and inputs.numeric
    return "diagnostic_plot" if checkable else "coefficient_plot"


def unsuited(picture: str, needs: str, result: Any) -> InputError:
    """The error for a result that a picture cannot show."""
    best = best_picture(result)
    cure = f"; for this result use {best}"
    if best is None:
        cure = f", not a {type(result).__name__}; for plain numbers use line_plot"
    return InputError(f"{picture} needs {needs}{cure}")
