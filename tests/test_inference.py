"""Robust errors, tests and diagnostics, against their definitions in mpmath."""

import math
import random
from itertools import permutations

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, close, f_tail, mp, problem, t_reach, t_tail

import pylinreg as plr


@pytest.fixture(scope="module", params=["plain", "weighted", "offset", "years"])
def case(request):
    X, values, weights = problem(request.param)
    fit = plr.ols(X, values, weights=weights)
    return fit, Reference(X, values, weights), X, values, weights


def slopes(ref):
    return mp.eye(ref.p)[1:, :].tolist()


def assert_covariance(fit, ref, V, df, X):
    errors = ref.errors(V)
    close(fit.covariance, V.tolist())
    close(fit.p_values, [t_tail(b / s, df) for b, s in zip(ref.b, errors)])
    f_value, reach = ref.wald(slopes(ref), V=V), t_reach(0.95, df)
    close([fit.f_value, fit.f_p_value], [f_value, f_tail(f_value, ref.p - 1, df)])
    close(fit.confidence_intervals()[1][1], ref.b[1] + reach * errors[1])
    spread = mp.sqrt((ref.rows[0].T * V * ref.rows[0])[0])
    close(fit.mean_intervals(X[:1])[0][0], ref.fitted[0] - reach * spread)
    close(plr.anova(fit, type=2)[0].p_value, fit.p_values[1])


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_heteroscedastic(case, kind):
    fit, ref, X, *_ = case
    h, power = ref.leverage(), {"HC2": 1, "HC3": 2}.get(kind, 0)
    factor = mp.mpf(ref.n) / ref.df if kind == "HC1" else 1
    V = ref.sandwich(lambda i, j: (i == j) / (1 - h[i]) ** power, factor)
    assert_covariance(fit.robust(kind), ref, V, ref.df, X)
    assert f"Standard errors: {kind}" in str(fit.robust(kind.lower()))


def test_clustered(case):
    fit, ref, X, *_ = case
    factor = mp.mpf(6) / 5 * (ref.n - 1) / ref.df
    V = ref.sandwich(lambda i, j: int(i % 6 == j % 6), factor)
    assert_covariance(fit.clustered([i % 6 for i in range(ref.n)]), ref, V, 5, X)


@pytest.mark.parametrize("lags", [2, 13])
def test_newey_west(case, lags):
    fit, ref, X, *_ = case
    V = ref.sandwich(lambda i, j: max(0, 1 - mp.mpf(abs(i - j)) / (lags + 1)))
    assert_covariance(fit.newey_west(lags), ref, V, ref.df, X)


def test_robust_test_through_the_origin():
    fit = plr.ols(x, y, intercept=False).robust()
    close(fit.f_value, fit.t_values[0] ** 2)


def test_too_few_clusters_leave_f_undefined(case):
    fit = case[0].clustered([i % 2 for i in range(14)])
    assert math.isnan(fit.f_value) and "F is undefined" in str(fit)
    assert all(0 < p < 1 for p in fit.p_values)


def test_clusters_with_their_own_coefficients_give_no_p_value_made_of_rounding():
    fit = plr.ols([0, 0, 0, 1, 1, 1], [0.1, 0.7, 0.3, 1.1, 1.9, 1.4]).clustered(
        ["a", "a", "a", "b", "b", "b"]
    )
    assert all(map(math.isnan, fit.standard_errors + fit.p_values))
    assert "hides the noise" in fit.notes[0]


@pytest.mark.parametrize("order", list(permutations(range(5)))[::17])
def test_leverage_one(order):
    fit = plr.ols(
        [(x[i], i == 4) for i in order], [y[i] for i in order], names=["x", "d"]
    )
    row = order.index(4) + 1
    for kind in ("HC2", "HC3"):
        robust, without = fit.robust(kind), plr.ols(x[:4], y[:4]).robust(kind)
        close(robust.standard_errors[:2], without.standard_errors)
        assert math.isnan(robust.standard_errors[2]) and math.isnan(robust.f_value)
        assert f"{kind} is undefined for d" in robust.notes[0]
        assert f"row {row} (leverage 1)" in robust.notes[0]
        known, unknown = robust.mean_intervals([[2, 0], [2, 1]])
        close(known, without.mean_intervals([2])[0])
        assert math.isnan(unknown[0])
    rows = plr.influence(fit)
    assert rows.leverage[row - 1] == 1 and rows.lone_rows == (row,)
    assert math.isnan(rows.cooks_distance[row - 1]) and f"row {row}" in str(rows)


def test_influence_matches_refitting(case):
    fit, ref, X, values, weights = case
    rows, h, press = plr.influence(fit), ref.leverage(), 0
    close(rows.leverage, h)
    for i in range(ref.n):
        rest = Reference(*(p and p[:i] + p[i + 1 :] for p in (X, values, weights)))
        scaled = ref.e[i] * mp.sqrt(ref.w[i] / (1 - h[i]))
        close(rows.internally_studentized[i], scaled / mp.sqrt(ref.variance))
        close(rows.externally_studentized[i], scaled / mp.sqrt(rest.variance))
        moves = (w * mp.fdot(r, ref.b - rest.b) ** 2 for r, w in zip(ref.rows, ref.w))
        close(rows.cooks_distance[i], mp.fsum(moves) / ref.p / ref.variance)
        press += ref.w[i] * (ref.y[i] - mp.fdot(ref.rows[i], rest.b)) ** 2
    close(rows.press, press)
    close(plr.leave_one_out(X, values, weights=weights).error, press / sum(ref.w))


def test_extreme_rows_keep_their_digits():
    far, values = [1, 2, 3, 4, 5, 10**13], [2, 4, 5, 4, 7, 1]
    close(plr.influence(plr.ols(far, values)).left_out_errors[5], 1 - 1.4 - 1e13)
    wild = plr.influence(plr.ols([*x, 3], [*y, 4.4e9])).externally_studentized[5]
    close(wild, (4.4e9 - 4.4) / math.sqrt(16 / 15 * 1.2))
    lone = plr.influence(plr.ols(x, [1, 2, 9, 4, 5])).externally_studentized[2]
    assert lone == math.inf


def test_diagnostics(case):
    fit, ref, X, values, weights = case
    r = [e * mp.sqrt(w) for e, w in zip(ref.e, ref.w)]
    second = Reference(X, [float(v * v) for v in r])
    statistic, test = ref.n * (1 - second.sse / second.tss), plr.breusch_pagan(fit)
    tail = mp.gammainc(mp.mpf(ref.p - 1) / 2, statistic / 2, regularized=True)
    close([test.statistic, test.p_value], [statistic, tail])

    m2, m3, m4 = (sum((v - sum(r) / ref.n) ** k for v in r) / ref.n for k in (2, 3, 4))
    statistic = ref.n / 6 * (m3**2 / m2**3 + (m4 / m2**2 - 3) ** 2 / 4)
    test = plr.jarque_bera(fit)
    close([test.statistic, test.p_value], [statistic, mp.exp(-statistic / 2)])

    for j, factor in enumerate(plr.vif(fit).values()):
        others = Reference([v[:j] + v[j + 1 :] for v in X], [v[j] for v in X], weights)
        close(factor, others.tss / others.sse)

    wider = Reference(
        [[*v, float(f**2)] for v, f in zip(X, ref.fitted)], values, weights
    )
    close(plr.curvature_test(fit).statistic, (ref.sse - wider.sse) / wider.variance)


def test_durbin_watson(case):
    fit, ref, *_ = case
    n, df, r = ref.n, ref.df, [e * mp.sqrt(w) for e, w in zip(ref.e, ref.w)]
    d = sum((a - b) ** 2 for a, b in zip(r, r[1:])) / ref.sse
    Z = mp.matrix([list(v * mp.sqrt(w)) for v, w in zip(ref.rows, ref.w)])
    D = mp.eye(n)[1:, :] - mp.eye(n)[: n - 1, :]
    M = mp.eye(n) - Z * ref.bread * Z.T
    with mp.workdps(20):  # Imhof's integral
        a = [v - d for v in sorted(mp.eigsy(M * D.T * D * M, eigvals_only=True))[-df:]]

        def wave(t):
            size = mp.fprod(1 + (v * t) ** 2 for v in a) ** 0.25
            return mp.sin(mp.fsum(mp.atan(v * t) for v in a) / 2) / (t * size)

        chance = 0.5 - mp.quad(wave, [0, 1, 10, mp.inf]) / mp.pi
    test = plr.durbin_watson(fit)
    close([test.statistic, test.p_value], [d, chance])


def test_anova_and_nested_models(case):
    fit, ref, X, values, weights = case
    steps = [Reference([v[:k] for v in X], values, weights).sse for k in range(ref.p)]
    for j, (row, last) in enumerate(zip(plr.anova(fit)[:-1], plr.anova(fit, type=2))):
        fall = steps[j] - steps[j + 1]
        close(
            row[1:],
            [
                1,
                fall,
                fall,
                fall / ref.variance,
                f_tail(fall / ref.variance, 1, ref.df),
            ],
        )
        rest = Reference([v[:j] + v[j + 1 :] for v in X], values, weights)
        close(last.sum_of_squares, rest.sse - ref.sse)
    close(plr.anova(fit)[-1][1:4], [ref.df, ref.sse, ref.variance])
    f_value = (steps[1] - ref.sse) / (ref.p - 2) / ref.variance
    for name in ("x1", "renamed"):
        test = plr.compare(
            plr.ols([v[0] for v in X], values, weights=weights, names=[name]), fit
        )
        close(
            [test.statistic, test.p_value],
            [f_value, f_tail(f_value, ref.p - 2, ref.df)],
        )


def test_linear_hypothesis(case):
    fit, ref, *_ = case
    R = [[0, 1, 2, 0, 0][: ref.p], [1, 0, -1, 0, 0][: ref.p]]
    claims = [{"x1": 1, "x2": 2}, {"(Intercept)": 1, "x2": -1}]
    for form in (R, claims):
        close(plr.linear_hypothesis(fit, form, [1, 3]).statistic, ref.wald(R, [1, 3]))
    V = ref.sandwich(lambda i, j: int(i == j))
    test = plr.linear_hypothesis(fit.robust("HC0"), R[0])
    close(test.statistic, ref.wald(R[:1], V=V))
    assert "HC0" in str(test)


def test_comparing_uses_the_larger_fits_covariance():
    X, values, _ = problem("plain")
    small, large = (
        plr.ols([v[0] for v in X], values, names=["x1"]),
        plr.ols(X, values).robust(),
    )
    close(plr.compare(small, large).p_value, large.p_values[2])


TABLE = {
    "y": [2, 4, 5, 4, 7, 9, 8],
    "a": [1, 2, 3, 4, 5, 6, 7],
    "b": [0, 1, 1, 0, 1, 0, 0],
}
TABLE.update(
    c=[1, 4, None, 2, 8, 5, 7], d=[3, 1, 4, 1, 5, None, 2], w=[1, 1, 2, 2, 1, 1, 1]
)


def lm(formula, **options):
    return plr.lm(formula, TABLE, missing="drop", **options)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: plr.compare(lm("y ~ a"), lm("y ~ a + c")), "different rows"),
        (lambda: plr.compare(lm("y ~ d"), lm("y ~ a + c")), "different rows"),
        (lambda: plr.compare(lm("y ~ a"), lm("log(y) ~ a + b")), "different rows"),
        (lambda: plr.compare(lm("y ~ a"), lm("y ~ a + b", weights="w")), "or weights"),
        (lambda: plr.compare(lm("y ~ a + b"), lm("y ~ a")), "more coefficients"),
        (lambda: plr.compare(lm("y ~ w"), lm("y ~ a + b")), "not nested"),
        (
            lambda: plr.compare(
                plr.ols({"a": TABLE["w"]}, TABLE["y"]), lm("y ~ a + b")
            ),
            "not nested",
        ),
        (lambda: plr.compare(lm("y ~ a").robust(), lm("y ~ a + b")), "larger fit's"),
        (
            lambda: plr.compare(lm("y ~ I(a + b)"), lm("y ~ a + b").robust()),
            "same names",
        ),
        (lambda: plr.anova(lm("y ~ a").robust()), "type=2"),
        (lambda: plr.anova(lm("y ~ 1"), lm("y ~ a")), "use compare"),
        (lambda: plr.bootstrap(lm("y ~ a").clustered(TABLE["b"])), "independent"),
        (
            lambda: plr.compare(
                plr.ols(x, y), plr.maximum_likelihood([[]] * 5, y, scale=x)
            ),
            "scale_test",
        ),
        (lambda: plr.anova(lm("y ~ a"), 3), "from 1 to 2"),
        (lambda: plr.anova(plr.ridge(x, y, 1)), "not a PenalizedFit"),
        (lambda: plr.linear_hypothesis(lm("y ~ a"), {"z": 1}), "no coefficient 'z'"),
        (lambda: plr.linear_hypothesis(lm("y ~ a"), [1]), "a factor for each"),
        (lambda: plr.linear_hypothesis(lm("y ~ a"), [0, 0]), "all zeros"),
        (
            lambda: plr.linear_hypothesis(lm("y ~ a"), [[0.1, 0.2], [0.3, 0.6]]),
            "follows",
        ),
        (
            lambda: plr.linear_hypothesis(lm("y ~ a"), [0, 1], [1, 2]),
            "one value per claim",
        ),
        (lambda: lm("y ~ a").robust("HC4"), "'HC2' or 'HC3'"),
        (lambda: lm("y ~ a").clustered([1] * 7), "at least two"),
        (lambda: lm("y ~ a").clustered(TABLE["c"]), "group of row 3"),
        (lambda: lm("y ~ a").clustered([1, 2]), "groups has 2"),
        (lambda: lm("y ~ a").newey_west(7), "from 0 to 6"),
        (lambda: plr.bootstrap(lm("y ~ a"), 1), "resamples"),
        (lambda: plr.bootstrap(lm("y ~ poly(a, 6)"), 20), "could be fitted"),
        (
            lambda: plr.bootstrap(plr.maximum_likelihood([[]] * 5, y, scale=x)),
            "least squares",
        ),
    ],
)
def test_refusals(action, message):
    with pytest.raises(plr.PylinregError, match=message):
        action()


def test_bootstrap_resamples_rows():
    X, values, weights = problem("weighted")
    state, draw = random.getstate(), random.Random(5)
    result = plr.bootstrap(plr.ols(X, values, weights=weights), 41, seed=5)
    assert random.getstate() == state and not result.failed
    truths = []
    for _ in range(41):
        rows = draw.choices(range(14), k=14)
        truths.append(
            Reference(*([part[i] for i in rows] for part in (X, values, weights))).b
        )
    close(result.samples, truths)
    ordered = sorted(b[1] for b in truths)
    record = result.term_records()[1]
    spread = mp.sqrt(sum((b - sum(ordered) / 41) ** 2 for b in ordered) / 40)
    close(
        [record["low"], record["high"], record["standard_error"]],
        [ordered[1], ordered[39], spread],
    )


def test_bootstrap_reports_failures():
    result = plr.bootstrap(plr.ols([0, 0, 0, 1], [1, 2, 3, 9]), 300)
    assert abs(result.failed / 300 - (0.75**4 + 0.25**4)) < 0.08
    assert f"{result.failed} more resamples could not be fitted" in str(result)


def test_the_check_of_assumptions_names_what_is_wrong():
    draw = random.Random(1)
    u = [draw.uniform(0, 10) for _ in range(100)]
    noise = [draw.normalvariate(0, 1) for _ in u]
    assert plr.diagnose(plr.ols(u, noise)).problems == ()
    drift = [e + 3 * math.sin(i / 9) for i, e in enumerate(noise)]
    assert "Independence" in plr.diagnose(plr.ols(u, drift)).problems
    assert (
        "Spread" in plr.diagnose(plr.ols(u, [a * e for a, e in zip(u, noise)])).problems
    )
    twins = [(a, a + draw.random()) for a in u]
    text = str(
        plr.diagnose(plr.ols(twins, [*noise[:41], 30, *noise[42:]], names=["p", "q"]))
    )
    assert (
        "far from the fit in row 42" in text and "p (VIF" in text and "q (VIF" in text
    )
    assert "cannot be tested" in str(plr.diagnose(plr.ols([[]] * 5, y)))
    assert math.isnan(plr.breusch_pagan(plr.ols([0, 0, 1, 1], [1, 3, 5, 7])).p_value)
    assert math.isnan(plr.curvature_test(plr.ols([0, 0, 1, 1], [1, 3, 5, 8])).p_value)


@pytest.mark.parametrize("towns", ["AABBCCDD", "AABBDDCC"])
def test_type_two_counts_the_columns_that_were_dropped(towns):
    table = {"region": list("NNNNSSSS"), "town": list(towns), "y": [1, 2, 9, 10] * 2}
    result = plr.anova(plr.lm("y ~ region + town", table, collinear="drop"), 2)
    region, town, _ = result
    assert region.df == 0 and math.isnan(region.p_value) and "collinear" in str(result)
    assert town[1:5] == (2, 128, 64, 128)  # each town is 4 from its region's mean
