"""Finds the mirror or rotation by which one team's resources were laid out from another's.

Walks mislead once a base has moved or a wall has changed, but the resources still lie where the
designer put them. Each likely pair of counterparts suggests a few symmetries, and the one that
most resources agree with is kept (as in RANSAC). Where two fit as well, the bases decide.

Unlike `best_symmetry`, this ignores the walls: it is quick, and runs on maps of any shape.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from gamespace.arrays import Floats, Ints, Points
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.terms import Coordinates, bases, indices
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import locate
from gamespace.navmesh.mesh import Symmetry

_SAMPLE = 24  # resources that suggest symmetries, and that vote on them
_OUTERMOST = 8  # which are always among them
_FEWEST = 4  # that must lie symmetrically, since any two do
_LEAST_SHARE = 2 / 3  # of all the resources, likewise
_EXACT = 1 / 4  # of the slack


@dataclass(frozen=True)
class Homes:
    """The points of each team's bases, to hold against a symmetry."""

    points: dict[str, Points]

    @classmethod
    def of(cls, case: Case) -> Self:
        points = case.map.node_places.points
        return cls({team: points[indices(bases(case, team))] for team in case.teams})

    @cached_property
    def middles(self) -> Points:
        return np.array([own.mean() for own in self.points.values()])

    def successor(self, symmetry: Symmetry, team: str) -> str:
        """The team to whose side the symmetry takes this one's."""
        image = symmetry.apply(self.points[team]).mean()
        return list(self.points)[int(np.abs(image - self.middles).argmin())]

    def misses(self, symmetry: Symmetry, one: str, other: str) -> Floats:
        """The distance from the image of each of one team's bases to each of the other's."""
        return np.asarray(np.abs(symmetry.apply(self.points[one])[:, None] - self.points[other]))

    def miss(self, symmetry: Symmetry, one: str, other: str) -> float:
        """The farthest that a base of either team is from having a counterpart."""
        apart = self.misses(symmetry, one, other)
        return float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))


@dataclass(frozen=True)
class Layout:
    """How well the symmetry that takes one team's side to another's fits. Lengths are straight."""

    symmetry: Symmetry
    misses: Floats  # from each resource's image to each resource; inf where that is no fit
    base_miss: float  # from the image of the one team's bases to the other's
    slack: float  # the longest miss that is a fit

    @property
    def support(self) -> tuple[int, float]:
        """The number of votes for it, and then how exactly they fit. More is better."""
        fits = self._votes[self._votes < np.inf]
        return len(fits), -round(float(fits.sum()) / self.slack, 1)

    @property
    def is_convincing(self) -> bool:
        """Whether enough votes fit. A few resources may do so by chance, but not exactly."""
        resources = self.misses.min(axis=1)
        slack = self.slack if (resources < np.inf).sum() >= _FEWEST else _EXACT * self.slack
        return bool((self._votes <= slack).sum() >= max(_LEAST_SHARE * len(self._votes), _FEWEST))

    @property
    def _votes(self) -> Floats:
        """The least miss of each resource, or inf. Bases that fit vote as a further pair."""
        of_bases = [self.base_miss] * 2 if self.base_miss <= self.slack else []
        return np.append(self.misses.min(axis=1), of_bases)


def symmetric_layout(
    case: Case, nodes: list[Node], one: str, other: str, guesses: Ints
) -> Layout | None:
    """The layout of the resources, or None unless two thirds of them lie symmetrically.

    `guesses` gives a likely counterpart for each resource. Some may be wrong.
    """
    if len(nodes) < _FEWEST:
        return None
    places = case.map.node_places
    points, heights = places.points[indices(nodes)], places.heights[indices(nodes)]
    homes = Homes.of(case)
    inwards = np.argsort(-np.abs(points - points.mean()), kind="stable")
    sample = np.union1d(inwards[:_OUTERMOST], inwards[:: 1 + len(nodes) // _SAMPLE])
    # How far an image may be from a resource: two default margins, or less among dense resources.
    slack = min(2 * DEFAULT_SHARE * span(case), _spacing(points, sample) / 2)

    def misses(symmetry: Symmetry, some: Ints) -> Floats:
        across = np.abs(symmetry.apply(points[some])[:, None] - points)
        return np.asarray(np.hypot(across, heights[some, None] - heights))

    def base_miss(symmetry: Symmetry) -> float:
        return homes.miss(symmetry, one, other)

    def misfit(symmetry: Symmetry) -> tuple[float, float]:
        votes = (misses(symmetry, sample).min(axis=1) / slack).clip(max=1)
        return round(float(votes.mean()), 6), base_miss(symmetry)

    def layout(symmetry: Symmetry) -> Layout:
        table = misses(symmetry, np.arange(len(nodes)))
        return Layout(symmetry, np.where(table <= slack, table, np.inf), base_miss(symmetry), slack)

    # If a base has moved, every guess may be wrong. But the outermost resources are still a pair.
    pairs = [
        *zip(sample, guesses[sample], strict=True),
        *product(inwards[:1], inwards[1:_OUTERMOST]),
    ]
    options = [
        option
        for start, end in pairs
        for option in _taking(points[start], points[end], len(case.map.teams))
        if homes.successor(option, one) == other
    ]
    if not options:
        return None
    options.sort(key=misfit)
    best = layout(options[0])
    # The resources may have several symmetries and the bases only one. A sample cannot choose
    # between them: it may hold the odd resource under the one, and not under the other.
    if rival := next((one for one in options if base_miss(one) < best.base_miss / 2), None):
        best = max(layout(rival), best, key=lambda found: found.support)
    return best if best.is_convincing else None


def image_on_floor(case: Case, symmetry: Symmetry, node: Node) -> Coordinates | None:
    """Where a node's counterpart belongs, or None if there is no floor within a default margin."""
    place = case.map.node_places[node.index]
    reach = DEFAULT_SHARE * span(case)
    image = locate(case.map.mesh, symmetry.apply(place.points), place.heights, reach)
    return case.map.to_coordinates(image.positions)[0] if image.found[0] else None


def _taking(start: complex, end: complex, teams: int) -> Iterator[Symmetry]:
    """The mirror and rotations that take one point to another, on a map of so many teams."""
    for share in sorted({Fraction(1, 2)} | {Fraction(step, teams) for step in range(1, teams)}):
        yield Symmetry.rotation_taking(start, end, share.denominator, share.numerator)
    if start != end:
        yield Symmetry.mirror_between(start, end)


def _spacing(points: Points, sample: Ints) -> float:
    """The usual distance from a resource to the next. Among dense ones, any image is near one."""
    apart = np.abs(points[sample, None] - points)
    return float(np.median(np.where(apart > 0, apart, np.inf).min(axis=1)))
