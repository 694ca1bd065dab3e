"""Finds the walls that can be hopped.

A hop costs its length, so a best one starts and ends on a wall. Hops join points spread along the
walls; the ends of the shortest way through are added wherever those points would miss a thin spot.
"""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, as_rows
from gamespace.navmesh.geometry import cross, dot
from gamespace.navmesh.links import Kind, Links
from gamespace.navmesh.mesh import NavMesh
from gamespace.navmesh.patches import Lattice
from gamespace.navmesh.walls import wall_length, wall_points

MOST_POINTS = 5000
_MOST_PER_HOP = 24  # spacings; a long hop needs no finer choice of direction


def hop_links(mesh: NavMesh, lattice: Lattice, distance: float) -> Links:
    """Every hop of up to `distance` through a wall, in both directions."""
    spacing = max(
        min(distance / 8, mesh.diagonal / 400),
        min(distance / _MOST_PER_HOP, mesh.diagonal / 100),
        wall_length(mesh) / MOST_POINTS,
    )
    distance *= 1 + 1e-5  # a wall exactly as thick as the hop is long can be hopped
    edges, shares = wall_points(mesh, lattice, spacing)
    more_edges, more_shares = _missed(mesh, edges, shares, distance, spacing)
    edges, shares = np.append(edges, more_edges), np.append(shares, more_shares)
    ends = mesh.along(edges, shares)
    tails, heads = _pairs(mesh, edges, shares, distance)
    lengths = np.linalg.norm(ends.rows[heads] - ends.rows[tails], axis=1)
    return Links(ends, tails, heads, lengths, np.full(len(tails), Kind.HOP.value, np.int64))


def _tree(rows: Floats) -> Any:
    from scipy.spatial import KDTree  # slow to import, and most maps have no hops

    return KDTree(rows)


def _into_wall(mesh: NavMesh, edges: Ints, lines: Points) -> Bools:
    """Which lines leave the floor as they set out from their wall edge."""
    walls = mesh.vectors[edges]
    return np.asarray(cross(walls, lines) < -1e-6 * np.abs(walls) * np.abs(lines))


def _pairs(mesh: NavMesh, edges: Ints, shares: Floats, distance: float) -> tuple[Ints, Ints]:
    places = mesh.along(edges, shares)
    one, other = _tree(places.rows).query_pairs(distance, output_type="ndarray").astype(np.int64).T
    lines = places.points[other] - places.points[one]
    through = _into_wall(mesh, edges[one], lines) & _into_wall(mesh, edges[other], -lines)
    through &= np.abs(lines) > 1e-7 * mesh.diagonal
    # Two points on one spot of walls that face each other: a wall of no thickness, or a pinch.
    facing = dot(mesh.vectors[edges[one]], mesh.vectors[edges[other]]) < 0
    through |= facing & (np.abs(lines) <= 1e-7 * mesh.diagonal)
    one, other = one[through], other[through]
    return np.append(one, other), np.append(other, one)


def _missed(
    mesh: NavMesh, edges: Ints, shares: Floats, distance: float, spacing: float
) -> tuple[Ints, Floats]:
    """The ends of the shortest ways through walls that have no hop between given points nearby."""
    rows = mesh.along(edges, shares).rows
    tails, heads = _pairs(mesh, edges, shares, distance)
    # A wall is thinnest straight across from some vertex, or all along two parallel faces.
    near_edges = np.concatenate([edges, mesh.walls, mesh.walls])
    near_shares = np.concatenate([shares, np.zeros(len(mesh.walls)), np.ones(len(mesh.walls))])
    starts = mesh.along(near_edges, near_shares)
    corners = as_rows(mesh.points[np.c_[mesh.tails[mesh.walls], mesh.heads[mesh.walls]]])
    x, y = starts.points.real, starts.points.imag
    near, wall = shapely.STRtree(np.asarray(shapely.linestrings(corners))).query(
        shapely.box(x - distance, y - distance, x + distance, y + distance)
    )
    far_edges = mesh.walls[wall]
    vectors = mesh.vectors[far_edges]
    offsets = starts.points[near] - mesh.points[mesh.tails[far_edges]]
    far_shares = (dot(offsets, vectors) / dot(vectors, vectors)).clip(0, 1)
    lines = far_shares * vectors - offsets
    fits = _into_wall(mesh, near_edges[near], lines) & _into_wall(mesh, far_edges, -lines)
    fits &= np.abs(lines) <= distance
    # Sliding the near end along its edge must not shorten the way much.
    own = mesh.vectors[near_edges[near]]
    pull = dot(lines, own) / (np.abs(lines) * np.abs(own)).clip(min=1e-300)
    fits &= ((pull < 0.1) | (near_shares[near] == 1)) & ((pull > -0.1) | (near_shares[near] == 0))
    near, far_edges, far_shares = near[fits], far_edges[fits], far_shares[fits]
    ways = np.c_[starts.rows[near], mesh.along(far_edges, far_shares).rows]
    lengths = np.linalg.norm(ways[:, :3] - ways[:, 3:], axis=1)

    # A given hop stands in for a way if it is close by, and so joins the same floors.
    reach = min(2 * spacing, distance)
    given = _tree(np.c_[rows[tails], rows[heads]]).query(ways, distance_upper_bound=reach)[0]
    missed = np.flatnonzero(np.isinf(given) & (lengths <= distance))
    one, other = _tree(ways[missed]).query_pairs(reach, output_type="ndarray").T
    longer = lengths[missed[one]] - lengths[missed[other]]
    noise = 1e-7 * mesh.diagonal
    missed = np.delete(missed, np.append(one[longer > noise], other[longer < -noise]))
    found = np.r_[
        np.c_[near_edges[near[missed]], near_shares[near[missed]]],
        np.c_[far_edges[missed], far_shares[missed]],
    ]
    found = np.unique(found.round(12), axis=0)
    return found[:, 0].astype(np.int64), found[:, 1]
