"""Constrained Delaunay triangles between outlines."""

from typing import Any

import numpy as np
import pythoncdt as cdt
import shapely

from gamespace.arrays import Ints, Points, as_points, as_rows


def triangulate(outlines: Any) -> tuple[Points, Ints]:
    """Vertices and anticlockwise triangles that fill the hull of the outlines and cross none.

    The outlines are shapely lines that meet each other only at their vertices.
    """
    rows, line = shapely.get_coordinates(shapely.get_parts(outlines), return_index=True)
    points, vertex = np.unique(as_points(rows), return_inverse=True)
    if len(points) < 3:
        return points, np.empty((0, 3), np.int64)
    edges = np.sort(np.c_[vertex[:-1], vertex[1:]][line[:-1] == line[1:]], axis=1)
    edges = np.unique(edges[edges[:, 0] != edges[:, 1]] @ [len(points), 1])
    mesh: Any = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.TRY_RESOLVE, 0.0
    )
    mesh.insert_vertices(as_rows(points))
    mesh.insert_edges(np.column_stack(np.divmod(edges, len(points))).astype(np.uintc))
    mesh.erase_super_triangle()
    vertices = mesh.vertices_array()
    return vertices["x"] + 1j * vertices["y"], mesh.triangles_array()["vertices"].astype(np.int64)
