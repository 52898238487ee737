"""From exact sums to coefficients that are right to the last digit.

Elimination on XᵀX has a meaning in terms of regression. Take the columns one at a
time. When column k arrives, solving against the earlier rows *regresses it on the
earlier columns*, and its pivot is the SSE of that regression: what is left of the
column that the others cannot explain. So one step does every job:

- A predictor with nothing left is *collinear* with the earlier ones.
- For y, taken last, the step gives the coefficients, and its pivot is the SSE.
- If nothing is left of y, the fit is *perfect*.

What is "nothing"? In floats 0.1 + 0.2 is not 0.3, so a column typed as the sum of two
others leaves a trace. A float may be off by 2⁻⁵³ of its size, so rounding alone can
leave 2⁻⁵³ (‖xₖ‖ + Σ |cⱼ| ‖xⱼ‖), where c are the regression's coefficients and only
rounded columns count. Less than a few times that is noise. More is information,
however small.

Fractions would do the elimination exactly, but their digits multiply at each step. We
use Decimals of 57 digits, bound the error of each result, and start again with more
digits in the rare case that a bound is not small enough.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import cached_property
from operator import truediv
from typing import Any, NamedTuple

from pylinreg.book.elimination import Elimination
from pylinreg.book.matrix import Matrix
from pylinreg.book.vector import dot
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact
from pylinreg.exact.decimals import NeedsDigits, precision, to_decimal
from pylinreg.exact.moments import Moments
from pylinreg.support.design import INTERCEPT, Column, Design, Encoder
from pylinreg.support.errors import SingularError
from pylinreg.support.frozen import Frozen
from pylinreg.support.inputs import Data
from pylinreg.support.values import check_choice, listing

FIRST_DIGITS = 57
SURE_DIGITS = 22  # a result must be right to this many; a float holds 17


class _Regression(NamedTuple):
    """One column regressed on the columns kept so far."""

    multiples: list[Decimal]
    coefficients: list[Decimal]
    leftover: Decimal  # the sum of squared residuals
    size: Decimal  # ‖xₖ‖ + Σ |cⱼ| ‖xⱼ‖
    noise: Decimal  # the length of leftover that rounded inputs could cause


class _Attempt:
    """The elimination at one precision."""

    def __init__(self, moments: Moments, digits: int, final: bool) -> None:
        self.sums, self.final = moments.matrix.rows, final
        self.error = Decimal(1).scaleb(6 - digits)  # relative, with room to pile up
        with precision(9):
            self.norms = [to_decimal(x).sqrt() for x in moments.matrix.diagonal()]
        self.noise = [to_decimal(NOISE) * rounded for rounded in moments.rounded]
        self.factors = Elimination()
        self.kept: list[int] = []

    def regress(self, k: int) -> _Regression:
        sums = tuple(self.sums[k])
        row = [to_decimal(sums[j]) for j in self.kept]
        multiples, leftover = self.factors.reduce(row, to_decimal(sums[k]))
        c = self.factors.back(multiples)
        used = [*self.kept, k]
        parts = [abs(factor) * self.norms[j] for factor, j in zip([*c, 1], used)]
        noise = dot(parts, [self.noise[j] for j in used])
        return _Regression(multiples, c, leftover, sum(parts, Decimal(0)), noise)

    def is_explained(self, fit: _Regression) -> bool:
        noise, error = fit.noise**2, self.error * fit.size**2
        return fit.leftover + error < noise or self.sure(fit.leftover, error) <= noise

    def sure(self, value: Decimal, error: Decimal) -> Decimal:
        """The value if it dwarfs its error; 0 if no precision tells it from 0."""
        if abs(value) >= error.scaleb(SURE_DIGITS):
            return value
        if self.final and abs(value) <= error:
            return Decimal(0)
        raise NeedsDigits


class Solution(Frozen):
    """The least squares solution in Decimals, before any rounding to floats.

    >>> solution = Solution(Moments.of([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    >>> [float(w) for w in solution.coefficients], float(solution.sse)
    ([1.4, 1.0], 3.2)
    """

    moments: Moments
    digits: int
    kept: tuple[int, ...]  # positions in the moments: 0 is the intercept
    names: tuple[str, ...]
    collinear: tuple[str, ...]  # for each column that was dropped, the reason
    coefficients: tuple[Decimal, ...]
    errors: tuple[Decimal, ...]  # bounds on the coefficients' arithmetic error
    blur: Decimal  # a share of a sum of squares below this may be only rounding
    sse: Decimal
    perfect: bool
    total: Decimal  # the SSE with no predictors
    explained: Decimal  # total - sse
    flat: bool  # y is constant: the total is only noise
    constant: tuple[Decimal, ...] | None  # coefficients that predict 1 in every row
    # Column k less what earlier columns explain is X @ directions[k], and its sum of
    # squares is pivots[k]. These leftovers are at right angles to each other.
    directions: tuple[tuple[Decimal, ...], ...]
    pivots: tuple[Decimal, ...]
    gains: tuple[Decimal, ...]  # how far each column, in its turn, lowers the SSE
    inverse_diagonal: tuple[Decimal, ...]

    def __init__(self, moments: Moments, collinear: str = "raise") -> None:
        check_choice(collinear, "collinear", ["raise", "drop"])
        # With twice the digits that the sums have, what still looks like 0 is 0.
        longest = max(x.numerator.bit_length() for x in moments.matrix.diagonal())
        digits = FIRST_DIGITS
        enough = FIRST_DIGITS + 2 * longest // 3
        while True:
            try:
                with precision(digits):
                    attempt = _Attempt(moments, digits, final=digits >= enough)
                    self._set(moments=moments, digits=digits)
                    self._take_columns(attempt, collinear)
                    self._take_response(attempt)
                return
            except NeedsDigits:
                digits = min(2 * digits, enough) if digits < enough else 2 * digits

    def _take_columns(self, attempt: _Attempt, collinear: str) -> None:
        encoder = self.moments.encoder
        names = (INTERCEPT, *encoder.names)
        directions = []
        reasons = []
        for k in range(0 if encoder.intercept else 1, len(names)):
            fit = attempt.regress(k)
            if attempt.is_explained(fit):
                reasons.append(_why_collinear(attempt, fit, names, k))
            else:
                attempt.factors.append(fit.multiples, fit.leftover)
                attempt.kept.append(k)
                directions.append((*(-c for c in fit.coefficients), Decimal(1)))
            if reasons and collinear == "raise":
                raise SingularError(
                    f"{reasons[0]}, so its effect cannot be estimated; remove it, "
                    'or use collinear="drop"'
                )
        if not attempt.kept:
            raise SingularError("every column is 0; there is nothing to fit")
        self._set(kept=tuple(attempt.kept), names=tuple(names[k] for k in attempt.kept))
        self._set(directions=tuple(directions), pivots=tuple(attempt.factors.pivots))
        self._set(collinear=tuple(reasons))
        self._set(inverse_diagonal=tuple(dot(a, b) for a, b in self._inverse_halves()))

    def _take_response(self, attempt: _Attempt) -> None:
        fit = attempt.regress(-1)
        # An error in the sums reaches the coefficients through the inverse of XᵀX.
        with precision(9):
            reach = [v.sqrt() for v in self.inverse_diagonal]
        spread = dot(reach, [attempt.norms[k] for k in self.kept])
        errors = tuple(attempt.error * fit.size * spread * r for r in reach)
        noise = dot(reach, [attempt.norms[k] * attempt.noise[k] for k in self.kept])
        self._set(blur=attempt.error * spread**2 + min(noise**2, Decimal("1e-20")))
        square_error = attempt.error * fit.size**2
        sse = attempt.sure(fit.leftover, square_error)
        gains = (m * m * d for m, d in zip(fit.multiples, self.pivots))
        self._set(coefficients=tuple(map(attempt.sure, fit.coefficients, errors)))
        self._set(errors=errors, sse=sse, perfect=attempt.is_explained(fit))
        self._set(gains=tuple(g if g > square_error else Decimal(0) for g in gains))
        self._measure_total(attempt, square_error)

    def _measure_total(self, attempt: _Attempt, error: Decimal) -> None:
        """Measure y from its mean if the model can fit a constant, or else from 0."""
        moments, constant = self.moments, None
        if self.moments.encoder.intercept:
            constant = (Decimal(1),) + (Decimal(0),) * (len(self.kept) - 1)
        elif attempt.is_explained(ones := attempt.regress(0)):
            constant = tuple(ones.coefficients)
        total = to_decimal(moments.spread_of_y if constant else moments.matrix[-1, -1])
        flat = total <= (attempt.noise[-1] * attempt.norms[-1]) ** 2
        alone = constant and len(self.kept) == 1
        explained = Decimal(0) if alone else attempt.sure(total - self.sse, error)
        self._set(constant=constant, total=total, flat=flat)
        self._set(explained=max(explained, Decimal(0)))

    def _inverse_halves(self) -> list[tuple[list[Decimal], list[Decimal]]]:
        """The columns of T and of D⁻¹T, bottom up. T holds the directions as rows."""
        rows, pivots = self.directions[::-1], self.pivots[::-1]
        columns = ([t[j] for t in rows[: len(rows) - j]] for j in range(len(rows)))
        return [(column, list(map(truediv, column, pivots))) for column in columns]

    @cached_property
    def inverse(self) -> Matrix:
        """The inverse of XᵀX, which is Tᵀ D⁻¹ T."""
        with self.arithmetic():
            halves = self._inverse_halves()
            pairs = enumerate(halves, 1)
            return Matrix.symmetric(
                [[dot(a, b) for _, b in halves[:k]] for k, (a, _) in pairs]
            )

    def arithmetic(self) -> AbstractContextManager[Any]:
        """A Decimal context in which further work on the solution loses nothing."""
        return precision(2 * self.digits)

    def columns(self, X: Design) -> list[ExactColumn]:
        """The columns of X that have a coefficient."""
        columns = X.exact_columns()
        return [columns[k - (not X.encoder.intercept)] for k in self.kept]

    def predict(self, X: Design) -> tuple[float, ...]:
        """X w, rounded only at the end.

        Rounded coefficients would not do: on timestamps, an intercept of -1.7e9 has
        to cancel all but the last few digits of the other term.
        """
        columns = self.columns(X)
        return self._rounded(combine(columns, self.coefficients), columns)

    def residuals(self, data: Data) -> tuple[float, ...]:
        """y - X w, rounded only at the end."""
        columns = self.columns(data.X)
        factors = [1, *(w.copy_negate() for w in self.coefficients)]
        return self._rounded(combine([exact(data.y), *columns], factors), columns)

    def _rounded(
        self, result: ExactColumn, columns: list[ExactColumn]
    ) -> tuple[float, ...]:
        """A value smaller than its own error bound is exactly 0."""
        values = list(result.floats())
        with precision(9):
            per_unit = [e / c.denominator for e, c in zip(self.errors, columns)]
            largest = [2**c.bits for c in columns]
            ceiling = float(dot(per_unit, largest))
            for i in [i for i, value in enumerate(values) if abs(value) <= ceiling]:
                row = [abs(c.integers[i]) for c in columns]
                if not values[i] or abs(values[i]) <= float(dot(per_unit, row)):
                    values[i] = 0.0
        return tuple(values)


def regress(
    columns: Sequence[Column],
    y: Column,
    weights: Column | None = None,
    *,
    intercept: bool = True,
) -> Solution:
    """Least squares on columns of our own making, leaving out any that is collinear.

    >>> regress([[1, 2, 3], [2, 4, 6]], [2, 4, 5]).kept
    (0, 1)
    """
    encoder = Encoder(map(str, range(len(columns)))).copy_with(intercept=intercept)
    X = Design(columns, encoder, range(1, len(y) + 1))
    return Solution(Moments(Data(X, y, weights)), collinear="drop")


def _why_collinear(
    attempt: _Attempt, fit: _Regression, names: Sequence[str], k: int
) -> str:
    floor = max(100 * fit.noise, attempt.error.sqrt() * fit.size)
    shares = (abs(c) * attempt.norms[j] for c, j in zip(fit.coefficients, attempt.kept))
    involved = [j for j, share in zip(attempt.kept, shares) if share > floor]
    if not attempt.norms[k]:
        return f"column {names[k]!r} is constant, 0 in every row"
    if involved == [0]:
        return f"column {names[k]!r} is constant, like the intercept"
    others = (
        repr(names[j]) if j else "the intercept" for j in involved or attempt.kept
    )
    return f"column {names[k]!r} is collinear with {listing(others)}"
