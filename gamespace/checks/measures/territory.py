"""Which team's territory each spot of the floor is, and by how much."""

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import NEUTRAL, NO_WAY, SAFE, indices, patch_walks, rival_walks
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, Patches

_YIELDED = 4  # margins. A team that is a margin farther then still leads by the three that count


def territories(case: Case, depths: Floats) -> Ints:
    """For each patch, the index of the team whose territory it is, or NEUTRAL."""
    return np.where(depths.max(axis=0) > NOISE * case.map.diagonal, depths.argmax(axis=0), NEUTRAL)


def territory_depths(case: Case, patches: Patches, margin: Margin) -> Floats:
    """For each team and patch, the lead by which it is that team's territory. It may be negative.

    Cells are drawn among the marked nodes alone, so the others change nothing.
    """
    nodes = [node for node in case.nodes.values() if node.is_marked]
    if all(node.is_base or node.is_objective for node in nodes if node.team in case.teams):
        walks, handicap = patch_walks(case, patches), SAFE
    else:
        walks, handicap = _cell_walks(case, nodes, patches, margin.at_least_default(case)), 0.0
    walks = walks.clip(max=NO_WAY)
    depths = rival_walks(walks) * (1 - handicap) - walks * (1 + handicap)
    return np.asarray(depths[: len(case.teams)])


def _cell_walks(case: Case, nodes: list[Node], patches: Patches, margin: Margin) -> Floats:
    """The walk to each patch from each team's nearest node, and then from the nearest neutral one.

    A neutral node that stands by a team's, such as the mine under a base, yields its cell.
    """
    anybody = case.profile.anybody
    pathfinder = case.profile.cell_pathfinder(anybody.nodes[indices(nodes)])
    fields = [
        anybody.field(indices(node for node in nodes if node.team == team), pathfinder)
        for team in case.teams
    ]
    neutral = anybody.nodes[indices(node for node in nodes if node.team not in case.teams)]
    from_teams = np.min([field.lengths(neutral) for field in fields], axis=0)
    late = _YIELDED * margin.length * (1 - margin.credit(from_teams))
    fields.append(case.map.cache.call(DistanceField, pathfinder, neutral, head_starts=late))
    return np.array([field.over(patches) for field in fields])
