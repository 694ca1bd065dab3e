"""The shortest few walks into a place that are really different from each other.

Each candidate is the shortest walk to one edge of the graph, that edge, and the shortest walk on,
and is taut at both joints: the via-point method of Abraham, Delling, Goldberg and Werneck,
"Alternative Routes in Road Networks", 2013.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Points, Records, owners
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import dot, norm
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.graph_search import (
    START,
    WALKED,
    Edges,
    Graph,
    Tree,
    is_taut,
    search,
    span,
)
from gamespace.navmesh.paths.links import LinkKind
from gamespace.navmesh.paths.pathfinder import Pathfinder, Walk
from gamespace.navmesh.paths.ties import fewest_teleports

_VIA = np.dtype([("cost", "f8"), ("length", "f8"), ("tail", "i8"), ("head", "i8"), ("link", "i8")])
"""An edge from a state of one search to a state of another, with the cost of the whole walk."""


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
        self._graph = _biased(fewest_teleports(query, self._noise), bias)
        self._from = self._to = self._trees(self._graph)
        if not pathfinder.is_two_way:
            backward = fewest_teleports(pathfinder.query(sides.places, backward=True), self._noise)
            self._to = self._trees(_biased(backward, bias))
        # Only some edges can set a walk apart. Hops and seams come in rows of near twins.
        links, self._is_placed = query.graph.links, query.links.kinds == LinkKind.PLACED
        self._matters = np.arange(len(bias)) < query.graph.corner_count
        self._matters[query.added] = True
        self._matters[np.c_[owners(links.first), links.to][self._is_placed]] = True

    def _trees(self, graph: Graph) -> list[Tree]:
        """A search from each place, which starts at all its sides."""
        sides, added = self._sides, self._query.added
        each = (sides.owners == place for place in np.unique(sides.owners))
        return [search(graph, added[own], head_starts=sides.penalties[own]) for own in each]

    def into(self, goal: int, ways: int, apart: float) -> list[tuple[int, Walk]]:
        """Up to `ways` walks from the other places, shortest first, each with its origin.

        Each strays somewhere more than `apart` times the shortest's length from every shorter one.
        """
        kept: list[tuple[int, Walk]] = []
        for origin, walk in self._candidates(goal):
            # Rounding must not set a walk apart, least of all from a teleport of no length.
            least = apart * kept[0][1].length + self._noise if kept else 0.0
            if all(_strays(*_course(walk), *_course(other), least) for _, other in kept):
                if self._is_simple(walk):
                    kept.append((origin, walk))
                if len(kept) == ways:
                    break
        return kept

    def _candidates(self, goal: int) -> Iterator[tuple[int, Walk]]:
        """Every via walk into `goal` with its origin, the cheapest first."""
        rest = self._to[goal]
        origins = [origin for origin in range(len(self._from)) if origin != goal]
        found = [self._vias(self._from[origin], goal, rest) for origin in origins]
        vias = np.concatenate([np.empty(0, _VIA), *found])
        whose = np.repeat(origins, [len(some) for some in found])
        for at in np.argsort(vias["cost"]):
            if vias["cost"][at] < np.inf:
                yield int(whose[at]), self._joined(self._from[whose[at]], vias[at], rest)

    def _vias(self, so_far: Tree, goal: int, rest: Tree) -> Records:
        """The shortest walk, marked by a head of -1, and each via edge whose walk is taut."""
        own = self._sides.owners == goal
        ends = so_far.best_states(self._graph, self._query.added[own])
        penalties = self._sides.penalties[own]
        best = (so_far.cost[ends] + penalties).argmin()
        shortest, penalty = ends[best], penalties[best]

        def attempt(room: int) -> Records | None:
            out = np.empty(room, _VIA)
            out[0] = so_far.cost[shortest] + penalty, penalty, shortest, -1, WALKED
            count = _taut_vias(self._graph, self._matters, self._is_placed, so_far, rest, out)
            return None if count == FULL else out[:count]

        return with_room(attempt, len(so_far.cost) + 1)

    def _joined(self, so_far: Tree, via: Any, rest: Tree) -> Walk:
        """The walk to a via edge, along it, and on to the goal."""
        states = so_far.states_to(via["tail"])
        linked = list(so_far.link[states[1:]] >= 0)
        length = so_far.length[via["tail"]] + via["length"]
        if via["head"] >= 0:
            onward = rest.states_to(via["head"])[::-1]
            linked += [via["link"] >= 0, *(rest.link[onward[:-1]] >= 0)]
            length += rest.length[via["head"]]
            states += onward
        places = self._query.vertices.places[np.array(states) % len(self._graph.points)]
        return Walk(places, np.array(linked), float(length))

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


def _biased(graph: Graph, bias: Floats) -> Graph:
    """The graph with each edge's cost raised by the share that `bias` gives its two vertices."""

    def scaled(edges: Edges) -> Edges:
        cost = np.repeat(1 + bias[: len(edges.first) - 1], np.diff(edges.first))
        cost += bias[edges.to]
        cost *= edges.cost
        return edges._replace(cost=cost)

    return graph._replace(walks=(scaled(graph.walks[0]), scaled(graph.walks[1])))


@helper
def _is_taut_at(graph: Graph, tree: Tree, state: int, next_vertex: int, is_link: bool) -> bool:
    """Whether a search's walk to a state could go on to a vertex without slack."""
    # All is read before the first branch, which lets numba drop its counting of references.
    is_reached, link = tree.cost[state] < np.inf, tree.link[state]
    vertex, previous = state % len(graph.points), tree.parent[state] % len(graph.points)
    before = graph.points[vertex] - graph.points[previous]
    after = graph.points[next_vertex] - graph.points[vertex]
    is_corner, inward, eps = vertex < graph.corner_count, graph.inward[vertex], graph.eps
    if not is_reached or link == START:
        return bool(is_reached)
    if previous == next_vertex or is_link or link != WALKED:
        return bool(previous != next_vertex)
    return is_corner and is_taut(before, after, inward, eps)


@kernel
def _taut_vias(
    graph: Graph, matters: Bools, is_placed: Bools, so_far: Tree, rest: Tree, out: Records
) -> int:
    """The via-point method: lists each edge that joins two search trees tautly at both ends.

    Returns the count, or FULL. `out[0]` is the caller's. The two halves of a walk together use no
    more hops than the graph allows.
    """
    count, vertex_count = 1, len(graph.points)
    for tail in range(len(so_far.cost)):
        vertex = tail % vertex_count
        for kind in range(3 if matters[vertex] and so_far.cost[tail] < np.inf else 0):
            is_link = kind == 2
            edges = graph.links if is_link else graph.walks[kind]
            begin, end = span(edges.first, vertex)
            for edge in range(begin, end):
                to = edges.to[edge]
                # An edge of the tree only repeats the walk through an earlier one.
                if not (
                    (is_placed[edge] if is_link else matters[to])
                    and so_far.parent[tail - vertex + to] != tail
                    and _is_taut_at(graph, so_far, tail, to, is_link)
                ):
                    continue
                for head in range(to, len(rest.cost) - (tail - vertex), vertex_count):
                    if _is_taut_at(graph, rest, head, vertex, is_link):
                        if count == len(out):
                            return FULL
                        via = out[count]
                        via["cost"] = so_far.cost[tail] + edges.cost[edge] + rest.cost[head]
                        via["length"], via["tail"], via["head"] = edges.length[edge], tail, head
                        via["link"] = edge if is_link else WALKED
                        count += 1
    return count


def _course(walk: Walk) -> tuple[Points, Floats]:
    return walk.places.points, walk.places.heights


@helper
def _is_near(point: complex, height: float, points: Points, heights: Floats, reach: float) -> bool:
    """Whether a walk comes within `reach` of a point."""
    for at in range(len(points) - 1):
        step, rise = points[at + 1] - points[at], heights[at + 1] - heights[at]
        offset, above = point - points[at], height - heights[at]
        share = (dot(offset, step) + above * rise) / max(dot(step, step) + rise * rise, 1e-300)
        share = min(max(share, 0.0), 1.0)
        if norm(complex(norm(offset - step * share), above - rise * share)) <= reach:
            return True
    return False


@kernel
def _strays(
    points: Points, heights: Floats, other_points: Points, other_heights: Floats, least: float
) -> bool:
    """Whether some bend of a walk, or point between, is more than `least` from another walk.

    This is the directed Hausdorff distance, sampled along each step.
    """
    for at in range(len(points)):
        before = max(at - 1, 0)
        step, rise = points[before] - points[at], heights[before] - heights[at]
        probes = 1 + int(min(16 * norm(complex(norm(step), rise)) / least, 64))
        for probe in range(probes):
            point, height = (
                points[at] + step * (probe / probes),
                heights[at] + rise * probe / probes,
            )
            if not _is_near(point, height, other_points, other_heights, least):
                return True
    return False
