"""The book's table of exact sums, the *moments*, with its names and its row count."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import count, islice, repeat, tee
from math import log
from operator import add, itemgetter, sub
from typing import Any

from pylinreg.book.elimination import Elimination
from pylinreg.book.matrix import Matrix
from pylinreg.book.standard_errors import total_sum_of_squares
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, exact, floats, take
from pylinreg.exact.decimals import precision, to_decimal
from pylinreg.exact.packing import Sums, gram
from pylinreg.support.design import Encoder
from pylinreg.support.errors import InputError
from pylinreg.support.frozen import Frozen
from pylinreg.support.inputs import Data, check_data, check_some_rows
from pylinreg.support.kinds import Missing, Names, Numbers, Predictors
from pylinreg.support.values import Number, as_tuple, counted

CHUNK_ROWS = 2000  # rows held at once when reading from an iterator
_ZERO = Fraction(0)


class Moments(Frozen):
    """The exact sums of products of the columns 1, x₁, ..., xₚ and y.

    >>> sums = Moments.of([1, 2, 3], [2, 4, 5])
    >>> [[int(total) for total in row] for row in sums.matrix]
    [[3, 6, 11], [6, 14, 25], [11, 25, 45]]

    So n = 3, Σx = 6, Σy = 11, Σx² = 14, Σxy = 25 and Σy² = 45. Chunks add up:

    >>> Moments.of([1, 2], [2, 4]) + Moments.of([3], [5]) == sums
    True
    """

    matrix: Matrix  # of Fractions
    rows: int
    dropped: int  # rows left out for a missing value
    rounded: tuple[int, ...]  # of each column, as in ExactColumn
    log_weights: Fraction  # Σ log(weight), which the likelihood needs
    weighted: bool
    encoder: Encoder
    absorbed: int = 0  # how many groups' means have been taken out of the columns

    def __init__(self, data: Data) -> None:
        if not isinstance(data, Data):
            raise InputError("to sum some data, write Moments.of(X, y)")
        X, y, weights = data
        columns = [ExactColumn((1,) * len(y)), *map(exact, X.columns), exact(y)]
        logs = exact([*map(log, floats(weights))]) if weights else None
        log_weights = Fraction(sum(logs.integers), logs.denominator) if logs else _ZERO
        self._set(
            matrix=gram(columns, None if weights is None else exact(weights)),
            rows=len(y),
            dropped=X.dropped,
            rounded=tuple([column.rounded for column in columns]),
            log_weights=log_weights,
            weighted=weights is not None,
            encoder=X.encoder,
        )

    @classmethod
    def of(
        cls,
        X: Predictors,
        y: Numbers,
        *,
        weights: Numbers | None = None,
        intercept: bool = True,
        names: Names | None = None,
        missing: Missing = "raise",
    ) -> Moments:
        """The moments of some data, with the options of `ols`.

        If X is an iterator, only a chunk of it is in memory at a time.

        >>> Moments.of((i % 7 for i in range(5000)), iter(range(5000))).rows
        5000
        """
        options: Any = {"intercept": intercept, "names": names, "missing": missing}
        whole = [(X, y, weights)]
        chunks = _chunks(X, y, weights) if isinstance(X, Iterator) else whole
        parts = (
            cls(check_data(x, y, weights=w, first_row=first, **options))
            for first, (x, y, w) in zip(count(1, CHUNK_ROWS), chunks)
        )
        return sum(parts, next(parts))

    @classmethod
    def from_rows(
        cls,
        rows: Iterable[Numbers],
        *,
        weights: Numbers | None = None,
        intercept: bool = True,
        names: Names | None = None,
        missing: Missing = "raise",
    ) -> Moments:
        """The moments of rows that each hold the predictors and then y.

        >>> Moments.from_rows([(1, 2), (2, 4)]) == Moments.of([1, 2], [2, 4])
        True
        """
        rows = rows if isinstance(rows, Iterator) else as_tuple(rows, "rows")
        left, right = tee(as_tuple(row, f"row {i}") for i, row in enumerate(rows, 1))
        X = map(itemgetter(slice(-1)), left)
        y = (row[-1] if row else None for row in right)
        return cls.of(
            X, y, weights=weights, intercept=intercept, names=names, missing=missing
        )

    @property
    def whole(self) -> Moments:
        """The sums as they were before any group's means were taken out."""
        return self

    def decimal(self, j: int, k: int) -> Decimal:
        """One sum, as a Decimal of the current precision. Positions count from 0."""
        sums = self.matrix
        return sums.decimal(j, k) if type(sums) is Sums else to_decimal(sums[j, k])

    def select(self, positions: Sequence[int]) -> Moments:
        """The moments of some columns, and y. Position 0 is the intercept's."""
        chosen = [0, *filter(None, positions), -1]
        return self.copy_with(
            matrix=Matrix(Vector(take(self.matrix[i], chosen)) for i in chosen),
            rounded=take(self.rounded, chosen),
            encoder=self.encoder.select(positions),
        )

    def residual_sums(self, w: Sequence[Number]) -> tuple[list[Fraction], Fraction]:
        """Xᵀr and rᵀr for the residuals r = y - X w, exactly, without the rows."""
        first = 0 if self.encoder.intercept else 1
        factors = exact([*[0] * first, *(-Fraction(x) for x in w), 1])
        with_r = [row.dot(factors) for row in self._exact_rows]
        return with_r[first:-1], exact(with_r).dot(factors)

    @cached_property
    def _exact_rows(self) -> list[ExactColumn]:
        return list(map(exact, self.matrix))

    @property
    def spread_of_y(self) -> Fraction:
        """The SST, Σ (y - ȳ)²."""
        sums = self.matrix
        return Fraction(total_sum_of_squares(sums[0, 0], sums[0, -1], sums[-1, -1]))

    @property
    def subject(self) -> str:
        """What was summed, for the title of a report."""
        model = self.encoder.formula or self.encoder.response
        where = f" where {self.encoder.where}" if self.encoder.where else ""
        return f"{model}, {counted(self.rows, 'row')}{where}"

    @property
    def notes(self) -> list[str]:
        """What was left out, for the notes of a report."""
        note = f"Dropped {counted(self.dropped, 'row')} with a missing value."
        return [note] if self.dropped else []

    def __add__(self, other: Moments) -> Moments:
        return self._merge(other, add)

    def __sub__(self, other: Moments) -> Moments:
        rest = self.without(other)
        if rest is not NotImplemented and not rest._is_possible():
            raise never_added()
        return rest

    def without(self, other: Moments) -> Moments:
        """`self - other` with no check, for rows that are known to be among ours."""
        return self._merge(other, sub)

    def _is_possible(self) -> bool:
        """Whether any rows could have these sums: each pivot is an SSE, so ≥ 0."""
        used = [k for k, row in enumerate(self.matrix) if any(row)]
        if self.rows < 0 or self.dropped < 0 or bool(self.rows) != (0 in used):
            return False
        factors = Elimination()
        with precision(76):
            for k, j in enumerate(used):
                *row, corner = map(self.decimal, repeat(j), used[: k + 1])
                # The nudge lifts a pivot of exactly 0 clear of our own rounding.
                m, pivot = factors.reduce(row, corner * (1 + Decimal("1e-66")))
                if pivot <= 0:
                    return False
                factors.append(m, pivot)
        return True

    def _merge(self, other: Moments, sign: Callable[[Any, Any], Any]) -> Moments:
        if not isinstance(other, Moments):
            return NotImplemented
        self.encoder.check_addable(other.encoder)
        return self.copy_with(
            matrix=sign(self.matrix, other.matrix),
            rows=sign(self.rows, other.rows),
            dropped=sign(self.dropped, other.dropped),
            rounded=tuple(map(max, self.rounded, other.rounded)),
            log_weights=sign(self.log_weights, other.log_weights),
            weighted=self.weighted or other.weighted,
        )

    def __radd__(self, zero: int) -> Moments:
        return self if zero == 0 else NotImplemented  # sum() starts from 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moments) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def _value(self) -> tuple[object, ...]:
        return self.matrix, self.rows, self.log_weights, self.encoder.coefficient_names

    def __repr__(self) -> str:
        columns = counted(len(self.encoder.names), "predictor")
        return f"<Moments of {counted(self.rows, 'row')} and {columns}>"


def never_added() -> InputError:
    """The error for sums that no rows could have."""
    return InputError(
        "no rows could have these sums, so some rows were subtracted that had never "
        "been added; subtract only the moments of rows that are in the total"
    )


def _chunks(X: Iterator[Any], y: Any, weights: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Read X, y and the weights side by side, a chunk at a time."""
    ys, ws = (
        part if isinstance(part, Iterator) else iter(as_tuple(part, what))
        for part, what in [(y, "y"), (() if weights is None else weights, "weights")]
    )
    for done in count(0, CHUNK_ROWS):
        x, y, w = (list(islice(part, CHUNK_ROWS)) for part in (X, ys, ws))
        if len(y) != len(x) or (weights is not None and len(w) != len(x)):
            raise InputError(
                f"X, y and any weights must be equally long, but one ends after row "
                f"{done + min(len(x), len(y), len(x if weights is None else w)):,}"
            )
        if not x:
            return check_some_rows(done, done)
        yield x, y, None if weights is None else w
