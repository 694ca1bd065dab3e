"""Shortest walks the slow way, to test against. It shares nothing with the navmesh.

Walls are convex polygons that may overlap, and all coordinates are small whole numbers, so every
test of sight is exact. The floor round a point falls into sectors between the walls that touch it.
A walk must leave a point in the sector that it came in by, which closes walls that touch.
"""

import math
from itertools import combinations

import numpy as np


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def frame(width, height):
    """The walls round an image."""
    return [
        rectangle(-1, -1, 0, height + 1),
        rectangle(width, -1, width + 1, height + 1),
        rectangle(-1, -1, width + 1, 0),
        rectangle(-1, height, width + 1, height + 1),
    ]


def _angle(x, y):
    """Equal directions give the very same number, and others differ by far more than 1e-9."""
    common = math.gcd(x, y)
    return math.atan2(y // common, x // common)


class Walls:
    """Triangles and convex quadrilaterals."""

    def __init__(self, polygons):
        quads = np.array([[*corners, corners[-1]][:4] for corners in polygons], dtype=np.int64)
        clockwise = cross(quads[:, 1] - quads[:, 0], quads[:, 2] - quads[:, 0]) < 0
        self.corners = np.where(clockwise[:, None, None], quads[:, ::-1], quads)
        self.sides = np.roll(self.corners, -1, axis=1) - self.corners
        self.is_side = self.sides.any(axis=2)

    def _depths(self, point):
        return np.where(self.is_side, cross(self.sides, np.array(point) - self.corners), 1)

    def wedges(self, point):
        """The directions that walls fill at a point, as (first angle, width)."""
        depths, wedges = self._depths(point), []
        for wall in np.flatnonzero((depths >= 0).all(axis=1)):
            angles = [_angle(*side) for side in self.sides[wall][depths[wall] == 0].tolist()]
            if not angles:
                return [(0.0, 7.0)]
            # Each side that the point lies on has the wall in the half turn to its left.
            first, last = angles[0], angles[-1]
            if (last - first) % math.tau > math.pi:
                first, last = last, first
            wedges.append((last, math.pi - (last - first) % math.tau))
        return wedges

    def sectors(self, point):
        """0 inside a wall, and more than 1 where walls touch."""
        wedges = self.wedges(point)
        found = {_sector(wedges, first - 1e-9) for first, _ in wedges} - {None}
        return len(found) if wedges else 1

    def block(self, start, end):
        """Whether a segment enters a wall: no side of it, nor the segment, parts the two."""
        beyond = ((self._depths(start) <= 0) & (self._depths(end) <= 0)).any(axis=1)
        hand = cross(np.subtract(end, start), self.corners - start)
        return bool((~beyond & (hand > 0).any(axis=1) & (hand < 0).any(axis=1)).any())


def _sector(wedges, angle):
    """Names the sector that holds a direction by the next wall round, or None inside a wall."""
    if any((angle - first) % math.tau < width for first, width in wedges):
        return None
    return min((first for first, _ in wedges), key=lambda a: (a - angle) % math.tau, default=0.0)


def distances(walls, points, links=(), scale=(1, 1)):
    """From each point to each. A link is (point number, point number, length), one way.

    No point may lie where walls touch. Lengths are measured with the axes stretched by `scale`.
    """
    points = [tuple(point) for point in points]
    spots = sorted({*points, *map(tuple, walls.corners.reshape(-1, 2).tolist())})
    spots = [spot for spot in spots if walls.sectors(spot)]
    wedges, table = {spot: walls.wedges(spot) for spot in spots}, np.array(spots)
    states, steps = {}, []

    def state(spot, sector):
        return states.setdefault(spot if spot in points else (spot, sector), len(states))

    for start, end in combinations(spots, 2):
        x, y = end[0] - start[0], end[1] - start[1]
        along = (table - start) @ (x, y)
        between = (along > 0) & (along < x * x + y * y)
        if (between & (cross(table - start, np.array([x, y])) == 0)).any():
            continue  # made of shorter steps
        if walls.block(start, end):
            continue
        for hand in (-1e-9, 1e-9):
            leaves = _sector(wedges[start], _angle(x, y) + hand)
            enters = _sector(wedges[end], _angle(-x, -y) - hand)
            if leaves is not None and enters is not None:
                ends = state(start, leaves), state(end, enters)
                length = math.hypot(x * scale[0], y * scale[1])
                steps += [(*ends, length), (*ends[::-1], length)]

    asked = [state(point, None) for point in points]
    steps += [
        (asked[tail], asked[head], length)
        for tail, head, length in links
        if points[tail] in wedges and points[head] in wedges
    ]
    best = np.full((len(states), len(states)), np.inf)
    np.fill_diagonal(best, 0)
    for tail, head, length in steps:
        best[tail, head] = min(best[tail, head], length)
    for via in range(len(best)):
        best = np.minimum(best, best[:, via, None] + best[via])
    return best[np.ix_(asked, asked)]
