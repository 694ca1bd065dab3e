"""Joins the faces of an engine's navmesh, which exports leave loose.

Faces join only along an edge that they share, from opposite sides and within a step in height.
Floors that merely overlap in plan view never do.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
    as_points,
    components,
    select,
    smallest_of_each,
)
from gamespace.navmesh import WALL, NavMesh
from gamespace.navmesh.mesh import cross, following, pair_edges
from gamespace.sources.navmesh.seams import (
    Contacts,
    Triangles,
    blend,
    ends_of,
    find_contacts,
    is_nearest,
)

_MOST_PASSES = 64  # each halves the number of vertices that an edge has yet to be split at


class Stitched(NamedTuple):
    """A navmesh whose faces are joined, and the places where they could not be."""

    mesh: NavMesh
    faces: Ints  # for each triangle, the face that it is part of
    crowded: Floats  # the middle of each edge that three faces share
    ledges: Contacts  # the edges that meet in plan view, but are too far apart in height


def stitch(corners: Floats, weld: float, climb: float) -> Stitched:
    """Joins faces that are within `weld` in plan view and `climb` in height, both in map units."""
    from scipy.spatial import KDTree  # slow to import

    positions, vertices = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    close = KDTree(positions).query_pairs(weld, output_type="ndarray").astype(np.int64)
    points, heights = as_points(positions), positions[:, 2].copy()
    vertices = _merged(heights, *close.T)[vertices.reshape(-1, 3)]
    bridged = _bridged(points, vertices, weld)
    triangles = _cleaned(
        points, Triangles(vertices, heights[vertices], np.arange(len(corners))), weld
    )

    def can_cross(edges: Ints, others: Ints, rises: Floats) -> Bools:
        """Whether the step between two edges is within the climb, or a sliver joined them."""
        ends = np.c_[ends_of(edges, triangles.vertices), ends_of(others, triangles.vertices)]
        return np.asarray((rises <= climb + weld) | (np.ptp(bridged[ends], axis=1) == 0))

    for _ in range(_MOST_PASSES):
        contacts = find_contacts(points, triangles, weld)
        seams = select(contacts, can_cross(contacts.edges, contacts.others, contacts.rises))
        seams = select(seams, is_nearest(seams, weld))
        if (closed := _closed(points, heights, triangles, seams, weld)) is None:
            break
        triangles = _cleaned(points, closed, weld / 100)

    twins = _mutual_twins(triangles.vertices, len(points))
    is_paired = pair_edges(triangles.vertices.ravel(), len(points)) != WALL
    crowded = np.flatnonzero((twins == WALL) & is_paired)
    # Steps at both ends of a ledge merge its corners with those below, but it is still a ledge.
    edges = np.flatnonzero(twins != WALL)
    rises = ends_of(edges, triangles.heights) - ends_of(twins[edges], triangles.heights)[:, ::-1]
    twins[edges[~can_cross(edges, twins[edges], np.abs(rises).mean(axis=1))]] = WALL
    mesh = NavMesh(points, heights, triangles.vertices, twins=twins)
    ledges = find_contacts(points, triangles, weld) if closed else contacts
    return Stitched(mesh, triangles.faces, mesh.along(crowded, 0.5).positions, ledges)


def _closed(
    points: Points, heights: Floats, triangles: Triangles, seams: Contacts, weld: float
) -> Triangles | None:
    """One pass at giving both sides of each seam the same vertices. None if they have them."""
    own, theirs = (ends_of(edges, triangles.vertices) for edges in (seams.edges, seams.others))
    is_on = (seams.along > -weld) & (seams.along < seams.lengths[:, None] + weld)
    is_on &= (theirs != own[:, :1]) & (theirs != own[:, 1:])
    seam = np.nonzero(is_on)[0]
    vertices, along, lengths = theirs[is_on], seams.along[is_on], seams.lengths[seam]
    if (is_end := np.minimum(along, lengths - along) < weld).any():
        nearer = np.where(along < lengths / 2, own[seam, 0], own[seam, 1])
        merged = _merged(heights, vertices[is_end], nearer[is_end])
        return triangles._replace(vertices=merged[triangles.vertices])
    return _split(triangles, seams.edges[seam], vertices, along / lengths) if len(seam) else None


def _merged(heights: Floats, one: Ints, other: Ints) -> Ints:
    """For each vertex, the lowest of those that it is joined with."""
    groups = components(len(heights), one, other)
    return np.asarray(smallest_of_each(groups, heights)[groups])


def _bridged(points: Points, triangles: Ints, weld: float) -> Ints:
    """Groups the vertices of slivers, such as a polygon's straight side leaves when it is fanned.

    A sliver has no width and is dropped, but what lay on either side of it was joined, however
    uneven in height. A wall's face, which has one corner above another, is no sliver.
    """
    sides = points[np.roll(triangles, -1, axis=1)] - points[triangles]
    is_thin = np.abs(cross(sides[:, 0], sides[:, 1])) <= weld * np.abs(sides).max(axis=1)
    slivers = triangles[is_thin & (np.abs(sides).min(axis=1) > weld)]
    return components(len(points), slivers.ravel(), np.roll(slivers, 1, axis=1).ravel())


def _cleaned(points: Points, triangles: Triangles, thinnest: float) -> Triangles:
    """The triangles turned anticlockwise, once each, without those that have no width."""
    vertices, heights, faces = triangles
    sides = points[np.roll(vertices, -1, axis=1)] - points[vertices]
    areas = cross(sides[:, 0], sides[:, 1])
    is_clockwise = (areas < 0)[:, None]
    vertices = np.where(is_clockwise, vertices[:, ::-1], vertices)
    heights = np.where(is_clockwise, heights[:, ::-1], heights)
    wide = np.flatnonzero(np.abs(areas) > thinnest * np.abs(sides).max(axis=1))
    keep = wide[np.sort(np.unique(np.sort(vertices[wide], axis=1), axis=0, return_index=True)[1])]
    return select(Triangles(vertices, heights, faces), keep)


def _mutual_twins(triangles: Ints, count: int) -> Ints:
    """Each edge's twin, or WALL. Of faces on top of each other, the file's first is joined."""
    tails = triangles.ravel()
    keys = tails * count + tails[following(np.arange(len(tails)))]
    _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
    twins = pair_edges(tails, count)
    is_first = firsts[alike] == np.arange(len(tails))
    return np.where((twins != WALL) & is_first, firsts[alike[twins]], WALL)


def _split(triangles: Triangles, edges: Ints, vertices: Ints, shares: Floats) -> Triangles:
    """Splits each triangle at one of the vertices that lie `shares` of the way along its edges."""
    chosen = smallest_of_each(edges // 3, np.abs(shares - 0.5))
    edges, heads = edges[chosen], following(edges[chosen])

    def halves(by_corner: Any, new: Any) -> Any:
        first = by_corner.flatten()
        second = np.c_[new, first[heads], first[following(heads)]]
        first[heads] = new
        return np.concatenate([first.reshape(-1, 3), second])

    heights = blend(ends_of(edges, triangles.heights), shares[chosen, None])[:, 0]
    return Triangles(
        halves(triangles.vertices, vertices[chosen]),
        halves(triangles.heights, heights),
        np.append(triangles.faces, triangles.faces[edges // 3]),
    )
