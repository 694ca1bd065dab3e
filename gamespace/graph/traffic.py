"""How many routes pass through each node's cell: the thesis's Algorithm 5."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.graph.cells import Cells
from gamespace.navmesh.mesh.navmesh import Places
from gamespace.navmesh.paths.pathfinder import Pathfinder
from gamespace.navmesh.paths.search import search
from gamespace.navmesh.paths.ties import fewest_teleports, tied_steps
from gamespace.progress import announce


def node_traffic(walks: Pathfinder, cells: Cells, centres: Places, weights: Floats) -> Floats:
    """The weight through each cell, given that of the route from each node to each.

    A route's ends do not count. Walks that tie share its weight evenly; they are counted, not
    listed, since a grid of streets has millions.
    """
    ends = np.flatnonzero(weights.any(axis=0) | weights.any(axis=1))
    query, tie = walks.query(centres[ends]), 1e-9 * walks.mesh.diagonal
    forward = fewest_teleports(query, tie)
    backward = fewest_teleports(walks.query(centres[ends], backward=True), tie)
    stop_count, places = len(query.graph.points), query.stops.places
    stop_of = np.zeros(cells.count, np.int64)
    stop_of[ends] = query.added

    traffic = np.zeros(cells.count)
    for source in np.flatnonzero(weights.any(axis=1)):
        announce(f"Counting routes: node {source + 1} of {cells.count}")
        tree = search(forward, stop_of[[source]])
        targets = np.flatnonzero(weights[source])
        goals = tree.best_states(query.graph, stop_of[targets])
        targets, goals = targets[tree.cost[goals] < np.inf], goals[tree.cost[goals] < np.inf]
        steps = tied_steps(backward, tree, goals, tie)
        starts, stops = places[steps.tails % stop_count], places[steps.heads % stop_count]
        visits = cells.visits(starts, stops)
        if steps.linked.any():
            # A link passes over the cells between its ends.
            links = steps.linked
            visits[links] = cells.around(starts[links]) | cells.around(stops[links])
        # For each state: its walks that miss a cell, those that at most skirt it, and all of them.
        misses = np.hstack([visits == 0, visits < 1, np.ones((len(visits), 1), np.bool_)])
        counts = {int(stop_of[source]): np.ones(2 * cells.count + 1)}
        for tail, head, miss in zip(
            steps.tails.tolist(), steps.heads.tolist(), misses, strict=True
        ):
            counts[head] = counts.get(head, 0) + counts[tail] * miss
        for target, goal in zip(targets, goals.tolist(), strict=True):
            share = 1 - counts[goal][:-1].reshape(2, -1).mean(axis=0) / counts[goal][-1]
            share[[source, target]] = 0
            traffic += weights[source, target] * share
    return traffic
