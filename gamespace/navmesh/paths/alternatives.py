"""The shortest few walks into a place that are really different from each other.

Each candidate is the shortest walk to one edge of the graph, that edge, and the shortest walk on,
and is taut at both joints: the via-point method of Abraham, Delling, Goldberg and Werneck,
"Alternative Routes in Road Networks", 2013.

On slopes a walk also passes relays, which set no walk apart. There a candidate is the cheapest via
edge between two anchors: the last corner or link before it, and the first after it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, Records, owners, smallest_of_each
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.graph_search import (
    START,
    WALKED,
    Edges,
    Graph,
    Relief,
    Tree,
    search,
    seems_taut,
    span,
    taut_span,
)
from gamespace.navmesh.paths.links import LinkKind
from gamespace.navmesh.paths.pathfinder import Pathfinder, Walk
from gamespace.navmesh.paths.straying import ViaWalks, first_apart
from gamespace.navmesh.paths.ties import fewest_teleports

_VIA = np.dtype([("cost", "f8"), ("length", "f8"), ("tail", "i8"), ("head", "i8"), ("link", "i8")])
"""An edge from a state of one search to a state of another, with the cost of the whole walk."""

# An open field has millions of via walks. Those within these factors of the shortest go first.
_DETOURS = np.array([1.2, 2.0])


class _Roles(NamedTuple):
    """What each vertex and link of the graph can do for a via walk."""

    matters: Bools  # the vertices that can set a walk apart
    relief: Relief  # all 0 if the floor has no slopes
    is_placed: Bools  # for each link


class _Candidate(NamedTuple):
    """A way through the graph, before its geodesics are traced."""

    vertices: Ints
    linked: Bools
    lengths: Floats  # as far as each vertex
    length: float  # with the penalty of the goal's side


class Alternatives:
    """Finds different walks between some places.

    Of walks that tie, the one nearer to `anchors` wins, so the order of the places does not matter.
    """

    def __init__(self, pathfinder: Pathfinder, places: Places, anchors: Points) -> None:
        self._is_level, self._noise = pathfinder.mesh.is_level, 1e-9 * pathfinder.mesh.diagonal
        self._sides = sides = places.every_side
        self._query = query = pathfinder.query(sides.places)
        bias = 1e-7 * np.abs(query.graph.points[:, None] - anchors).mean(axis=1)
        bias /= pathfinder.mesh.diagonal or 1.0
        relief = Relief(np.zeros(len(bias), np.bool_), np.zeros(len(bias)))
        if query.slopes is not None:
            relief.is_relay[: query.added[0]] = query.slopes.is_relay
            relief.heights[:] = query.vertices.heights

        def taut(graph: Graph) -> Graph:
            """On slopes, a plain search would make any turn so as to graze a corner."""
            if query.slopes is None:
                return graph
            return graph._replace(inward=query.vertices.inward, relief=relief)

        plain = _biased(fewest_teleports(query, self._noise), bias)
        self._graph = taut(plain)
        self._from = self._to = self._trees(self._graph)
        self._shortest = self._from if query.slopes is None else self._trees(plain)
        if not pathfinder.is_two_way:
            backward = fewest_teleports(pathfinder.query(sides.places, backward=True), self._noise)
            self._to = self._trees(taut(_biased(backward, bias)))
        # Only some edges can set a walk apart. Hops and seams come in rows of near twins.
        links, is_placed = query.graph.links, query.links.kinds == LinkKind.PLACED
        matters = (np.arange(len(bias)) < query.graph.corner_count) & ~relief.is_relay
        matters[query.added] = True
        matters[np.c_[owners(links.first), links.to][is_placed]] = True
        self._roles = _Roles(matters, relief, is_placed)

    def _trees(self, graph: Graph) -> list[Tree]:
        """A search from each place, which starts at all its sides."""
        sides, added = self._sides, self._query.added
        each = (sides.owners == place for place in np.unique(sides.owners))
        return [search(graph, added[own], head_starts=sides.penalties[own]) for own in each]

    def into(self, goal: int, ways: int, apart: float, tie: float = 0.0) -> list[tuple[int, Walk]]:
        """Up to `ways` walks from the other places, shortest first, each with its origin.

        Each strays somewhere more than `apart` times the shortest's length from every shorter one.
        As many again may follow, if they are less than a share `tie` longer than the last.
        """
        rest, places = self._to[goal], self._query.vertices.places
        trees, kept = [*self._from, *self._shortest], list[tuple[int, Walk]]()
        behind, ahead = np.array([_previous(tree) for tree in trees]), _previous(rest)
        at, least, longest, courses = 0, 0.0, np.inf, list[Places]()
        for vias, origins, covered in self._candidates(goal):
            rows = origins + len(self._from) * (vias["head"] < 0)
            ends = vias["tail"].copy(), vias["head"].copy()
            walks = ViaWalks(rows, *ends, behind, ahead, places.points, places.heights)
            stop = int(np.searchsorted(vias["cost"], longest))
            while (at := first_apart(walks, range(at, stop), courses, least)) < stop:
                way = self._joined(trees[rows[at]], vias[at], rest)
                if self._is_simple(Walk(places[way.vertices], way.linked, way.length)):
                    walk = self._query.walk_through(way.vertices, way.linked, way.lengths)
                    kept.append((int(origins[at]), replace(walk, length=way.length)))
                    courses.append(walk.places)
                    # Rounding must not set a walk apart, least of all from a teleport of no length.
                    least = float(apart * kept[0][1].length + self._noise)
                    if len(kept) == ways:
                        longest = vias[at]["cost"] * (1 + tie)
                        stop = int(np.searchsorted(vias["cost"], longest))
                    if len(kept) == 2 * ways:
                        return kept
                at += 1
            if covered >= longest:
                break
        return kept

    def _candidates(self, goal: int) -> Iterator[tuple[Records, Ints, float]]:
        """Ever longer lists of the cheapest via walks into `goal`, and the origin of each walk.

        They are in the order of their costs. Each list comes with the cost up to which it is whole.
        """
        origins = np.delete(np.arange(len(self._from)), goal).tolist()
        shortest = np.array([self._shortest_via(origin, goal) for origin in origins], _VIA)
        for most in (*(shortest["cost"].min(initial=np.inf) * _DETOURS), np.inf):
            found = [self._vias(origin, goal, most) for origin in origins]
            vias = np.concatenate([shortest, *found])
            whose = np.append(origins, np.repeat(origins, [len(some) for some in found]))
            order = np.argsort(vias["cost"])[: np.count_nonzero(vias["cost"] < most)]
            yield vias.take(order), whose[order].astype(np.int64), float(most)

    def _shortest_via(self, origin: int, goal: int) -> tuple[float, float, int, int, int]:
        """The shortest walk, as a `_VIA` whose head is -1."""
        tree, own = self._shortest[origin], self._sides.owners == goal
        ends = tree.best_states(self._graph, self._query.added[own])
        penalties = self._sides.penalties[own]
        costs = tree.cost[ends] + penalties
        best = costs.argmin()
        return costs[best], penalties[best], ends[best], -1, WALKED

    def _vias(self, origin: int, goal: int, most: float) -> Records:
        """Each via edge whose walk is taut, and costs less than `most`."""
        so_far, rest = self._from[origin], self._to[goal]
        anchors = self._anchors(so_far)

        def attempt(room: int) -> Records | None:
            out = np.empty(room, _VIA)
            count = _taut_vias(self._graph, self._roles, so_far, anchors, rest, most, out)
            return None if count == FULL else out[:count]

        vias = with_room(attempt, len(so_far.cost) + len(self._graph.walks[0].to) // 8)
        if not self._roles.relief.is_relay.any():
            return vias
        pairs = anchors[vias["tail"]] * len(anchors) + self._anchors(rest)[vias["head"]]
        return vias[smallest_of_each(2 * pairs + (vias["link"] >= 0), vias["cost"])]

    def _anchors(self, tree: Tree) -> Ints:
        """For each state, the last one that matters on the way to it. Without relays, itself."""
        anchors = np.arange(len(tree.cost))
        if self._roles.relief.is_relay.any():
            passes = ~np.tile(self._roles.matters, self._graph.hops + 1) & (tree.cost < np.inf)
            anchors[passes] = tree.parent[passes]
            while passes[anchors].any():
                anchors = anchors[anchors]
        return anchors

    def _joined(self, so_far: Tree, via: Any, rest: Tree) -> _Candidate:
        """The way to a via edge, along it, and on to the goal."""
        states = so_far.states_to(via["tail"])
        linked, lengths = list(so_far.link[states[1:]] >= 0), so_far.length[states]
        whole = lengths[-1] + via["length"]
        if via["head"] >= 0:
            onward = rest.states_to(via["head"])[::-1]
            linked += [via["link"] >= 0, *(rest.link[onward[:-1]] >= 0)]
            whole += rest.length[via["head"]]
            lengths = np.append(lengths, whole - rest.length[onward])
            states += onward
        vertices = np.array(states) % len(self._graph.points)
        return _Candidate(vertices, np.array(linked), lengths, float(whole))

    def _is_simple(self, walk: Walk) -> bool:
        """Whether a walk makes no loop. One round a pillar is taut too, but nobody takes it."""
        positions = walk.places.positions
        positions = positions[np.append(True, np.diff(positions, axis=0).any(axis=1))]
        if len(np.unique(positions, axis=0)) < len(positions):
            return False
        if not self._is_level:
            return True
        positions = walk.places.positions[:, :2]
        jumps = walk.linked & (np.linalg.norm(np.diff(positions, axis=0), axis=1) > self._noise)
        parts = [
            shapely.LineString(part) if np.ptp(part, axis=0).any() else shapely.Point(part[0])
            for part in np.split(positions, np.flatnonzero(jumps) + 1)
        ]
        # A link back to where the walk has already been closes a loop too.
        return all(part.is_simple for part in parts) and all(
            one.distance(other) > self._noise for one, other in combinations(parts, 2)
        )


def _previous(tree: Tree) -> Ints:
    """For each state, the one before it, or -1 where the search began."""
    return np.where(tree.link == START, -1, tree.parent)


def _biased(graph: Graph, bias: Floats) -> Graph:
    """The graph with each edge's cost raised by the share that `bias` gives its two vertices."""

    def scaled(edges: Edges) -> Edges:
        cost = np.repeat(1 + bias[: len(edges.first) - 1], np.diff(edges.first))
        cost += bias[edges.to]
        cost *= edges.cost
        return edges._replace(cost=cost)

    return graph._replace(walks=(scaled(graph.walks[0]), scaled(graph.walks[1])))


@helper
def _is_taut_at(
    graph: Graph, roles: _Roles, tree: Tree, state: int, next_vertex: int, is_link: bool
) -> bool:
    """Whether a search's walk to a state could go on to a vertex without slack."""
    # All is read before the first branch, which lets numba drop its counting of references.
    is_reached, link = tree.cost[state] < np.inf, tree.link[state]
    vertex, previous = state % len(graph.points), tree.parent[state] % len(graph.points)
    before = graph.points[vertex] - graph.points[previous]
    after = graph.points[next_vertex] - graph.points[vertex]
    is_corner, inward, eps = vertex < graph.corner_count, graph.inward[vertex], graph.eps
    is_relay, heights = roles.relief.is_relay[vertex], roles.relief.heights
    climbs = (heights[previous] != heights[vertex]) | (heights[next_vertex] != heights[vertex])
    if not is_reached or link == START:
        return bool(is_reached)
    if previous == next_vertex or is_link or link != WALKED:
        return bool(previous != next_vertex)
    return is_corner and seems_taut(before, after, inward, eps, is_relay, climbs)


@kernel
def _taut_vias(
    graph: Graph, roles: _Roles, so_far: Tree, anchors: Ints, rest: Tree, most: float, out: Records
) -> int:
    """The via-point method: lists each edge that joins two search trees tautly at both ends.

    Returns the count, or FULL. The two halves of a walk together use no more hops than the graph
    allows, and cost less than `most`.
    """
    count, vertex_count = 0, len(graph.points)
    matters, is_relay, is_placed = roles.matters, roles.relief.is_relay, roles.is_placed
    for tail in range(len(so_far.cost)):
        vertex, hops_left = tail % vertex_count, graph.hops - tail // vertex_count
        may_join = matters[vertex] or is_relay[vertex]
        for kind in range(3 if may_join and so_far.cost[tail] < most else 0):
            is_link = kind == 2
            edges = graph.links if is_link else graph.walks[kind]
            begin, end = span(edges.first, vertex)
            if kind == 0 and so_far.link[tail] == WALKED and vertex < graph.corner_count:
                points, inward = graph.points, graph.inward[vertex]
                before = points[vertex] - points[so_far.parent[tail] % vertex_count]
                if graph.is_fanned[vertex]:
                    begin, end = taut_span(points, edges, vertex, before, inward, graph.eps)
            for edge in range(begin, end):
                to = edges.to[edge]
                for hops in range(hops_left + 1):
                    head = hops * vertex_count + to
                    cost = so_far.cost[tail] + edges.cost[edge] + rest.cost[head]
                    # An edge of the tree only repeats the walk through an earlier one.
                    if (
                        cost < most
                        and _is_taut_at(graph, roles, rest, head, vertex, is_link)
                        and (is_placed[edge] if is_link else matters[to] or is_relay[to])
                        and anchors[so_far.parent[tail - vertex + to]] != anchors[tail]
                        and _is_taut_at(graph, roles, so_far, tail, to, is_link)
                    ):
                        if count == len(out):
                            return FULL
                        via = out[count]
                        via["cost"], via["length"] = cost, edges.length[edge]
                        via["tail"], via["head"] = tail, head
                        via["link"] = edge if is_link else WALKED
                        count += 1
    return count
