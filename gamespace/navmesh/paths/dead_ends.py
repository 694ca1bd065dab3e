"""Prunes the visibility graph, which spares a large table of walks most of its searching.

Most edges are dead ends: every taut walk along one ends within a few steps, in a notch of some
wall. The search can leave them out. Those that lead to a goal are then relaxed once each, the
farthest from their end first. The search also leaves out each edge that runs straight past a
corner, since two shorter ones make the same walk. Where walls line up, that is most of the rest.

The levels are those of Oh and Leong, "Edge N-Level Sparse Visibility Graphs", 2017.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamespace.arrays import Bools, Ints, Points, Records, SmallInts, select
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh.geometry import cross, dot, norm
from gamespace.navmesh.paths.graph_search import Edges, Graph
from gamespace.navmesh.paths.grouping import grouped
from gamespace.navmesh.paths.table import Sweep
from gamespace.navmesh.paths.vertices import bearing

_MOST_STEPS = 60  # a longer dead end is searched like any other edge
_FEWEST = 0.05  # if a smaller share of the edges end at once, as among trees, none is pruned
_DOUBT = 1e-4  # in a bearing; more than `is_taut` allows

_Bearings = NDArray[np.float32]

_ONWARD = np.dtype([("least", "f8"), ("most", "f8")])
"""For a vertex, the outermost bearings among some of the edges that leave it."""


class _Lines(NamedTuple):
    """Edges with their bearings at the tail and at the head, or NaN where those are in doubt."""

    tails: SmallInts
    heads: SmallInts
    leaving: _Bearings
    arriving: _Bearings


class DeadEnds:
    """The dead ends among a graph's own edges. All queries of one pathfinder share them."""

    def __init__(self, graph: Graph) -> None:
        edges = graph.walks[0]
        self._lines = _lines(graph, edges)
        live, dead = np.arange(len(edges.to), dtype=np.int32), np.empty_like(edges.to)
        count = _peel(self._lines, graph.corner_count, _nowhere(graph), live, dead)
        self._dead, is_live = dead[:count].copy(), np.ones(len(edges.to), np.bool_)
        is_live[self._dead] = False
        self._live = _without_overshoots(graph, edges.only(is_live) if count else edges)

    def split(self, graph: Graph, first_added: int) -> tuple[Graph, Sweep]:
        """A query's graph as the part to search, and the sweep that ends at its added vertices."""
        own, extra = graph.walks
        # The edges to the added vertices are listed before those from them.
        count = extra.first[min(first_added, len(extra.first) - 1)]
        last = select(_lines(graph, extra), slice(count))
        is_useful = np.empty(len(self._dead), np.bool_)
        _find_useful(self._lines, self._dead, last, _nowhere(graph), is_useful)
        useful = self._dead[is_useful][::-1]
        # Edges with one head are swept in a row, while its lengths are in the processor's cache.
        _, by_head = grouped([(last.heads, np.arange(count, dtype=np.int32))], len(graph.points))
        sweep = Sweep(
            np.append(self._lines.tails[useful], last.tails[by_head]),
            np.append(own.to[useful], last.heads[by_head]),
            np.append(own.length[useful], extra.length[by_head]),
        )
        first_steps = extra._replace(first=extra.first.clip(min=count))
        return graph._replace(walks=(self._live, first_steps)), sweep


def _without_overshoots(graph: Graph, edges: Edges) -> Edges:
    """Some edges, less those that run straight past a corner if that is worth a copy."""
    overshoots = np.zeros(len(edges.to), np.bool_)
    _find_overshoots(graph.points, graph.is_fanned, graph.eps, edges, overshoots)
    return edges.only(~overshoots) if overshoots.sum() > _FEWEST * len(overshoots) else edges


@kernel
def _find_overshoots(
    points: Points, is_fanned: Bools, eps: float, edges: Edges, overshoots: Bools
) -> None:
    """Of the edges from one corner to others in one direction, marks all but the shortest.

    They stand next to each other in the corner's fan. `shortest` is the best of the latest run.
    """
    for tail in range(len(is_fanned)):
        shortest, way = -1, 0j
        for edge in range(edges.first[tail], edges.first[tail + 1]):
            if not is_fanned[tail] or edges.to[edge] >= len(is_fanned):
                continue  # no walk goes straight on through the end of a link
            line = points[edges.to[edge]] - points[tail]
            is_in_line = dot(way, line) > 0 and abs(cross(way, line)) <= eps * norm(way)
            if is_in_line and edges.length[edge] > edges.length[shortest]:
                overshoots[edge] = True
                continue
            if is_in_line:
                overshoots[shortest] = True
            shortest, way = edge, line


def _nowhere(graph: Graph) -> Records:
    """The bearings of vertices that no edge leaves."""
    onward = np.empty(len(graph.points), _ONWARD)
    onward["least"], onward["most"] = np.inf, -np.inf
    return onward


def _lines(graph: Graph, edges: Edges) -> _Lines:
    """Some edges with their bearings. Only those at fanned corners are known."""
    inward = np.zeros_like(graph.inward)
    inward[: graph.corner_count] = graph.inward[: graph.corner_count] * graph.is_fanned
    lines = _Lines(np.empty_like(edges.to), edges.to, *np.empty((2, len(edges.to)), np.float32))
    _measure(graph.points, inward, graph.eps, edges.first, lines)
    return lines


@helper
def _trusted_bearing(line: complex, inward: complex, eps: float) -> float:
    """`bearing`, or NaN if the vertex has no wall or the line is too short to have a direction."""
    return np.nan if inward == 0 or norm(line) < 1e7 * eps else bearing(line, inward)


@kernel
def _measure(points: Points, inward: Points, eps: float, first: Ints, lines: _Lines) -> None:
    """Fills in each edge's tail and its two bearings."""
    tails, heads, leaving, arriving = lines
    for tail in range(len(first) - 1):
        for edge in range(first[tail], first[tail + 1]):
            line, tails[edge] = points[heads[edge]] - points[tail], tail
            leaving[edge] = _trusted_bearing(line, inward[tail], eps)
            arriving[edge] = _trusted_bearing(line, inward[heads[edge]], eps)


@helper
def _widen(onward: Any, leaving: float) -> None:
    """Widens a vertex's range of bearings to include that of an edge.

    An unknown bearing opens the range fully, so no edge is ever pruned in doubt.
    """
    is_known = not np.isnan(leaving)
    onward["least"] = min(onward["least"], leaving if is_known else -np.inf)
    onward["most"] = max(onward["most"], leaving if is_known else np.inf)


@helper
def _goes_on(onward: Any, arriving: float) -> bool:
    """Whether a taut walk can go on from a vertex, by turning at least as far to the wall."""
    to_left = (arriving > 0) & (onward["most"] >= arriving - _DOUBT)
    to_right = (arriving < 0) & (onward["least"] <= arriving + _DOUBT)
    either_way = (not abs(arriving) > 0) & (onward["most"] > -np.inf)
    return bool(to_left | to_right | either_way)


@kernel
def _peel(
    lines: _Lines, corner_count: int, onward: Records, live: SmallInts, dead: SmallInts
) -> int:
    """Moves the dead ends from `live` to `dead`, level by level, and returns their count.

    Every edge along which a taut walk can go on from a dead end is before it in `dead`.
    """
    tails, heads, leaving, arriving = lines
    count = 0
    for vertex in range(corner_count, len(onward)):
        _widen(onward[vertex], np.nan)  # a walk may go on in any direction from the end of a link
    for _ in range(_MOST_STEPS):
        for vertex in range(corner_count):
            onward[vertex]["least"], onward[vertex]["most"] = np.inf, -np.inf
        live_count, kept = len(live) - count, 0
        for at in range(live_count):
            _widen(onward[tails[live[at]]], leaving[live[at]])
        for at in range(live_count):
            live[kept] = dead[count] = edge = live[at]
            goes_on = _goes_on(onward[heads[edge]], arriving[edge])
            kept, count = kept + goes_on, count + (not goes_on)
        if count < _FEWEST * len(live):
            return 0
        if kept == live_count:
            break
    return count


@kernel
def _find_useful(
    lines: _Lines, dead: SmallInts, last: _Lines, onward: Records, is_useful: Bools
) -> None:
    """Marks the dead ends from which a taut walk leads to one of the `last` edges."""
    for edge in range(len(last.tails)):
        _widen(onward[last.tails[edge]], last.leaving[edge])
    for at in range(len(dead)):
        edge = dead[at]
        is_useful[at] = _goes_on(onward[lines.heads[edge]], lines.arriving[edge])
        if is_useful[at]:
            _widen(onward[lines.tails[edge]], lines.leaving[edge])
