"""The exact walk from the nearest of some sources to every point of the floor.

Each source, link exit and corner lights the floor that walks reach from it in one last straight
step: for a corner, that is its shadow. A point's walk is the best among the windows that light it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points, Records, SmallInts
from gamespace.jit import FULL, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, norm, within
from gamespace.navmesh.mesh.navmesh import NOWHERE, Places, Topology
from gamespace.navmesh.mesh.tracing import surface_lengths
from gamespace.navmesh.paths.expansion import WINDOW, Eye, expand
from gamespace.navmesh.paths.graph_search import WALKED, search
from gamespace.navmesh.paths.patches import Patches
from gamespace.navmesh.paths.pathfinder import Pathfinder
from gamespace.navmesh.paths.vertices import SLACK


class _Roots(NamedTuple):
    """The points that a last step can start from, nearest first."""

    points: Points
    triangles: Ints
    right: Points
    left: Points
    walked: Floats  # the cost so far, as a length on the ground that it stands on


class _Windows(NamedTuple):
    """Windows, and for each triangle a chain of those that lie in it, nearest root first."""

    windows: Records
    roots: SmallInts
    next_in_triangle: SmallInts
    in_triangle: Ints


class DistanceField:
    """Walks from `sources`, or to them if `backward`."""

    def __init__(
        self,
        pathfinder: Pathfinder,
        sources: Places,
        *,
        head_starts: Floats | None = None,
        backward: bool = False,
    ) -> None:
        self._mesh = mesh = pathfinder.split_mesh
        query = pathfinder.query(sources, backward=backward)
        graph, vertices = query.graph, query.vertices
        tree = search(graph, query.added, head_starts=head_starts)
        every = np.arange(len(graph.points))
        states = tree.best_states(graph, every)
        turns = (tree.link[states] != WALKED) | (every < graph.corner_count)
        states = states[turns & (tree.cost[states] < np.inf) & (vertices.triangles != NOWHERE)]
        states = states[np.argsort(tree.rank[states])]
        roots = states % len(every)

        onward = graph.points[roots] - graph.points[tree.parent[states] % len(every)]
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
        # The last entry answers for the places that no root lights.
        nowhere = Places(np.zeros(1, np.complex128), np.zeros(1), np.full(1, NOWHERE, np.int64))
        self._places = Places.join([vertices.places[roots], nowhere])
        self._lengths = np.append(tree.length[states], np.inf)
        self._origins = np.append(tree.origin[states], -1)
        self._over: dict[Patches, Floats] = {}
        # The first sources light the floor of later ones. A second pass knows better.
        known = np.full(len(mesh.points), np.inf)
        for _ in range(2 if len(sources) > 8 else 1):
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
        """The walk to each place, or inf."""
        roots = self._roots_of(places.points, places.triangles)
        step = surface_lengths(self._mesh, self._places[roots], places)
        speeds = np.append(self._mesh.speeds, 1.0)[places.triangles]
        return np.asarray(self._lengths[roots] + step / speeds)

    def over(self, patches: Patches) -> Floats:
        """The walk to each patch. It is kept, so do not change it."""
        if patches not in self._over:
            self._over[patches] = self.lengths(patches.places)
        return self._over[patches]

    def nearest(self, points: Points, triangles: Ints) -> Ints:
        """Which source is nearest to each point, or -1 if none reaches it."""
        return self._origins[self._roots_of(points, triangles)]

    def _roots_of(self, points: Points, triangles: Ints) -> Ints:
        best = np.empty(len(points), np.int64)
        _best_roots(self._roots, self._windows, points, triangles, self._mesh.topology.eps, best)
        return best


@kernel
def _propagate(mesh: Topology, roots: _Roots, known: Floats, found: _Windows) -> int:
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
