"""Measures triangles in space. `corners` is an array of faces by 3 corners by 3 coordinates."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints

_MOST_PLACES = 40  # that `axis_under` looks at


def normals_of(corners: Floats) -> Floats:
    """Each triangle's normal, as long as twice its area.

    >>> normals_of(np.array([[[0, 0, 0], [2, 0, 0], [0, 3, 0]]])).tolist()
    [[0, 0, 6]]
    """
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def least_rises(normals: Floats, slope: float) -> Floats:
    """The upward part that each normal has if its face is just too steep for `slope` degrees."""
    # A ramp of exactly the slope is walked, whatever the rounding of its corners.
    return np.asarray(np.cos(np.radians(slope + 0.01)) * np.linalg.norm(normals, axis=1))


def is_flat(corners: Floats, slope: float) -> Bools:
    """Which faces are no steeper than `slope` degrees, whether they face up or down."""
    normals = normals_of(corners)
    return np.asarray(np.abs(normals[:, 2]) > least_rises(normals, slope))


def ground_under(hulls: Any, ground: Floats) -> tuple[Any, Floats, Floats]:
    """For each overlap of a hull and a face: the hull, the face's height there, and the area."""
    faces: Any = shapely.polygons(ground[..., :2])
    which, face = shapely.STRtree(faces).query(hulls, "intersects")
    shared = shapely.intersection(hulls[which], faces[face])
    is_real = ~shapely.is_empty(shared)
    which, ground, shared = which[is_real], ground[face[is_real]], shared[is_real]
    offsets = shapely.get_coordinates(shapely.centroid(shared)) - ground[:, 0, :2]
    normals = normals_of(ground)
    levels = ground[:, 0, 2] - (offsets * normals[:, :2]).sum(axis=1) / normals[:, 2]
    return which, levels, shapely.area(shared)


def boxes_of(corners: Floats, groups: Ints, count: int) -> tuple[Floats, Floats]:
    """The least and the greatest corner of the box round each of `count` groups of faces."""
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, groups, corners.min(axis=1))
    np.maximum.at(high, groups, corners.max(axis=1))
    return low, high


def axis_under(places: Iterable[Sequence[float]], corners: Floats, least: int) -> str | None:
    """The axis along which most places stand just over a face, if one clearly is.

    With fewer than `least` places, none is.
    """
    points = np.array([place for place in places if len(place) == 3][:_MOST_PLACES])
    if len(points) < least:
        return None
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    slack = 1e-3 * np.ptp(corners, axis=(0, 1)).max()
    drops = np.empty((3, len(points)))
    for index, point in enumerate(points):
        within = (lows <= point) & (point <= highs)
        for axis in range(3):
            gaps = point[axis] - highs[np.delete(within, axis, axis=1).all(axis=1), axis]
            drops[axis, index] = gaps[gaps > -slack].min(initial=np.inf)
    typical = np.median(drops, axis=1).clip(min=slack)
    best, second = np.argsort(typical)[:2]
    return "xyz"[best] if 2 * typical[best] < typical[second] else None
