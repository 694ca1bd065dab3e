"""Shortest walks the slow way, to test against. It shares nothing with the navmesh.

Walls are convex polygons that may overlap, and all coordinates are small whole numbers, so every
test of sight is exact. The floor round a point falls into sectors between the walls that touch it.
A walk must leave a point in the sector that it came in by, which closes walls that touch.
"""

import math

import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra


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
        self._wedges = {}

    def _depths(self, point):
        return np.where(self.is_side, cross(self.sides, np.array(point) - self.corners), 1)

    def wedges(self, point):
        """The directions that walls fill at a point, as (first angle, width)."""
        if (point := tuple(point)) not in self._wedges:
            self._wedges[point] = self._find_wedges(point)
        return self._wedges[point]

    def _find_wedges(self, point):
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
        """Their names: none inside a wall, and several where walls touch."""
        wedges = self.wedges(point)
        found = {_sector(wedges, first - 1e-9) for first, _ in wedges} - {None}
        return sorted(found) if wedges else [0.0]

    def steps(self, spots):
        """The pairs of spots, by number, whose line enters no wall and meets no third spot."""
        spots = np.array(spots)
        outside = np.array([self._depths(spot) <= 0 for spot in spots])
        for start, spot in enumerate(spots):
            lines = spots[start + 1 :] - spot
            # Spots are sorted, so the first in each direction is the nearest.
            directions = lines // np.gcd(*lines.T)[:, None]
            ends = start + 1 + np.unique(directions @ (1, 1j), return_index=True)[1]
            # A line misses a wall if a side of the wall, or the line itself, parts the two.
            end, wall = np.nonzero(~(outside[start] & outside[ends]).any(axis=2))
            hand = cross(spots[ends[end], None] - spot, self.corners[wall] - spot)
            blocked = end[(hand > 0).any(axis=1) & (hand < 0).any(axis=1)]
            yield from ((start, end) for end in np.delete(ends, blocked).tolist())


def _sector(wedges, angle):
    """Names the sector that holds a direction by the next wall round, or None inside a wall."""
    if any((angle - first) % math.tau < width for first, width in wedges):
        return None
    return min((first for first, _ in wedges), key=lambda a: (a - angle) % math.tau, default=0.0)


class Graph:
    """Every straight step between the walls' corners and some points.

    A link is (point number, point number, length), one way, and does not end where walls touch.
    Lengths are measured with the axes stretched by `scale`.
    """

    def __init__(self, walls, points, links=(), scale=(1, 1)):
        points = [tuple(point) for point in points]
        spots = sorted({*points, *map(tuple, walls.corners.reshape(-1, 2).tolist())})
        low, high = walls.corners.min(axis=(0, 1)), walls.corners.max(axis=(0, 1))
        spots = [at for at in spots if all(low < at) and all(at < high) and walls.sectors(at)]
        states = [(spot, sector) for spot in spots for sector in walls.sectors(spot)]
        number = {state: at for at, state in enumerate(states)}
        # For each point, a state on each side of it.
        self.sides = [[number[at, sector] for sector in walls.sectors(at)] for at in points]
        places = (np.array([spot for spot, _ in states]) * scale) @ (1, 1j)
        self.straight = np.abs(places - places[:, None])
        self.steps = np.full_like(self.straight, np.inf)

        for start, end in ((spots[a], spots[b]) for a, b in walls.steps(spots)):
            x, y = end[0] - start[0], end[1] - start[1]
            for hand in (-1e-9, 1e-9):
                leaves = _sector(walls.wedges(start), _angle(x, y) + hand)
                enters = _sector(walls.wedges(end), _angle(-x, -y) - hand)
                if leaves is not None and enters is not None:
                    one, other = number[start, leaves], number[end, enters]
                    self.steps[one, other] = self.steps[other, one] = self.straight[one, other]
        for tail, head, length in links:
            ends = np.ix_(self.sides[tail], self.sides[head])
            self.steps[ends] = self.steps[ends].clip(max=length)

    def walks(self, hop=0, uses=0):
        """From each state to each. A hop joins any two that are at most `hop` apart."""
        best = on_foot = dijkstra(csgraph_from_dense(self.steps, null_value=np.inf))
        for _ in range(uses):
            best = _then(
                _then(best, np.where(self.straight <= hop, self.straight, np.inf)), on_foot
            )
        return best

    def distances(self, hop=0, uses=0):
        """From each point to each. None may lie where walls touch."""
        assert max(map(len, self.sides)) <= 1
        asked = [sides[0] if sides else -1 for sides in self.sides]
        table = np.pad(self.walks(hop, uses), (0, 1), constant_values=np.inf)[np.ix_(asked, asked)]
        np.fill_diagonal(table, 0)
        return table


def _then(first, second):
    """The shortest ways that take one of the first, and then one of the second."""
    return np.array([(row[:, None] + second).min(axis=0) for row in first])


def distances(walls, points, links=(), scale=(1, 1)):
    return Graph(walls, points, links, scale).distances()
