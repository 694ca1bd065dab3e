"""Constrained Delaunay triangles between outlines."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pythoncdt as cdt
import shapely

from gamespace.arrays import Bools, Ints, Points, as_points, as_xy, components, distinct
from gamespace.navmesh.mesh.geometry import cross, dot

# Outlines nearer each other than this share of their box's perimeter were meant to touch.
# Overlays round by up to 1e-11 of it each time, which would leave a slit to walk through.
WELD = 5e-11

_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_KEY = 2**31  # more than there can be vertices


class Triangulation(NamedTuple):
    """Anticlockwise triangles that fill the plane round some outlines, and cross none."""

    points: Points
    triangles: Ints
    faces: Ints  # for each triangle, a label that changes across every outline

    def within(self, areas: Sequence[Any]) -> list[Bools]:
        """For each of some shapely areas that the outlines bound, the triangles that lie in it."""
        corners = self.points[self.triangles]
        sizes = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        # One triangle speaks for its face. The largest is the least open to rounding.
        largest = np.zeros(self.faces.max(initial=-1) + 1)
        np.maximum.at(largest, self.faces, sizes)
        chosen = np.flatnonzero(sizes >= largest[self.faces])
        middles = np.zeros(len(largest), np.complex128)
        middles[self.faces[chosen]] = corners[chosen].mean(axis=1)
        # A prepared shape builds its index when first asked, so two threads must not share one.
        areas = [copy(area) for area in areas]
        shapely.prepare(areas)
        return [shapely.intersects_xy(area, as_xy(middles))[self.faces] for area in areas]


def triangulate(outlines: Any) -> Triangulation:
    """The outlines are shapely lines that meet each other only at their vertices."""
    xy, line = shapely.get_coordinates(shapely.get_parts(outlines), return_index=True)
    points, vertex = np.unique(as_points(xy), return_inverse=True)
    edges = np.c_[vertex[:-1], vertex[1:]][line[:-1] == line[1:]]
    vertices, triangles, _ = found = _constrained(points, edges)
    if not len(triangles):
        return found

    reach = WELD * max(2 * np.ptp(xy, axis=0).sum(), 1e-3 * np.abs(xy).max())
    sides = vertices[np.roll(triangles, -1, axis=1)] - vertices[triangles]
    is_sliver = cross(sides[:, 0], sides[:, 1]) <= reach * np.abs(sides).max(axis=1)
    return _constrained(points, _welded(points, edges, reach)) if is_sliver.any() else found


def _constrained(points: Points, edges: Ints) -> Triangulation:
    """A Delaunay triangulation that has all the `edges`. Points that none uses are left out."""
    used, ends = np.unique(edges[edges[:, 0] != edges[:, 1]], return_inverse=True)
    if len(used) < 3:
        return Triangulation(points, np.empty((0, 3), np.int64), np.empty(0, np.int64))
    keys = distinct(_keys(*ends.reshape(-1, 2).T))
    mesh: Any = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.TRY_RESOLVE, 0.0
    )
    # Without the box, corners nearly in line along the hull make slivers that are hard to place.
    xy = as_xy(points[used])
    box = xy.mean(axis=0) + 2 * np.ptp(xy, axis=0).max() * _CORNERS
    mesh.insert_vertices(np.vstack([xy, box]))
    mesh.insert_edges(np.column_stack(np.divmod(keys, _KEY)).astype(np.uintc))
    mesh.erase_super_triangle()
    vertices, records = mesh.vertices_array(), mesh.triangles_array()
    triangles = records["vertices"].astype(np.int64)
    faces = _faces(triangles, records["neighbors"], keys)
    return Triangulation(vertices["x"] + 1j * vertices["y"], triangles, faces)


def _keys(tails: Ints, heads: Ints) -> Ints:
    """One number for each edge, whichever way it runs."""
    return np.asarray(np.minimum(tails, heads) * _KEY + np.maximum(tails, heads))


def _faces(triangles: Ints, neighbours: Ints, outlines: Ints) -> Ints:
    """Groups the triangles that no outline parts. `outlines` has the sorted keys of their edges."""
    own, side = np.nonzero(neighbours < np.arange(len(triangles))[:, None])
    keys = _keys(triangles[own, side], triangles[own, (side + 1) % 3])
    is_open = outlines[np.searchsorted(outlines, keys).clip(max=len(outlines) - 1)] != keys
    # An edge that another touched half way is in pieces, which have other keys and would leak.
    if np.count_nonzero(~is_open) < len(outlines):
        return np.arange(len(triangles))
    return components(len(triangles), own[is_open], neighbours[own, side][is_open])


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
