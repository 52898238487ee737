"""Small data sets to learn on: three published tables, and synthetic ones.

They are written in Python, so they load wherever the package does, a zip included.
A seed gives the same synthetic data every time.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, fsum, prod
from operator import mul
from random import Random
from typing import Any, NamedTuple

from pylinreg.support.errors import InputError
from pylinreg.support.table import Columns
from pylinreg.support.values import (
    check_number,
    check_numbers,
    check_positive,
    check_whole,
)


class Sample(NamedTuple):
    """Synthetic data, with the true coefficients, intercept first.

    >>> X, y, coefficients = linear(rows=5)
    >>> len(X), len(y), coefficients
    (5, 5, (1.0, 2.0))
    """

    X: list[Any]
    y: list[float]
    coefficients: tuple[float, ...]


def generator(seed: int | None) -> Random:
    """A private source of random numbers. A seed of None gives a fresh one."""
    return Random(None if seed is None else check_whole(seed, "seed", 0))


def linear(
    rows: int = 100,
    coefficients: Sequence[float] = (1, 2),
    noise: float = 1,
    seed: int | None = 0,
) -> Sample:
    """Synthetic rows on a plane, plus normal noise. Predictors lie from 0 to 10.

    >>> X, y, _ = linear(3, coefficients=[5, 1, 0], noise=0)
    >>> [5 + a for a, b in X] == y
    True
    """
    truth, random = _truth(coefficients), generator(seed)
    X = [[random.uniform(0, 10) for _ in truth[1:]] for _ in _count(rows)]
    return Sample(X, _respond(X, truth, noise, random), truth)


def curved(
    rows: int = 40,
    coefficients: Sequence[float] = (1, -2, 0, 1),
    noise: float = 0.5,
    seed: int | None = 0,
) -> Sample:
    """Synthetic points on a polynomial, 1 - 2x + x³ by default, for x from -2 to 2.

    >>> x, y, _ = curved(3, coefficients=[0, 0, 1], noise=0)
    >>> [value * value for value in x] == y
    True
    """
    truth, random = _truth(coefficients), generator(seed)
    x = [random.uniform(-2, 2) for _ in _count(rows)]
    powers = [[prod([value] * k) for k in range(1, len(truth))] for value in x]
    return Sample(x, _respond(powers, truth, noise, random), truth)


def growing_noise(
    rows: int = 200, noise: float = 0.5, growth: float = 0.3, seed: int | None = 0
) -> Sample:
    """Synthetic points about 1 + 2x, with sigma = noise * exp(growth * x).

    >>> x, y, _ = growing_noise()
    >>> misses = [(a, abs(b - 1 - 2 * a)) for a, b in zip(x, y)]
    >>> max(m for a, m in misses if a < 2) < 3 < max(m for a, m in misses if a > 8)
    True
    """
    truth, random = (1.0, 2.0), generator(seed)
    if abs(check_number(growth, "growth")) > 10:
        raise InputError(f"growth must lie from -10 to 10, not {growth}")
    X = [[random.uniform(0, 10)] for _ in _count(rows)]
    y = _respond(X, truth, noise, random, float(growth))
    return Sample([x for (x,) in X], y, truth)


def _truth(coefficients: Sequence[float]) -> tuple[float, ...]:
    truth = tuple(map(float, check_numbers(coefficients, "coefficients")))
    if not truth:
        raise InputError("coefficients is empty; give at least an intercept")
    return truth


def _count(rows: int) -> range:
    return range(check_whole(rows, "rows", 1, 10_000_000))


def _respond(
    X: list[Any], truth: Sequence[float], noise: float, draw: Random, growth: float = 0
) -> list[float]:
    sigma = check_positive(noise, "noise", or_zero=True)
    means = (fsum(map(mul, truth, [1, *row])) for row in X)
    sigmas = (sigma * exp(growth * row[0]) if growth else sigma for row in X)
    return list(map(draw.normalvariate, means, sigmas))


def houses() -> Columns:
    """Sixty synthetic house sales: area in m², rooms, age in years, town and price.

    The price is 40,000 + 1,800 area + 6,000 rooms - 700 age, plus 30,000 in Lakeside
    and less 20,000 in Oldtown, plus normal noise with a sigma of 15,000.
    """
    random, rows = generator(1), []
    premiums = [("Hillview", 0), ("Lakeside", 30_000), ("Oldtown", -20_000)]
    for town, premium in premiums * 20:
        area = round(random.uniform(45, 210))
        age = round(random.uniform(0, 60))
        rooms = max(1, round(random.normalvariate(1 + area / 40, 0.8)))
        mean = 40_000 + 1_800 * area + 6_000 * rooms - 700 * age + premium
        price = 100 * round(random.normalvariate(mean, 15_000) / 100)
        rows.append((area, rooms, age, town, price))
    names = ["area", "rooms", "age", "town", "price"]
    return Columns(zip(names, map(list, zip(*rows))))


def anscombe() -> Columns:
    """Four sets of points that share one fitted line and look nothing alike.

    From F. J. Anscombe (1973), "Graphs in statistical analysis", The American
    Statistician 27, 17-21.

    >>> [round(fsum(anscombe()[f"y{k}"]) / 11, 2) for k in "1234"]
    [7.5, 7.5, 7.5, 7.5]
    """
    x = "10 8 13 9 11 14 6 4 12 7 5"
    return _table(
        x1=x,
        x2=x,
        x3=x,
        x4="8 8 8 8 8 8 8 19 8 8 8",
        y1="8.04 6.95 7.58 8.81 8.33 9.96 7.24 4.26 10.84 4.82 5.68",
        y2="9.14 8.14 8.74 8.77 9.26 8.10 6.13 3.10 9.13 7.26 4.74",
        y3="7.46 6.77 12.74 7.11 7.81 8.84 6.08 5.39 8.15 6.42 5.73",
        y4="6.58 5.76 7.71 8.84 8.47 7.04 5.25 12.50 5.56 7.91 6.89",
    )


def cars() -> Columns:
    """The speed (mph) and stopping distance (ft) of 50 cars in the 1920s.

    From M. Ezekiel (1930), Methods of Correlation Analysis, Wiley.

    >>> max(cars()["speed"]), max(cars()["distance"])
    (25, 120)
    """
    return _table(
        speed="""4 4 7 7 8 9 10 10 10 11 11 12 12 12 12 13 13 13 13 14 14 14 14 15 15
            15 16 16 17 17 17 18 18 18 18 19 19 19 20 20 20 20 20 22 23 24 24 24 24
            25""",
        distance="""2 10 4 22 16 10 18 26 34 17 28 14 20 24 28 26 34 34 46 26 36 60 80
            20 26 54 32 40 32 40 50 42 56 76 84 36 46 68 32 48 52 56 64 66 54 70 92 93
            120 85""",
    )


def stackloss() -> Columns:
    """Ammonia lost on 21 days at a plant that makes nitric acid, and three settings.

    From K. A. Brownlee (1965), Statistical Theory and Methodology in Science and
    Engineering, 2nd edition, Wiley. In the public domain.

    >>> list(stackloss())
    ['air_flow', 'water_temperature', 'acid', 'loss']
    """
    return _table(
        air_flow="80 80 75 62 62 62 62 62 58 58 58 58 58 58 50 50 50 50 50 56 70",
        water_temperature="""27 27 25 24 22 23 24 24 23 18 18 17 18 19 18 18 19 19 20
            20 20""",
        acid="89 88 90 87 87 87 93 93 87 80 89 88 82 93 89 86 72 79 80 82 91",
        loss="42 37 37 28 18 18 19 20 15 14 14 13 11 12 8 7 8 8 9 15 15",
    )


def _table(**columns: str) -> Columns:
    return Columns(
        (name, list(map(float if "." in text else int, text.split())))
        for name, text in columns.items()
    )


TABLES = {table.__name__: table for table in (houses, cars, anscombe, stackloss)}
