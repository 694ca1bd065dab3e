"""Prunes the visibility graph, which spares a large table of walks most of its searching.

Most edges are dead ends: every taut walk along one ends within a few steps, in a notch of some
wall. The search can leave them out. Those that lead to a goal are then relaxed once each, the
farthest from their end first.

The levels are those of Oh and Leong, "Edge N-Level Sparse Visibility Graphs", 2017.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamespace.arrays import Bools, Floats, Points, SmallInts, owners
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh.geometry import norm
from gamespace.navmesh.paths.graph_search import Graph
from gamespace.navmesh.paths.table import Sweep
from gamespace.navmesh.paths.vertices import bearing

_MOST_STEPS = 60  # a longer dead end is searched like any other edge
_DOUBT = 1e-4  # in a bearing; more than `is_taut` allows

_Bearings = NDArray[np.float32]


class _Onward(NamedTuple):
    """For each vertex, the outermost bearings among some of the edges that leave it."""

    least: Floats
    most: Floats


class DeadEnds:
    """The dead ends among a graph's own edges. All queries of one pathfinder share them."""

    def __init__(self, graph: Graph) -> None:
        edges = graph.walks[0]
        self._tails = tails = owners(edges.first).astype(np.int32)
        self._leaving, self._arriving = _bearings(graph, tails, edges.to)
        is_live = np.ones(len(tails), np.bool_)
        live = np.arange(len(tails), dtype=np.int32)
        levels: list[SmallInts] = []
        while len(levels) < _MOST_STEPS:
            # A walk may go on in any direction from the end of a link.
            onward = _nowhere(graph)
            onward.least[graph.corner_count :], onward.most[graph.corner_count :] = -np.inf, np.inf
            _widen(onward, live, tails, self._leaving)
            goes_on = np.empty(len(live), np.bool_)
            _goes_on(onward, live, edges.to, self._arriving, goes_on)
            if goes_on.all():
                break
            levels.append(live[~goes_on])
            is_live[levels[-1]], live = False, live[goes_on]
        self._levels, self._live = levels, edges.only(is_live)

    def split(self, graph: Graph, first_added: int) -> tuple[Graph, Sweep]:
        """A query's graph as the part to search, and the sweep that ends at its added vertices."""
        own, extra = graph.walks
        extra_tails = owners(extra.first).astype(np.int32)
        is_last = extra_tails < first_added
        last = Sweep(extra_tails[is_last], extra.to[is_last], extra.length[is_last])
        onward, parts = _nowhere(graph), [last]
        leaving = _bearings(graph, last.tails, last.heads)[0]
        _widen(onward, np.arange(len(leaving), dtype=np.int32), last.tails, leaving)
        for level in self._levels:
            goes_on = np.empty(len(level), np.bool_)
            _goes_on(onward, level, own.to, self._arriving, goes_on)
            useful = level[goes_on]
            _widen(onward, useful, self._tails, self._leaving)
            parts.append(Sweep(self._tails[useful], own.to[useful], own.length[useful]))
        sweep = Sweep(*(np.concatenate(column) for column in zip(*parts[::-1], strict=True)))
        return graph._replace(walks=(self._live, extra.only(~is_last))), sweep


def _nowhere(graph: Graph) -> _Onward:
    """The bearings of vertices that no edge leaves."""
    return _Onward(np.full(len(graph.points), np.inf), np.full(len(graph.points), -np.inf))


def _bearings(graph: Graph, tails: SmallInts, heads: SmallInts) -> tuple[_Bearings, _Bearings]:
    """Each edge's direction at its tail and at its head, or NaN where that cannot be trusted."""
    inward = np.zeros_like(graph.inward)
    inward[: graph.corner_count] = graph.inward[: graph.corner_count] * graph.is_fanned
    leaving, arriving = np.empty((2, len(tails)), np.float32)
    _measure_bearings(graph.points, inward, graph.eps, tails, heads, leaving, arriving)
    return leaving, arriving


@helper
def _trusted_bearing(line: complex, inward: complex, eps: float) -> float:
    return np.nan if inward == 0 or norm(line) < 1e7 * eps else bearing(line, inward)


@kernel
def _measure_bearings(
    points: Points,
    inward: Points,
    eps: float,
    tails: SmallInts,
    heads: SmallInts,
    leaving: _Bearings,
    arriving: _Bearings,
) -> None:
    """Fills in each edge's bearing at its tail and at its head."""
    for edge in range(len(tails)):
        line = points[heads[edge]] - points[tails[edge]]
        leaving[edge] = _trusted_bearing(line, inward[tails[edge]], eps)
        arriving[edge] = _trusted_bearing(line, inward[heads[edge]], eps)


@kernel
def _widen(onward: _Onward, edges: SmallInts, tails: SmallInts, leaving: _Bearings) -> None:
    """Widens the range of bearings at each edge's tail to include that edge.

    An edge whose bearing is unknown opens the range fully, so no edge is ever pruned in doubt.
    """
    for edge in edges:
        vertex, turn = tails[edge], leaving[edge]
        is_known = not np.isnan(turn)
        onward.least[vertex] = min(onward.least[vertex], turn if is_known else -np.inf)
        onward.most[vertex] = max(onward.most[vertex], turn if is_known else np.inf)


@kernel
def _goes_on(
    onward: _Onward, edges: SmallInts, heads: SmallInts, arriving: _Bearings, out: Bools
) -> None:
    """Whether a taut walk can go on from each edge, by turning at least as far to the wall."""
    for at in range(len(edges)):
        vertex, turn = heads[edges[at]], arriving[edges[at]]
        if turn > 0:
            out[at] = onward.most[vertex] >= turn - _DOUBT
        elif turn < 0:
            out[at] = onward.least[vertex] <= turn + _DOUBT
        else:
            out[at] = onward.most[vertex] > -np.inf
