"""The words that the checks' definitions share: bases, resources, fronts, safe area, territory."""

from collections.abc import Iterable, Sequence

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.field import Field
from gamespace.navmesh.mesh import NavMesh, Places
from gamespace.navmesh.patches import Patches
from gamespace.navmesh.surroundings import surroundings
from gamespace.principles.layer import Line
from gamespace.principles.registry import Skip
from gamespace.principles.result import NOISE

NEUTRAL = -1

SAFE = 0.35
"""How much nearer its own base a safe point is (Liapis, Yannakakis and Togelius, 2013)."""


def nothing_else(node: Node) -> bool:
    """For `Space.remember`: the result follows the bases alone."""
    return False


def two_pixels(space: Space) -> float:
    """The most by which drawing or baking can make two equal lengths differ."""
    return 2 * space.grain


def indices(nodes: Iterable[Node]) -> list[int]:
    return [node.index for node in nodes]


def bases(space: Space, team: str) -> list[Node]:
    return [node for node in space.nodes.values() if node.is_base and node.team == team]


def resources(space: Space) -> list[Node]:
    """The map's resources. Skips the check if there are none."""
    if found := [node for node in space.nodes.values() if node.is_resource]:
        return found
    raise Skip("needs a resource: a node with a value")


def values_of(nodes: Iterable[Node]) -> Floats:
    return np.array([node.value for node in nodes])


def fronts(space: Space, least: int = 1) -> list[Node]:
    """The map's fronts. Skips the check if there are too few."""
    if len(found := [node for node in space.nodes.values() if node.is_front]) >= least:
        return found
    raise Skip(f'needs {"a node" if least == 1 else f"{least} nodes"} with tags = ["front"]')


def from_base(space: Space, team: str, nodes: Sequence[Node]) -> Floats:
    """The walk to each node from the team's nearest base."""
    walks = space.walker(team).distances_from(indices(bases(space, team)))
    return np.asarray(walks[:, indices(nodes)].min(axis=0))


def from_bases(space: Space, nodes: Sequence[Node]) -> dict[str, Floats]:
    return {team: from_base(space, team, nodes) for team in space.teams}


def walk_from_base(space: Space, team: str, node: Node, *, is_fault: bool = False) -> list[Line]:
    """That walk as a line for the picture, if there is one."""
    walker, homes = space.walker(team), bases(space, team)
    home = homes[walker.distances_from(indices(homes))[:, node.index].argmin()]
    walk = walker.walk(home.index, node.index)
    return [Line(walk.places.rows, team, space.spell(walk.length), is_fault)] if walk else []


def spot(space: Space, node: Node) -> Floats:
    """Where a node was put, as a row at its floor's height. A turret's centre is off the floor."""
    x, y, _ = space.ground.level.to_rows(np.array([node.at]))[0]
    return np.array([x, y, space.ground.nodes.heights[node.index]])


def floor_round(space: Space, mesh: NavMesh, centre: Floats, radius: float) -> Bools:
    """The triangles that a node's radius acts on: not those of a storey above or below."""
    if mesh.is_level:
        return np.ones(len(mesh), dtype=np.bool_)
    # Storeys are at least an agent's height apart.
    headroom = 0.9 * (space.profile().movement.height or 0.02 * space.diagonal)
    return surroundings(mesh, centre, radius, headroom)


def base_to_base(space: Space) -> float:
    """The shortest walk between two teams' bases; if gates bar it, by where they can meet."""
    rivals = [(team, other) for team in space.teams for other in space.teams if other != team]
    walk = min(from_base(space, team, bases(space, other)).min() for team, other in rivals)
    if walk == np.inf:
        walks = np.sort(patch_walks(space, space.profile().patches()), axis=0)
        walk = walks[:2].sum(axis=0).min(initial=np.inf)
    if not 0 < walk < np.inf:
        raise Skip("needs teams that can meet, from bases that are some way apart")
    return float(walk)


def base_places(space: Space, team: str) -> Places:
    """Where the team stands at its bases."""
    return space.walker(team).nodes[indices(bases(space, team))]


def base_field(space: Space, team: str, hops: int | None = None) -> Field:
    """The team's walks from its nearest base, with all its hops or only so many."""
    walker = space.walker(team)
    return walker.field(indices(bases(space, team)), walker.walks.with_hops(hops))


def first_by(walks: Floats, lead: float = NOISE) -> Ints:
    """For each column, the row whose walk is shortest by a `lead` of the two walks' sum."""
    own, other = np.partition(walks, 1, axis=0)[:2]
    return np.where(own * (1 + lead) < other * (1 - lead), walks.argmin(axis=0), NEUTRAL)


def floor_walks(space: Space, places: Places) -> Floats:
    """Each team's walk from its base to each place."""
    return np.array([base_field(space, team).lengths(places) for team in space.teams])


def patch_walks(space: Space, patches: Patches) -> Floats:
    """`floor_walks` to each patch, which are measured only once."""
    return np.array([base_field(space, team).over(patches) for team in space.teams])


def safe_areas(space: Space, places: Places) -> Ints:
    """For each place, the index of the team in whose safe area it is, or NEUTRAL."""
    return first_by(floor_walks(space, places), SAFE)


def territories(space: Space, patches: Patches) -> Ints:
    """For each patch, the index of the team whose territory it is, or NEUTRAL.

    Cells are drawn among the marked nodes alone, so the others change nothing.
    """
    nodes = [node for node in space.nodes.values() if space.file.nodes[node.name].is_marked]
    if all(node.is_base for node in nodes if node.team in space.teams):
        return safe_areas(space, patches.places)
    anybody = space.profile().anybody
    walks = space.profile().cell_walks(anybody.nodes[indices(nodes)])
    groups = [[node for node in nodes if node.team == team] for team in space.teams]
    groups.append([node for node in nodes if node.team not in space.teams])
    nearest = first_by(
        np.array([anybody.field(indices(group), walks).over(patches) for group in groups])
    )
    return np.where(nearest < len(space.teams), nearest, NEUTRAL)
