"""Vectors: lists of numbers that can be added, scaled and multiplied.

Regression predicts one number, say a price, from others. It has two kinds of vector. A
*row* holds what we know about one case, say a house's area and its number of rooms. A
*column* holds one quantity for all the cases.

The operation that matters most is the dot product, written a·b, or `a @ b` in Python:

    a·b = a[0] b[0] + a[1] b[1] + ...

A prediction is a dot product, of a row with the *coefficients*: the numbers that we
choose to *fit* the data, such as a price per room. A sum of squares is a dot product,
of a vector with itself. Now draw [3, 4] as an arrow, 3 across and 4 up. If a·b = 0,
then (a + b)·(a + b) = a·a + b·b, which is Pythagoras: a and b are at right angles. That
will turn out to be what makes a fit the best one.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import frexp, sqrt
from typing import Any

from pylinreg.support.errors import InputError, ShapeError

Number = Any  # an int, a float, a Fraction or a Decimal: the same lines serve them all


def dot(a: Iterable[Number], b: Iterable[Number]) -> Number:
    """The sum of products. This is the inner loop of nearly everything we do.

    >>> dot([1, 2, 3], [10, 10, 100])
    330
    """
    total = 0
    for x, y in zip(a, b):
        total += x * y
    return total


def is_number(value: object) -> bool:
    """Whether this is a single number, of any kind, rather than a list of them.

    >>> is_number(2.5), is_number([2.5])
    (True, False)
    """
    if isinstance(value, (float, int)):
        return True
    return hasattr(value, "real") and not hasattr(value, "__len__")


class Vector(tuple[Number, ...]):
    """A tuple of numbers whose operators do arithmetic, entry by entry.

    Python turns `a + b` into `a.__add__(b)`, in which `self` is a, and so on. To use
    vectors you need only the examples: the rest is plumbing.

    >>> a, b = Vector([3, 4]), Vector([1, -1])
    >>> a + b, a - 1, 2 * a, a / 2
    (Vector([4, 3]), Vector([2, 3]), Vector([6, 8]), Vector([1.5, 2.0]))
    >>> a @ b, a @ Vector([-4, 3])  # the second pair is at right angles
    (-1, 0)
    """

    __slots__ = ()

    def __add__(self, other: Any) -> Vector:
        return Vector([x + y for x, y in self._pairs(other, "add")])

    def __sub__(self, other: Any) -> Vector:
        return Vector([x - y for x, y in self._pairs(other, "subtract")])

    def __mul__(self, other: Any) -> Vector:
        if is_number(other):
            return Vector([x * other for x in self])
        return Vector([x * y for x, y in self._pairs(other, "multiply")])

    def __truediv__(self, other: Any) -> Vector:
        return Vector([x / y for x, y in self._pairs(other, "divide")])

    def __neg__(self) -> Vector:
        return Vector([-x for x in self])

    def __rsub__(self, other: Any) -> Vector:
        return Vector([y - x for x, y in self._pairs(other, "subtract")])

    def __matmul__(self, other: Any) -> Number:
        if hasattr(other, "columns"):
            return NotImplemented  # a matrix, from the next chapter, knows what to do
        self._check_length(other, "multiply")
        return dot(self, other)

    __radd__ = __iadd__ = __add__
    __rmul__ = __mul__
    __rmatmul__ = __matmul__
    __array_priority__ = 1.0  # tells numpy to leave `its number * vector` to us

    def mean(self) -> Number:
        """The sum of the entries, divided by their count.

        >>> Vector([1, 2, 6]).mean()
        3.0
        """
        return sum(self) / len(self)

    def norm(self) -> float:
        """The length of the arrow, ‖a‖ = √(a·a), by Pythagoras.

        >>> Vector([3, 4]).norm()
        5.0
        """
        # sqrt(dot(self, self)), scaled down and back so that no square overflows
        unit = 2.0 ** (frexp(max(map(abs, self), default=1))[1] - 1)
        a = [float(x) / unit for x in self]
        return float(unit * sqrt(dot(a, a)))

    @property
    def shape(self) -> tuple[int]:
        """The length, in the form in which a matrix will give its size.

        >>> Vector([3, 4]).shape
        (2,)
        """
        return (len(self),)

    def _pairs(self, other: Any, verb: str) -> Iterable[tuple[Number, Number]]:
        """Each of our entries, beside the other's entry or beside the one number."""
        if is_number(other):
            return zip(self, [other] * len(self))
        self._check_length(other, verb)
        return zip(self, other)

    def _check_length(self, other: Any, verb: str) -> None:
        plain = isinstance(other, (tuple, list, range))
        shape = (len(other),) if plain else getattr(other, "shape", None)
        if not shape:
            raise InputError(f"cannot {verb} {other!r}; give a number or a vector")
        if shape != (len(self),):
            raise ShapeError(
                f"cannot {verb} shapes {self.shape} and {shape}: "
                "the lengths must be equal"
            )

    def __getitem__(self, index: Any) -> Number:
        part = tuple.__getitem__(self, index)
        return Vector(part) if isinstance(index, slice) else part

    def __repr__(self) -> str:
        return f"Vector({list(self)})"
