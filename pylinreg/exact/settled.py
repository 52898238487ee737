"""Which predictions the data can settle, once collinear columns have been dropped.

If s = 2x in every fitted row, the data cannot tell the effect of s from that of x. That
does no harm to a new row with s = 2x. For any other row, the prediction would depend on
which of the two we happened to drop.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import mul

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
    with solution.arithmetic():
        return not (solution.relations and any(_breaches(solution, columns)))


def check_settled(solution: Solution, X: Design) -> None:
    """Refuse new rows that break a relation which all the fitted rows keep."""
    with solution.arithmetic():
        found = solution.relations and list(_breaches(solution, X.exact_columns()))
    if found:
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
    fitted, inverse = solution.moments.rounded, solution.inverse
    for relation in solution.relations:
        used = [column[k] for k in relation.factors]
        factors = [c / column[k].denominator for k, c in relation.factors.items()]
        rounded = (max(column[k].rounded, fitted[k]) for k in relation.factors)
        noise = [to_decimal(NOISE) * times for times in rounded]
        for i, row in enumerate(zip(*(x.integers for x in used))):
            parts = list(map(mul, factors, row))
            gap = abs(sum(parts)) - relation.slack - dot(map(abs, parts), noise)
            # A relation found on rounded data is less sure the further out we go.
            if gap > 0 and gap**2 > relation.noise**2 * share_at(inverse, kept, i):
                yield i, relation
                break
