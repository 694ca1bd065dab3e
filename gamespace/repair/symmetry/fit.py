"""The symmetry that a map aims for, and the others that it has as well."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points, as_xy
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.best_symmetry import best_fit, matched_nodes
from gamespace.checks.measures.odd_floor import OddFloor
from gamespace.checks.measures.terms import bases, spot
from gamespace.mapfile.schema import FLOOR
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh.mesh import Symmetry, SymmetryFitter, likely_symmetries

_MOST_ODD = 0.15  # of the floor: a map with more that has no counterpart is not nearly symmetric
_AS_GOOD = 0.15  # how much worse than the best another symmetry may fit the walls
_ALIKE = 1.25  # counterparts' values differ by at most this factor


@dataclass(frozen=True, eq=False)
class NearSymmetry:
    """A mirror or rotation that nearly all of a map's floor obeys."""

    case: Case
    symmetry: Symmetry
    odd_floor: list[OddFloor]  # that is the image of wall

    @staticmethod
    def of(case: Case) -> "NearSymmetry | None":
        """None if the map is not nearly symmetric."""
        return case.cached(_fitted)

    @property
    def kind(self) -> str:
        """As [checks.symmetry] names it."""
        return "rotation" if self.symmetry.axis is None else "mirror"

    @property
    def odd_area(self) -> float:
        return sum(one.area.area for one in self.odd_floor)

    @cached_property
    def nodes(self) -> list[Node]:
        """Those that need a counterpart."""
        return matched_nodes(self.case)

    @cached_property
    def spots(self) -> Floats:
        """Their positions."""
        return np.array([spot(self.case, node) for node in self.nodes])

    @cached_property
    def are_alike(self) -> Bools:
        """For each two of them, whether they have the same role and about the same value."""
        return np.array([[_are_alike(one, other) for other in self.nodes] for one in self.nodes])

    @property
    def slack(self) -> float:
        """How far a node may be from its counterpart's image without mattering: half the margin."""
        return DEFAULT_SHARE * span(self.case) / 2

    def images(self, positions: Floats, turns: int = 1) -> Floats:
        """The images of some positions. With -1 turns, the positions whose images they are."""
        for _ in range(turns % self.symmetry.order):
            xy = as_xy(self.symmetry.apply(as_points(positions)))
            positions = np.column_stack([xy, positions[:, 2:]])
        return positions

    def image_of(self, shape: Any, turns: int = 1) -> Any:
        """Likewise for a shapely area."""
        return shapely.transform(shape, lambda xy: self.images(xy, turns))

    def misses(self, turns: int = 1) -> Floats:
        """From each node's image to each node that is like it, and inf to the others."""
        misses = np.linalg.norm(self.images(self.spots, turns)[:, None] - self.spots, axis=2)
        return np.where(self.are_alike, misses, np.inf)

    def rival_misses(self) -> Floats:
        """Likewise, but inf between two nodes of one team, which are no counterparts."""
        teams = [node.team for node in self.nodes]
        are_rivals = [[one is None or one != other for other in teams] for one in teams]
        return np.where(are_rivals, self.misses(), np.inf)

    @cached_property
    def all_ways(self) -> list[tuple["NearSymmetry", int]]:
        """Each symmetry and number of turns that takes the map onto itself.

        A map with four like corners has three, whether it is for two teams or for four.
        """
        ways = (self, *self._others())
        return [(one, turns) for one in ways for turns in range(1, one.symmetry.order)]

    def _others(self) -> Iterator["NearSymmetry"]:
        """The symmetries that fit the walls about as well, and that half of the nodes obey."""
        case, floor = self.case, self.case.map.field_of_play
        outline, resolution = SymmetryFitter(floor), case.map.resolution
        homes = [
            complex(as_points([spot(case, node) for node in bases(case, team)]).mean())
            for team in case.teams
        ]
        worst = outline.misfit(self.symmetry, resolution) + _AS_GOOD
        for guess in dict.fromkeys(likely_symmetries(floor, homes)):
            if outline.misfit(guess, resolution) <= worst:
                other = replace(self, symmetry=guess, odd_floor=[])
                if np.mean(other.misses().min(axis=1) <= self.slack) >= 0.5:
                    yield other


def _fitted(case: Case) -> NearSymmetry | None:
    """Where the walls obey both a mirror and a rotation, the one that the nodes are nearer to."""
    if case.map.file.asymmetric or len(case.teams) < 2:
        return None
    kind = case.map.file.checks.get("symmetry", {}).get("kind")
    best = _of_kind(case, kind)
    if best.odd_area > _MOST_ODD * case.map.field_of_play.areas.sum():
        return None
    if kind or len(case.teams) > 2 or all(way.kind == best.kind for way, _ in best.all_ways):
        return best
    other = _of_kind(case, "mirror" if best.kind == "rotation" else "rotation")
    misses = [
        one.rival_misses().min(axis=1).clip(max=case.map.diagonal).sum() for one in (best, other)
    ]
    is_better = other.odd_area <= best.odd_area * (1 + 1e-6) and misses[1] < misses[0] - best.slack
    return other if is_better else best


def _of_kind(case: Case, kind: str | None) -> NearSymmetry:
    slack = case.map.resolution * (0.5 if case.map.dimensions == 2 else 1) * (1 + 1e-6)
    breaks = best_fit(case, kind, slack)
    return NearSymmetry(case, breaks.symmetry, [one for one in breaks.areas if one.what == FLOOR])


def _are_alike(one: Node, other: Node) -> bool:
    roles = [
        (node.team is None, node.is_base, node.is_objective, node.is_front, node.is_defense)
        for node in (one, other)
    ]
    low, high = sorted([one.value, other.value])
    return roles[0] == roles[1] and high <= _ALIKE * low
