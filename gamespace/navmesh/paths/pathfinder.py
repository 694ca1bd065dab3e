"""Shortest walks along the surface of a navmesh.

A shortest walk is straight except where it wraps a corner, so it is a way through the graph of
corners that see each other. Only lines that graze the corners at both ends can be part of one.
On slopes, straight means along a geodesic, and the graph also has relays: see `unfolding`.
"""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.cores import in_parallel
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places, Sides
from gamespace.navmesh.mesh.tracing import places_along, trace
from gamespace.navmesh.paths.dead_ends import DeadEnds
from gamespace.navmesh.paths.enter_costs import with_enter_costs
from gamespace.navmesh.paths.geodesic_graph import GeodesicGraph
from gamespace.navmesh.paths.graph_search import START, WALKED, Edges, Graph, Tree, search
from gamespace.navmesh.paths.keep_out import KeepOut
from gamespace.navmesh.paths.links import NO_LINKS, LinkKind, Links
from gamespace.navmesh.paths.refraction import seams, straightened
from gamespace.navmesh.paths.table import lengths
from gamespace.navmesh.paths.unfolding import has_slopes
from gamespace.navmesh.paths.vertices import Vertices, corners
from gamespace.navmesh.paths.visibility_graph import VisibilityGraph, link_edges

_MANY = 40  # sources, from which on it pays to find the dead ends


@dataclass(frozen=True)
class Walk:
    """Places joined by straight steps, across the floor or along a link."""

    places: Places
    linked: Bools  # for each step, whether it is along a link
    length: float  # in map units at full speed

    def draped(self, mesh: NavMesh) -> Walk:
        """The same walk with a place at every edge that it crosses, so that it follows slopes."""
        steps = np.flatnonzero(~self.linked)
        if mesh.is_level or not len(steps):
            return self
        ends = self.places[steps], self.places[steps + 1]
        pieces = trace(mesh, *ends)
        crossings = places_along(mesh, *ends, pieces, pieces.begin)
        order = np.argsort(
            np.append(np.arange(len(self.places)), steps[pieces.lines]), kind="stable"
        )
        linked = np.concatenate([self.linked, np.zeros(len(crossings) + 1, np.bool_)])
        return Walk(Places.join([self.places, crossings])[order], linked[order][:-1], self.length)

    def tidied(self, noise: float) -> Walk:
        """The same walk without steps shorter than `noise`, or points where it goes straight on."""
        moves = np.linalg.norm(np.diff(self.places.positions, axis=0), axis=1) > noise
        places, linked = self.places[np.append(True, moves)], self.linked[moves]
        if len(places) < 3:
            return Walk(places, linked, self.length)
        steps = np.diff(places.positions, axis=0)
        steps /= np.linalg.norm(steps, axis=1, keepdims=True)
        bends = (np.linalg.norm(np.diff(steps, axis=0), axis=1) > 1e-9) | linked[:-1] | linked[1:]
        return Walk(places[np.r_[True, bends, True]], linked[np.append(True, bends)], self.length)


@dataclass(frozen=True)
class Query:
    """A pathfinder's graph with some places added as vertices, ready to be searched."""

    graph: Graph
    vertices: Vertices
    added: Ints  # the vertex of each place
    links: Links  # in the graph's order
    slopes: GeodesicGraph | None  # what the graph was made from, if the floor has slopes

    def walk(self, tree: Tree, vertex: int) -> Walk | None:
        """The best walk that a search found to a vertex."""
        state = int(tree.best_states(self.graph, np.array([vertex]))[0])
        if tree.cost[state] == np.inf:
            return None
        states = np.array(tree.states_to(state))
        return self.walk_through(
            states % len(self.graph.points), tree.link[states[1:]] >= 0, tree.length[states]
        )

    def walk_through(self, vertices: Ints, linked: Bools, lengths: Floats) -> Walk:
        """The walk along some edges of the graph, given its length as far as each vertex."""
        places, after = self.course(vertices, ~linked, np.diff(lengths))
        return Walk(places, linked[after[:-1]], float(lengths[-1]))

    def course(self, vertices: Ints, on_foot: Bools, lengths: Floats) -> tuple[Places, Ints]:
        """The places of some vertices, and between them those where the steps `on_foot` bend.

        A geodesic bends in plan view where it crosses a crease. `lengths` are the steps'. Also
        returns, for each place, the index in `vertices` of the last one up to it.
        """
        places, after = self.vertices.places[vertices], np.arange(len(vertices))
        if self.slopes is None:
            return places, after
        steps = np.flatnonzero(on_foot)
        ends = vertices[steps], vertices[steps + 1]
        bends, step = self.slopes.bends(self.vertices, *ends, lengths[steps])
        after = np.append(after, steps[step])
        order = np.argsort(after, kind="stable")
        return Places.join([places, bends])[order], after[order]


class Pathfinder:
    """Finds the shortest walks of one agent, across a navmesh and along links.

    `mesh` is the navmesh as given. `split_mesh` has the same triangles with a wall along each
    border between terrains, so that every straight step on it has one speed. `given_links` are the
    caller's, and `links` also has the seams that lead through those walls.

    On an L-shaped floor, the walk between the arms is two steps of 5 round the inner corner:

    >>> from gamespace.navmesh import locate
    >>> points = np.array([0, 8, 8 + 4j, 4 + 4j, 4 + 8j, 8j])
    >>> triangles = np.array([[0, 1, 3], [1, 2, 3], [0, 3, 5], [3, 4, 5]])
    >>> mesh = NavMesh(points, np.zeros(6), triangles)
    >>> places = locate(mesh, np.array([8 + 1j, 1 + 8j, 1 + 1j]), np.zeros(3))
    >>> Pathfinder(mesh).distances(places).tolist()
    [[0.0, 10.0, 7.0], [10.0, 0.0, 7.0], [7.0, 7.0, 0.0]]
    >>> Pathfinder(mesh).walk(places[0], places[1]).places.points.tolist()
    [(8+1j), (4+4j), (1+8j)]
    """

    def __init__(
        self,
        mesh: NavMesh,
        links: Links = NO_LINKS,
        hops: int = 0,
        on_foot: Pathfinder | None = None,
    ) -> None:
        """A walk may use up to `hops` links of the kind HOP.

        `on_foot` is the same pathfinder without its hops, if the caller has that already.
        """
        self.mesh, self.given_links = mesh, links.usable()
        self.split_mesh, self.links = mesh.apart(mesh.terrains), self.given_links
        self._seams = seams(mesh) if mesh.borders(mesh.terrains).any() else None
        if self._seams is not None:
            self.links = Links.join([with_enter_costs(mesh, self._seams.links), self.given_links])
        self.hops = hops if (self.links.kinds == LinkKind.HOP).any() else 0
        self._with_fewer = {0: on_foot} if on_foot else {}
        # With one use no walk goes from hop to hop, and that is most of the straight walks.
        chained = self.links if self.hops > 1 else self.links.only(self.links.kinds != LinkKind.HOP)
        is_source = np.zeros(len(self.links.ends), np.bool_)
        is_source[chained.tails] = is_source[chained.heads] = True
        split, ends = self.split_mesh, self.links.ends
        self._visibility = (
            GeodesicGraph(split, ends, is_source)
            if has_slopes(mesh)
            else VisibilityGraph(split, corners(split), ends, is_source)
        )

    @property
    def is_exact(self) -> bool:
        """Whether walks are the shortest to within rounding: none refracts or makes a detour."""
        slopes = self._slopes
        return self._seams is None and (slopes is None or not slopes.surface.limits.detour)

    @property
    def _slopes(self) -> GeodesicGraph | None:
        return self._visibility if isinstance(self._visibility, GeodesicGraph) else None

    @property
    def has_slopes(self) -> bool:
        """Whether its straight steps are geodesics, which may bend in plan view."""
        return self._slopes is not None

    @property
    def has_terrain_borders(self) -> bool:
        """Whether the speed or the enter cost changes across some edge, so that walks refract."""
        return self._seams is not None

    @property
    def vertices(self) -> Vertices:
        """The visibility graph's vertices: the corners, and then the ends of the links."""
        return self._visibility.vertices

    @property
    def corner_count(self) -> int:
        """How many of the vertices are corners, or relays on slopes."""
        return self._visibility.corner_count

    def avoiding(self, keep_out: KeepOut) -> Pathfinder:
        """A pathfinder like this one, whose walks stay outside some circles."""
        avoiding = Pathfinder(self.mesh, self.given_links, self.hops)
        avoiding._visibility = self._visibility.avoiding(keep_out)
        return avoiding

    def with_hops(self, hops: int | None) -> Pathfinder:
        """A pathfinder like this one that uses at most `hops` hops. None sets no new limit."""
        if hops is None or hops >= self.hops:
            return self
        fewer = copy(self)
        fewer.hops = hops
        return self._with_fewer.setdefault(hops, fewer)

    def distances(
        self,
        sources: Places,
        targets: Places | None = None,
        *,
        rough: bool = False,
        limit: float = np.inf,
    ) -> Floats:
        """The length of the shortest walk from each source to each target, or inf.

        The targets are the sources unless given. If `rough`, walks cross a border between terrains
        only at its seams, which is quicker and a little too long. A walk longer than `limit` may be
        given as inf, which saves time.
        """
        if sources.sides or (targets is not None and targets.sides):
            starts, ends = sources.every_side, (sources if targets is None else targets).every_side
            goals = None if targets is None else ends.places
            table = self.distances(starts.places, goals, rough=rough, limit=limit)
            return starts.least(ends.least(table).T).T
        query = self.query(sources, goals=targets)
        graph = query.graph
        begin = query.added[: len(sources)]
        end = begin if targets is None else query.added[len(begin) :]
        if len(sources) >= _MANY and self._seams is None and self._slopes is None and not self.hops:
            core, sweep = self._dead_ends.split(graph, len(self.vertices.points))
            table = lengths(core, begin, end, sweep, float(limit))
        elif self._seams is None or rough:
            table = lengths(graph, begin, end, limit=float(limit))
        else:

            def row(vertex: int) -> Floats:
                return self._refracted(query, search(graph, np.array([vertex])), end)[2]

            table = np.array(list(in_parallel(row, begin))).reshape(len(begin), len(end))
        table[~sources.found] = np.inf
        return table

    def walk(self, source: Places, target: Places, among: Bools | None = None) -> Walk | None:
        """The shortest walk from one place to another, or None if there is none.

        If `among` is given, the walk bends only at the `vertices` that it marks.
        """
        if source.sides or target.sides:
            return self._walk_between_sides(source.every_side, target.every_side)
        query = self.query(Places.join([source, target]))
        start, goal = query.added
        barred = None if among is None else np.append(~among, [False, False])
        rest = np.abs(query.graph.points - query.graph.points[goal]) * self._least_cost
        tree = search(query.graph, np.array([start]), barred=barred, goal=int(goal), estimate=rest)
        if self._seams is None:
            return query.walk(tree, goal)
        places, linked, (length,) = self._refracted(query, tree, query.added[1:])
        return Walk(places, linked[:-1], float(length)) if length < np.inf else None

    def _walk_between_sides(self, starts: Sides, ends: Sides) -> Walk | None:
        """The shortest walk from any of one place's sides to any of another's."""
        penalties = starts.penalties[:, None] + ends.penalties
        table = self.distances(starts.places, ends.places) + penalties
        start, end = np.argwhere(table <= table.min() * (1 + 1e-9))[0]
        walk = self.walk(starts.places[start], ends.places[end])
        return walk and replace(walk, length=walk.length + float(penalties[start, end]))

    def _refracted(self, query: Query, tree: Tree, goals: Ints) -> tuple[Places, Bools, Floats]:
        """The walks to some vertices, with their crossings of terrain borders slid into place.

        Returns the places of all the walks one after another, whether a link leads on from each
        place, and each walk's length.
        """
        assert self._seams is not None
        last = tree.best_states(query.graph, goals)
        is_start = (tree.link == START) | (tree.cost == np.inf)
        chains = [last]
        while (chains[-1] >= 0).any():
            ends = (chains[-1] < 0) | is_start[chains[-1]]
            chains.append(np.where(ends, -1, tree.parent[chains[-1]]))
        table = np.array(chains[::-1]).T
        walks, states = np.nonzero(table >= 0)[0], table[table >= 0]
        vertices = states % len(query.graph.points)
        link = np.append(tree.link[states[1:]], START)
        crosses = (link >= 0) & (query.links.kinds[link.clip(min=0)] == LinkKind.SEAM)
        crosses[:-1] &= np.diff(walks) == 0
        # Only a step across the floor may be redrawn, so a crossing next to a link stays put.
        arrives = np.append(False, link[:-1] == WALKED) & np.append(link[1:] == WALKED, False)
        ends = np.where(crosses & arrives, vertices - self.corner_count, -1)
        on_foot = (link[:-1] == WALKED) & (np.diff(walks) == 0)
        so_far = np.where(tree.cost[states] < np.inf, tree.length[states], 0.0)
        places, after = query.course(vertices, on_foot, np.diff(so_far))
        places, saved = straightened(
            self.mesh, self.split_mesh, self._seams, places, ends[after], walks[after]
        )
        found = np.where(tree.cost[last] < np.inf, tree.length[last] - saved, np.inf)
        return places, link[after] >= 0, found

    @cached_property
    def _least_cost(self) -> float:
        """A lower bound on the cost of moving one unit in plan view, for A*'s estimate."""
        links = self.links
        spans = np.abs(links.ends.points[links.heads] - links.ends.points[links.tails])
        by_link = links.lengths[spans > 0] / spans[spans > 0]
        return 0.999 * float(by_link.min(initial=1 / self.split_mesh.speeds.max(initial=1)))

    @cached_property
    def is_two_way(self) -> bool:
        """Whether every walk can be taken backwards."""
        return self.links.is_two_way

    def reached(self, sources: Places) -> Bools:
        """The triangles to which some walk leads from the sources."""
        query = self.query(sources.every_side.places)
        cost = search(query.graph, query.added).cost.reshape(self.hops + 1, -1).min(axis=0)
        stood_on = query.vertices.triangles[(cost < np.inf) & (query.vertices.triangles >= 0)]
        return np.isin(self.mesh.islands, self.mesh.islands[stood_on])

    def query(
        self, places: Places, *, goals: Places | None = None, backward: bool = False
    ) -> Query:
        """The graph with `places`, and then `goals`, as its last vertices.

        No walk starts from a goal, so goals need not see each other. Backward, every link is turned
        round.
        """
        first_added = len(self.vertices.points)
        every = places if goals is None else Places.join([places, goals])
        vertices = self.vertices.then(Vertices.free(every))
        extra = self._visibility.joining(vertices, first_added + len(places))
        links, by_link = self._backward if backward else self._forward
        graph = Graph(
            vertices.points,
            # A geodesic need not look taut in plan view.
            vertices.inward if self._slopes is None else np.zeros_like(vertices.inward),
            self.corner_count,
            (self._visibility.edges, extra),
            by_link,
            links.kinds == LinkKind.HOP,
            self.hops,
            self.split_mesh.topology.eps,
            self._visibility.is_fanned,
        )
        added = np.arange(first_added, len(vertices.points))
        return Query(graph, vertices, added, links, self._slopes)

    @cached_property
    def _dead_ends(self) -> DeadEnds:
        return DeadEnds(self.query(Places.join([])).graph)

    @cached_property
    def _forward(self) -> tuple[Links, Edges]:
        """The links in the graph's order, and the same as its edges."""
        return link_edges(self.links, self.corner_count)

    @cached_property
    def _backward(self) -> tuple[Links, Edges]:
        """Likewise, with every link turned round."""
        return link_edges(self.links.reversed(), self.corner_count)
