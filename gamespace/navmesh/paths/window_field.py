"""An exact distance field on a floor without slopes.

Each root propagates windows over the floor that a last straight step from it reaches, which for a
corner is the floor that it hides. A point's walk is the shortest among the windows that hold it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points, Records, SmallInts
from gamespace.jit import FULL, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, norm, within
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.expansion import WINDOW, Eye, expand
from gamespace.navmesh.paths.graph_search import WALKED, Tree
from gamespace.navmesh.paths.pathfinder import Query
from gamespace.navmesh.paths.vertices import SLACK


class _Roots(NamedTuple):
    """The points that a last step can start from, nearest first."""

    points: Points
    triangles: Ints
    right: Points
    left: Points
    walked: Floats  # the cost so far, as a length on the terrain that it stands on


class _Windows(NamedTuple):
    """Windows, and for each triangle a chain of those that lie in it, nearest root first."""

    windows: Records
    roots: SmallInts
    next_in_triangle: SmallInts
    in_triangle: Ints


class WindowField:
    """The shortest walk to any point, given a search and the `states` of its roots.

    The roots are in the order of their walks, and `origins` says which source each comes from.
    """

    def __init__(
        self, mesh: NavMesh, query: Query, tree: Tree, states: Ints, origins: Ints
    ) -> None:
        self._mesh, graph, vertices = mesh, query.graph, query.vertices
        roots = states % len(graph.points)
        onward = graph.points[roots] - graph.points[tree.parent[states] % len(graph.points)]
        inward = graph.inward[roots] * mesh.diagonal
        wall_side = cross(onward, graph.inward[roots])
        shadowed = np.abs(wall_side) > 64 * (SLACK * np.abs(onward) + NEAR * graph.eps)
        shadowed &= tree.link[states] == WALKED
        onward = onward * (1 - 4j * SLACK * np.sign(wall_side))
        self._roots = _Roots(
            graph.points[roots],
            vertices.triangles[roots],
            np.where(wall_side > 0, onward, inward) * shadowed,
            np.where(wall_side > 0, inward, onward) * shadowed,
            tree.cost[states] * mesh.speeds[vertices.triangles[roots]],
        )
        # The last entry answers for the places that no root reaches.
        self._points = np.append(graph.points[roots], 0)
        self._lengths = np.append(tree.length[states], np.inf)
        self._origins = np.append(origins, -1)
        # The first sources spread over the floor of later ones. A second pass can prune that.
        known = np.full(len(mesh.points), np.inf)
        for _ in range(2 if len(query.added) > 8 else 1):
            self._windows = with_room(partial(self._propagate, known), 32 * len(mesh) + 256)

    def _propagate(self, known: Floats, room: int) -> _Windows | None:
        mesh = self._mesh
        found = _Windows(
            np.empty(room, WINDOW),
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.full(len(mesh), -1, np.int64),
        )
        return None if _propagate(mesh.topology, self._roots, known, found) == FULL else found

    def lengths(self, places: Places) -> Floats:
        """The length of the walk to each place, or inf."""
        roots = self._roots_of(places.points, places.triangles)
        step = np.abs(places.points - self._points[roots])
        speeds = np.append(self._mesh.speeds, 1.0)[places.triangles]
        return np.asarray(self._lengths[roots] + step / speeds)

    def nearest(self, points: Points, triangles: Ints) -> Ints:
        """Which source is nearest to each point, or -1 if none reaches it."""
        return self._origins[self._roots_of(points, triangles)]

    def _roots_of(self, points: Points, triangles: Ints) -> Ints:
        """The root of the shortest walk to each point, or -1."""
        best = np.empty(len(points), np.int64)
        _best_roots(self._roots, self._windows, points, triangles, self._mesh.topology.eps, best)
        return best


@kernel
def _propagate(mesh: Topology, roots: _Roots, known: Floats, found: _Windows) -> int:
    """Window propagation: expands from each root in turn. Returns the windows' count, or FULL.

    `known` holds the shortest walk found so far to each mesh vertex, which is never less than the
    true one. So a window that it beats throughout can be dropped.
    """
    count = 0
    for root in range(len(roots.points)):
        if count + 8 > len(found.windows):
            return FULL
        point, walked = roots.points[root], roots.walked[root]
        eye = Eye(point, roots.triangles[root], roots.right[root], roots.left[root], np.inf, walked)
        seen = expand(mesh, eye, known, found.windows[count:])
        if seen == FULL:
            return FULL
        for at in range(count, count + seen):
            window = found.windows[at]
            triangle = window["triangle"]
            found.roots[at] = root
            # The ends of the edge that a window comes in by were in the window before it.
            edge = following(max(window["entry"], 3 * triangle))
            for _ in range(3 if window["entry"] < 0 else 1):
                edge = following(edge)
                vertex = mesh.tails[edge]
                step = mesh.points[vertex] - point
                if within(step, window["right"], window["left"], mesh.eps):
                    known[vertex] = min(known[vertex], walked + norm(step))
        count += seen
    for at in range(count - 1, -1, -1):
        triangle = found.windows[at]["triangle"]
        found.next_in_triangle[at], found.in_triangle[triangle] = found.in_triangle[triangle], at
    return count


@kernel
def _best_roots(
    roots: _Roots, found: _Windows, points: Points, triangles: Ints, eps: float, best: Ints
) -> None:
    """Finds the root of the shortest walk to each point, among the windows of its triangle.

    They are in the order of their roots' walks, so the scan ends at the first that cannot win.
    """
    for place in range(len(points)):
        point, nearest, least = points[place], -1, np.inf
        at = -1 if triangles[place] == NOWHERE else found.in_triangle[triangles[place]]
        while at >= 0:
            root = found.roots[at]
            step, spare = point - roots.points[root], least - roots.walked[root]
            if spare <= 0:
                break  # the later roots are farther still
            if dot(step, step) < spare * spare:
                window = found.windows[at]
                if within(step, window["right"], window["left"], NEAR * eps):
                    nearest, least = root, roots.walked[root] + norm(step)
            at = found.next_in_triangle[at]
        best[place] = nearest
