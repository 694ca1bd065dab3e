"""The nodes that are not at their counterparts' images, and the moves that put them there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.checks.framework.margin import span
from gamespace.checks.measures.symmetry.best_symmetry import team_swaps
from gamespace.checks.measures.symmetry.counterparts import paired
from gamespace.checks.measures.terms import bases, spot
from gamespace.model.node import Node
from gamespace.repair import nodes, rooms, survey, tiles
from gamespace.repair.step import Proposal, between_sides, explained
from gamespace.repair.symmetry import habits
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
        return len(self._free) == 2 and not self.stray.why and self._changes_room(self.nodes[0])

    def proposals(self) -> Iterator[Proposal]:
        """The moves that restore the symmetry, the best first.

        If the stray is known, its twin may follow it instead, unless that twin would leave its
        room, or is a base that the cause does not blame.
        """
        if len(self.nodes) == 1:
            yield from self._for_one_alone()
        elif len(self._free) < 2:
            yield from map(self._moving, self._free)
        else:
            stray, why = self.stray
            twin = self._twin_of(stray)
            if not why:
                yield from (explained(self._moving(one), doubt=self.doubt) for one in (stray, twin))
                return
            yield explained(self._moving(stray), why)
            may_follow = not self.is_base or twin.name in self.task.cause.finding.nodes
            if may_follow and not self._changes_room(twin):
                yield self._moving(twin)

    @cached_property
    def stray(self) -> Stray:
        """The likelier of two twins to be out of place."""
        return find_stray(self.task, self.symmetry, *self._as_blamed())

    @property
    def doubt(self) -> str:
        """What to say of two twins if nothing shows which of them strayed."""
        return nodes.doubt_between(node.name for node in self._as_blamed())

    @property
    def _free(self) -> list[Node]:
        """Its nodes that are not pinned."""
        return [node for node in self.nodes if node.name not in self.task.pinned]

    def _as_blamed(self) -> list[Node]:
        """Its nodes in the order in which the cause names them, and then any that it does not."""
        ranks = {name: rank for rank, name in enumerate(self.task.cause.nodes)}
        return sorted(self.nodes, key=lambda node: ranks.get(node.name, len(ranks)))

    def _twin_of(self, node: Node) -> Node:
        return self.nodes[1] if node == self.nodes[0] else self.nodes[0]

    def _place_for(self, node: Node) -> Floats:
        """The position at which a node would be its twin's counterpart."""
        model, turns = self._twin_of(node), -1 if node == self.nodes[0] else 1
        return np.asarray(self.symmetry.images(spot(self.task.case, model)[None], turns)[0])

    def _changes_room(self, node: Node) -> bool:
        return not rooms.holds(self.task.case, node, self._place_for(node))

    def _moving(self, node: Node) -> Proposal:
        case, model = self.task.case, self._twin_of(node)
        purpose = f"to match {model.name}"
        if self._changes_room(node):
            purpose = f"in another room, {purpose}"
        position = tiles.snapped_like(case, model, self._place_for(node))
        return nodes.move(case, node, position, purpose)

    def _for_one_alone(self) -> Iterator[Proposal]:
        """Gives a node a twin, or moves it onto the mirror's axis or the rotation's centre.

        One that is near there belongs there, unless it is one of several and seems meant to stay.
        """
        case, node = self.task.case, self.nodes[0]
        here, turns = spot(case, node), range(self.symmetry.symmetry.order)
        middle = np.mean([self.symmetry.images(here[None], at)[0] for at in turns], axis=0)
        middle = tiles.snapped_like(case, node, middle)
        is_unique = self.symmetry.are_alike[self.symmetry.nodes.index(node)].sum() == 1
        if self.is_lone or (not is_unique and self._is_better_placed_than(middle)):
            yield self._adding_twin()
        if not self.is_lone and rooms.holds(case, node, middle):
            yield nodes.move(case, node, middle, between_sides(case))

    def _is_better_placed_than(self, position: Floats) -> bool:
        """Whether a position is in a wall, or is clearly less likely for the node than its own."""
        case, node = self.task.case, self.nodes[0]
        if not survey.floor_plan(case, position[2]).intersects(shapely.Point(position[:2])):
            return True
        hints = habits.hints(self.symmetry, [node], np.array([spot(case, node), position]))
        return sum(hint.log_odds for hint in hints) >= habits.SURE

    def _adding_twin(self) -> Proposal:
        """Adds a lone node's counterpart, for the team that takes the place of the node's own."""
        case, node = self.task.case, self.nodes[0]
        here = spot(case, node)
        homes = [home for team in case.teams for home in bases(case, team)]
        nearest = min(homes, key=lambda home: np.linalg.norm(spot(case, home) - here))
        own_team = str(node.team or nearest.team)
        team = team_swaps(case, self.symmetry.symmetry).get(own_team, own_team)
        image = tiles.snapped_like(case, node, self.symmetry.images(here[None])[0])
        return nodes.add_like(case, node, image, own_team, team)


def odd_nodes(task: Task, symmetry: NearSymmetry) -> list[OddNode]:
    """The nodes that break the symmetry: those with no counterpart, and then the farthest off."""
    case, every = task.case, symmetry.nodes
    # The symmetry check minds any difference, and the others only what is beyond the margin.
    slack = case.map.resolution / 2 if "symmetry" in task.cause.checks else symmetry.slack
    misses = symmetry.rival_misses()
    # A node near the middle may be its own counterpart. Its image is twice as far as the middle.
    limits = np.where(np.eye(len(every)), 2 * _OFF_MIDDLE * span(case), case.map.diagonal / 2)
    costs = np.where(misses < limits, misses, np.inf)
    pairs = enumerate(paired(costs).tolist())
    partners = {row: column for row, column in pairs if costs[row, column] < np.inf}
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
