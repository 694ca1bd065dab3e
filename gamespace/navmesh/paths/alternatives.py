"""The shortest few walks into a place that are really different from each other.

Each candidate is the shortest walk to one edge of the graph, that edge, and the shortest walk on,
and is taut at both joints: the via-point method of Abraham, Delling, Goldberg and Werneck,
"Alternative Routes in Road Networks", 2013.

On slopes a walk also passes relays, which set no walk apart. There a candidate is the cheapest via
edge between two anchors: the last corner or link before it, and the first after it.

Walks that are too alike to both count may be about as long, such as those on either side of a
pillar. The least change can then swap them, so a walk is given together with these twins.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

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
from gamespace.navmesh.paths.straying import Corridor
from gamespace.navmesh.paths.ties import fewest_teleports
from gamespace.navmesh.paths.via_walks import VIA, Course, ViaWalks, last_marked

# An open field has millions of via walks. Those within these factors of the shortest go first.
_DETOURS = np.array([1.2, 2.0])
_MOST_TWINS = 16  # of one walk; one through a wood has thousands


class Twin(NamedTuple):
    """A walk that is too near another to count as different, and about as long."""

    walk: Walk
    likeness: float  # 1 if it is just as long, fading to 0 as the lengths part


class Way(NamedTuple):
    """One of the different walks into a place."""

    origin: int  # the index of the place that it starts at
    walk: Walk
    twins: list[Twin]


class _Roles(NamedTuple):
    """What each vertex and link of the graph can do for a via walk."""

    matters: Bools  # the vertices that can set a walk apart
    relief: Relief  # all 0 if the floor has no slopes
    is_placed: Bools  # for each link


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

    def into(
        self, goal: int, ways: int, apart: float, *, tie: float = 0.0, twin: float = 0.0
    ) -> list[Way]:
        """Up to `ways` walks from the other places, shortest first.

        Each is more than `apart` times the shortest's length from every shorter one, somewhere, and
        from its twins as far as they are alike. A twin's length is within a share `twin`. As many
        walks again may follow, if they are less than a share `tie` longer than the last.
        """
        kept, taken, at, least, longest = list[Way](), list[Corridor](), 0, 0.0, np.inf
        for walks, covered in self._candidates(goal):
            costs, covered = walks.vias["cost"], covered / (1 + twin)
            stop = int(np.searchsorted(costs, min(longest, covered)))
            while (at := walks.first_apart(range(at, stop), taken)) < stop:
                if self._is_simple(course := walks.course(at)):
                    # Rounding must not set a walk apart, least of all from a teleport of no length.
                    least = least or float(apart * course.length + self._noise)
                    kept.append(way := self._way(walks, at, course, least, twin * course.length))
                    taken.append((way.walk.places, least))
                    taken += [(walk.places, least * likeness) for walk, likeness in way.twins]
                    if len(kept) == ways:
                        longest = costs[at] * (1 + tie)
                        stop = int(np.searchsorted(costs, min(longest, covered)))
                    if len(kept) == 2 * ways:
                        return kept
                at += 1
            if covered >= longest:
                break
        return kept

    def _way(self, walks: ViaWalks, at: int, course: Course, least: float, slack: float) -> Way:
        """One of the walks, with its twins: within `least` of it, and `slack` of its length."""
        walk = self._walk(course)
        found = islice(walks.twins(at, (walk.places, least), slack), _MOST_TWINS) if slack else ()
        twins = [Twin(self._walk(one), 1 - abs(one.length - walk.length) / slack) for one in found]
        return Way(int(walks.rows[at]) % len(self._from), walk, twins)

    def _walk(self, course: Course) -> Walk:
        walk = self._query.walk_through(course.vertices, course.linked, course.lengths)
        return replace(walk, length=course.length)

    def _candidates(self, goal: int) -> Iterator[tuple[ViaWalks, float]]:
        """Ever longer lists of the cheapest via walks into `goal`.

        They are in the order of their costs. Each list comes with the cost up to which it is whole.
        """
        origins = np.delete(np.arange(len(self._from)), goal).tolist()
        trees, places = [*self._from, *self._shortest], self._query.vertices.places
        shortest = np.array([self._shortest_via(origin, goal) for origin in origins], VIA)
        for most in (*(shortest["cost"].min(initial=np.inf) * _DETOURS), np.inf):
            found = [self._vias(origin, goal, most) for origin in origins]
            vias = np.concatenate([shortest, *found])
            whose = np.append(origins, np.repeat(origins, [len(some) for some in found]))
            order = np.argsort(vias["cost"])[: np.count_nonzero(vias["cost"] < most)]
            vias = vias.take(order)
            rows = whose[order].astype(np.int64) + len(self._from) * (vias["head"] < 0)
            yield ViaWalks(vias, rows, trees, self._to[goal], places), float(most)

    def _shortest_via(self, origin: int, goal: int) -> tuple[float, float, int, int, int]:
        """The shortest walk, as a `VIA` whose head is -1."""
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
            out = np.empty(room, VIA)
            count = _taut_vias(self._graph, self._roles, so_far, anchors, rest, most, out)
            return None if count == FULL else out[:count]

        vias = with_room(attempt, len(so_far.cost) + len(self._graph.walks[0].to) // 8)
        if not self._roles.relief.is_relay.any():
            return vias
        pairs = anchors[vias["tail"]] * len(anchors) + self._anchors(rest)[vias["head"]]
        return vias[smallest_of_each(2 * pairs + (vias["link"] >= 0), vias["cost"])]

    def _anchors(self, tree: Tree) -> Ints:
        """For each state, the last one that matters on the way to it. Without relays, itself."""
        if not self._roles.relief.is_relay.any():
            return np.arange(len(tree.cost))
        return last_marked(tree, np.tile(self._roles.matters, self._graph.hops + 1))

    def _is_simple(self, course: Course) -> bool:
        """Whether a walk makes no loop. One round a pillar is taut too, but nobody takes it."""
        walk = Walk(self._query.vertices.places[course.vertices], course.linked, course.length)
        positions = walk.places.positions
        positions = positions[np.append(True, np.diff(positions, axis=0).any(axis=1))]
        is_round_trip = (positions[0] == positions[-1]).all()  # between two places on one spot
        if len(np.unique(positions, axis=0)) < len(positions) - is_round_trip:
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
