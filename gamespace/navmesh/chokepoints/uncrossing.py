"""Chooses passages that do not cross, so that they divide the floor into rooms."""

from math import isqrt

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, as_xy
from gamespace.jit import helper, inlined, kernel
from gamespace.navmesh.chokepoints.passages import Passages
from gamespace.navmesh.mesh.geometry import NEAR, nearest_on, norm, side
from gamespace.navmesh.mesh.navmesh import NavMesh

_NONE = -1
_PER_CELL = 64  # passages, on average
_SAME_FLOOR = 0.15  # the greatest difference in height, as a share of the narrower passage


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

    # An earlier passage that meets this one has its middle within `reach` of this one's box.
    reach = np.maximum.accumulate(passages.widths)[:, None] / 2 + eps
    tips = as_xy(starts.points), as_xy(ends.points)
    boxes = np.array([np.minimum(*tips) - reach, sum(tips) / 2, np.maximum(*tips) + reach])
    count = isqrt(len(passages) // _PER_CELL) + 1
    cell_size = np.ptp(boxes[1], axis=0).max() / count + eps
    lows, middles, highs = (
        ((boxes - boxes[1].min(axis=0)) // cell_size).clip(0, count - 1).astype(np.int64)
    )
    grid, earlier = np.full((count, count), _NONE), np.full(len(passages), _NONE)
    is_kept = np.zeros(len(passages), np.bool_)
    lines = starts.points, ends.points, starts.heights, ends.heights
    _keep_greedily(*lines, eps, lows, middles, highs, grid, earlier, is_kept)
    return passages[is_kept]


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
    lows: Ints,
    middles: Ints,
    highs: Ints,
    grid: Ints,
    earlier: Ints,
    is_kept: Bools,
) -> None:
    """Greedy selection: keeps each passage that meets none that was kept before it.

    Those that were kept are in linked lists, by the cell of their middle: `grid` has the last of
    each cell, and `earlier` the one before. Only the cells from `lows` to `highs` are searched.
    """
    for passage in range(len(starts)):
        a, b = starts[passage], ends[passage]
        low = min(start_heights[passage], end_heights[passage])
        high = max(start_heights[passage], end_heights[passage])
        is_free = True
        for x in range(lows[passage, 0], highs[passage, 0] + 1):
            for y in range(lows[passage, 1], highs[passage, 1] + 1):
                other = grid[x, y]
                while is_free and other != _NONE:
                    c, d = starts[other], ends[other]
                    if _meet(a, b, c, d, eps):
                        above = min(start_heights[other], end_heights[other]) - high
                        below = low - max(start_heights[other], end_heights[other])
                        is_free = max(above, below) > _SAME_FLOOR * min(norm(b - a), norm(d - c))
                    other = earlier[other]
            if not is_free:
                break
        if is_free:
            x, y = middles[passage, 0], middles[passage, 1]
            earlier[passage], grid[x, y], is_kept[passage] = grid[x, y], passage, True
