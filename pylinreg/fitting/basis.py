"""Curves from straight-line machinery: basis expansions.

"Linear" regression means linear in the *coefficients*. The columns can be anything.
To fit the curve a + b x + c x², hand least squares the columns x and x², and it will
never know that they are related. To fit a yearly cycle, hand it a sine and a cosine.

Powers are nearly *collinear*: each is nearly a combination of the others. Rounding x¹⁰
to a float would therefore cost many digits. Here powers and products are exact, and a
cubic in years is as accurate as a line.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement, repeat
from math import comb
from operator import mul
from typing import Any

from pylinreg.exact.columns import exact
from pylinreg.support.containers import check_names, check_width
from pylinreg.support.design import Column, Design, Encoder, Recipe
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_predictors
from pylinreg.support.kinds import Missing, Names, Predictors, Scalar
from pylinreg.support.values import call, check_flag, check_numbers, check_whole

MAX_DEGREE = 30


def polynomial(
    X: Predictors,
    degree: int,
    *,
    interactions: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Design:
    """The powers of X's columns up to `degree`, and their products unless turned off.

    >>> list(polynomial([1, 2, 3], 2))
    [(1, 1), (2, 4), (3, 9)]
    >>> polynomial([[1, 2]], 2, names=["a", "b"]).encoder.names
    ('a', 'b', 'a^2', 'a:b', 'b^2')

    Any fitting function takes the result, and then predicts from plain x:

    >>> from pylinreg import ols
    >>> ols(polynomial([1, 2, 3, 4], 2), [2, 5, 10, 17]).predict([10])
    (101.0,)
    """
    plain = check_predictors(X, names, missing)
    degree = check_whole(degree, "degree", 0, MAX_DEGREE)
    p = len(plain.columns)
    interactions = check_flag(interactions, "interactions")
    width = comb(p + degree, p) - 1 if interactions else p * degree
    check_width(width, "the polynomial")
    recipes: list[Recipe] = []
    for k in range(1, degree + 1):
        if interactions:
            choices = combinations_with_replacement(range(p), k)
            recipes += [tuple(Counter(choice).items()) for choice in choices]
        else:
            recipes += [((j, k),) for j in range(p)]
    inputs = plain.encoder.names
    labels = [":".join(power_name(inputs[j], k) for j, k in r) for r in recipes]
    return Basis(plain.encoder, labels, recipes, ()).expand(plain)


def basis(
    X: Predictors,
    functions: Mapping[str, Callable[..., Scalar]],
    *,
    names: Names | None = None,
    missing: Missing = "raise",
) -> Design:
    """A column for each named function, which gets a row's values as its arguments.

    A hinge lets a line change its slope at a point:

    >>> list(basis([1, 2, 3], {"x": lambda x: x, "past 2": lambda x: max(x - 2, 0)}))
    [(1, 0), (2, 0), (3, 1)]
    """
    if not isinstance(functions, Mapping) or not all(map(callable, functions.values())):
        raise InputError("functions must map each new column's name to a function")
    check_width(len(functions), "the basis")
    plain = check_predictors(X, names, missing)
    labels = list(map(str, functions))
    recipes = Encoder(labels).recipes
    return Basis(plain.encoder, labels, recipes, [*functions.values()]).expand(plain)


def power_name(name: str, k: int) -> str:
    """How a power is labelled."""
    return name if k == 1 else f"{name}^{k}"


def multiply_out(
    ingredients: Sequence[Column], recipes: Sequence[Recipe]
) -> list[Column]:
    """A column for each recipe: an exact product of powers of the ingredients.

    Each keeps its recipe, which tells how its rounding goes with the others'.
    """
    parts = list(map(exact, ingredients))
    products = (
        reduce(mul, (parts[j] if k == 1 else parts[j] ** k for j, k in recipe))
        for recipe in recipes
    )
    return [column.copy_with(recipe=r) for column, r in zip(products, recipes)]


def _apply(f: Callable[..., Any], name: str, X: Design) -> Column:
    """A function's value in each row. One of float32 values is no finer than they."""
    what = f"the function {name!r}"
    rule = f"{what} must take a value per column of X"
    column = exact(check_numbers([call(f, rule, *row) for row in X], what))
    worst = max([column.rounded, *(exact(x).rounded for x in X.columns)])
    return column.copy_with(rounded=column.rounded and worst)


def _definition(f: Any) -> str:
    """The same for a function that is typed twice, and different for another."""
    if not hasattr(f, "__code__"):
        return repr(f)
    code, cells = f.__code__, [cell.cell_contents for cell in f.__closure__ or ()]
    return repr((code.co_code, code.co_consts, code.co_names, f.__defaults__, cells))


class Basis(Encoder):
    """Expands the columns of an `inner` encoder, which may be a formula's."""

    inner: Encoder
    functions: tuple[Callable[..., Any], ...]

    def __init__(
        self,
        inner: Encoder,
        names: Sequence[str],
        recipes: Sequence[Recipe],
        functions: Sequence[Callable[..., Any]],
    ) -> None:
        super().__init__(check_names(names, len(names)), inner.named)
        pairs = zip(self.terms, recipes)
        self._set(terms=tuple(t._replace(factors=frozenset(r)) for t, r in pairs))
        self._set(inner=inner, recipes=tuple(recipes), functions=tuple(functions))
        for shared in ("inputs", "levels", "intercept", "response", "where"):
            self._set(**{shared: getattr(inner, shared)})

    @property
    def meaning(self) -> tuple[object, ...]:
        return self.names, self.inner.meaning, *map(_definition, self.functions)

    def expand(self, plain: Design) -> Design:
        ingredients = list(map(_apply, self.functions, self.names, repeat(plain)))
        columns = multiply_out(ingredients or plain.columns, self.recipes)
        return plain.copy_with(columns=tuple(columns), encoder=self)

    def _build(self, new: Any) -> Design:
        return self.expand(self.inner.encode(new))

    def sources(self, arguments: Sequence[str]) -> list[str]:
        if self.functions or type(self.inner) is not Encoder:
            raise InputError(
                "your own functions, or an expansion of an expansion, cannot be "
                "written as source; write the model as one formula"
            )
        return list(arguments)
