"""The words that the checks' definitions share: bases, resources, fronts and safe areas."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.registry import Skip
from gamespace.checks.framework.standings import NOISE
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, NavMesh, Patches, Pathfinder, Places
from gamespace.navmesh.mesh import floor_in_circle

Coordinates = tuple[float, ...]
"""A point as the designer types it."""

NEUTRAL = -1
"""Stands in place of a team's index for floor that is no team's."""

NO_WAY = 1e100
"""Stands for an endless walk in arithmetic, so that the difference between two of them is 0."""

NEAR = 0.01
"""The default of `near`, as a share of the floor's diagonal."""

HOME = 0.1
"""How far a base extends unless walls say otherwise, as a share of the walk between the bases."""

SAFE = 0.35
"""How much nearer its own base a safe point is (Liapis, Yannakakis and Togelius, 2013)."""

ALIKE = 1.25
"""The factor within which two values are alike: ore fields of 51 and 55, but not 1 and 2."""

_TRIFLE = 1 / 20  # of the mean value of a resource
_PAIRS_AT_ONCE = 64  # in one table of walks


def near_length(case: Case, given: float | None) -> float:
    """The walk within which a resource is right at a base."""
    return NEAR * case.map.diagonal if given is None else given


def typed_digits(case: Case) -> int:
    """The decimals to which a point in advice is rounded: within 1/400 of the floor's diagonal."""
    return -math.floor(math.log10(case.map.diagonal / 400))


def away_from_bases(walks: dict[str, Floats], near: float) -> Floats:
    """For each place: 0 within a walk of `near` from any base, rising to 1 at twice that."""
    return np.asarray((np.min(list(walks.values()), axis=0) / near - 1).clip(0, 1))


def finite_mean(walks: Floats) -> float:
    """The mean of the walks that exist, or inf if none does."""
    is_real = np.isfinite(walks)
    return float(walks[is_real].mean()) if is_real.any() else np.inf


def indices(nodes: Iterable[Node]) -> list[int]:
    return [node.index for node in nodes]


def names_of(nodes: Iterable[Node]) -> tuple[str, ...]:
    """The names of some nodes, each once."""
    return tuple(dict.fromkeys(node.name for node in nodes))


def bases(case: Case, team: str | None) -> list[Node]:
    """Where a team starts. For None, where the players of a map with no teams do."""
    if team is None:
        return case.spawns
    return [node for node in case.nodes.values() if node.is_base and node.team == team]


def resources(case: Case) -> list[Node]:
    """The map's resources. Skips the check if there are none."""
    if found := [node for node in case.nodes.values() if node.is_resource]:
        return found
    raise Skip("needs a resource: a node with a value")


def reachable_resources(case: Case) -> list[Node]:
    """The resources that some team can reach. The rest are for `connected` to report."""
    if found := reached_by_any(case, resources(case)):
        return found
    raise Skip("needs a resource that a team can reach")


def values_of(nodes: Iterable[Node]) -> Floats:
    return np.array([node.value for node in nodes])


def are_alike(worth: Floats, others: Floats) -> Bools:
    """For each of some values, which of the `others` are about the same.

    >>> are_alike(np.array([51.0]), np.array([55.0, 102.0])).tolist()
    [[True, False]]
    """
    return np.asarray((worth[:, None] <= ALIKE * others) & (others <= ALIKE * worth[:, None]))


def wait_of(node: Node) -> float:
    """The seconds that a resource takes to be claimed and, if it respawns, to come back."""
    return node.claim_time + (node.respawn or 0)


def significance(worth: Floats) -> Floats:
    """How much each resource counts: 1, or less in proportion if its value is a trifle."""
    return np.asarray((worth / (_TRIFLE * worth.mean())).clip(max=1))


def fronts(case: Case, least: int = 1) -> list[Node]:
    """The map's fronts. Skips the check if there are too few."""
    if len(found := [node for node in case.nodes.values() if node.is_front]) >= least:
        return found
    needed = "a node" if least == 1 else f"{least} nodes"
    raise Skip(f'needs {needed} with tags = ["front"]')


def from_base(case: Case, team: str | None, nodes: Sequence[Node]) -> Floats:
    """The walk to each node from the team's nearest base."""
    walks = case.agent(team).distances_from(indices(bases(case, team)))
    return np.asarray(walks[:, indices(nodes)].min(axis=0))


def from_bases(case: Case, nodes: Sequence[Node]) -> dict[str, Floats]:
    """Each team's `from_base`."""
    return {team: from_base(case, team, nodes) for team in case.teams}


def node_walks(case: Case, nodes: Sequence[Node]) -> Floats:
    """The walks from the bases as a table, with a row for each team and a column for each node."""
    return np.array([from_base(case, team, nodes) for team in case.teams])


def reached_by_any(case: Case, nodes: Sequence[Node]) -> list[Node]:
    """Those of the nodes to which some team has a way."""
    return list(compress(nodes, node_walks(case, nodes).min(axis=0) < np.inf))


def rival_walks(walks: Floats) -> Floats:
    """For each entry of a table with a row for each team, the shortest of the other teams' walks.

    >>> rival_walks(np.array([[3.0], [5.0], [9.0]])).tolist()
    [[5.0], [3.0], [3.0]]
    """
    first, second = np.partition(walks, 1, axis=0)[:2]
    return np.asarray(np.where(walks == first, second, first))


def pair_walks(
    pathfinder: Pathfinder, starts: Places, ends: Places, limit: float = np.inf
) -> Floats:
    """The walk from each start to its own end. One that is longer than `limit` may be inf."""
    walks = np.empty(len(starts))
    for at in range(0, len(starts), _PAIRS_AT_ONCE):
        part = slice(at, at + _PAIRS_AT_ONCE)
        walks[part] = pathfinder.distances(starts[part], ends[part], limit=limit).diagonal()
    return walks


def walk_from_base(
    case: Case, team: str | None, node: Node, *, is_fault: bool = False
) -> list[Line]:
    """The walk to a node from the team's nearest base, as a line for the picture, if any."""
    homes = bases(case, team)
    home = homes[case.agent(team).distances_from(indices(homes))[:, node.index].argmin()]
    return walk_line(case, team, home, node, is_fault=is_fault)


def walk_line(
    case: Case, team: str | None, start: Node, end: Node, *, is_fault: bool = False
) -> list[Line]:
    """A team's walk between two nodes as a line for the picture, if there is one."""
    if walk := case.agent(team).walk(start.index, end.index):
        return [Line(walk.places.positions, team, str(case.travel(walk.length)), is_fault)]
    return []


def spot(case: Case, node: Node) -> Floats:
    """Where a node was put, at its floor's height. A turret's centre is off the floor."""
    x, y, _ = case.map.to_positions([node.at])[0]
    return np.array([x, y, case.map.node_places.heights[node.index]])


def floor_round(mesh: NavMesh, centre: Floats, radius: float, storey_height: float) -> Bools:
    """The triangles that a node's radius acts on: not those of a storey above or below."""
    if mesh.is_level:
        return np.ones(len(mesh), dtype=np.bool_)
    return floor_in_circle(mesh, centre, radius, 0.9 * storey_height)


def base_to_base(case: Case) -> float:
    """The shortest walk between two teams' bases.

    If gates bar every such walk, it is the least sum of two teams' walks to one spot.
    """
    return case.narrowed().cached(_base_to_base)


def _base_to_base(case: Case) -> float:
    homes = [node for team in case.teams for node in bases(case, team)]
    walk = min(
        from_base(case, team, [node for node in homes if node.team != team]).min()
        for team in case.teams
    )
    if walk == np.inf:
        walks = np.sort(patch_walks(case, case.profile.patches()), axis=0)
        walk = walks[:2].sum(axis=0).min(initial=np.inf)
    return float(walk)


def spawn_to_spawn(case: Case) -> float:
    """On a map with no teams, the mean walk from one spawn to another, or inf if there is none."""
    walks = case.agent().distances_among(indices(case.spawns))
    return finite_mean(walks[~np.eye(len(walks), dtype=np.bool_)])


def meeting_walk(case: Case) -> float:
    """The walk `base_to_base`. Skips the check if there is none, or if it has no length."""
    if 0 < (walk := base_to_base(case)) < np.inf:
        return walk
    raise Skip("needs teams that can meet, from bases that are some way apart")


def base_places(case: Case, team: str) -> Places:
    """Where the team stands at its bases."""
    return case.agent(team).nodes[indices(bases(case, team))]


def base_field(case: Case, team: str | None, hops: int | None = None) -> DistanceField:
    """The team's walks from its nearest base, with all its hops or only so many."""
    agent = case.agent(team)
    return agent.field(indices(bases(case, team)), agent.pathfinder.with_hops(hops))


def first_by(walks: Floats, lead: float = NOISE) -> Ints:
    """For each column of a table of walks, the row of the team that is first, or NEUTRAL.

    To be first, a team must beat the next by over `lead`, as a share of the sum of their walks.
    """
    own, other = np.partition(walks, 1, axis=0)[:2]
    return np.where(own * (1 + lead) < other * (1 - lead), walks.argmin(axis=0), NEUTRAL)


def floor_walks(case: Case, places: Places) -> Floats:
    """Each team's walk from its base to each place."""
    return np.array([base_field(case, team).lengths(places) for team in case.teams])


def patch_walks(case: Case, patches: Patches) -> Floats:
    """Each side's walk from its base to each patch. Each row is cached."""
    return np.array([base_field(case, team).over(patches) for team in case.sides])
