"""Small inputs that are easy to get wrong, and what a fit promises."""

import csv
import io
import json
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction as F
from xml.etree import ElementTree

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, close, mp, problem, t_reach, t_tail

import pylinreg as plr

NAN = float("nan")


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("offset", [0, 1_700_000_000, 1e15, 10**30])
def test_large_offset(offset):
    fit = plr.ols([v + offset for v in x], y)
    assert (fit.coefficients[1], fit.r_squared) == (1, 25 / 33)
    close([fit.standard_errors[1], fit.p_values[1]], [0.326598632371, 0.0549125238536])
    assert fit.residuals == (-0.4, 0.6, 0.6, -1.4, 0.6)
    assert fit.predict([offset + 6]) == (7.4,)


def test_mixed_scales():
    fit = plr.ols(
        [(v * 1e6, d) for v, d in zip(x, [0, 1, 0, 1, 1])], [2, 14, 5, 14, 17]
    )
    assert fit.coefficients == (7 / 5, 21 / 20000000, 39 / 4)
    assert "1.05e-06" in str(fit)


def test_polynomial_in_years():
    X = [[float(t**k) for k in (1, 2, 3)] for t in range(2018, 2025)]
    assert plr.ols(X, [3, 1, 4, 1, 5, 9, 2]).r_squared == 253 / 501


def test_powers_of_fractional_years_are_not_collinear():
    t, values = [2018 + i / 12 for i in range(24)], problem("plain", n=24)[1]
    truth = Reference([[F(v) ** k for k in range(1, 7)] for v in t], values)
    close(plr.ols(plr.polynomial(t, 6), values).fitted, truth.fitted, 1e-15)
    close(plr.lm("y ~ poly(t, 6)", {"t": t, "y": values}).fitted, truth.fitted, 1e-15)


def test_through_the_origin():
    fit = plr.ols(x, [11, 10, 12, 10, 11], intercept=False)
    assert (fit.coefficients, fit.r_squared) == ((162 / 55,), 13122 / 16115)
    assert "R-squared (uncentred)" in str(fit) and not fit.centered


def test_columns_that_can_fit_a_constant_centre_r_squared():
    shares = [0.1, 0.2, 0.3, 0.4, 0.5]
    fit = plr.ols(list(zip(shares, [0.9, 0.8, 0.7, 0.6, 0.5])), y, intercept=False)
    close([fit.r_squared, fit.f_value, fit.df_model], [25 / 33, 9.375, 1])
    close(fit.robust().f_value, plr.ols(x, y).robust().f_value)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([(v, 2 * v) for v in x], "'x2' is collinear with 'x1',"),
        ([(v, v + 1_700_000_000) for v in x], "with the intercept and 'x1'"),
        (
            [
                (0.1, 0.2, 0.3),
                (0.2, 0.7, 0.9),
                (0.4, 0.4, 0.8),
                (0.7, 0.1, 0.8),
                (1.1, 2.2, 3.3),
            ],
            "'x3' is collinear with 'x1' and 'x2'",
        ),
        ([(v, 0.1) for v in x], "'x2' is constant"),
        ([(v, 0.3 if v % 2 else 0.1 + 0.2) for v in x], "'x2' is constant"),
        ([(v, 0) for v in x], "'x2' is constant, 0 in every row"),
    ],
)
def test_collinear(X, message):
    for method in (
        plr.ols,
        plr.maximum_likelihood,
        plr.batch_descent,
        plr.stochastic_descent,
    ):
        with pytest.raises(plr.SingularError, match=message):
            method(X, y)
    fit, rest = plr.ols(X, y, collinear="drop"), plr.ols([r[:-1] for r in X], y)
    assert (fit.coefficients, fit.predict(X)) == (rest.coefficients, rest.fitted)
    assert fit.dropped_columns == (f"x{len(X[0])}",) and "was dropped" in words(fit)


@pytest.mark.parametrize(
    "method", [plr.ols, plr.fit_line, plr.solve_by_qr, plr.solve_normal_equations]
)
@pytest.mark.parametrize("values", [[0.1] * 3, [0.3, 0.1 + 0.2, 0.3]])
def test_constant_x(method, values):
    with pytest.raises(plr.SingularError):
        method(values, [1, 2, 4])


def test_constant_y():
    fit = plr.ols(x, [0.1] * 5)
    assert fit.coefficients == (0.1, 0)
    undefined = [fit.p_values[1], fit.r_squared, fit.adjusted_r_squared, fit.f_value]
    assert all(map(math.isnan, undefined)) and "response is constant" in str(fit)


def test_as_many_rows_as_coefficients():
    fit = plr.ols([1, 2], [3, 5])
    assert fit.coefficients == (1, 2)
    for same in (fit, fit.robust(), fit.clustered([1, 2]), fit.newey_west(1)):
        undefined = [
            same.sigma,
            *same.standard_errors,
            *same.p_values,
            same.covariance[0, 1],
        ]
        assert all(map(math.isnan, [*undefined, *same.prediction_intervals([1])[0]]))
        assert "no degrees of freedom" in words(same)


@pytest.mark.parametrize("gap", [None, NAN, Decimal("NaN")])
def test_missing_value(gap):
    with pytest.raises(plr.InputError, match="y is missing in row 3"):
        plr.ols(x, [2, 4, gap, 4, 7])
    fit = plr.ols(x, [2, 4, gap, 4, 7], missing="drop")
    assert (fit.coefficients, fit.rows, fit.dropped_rows) == (
        (1.25, 1),
        (1, 2, 4, 5),
        1,
    )
    assert "Dropped 1 row" in str(fit)


@pytest.mark.parametrize("last", [100, None])
def test_a_row_of_weight_zero_does_not_exist(last):
    fit, base = plr.ols([*x, 6], [*y, last], weights=[1] * 5 + [0]), plr.ols(x, y)
    assert (fit.model_record(), fit.residuals) == (base.model_record(), base.residuals)
    for kind in ("HC0", "HC1", "HC2", "HC3"):
        assert fit.robust(kind).term_records() == base.robust(kind).term_records()
    assert (
        fit.clustered(list("aabbcd")).p_values == base.clustered(list("aabbc")).p_values
    )
    assert plr.influence(fit).records() == plr.influence(base).records()


def test_meaning_of_weights():
    assert plr.ols(x, y, weights=[1, 1, 1, 4, 4]).coefficients[1] == 209 / 194


def test_tiny_p():
    fit = plr.ols(range(1, 31), [v + (-1) ** v for v in range(1, 31)])
    close(fit.p_values[1], 5.65609357136e-28)
    assert "5.656e-28" in str(fit)
    assert "<1e-300" in str(plr.ols(range(900), [v + (-1) ** v for v in range(900)]))


def test_perfect_up_to_rounding():
    fit = plr.ols(range(1, 11), [0.1 * v for v in range(1, 11)])
    assert all(map(math.isnan, [*fit.p_values, fit.f_p_value, *fit.robust().p_values]))
    assert 0 < fit.sigma < 1e-16 and "Perfect fit" in str(fit)
    assert math.isnan(plr.anova(fit)[0].p_value) and not plr.diagnose(fit).problems
    assert all(map(math.isnan, plr.influence(fit).cooks_distance))
    assert "perfect" in str(plr.influence(fit)) and "undefined" in str(
        plr.jarque_bera(fit)
    )


def test_small_noise_in_exact_numbers_is_still_noise():
    for values in ([1e15 + v for v in y], [1 + Decimal(v) / 10**25 for v in y]):
        close(plr.ols(x, values).p_values[1], 0.0549125238536)


@pytest.mark.parametrize("kind", ["plain", "weighted", "offset", "years"])
def test_every_statistic(kind):
    X, values, weights = problem(kind)
    fit, ref = plr.ols(X, values, weights=weights), Reference(X, values, weights)
    errors, reach = ref.errors(), t_reach(0.9, ref.df)
    t = [b / s for b, s in zip(ref.b, errors)]
    close([fit.t_values, fit.p_values], [t, [t_tail(v, ref.df) for v in t]])
    close(fit.covariance, ref.V.tolist())
    close(
        fit.confidence_intervals(0.9),
        [(b - reach * s, b + reach * s) for b, s in zip(ref.b, errors)],
    )
    close(fit.adjusted_r_squared, 1 - ref.variance / (ref.tss / (ref.n - 1)))
    sigmas = [mp.sqrt(ref.sse / ref.n / w) for w in ref.w]
    ll = mp.fsum(mp.log(mp.npdf(e, 0, s)) for e, s in zip(ref.e, sigmas))
    k = ref.p + 1
    close(
        [fit.log_likelihood, fit.aic, fit.bic],
        [ll, 2 * k - 2 * ll, k * mp.log(ref.n) - 2 * ll],
    )
    own = [(r.T * ref.V * r)[0] for r in ref.rows]
    for got, extra in [
        (fit.mean_intervals(X, 0.9), 0),
        (fit.prediction_intervals(X, 0.9, weights=[2] * ref.n), ref.variance / 2),
    ]:
        halves = [reach * mp.sqrt(v + extra) for v in own]
        close(got, [(f - h, f + h) for f, h in zip(ref.fitted, halves)])


@pytest.mark.parametrize(
    ("X", "values", "options", "message"),
    [
        ([], [], {}, "no rows"),
        ([], [], {"names": ["a"]}, "no rows"),
        ([[1, 2], [3], [4, 5]], [1, 2, 3], {}, "row 1 has 2 values but row 2 has 1"),
        ([[1, 2], 3], [1, 2], {}, "row 2 of X is 3"),
        ([1, [2], 3], [1, 2, 3], {}, "row 2 is .2.; give a number"),
        ({"a": [1, 2], "b": [1]}, [1, 2], {}, "column 'b' has 1"),
        (x, y[:4], {}, "5 rows but y has 4"),
        (x, y, {"weights": [1]}, "weights has 1"),
        ([1, "2", 3], [1, 2, 3], {}, "'x' in row 2 is the text '2'"),
        ("123", [1, 2, 3], {}, "give a list"),
        ({1, 2, 3}, [1, 2, 3], {}, "give a list"),
        (x, None, {}, "give a list"),
        ([1, 2, 3j], [1, 2, 3], {}, "row 3"),
        (x, [1, 2, math.inf, 4, 5], {"missing": "drop"}, "y in row 3 is inf"),
        (x, [1, 2, Decimal("-Infinity"), 4, 5], {}, "row 3 is -Infinity"),
        (x, y, {"weights": [1, -1, 1, 1, 1]}, "row 2 is negative"),
        (x, y, {"weights": [0] * 5}, "no rows are left"),
        ([[1, 2], [3, 5]], [1, 2], {}, "2 rows cannot settle 3 coefficients"),
        ([1, 2, 10**400], [1, 2, 3], {}, "row 3 is outside the range"),
        ([1, 2, Decimal("1e-999999999")], [1, 2, 3], {}, "outside the range"),
        ([1e-300, 2e-300, 4e-300], [1e300, 3e300, 2e300], {}, "coefficient is outside"),
        ([[0] * 1001] * 2, [1, 2], {}, "1,001 columns, and the limit is 1,000"),
        ([F(1, k) for k in range(1, 20000)], range(1, 20000), {}, "common denominator"),
        ([[]] * 5, y, {"intercept": False}, "nothing to fit"),
        ([0] * 5, y, {"intercept": False, "collinear": "drop"}, "nothing to fit"),
        (x, y, {"names": ["a", "b"]}, "one name per column"),
        ([[1, 2]], [1], {"names": ["a", "a"]}, "two columns are called 'a'"),
        (x, y, {"missing": "ignore"}, "'raise' or 'drop'"),
        (x, y, {"intercept": "no"}, "True or False"),
        (plr.polynomial(x, 1), y, {"names": ["a"]}, "names of its own"),
        (plr.design("~ x", {"x": x})[0], y, {"intercept": False}, "write 0 +"),
        (x, y, {"collinear": True}, "'raise' or 'drop'"),
    ],
)
def test_bad_input(X, values, options, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.ols(X, values, **options)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda fit: fit.predict([[1, 2]]),
            "takes 1 predictor but the new rows have 2",
        ),
        (lambda fit: fit.predict(None), "give a list"),
        (lambda fit: fit.predict([1, None]), "missing in row 2"),
        (lambda fit: fit.predict([1.7e308]), "outside the range"),
        (lambda fit: fit.confidence_intervals(95), "between 0 and 1"),
        (lambda fit: fit.prediction_intervals([1]), "give weights="),
        (lambda fit: fit.prediction_intervals([1], weights=[1, 2]), "for 1 row"),
        (lambda fit: fit.prediction_intervals([1], weights=0), "above 0"),
        (lambda fit: fit.summary("pdf"), "'latex' or 'html'"),
        (lambda fit: plr.fit_line([[1, 2]], [1]), "one predictor"),
    ],
)
def test_bad_requests(action, message):
    with pytest.raises(plr.InputError, match=message):
        action(plr.ols(x, [2 * v for v in y], weights=[1, 1, 1, 4, 4]))


def test_named_columns_are_matched_by_name():
    table = {"a": [1, 2, 3, 5], "b": [0, 1, 0, 2]}
    for names in (None, ["first", "second"]):
        fit = plr.ols(table, [3, 15, 7, 31], names=names)
        assert fit.predict({"b": [1], "a": [6], "other": ["?"]}) == (23,)
        with pytest.raises(plr.InputError, match="no column 'a'"):
            fit.predict({"b": [1]})
    unnamed = plr.ols(list(zip(*table.values())), [3, 15, 7, 31])
    assert (
        unnamed.predict({"x2": [1], "x1": [6]}) == (23,) and unnamed.predict([]) == ()
    )


def test_inputs_are_copied_and_results_are_frozen_plain_and_picklable():
    X, values = [[v] for v in x], list(y)
    fit = plr.ols(X, values)
    assert (X, values) == ([[v] for v in x], y)
    X[0][0] = values[0] = 99
    assert fit.residuals[0] == -0.4
    results = [
        fit,
        fit.robust(),
        plr.anova(fit),
        plr.diagnose(fit),
        plr.bootstrap(fit, 9),
    ]
    results += [
        plr.maximum_likelihood(x, y),
        plr.maximum_likelihood([[]] * 5, y, scale=x),
    ]
    results += [plr.batch_descent(x, y, loss=plr.huber_loss), plr.ridge_path(x, y, 2)]
    results += [
        plr.lm("y ~ log(x)", {"x": x, "y": y}),
        plr.ols(plr.polynomial(x, 2), y),
    ]
    for result in results:
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
        with pytest.raises(AttributeError):
            result.coefficients = ()
    assert {type(v) for v in (*fit.coefficients, *fit.p_values, fit.sigma)} == {float}


@pytest.mark.parametrize("seed", range(25))
def test_the_summary_is_ascii_within_80_columns_and_keeps_its_digits(seed):
    draw = random.Random(seed)
    units = [10.0 ** draw.randint(-140, 140) for _ in range(3)]
    X = [[(draw.random() + seed % 2 * 1e9) * u for u in units[:2]] for _ in range(9)]
    values = [draw.random() * units[2] for _ in X]
    fit = plr.ols(X, values, names=["a" * draw.randint(1, 200), "two\nlines"])
    text = fit.summary()
    assert (
        text == str(fit) and text.isascii() and max(map(len, text.splitlines())) <= 80
    )
    shown = next(line for line in text.splitlines() if line.startswith("two\\nlines"))
    close(
        map(float, shown.split()[1:3]),
        [fit.coefficients[2], fit.standard_errors[2]],
        1e-5,
    )


def test_names_stay_text_in_every_style():
    fit = plr.ols(x, y, names=["<b>R&D|_50%$\\"])
    cells = [cell.text for cell in ElementTree.fromstring(fit._repr_html_()).iter("td")]
    assert "<b>R&D|_50%$\\" in cells and "0.326599" in cells
    assert r"| \<b\>R\&D\|\_50%\$\\ | 1 | 0.326599 |" in fit.summary("markdown")
    escaped = r"\textless{}b\textgreater{}R\&D\textbar{}\_50\%\$\textbackslash{} & 1 &"
    assert escaped in fit.summary("latex")


def test_records_are_ready_for_json_and_csv():
    fit = plr.ols([1, 2], [3, 5]).at_level(0.9)
    tables = [fit.term_records(), [fit.model_record()], fit.row_records()]
    tables += [plr.influence(fit).records(), plr.anova(fit).records()]
    tables += [plr.diagnose(fit).records(), [plr.durbin_watson(fit).record()]]
    for table in tables:
        assert json.loads(json.dumps(table, allow_nan=False)) == table
        csv.DictWriter(io.StringIO(), list(table[0])).writerows(table)
    assert tables[2][1] == {"row": 2, "y": 5, "fitted": 5, "residual": 0}
    assert "90% low" in str(fit)


def test_data_sets():
    assert (
        plr.datasets.linear(seed=3)
        == plr.datasets.linear(seed=3)
        != plr.datasets.linear()
    )
    X, values, truth = plr.datasets.linear(2000, [1, 2, -3])
    close(plr.ols(X, values).coefficients, truth, 0, 0.15)
    for k in "1234":  # the figures in Anscombe's paper
        fit = plr.lm(f"y{k} ~ x{k}", plr.datasets.anscombe())
        close([*fit.coefficients, fit.r_squared], [3, 0.5, 0.667], 0, 0.003)
    fit = plr.lm("loss ~ .", plr.datasets.stackloss())
    close(fit.coefficients, [-39.9197, 0.7156, 1.2953, -0.1521], 0, 1e-4)
    for bad in (
        lambda: plr.datasets.curved(5, []),
        lambda: plr.datasets.growing_noise(growth=99),
    ):
        with pytest.raises(plr.InputError):
            bad()
