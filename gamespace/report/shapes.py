"""A navmesh and the lines on it as the plain shapes that every kind of drawing starts from."""

from collections import defaultdict
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_xy
from gamespace.navmesh import WALL, NavMesh


def vertices(mesh: NavMesh) -> Floats:
    """The position of each vertex: x, y and height."""
    return np.column_stack([as_xy(mesh.points), mesh.heights])


def middles(mesh: NavMesh) -> Floats:
    """The position of each triangle's centre."""
    return np.asarray(vertices(mesh)[mesh.triangles].mean(axis=1))


def faces(mesh: NavMesh) -> Any:
    """Each triangle as a shapely polygon, seen from above."""
    return shapely.polygons(as_xy(mesh.points[mesh.triangles]))


def loops(mesh: NavMesh, inside: Bools) -> list[Floats]:
    """The closed lines round some triangles, seen from above."""
    edges = (3 * np.flatnonzero(inside)[:, None] + np.arange(3)).ravel()
    edges = edges[(mesh.twins[edges] == WALL) | ~inside[mesh.twins[edges] // 3]]
    onward = defaultdict(list)
    for tail, head in zip(mesh.tails[edges].tolist(), mesh.heads[edges].tolist(), strict=True):
        onward[tail].append(head)
    found = []
    for start in list(onward):
        loop = [start]
        while onward[loop[-1]]:
            loop.append(onward[loop[-1]].pop())
        if len(loop) > 1:
            found.append(as_xy(mesh.points[loop]))
    return found


def rings(area: Any) -> list[Floats]:
    """The closed lines round a shapely area. Those of holes run the other way round."""
    oriented = shapely.get_parts(shapely.orient_polygons(area))
    return [shapely.get_coordinates(ring) for ring in np.ravel(shapely.get_rings(oriented))]


def lengths_along(positions: Floats) -> Floats:
    """How far along a line each of its positions is, in the map's units."""
    return np.append(0, np.linalg.norm(np.diff(positions, axis=0), axis=1).cumsum())


def positions_along(positions: Floats, lengths: Floats) -> Floats:
    """The positions at some lengths along a line."""
    return np.column_stack(
        [np.interp(lengths, lengths_along(positions), axis) for axis in positions.T]
    )
