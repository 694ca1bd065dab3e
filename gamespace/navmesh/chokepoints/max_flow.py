"""The minimum cut of a directed graph, read from scipy's maximum flow."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from gamespace.arrays import Bools, Ints

_MOST_CAPACITY = 2**30 - 1  # scipy adds two opposite arcs in 32 bits


def minimum_cut(
    count: int, tails: Ints, heads: Ints, capacities: Ints, source: int, sink: int
) -> tuple[int, Bools]:
    """The least capacity that parts source from sink, and the largest source side that has it.

    Parallel arcs add up, to at most 2**30 - 1. The chain 0, 1, 2, 3 is weakest in the middle:

    >>> arcs = np.array([0, 1, 2]), np.array([1, 2, 3]), np.array([5, 2, 4])
    >>> minimum_cut(4, *arcs, source=0, sink=3)
    (2, array([ True,  True, False, False]))
    """
    graph = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), (count,) * 2)
    graph.data = graph.data.clip(max=_MOST_CAPACITY).astype(np.int32)
    found = maximum_flow(graph, source, sink)
    # The sink's side is what can still reach it along arcs that are not full.
    spare = graph - found.flow
    is_inside = np.ones(count, np.bool_)
    is_inside[breadth_first_order(spare.T, sink, return_predecessors=False)] = False
    return int(found.flow_value), is_inside
