"""The exercises on gradients and descent."""

from functools import partial
from math import ceil, log
from typing import NamedTuple

from checker.exercise import BY_TWO, IN_TURN, NO_MEAN, NO_X, Exercise, numbers, points
from checker.maths import inner, misses

UPHILL = "The sign is wrong: this steps uphill. Step against the gradient."
DOUBLE = "This is twice too large. The loss is r² / 2, whose slope is r."
RATES = (0.01, 0.02, 0.05, 0.1)


class Polynomial(NamedTuple):
    """A function of b that prints as its own source."""

    coefficients: tuple

    def __call__(self, b):
        return sum(c * b**k for k, c in enumerate(self.coefficients))

    def __repr__(self):
        powers = ["", " * b", " * b**2", " * b**3"]
        terms = [f"{c}{power}" for c, power in zip(self.coefficients, powers) if c]
        return "lambda b: " + (" + ".join(terms).replace("+ -", "- ") or "0")


def sign(r):
    return (r > 0) - (r < 0)


def gradient(x, y, a, b, pull=lambda r: r, divisor=None, with_x=True):
    """The gradient, or with other options, a usual mistake."""
    pulls, ones = [pull(r) for r in misses(x, y, a, b)], [1] * len(x)
    columns = ones, x if with_x else ones
    return [-float(inner(pulls, c)) / (divisor or len(x)) for c in columns]


def descend(batches, rate, order=((0, 1),), **options):
    """One step per batch. The coefficients in each group of `order` move at once."""
    w = [0, 0]
    for x, y in batches:
        for group in order:
            slopes = gradient(x, y, *w, **options)
            w = [w[j] - rate * slopes[j] * (j in group) for j in (0, 1)]
    return w


def batch(x, y, rate, steps, **options):
    return descend([(x, y)] * steps, rate, **options)


def stochastic(x, y, rate, **options):
    return descend([([p], [q]) for p, q in zip(x, y)], rate, **options)


def slips(function):
    """The mistakes that every descent invites."""
    return {
        IN_TURN.format("b", "a"): partial(function, order=((0,), (1,))),
        IN_TURN.format("a", "b"): partial(function, order=((1,), (0,))),
        UPHILL: partial(function, pull=lambda r: -r),
        DOUBLE: partial(function, pull=lambda r: 2 * r),
        NO_X: partial(function, with_x=False),
    }


def not_the_mean(function):
    return {NO_MEAN: partial(function, divisor=1), BY_TWO: partial(function, divisor=2)}


def steps_needed(rate, steepness, extra=0):
    factor = abs(1 - rate * steepness)
    if factor >= 1:
        return None
    return extra + (ceil(log(0.001) / log(factor)) if factor else 1)


def rate_and_steepness(random, size):
    steepness = random.choice([1, 2, 4, 8])
    return random.randint(1, 20) / 8 / steepness, steepness


def points_and_line(random, size):
    return (*points(random, size + 1), *numbers(random, 2))


def through_a_point(random, size):
    """Points and a line, which half the time has a residual of exactly 0."""
    x, y, a, b = points_and_line(random, size)
    return x, [a + b * x[0], *y[1:]] if size % 2 else y, a, b


PARABOLA, CUBE = Polynomial((8.5, -6.5, 1.25)), Polynomial((0, 0, 0, 1))
FOUR = [0, 1, 2, 3], [0, 2, 1, 3], 1, 1

GRADIENTS = [
    Exercise(
        "central_difference",
        lambda f, at, h: (f(at + h) - f(at - h)) / (2 * h),
        [(PARABOLA, 0, 1), (CUBE, 2, 1), (CUBE, 2, 0.5), (CUBE, 2, 0.25)],
        lambda r, n: (
            Polynomial(tuple(numbers(r, 4))),
            r.randint(-3, 3),
            r.choice([2, 0.5, 0.1]),
        ),
        {
            "The two points are 2 h apart, not h.": (
                lambda f, at, h: (f(at + h) - f(at - h)) / h
            ),
            "`/ 2 * h` multiplies by h. Write `/ (2 * h)`.": (
                lambda f, at, h: (f(at + h) - f(at - h)) / 2 * h
            ),
            "This nudges one way only.": lambda f, at, h: (f(at + h) - f(at)) / h,
        },
    ),
    Exercise(
        "squared_gradient",
        lambda x, y, a, b: gradient(x, y, a, b),
        [([1, 2], [3, 5], 0, 0), FOUR],
        points_and_line,
        {
            **not_the_mean(gradient),
            DOUBLE: partial(gradient, pull=lambda r: 2 * r),
            NO_X: partial(gradient, with_x=False),
        },
    ),
    Exercise(
        "absolute_gradient",
        lambda x, y, a, b: gradient(x, y, a, b, sign),
        [FOUR, ([1, 2], [3, 5], 0, 0), ([1, 2], [3, 5000], 0, 0)],
        through_a_point,
        {
            **not_the_mean(partial(gradient, pull=sign)),
            "This is the squared loss's. The slope of |r| is 1 or -1.": gradient,
            NO_X: partial(gradient, pull=sign, with_x=False),
        },
        {
            "A point that is on the line should add nothing.": (
                lambda x, y, a, b: 0 in misses(x, y, a, b)
            )
        },
    ),
]

DESCENT = [
    Exercise(
        "batch_steps",
        lambda x, y, rate, steps: batch(x, y, rate, steps),
        [
            ([-1, 1], [1, 5], 0.5, 3),
            ([1, 2], [3, 5], 0.1, 2),
            ([0, 1, 2], [1, 2, 6], 0.1, 2),
        ],
        lambda r, n: (*points(r, n + 1), r.choice(RATES), r.randint(1, n)),
        {
            **not_the_mean(batch),
            **slips(batch),
            "It takes one step too few.": lambda x, y, rate, k: batch(
                x, y, rate, k - 1
            ),
            "Work out the residuals afresh at each step.": lambda x, y, rate, k: batch(
                x, y, rate * k, 1
            ),
        },
    ),
    Exercise(
        "stochastic_epoch",
        lambda x, y, rate: stochastic(x, y, rate),
        [([1, 2], [3, 5], 0.1), ([2, 1], [5, 3], 0.1)],
        lambda r, n: (*points(r, n + 1), r.choice(RATES)),
        {
            **slips(stochastic),
            "Each step has one row, so there is no n to divide by.": (
                lambda x, y, rate: stochastic(x, y, rate / len(x))
            ),
            "Move after each row, so that the next row sees the new line.": (
                lambda x, y, rate: batch(x, y, rate * len(x), 1)
            ),
        },
    ),
    Exercise(
        "steps_needed",
        lambda rate, steepness: steps_needed(rate, steepness),
        [(rate, 1) for rate in (0.01, 0.5, 1, 1.5, 2)] + [(0.005, 100), (0.5, 100)],
        rate_and_steepness,
        {
            "The count is one too few.": partial(steps_needed, extra=-1),
            "The count is one too many.": partial(steps_needed, extra=1),
        },
        {
            "These steps never get nearer. Notice that, and return None.": (
                lambda rate, steepness: rate * steepness >= 2
            ),
            "A step can jump past 0, so look at the size of w, with abs.": (
                lambda rate, steepness: rate * steepness > 1
            ),
        },
        if_endless="At some rates the steps never get nearer. Then return None.",
    ),
]

ALL = {3: GRADIENTS, 4: DESCENT}
