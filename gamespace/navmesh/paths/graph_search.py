"""Shortest ways over a graph of vertices: Dijkstra's search, or A* when given an estimate.

A state is a vertex and the number of hops used to reach it: `hops * vertex_count + vertex`.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, SmallInts, starts
from gamespace.cores import in_parallel
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, norm
from gamespace.navmesh.paths.vertices import SLACK
from gamespace.progress import announce

WALKED = -1
"""The link by which a state was reached, if it was reached on foot."""

START = -2
"""The link of a state where the search began."""

# Where a geodesic goes by a relay or crosses a crease, it may seem from above to turn this much.
_STRAIGHT = np.cos(0.2)


class Edges(NamedTuple):
    """Directed edges, grouped by the vertex that they leave. Later vertices have none."""

    first: Ints
    to: SmallInts
    cost: Floats  # what a search makes least: the length, or that with a bias to settle ties
    length: Floats  # what is reported

    @classmethod
    def of(cls, tails: Ints, heads: Ints, cost: Floats, length: Floats) -> "Edges":
        """Edges from lists in any order."""
        order = np.argsort(tails, kind="stable")
        first = starts(tails, tails.max(initial=-1) + 1)
        return cls(first, heads[order].astype(np.int32), cost[order], length[order])

    def only(self, keep: Bools) -> "Edges":
        """The edges that `keep` marks."""
        first = np.searchsorted(np.flatnonzero(keep), self.first)
        cost = self.cost[keep]
        is_unbiased = np.may_share_memory(self.cost, self.length)
        return Edges(first, self.to[keep], cost, cost if is_unbiased else self.length[keep])


NO_EDGES = Edges(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0), np.empty(0))


class Relief(NamedTuple):
    """What is needed to judge from above whether a walk over slopes is taut, for each vertex."""

    is_relay: Bools
    heights: Floats


NO_RELIEF = Relief(np.empty(0, np.bool_), np.empty(0))


class Graph(NamedTuple):
    """What a search runs on: vertices, the straight walks between them, and links."""

    points: Points
    inward: Points  # see Vertices; all 0 to search without regard to tautness
    corner_count: int  # corners come first; only they pass a walk on without a link
    walks: tuple[Edges, Edges]  # the map's own edges, and those of one query's vertices
    links: Edges
    is_hop: Bools  # for each link
    hops: int  # how many of them one way may use
    eps: float  # how far rounding may have moved a point
    is_fanned: Bools  # the corners whose own edges are in order, anticlockwise from their wall
    relief: Relief = NO_RELIEF  # if given, only the steps to corners must be taut: see `seems_taut`


class Tree(NamedTuple):
    """The shortest-path tree of a search: the best way found to each state."""

    cost: Floats  # inf where there is none; set to -inf beforehand to bar a state
    length: Floats
    parent: Ints
    link: Ints  # the link that it arrived by, or WALKED or START
    origin: Ints  # which of the starts it came from
    rank: Ints  # the order in which the search went on from it; -1 if it did not

    @classmethod
    def blank(cls, graph: Graph) -> "Tree":
        """A tree in which no state has been reached."""
        size = len(graph.points) * (graph.hops + 1)
        parent, link, origin = np.zeros((3, size), np.int64)
        rank = np.full(size, -1, np.int64)
        return cls(np.full(size, np.inf), np.full(size, np.inf), parent, link, origin, rank)

    def best_states(self, graph: Graph, vertices: Ints) -> Ints:
        """The cheapest state of each vertex."""
        layers = self.cost.reshape(graph.hops + 1, -1)[:, vertices]
        return np.asarray(layers.argmin(axis=0) * len(graph.points) + vertices)

    def states_to(self, state: int) -> list[int]:
        """The way from a start to `state`."""
        way = [state]
        while self.link[way[-1]] != START:
            way.append(int(self.parent[way[-1]]))
        return way[::-1]


class Sweep(NamedTuple):
    """Edges that need no search: it is enough to try each once afterwards, in this order."""

    tails: SmallInts
    heads: SmallInts
    lengths: Floats


NO_SWEEP = Sweep(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


class _Heap(NamedTuple):
    """A 4-ary min-heap of the states that wait to be settled."""

    keys: Floats
    states: Ints
    places: Ints  # where each state is in the heap, or -1

    @classmethod
    def for_graph(cls, graph: Graph) -> "_Heap":
        size = len(graph.points) * (graph.hops + 1)
        return cls(np.empty(size), np.empty(size, np.int64), np.full(size, -1, np.int64))


def search(
    graph: Graph,
    sources: Ints,
    *,
    head_starts: Floats | None = None,
    barred: Bools | None = None,
    goal: int = -1,
    estimate: Floats | None = None,
) -> Tree:
    """Searches from all `sources` at once, everywhere or until `goal` is reached.

    `head_starts` gives each source a length to begin with, and no way passes a `barred` vertex.
    `estimate` gives each vertex a lower bound on the rest of the way, which makes this A*.
    """
    tree = Tree.blank(graph)
    if barred is not None:
        tree.cost.reshape(graph.hops + 1, -1)[:, barred] = -np.inf
    head_starts = np.zeros(len(sources)) if head_starts is None else head_starts
    estimate = np.zeros(len(graph.points)) if estimate is None else estimate
    _search(graph, sources, head_starts, goal, estimate, tree, _Heap.for_graph(graph))
    if barred is not None:
        tree.cost[tree.cost == -np.inf] = np.inf
    return tree


def lengths(
    graph: Graph, sources: Ints, targets: Ints, sweep: Sweep = NO_SWEEP, limit: float = np.inf
) -> Floats:
    """The length of the shortest way from each source to each target; inf from `limit` on."""
    table = np.empty((len(sources), len(targets)))
    zeros = np.zeros(len(graph.points))
    # Batches are short enough for progress to show and for Ctrl-C to be heard.
    size = max(1, 200_000 // (len(graph.points) * (graph.hops + 1) ** 3 + 1))

    def batch(first: int) -> int:
        tree, heap, best = Tree.blank(graph), _Heap.for_graph(graph), np.empty(len(zeros))
        for row in range(first, min(first + size, len(sources))):
            tree.cost[:], tree.rank[:] = limit, -1
            _search(graph, sources[row : row + 1], zeros, -1, zeros, tree, heap)
            _best_lengths(tree, sweep, limit, best)
            table[row] = best[targets]
        return first + size

    for done in in_parallel(batch, range(0, len(sources), size)):
        if done < len(sources):
            announce(f"Measuring walks: {done:,} of {len(sources):,}")
    return table


@helper
def span(first: Ints, vertex: int) -> tuple[int, int]:
    """The range of the edges that leave a vertex, given `Edges.first`."""
    last = len(first) - 1
    return first[min(vertex, last)], first[min(vertex + 1, last)]


@helper
def is_taut(before: complex, after: complex, inward: complex, eps: float) -> bool:
    """Whether a walk that arrives along `before` and leaves along `after` wraps the corner."""
    doubt = SLACK * norm(before) + 4 * NEAR * eps
    wall_side = cross(before, inward)
    if abs(wall_side) <= doubt:
        return True
    sign = 1.0 if wall_side > 0 else -1.0
    size = abs(after.real) + abs(after.imag)
    if sign * cross(after, inward) < -SLACK * size - 4 * NEAR * eps:
        return False
    return bool(sign * cross(before, after) >= -doubt * size - 4 * NEAR * eps * norm(before))


@helper
def seems_taut(
    before: complex, after: complex, inward: complex, eps: float, is_relay: bool, climbs: bool
) -> bool:
    """`is_taut` for geodesics as seen from above. At a relay, a walk must go straight on."""
    if (is_relay or climbs) and dot(before, after) >= _STRAIGHT * norm(before) * norm(after):
        return True
    return not is_relay and is_taut(before, after, inward, eps)


@helper
def _taut_span(
    points: Points, heads: SmallInts, point: complex, before: complex, inward: complex, eps: float
) -> tuple[int, int]:
    """The range among a fanned corner's `heads` to which a walk can go on tautly.

    They are those nearest the corner's wall on one side, so a binary search finds them.
    """
    is_last = cross(before, inward) > 0
    low, high = 0, len(heads)
    while low < high:
        middle = (low + high) >> 1
        if is_taut(before, points[heads[middle]] - point, inward, eps) == is_last:
            high = middle
        else:
            low = middle + 1
    return (low, len(heads)) if is_last else (0, low)


@helper
def _put(heap: _Heap, at: int, key: float, state: int) -> None:
    heap.keys[at], heap.states[at], heap.places[state] = key, state, at


@helper
def _push(heap: _Heap, size: int, key: float, state: int) -> int:
    """Adds a state or lowers its key, and returns the new size."""
    at = heap.places[state]
    if at < 0:
        at, size = size, size + 1
    while at > 0 and heap.keys[(at - 1) >> 2] > key:
        above = (at - 1) >> 2
        _put(heap, at, heap.keys[above], heap.states[above])
        at = above
    _put(heap, at, key, state)
    return size


@helper
def _pop(heap: _Heap, size: int) -> int:
    """Takes the least state out. `size` is what remains."""
    least, key, at = heap.states[0], heap.keys[size], 0
    while 4 * at + 1 < size:
        below, below_key = 4 * at + 1, heap.keys[4 * at + 1]
        for other in range(below + 1, min(below + 4, size)):
            below = other if heap.keys[other] < below_key else below
            below_key = min(below_key, heap.keys[other])
        if below_key >= key:
            break
        _put(heap, at, below_key, heap.states[below])
        at = below
    _put(heap, at, key, heap.states[size])
    heap.places[least] = -1
    return int(least)


@kernel
def _search(
    graph: Graph,
    sources: Ints,
    head_starts: Floats,
    goal: int,
    estimate: Floats,
    tree: Tree,
    heap: _Heap,
) -> None:
    """Dijkstra's algorithm, or A*, over the edges that keep a walk taut.

    A state's cost is final once it has a rank. A vertex that is no corner enters the heap only if a
    walk can go on from it. The code hands helpers single arrays, not the whole graph, because numba
    counts a reference to each array at each call.
    """
    size = settled = 0
    for origin in range(len(sources)):
        vertex = sources[origin]
        if head_starts[origin] < tree.cost[vertex]:
            tree.cost[vertex] = tree.length[vertex] = head_starts[origin]
            tree.link[vertex], tree.origin[vertex] = START, origin
            size = _push(heap, size, head_starts[origin] + estimate[vertex], vertex)
    vertex_count = len(graph.points)
    all_edges = graph.walks[0], graph.walks[1], graph.links
    is_relay, heights = graph.relief
    while size:
        size -= 1
        state = _pop(heap, size)
        tree.rank[state] = settled
        settled += 1
        vertex = state % vertex_count
        if vertex == goal:
            return
        layer, cost = state - vertex, tree.cost[state]
        if layer and tree.cost[state - vertex_count] <= cost:
            continue  # as cheap with a hop to spare
        may_hop = layer + vertex_count < len(tree.cost)
        point, walked = graph.points[vertex], tree.link[state] == WALKED
        before = point - graph.points[tree.parent[state] % vertex_count] if walked else 0j
        for kind in range(3):
            is_link = kind == 2
            if walked and not is_link and vertex >= graph.corner_count:
                continue  # bending in the open never helps
            edges = all_edges[kind]
            begin, end = span(edges.first, vertex)
            is_sure = is_link or not walked
            if kind == 0 and walked and graph.is_fanned[vertex]:
                heads, inward = edges.to[begin:end], graph.inward[vertex]
                low, high = _taut_span(graph.points, heads, point, before, inward, graph.eps)
                begin, end = begin + low, begin + high
                is_sure = True
            for edge in range(begin, end):
                to, next_cost = edges.to[edge], cost + edges.cost[edge]
                next_state = layer + to
                if is_link and graph.is_hop[edge]:
                    if not may_hop or tree.cost[next_state] <= next_cost:
                        continue
                    next_state += vertex_count
                if next_cost >= tree.cost[next_state]:
                    continue
                after = graph.points[to] - point
                if not is_sure and not len(heights):
                    if not is_taut(before, after, graph.inward[vertex], graph.eps):
                        continue
                elif not is_sure and to < graph.corner_count and not is_relay[to]:
                    behind, inward = tree.parent[state] % vertex_count, graph.inward[vertex]
                    climbs = heights[behind] != heights[vertex] or heights[to] != heights[vertex]
                    if not seems_taut(before, after, inward, graph.eps, is_relay[vertex], climbs):
                        continue
                if tree.rank[next_state] >= 0:
                    continue  # only rounding in the estimate can bring us back here
                tree.cost[next_state] = next_cost
                tree.length[next_state] = tree.length[state] + edges.length[edge]
                tree.parent[next_state], tree.origin[next_state] = state, tree.origin[state]
                tree.link[next_state] = edge if is_link else WALKED
                goes_on = is_link or to < graph.corner_count or to == goal
                if not goes_on:
                    low, high = span(graph.links.first, to)  # its hops are listed last
                    goes_on = low < high and (may_hop or not graph.is_hop[low])
                if goes_on:
                    size = _push(heap, size, next_cost + estimate[to], next_state)


@kernel
def _best_lengths(tree: Tree, sweep: Sweep, limit: float, best: Floats) -> None:
    """Puts the length of the cheapest way to each vertex in `best`."""
    for vertex in range(len(best)):
        cost, best[vertex] = limit, np.inf
        for state in range(vertex, len(tree.cost), len(best)):
            if tree.cost[state] < cost:
                cost, best[vertex] = tree.cost[state], tree.length[state]
    for edge in range(len(sweep.tails)):
        head = sweep.heads[edge]
        best[head] = min(best[head], best[sweep.tails[edge]] + sweep.lengths[edge])
