"""Which predictions the data can settle, once collinear columns have been dropped.

If s = 2x in every fitted row, the data cannot tell the effect of s from that of x. That
does no harm to a new row with s = 2x. For any other row, the prediction would depend on
which of the two we happened to drop.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from pylinreg.book.vector import Number, dot
from pylinreg.exact.columns import NOISE, ExactColumn, exact
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.leverages import share_at
from pylinreg.exact.solution import Relation, Solution
from pylinreg.support.design import Design
from pylinreg.support.errors import InputError


def settles(solution: Solution, row: Sequence[Number]) -> bool:
    """Whether the data settle a row of X, or any combination of the coefficients.

    It has a number for each of the encoder's `coefficient_names`, dropped or not.
    """
    columns = [exact([x]).copy_with(rounded=True) for x in row]
    return not any(_breaches(solution, columns))


def check_settled(solution: Solution, X: Design) -> None:
    """Refuse new rows that break a relation which all the fitted rows keep."""
    if solution.relations and (found := list(_breaches(solution, X.exact_columns()))):
        i, relation = min(found, key=lambda breach: breach[0])
        raise InputError(
            f"the data cannot settle a prediction for {X.name_rows([X.rows[i]])}: in "
            f"the fitted rows {relation.reason}, but not in this one; leave the row "
            "out, or fit to data with such rows"
        )


def _breaches(
    solution: Solution, columns: list[ExactColumn]
) -> Iterator[tuple[int, Relation]]:
    """For each relation that is broken by more than rounding, the first such row."""
    column = dict(enumerate(columns, not solution.moments.encoder.intercept))
    kept = [column[k] for k in solution.kept]
    for relation in solution.relations:
        with solution.arithmetic():
            factors = [c / column[k].denominator for k, c in relation.factors.items()]
            noise = [
                to_decimal(NOISE) * max(column[k].rounded, solution.moments.rounded[k])
                for k in relation.factors
            ]
            broken = None
            for i, row in enumerate(
                zip(*(column[k].integers for k in relation.factors))
            ):
                parts = [c * x for c, x in zip(factors, row)]
                gap = abs(sum(parts, Decimal(0))) - relation.slack
                gap -= dot(map(abs, parts), noise)
                # A relation found on rounded data is less sure the further out we go.
                if gap > 0 and gap**2 > relation.noise**2 * share_at(
                    solution.inverse, kept, i
                ):
                    broken = i
                    break
        if broken is not None:
            yield broken, relation
