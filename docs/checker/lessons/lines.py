"""The exercises on vectors, lines, floats and correlation."""

from math import sqrt

from checker.exercise import NO_ROOT, UNCENTRED, Exercise, numbers, points
from checker.maths import about_means, inner, least_squares, mean, slope

FIVE = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
FOUR = [0, 1, 2, 5], [9, 6, 6, 3]
PRODUCTS = ("@", "dot", "vdot", "inner", "matmul", "sumprod", "einsum", "__matmul__")
X_ON_Y = "This predicts x from y. Divide by the spread of x, not of y."


def table(random, rows, columns):
    return [numbers(random, columns) for _ in range(rows)]


def times(X, w):
    return [inner(row, w) for row in X]


def far_from_zero(random, size, shift):
    return [shift + k / 4 for k in random.sample(range(40), size + 2)]


def line(x, y, b):
    return mean(y) - b * mean(x), b


def cosine(a, b):
    return inner(a, b) / sqrt(inner(a, a) * inner(b, b))


def correlation(x, y):
    return about_means(x, y) / sqrt(about_means(x, x) * about_means(y, y))


def shadow(y, x, divisor):
    return [value * inner(x, y) / divisor for value in x]


VECTORS = [
    Exercise(
        "dot",
        inner,
        [([1, 4], [1, 1]), ([3, 4, 1], [-4, 2, 4])],
        points,
        {
            "These are the products. Now add them up.": lambda a, b: [
                p * q for p, q in zip(a, b)
            ],
            "Only the first product counts. Is `return` inside the loop?": (
                lambda a, b: a[0] * b[0]
            ),
            "Only the last product counts. Add to the total, with `+=`.": (
                lambda a, b: a[-1] * b[-1]
            ),
            "The first entry is left out. Python counts from 0.": (
                lambda a, b: inner(a[1:], b[1:])
            ),
        },
        may_not_call=PRODUCTS,
    ),
    Exercise(
        "predict",
        times,
        [([[1, 1], [1, 2], [1, 3]], [1, 1]), ([[1, 50, 2], [1, 80, 3]], [40, 2, 6])],
        lambda r, n: (table(r, n, n % 3 + 1), numbers(r, n % 3 + 1)),
        {
            "This goes through the columns. A prediction is for a row.": (
                lambda X, w: times(zip(*X), w)
            ),
            "Give one prediction for each row, and not their sum.": (
                lambda X, w: sum(times(X, w))
            ),
        },
        may_not_call=PRODUCTS,
    ),
    Exercise(
        "column_dots",
        lambda X, r: times(zip(*X), r),
        [
            ([[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]], [0, 1, 1, -1, 1]),
            ([[1, 50, 2], [1, 80, 3]], [2, -1]),
        ],
        lambda r, n: (table(r, n, n % 3 + 1), numbers(r, n)),
        {"This goes through the rows. Take X a column at a time.": times},
        may_not_call=PRODUCTS,
    ),
]

LINE = [
    Exercise(
        "best_line",
        lambda x, y: least_squares([x], y),
        [FIVE, FOUR],
        lambda r, n: points(r, n + 1),
        {
            UNCENTRED: lambda x, y: line(x, y, inner(x, y) / inner(x, x)),
            X_ON_Y: lambda x, y: line(x, y, slope(y, x)),
            "The intercept has a wrong sign: the line must pass through the means.": (
                lambda x, y: (mean(y) + slope(x, y) * mean(x), slope(x, y))
            ),
        },
    ),
    Exercise(
        "slope_through_origin",
        lambda x, y: inner(x, y) / inner(x, x),
        [([1, 2], [3, 5]), FIVE],
        lambda r, n: points(r, n + 1),
        {
            "With no intercept, nothing is measured from its mean.": slope,
            "This makes the residuals add up to 0. Differentiate their squares.": (
                lambda x, y: sum(y) / sum(x)
            ),
            X_ON_Y: lambda x, y: inner(x, y) / inner(y, y),
        },
    ),
    Exercise(
        "in_new_units",
        lambda a, b, x_factor, y_factor: (a * y_factor, b * y_factor / x_factor),
        [(1.4, 1.0, 10, 2), (-17.5791, 3.9324, 1.609344, 0.3048)],
        lambda r, n: (*numbers(r, 2), *r.sample([0.1, 0.5, 2, 3, 12, 100], 2)),
        {
            "When x's numbers grow, the slope shrinks: it is y per unit of x.": (
                lambda a, b, u, v: (a * v, b * v * u)
            ),
            "The intercept is a value of y, so it changes with y's units.": (
                lambda a, b, u, v: (a, b * v / u)
            ),
            "The factors are the wrong way up: the slope is y per unit of x.": (
                lambda a, b, u, v: (a * v, b * u / v)
            ),
        },
    ),
]

FLOATS = [
    Exercise(
        "bits_kept",
        lambda: 53,
        [()],
        lambda r, n: (),
        {
            "This is the last k at which adding 1 still counts.": lambda: 52,
            "This is one too many. Stop as soon as nothing changes.": lambda: 54,
            "Return k itself, and not 2 to that power.": lambda: 2**53,
        },
        if_endless="Whole numbers never round, so use the float 2.0.",
    ),
    Exercise(
        "spread",
        lambda x: about_means(x, x),
        [([101.0, 102.0, 104.0],), ([1e9 + 1, 1e9 + 2, 1e9 + 4],)],
        lambda r, n: (far_from_zero(r, n, r.choice([0, 1e9])),),
        {
            "This is a mean, where the sum is wanted.": lambda x: (
                about_means(x, x) / len(x)
            )
        },
        {
            "Far from 0, the digits cancel. Subtract before you square.": lambda x: (
                x[0] > 1e6
            )
        },
        may_not_call=("variance", "pvariance", "var", "sum_of_products"),
    ),
    Exercise(
        "exact_slope",
        slope,
        [FOUR, ([1e15 + 0.25, 1e15 + 0.5, 1e15 + 1], [2.0, 4.0, 8.0])],
        lambda r, n: (far_from_zero(r, n, r.choice([0, 1e15])), numbers(r, n + 2)),
        {"It is near, but rounded. Keep to Fractions from start to end.": slope},
        {
            "Floats have rounded already. Make each number a Fraction first.": (
                lambda x, y: x[0] > 1e6
            )
        },
        exact=True,
    ),
]

CORRELATION = [
    Exercise(
        "correlation",
        correlation,
        [FIVE, FOUR],
        lambda r, n: points(r, n + 2),
        {
            UNCENTRED: cosine,
            NO_ROOT: lambda x, y: slope(x, y) / about_means(y, y),
            "This is r². The correlation keeps its sign.": (
                lambda x, y: correlation(x, y) ** 2
            ),
            "This is the slope. Divide by the lengths of both dx and dy.": slope,
        },
        may_not_call=("correlation", "corrcoef", "pearsonr", "corr"),
    ),
    Exercise(
        "second_score",
        lambda first, mean, r: mean + r * (first - mean),
        [(90, 60, 0.5), (40, 60, 0.75)],
        lambda r, n: (r.randint(0, 100), r.randint(40, 70), r.randint(-3, 9) / 10),
        {
            "It is the distance from the mean that shrinks, not the score.": (
                lambda first, mean, r: r * first
            ),
            "This is the distance from the mean. Add the mean back.": (
                lambda first, mean, r: r * (first - mean)
            ),
            "The share of the distance that is kept is r, not 1 - r.": (
                lambda first, mean, r: first - r * (first - mean)
            ),
        },
    ),
    Exercise(
        "shadow",
        lambda y, x: shadow(y, x, inner(x, x)),
        [([3, 1], [1, 1]), ([3, 5], [1, 2])],
        lambda r, n: points(r, n + 1),
        {
            "Divide by x·x, the square of the length.": (
                lambda y, x: shadow(y, x, sqrt(inner(x, x)))
            ),
            "This is the multiplier. The shadow is that many times x.": (
                lambda y, x: inner(x, y) / inner(x, x)
            ),
            "This is the shadow of x on y.": lambda y, x: shadow(x, y, inner(y, y)),
        },
    ),
]

ALL = {1: VECTORS, 2: LINE, 6: FLOATS, 11: CORRELATION}
