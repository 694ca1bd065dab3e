"""Tells the named pieces that are walked through, such as gates, from those that are stood on."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, components
from gamespace.mapfile.schema import Movement
from gamespace.sources.spatial.triangles import boxes_of, ground_under, is_flat, normals_of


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
    which, levels, shared = ground_under(
        np.where(is_upright | is_bush, hulls, None), others[is_flat(others, agent.slope)]
    )
    is_under = (levels > low[which] - height) & (levels < high[which] - agent.step)
    ground = np.full(count, -np.inf)
    np.maximum.at(ground, which[is_under], levels[is_under])
    is_bush &= np.bincount(which, shared * is_under, count) >= shapely.area(hulls) / 2
    stands = (is_upright | is_bush) & (ground > -np.inf)
    return np.asarray(np.where(stands, np.minimum(low, ground), np.inf)[piece])
