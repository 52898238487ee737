"""Each row's leverage, studentised residual and Cook's distance: `book.influence`.

A weighted fit is judged by its residuals times the square roots of their weights.
"""

from __future__ import annotations

from math import copysign, fsum, inf, nan, sqrt

from pylinreg.book import influence as book
from pylinreg.exact.decimals import square_root
from pylinreg.exact.leverages import left_out_errors, leverages
from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.exact.within import GroupMoments
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.fit import Fit, Floats
from pylinreg.fitting.hypotheses import check_fit
from pylinreg.support.report import Record, Report, Result, number, records


def scaled_residuals(fit: Fit) -> Floats:
    """Each weighted residual over sqrt(SSE / (n - p)); NaN if the fit is perfect."""
    solution, weights = fit.solution, fit.data.float_weights()
    if solution.perfect:
        return (nan,) * fit.n
    sigma = float(square_root(Covariance(solution).noise))
    return tuple(e * sqrt(w) / sigma for e, w in zip(fit.residuals, weights))


class Influence(Result):
    """Diagnostics with one value per fitted row. Printing shows the ten that matter.

    `rows` has their numbers, and `labels` their names, or else those numbers as text.
    `press` is the (weighted) sum of the squared errors when each row is left out.

    >>> from pylinreg import ols
    >>> rows = influence(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    >>> rows.leverage
    (0.6, 0.3, 0.2, 0.3, 0.6)
    >>> [round(t, 2) for t in rows.externally_studentized]
    [-0.53, 0.62, 0.57, -3.74, 0.88]
    """

    rows: tuple[int, ...]
    residuals: Floats
    leverage: Floats
    internally_studentized: Floats
    externally_studentized: Floats
    cooks_distance: Floats
    left_out_errors: Floats
    press: float
    lone_rows: tuple[int, ...]  # of leverage 1: the fit has to pass through them
    _fit: Fit

    def __init__(self, fit: Fit) -> None:
        h, rests = leverages(fit.solution, fit.data)
        scaled, p = scaled_residuals(fit), fit.n - fit.df_residual
        u = [
            book.studentized(e, 1.0, rest) if rest else nan
            for e, rest in zip(scaled, rests)
        ]
        errors = left_out_errors(fit.residuals, rests)
        weights = fit.data.float_weights()
        self._set(
            _fit=fit,
            rows=fit.rows,
            residuals=fit.residuals,
            leverage=h,
            internally_studentized=tuple(u),
            externally_studentized=tuple(_external(fit, i, x) for i, x in enumerate(u)),
            cooks_distance=tuple(
                book.cooks_distance(x, a, b or nan, p) for x, a, b in zip(u, h, rests)
            ),
            left_out_errors=tuple(errors),
            press=fsum(w * e * e for w, e in zip(weights, errors)),
            lone_rows=tuple(row for row, rest in zip(fit.rows, rests) if not rest),
        )

    @property
    def fitted(self) -> Floats:
        """The prediction for each fitted row."""
        return self._fit.fitted

    @property
    def labels(self) -> tuple[str, ...]:
        """What each fitted row is called."""
        return tuple(map(self._fit.data.X.label, self.rows))

    def records(self) -> list[Record]:
        """A dict per row, for json, csv or pandas. Named rows have a `label` too."""
        return records(
            row=self.rows,
            **({"label": self.labels} if self._fit.data.X.row_names else {}),
            fitted=self.fitted,
            residual=self.residuals,
            leverage=self.leverage,
            internally_studentized=self.internally_studentized,
            externally_studentized=self.externally_studentized,
            cooks_distance=self.cooks_distance,
        )

    def _report(self) -> Report:
        columns = self.residuals, self.externally_studentized, self.leverage
        table = [["row", "residual", "studentised", "leverage", "Cook's distance"]]
        for i in largest(self.cooks_distance, 10):
            cells = (number(c[i], 4) for c in (*columns, self.cooks_distance))
            table.append([self._fit.data.X.label(self.rows[i]), *cells])
        notes = []
        if self.lone_rows:
            lone = self._fit.data.X.name_rows(self.lone_rows)
            notes.append(
                f"Leverage is 1 in {lone}, which leaves PRESS "
                "and the other values there undefined."
            )
        if len(table) == 1:
            notes.append("The fit is perfect, so no row can stand out.")
        facts = [f"PRESS {number(self.press)}"]
        return Report("The rows that move the fit most", [table], facts, notes)


def influence(fit: Fit) -> Influence:
    """Leverage, studentised residuals and Cook's distance for every fitted row.

    In Anscombe's third set, one row drags the line off the other ten:

    >>> from pylinreg import datasets, lm
    >>> rows = influence(lm("y3 ~ x3", datasets.anscombe()))
    >>> [row for row, d in zip(rows.rows, rows.cooks_distance) if d > 1]
    [3]
    """
    return Influence(check_fit(fit, groups=True))


def largest(values: Floats, count: int) -> list[int]:
    """The positions of the values that are furthest from 0, leaving out NaN."""
    defined = (i for i, value in enumerate(values) if value == value)
    return sorted(defined, key=lambda i: -abs(values[i]))[:count]


def _external(fit: Fit, i: int, u: float) -> float:
    df = fit.df_residual
    if df < 2 or u != u:
        return nan
    rest = book.share_of_sse_left(u, df)
    if rest < 1e-4:  # the subtraction has lost digits, so take the row off the sums
        sums, row = fit.moments, fit.data.take([i])
        if isinstance(sums, GroupMoments):
            others = Solution(sums.less_row(row), "drop")
        else:
            others = Solution(sums.without(Moments(row)), "drop")
        with others.arithmetic():
            rest = 0.0 if others.perfect else float(others.sse / fit.solution.sse)
    return book.externally_studentized(u, df, rest) if rest else copysign(inf, u)
