"""Tells which of two counterparts strayed, as far as the map and its history show it.

The two alone cannot: moving either makes the map symmetric. So each clue is something that holds
of a node that was placed with care, and seldom of one that was dragged. It counts only if it holds
of one of the two and clearly not of the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points, as_xy
from gamespace.checks.measures.terms import bases, spot
from gamespace.model.node import Node
from gamespace.repair import rooms, survey, tiles
from gamespace.repair.symmetry.fit import NearSymmetry
from gamespace.repair.task import Task

_NEARLY_ALL = 0.8  # of the other nodes: so many on a grid make it the map's
_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-1, 3), [1, 2.5, 5]).ravel()
_CENTRED, _OFF_CENTRE = 0.85, 0.7  # a node's distance from the walls, over the greatest near it
_CLEARING = 0.1  # of the floor's diagonal: farther from every wall is open field, with no middle
_CRAMPED = 0.3  # of the least distance that any other node keeps from the walls
_USUAL, _UNUSUAL = 1.1, 1.3  # factors by which a length may differ from the nearest of its peers'
_FEWEST_PEERS = 4


class Evidence(NamedTuple):
    """Which of two counterparts is out of place, and how that is known."""

    node: Node
    why: str


def find_stray(task: Task, symmetry: NearSymmetry, one: Node, other: Node) -> Evidence | None:
    """Which of two counterparts strayed, or None if nothing shows it.

    The first firm clue decides. Without one, the surroundings do if they point at only one node.
    """
    suspicions = [_Suspicion(task, symmetry, *pair) for pair in ((one, other), (other, one))]
    for clue in (_Suspicion.history, _Suspicion.majority, _Suspicion.grid):
        for suspicion in suspicions:
            if why := clue(suspicion):
                return Evidence(suspicion.stray, why)
    hints = [Evidence(each.stray, next(each.surroundings(), "")) for each in suspicions]
    found = [hint for hint in hints if hint.why]
    return found[0] if len(found) == 1 else None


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
        own, theirs = (np.flatnonzero(row) for row in is_image[self._rows])
        if len(own) or not len(theirs):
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

    def surroundings(self) -> Iterator[str]:
        """Yields each hint from the walls and nodes round the two. These can be wrong."""
        stray, model, spots = self.stray.name, self.model.name, self.symmetry.spots
        clearances = self._clearances(spots)
        if self._is_off_centre(clearances):
            yield f"{model} is in the middle of its clearing, and {stray} is not"
        if clearances[self._rows[0]] < _CRAMPED * np.delete(clearances, self._rows[0]).min():
            yield f"{stray} is much nearer to a wall than any other node"
        if self._is_unlike_peers(clearances):
            yield f"{model} is as far from the walls as others of its kind, and {stray} is not"
        apart = np.linalg.norm(spots[:, None] - spots, axis=2)
        apart[:, self._rows] = np.inf
        np.fill_diagonal(apart, np.inf)
        if self._is_unlike_peers(apart.min(axis=1)):
            yield f"{model} is as far from its neighbour as others of its kind, and {stray} is not"
        if self.stray.team and self._is_at_home(self.model) and not self._is_at_home(self.stray):
            yield f"{model} shares a room with a base of its team, and {stray} does not"

    @cached_property
    def _rows(self) -> list[int]:
        """The indices of the stray and of the model among the symmetry's nodes."""
        return [self.symmetry.nodes.index(node) for node in (self.stray, self.model)]

    @cached_property
    def _walls(self) -> shapely.STRtree:
        """The edges of the floor on the stray's storey."""
        plan = survey.floor_plan(self.task.case, spot(self.task.case, self.stray)[2])
        corners, rings = shapely.get_coordinates(
            shapely.get_parts(plan.boundary), return_index=True
        )
        edges = np.stack([corners[:-1], corners[1:]], axis=1)[rings[:-1] == rings[1:]]
        return shapely.STRtree(np.asarray(shapely.linestrings(edges)))

    def _clearances(self, positions: Floats) -> Floats:
        """How far some positions are from the nearest wall."""
        points = shapely.points(positions[:, :2])
        return np.asarray(
            self._walls.query_nearest(points, return_distance=True, all_matches=False)[1]
        )

    def _is_off_centre(self, clearances: Floats) -> bool:
        """Whether the model is in the middle of a clearing, on a map where that is the habit."""
        offsets = np.outer([0, 0.5, 1], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
        around = as_points(self.symmetry.spots)[:, None] + np.outer(clearances, offsets)
        most = self._clearances(as_xy(around.ravel())).reshape(around.shape).max(axis=1)
        shares = clearances / most.clip(min=1e-9)  # 1 in the middle, 0.5 by a wall in the open
        own, theirs = shares[self._rows]
        others = np.delete(shares, self._rows)
        is_habit = len(others) < _FEWEST_PEERS or np.median(others) > _OFF_CENTRE
        is_enclosed = clearances[self._rows[1]] <= _CLEARING * self.task.case.map.diagonal
        return bool(is_habit and is_enclosed and theirs >= _CENTRED and own <= _OFF_CENTRE)

    def _is_unlike_peers(self, lengths: Floats) -> bool:
        """Whether the model's length is like that of some node of its kind, and the stray's not."""
        is_peer: Bools = self.symmetry.are_alike[self._rows[1]].copy()
        heights = self.symmetry.spots[:, 2]
        is_peer &= np.abs(heights - heights[self._rows[1]]) < self.task.case.profile.storey_height
        is_peer[self._rows] = False
        if is_peer.sum() < _FEWEST_PEERS:
            return False
        logs = np.log(lengths + self.task.case.map.resolution / 2)
        own, theirs = np.exp(np.abs(logs[self._rows, None] - logs[is_peer]).min(axis=1))
        return bool(theirs <= _USUAL and own >= _UNUSUAL)

    def _is_at_home(self, node: Node) -> bool:
        """Whether a node shares its room with a base of its team, other than itself."""
        case = self.task.case
        homes = (home for home in bases(case, node.team) if home != node)
        return any(rooms.holds(case, node, spot(case, home)) for home in homes)
