"""Nodes that stand on one spot, such as a base on its resource."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Ints, components
from gamespace.model.node import Node
from gamespace.navmesh import Places

SAME_SPOT = 1e-7  # of the floor's diagonal


def spot_leaders(nodes: Sequence[Node], places: Places, diagonal: float) -> Ints:
    """For each node, the index of the one that speaks for its spot, and names its cell.

    That is a base, then an objective, the richest resource, a front, a defence and any other
    marked node. Only between nodes that are alike in all that do their names decide.
    """
    from scipy.spatial import KDTree  # slow to import

    found = np.flatnonzero(places.found)
    pairs = KDTree(places[found].positions).query_pairs(SAME_SPOT * diagonal, output_type="ndarray")
    spots = components(len(nodes), *found[pairs].T).tolist()
    leaders: dict[int, int] = {}
    for node in sorted(nodes, key=_precedence):
        leaders.setdefault(spots[node.index], node.index)
    return np.array([leaders[spot] for spot in spots], np.int64)


def _precedence(node: Node) -> tuple[object, ...]:
    """A sort key that puts first the node that leads its spot."""
    roles = node.is_base, node.is_objective, node.value, node.is_front, node.is_defense
    return *(-role for role in (*roles, node.is_marked, node.weight)), node.name
