"""Steps that move, add or change a node, and the search for its best place in its room."""

import math
from collections.abc import Callable
from itertools import count

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Points, as_points, as_xy
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.measures.terms import spot
from gamespace.errors import SceneObject
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Places, locate, locate_vertically, trace
from gamespace.phrases import coordinates, number
from gamespace.repair.step import Proposal, Step, as_typed, decimals, figure
from gamespace.repair.walls import doors

Miss = Callable[[Places], Floats]
"""For each place, by how long a walk the map would still be uneven if a node stood there."""

FARTHEST = 0.25  # of the floor's diagonal: a longer move is a redesign
_DOOR = 0.06  # of the diagonal: a narrower passage leads into another room
_DETOUR = 1.25  # a walk that is longer than the straight line by this factor goes round a wall
_MOVE_COST = 0.2  # what a move counts, against a miss of the same length
_COMPASS = "east north-east north north-west west south-west south south-east".split()  # noqa: SIM905


def move_to_even(case: Case, node: Node, miss: Miss) -> Proposal:
    """Moves a node to the nearest place in its room at which `miss` is 0, or else least."""
    agent, patches = case.profile.anybody, case.profile.patches()
    home = agent.nodes[node.index]
    if not home.found[0]:
        return []
    best, options = home, patches.places
    for reach in patches.spacing * np.array([1, 0.1, 0]):
        options = Places.join([home, options])
        moves = np.abs(options.points - home.points)
        with np.errstate(invalid="ignore"):  # where neither team has a way
            costs = np.nan_to_num(np.abs(miss(options)), nan=np.inf) + _MOVE_COST * moves
        costs[~_is_in_room(case, node, options)] = np.inf
        best = options[costs.argmin()]
        options = _places_round(case, node, best, reach)
    position = best.positions[0]
    return move(case, node, position) if abs(best.points - home.points)[0] else []


def move(case: Case, node: Node, position: Floats, why: str = "") -> Proposal:
    """Moves a node to the floor at a position, and keeps its height above the floor."""
    start, at = spot(case, node), _coordinates_at(case, node, position)
    if at is None or tuple(at) == node.at:
        return []
    position = np.append(case.map.to_positions([at])[0, :2], position[2])
    length, bearing = float(np.linalg.norm(position - start)), _bearing(case, position - start)
    words = f"move {node.name} {figure(length)} units {bearing}, to {coordinates(at)}{why}"
    origin = case.map.document.origins["nodes", node.name, "at"]
    by_hand = f"move {origin} to {coordinates(at)}" if isinstance(origin, SceneObject) else ""
    return [
        Step(
            Edit(("nodes", node.name, "at"), at, node.at, words=words),
            Drawing(rings=[Ring(start, is_fault=True, key="node to move")]),
            Drawing(
                [Line(np.array([start, position]), key="move")], [Ring(position, key="new place")]
            ),
            by_hand,
        )
    ]


def add_like(case: Case, node: Node, position: Floats, team: str | None) -> Proposal:
    """Adds a copy of a node at a position. It belongs to `team` if the node has a team."""
    if (at := _coordinates_at(case, node, position)) is None:
        return []
    names = (f"{node.name}_{serial}" for serial in count(2))
    name = next(name for name in names if name not in case.map.nodes)
    entry = case.map.file.nodes[node.name].model_dump(exclude_defaults=True, by_alias=True)
    entry |= {"at": at} | ({"team": team} if node.team and team else {})
    words = f"add {name} at {coordinates(at)}, as the counterpart of {node.name}"
    return [
        Step(
            Edit(("nodes", name), entry, words=words),
            Drawing(rings=[Ring(position, is_fault=True, key="missing node")]),
            Drawing(rings=[Ring(position, key="new node")]),
        )
    ]


def match(case: Case, node: Node, model: Node, *keys: str) -> Proposal:
    """Gives a node the same value, respawn or claim_time as another."""
    steps, at = [], spot(case, node)
    for key in keys:
        old, new = getattr(node, key), getattr(model, key)
        if old != new:
            new = None if new is None else as_typed([new], 12)[0]
            was, now = ("none" if one is None else number(one) for one in (old, new))
            words = f"change {node.name}'s {key} from {was} to {now}, like {model.name}'s"
            steps.append(
                Step(
                    Edit(("nodes", node.name, key), new, old, words=words),
                    Drawing(
                        rings=[Ring(at, label=f"{key} {was}", is_fault=True, key="node to change")]
                    ),
                    Drawing(rings=[Ring(at, label=f"{key} {now}", key="changed node")]),
                )
            )
    return steps


def _coordinates_at(case: Case, node: Node, position: Floats) -> list[float] | None:
    """What to type for a node to stand at a position, or None if there is no floor near."""
    point = np.array([complex(*position[:2])])
    place = locate(case.map.mesh, point, position[2:], case.map.snap)
    if not place.found[0]:
        return None
    typed = case.map.to_positions([node.at])[0]
    # A node that was put inside a wall, as a turret may be, can stay in one.
    is_on_floor = abs(case.map.node_places.points[node.index] - complex(*typed[:2])) < 1e-9
    xy = place.positions[0, :2] if is_on_floor else position[:2]
    raised = np.array([[*xy, place.heights[0] + typed[2] - spot(case, node)[2]]])
    return as_typed(case.map.to_coordinates(raised)[0], decimals(case) + 2)


def _is_in_room(case: Case, node: Node, places: Places) -> Bools:
    """Which places a node can go to: near, free, and in sight or just behind an obstacle."""
    agent, diagonal = case.profile.anybody, case.map.diagonal
    home = agent.nodes[node.index]
    straight = np.linalg.norm(places.positions - home.positions, axis=1)
    is_free: Bools = straight <= FARTHEST * diagonal
    others = np.delete(case.map.node_places.positions, node.index, axis=0)
    for other in others[np.linalg.norm(others - home.positions, axis=1) < FARTHEST * diagonal]:
        is_free &= np.linalg.norm(places.positions - other, axis=1) > diagonal / 100
    near, straight = places[is_free], straight[is_free]
    walks = agent.field([node.index], case.profile.pathfinder_on(agent.mesh)).lengths(near)
    is_in_sight = trace(agent.mesh, home[np.zeros(len(near), np.int64)], near).clear
    is_free[is_free] = np.where(
        is_in_sight,
        ~_crosses_door(case, home, near),
        (walks <= _DETOUR * straight) & ~_may_pass_door(case, home, near, walks),
    )
    return is_free


def _doors_near(case: Case, home: Places) -> Floats:
    """The doors on a place's storey that a move could reach, each as two points in plan view."""
    spans = doors(case, _DOOR * case.map.diagonal)
    offsets = spans.mean(axis=1) - home.positions
    is_near = np.linalg.norm(offsets, axis=1) < (FARTHEST + _DOOR) * case.map.diagonal
    return spans[is_near & (np.abs(offsets[:, 2]) < case.profile.storey_height), :, :2]


def _crosses_door(case: Case, home: Places, places: Places) -> Bools:
    """Whether the straight line to each place goes through a door."""
    ends = as_xy(places.points)
    ways = shapely.linestrings(np.stack([np.broadcast_to(as_xy(home.points), ends.shape), ends], 1))
    tree = shapely.STRtree(np.asarray(shapely.linestrings(_doors_near(case, home))))
    return np.isin(np.arange(len(places)), tree.query(ways, "crosses")[0])


def _may_pass_door(case: Case, home: Places, places: Places, walks: Floats) -> Bools:
    """Whether the walk to each place is long enough to have called at a door's post."""
    shortest = np.full(len(places), np.inf)
    for post in as_points(_doors_near(case, home).reshape(-1, 2)):
        shortest = np.minimum(shortest, abs(post - home.points) + abs(places.points - post))
    return np.asarray(shortest <= walks * (1 + 1e-6))


def _places_round(case: Case, node: Node, centre: Places, reach: float) -> Places:
    """Places near one, at round coordinates or, on a tiled map, whole tiles from the node."""
    ticks = np.linspace(-1, 1, 21)
    tile = case.map.level.tile_size
    offsets = (ticks[:, None] + 1j * ticks).ravel() * max(reach, *tile or (0, 0))
    xy = as_xy(centre.points + offsets)
    start = spot(case, node)[:2]
    xy = start + np.round((xy - start) / tile) * tile if tile else xy.round(decimals(case))
    points: Points = np.unique(xy[:, 0] + 1j * xy[:, 1])
    rise, heights = case.profile.storey_height / 2, np.full(len(points), centre.heights[0])
    places = locate_vertically(case.profile.anybody.mesh, points, heights, rise, rise)
    return places[places.found]


def _bearing(case: Case, step: Floats) -> str:
    """The point of the compass that a step heads for. North is up, as the map is drawn."""
    east = -step[0] if case.map.level.x_points_left else step[0]
    north = -step[1] if case.map.level.y_points_down else step[1]
    return _COMPASS[round(math.atan2(north, east) / (math.pi / 4)) % 8]
