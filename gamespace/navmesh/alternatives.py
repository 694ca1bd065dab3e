"""The shortest few walks into a place that are really different from each other.

Each candidate is the shortest walk to one edge of the graph, that edge, and the shortest walk on,
and is taut at both joints: the via-point method of Abraham, Delling, Goldberg and Werneck,
"Alternative Routes in Road Networks", 2013.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points, owners
from gamespace.jit import helper, kernel
from gamespace.navmesh.geometry import dot, norm
from gamespace.navmesh.links import Kind
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.search import START, WALKED, Edges, Graph, Tree, is_taut, search
from gamespace.navmesh.ties import fewest_teleports
from gamespace.navmesh.walks import Query, Walk, Walks


class _Vias(NamedTuple):
    tails: Ints
    heads: Ints
    cost: Floats
    length: Floats
    linked: Bools


class Alternatives:
    """Walks between some places. Ties go to the walk nearer `anchors`, whatever the order."""

    def __init__(self, walks: Walks, places: Places, anchors: Points) -> None:
        self._is_level, self._noise = walks.mesh.is_level, 1e-9 * walks.mesh.diagonal
        self._query = query = walks.query(places)
        bias = 1e-7 * np.abs(query.graph.points[:, None] - anchors).mean(axis=1)
        bias /= walks.mesh.diagonal or 1.0
        self._graph = _biased(fewest_teleports(query, self._noise), bias)
        self._from = self._to = [search(self._graph, np.array([stop])) for stop in query.added]
        if not walks.is_two_way:
            backward = fewest_teleports(walks.query(places, backward=True), self._noise)
            backward = _biased(backward, bias)
            self._to = [search(backward, np.array([stop])) for stop in query.added]
        self._vias = _vias(query, self._graph)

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
        graph, vias, rest = self._graph, self._vias, self._to[goal]
        stop_count, end = len(graph.points), self._query.added[goal]
        rows = [np.empty((0, 5))]
        for origin, so_far in enumerate(self._from):
            if origin == goal:
                continue
            shortest = so_far.best_states(graph, np.array([end]))[0]
            rows.append(np.array([[so_far.cost[shortest], origin, shortest, end, -1]]))
            for used in range(graph.hops + 1):
                for left in range(graph.hops + 1 - used):
                    tails, heads = vias.tails + used * stop_count, vias.heads + left * stop_count
                    cost = so_far.cost[tails] + vias.cost + rest.cost[heads]
                    # An edge of the tree only repeats the walk through an earlier one.
                    fits = so_far.parent[vias.heads + used * stop_count] != tails
                    fits &= cost < np.inf
                    _keep_taut(graph, so_far, tails, vias.heads, vias.linked, fits)
                    _keep_taut(graph, rest, heads, vias.tails, vias.linked, fits)
                    via = np.flatnonzero(fits)
                    rows.append(np.c_[cost[via], [origin] * len(via), tails[via], heads[via], via])
        table = np.concatenate(rows)
        table = table[table[:, 0] < np.inf]
        for origin, tail, head, edge in table[np.argsort(table[:, 0]), 1:].astype(np.int64):
            yield int(origin), self._joined(self._from[origin], tail, edge, head, rest)

    def _joined(self, so_far: Tree, tail: int, via: int, head: int, rest: Tree) -> Walk:
        states = so_far.states_to(tail)
        linked, length = list(so_far.link[states[1:]] >= 0), so_far.length[tail]
        if via >= 0:
            onward = rest.states_to(head)[::-1]
            linked += [self._vias.linked[via], *(rest.link[onward[:-1]] >= 0)]
            length += self._vias.length[via] + rest.length[head]
            states += onward
        places = self._query.stops.places[np.array(states) % len(self._graph.points)]
        return Walk(places, np.array(linked), float(length))

    def _is_simple(self, walk: Walk) -> bool:
        """Whether a walk makes no loop. One round a pillar is taut too, but nobody takes it."""
        rows = walk.places.rows
        rows = rows[np.append(True, np.diff(rows, axis=0).any(axis=1))]
        if len(np.unique(rows, axis=0)) < len(rows):
            return False
        if not self._is_level:
            return True
        rows = walk.places.rows[:, :2]
        jumps = walk.linked & (np.linalg.norm(np.diff(rows, axis=0), axis=1) > self._noise)
        parts = [
            shapely.LineString(part) if np.ptp(part, axis=0).any() else shapely.Point(part[0])
            for part in np.split(rows, np.flatnonzero(jumps) + 1)
        ]
        # A link back to where the walk has already been closes a loop too.
        return all(part.is_simple for part in parts) and all(
            one.distance(other) > self._noise for one, other in combinations(parts, 2)
        )


def _biased(graph: Graph, bias: Floats) -> Graph:
    def scaled(edges: Edges) -> Edges:
        return edges._replace(cost=edges.cost * (1 + bias[owners(edges.first)] + bias[edges.to]))

    return graph._replace(walks=(scaled(graph.walks[0]), scaled(graph.walks[1])))


def _vias(query: Query, graph: Graph) -> _Vias:
    """The edges that can set a walk apart. Hops and seams come in rows of near twins: not those."""
    is_placed = query.links.kinds == Kind.PLACED
    matters = np.arange(len(graph.points)) < graph.corner_count
    matters[query.added] = True
    matters[owners(graph.links.first)[is_placed]] = matters[graph.links.to[is_placed]] = True
    parts = []
    for edges, linked in zip((*graph.walks, graph.links), (False, False, True), strict=True):
        tails = owners(edges.first)
        keep = is_placed if linked else matters[tails] & matters[edges.to]
        columns = (tails, edges.to, edges.cost, edges.length, np.full(len(tails), linked))
        parts.append([column[keep] for column in columns])
    return _Vias(*(np.concatenate(column) for column in zip(*parts, strict=True)))


@kernel
def _keep_taut(
    graph: Graph, tree: Tree, states: Ints, next_stops: Ints, linked: Bools, fits: Bools
) -> None:
    for via in range(len(states)):
        if not fits[via]:
            continue
        state, stop = states[via], states[via] % len(graph.points)
        if tree.link[state] == START:
            continue
        previous = tree.parent[state] % len(graph.points)
        if previous == next_stops[via]:
            fits[via] = False
        elif tree.link[state] == WALKED and not linked[via]:
            before = graph.points[stop] - graph.points[previous]
            after = graph.points[next_stops[via]] - graph.points[stop]
            fits[via] = stop < graph.corner_count and is_taut(
                before, after, graph.inward[stop], graph.eps
            )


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
    """Whether some bend of a walk, or point between, is more than `least` from another walk."""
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
