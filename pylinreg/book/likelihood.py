"""Maximum likelihood: why the loss is the *square* of the residual.

Suppose that each y is its prediction x·w plus random noise from the bell curve, called
*normal* (no right angle is meant), whose typical size is σ, sigma. Count a residual in
sigmas, as u = r / σ. The bell curve's height there is the row's *density*, which is
high if the row is unsurprising:

    exp(-u² / 2) / (σ √(2π))

If no row's noise depends on another's, the densities multiply. Their product is the
*likelihood* of w and σ. It soon gets too small for a float, so we add logarithms:

    ℓ = Σ (-log σ - u² / 2 - log √(2π))

With one σ for all rows, w appears only in Σ u² = SSE / σ². So the likeliest w is the
one with the least squares. That is the reason for the squared loss.

But σ need not be the same in every row: large houses stray further than small ones. So
give log σ predictors of its own, a row z with coefficients g, as in log σ = z·g. The
logarithm keeps σ positive, and a constant σ is the case where z is just 1.

To find the top of ℓ we climb. Its gradient is called the *score*, and minus the table
of its second derivatives in each pair of coefficients, which says how sharply it bends,
the *information*. Raising w lowers u at the rate x / σ, and raising g lowers it at the
rate u z. So, by the chain rule:

               score           information
    for w      Σ u x / σ       Σ x xᵀ / σ²      (x xᵀ is the matrix of products xⱼ xₖ)
    for g      Σ (u² - 1) z    Σ 2 u² z zᵀ

A parabola with a given slope and bend has its top slope / bend away. *Newton's method*
steps there, and so needs no rate:

    step = information⁻¹ score

At the top both scores are 0. For a constant σ the first then gives the normal
equations, and the second says that u² is 1 on average, so σ² = SSE / n. The library
uses those two formulas unless it is asked to climb, or σ varies.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import exp, log, pi, sqrt

from pylinreg.book.elimination import rounding, solve
from pylinreg.book.matrix import Matrix
from pylinreg.book.normal_equations import residuals
from pylinreg.book.vector import Vector
from pylinreg.support.errors import ConvergenceError


def log_density(r: float, sigma: float) -> float:
    """The logarithm of the bell curve's height at one residual.

    >>> [round(exp(log_density(r, 1)), 4) for r in (0, 1, -1)]  # first, 1 / √(2π)
    [0.3989, 0.242, 0.242]
    """
    u = r / sigma
    return -log(sigma) - u * u / 2 - log(2 * pi) / 2


def log_likelihood(r: Vector, sigmas: Vector) -> float:
    """ℓ, given each row's residual and sigma. Residuals of ±2 suit a sigma of 2 best:

    >>> [round(log_likelihood(Vector([2, -2]), Vector([s, s])), 2) for s in (1, 2, 4)]
    [-5.84, -4.22, -4.86]
    """
    return sum(map(log_density, r, sigmas))


def score_of_w(X: Matrix, u: Vector, sigmas: Vector) -> Vector:
    """Σ u x / σ. Both residuals are positive here, so the line should rise:

    >>> score_of_w(Matrix([[1, 0], [1, 3]]), u=Vector([1, 2]), sigmas=Vector([1, 2]))
    Vector([2.0, 3.0])
    """
    score: Vector = X.T @ (u / sigmas)
    return score


def score_of_g(Z: Matrix, u: Vector) -> Vector:
    """Σ (u² - 1) z. Here u² is above 1 on average, so sigma should grow:

    >>> score_of_g(Matrix([[1], [1]]), u=Vector([1, -2]))  # 0 + 3
    Vector([3])
    """
    score: Vector = Z.T @ (u * u - 1)
    return score


def information_of_w(X: Matrix, sigmas: Vector) -> Matrix:
    """Σ x xᵀ / σ². It is XᵀX / σ² if σ is constant: less noise, more information.

    >>> information_of_w(Matrix([[1, 0], [1, 2]]), sigmas=Vector([2, 2]))
    Matrix([[0.5, 0.5],
            [0.5, 1.0]])
    """
    A = Matrix(column / sigmas for column in X.columns)  # the sum is A Aᵀ
    return Matrix.symmetric([[a @ b for b in A[: j + 1]] for j, a in enumerate(A)])


def information_of_g(Z: Matrix, u_squared: Vector) -> Matrix:
    """Σ 2 u² z zᵀ. With u² at its average of 1, it is the *Fisher information*.

    >>> information_of_g(Matrix([[1], [1], [1]]), Vector([1, 1, 1]))  # 2n
    Matrix([[6]])
    """
    information: Matrix = Matrix(u_squared * column for column in Z.columns) @ Z
    return 2 * information


def sigma_factors(Z: Matrix, u: Vector) -> Vector:
    """What Newton's step for g multiplies each row's sigma by: exp(z·step).

    In g, ℓ is only roughly a parabola, and a long step may overshoot. So we shorten
    one that would more than double or halve any sigma. A millionth added to u² keeps
    the information above 0 when the residuals are 0.

    >>> [round(f, 3) for f in sigma_factors(Matrix([[1]]), Vector([2]))]  # exp(3 / 8)
    [1.455]
    >>> [round(f, 3) for f in sigma_factors(Matrix([[1]]), Vector([0.1]))]
    [0.5]
    """
    step = solve(information_of_g(Z, u * u + 1e-6), score_of_g(Z, u))
    changes = Z @ step
    too_long = max(map(abs, changes)) / log(2)
    return Vector(map(exp, changes / max(1, too_long)))


def climb(
    X: Matrix,
    y: Vector,
    sigma: float | None = None,
    Z: Matrix | None = None,
    tolerance: float = sqrt(rounding(1.0)),
    steps: int = 1000,
) -> Iterator[tuple[Vector, Vector, float]]:
    """Step in w and in g by turns. Yields w, the rows' sigmas and ℓ at each point.

    We start from w = 0, which takes all of y for noise. In w, ℓ is exactly a parabola,
    so one step reaches the best w for the present sigmas. Then sigma has to follow:

    >>> X = Matrix([[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]])
    >>> for w, sigmas, height in list(climb(X, Vector([2, 4, 5, 4, 7])))[:5]:
    ...     print(f"{w[0]:.1f} {w[1]:.1f}  {sigmas[0]:.3f}  {height:.2f}")
    0.0 0.0  4.690  -14.82
    1.4 1.0  2.345  -9.15
    1.4 1.0  1.173  -6.55
    1.4 1.0  0.660  -6.19
    1.4 1.0  0.774  -5.98

    A `sigma` that is given is taken as known. With Z too, it is only the start. We stop
    when no sigma changes by more than the share `tolerance`. There may be no top: if
    the fit can pass through some rows and shrink their σ alone, ℓ rises for ever.
    """
    ones = Vector([1.0] * len(y))
    if sigma is None:
        sigma = y.norm() / sqrt(len(y))
        Z = Matrix([ones]).T if Z is None else Z
    w, r, sigmas = Vector([0.0] * X.shape[1]), y, sigma * ones
    yield w, sigmas, log_likelihood(r, sigmas)
    for _ in range(steps):
        w = w + solve(information_of_w(X, sigmas), score_of_w(X, r / sigmas, sigmas))
        r = residuals(X, y, w)
        if Z is not None and not any(r):
            break  # the fit is perfect, so sigma would shrink for ever
        factors = ones if Z is None else sigma_factors(Z, r / sigmas)
        sigmas = sigmas * factors
        yield w, sigmas, log_likelihood(r, sigmas)
        if 1 - tolerance <= min(factors) and max(factors) <= 1 + tolerance:
            return
    raise ConvergenceError("no maximum was found; add rows, or use fewer columns")


def likeliest(
    X: Matrix, y: Vector, sigma: float | None = None, Z: Matrix | None = None
) -> tuple[Vector, Vector]:
    """The w and the sigmas at the top.

    A column of 0 and 1 tells two groups apart, which stray by 1 and by 10:

    >>> X, y = Matrix([[1, 0], [1, 0], [1, 1], [1, 1]]), Vector([4, 6, 10, 30])
    >>> w, sigmas = likeliest(X, y, Z=X)
    >>> [round(value, 6) for value in w], [round(value, 6) for value in sigmas]
    ([5.0, 15.0], [1.0, 1.0, 10.0, 10.0])
    """
    return list(climb(X, y, sigma, Z))[-1][:2]
