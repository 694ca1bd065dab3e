"""The first half of a distance field: the walks to the points where its last steps start.

A root is a point from which a walk can take its last straight step: a source, a link's exit, a
corner or a relay. A search finds the walks to the roots, and a field adds the last step.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.graph_search import WALKED, Tree, search
from gamespace.navmesh.paths.pathfinder import Pathfinder, Query


class Roots(NamedTuple):
    """A search, and its roots in the order of their walks."""

    query: Query
    tree: Tree
    states: Ints
    vertices: Ints
    behind: Points  # where the step to each one starts; its own point if it was not walked to
    origins: Ints  # the source that each one's walk comes from


def find_roots(
    pathfinder: Pathfinder, sources: Places, head_starts: Floats | None, backward: bool
) -> Roots:
    """Searches from all the sources at once. The arguments are those of a `DistanceField`."""
    sides = sources.every_side
    query = pathfinder.query(sides.places, backward=backward)
    graph = query.graph
    delays = sides.penalties + (0 if head_starts is None else head_starts[sides.owners])
    tree = search(graph, query.added, head_starts=delays)
    every = np.arange(len(graph.points))
    states = tree.best_states(graph, every)
    turns = (tree.link[states] != WALKED) | (every < graph.corner_count)
    states = states[turns & (tree.cost[states] < np.inf) & (query.vertices.triangles != NOWHERE)]
    states = states[np.lexsort((tree.rank[states], tree.cost[states]))]
    previous = np.where(tree.link[states] == WALKED, tree.parent[states], states)
    behind, origins = graph.points[previous % len(every)], sides.owners[tree.origin[states]]
    return Roots(query, tree, states, states % len(every), behind, origins)
