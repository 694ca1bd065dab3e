"""Exact walks along a triangle mesh, to test against. It uses none of gamespace.

The solver is pygeodesic, which is Kirsanov's code for the method of Mitchell, Mount and
Papadimitriou. It measures between vertices, so each point is first made one.
"""

import numpy as np
import trimesh
from pygeodesic.geodesic import PyGeodesicAlgorithmExact
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

MARGIN = 1e-4  # of a triangle: the solver cannot take a point right on an edge


def distances(vertices, triangles, points, sources=None):
    """The walk from each of the first `sources` points to each point, or inf. All are x, y, z."""
    count = len(vertices)
    for point in points:
        vertices, triangles = _with_vertex(vertices, triangles, point)
    mesh = trimesh.Trimesh(vertices, triangles, process=False)
    table = np.full((sources or len(points), len(points)), np.inf)
    for island in trimesh.graph.connected_components(mesh.face_adjacency):
        is_on = np.isin(np.arange(len(vertices)), triangles[island])
        here, renamed = np.flatnonzero(is_on[count:]), is_on.cumsum() - 1
        solver = PyGeodesicAlgorithmExact(vertices[is_on], renamed[triangles[island]])
        for source in here[here < len(table)]:
            ends = renamed[[count + source]], renamed[count + here]
            table[source, here] = solver.geodesicDistances(*ends)[0]
    return table


def distances_on_obj(path, points, links=()):
    """The walk from each point to each, on an OBJ file. Links are as in a map file."""
    mesh = trimesh.load_mesh(path)
    ends = np.array([*points, *(link[end] for link in links for end in ("from", "to"))], float)
    table = distances(np.array(mesh.vertices), np.array(mesh.faces), ends)
    for start, link in zip(range(len(points), len(ends), 2), links, strict=True):
        length = np.linalg.norm(ends[start] - ends[start + 1])
        for step in [(start, start + 1), (start + 1, start)][: 1 if link["one_way"] else 2]:
            table[step] = min(table[step], length)
    graph = csgraph_from_dense(table, null_value=np.inf)
    return dijkstra(graph, indices=range(len(points)))[:, : len(points)]


def _with_vertex(vertices, triangles, point):
    """The mesh with the triangle nearest to a point split in three there."""
    corners = vertices[triangles]
    nearest = trimesh.triangles.closest_point(corners, np.tile(point, (len(corners), 1)))
    at = np.linalg.norm(nearest - point, axis=1).argmin()
    weights = trimesh.triangles.points_to_barycentric(corners[[at]], nearest[[at]])[0]
    added = np.average(corners[at], weights=weights.clip(min=MARGIN), axis=0)
    parts = np.c_[triangles[at], np.roll(triangles[at], -1), np.full(3, len(vertices))]
    return np.vstack([vertices, added]), np.vstack([np.delete(triangles, at, axis=0), parts])
