"""The minimum cut of a network, by Dinic's method.

Each edit needs dozens of cuts of small networks, on which scipy's spends longer checking and
converting its input than this takes in all.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Ints, starts
from gamespace.jit import helper, kernel


class _Network(NamedTuple):
    """Arc `a ^ 1` is arc `a` turned round."""

    first: Ints
    leaving: Ints  # the arcs, grouped by their tails
    heads: Ints
    spare: Ints


def minimum_cut(
    count: int, tails: Ints, heads: Ints, capacities: Ints, source: int, sink: int
) -> tuple[int, Bools]:
    """The least capacity that parts source from sink, and the largest source side that has it."""
    ends = np.c_[tails, heads].ravel()
    spare = np.c_[capacities, np.zeros_like(capacities)].ravel()
    network = _Network(starts(ends, count), np.argsort(ends), np.c_[heads, tails].ravel(), spare)
    levels, tried, way = np.empty((3, count), np.int64)
    return _fill(network, source, sink, levels, tried, way), levels < 0


@helper
def _level(network: _Network, sink: int, levels: Ints, queue: Ints) -> None:
    """Counts each node's steps to the sink along arcs with room to spare; -1 if there are none."""
    for node in range(len(levels)):
        levels[node] = -1
    levels[sink], queue[0], at, queued = 0, sink, 0, 1
    while at < queued:
        for arc in network.leaving[network.first[queue[at]] : network.first[queue[at] + 1]]:
            node = network.heads[arc]
            if network.spare[arc ^ 1] > 0 and levels[node] < 0:
                levels[node], queue[queued] = levels[queue[at]] + 1, node
                queued += 1
        at += 1


@kernel
def _fill(network: _Network, source: int, sink: int, levels: Ints, tried: Ints, way: Ints) -> int:
    """Sends all that can flow. `tried` is where each node's arcs that may still help begin."""
    flow = 0
    _level(network, sink, levels, way)
    while levels[source] >= 0:
        for node in range(len(tried)):
            tried[node] = network.first[node]
        depth = 0
        while depth >= 0:
            node = network.heads[way[depth - 1]] if depth else source
            if node == sink:
                sent = network.spare[way[0]]
                for arc in way[:depth]:
                    sent = min(sent, network.spare[arc])
                for arc in way[:depth]:
                    network.spare[arc] -= sent
                    network.spare[arc ^ 1] += sent
                flow, depth = flow + sent, 0
            elif tried[node] == network.first[node + 1]:
                levels[node], depth = -2, depth - 1  # a dead end for the rest of this round
            else:
                arc = network.leaving[tried[node]]
                if network.spare[arc] > 0 and levels[network.heads[arc]] == levels[node] - 1:
                    way[depth], depth = arc, depth + 1
                else:
                    tried[node] += 1
        _level(network, sink, levels, way)
    return flow
