"""Searches among the stations, to tell which moves shorten a walk.

Both searches are the witness search of contraction hierarchies (Geisberger, Sanders, Schultes and
Delling, 2008): Dijkstra's algorithm, stopped as soon as the question is settled.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, starts
from gamespace.jit import kernel


class Graph(NamedTuple):
    """The walks and legs known so far, as a graph's edges, grouped by the vertex they leave."""

    first: Ints
    heads: Ints
    costs: Floats
    numbers: Ints  # each edge's place in the lists that it was made from

    @classmethod
    def of(cls, count: int, *groups: tuple[Ints, Ints, Floats]) -> "Graph":
        """The graph of `count` vertices with some groups of edges: tails, heads and costs."""
        tails, heads, costs = (np.concatenate(column) for column in zip(*groups, strict=True))
        order = np.argsort(tails, kind="stable")
        return cls(starts(tails, count), heads[order], costs[order], order)


class Chains(NamedTuple):
    """Paths from floor to floor over perches. Each is a run of `edges`, by `Graph.numbers`."""

    first: Ints
    edges: Ints


def detours(graph: Graph, tails: Ints, heads: Ints, limits: Floats) -> Floats:
    """The length of the shortest path from each tail to its head. The tails must be sorted.

    The result may be inf where that length is more than the pair's limit.
    """
    found = np.empty(len(tails))
    _search_from_each(graph, tails.copy(), heads.copy(), limits, found)
    return found


def chains(graph: Graph, is_perch: Bools, sources: Ints) -> Chains:
    """The shortest paths from `sources` that touch only perches between their two ends."""
    first, edges = _chains(graph, is_perch, sources)
    return Chains(first, graph.numbers[edges])


@kernel
def _search_from_each(
    graph: Graph, tails: Ints, heads: Ints, limits: Floats, found: Floats
) -> None:
    """Searches once from each distinct tail, as far as the greatest of its limits."""
    first, onward, costs, _ = graph
    best, begin = np.full(len(first), np.inf), 0
    while begin < len(tails):
        end = np.searchsorted(tails, tails[begin], side="right")
        limit, heap, touched = limits[begin:end].max(), [(0.0, tails[begin])], [tails[begin]]
        best[tails[begin]] = 0.0
        while heap:
            cost, vertex = heappop(heap)
            if cost > best[vertex]:
                continue
            for edge in range(first[vertex], first[vertex + 1]):
                to, total = onward[edge], cost + costs[edge]
                if total < best[to] and total <= limit:
                    best[to] = total
                    touched.append(to)
                    heappush(heap, (total, to))
        found[begin:end] = best[heads[begin:end]]
        for vertex in touched:
            best[vertex] = np.inf
        begin = end


@kernel
def _chains(graph: Graph, is_perch: Bools, sources: Ints) -> tuple[Ints, Ints]:
    """Searches from each source for as long as some path in the heap is a chain.

    A path is a chain if its first edge leads onto a perch, and all its later edges start at one.
    """
    first, onward, costs, _ = graph
    best = np.full(len(first), np.inf)
    parents, arrivals = np.zeros(len(first), np.int64), np.zeros(len(first), np.int64)
    chain_starts, edges = [0], [0][:0]  # numba needs an item to infer an empty list's type
    for source in sources:
        # `waiting` counts the chains in the heap.
        best[source], heap, touched, waiting = 0.0, [(0.0, source, 1)], [source], 1
        while waiting:
            cost, vertex, is_chain = heappop(heap)
            waiting -= is_chain
            if cost > best[vertex]:
                continue
            if is_chain and vertex != source and not is_perch[vertex]:
                back, is_chain = vertex, 0
                while back != source:
                    edges.insert(chain_starts[-1], arrivals[back])
                    back = parents[back]
                chain_starts.append(len(edges))
            for edge in range(first[vertex], first[vertex + 1]):
                to, total = onward[edge], cost + costs[edge]
                if total < best[to]:
                    goes_on = int(is_chain and (is_perch[to] or vertex != source))
                    best[to], parents[to], arrivals[to] = total, vertex, edge
                    touched.append(to)
                    heappush(heap, (total, to, goes_on))
                    waiting += goes_on
        for vertex in touched:
            best[vertex] = np.inf
    return np.array(chain_starts), np.array(edges)
