"""Which spans an agent of some radius fits on, with tight passages kept open."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, smallest_of_each
from gamespace.navmesh.mesh import dot
from gamespace.sources.mesh.bake.clearance import Clearances
from gamespace.sources.mesh.bake.spans import NONE, STEPS, Heightfield

_THINNEST_STRIP = 0.1  # in cells: the least half-width of the floor through a tight passage


class Samples(NamedTuple):
    """One point for each span: its centre, or else the middle of the passage that it is in."""

    points: Points
    heights: Floats
    depth: Floats  # how far inside the eroded floor; negative outside it
    is_tight: Bools  # whether it has moved to the middle of a passage


def eroded(
    field: Heightfield, found: Clearances, heights: Floats, inset: float, radius: float
) -> Samples:
    """Samples how far each span is inside the floor that keeps `inset` from its walls.

    In a tight passage the strip that an agent of `radius` fits on may pass between two centres.
    Whether it is open, and where it runs, must not depend on that. So wherever the middle of a
    passage crosses a link, the nearer of the two samples moves onto it.
    """
    rows, columns = np.divmod(field.spans.columns, field.width)
    points, depth = columns + 0.5 + 1j * (rows + 0.5), found.distances - inset
    # The spans that may be within a cell of the middle of a tight passage.
    is_close = (found.distances > radius - 1.001) & (depth < 0.75)
    depth[found.is_rim] = depth[found.is_rim].clip(max=-0.01)

    close = np.flatnonzero(is_close)
    links = field.links[close, :2]
    at, way = np.nonzero((links != NONE) & is_close[links])
    one, other, step = close[at], links[at, way], (np.array(STEPS) @ [1, 1j])[way]
    # `a` and `b` are the two spans' nearest walls. At `share` of the link they are equally far.
    a, b = found.nearest[one] - points[one], found.nearest[other] - points[one]
    slant = 2 * dot(b - a, step)
    share = ((dot(b, b) - dot(a, a)) / np.where(slant == 0, 1, slant)).clip(0, 1)
    room = np.abs(a - share * step)
    # It is a passage only if the walls are on roughly opposite sides, and not those of a corner.
    fits = dot(a, b - step) < -0.3 * np.abs(a) * np.abs(b - step)
    fits &= np.minimum(room, np.abs(a - b) / 2) >= radius * (1 - 1e-4)

    nearer = np.where(share < 0.5, one, other)
    best = np.flatnonzero(fits & _can_be_inside(field.links, nearer))
    best = best[smallest_of_each(nearer[best], np.minimum(share, 1 - share)[best])]
    moved, one, other, share = nearer[best], one[best], other[best], share[best]
    heights, is_tight = heights.copy(), np.zeros(len(depth), dtype=np.bool_)
    points[moved] = points[one] + share * step[best]
    heights[moved] = heights[one] + share * (heights[other] - heights[one])
    depth[moved], is_tight[moved] = (room[best] - inset).clip(min=_THINNEST_STRIP), True
    return Samples(points, heights, depth, is_tight)


def _can_be_inside(links: Ints, spans: Ints) -> Bools:
    """Whether the squares round each span make one unbroken fan."""
    sides, ways = links[spans], np.arange(4)
    diagonals = links[sides, (ways + 1) % 4]
    is_missing = (diagonals == NONE) | (diagonals != links[np.roll(sides, -1, axis=1), ways])
    is_missing |= (sides == NONE) | (np.roll(sides, -1, axis=1) == NONE)
    is_pinched = (is_missing != np.roll(is_missing, 1, axis=1)).all(axis=1)
    return np.asarray(~is_pinched)
