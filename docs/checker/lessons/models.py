"""The exercises on several predictors, curves, interactions and confounding."""

from functools import partial
from math import fsum, hypot
from operator import mul

from checker.exercise import N_FOR_DF, NO_MEAN, Exercise, numbers, points
from checker.lessons.lines import FIVE, FOUR
from checker.maths import about_means, inner, least_squares, slope

PLANE = [0, 1, 1, 2], [0, 0, 1, 1], [1, 3, 6, 8]
TOWNS = ["Ash", "Birch", "Cedar", "Elm", "Fir"]


def indicators(labels, order=sorted, kept=slice(1, None)):
    columns = order(dict.fromkeys(labels))[kept]
    return [[label == column for column in columns] for label in labels]


def labels(random, size):
    drawn = random.choices(TOWNS, k=size + 1)
    return (drawn,) if len(set(drawn)) > 1 else None


def three_columns(random, size):
    u, v = points(random, size + 3)
    apart = slope(u, v) * slope(v, u) < 0.95
    return (u, v, numbers(random, size + 3)) if apart else None


def powers(x, first, last):
    return [[value**k for k in range(first, last + 1)] for value in x]


def left_out_error(x, y, degree, leave_out=True):
    """A left-out miss is the residual over 1 less the leverage, so one fit will do."""
    leverages, residuals, done = [0] * len(x), y, []
    for column in zip(*powers(x, 0, degree)):
        for unit in done * 2:  # twice, to remove the rounding of the first time
            column = less_shadow(column, unit)
        done.append([value / hypot(*column) for value in column])
        residuals = less_shadow(residuals, done[-1])
        leverages = [h + leave_out * u * u for h, u in zip(leverages, done[-1])]
    return sum((r / (1 - h)) ** 2 for r, h in zip(residuals, leverages)) / len(x)


def less_shadow(values, unit):
    length = fsum(map(mul, values, unit))
    return [value - length * u for value, u in zip(values, unit)]


def ridge(x, y, added):
    return about_means(x, y) / (about_means(x, x) + added)


def f_statistic(smaller, larger, added, freedom):
    return (smaller - larger) / added / (larger / freedom)


def two_models(random, size):
    larger, added = random.randint(1, 40), random.randint(1, 3)
    p = added + random.randint(1, 3)
    return larger + random.randint(1, 40), larger, added, p + 2 * size, p


MANY = [
    Exercise(
        "indicators",
        lambda labels: indicators(labels),
        [(["Oldtown", "Hillview", "Lakeside", "Oldtown"],), (["yes", "no", "yes"],)],
        labels,
        {
            "Leave out the first label, or the columns add up to a column of ones.": (
                partial(indicators, kept=slice(None))
            ),
            "Leave out the first label, not the last.": partial(
                indicators, kept=slice(-1)
            ),
            "Put the columns in alphabetical order.": partial(indicators, order=list),
            "These are columns. Give a row for each label.": (
                lambda labels: zip(*indicators(labels))
            ),
        },
        may_not_call=("get_dummies",),
    ),
    Exercise(
        "fit_plane",
        lambda u, v, y: least_squares([u, v], y),
        [PLANE, ([0, 1, 0, 1], [0, 0, 1, 1], [1, 2, 3, 8])],
        three_columns,
        {
            "The intercept is missing. Give X a column of ones.": (
                lambda u, v, y: least_squares([u, v], y, intercept=False)
            ),
            "The intercept comes first, so put the ones in the first column.": (
                lambda u, v, y: [least_squares([u, v], y)[j] for j in (1, 2, 0)]
            ),
        },
        may_call=("solve", "inverse"),
    ),
    Exercise(
        "slope_holding",
        lambda u, v, y: least_squares([u, v], y)[1],
        [PLANE],
        three_columns,
        {
            "This is the slope on u alone, so v is not held still.": (
                lambda u, v, y: slope(u, y)
            ),
            "This is v's slope, with u held still.": (
                lambda u, v, y: least_squares([u, v], y)[2]
            ),
            "Take v's part out of u. Taking it out of y alone is not enough.": (
                lambda u, v, y: slope(u, y) - slope(v, y) * slope(u, v)
            ),
        },
        from_datasets=lambda sets: [
            tuple(sets.houses()[name] for name in ("rooms", "area", "price"))
        ],
        may_call=("fit_line",),
    ),
]

CURVES = [
    Exercise(
        "powers",
        lambda x, degree: powers(x, 1, degree),
        [([2, 3], 3), ([0, 1, 2, 3], 3)],
        lambda r, n: (numbers(r, n), r.randint(1, 4)),
        {
            "Start from x itself. The fit adds the column of ones.": (
                lambda x, degree: powers(x, 0, degree)
            ),
            "The highest power is missing: `range` stops before its end.": (
                lambda x, degree: powers(x, 1, degree - 1)
            ),
            "The powers run from 1 to the degree, and `range` starts from 0.": (
                lambda x, degree: powers(x, 0, degree - 1)
            ),
            "These are columns. Give a row for each x.": (
                lambda x, degree: zip(*powers(x, 1, degree))
            ),
        },
        may_not_call=("vander",),
    ),
    Exercise(
        "left_out_error",
        lambda x, y, degree: left_out_error(x, y, degree),
        [([0, 1, 2], [0, 0, 2], 1)],
        lambda r, n: (*points(r, min(n, 5) + 2), r.randint(1, min(n, 3))),
        {
            NO_MEAN: lambda x, y, degree: len(x) * left_out_error(x, y, degree),
            "Each row is predicted by a fit that has seen it. Leave it out.": (
                partial(left_out_error, leave_out=False)
            ),
            "The degree is not always 1.": lambda x, y, degree: left_out_error(x, y, 1),
        },
        from_datasets=lambda sets: [(*sets.curved(rows=30)[:2], k) for k in (1, 3, 7)],
        may_call=("ols", "polynomial"),
    ),
    Exercise(
        "ridge_slope",
        lambda x, y, penalty: ridge(x, y, len(x) * penalty),
        [(*FIVE, 0), (*FIVE, 2), (*FIVE, 18), (*FOUR, 1.5)],
        lambda r, n: (*points(r, n + 1), r.choice([0.5, 1, 3, 10])),
        {
            "The SSE's 1/n is missing, so the penalty is n times too light.": ridge,
            "The penalty's derivative is penalty × b: the 2 cancels.": (
                lambda x, y, penalty: ridge(x, y, 2 * len(x) * penalty)
            ),
            "The intercept goes free, so measure x and y from their means.": (
                lambda x, y, penalty: inner(x, y) / (inner(x, x) + len(x) * penalty)
            ),
        },
        may_call=("fit_line",),
    ),
]

INTERACTIONS = [
    Exercise(
        "confounded_slope",
        lambda x, z, b, c: b + c * slope(x, z),
        [([1, 2, 3, 4], [0, 0, 1, 1], 1, -5), ([1, 2, 3, 4], [0, 1, 1, 0], 1, -5)],
        lambda r, n: (*points(r, n + 2), *numbers(r, 2)),
        {
            "This is only the part borrowed from z. Add x's own effect.": (
                lambda x, z, b, c: c * slope(x, z)
            ),
            "Predict z from x, and not x from z.": lambda x, z, b, c: (
                b + c * slope(z, x)
            ),
        },
        may_call=("fit_line", "ols"),
    ),
    Exercise(
        "two_lines",
        lambda a, b, c, d: [(a, b), (a + c, b + d)],
        [(1, 2, 3, -1)],
        lambda r, n: tuple(numbers(r, 4)),
        {
            "c and d are differences. Add them to the first group's a and b.": (
                lambda a, b, c, d: [(a, b), (c, d)]
            ),
            "The lines need not be parallel: d changes the slope.": (
                lambda a, b, c, d: [(a, b), (a + c, b)]
            ),
        },
    ),
    Exercise(
        "f_statistic",
        lambda smaller, larger, added, n, p: f_statistic(smaller, larger, added, n - p),
        [(13.2, 3.2, 1, 5, 2), (100, 40, 3, 25, 5)],
        two_models,
        {
            N_FOR_DF: lambda s, big, k, n, p: f_statistic(s, big, k, n),
            "Divide the fall in the SSE by the number of coefficients added.": (
                lambda s, big, k, n, p: f_statistic(s, big, 1, n - p)
            ),
            "Estimate σ² from the larger model's SSE.": (
                lambda s, big, k, n, p: f_statistic(s, big, k, n - p) * big / s
            ),
        },
    ),
]

ALL = {5: MANY, 10: CURVES, 12: INTERACTIONS}
