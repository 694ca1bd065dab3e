"""The visibility graph of a floor without slopes: the straight walks that make up shortest ones."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats, Points, SmallInts, owners, select, starts
from gamespace.cores import in_parallel
from gamespace.jit import kernel
from gamespace.navmesh.mesh.geometry import norm
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.graph_search import NO_EDGES, Edges
from gamespace.navmesh.paths.grouping import grouped
from gamespace.navmesh.paths.keep_out import KeepOut
from gamespace.navmesh.paths.links import LinkKind, Links
from gamespace.navmesh.paths.vertices import Vertices, bearing, straight_pairs

_PART = 100_000  # edges


class VisibilityGraph:
    """The graph whose vertices are a mesh's corners, and then the `ends` of links.

    Edges are searched for from the corners, and from the ends that `is_source` marks. So no edge
    joins two unmarked ends.
    """

    def __init__(self, mesh: NavMesh, corners: Vertices, ends: Places, is_source: Bools) -> None:
        self.mesh, self._corners, self._ends, self._is_source = mesh, corners, ends, is_source
        self.vertices, self.corner_count = corners.then(Vertices.free(ends)), len(corners.points)
        self._keep_out: KeepOut | None = None

    @cached_property
    def edges(self) -> Edges:
        """The edges between the graph's own vertices, in both directions."""
        is_source = np.append(np.ones(self.corner_count, np.bool_), self._is_source)
        if is_source.all():
            pairs = straight_pairs(self.mesh, self.vertices)
            return self._edges(self.vertices, [pairs, pairs[::-1]], fanned=True)
        pairs = straight_pairs(self.mesh, self.vertices.only(is_source), self.vertices)
        pairs[0] = np.flatnonzero(is_source)[pairs[0]]
        return self._edges(self.vertices, [pairs, pairs[::-1, ~is_source[pairs[1]]]], fanned=True)

    def avoiding(self, keep_out: KeepOut) -> VisibilityGraph:
        """This graph without the edges that enter some circles, and with corners round them.

        The new corners come first among its vertices.
        """
        bends = keep_out.corners(self.mesh)
        count = len(bends.points)
        avoiding = VisibilityGraph(
            self.mesh, bends.then(self._corners), self._ends, self._is_source
        )
        avoiding._keep_out = keep_out
        own = np.array([owners(self.edges.first), self.edges.to], np.int32)
        own += count
        new = straight_pairs(self.mesh, bends, avoiding.vertices)
        parts = [own, new, new[::-1, new[1] >= count]]
        avoiding.edges = avoiding._edges(avoiding.vertices, parts, fanned=True)
        return avoiding

    def joining(self, vertices: Vertices, first_goal: int) -> Edges:
        """The edges that some more vertices bring, which follow the graph's own in `vertices`.

        No walk starts from those from `first_goal` on, so no edge leaves them.
        """
        first_added, parts = len(self.vertices.points), []
        if first_added < first_goal:
            sources = select(vertices, slice(first_added, first_goal))
            pairs = straight_pairs(self.mesh, sources, vertices)
            pairs[0] += first_added
            parts += [pairs, pairs[::-1, pairs[1] < first_added]]
        if first_goal < len(vertices.points):
            goals = select(vertices, slice(first_goal, None))
            pairs = straight_pairs(self.mesh, goals, self.vertices)
            pairs[0] += first_goal
            parts.append(pairs[::-1])
        return self._edges(vertices, parts, fanned=False)

    @cached_property
    def is_fanned(self) -> Bools:
        """Which corners have their edges reliably sorted by angle, fit for a binary search.

        The order cannot be trusted if the corner's wall is a slit, or one of its edges is tiny.
        """
        vertices, edges = self.vertices, self.edges
        is_fanned = (vertices.spread > 0.01) & (vertices.inward != 0)
        tiny = 1e7 * self.mesh.topology.eps
        short = np.flatnonzero(edges.cost < 2 * tiny / self.mesh.speeds.min(initial=1))
        tails = np.searchsorted(edges.first, short, side="right") - 1
        is_fanned[
            tails[np.abs(vertices.points[edges.to[short]] - vertices.points[tails]) < tiny]
        ] = False
        return np.asarray(is_fanned[: self.corner_count])

    def _edges(self, vertices: Vertices, parts: list[SmallInts], *, fanned: bool) -> Edges:
        """Makes edges of those pairs that may be walked. Each part is tails above heads.

        If `fanned`, each corner's edges are sorted by angle.
        """
        count = len(vertices.points)
        first, heads = grouped([self._walkable(vertices, *pairs) for pairs in parts], count)
        cost = np.empty(len(heads))
        edges = Edges(first, heads, cost, cost)
        inward = vertices.inward * fanned
        speeds = np.append(self.mesh.speeds, 1)[vertices.triangles]

        def finish(ends: tuple[int, int]) -> None:
            _fan_and_measure(vertices.points, inward, speeds, edges, *ends)

        cuts = np.searchsorted(first, range(_PART, len(cost), _PART)).tolist()
        list(in_parallel(finish, pairwise([0, *cuts, count])))
        return edges

    def _walkable(
        self, vertices: Vertices, tails: SmallInts, heads: SmallInts
    ) -> tuple[SmallInts, SmallInts]:
        """The pairs of different vertices between which a walk may go."""
        keep = tails != heads
        if self._keep_out is not None:
            for some in (slice(at, at + _PART) for at in range(0, len(keep), _PART)):
                ends = tails[some].astype(np.int64), heads[some].astype(np.int64)
                keep[some] &= self._keep_out.allows(vertices, *ends)
        return (tails, heads) if keep.all() else (tails[keep], heads[keep])


@kernel
def _fan_and_measure(
    points: Points, inward: Points, speeds: Floats, edges: Edges, first: int, last: int
) -> None:
    """Sorts the edges of some vertices by bearing, where they have a wall, and fills in costs."""
    heads, costs = edges.to, edges.cost
    for vertex in range(first, last):
        begin, end, point = edges.first[vertex], edges.first[vertex + 1], points[vertex]
        if inward[vertex] != 0:
            for edge in range(begin, end):
                costs[edge] = bearing(points[heads[edge]] - point, inward[vertex])
            order, unsorted = np.argsort(costs[begin:end]), heads[begin:end].copy()
            for at in range(end - begin):
                heads[begin + at] = unsorted[order[at]]
        for edge in range(begin, end):
            costs[edge] = norm(points[heads[edge]] - point) / speeds[vertex]


def link_edges(links: Links, first_vertex: int) -> tuple[Links, Edges]:
    """Sorts links by their tails, hops last, and returns them and the same as a graph's edges.

    `first_vertex` is the graph's number for the first of the links' ends.
    """
    if not len(links):
        return links, NO_EDGES
    links = links.only(np.argsort(2 * links.tails + (links.kinds == LinkKind.HOP), kind="stable"))
    first = starts(links.tails + first_vertex, first_vertex + len(links.ends))
    heads = (links.heads + first_vertex).astype(np.int32)
    return links, Edges(first, heads, links.lengths, links.lengths)
