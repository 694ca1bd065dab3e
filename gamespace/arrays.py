"""Names for the array types, and the few array idioms that several layers need."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
SmallInts = NDArray[np.int32]  # for what comes in tens of millions
Bools = NDArray[np.bool_]
Records = NDArray[Any]

# A point in plan view is the complex number x + iy: it adds, scales and turns as one value.
Points = NDArray[np.complex128]


Columns = TypeVar("Columns", bound=tuple[Any, ...])

_KINDS = {"i": np.int64, "j": np.int32, "f": np.float64, "p": np.complex128, "b": np.bool_}


def blank(make: Callable[..., Columns], size: int, kinds: str) -> Columns:
    """A named tuple of arrays for a kernel to fill.

    `kinds` has a letter for each: i for Ints, j for 32-bit ones, f Floats, p Points, b Bools.
    """
    return make(*(np.empty(size, _KINDS[kind]) for kind in kinds))


def select(columns: Columns, which: Any) -> Columns:
    """The same rows of each array in a named tuple."""
    make: Callable[..., Columns] = type(columns)
    return make(*(column[which] for column in columns))


def as_points(rows: Any) -> Points:
    """The plan view of rows that start with x and y."""
    table = np.asarray(rows, dtype=np.float64)
    return table[..., 0] + 1j * table[..., 1]


def as_xy(points: Points) -> Floats:
    """Points as rows of x and y."""
    return np.stack([points.real, points.imag], axis=-1)


def starts(groups: Ints, count: int) -> Ints:
    """Where each of `count` groups begins once sorted, and where the last one ends."""
    first = np.zeros(count + 1, dtype=np.int64)
    np.cumsum(np.bincount(groups, minlength=count), out=first[1:])
    return first


def owners(first: Ints) -> Ints:
    """The group of each member: the inverse of `starts`."""
    return np.repeat(np.arange(len(first) - 1), np.diff(first))


def members(first: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Every member of the given groups, as (position in `groups`, member)."""
    sizes = first[groups + 1] - first[groups]
    position = np.repeat(np.arange(len(groups)), sizes)
    return position, np.arange(sizes.sum()) + (first[groups] + sizes - sizes.cumsum())[position]


def by_square(low: Floats, high: Floats, size: int) -> tuple[Ints, Ints]:
    """Lists boxes by the unit squares that they touch, in a grid `size` wide, row by row.

    A box is its least and its greatest x and y. Returns where each square begins, and the boxes.
    """
    near, far = low.astype(np.int64), high.astype(np.int64)
    widths, depths = (far - near + 1).T
    first = np.append(0, (widths * depths).cumsum())
    box, at = members(first, np.arange(len(near)))
    row, column = np.divmod(at - first[box], widths[box])
    squares = (near[box, 1] + row) * size + near[box, 0] + column
    return starts(squares, size * size), box[np.argsort(squares, kind="stable")]


def distinct(values: Ints) -> Ints:
    """The different ones among some numbers from 0 up, in order. It is quicker than `unique`."""
    values = np.sort(values, axis=None)
    return np.asarray(values[np.diff(values, prepend=-1) != 0])


def smallest_of_each(groups: Ints, keys: Floats) -> Ints:
    """For each group that occurs, the index of its smallest key."""
    order = np.lexsort((keys, groups))
    return np.asarray(order[np.diff(groups[order], prepend=-1) != 0])


def components(count: int, left: Ints, right: Ints) -> Ints:
    """Numbers the connected groups among `count` things, given the pairs that are joined."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    pairs = coo_array((np.ones(len(left)), (left, right)), shape=(count, count))
    return connected_components(pairs.tocsr(), directed=False)[1].astype(np.int64)


def reachable(count: int, tails: Ints, heads: Ints, origins: Ints) -> Bools:
    """Which of `count` things the one-way steps from `tails` to `heads` lead to from `origins`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    steps = coo_array((np.ones(len(tails)), (tails, heads)), shape=(count, count)).tocsr()
    return np.asarray(dijkstra(steps, indices=np.unique(origins), min_only=True) < np.inf)
