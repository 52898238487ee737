"""All the diagnostics at once, in plain words, with advice that suits the fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import isnan
from typing import NamedTuple

from pylinreg.exact.moments import Moments
from pylinreg.exact.solution import Solution
from pylinreg.fitting.covariance import Covariance
from pylinreg.fitting.diagnostics import Residuals
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import HypothesisTest
from pylinreg.fitting.inflation import term_factors
from pylinreg.fitting.influence import Influence, influence, largest
from pylinreg.probability.distributions import StudentT
from pylinreg.support.report import Record, Report, Result, number, probability
from pylinreg.support.values import listing, name_rows

ALPHA = 0.05
SECOND_ALPHA = 0.01  # a second look for a curve must be surer, or it would cry wolf
LARGE_COOKS_DISTANCE = 0.5
LARGE_VIF = 10

_UNTESTED = "cannot be tested here"
_TRY = "Try it without: "
_NOT_NORMAL = "the noise is skewed or heavy-tailed. Distrust the prediction intervals"


def _shape(residuals: Residuals) -> HypothesisTest:
    reset = residuals.curvature()
    if reset.p_value < ALPHA or not residuals.fit.solution.explained:
        return reset
    powers = residuals.powers()
    return powers if powers.p_value < SECOND_ALPHA else reset


_Test = Callable[[Residuals], HypothesisTest]
_TESTS: dict[str, tuple[_Test, str]] = {
    "Shape": (_shape, "no sign of a curve"),
    "Spread": (Residuals.breusch_pagan, "no sign of uneven noise"),
    "Independence": (
        Residuals.durbin_watson,
        "no sign that neighbouring rows are alike",
    ),
    "Normality": (Residuals.jarque_bera, "no sign of skewed or heavy-tailed noise"),
}


class _Finding(NamedTuple):
    topic: str
    problem: bool
    finding: str


class Diagnosis(Result):
    """The `tests` by topic, the rows and terms to look at, and the `problems` found.

    >>> from pylinreg import datasets, lm
    >>> diagnosis = diagnose(lm("y3 ~ x3", datasets.anscombe()))
    >>> diagnosis.outliers, diagnosis.problems
    ((3,), ('Normality', 'Outliers', 'Influence'))
    """

    tests: dict[str, HypothesisTest]
    rows: Influence
    vif: dict[str, float]  # of whole terms
    outliers: tuple[int, ...]
    influential: tuple[int, ...]
    collinear: tuple[str, ...]
    _findings: tuple[_Finding, ...]
    _perfect: bool

    def __init__(self, fit: Fit) -> None:
        residuals = Residuals(fit)
        rows, factors = influence(fit), list(term_factors(fit))
        # Among n rows some residual is large by luck, so each gets 1 / n of alpha.
        far = StudentT(max(fit.df_residual - 1, 1)).inv_sf(ALPHA / 2 / fit.n)

        def beyond(values: tuple[float, ...], limit: float) -> tuple[int, ...]:
            count = sum(abs(value) > limit for value in values)
            return tuple(rows.rows[i] for i in largest(values, count))

        self._set(
            tests={topic: test(residuals) for topic, (test, _) in _TESTS.items()},
            rows=rows,
            vif={name: factor for name, factor, _ in factors},
            outliers=beyond(rows.externally_studentized, far),
            influential=rows.lone_rows
            + beyond(rows.cooks_distance, LARGE_COOKS_DISTANCE),
            collinear=tuple(name for name, _, root in factors if root > LARGE_VIF),
            _perfect=fit.solution.perfect,
        )
        self._set(_findings=(*self._on_tests(fit), *self._on_rows_and_terms(fit)))

    @property
    def problems(self) -> tuple[str, ...]:
        """The topics that deserve a look."""
        return tuple(each.topic for each in self._findings if each.problem)

    def records(self) -> list[Record]:
        """A dict per topic, for json, csv or pandas."""
        return [each._asdict() for each in self._findings]

    def _on_tests(self, fit: Fit) -> Iterator[_Finding]:
        troubles = {
            "Shape": (True, f"the residuals follow a curve. Try {_bends(fit)}"),
            "Spread": _on_uneven_noise(fit),
            "Independence": _on_neighbours(fit, self.tests["Shape"].p_value < ALPHA),
            "Normality": (True, _NOT_NORMAL),
        }
        for topic, test in self.tests.items():
            (run, fine), found = _TESTS[topic], test.p_value < ALPHA
            problem, words = troubles[topic] if found else (False, fine)
            # An outlier is a heavy tail, but it can only mimic the other faults.
            if problem and topic != "Normality" and self._passes_without(fit, run):
                rows = fit.data.X.name_rows(self.outliers)
                words = f"this test fails only because of {rows}, so start there"
            words += f" ({test.name}, p {probability(test.p_value)})"
            yield _Finding(topic, problem, _UNTESTED if isnan(test.p_value) else words)

    def _passes_without(self, fit: Fit, test: _Test) -> bool:
        """Whether a failed test passes once the outliers are left out."""
        if not (gone := set(self.outliers)):
            return False
        data = fit.data.take([i for i, row in enumerate(fit.rows) if row not in gone])
        rest = Fit(Covariance(Solution(Moments(data), "drop")), data)
        return rest.solution.perfect or test(Residuals(rest)).p_value >= ALPHA

    def _on_rows_and_terms(self, fit: Fit) -> Iterator[_Finding]:
        X, words = fit.data.X, "none"
        if rows := self.outliers:
            words = f"y is far from the fit in {X.name_rows(rows)}. Check the data"
        yield _Finding("Outliers", bool(rows), words)
        words = "no single row moves the fit much"
        if rows := self.influential:
            words = f"the fit leans on {X.name_rows(rows)}. "
            words += _how_to_leave_out(fit, rows, self.rows.lone_rows)
        yield _Finding("Influence", bool(rows), words)
        words = f"no term's VIF is above {LARGE_VIF} per column"
        if terms := self.collinear:
            named = (f"{name} (VIF {number(self.vif[name], 3)})" for name in terms)
            words = f"the effects of {listing(named)} are hard to tell from the others'"
        yield _Finding("Collinearity", bool(terms), words)

    def _report(self) -> Report:
        facts = []
        first = ("Outliers", "Influence") if self.outliers else ()  # may be the cause
        findings = sorted(self._findings, key=lambda each: each.topic not in first)
        for topic, problem, words in findings:
            mark = "LOOK" if problem else "?" if words == _UNTESTED else "ok"
            words, colon, code = words.partition(_TRY)
            facts.append(f"{mark:4} {topic}: {words}{colon.rstrip() or '.'}")
            facts += [f"     {code}"] * bool(code)  # on one line, to be copied
        notes = ["The fit is perfect, so there is no noise to check."] * self._perfect
        return Report("Check of the model's assumptions", facts=facts, notes=notes)


def diagnose(fit: Fit) -> Diagnosis:
    """Check a fit's assumptions. Print the result to read it.

    A test can only fail to find a problem, and with few rows it easily does.

    >>> from pylinreg import datasets, lm
    >>> "Shape" in diagnose(lm("y2 ~ x2", datasets.anscombe())).problems
    True
    """
    return Diagnosis(fit)


def _bends(fit: Fit) -> str:
    encoder = fit.encoder
    squared = any(power > 1 for recipe in encoder.recipes for _, power in recipe)
    logged = any(name.startswith("log") for name in (encoder.response, *encoder.names))
    power = "another power" if squared else "a square, a cube"
    return f"{power} or {'an interaction' if logged else 'a logarithm'}"


def _on_uneven_noise(fit: Fit) -> tuple[bool, str]:
    uneven, cure = "the noise is uneven", "Use robust errors (HC3)"
    if fit.uncertainty.robust:
        allowed = "The standard errors allow for that, but prediction intervals do not"
        return False, f"{uneven}. {allowed}"
    if fit.data.weights is not None:  # given, or from a model for sigma
        return True, f"the noise is still uneven. {cure}"
    return True, f"{uneven}. {cure}, weights or a model for sigma"


def _on_neighbours(fit: Fit, curved: bool) -> tuple[bool, str]:
    alike = "neighbouring rows are alike"
    if not fit.uncertainty.independent:
        return False, f"{alike}. These standard errors allow for related rows"
    if curved:
        return True, f"{alike}, as a curve makes them. Mend the shape, and check again"
    return True, f"{alike}. If they are in time order, use Newey-West errors"


def _how_to_leave_out(fit: Fit, rows: Sequence[int], lone: Sequence[int]) -> str:
    X = fit.data.X
    if X.encoder.formula:
        from pylinreg.tables.selection import without  # plain X needs no formulas

        words = f"where={without(X, rows)!r}"
    elif fit.weighted:
        words = f"a weight of 0 for {name_rows(sorted(rows))}"
    else:
        words = f"weights=[i not in {sorted(rows)} for i in range(1, {X.given + 1})]"
    # A row of leverage 1 is all that there is to settle some coefficient.
    return _TRY + words + ', collinear="drop"' * bool(lone)
