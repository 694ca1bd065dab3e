"""Finds the faces from which a point inside a wall or building is reached."""

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, components
from gamespace.navmesh.mesh.geometry import dot
from gamespace.navmesh.mesh.locating import off_centre, triangles_near
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh
from gamespace.navmesh.mesh.places import Places, Sides

# Two sides on one face lie at least this far apart, in radians as seen from the point.
_APART = np.radians(40)


def sides_round(
    mesh: NavMesh, points: Points, nearest: Places, leeway: Floats, storey_height: float
) -> Sides:
    """The sides of each point, given the `nearest` place to it, which comes first.

    A side is where a face comes closest to the point. It counts in full while it is at most half
    of the point's `leeway` farther off than the nearest. Then its penalty grows without bound, so
    that no walk jumps in length as the point moves. A point with no leeway has one side.
    """
    parts = [nearest.every_side]
    for index in np.flatnonzero(nearest.found & (leeway > 0)).tolist():
        point, own, limit = points[index], nearest[index], leeway[index]
        least = abs(own.points[0] - point)
        places, faces = _closest_approaches(mesh, point, least + limit)
        is_level = np.abs(places.heights - own.heights) <= storey_height
        places, faces = places[is_level], faces[is_level]
        keep = _spread_out(places.points - point, faces, 1e-9 * mesh.diagonal)
        places = places[keep & (np.abs(places.points - own.points) > 1e-9 * mesh.diagonal)]
        places = places[np.argsort(off_centre(mesh, places.points))]
        excess = np.abs(places.points - point) - least
        penalties = limit * (excess - limit / 2).clip(min=0) / (limit - excess)
        parts.append(Sides(np.full(len(places), index), places, penalties))
    return Sides.join(parts)


def _closest_approaches(mesh: NavMesh, point: complex, reach: float) -> tuple[Places, Ints]:
    """Where the floor's outline is locally nearest to a point, and the face that each is on.

    A face is an unbroken stretch of the outline within `reach`.
    """
    triangles = triangles_near(mesh, np.array([point]), reach)[1]
    edges = (3 * triangles[:, None] + np.arange(3)).ravel()
    edges = edges[mesh.twins[edges] == WALL]
    vectors, offsets = mesh.vectors[edges], point - mesh.points[mesh.tails[edges]]
    shares = (dot(offsets, vectors) / dot(vectors, vectors).clip(min=1e-300)).clip(0, 1)
    is_near = np.abs(offsets - shares * vectors) < reach * (1 - 1e-6)
    edges, shares = edges[is_near], shares[is_near]
    _, before, after = np.intersect1d(mesh.heads[edges], mesh.tails[edges], return_indices=True)
    # A vertex is listed by the edge that ends there, if the next edge leads away from the point.
    is_closest = shares > 0
    is_closest[before[(shares[before] == 1) & (shares[after] > 0)]] = False
    faces = components(len(edges), before, after)
    return mesh.along(edges[is_closest], shares[is_closest]), faces[is_closest]


def _spread_out(offsets: Points, faces: Ints, noise: float) -> Bools:
    """Thins out the many corners of a face drawn in pixels. The nearest stay, and all that tie."""
    lengths, keep = np.abs(offsets), np.zeros(len(offsets), np.bool_)
    for at in np.argsort(lengths):
        rivals = keep & (faces == faces[at]) & (lengths < lengths[at] - noise)
        keep[at] = (np.abs(np.angle(offsets[rivals] * offsets[at].conj())) > _APART).all()
    return keep
