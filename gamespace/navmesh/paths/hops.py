"""Finds the walls that can be hopped.

A hop costs its length, so a best one starts and ends on a wall. Hops join points spread along the
walls; the ends of the shortest way through are added wherever those points would miss a thin spot.
"""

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

MOST_POINTS = 5000
_MOST_PER_HOP = 24  # spacings; a long hop needs no finer choice of direction


def hop_links(mesh: NavMesh, lattice: Lattice, distance: float) -> Links:
    """Every hop of up to `distance` through a wall, in both directions."""
    mesh = mesh.without_scenery
    spacing = max(
        min(distance / 8, mesh.diagonal / 400),
        min(distance / _MOST_PER_HOP, mesh.diagonal / 100),
        wall_length(mesh) / MOST_POINTS,
    )
    distance *= 1 + 1e-5  # a wall exactly as thick as the hop is long can be hopped
    edges, shares = wall_points(mesh, lattice, spacing)
    given = _pairs(mesh, edges, shares, distance, 0)
    more_edges, more_shares = _missed_thin_spots(mesh, edges, shares, given, distance, spacing)
    first_new = len(edges)
    edges, shares = np.append(edges, more_edges), np.append(shares, more_shares)
    ends = mesh.along(edges, shares)
    tails, heads = np.hstack([given, _pairs(mesh, edges, shares, distance, first_new)])
    lengths = np.linalg.norm(ends.positions[heads] - ends.positions[tails], axis=1)
    return Links(ends, tails, heads, lengths, np.full(len(tails), LinkKind.HOP.value, np.int64))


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
    mesh: NavMesh, edges: Ints, shares: Floats, hops: Ints, distance: float, spacing: float
) -> tuple[Ints, Floats]:
    """The ends of the walls' thinnest spots that have none of `hops` nearby, as (edge, share)."""
    tails, heads = hops
    # A wall is thinnest straight across from some vertex, or all along two parallel faces.
    near_edges = np.concatenate([edges, mesh.walls, mesh.walls])
    near_shares = np.concatenate([shares, np.zeros(len(mesh.walls)), np.ones(len(mesh.walls))])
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
    found = np.r_[
        np.c_[near_edges[near[missed]], near_shares[near[missed]]],
        np.c_[far_edges[missed], far_shares[missed]],
    ]
    found = np.unique(found.round(12), axis=0)
    return found[:, 0].astype(np.int64), found[:, 1]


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
