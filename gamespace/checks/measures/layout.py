"""Finds the mirror or rotation by which one team's resources were laid out from another's.

Walks mislead once a base has moved or a wall has changed, but the resources still lie where the
designer put them. Each likely pair of counterparts suggests a few symmetries, and the one that
most resources agree with is kept (as in RANSAC). Where two fit as well, the bases decide.

Unlike `best_symmetry`, this ignores the walls: it is quick, and runs on maps of any shape.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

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


@dataclass(frozen=True)
class Layout:
    """How well the symmetry that takes one team's side to another's fits. Lengths are straight."""

    symmetry: Symmetry
    misses: Floats  # from each resource's image to each resource; inf where that is no fit
    base_miss: float  # from the image of the one team's bases to the other's

    @property
    def matched(self) -> int:
        """The number of resources that have another, or themselves, at their image."""
        return int(np.isfinite(self.misses).any(axis=1).sum())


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
    homes = {team: places.points[indices(bases(case, team))] for team in case.teams}
    middles = np.array([home.mean() for home in homes.values()])
    inwards = np.argsort(-np.abs(points - points.mean()), kind="stable")
    sample = np.union1d(inwards[:_OUTERMOST], inwards[:: 1 + len(nodes) // _SAMPLE])
    # How far an image may be from a resource: two default margins, or less among dense resources.
    slack = min(2 * DEFAULT_SHARE * span(case), _spacing(points, sample) / 2)

    def misses(symmetry: Symmetry, some: Ints) -> Floats:
        across = np.abs(symmetry.apply(points[some])[:, None] - points)
        return np.asarray(np.hypot(across, heights[some, None] - heights))

    def base_miss(symmetry: Symmetry) -> float:
        apart = np.abs(symmetry.apply(homes[one])[:, None] - homes[other])
        return float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))

    def misfit(symmetry: Symmetry) -> tuple[float, float]:
        votes = (misses(symmetry, sample).min(axis=1) / slack).clip(max=1)
        return round(float(votes.mean()), 6), base_miss(symmetry)

    def layout(symmetry: Symmetry) -> Layout:
        table = misses(symmetry, np.arange(len(nodes)))
        return Layout(symmetry, np.where(table <= slack, table, np.inf), base_miss(symmetry))

    # If a base has moved, every guess may be wrong. But the outermost resources are still a pair.
    pairs = [
        *zip(sample, guesses[sample], strict=True),
        *product(inwards[:1], inwards[1:_OUTERMOST]),
    ]
    options = [
        option
        for start, end in pairs
        for option in _taking(points[start], points[end], len(case.map.teams))
        if case.teams[np.abs(option.apply(homes[one]).mean() - middles).argmin()] == other
    ]
    if not options:
        return None
    options.sort(key=misfit)
    best = layout(options[0])
    # The resources may have several symmetries and the bases only one. A sample cannot choose
    # between them: it may hold the odd resource under the one, and not under the other.
    if rival := next((one for one in options if base_miss(one) < best.base_miss / 2), None):
        best = max(layout(rival), best, key=lambda found: found.matched)
    return best if best.matched >= max(_LEAST_SHARE * len(nodes), _FEWEST) else None


def image_on_floor(case: Case, symmetry: Symmetry, node: Node) -> Coordinates | None:
    """Where a node's counterpart belongs, or None if there is no floor within a default margin."""
    place = case.map.node_places[node.index]
    reach = DEFAULT_SHARE * span(case)
    image = locate(case.map.mesh, symmetry.apply(place.points), place.heights, reach)
    return case.map.to_coordinates(image.positions)[0] if image.found[0] else None


def places_for_bases(
    case: Case, symmetry: Symmetry, one: str, other: str
) -> dict[Node, Coordinates]:
    """Where either team's odd base would lie symmetrically to the other's.

    It is empty unless each team has just one base that lacks a counterpart.
    """
    ours, theirs = bases(case, one), bases(case, other)
    points = case.map.node_places.points
    apart = np.abs(symmetry.apply(points[indices(ours)])[:, None] - points[indices(theirs)])
    is_off = apart > 2 * DEFAULT_SHARE * span(case)
    rows, columns = np.flatnonzero(is_off.all(axis=1)), np.flatnonzero(is_off.all(axis=0))
    if len(rows) != 1 or len(columns) != 1:
        return {}
    own, rival = ours[rows[0]], theirs[columns[0]]
    back = replace(symmetry, steps=-symmetry.steps)
    places = {rival: image_on_floor(case, symmetry, own), own: image_on_floor(case, back, rival)}
    return {node: at for node, at in places.items() if at}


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
