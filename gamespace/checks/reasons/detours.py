"""Tells whether two walks differ because of walls, or because of where their ends lie."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.checks.measures.runs import Run
from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.terms import NO_WAY, Coordinates, indices, typed_digits
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import locate
from gamespace.phrases import coordinates

_LEFT_IN_LINES = 1 / 4  # of a difference between walks, at most, if walls make it
_SAMPLES = 400  # along a walk


def straight_lines(case: Case, starts: Sequence[Node], ends: Sequence[Node]) -> Floats:
    """How far each end is from the nearest start, through walls and floors."""
    places = case.map.node_places
    froms, tos = (places[indices(nodes)].positions for nodes in (starts, ends))
    return np.asarray(np.linalg.norm(froms[:, None] - tos, axis=2).min(axis=0))


def is_by_walls(between_walks: float, between_lines: float) -> bool:
    """Whether most of the difference between two walks is gone between their straight lines.

    Lines that differ the other way are not alike either: an end has moved behind a wall.

    >>> [is_by_walls(20, between_lines) for between_lines in (1, 15, -15)]
    [True, False, False]
    """
    return bool(abs(between_lines) < _LEFT_IN_LINES * between_walks < np.inf)


def blocked_at(case: Case, short: Run, long: Run) -> Coordinates | None:
    """Where a wall keeps the longer run from being the image of the shorter, on a symmetric map.

    Along that image the team's walk grows step by step, and leaps where it passes through a wall.
    """
    layout = layout_between(case, short.team, long.team)
    if layout is None or not (lines := short.line(case)):
        return None
    corners, agent = lines[0].positions, case.agent(long.team)
    along = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
    steps = np.linspace(0, along[-1], _SAMPLES)
    samples = np.column_stack([np.interp(steps, along, axis) for axis in corners.T])
    images = layout.symmetry.apply(as_points(samples))
    places = locate(agent.mesh, images, samples[:, 2].copy(), case.map.resolution)
    steps, places = steps[places.found], places[places.found]
    leaps = np.diff(agent.field([long.start.index]).lengths(places).clip(max=NO_WAY) - steps)
    if leaps.max(initial=0) < (long.length - short.length) / 2:
        return None
    middle = places.positions[leaps.argmax() :][:2].mean(axis=0)
    digits = typed_digits(case)
    return tuple(round(part, digits) for part in case.map.to_coordinates(middle[None])[0])


def advice_on_walls(team: str | None, goal: str, wall: Coordinates | None) -> str:
    return f"Walls make the difference, so open or shorten {team}'s way to {goal}{near(wall)}."


def near(wall: Coordinates | None) -> str:
    """The clause that says where a way is blocked, if that is known."""
    return f", which is blocked near {coordinates(wall)}" if wall else ""
