"""What a descent claims, what it records, and that it is the book's code that runs."""

import pickle
import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, close, functions_run_by, problem

import pylinreg as plr
from pylinreg.book import descent as book
from pylinreg.book import gradients, losses
from pylinreg.book.standardizing import to_original, to_standardized
from pylinreg.fitting.descent import autopilot, supervisor

DESCENTS = [plr.batch_descent, plr.stochastic_descent, plr.minibatch_descent]
GRID = [(a, b) for a in range(10) for b in range(5)]
AREA, PRICE = [50, 80, 110, 140, 170], [150, 220, 310, 370, 460]


def test_a_textbook_run_does_only_what_it_needs():
    options = {"rate": 0.01, "epochs": 3, "standardize": False}
    seen = functions_run_by(lambda: plr.batch_descent(x, y, **options))
    files = {Path(file).stem for file, _ in seen}
    assert {"descent", "gradients"} <= files
    assert not files & {"eigenvalues", "elimination", "moments", "autopilot"}
    for form in ("loops", "matrix"):
        seen = functions_run_by(
            lambda g=form: plr.batch_descent(x, y, gradient=g, **options)
        )
        assert f"{form}_gradient" in {name for _, name in seen}


def own_gradient(X, y, w):
    r = [target - row @ w for row, target in zip(X, y)]
    return [-sum(a * b for a, b in zip(column, r)) / len(r) for column in X.columns]


@pytest.mark.parametrize("gradient", ["loops", "matrix", "numerical", own_gradient])
@pytest.mark.parametrize("method", DESCENTS)
def test_every_gradient_takes_the_same_steps_and_arrives(method, gradient):
    X, values, _ = problem("plain", n=40)
    for extra in ({}, {"standardize": False, "momentum": 0.5}):
        options = {"rate": 0.001, "epochs": 3, **extra}
        path = method(X, values, gradient=gradient, **options)
        close(path.history, method(X, values, **options).history, 1e-7)
    path = method(x, [1, 2, 3, 4, 5], gradient=gradient)  # the intercept is truly 0
    assert path.converged and path.coefficients == pytest.approx([0, 1], abs=1e-8)


def test_the_shortcut_takes_the_same_steps_on_many_columns():
    X, values, _ = plr.datasets.linear(coefficients=range(1, 13))
    quick = plr.batch_descent(X, values, rate=0.1, epochs=9)
    plain = plr.batch_descent(X, values, rate=0.1, epochs=9, gradient="loops")
    close(quick.history, plain.history, 1e-10)


@pytest.mark.parametrize("gradient", ["loops", "numerical"])
def test_gradients_follow_the_loss(gradient):
    wild = [1, 2, 3, 4, 100]
    path = plr.batch_descent(x, wild, loss=plr.absolute_loss, gradient=gradient)
    assert path.coefficients == pytest.approx([0, 1], abs=1e-3)


def test_the_chapters_are_exact_on_fractions():
    X, values = plr.Matrix([[1, 1], [1, 2], [1, 4]]), plr.Vector([3, 5, 6])
    w, h = plr.Vector([Fraction(1, 3), Fraction(0)]), plr.Vector([Fraction(1, 7)] * 2)
    want = (Fraction(-13, 3), Fraction(-104, 9))
    assert gradients.loops_gradient(X, values, w) == want
    assert gradients.matrix_gradient(X, values, w) == want
    sums = gradients.mean_products((X * Fraction(1)).columns, values)
    assert gradients.sums_gradient(*sums, w) == want
    assert (
        gradients.central_gradient(lambda v: losses.mean_loss(X, values, v), w, h)
        == want
    )
    rates = [Fraction(1, 10)]
    step = (Fraction(23, 30), Fraction(52, 45))
    assert book.last(book.batch_descent(X, values, w, rates)) == step
    assert book.last(book.minibatch_descent(X, values, w, rates, 3)) == step
    first = next(book.stochastic_descent(X, values, w, rates))
    assert first == (Fraction(3, 5), Fraction(4, 15))


@pytest.mark.parametrize("kind", ["plain", "offset", "scales"])
def test_the_shortcut_reaches_the_exact_answer_on_many_rows(kind):
    X, values, _ = problem(kind, n=300)
    found = plr.batch_descent(X, values).coefficients
    close(found, Reference(X, values).b, 1e-6)


@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize("usual", [5, 0])
@pytest.mark.parametrize("wild", [1e9, -1e30])
def test_ties_under_the_absolute_loss(method, usual, wild):
    values = [usual] * 9 + [wild]
    path = method(range(10), values, loss=plr.absolute_loss, start=[1, 1])
    assert path.converged and path.coefficients == pytest.approx([usual, 0], abs=1e-9)


@pytest.mark.parametrize("loss", [plr.squared_loss, plr.absolute_loss, plr.huber_loss])
@pytest.mark.parametrize("method", DESCENTS)
@pytest.mark.parametrize("strong", [1e3, 1e7])
def test_a_weak_predictor_beside_a_strong_one(method, loss, strong):
    path = method(GRID, [strong * a + b for a, b in GRID], loss=loss)
    assert path.converged and abs(path.coefficients[2] - 1) < 1e-4


def least_absolute(rows, values):
    """The best fit passes through as many points as it has coefficients."""
    ones = [[1, *map(Fraction, row)] for row in rows]
    best = []
    for chosen in combinations(range(len(rows)), len(ones[0])):
        w = plr.solve([ones[i] for i in chosen], [Fraction(values[i]) for i in chosen])
        best.append(sum(abs(v - w @ row) for row, v in zip(ones, values)))
    return min(best) / len(rows)


@pytest.mark.parametrize("seed", range(4))
def test_converged_is_never_claimed_above_the_least_loss(seed):
    draw = random.Random(seed)
    X = [[draw.gauss(0, 1), draw.gauss(0, 1)] for _ in range(9)]
    values = [1e4 * a + b + draw.gauss(0, 1) / draw.random() for a, b in X]
    least = {
        plr.squared_loss: Reference(X, values).sse / 18,
        plr.absolute_loss: least_absolute(X, values),
    }
    for loss, lowest in least.items():
        for method in [*DESCENTS[:2], plr.random_search]:
            paths = [method(X, values, loss=loss, epochs=k) for k in (3, 20, 150, 1000)]
            for path in paths:
                assert not path.converged or path.losses[-1] <= 1.001 * lowest
            assert paths[-1].converged or method is plr.random_search


def test_rows_that_fit_the_start_by_chance_do_not_hold_it_there():
    u, values = [0] * 30 + [1] * 11, [0] * 30 + list(range(100, 111))
    path = plr.stochastic_descent(u, values, loss=plr.absolute_loss)
    assert path.coefficients == pytest.approx([0, 105], abs=1e-6)


def test_a_loss_that_ignores_small_misses():
    path = plr.batch_descent(x, y, loss=lambda r: max(abs(r) - 2, 0))
    assert path.converged and path.losses[-1] == 0


@pytest.mark.parametrize("method", [*DESCENTS, plr.random_search])
@pytest.mark.parametrize("options", [{}, {"epochs": 5}, {"start": [0, 0]}])
def test_the_callers_own_column_of_ones(method, options):
    X = [(1, v) for v in x]
    with pytest.raises(plr.PylinregError, match="intercept=False"):
        method(X, y, **options)
    with pytest.raises(plr.PylinregError, match="intercept=False"):
        plr.mean_loss(X, y, [1.4, 1])
    close(method(X, y, intercept=False).coefficients, [1.4, 1], 0.05)


@pytest.mark.parametrize(("size", "per_epoch"), [(1, 5), (2, 3), (5, 1)])
def test_recording_each_step(size, per_epoch):
    options = {"rate": 0.05, "epochs": 4, "tolerance": 0}
    coarse = plr.minibatch_descent(x, y, size, **options)
    fine = plr.minibatch_descent(x, y, size, record="step", **options)
    assert (fine.epochs, fine.record, coarse.record) == (4, "step", "epoch")
    assert fine.steps == tuple(range(4 * per_epoch + 1))
    assert len(fine.rates) == 4 * per_epoch and not fine.notes
    assert fine.history[::per_epoch] == coarse.history
    close(fine.losses, [plr.mean_loss(x, y, w) for w in fine.history], 1e-10)


def test_the_limit_on_recorded_steps_is_stated(monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_STEPS", 7)
    path = plr.stochastic_descent(x, y, rate=0.01, epochs=3, record="step")
    assert path.steps == (*range(8), 10, 15) and "After 7 steps" in str(path)
    assert (
        path.history[-1] == plr.stochastic_descent(x, y, rate=0.01, epochs=3).history[3]
    )


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("extra", [{}, {"rate": 0.1, "replace": True, "momentum": 0.5}])
def test_the_first_steps_can_be_replayed(size, extra):
    options = {"epochs": 3, "tolerance": 0, "start": [1, 2], "seed": None, **extra}
    path = plr.minibatch_descent(AREA, PRICE, size, record="step", **options)
    close([*path.centres, *path.scales], [110, 1800**0.5])
    units, velocity = (path.centres, path.scales), 0
    w = to_standardized(path.start, *units)
    assert len(path.first_steps) == len(path.rates) and path.batch_size == size
    for step, expected in zip(path.first_steps, path.history[1:]):
        Z = plr.Matrix([1, (AREA[i] - 110) / 1800**0.5] for i in step.rows)
        g = gradients.matrix_gradient(Z, plr.Vector(PRICE[i] for i in step.rows), w)
        velocity = step.share * g + path.momentum * velocity
        w = w - step.rate * velocity
        close(to_original(w, *units), expected, 1e-9)


@pytest.mark.parametrize(
    ("method", "rate"),
    [(DESCENTS[0], 2.1), (DESCENTS[0], 1e9), (DESCENTS[1], 1.5), (DESCENTS[1], 50)],
)
def test_a_divergence_carries_a_run_that_grows(method, rate):
    X, values, _ = plr.datasets.linear(rows=500)
    with pytest.raises(plr.DivergenceError) as caught:
        method(X, values, rate=rate)
    error = pickle.loads(pickle.dumps(caught.value))
    path = error.path
    assert str(error) == str(caught.value) and "It diverged" in str(path)
    assert len(path.history) == len(path.losses) >= 3 and not path.converged
    assert 10 * path.losses[0] < path.losses[-1] < float("inf")


def test_the_book_does_not_return_the_end_of_a_diverged_walk():
    X, values, w = plr.Matrix([[1, 1], [1, 2]]), plr.Vector([3, 5]), plr.Vector([0, 0])
    with pytest.raises(plr.DivergenceError, match="smaller rate"):
        book.last(book.batch_descent(X, values, w, [10.0] * 1000))


def test_other_failures_carry_their_run_or_none():
    with pytest.raises(plr.ConvergenceError) as caught:
        plr.batch_descent(AREA, PRICE, standardize=False)
    assert caught.value.path.epochs == 3000 and not caught.value.path.converged
    with pytest.raises(plr.DivergenceError) as caught:
        plr.choose_rate(x, y, [50])
    assert caught.value.path.rates[0] == 50
    assert plr.ConvergenceError("no run").path is None


def test_a_narrow_valley_under_another_loss_gets_only_a_short_try(monkeypatch):
    monkeypatch.setattr(autopilot, "_PATIENCE", 1)  # as if the rows were many
    X = [(a, a + b / 10) for a, b in GRID]
    with pytest.raises(plr.ConvergenceError, match=r"in 50 epochs.*nearly collinear"):
        plr.batch_descent(X, [b + a % 2 for a, b in GRID], loss=plr.absolute_loss)


def test_a_path_pickles_even_if_its_loss_cannot():
    path = plr.batch_descent(x, y, loss=lambda r: r**4, epochs=5, tolerance=0)
    copy = pickle.loads(pickle.dumps(path))
    assert (str(copy), copy.history) == (str(path), path.history)
    with pytest.raises(plr.InputError, match="could not be pickled"):
        copy.loss(1)
    path = plr.stochastic_descent(x, y, loss=plr.huber(2.5), epochs=2)
    assert pickle.loads(pickle.dumps(path)).loss(1) == 0.5 and "delta 2.5" in str(path)


def test_choose_rate_passes_options_on():
    options = {"batch_size": 2, "momentum": 0.5, "standardize": False, "epochs": 3}
    choice = plr.choose_rate(x, y, [0.01], method=plr.minibatch_descent, **options)
    X_train, X_test, y_train, y_test = plr.train_test_split(x, y)
    path = plr.minibatch_descent(X_train, y_train, rate=0.01, **options)
    close(choice.errors[0], 2 * plr.mean_loss(X_test, y_test, path.coefficients))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"callback": 3}, r"callback\(epoch\)"),
        ({"callback": lambda: 0}, r"callback\(epoch\)"),
        ({"rate": lambda: 0.1}, r"rate\(epochs\)"),
        ({"record": "row"}, "'epoch' or 'step'"),
        ({"gradient": "exact"}, "'loops'"),
        ({"gradient": "sums", "loss": abs}, "squared loss"),
        ({"gradient": "sums", "replace": True}, "only batch"),
        ({"gradient": lambda w: w}, r"gradient\(X, y, w\)"),
        ({"gradient": lambda X, y, w: [1]}, "needs 2"),
        ({"gradient": lambda X, y, w: None}, "give a list"),
        ({"gradient": lambda X, y, w: ["a", "b"]}, "give a number"),
        ({"gradient": lambda *a: -plr.Vector(own_gradient(*a))}, "check_gradient"),
        ({"loss": plr.Loss(abs, lambda: 1)}, "so is its slope"),
        ({"standardize": "no"}, "True or False"),
        ({"shuffle": None}, "True or False"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(plr.PylinregError, match=message):
        plr.batch_descent(x, y, **options)


@pytest.mark.parametrize(
    "action",
    [
        lambda: plr.numerical_gradient(3, [1]),
        lambda: plr.numerical_gradient(lambda w: w, [1]),
        lambda: plr.check_gradient(sum, None, [1]),
        lambda: plr.check_gradient(sum, sum, [1]),
        lambda: plr.check_gradient(sum, list, []),
        lambda: plr.numerical_gradient(sum, []),
        lambda: plr.Loss("l1"),
        lambda: plr.squared_loss.mean([]),
        lambda: plr.choose_rate(x, y, batch_size=2),
        lambda: plr.choose_rate(x, y, method=plr.random_search),
    ],
)
def test_other_bad_arguments(action):
    with pytest.raises(plr.InputError):
        action()


def test_unknown_options_are_rejected():
    with pytest.raises(TypeError, match="weights"):
        plr.random_search(x, y, weights=[1] * 5)
    with pytest.raises(TypeError, match="learning_rate"):
        plr.batch_descent(x, y, learning_rate=0.1)
