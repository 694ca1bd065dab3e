"""How many routes pass through each node's cell: the thesis's Algorithm 5."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.graph.cells import Cells
from gamespace.navmesh import Pathfinder, Places, Sides
from gamespace.navmesh.paths import Query, Steps, Tree, fewest_teleports, search, tied_steps
from gamespace.progress import announce


def node_traffic(pathfinder: Pathfinder, cells: Cells, centres: Places, weights: Floats) -> Floats:
    """The total weight of the routes through each cell. `weights` is by start and end node.

    A route's ends do not count. Walks that tie share its weight evenly; they are counted, not
    listed, since a grid of streets has millions.
    """
    ends = np.flatnonzero(weights.any(axis=0) | weights.any(axis=1))
    sides = centres[ends].every_side
    weights = _between_sides(pathfinder, sides, weights[np.ix_(ends, ends)])
    cell_of = cells.of_nodes[ends[sides.owners]]
    query, tie = pathfinder.query(sides.places), 1e-9 * pathfinder.mesh.diagonal
    forward = fewest_teleports(query, tie)
    backward = fewest_teleports(pathfinder.query(sides.places, backward=True), tie)
    vertex_count, places = len(query.graph.points), query.vertices.places
    vertex_of = query.added

    traffic = np.zeros(cells.count)
    for source in np.flatnonzero(weights.any(axis=1)):
        announce(f"Counting routes: {source + 1} of {len(weights)}")
        tree = search(forward, vertex_of[[source]])
        targets = np.flatnonzero(weights[source])
        goals = tree.best_states(query.graph, vertex_of[targets])
        targets, goals = targets[tree.cost[goals] < np.inf], goals[tree.cost[goals] < np.inf]
        steps = tied_steps(backward, tree, goals, tie)
        starts, finishes = places[steps.tails % vertex_count], places[steps.heads % vertex_count]
        visits = _visits(cells, query, tree, steps)
        if steps.linked.any():
            # A link passes over the cells between its ends.
            links = steps.linked
            visits[links] = cells.around(starts[links]) | cells.around(finishes[links])
        # For each state: its walks that miss a cell, those that at most skirt it, and all of them.
        misses = np.hstack([visits == 0, visits < 1, np.ones((len(visits), 1), np.bool_)])
        counts = {int(vertex_of[source]): np.ones(2 * cells.count + 1)}
        for tail, head, miss in zip(
            steps.tails.tolist(), steps.heads.tolist(), misses, strict=True
        ):
            counts[head] = counts.get(head, 0) + counts[tail] * miss
        for target, goal in zip(targets, goals.tolist(), strict=True):
            share = 1 - counts[goal][:-1].reshape(2, -1).mean(axis=0) / counts[goal][-1]
            share[cell_of[[source, target]]] = 0
            traffic += weights[source, target] * share
    return traffic[cells.of_nodes]


def _between_sides(pathfinder: Pathfinder, sides: Sides, weights: Floats) -> Floats:
    """Each route's weight, shared evenly among the pairs of sides that make it shortest."""
    if len(sides.owners) == len(weights):
        return weights
    pairs = np.ix_(sides.owners, sides.owners)
    table = pathfinder.distances(sides.places)
    shortest = sides.least(sides.least(table).T).T
    is_best = table + sides.penalties + sides.penalties[:, None] <= shortest[pairs] * (1 + 1e-9)
    ties = np.zeros_like(weights)
    np.add.at(ties, pairs, is_best)
    return np.asarray(is_best * (weights / ties)[pairs])


def _visits(cells: Cells, query: Query, tree: Tree, steps: Steps) -> Floats:
    """`Cells.visits` for each step of a search, which on slopes may be several straight pieces."""
    states = np.column_stack([steps.tails, steps.heads]).ravel()
    on_foot = np.column_stack([~steps.linked, np.zeros_like(steps.linked)]).ravel()[:-1]
    vertices = states % len(query.graph.points)
    places, after = query.course(vertices, on_foot, np.diff(tree.length[states]))
    pieces = np.flatnonzero(after % 2 == 0)
    visits = np.zeros((len(steps.tails), cells.count))
    np.maximum.at(visits, after[pieces] // 2, cells.visits(places[pieces], places[pieces + 1]))
    return visits
