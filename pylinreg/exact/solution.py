"""From exact sums to coefficients that are right to the last digit.

As in the book's chapter on exact sums, each column in turn is fitted to those before
it. A predictor that leaves nothing is collinear, and a y that does is a perfect fit.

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
from contextlib import AbstractContextManager, suppress
from decimal import Decimal
from functools import cached_property
from math import gcd
from operator import mul, neg, truediv
from typing import Any, NamedTuple

from pylinreg.book.elimination import Elimination
from pylinreg.book.exact_sums import fit_from_sums
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import total_sum_of_squares
from pylinreg.book.vector import dot
from pylinreg.exact.columns import NOISE, ExactColumn, combine, exact, take
from pylinreg.exact.decimals import ROUGH, NeedsDigits, precision
from pylinreg.exact.moments import Moments
from pylinreg.exact.packing import Columns
from pylinreg.exact.patterns import MANY, unrelated_columns
from pylinreg.support.design import INTERCEPT, Column, Design, Encoder
from pylinreg.support.errors import SingularError
from pylinreg.support.frozen import Frozen
from pylinreg.support.inputs import Data
from pylinreg.support.progress import progress
from pylinreg.support.values import check_choice, listing

FIRST_DIGITS = 57
_SURE = Decimal("1e22")  # a result must be right to 22 digits; a float holds 17
_ZERO, _ONE, _MOST_BLUR = Decimal(0), Decimal(1), Decimal("1e-20")
_NOISE = ROUGH.divide(NOISE.numerator, NOISE.denominator)


class Relation(NamedTuple):
    """What ties a dropped column to the others: Σ factor × column is 0 in every row."""

    reason: str
    factors: dict[int, Decimal]  # by position in the moments, the dropped column's last
    slack: Decimal  # how far from 0 that sum was in the fitted rows
    noise: Decimal  # the length of the rounding that the factors were fitted to


class _Attempt:
    """The elimination at one precision."""

    def __init__(self, moments: Moments, digits: int, final: bool, apart: list[int]):
        self.moments, self.final, self.apart = moments, final, apart
        self.error = _ONE.scaleb(6 - digits)  # relative, with room to pile up
        self.last = len(moments.rounded) - 1  # y's position
        self.squares = [moments.decimal(k, k) for k in range(self.last + 1)]
        self.norms = list(map(ROUGH.sqrt, map(ROUGH.plus, self.squares)))
        self.noise = [_NOISE * rounded for rounded in moments.rounded]
        self.factors = Elimination()
        self.kept = list(apart) or [0] * moments.encoder.intercept
        for before, k in enumerate(self.kept):  # these have nothing to eliminate
            self.factors.append([_ZERO] * before, self.squares[k])

    def is_explained(self, fit: _Regression) -> bool:
        noise, error = fit.noise * fit.noise, self.error * fit.size * fit.size
        return fit.leftover + error < noise or self.sure(fit.leftover, error) <= noise

    def sure(self, value: Decimal, error: Decimal) -> Decimal:
        """The value if it dwarfs its error; 0 if no precision tells it from 0."""
        if abs(value) >= error * _SURE:
            return value
        if self.final and abs(value) <= error:
            return _ZERO
        raise NeedsDigits


class _Regression:
    """Column k regressed on those kept so far. `leftover` is its SSE."""

    def __init__(self, attempt: _Attempt, k: int) -> None:
        moments, kept, norms = attempt.moments, attempt.kept, attempt.norms
        row, square = [moments.decimal(k, j) for j in kept], attempt.squares[k]
        c, self.leftover, self.multiples = fit_from_sums(attempt.factors, row, square)
        # ‖xₖ‖ + Σ |cⱼ| ‖xⱼ‖, and the length of leftover that rounding could cause
        size, noise = norms[k], norms[k] * attempt.noise[k]
        for factor, j in zip(c, kept):
            part = abs(factor) * norms[j]
            size += part
            noise += part * attempt.noise[j]
        if self.leftover <= 900 * noise * noise and moments.encoder.degree > 1:
            from pylinreg.exact.powers import noise_of_powers  # seldom needed

            # The powers of x, up to the 30th, are rounded together: a sharper bound.
            noise = noise_of_powers(moments.whole, [*kept, k], [*c, -_ONE])
        self.size, self.noise = size, noise
        self.coefficients = [x for _, x in sorted(zip(kept, c))] if attempt.apart else c


class Solution(Frozen):
    """The least squares solution in Decimals, before any rounding to floats."""

    moments: Moments
    digits: int
    kept: tuple[int, ...]  # positions in the moments: 0 is the intercept
    names: tuple[str, ...]
    relations: tuple[Relation, ...]  # one for each column that was dropped
    coefficients: tuple[Decimal, ...]
    errors: tuple[Decimal, ...]  # bounds on the coefficients' arithmetic error
    blur: Decimal  # a share of a sum of squares below this may be only rounding
    sse: Decimal
    perfect: bool
    total: Decimal  # the SSE with no predictors
    explained: Decimal  # total - sse
    flat: bool  # y is constant: the total is only noise
    constant: tuple[Decimal, ...] | None  # coefficients that predict 1 in every row
    # The inverse of XᵀX is Σ t tᵀ / pivot over these steps, and `own` on its diagonal.
    # X t is a column less what those before it explain, so these are at right angles.
    steps: Sequence[tuple[Sequence[Decimal], Decimal]]
    own: dict[int, Decimal]  # for the columns that were taken first, out of turn
    _response: tuple[Sequence[Decimal], Decimal]  # y's multiples, and the SSE's error
    inverse_diagonal: tuple[Decimal, ...]
    norms: tuple[Decimal, ...]  # roughly, the columns' lengths
    reach: tuple[Decimal, ...]  # roughly, the roots of that diagonal
    spread: Decimal  # Σ reach × ‖x‖: how far terms in the coefficients can cancel

    def __init__(
        self, moments: Moments, collinear: str = "raise", in_turn: bool = False
    ) -> None:
        check_choice(collinear, "collinear", ["raise", "drop"])
        # Taken first, the many levels of a category need no elimination at all.
        wide = not in_turn and len(moments.rounded) > MANY
        if wide and (apart := unrelated_columns(moments.matrix)):
            with suppress(SingularError):  # which column is to blame depends on order
                return self._solve(moments, "raise", apart)
        self._solve(moments, collinear, [])

    def _solve(self, moments: Moments, collinear: str, apart: list[int]) -> None:
        digits, enough = FIRST_DIGITS, None
        while True:
            try:
                with precision(digits):
                    final = enough is not None and digits >= enough
                    attempt = _Attempt(moments, digits, final, apart)
                    self._set(moments=moments, digits=digits)
                    self._take_columns(attempt, collinear)
                    self._take_response(attempt)
                return
            except NeedsDigits:
                # With twice the digits of the sums, what still looks like 0 is 0.
                tops = (x.numerator for x in moments.whole.matrix.diagonal())
                enough = FIRST_DIGITS + 2 * max(tops).bit_length() // 3
                digits = 2 * digits if final else min(2 * digits, enough)

    @cached_property
    def _in_turn(self) -> Solution:
        return Solution(self.moments, in_turn=True) if self.own else self.copy_with()

    @property
    def pivots(self) -> list[Decimal]:
        """The sum of squares of each column, less what the earlier ones explain."""
        return [pivot for _, pivot in self._in_turn.steps]

    @property
    def gains(self) -> Sequence[Decimal]:
        """How far each column, in its turn, lowers the SSE."""
        multiples, error = self._in_turn._response
        with precision(self._in_turn.digits):
            gains = [m * m * d for m, d in zip(multiples, self.pivots)]
        return [gain if gain > error else _ZERO for gain in gains]

    @property
    def df(self) -> int:
        """The residuals' degrees of freedom."""
        return self.moments.rows - len(self.kept) - self.moments.absorbed

    def group_leverages(self, data: Data) -> Sequence[Decimal]:
        """What absorbed groups add to each row's leverage, if there are any."""
        return ()

    @property
    def collinear(self) -> tuple[str, ...]:
        """For each column that was dropped, the reason."""
        return tuple(relation.reason for relation in self.relations)

    def _take_columns(self, attempt: _Attempt, collinear: str) -> None:
        encoder = self.moments.encoder
        names = (INTERCEPT, *encoder.names)
        every = range(0 if encoder.intercept else 1, len(names))
        steps = [([_ONE], attempt.squares[0])] if attempt.kept == [0] else []
        rest, relations = [k for k in every if k not in attempt.kept], []
        for k in progress(rest, "column") if len(rest) > MANY else rest:
            fit = _Regression(attempt, k)
            if not attempt.is_explained(fit):
                attempt.factors.append(fit.multiples, fit.leftover)
                attempt.kept.append(k)
                t = [*map(neg, fit.coefficients), _ONE]
                if attempt.apart:
                    entry = dict(zip([*sorted(attempt.kept[:-1]), k], t))
                    t = [entry.get(j, _ZERO) for j in every]
                steps.append((t, fit.leftover))
                continue
            relations.append(_relation(attempt, fit, names, k))
            if collinear == "raise":
                raise SingularError(
                    f"{relations[0].reason}, so its effect cannot be estimated; "
                    + _cure(encoder, relations[0])
                )
        if not attempt.kept:
            raise SingularError("every column is 0; there is nothing to fit")
        kept = tuple(sorted(attempt.kept))
        own = {k - every[0]: 1 / attempt.squares[k] for k in attempt.apart}
        diagonal = [own.get(j, _ZERO) for j in range(len(kept))]
        for t, pivot in steps:
            for j, x in enumerate(t):
                diagonal[j] += x * (x / pivot)
        self._set(kept=kept, names=take(names, kept), steps=steps, own=own)
        self._set(inverse_diagonal=tuple(diagonal), relations=tuple(relations))

    def _take_response(self, attempt: _Attempt) -> None:
        fit = _Regression(attempt, attempt.last)
        # An error in the sums reaches the coefficients through the inverse of XᵀX.
        reach = tuple(map(ROUGH.sqrt, map(ROUGH.plus, self.inverse_diagonal)))
        norms = tuple([attempt.norms[k] for k in self.kept])
        spread = noise = _ZERO
        for k, part in zip(self.kept, map(mul, reach, norms)):
            spread, noise = spread + part, noise + part * attempt.noise[k]
        error = attempt.error * fit.size
        errors = tuple([error * spread * r for r in reach])
        self._set(
            sse=attempt.sure(fit.leftover, error * fit.size),
            coefficients=tuple(map(attempt.sure, fit.coefficients, errors)),
            errors=errors,
            norms=norms,
            reach=reach,
            spread=spread,
            blur=attempt.error * spread * spread + min(noise * noise, _MOST_BLUR),
            perfect=attempt.is_explained(fit),
            _response=(fit.multiples, error * fit.size),
        )
        self._measure_total(attempt, error * fit.size)

    def _measure_total(self, attempt: _Attempt, error: Decimal) -> None:
        """Measure y from its mean if the model can fit a constant, or else from 0."""
        constant = None
        if self.moments.encoder.intercept:
            constant = (_ONE,) + (_ZERO,) * (len(self.kept) - 1)
        elif attempt.is_explained(ones := _Regression(attempt, 0)):
            constant = tuple(ones.coefficients)
        n, total = attempt.squares[0], attempt.squares[-1]
        if constant:
            sum_y = self.moments.decimal(0, attempt.last)
            total = attempt.sure(total_sum_of_squares(n, sum_y, total), error)
        flat = total <= (noise := attempt.noise[-1] * attempt.norms[-1]) * noise
        alone = constant and len(self.kept) == 1
        gain = _ZERO if alone else max(attempt.sure(total - self.sse, error), _ZERO)
        self._set(constant=constant, total=total, flat=flat, explained=gain)

    @cached_property
    def inverse(self) -> Matrix:
        """The inverse of XᵀX, which is Tᵀ D⁻¹ T. T holds the steps' t as rows."""
        rows, pivots = zip(*self.steps[::-1]) if self.steps else ((), ())
        T = [[t[j] for t in rows if j < len(t)] for j in range(len(self.kept))]
        with precision(self.digits):
            U = [list(map(truediv, column, pivots)) for column in T]
            lower = [[dot(a, b) for b in U[:k]] for k, a in enumerate(T)]
        return Matrix.symmetric([[*a, v] for a, v in zip(lower, self.inverse_diagonal)])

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
        if len(X.rows) == 1 and (value := self._predict_one(X)):
            return (value,)
        columns = self.columns(X)
        return self._rounded(combine(columns, self.coefficients), columns)

    def _predict_one(self, X: Design) -> float | None:
        """The same sum with no columns made, unless it is near 0 or out of range."""
        scale, terms = self._terms
        row = [1, *[column[0] for column in X.columns]]
        top, bottom, error = 0, 1, 0.0
        try:
            for k, w, doubt in terms:
                a, b = row[k].as_integer_ratio()
                if bottom % b:
                    more = b // gcd(b, bottom)
                    top, bottom = top * more, bottom * more
                top += w * a * (bottom // b)
                error += doubt * abs(a / b)
            value = top / (bottom * scale)
        except OverflowError:
            return None
        return value if abs(value) > 2 * error else None

    @cached_property
    def _terms(self) -> tuple[int, list[tuple[int, int, float]]]:
        w, doubts = exact(self.coefficients), (float(e) + 1e-300 for e in self.errors)
        return w.denominator, list(zip(self.kept, w.integers, doubts))

    def residuals(self, data: Data) -> tuple[float, ...]:
        """y - X w, rounded only at the end."""
        columns = self.columns(data.X)
        factors = [1, *(w.copy_negate() for w in self.coefficients)]
        return self._rounded(combine([exact(data.y), *columns], factors), columns)

    def _rounded(self, result: ExactColumn, columns: Columns) -> tuple[float, ...]:
        """A value smaller than its own error bound is exactly 0."""
        values = list(result.floats())
        with precision(9):
            per_unit = [e / c.denominator for e, c in zip(self.errors, columns)]
            ceiling = float(dot(per_unit, [2**c.bits for c in columns]))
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
    """Least squares on columns of our own making, leaving out any that is collinear."""
    encoder = Encoder.for_columns(columns, intercept)
    X = Design(columns, encoder, range(1, len(y) + 1))
    return Solution(Moments(Data(X, y, weights)), collinear="drop")


def _relation(
    attempt: _Attempt, fit: _Regression, names: Sequence[str], k: int
) -> Relation:
    error = attempt.error.sqrt() * fit.size
    found = dict(zip(sorted(attempt.kept), fit.coefficients))
    shares = {j: abs(c) * attempt.norms[j] for j, c in found.items()}
    involved = [j for j in found if shares[j] > max(100 * fit.noise, error)]
    if not attempt.norms[k]:
        reason = "is constant, 0 in every row"
    elif involved == [0]:
        reason = "is constant, like the intercept"
    else:
        others = (repr(names[j]) if j else "the intercept" for j in involved or found)
        reason = f"is collinear with {listing(others)}"
    factors = {j: -c for j, c in found.items() if shares[j] > error / len(found)}
    factors[k], mean_weight = _ONE, attempt.squares[0] / attempt.moments.rows
    slack = (abs(fit.leftover).sqrt() + error) / mean_weight.sqrt()
    return Relation(f"column {names[k]!r} {reason}", factors, slack, fit.noise + error)


def _cure(encoder: Encoder, relation: Relation) -> str:
    """What to do about a collinear column. It may be a second intercept."""
    cure = 'remove it, or use collinear="drop"'
    factors = {j: round(float(c), 9) for j, c in relation.factors.items()}
    if factors.pop(0, 0) != -1 or not set(factors.values()) <= {0, 1}:
        return cure
    terms = [term for term in encoder.terms for _ in range(term.width)]
    parts = [terms[j - 1] for j, c in factors.items() if c]  # these add up to 1
    if encoder.formula and len(parts) > len(set(parts)) == 1:
        right = encoder.formula.partition("~")[2].strip().removeprefix("1 + ")
        return f"its term has a column for every case, so write 0 + {right}"
    return cure + encoder.ones_advice
