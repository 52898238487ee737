"""Gradients: which way is uphill, and how steeply.

The *gradient* of a function of several numbers lists its slope along each of them. It
points straight uphill, so a small step against it lowers the function.

One way to get it is to try: nudge one number by h, and see what changes. That works
for any function, but costs a pass over the data per coefficient, and is never exact.

The other way is calculus. The mean loss is (1/n) Σ loss(rᵢ), with rᵢ = yᵢ - xᵢ·w.
Raising wⱼ by 1 lowers rᵢ by xᵢⱼ, so by the chain rule

    gradient j = -(1/n) Σ slope(rᵢ) xᵢⱼ

We write that as loops, and then with matrices. For the squared loss, slope(r) = r, and
the sum over the rows can even be done in advance:

    gradient = -Xᵀ(y - X w) / n = (XᵀX / n) w - Xᵀy / n

Setting this to 0 gives the normal equations again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import floats
from pylinreg.fitting.descent.losses import Function, Loss, as_loss, squared_loss
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_coefficients, check_data
from pylinreg.support.report import Report, Result, number
from pylinreg.support.values import check_choice, check_numbers, check_positive

# A long step misses the curve's bend, and a short one drowns in rounding. With 16
# digits these balance: the square root of 1e-16, and its cube root.
_STEPS = {"forward": 1.5e-8, "central": 6e-6}


def numerical_gradient(
    f: Callable[[Vector], float],
    point: Any,
    method: str = "central",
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
    check_choice(method, "method", _STEPS)
    w = Vector(floats(check_numbers(point, "the point")))
    steps = (
        _steps(w, method) if step is None else [check_positive(step, "step")] * len(w)
    )
    return _differences(f, w, steps, central=method == "central")


def _steps(w: Vector, method: str) -> Vector:
    return Vector(max(abs(x), 1) for x in w) * _STEPS[method]


def _differences(
    f: Callable[[Vector], float], w: Vector, steps: Sequence[float], central: bool
) -> Vector:
    slopes = []
    for j, (x, h) in enumerate(zip(w, steps)):
        if x + h == x:
            raise InputError(
                f"a step of {h} is lost in rounding beside {x}; enlarge it"
            )
        right, left = x + h, x - h if central else x
        high, low = (f(Vector([*w[:j], end, *w[j + 1 :]])) for end in (right, left))
        slopes.append((high - low) / (right - left))
    return Vector(slopes)


def slope_of(loss: Loss) -> Function:
    """The loss's own slope, or a central difference if it has none.

    >>> round(slope_of(Loss(lambda r: r**4))(2), 6)
    32.0
    """

    def estimate(r: float) -> float:
        h = _STEPS["central"] * (abs(r) or 1e-3)
        return (loss.value(r + h) - loss.value(r - h)) / (2 * h)

    return loss.slope or estimate


def loops_gradient(X: Matrix, y: Vector, w: Vector, slope: Function) -> Vector:
    """The formula, spelled out.

    >>> loops_gradient(Matrix([[1, 1], [1, 2]]), Vector([3, 5]), Vector([0, 0]), float)
    Vector([-4.0, -6.5])
    """
    n, p = X.shape
    gradient = [0.0] * p
    for i in range(n):
        prediction = 0.0
        for j in range(p):
            prediction += X[i, j] * w[j]
        pull = slope(y[i] - prediction)
        for j in range(p):
            gradient[j] -= pull * X[i, j] / n
    return Vector(gradient)


def matrix_gradient(X: Matrix, y: Vector, w: Vector, slope: Function) -> Vector:
    """The same, with the loops left to the matrix products.

    >>> matrix_gradient(Matrix([[1, 1], [1, 2]]), Vector([3, 5]), Vector([0, 0]), float)
    Vector([-4.0, -6.5])
    """
    pulls = Vector(map(slope, y - X @ w))
    return Vector(pulls @ X) / -len(y)


def row_gradient(x: Vector, y: float, w: Vector, slope: Function) -> Vector:
    """The same for a single row, where no sum is left.

    >>> row_gradient(Vector([1, 2]), 5, Vector([0, 0]), float)
    Vector([-5.0, -10.0])
    """
    return x * -slope(y - x @ w)


def sums_gradient(G: Matrix, c: Vector, w: Vector) -> Vector:
    """The squared loss's gradient from G = XᵀX / n and c = Xᵀy / n, with no rows.

    >>> sums_gradient(Matrix([[1, 1.5], [1.5, 2.5]]), Vector([4, 6.5]), Vector([0, 0]))
    Vector([-4.0, -6.5])
    """
    return Vector(G @ w) - c


def analytic_gradient(
    X: Any,
    y: Any,
    coefficients: Any,
    loss: Any = squared_loss,
    *,
    intercept: bool = True,
    method: str = "matrix",
) -> Vector:
    """The gradient of `mean_loss`, by the "matrix" form or by "loops".

    At the least squares line, no direction is downhill:

    >>> analytic_gradient([0, 1, 2], [1, 1, 4], [0.5, 1.5]) == (0, 0)
    True
    """
    forms = {"matrix": matrix_gradient, "loops": loops_gradient}
    form = forms[check_choice(method, "method", forms)]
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
    gradient: Callable[[Vector], Any],
    point: Any,
    tolerance: float = 1e-6,
) -> GradientCheck:
    """Compare a gradient worked out by hand with the numerical one.

    >>> check_gradient(lambda w: w @ w, lambda w: [2 * w[0], w[1]], [3, 4])
    The gradient is wrong.
    <BLANKLINE>
    Component [1] is 4, but should be 8.
    """
    w = Vector(floats(check_numbers(point, "the point")))
    claimed = Vector(floats(Vector(gradient(w))))
    steps = _steps(w, "central")
    found, rough = (_differences(f, w, k * steps, central=True) for k in (1, 2))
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
