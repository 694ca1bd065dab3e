"""Keeps the results of costly pure functions, so that the checks and later edits share them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from threading import Lock
from typing import Any, ParamSpec, TypeVar

import numpy as np
from pydantic import BaseModel

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_MOST_EDITS_UNUSED = 4
_PLAIN = str | int | float | complex | None

_Entries = dict[Hashable, tuple[Any, int]]  # each result, and the edits since it was last used


class Cache:
    """The results that one state of a map has computed, each under its function and arguments.

    Nobody writes a key, so no key can leave out something that the result depends on.

    >>> cache = Cache()
    >>> cache.call(sorted, np.array([2, 1])) is cache.call(sorted, np.array([2, 1]))
    True
    """

    def __init__(self, previous: "Cache | None" = None, *, same_floor: bool = True) -> None:
        """Starts with what `previous` has used lately. That is the cache from before an edit.

        If the edit changed the floor, none of that can be asked for again, and only the results
        that `revise` starts from are kept.
        """
        # These are copies, since the threads of `previous` may still add to it.
        entries = previous._entries.copy() if previous else {}
        latest = previous._latest.copy() if previous else {}
        self._entries: _Entries = _aged(entries) if same_floor else {}
        self._latest: _Entries = latest if same_floor else _aged(latest)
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
        return self._once(_key_of_call(function, args, kwargs), partial(function, *args, **kwargs))

    def revise(self, subject: Hashable, function: Callable[..., Value], /, *args: Any) -> Value:
        """Like `call`, for a function that is quicker if given an `earlier` result of its own.

        It gets the last one about the same `subject`, such as one team's walks, or None. That is
        only a hint: the function must find out for itself what still holds.

        >>> def squares(count, earlier):
        ...     known = (earlier or [])[:count]
        ...     print(len(known), "known")
        ...     return known + [n * n for n in range(len(known), count)]
        >>> before = Cache()
        >>> before.revise("blue", squares, 3)
        0 known
        [0, 1, 4]
        >>> Cache(before, same_floor=False).revise("blue", squares, 4)
        3 known
        [0, 1, 4, 9]
        """
        earlier, _ = self._latest.get((function, subject), (None, 0))
        key = _key_of_call(function, args, {})
        value = self._once(key, partial(function, *args, earlier=earlier))
        self._latest[function, subject] = value, 0
        return value

    def _once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        with self._locks.setdefault(key, Lock()):
            found = self._entries.get(key)
            value: Value = found[0] if found else work()
            self._entries[key] = value, 0
        return value


def _aged(entries: _Entries) -> _Entries:
    """The entries that outlast one more edit."""
    return {
        key: (value, unused + 1)
        for key, (value, unused) in entries.items()
        if unused < _MOST_EDITS_UNUSED
    }


def _key_of_call(function: Callable[..., Any], args: Any, kwargs: Any) -> Hashable:
    if getattr(function, "__closure__", None) and "<locals>" in function.__qualname__:
        raise TypeError(f"{function.__qualname__} reads variables that are not its arguments")
    return function, key_of(args), key_of(kwargs)


def key_of(value: Any) -> Hashable:
    """What stands for an argument in a key.

    Arrays, containers, settings and dataclasses that compare by value stand for their contents.
    An object with a `cache_key` stands for that, and any other, such as a navmesh, for itself.
    A cache may be passed down as an argument, and counts for nothing.
    """
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, Cache):
        return None
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if hasattr(type(value), "cache_key"):
        own: Hashable = value.cache_key
        return own
    if isinstance(value, Mapping):
        return tuple((key_of(key), key_of(item)) for key, item in value.items())
    if isinstance(value, BaseModel):
        return type(value), key_of(vars(value))
    if is_dataclass(type(value)) and "__eq__" in vars(type(value)):
        parts = (getattr(value, field.name) for field in fields(value) if field.compare)
        return key_of((type(value), *parts))
    key: Hashable = value
    return key
