"""The analysis of variance, against fits with and without each term."""

import math
import random

import pytest
from reference import close, mp

import pylinreg as plr


def table(seed, n=40):
    draw = random.Random(seed)
    data = {name: [draw.gauss(0, 1) for _ in range(n)] for name in "uvzy"}
    data.update(g=["abc"[i % 3] for i in range(n)], h=draw.choices("pqr", k=n))
    data["sum"] = [u + v for u, v in zip(data["u"], data["v"])]
    data["feet"] = [u * 3.28084 + 1000 for u in data["u"]]
    data["gap"] = [h if g != "c" else "p" for g, h in zip(data["g"], data["h"])]
    data["coarse"] = ["first" if g == "a" else "other" for g in data["g"]]
    return data


def leftover(columns, y):
    """The rank and the SSE, by Gram and Schmidt's method."""
    basis = []
    for column in [*columns, y]:
        rest = mp.matrix(list(map(float, column)))
        for q in basis:
            rest -= q * mp.fdot(q, rest)
        if column is not y and mp.norm(rest) > 1e-9:
            basis.append(rest / mp.norm(rest))
    return len(basis), mp.norm(rest) ** 2


def test_main_effects_come_first():
    y = [0, 2, 10, 12, 10, 12, 20, 22]
    data = {"a": list("ppppqqqq"), "b": list("uuvvuuvv"), "y": y}
    fit = plr.lm("y ~ a:b + a + b", data)
    rows = [row[:3] for row in plr.anova(fit)]
    assert rows == [("a", 1, 200), ("b", 1, 200), ("a:b", 1, 0), ("Residuals", 4, 8)]
    assert fit.names[1] == "a[q]:b[v]"


@pytest.mark.parametrize("start", ["", "0 + "])
def test_the_place_of_an_interaction_does_not_matter(start):
    first, last = (
        plr.anova(plr.lm(f"y ~ {start}{terms}", table(0), collinear="drop"))
        for terms in ("g:gap + g + gap + u", "g + gap + u + g:gap")
    )
    assert [row.term for row in first] == [row.term for row in last]
    close([row[1:3] for row in first], [row[1:3] for row in last])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "terms",
    [
        "u + v + sum + z",
        "feet + z + u + sum + v",
        "g*gap + u",
        "coarse + g + z",
        "g*u + coarse*feet",
        "poly(z, 2) + I(2*z) + g*h",
        "0 + u + sum + v + z",
    ],
)
def test_type_two_with_dropped_columns(terms, seed):
    data = table(seed)
    fit = plr.lm(f"y ~ {terms}", data, collinear="drop")
    X, y = plr.design(f"y ~ {terms}", data)
    owners = [term for term in X.encoder.terms for _ in range(term.width)]
    assert fit.dropped_columns
    for term, row in zip(X.encoder.terms, plr.anova(fit, 2)):
        rest = [c for c, t in zip(X.columns, owners) if not term.factors <= t.factors]
        rest += [[1] * len(y)] * X.encoder.intercept
        own = [c for c, t in zip(X.columns, owners) if t == term]
        (p, before), (q, after) = leftover(rest, y), leftover(rest + own, y)
        assert row.df == q - p and math.isnan(row.p_value) == (p == q)
        close(row.sum_of_squares, before - after, 1e-9, 1e-12)


def test_robust_type_two_with_a_dropped_column():
    fit = plr.lm("y ~ u + v + sum + g", table(0), collinear="drop").robust()
    clean = plr.lm("y ~ u + v + g", table(0)).robust()
    assert [row.df for row in plr.anova(fit, 2)] == [0, 0, 0, 2, 35]
    close(plr.anova(fit, 2)[3].f_value, plr.anova(clean, 2)[2].f_value)


@pytest.mark.parametrize(
    "terms", ["0 + g + h + u", "0 + h + g + u", "0 + g + C(h, ref='q') + u"]
)
def test_type_two_when_the_categories_hold_the_constant(terms):
    got, want = (
        sorted(row[1:3] for row in plr.anova(plr.lm(f"y ~ {right}", table(1)), 2))
        for right in (terms, "g + h + u")
    )
    close(got, want)
