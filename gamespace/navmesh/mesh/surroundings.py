"""The floor that a circle acts on, where floors lie above each other."""

import numpy as np

from gamespace.arrays import Bools, Floats, Points, as_points, components
from gamespace.navmesh.mesh.geometry import dot
from gamespace.navmesh.mesh.locating import project, triangles_near
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh


def floor_in_circle(mesh: NavMesh, centre: Floats, radius: float, headroom: float) -> Bools:
    """The triangles in a circle that are on its centre's floor.

    That is floor within `headroom` of the centre's height, behind walls too, and the slopes that
    lead on from there without leaving the circle.
    """
    point = as_points(centre[None])
    triangles = triangles_near(mesh, point, radius)[1]
    nearest = project(mesh, point.repeat(len(triangles)), triangles)
    inside = np.abs(nearest.points - point) <= radius
    is_level = np.abs(nearest.heights - centre[2]) <= headroom
    edges = (3 * triangles[:, None] + np.arange(3)).ravel()
    away = distances_to(point[0], mesh.points[mesh.tails[edges]], mesh.vectors[edges])
    edges = edges[(mesh.twins[edges] != WALL) & (away < radius)]
    parts = components(len(mesh), edges // 3, mesh.twins[edges] // 3)
    return np.isin(parts, parts[triangles[inside & is_level]])


def distances_to(point: complex, tails: Points, vectors: Points) -> Floats:
    """The distance from a point to each segment, given as its start and its vector."""
    shares = dot(point - tails, vectors) / np.maximum(dot(vectors, vectors), 1e-300)
    return np.asarray(np.abs(tails + shares.clip(0, 1) * vectors - point))
