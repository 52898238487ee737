"""A tuple with one value per coefficient, which can be asked for by name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import SupportsIndex, TypeVar, overload

from pylinreg.support.errors import InputError
from pylinreg.support.values import listing

T = TypeVar("T")


class UnknownName(InputError, KeyError):
    """No coefficient has this name."""

    __str__ = BaseException.__str__  # KeyError would put the message in quotes


class ByName(tuple[T, ...]):
    """It prints and compares as a plain tuple.

    >>> w = ByName([1.4, 1.0], ["(Intercept)", "x"])
    >>> w, w[0], w["x"]
    ((1.4, 1.0), 1.4, 1.0)
    """

    names: Sequence[str]

    def __new__(cls, values: Iterable[T], names: Sequence[str] = ()) -> ByName[T]:
        self = super().__new__(cls, values)
        self.names = names
        return self

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[T, ...]: ...
    def __getitem__(self, key: SupportsIndex | str | slice) -> T | tuple[T, ...]:
        if isinstance(key, str):
            key = position_of(key, self.names)
        return super().__getitem__(key)


def position_of(name: str, names: Sequence[str]) -> int:
    """Where the coefficient of this name is."""
    if not isinstance(name, str) or name not in names:
        known = listing(map(repr, names))
        raise UnknownName(f"there is no coefficient {name!r}; choose from {known}")
    return names.index(name)
