"""Finds a navmesh's seams: loose edges that run back along each other, within a step in height.

Tiles are baked apart, so the two sides of a seam differ in height. Like Detour, this joins them by
the agent's climb.
"""

from typing import Any, NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, as_xy, select
from gamespace.navmesh import WALL
from gamespace.navmesh.mesh import following, pair_edges


class Triangles(NamedTuple):
    """The triangles of a navmesh while it is stitched."""

    vertices: Ints  # three for each
    heights: Floats  # of its corners as the file has them, before any were merged
    faces: Ints  # the face of the file that it is part of


class Contacts(NamedTuple):
    """Pairs of loose edges that lie along each other in plan view. Each is listed from both."""

    edges: Ints
    others: Ints
    lengths: Floats  # of `edges`
    along: Floats  # how far along the edge the other's tail and head are
    rises: Floats  # the mean difference in height at the two ends of what they share


def ends_of(edges: Ints, by_corner: Any) -> Any:
    """The values at the tail and the head of each edge."""
    return by_corner.ravel()[np.c_[edges, following(edges)]]


def find_contacts(points: Points, triangles: Triangles, weld: float) -> Contacts:
    """The loose edges that are within `weld` of each other in plan view, at any height."""
    loose = np.flatnonzero(pair_edges(triangles.vertices.ravel(), len(points)) == WALL)
    ends, heights = points[ends_of(loose, triangles.vertices)], ends_of(loose, triangles.heights)
    lines: Any = shapely.linestrings(as_xy(ends).reshape(-1, 2, 2))
    one, other = shapely.STRtree(lines).query(lines, "dwithin", weld)
    vectors = ends[one, 1:] - ends[one, :1]
    lengths = np.abs(vectors)
    # The other edge in this one's frame: how far along, and how far to the side.
    local = (ends[other] - ends[one, :1]) * (vectors / lengths).conj()
    shared = local.real.clip(0, lengths)
    runs_back = shared[:, 0] - shared[:, 1] > 2 * weld
    one, other, lengths, local, shared = (
        column[runs_back] for column in (one, other, lengths, local, shared)
    )

    shares = (shared - local.real[:, :1]) / np.diff(local.real)
    rises = np.abs(blend(heights[other], shares) - blend(heights[one], shared / lengths))
    contacts = Contacts(loose[one], loose[other], lengths[:, 0], local.real, rises.mean(axis=1))
    return select(contacts, (np.abs(blend(local.imag, shares)) <= weld).all(axis=1))


def is_nearest(contacts: Contacts, weld: float) -> Bools:
    """Which contacts have no rival that is nearer in height, on that stretch of either edge."""
    edges, others, rises = contacts.edges, contacts.others, contacts.rises
    far, near = contacts.along.clip(0, contacts.lengths[:, None]).T
    # Each stretch is a box whose y is its edge's number, so only those of one edge overlap.
    stretches: Any = shapely.box(near + weld, edges, far - weld, edges + 0.5)
    contact, rival = shapely.STRtree(stretches).query(stretches)
    beaten = contact[rises[rival] < rises[contact] - weld]
    pairs = np.minimum(edges, others) << 32 | np.maximum(edges, others)
    return ~np.isin(pairs, pairs[beaten])


def blend(pairs: Floats, shares: Floats) -> Floats:
    """Values some shares of the way from the first of each pair to the second."""
    return pairs[:, :1] + shares * np.diff(pairs)
