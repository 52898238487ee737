"""Questions about effects: any combination of coefficients, and each level's mean."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, cycle, filterfalse, product
from math import isinf, isnan, nan
from typing import NamedTuple, TypeVar

from pylinreg.book.hypotheses import bonferroni_level, holm
from pylinreg.book.standard_errors import interval, p_value, t_value
from pylinreg.exact.columns import exact
from pylinreg.exact.decimals import square_root, to_decimal, to_floats
from pylinreg.fitting.claims import (
    CONSTANT,
    Combination,
    Factors,
    as_claim,
    check_estimable,
    combined,
    read_claims,
)
from pylinreg.fitting.covariance import apply
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import NO_NOISE, check_fit
from pylinreg.fitting.summary import estimate_table
from pylinreg.support.design import INTERCEPT
from pylinreg.support.errors import InputError
from pylinreg.support.kinds import Scalar
from pylinreg.support.report import Listing, Record, Report, Result, number, record
from pylinreg.support.values import (
    Number,
    check_choice,
    check_number,
    check_share,
    listing,
)
from pylinreg.tables.coding import FormulaEncoder, level_name
from pylinreg.tables.names import variables

MAX_PAIRS = 100_000
_FIELDS = ("estimate", "standard_error", "t_value", "p_value", "low", "high")
_Numbers = tuple[float, float, float, float, float, float]  # those fields


class Mean(NamedTuple):
    """One level's mean."""

    level: object
    estimate: float
    standard_error: float
    t_value: float
    p_value: float
    low: float
    high: float


class Difference(NamedTuple):
    """The first level's mean, less the second's."""

    first: object
    second: object
    estimate: float
    standard_error: float
    t_value: float
    p_value: float
    low: float
    high: float


_Row = TypeVar("_Row", bound=NamedTuple)


class Estimate(Result):
    """An `estimate`, its `standard_error`, the test that it is 0, and its interval.

    >>> from pylinreg import ols
    >>> rise = estimate(ols([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), "10 * x")
    >>> rise.estimate, round(rise.low, 2), round(rise.high, 2)
    (10.0, -0.39, 20.39)
    """

    estimate: float
    standard_error: float
    t_value: float
    p_value: float
    low: float
    high: float
    _shown: Report

    def __init__(self, numbers: _Numbers, shown: Report) -> None:
        self._set(**dict(zip(_FIELDS, numbers)), _shown=shown)

    def record(self) -> Record:
        """The estimate as a dict, for json, csv or pandas."""
        return record(**{field: getattr(self, field) for field in _FIELDS})

    def _report(self) -> Report:
        return self._shown


class Estimates(Listing[_Row]):
    """A row for each level, or for each pair of levels.

    >>> from pylinreg import lm
    >>> fit = lm("y ~ g", {"g": list("aabb"), "y": [1, 3, 6, 8]})
    >>> [(row.level, row.estimate, row.standard_error) for row in means(fit, "g")]
    [('a', 2.0, 1.0), ('b', 7.0, 1.0)]
    """


def estimate(fit: Fit, combination: Combination, level: float = 0.95) -> Estimate:
    """A combination of coefficients, as text or as a dict of factors by name.

    >>> from pylinreg import datasets, lm
    >>> fit = lm("price ~ area + town", datasets.houses())
    >>> estimate(fit, "town[Lakeside] - town[Oldtown]")
    Estimate from price ~ area + town, 60 rows
    <BLANKLINE>
                                    estimate  std. error      t          p
    town[Lakeside] - town[Oldtown]   57678.2     6383.95  9.035  1.584e-12
    <BLANKLINE>
                                    95% low  95% high
    town[Lakeside] - town[Oldtown]    44890     70467
    """
    claims = read_claims(check_fit(fit), combination)
    if len(claims) != 1 or not any(x for n, x in claims[0].items() if n != CONSTANT):
        raise InputError("give one combination of coefficients, such as 'a - b'")
    name = combination if isinstance(combination, str) else "combination"
    check_estimable(fit, claims[0], "this combination")
    [numbers] = _infer(fit, claims, level)
    title = f"Estimate from {fit.moments.subject}"
    return Estimate(numbers, _report(fit, title, "", [name], [numbers], level, []))


def means(
    fit: Fit,
    category: str,
    level: float = 0.95,
    *,
    at: Mapping[str, Scalar] | None = None,
) -> Estimates[Mean]:
    """Each level's prediction, on equal terms: the *estimated marginal means*.

    Numbers are held at their means, or `at` the values given, and the levels of other
    categories count equally. Here b has the larger y only because it has the larger x:

    >>> from pylinreg import lm
    >>> table = {"g": list("aabb"), "x": [1, 2, 3, 4], "y": [10, 21, 30, 39]}
    >>> [row.estimate for row in means(lm("y ~ x + g", table), "g")]
    [25.5, 24.5]
    """
    category, rows, facts = _level_rows(fit, category, at)
    for value, row in rows.items():
        check_estimable(fit, row, f"the mean for {category} = {value!r}")
    found = _infer(fit, rows.values(), level)
    title = f"Means of {fit.encoder.response} by {category}"
    shown = _report(fit, title, category, map(level_name, rows), found, level, facts)
    return Estimates(shown, [Mean(value, *x) for value, x in zip(rows, found)])


def pairwise(
    fit: Fit,
    category: str,
    level: float = 0.95,
    *,
    at: Mapping[str, Scalar] | None = None,
) -> Estimates[Difference]:
    """The differences of the `means`, with Holm's p and Bonferroni's intervals.

    >>> from pylinreg import datasets, lm
    >>> pairwise(lm("price ~ area + town", datasets.houses()), "town")
    Differences in price by town
    <BLANKLINE>
    town                 estimate  std. error       t          p  95% low  95% high
    Hillview - Lakeside  -27516.7     6376.25  -4.315  6.544e-05   -43253    -11780
    Hillview - Oldtown    30161.5     6355.73   4.746  2.957e-05    14475     45848
    Lakeside - Oldtown    57678.2     6383.95   9.035  4.752e-12    41923     73434
    <BLANKLINE>
    At area = 118.85
    For all the pairs at once: Holm's p, and Bonferroni's intervals
    """
    category, rows, facts = _level_rows(fit, category, at)
    if not 0 < len(rows) * (len(rows) - 1) / 2 <= MAX_PAIRS:
        raise InputError(
            f"{category!r} has {len(rows):,} levels, but there must be from 1 to "
            f"{MAX_PAIRS:,} pairs; use estimate() for those that matter"
        )
    pairs = list(combinations(rows, 2))
    for a, b in pairs[: len(rows) - 1]:  # the other differences follow from these
        what = f"the difference between {a!r} and {b!r}"
        check_estimable(fit, combined(rows[a], -1, rows[b]), what)
    each = bonferroni_level(check_share(level, "level", 0.95), len(pairs))
    found = _infer(fit, (combined(rows[a], -1, rows[b]) for a, b in pairs), each)
    adjusted = holm([1 if isnan(x[3]) else x[3] for x in found])
    found = [
        (*x[:3], nan if isnan(x[3]) else float(p), *x[4:])
        for x, p in zip(found, adjusted)
    ]
    names = (f"{level_name(a)} - {level_name(b)}" for a, b in pairs)
    title = f"Differences in {fit.encoder.response} by {category}"
    facts.append("For all the pairs at once: Holm's p, and Bonferroni's intervals")
    shown = _report(fit, title, category, names, found, level, facts)
    return Estimates(shown, [Difference(*pair, *x) for pair, x in zip(pairs, found)])


def _infer(fit: Fit, rows: Iterable[Factors], level: float) -> list[_Numbers]:
    solution, covariance = fit.solution, fit.uncertainty
    positions = {name: j for j, name in enumerate(fit.names)}
    critical = covariance.critical(check_share(level, "level", 0.95))
    tail, found = covariance.t_distribution().sf, []
    with solution.arithmetic():
        for row in rows:
            claim = as_claim(row, positions)
            exactly = apply(claim, solution.coefficients) + to_decimal(
                row.get(CONSTANT, 0)
            )
            doubt = apply({j: abs(x) for j, x in claim.items()}, solution.errors)
            root = square_root(covariance.variance_of(claim))
            value, error = to_floats(
                [exactly * (abs(exactly) > doubt), root], "an estimate"
            )
            t = t_value(value, error) if covariance.testable and error else nan
            found.append(
                (value, error, t, p_value(t, tail), *interval(value, error, critical))
            )
    return found


def _report(
    fit: Fit,
    title: str,
    heading: str,
    names: Iterable[str],
    found: Sequence[_Numbers],
    level: float,
    facts: list[str],
) -> Report:
    covariance = fit.uncertainty
    rows = ((name, *x[:4], x[4:]) for name, x in zip(names, found))
    table = estimate_table(heading, "z" if isinf(covariance.df) else "t", level, rows)
    facts = facts + [f"Standard errors: {covariance.label}"] * covariance.robust
    return Report(title, [table], facts, [NO_NOISE] * any(isnan(x[3]) for x in found))


def _level_rows(
    fit: Fit, category: str, at: Mapping[str, Scalar] | None
) -> tuple[str, dict[object, Factors], list[str]]:
    """The category's name, the average row of X for each level, and how it was made."""
    encoder = check_fit(fit).encoder
    if not (isinstance(encoder, FormulaEncoder) and encoder.levels):
        raise InputError("this needs a formula with a category, such as y ~ x + C(g)")
    levels = dict(encoder.levels)
    category = check_choice(category, "the category", levels)
    held = _held(fit, [name for name in encoder.inputs if name not in levels], at)
    held.update((name, float(held[name])) for name in held.keys() & encoder.dates)
    rows: dict[object, Factors] = {value: {INTERCEPT: 1} for value in levels[category]}
    for crossed, columns in _crossings(encoder).items():
        order = sorted(crossed, key=lambda name: name != category)
        cells = list(product(*map(levels.__getitem__, order)))
        still = {**held, **{name: values[0] for name, values in levels.items()}}
        grid = {name: [value] * len(cells) for name, value in still.items()}
        X = encoder.encode({**grid, **dict(zip(order, map(list, zip(*cells))))})
        size = len(cells) // len(rows) if category in crossed else len(cells)
        for k in columns:
            column = exact(X.columns[k])
            totals = map(sum, zip(*[iter(column.integers)] * size))
            for row, total in zip(rows.values(), cycle(totals)):
                if total:
                    row[encoder.names[k]] = Fraction(total, column.denominator * size)
    numbers = listing(f"{name} = {number(float(x))}" for name, x in held.items())
    others = listing(name for name in levels if name != category)
    facts = [numbers and f"At {numbers}", others and f"Averaged equally over {others}"]
    return category, rows, list(filter(None, facts))


def _crossings(encoder: FormulaEncoder) -> dict[frozenset[str], list[int]]:
    """Sets of categories, and the columns that depend on no others.

    Crossing all the categories at once could make far more cells than columns.
    """
    categories, sets = dict(encoder.levels).keys(), []
    for term, factors in zip(encoder.terms, encoder.parsed.terms):
        nodes = (node for f in factors for _, powers in f.columns for node, _ in powers)
        sets += [frozenset(categories & variables(nodes))] * term.width
    found: dict[frozenset[str], list[int]] = {}
    for k, own in sorted(enumerate(sets), key=lambda pair: -len(pair[1])):
        found.setdefault(next((s for s in found if own <= s), own), []).append(k)
    return found


def _held(
    fit: Fit, names: list[str], at: Mapping[str, Scalar] | None
) -> dict[str, Number]:
    """Where each numeric input is held. As in R's emmeans, means are unweighted."""
    if not isinstance(at or {}, Mapping) or not set(at or {}) <= set(names):
        raise InputError(
            f"at takes a dict of numbers for: {listing(names) or 'nothing'}"
        )
    held = {name: check_number(x, f"{name} in at") for name, x in (at or {}).items()}
    encoder, sums = fit.encoder, fit.moments.matrix
    for name in filterfalse(held.__contains__, names):
        if fit.held_data:
            column = exact(fit.data.X.inputs[encoder.inputs.index(name)])
            held[name] = Fraction(sum(column.integers), column.denominator * fit.n)
        elif name in encoder.names and not fit.weighted:
            held[name] = sums[0, 1 + encoder.names.index(name)] / fit.n
        else:
            raise InputError(
                f"this fit holds no rows, and its sums lack the mean of {name!r}; "
                f"say where to hold it, with at={{{name!r}: value}}"
            )
    return held
