"""Gradients of the caller's data or function, checked. See `book.gradients`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from pylinreg.book.gradients import (
    central_gradient,
    forward_gradient,
    loops_gradient,
    matrix_gradient,
)
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import Function, as_loss, slope_of, squared_loss
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_coefficients, check_data
from pylinreg.support.kinds import Numbers, Predictors
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import (
    as_tuple,
    check_choice,
    check_number,
    check_numbers,
    check_positive,
    counted,
)

FORMS = {"matrix": matrix_gradient, "loops": loops_gradient}
# A long nudge misses the curve's bend, and a short one drowns in rounding. With 16
# digits these balance: the square root of 1e-16, and its cube root.
NUDGES = {"forward": 1.5e-8, "central": 6e-6}


def numerical_gradient(
    f: Callable[[Vector], float],
    point: Numbers,
    method: Literal["central", "forward"] = "central",
    step: float | None = None,
) -> Vector:
    """The gradient of any function of a vector, by nudging each entry in turn.

    "forward" takes (f(w + h) - f(w)) / h. "central" takes (f(w + h) - f(w - h)) / 2h,
    in which the curve's bend cancels. The slope of w² at 3 is 6:

    >>> for method in ("forward", "central"):
    ...     print(numerical_gradient(lambda w: w @ w, [3], method, step=0.5))
    Vector([6.5])
    Vector([6.0])
    """
    check_choice(method, "method", NUDGES)
    w = _as_point(point)
    form = central_gradient if method == "central" else forward_gradient
    return form(_checked(f), w, _nudges(w, method, step))


def _as_point(point: Numbers) -> Vector:
    if not (numbers := check_numbers(point, "the point")):
        raise InputError("the point is empty; give a number for each coefficient")
    return Vector(floats(numbers))


def _nudges(w: Vector, method: str, step: float | None = None) -> Vector:
    """A nudge for each entry, of a length that floats can add to it exactly."""
    nudges = []
    for x in w:
        usual = NUDGES[method] * max(abs(x), 1)
        h = usual if step is None else check_positive(step, "step")
        if x + h == x:
            raise InputError(
                f"a step of {h} is lost in rounding beside {x}; enlarge it"
            )
        nudges.append((x + h) - x)
    return Vector(nudges)


def _checked(f: Callable[[Vector], float]) -> Callable[[Vector], float]:
    check_function(f, "f", "w")
    return lambda w: float(check_number(f(w), f"f({list(w)})"))


def check_function(
    f: Any, what: str, *arguments: str, keywords: Sequence[str] = ()
) -> None:
    """Refuse anything that cannot be called with these arguments."""
    from inspect import signature  # slow to load

    try:
        signature(f).bind(*arguments, **dict.fromkeys(keywords))
    except ValueError:  # some built-in functions do not tell
        pass
    except TypeError:
        call = ", ".join([*arguments, *(f"{word}=" for word in keywords)])
        raise InputError(
            f"{what} must be a function that can be called as {what}({call})"
        ) from None


def as_gradient(values: Any, count: int) -> Vector:
    """What the caller's own gradient function returned, as floats."""
    values = as_tuple(values, "the gradient")
    if len(values) != count:
        raise InputError(
            f"the gradient has {counted(len(values), 'value')} but needs {count}; "
            "return one for each coefficient, the intercept's included"
        )
    return Vector(  # an infinite float is left to show as a wrong or diverging step
        x if isinstance(x, float) else float(check_number(x, "a gradient's entry"))
        for x in values
    )


def analytic_gradient(
    X: Predictors,
    y: Numbers,
    coefficients: Numbers,
    loss: Function = squared_loss,
    *,
    intercept: bool = True,
    method: Literal["matrix", "loops"] = "matrix",
) -> Vector:
    """The gradient of `mean_loss`, by the "matrix" form or by "loops".

    At the least squares line, no direction is downhill:

    >>> analytic_gradient([0, 1, 2], [1, 1, 4], [0.5, 1.5]) == (0, 0)
    True
    """
    form = FORMS[check_choice(method, "method", FORMS)]
    data = check_data(X, y, intercept=intercept)
    w = Vector(floats(check_coefficients(coefficients, data.X.encoder)))
    rows = Matrix(column.floats() for column in data.X.exact_columns()).T
    return form(rows, Vector(floats(data.y)), w, slope_of(as_loss(loss)))


class GradientCheck(Result):
    """True if the gradients agree. Otherwise `wrong` has the positions that do not.

    >>> check_gradient(lambda w: w @ w, lambda w: 2 * w, [3, 4]).wrong
    ()
    """

    analytic: Vector
    numerical: Vector
    wrong: tuple[int, ...]

    def __init__(
        self, analytic: Vector, numerical: Vector, wrong: Sequence[int]
    ) -> None:
        self._set(analytic=analytic, numerical=numerical, wrong=tuple(wrong))

    def __bool__(self) -> bool:
        return not self.wrong

    def _report(self) -> Report:
        lines = [
            f"Component [{j}] is {number(self.analytic[j])}, "
            f"but should be {number(self.numerical[j])}."
            for j in self.wrong
        ]
        return Report(f"The gradient is {'wrong' if lines else 'right'}.", facts=lines)


def check_gradient(
    f: Callable[[Vector], float],
    gradient: Callable[[Vector], Iterable[float]],
    point: Numbers,
    tolerance: float = 1e-6,
) -> GradientCheck:
    """Compare a gradient worked out by hand with the numerical one.

    >>> check_gradient(lambda w: w @ w, lambda w: [2 * w[0], w[1]], [3, 4])
    The gradient is wrong.
    <BLANKLINE>
    Component [1] is 4, but should be 8.
    """
    check_function(gradient, "gradient", "w")
    f, w = _checked(f), _as_point(point)
    claimed = as_gradient(gradient(w), len(w))
    steps = _nudges(w, "central")
    found, rough = (central_gradient(f, w, steps * k) for k in (1, 2))
    share = check_positive(tolerance, "tolerance")
    rounding = 1e-15 * abs(f(w))
    # The numerical slope has errors of its own: from the curve's bend, and rounding.
    allowed = (
        share * abs(a) + abs(a - b) + rounding / h
        for a, b, h in zip(found, rough, steps)
    )
    gaps = zip(claimed - found, allowed)
    wrong = [j for j, (gap, limit) in enumerate(gaps) if not abs(gap) <= limit]
    return GradientCheck(claimed, found, wrong)
