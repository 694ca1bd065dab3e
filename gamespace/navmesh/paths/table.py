"""A table of shortest ways: a search from each source, and a sweep that many sources share."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, SmallInts
from gamespace.cores import in_parallel
from gamespace.jit import kernel
from gamespace.navmesh.paths.graph_search import Graph, Scratch, Tree, grow
from gamespace.progress import announce

_SWEPT_TOGETHER = 32  # sources


class Sweep(NamedTuple):
    """Edges that need no search: it is enough to try each once afterwards, in this order."""

    tails: SmallInts
    heads: SmallInts
    lengths: Floats


NO_SWEEP = Sweep(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


def lengths(
    graph: Graph, sources: Ints, targets: Ints, sweep: Sweep = NO_SWEEP, limit: float = np.inf
) -> Floats:
    """The length of the shortest way from each source to each target; inf from `limit` on."""
    table, vertex_count = np.empty((len(sources), len(targets))), len(graph.points)
    # Batches are short enough for progress to show and for Ctrl-C to be heard.
    size = max(1, 200_000 // (vertex_count * (graph.hops + 1) ** 3 + 1))
    size = _SWEPT_TOGETHER if len(sweep.tails) else size

    def batch(first: int) -> int:
        rows = slice(first, first + size)
        best = np.empty((vertex_count, len(sources[rows])))
        tree, scratch = Tree.blank(graph), Scratch.for_graph(graph)
        _search_each(graph, sources[rows], limit, np.zeros(vertex_count), tree, scratch, best)
        _sweep(sweep, best)
        found = best[targets].T
        table[rows] = np.where(found < limit, found, np.inf)
        return first + size

    for done in in_parallel(batch, range(0, len(sources), size)):
        if done < len(sources):
            announce(f"Measuring walks: {done:,} of {len(sources):,}")
    return table


@kernel
def _search_each(
    graph: Graph,
    sources: Ints,
    limit: float,
    zeros: Floats,
    tree: Tree,
    scratch: Scratch,
    best: Floats,
) -> None:
    """Fills `best[vertex, source]` with the length of the cheapest way that a search finds."""
    for source in range(len(sources)):
        tree.cost[:], tree.rank[:] = limit, -1
        grow(graph, sources[source : source + 1], zeros, -1, zeros, tree, scratch)
        for vertex in range(len(best)):
            cost, length, state = limit, np.inf, vertex
            while state < len(tree.cost):
                length = tree.length[state] if tree.cost[state] < cost else length
                cost, state = min(cost, tree.cost[state]), state + len(best)
            best[vertex, source] = length


@kernel
def _sweep(sweep: Sweep, best: Floats) -> None:
    """Relaxes each edge once for all sources, which the processor does several at a time."""
    for edge in range(len(sweep.tails)):
        tail, head, length = sweep.tails[edge], sweep.heads[edge], sweep.lengths[edge]
        for source in range(best.shape[1]):
            best[head, source] = min(best[head, source], best[tail, source] + length)
