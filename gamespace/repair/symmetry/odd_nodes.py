"""The nodes that are not at their counterparts' images, and the moves that put them there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.margin import span
from gamespace.checks.measures.terms import bases, spot
from gamespace.model.node import Node
from gamespace.repair import nodes, rooms, tiles
from gamespace.repair.step import Proposal, explained
from gamespace.repair.symmetry.clues import Stray, find_stray
from gamespace.repair.symmetry.fit import NearSymmetry
from gamespace.repair.task import Task

_OFF_MIDDLE = 0.2  # of the walk between the bases: a lone node that is farther lacks a counterpart


@dataclass(frozen=True, eq=False)
class OddNode:
    """Two nodes of which the second should be at the image of the first, or one with no twin.

    One with no twin belongs in the middle if it is near there, and otherwise `is_lone`.
    """

    task: Task
    symmetry: NearSymmetry
    nodes: list[Node]
    miss: float  # in the map's units; inf if it is lone

    @property
    def is_base(self) -> bool:
        return self.nodes[0].is_base

    @property
    def is_lone(self) -> bool:
        return self.miss == np.inf

    @property
    def may_evict_the_wrong_one(self) -> bool:
        """Whether two twins are in different rooms, and nothing shows which of them strayed."""
        return len(self._free) == 2 and self._stray is None and self._changes_room(self.nodes[0])

    def proposals(self) -> Iterator[Proposal]:
        """The best first. A stray's twin may follow it, but not out of its room, and no base."""
        if len(self.nodes) == 1:
            yield self._adding_twin() if self.is_lone else self._centring()
        elif len(self._free) < 2:
            yield from map(self._moving, self._free)
        elif stray := self._stray:
            yield explained(self._moving(stray.node), stray.why)
            twin = self._twin_of(stray.node)
            if not (self.is_base or self._changes_room(twin)):
                yield self._moving(twin)
        else:
            yield from (explained(self._moving(one), doubt=self.doubt) for one in self._as_blamed())

    @property
    def doubt(self) -> str:
        """What to say of two twins if nothing shows which of them strayed."""
        names = " or ".join(node.name for node in self._as_blamed())
        return f"Nothing shows whether {names} is out of place, so it is as good to move either."

    @property
    def _free(self) -> list[Node]:
        return [node for node in self.nodes if node.name not in self.task.pinned]

    @cached_property
    def _stray(self) -> Stray | None:
        return find_stray(self.task, self.symmetry, *self.nodes)

    def _as_blamed(self) -> list[Node]:
        """In the order in which the cause's own advice names them."""
        blamed = self.task.cause.nodes
        return sorted(self.nodes, key=lambda node: [*blamed, node.name].index(node.name))

    def _twin_of(self, node: Node) -> Node:
        return self.nodes[node == self.nodes[0]]

    def _place_for(self, node: Node) -> Floats:
        """Where its twin puts a node."""
        model, turns = self._twin_of(node), -1 if node == self.nodes[0] else 1
        return np.asarray(self.symmetry.images(spot(self.task.case, model)[None], turns)[0])

    def _changes_room(self, node: Node) -> bool:
        return not rooms.holds(self.task.case, node, self._place_for(node))

    def _moving(self, node: Node) -> Proposal:
        case, model = self.task.case, self._twin_of(node)
        purpose = "in another room, " * self._changes_room(node) + f"to match {model.name}"
        return nodes.move(
            case, node, tiles.snapped_like(case, model, self._place_for(node)), purpose
        )

    def _centring(self) -> Proposal:
        case, node = self.task.case, self.nodes[0]
        turns = range(self.symmetry.symmetry.order)
        middle = np.mean([self.symmetry.images(spot(case, node)[None], at)[0] for at in turns], 0)
        middle = tiles.snapped_like(case, node, middle)
        if not rooms.holds(case, node, middle):
            return []
        return nodes.move(case, node, middle, "between the teams")

    def _adding_twin(self) -> Proposal:
        case, node = self.task.case, self.nodes[0]
        image = self.symmetry.images(spot(case, node)[None])[0]

        def nearest_team(position: Floats) -> str:
            homes = [home for team in case.teams for home in bases(case, team)]
            return str(min(homes, key=lambda one: np.linalg.norm(spot(case, one) - position)).team)

        teams = node.team or nearest_team(spot(case, node)), nearest_team(image)
        return nodes.add_like(case, node, tiles.snapped_like(case, node, image), *teams)


def odd_nodes(task: Task, symmetry: NearSymmetry) -> list[OddNode]:
    """Those with no counterpart first, and then the farthest off."""
    case, every = task.case, symmetry.nodes
    # The symmetry check minds any difference, and the others only what is beyond the margin.
    slack = case.map.resolution / 2 if "symmetry" in task.cause.checks else symmetry.slack
    misses = symmetry.rival_misses()
    limits = np.where(np.eye(len(every)), 2 * _OFF_MIDDLE * span(case), case.map.diagonal / 2)
    partners = _matched(np.where(misses < limits, misses, np.inf))
    found = {
        frozenset(pair): OddNode(
            task, symmetry, [every[at] for at in dict.fromkeys(pair)], float(misses[pair])
        )
        for pair in partners.items()
        if misses[pair] > slack
    }
    lone = [node for at, node in enumerate(every) if at not in partners and not node.is_base]
    odd = [*(OddNode(task, symmetry, [node], np.inf) for node in lone), *found.values()]
    return sorted(odd, key=lambda one: -one.miss)


def _matched(costs: Floats) -> dict[int, int]:
    """A column for each row that has one at a finite cost. The cheapest pairs are made first.

    >>> _matched(np.array([[2.0, 1.0], [np.inf, 3.0]]))
    {0: 1}
    """
    partners: dict[int, int] = {}
    taken = set()
    for flat in np.argsort(costs, axis=None, kind="stable")[: np.isfinite(costs).sum()]:
        row, column = divmod(int(flat), len(costs))
        if row not in partners and column not in taken:
            partners[row] = column
            taken.add(column)
    return partners
