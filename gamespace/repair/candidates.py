"""The edits that a repair may make, and the sliders along which they are sought."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.checks.measures.terms import bases, spot
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Places, locate_vertically
from gamespace.navmesh.mesh import Symmetry
from gamespace.phrases import coordinates, number

FARTHEST = 0.25  # of the floor's diagonal: a longer move is a redesign

_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)


@dataclass(frozen=True)
class Candidate:
    """An edit that the search tries, with its place on a slider."""

    edit: Edit
    size: float  # from 0 for no change, to 1 for the largest that is tried
    direction: str  # a point of the compass, "raise" or "lower"

    @property
    def node(self) -> str:
        """The name of the node that it changes."""
        return self.edit.name


Slider = Callable[[float], Candidate | None]
"""One way to change a node. Gives the candidate of each size, or None where it cannot go."""


def sliders(case: Case, node: Node, moved_to: Any = None) -> Iterator[Slider]:
    """The lines along which a node can change. One that has `moved_to` a point goes on from there.

    They are eight straight lines, those towards the places that would mirror a like resource, the
    walks to the teams' bases, and a resource's value up and down.
    """
    start, reach = spot(case, node), FARTHEST * case.map.diagonal
    if moved_to is not None:
        start = case.map.level.to_positions(np.array([moved_to], dtype=np.float64))[0]
    ways = [cmath.exp(1j * eighth * math.pi / 4) for eighth in range(8)]
    for way in [*_towards_symmetry(case, node, complex(*start[:2])), *ways]:
        end = start + reach * np.array([way.real, way.imag, 0]) / abs(way)
        yield _along(case, node, np.array([start, end]))
    if moved_to is not None:
        return
    agent = case.profile.anybody
    for team in case.teams:
        if not (node.is_base and node.team == team):
            walk = agent.pathfinder.walk(
                agent.nodes[node.index], agent.nodes[bases(case, team)[0].index]
            )
            # A straight walk is near enough to one of the eight lines.
            if walk is not None and len(walk.places) > 2 and not walk.linked.any():
                yield _along(case, node, walk.draped(agent.mesh).places.positions)
    if node.is_resource:
        yield _revalued(node, -0.95)
        yield _revalued(node, 1.0)


def _towards_symmetry(case: Case, node: Node, start: complex) -> Iterator[complex]:
    """The steps to the nearest half-turned, and mirrored, image of an equal resource."""
    alike = [
        other for other in case.nodes.values() if other.value == node.value and other is not node
    ]
    if len(case.teams) != 2 or not node.is_resource or not alike:
        return
    one, other = (complex(*spot(case, bases(case, team)[0])[:2]) for team in case.teams)
    points = as_points([spot(case, like) for like in alike])
    for axis in (None, 1j * (other - one)) if one != other else ():
        ways = Symmetry((one + other) / 2, axis=axis).apply(points) - start
        way = complex(ways[np.abs(ways).argmin()])
        if case.map.resolution < abs(way) < FARTHEST * case.map.diagonal:
            yield way


def _along(case: Case, node: Node, line: Floats) -> Slider:
    """Moves a node along a line of positions. Size 1 is `FARTHEST` of the diagonal along it."""
    start, reach = spot(case, node), FARTHEST * case.map.diagonal
    lengths = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    digits = -math.floor(math.log10(case.map.diagonal / 400))
    profile, home = case.profile, case.map.node_places[node.index]

    def candidate(size: float) -> Candidate | None:
        if size * reach > lengths[-1] * (1 + 1e-9):
            return None
        position = np.array([np.interp(size * reach, lengths, axis) for axis in line.T])
        # The coordinates are rounded as a designer would type them, and only then judged.
        position[:2] = position[:2].round(digits)
        place = locate_vertically(
            profile.anybody.mesh, as_points(position[None]), position[2:], np.inf, np.inf
        )
        if not place.found[0] or not profile.in_play[place.triangles[0]]:
            return None
        # It stays on its own floor: no higher or lower than a ramp would take it.
        if abs(place.heights[0] - home.heights[0]) > size * reach + case.map.level.height_tolerance:
            return None
        position[2] = round(place.heights[0] + start[2] - home.heights[0], digits + 1)
        move = float(np.linalg.norm(position - start))
        if not move or _is_taken(case, node, place):
            return None
        at = [_plain(value) for value in case.map.to_coordinates(position[None])[0]]
        way = _bearing(case, position - start)
        words = f"move {node.name} {float(f'{move:.3g}'):g} units {way}, to {coordinates(at)}"
        edit = Edit(("nodes", node.name, "at"), at, node.at, words=words)
        return Candidate(edit, move / reach, way)

    return candidate


def _is_taken(case: Case, node: Node, place: Places) -> bool:
    """Whether another node stands at a place."""
    away = np.linalg.norm(case.map.node_places.positions - place.positions, axis=1)
    return bool((np.delete(away, node.index) < case.map.diagonal / 400).any())


def _revalued(node: Node, most: float) -> Slider:
    """Changes a resource's value. At size 1, it grows by the share `most`."""

    def candidate(size: float) -> Candidate | None:
        value = _plain(float(f"{node.value * (1 + most * size):.3g}"))
        if value == node.value:
            return None
        change = "raise" if value > node.value else "lower"
        words = f"{change} {node.name}'s value from {number(node.value)} to {number(value)}"
        edit = Edit(("nodes", node.name, "value"), value, node.value, words=words)
        return Candidate(edit, abs(value / node.value - 1), change)

    return candidate


def _bearing(case: Case, step: Floats) -> str:
    """The point of the compass that a step heads for. North is up, as the map is drawn."""
    north = -step[1] if case.map.level.y_points_down else step[1]
    return _COMPASS[round(math.atan2(north, step[0]) / (math.pi / 4)) % 8]


def _plain(value: float) -> float:
    """A whole number without its decimal point, as a designer would type it."""
    return int(value) if value == int(value) else value
