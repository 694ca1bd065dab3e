"""Sorts millions of numbers into groups, in linear time."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Ints, SmallInts
from gamespace.jit import kernel


def grouped(parts: Sequence[tuple[SmallInts, SmallInts]], count: int) -> tuple[Ints, SmallInts]:
    """A stable counting sort into `count` groups. Each part is groups, and a value for each.

    Returns where each group begins and the last one ends, and the values.

    >>> first, values = grouped([(np.int32([2, 0, 2]), np.int32([7, 8, 9]))], 3)
    >>> first.tolist(), values.tolist()
    ([0, 1, 1, 3], [8, 7, 9])
    """
    first = np.zeros(count + 1, np.int64)
    for groups, _ in parts:
        _count(groups, first[1:])
    first = first.cumsum()
    free, out = first.copy(), np.empty(first[-1], np.int32)
    for groups, values in parts:
        _deal(groups, values, free, out)
    return first, out


@kernel
def _count(groups: SmallInts, sizes: Ints) -> None:
    for group in groups:
        sizes[group] += 1


@kernel
def _deal(groups: SmallInts, values: SmallInts, free: Ints, out: SmallInts) -> None:
    """Puts each value in the next `free` place of its group."""
    for at in range(len(groups)):
        out[free[groups[at]]] = values[at]
        free[groups[at]] += 1
