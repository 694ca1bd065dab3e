"""Point location: finds the triangle and the height of the floor at given points."""

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints, Points, smallest_of_each
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import NOWHERE, Places


def locate(mesh: NavMesh, points: Points, heights: Floats, reach: float = 0.0) -> Places:
    """The nearest floor within `reach` of each point. A point without any gets triangle NOWHERE.

    >>> mesh = NavMesh(np.array([0, 4, 4j]), np.zeros(3), np.array([[0, 1, 2]]))
    >>> places = locate(mesh, np.array([1 + 1j, 2 - 1j, 9 + 9j]), np.zeros(3), reach=1.5)
    >>> places.found.tolist(), places.points[:2].tolist()
    ([True, True, False], [(1+1j), (2+0j)])
    """
    touch = NEAR * mesh.topology.eps
    places = nearest_of(mesh, points, heights, *triangles_near(mesh, points, touch), touch)
    lost = np.flatnonzero(~places.found)
    if not len(lost) or reach <= touch:
        return places
    points, heights = points[lost], heights[lost]
    moved = nearest_of(mesh, points, heights, *triangles_near(mesh, points, reach), reach + touch)
    return places.with_some(lost, moved)


def locate_vertically(
    mesh: NavMesh, points: Points, heights: Floats, down: float, up: float
) -> Places:
    """The nearest floor straight below or above each point, at most `down` or `up` away."""
    touch = NEAR * mesh.topology.eps
    which, triangles = triangles_near(mesh, points, touch)
    options = project(mesh, points[which], triangles)
    rise = options.heights - heights[which]
    fits = (
        (np.abs(options.points - points[which]) <= touch)
        & (-down - touch <= rise)
        & (rise <= up + touch)
    )
    return _nearest(mesh, points, heights, which[fits], options[fits], np.inf)


def triangles_near(mesh: NavMesh, points: Points, reach: float) -> tuple[Ints, Ints]:
    """Candidate pairs of a point's index and a walkable triangle, by their bounding boxes.

    They include every pair that is within `reach` in plan view.
    """
    x, y = points.real, points.imag
    which, triangles = mesh.index.query(shapely.box(x - reach, y - reach, x + reach, y + reach))
    keep = mesh.walkable[triangles]
    return which[keep].astype(np.int64), triangles[keep].astype(np.int64)


def nearest_of(
    mesh: NavMesh,
    points: Points,
    heights: Floats,
    which: Ints,
    triangles: Ints,
    reach: float = np.inf,
) -> Places:
    """The nearest place to each point, among candidate triangles and within `reach`.

    `which` and `triangles` list the candidates in pairs, as `triangles_near` returns them.
    """
    return _nearest(mesh, points, heights, which, project(mesh, points[which], triangles), reach)


def _nearest(
    mesh: NavMesh, points: Points, heights: Floats, which: Ints, options: Places, reach: float
) -> Places:
    """The nearest of its options to each point. `which` has the point of each option."""
    moves = np.hypot(np.abs(options.points - points[which]), options.heights - heights[which])
    # Equally near places go to the one nearer the centre, so mirrored points snap alike.
    best = smallest_of_each(which, moves * (1 + 1e-7 * off_centre(mesh, options.points)))
    best = best[moves[best] <= reach]
    places = Places(points.copy(), heights.copy(), np.full(len(points), NOWHERE, dtype=np.int64))
    places.points[which[best]] = options.points[best]
    places.heights[which[best]] = options.heights[best]
    places.triangles[which[best]] = options.triangles[best]
    return places


def off_centre(mesh: NavMesh, points: Points) -> Floats:
    """Each point's distance from the floor's centre, as a share of its diagonal.

    It breaks ties without depending on names, order or orientation.
    """
    return np.abs(points - mesh.centre) / (mesh.diagonal or 1.0)


def project(mesh: NavMesh, points: Points, triangles: Ints) -> Places:
    """The place in each triangle that is nearest to its point in plan view."""
    corners = mesh.points[mesh.triangles[triangles]]
    edges = mesh.vectors.reshape(-1, 3)[triangles]
    offsets = points[:, None] - corners
    inside = (cross(edges, offsets) > 0).all(axis=1)
    share = (dot(offsets, edges) / np.maximum(dot(edges, edges), 1e-300)).clip(0, 1)
    misses = np.abs(offsets - share * edges)
    rows, best = np.arange(len(points)), misses.argmin(axis=1)
    # A point on an edge keeps its coordinates, rather than a rounding of them.
    stays = inside | (misses[rows, best] <= mesh.topology.eps / 16)
    nearest = np.where(stays, points, (corners + share * edges)[rows, best])
    return Places(nearest, heights_at(mesh, nearest, triangles), triangles)


def heights_at(mesh: NavMesh, points: Points, triangles: Ints) -> Floats:
    """The floor's height at points that lie in the given triangles."""
    heights = mesh.heights[mesh.triangles[triangles]]
    if mesh.is_level:
        return heights[:, 0].copy()
    offsets = points[:, None] - mesh.points[mesh.triangles[triangles]]
    facing = cross(mesh.vectors.reshape(-1, 3)[triangles], offsets).clip(min=1e-300)
    return np.asarray(np.average(heights, axis=1, weights=np.roll(facing, -1, axis=1)))
