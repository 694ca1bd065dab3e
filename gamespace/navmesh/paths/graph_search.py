"""Shortest ways over a graph of vertices: Dijkstra's search, or A* when given an estimate.

A state is a vertex and the number of hops used to reach it: `hops * vertex_count + vertex`.
The states with one number of hops are a layer. No way leads back to an earlier layer, so they are
searched in turn, and the thousands of vertices from which only hops lead on stay out of the heap.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, SmallInts, starts
from gamespace.jit import helper, inlined, kernel
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, norm
from gamespace.navmesh.paths.heap import Heap, clear, pop, push
from gamespace.navmesh.paths.vertices import SLACK

WALKED = -1
"""The link by which a state was reached, if it was reached on foot."""

START = -2
"""The link of a state where the search began."""

# Where a geodesic goes by a relay or crosses a crease, it may seem from above to turn this much.
_STRAIGHT = np.cos(0.2)

_FEW = 24  # edges, which it is quicker to try one by one than to search among
_STRIDE = 31  # edges, the most that `taut_span` skips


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


_STEP = np.dtype([("vertex", "i8"), ("link", "i8"), ("cost", "f8"), ("length", "f8")])
"""A way on from the state being settled: where it leads, the cost there, and its own length."""


class Scratch(NamedTuple):
    """The working memory of a search, which leaves it fit for the next."""

    heap: Heap
    steps: Records

    @classmethod
    def for_graph(cls, graph: Graph) -> "Scratch":
        most_edges = sum(np.diff(one.first).max(initial=0) for one in (*graph.walks, graph.links))
        heap = Heap.with_room_for(len(graph.points) * (graph.hops + 1))
        return cls(heap, np.empty(most_edges, _STEP))

    def another(self) -> "Scratch":
        """One of the same size, for a search on another thread."""
        return Scratch(Heap.with_room_for(len(self.heap.keys)), np.empty_like(self.steps))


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
    _search(graph, sources, head_starts, goal, estimate, tree, Scratch.for_graph(graph))
    if barred is not None:
        tree.cost[tree.cost == -np.inf] = np.inf
    return tree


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


@inlined
def taut_span(
    points: Points, edges: Edges, vertex: int, before: complex, inward: complex, eps: float
) -> tuple[int, int]:
    """The range of a fanned corner's edges along which a walk can go on tautly.

    They are those nearest the corner's wall on one side. Bisection would wait for memory at each
    probe of a large fan, so the search strides in from that wall, and bisects only the last stride.
    """
    begin, end = span(edges.first, vertex)
    point, is_last = points[vertex], cross(before, inward) > 0
    taut, most = 0, end - begin
    while taut < most:
        probe = taut + min(_STRIDE, (most - taut) >> 1)
        head = edges.to[end - 1 - probe if is_last else begin + probe]
        if is_taut(before, points[head] - point, inward, eps):
            taut = probe + 1
        else:
            most = probe
    return (end - taut, end) if is_last else (begin, begin + taut)


@helper
def _list_walks(
    edges: Edges,
    begin: int,
    end: int,
    costs: Floats,
    state: int,
    layer: int,
    steps: Records,
    count: int,
) -> int:
    """Adds to `count` steps those of some edges that lower a cost, and returns the new count."""
    _, heads, edge_costs, lengths = edges
    so_far = costs[state]
    for edge in range(begin, end):
        to, cost = heads[edge], so_far + edge_costs[edge]
        if cost < costs[layer + to]:
            step = steps[count]
            step["vertex"], step["link"] = to, WALKED
            step["cost"], step["length"] = cost, lengths[edge]
            count += 1
    return count


@kernel
def _search(
    graph: Graph,
    sources: Ints,
    head_starts: Floats,
    goal: int,
    estimate: Floats,
    tree: Tree,
    scratch: Scratch,
) -> None:
    """`grow`, for Python to call."""
    grow(graph, sources, head_starts, goal, estimate, tree, scratch)


@helper
def grow(
    graph: Graph,
    sources: Ints,
    head_starts: Floats,
    goal: int,
    estimate: Floats,
    tree: Tree,
    scratch: Scratch,
) -> None:
    """Grows a tree from some sources, one layer after another."""
    vertex_count, size, settled = len(graph.points), 0, 0
    for origin in range(len(sources)):
        vertex = sources[origin]
        if head_starts[origin] < tree.cost[vertex]:
            tree.cost[vertex] = tree.length[vertex] = head_starts[origin]
            tree.link[vertex], tree.origin[vertex] = START, origin
            size = push(scratch.heap, size, head_starts[origin] + estimate[vertex], vertex)
    to_beat = np.inf  # the key at which an earlier layer reached the goal
    for layer in range(0, len(tree.cost), max(vertex_count, 1)):
        if layer:
            size, settled = _hop_into(graph, layer, estimate, settled, tree, scratch.heap)
        settled = _settle(graph, layer, size, settled, goal, to_beat, estimate, tree, scratch)
        if goal >= 0 and tree.rank[layer + goal] >= 0:
            to_beat = tree.cost[layer + goal] + estimate[goal]


@helper
def _is_needless(costs: Floats, state: int, vertex_count: int) -> bool:
    """Whether a state's vertex is reached as cheaply with one hop fewer."""
    return bool(state >= vertex_count and costs[state - vertex_count] <= costs[state])


@helper
def _hop_into(
    graph: Graph, layer: int, estimate: Floats, settled: int, tree: Tree, heap: Heap
) -> tuple[int, int]:
    """Takes every hop out of the layer before this one, and puts the landings in the empty heap.

    Returns the heap's size, and how many states have a rank now.
    """
    links, is_hop, costs, vertex_count = graph.links, graph.is_hop, tree.cost, len(graph.points)
    earlier, size = layer - vertex_count, 0
    for vertex in range(len(links.first) - 1):
        state, begin, end = earlier + vertex, links.first[vertex], links.first[vertex + 1]
        if begin == end or not np.isfinite(costs[state]):
            continue
        if _is_needless(costs, state, vertex_count):
            continue
        if tree.rank[state] < 0:
            tree.rank[state], settled = settled, settled + 1
        for link in range(begin, end):
            to, cost = links.to[link], costs[state] + links.cost[link]
            if is_hop[link] and cost < min(costs[earlier + to], costs[layer + to]):
                _reach(tree, layer + to, state, link, cost, links.length[link])
                size = push(heap, size, cost + estimate[to], layer + to)
    return size, settled


@inlined
def _reach(tree: Tree, state: int, parent: int, link: int, cost: float, step: float) -> None:
    """Records a cheaper way to a state, whose last step has the length `step`."""
    tree.cost[state], tree.length[state] = cost, tree.length[parent] + step
    tree.parent[state], tree.link[state], tree.origin[state] = parent, link, tree.origin[parent]


@helper
def _settle(
    graph: Graph,
    layer: int,
    size: int,
    settled: int,
    goal: int,
    to_beat: float,
    estimate: Floats,
    tree: Tree,
    scratch: Scratch,
) -> int:
    """Dijkstra's algorithm, or A*, within one layer and over the edges that keep a walk taut.

    It starts from the `size` states in the heap, and ends at the goal or at the key `to_beat`.
    Returns how many states have a rank now; the cost of each of those is final. Most edges lower
    no cost, so the few that do are listed first, and only those are looked at closely. A vertex
    enters the heap only if a walk can go on from it in this layer.
    """
    points, corner_count, eps = graph.points, graph.corner_count, graph.eps
    (own, added), links, is_hop = graph.walks, graph.links, graph.is_hop
    (is_relay, heights), (heap, steps) = graph.relief, scratch
    costs, vertex_count = tree.cost, len(points)
    while size and heap.keys[0] < to_beat:
        size -= 1
        state = pop(heap, size)
        tree.rank[state], settled = settled, settled + 1
        vertex, walked = state - layer, tree.link[state] == WALKED
        if vertex == goal:
            break
        behind = tree.parent[state] - layer if walked else vertex
        point, inward = points[vertex], graph.inward[vertex]
        before = point - points[behind]

        count = surely_taut = 0
        if not walked or vertex < corner_count:  # bending in the open never helps
            begin, end = span(own.first, vertex)
            is_narrowed = walked and end - begin > _FEW and graph.is_fanned[vertex]
            if is_narrowed:
                begin, end = taut_span(points, own, vertex, before, inward, eps)
            count = _list_walks(own, begin, end, costs, state, layer, steps, count)
            surely_taut = count if is_narrowed else 0
            begin, end = span(added.first, vertex)
            count = _list_walks(added, begin, end, costs, state, layer, steps, count)
        walks = count
        begin, end = span(links.first, vertex)
        for link in range(begin, end):
            if is_hop[link]:
                break  # a vertex's hops are listed last
            to, cost = links.to[link], costs[state] + links.cost[link]
            if cost < costs[layer + to]:
                step = steps[count]
                step["vertex"], step["link"] = to, link
                step["cost"], step["length"] = cost, links.length[link]
                count += 1

        for at in range(count):
            step = steps[at]
            to, cost = step["vertex"], step["cost"]
            if walked and surely_taut <= at < walks:
                after = points[to] - point
                if not len(heights):
                    if not is_taut(before, after, inward, eps):
                        continue
                elif to < corner_count and not is_relay[to]:
                    climbs = heights[behind] != heights[vertex] or heights[to] != heights[vertex]
                    if not seems_taut(before, after, inward, eps, is_relay[vertex], climbs):
                        continue
            # An earlier step may lead there too. Rounding in the estimate can reach a final state.
            if cost >= costs[layer + to] or tree.rank[layer + to] >= 0:
                continue
            _reach(tree, layer + to, state, step["link"], cost, step["length"])
            goes_on = at >= walks or to < corner_count or to == goal
            if not goes_on:
                begin, end = span(links.first, to)
                goes_on = begin < end and not is_hop[begin]
            if goes_on and not _is_needless(costs, layer + to, vertex_count):
                size = push(heap, size, cost + estimate[to], layer + to)
    clear(heap, size)
    return settled
