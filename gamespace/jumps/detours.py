"""Searches among the stations, to tell which moves shorten a walk.

Both searches are the witness search of contraction hierarchies (Geisberger, Sanders, Schultes and
Delling, 2008): Dijkstra's algorithm, stopped as soon as the question is settled.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, starts
from gamespace.jit import kernel


class Ways(NamedTuple):
    """The walks and legs known so far, as a graph's edges, grouped by the vertex they leave."""

    first: Ints
    heads: Ints
    costs: Floats
    numbers: Ints  # each edge's place in the lists that it was made from

    @classmethod
    def of(cls, count: int, *groups: tuple[Ints, Ints, Floats]) -> "Ways":
        """The graph of `count` vertices with some groups of edges: tails, heads and costs."""
        tails, heads, costs = (np.concatenate(column) for column in zip(*groups, strict=True))
        order = np.argsort(tails, kind="stable")
        return cls(starts(tails, count), heads[order], costs[order], order)


class Chains(NamedTuple):
    """Ways from floor to floor over perches. Each is a run of `edges`, by their `Ways.numbers`."""

    first: Ints
    edges: Ints


def detours(ways: Ways, tails: Ints, heads: Ints, limits: Floats) -> Floats:
    """The shortest known way from each tail to its head. One past its limit may be overstated.

    The tails must be in order.
    """
    found = np.empty(len(tails))
    _measure(ways, tails.copy(), heads.copy(), limits, found)
    return found


def chains(ways: Ways, is_perch: Bools, sources: Ints) -> Chains:
    """The shortest ways from `sources` that touch only perches between their two ends."""
    first, edges = _chains(ways, is_perch, sources)
    return Chains(first, ways.numbers[edges])


@kernel
def _measure(ways: Ways, tails: Ints, heads: Ints, limits: Floats, found: Floats) -> None:
    """Searches once from each distinct tail, as far as the greatest of its limits."""
    first, onward, costs, _ = ways
    best, begin = np.full(len(first), np.inf), 0
    while begin < len(tails):
        end = np.searchsorted(tails, tails[begin], side="right")
        limit, heap, touched = limits[begin:end].max(), [(0.0, tails[begin])], [tails[begin]]
        best[tails[begin]] = 0.0
        while heap:
            cost, vertex = heappop(heap)
            for edge in range(first[vertex], first[vertex + 1] if cost == best[vertex] else 0):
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
def _chains(ways: Ways, is_perch: Bools, sources: Ints) -> tuple[Ints, Ints]:
    """Searches from each source for as long as some way in the heap is a chain.

    A way is a chain if it has gone from the source onto a perch, and from perches only since.
    """
    first, onward, costs, _ = ways
    best = np.full(len(first), np.inf)
    parents, arrivals = np.zeros(len(first), np.int64), np.zeros(len(first), np.int64)
    chain_starts, edges = [0], [0][:0]
    for source in sources:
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
