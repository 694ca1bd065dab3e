"""Chooses passages that do not cross, so that they divide the floor into rooms."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.jit import FULL, helper, inlined, kernel, with_room
from gamespace.navmesh.chokepoints.passages import Passages
from gamespace.navmesh.mesh.geometry import NEAR, nearest_on, norm, side
from gamespace.navmesh.mesh.navmesh import NavMesh

_NONE = -1
_PER_CELL = 64  # passages, on average
_SAME_FLOOR = 0.15  # the greatest difference in height, as a share of the narrower passage


class _Grid(NamedTuple):
    """Passages in linked lists, one for each square cell that they pass through."""

    corner: complex  # with the least x and y
    size: float  # of a cell, in map units
    last: Ints  # by column and row, the cell's last entry
    earlier: Ints  # for each entry, the one before it in its cell
    passages: Ints  # for each entry


def uncrossed(mesh: NavMesh, passages: Passages, centre: complex) -> Passages:
    """Passages of which no two cross or touch, other than end to end. The narrower one is kept.

    One that leaves its wall at a slant counts as wider, since it is not the narrowest line there.
    Of two that are as wide, it is the one that lies more across the way to `centre`. So a floor
    that is symmetric about that point keeps its symmetry.
    """
    if not len(passages):
        return passages
    slants = np.abs(np.abs(passages.starts.points - centre) - np.abs(passages.ends.points - centre))
    keys = passages.widths / passages.squareness**2 + 1e-4 * slants
    passages = passages[np.argsort(keys, kind="stable")]
    starts, ends, eps = passages.starts, passages.ends, NEAR * mesh.topology.eps

    tips, count = np.append(starts.points, ends.points), isqrt(len(passages) // _PER_CELL) + 1
    size = float(max(np.ptp(tips.real), np.ptp(tips.imag)) / count + 4 * eps)
    corner = complex(tips.real.min() - size / 2, tips.imag.min() - size / 2)

    def attempt(room: int) -> Bools | None:
        grid = _Grid(corner, size, np.full((count + 2,) * 2, _NONE), *np.empty((2, room), np.int64))
        is_kept = np.zeros(len(passages), np.bool_)
        lines = starts.points, ends.points, starts.heights, ends.heights
        return None if _keep_greedily(*lines, eps, grid, is_kept) == FULL else is_kept

    return passages[with_room(attempt, 4 * len(passages))]


@helper
def _columns(start: complex, end: complex, slack: float) -> range:
    """The columns of unit cells that a segment comes within `slack` of."""
    return range(int(min(start.real, end.real) - slack), int(max(start.real, end.real) + slack) + 1)


@helper
def _rows(start: complex, end: complex, column: int, slack: float) -> range:
    """The rows of the unit cells in one column that a segment comes within `slack` of."""
    span, first, last = end - start, 0.0, 1.0
    if span.real:
        first = min(max((column - slack - start.real) / span.real, 0.0), 1.0)
        last = min(max((column + 1 + slack - start.real) / span.real, 0.0), 1.0)
    one, other = start.imag + first * span.imag, start.imag + last * span.imag
    return range(int(min(one, other) - slack), int(max(one, other) + slack) + 1)


@helper
def _rests_on(point: complex, start: complex, end: complex, eps: float) -> bool:
    """Whether a point lies on a segment, other than at its ends."""
    is_end = min(norm(point - start), norm(point - end)) <= eps
    return norm(nearest_on(point, start, end) - point) <= eps and not is_end


@inlined
def _meet(a: complex, b: complex, c: complex, d: complex, eps: float) -> bool:
    """Whether the segment from `a` to `b` crosses or touches the other, not just end to end."""
    # Most pairs are ruled out by their boxes.
    span, other, apart = b - a, d - c, a + b - c - d
    if abs(apart.real) > abs(span.real) + abs(other.real) + 2 * eps:
        return False
    if abs(apart.imag) > abs(span.imag) + abs(other.imag) + 2 * eps:
        return False
    sides = side(b - a, c - a, eps) * side(b - a, d - a, eps)
    if sides > 0:
        return False
    crosses = sides < 0 and side(d - c, a - c, eps) * side(d - c, b - c, eps) < 0
    touches = _rests_on(c, a, b, eps) or _rests_on(d, a, b, eps)
    return crosses or touches or _rests_on(a, c, d, eps) or _rests_on(b, c, d, eps)


@kernel
def _keep_greedily(
    starts: Points,
    ends: Points,
    start_heights: Floats,
    end_heights: Floats,
    eps: float,
    grid: _Grid,
    is_kept: Bools,
) -> int:
    """Greedy selection: keeps each passage that meets none that was kept before it.

    Those that were kept are in the grid. Two that meet share a cell, so only the cells along a
    passage are searched. Returns the number of entries in the grid, or FULL.
    """
    corner, size, last, earlier, listed = grid
    count, slack = 0, eps / size
    for passage in range(len(starts)):
        a, b = starts[passage], ends[passage]
        low = min(start_heights[passage], end_heights[passage])
        high = max(start_heights[passage], end_heights[passage])
        tail, head, is_free = (a - corner) * (1 / size), (b - corner) * (1 / size), True
        for x in _columns(tail, head, slack):
            for y in _rows(tail, head, x, slack):
                entry = last[x, y]
                while is_free and entry != _NONE:
                    other, entry = listed[entry], earlier[entry]
                    c, d = starts[other], ends[other]
                    if _meet(a, b, c, d, eps):
                        above = min(start_heights[other], end_heights[other]) - high
                        below = low - max(start_heights[other], end_heights[other])
                        is_free = max(above, below) > _SAME_FLOOR * min(norm(b - a), norm(d - c))
        is_kept[passage] = is_free
        if is_free:
            for x in _columns(tail, head, slack):
                for y in _rows(tail, head, x, slack):
                    if count == len(listed):
                        return FULL
                    listed[count], earlier[count], last[x, y] = passage, last[x, y], count
                    count += 1
    return count
