"""Tells the named pieces that are walked through, such as gates, from those that are stood on."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, components
from gamespace.mapfile.schema import Movement
from gamespace.sources.spatial.triangles import boxes_of, least_rises, normals_of


def is_flat(corners: Floats, slope: float) -> Bools:
    """Which faces are no steeper than `slope` degrees, whether they face up or down."""
    normals = normals_of(corners)
    return np.asarray(np.abs(normals[:, 2]) > least_rises(normals, slope))


def walked_through_from(corners: Floats, others: Floats, agent: Movement, hides: bool) -> Floats:
    """For each face, the height from which its piece is walked through; inf if it is not.

    Such a piece has ground among the `others` under it. It is mostly upright and over half as tall
    as the agent, or else it `hides`, as a bush of any shape does.
    """
    vertices = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    groups = components(vertices.size, vertices.ravel(), np.roll(vertices, 1, axis=1).ravel())
    piece = np.unique(groups[vertices[:, 0]], return_inverse=True)[1]
    count, height = piece.max() + 1, agent.height or 0
    low, high = (corner[:, 2] for corner in boxes_of(corners, piece, count))
    areas, lies = np.linalg.norm(normals_of(corners), axis=1), is_flat(corners, agent.slope)
    steep, flat = (np.bincount(piece, areas * some) for some in (~lies, lies))
    is_upright = (steep > flat) & (high - low > height / 2)
    is_bush = hides & (steep > 0) & (high - low > agent.step)

    order = np.argsort(piece)
    spots = shapely.multipoints(
        corners[order, :, :2].reshape(-1, 2), indices=np.repeat(piece[order], 3)
    )
    hulls: Any = shapely.convex_hull(spots)
    which, levels, shared = _ground_under(
        np.where(is_upright | is_bush, hulls, None), others[is_flat(others, agent.slope)]
    )
    is_under = (levels > low[which] - height) & (levels < high[which] - agent.step)
    ground = np.full(count, -np.inf)
    np.maximum.at(ground, which[is_under], levels[is_under])
    is_bush &= np.bincount(which, shared * is_under, count) >= shapely.area(hulls) / 2
    stands = (is_upright | is_bush) & (ground > -np.inf)
    return np.asarray(np.where(stands, np.minimum(low, ground), np.inf)[piece])


def _ground_under(hulls: Any, ground: Floats) -> tuple[Any, Floats, Floats]:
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
