"""The symmetry that a map aims for, and the others that it has as well.

The fitting is the symmetry check's (`best_symmetry`). That check wants counterparts to be equal in
every figure. Here they need only be alike, so that a node that strayed still has its twin.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.symmetry.best_symmetry import (
    best_fit,
    images_under,
    kind_of,
    matched_nodes,
    team_centres,
)
from gamespace.checks.measures.symmetry.odd_floor import OddFloor
from gamespace.checks.measures.terms import are_alike, spot, values_of
from gamespace.mapfile.schema import FLOOR
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh.mesh import Symmetry, SymmetryFitter, likely_symmetries

_MOST_ODD = 0.15  # of the floor: a map with more that has no counterpart is not nearly symmetric
_AS_GOOD = 0.15  # by how much another symmetry's misfit to the walls may exceed the best's
_DISTINCT = 0.1  # of the floor's diagonal: symmetries whose images are all nearer are the same one


@dataclass(frozen=True, eq=False)
class NearSymmetry:
    """A mirror or rotation that nearly all of a map's floor obeys."""

    case: Case
    symmetry: Symmetry
    odd_floor: list[OddFloor]  # the floor whose counterpart is wall

    @staticmethod
    def of(case: Case) -> "NearSymmetry | None":
        """The symmetry that a map aims for, or None if it is not nearly symmetric."""
        return case.cached(_fitted)

    @property
    def kind(self) -> str:
        """Whether it is a "mirror" or a "rotation"."""
        return kind_of(self.symmetry)

    @property
    def odd_area(self) -> float:
        """The area of the odd floor, in map units squared."""
        return sum(one.area.area for one in self.odd_floor)

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes that need a counterpart. The tables below have a row for each."""
        return matched_nodes(self.case)

    @cached_property
    def spots(self) -> Floats:
        """The position of each node."""
        return np.array([spot(self.case, node) for node in self.nodes])

    @cached_property
    def are_alike(self) -> Bools:
        """For each two nodes, whether they have the same role and about the same value."""
        roles = np.array([_role(node) for node in self.nodes])
        worth = values_of(self.nodes)
        return np.asarray((roles[:, None] == roles).all(axis=2) & are_alike(worth, worth))

    @property
    def slack(self) -> float:
        """How far a node may be from its counterpart's image without mattering: half the margin."""
        return DEFAULT_SHARE * span(self.case) / 2

    def images(self, positions: Floats, turns: int = 1) -> Floats:
        """The images of some positions. With -1 turns, the positions whose images they are."""
        for _ in range(turns % self.symmetry.order):
            positions = images_under(self.symmetry, positions)
        return positions

    def image_of(self, shape: Any, turns: int = 1) -> Any:
        """The image of a shapely area. With -1 turns, the area whose image it is."""
        return shapely.transform(shape, lambda xy: self.images(xy, turns))

    def misses(self, turns: int = 1) -> Floats:
        """The distance from each node's image to each node that is like it. To others it is inf."""
        misses = np.linalg.norm(self.images(self.spots, turns)[:, None] - self.spots, axis=2)
        return np.where(self.are_alike, misses, np.inf)

    def rival_misses(self) -> Floats:
        """The `misses`, with inf between two nodes of one team, which are no counterparts."""
        teams = np.array([node.team or "" for node in self.nodes])
        are_allies = (teams[:, None] == teams) & (teams != "")
        return np.where(are_allies, np.inf, self.misses())

    @cached_property
    def all_turns(self) -> list[tuple["NearSymmetry", int]]:
        """Each symmetry and number of turns that takes the map onto itself.

        A map with four like corners has three, whether it is for two teams or for four.
        """
        # Three points that are not in line tell any two symmetries apart.
        probes = self.spots[0] + self.case.map.diagonal / 2 * np.eye(3) * [1, 1, 0]
        found, seen = [], [probes]
        for one in (self, *self._others()):
            for turns in range(1, one.symmetry.order):
                images = one.images(probes, turns)
                apart = np.linalg.norm(images - np.array(seen), axis=2).max(axis=1)
                if one is self or apart.min() > _DISTINCT * self.case.map.diagonal:
                    found.append((one, turns))
                    seen.append(images)
        return found

    def _others(self) -> Iterator["NearSymmetry"]:
        """The symmetries that fit the walls about as well, and that half of the nodes obey."""
        case, floor = self.case, self.case.map.field_of_play
        outline, resolution = SymmetryFitter(floor), case.map.resolution
        homes = list(team_centres(case).values())
        worst = outline.misfit(self.symmetry, resolution) + _AS_GOOD
        for guess in dict.fromkeys(likely_symmetries(floor, homes)):
            if outline.misfit(guess, resolution) <= worst:
                other = replace(self, symmetry=guess, odd_floor=[])
                if np.mean(other.misses().min(axis=1) <= self.slack) >= 0.5:
                    yield other


def _fitted(case: Case) -> NearSymmetry | None:
    """The best symmetry, if it leaves little odd floor.

    Where the walls obey both a mirror and a rotation, it is the one that the nodes are nearer to.
    """
    if case.map.file.asymmetric or len(case.teams) < 2:
        return None
    kind = case.map.file.checks.get("symmetry", {}).get("kind")
    best = _of_kind(case, kind)
    if best.odd_area > _MOST_ODD * case.map.field_of_play.areas.sum():
        return None
    if kind or len(case.teams) > 2 or all(one.kind == best.kind for one, _ in best.all_turns):
        return best
    other = _of_kind(case, "mirror" if best.kind == "rotation" else "rotation")
    misses = [
        one.rival_misses().min(axis=1).clip(max=case.map.diagonal).sum() for one in (best, other)
    ]
    is_better = other.odd_area <= best.odd_area * (1 + 1e-6) and misses[1] < misses[0] - best.slack
    return other if is_better else best


def _of_kind(case: Case, kind: str | None) -> NearSymmetry:
    """The best symmetry of a kind, or of any. Walls may be off by half a pixel, or a cell."""
    slack = case.map.resolution * (0.5 if case.map.dimensions == 2 else 1) * (1 + 1e-6)
    breaks = best_fit(case, kind, slack)
    return NearSymmetry(case, breaks.symmetry, [one for one in breaks.areas if one.what == FLOOR])


def _role(node: Node) -> tuple[bool, ...]:
    return node.team is None, node.is_base, node.is_objective, node.is_front, node.is_defense
