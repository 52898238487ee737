"""The F tests of book/hypotheses.py, for the user's fits and claims."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from math import isnan

from pylinreg.book.hypotheses import nested_f
from pylinreg.exact.columns import floats
from pylinreg.exact.decimals import to_decimal
from pylinreg.exact.solution import Solution, regress
from pylinreg.fitting.claims import (
    CONSTANT,
    Combination,
    as_claim,
    check_estimable,
    read_claims,
)
from pylinreg.fitting.covariance import UNDEFINED
from pylinreg.fitting.fit import Fit
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import Numbers, Scalar
from pylinreg.support.report import Record, Report, Result, number, probability, record
from pylinreg.support.values import check_numbers, is_collection, listing

NO_NOISE = "The test is undefined: the residuals tell too little about the noise."


class HypothesisTest(Result):
    """The outcome of a test: a `statistic`, its `p_value` and degrees of freedom `df`.

    >>> from pylinreg import ols
    >>> test = linear_hypothesis(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), "x = 0")
    >>> test.statistic, test.df, round(test.p_value, 3)
    (9.375, (1, 3), 0.055)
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


def check_fit(fit: object, groups: bool = False) -> Fit:
    """Refuse all but a least squares or likelihood fit, and by default one with a |."""
    if not isinstance(fit, Fit):
        raise InputError(
            f"this needs a fit from ols() or lm(), not a {type(fit).__name__}"
        )
    if fit.moments.absorbed and not groups:
        raise InputError(
            f"this cannot allow for the groups absorbed in {fit.encoder.formula}; "
            "write them as + C(...) in place of the |"
        )
    return fit


def _f_test(fit: Fit, name: str, f_value: float, claims: int) -> HypothesisTest:
    covariance = fit.uncertainty
    label = f" ({covariance.label})" if covariance.robust else ""
    p_value = covariance.f_tail(f_value, claims)
    return HypothesisTest(name + label, "F", f_value, p_value, [claims, covariance.df])


def linear_hypothesis(
    fit: Fit,
    claims: Combination | Iterable[Combination],
    values: Scalar | Numbers | None = None,
) -> HypothesisTest:
    """Test one claim about the coefficients, or a list of them together.

    A claim is text, such as "a = 2*b". Or it is a combination that equals its entry in
    `values`, or 0: a dict of factors by name, or a list with one per coefficient.

    >>> from pylinreg import ols
    >>> linear_hypothesis(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), "x = 2")
    Linear hypothesis: F 9.375 on 1 and 3 df, p 0.05491
    """
    rows = read_claims(check_fit(fit, groups=True), claims)
    targets = [-row.get(CONSTANT, 0) for row in rows]
    if values is not None:
        if any(targets):
            raise InputError("give the values in the claims or in values=, not in both")
        listed = values if is_collection(values) else [values]
        targets = list(check_numbers(listed, "values"))
    if len(targets) != len(rows):
        raise InputError(f"give one value per claim: {len(rows)}, not {len(targets)}")
    for k, row in enumerate(rows, 1):
        check_estimable(fit, row, f"claim {k}")
    R = [[row.get(name, 0) for name in fit.names] for row in rows]
    if not all(map(any, R)) or regress(R, R[0], intercept=False).collinear:
        raise InputError("a claim is all zeros, or follows from the others; remove it")
    positions = {name: j for j, name in enumerate(fit.names)}
    with fit.solution.arithmetic():
        sparse = [as_claim(row, positions) for row in rows]
        f_value = fit.uncertainty.f_value(sparse, list(map(to_decimal, targets)))
    return _f_test(fit, "Linear hypothesis", f_value, len(rows))


def compare(smaller: Fit, larger: Fit) -> HypothesisTest:
    """Test whether the larger model is better than a special case of it.

    >>> from pylinreg import ols
    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> compare(ols(x, y), ols([[a, a * a] for a in x], y))  # a curve gains nothing
    Nested models: F 0 on 1 and 2 df, p 1
    """
    small = check_fit(smaller).solution
    large = check_fit(larger).solution
    if smaller.sigma_varies or larger.sigma_varies:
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
        f_value = covariance.f_value([{j: Decimal(1)} for j in extra])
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
            fell = small.sse - large.sse > large.blur * large.sse
            before = small.sse if fell else large.sse
            noise = covariance.noise if covariance.testable else UNDEFINED
            f_value = float(nested_f(before, large.sse, added, noise))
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
