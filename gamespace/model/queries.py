"""The questions that users ask of a map by names and points: distances, routes and traffic.

Wherever `team` is None, only the gates and links that are open to everybody are used.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.graph.cells import NO_CELL
from gamespace.graph.traffic import node_traffic
from gamespace.mapfile.references import team_mentions
from gamespace.model.agent import Agent
from gamespace.model.case import Case, several
from gamespace.model.node import Node
from gamespace.navmesh import Places, Walk
from gamespace.phrases import coordinates, listed

Where = str | Node | Sequence[float] | Floats
"""A node, its name, or a point in the designer's coordinates."""


@dataclass(frozen=True)
class Route:
    """A walk that exists, and the cells on the way. If there is none it is empty, and false."""

    nodes: list[str] = field(default_factory=list)  # whose cells it passes, in order
    points: list[tuple[float, ...]] = field(default_factory=list)
    length: float = math.inf  # in the map's units
    seconds: float = math.inf
    jumps: list[int] = field(default_factory=list)  # each i where points[i] starts a link or hop

    def __bool__(self) -> bool:
        return self.length < math.inf


def places(case: Case, wheres: Iterable[Where], agent: Agent) -> Places:
    """Where an agent stands for each node or point."""
    items = several(wheres)
    is_node = np.array([isinstance(item, str | Node) for item in items], dtype=np.bool_)
    points = [item for item in items if not isinstance(item, str | Node)]
    nodes = agent.nodes[_indices(case, (item for item in items if isinstance(item, str | Node)))]
    if not points:
        return nodes
    joined = Places.join([agent.stand(case.map.placement.of_points(points)), nodes])
    # Back from points first and then nodes, to the order in which they were given.
    return joined[np.argsort(np.argsort(is_node, kind="stable"))]


def bare_place(case: Case, where: Where) -> Places:
    """Where a node or point is on the bare floor."""
    if isinstance(where, str | Node):
        return case.map.node_places[case.node(where).index]
    return case.map.placement.of_points([list(where)])


def distance(case: Case, a: Where, b: Where, team: str | None = None) -> float:
    """The length of the shortest walk, or inf if there is none."""
    if isinstance(a, str | Node) and isinstance(b, str | Node):
        agent, (start, goal) = case.agent(team), _indices(case, [a, b])
        return float(agent.distances_from([start])[0, goal])
    return float(distances(case, team, [a], [b])[0, 0])


def distances(
    case: Case,
    team: str | None = None,
    sources: Iterable[Where] | None = None,
    targets: Iterable[Where] | None = None,
) -> Floats:
    """The walk from each source, by default each node, to each target, by default each source."""
    agent = case.agent(team)
    if sources is None and targets is None:
        return agent.distances
    starts = places(case, case.nodes if sources is None else sources, agent)
    ends = None if targets is None else places(case, targets, agent)
    return agent.pathfinder.distances(starts, ends)


def route(
    case: Case, a: Where, b: Where, team: str | None = None, avoid: Iterable[str | Node] = ()
) -> Route:
    """The way from `a` to `b` that stays out of the cells of the nodes in `avoid`."""
    agent, cells = case.agent(team), case.profile.cells
    barred = set(cells.of_nodes[_indices(case, avoid)].tolist())
    start, goal = places(case, [a], agent), places(case, [b], agent)
    if not (start.found[0] and goal.found[0]):
        return Route()
    if isinstance(a, str | Node) and isinstance(b, str | Node):
        first, last = _indices(case, [a, b])
        found = agent.routes.between_nodes(first, last, barred)
    else:
        first, last = cells.at(Places.join([start, goal]))
        found = agent.routes.between_places(start, goal, barred)
    if found is None:
        return Route()
    # An end that shares its cell goes by its own name.
    names = {int(cells.of_nodes[end]): end for end in (last, first) if end != NO_CELL}
    return as_route(case, found[1], [first, *(names.get(cell, cell) for cell in found[0]), last])


def walking_team(case: Case, *ends: Where) -> str | None:
    """Whose walk is meant if no team is named: that of the first end that is a base.

    None if there is no such end, or if no gate or link is that team's own.
    """
    nodes = (case.node(end) for end in ends if isinstance(end, str | Node))
    team = next((node.team for node in nodes if node.is_base), None)
    return None if case.agent(team) is case.agent(None) else team


def why_no_way(case: Case, a: Where, b: Where, team: str | None) -> str | None:
    """Which teams have a way that `team` lacks, in words. None if gates and links are no cause."""
    teams = dict.fromkeys(name for _, name in team_mentions(case.map.file))
    able = [one for one in teams if distance(case, a, b, one) < math.inf]
    if not able or distance(case, a, b, team) < math.inf:
        return None
    return f"it needs a gate or link that is open only to {listed(able)}"


def route_across(
    case: Case, node: Node, entering: str | Node, leaving: str | Node, team: str | None = None
) -> Route:
    """The shortest way across a node's cell, from one neighbour's border to another's."""
    nodes = _indices(case, [entering, node, leaving])
    before, own, after = case.profile.cells.of_nodes[nodes].tolist()
    found = case.agent(team).routes.across(own, before, after)
    return Route() if found is None else as_route(case, found[1], nodes)


def neighbours(case: Case, node: Node) -> list[str]:
    """The nodes whose cells share a border or link with a node's own, and those on its spot."""
    beside = case.profile.anybody.routes.node_neighbours[node.index]
    return [name for name, is_beside in zip(case.nodes, beside, strict=True) if is_beside]


def node_at(case: Case, point: Where) -> Node:
    """The node with the shortest walk to a point. Raises MapError if no node gets there."""
    place = places(case, [point], case.profile.anybody)
    if (cell := int(case.profile.cells.at(place)[0])) == NO_CELL:
        at = coordinates(case.map.to_coordinates(place.positions)[0])
        raise MapError(case.map.path, f"no node can walk to {at}, so it is in no cell")
    return list(case.nodes.values())[cell]


def traffic(
    case: Case,
    sources: Iterable[str | Node] | None = None,
    targets: Iterable[str | Node] | None = None,
    team: str | None = None,
) -> dict[str, float]:
    """How many of the routes from each source to each target pass through each node's cell."""
    agent = case.agent(team)
    starts, ends = (
        np.bincount(_indices(case, case.nodes if some is None else some), None, len(case.nodes))
        for some in (sources, targets)
    )
    weights = np.outer(starts, ends).astype(float)
    counts = node_traffic(agent.pathfinder, case.profile.cells, agent.nodes, weights)
    return dict(zip(case.nodes, counts.round(12).tolist(), strict=True))


def resources_along(
    case: Case, path: Route | Iterable[Where], team: str | None = None
) -> list[str]:
    """The resources in or beside the cells of a path: the thesis's Algorithm 6.

    A path takes the shortest walk from each point to the next. Without a team, every gate is open
    to it, since somebody did walk it.
    """
    agent = case.profile.anybody if team is None else case.agent(team)
    cells = case.profile.cells.of_nodes
    steps = list(path.nodes if isinstance(path, Route) else several(path))
    if all(isinstance(step, str | Node) for step in steps):
        visited = np.isin(np.arange(len(cells)), cells[_indices(case, steps)])
    else:
        visited = agent.cells_along(places(case, steps, agent))
    near = (visited | agent.routes.neighbours[visited].any(axis=0))[cells]
    return [node.name for node in case.nodes.values() if node.is_resource and near[node.index]]


def _indices(case: Case, nodes: Iterable[str | Node]) -> list[int]:
    return [case.node(node).index for node in several(nodes)]


def as_route(case: Case, walk: Walk, cells: Sequence[int]) -> Route:
    """A walk through some cells, in the designer's names and coordinates."""
    names, walk = list(case.nodes), walk.tidied(1e-9 * case.map.diagonal)
    return Route(
        [names[cell] for cell, _ in groupby(cells) if cell != NO_CELL],
        case.map.to_coordinates(walk.places.positions),
        walk.length,
        walk.length / case.speed,
        np.flatnonzero(walk.linked).tolist(),
    )
