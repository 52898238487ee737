"""Questions about effects: any combination of coefficients, and each level's mean."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, cycle, filterfalse, product
from math import isinf, isnan, nan
from typing import NamedTuple, Optional, TypeVar

from pylinreg.book.hypotheses import bonferroni_level, holm
from pylinreg.book.standard_errors import interval, p_value, t_value
from pylinreg.book.vector import is_number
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
from pylinreg.support.design import INTERCEPT, OwnInputs
from pylinreg.support.errors import InputError
from pylinreg.support.progress import progress
from pylinreg.support.report import Listing, Record, Report, Result, number, record
from pylinreg.support.values import (
    Number,
    check_choice,
    check_number,
    check_share,
    listing,
)
from pylinreg.tables.coding import FormulaEncoder, level_name
from pylinreg.tables.dates import as_days
from pylinreg.tables.names import variables

MAX_PAIRS = 100_000
At = Optional[Mapping[str, object]]  # numbers or dates, by column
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

    >>> from pylinreg import lm
    >>> fit = lm("y ~ g", {"g": list("aabbcc"), "y": [1, 3, 6, 8, 4, 6]})
    >>> estimate(fit, "g[b] - g[c]").estimate  # 7 - 5
    2.0
    """
    claims = read_claims(check_fit(fit, groups=True), combination)
    if len(claims) != 1 or not any(x for n, x in claims[0].items() if n != CONSTANT):
        raise InputError("give one combination of coefficients, such as 'a - b'")
    name = combination if isinstance(combination, str) else "combination"
    check_estimable(fit, claims[0], "this combination")
    [numbers] = _infer(fit, claims, level)
    title = f"Estimate from {fit.moments.subject}"
    return Estimate(numbers, _report(fit, title, "", [name], [numbers], level, []))


def means(
    fit: Fit, category: str, level: float = 0.95, *, at: At = None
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
    fit: Fit, category: str, level: float = 0.95, *, at: At = None
) -> Estimates[Difference]:
    """The differences of the `means`, with Holm's p and Bonferroni's intervals.

    >>> from pylinreg import lm
    >>> fit = lm("y ~ g", {"g": list("aabbcc"), "y": [1, 3, 6, 8, 4, 6]})
    >>> [(row.first, row.second, row.estimate) for row in pairwise(fit, "g")]
    [('a', 'b', -5.0), ('a', 'c', -3.0), ('b', 'c', 2.0)]
    """
    category, rows, facts = _level_rows(fit, category, at)
    if not 0 < len(rows) * (len(rows) - 1) / 2 <= MAX_PAIRS:
        raise InputError(
            f"{category!r} has {len(rows):,} levels, but there must be from 1 to "
            f"{MAX_PAIRS:,} pairs; use estimate() for those that matter"
        )
    pairs = list(combinations(rows, 2))
    first, base = next(iter(rows.items()))
    for value, row in rows.items():  # what all the levels share cancels
        rows[value] = {name: x for name, x in combined(row, -1, base).items() if x}
        what = f"the difference between {first!r} and {value!r}"
        check_estimable(fit, rows[value], what)
    each = bonferroni_level(check_share(level, "level", 0.95), len(pairs))
    differences = (combined(rows[a], -1, rows[b]) for a, b in progress(pairs, "pair"))
    found = _infer(fit, differences, each)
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
    critical, tail = covariance.critical(level), covariance.t_distribution().sf
    found = []
    with solution.arithmetic():
        for row in rows:
            claim, constant = as_claim(row, positions), to_decimal(row.get(CONSTANT, 0))
            total = apply(claim, solution.coefficients) + constant
            doubt = apply({j: abs(x) for j, x in claim.items()}, solution.errors)
            root = square_root(covariance.variance_of(claim))
            w, error = to_floats([total * (abs(total) > doubt), root], "an estimate")
            t = t_value(w, error) if covariance.testable and error else nan
            found.append((w, error, t, p_value(t, tail), *interval(w, error, critical)))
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
    notes = [NO_NOISE] * any(isnan(x[3]) for x in found)
    return Report(title, [table], facts, notes)


def _level_rows(
    fit: Fit, category: str, at: At
) -> tuple[str, dict[object, Factors], list[str]]:
    """The category's name, the average row of X for each level, and how it was made."""
    encoder = check_fit(fit).encoder
    if not (isinstance(encoder, FormulaEncoder) and encoder.levels):
        raise InputError("this needs a formula with a category, such as y ~ x + C(g)")
    levels = dict(encoder.levels)
    category = check_choice(category, "the category", levels)
    held = _held(fit, encoder, at)
    rows: dict[object, Factors] = {value: {INTERCEPT: 1} for value in levels[category]}
    for crossed, columns in _crossings(encoder).items():
        order = sorted(crossed, key=lambda name: name != category)
        cells = list(product(*map(levels.__getitem__, order)))
        still = {**held, **{name: values[0] for name, values in levels.items()}}
        grid = {name: [value] * len(cells) for name, value in still.items()}
        X = encoder.encode(OwnInputs(grid, **dict(zip(order, map(list, zip(*cells))))))
        size = len(cells) // len(rows) if category in crossed else len(cells)
        for k in columns:
            column = exact(X.columns[k])
            totals = map(sum, zip(*[iter(column.integers)] * size))
            for row, total in zip(rows.values(), cycle(totals)):
                if total:
                    row[encoder.names[k]] = Fraction(total, column.denominator * size)
    numbers = listing(
        f"{name} = {number(float(x)) if is_number(x) else x}"
        for name, x in held.items()
    )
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


def _held(fit: Fit, encoder: FormulaEncoder, at: At) -> dict[str, Number]:
    """Where each numeric input is held. As in R's emmeans, means are unweighted."""
    names = list(filterfalse(dict(encoder.levels).__contains__, encoder.inputs))
    at = {} if at is None else at
    if not isinstance(at, Mapping) or not set(at) <= set(names):
        raise InputError(f"at takes a dict of values for: {listing(names) or 'none'}")
    held: dict[str, Number] = dict(at)
    for name in held.keys() - encoder.dates:
        held[name] = check_number(held[name], f"{name} in at")
    for name in held.keys() & encoder.dates:
        as_days([held[name]], name, encoder.dates[name], lambda _: "in at")  # a check
    known = encoder.means_of(fit.data.X) if fit.held_data else encoder.means
    for name in filterfalse(held.__contains__, names):
        if name in known:
            held[name] = known[name]
        elif name in encoder.names and not fit.weighted:
            held[name] = fit.moments.matrix[0, 1 + encoder.names.index(name)] / fit.n
        else:
            raise InputError(
                f"this fit holds no rows, and its sums lack the mean of {name!r}; "
                f"say where to hold it, with at={{{name!r}: value}}"
            )
        if name in encoder.dates:  # a float stands for so many days
            held[name] = float(held[name])
    return held
