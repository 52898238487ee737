"""The exercises on likelihood, tests and checking the model."""

from functools import partial
from itertools import permutations
from math import log, pi, sqrt
from operator import ge, gt
from statistics import NormalDist

from checker.exercise import N_FOR_DF, NO_ROOT, UNCENTRED, Exercise, numbers, points
from checker.lessons.lines import FIVE
from checker.maths import (
    about_means,
    critical_t,
    inner,
    least_squares,
    mean,
    misses,
    slope,
    without,
)

UNDERFLOW = "The heights are too small for floats. Take the logarithm on paper first."
RESIDUALS = [-0.4, 0.6, 0.6, -1.4, 0.6]


def log_likelihood(residuals, sigma, peaks=None):
    peaks = len(residuals) if peaks is None else peaks
    return (
        -(peaks * log(2 * pi * sigma**2) + inner(residuals, residuals) / sigma**2) / 2
    )


def sigmas(residuals, *lost, power=0.5):
    return [(inner(residuals, residuals) / (len(residuals) - k)) ** power for k in lost]


def distances(y, candidates, power=1):
    return [sum(abs(value - c) ** power for value in y) for c in candidates]


def best(scores, pick=min):
    return scores.index(pick(scores))


def has_clear_winner(scores):
    first, second = sorted(scores)[:2]
    return second - first > 1e-3


def values_and_candidates(random, size):
    y, candidates = numbers(random, size + 2), numbers(random, 4)
    return (y, candidates) if has_clear_winner(distances(y, candidates)) else None


def slope_error(x, y, lost=2):
    r = misses(x, y, *least_squares([x], y))
    return sqrt(inner(r, r) / (len(x) - lost) / about_means(x, x))


def around(estimate, reach):
    return estimate - reach, estimate + reach


def shuffled(x, y, size=abs):
    """A number in proportion to each ordering's slope. The real ordering is first."""
    dx = [len(x) * value - sum(x) for value in x]  # exact, in quarters
    return [size(sum(p * q for p, q in zip(dx, order))) for order in permutations(y)]


def shuffle_p(x, y, beats=ge, size=abs):
    slopes = shuffled(x, y, size)
    return sum(beats(other, slopes[0]) for other in slopes) / len(slopes)


def has_ties(x, y):
    slopes = shuffled(x, y)
    return slopes.count(slopes[0]) > 1


def points_without_ties(random, size):
    x, y = points(random, 3 if size < 3 else 4 if size < 8 else 5)
    return None if has_ties(x, y) else (x, y)


def y_and_residuals(random, size):
    x, y = points(random, size + 2)
    return y, [round(float(r), 2) for r in misses(x, y, *least_squares([x], y))]


def off_centre(x, i):
    return (x[i] - mean(x)) ** 2 / about_means(x, x)


def changes(x, y):
    return [slope(without(x, i), without(y, i)) - slope(x, y) for i in range(len(x))]


def most_influential(x, y):
    return best([abs(change) for change in changes(x, y)], max) + 1


def points_with_a_winner(random, size):
    x, y = points(random, size + 3)
    return (x, y) if has_clear_winner([-abs(c) for c in changes(x, y)]) else None


LIKELIHOOD = [
    Exercise(
        "log_likelihood",
        lambda residuals, sigma: log_likelihood(residuals, sigma),
        [([0, 1, 1, -1, 1], 1), ([100], 2)],
        lambda r, n: (numbers(r, n), r.choice([1.5, 2, 3, 4])),
        {
            "Each height is also divided by σ √(2π).": partial(log_likelihood, peaks=0),
            "Every row has its own log(σ √(2π)), so there are n of them.": (
                partial(log_likelihood, peaks=1)
            ),
            "This is a mean, where the sum is wanted.": (
                lambda r, sigma: log_likelihood(r, sigma) / len(r)
            ),
        },
        {
            UNDERFLOW: lambda r, sigma: log_likelihood(r, sigma) < -700,
            "It is right only if σ is 1. Check where σ and σ² go.": (
                lambda r, sigma: sigma != 1
            ),
        },
        may_not_call=("logpdf",),
    ),
    Exercise(
        "two_sigmas",
        lambda residuals, coefficients: sigmas(residuals, 0, coefficients),
        [(RESIDUALS, 2), ([3, -3] * 50, 4)],
        lambda r, n: (numbers(r, n + 2), r.randint(1, n + 1)),
        {
            N_FOR_DF: lambda r, p: sigmas(r, 0, 0),
            "Take one from n for each coefficient, not just 1.": (
                lambda r, p: sigmas(r, 0, 1)
            ),
            "There are not always two coefficients.": lambda r, p: sigmas(r, 0, 2),
            NO_ROOT: lambda r, p: sigmas(r, 0, p, power=1),
        },
    ),
    Exercise(
        "likeliest_centre",
        lambda y, candidates: candidates[best(distances(y, candidates))],
        [([1, 2, 3, 4, 100], list(range(101))), ([5000, 10, 40], [10, 40, 1683, 5000])],
        values_and_candidates,
        {
            "Squares are for normal noise. The log of this density has |r|.": (
                lambda y, c: c[best(distances(y, c, 2))]
            ),
            "The sign is wrong: this is the least likely candidate.": (
                lambda y, c: c[best(distances(y, c), max)]
            ),
            "Return the candidate, and not its place in the list.": (
                lambda y, c: best(distances(y, c))
            ),
        },
        {UNDERFLOW: lambda y, c: max(distances(y, c)) > 700},
    ),
]

TESTS = [
    Exercise(
        "slope_error",
        lambda x, y: slope_error(x, y),
        [FIVE],
        lambda r, n: points(r, n + 2),
        {
            N_FOR_DF: partial(slope_error, lost=0),
            "A line has two coefficients, so divide by n - 2, not n - 1.": (
                partial(slope_error, lost=1)
            ),
            NO_ROOT: lambda x, y: slope_error(x, y) ** 2,
            "This is σ. Now divide by the square root of the sum of dx².": (
                lambda x, y: slope_error(x, y) * sqrt(about_means(x, x))
            ),
        },
        from_datasets=lambda sets: [(sets.cars()["speed"], sets.cars()["distance"])],
        may_call=("fit_line",),
    ),
    Exercise(
        "interval",
        lambda estimate, error, freedom, level: around(
            estimate, error * critical_t(freedom, level)
        ),
        [(1, 0.3266, 3, 0.95), (3.9324, 0.4155, 48, 0.99)],
        lambda r, n: (
            r.randint(-9, 9),
            r.randint(1, 8) / 4,
            r.randint(1, 5 * n),
            r.choice([0.8, 0.9, 0.95, 0.99]),
        ),
        {
            "Put half of 1 - level in each tail.": (
                lambda b, s, df, level: around(b, s * critical_t(df, 2 * level - 1))
            ),
            "This is the bell curve's. Use Student's t, since σ was estimated.": (
                lambda b, s, df, level: around(
                    b, s * NormalDist().inv_cdf((1 + level) / 2)
                )
            ),
            "The level is not always 0.95.": (
                lambda b, s, df, level: around(b, s * critical_t(df, 0.95))
            ),
        },
    ),
    Exercise(
        "shuffle_p_value",
        lambda x, y: shuffle_p(x, y),
        [([1, 2, 3], [1, 2, 4]), FIVE],
        points_without_ties,
        {
            "Count a slope that is just as far, too: the real ordering is one.": (
                partial(shuffle_p, beats=gt)
            ),
            "Count both sides of 0, by comparing the slopes' sizes.": (
                partial(shuffle_p, size=float)
            ),
            "This is a count. Divide by the number of orderings.": (
                lambda x, y: shuffle_p(x, y) * len(shuffled(x, y))
            ),
        },
        {"Equal slopes can differ by rounding. Allow 1e-9 when you compare.": has_ties},
        may_call=("fit_line", "ols"),
    ),
]

CHECKING = [
    Exercise(
        "r_squared",
        lambda y, residuals: 1 - inner(residuals, residuals) / about_means(y, y),
        [(FIVE[1], RESIDUALS), ([4, 1, 0, 1, 4], [2, -1, -2, -1, 2])],
        y_and_residuals,
        {
            "This is the share that is left. R² is the share removed.": (
                lambda y, r: inner(r, r) / about_means(y, y)
            ),
            UNCENTRED: lambda y, r: 1 - inner(r, r) / inner(y, y),
        },
        may_not_call=("r2_score",),
    ),
    Exercise(
        "leverage",
        lambda x, i: 1 / len(x) + off_centre(x, i),
        [(FIVE[0], i) for i in range(5)] + [([8, 8, 8, 19], 3)],
        lambda r, n: (numbers(r, n + 2), r.randrange(n + 2)),
        {
            "The 1/n is missing: the line also rises as a whole.": off_centre,
            "Here i is Python's index, and counts from 0.": (
                lambda x, i: 1 / len(x) + off_centre(x, i - 1)
            ),
            "This is the change in the slope. Find the change in the height.": (
                lambda x, i: (x[i] - mean(x)) / about_means(x, x)
            ),
        },
        may_call=("fit_line", "ols"),
    ),
    Exercise(
        "most_influential",
        most_influential,
        [([1, 2, 3, 4, 12], [1, 2, 3, 4, 0])],
        points_with_a_winner,
        {
            "This counts the rows from 0. Count them from 1.": (
                lambda x, y: most_influential(x, y) - 1
            ),
            "The slope may change either way, so use abs.": (
                lambda x, y: best(changes(x, y), max) + 1
            ),
            "This is the largest residual. Leave out each row, and fit again.": (
                lambda x, y: (
                    best([abs(r) for r in misses(x, y, *least_squares([x], y))], max)
                    + 1
                )
            ),
        },
        from_datasets=lambda sets: [(sets.anscombe()["x3"], sets.anscombe()["y3"])],
        may_call=("fit_line", "ols"),
    ),
]

ALL = {7: LIKELIHOOD, 8: TESTS, 9: CHECKING}
