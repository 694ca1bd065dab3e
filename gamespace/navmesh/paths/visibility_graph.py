"""The visibility graph of a floor without slopes: the straight walks that make up shortest ones."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, SmallInts, owners, starts
from gamespace.cores import in_parallel
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.graph_search import NO_EDGES, Edges
from gamespace.navmesh.paths.keep_out import KeepOut
from gamespace.navmesh.paths.links import LinkKind, Links
from gamespace.navmesh.paths.vertices import Vertices, straight_pairs, straight_walks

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
        pairs = straight_pairs(self.mesh, self.vertices.only(is_source), self.vertices)
        if not is_source.all():
            pairs[0] = np.flatnonzero(is_source)[pairs[0]]
            pairs = _merged(pairs, pairs[::-1, ~is_source[pairs[1]]])
        return self._fanned(pairs)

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
        own = _merged(own, np.hstack([new, new[::-1, new[1] >= count]]))
        avoiding.edges = avoiding._fanned(own)
        return avoiding

    def joining(self, places: Places, goals: Places | None) -> tuple[Vertices, Edges]:
        """The vertices with `places` and then `goals` added, and the edges that those bring.

        No walk starts from a goal, so goals are not joined to each other.
        """
        first_added = len(self.vertices.points)
        added = places if goals is None else Places.join([places, goals])
        vertices = self.vertices.then(Vertices.free(added))
        eyes, seen = straight_walks(self.mesh, Vertices.free(places), vertices)
        if goals is not None:
            more_eyes, more_seen = straight_walks(self.mesh, Vertices.free(goals), self.vertices)
            eyes, seen = np.append(eyes, more_eyes + len(places)), np.append(seen, more_seen)
        tails, heads, cost = self._measured(vertices, eyes + first_added, seen)
        back = heads < first_added
        cost = np.append(cost, cost[back])
        return vertices, Edges.of(
            np.append(tails, heads[back]), np.append(heads, tails[back]), cost, cost
        )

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

    def _fanned(self, pairs: SmallInts) -> Edges:
        """Makes edges of a sorted row of tails and a row of heads, sorted by angle at each tail."""
        points, inward = self.vertices.points, self.vertices.inward

        def part(some: slice) -> tuple[Ints, Ints, Floats]:
            tails, heads = pairs[:, some].astype(np.int64)
            angles = np.angle((points[tails] - points[heads]) * inward[tails].conj())
            order = np.argsort(angles + 8 * (tails - tails[:1]))
            return self._measured(self.vertices, tails[order], heads[order])

        # An open field has millions, so only a part is worked on at once.
        size = pairs.shape[1]
        counts, to, cost = np.zeros(len(points), np.int64), np.empty(size, np.int32), np.empty(size)
        count = 0
        cuts = [0, *np.searchsorted(pairs[0], pairs[0, _PART::_PART]), size]
        for tails, *columns in in_parallel(part, (slice(*ends) for ends in pairwise(cuts))):
            counts += np.bincount(tails, minlength=len(points))
            filled, count = slice(count, count + len(tails)), count + len(tails)
            to[filled], cost[filled] = columns
        return Edges(np.append(0, counts.cumsum()), to[:count], cost[:count], cost[:count])

    def _measured(self, vertices: Vertices, tails: Ints, heads: Ints) -> tuple[Ints, Ints, Floats]:
        """The tails, heads and costs of those pairs that may be walked."""
        keep = tails != heads
        if self._keep_out is not None:
            keep &= self._keep_out.allows(vertices, tails, heads)
        tails, heads = tails[keep], heads[keep]
        slowness = 1 / self.mesh.speeds[vertices.triangles[tails]]
        cost = np.abs(vertices.points[heads] - vertices.points[tails]) * slowness
        return tails, heads, cost


def _merged(pairs: SmallInts, more: SmallInts) -> SmallInts:
    """Rows of tails and heads that are sorted by tail, with more put in."""
    more = more[:, np.argsort(more[0], kind="stable")]
    return np.insert(pairs, np.searchsorted(pairs[0], more[0]), more, axis=1)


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
