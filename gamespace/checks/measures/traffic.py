"""How busy each spot of the floor is, from the routes between the nodes that matter."""

from collections import Counter

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.measures.terms import indices
from gamespace.cores import in_parallel
from gamespace.graph.flow import floor_weights
from gamespace.graph.sampling import sampled_routes
from gamespace.graph.traffic import node_traffic
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, Patches, Pathfinder, Places
from gamespace.navmesh.mesh import off_centre
from gamespace.navmesh.paths import PatchField
from gamespace.progress import announce

_MANY_ENDS = 100  # from which on one table of walks is quicker than a distance field for each
# Ends times triangles. For each, about 100 bytes are kept to make the next edit of the floor quick.
_MOST_TO_REVISE = 500_000


def route_ends(case: Case, between: str = "marked") -> list[Node]:
    """The nodes that routes run between: where players start, and what they go for."""
    in_play = {*case.spawns, *case.goals}

    def is_end(node: Node) -> bool:
        if node.is_base:
            return node.team in case.teams
        return between == "all" or node in in_play or bool(node.importance)

    return [node for node in case.nodes.values() if is_end(node)]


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
    numbers = set(indices(ends))
    narrowed = case.narrowed(lambda node: node.index in numbers)
    patches = _patches_for(case, width)
    return patches, narrowed.cached(_floor_traffic, ends, width, patches)


def _patches_for(case: Case, width: float) -> Patches:
    diagonal = case.map.diagonal
    return case.profile.patches(min(max(width / 5, diagonal / 400), diagonal / 100))


def _floor_traffic(case: Case, ends: list[Node], width: float, patches: Patches) -> Floats:
    amounts, places = np.zeros(len(patches)), case.map.node_places[indices(ends)]
    for agent, weights in _route_weights(case, ends).items():
        announce("Measuring the walks to all the floor")
        inward = outward = _patch_walks(case, agent, ends, patches, backward=False)
        if agent.pathfinder.is_two_way:
            weights = np.triu(weights + weights.T)
        else:
            inward = _patch_walks(case, agent, ends, patches, backward=True)
        lengths = agent.distances_among(indices(ends))
        weights = sampled_routes(weights * (lengths < np.inf), places, case.map.mesh)
        # Stages are equal in time, so slow terrain holds more of them than it has passers-by.
        speeds = agent.mesh.speeds[patches.places.triangles]
        amounts += speeds * floor_weights(patches, outward, inward, lengths, weights, width)
    return patches.gather(amounts, width)


def _patch_walks(
    case: Case, agent: Agent, ends: list[Node], patches: Patches, *, backward: bool
) -> Floats:
    """The walks from each end to each patch, or back, indexed by end, most hops used and patch."""
    pathfinder = agent.pathfinder
    is_plain = pathfinder.is_exact and agent.mesh.is_level and not pathfinder.hops
    if len(ends) >= _MANY_ENDS and is_plain and not backward:
        table = pathfinder.distances(agent.nodes[indices(ends)], patches.places)
        table[:, ~agent.mesh.walkable[patches.places.triangles]] = np.inf
        return table[:, None]

    cache, is_small = case.map.cache, len(ends) * len(agent.mesh) <= _MOST_TO_REVISE

    def of_end(end: Node, hops: int) -> Floats:
        # With no hops, these are the walks of a profile that has none, and the cache shares them.
        finder, place = pathfinder.with_hops(hops), agent.nodes[end.index]
        if end.is_base and case.agent(end.team) is agent and not backward:
            return agent.field([end.index], finder).over(patches)  # other checks use that field
        if finder.has_slopes or not is_small:
            return cache.call(_field_over, finder, place, patches, backward)
        subject = agent.cache_subject, end.name, hops, backward
        return cache.revise(subject, PatchField, finder, place, patches, backward, cache).lengths

    layers = range(pathfinder.hops + 1)
    return np.array(list(in_parallel(lambda end: [of_end(end, hops) for hops in layers], ends)))


def _field_over(pathfinder: Pathfinder, end: Places, patches: Patches, backward: bool) -> Floats:
    return DistanceField(pathfinder, end, backward=backward).over(patches)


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
