"""What every 3D format comes down to: triangles, and the names that they go by."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.mapfile.disk import MEGABYTE, Unreadable

MOST_TRIANGLES = 5_000_000
MOST_BYTES = 1024 * MEGABYTE


class Holder(NamedTuple):
    """A named object of a model file."""

    path: str  # its parents' names and its own, joined by slashes
    number: int = 0  # which tells it from others with that path


@dataclass(frozen=True)
class Part:
    """The triangles of a model file that share their names."""

    corners: Floats  # triangles by 3 by the file's x, y and z
    names: list[str]  # of its object, parents, group and material
    quantum: float = 0  # the spacing of the grid that compression has moved its corners onto
    holders: tuple[Holder, ...] = ()  # its object and that one's parents, the innermost first


def require_few(triangles: int) -> None:
    """Refuses too many triangles. Each format counts before it builds, so that this is quick."""
    if triangles > MOST_TRIANGLES:
        advice = "export the collision geometry alone"
        raise Unreadable(f"has more than {MOST_TRIANGLES:,} triangles; {advice}")


def triangulated(points: Floats, faces: list[list[int]]) -> list[list[int]]:
    """Faces of any shape as triangles that face the same way."""
    triangles = []
    for size in sorted({len(face) for face in faces}):
        alike = np.array([face for face in faces if len(face) == size])
        # A face is cut into a fan from its first corner, unless a triangle of that fan folds back.
        spokes = points[alike[:, 1:]] - points[alike[:, :1]]
        normals = np.cross(spokes[:, :-1], spokes[:, 1:])
        sums = normals.sum(axis=1, keepdims=True)
        folds = ((normals * sums).sum(axis=2) < -1e-9 * (sums**2).sum(axis=2)).any(axis=1)
        for at in range(1, size - 1):
            triangles += alike[~folds][:, [0, at, at + 1]].tolist()
        for face, normal in zip(alike[folds].tolist(), sums[folds, 0], strict=True):
            triangles += _concave(points, face, normal)
    return triangles


def _concave(points: Floats, face: list[int], normal: Floats) -> list[list[int]]:
    """A concave face as triangles that face along `normal`."""
    flat = np.delete(points[face], np.abs(normal).argmax(), axis=1)
    vertex_at = dict(zip(map(tuple, flat), face, strict=True))
    parts = shapely.constrained_delaunay_triangles(shapely.Polygon(flat).buffer(0))
    triangles = []
    for corners in shapely.get_coordinates(parts).reshape(-1, 4, 2):
        # Only a face that crosses itself has corners that are not its own.
        if all(tuple(corner) in vertex_at for corner in corners):
            a, b, c = (vertex_at[tuple(corner)] for corner in corners[:3])
            facing = np.cross(points[b] - points[a], points[c] - points[a]) @ normal
            triangles.append([a, b, c] if facing > 0 else [a, c, b])
    return triangles
