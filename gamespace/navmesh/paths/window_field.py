"""An exact distance field on a floor without slopes.

Each root propagates windows over the floor that a last straight step from it reaches, which for a
corner is the floor that it hides. A point's walk is the shortest among the windows that hold it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, SmallInts, select
from gamespace.jit import FULL, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, norm, within
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.expansion import KNOWN, WINDOW, Eye, count_shown, expand, vertex_shown
from gamespace.navmesh.paths.grouping import grouped
from gamespace.navmesh.paths.roots import Roots
from gamespace.navmesh.paths.vertices import SLACK, Vertices


class _Roots(NamedTuple):
    """The points that a last step can start from, nearest first."""

    points: Points
    triangles: Ints
    mesh_vertices: Ints  # or -1
    right: Points
    left: Points
    walked: Floats  # the cost so far, as a length on the terrain that it stands on
    is_skipped: Bools


class _Windows(NamedTuple):
    """Windows, nearest root first, and the root of each."""

    windows: Records
    roots: SmallInts


class WindowField:
    """The shortest walk to any point, given those to the roots.

    The roots that `skipped` marks get no windows, because the caller knows where they are best.
    """

    def __init__(self, mesh: NavMesh, search: Roots, skipped: Bools | None = None) -> None:
        query, tree, states, roots, behind, origins = search
        self._mesh, graph, vertices = mesh, query.graph, query.vertices
        onward = graph.points[roots] - behind
        inward = graph.inward[roots] * mesh.diagonal
        wall_side = cross(onward, graph.inward[roots])
        shadowed = np.abs(wall_side) > 64 * (SLACK * np.abs(onward) + NEAR * graph.eps)
        onward = onward * (1 - 4j * SLACK * np.sign(wall_side))
        self._roots = _Roots(
            graph.points[roots],
            vertices.triangles[roots],
            vertices.mesh_vertices[roots],
            np.where(wall_side > 0, onward, inward) * shadowed,
            np.where(wall_side > 0, inward, onward) * shadowed,
            tree.cost[states] * mesh.speeds[vertices.triangles[roots]],
            np.zeros(len(roots), np.bool_) if skipped is None else skipped,
        )
        # The last entry answers for the places that no root reaches.
        self._points = np.append(graph.points[roots], 0)
        self._lengths = np.append(tree.length[states], np.inf)
        self._origins = np.append(origins, -1)
        known = _known_walks(mesh, vertices, self._roots, behind)
        # The first sources spread over the floor of later ones. A second pass can prune that.
        for _ in range(2 if len(query.added) > 8 else 1):
            found = with_room(partial(self._propagate, known), 32 * len(mesh) + 256)
        triangles, numbers = found.windows["triangle"], np.arange(len(found.roots), dtype=np.int32)
        self._first, order = grouped([(triangles.copy(), numbers)], len(mesh))
        self._windows = _Windows(found.windows.take(order), found.roots.take(order))

    def _propagate(self, known: Records, room: int) -> _Windows | None:
        """The windows of all roots, or None if they need more `room`. It improves `known`."""
        found = _Windows(np.empty(room, WINDOW), np.empty(room, np.int32))
        count = _propagate(self._mesh.topology, self._roots, known, found)
        return None if count == FULL else select(found, slice(count))

    def lengths(self, places: Places) -> Floats:
        """The length of the walk to each place, or inf."""
        return self.lengths_by(self.roots_of(places.points, places.triangles), places)

    def nearest(self, points: Points, triangles: Ints) -> Ints:
        """Which source is nearest to each point, or -1 if none reaches it."""
        return self._origins[self.roots_of(points, triangles)]

    def roots_of(self, points: Points, triangles: Ints, to_beat: Ints | None = None) -> Ints:
        """The root of the shortest walk to each point, or -1.

        `to_beat` gives each point a root that is known to see it, or -1.
        """
        best = np.full(len(points), -1, np.int64) if to_beat is None else to_beat.copy()
        eps = self._mesh.topology.eps
        _best_roots(self._roots, self._first, self._windows, points, triangles, eps, best)
        return best

    def lengths_by(self, roots: Ints, places: Places) -> Floats:
        """The length of the walk to each place by way of a root of its own. It is inf for -1."""
        step = np.abs(places.points - self._points[roots])
        speeds = np.append(self._mesh.speeds, 1.0)[places.triangles]
        return np.asarray(self._lengths[roots] + step / speeds)

    def roots_and_triangles(self) -> SmallInts:
        """The root and the triangle of each window, as two rows.

        A root that is not skipped is listed with its own triangle, even if it has no window.
        """
        own = np.flatnonzero(~self._roots.is_skipped)
        windows = self._windows.roots, self._windows.windows["triangle"]
        return np.hstack([windows, (own, self._roots.triangles[own])], dtype=np.int32)


def _known_walks(mesh: NavMesh, vertices: Vertices, roots: _Roots, behind: Points) -> Records:
    """The search's walks to the mesh's vertices. `behind` is where each root's last step starts."""
    known, is_corner = np.zeros(len(mesh.points), KNOWN), roots.mesh_vertices >= 0
    known["length"] = np.inf
    known["length"][roots.mesh_vertices[is_corner]] = roots.walked[is_corner]
    known["root"][roots.mesh_vertices[is_corner]] = behind[is_corner]
    is_wound = (vertices.mesh_vertices >= 0) & (vertices.spread == 0)
    known["is_wound"][vertices.mesh_vertices[is_wound]] = True
    return known


@kernel
def _propagate(mesh: Topology, roots: _Roots, known: Records, found: _Windows) -> int:
    """Window propagation: expands from each root in turn. Returns the windows' count, or FULL.

    `known` holds the shortest walk found so far to each mesh vertex, which is never less than the
    true one. So a window that it beats throughout can be dropped.
    """
    count = 0
    for root in range(len(roots.points)):
        if count + 8 > len(found.windows):
            return FULL
        point, walked = roots.points[root], roots.walked[root]
        corner = roots.mesh_vertices[root]
        if roots.is_skipped[root]:
            continue
        if corner >= 0 and known[corner]["length"] + NEAR * mesh.eps < walked:
            continue  # the shortest walk to this corner heads into its wall
        eye = Eye(point, roots.triangles[root], roots.right[root], roots.left[root], np.inf, walked)
        seen = expand(mesh, eye, known, found.windows[count:])
        if seen == FULL:
            return FULL
        for at in range(count, count + seen):
            window = found.windows[at]
            found.roots[at] = root
            for which in range(count_shown(window)):
                vertex = vertex_shown(mesh, window, which)
                length, best = walked + norm(mesh.points[vertex] - point), known[vertex]
                if length < best["length"]:
                    best["length"], best["root"] = length, point
        count += seen
    return count


@kernel
def _best_roots(
    roots: _Roots,
    first: Ints,
    found: _Windows,
    points: Points,
    triangles: Ints,
    eps: float,
    best: Ints,
) -> None:
    """Finds the root of the shortest walk to each point, among the windows of its triangle.

    Those begin at `first[triangle]`. They are in the order of their roots' walks, so the scan ends
    at the first that cannot win. A root that is in `best` already must be beaten.
    """
    for place in range(len(points)):
        point, triangle, least = points[place], triangles[place], np.inf
        if triangle == NOWHERE:
            continue
        if best[place] >= 0:
            least = roots.walked[best[place]] + norm(point - roots.points[best[place]])
        for at in range(first[triangle], first[triangle + 1]):
            root, window = found.roots[at], found.windows[at]
            step, spare = point - roots.points[root], least - roots.walked[root]
            if spare <= 0:
                break  # the later roots are farther still
            is_shorter = dot(step, step) < spare * spare
            if is_shorter & within(step, window["right"], window["left"], NEAR * eps):
                best[place], least = root, roots.walked[root] + norm(step)
