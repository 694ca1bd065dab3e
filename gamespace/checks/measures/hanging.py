"""Pickups that hang in the air where no player gets to them."""

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.checks.measures.terms import bases, indices
from gamespace.jumps import air_time
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.leaps import body_of
from gamespace.model.node import Node
from gamespace.navmesh import project
from gamespace.navmesh.mesh import nearest_on, triangles_near
from gamespace.navmesh.sight import LevelSight
from gamespace.sources.source import Source


def out_of_reach(case: Case, team: str | None, nodes: list[Node]) -> dict[Node, float]:
    """Those of some resources that a team cannot touch, each with its height above its floor.

    A walk ends on the floor under a node, so it does not show this.
    """
    movement, found = case.profile.movement, {}
    if not case.map.level.has_storeys or not movement.height:
        return {}
    for node in nodes:
        position = case.map.to_positions([node.at])[0]
        above = float(position[2] - case.map.node_places.heights[node.index])
        if not node.is_resource or above <= movement.height + movement.radius:
            continue
        agent = case.agent(team)
        if not (_is_on_a_link(agent, position) or _is_within_a_jump(case, team, position)):
            found[node] = above
    return found


def _is_within_a_jump(case: Case, team: str | None, position: Floats) -> bool:
    """Whether the team can touch a position in a jump, from a spot with a clear view of it."""
    agent, point = case.agent(team), complex(*position[:2])
    movement, mesh = agent.profile.movement, agent.mesh
    body = body_of(movement, case.map.resolution)
    # A pickup is taken to be as wide as the agent, which may also lean out over a ledge.
    slack = 4 * body.radius
    farthest = air_time(body, body.lift, -body.drop) + slack
    triangles = triangles_near(mesh, np.array([point]), farthest)[1]
    triangles = triangles[agent.reached(indices(bases(case, team)))[triangles]]
    nearest = project(mesh, np.full(len(triangles), point), triangles)
    spots = np.concatenate([nearest.positions, agent.leaps.perches])
    rises = position[2] - body.height - body.radius - spots[:, 2]
    carries = np.array([air_time(body, body.lift, rise) for rise in rises])
    spots = spots[(carries >= 0) & (np.abs(as_points(spots) - point) <= carries + slack)]
    eyes = np.vstack([position, spots + np.array([0, 0, movement.eye_height])])
    others = np.arange(1, len(eyes))
    sight = case.map.cache.call(_solid_sight, case.map.level)
    return bool(sight.clear(eyes, np.zeros_like(others), others).any())


def _solid_sight(level: Source) -> LevelSight:
    """Sight that glass stops too."""
    return LevelSight(np.empty((0, 3, 3)) if level.solids is None else level.solids)


def _is_on_a_link(agent: Agent, position: Floats) -> bool:
    """Whether a link that is no teleport passes a position, as the flight from a jump pad may.

    A link's arc is not known. So it is taken to pass any position above its straight line, up to
    its own length above its higher end.
    """
    reach, point = agent.profile.storey_height, complex(*position[:2])
    for link in (agent.profile.map.links[index] for index in agent.link_numbers):
        start, end = as_points(link.ends)
        low, high = sorted(link.ends[:, 2])
        span = float(np.linalg.norm(link.ends[1] - link.ends[0]))
        is_over = abs(nearest_on(point, start, end) - point) <= reach
        if link.cost and is_over and low <= position[2] <= high + span + reach:
            return True
    return False
