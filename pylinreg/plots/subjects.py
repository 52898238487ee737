"""What a result offers to draw, and which picture suits it.

Pictures go by a model's *inputs*, not its columns. A cubic has three columns but one
input, so it is a curve on a flat page.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.model import LinearModel
from pylinreg.fitting.ridge_lasso import PenaltyPath
from pylinreg.plots.canvas import MAX_SERIES
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import Data

# What a model may raise at a point between its rows, such as 1 / x at 0. The functions
# of a basis are the user's own, and need not raise our errors.
UNDEFINED = ValueError, ArithmeticError, LookupError, TypeError


class Inputs(NamedTuple):
    """A result's rows, its numeric inputs, and its categories with their levels.

    >>> from pylinreg import datasets, lm
    >>> inputs = inputs_of(lm("price ~ poly(area, 3) + town", datasets.houses()))
    >>> inputs.numeric, list(inputs.levels), inputs.is_curve
    (['area'], ['town'], True)
    """

    data: Data
    numeric: list[str]
    levels: dict[str, tuple[Any, ...]]

    def column(self, name: str) -> Any:
        """An input's value in each row."""
        return self.data.X.inputs[self.data.X.encoder.inputs.index(name)]

    @property
    def is_curve(self) -> bool:
        """Whether the model is a curve, or a curve for each of a few levels."""
        sizes = list(map(len, self.levels.values()))
        return len(self.numeric) == 1 and len(sizes) <= 1 and sum(sizes) <= MAX_SERIES

    @property
    def is_surface(self) -> bool:
        """Whether the model is one surface over two inputs."""
        return len(self.numeric) == 2 and not self.levels


def inputs_of(result: Any) -> Inputs | None:
    """A result's inputs, or None if it has kept no rows.

    >>> from pylinreg import Fit, Moments
    >>> print(inputs_of(Fit.from_moments(Moments.of([1, 2, 3], [2, 4, 5]))))
    None
    """
    try:
        data = getattr(result, "data", None)
    except InputError:
        return None
    if not isinstance(data, Data):
        return None
    names = data.X.encoder.inputs
    levels = {name: known for name, known in data.X.encoder.levels if name in names}
    return Inputs(data, [name for name in names if name not in levels], levels)


def best_picture(result: Any) -> str | None:
    """The name of the picture that suits a result, if any does.

    >>> from pylinreg import datasets, lm
    >>> for right in ("area", "area + age", "area + age + town", "town"):
    ...     print(best_picture(lm(f"price ~ {right}", datasets.houses())))
    fit_plot
    plane_plot
    diagnostic_plot
    coefficient_plot
    """
    inputs = inputs_of(result)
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
    """The error for a result that a picture cannot show.

    >>> from pylinreg import ols
    >>> print(unsuited("loss_plot", "a descent", ols([1, 2, 3], [2, 4, 5])))
    loss_plot needs a descent; for this result use fit_plot
    """
    best = best_picture(result)
    cure = f"; for this result use {best}"
    if best is None:
        cure = f", not a {type(result).__name__}; for plain numbers use line_plot"
    return InputError(f"{picture} needs {needs}{cure}")
