"""Constrained Delaunay triangles between outlines."""

from typing import Any

import numpy as np
import pythoncdt as cdt
import shapely

from gamespace.arrays import Ints, Points, as_points, as_xy, components
from gamespace.navmesh.mesh.geometry import cross, dot

# Outlines nearer each other than this share of their box's perimeter were meant to touch.
# Overlays round by up to 1e-11 of it each time, which would leave a slit to walk through.
WELD = 5e-11

_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def triangulate(outlines: Any) -> tuple[Points, Ints]:
    """Vertices and anticlockwise triangles that fill a box round the outlines and cross none.

    The outlines are shapely lines that meet each other only at their vertices.
    """
    xy, line = shapely.get_coordinates(shapely.get_parts(outlines), return_index=True)
    points, vertex = np.unique(as_points(xy), return_inverse=True)
    if len(points) < 3:
        return points, np.empty((0, 3), np.int64)
    edges = np.c_[vertex[:-1], vertex[1:]][line[:-1] == line[1:]]
    vertices, triangles = _constrained(points, edges)

    reach = WELD * max(2 * np.ptp(xy, axis=0).sum(), 1e-3 * np.abs(xy).max())
    sides = vertices[np.roll(triangles, -1, axis=1)] - vertices[triangles]
    is_sliver = cross(sides[:, 0], sides[:, 1]) <= reach * np.abs(sides).max(axis=1)
    if not is_sliver.any():
        return vertices, triangles
    return _constrained(points, _welded(points, edges, reach))


def _constrained(points: Points, edges: Ints) -> tuple[Points, Ints]:
    """A Delaunay triangulation that has all the `edges`. Points that none uses are left out."""
    used, ends = np.unique(edges[edges[:, 0] != edges[:, 1]], return_inverse=True)
    if len(used) < 3:
        return points, np.empty((0, 3), np.int64)
    keys = np.sort(np.sort(ends.reshape(-1, 2), axis=1) @ [len(used), 1])
    keys = keys[np.diff(keys, prepend=-1) != 0]  # quicker than `unique`, which hashes them
    mesh: Any = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.TRY_RESOLVE, 0.0
    )
    # Without the box, corners nearly in line along the hull make slivers that are hard to place.
    xy = as_xy(points[used])
    box = xy.mean(axis=0) + 2 * np.ptp(xy, axis=0).max() * _CORNERS
    mesh.insert_vertices(np.vstack([xy, box]))
    mesh.insert_edges(np.column_stack(np.divmod(keys, len(used))).astype(np.uintc))
    mesh.erase_super_triangle()
    vertices = mesh.vertices_array()
    return vertices["x"] + 1j * vertices["y"], mesh.triangles_array()["vertices"].astype(np.int64)


def _welded(points: Points, edges: Ints, reach: float) -> Ints:
    """The edges, led through each point within `reach` of them. Points that near become one."""
    xy = as_xy(points)
    lines = shapely.STRtree(np.asarray(shapely.linestrings(xy[edges])))
    point, edge = lines.query(np.asarray(shapely.points(xy)), "dwithin", reach)
    tails, heads = points[edges[edge]].T
    order = np.lexsort((dot(points[point] - tails, heads - tails), edge))
    steps = np.c_[point[order[:-1]], point[order[1:]]][np.diff(edge[order]) == 0]

    is_short = np.abs(points[steps[:, 0]] - points[steps[:, 1]]) <= 2 * reach
    group = components(len(points), *steps[is_short].T)
    first = np.unique(group, return_index=True)[1]
    return np.asarray(first[group[steps]])
