"""Floor that a team can get into, and cannot get out of."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gamespace.arrays import Floats, components, reachable
from gamespace.checks.measures.terms import bases, indices
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import locate


@dataclass(frozen=True)
class Pit:
    """Islands from which no way leads back to the team's base, or to where the game is played."""

    middle: Floats  # a position on its floor
    area: float  # in square map units
    nodes: list[Node]


def find_pits(case: Case, team: str | None) -> list[Pit]:
    """A team's pits, the largest first. There are none unless its profile drops or jumps.

    A spawn room may be left by a drop, so floor is no pit just because the base is out of reach.
    """
    agent = case.agent(team)
    homes = agent.nodes[indices(bases(case, team))]
    if not case.profile.movement.leaves_the_ground or not homes.found.any():
        return []
    mesh, links = agent.mesh, agent.links
    count, end_islands = mesh.islands.max() + 1, mesh.islands[links.ends.triangles]
    tails, heads = end_islands[links.tails], end_islands[links.heads]
    home_islands = mesh.islands[homes.triangles[homes.found]]
    is_reached = reachable(count, tails, heads, home_islands)

    # The game is played on the islands with ways to and fro that rivals reach too.
    is_shared = is_reached.copy()
    for rival in case.teams:
        theirs = case.agent(rival).reached(indices(bases(case, rival)))
        is_shared &= np.bincount(mesh.islands, theirs) > 0
    steps = coo_array((np.ones(len(tails)), (tails, heads)), shape=(count, count))
    regions = connected_components(steps.tocsr(), connection="strong")[1]
    areas = np.bincount(mesh.islands, mesh.areas)
    marked = [node for node in case.nodes.values() if node.is_marked]
    marked = [node for node in marked if agent.nodes.found[node.index]]
    node_islands = mesh.islands[agent.nodes.triangles[indices(marked)]]

    def importance(region: int) -> tuple[bool, int, float]:
        own = [node for node, at in zip(marked, node_islands, strict=True) if regions[at] == region]
        onward = reachable(count, tails, heads, np.flatnonzero(regions == region))
        return (
            any(node.is_base or node.is_spawn for node in own),
            len(own),
            float(areas[onward].sum()),
        )

    main = max(np.unique(regions[is_shared if is_shared.any() else is_reached]), key=importance)
    safe = np.append(home_islands, np.flatnonzero(regions == main))
    is_trap = is_reached & ~reachable(count, heads, tails, safe)

    within = is_trap[tails] & is_trap[heads]
    groups, pits = components(count, tails[within], heads[within]), []
    for group in np.unique(groups[is_trap]):
        floor = mesh.part(groups[mesh.islands] == group, mesh.speeds)
        centre, bottom = np.array([floor.centre]), floor.heights.min(keepdims=True)
        middle = locate(floor, centre, bottom, 2 * floor.diagonal).positions[0]
        inside = [
            node for node, at in zip(marked, node_islands, strict=True) if groups[at] == group
        ]
        pits.append(Pit(middle, float(floor.areas.sum()), inside))
    return sorted(pits, key=lambda pit: -pit.area)
