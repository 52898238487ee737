"""Vectors: lists of numbers that can be added, scaled and multiplied.

A regression has two kinds. A *row* holds what we know about one case, say a house's
area and its number of rooms. A *column* holds one quantity for all the cases.

The operation that matters most is the dot product, written `@`:

    a @ b = a[0] b[0] + a[1] b[1] + ...

A prediction is a dot product, of a row with the *coefficients*: the numbers that a fit
chooses, such as a price per room. A sum of squares is a dot product, of a vector with
itself. And two vectors whose dot product is 0 are at right angles, which will turn out
to be what makes a fit the best one.

Nothing here depends on the kind of number, so the same code serves floats,
Fractions and Decimals.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from math import hypot
from operator import add, mul, neg, sub, truediv
from typing import Any

from pylinreg.support.errors import ShapeError
from pylinreg.support.values import NUMBER_TYPES, Number, as_tuple, check_number


def dot(a: Iterable[Number], b: Iterable[Number]) -> Number:
    """The sum of products. This is the inner loop of nearly everything we do.

    >>> dot([1, 2, 3], [10, 10, 100])
    330
    """
    return sum(map(mul, a, b))


class Vector(tuple[Number, ...]):
    """A tuple of numbers whose operators do arithmetic, entry by entry.

    >>> a, b = Vector([3, 4]), Vector([1, -1])
    >>> a + b, a - 1, 2 * a, a / 2
    (Vector([4, 3]), Vector([2, 3]), Vector([6, 8]), Vector([1.5, 2.0]))
    >>> a @ b, a.norm()
    (-1, 5.0)
    >>> a @ Vector([-4, 3])  # at right angles
    0
    """

    __slots__ = ()

    def __new__(cls, entries: Iterable[Number] = ()) -> Vector:
        entries = as_tuple(entries, "a vector")
        if not NUMBER_TYPES.issuperset(map(type, entries)):
            entries = [check_number(x, f"entry {i}") for i, x in enumerate(entries, 1)]
        return tuple.__new__(cls, entries)

    @property
    def shape(self) -> tuple[int]:
        """The length, in the form in which a matrix gives its size."""
        return (len(self),)

    def norm(self) -> float:
        """The length of the arrow, sqrt(a @ a), by Pythagoras."""
        return hypot(*self)

    def __matmul__(self, other: Any) -> Number:
        if type(other) is not Vector or len(other) != len(self):
            if hasattr(other, "columns"):
                return NotImplemented  # the matrix knows what to do
            other = self._partner(Vector(other), "multiply")
        return sum(map(mul, self, other))

    def __rmatmul__(self, other: Any) -> Number:
        return Vector(other) @ self

    def __add__(self, other: Any) -> Vector:
        return unchecked(map(add, self, self._partner(other, "add")))

    def __sub__(self, other: Any) -> Vector:
        return unchecked(map(sub, self, self._partner(other, "subtract")))

    def __rsub__(self, other: Any) -> Vector:
        return unchecked(map(sub, self._partner(other, "subtract"), self))

    def __mul__(self, other: Any) -> Vector:
        if type(other) is float:  # the usual case, and quicker this way
            return unchecked([x * other for x in self])
        return unchecked(map(mul, self, self._partner(other, "multiply")))

    def __truediv__(self, other: Any) -> Vector:
        return unchecked(map(truediv, self, self._partner(other, "divide")))

    def __neg__(self) -> Vector:
        return unchecked(map(neg, self))

    __radd__ = __add__
    __rmul__ = __mul__
    __array_priority__ = 1.0  # numpy's scalars leave `2.0 * vector` to us

    def _partner(self, other: Any, verb: str) -> Iterable[Number]:
        """What to pair our entries with: a vector's entries, or a number repeated."""
        if type(other) in NUMBER_TYPES:
            return repeat(other)
        if type(other) is Vector and len(other) == len(self):
            return other
        if not isinstance(other, Iterable):
            return repeat(check_number(other, f"the value to {verb}"))
        other = other if hasattr(other, "columns") else Vector(other)
        if other.shape != (len(self),):
            raise ShapeError(
                f"cannot {verb} shapes {self.shape} and {other.shape}: "
                "the lengths must be equal"
            )
        return other  # type: ignore[no-any-return]

    def __getitem__(self, index: Any) -> Number:
        part = tuple.__getitem__(self, index)
        return unchecked(part) if isinstance(index, slice) else part

    def __repr__(self) -> str:
        return f"Vector({list(self)})"


# Makes a Vector from entries that are known to be numbers, skipping the check.
unchecked: Callable[[Iterable[Number]], Vector] = partial(tuple.__new__, Vector)
