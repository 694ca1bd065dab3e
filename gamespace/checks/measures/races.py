"""Who is at a resource from the start, who gets there first, and how soon again."""

from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.measures.terms import (
    bases,
    indices,
    two_pixels,
)
from gamespace.model.case import Case
from gamespace.model.node import Node

NEAR = 0.01  # of the floor's diagonal


def at_home(case: Case, walks: dict[str, Floats], near: float | None) -> dict[str, Bools]:
    """Which resources lie within `near` of each team's base.

    The default reaches on past any resource that is within two pixels of one that it takes in.
    Otherwise a pixel's difference in a pile of pickups would count as a whole pickup.
    """
    if near is None:
        near = NEAR * case.map.diagonal
        nearest = np.sort(np.min(list(walks.values()), axis=0))
        for last, walk in pairwise(nearest[nearest <= 3 * near]):
            if last <= near * (1 + 1e-9) and walk - last <= two_pixels(case) * (1 + 1e-9):
                near = max(near, walk)
    return {team: walk <= near * (1 + 1e-9) for team, walk in walks.items()}


def contenders(case: Case, walks: dict[str, Floats], tie: float) -> Bools:
    """For each team and resource, whether the team gets there first or ties for it."""
    table = np.array(list(walks.values()))
    reached = np.isfinite(table)
    table = np.where(reached, table, np.finfo(float).max)
    behind = table - table.min(axis=0)
    return np.asarray(reached & (behind <= np.maximum(tie * table, two_pixels(case)) * (1 + 1e-9)))


def round_trips(case: Case, team: str, nodes: list[Node]) -> Floats:
    """Seconds from a base to each node and back to one, with the hops shared between the legs."""
    homes = len(bases(case, team))
    agent = case.agent(team)
    walks = agent.distances_by_hops(agent.nodes[indices([*bases(case, team), *nodes])])
    there, back = walks[:, :homes, homes:].min(axis=1), walks[:, homes:, :homes].min(axis=2)
    return np.asarray((there + back[::-1]).min(axis=0).clip(min=case.map.resolution) / case.speed)
