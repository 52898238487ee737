"""Testing several coefficients at once: nested models, and any linear claim.

A t test asks about one coefficient. A category with four levels has three, and the
question "does it matter?" is about them all. So fit the model with and without them.
More columns always lower the SSE, by about σ² each even if they are useless. Hence

    F = (the fall in the SSE / the number of columns added) / σ²

is near 1 if they are useless, and larger if they are not.

This F equals Wald's statistic for the claim that the added coefficients
are 0. So nothing is fitted twice, and a robust covariance can take the classical
one's place.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from math import isnan
from typing import Any

from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.solution import Solution, regress
from pylinreg.fitting.covariance import Claim
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.support.report import Record, Report, Result, number, probability, record
from pylinreg.support.values import as_tuple, check_numbers, listing

NO_NOISE = "The test is undefined: the residuals tell too little about the noise."


class HypothesisTest(Result):
    """The outcome of a test: a `statistic`, its `p_value` and degrees of freedom `df`.

    >>> HypothesisTest("Coin test", "chi-squared", 4.0, 0.0455, df=[1])
    Coin test: chi-squared 4 on 1 df, p 0.0455
    """

    name: str
    statistic: float
    p_value: float
    df: tuple[float, ...]
    _symbol: str

    def __init__(
        self,
        name: str,
        symbol: str,
        statistic: float,
        p_value: float,
        df: Iterable[float] = (),
    ) -> None:
        self._set(name=name, statistic=statistic, p_value=p_value, df=tuple(df))
        self._set(_symbol=symbol)

    def record(self) -> Record:
        """The test as a dict, for json, csv or pandas."""
        df = {f"df{k}": value for k, value in enumerate(self.df, 1)}
        return record(
            test=self.name, statistic=self.statistic, p_value=self.p_value, **df
        )

    def _report(self) -> Report:
        df = f" on {listing(f'{df:,}' for df in self.df)} df" if self.df else ""
        outcome = f"{number(self.statistic, 4)}{df}, p {probability(self.p_value)}"
        notes = [NO_NOISE] if isnan(self.p_value) else []
        return Report(f"{self.name}: {self._symbol} {outcome}", notes=notes)


def check_fit(fit: Any) -> Fit:
    """Refuse a result that has no standard errors to work with.

    >>> check_fit([1, 2])
    Traceback (most recent call last):
    pylinreg.support.errors.InputError: this needs a fit from ols() or lm(), not a list
    """
    if not isinstance(fit, Fit):
        raise InputError(
            f"this needs a fit from ols() or lm(), not a {type(fit).__name__}"
        )
    return fit


def _f_test(fit: Fit, name: str, f_value: float, claims: int) -> HypothesisTest:
    covariance = fit.uncertainty
    label = f" ({covariance.label})" if covariance.robust else ""
    p_value = covariance.f_tail(f_value, claims)
    return HypothesisTest(name + label, "F", f_value, p_value, [claims, covariance.df])


def are_zero(positions: Iterable[int]) -> list[Claim]:
    """The claims that these coefficients are 0.

    >>> are_zero([2])
    [{2: Decimal('1')}]
    """
    return [{j: Decimal(1)} for j in positions]


def linear_hypothesis(fit: Fit, claims: Any, values: Any = None) -> HypothesisTest:
    """Test that some combinations of the coefficients equal `values`, or 0.

    A claim is a dict of factors by name, or a list with a factor per coefficient.
    Give one claim, or a list of them to test together. Could the slope be 2?

    >>> from pylinreg import ols
    >>> linear_hypothesis(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), {"x": 1}, 2)
    Linear hypothesis: F 9.375 on 1 and 3 df, p 0.05491
    """
    rows = _claim_rows(check_fit(fit), claims)
    values = [0] * len(rows) if values is None else values
    values = check_numbers(
        values if isinstance(values, Iterable) else [values], "values"
    )
    if len(values) != len(rows):
        raise InputError(f"give one value per claim: {len(rows)}, not {len(values)}")
    if not all(map(any, rows)) or regress(rows, rows[0], intercept=False).collinear:
        raise InputError("a claim is all zeros, or follows from the others; remove it")
    with fit.solution.arithmetic():
        R = [{j: to_decimal(x) for j, x in enumerate(row) if x} for row in rows]
        f_value = fit.uncertainty.f_value(R, list(map(to_decimal, values)))
    return _f_test(fit, "Linear hypothesis", f_value, len(rows))


def _claim_rows(fit: Fit, claims: Any) -> list[Sequence[Any]]:
    claims = [claims] if isinstance(claims, Mapping) else as_tuple(claims, "claims")
    if not claims or not isinstance(claims[0], Iterable):
        claims = [claims]
    rows = []
    for claim in claims:
        if isinstance(claim, Mapping):
            for name in claim.keys() - fit.names:
                known = listing(map(repr, fit.names))
                raise InputError(
                    f"there is no coefficient {name!r}; choose from {known}"
                )
            claim = [claim.get(name, 0) for name in fit.names]
        rows.append(check_numbers(claim, "a claim"))
        if len(rows[-1]) != len(fit.names):
            raise InputError(f"a claim needs a factor for each of {listing(fit.names)}")
    return rows


def compare(smaller: Fit, larger: Fit) -> HypothesisTest:
    """Test whether the larger model is better than a special case of it.

    >>> from pylinreg import ols
    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> compare(ols(x, y), ols([[a, a * a] for a in x], y))  # a curve gains nothing
    Nested models: F 0 on 1 and 2 df, p 1
    """
    small = check_fit(smaller).solution
    large = check_fit(larger).solution
    if hasattr(smaller, "scale_test") or hasattr(larger, "scale_test"):
        raise InputError(
            "a fit with scale= has weights of its own, so an F test cannot compare it; "
            "use its scale_test, linear_hypothesis() or AIC"
        )
    _check_same_rows(smaller, larger)
    added = len(large.kept) - len(small.kept)
    if added < 1:
        raise InputError("the second model must have more coefficients than the first")
    covariance = larger.uncertainty
    extra = _extra_columns(small, large)
    if smaller.uncertainty.robust and smaller.uncertainty.label != covariance.label:
        raise InputError("the test uses the larger fit's standard errors; set those")
    if extra is not None:
        f_value = covariance.f_value(are_zero(extra))
    elif not _is_nested(smaller, larger):
        raise InputError(
            "the models are not nested: the second cannot make every prediction that "
            "the first can; compare their AIC instead"
        )
    elif covariance.robust:
        raise InputError(
            "with robust errors the second model must have all the columns of the "
            "first, under the same names; or use linear_hypothesis()"
        )
    else:
        with large.arithmetic():
            fall = small.sse - large.sse
            f_value = covariance.f_from_fall(
                fall * (fall > large.blur * large.sse), added
            )
    return _f_test(larger, "Nested models", f_value, added)


def _check_same_rows(a: Fit, b: Fit) -> None:
    def sums(fit: Fit) -> object:
        return fit.n, fit.moments.select([0]).matrix, fit.moments.log_weights

    same = sums(a) == sums(b)
    if same and a.held_data and b.held_data:
        same = floats(a.data.y) == floats(b.data.y)
        if a.data.X.given == b.data.X.given:  # their row numbers mean the same
            same = same and a.rows == b.rows
    if not same:
        raise InputError(
            f"the fits are to different rows, responses or weights ({a.n:,} rows and "
            f"{b.n:,}); fit both to the same, dropping incomplete rows from each"
        )


def _extra_columns(small: Solution, large: Solution) -> list[int] | None:
    """The columns that only the larger fit has, if the rest are the smaller fit's."""
    position = dict(zip(large.names, large.kept))
    if not position.keys() >= set(small.names):
        return None
    shared = large.moments.select([position[name] for name in small.names])
    if shared.matrix != small.moments.select(small.kept).matrix:
        return None
    return [j for j, name in enumerate(large.names) if name not in small.names]


def _is_nested(smaller: Fit, larger: Fit) -> bool:
    """Whether each of the smaller fit's columns is collinear with the larger's."""
    columns = [c for fit in (larger, smaller) for c in fit.solution.columns(fit.data.X)]
    both = regress(columns, larger.data.y, larger.data.weights, intercept=False)
    return len(both.kept) == len(larger.names)
