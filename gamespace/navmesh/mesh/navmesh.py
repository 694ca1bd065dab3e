"""The floor as triangles that know their neighbours.

Everything follows adjacency, never overlap in plan view, so floors may lie above each other.
Edge `3 * t + k` runs from corner `k` of triangle `t` to the next corner, anticlockwise.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, as_points, as_xy, components
from gamespace.navmesh.mesh.geometry import cross, following
from gamespace.navmesh.mesh.places import Places

WALL = -1
"""The twin of an edge that has no floor behind it."""

FREE = -1
"""The region of a triangle that costs nothing to enter."""


class EnterCosts(NamedTuple):
    """For each triangle, the region that it is part of and the length that entering it costs."""

    regions: Ints  # all that is free to enter is one region, FREE
    lengths: Floats

    def of(self, triangles: Ints | Bools) -> EnterCosts:
        """The entries of some triangles."""
        return EnterCosts(self.regions[triangles], self.lengths[triangles])


class Topology(NamedTuple):
    """The arrays of a navmesh that kernels use."""

    points: Points
    tails: Ints  # for each edge, the vertex where it starts
    twins: Ints  # for each edge, the same edge in the triangle behind it, or WALL
    eps: float  # how far rounding may have moved a point, in map units


class NavMesh:
    """A floor of anticlockwise triangles over shared vertices.

    A vertex at which floors merely touch is split, one copy for each fan of triangles, so no walk
    slips between two walls that meet at a corner. A room of 4 by 3 is two triangles and four walls:

    >>> corners = np.array([0, 4, 4 + 3j, 3j])
    >>> room = NavMesh(corners, np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    >>> room.areas.tolist(), len(room.walls), round(room.diagonal, 9)
    ([6.0, 6.0], 4, 5.0)
    >>> room.twins.tolist()  # edges 2 and 3 are the two sides of the diagonal
    [-1, -1, 3, 2, -1, -1]
    """

    def __init__(
        self,
        points: Points,
        heights: Floats,
        triangles: Ints,
        *,
        speeds: Floats | None = None,
        enter_costs: EnterCosts | None = None,
        twins: Ints | None = None,
        walkable: Bools | None = None,
        in_play: Bools | None = None,
    ) -> None:
        """`points` and `heights` are by vertex, and each row of `triangles` is three vertices.

        `speeds` gives each triangle's speed as a multiple of the usual one. `twins` gives each edge
        the same edge in the next triangle, or WALL; by default, edges with the same vertices are
        twins. Triangles that are not `walkable` only keep the numbers of the others in place.
        """
        tails = np.asarray(triangles, dtype=np.int64).ravel()
        self.twins = pair_edges(tails, len(points)) if twins is None else twins
        joined = np.flatnonzero(self.twins != WALL)
        fans = components(len(tails), joined, following(self.twins[joined]))
        original = np.zeros(fans.max(initial=-1) + 1, dtype=np.int64)
        original[fans] = tails
        self.points: Points = points[original]
        self.heights: Floats = heights[original]
        self.triangles: Ints = fans.reshape(-1, 3)
        self.speeds = np.ones(len(self)) if speeds is None else speeds
        self.enter_costs = enter_costs or EnterCosts(
            np.full(len(self), FREE, np.int64), np.zeros(len(self))
        )
        self.walkable = np.ones(len(self), dtype=np.bool_) if walkable is None else walkable
        # The rest is scenery. It can be walked on, but has no part in sizes or sums over the floor.
        self.in_play = np.ones(len(self), dtype=np.bool_) if in_play is None else in_play

    def __len__(self) -> int:
        return len(self.triangles)

    def only(self, keep: Bools) -> NavMesh:
        """This mesh with all other triangles walled off. Triangles keep their numbers."""
        if keep[self.walkable].all():
            return self
        closed = np.repeat(~keep, 3)
        return self._walled(closed | closed[self.twins], self.walkable & keep)

    def with_in_play(self, in_play: Bools) -> NavMesh:
        """This mesh with all but some whole islands as scenery."""
        mesh = self._walled(self.twins == WALL, self.walkable)
        mesh.in_play = in_play
        return mesh

    @cached_property
    def without_scenery(self) -> NavMesh:
        """This mesh with its scenery walled off. Triangles keep their numbers."""
        return self.only(self.in_play)

    def part(self, keep: Bools, speeds: Floats, enter_costs: EnterCosts | None = None) -> NavMesh:
        """A mesh of only the triangles in `keep`, numbered anew.

        `speeds` and `enter_costs` replace this mesh's own, and have an entry for each old triangle.
        """
        renamed = np.cumsum(np.repeat(keep, 3)) - 1
        twins = np.where((self.twins != WALL) & keep[self.twins // 3], renamed[self.twins], WALL)
        return NavMesh(
            self.points,
            self.heights,
            self.triangles[keep],
            speeds=speeds[keep],
            enter_costs=(enter_costs or self.enter_costs).of(keep),
            twins=twins[np.repeat(keep, 3)],
            in_play=self.in_play[keep] if self.in_play[keep].any() else None,
        )

    def apart(self, labels: Ints | Floats) -> NavMesh:
        """This mesh with a wall between triangles of different label."""
        borders = self.borders(labels)
        return self._walled(borders, self.walkable) if borders.any() else self

    def borders(self, labels: Ints | Floats) -> Bools:
        """Which edges join triangles of different label."""
        differ = np.repeat(labels, 3) != labels[self.twins // 3]
        return np.asarray(differ & (self.twins != WALL))

    def _walled(self, edges: Bools, walkable: Bools) -> NavMesh:
        """A copy of this mesh in which some edges are walls, and only some triangles walkable."""
        twins = np.where(edges, WALL, self.twins)
        return NavMesh(
            self.points,
            self.heights,
            self.triangles,
            speeds=self.speeds,
            enter_costs=self.enter_costs,
            twins=twins,
            walkable=walkable,
            in_play=self.in_play,
        )

    def along(self, edges: Ints, share: Floats | float) -> Places:
        """The places that lie `share` of the way along edges."""
        tails, heads = self.tails[edges], self.heads[edges]
        return Places(
            self.points[tails] + share * (self.points[heads] - self.points[tails]),
            self.heights[tails] + share * (self.heights[heads] - self.heights[tails]),
            edges // 3,
        )

    def at_vertices(self, vertices: Ints) -> Places:
        """The places of some vertices, each in one of the triangles that meet there."""
        triangles = np.empty(len(self.points), np.int64)
        triangles[self.tails] = np.arange(len(self.tails)) // 3
        return Places(self.points[vertices], self.heights[vertices], triangles[vertices])

    @cached_property
    def tails(self) -> Ints:
        """For each edge, the vertex at which it starts."""
        return self.triangles.ravel()

    @cached_property
    def heads(self) -> Ints:
        """For each edge, the vertex at which it ends."""
        return np.roll(self.triangles, -1, axis=1).ravel()

    @cached_property
    def vectors(self) -> Points:
        """Each edge, from its tail to its head."""
        return self.points[self.heads] - self.points[self.tails]

    @cached_property
    def walls(self) -> Ints:
        """The edges where the floor ends."""
        return np.flatnonzero((self.twins == WALL) & np.repeat(self.walkable, 3))

    @cached_property
    def islands(self) -> Ints:
        """For each triangle, the number of the connected floor that it is part of."""
        joined = np.flatnonzero(self.twins != WALL)
        return components(len(self), joined // 3, self.twins[joined] // 3)

    @cached_property
    def terrains(self) -> Ints:
        """A label for each triangle, which changes where the speed or the enter cost's region does.

        Labels rise with speed, and at one speed the terrain that is free to enter comes last.
        """
        speeds, regions = np.unique(self.speeds, return_inverse=True)[1], self.enter_costs.regions
        return np.asarray(speeds * (regions.max(initial=FREE) + 2) - regions)

    @cached_property
    def areas(self) -> Floats:
        """Each triangle's area in plan view, or 0 if it is not walkable."""
        areas: Floats = cross(self.vectors[0::3], self.vectors[1::3]) / 2 * self.walkable
        return areas

    @cached_property
    def centre(self) -> complex:
        """The centroid of the floor in play. It follows every mirroring and turn of the map."""
        if not (areas := self.areas * self.in_play).any():
            return 0j
        return complex(np.average(self.points[self.triangles].mean(axis=1), weights=areas))

    @cached_property
    def diagonal(self) -> float:
        """The size of the floor in play: the diagonal of its smallest box, at any angle."""
        corners = self.points[np.flatnonzero(np.bincount(self.triangles[self.in_play].ravel()))]
        return _least_diagonal(corners) if len(corners) else 0.0

    @cached_property
    def upright_diagonal(self) -> float:
        """The diagonal of the box round the floor whose sides run along x and y."""
        if not len(self):
            return 0.0
        return float(np.hypot(np.ptp(self.points.real), np.ptp(self.points.imag)))

    @cached_property
    def is_level(self) -> bool:
        """Whether all the floor is at one height."""
        return bool((self.heights == self.heights[:1]).all())

    @cached_property
    def topology(self) -> Topology:
        """This mesh as kernels take it."""
        eps = 1e-12 * self.upright_diagonal + 1e-15 * float(np.abs(self.points).max(initial=0))
        return Topology(self.points, self.tails, self.twins, eps)

    @cached_property
    def index(self) -> shapely.STRtree:
        """A spatial index of the triangles' bounding boxes."""
        corners = as_xy(self.points[self.triangles])
        boxes = np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)
        return shapely.STRtree(np.asarray(shapely.linestrings(boxes)))


def _least_diagonal(points: Points) -> float:
    """The least diagonal of a box along a side of the points' hull, by rotating calipers."""
    hull = shapely.LineString(as_xy(points - points[0])).convex_hull
    if not hull.area:
        return float(hull.length)
    corners = as_points(shapely.get_coordinates(shapely.normalize(hull)))[::-1]  # anticlockwise
    angles = np.angle(np.diff(corners))
    order = np.argsort(angles)
    # The corner farthest to the right of a direction starts the first side that turns past it.
    ways = (angles + np.pi / 2 * np.arange(4)[:, None] + np.pi) % (2 * np.pi) - np.pi
    farthest = corners[order[np.searchsorted(angles[order], ways) % len(order)]]
    reach = cross(farthest, np.exp(1j * ways))
    return float(np.hypot(*(reach[:2] + reach[2:])).min())


def pair_edges(tails: Ints, vertex_count: int) -> Ints:
    """For each edge, the one that joins the same vertices the other way, or WALL."""
    if not len(tails):
        return tails
    heads = tails[following(np.arange(len(tails)))]
    keys, wanted = tails * vertex_count + heads, heads * vertex_count + tails
    order = np.argsort(keys)
    twins = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[twins] == wanted, twins, WALL)
