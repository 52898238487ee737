import pickle
import random
from decimal import Decimal
from fractions import Fraction
from operator import mul

import pytest
from reference import close, mp

import pylinreg as plr
from pylinreg import Matrix, Vector


def random_matrix(draw, n, p):
    return Matrix([draw.randint(-9, 9) for _ in range(p)] for _ in range(n))


def test_operators():
    a, A = Vector([1, 2]), Matrix([[1, 2], [3, 4]])
    assert (-a, 5 - a, [1, 1] + a, a * a, a / a) == (
        (-1, -2),
        (4, 3),
        (2, 3),
        (1, 4),
        (1, 1),
    )
    assert (a @ [3, 4], [3, 4] @ a, a @ A, A @ [1, 2]) == (11, 11, (7, 10), (5, 11))
    assert [[0, 1], [1, 0]] @ A == A[::-1] == Matrix([[3, 4], [1, 2]])
    assert A + A == 2 * A == A / 0.5 == A - -A
    assert A.T[0] == A[:, 0] == (1, 3)
    assert isinstance(a[1:], Vector) and sum([a, a]) == (2, 4)
    assert pickle.loads(pickle.dumps((a, A))) == (a, A)
    assert len({A, Matrix(A)}) == 1 and A != 1


def test_nothing_can_be_changed():
    with pytest.raises(TypeError):
        Vector([1])[0] = 2
    with pytest.raises(AttributeError):
        Matrix([[1]]).rows = ()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: Vector([1]) @ Vector([1, 2]), r"\(1,\) and \(2,\)"),
        (lambda: Vector([1]) + Matrix([[1]]), r"\(1,\) and \(1, 1\)"),
        (lambda: Vector([1]) @ Matrix([[1], [2]]), r"\(1,\) and \(2, 1\)"),
        (lambda: Matrix([[1, 2]]) @ Matrix([[1, 2]]), r"\(1, 2\) and \(1, 2\)"),
        (lambda: Matrix([[1, 2]]) - Matrix([[1], [2]]), r"\(1, 2\) and \(2, 1\)"),
        (lambda: Matrix([[1, 2], [3]]), r"\(2,\) but row 2 has \(1,\)"),
        (lambda: Matrix([]), "at least one row"),
        (lambda: Matrix([[1]]) * Matrix([[1]]), "use @"),
        (lambda: Vector(["1"]), "entry 1 is the text"),
        (lambda: Vector([1]) * None, "give a number"),
        (lambda: plr.solve([[1]], [1, 2]), r"\(1, 1\) and \(2,\)"),
        (lambda: plr.inverse([[1, 2]]), "square"),
        (lambda: plr.inverse([[float("nan")]]), "NaN"),
        (lambda: plr.qr([[1, 2]]), "as many rows"),
        (lambda: plr.ldl([[1, 2], [3, 4]]), "symmetric"),
        (lambda: plr.ldl([[1, 2], [2, 1]]), "positive definite"),
    ],
)
def test_errors(action, words):
    with pytest.raises(plr.PylinregError, match=words):
        action()


@pytest.mark.parametrize("kind", [float, Fraction, Decimal])
@pytest.mark.parametrize("seed", range(6))
def test_one_code_for_every_kind_of_number(kind, seed):
    draw, n = random.Random(seed), 1 + seed
    B = random_matrix(draw, n + 3, n)
    whole, b = B.T @ B, [draw.randint(-9, 9) for _ in range(n)]
    A, truth = whole * kind(1), mp.matrix(list(map(list, whole))) ** -1
    x = plr.solve(A, map(kind, b))
    assert {type(entry) for entry in x} == {kind}
    close(map(float, x), truth * mp.matrix(b), floor=1e-14)
    close([map(float, row) for row in plr.inverse(A)], truth.tolist(), floor=1e-14)
    L, pivots = plr.ldl(A)
    close(
        [map(float, r) for r in Matrix(r * pivots for r in L) @ L.T], whole, floor=1e-12
    )
    if kind is Fraction:
        assert A @ plr.inverse(A) == Matrix.identity(n)


def test_a_small_or_badly_scaled_pivot_is_avoided():
    close(plr.solve([[1e-20, 1], [1, 1]], [1, 2]), [1, 1])
    close(plr.solve([[1, 1e20], [1, 1]], [1e20, 2]), [1, 1])


@pytest.mark.parametrize("kind", [float, Fraction, Decimal])
def test_singular_matrices_are_refused(kind):
    draw = random.Random(0)
    for n in [2, 3, 4, 5, 6] * 40:
        A = random_matrix(draw, n, n - 1) @ random_matrix(draw, n - 1, n)
        with pytest.raises(plr.SingularError):
            plr.inverse(A * kind(1))


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("seed", range(5))
def test_qr_and_eigenvalues(seed, scale):
    draw = random.Random(seed)
    A = Matrix([[0] * (seed + 1), *random_matrix(draw, seed + 2, seed + 1)])
    Q, R = plr.qr(A * scale)
    close(Q @ R / scale, A, floor=1e-13)
    close(Q.T @ Q, Matrix.identity(seed + 1), floor=1e-14)
    assert not any(R[i, j] for i in range(len(R)) for j in range(i))
    S = A[1:-1] + A[1:-1].T
    truth = mp.eigsy(mp.matrix(list(map(list, S))), eigvals_only=True)
    close(plr.eigenvalues(S * scale) / scale, truth, rel=0, floor=1e-13)


def test_degenerate_matrices():
    assert plr.eigenvalues([[0, 0], [0, 0]]) == (0, 0)
    assert plr.eigenvalues([[3, 0, 0], [0, 3, 0], [0, 0, -1]]) == pytest.approx(
        (-1, 3, 3)
    )
    Q, R = plr.qr([[0, 1], [0, 2]])
    close(Q @ R, [[0, 1], [0, 2]], floor=1e-15)


@pytest.mark.parametrize("rows", [2, 3, 9, 40, 41, 150])
@pytest.mark.parametrize("seed", range(40))
def test_the_closed_form_is_the_exact_line_rounded_once(seed, rows):
    draw = random.Random(seed)
    unit, offset = 10.0 ** draw.randint(-90, 90), draw.choice([0, 7, 1e9])
    x = [(offset + draw.random()) * unit for _ in range(rows)]
    y = [draw.gauss(0, 1) for _ in x]
    if seed % 4 == 0:
        x, y = [3 * k for k in range(len(x))], list(range(len(x)))
    u, v, n = list(map(Fraction, x)), list(map(Fraction, y)), len(x)
    b = (n * sum(map(mul, u, v)) - sum(u) * sum(v)) / (
        n * sum(map(mul, u, u)) - sum(u) ** 2
    )
    assert plr.fit_line(x, y) == (float((sum(v) - b * sum(u)) / n), float(b))


def test_qr_allows_for_the_rounding_of_float32():
    np = pytest.importorskip("numpy")
    u, v, y = np.random.default_rng(0).random((3, 30)).astype("f4")
    with pytest.raises(plr.SingularError, match="collinear"):
        plr.solve_by_qr(np.c_[u, v, u + v], y)
