"""Chooses the vertices that the floor's outline keeps, by the Douglas-Peucker method.

The choice follows from the outline's shape and the level's middle, never from the order of the
vertices. So the halves of a symmetric level get the same outline, and with it the same jumps.
"""

import numpy as np

from gamespace.arrays import Bools, Ints, Points, components
from gamespace.jit import helper, kernel
from gamespace.navmesh import WALL
from gamespace.navmesh.mesh import nearest_on, norm, pair_edges

OUTLINE_TOLERANCE = 0.08  # in cells
_TIE = 1e-4  # in cells: distances that differ by less are equal


def outline_corners(points: Points, triangles: Ints, middle: complex) -> Bools:
    """The vertices whose straight joins stay within OUTLINE_TOLERANCE of the whole outline."""
    is_wall = pair_edges(triangles.ravel(), len(points)) == WALL
    tails, heads = triangles.ravel()[is_wall], np.roll(triangles, -1, axis=1).ravel()[is_wall]
    following = np.zeros(len(points), np.int64)
    following[tails] = heads
    # Each loop is split where it touches another, and where it is nearest to and farthest from
    # the middle.
    is_kept = np.bincount(tails, minlength=len(points)) > 1
    loops = components(len(points), tails, heads)[tails]
    for sign in (1, -1):
        distances = sign * np.abs(points[tails] - middle)
        greatest = np.full(len(points), -np.inf)
        np.maximum.at(greatest, loops, distances)
        is_kept[tails[distances > greatest[loops] - _TIE]] = True
    is_start = is_kept[tails]
    _split(points, following, tails[is_start], heads[is_start], is_kept)
    return is_kept


@kernel
def _split(points: Points, following: Ints, starts: Ints, seconds: Ints, is_kept: Bools) -> None:
    """Keeps more of each stretch of outline, from a start to the next vertex that is kept."""
    stretches = [(starts[at], seconds[at]) for at in range(len(starts))]
    while stretches:
        start, second = stretches.pop()
        end = second
        while not is_kept[end]:
            end = following[end]
        widest, vertex = 0.0, second
        while vertex != end:
            widest = max(widest, _offset(points[vertex], points[start], points[end]))
            vertex = following[vertex]
        if widest <= OUTLINE_TOLERANCE:
            continue
        stretches.append((start, second))
        vertex = second
        while vertex != end:
            if _offset(points[vertex], points[start], points[end]) > widest - _TIE:
                is_kept[vertex] = True
                stretches.append((vertex, following[vertex]))
            vertex = following[vertex]


@helper
def _offset(point: complex, start: complex, end: complex) -> float:
    return norm(point - nearest_on(point, start, end))
