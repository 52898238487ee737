"""The loss that a descent walks down, in the units that it walks in.

Whatever describes the bowl's shape is worked out when it is first asked for.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import hypot, inf, isfinite
from operator import add, mul, sub
from typing import Any

from pylinreg.book.eigenvalues import bisect, tridiagonal
from pylinreg.book.elimination import Elimination
from pylinreg.book.gradients import mean_products, sums_gradient
from pylinreg.book.losses import mean_loss
from pylinreg.book.matrix import Matrix
from pylinreg.book.rates import batch_curvature, curvatures
from pylinreg.book.standardizing import standardized, to_original, to_standardized
from pylinreg.book.vector import Number, Vector
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact, floats
from pylinreg.fitting.descent.losses import Function, Loss, as_loss, squared_loss
from pylinreg.support.design import Column
from pylinreg.support.errors import InputError, SingularError
from pylinreg.support.inputs import Data, check_coefficients
from pylinreg.support.kinds import Numbers
from pylinreg.support.progress import progress
from pylinreg.support.values import check_flag

_LARGEST = 1e140  # squares and their sums must stay within the range of floats
_dot = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))  # new in 3.12


class Bowl:
    """The mean loss of coefficients w, over the `columns` of X and a response `y`.

    These are floats: (x - centre) / scale for each predictor, and y - `level`.
    """

    def __init__(
        self,
        data: Data,
        loss: Function = squared_loss,
        standardize: bool = True,
        start: Numbers | None = None,
    ) -> None:
        self.data = data
        self.loss = squared_loss if loss is squared_loss else as_loss(loss)
        self.squared = self.loss.value is squared_loss.value
        self.standardize = check_flag(standardize, "standardize")
        self.intercept = data.X.encoder.intercept
        self._make_columns()
        start = [0] * len(self.columns) if start is None else start
        self.original_start = check_coefficients(start, data.X.encoder, "start")
        self.start = self._from_original(self.original_start)
        self._latest: tuple[Vector | None, Vector] = None, self.start
        self._batches: dict[int, float] = {}  # their steepness, by size
        # From zeros the residuals are y itself, which standardising has not rounded.
        if any(self.original_start):
            self.first_height = self.height(self.start)
        else:
            y = _Column(floats(data.y))
            squares = y @ y / len(y) / 2
            self.first_height = squares if self.squared else self.loss.mean(y)
        if not isfinite(self.first_height):
            raise InputError("the loss overflows at the start; use smaller units for y")

    def _make_columns(self) -> None:
        X, y, _ = self.data
        scale, centre = self.standardize, self.standardize and self.intercept
        for name, x in zip(X.encoder.names, X.columns):
            if len(x) > 1 and X.encoder.ones_advice and all(v == 1 for v in x):
                advice = X.encoder.ones_advice
                raise SingularError(f"column {name!r} is constant; remove it{advice}")
        parts = [_in_working_units(x, centre, scale) for x in X.columns]
        self.y, level, _ = _in_working_units(y, centre, False, not self.squared)
        ones: list[Vector] = [_Ones([1.0] * len(y))] * self.intercept
        self.columns = ones + [z for z, _, _ in parts]
        self.centres = [float(m) for _, m, _ in parts]
        self.scales = [s for _, _, s in parts]
        self.level = float(level)
        self._exact = level, [m for _, m, _ in parts], [*map(Fraction, self.scales)]
        if not any(map(any, self.columns)):
            raise SingularError("every column is 0; there is nothing to fit")

    def original(self, w: Vector, exactly: bool = False) -> Sequence[Number]:
        """w in the units of the data, as floats or as Fractions."""
        if not self.standardize:
            return tuple(w)
        rounded = self.level, self.centres, self.scales
        (level, m, s), skip = self._exact if exactly else rounded, not self.intercept
        kind: Any = Fraction if exactly else float
        first, *rest = map(kind, [0] * skip + list(w))
        return tuple(to_original([first + level, *rest], m, s))[skip:]

    def _from_original(self, coefficients: Sequence[Number]) -> Vector:
        if not self.standardize:
            return Vector(floats(coefficients))
        (level, m, s), skip = self._exact, not self.intercept
        first, *rest = map(Fraction, [0] * skip + list(coefficients))
        return Vector(floats(to_standardized([first - level, *rest], m, s)[skip:]))

    @cached_property
    def X(self) -> Matrix:
        """The rows."""
        return Matrix(zip(*self.columns))

    @cached_property
    def sums(self) -> tuple[Matrix, Vector]:
        """G = XᵀX / n and c = Xᵀy / n."""
        return mean_products(self.columns, self.y)

    @cached_property
    def sizes(self) -> list[float]:
        """Each column's root mean square."""
        return [hypot(*z) / len(z) ** 0.5 for z in self.columns]

    @cached_property
    def y_size(self) -> float:
        """The root mean square of y."""
        return float(hypot(*self.y) / len(self.y) ** 0.5)

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The flattest and the steepest, under the squared loss."""
        G = self.sums[0]
        if len(G) < 50:
            return curvatures(G)
        scale = max(G.diagonal())  # the same steps, but counted, and for just these two
        band = list(progress(tridiagonal(G / scale), "column", len(G)))
        return bisect(band, 0) * scale, bisect(band, len(G) - 1) * scale

    @cached_property
    def condition(self) -> float:
        """Steepest over flattest; infinite if floats cannot tell the latter from 0."""
        flattest, steepest = self.curvatures
        return steepest / flattest if flattest > 1e-14 * steepest else inf

    @cached_property
    def factors(self) -> Elimination:
        """G = L D Lᵀ."""
        return Elimination(self.sums[0])

    def steepness(self, size: int) -> float:
        """The most curvature that any batch of so many different rows can show."""
        n = len(self.y)
        if size >= n > 1:
            return self.curvatures[1]
        if size not in self._batches:
            self._batches[size] = float(batch_curvature(self.X, size))
        # Nor can a batch have more than all the rows' curvature, spread over fewer.
        spread = n / size * self.curvatures[1] if size > 1 else inf
        return min(self._batches[size], spread)

    def gradient(self, w: Vector) -> Vector:
        """Under the squared loss. A step, its loss and its check share the work."""
        if w is not self._latest[0]:
            form = sums_gradient if len(w) < 8 else _wide_gradient
            self._latest = w, form(*self.sums, w)
        return self._latest[1]

    def height(self, w: Vector) -> float:
        """The mean loss at w.

        The squared loss needs no rows. Its gradient changes evenly, so the climb from
        a known point is the step times the average of the gradients at its two ends.
        """
        if not self.squared:
            return self.height_by_rows(w)
        point, slope, known = self._anchor
        gradient = self.gradient(w)
        climb: float = sum(map(mul, map(add, gradient, slope), map(sub, w, point))) / 2
        if -inf < known + climb < known / 1000 and known > 1e-30 * self.y_size**2:
            self._anchor = w, gradient, self.height_by_rows(w)  # digits have cancelled
            return self._anchor[2]
        return max(known + climb, 0.0)

    def height_by_rows(self, w: Vector) -> float:
        """The mean loss at w, with no shortcut."""
        try:
            return float(mean_loss(self.X, self.y, w, self.loss.value))
        except OverflowError:  # from ** or exp
            return inf

    @cached_property
    def _anchor(self) -> tuple[Vector, Vector, float]:
        """A point, with its gradient and its loss."""
        _, c = self.sums
        return c * 0.0, -c, self.y @ self.y / (2 * len(self.y))

    def __getstate__(self) -> dict[str, Any]:
        """Results always pickle. A loss that cannot, such as a lambda, stays behind."""
        import pickle

        state = {name: value for name, value in vars(self).items() if name != "X"}
        try:
            pickle.dumps(self.loss)
        except (pickle.PicklingError, AttributeError, TypeError):
            state["loss"] = Loss(_left_behind, name=self.loss.name)
        return state


def _wide_gradient(G: Matrix, c: Vector, w: Vector) -> Vector:
    """`sums_gradient`, with the long dot products left to Python's built-ins."""
    return Vector([_dot(row, w) - cj for row, cj in zip(G.rows, c)])


def _left_behind(r: float) -> float:
    raise InputError("this loss could not be pickled; define it with def, in a module")


class _Column(Vector):
    """A long Vector of floats, whose dot product is left to Python's built-ins."""

    __slots__ = ()

    def __matmul__(self, other: Vector) -> Number:
        return sum(self) if type(other) is _Ones else _dot(self, other)


class _Ones(_Column):
    """The intercept's column."""


def _in_working_units(
    column: Column, centre: bool, scale: bool, robust: bool = False
) -> tuple[Vector, Number, float]:
    """(column - m) / s, with m and s. If `robust`, m is the median, not the mean."""
    x = Vector(map(float, column))
    m, s = _mean_and_deviation(x)
    size = hypot(m, s)
    if size and not 1 / _LARGEST < size < _LARGEST:
        raise InputError(
            "descent works in floats, and needs values from 1e-140 to 1e140 in size; "
            "change the units of the data, or use ols()"
        )
    origin: Number = 0
    if not centre:
        m, s = 0.0, size
    elif robust or s <= abs(m) / 1000:  # as with timestamps: subtract first, then round
        origin, values = Fraction(sorted(column)[len(x) // 2]), exact(column)
        x = Vector(combine([values, ExactColumn([1] * len(x))], [1, -origin]).floats())
        m, s = (0.0, 1.0) if robust else _mean_and_deviation(x)
        if s <= values.rounded * NOISE * size:  # constant, but for rounding
            s = size
    s = s if scale and s else 1.0
    z = standardized(x, m, s) if centre or scale else x
    return _Column(z), origin + Fraction(m), s


def _mean_and_deviation(x: Vector) -> tuple[float, float]:
    m = x.mean()
    return m, math.dist(x, (m,) * len(x)) / math.sqrt(len(x))
