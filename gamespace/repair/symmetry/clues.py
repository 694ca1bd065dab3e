"""Tells which of two counterparts strayed, as far as the map and its history show it.

The two alone cannot: moving either makes the map symmetric. So each clue is something that holds
of a node that was placed with care, and seldom of one that was dragged. It counts only if it holds
of one of the two and not of the other.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gamespace.checks.measures.terms import bases, spot
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair import rooms, tiles
from gamespace.repair.symmetry import habits
from gamespace.repair.symmetry.fit import NearSymmetry
from gamespace.repair.symmetry.habits import Hint
from gamespace.repair.task import Task

_NEARLY_ALL = 0.8  # of the other nodes: so many on a grid make it the map's
_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-1, 3), [1, 2.5, 5]).ravel()


class Stray(NamedTuple):
    """The likelier of two counterparts to be out of place."""

    node: Node
    why: str  # the evidence, or nothing if it is too weak to go by


def find_stray(task: Task, symmetry: NearSymmetry, one: Node, other: Node) -> Stray:
    """The first firm clue decides, or else the surroundings do. In a dead heat it is `one`."""
    suspicions = [_Suspicion(task, symmetry, *pair) for pair in ((one, other), (other, one))]
    for clue in (_Suspicion.history, _Suspicion.majority, _Suspicion.grid):
        for suspicion in suspicions:
            if why := clue(suspicion):
                return Stray(suspicion.stray, why)

    case = task.case
    hints = habits.hints(symmetry, [one, other], np.array([spot(case, one), spot(case, other)]))
    if one.team and (lead := _is_at_home(case, one) - _is_at_home(case, other)):
        hints.append(Hint(lead * habits.SURE, "outside the room of its team's base"))
    log_odds = round(sum(hint.log_odds for hint in hints), 6)
    stray, model = (other, one) if log_odds > 0 else (one, other)
    if abs(log_odds) < habits.SURE:
        return Stray(stray, "")
    strongest = max(hints, key=lambda hint: hint.log_odds * log_odds)
    return Stray(stray, f"{stray.name} is {strongest.words}, and {model.name} is not")


def _is_at_home(case: Case, node: Node) -> bool:
    """Whether a node shares its room with a base of its team, other than itself."""
    homes = (home for home in bases(case, node.team) if home != node)
    return any(rooms.holds(case, node, spot(case, home)) for home in homes)


@dataclass(frozen=True)
class _Suspicion:
    """The supposition that `stray` is out of place, and that its counterpart `model` is not.

    Each clue returns the reason that it gives for this, in words, or else an empty string.
    """

    task: Task
    symmetry: NearSymmetry
    stray: Node
    model: Node

    def history(self) -> str:
        """The latest version since which only one of the two has moved decides."""
        for changes in self.task.changes:
            has_moved = changes.has_moved(self.stray)
            if has_moved != changes.has_moved(self.model):
                return f"{self.stray.name} was put there {changes.when}" if has_moved else ""
        return ""

    def majority(self) -> str:
        """The model matches a further counterpart, as with over two teams or with two mirrors."""
        symmetry = self.symmetry
        is_image = np.any([one.misses(turns) <= one.slack for one, turns in symmetry.all_turns], 0)
        np.fill_diagonal(is_image, False)
        rows = [symmetry.nodes.index(node) for node in (self.stray, self.model)]
        own, theirs = (np.flatnonzero(row) for row in is_image[rows])
        if len(symmetry.all_turns) == 1 or len(own) or not len(theirs):
            return ""
        witness = symmetry.nodes[theirs[0]].name
        return f"{self.model.name} matches {witness}, and {self.stray.name} matches neither"

    def grid(self) -> str:
        """The model and nearly all other nodes are on round numbers or tiles, but not the stray."""
        case = self.task.case
        every = [self.stray, self.model]
        every += [node for node in case.nodes.values() if node not in every]
        xy = case.map.to_positions(node.at for node in every)[:, :2]
        grids = [np.isclose(xy / step, np.round(xy / step), 0).all(1) for step in _ROUND_NUMBERS]
        grids.append(tiles.are_on_grid(case, xy))
        enough = max(2, _NEARLY_ALL * (len(every) - 2))
        if any(is_on[1] and not is_on[0] and is_on[2:].sum() >= enough for is_on in grids):
            return f"{self.stray.name} is off the grid that the other nodes are on"
        return ""
