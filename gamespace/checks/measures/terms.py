"""The words that the checks' definitions share: bases, resources, fronts, safe area, territory."""

from collections.abc import Iterable, Sequence

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.measurement import NOISE
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, NavMesh, Patches, Places
from gamespace.navmesh.mesh import floor_in_circle

NEUTRAL = -1

SAFE = 0.35
"""How much nearer its own base a safe point is (Liapis, Yannakakis and Togelius, 2013)."""


def two_pixels(case: Case) -> float:
    """The most by which drawing or baking can make two equal lengths differ."""
    return 2 * case.map.resolution


def indices(nodes: Iterable[Node]) -> list[int]:
    return [node.index for node in nodes]


def names_of(nodes: Iterable[Node]) -> tuple[str, ...]:
    """The names of some nodes, each once."""
    return tuple(dict.fromkeys(node.name for node in nodes))


def bases(case: Case, team: str) -> list[Node]:
    return [node for node in case.nodes.values() if node.is_base and node.team == team]


def resources(case: Case) -> list[Node]:
    """The map's resources. Skips the check if there are none."""
    if found := [node for node in case.nodes.values() if node.is_resource]:
        return found
    raise Skip("needs a resource: a node with a value")


def values_of(nodes: Iterable[Node]) -> Floats:
    return np.array([node.value for node in nodes])


def fronts(case: Case, least: int = 1) -> list[Node]:
    """The map's fronts. Skips the check if there are too few."""
    if len(found := [node for node in case.nodes.values() if node.is_front]) >= least:
        return found
    raise Skip(f'needs {"a node" if least == 1 else f"{least} nodes"} with tags = ["front"]')


def from_base(case: Case, team: str, nodes: Sequence[Node]) -> Floats:
    """The walk to each node from the team's nearest base."""
    walks = case.agent(team).distances_from(indices(bases(case, team)))
    return np.asarray(walks[:, indices(nodes)].min(axis=0))


def from_bases(case: Case, nodes: Sequence[Node]) -> dict[str, Floats]:
    return {team: from_base(case, team, nodes) for team in case.teams}


def walk_from_base(case: Case, team: str, node: Node, *, is_fault: bool = False) -> list[Line]:
    """That walk as a line for the picture, if there is one."""
    agent, homes = case.agent(team), bases(case, team)
    home = homes[agent.distances_from(indices(homes))[:, node.index].argmin()]
    walk = agent.walk(home.index, node.index)
    return (
        [Line(walk.places.positions, team, str(case.travel(walk.length)), is_fault)] if walk else []
    )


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
    """The shortest walk between two teams' bases; if gates bar it, by where they can meet."""
    rivals = [(team, other) for team in case.teams for other in case.teams if other != team]
    walk = min(from_base(case, team, bases(case, other)).min() for team, other in rivals)
    if walk == np.inf:
        walks = np.sort(patch_walks(case, case.profile.patches()), axis=0)
        walk = walks[:2].sum(axis=0).min(initial=np.inf)
    if not 0 < walk < np.inf:
        raise Skip("needs teams that can meet, from bases that are some way apart")
    return float(walk)


def base_places(case: Case, team: str) -> Places:
    """Where the team stands at its bases."""
    return case.agent(team).nodes[indices(bases(case, team))]


def base_field(case: Case, team: str, hops: int | None = None) -> DistanceField:
    """The team's walks from its nearest base, with all its hops or only so many."""
    agent = case.agent(team)
    return agent.field(indices(bases(case, team)), agent.pathfinder.with_hops(hops))


def first_by(walks: Floats, lead: float = NOISE) -> Ints:
    """For each column, the row whose walk is shortest by a `lead` of the two walks' sum."""
    own, other = np.partition(walks, 1, axis=0)[:2]
    return np.where(own * (1 + lead) < other * (1 - lead), walks.argmin(axis=0), NEUTRAL)


def floor_walks(case: Case, places: Places) -> Floats:
    """Each team's walk from its base to each place."""
    return np.array([base_field(case, team).lengths(places) for team in case.teams])


def patch_walks(case: Case, patches: Patches) -> Floats:
    """`floor_walks` to each patch, which are measured only once."""
    return np.array([base_field(case, team).over(patches) for team in case.teams])


def territories(case: Case, patches: Patches) -> Ints:
    """For each patch, the index of the team whose territory it is, or NEUTRAL.

    Cells are drawn among the marked nodes alone, so the others change nothing.
    """
    nodes = case.merged(node for node in case.nodes.values() if node.is_marked)
    if all(node.is_base for node in nodes if node.team in case.teams):
        return first_by(patch_walks(case, patches), SAFE)
    anybody = case.profile.anybody
    pathfinder = case.profile.cell_pathfinder(anybody.nodes[indices(nodes)])
    groups = [[node for node in nodes if node.team == team] for team in case.teams]
    groups.append([node for node in nodes if node.team not in case.teams])
    nearest = first_by(
        np.array([anybody.field(indices(group), pathfinder).over(patches) for group in groups])
    )
    return np.where(nearest < len(case.teams), nearest, NEUTRAL)
