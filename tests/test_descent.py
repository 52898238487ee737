import math
import random
import re

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, close, mp, ng, problem

import pylinreg as plr

AREA, PRICE = [50, 80, 110, 140, 170], [150, 220, 310, 370, 460]
DESCENTS = [plr.batch_descent, plr.stochastic_descent, plr.minibatch_descent]


def correlated(seed, n, p, condition, noise=1.0):
    """Synthetic columns in wild units, with about the given condition number."""
    draw = random.Random(seed)
    own = math.sqrt(p / max(condition - 1, 1e-9))
    units = [(10 ** draw.uniform(-6, 6), draw.choice([0, 5, 1e4])) for _ in range(p)]
    slopes, X, values = [draw.gauss(0, 1) for _ in range(p)], [], []
    for _ in range(n):
        common = draw.gauss(0, 1)
        z = [(common + own * draw.gauss(0, 1)) / math.hypot(1, own) for _ in range(p)]
        X.append([(v + shift) * unit for v, (unit, shift) in zip(z, units)])
        signal = sum(b * v for b, v in zip(slopes, z))
        values.append(
            (signal + noise * draw.gauss(0, 1) + seed % 2 * 1e6) * units[0][0]
        )
    return X, values


def assert_arrived(path, X, values):
    ref = Reference(X, values)
    assert path.converged and path.stopped_by == "tolerance"
    sse = mp.fsum((v - f) ** 2 for v, f in zip(ref.y, path.predict(X)))
    close(path.losses[-1], sse / 2 / ref.n, 1e-6, 1e-20 * float(ref.tss))
    if path.method == "Batch descent":
        close(path.coefficients, ref.b, 1e-6)
    else:
        rounding = 1e-24 * ref.tss + 1e-30 * mp.fsum(v * v for v in ref.y)
        assert sse - ref.sse <= max(ref.sse / 1000, rounding)


@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize(
    ("seed", "n", "p", "condition", "noise"),
    [
        (0, 5, 1, 1, 1),
        (1, 50, 2, 10, 30),
        (2, 40, 3, 700, 1),
        (3, 200, 6, 100, 0),
        (5, 70, 4, 500, 0.01),
    ],
)
def test_defaults_arrive_in_any_units(method, seed, n, p, condition, noise):
    X, values = correlated(seed, n, p, condition, noise)
    assert_arrived(method(X, values), X, values)


@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize(
    "options",
    [
        {"shuffle": False},
        {"replace": True},
        {"momentum": 0.9},
        {"start": [1e9, -5, 1e-3, 0]},
    ],
)
def test_variants_arrive(method, options):
    X, values = correlated(7, 33, 3, 20)
    assert_arrived(method(X, values, **options), X, values)


@pytest.mark.parametrize("method", DESCENTS)
def test_house_prices(method):
    X, values = ng("ex1data2")
    assert_arrived(method(X, values), X, values)


def test_the_textbook_run():
    path = plr.batch_descent(*ng("ex1data1"), rate=0.01, epochs=1500, standardize=False)
    close(path.coefficients, [-3.63029143940436, 1.16636235033558])
    close([path.losses[0], path.losses[-1]], [32.0727338774557, 4.48338825658773])
    assert not path.converged and "not converged" in str(path) and "raw" in str(path)


@pytest.mark.parametrize("momentum", [0, 0.5])
@pytest.mark.parametrize("size", [1, 2, 5])
def test_it_is_the_textbook_algorithm_with_an_integer_start_and_a_short_batch(
    size, momentum
):
    w, velocity, history = mp.matrix([0, 1]), 0, [[0, 1]]
    for _ in range(4):
        for first in range(0, 5, size):
            batch = [(mp.matrix([1, a]), b) for a, b in zip(x, y)][first : first + size]
            total = Reference.total([r * (mp.fdot(r, w) - b) for r, b in batch])
            velocity = momentum * velocity + total / len(batch)
            w = w - 0.01 * velocity
        history.append(list(w))
    options = {"rate": 0.01, "epochs": 4, "standardize": False, "shuffle": False}
    path = plr.minibatch_descent(x, y, size, start=[0, 1], momentum=momentum, **options)
    close(path.history, history, 1e-13)
    close(
        path.losses,
        [sum((b - u - v * a) ** 2 for a, b in zip(x, y)) / 10 for u, v in history],
    )


def test_mini_batch_spans_the_other_two_and_seeds_repeat():
    X, values, _ = problem("plain")
    state = random.getstate()
    assert (
        plr.minibatch_descent(X, values, 1).history
        == plr.stochastic_descent(X, values).history
    )
    assert (
        plr.minibatch_descent(X, values, 14).history
        == plr.batch_descent(X, values).history
    )
    runs = [
        plr.stochastic_descent(X, values, seed=s, epochs=2).losses
        for s in (1, 1, 2, None)
    ]
    assert runs[0] == runs[1] and len(set(runs)) == 3 and random.getstate() == state


@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize(
    "options",
    [
        {"rate": 0.01, "standardize": False},
        {"rate": 50},
        {"rate": 1e300, "momentum": 0.5},
    ],
)
def test_divergence_names_a_rate_that_works(method, options):
    if method is plr.minibatch_descent:
        options = {**options, "batch_size": 2}
    with pytest.raises(plr.DivergenceError, match=r"epoch \d+") as error:
        method(AREA, PRICE, **options)
    rate = float(re.search(r"rate=(\S+)", str(error.value))[1])
    path = method(
        AREA, PRICE, **{**options, "rate": rate, "epochs": 500, "tolerance": 0}
    )
    assert path.epochs == 500 and max(path.losses[1:]) < path.losses[0]


def test_the_largest_stable_rate_is_sharp():
    X, values, _ = problem("plain")
    for standardize in (True, False):
        limit, options = (
            plr.largest_stable_rate(X, standardize=standardize),
            {"epochs": 3000, "standardize": standardize},
        )
        path = plr.batch_descent(X, values, rate=0.99 * limit, **options)
        assert path.losses[-1] < path.losses[0] / 2
        with pytest.raises(plr.DivergenceError):
            plr.batch_descent(X, values, rate=1.01 * limit, **options)
    close(plr.largest_stable_rate(x, batch_size=1, standardize=False), 2 / 26)


@pytest.mark.parametrize("method", DESCENTS)
def test_nearly_collinear_data_arrives_or_says_why(method):
    X, values = [(t, t * t) for t in range(2018, 2025)], [9, 4, 1, 0, 1, 4, 9]
    with pytest.raises(plr.ConvergenceError, match=r"nearly collinear.*ols"):
        method(X, values)
    path = method(X, values, epochs=300)
    assert not path.converged and "not converged" in str(path)
    assert not method([(v, 2 * v, 7) for v in x], y, epochs=50).converged


@pytest.mark.parametrize(
    "values", [[0.1] * 5, [0] * 5, [1, 2, 3, 4, 5], [4, 1, 0, 1, 4]]
)
@pytest.mark.parametrize("method", DESCENTS)
def test_coefficients_that_are_truly_zero(method, values):
    path = method(x, values)
    assert path.converged and min(path.losses) >= 0
    close(
        path.coefficients,
        Reference(x, values).b,
        0,
        0.2 if path.method[0] == "S" else 1e-12,
    )


def test_no_intercept_and_timestamps():
    close(
        plr.batch_descent(x, [11, 10, 12, 10, 11], intercept=False).coefficients,
        [162 / 55],
        1e-6,
    )
    close(
        plr.stochastic_descent(x, [11, 10, 12, 10, 11], intercept=False).coefficients,
        [162 / 55],
        0.02,
    )
    close(plr.batch_descent([v + 10**18 for v in x], y).predict([10**18]), [1.4], 1e-6)


def test_a_decaying_rate_settles_where_a_constant_one_wanders():
    options, best = {"epochs": 2000, "tolerance": 0, "replace": True}, 0.32
    steady = plr.stochastic_descent(x, y, rate=0.2, **options)
    falling = plr.stochastic_descent(x, y, rate=plr.decaying(0.2), **options)
    assert (
        sum(falling.losses[-100:]) / 100 - best
        < (sum(steady.losses[-100:]) / 100 - best) / 30
    )


def test_callback_and_progress(capsys):
    seen = []
    path = plr.batch_descent(
        x, y, rate=0.1, epochs=25, callback=seen.append, verbose=True
    )
    assert [e.loss for e in seen] == list(path.losses[1:]) and seen[
        3
    ].coefficients == path.history[4]
    out, err = capsys.readouterr()
    assert not out and len(err.splitlines()) == 11 and "epoch 20: loss" in err
    stopped = plr.batch_descent(x, y, rate=0.1, callback=lambda e: e.number == 3)
    assert (stopped.epochs, stopped.stopped_by, stopped.converged) == (
        3,
        "callback",
        False,
    )
    unmoved = plr.batch_descent(x, y, epochs=0, start=[1, 2])
    assert unmoved.history == ((1, 2),) and "0 epochs" in str(unmoved)


def least_absolute(u, values):
    """The best L1 line passes through two of the points."""
    points = list(zip(u, values))
    slopes = [(a, b, (d - b) / (c - a)) for a, b in points for c, d in points if a < c]
    return min(
        sum(abs(v - b - m * (t - a)) for t, v in points) for a, b, m in slopes
    ) / len(u)


@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize(("outlier", "unit"), [(100, 1), (1e7, 1e-9), (1e3, 1e9)])
def test_absolute_loss_resists_an_outlier(method, outlier, unit):
    draw = random.Random(0)
    u = list(range(40))
    values = [unit * (1e4 + 2 * v + draw.gauss(0, 1) + outlier * (v == 39)) for v in u]
    path = method(u, values, loss=plr.absolute_loss)
    assert (
        path.converged
        and path.losses[-1] - least_absolute(u, values) < 1e-4 * 21 * unit
    )
    assert (
        abs(path.coefficients[1] / unit - 2)
        < 0.05
        < abs(plr.ols(u, values).coefficients[1] / unit - 2)
    )


LOSSES = {
    "squared": (plr.squared_loss, lambda r: r * r / 2),
    "absolute": (plr.absolute_loss, abs),
    "huber": (plr.huber(2), lambda r: r * r / 2 if abs(r) < 2 else 2 * abs(r) - 2),
    "quartic": (lambda r: r**4, lambda r: r**4),
}


@pytest.mark.parametrize("name", LOSSES)
def test_gradients_agree_with_mpmath(name):
    (X, values, _), (loss, truth), w = problem("plain"), LOSSES[name], [0.5, 1, -1]
    ref = Reference(X, values)

    def mean(*b):
        return (
            mp.fsum(truth(v - mp.fdot(r, b)) for r, v in zip(ref.rows, ref.y)) / ref.n
        )

    def ours(b):
        return plr.mean_loss(X, values, b, loss)

    want = [mp.diff(mean, w, [int(i == j) for i in range(3)]) for j in range(3)]
    close(ours(w), mean(*w))
    for method in ("matrix", "loops"):
        close(
            plr.analytic_gradient(X, values, w, loss, method=method), want, 1e-9, 1e-15
        )
    close(plr.numerical_gradient(ours, w), want, 1e-8, 1e-9)
    close(plr.numerical_gradient(ours, w, "forward"), want, 1e-5, 1e-6)
    assert plr.check_gradient(
        ours, lambda b: plr.analytic_gradient(X, values, b, loss), w
    )
    check = plr.check_gradient(
        ours, lambda b: plr.Vector(map(float, want)) * [1, 1.001, 1], w
    )
    assert not check and check.wrong == (1,)


@pytest.mark.parametrize("method", DESCENTS[:2])
@pytest.mark.parametrize("name", ["huber", "quartic"])
def test_smooth_losses_reach_their_minimum(method, name):
    (X, values, _), (loss, truth) = problem("plain"), LOSSES[name]
    path, ref = method(X, values, loss=loss), Reference(X, values)

    def pulls(*b):
        slopes = [mp.diff(truth, v - mp.fdot(r, b)) for r, v in zip(ref.rows, ref.y)]
        return list(Reference.total([r * s for r, s in zip(ref.rows, slopes)]))

    best = mp.findroot(pulls, path.coefficients, tol=1e-30)
    lowest = plr.mean_loss(X, values, list(map(float, best)), loss)
    assert path.converged and path.losses[-1] < 1.002 * lowest


def test_random_search_only_goes_down_and_gets_there():
    path = plr.random_search(AREA, PRICE, seed=4)
    assert list(path.losses) == sorted(path.losses, reverse=True) and path.converged
    close(path.coefficients, [59 / 3, 77 / 30], 1e-4)
    assert (
        "Step" in str(path) and not plr.random_search(AREA, PRICE, epochs=2).converged
    )


def test_choosing_a_rate():
    X, values, _ = plr.datasets.linear()
    choice = plr.choose_rate(
        X, values, [1e-5, 0.02, 9], method=plr.stochastic_descent, epochs=5
    )
    assert choice.best == 0.02 and "diverged" in str(choice)
    X_train, X_test, y_train, y_test = plr.train_test_split(X, values)
    path = plr.stochastic_descent(X_train, y_train, rate=0.02, epochs=5)
    close(choice.errors[1], 2 * plr.mean_loss(X_test, y_test, path.coefficients))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: plr.batch_descent(x, y, rate=0), "above 0"),
        (lambda: plr.batch_descent(x, y, rate=lambda t: -1), "schedule's rate"),
        (lambda: plr.batch_descent(x, y, epochs=1.5), "whole number"),
        (lambda: plr.batch_descent(x, y, tolerance=0), "epochs="),
        (lambda: plr.batch_descent(x, y, momentum=1), "below 1"),
        (lambda: plr.batch_descent(x, y, start=[0]), "start has 1 value"),
        (lambda: plr.batch_descent(x, y, loss="l1"), "function of one number"),
        (lambda: plr.batch_descent(x, y, loss=lambda r: -r * r), "convex"),
        (lambda: plr.batch_descent(x, y, loss=math.cosh, rate=9), "diverged"),
        (lambda: plr.batch_descent(AREA, [1e4] * 5, loss=math.cosh), "overflows"),
        (lambda: plr.batch_descent(x, y, loss=lambda r: r**1.5), "residual of -1"),
        (lambda: plr.batch_descent(x, y, seed="a"), "seed"),
        (lambda: plr.batch_descent(x, [1e200] * 5), "change the units"),
        (
            lambda: plr.batch_descent([0] * 5, y, intercept=False, epochs=3),
            "every column is 0",
        ),
        (lambda: plr.batch_descent(AREA, PRICE, standardize=False), "raw units"),
        (lambda: plr.batch_descent([[1, 2]], [1]), "cannot settle"),
        (lambda: plr.minibatch_descent(x, y, 0), "batch_size"),
        (
            lambda: plr.minibatch_descent(range(20000), range(20000), 9999, rate=1e-9),
            "too small",
        ),
        (lambda: plr.choose_rate(x, y, [50, 60]), "every rate diverged"),
        (lambda: plr.choose_rate(x, y, []), "some rates"),
        (lambda: plr.numerical_gradient(sum, [1e20], step=1), "lost in rounding"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(plr.PylinregError, match=message):
        action()


@pytest.mark.parametrize("method", ["exact", "batch", "stochastic", "minibatch"])
def test_estimator(method):
    model = plr.LinearRegression().set_params(method=method)
    assert plr.LinearRegression(**model.get_params()).method == method
    close([model.fit(x, y).intercept_, *model.coef_], [1.4, 1], 0.1)
    close(model.score(x, y), 25 / 33, 1e-3)
    assert math.isnan(model.score(x, [1] * 5)) and "LinearRegression(" in repr(model)


def test_estimator_options():
    make = plr.LinearRegression
    assert make().fit(x, y, sample_weight=[1, 1, 1, 4, 4]).coef_ == [209 / 194]
    assert make(collinear="drop").fit([(v, v) for v in x], y).coef_ == [1, 0]
    assert make(fit_intercept=False).fit(x, y).intercept_ == 0
    close(
        make("batch", loss=plr.absolute_loss).fit(x, [1, 2, 3, 4, 99]).coef_, [1], 1e-3
    )
    for action in (
        lambda: make().predict(x),
        lambda: make().set_params(speed=1),
        lambda: make(loss=abs).fit(x, y),
        lambda: make("batch").fit(x, y, [1] * 5),
    ):
        with pytest.raises(plr.InputError):
            action()


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (lambda a, b, i: 3 + 2 * a - b, [3, 2, -1]),  # a perfect fit
        (lambda a, b, i: 1e12 + a, [1e12, 1, 0]),
        (lambda a, b, i: 7, [7, 0, 0]),
        (lambda a, b, i: i // 10 % 2, [0.5, 0, 0]),  # unrelated to either column
    ],
)
def test_whole_numbers_in_many_rows_reach_their_exact_answer(response, expected):
    X = [(i % 5, i % 2) for i in range(600)]
    path = plr.batch_descent(X, [response(*row, i) for i, row in enumerate(X)])
    assert path.converged
    assert path.coefficients == pytest.approx(expected, rel=1e-6, abs=1e-6)
    assert min(path.losses) >= 0


@pytest.mark.parametrize(
    ("column", "cause"), [(lambda i: 4, "constant"), (lambda i: i % 5 * 3, "collinear")]
)
def test_a_redundant_column_in_many_rows_is_named(column, cause):
    X = [(i % 5, column(i)) for i in range(600)]
    with pytest.raises(plr.PylinregError, match=f"'x2' is {cause}"):
        plr.batch_descent(X, [i % 7 + i % 5 for i in range(600)])


def test_default_sgd_on_many_rows_tries_again_rather_than_stalling():
    draw = random.Random(0)
    X = [[draw.gauss(1, 1) for _ in range(5)] for _ in range(5000)]
    values = [sum(row) + draw.gauss(0, 1.2 ** row[0]) for row in X]
    path = plr.stochastic_descent(X, values, callback=lambda epoch: epoch[0] >= 30)
    assert path.converged
    best = plr.mean_loss(X, values, plr.ols(X, values).coefficients)
    assert plr.mean_loss(X, values, path.coefficients) <= 1.001 * best
