"""The minimum cut of a directed graph, read from scipy's maximum flow."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from gamespace.arrays import Bools, Floats, Ints

_MOST_CAPACITY = 2**29  # scipy takes whole numbers, and adds two opposite arcs in 32 bits


class Arcs(NamedTuple):
    """One-way arcs of a graph, and what it costs to cut each."""

    tails: Ints
    heads: Ints
    prices: Floats
    tie_breaks: Floats | float = 0.0  # added to the prices only to choose between equal cuts

    @classmethod
    def of(cls, tails: Ints | int, heads: Ints | int, prices: Floats | float) -> Self:
        """A single number stands for the same in every arc."""
        tails, heads, prices = np.broadcast_arrays(tails, heads, prices)
        return cls(tails, heads, prices)

    def leaving(self, is_inside: Bools) -> Bools:
        """Which arcs lead out of a set of nodes."""
        return np.asarray(is_inside[self.tails] & ~is_inside[self.heads])


def cheapest_cut(groups: list[Arcs], source: int, sink: int, most: float) -> Bools | None:
    """The largest source side of a minimum cut, or None if that costs `most` or more.

    The sink is the last node. The chain 0, 1, 2, 3 is weakest in the middle:

    >>> chain = Arcs.of(np.array([0, 1, 2]), np.array([1, 2, 3]), np.array([5.0, 2.0, 4.0]))
    >>> cheapest_cut([chain], source=0, sink=3, most=10)
    array([ True,  True, False, False])
    """
    tails = np.concatenate([one.tails for one in groups], dtype=np.int32)
    heads = np.concatenate([one.heads for one in groups], dtype=np.int32)
    prices = np.concatenate([one.prices + one.tie_breaks for one in groups])
    used = (tails != heads) & (prices > 0)
    # The flow runs backwards. Dinic's method takes fewer phases so, if the source has many arcs.
    # Each arc is rounded before parallel ones are added up, so that equal cuts stay equal.
    capacities = (_MOST_CAPACITY * (prices[used] / most).clip(max=1)).round()
    graph = csr_array((capacities, (heads[used], tails[used])), (sink + 1, sink + 1))
    graph.data = graph.data.clip(max=_MOST_CAPACITY).astype(np.int32)
    found = maximum_flow(graph, sink, source)
    if found.flow_value >= _MOST_CAPACITY:
        return None
    # The sink's side is what it can still reach along arcs that are not full.
    spare = graph - found.flow
    is_inside = np.ones(sink + 1, np.bool_)
    is_inside[breadth_first_order(spare, sink, return_predecessors=False)] = False
    return is_inside
