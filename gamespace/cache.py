"""Keeps the results of costly pure functions, so that the checks and later edits share them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from threading import Lock
from typing import Any, ParamSpec, TypeVar

import numpy as np
from pydantic import BaseModel

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_MOST_EDITS_UNUSED = 4


class Cache:
    """The results that one state of a map has computed, each under its function and arguments.

    Nobody writes a key, so no key can leave out something that the result depends on.

    >>> cache = Cache()
    >>> cache.call(sorted, np.array([2, 1])) is cache.call(sorted, np.array([2, 1]))
    True
    """

    def __init__(self, previous: "Cache | None" = None) -> None:
        """Starts with what `previous` has used lately. That is the cache from before an edit."""
        entries = previous._entries.copy() if previous else {}  # its threads may still add some
        self._entries: dict[Hashable, tuple[Any, int]] = {
            key: (value, unused + 1)
            for key, (value, unused) in entries.items()
            if unused < _MOST_EDITS_UNUSED
        }
        self._locks: dict[Hashable, Lock] = {}

    def call(
        self,
        function: Callable[Arguments, Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        """Calls a pure function, unless it was called with equal arguments before.

        A thread that asks for what another is computing waits for it.
        """
        if getattr(function, "__closure__", None) and "<locals>" in function.__qualname__:
            raise TypeError(f"{function.__qualname__} reads variables that are not its arguments")
        key = function, key_of(args), key_of(kwargs)
        with self._locks.setdefault(key, Lock()):
            found = self._entries.get(key)
            value: Value = found[0] if found else function(*args, **kwargs)
            self._entries[key] = value, 0
        return value


def key_of(value: Any) -> Hashable:
    """What stands for an argument in a key.

    Arrays, containers, settings and dataclasses that compare by value stand for their contents.
    An object with a `cache_key` stands for that, and any other, such as a navmesh, for itself.
    A cache may be passed down as an argument, and counts for nothing.
    """
    if isinstance(value, str | int | float | complex | None):
        return value
    if isinstance(value, Cache):
        return None
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if isinstance(value, Mapping):
        return tuple((key_of(key), key_of(item)) for key, item in value.items())
    if isinstance(value, BaseModel):
        return type(value), key_of(vars(value))
    if hasattr(type(value), "cache_key"):
        own: Hashable = value.cache_key
        return own
    if is_dataclass(type(value)) and "__eq__" in vars(type(value)):
        parts = (getattr(value, field.name) for field in fields(value) if field.compare)
        return key_of((type(value), *parts))
    key: Hashable = value
    return key
