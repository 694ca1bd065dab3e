"""Steps that move, add or change a node, and the search for its best place in its room."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from gamespace.arrays import Bools, Floats, Points, as_points, as_xy
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.measures.terms import spot, typed_digits
from gamespace.errors import SceneObject
from gamespace.mapfile.edit import Edit, Tables
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Places, locate, locate_vertically
from gamespace.phrases import coordinates, number
from gamespace.repair import tiles
from gamespace.repair.rooms import are_in_room
from gamespace.repair.step import Proposal, Step, as_typed, heading

Miss = Callable[[Places], Floats]
"""For each place, how uneven the map would still be if a node stood there, in map units of walk."""

_FARTHEST = 0.25  # of the floor's diagonal: a longer move is a redesign
_NEAREST = 0.01  # likewise: the least distance to keep from other nodes
_MOVE_COST = 0.2  # what a move counts, against a miss of the same length
_ALL_DIGITS = 12  # decimals that keep a typed number as it was


def move_to_even(case: Case, node: Node, miss: Miss) -> Proposal:
    """Moves a node to the nearest place in its room at which `miss` is 0, or else least."""
    agent, patches = case.profile.anybody, case.profile.patches()
    home = agent.nodes[node.index]
    if not home.found[0]:
        return []

    def best_of(places: Places) -> Places:
        options = Places.join([home, places])
        moves = np.abs(options.points - home.points)
        with np.errstate(invalid="ignore"):  # where neither team has a way
            costs = np.nan_to_num(np.abs(miss(options)), nan=np.inf) + _MOVE_COST * moves
        costs[~_can_go_to(case, node, options)] = np.inf
        return options[costs.argmin()]

    # The best patch is refined on a grid round it, and then on a finer one.
    best = best_of(patches.places)
    for reach in (patches.spacing, 0.1 * patches.spacing):
        best = best_of(_places_round(case, node, best, reach))
    steps = [] if best.points[0] == home.points[0] else move(case, node, best.positions[0])
    return [replace(step, is_one_of_many=True) for step in steps]


def move(case: Case, node: Node, position: Floats, purpose: str = "") -> Proposal:
    """Moves a node to the floor at a position, and keeps its height above the floor."""
    at = _coordinates_at(case, node, position)
    return [] if at is None else _moving(case, node, at, position[2], "to", purpose)


def move_back(case: Case, node: Node, at: Sequence[float], height: float) -> Proposal:
    """Gives a node the very coordinates that it once had, on the floor at a height."""
    return _moving(case, node, as_typed(at, _ALL_DIGITS), height, "back to", "")


def _moving(
    case: Case, node: Node, at: list[float], height: float, to: str, purpose: str
) -> Proposal:
    """The step that gives a node new coordinates. `to` and `purpose` are parts of its words."""
    if np.allclose(at, node.at, 0, 1e-9):
        return []
    start, end = spot(case, node), np.append(case.map.to_positions([at])[0, :2], height)
    clauses = f"move {node.name} {heading(case, end - start)}", f"{to} {coordinates(at)}", purpose
    origin = case.map.document.origins["nodes", node.name, "at"]
    by_hand = f"move {origin} to {origin.in_editor(at)}" if isinstance(origin, SceneObject) else ""
    return [
        Step(
            Edit(("nodes", node.name, "at"), at, node.at, words=", ".join(filter(None, clauses))),
            Drawing(rings=[Ring(start, is_fault=True, key="node to move")]),
            Drawing([Line(np.array([start, end]), key="move")], [Ring(end, key="new place")]),
            by_hand,
        )
    ]


def doubt_between(names: Iterable[str]) -> str:
    """What to say of two counterparts if nothing shows which of them strayed."""
    either = " or ".join(names)
    return f"Nothing shows whether {either} is out of place, so it is as good to move either."


def add_like(
    case: Case,
    node: Node,
    position: Floats,
    own_team: str,
    team: str,
    taken: Sequence[str | None] = (),
) -> Proposal:
    """Adds a copy of a node on `own_team`'s side at a position on `team`'s, under a free name."""
    if (at := _coordinates_at(case, node, position)) is None:
        return []
    renamed = _for_team(node.name, own_team, team)
    names = chain([renamed], (f"{renamed}_{n}" for n in count(2)))
    name = next(name for name in names if name not in case.map.nodes and name not in taken)
    entry = _entry_of(case, node) | {"at": at} | ({"team": team} if node.team else {})
    by_hand = _placing(case, node, "a copy of {}", at)
    return _adding(name, entry, position, f"as the counterpart of {node.name}", by_hand)


def _for_team(name: str, own_team: str, team: str) -> str:
    """A node's name, with one team's name replaced by another's where it is a word of its own.

    >>> _for_team("t_turret", "t", "ct"), _for_team("sacred_well", "red", "blue")
    ('ct_turret', 'sacred_well')
    """
    return re.sub(rf"(?<![A-Za-z]){re.escape(own_team)}(?![a-z])", lambda _: team, name)


def add_again(then: Case, node: Node) -> Proposal:
    """Adds a node of an earlier version of the map."""
    entry = _entry_of(then, node) | {"at": as_typed(node.at, _ALL_DIGITS)}
    by_hand = _placing(then, node, "{} back", node.at)
    return _adding(node.name, entry, spot(then, node), "as it was", by_hand)


def _placing(case: Case, node: Node, what: str, at: Sequence[float]) -> str:
    """How to add a node's object in the level's editor, if it has one. `what` is a template."""
    origin = case.map.document.origins["nodes", node.name]
    if not isinstance(origin, SceneObject):
        return ""
    return f"put {what.format(origin)} at {origin.in_editor(at)}"


def _entry_of(case: Case, node: Node) -> Tables:
    """The entry under [nodes] for a copy of a node, with whole numbers written as such."""
    entry = case.map.file.nodes[node.name].model_dump(exclude_defaults=True, by_alias=True)
    if isinstance(case.map.document.origins["nodes", node.name], SceneObject):
        entry["trial"] = True
    return {
        key: as_typed([one], _ALL_DIGITS)[0] if type(one) is float else one
        for key, one in entry.items()
    }


def _adding(name: str, entry: Tables, position: Floats, purpose: str, by_hand: str) -> Proposal:
    """The step that adds an entry under [nodes]."""
    words = f"add {name} at {coordinates(entry['at'])}, {purpose}"
    return [
        Step(
            Edit(("nodes", name), entry, words=words),
            Drawing(rings=[Ring(position, is_fault=True, key="missing node")]),
            Drawing(rings=[Ring(position, key="new node")]),
            by_hand,
        )
    ]


def give_figures(
    case: Case, node: Node, model: Node, keys: Iterable[str], purpose: str
) -> Proposal:
    """Gives a node some of the figures, such as the value, that another node, `model`, has."""
    steps, at = [], spot(case, node)
    for key in keys:
        old, new = getattr(node, key), getattr(model, key)
        if old != new:
            new = None if new is None else as_typed([new], _ALL_DIGITS)[0]
            was, now = ("none" if one is None else number(one) for one in (old, new))
            words = f"change {node.name}'s {key} from {was} to {now}, {purpose}"
            before = Ring(at, label=f"{key} {was}", is_fault=True, key="node to change")
            after = Ring(at, label=f"{key} {now}", key="changed node")
            edit = Edit(("nodes", node.name, key), new, old, words=words)
            steps.append(Step(edit, Drawing(rings=[before]), Drawing(rings=[after])))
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
    rise = place.heights[0] - spot(case, node)[2]
    is_level = abs(rise) < case.map.resolution / 4  # a bake's floor is never quite flat
    raised = np.array([[*xy, typed[2] + (0 if is_level else rise)]])
    return as_typed(case.map.to_coordinates(raised)[0], typed_digits(case) + 2)


def _can_go_to(case: Case, node: Node, places: Places) -> Bools:
    """Which places are near a node, free of other nodes, and in its room."""
    home, diagonal = case.profile.anybody.nodes[node.index].positions, case.map.diagonal
    is_free: Bools = np.linalg.norm(places.positions - home, axis=1) <= _FARTHEST * diagonal
    others = np.delete(case.map.node_places.positions, node.index, axis=0)
    for other in others[np.linalg.norm(others - home, axis=1) < _FARTHEST * diagonal]:
        is_free &= np.linalg.norm(places.positions - other, axis=1) > _NEAREST * diagonal
    is_free[is_free] = are_in_room(case, node, places[is_free])
    return is_free


def _places_round(case: Case, node: Node, centre: Places, reach: float) -> Places:
    """Places near one, at round coordinates or on a tiled map's grid."""
    ticks, tiling = np.linspace(-1, 1, 21), case.map.level.tiling
    offsets = (ticks[:, None] + 1j * ticks).ravel() * max(reach, tiling.size if tiling else 0)
    xy = as_xy(centre.points + offsets)
    xy = tiles.snapped(case, node, xy) if tiling else xy.round(typed_digits(case))
    points: Points = np.unique(as_points(xy))
    rise, heights = case.profile.storey_height / 2, np.full(len(points), centre.heights[0])
    places = locate_vertically(case.profile.anybody.mesh, points, heights, rise, rise)
    return places[places.found]
