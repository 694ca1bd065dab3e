"""Where an agent stands on a tour of several nodes.

A node inside a wall may be reached from either side. A tour must leave it by the side that it came
to, or it would pass through the wall. So here each stop on the way is given one side.
"""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import smallest_of_each
from gamespace.model.agent import Agent
from gamespace.navmesh import Places


def stops_on_trip(agent: Agent, nodes: Sequence[int]) -> Places:
    """The side of each node that makes a trip through them, in order, the shortest."""
    stops = agent.nodes[list(nodes)]
    if (sides := stops.sides) is None:
        return stops
    legs = agent.distances_between(sides.places) + sides.penalties
    first = np.flatnonzero(sides.owners == 0)
    trips = [(sides.penalties[side], [side]) for side in first]  # the best to each side of a stop
    for stop in range(1, len(stops)):
        trips = [
            min((length + legs[way[-1], side], [*way, side]) for length, way in trips)
            for side in np.flatnonzero(sides.owners == stop)
        ]
    return sides.only(np.array(min(trips)[1])).gathered()


def stops_on_rounds(agent: Agent, homes: Sequence[int], nodes: Sequence[int]) -> Places:
    """The `homes`, and then each node on the side that is soonest reached from them.

    Of sides that tie, it is the one nearest to all the other stops.
    """
    starts, stops = agent.nodes[list(homes)], agent.nodes[list(nodes)]
    if sides := stops.sides:
        walks = agent.distances_between(Places.join([starts, sides.places]))[:, len(starts) :]
        soonest = walks[: len(starts)].min(axis=0) + sides.penalties
        centrality = np.where(walks < np.inf, walks, 0).mean(axis=0)
        stops = sides.only(smallest_of_each(sides.owners, soonest + 1e-6 * centrality)).gathered()
    return Places.join([starts, stops])
