"""Measures triangles in space. `corners` is an array of faces by 3 corners by 3 coordinates."""

import numpy as np

from gamespace.arrays import Floats, Ints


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


def boxes_of(corners: Floats, groups: Ints, count: int) -> tuple[Floats, Floats]:
    """The least and the greatest corner of the box round each of `count` groups of faces."""
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, groups, corners.min(axis=1))
    np.maximum.at(high, groups, corners.max(axis=1))
    return low, high
