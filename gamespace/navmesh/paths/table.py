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
    unused = Scratch.for_graph(graph)

    def batch(first: int) -> int:
        rows = slice(first, first + size)
        best = np.full((vertex_count, len(sources[rows])), np.inf)
        tree, scratch = Tree.blank(graph), unused.another()
        _search_each(graph, sources[rows], limit, np.zeros(vertex_count), tree, scratch, best)
        _sweep(sweep, best, targets, limit, table[rows])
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
        for layer in range(0, len(tree.cost), len(best)):
            for vertex in range(len(best)):
                # The first layer's entry becomes the least cost in any layer.
                cost = tree.cost[layer + vertex]
                if cost < (tree.cost[vertex] if layer else limit):
                    tree.cost[vertex], best[vertex, source] = cost, tree.length[layer + vertex]


@kernel
def _sweep(sweep: Sweep, best: Floats, targets: Ints, limit: float, rows: Floats) -> None:
    """Relaxes each edge once for all sources, and copies the targets' lengths to their `rows`.

    The sources lie side by side in `best`, so the processor takes several at a time.
    """
    for edge in range(len(sweep.tails)):
        tail, head, length = sweep.tails[edge], sweep.heads[edge], sweep.lengths[edge]
        for source in range(best.shape[1]):
            best[head, source] = min(best[head, source], best[tail, source] + length)
    for column in range(len(targets)):
        for source in range(len(rows)):
            length = best[targets[column], source]
            rows[source, column] = length if length < limit else np.inf
