"""Sight across a flat map, where a wall blocks it at every height."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
    Records,
    as_points,
    as_xy,
)
from gamespace.cores import in_parallel
from gamespace.jit import FULL, kernel, with_room
from gamespace.navmesh.mesh.geometry import cross
from gamespace.navmesh.mesh.locating import locate
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.tracing import trace
from gamespace.navmesh.paths.expansion import WINDOW, Eye, expand


class FlatSight:
    """Sight as a straight walk on a mesh of all that is see-through, with each cover walled off.

    On an L-shaped floor, the two arms see the bend but not each other:

    >>> points = np.array([0, 8, 8 + 4j, 4 + 4j, 4 + 8j, 8j])
    >>> triangles = np.array([[0, 1, 3], [1, 2, 3], [0, 3, 5], [3, 4, 5]])
    >>> sight = FlatSight(NavMesh(points, np.zeros(6), triangles))
    >>> eyes = np.array([[7.0, 3, 0], [1, 2, 0], [3, 7, 0]])
    >>> sight.clear(eyes, np.array([0, 0]), np.array([1, 2])).tolist()
    [True, False]
    >>> round(sight.outline(eyes[1]).area, 6)  # all of the floor
    48.0
    """

    def __init__(self, mesh: NavMesh) -> None:
        self._mesh = mesh

    def clear(self, eyes: Floats, one: Ints, other: Ints) -> Bools:
        places = locate(
            self._mesh, as_points(eyes), np.zeros(len(eyes)), 1e-6 * self._mesh.diagonal
        )
        batches = (slice(first, first + 4096) for first in range(0, len(one), 4096))
        found = in_parallel(
            lambda some: trace(self._mesh, places[one[some]], places[other[some]]).clear, batches
        )
        return np.concatenate([np.empty(0, np.bool_), *found])

    def outline(self, eye: Floats) -> Any:
        """The eye's visibility polygon."""
        mesh = self._mesh
        place = locate(mesh, as_points(eye[None]), np.zeros(1), 1e-6 * mesh.diagonal)
        if not place.found[0]:
            return shapely.Polygon()
        point = complex(place.points[0])

        def attempt(room: int) -> Records | None:
            windows = np.empty(room, WINDOW)
            view = Eye(point, int(place.triangles[0]), 0j, 0j, np.inf, 0.0)
            count = _expand(mesh.topology, view, windows)
            return None if count == FULL else windows[:count]

        # What is seen is a fan of wedges, each from the eye to the part of a wall that it sees.
        windows = with_room(attempt, 4 * len(mesh) + 64)
        edges = (3 * windows["triangle"][:, None] + np.arange(3)).ravel()
        is_wall = mesh.twins[edges] < 0
        edges, windows = edges[is_wall], np.repeat(windows, 3)[is_wall]
        tails, along = mesh.points[mesh.tails[edges]] - point, mesh.vectors[edges]
        faces_eye = cross(tails, along) > 0
        tails, along, windows = tails[faces_eye], along[faces_eye], windows[faces_eye]
        begin, end = np.zeros(len(tails)), np.ones(len(tails))
        for ray, sign in ((windows["right"], 1), (windows["left"], -1)):
            at_tail, at_head = sign * cross(ray, tails), sign * cross(ray, tails + along)
            share = at_tail / np.where(at_tail == at_head, 1, at_tail - at_head)
            begin = np.where(at_tail < 0, np.maximum(begin, np.where(at_head < 0, 1, share)), begin)
            end = np.where(at_head < 0, np.minimum(end, np.where(at_tail < 0, 0, share)), end)
        rims = (tails[:, None] + np.c_[begin, end] * along[:, None])[end > begin + 1e-9]
        rims = rims[np.argsort(np.angle(rims.sum(axis=1)))]
        # Against a wall the fan does not go all the way round, and closes at the eye.
        is_gap = np.abs(np.angle(np.roll(rims[:, 0], -1) / rims[:, 1])) > 1e-6
        ring = np.c_[rims, np.where(is_gap, 0, rims[:, 1])].ravel()
        return shapely.Polygon(as_xy(ring + point)).buffer(0)

    def slits(self, eye: Floats, reach: float, width: float) -> Points:
        rim = as_points(shapely.get_coordinates(self.outline(eye))) - complex(*eye[:2])
        return np.asarray(((rim[:-1] + rim[1:]) / 2)[np.abs(np.diff(rim)) < width])


@kernel
def _expand(mesh: Topology, eye: Eye, windows: Records) -> int:
    """`expand`, for Python to call."""
    return expand(mesh, eye, None, windows)
