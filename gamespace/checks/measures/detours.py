"""Tells whether two walks differ because of walls, or because of where their ends lie."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.terms import indices
from gamespace.model.case import Case
from gamespace.model.node import Node

_LEFT_IN_LINES = 1 / 4  # of a difference between walks, at most, if walls make it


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


def advice_on_walls(team: str | None, goal: str) -> str:
    return f"Walls make the difference, so open or shorten {team}'s way to {goal}."
