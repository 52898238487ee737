"""All the diagnostics at once, in plain words. This can be skipped."""

from __future__ import annotations

from collections.abc import Iterator
from math import isnan

from pylinreg.fitting.diagnostics import (
    breusch_pagan,
    curvature_test,
    durbin_watson,
    jarque_bera,
    vif,
)
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.hypotheses import HypothesisTest
from pylinreg.fitting.influence import Influence, influence, largest
from pylinreg.probability.distributions import StudentT
from pylinreg.support.report import Record, Report, Result, number, probability
from pylinreg.support.values import listing, name_rows

ALPHA = 0.05
LARGE_COOKS_DISTANCE = 0.5
LARGE_VIF = 10

_UNTESTED = "cannot be tested here"
_CHECKS = {
    "Shape": (
        curvature_test,
        "no sign of a curve",
        "the residuals follow a curve. Try a square or a logarithm",
    ),
    "Spread": (
        breusch_pagan,
        "no sign of uneven noise",
        "the noise is uneven. Use robust errors (HC3), weights or a model for sigma",
    ),
    "Independence": (
        durbin_watson,
        "no sign that neighbouring rows are alike",
        "neighbouring rows are alike. If they are in time order, use Newey-West errors",
    ),
    "Normality": (
        jarque_bera,
        "no sign of skewed or heavy-tailed noise",
        "the noise is skewed or heavy-tailed. Distrust the prediction intervals",
    ),
}


class Diagnosis(Result):
    """The `tests` by topic, the rows and columns to look at, and the `problems` found.

    >>> from pylinreg import datasets, lm
    >>> diagnosis = diagnose(lm("y3 ~ x3", datasets.anscombe()))
    >>> diagnosis.outliers, diagnosis.problems
    ((3,), ('Normality', 'Outliers', 'Influence'))
    """

    tests: dict[str, HypothesisTest]
    rows: Influence
    vif: dict[str, float]
    outliers: tuple[int, ...]
    influential: tuple[int, ...]
    collinear: tuple[str, ...]
    _perfect: bool

    def __init__(self, fit: Fit) -> None:
        rows, factors = influence(fit), vif(fit)
        # Among n rows some residual is large by luck, so each gets 1 / n of alpha.
        far = StudentT(max(fit.df_residual - 1, 1)).inv_sf(ALPHA / 2 / fit.n)

        def beyond(values: tuple[float, ...], limit: float) -> tuple[int, ...]:
            order = largest(values, fit.n)
            return tuple(rows.rows[i] for i in order if abs(values[i]) > limit)

        self._set(
            tests={topic: test(fit) for topic, (test, _, _) in _CHECKS.items()},
            rows=rows,
            vif=factors,
            outliers=beyond(rows.externally_studentized, far),
            influential=rows.lone_rows
            + beyond(rows.cooks_distance, LARGE_COOKS_DISTANCE),
            collinear=tuple(name for name in factors if factors[name] > LARGE_VIF),
            _perfect=fit.solution.perfect,
        )

    @property
    def problems(self) -> tuple[str, ...]:
        """The topics that deserve a look."""
        return tuple(topic for topic, worrying, _ in self._findings() if worrying)

    def records(self) -> list[Record]:
        """A dict per topic, for json, csv or pandas."""
        keys = "topic", "problem", "finding"
        return [dict(zip(keys, finding)) for finding in self._findings()]

    def _findings(self) -> Iterator[tuple[str, bool, str]]:
        for topic, test in self.tests.items():
            _, fine, trouble = _CHECKS[topic]
            worrying = test.p_value < ALPHA
            evidence = f"({test.name}, p {probability(test.p_value)})"
            words = f"{trouble if worrying else fine} {evidence}"
            yield (
                topic,
                worrying,
                _UNTESTED if isnan(test.p_value) else words,
            )
        words = f"y is far from the fit in {name_rows(self.outliers)}. Check the data"
        yield "Outliers", bool(self.outliers), words if self.outliers else "none"
        words = f"the fit leans on {name_rows(self.influential)}. Try it without"
        fine = "no single row moves the fit much"
        yield "Influence", bool(self.influential), words if self.influential else fine
        named = (f"{name} (VIF {number(self.vif[name], 3)})" for name in self.collinear)
        words = f"the effects of {listing(named)} are hard to tell from the others'"
        fine = f"no VIF is above {LARGE_VIF}"
        yield "Collinearity", bool(self.collinear), words if self.collinear else fine

    def _report(self) -> Report:
        facts = []
        for topic, worrying, words in self._findings():
            mark = "LOOK" if worrying else "?" if words == _UNTESTED else "ok"
            facts.append(f"{mark:4} {topic}: {words}.")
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
