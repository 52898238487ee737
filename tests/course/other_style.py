"""Every exercise, solved by other methods and in other containers."""

import math
import statistics
from array import array
from collections import deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, count, permutations, repeat
from operator import mul

from pylinreg import Matrix, StudentT, Vector, fit_line, inverse, ols, polynomial

Line = namedtuple("Line", "a b")


def dot(u, v):
    total = 0.0
    for i in range(len(u)):
        total = total + u[i] * v[i]
    return total


def predict(rows, w):
    for row in rows:
        yield math.fsum(map(mul, row, w))


def column_dots(X, r):
    totals = array("d", [0] * len(X[0]))
    while X:  # it uses up its arguments
        row, weight = X.pop(), r.pop()
        for j, entry in enumerate(row):
            totals[j] += entry * weight
    return totals


def best_line(x, y):
    n, x, y = len(x), Vector(x), Vector(y)
    b = (n * (x @ y) - sum(x) * sum(y)) / (n * (x @ x) - sum(x) ** 2)
    return {"intercept": statistics.mean(y) - b * x.mean(), "slope": b}


def slope_through_origin(x, y):
    return Decimal(sum(map(mul, x, y))) / Decimal(sum(map(mul, x, x)))


def in_new_units(a, b, x_factor, y_factor):
    print("converting", a, b)
    return Line(y_factor * a, y_factor / x_factor * b)


def central_difference(f, at, h):
    forward, backward = (f(at + h) - f(at)) / h, (f(at) - f(at - h)) / h
    return (forward + backward) / 2


def squared_gradient(x, y, a, b):
    X = Matrix([[1, value] for value in x])
    return X.T @ (X @ Vector([a, b]) - y) / len(y)


def absolute_gradient(x, y, a, b):
    above = [p for p, q in zip(x, y) if q > a + b * p]
    below = [p for p, q in zip(x, y) if q < a + b * p]
    return [(len(below) - len(above)) / len(x), (sum(below) - sum(above)) / len(x)]


def batch_steps(x, y, rate, steps):
    if steps == 0:
        return Vector([0, 0])
    w = batch_steps(x, y, rate, steps - 1)
    return w - rate * squared_gradient(x, y, *w)


def stochastic_epoch(x, y, rate):
    w = Vector([0, 0])
    for p, q in zip(x, y):
        w -= rate * (w @ [1, p] - q) * Vector([1, p])
    return deque(w)


def steps_needed(rate, steepness):
    w = 1
    for step in range(10_000):
        if abs(w) <= 0.001:
            return float(step)
        w -= rate * steepness * w


def indicators(labels):
    _, *others = sorted(set(labels))
    return tuple(tuple(label == other for other in others) for label in labels)


def fit_plane(u, v, y):
    X = Matrix(zip(repeat(1), u, v))
    return inverse(X.T @ X) @ (X.T @ Vector(y))


def slope_holding(u, v, y):
    def rest(column):
        a, b = fit_line(v, column)
        return Vector(column) - a - b * Vector(v)

    return fit_line(rest(u), rest(y))[1]


def bits_kept():
    return next(k for k in count() if float(2**k + 1) == float(2**k))


def spread(x):
    mean = total = 0
    for n, value in enumerate(x, 1):
        step = value - mean
        mean += step / n
        total += step * (value - mean)
    return total


def exact_slope(x, y):
    x, y = Vector(map(Fraction, x)), Vector(map(Fraction, y))
    return (x - x.mean()) @ y / ((x - x.mean()) @ x)


def log_likelihood(residuals, sigma):
    z = [r / sigma for r in residuals]
    return -0.5 * math.fsum(math.log(math.tau * sigma**2) + v * v for v in z)


def two_sigmas(residuals, coefficients):
    return (
        math.hypot(*residuals) / (len(residuals) - k) ** 0.5 for k in (0, coefficients)
    )


def likeliest_centre(y, candidates):
    scored = [(sum(-abs(v - c) - math.log(2) for v in y), c) for c in candidates]
    return float(max(scored)[1])


def slope_error(x, y):
    ratio = statistics.variance(y) / statistics.variance(x)
    return math.sqrt((ratio - fit_line(x, y)[1] ** 2) / (len(x) - 2))


def interval(estimate, error, freedom, level):
    ends = (1 - level) / 2, (1 + level) / 2
    return [estimate + error * StudentT(freedom).inv_cdf(end) for end in ends]


def shuffle_p_value(x, y):
    dx = Vector(x) - statistics.fmean(x)
    far = [order for order in permutations(y) if abs(dx @ order) > abs(dx @ y) - 1e-9]
    return Fraction(len(far), math.factorial(len(y)))


def r_squared(y, residuals):
    total = len(y) * statistics.pvariance(y)
    return (total - math.hypot(*residuals) ** 2) / total


def leverage(x, i):
    y = [value**2 for value in x]
    before = ols(x, y).fitted[i]
    y[i] += 1
    return ols(x, y).fitted[i] - before


def most_influential(x, y):
    def change(row):
        kept = [pair for number, pair in enumerate(zip(x, y), 1) if number != row]
        return (fit_line(*zip(*kept))[1] - fit_line(x, y)[1]) ** 2

    return max(range(1, len(x) + 1), key=change)


def powers(x, degree):
    return Matrix(accumulate([value] * degree, mul) for value in x)


def left_out_error(x, y, degree):
    misses = []
    for _ in x:
        p, q = x.pop(0), y.pop(0)
        misses.append(q - ols(polynomial(x, degree), y).predict([p])[0])
        x.append(p)
        y.append(q)
    return statistics.fmean(miss**2 for miss in misses)


def ridge_slope(x, y, penalty):
    covariance = statistics.fmean(map(mul, x, y)) - statistics.fmean(x) * sum(y) / len(
        y
    )
    return covariance / (statistics.pvariance(x) + penalty)


def correlation(x, y):
    def standard(values):
        return (Vector(values) - statistics.mean(values)) / statistics.stdev(values)

    return standard(x) @ standard(y) / (len(x) - 1)


second_score = lambda first, mean, r: r * first + (1 - r) * mean  # noqa: E731


def shadow(y, x):
    unit = Vector(x) / Vector(x).norm()
    return unit * (unit @ y)


def confounded_slope(x, z, b, c):
    return ols(x, [b * p + c * q for p, q in zip(x, z)]).coefficients[1]


def two_lines(a, b, c, d):
    return {g: Line(a + c * g, b + d * g) for g in (0, 1)}


def f_statistic(smaller, larger, added, n, p):
    return (smaller / larger - 1) * (n - p) / added
