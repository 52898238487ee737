import math
import random

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, big, close, mp, problem, t_reach

import pylinreg as plr
from pylinreg.book.likelihood import likeliest
from pylinreg.book.normal_equations import with_intercept


def density_sum(ref, b, sigmas):
    pairs = zip(ref.rows, ref.y, ref.w, sigmas)
    return mp.fsum(
        mp.log(mp.npdf(v, mp.fdot(r, b), s / mp.sqrt(w))) for r, v, w, s in pairs
    )


def test_likelihood_score_and_information():
    X, values, weights = problem("weighted")
    ref, point = Reference(X, values, weights), [1, 0.5, -2, 1.5]

    def height(*p):
        return density_sum(ref, p[:3], [p[3]] * ref.n)

    arguments = X, values, point[:3], point[3]
    close(plr.log_likelihood(*arguments, weights=weights), height(*point))
    close(plr.likelihood(*arguments, weights=weights), mp.exp(height(*point)))
    orders = [[int(i == j) for i in range(4)] for j in range(4)]
    close(
        plr.score(*arguments, weights=weights),
        [mp.diff(height, point, o) for o in orders],
    )
    peak = [*ref.b, mp.sqrt(ref.sse / ref.n)]  # where the curvature is as expected
    bends = [
        [-mp.diff(height, peak, list(map(sum, zip(a, b)))) for a in orders]
        for b in orders
    ]
    close(
        plr.fisher_information(X, float(peak[3]), weights=weights), bends, floor=1e-50
    )


@pytest.mark.parametrize("method", ["closed", "ascent"])
@pytest.mark.parametrize("kind", ["plain", "weighted", "offset", "years", "scales"])
def test_constant_sigma(kind, method):
    X, values, weights = problem(kind)
    mle = plr.maximum_likelihood(X, values, weights=weights, method=method)
    ref = Reference(X, values, weights)
    sigma = mp.sqrt(ref.sse / ref.n)
    close([mle.coefficients, mle.standard_errors], [ref.b, ref.errors()], 1e-15)
    close([mle.sigma, mle.sigma_standard_error], [sigma, sigma / mp.sqrt(2 * ref.n)])
    close(mle.log_likelihood, density_sum(ref, ref.b, [sigma] * ref.n))
    close(mle.aic, plr.ols(X, values, weights=weights).aic)
    ends = (ref.sse / end**2 / 2 for end in mle.sigma_interval(0.9))
    close(
        [float(mp.gammainc(mp.mpf(ref.df) / 2, e, regularized=True)) for e in ends],
        [0.05, 0.95],
    )
    heights = mle.log_likelihoods
    assert all(b >= a - 1e-12 for a, b in zip(heights, heights[1:]))
    assert (len(heights) > 3) == (method == "ascent")


@pytest.mark.parametrize("method", ["closed", "ascent"])
def test_known_sigma_uses_z(method):
    mle = plr.maximum_likelihood(x, y, sigma=2, method=method)
    error = 2 / math.sqrt(10)
    close([mle.coefficients[1], mle.standard_errors[1]], [1, error])
    close(mle.confidence_intervals()[1][1], 1 + 1.959963984540054 * error)
    close([mle.p_values[1], plr.anova(mle)[0].p_value], [2 * mp.ncdf(-1 / error)] * 2)
    assert (mle.sigma_interval(), mle.parameters) == ((2, 2), 2) and "given" in str(mle)
    assert (
        plr.maximum_likelihood([1, 2], [3, 5], sigma=1, method=method).p_values[1] > 0
    )


def scale_reference(X, values, weights, Z, guess):
    """Newton's method on the score equations in b and g together."""
    ref, Z = Reference(X, values, weights), [Reference.row(z) for z in Z]
    theta, p = mp.matrix([big(v) for v in guess]), ref.p
    for _ in range(8):
        gradient, hessian = 0, 0
        for r, z, v, w in zip(ref.rows, Z, ref.y, ref.w):
            e, k = v - mp.fdot(r, theta[:p]), w * mp.exp(-2 * mp.fdot(z, theta[p:]))
            a, b = mp.matrix([*r, *(0 * z)]), mp.matrix([*(0 * r), *z])
            gradient += a * k * e + b * (k * e * e - 1)
            hessian += k * (a * a.T + 2 * e * (a * b.T + b * a.T) + 2 * e * e * b * b.T)
        theta += mp.lu_solve(hessian, gradient)
    return ref, Z, theta[:p], theta[p:]


@pytest.mark.parametrize("kind", ["plain", "weighted", "offset", "scales"])
def test_sigma_with_predictors(kind):
    X, values, weights = problem(kind, n=40)
    Z = [row[0] for row in X]
    mle = plr.maximum_likelihood(X, values, scale=Z, weights=weights)
    guess = [*mle.coefficients, *mle.scale_coefficients]
    ref, rows, b, g = scale_reference(X, values, weights, Z, guess)
    close(guess, [*b, *g])
    sigmas = [mp.exp(mp.fdot(z, g)) for z in rows]
    close(mle.sigmas, sigmas)
    close(mle.sigma, mp.fprod(sigmas) ** (mp.mpf(1) / 40))
    height = density_sum(ref, b, sigmas)
    close([mle.log_likelihood, mle.aic], [height, 10 - 2 * height])
    flat = density_sum(ref, ref.b, [mp.sqrt(ref.sse / ref.n)] * ref.n)
    close(mle.scale_test.statistic, 2 * (height - flat))
    close(mle.scale_test.p_value, mp.erfc(mp.sqrt(height - flat)))
    inflate = mp.mpf(ref.n) / ref.df
    V = ref.outer([w / s**2 for w, s in zip(ref.w, sigmas)]) ** -1 * inflate
    close(mle.standard_errors, ref.errors(V))
    information = Reference.total([2 * z * z.T for z in rows]) ** -1
    close(mle.scale_standard_errors, [mp.sqrt(information[j, j]) for j in (0, 1)])
    reach = [1.959963984540054 * mp.sqrt(information[j, j]) for j in (0, 1)]
    close(mle.scale_intervals(), [(c - r, c + r) for c, r in zip(g, reach)])
    spread = mp.sqrt((ref.rows[0].T * V * ref.rows[0])[0] + inflate * sigmas[0] ** 2)
    want = mp.fdot(ref.rows[0], b) + t_reach(0.95, ref.df) * spread
    for options in ({}, {"scale": Z[:1]}):
        close(mle.prediction_intervals(X[:1], weights=1, **options)[0][1], want)
    assert "approximate" in str(mle) and mle.scale_records()[1]["term"] == "x"


def test_sigma_with_a_polynomial_in_years():
    X, values, _ = problem("years", n=40)
    Z = [row[:2] for row in X]
    mle = plr.maximum_likelihood(X, values, scale=Z)
    shifted = [[t - 2020, (t - 2020) ** 2] for t, _ in Z]
    close(mle.sigmas, plr.maximum_likelihood(X, values, scale=shifted).sigmas)
    guess = [*mle.coefficients, *mle.scale_coefficients]
    close(
        guess,
        [v for part in scale_reference(X, values, None, Z, guess)[2:] for v in part],
    )


def test_groups_with_very_different_noise():
    group = [0, 0, 1, 1]
    mle = plr.maximum_likelihood(group, [-1e-9, 1e-9, -1e9, 1e9], scale=group)
    close(mle.sigmas, [1e-9, 1e-9, 1e9, 1e9])


def test_formulas_and_missing_rows_with_scale():
    table = plr.datasets.houses()
    table["age"][3] = table["area"][7] = None
    X, values = plr.design("price ~ area", table, missing="drop")
    Z, _ = plr.design("~ age + town", table, missing="drop")
    mle = plr.maximum_likelihood(X, values, scale=Z, missing="drop")
    clean = {
        k: [v for i, v in enumerate(c) if i not in (3, 7)] for k, c in table.items()
    }
    same = plr.maximum_likelihood(
        *plr.design("price ~ area", clean), scale=plr.design("~ age + town", clean)[0]
    )
    assert mle.scale_coefficients == same.scale_coefficients and mle.dropped_rows == 2
    assert mle.prediction_intervals(clean) == same.prediction_intervals(clean)
    with pytest.raises(plr.InputError, match="missing in row 4"):
        plr.maximum_likelihood(X, values, scale=table["age"])


@pytest.mark.parametrize(
    ("X", "values", "options", "message"),
    [
        ([(v, v == 5) for v in x], y, {"scale": [0, 0, 0, 0, 1]}, "no maximum.*row 5"),
        (x, y, {"scale": x}, "no maximum.*levels off"),
        (x, x, {}, "no maximum"),
        (x, x, {"scale": x}, "no maximum"),
        (x, [0.1, 0.2, 0.3, 7, 1], {"scale": [0, 0, 0, 1, 1]}, "no maximum"),
        (x, y, {"scale": [1] * 5}, "in scale=, column 'x' is constant"),
        (x, y, {"scale": [1, 2]}, "scale has 2"),
        (x, y, {"scale": x, "sigma": 1}, "only one"),
        (x, y, {"sigma": 0}, "above 0"),
        (x, y, {"method": "newton"}, "'closed' or 'ascent'"),
    ],
)
def test_refusals(X, values, options, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.maximum_likelihood(X, values, **options)


def test_other_refusals():
    with pytest.raises(plr.InputError, match="depends on scale="):
        plr.maximum_likelihood([[]] * 5, y, scale=x).prediction_intervals([[]])
    with pytest.raises(plr.InputError, match="needs 2, for"):
        plr.log_likelihood(x, y, [1], 1)
    with pytest.raises(plr.InputError, match="use its log"):
        plr.likelihood(x, x, [0, 1], 1e-200)


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def test_intervals_cover_with_ten_rows():
    draw, hits, runs = random.Random(0), [], 1000
    for _ in range(runs):
        values = [1 + 2 * v + draw.normalvariate(0, 3) for v in range(11)]
        fit, mle = (
            f(range(10), values[:10]) for f in (plr.ols, plr.maximum_likelihood)
        )
        hits.append(
            [
                covers(fit.confidence_intervals()[1], 2),
                covers(mle.confidence_intervals()[1], 2),
                covers(mle.sigma_interval(), 3),
                covers(fit.mean_intervals([10])[0], 21),
                covers(mle.prediction_intervals([10])[0], values[10]),
            ]
        )
    close([sum(column) / runs for column in zip(*hits)], [0.95] * 5, 0, 0.021)  # 3 sd


def test_with_growing_noise_only_the_classical_intervals_miss():
    hits, runs = [], 300
    for seed in range(runs):
        u, values, _ = plr.datasets.growing_noise(200, growth=0.5, seed=seed)
        fit = plr.ols(u, values)
        fits = fit, fit.robust("HC3"), plr.maximum_likelihood(u, values, scale=u)
        hits.append([covers(each.confidence_intervals()[1], 2) for each in fits])
    classical, *others = (sum(column) / runs for column in zip(*hits))
    assert classical < 0.89
    close(others, [0.95, 0.95], 0, 0.038)  # 3 sd


def test_a_scale_is_matched_by_name_not_by_value():
    u, values, _ = plr.datasets.growing_noise(40)
    mle = plr.maximum_likelihood({"x": u}, values, scale={"z": u})
    plain = plr.maximum_likelihood(u, values, scale=u)
    want = plain.prediction_intervals([5], scale=[9])
    assert mle.prediction_intervals({"x": [5], "z": [9]}) == want
    assert want != plain.prediction_intervals([5]) and not mle.scale_in_inputs
    with pytest.raises(plr.InputError, match="'z'"):
        mle.prediction_intervals({"x": [5]})
    for X, scale in [({"x": u}, {"x": u[::-1]}), (u, {"z": u})]:
        with pytest.raises(plr.InputError, match="depends on scale="):
            plr.maximum_likelihood(X, values, scale=scale).prediction_intervals(
                {"x": [5]}
            )


def test_a_scale_with_no_names_is_an_input_only_if_nothing_says_otherwise():
    u, values, _ = plr.datasets.growing_noise(40)
    want = plr.maximum_likelihood(u, values, scale=u).prediction_intervals([5])
    table = {"x": u, "y": values, "blank": [None] * 40}
    for X, scale in [
        ({"x": u}, u),
        (u, list(u)),
        (plr.design("y ~ x", table)[0], list(u)),
    ]:
        mle = plr.maximum_likelihood(X, values, scale=scale)
        assert mle.prediction_intervals({"x": [5]}) == want
    named = type("Series", (list,), {"name": "z"})(u)
    for X, response, scale in [
        ({"x": u}, values, list(u)),  # another column than the dict's
        (plr.design("y ~ x", table)[0], values, named),
        (plr.design("y ~ x", {**table, "z": u})[0], values, u),  # x or z?
        ([*u, 5], [*values, None], [*u, 9]),  # they differ in a row left out
    ]:
        mle = plr.maximum_likelihood(X, response, scale=scale, missing="drop")
        with pytest.raises(plr.InputError, match="depends on scale="):
            mle.prediction_intervals({"x": [5]})
        assert mle.prediction_intervals({"x": [5]}, scale=[5]) == want


@pytest.mark.parametrize("scale", ["~ g", "~ g + x"])
@pytest.mark.parametrize("level", ["a", "z"])
@pytest.mark.parametrize("size", [1, 2])
def test_a_level_that_the_line_can_pass_through_has_no_sigma(size, level, scale):
    u, values, _ = plr.datasets.growing_noise(40)
    groups = [level] * size + ["m", "n"] * 20
    Z, _ = plr.design(scale, {"g": groups[:40], "x": u})
    with pytest.raises(plr.ConvergenceError, match=r"has no maximum.* rows? 1\b"):
        plr.maximum_likelihood(u, values, scale=Z)


def test_a_saddle_is_not_a_maximum():
    with pytest.raises(plr.ConvergenceError, match="no maximum"):
        plr.maximum_likelihood([[]] * 4, [-11, -9, 9, 11], scale=[0, 0, 1, 1])


@pytest.mark.parametrize("unit", [1e-150, 1, 1e150])
@pytest.mark.parametrize("offset", [0, 10**14])
def test_the_climb_itself_reaches_the_top(offset, unit):
    values = [(v + offset) * unit for v in y]
    ref = Reference([[v] for v in x], values)
    first, *_, near, top = plr.maximum_likelihood(x, values, method="ascent").climb
    assert first.coefficients == (0, 0)
    close(first.sigma, mp.sqrt(mp.fdot(ref.y, ref.y) / 5))
    for point in (near, top):
        close([point.coefficients, point.sigma], [ref.b, mp.sqrt(ref.sse / 5)])
        close(point.log_likelihood, density_sum(ref, ref.b, [point.sigma] * 5))


def test_the_chapter_alone_gives_the_librarys_answers():
    X, values, _ = problem("plain", n=40)
    rows, Z = with_intercept(plr.Matrix(X)), [row[:1] for row in X]
    w, sigmas = likeliest(rows, plr.Vector(values), Z=with_intercept(plr.Matrix(Z)))
    mle = plr.maximum_likelihood(X, values, scale=Z)
    close([w, sigmas], [mle.coefficients, mle.sigmas], 1e-7)
    w, sigmas = likeliest(rows, plr.Vector(values))
    mle = plr.maximum_likelihood(X, values)
    close([w, sigmas], [mle.coefficients, [mle.sigma] * 40])


def test_a_likelihood_fit_needs_no_rows_to_print_and_predict():
    u, values, _ = plr.datasets.growing_noise(40)
    for options in ({"method": "ascent"}, {"sigma": 2}, {"scale": u}):
        mle = plr.maximum_likelihood(u, values, **options)
        bare = mle.copy_with(held_data=None, held_sigmas=None)
        assert str(bare) == str(mle)
        assert bare.prediction_intervals([3]) == mle.prediction_intervals([3])


def test_a_new_scale_must_keep_the_relation_that_dropped_a_column():
    u, values, _ = plr.datasets.growing_noise(40)
    twins = {"a": u, "b": [2 * v for v in u]}
    mle = plr.maximum_likelihood(u, values, scale=twins, collinear="drop")
    want = plr.maximum_likelihood(u, values, scale=u).prediction_intervals([3])
    close(mle.prediction_intervals([3], scale={"a": [3], "b": [6]}), want)
    with pytest.raises(plr.InputError, match="cannot settle"):
        mle.prediction_intervals([3], scale={"a": [3], "b": [50]})
