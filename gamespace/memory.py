"""Keeps costly results under keys that say all that they depend on, so that edits reuse them."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")

_MOST_EDITS_UNUSED = 4


class Memory:
    """One state of a map's results. It starts with what recent states found useful."""

    def __init__(self, previous: "Memory | None" = None) -> None:
        entries = previous._entries.copy() if previous else {}  # its threads may still add some
        self._entries: dict[object, tuple[Any, int]] = {
            key: (value, unused + 1)
            for key, (value, unused) in entries.items()
            if unused < _MOST_EDITS_UNUSED
        }
        self._turns: dict[object, Lock] = {}

    def recall(self, key: object, compute: Callable[[], Value]) -> Value:
        """A thread that wants what another is computing waits for it."""
        with self._turns.setdefault(key, Lock()):
            value: Value = self._entries[key][0] if key in self._entries else compute()
            self._entries[key] = value, 0
        return value


def fingerprint(*arrays: Any) -> Hashable:
    """A key for the contents of some small arrays."""
    return tuple(np.asarray(array).tobytes() for array in arrays)
