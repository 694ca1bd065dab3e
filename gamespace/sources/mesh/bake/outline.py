"""Triangles over the eroded floor, by marching squares between the centres of linked spans."""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Points
from gamespace.jit import kernel
from gamespace.sources.mesh.bake.erosion import Samples
from gamespace.sources.mesh.bake.spans import NONE, Heightfield

_SMOOTHINGS = 6  # passes of Laplacian smoothing over the heights


class _Out(NamedTuple):
    """The arrays that marching squares fills."""

    points: Points  # the spans' samples, then the points where the outline passes between two
    heights: Floats
    passing: Any  # for each span, the outline's vertex on its link along x and along y
    triangles: Any
    polygon: Any  # scratch: the vertices of the part of one square that is inside


def smoothed_heights(field: Heightfield) -> Floats:
    """The ground's height with stairs turned into ramps, so that walks measure no risers."""
    heights, spare = field.spans.middle.copy(), np.empty(len(field.links))
    for _ in range(_SMOOTHINGS):
        _smooth(field.links, heights, spare)
        heights, spare = spare, heights
    return heights


def triangles_inside(field: Heightfield, samples: Samples) -> tuple[Points, Floats, Any]:
    """Vertices and triangles that cover where the depth is not negative."""
    depth = samples.depth
    count, inside = len(depth), np.flatnonzero(depth >= 0)
    crossings = np.count_nonzero(depth[field.links[inside]] < 0)
    out = _Out(
        np.append(samples.points, np.zeros(crossings)),
        np.append(samples.heights, np.zeros(crossings)),
        np.full((count, 2), NONE, np.int32),
        np.empty((2 * len(inside) + 3 * crossings, 3), np.int32),
        np.empty(8, np.int32),
    )
    size = _march(field.links, depth, samples.is_tight, out)
    return out.points, out.heights, out.triangles[:size]


@kernel
def _smooth(links: Any, heights: Floats, out: Floats) -> None:
    for span in range(len(links)):
        pull = 0.0
        # Only a pair of opposite neighbours pulls, which leaves a ramp as it is to its very rim.
        for way in range(2):
            one, other = links[span, way], links[span, way + 2]
            if one != NONE and other != NONE:
                pull += (heights[one] - heights[span]) + (heights[other] - heights[span])
        out[span] = heights[span] + pull / 5


@kernel
def _march(links: Any, depth: Floats, is_tight: Bools, out: _Out) -> int:
    """Triangulates the part of each square where `depth` is not negative. Returns the count."""
    vertices, count = len(depth), 0
    for span in range(len(depth)):
        east, north = links[span, 0], links[span, 1]
        if east == NONE or north == NONE or links[east, 1] == NONE:
            continue
        if links[east, 1] != links[north, 0]:
            continue
        square = (np.int32(span), east, links[east, 1], north)
        size, total = 0, 0.0
        for at in range(4):
            here, there = square[at], square[(at + 1) % 4]
            total += np.inf if is_tight[here] else depth[here]
            if depth[here] >= 0:
                out.polygon[size] = here
                size += 1
            if (depth[here] >= 0) == (depth[there] >= 0):
                continue
            owner = here if at < 2 else there
            if out.passing[owner, at % 2] == NONE:
                share = min(max(depth[here] / (depth[here] - depth[there]), 0.01), 0.99)
                point, height = out.points[here], out.heights[here]
                out.points[vertices] = point + (out.points[there] - point) * share
                out.heights[vertices] = height + (out.heights[there] - height) * share
                out.passing[owner, at % 2] = vertices
                vertices += 1
            out.polygon[size] = out.passing[owner, at % 2]
            size += 1
        # Two opposite corners inside are two pieces of floor, unless the middle is inside too
        # or a tight passage runs through.
        is_split = size == 6 and total < 0
        for at in range(2 if is_split else size - 2):
            first = (3 * at + (5 if depth[span] >= 0 else 0)) if is_split else 0
            second = first + 1 if is_split else at + 1
            out.triangles[count, 0] = out.polygon[first % size]
            out.triangles[count, 1] = out.polygon[second % size]
            out.triangles[count, 2] = out.polygon[(second + 1) % size]
            count += 1
    return count
