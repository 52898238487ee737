"""The fit of `y ~ x | group`. `check_fit` refuses it, unless a caller can honour it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import nan
from typing import Any, Literal

from pylinreg.book import groups as book
from pylinreg.book import sandwich, standard_errors
from pylinreg.book.vector import Vector
from pylinreg.exact.columns import ExactColumn, exact, floats, take
from pylinreg.exact.decimals import square_root, to_decimal
from pylinreg.exact.leverages import leverages
from pylinreg.exact.moments import Moments
from pylinreg.exact.settled import check_settled
from pylinreg.exact.within import GroupMoments, GroupSolution
from pylinreg.fitting.covariance import UNDEFINED, Covariance
from pylinreg.fitting.fit import Fit, Floats, Intervals
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.fitting.robust import number_groups
from pylinreg.support.design import Design
from pylinreg.support.inputs import Data
from pylinreg.support.kinds import Values
from pylinreg.support.report import Report, number
from pylinreg.support.values import counted


def fit_groups(data: Data, collinear: str) -> GroupFit:
    """The fit to a formula's exact data."""
    moments = GroupMoments(Moments(data), GroupMoments.totals_of(data))
    return GroupFit(GroupSolution(moments, collinear), data)


class GroupFit(Fit):
    """A fit with a level for each group. Its coefficients and F are the slopes'.

    >>> from pylinreg import lm
    >>> fit = lm("y ~ x | g", {"x": [1, 2, 1, 2], "g": [*"aabb"], "y": [3, 4, 10, 13]})
    >>> fit.coefficients, fit.group_levels
    ((2.0,), {'a': 0.5, 'b': 8.5})
    """

    solution: GroupSolution
    held_spreads: Sequence[Vector] | None = None  # of a loaded fit
    # A sandwich's kind of residual, each row's first part, its parts, and the factor.
    _parts: tuple[str, Sequence[int], int, Fraction] | None = None

    def __init__(self, solution: GroupSolution, data: Data | None) -> None:
        super().__init__(Covariance(solution), data)
        self._set(centered=True)

    @property
    def group_levels(self) -> dict[Any, float]:
        """Each group's own intercept, by its label."""
        solution, moments = self.solution, self.solution.moments
        w, found = Vector(solution.coefficients), []
        with solution.arithmetic():
            for m, *totals in zip(*take(moments.totals, [0, *solution.kept, -1])):
                *x, y = (to_decimal(total) / to_decimal(m) for total in totals)
                found.append(book.group_level(Vector(x), y, w))
        return dict(zip(moments.numbers, floats(found)))

    @property
    def sst(self) -> float:
        return floats([self.moments.whole.spread_of_y])[0]

    @property
    def r_squared(self) -> float:
        return self._share_explained(1, 1)

    @property
    def adjusted_r_squared(self) -> float:
        return self._share_explained(self.df_residual, self.n - 1)

    def _share_explained(self, df: int, df_total: int) -> float:
        if self.solution.flat or not df:
            return nan
        sse, sst = Fraction(self.solution.sse), self.moments.whole.spread_of_y
        share = float(standard_errors.adjusted_r_squared(sse, df, sst, df_total))
        return share if abs(share) > self.solution.blur else 0.0

    @property
    def within_r_squared(self) -> float:
        """The share of the variation within the groups that the slopes explain."""
        return super().r_squared if self.solution.total else nan

    @property
    def parameters(self) -> int:
        return super().parameters + self.moments.absorbed

    def robust(self, kind: Literal["HC0", "HC1", "HC2", "HC3"] = "HC3") -> Fit:
        errors: Any = super().robust(kind).uncertainty
        # A row that is alone in its group has leverage 1, but moves no slope.
        blind = tuple(move for move in errors.blind if isinstance(move, Vector))
        factor = Fraction(self.n, self.df_residual or 1) ** (errors.label == "HC1")
        parts = errors.label, range(self.n), 1, factor
        return self.copy_with(uncertainty=errors.copy_with(blind=blind), _parts=parts)

    def clustered(self, groups: str | Values) -> Fit:
        clusters = number_groups(self.data.X, groups)
        errors: Any = super().clustered(clusters).uncertainty
        levels = book.levels_to_count(
            self.solution.moments.groups(self.data.X), clusters
        )
        df, G = self.n - len(self.names) - levels or 1, max(clusters) + 1
        with self.solution.arithmetic():
            errors = errors.copy_with(filling=errors.filling * self.df_residual / df)
        factor = sandwich.small_sample_factor(Fraction(self.n), df, G)
        parts = None if levels < self.moments.absorbed else ("HC0", clusters, 1, factor)
        return self.copy_with(uncertainty=errors, _parts=parts)

    def newey_west(self, lags: int) -> Fit:
        fit, width = super().newey_west(lags), int(lags) + 1
        return fit.copy_with(_parts=("HC0", range(self.n), width, Fraction(1, width)))

    @cached_property
    def spreads(self) -> Sequence[Vector]:
        """The robust covariance of each group's ȳ with itself and with each slope."""
        with self.solution.arithmetic():
            if self._parts:
                return list(self._spreads(*self._parts))
            # Clusters hide the noise of the levels inside them, so take it to be σ²/m.
            noise, zeros = self.uncertainty.noise, [0] * len(self.names)
            m = map(to_decimal, self.solution.moments.totals[0])
            return self.held_spreads or [Vector([noise / x, *zeros]) for x in m]

    def _spreads(
        self, kind: str, starts: Sequence[int], width: int, factor: Fraction
    ) -> Iterator[Vector]:
        """The filling's row for each group's column, which is 0 outside the group."""
        solution, data, residuals = self.solution, self.data, self.residuals
        groups, blind = solution.moments.groups(data.X), set()
        if sandwich.HC_POWERS[kind]:
            _, rests = leverages(solution, data)
            blind = {g for g, rest in zip(groups, rests) if not rest}
            shares = (rest or 1 for rest in rests)
            residuals = (
                *map(sandwich.enlarged_residual, residuals, shares, repeat(kind)),
            )
        r = exact(residuals) * exact(data.weights or [1] * self.n)
        cells: list[Counter[int]] = [Counter() for _ in solution.moments.numbers]
        for g, pull, start in zip(groups, r.integers, starts):
            for part in range(start, start + width):
                cells[g][part] += pull
        S = []
        for x in (x * r for x in solution.columns(data.X)):
            pulls = sandwich.group_totals(x.integers, starts, max(starts) + 1)
            S.append(x.copy_with(integers=sandwich.window_totals(pulls, width - 1)))
        for g, (cell, m) in enumerate(zip(cells, solution.moments.totals[0])):
            t, scale = ExactColumn(cell.values(), r.denominator), to_decimal(factor / m)
            row = Vector(to_decimal(t.dot(exact(take(s, cell)))) for s in S)
            own = UNDEFINED if g in blind else to_decimal(t.dot(t) / m)
            yield scale * Vector([own, *solution.inverse @ row])

    def _predict(self, X: Design) -> Floats:
        if self.dropped_columns:
            check_settled(self.solution, self.solution.centred(X))
        return self.solution.predict(X)

    def _around_predictions(
        self, X: Design, noise: Sequence[float], level: float
    ) -> Intervals:
        solution, errors = self.solution, self.uncertainty
        groups, m = solution.moments.groups(X), solution.moments.totals[0]
        own = [float(1 / m[g]) for g in groups]
        shares = [a + b for a, b in zip(errors.shares_at(X), own)]
        if errors.robust and errors.testable:
            rows = zip(groups, errors.shares_at(X), zip(*solution.columns(X)))
            with solution.arithmetic():
                for i, (g, share, x) in enumerate(rows):
                    more = self.spreads[g] @ [1, *(2 * to_decimal(v) for v in x)]
                    share += float(Decimal(more) / errors.noise)
                    shares[i] = share if share > 1e-26 * own[i] else nan
        sigma = repeat(float(square_root(errors.noise)))
        found = map(standard_errors.prediction_error, sigma, shares, noise)
        critical = repeat(errors.critical(level))
        return tuple(map(standard_errors.interval, self._predict(X), found, critical))

    def to_python(self) -> str:
        return check_fit(self).to_python()  # which refuses

    def _report(self) -> Report:
        report, moments = super()._report(), self.solution.moments
        fact = (
            f"Absorbed {counted(moments.absorbed, 'level')} of {moments.group}; within "
            f"R-squared {number(self.within_r_squared, 4)}; F is for the slopes"
        )
        return report._replace(facts=[fact, *report.facts])
