"""How busy each spot of the floor is, from the routes between the nodes that matter."""

from collections import Counter

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.measures.terms import indices
from gamespace.graph.flow import floor_weights
from gamespace.graph.traffic import node_traffic
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Patches, Places
from gamespace.navmesh.mesh import off_centre


def route_ends(case: Case, between: str = "marked") -> list[Node]:
    """The nodes that routes run between: where players start, and what they go for."""
    in_play = {*case.spawns, *case.goals}

    def is_end(node: Node) -> bool:
        if node.is_base:
            return node.team in case.teams
        return between == "all" or node in in_play or bool(node.importance)

    return case.merged(node for node in case.nodes.values() if is_end(node))


def _headcounts(ends: list[Node]) -> Floats:
    """A factor for each end, so that a team with more spawns does not get more players."""
    counts = Counter(node.team for node in ends if node.is_base)
    mean = counts.total() / max(len(counts), 1)
    return np.array([mean / counts[node.team] if node.is_base else 1.0 for node in ends])


def _route_weights(case: Case, ends: list[Node]) -> dict[Agent, Floats]:
    """Who walks between the ends, and how much.

    A route to or from a base is its team's, and all teams share the others. Each direction has half
    of the product of the ends' importance.
    """
    importance = np.array([node.weight for node in ends]) * _headcounts(ends)
    weights = np.outer(importance, importance) / 2
    np.fill_diagonal(weights, 0)
    teams: list[str | None] = [*case.teams] or [None]
    home = np.array([[node.is_base and node.team == team for node in ends] for team in teams])
    walks_it = home[:, :, None] | home[:, None, :]
    walks_it |= ~walks_it.any(axis=0)
    by_agent: dict[Agent, Floats] = {}
    homes, anybody = np.flatnonzero(home.any(axis=0)), case.profile.anybody
    for team, share in zip(teams, walks_it / walks_it.sum(axis=0), strict=True):
        agent, own = case.agent(team), weights * share
        # A spawn room's gate keeps rivals out, yet they do walk up to it.
        gated = np.zeros_like(own)
        numbers = [ends[at].index for at in homes]
        gated[np.ix_(homes, homes)] = np.isinf(agent.distances_from(numbers)[:, numbers])
        for who, part in ((agent, own * (1 - gated)), (anybody, own * gated)):
            if part.any():
                by_agent[who] = by_agent.get(who, 0) + part
    return by_agent


def floor_traffic(case: Case, ends: list[Node], width: float) -> tuple[Patches, Floats]:
    """The weight of the routes within `width` of each patch."""
    narrowed = case.narrowed(lambda node: node.index in indices(ends))
    patches = _patches_for(case, width)
    return patches, narrowed.cached(_floor_traffic, ends, width, patches)


def _patches_for(case: Case, width: float) -> Patches:
    diagonal = case.map.diagonal
    return case.profile.patches(min(max(width / 5, diagonal / 400), diagonal / 100))


def _floor_traffic(case: Case, ends: list[Node], width: float, patches: Patches) -> Floats:
    amounts = np.zeros(len(patches))
    for agent, weights in _route_weights(case, ends).items():
        places, lengths = agent.nodes[indices(ends)], agent.distances_among(indices(ends))
        homes = [at for at, end in enumerate(ends) if end.is_base and case.agent(end.team) is agent]
        amounts += floor_weights(
            agent.pathfinder, patches, places, homes, lengths, weights, width, case.map.cache
        )
    return patches.gather(amounts, width)


def busiest(patches: Patches, traffic: Floats, among: Bools) -> Places:
    """The busiest of some patches. Of those that tie, the nearest to the floor's centre."""
    leaning = 1 - 1e-6 * off_centre(patches.mesh, patches.places.points)
    return patches.places[(np.where(among, traffic, -1) * leaning).argmax()]


def node_counts(case: Case, ends: list[Node]) -> dict[str, float]:
    """How many routes between the ends pass through each node's cell: the thesis's Algorithm 5."""
    numbers, counts = indices(ends), np.zeros(len(case.nodes))
    for agent, weights in _route_weights(case, ends).items():
        every = np.zeros((len(case.nodes), len(case.nodes)))
        every[np.ix_(numbers, numbers)] = weights
        counts += node_traffic(agent.pathfinder, case.profile.cells, agent.nodes, every)
    return dict(zip(case.nodes, counts.round(9).tolist(), strict=True))
