"""The visibility graph of a floor with slopes, whose edges are geodesics."""

from __future__ import annotations

from copy import copy
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, owners, smallest_of_each
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.geodesics import bends, geodesics
from gamespace.navmesh.paths.graph_search import Edges
from gamespace.navmesh.paths.keep_out import KeepOut
from gamespace.navmesh.paths.unfolding import surface_of
from gamespace.navmesh.paths.vertices import Vertices, corners

_TINY = 1e-300  # keeps a length of 0 in a sparse matrix


class GeodesicGraph:
    """The graph whose vertices are a surface's corners and relays, and then the `ends` of links.

    It stands in for `VisibilityGraph`, and its `corner_count` includes the relays. No edge joins
    two ends unless `is_source` marks one.
    """

    def __init__(self, mesh: NavMesh, ends: Places, is_source: Bools) -> None:
        self.mesh, self.surface = mesh, surface_of(mesh)
        relays = np.flatnonzero(self.surface.is_relay)
        in_the_open = Vertices.free(mesh.at_vertices(relays))._replace(mesh_vertices=relays)
        turns = corners(mesh, self.surface.is_corner).then(in_the_open)
        self.vertices, self.corner_count = turns.then(Vertices.free(ends)), len(turns.points)
        self._is_source = np.append(np.ones(self.corner_count, np.bool_), is_source)
        self._keep_out: KeepOut | None = None

    @cached_property
    def edges(self) -> Edges:
        """The edges between the graph's own vertices, in both directions.

        An edge is kept only if each end sees the other. If one does not, it has a relay to go by.
        """
        from scipy.sparse import csr_array

        count = len(self.vertices.points)
        seen = geodesics(self.mesh, self.surface, self.vertices, range(count), self._is_source)
        np.add(seen.cost, _TINY, out=seen.cost)
        first = seen.first.astype(np.int32)  # or scipy would widen the heads to match
        table = csr_array((seen.cost, seen.to, first), shape=(count, count))
        table = table.minimum(table.T)
        table.data -= _TINY
        to = table.indices.astype(np.int32, copy=False)
        return Edges(table.indptr.astype(np.int64), to, table.data, table.data)

    @property
    def is_relay(self) -> Bools:
        """Which of the vertices are relays."""
        return np.asarray(np.append(self.surface.is_relay, False)[self.vertices.mesh_vertices])

    @property
    def is_fanned(self) -> Bools:
        """No corner's edges are sorted by angle."""
        return np.zeros(self.corner_count, np.bool_)

    def avoiding(self, keep_out: KeepOut) -> GeodesicGraph:
        """This graph without the edges that enter some circles, and with corners round them.

        The new corners come first among its vertices.
        """
        own, rim, avoiding = self.edges, keep_out.corners(self.mesh), copy(self)
        count = len(rim.points)
        avoiding.vertices, avoiding.corner_count = (
            rim.then(self.vertices),
            count + self.corner_count,
        )
        avoiding._is_source = np.append(np.ones(count, np.bool_), self._is_source)
        avoiding._keep_out = keep_out
        tails, heads = owners(own.first) + count, own.to.astype(np.int64) + count
        once = tails < heads
        new = avoiding._seen_from(avoiding.vertices, range(count), avoiding._is_source)
        tails, heads = np.append(new[0], tails[once]), np.append(new[1], heads[once])
        costs = np.append(new[2], own.cost[once])
        avoiding.edges = avoiding._both_ways(avoiding.vertices, tails, heads, costs)
        return avoiding

    def joining(self, vertices: Vertices, first_goal: int) -> Edges:
        """The edges that some more vertices bring: see `VisibilityGraph.joining`."""
        added = range(len(self.vertices.points), len(vertices.points))
        is_source = np.arange(len(vertices.points)) < first_goal
        return self._both_ways(vertices, *self._seen_from(vertices, added, is_source))

    def bends(
        self, vertices: Vertices, tails: Ints, heads: Ints, costs: Floats
    ) -> tuple[Places, Ints]:
        """The places where some edges cross creases, in order, and the edge of each."""
        return bends(self.mesh, self.surface, vertices, tails, heads, costs)

    def _seen_from(
        self, vertices: Vertices, eyes: range, is_source: Bools
    ) -> tuple[Ints, Ints, Floats]:
        """The ends and cost of the geodesics that some vertices see, once for each pair."""
        seen = geodesics(self.mesh, self.surface, vertices, eyes, is_source)
        tails, heads = owners(seen.first) + eyes.start, seen.to.astype(np.int64)
        pairs = np.minimum(tails, heads) * len(vertices.points) + np.maximum(tails, heads)
        once = smallest_of_each(pairs, seen.cost)
        return tails[once], heads[once], seen.cost[once]

    def _both_ways(self, vertices: Vertices, tails: Ints, heads: Ints, costs: Floats) -> Edges:
        """An edge each way for those geodesics that may be walked."""
        if self._keep_out is not None:
            keep = self._stays_out(self._keep_out, vertices, tails, heads, costs)
            tails, heads, costs = tails[keep], heads[keep], costs[keep]
        costs = np.append(costs, costs)
        return Edges.of(np.append(tails, heads), np.append(heads, tails), costs, costs)

    def _stays_out(
        self, keep_out: KeepOut, vertices: Vertices, tails: Ints, heads: Ints, costs: Floats
    ) -> Bools:
        """Which geodesics stay outside the circles, piece by piece."""
        spans = np.abs(vertices.points[heads] - vertices.points[tails])
        lengths = costs * self.mesh.speeds[vertices.triangles[tails]]
        # In plan view a geodesic lies within the ellipse that its length draws round its ends.
        sways = np.sqrt((lengths**2 - spans**2).clip(min=0)) / 2
        keep = keep_out.misses(vertices.points, tails, heads, sways)
        # The sides of a circle's polygon touch it, and must stay open however they sway.
        is_short = spans <= keep_out.longest_side
        short = np.flatnonzero(~keep & is_short)
        keep[short] = keep_out.allows(vertices, tails[short], heads[short])

        near = np.flatnonzero(~keep & ~is_short)
        between, edges = self.bends(vertices, tails[near], heads[near], costs[near])
        places = Places.join([vertices.places[tails[near]], between, vertices.places[heads[near]]])
        edges = np.concatenate([np.arange(len(near)), edges, np.arange(len(near))])
        order = np.argsort(edges, kind="stable")
        pieces = np.flatnonzero(np.diff(edges[order]) == 0)
        is_clear = keep_out.allows(Vertices.free(places), order[pieces], order[pieces + 1])
        keep[near] = np.bincount(edges[order[pieces]], ~is_clear, len(near)) == 0
        return keep
