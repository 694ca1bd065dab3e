"""Welds a mesh's vertices as Godot's navigation does, and tests whether its topology survives.

The engine joins polygons by the grid cells of their corners, not by shared indices. Corners that
share a cell would break the mesh there, so an export welds them first.
"""

import numpy as np

from gamespace.arrays import Floats, Ints, components


def welded(points: Floats, triangles: Ints, cell: float) -> Ints:
    """For each point, the index of the first that shares its cell, in a grid of that cell size."""
    used = np.unique(triangles)
    keys = np.floor(points[used] / cell)
    _, first, cells = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    corners = np.arange(len(points))
    corners[used] = used[first][cells.ravel()]
    return corners


def uncollapsed(faces: Ints) -> Ints:
    """The indices of the faces that still have three different corners."""
    return np.flatnonzero((faces != np.roll(faces, 1, axis=1)).all(axis=1))


def keeps_topology(corners: Ints, triangles: Ints, islands: Ints, walls: Ints) -> bool:
    """Whether welding leaves every wall shut, every passage open, and no edge in three faces.

    `corners` comes from `welded`, `islands` labels each triangle's connected piece, and `walls`
    has the two ends of each edge of the mesh's boundary.
    """

    def edge_keys(ends: Ints) -> Ints:
        """A number for each edge, which is the same in both directions."""
        return np.asarray(np.sort(ends, axis=1) @ (len(corners), 1))

    kept = uncollapsed(corners[triangles])
    faces = corners[triangles[kept]]
    keys = edge_keys(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2))
    order = np.argsort(keys, kind="stable")
    is_shared = np.diff(keys[order]) == 0
    edges, twins = order[:-1][is_shared], order[1:][is_shared]
    is_in_three_faces = is_shared[1:] & is_shared[:-1]
    if not len(faces) or is_in_three_faces.any():
        return False
    if np.isin(edge_keys(corners[walls]), keys[edges]).any():  # a wall has opened
        return False
    parts = components(len(faces), edges // 3, twins // 3)
    pairs = np.unique(np.column_stack([parts, islands[kept]]), axis=0)
    if not len(pairs) == len(np.unique(parts)) == len(np.unique(islands[kept])):
        return False  # islands have joined or split
    # A passage that is pinched shut changes the number of holes, and so the Euler characteristic:
    # vertices - edges + faces. An island that has vanished took 1 from it.
    before = len(np.unique(triangles)) - (3 * len(triangles) + len(walls)) // 2 + len(triangles)
    after = _fan_count(faces, edges, twins) - (len(keys) - len(edges)) + len(faces)
    vanished = len(np.unique(islands)) - len(pairs)
    return after == before - vanished


def _fan_count(faces: Ints, edges: Ints, twins: Ints) -> int:
    """The number of vertices, where one at which faces merely touch counts once for each side."""

    def following(some: Ints) -> Ints:
        return some - some % 3 + (some + 1) % 3

    joins = np.append(edges, twins), np.append(following(twins), following(edges))
    return len(np.unique(components(faces.size, *joins)))
