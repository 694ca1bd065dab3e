"""Finds the walls that can be hopped.

A hop costs its length, so a best one starts and ends on a wall. Hops join points spread along the
walls; the ends of the shortest way through are added wherever those points would miss a thin spot.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, as_xy, starts
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh.geometry import cross, dot, following, norm
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.walls import wall_length, wall_points
from gamespace.navmesh.paths.links import LinkKind, Links
from gamespace.navmesh.paths.unchanged import same_walls

MOST_POINTS = 5000  # along the walls, roughly
_MOST_PER_HOP = 24  # spacings; a long hop needs no finer choice of direction

_WallPoints = tuple[Ints, Floats]  # edges, and a share of each


class Hops:
    """Every hop of up to `distance` through a wall, as `links` in both directions.

    Most of the work is finding the thin spots. Those of some `earlier` hops, from before an edit,
    are kept where no wall near them has changed.
    """

    def __init__(
        self, mesh: NavMesh, lattice: Lattice, distance: float, earlier: Hops | None = None
    ) -> None:
        self._mesh = mesh = mesh.without_scenery
        spacing = _spacing(mesh, distance)
        distance *= 1 + 1e-5  # a wall exactly as thick as the hop is long can be hopped
        self._sizes = lattice, distance, spacing, mesh.diagonal
        edges, shares = wall_points(mesh, lattice, spacing)
        given = _pairs(mesh, edges, shares, distance, 0)
        find = partial(_missed_thin_spots, mesh, edges, shares, given, distance, spacing)
        # A thin spot gives way to a shorter one within two spacings, and that to a hop as near.
        influence = distance + 4 * spacing
        self._thin: _WallPoints = (
            earlier._thin_spots_on(mesh, find, influence)
            if earlier and earlier._sizes == self._sizes
            else find(0j, np.inf)
        )
        first_new = len(edges)
        edges, shares = np.append(edges, self._thin[0]), np.append(shares, self._thin[1])
        ends = mesh.along(edges, shares)
        tails, heads = np.hstack([given, _pairs(mesh, edges, shares, distance, first_new)])
        lengths = np.linalg.norm(ends.positions[heads] - ends.positions[tails], axis=1)
        kinds = np.full(len(tails), LinkKind.HOP.value, np.int64)
        self.links = Links(ends, tails, heads, lengths, kinds)

    def _thin_spots_on(
        self, mesh: NavMesh, find: Callable[[complex, float], _WallPoints], influence: float
    ) -> _WallPoints:
        """The thin spots of an edited mesh, given a function that finds them from within a circle.

        Each depends only on the walls within `influence` of it, and on which share an island.
        """
        before, (old, new) = self._mesh, same_walls(self._mesh, mesh)
        islands = before.islands[old // 3], mesh.islands[new // 3]
        if len({*zip(*islands, strict=True)}) > min(len({*one}) for one in islands):
            return find(0j, np.inf)  # the edit has parted or joined islands
        changed = np.append(_ends_of_other_walls(before, old), _ends_of_other_walls(mesh, new))
        middle = complex(changed.mean()) if len(changed) else 0j
        radius = np.abs(changed - middle).max(initial=-np.inf) + influence
        (old_edges, old_shares), (edges, shares) = self._thin, find(middle, radius + influence)
        is_kept = np.abs(before.along(old_edges, old_shares).points - middle) > radius
        is_new = np.abs(mesh.along(edges, shares).points - middle) <= radius
        renamed = np.empty_like(before.twins)
        renamed[old] = new
        return _distinct(
            np.append(renamed[old_edges[is_kept]], edges[is_new]),
            np.append(old_shares[is_kept], shares[is_new]),
        )


def _ends_of_other_walls(mesh: NavMesh, walls: Ints) -> Points:
    others = np.setdiff1d(mesh.walls, walls)
    return mesh.points[np.append(mesh.tails[others], mesh.heads[others])]


def _spacing(mesh: NavMesh, distance: float) -> float:
    """The spacing of the lattice whose lines give the points along the walls, in map units."""
    size = mesh.diagonal
    wanted = max(min(distance / 8, size / 400), min(distance / _MOST_PER_HOP, size / 100))
    least = wall_length(mesh) / MOST_POINTS
    if least <= wanted:
        return wanted
    # It grows in steps of a fifth, or else every new wall would move all the points.
    return max(wanted, float(size * 2 ** (round(4 * np.log2(least / size)) / 4)))


@helper
def _into_wall(wall: Any, line: Any) -> Any:
    """Whether a line leaves the floor as it sets out from a wall edge. Takes arrays too."""
    return cross(wall, line) < -1e-6 * np.sqrt(dot(wall, wall) * dot(line, line))


def _pairs(mesh: NavMesh, edges: Ints, shares: Floats, distance: float, first: int) -> Ints:
    """The hops between points on walls, as a row of tails and a row of heads.

    Only those are listed that have an end among the points from index `first` on.
    """
    places, walls = mesh.along(edges, shares), mesh.vectors[edges]
    one, other = _close_pairs(places.positions[first:], places.positions, distance)
    one, other = np.array([one + first, other])[:, one + first > other]
    lines = places.points[other] - places.points[one]
    through = _into_wall(walls[one], lines) & _into_wall(walls[other], -lines)
    through &= np.abs(lines) > 1e-7 * mesh.diagonal
    # Two points on one spot of walls that face each other: a wall of no thickness.
    facing = dot(walls[one], walls[other]) < 0
    through |= facing & (np.abs(lines) <= 1e-7 * mesh.diagonal)
    one, other = one[through], other[through]
    return np.hstack([[one, other], [other, one]])


def _close_pairs(points: Floats, others: Floats, reach: float) -> tuple[Ints, Ints]:
    """The indices of each point and other point within `reach` of each other, sorted by point."""
    from scipy.spatial import KDTree  # slow to import

    pairs = KDTree(points).sparse_distance_matrix(KDTree(others), reach, output_type="ndarray")
    return np.divmod(np.sort(pairs["i"] * len(others) + pairs["j"]), max(len(others), 1))


def _missed_thin_spots(
    mesh: NavMesh,
    edges: Ints,
    shares: Floats,
    hops: Ints,
    distance: float,
    spacing: float,
    middle: complex,
    radius: float,
) -> _WallPoints:
    """The ends of the walls' thinnest spots that have none of `hops` nearby.

    They are sought only from the walls within `radius` of `middle`.
    """
    tails, heads = hops
    # A wall is thinnest straight across from some vertex, or all along two parallel faces.
    near_edges = np.concatenate([edges, mesh.walls, mesh.walls])
    near_shares = np.concatenate([shares, np.zeros(len(mesh.walls)), np.ones(len(mesh.walls))])
    inside = np.abs(mesh.along(near_edges, near_shares).points - middle) <= radius
    near_edges, near_shares = near_edges[inside], near_shares[inside]
    origins = mesh.along(near_edges, near_shares)
    corners = as_xy(mesh.points[np.c_[mesh.tails[mesh.walls], mesh.heads[mesh.walls]]])
    x, y = origins.points.real, origins.points.imag
    near, wall = shapely.STRtree(np.asarray(shapely.linestrings(corners))).query(
        shapely.box(x - distance, y - distance, x + distance, y + distance)
    )
    far_edges, far_shares = mesh.walls[wall], np.empty(len(wall))
    ends = _Ends(origins.points, mesh.vectors[near_edges], near_shares)
    _straight_across(mesh.topology, ends, near, far_edges, distance, far_shares)
    fits = far_shares >= 0
    near, far_edges, far_shares = near[fits], far_edges[fits], far_shares[fits]
    ways = np.c_[origins.positions[near], mesh.along(far_edges, far_shares).positions]
    lengths = np.linalg.norm(ways[:, :3] - ways[:, 3:], axis=1)

    # A given hop stands in for a way if it is close by and joins the same islands. So that only
    # points on one island can be close, each island is raised by an amount of its own.
    reach = min(2 * spacing, distance)
    raised = np.repeat(mesh.islands, 3) * 2 * (reach + np.ptp(mesh.heights))
    positions, origin_positions = mesh.along(edges, shares).positions, origins.positions
    positions[:, 2] += raised[edges]
    origin_positions[:, 2] += raised[near_edges]
    ways[:, [2, 5]] += raised[np.c_[near_edges[near], far_edges]]
    order = np.argsort(tails)
    given = _Hops(positions, starts(tails, len(positions)), heads[order])
    origin, beside = _close_pairs(origin_positions, positions, reach)
    is_missed = lengths <= distance
    _drop_covered(given, starts(origin, len(origins)), beside, near, ways, reach, is_missed)
    missed = np.flatnonzero(is_missed)
    one, other = _close_pairs(ways[missed], ways[missed], reach)
    longer = lengths[missed[one]] - lengths[missed[other]]
    noise = 1e-7 * mesh.diagonal
    missed = np.delete(missed, one[longer > noise])
    return _distinct(
        np.append(near_edges[near[missed]], far_edges[missed]),
        np.append(near_shares[near[missed]], far_shares[missed]).round(12),
    )


def _distinct(edges: Ints, shares: Floats) -> _WallPoints:
    """Some points on walls, each once and in order."""
    rows = np.unique(np.c_[edges, shares], axis=0)
    return rows[:, 0].astype(np.int64), rows[:, 1]


class _Ends(NamedTuple):
    """Points on walls."""

    points: Points
    walls: Points  # the edge that each is on
    shares: Floats


@kernel
def _straight_across(
    mesh: Topology, ends: _Ends, near: Ints, far_edges: Ints, distance: float, far_shares: Floats
) -> None:
    """For each end and far edge, the share of it where the shortest line lands, or -1.

    A line counts only if it goes through the wall, and is about as short as any beside it.
    """
    for pair in range(len(near)):
        tail = mesh.points[mesh.tails[far_edges[pair]]]
        far_wall = mesh.points[mesh.tails[following(far_edges[pair])]] - tail
        wall, own_share = ends.walls[near[pair]], ends.shares[near[pair]]
        offset = ends.points[near[pair]] - tail
        share = min(max(dot(offset, far_wall) / dot(far_wall, far_wall), 0.0), 1.0)
        line = far_wall * share - offset
        fits = _into_wall(wall, line) and _into_wall(far_wall, -line) and norm(line) <= distance
        if fits:
            # Sliding the near end along its edge must not shorten the way much.
            pull = dot(line, wall) / (norm(line) * norm(wall))
            fits = (pull < 0.1 or own_share == 1) and (pull > -0.1 or own_share == 0)
        far_shares[pair] = share if fits else -1


class _Hops(NamedTuple):
    """Hops between points, grouped by the one that they leave."""

    positions: Floats
    first: Ints
    heads: Ints


@kernel
def _drop_covered(
    given: _Hops,
    first_beside: Ints,
    beside: Ints,
    origins: Ints,
    ways: Floats,
    reach: float,
    is_missed: Bools,
) -> None:
    """Clears `is_missed` for each way that has a hop within `reach` of it.

    Such a hop starts at one of the points `beside` the way's origin, so only those are tried.
    """
    for way in range(len(ways)):
        for tail in beside[first_beside[origins[way]] : first_beside[origins[way] + 1]]:
            if not is_missed[way]:
                break
            for head in given.heads[given.first[tail] : given.first[tail + 1]]:
                square = 0.0
                for axis in range(3):
                    square += (given.positions[tail, axis] - ways[way, axis]) ** 2
                    square += (given.positions[head, axis] - ways[way, 3 + axis]) ** 2
                is_missed[way] &= square >= reach * reach
