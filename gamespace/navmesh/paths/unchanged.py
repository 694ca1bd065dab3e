"""Finds what an edit has left as it was, by comparing the floor before it with the floor after.

A navmesh is built anew after an edit, and numbered anew. But a Delaunay triangulation changes only
where the walls do, except among corners that lie on one circle, as a rectangle's do. Those may be
joined in any way, so their triangles are compared as one *face*. Most faces are a single triangle.
"""

import numpy as np

from gamespace.arrays import Floats, Ints, components
from gamespace.navmesh.mesh.geometry import following
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh
from gamespace.navmesh.paths.patches import Patches

GONE = -1
"""The new number of something that an edit has changed or removed."""


def same_faces(before: NavMesh, after: NavMesh) -> tuple[Ints, Ints]:
    """The face of each triangle `before` an edit, or GONE, and that of each triangle `after` it.

    A face has the number of its first triangle after the edit. It is the same if its edges, walls
    and speed are, and it joins the same neighbours. Here a rectangle is cut the other way:

    >>> points, flat = np.array([0, 4, 4 + 3j, 3j, 9]), np.zeros(5)
    >>> before = NavMesh(points, flat, np.array([[0, 1, 2], [0, 2, 3], [1, 4, 2]]))
    >>> after = NavMesh(points, flat, np.array([[1, 4, 2], [1, 2, 3], [3, 0, 1]]))
    >>> [faces.tolist() for faces in same_faces(before, after)]
    [[1, 1, 0], [0, 1, 1]]
    """
    (old_faces, old_rim), (faces, rim) = _faces(before), _faces(after)
    old, new = _same_edges(before, old_rim, after, rim)
    edges, renamed = np.full(len(before.twins), GONE), np.full(len(before), GONE)
    edges[old], renamed[old_faces[old // 3]] = new, faces[new // 3]
    # Where floors overlap, equal edges may be those of other faces, or be joined in another way.
    behind = np.where(before.twins[old] == WALL, GONE, edges[before.twins[old]])
    fits = (behind == GONE) | (behind == after.twins[new])
    fits &= renamed[old_faces[old // 3]] == faces[new // 3]
    renamed[old_faces[np.setdiff1d(old_rim, old[fits], assume_unique=True) // 3]] = GONE
    return renamed[old_faces], faces


def same_walls(before: NavMesh, after: NavMesh) -> tuple[Ints, Ints]:
    """The edges that are walls between the same points: their old numbers, and their new ones."""
    return _same_edges(before, before.walls, after, after.walls)


def same_patches(before: Patches, after: Patches) -> tuple[Ints, Ints]:
    """The patches whose middles have stayed where they were: their old numbers, and their new ones.

    A middle is a sum over triangles, so its last digits depend on their order. They do not count.
    """
    grain = 1e-10 * after.mesh.diagonal
    return _equal_rows(*(np.rint(one.places.positions / grain) for one in (before, after)))


def _faces(mesh: NavMesh) -> tuple[Ints, Ints]:
    """For each triangle, the first of its face. Also the edges round all the faces."""
    edges = np.flatnonzero(mesh.twins != WALL)
    twins = mesh.twins[edges]
    tail, head = mesh.points[mesh.tails[edges]], mesh.points[mesh.heads[edges]]
    apex, far_apex = (mesh.points[mesh.heads[following(side)]] for side in (edges, twins))
    # Four points lie on a circle if their cross-ratio is a real number.
    ratio = (tail - apex) * (head - far_apex) * ((head - apex) * (tail - far_apex)).conj()
    is_inner = np.abs(ratio.imag) < 1e-9 * np.abs(ratio)
    is_inner &= mesh.speeds[edges // 3] == mesh.speeds[twins // 3]
    groups = components(len(mesh), edges[is_inner] // 3, twins[is_inner] // 3)
    is_rim = (mesh.twins == WALL) | mesh.borders(groups)
    return np.unique(groups, return_index=True)[1][groups], np.flatnonzero(is_rim)


def _same_edges(before: NavMesh, old: Ints, after: NavMesh, new: Ints) -> tuple[Ints, Ints]:
    """Pairs off those of some `old` and `new` edges that are alike in all that a walk can tell."""

    def described(mesh: NavMesh, edges: Ints) -> Floats:
        tails, heads = (mesh.at_vertices(end[edges]).positions for end in (mesh.tails, mesh.heads))
        own, is_wall = edges // 3, mesh.twins[edges] == WALL
        return np.column_stack([tails, heads, is_wall, mesh.speeds[own], mesh.walkable[own]])

    in_old, in_new = _equal_rows(described(before, old), described(after, new))
    return old[in_old], new[in_new]


def _equal_rows(one: Floats, other: Floats) -> tuple[Ints, Ints]:
    """Pairs off the equal rows of two tables. Returns their indices in each."""
    row = np.dtype((np.void, one.shape[1] * one.itemsize))
    # Adding 0 gives -0 the same bytes as 0.
    first, second = (np.ascontiguousarray(table + 0.0).view(row).ravel() for table in (one, other))
    _, in_one, in_other = np.intersect1d(first, second, return_indices=True)
    return in_one, in_other
