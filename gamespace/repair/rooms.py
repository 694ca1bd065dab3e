"""A node's room: the floor that is reached from it through no door and round no wall."""

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points, as_xy
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Places, locate, trace
from gamespace.repair.survey import doors

_DOOR = 0.06  # of the floor's diagonal: a narrower passage leads into another room
_DETOUR = 1.25  # a walk that is longer than the straight line by this factor goes round a wall


def holds(case: Case, node: Node, position: Floats) -> bool:
    """Whether a position is in a node's room."""
    agent, reach = case.profile.anybody, case.map.snap + case.profile.inset
    place = locate(agent.mesh, as_points(position[None]), position[2:], reach)
    is_placed = place.found[0] and agent.nodes.found[node.index]
    return bool(is_placed and are_in_room(case, node, place)[0])


def are_in_room(case: Case, node: Node, places: Places) -> Bools:
    """Which places are in sight of a node, or just behind an obstacle, and beyond no door."""
    agent = case.profile.anybody
    home = agent.nodes[node.index]
    straight = np.linalg.norm(places.positions - home.positions, axis=1)
    near = _doors_near(case, home, straight.max(initial=0))
    walks = agent.field([node.index], case.profile.pathfinder_on(agent.mesh)).lengths(places)
    is_in_sight = trace(agent.mesh, home[np.zeros(len(places), np.int64)], places).clear
    return np.where(
        is_in_sight,
        ~_crosses_door(near, home, places),
        (walks <= _DETOUR * straight) & ~_may_pass_door(near, home, places, walks),
    )


def _doors_near(case: Case, home: Places, reach: float) -> Floats:
    """The doors on a place's storey that are within reach, each as two points in plan view."""
    widest = _DOOR * case.map.diagonal
    spans = doors(case, widest)
    offsets = spans.mean(axis=1) - home.positions
    is_near = np.linalg.norm(offsets, axis=1) < reach + widest
    return spans[is_near & (np.abs(offsets[:, 2]) < case.profile.storey_height), :, :2]


def _crosses_door(spans: Floats, home: Places, places: Places) -> Bools:
    """Whether the straight line to each place goes through a door."""
    ends = as_xy(places.points)
    ways = shapely.linestrings(np.stack([np.broadcast_to(as_xy(home.points), ends.shape), ends], 1))
    tree = shapely.STRtree(np.asarray(shapely.linestrings(spans)))
    return np.isin(np.arange(len(places)), tree.query(ways, "crosses")[0])


def _may_pass_door(spans: Floats, home: Places, places: Places, walks: Floats) -> Bools:
    """Whether the walk to each place is long enough to have passed either end of a door."""
    shortest = np.full(len(places), np.inf)
    for post in as_points(spans.reshape(-1, 2)):
        shortest = np.minimum(shortest, abs(post - home.points) + abs(places.points - post))
    return np.asarray(shortest <= walks * (1 + 1e-6))
