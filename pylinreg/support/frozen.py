"""Objects that cannot be changed once they are made.

A frozen dataclass would do the same, but importing `dataclasses` takes longer than
fitting a classroom data set.
"""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar

_Self = TypeVar("_Self", bound="Frozen")


class Frozen:
    """A parent class for results: set the fields once, with `_set`."""

    def _set(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def copy_with(self: _Self, **fields: object) -> _Self:
        """A copy with some fields replaced, and without its cached properties."""
        kind: Any = type(self)
        copy: _Self = kind.__new__(kind)
        copy.__dict__.update(self.__dict__, **fields)
        for name in _cached_names(kind):
            copy.__dict__.pop(name, None)
        return copy

    if not TYPE_CHECKING:  # a visible __setattr__ would hide typos from type checkers

        def __setattr__(self, name: str, value: object = None) -> None:
            raise AttributeError(f"a {type(self).__name__} cannot be changed")

        __delattr__ = __setattr__


@cache
def _cached_names(kind: type) -> list[str]:
    return [n for n in dir(kind) if isinstance(getattr(kind, n, None), cached_property)]
