"""Finds the mirror or rotation by which one team's side was laid out from another's.

Walks mislead once a base has moved or a wall has changed, but the resources still lie where the
designer put them. Each likely pair of counterparts suggests a few symmetries, and the one that
most resources agree with is kept (as in RANSAC). Where two fit as well, the bases decide. If the
resources are too few to tell, the other landmarks and the walls vote too.

Unlike `best_symmetry`, this needs no symmetric walls: it is quick, and runs on maps of any shape.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, compress, product
from typing import Self

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.terms import Coordinates, are_alike, bases, indices, values_of
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import locate
from gamespace.navmesh.mesh import Symmetry, SymmetryFitter, likely_symmetries

_SAMPLE = 24  # nodes that suggest symmetries, and that vote on them
_OUTERMOST = 8  # which are always among them
_FEWEST = 4  # that must lie symmetrically, since any two do
_LEAST_SHARE = 2 / 3  # of all the votes, likewise
_EXACT = 1 / 4  # of the slack
_MOST_MISFIT = 0.1  # of symmetric walls: about the share of their corners that have no counterpart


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
    """The symmetry that takes one team's side to another's. Lengths are straight, in map units."""

    symmetry: Symmetry
    base_miss: float  # from the image of the one team's bases to the other's
    slack: float  # how far a node may be from its counterpart's image
    evidence: tuple[str, ...] = ()  # the kinds of thing that lie symmetrically, such as "walls"
    has_exceptions: bool = False  # whether some of those do not

    @property
    def reversed(self) -> Self:
        """The layout that takes the other team's side to the one's."""
        return replace(self, symmetry=replace(self.symmetry, steps=-self.symmetry.steps))

    def misses(self, case: Case, nodes: Sequence[Node], others: Sequence[Node]) -> Floats:
        """The distance from each node's image to each of the `others`."""
        return _misses(case, self.symmetry, nodes, others)

    def at_image(self, case: Case, node: Node, others: Sequence[Node]) -> Node | None:
        """The one of the `others` that lies at a node's image."""
        misses = self.misses(case, [node], others)[0]
        return others[misses.argmin()] if misses.min() <= self.slack else None


@dataclass(frozen=True)
class _Poll:
    """The votes for one symmetry: each node's, two for the bases, and `_FEWEST` for the walls."""

    symmetry: Symmetry
    misses: Floats  # from each node's image to the nearest like node; inf if that is no fit
    base_miss: float
    slack: float
    fits_walls: bool = False

    @property
    def support(self) -> tuple[int, float]:
        """The number of votes for it, and then how exactly they fit. More is better."""
        fits = self._votes[self._votes < np.inf]
        return len(fits), -round(float(fits.sum()) / self.slack, 1)

    @property
    def is_convincing(self) -> bool:
        """Whether enough votes fit. A few nodes may do so by chance, but not exactly."""
        is_loose = (self.misses < np.inf).sum() >= _FEWEST
        fits = self._votes <= (self.slack if is_loose else _EXACT * self.slack)
        return bool(fits.sum() >= max(_LEAST_SHARE * len(self._votes), _FEWEST))

    @property
    def _votes(self) -> Floats:
        of_bases = [self.base_miss] * 2 if self.base_miss <= self.slack else []
        return np.append(self.misses, [*of_bases, *[0.0] * (_FEWEST * self.fits_walls)])


class _Voters:
    """Some nodes, which vote on the symmetries that take one team's side to another's."""

    def __init__(self, case: Case, nodes: list[Node], one: str, other: str) -> None:
        self._case, self._nodes, self._teams = case, nodes, (one, other)
        self._homes, self._points = Homes.of(case), case.map.node_places.points[indices(nodes)]
        self._kinds = np.array([kind_of(node) for node in nodes])
        self._are_alike = are_of_a_kind(nodes, nodes)
        middle = self._points.mean() if nodes else 0
        self.inwards = np.argsort(-np.abs(self._points - middle), kind="stable")
        spread = self.inwards[:: 1 + len(nodes) // _SAMPLE]
        self.sample = np.union1d(self.inwards[:_OUTERMOST], spread)
        # Two default margins, or less among dense nodes.
        self._slack = min(2 * DEFAULT_SHARE * span(case), _spacing(self._points, self.sample) / 2)

    def suggested_by(self, pairs: Sequence[tuple[int, int]]) -> list[Symmetry]:
        """The symmetries under which some pair of the nodes would be counterparts."""
        points, teams = self._points, len(self._case.map.teams)
        return [one for start, end in pairs for one in _taking(points[start], points[end], teams)]

    def ranked(self, options: Sequence[Symmetry]) -> list[Symmetry]:
        """Those that lead from the one team to the other, the best for a sample of nodes first."""

        def misfit(symmetry: Symmetry) -> tuple[float, float]:
            votes = (self._least_misses(symmetry, self.sample) / self._slack).clip(max=1)
            return round(float(votes.sum()), 5), self.base_miss(symmetry)

        one, other = self._teams
        return sorted((s for s in options if self._homes.successor(s, one) == other), key=misfit)

    def base_miss(self, symmetry: Symmetry) -> float:
        return self._homes.miss(symmetry, *self._teams)

    def poll(self, symmetry: Symmetry) -> _Poll:
        misses = self._least_misses(symmetry, np.arange(len(self._nodes)))
        fits = np.where(misses <= self._slack, misses, np.inf)
        return _Poll(symmetry, fits, self.base_miss(symmetry), self._slack)

    def best_poll(self, pairs: Sequence[tuple[int, int]]) -> _Poll | None:
        """That of the best symmetry which the pairs suggest, if it is convincing."""
        if not (options := self.ranked(self.suggested_by(pairs))):
            return None
        best = self.poll(options[0])
        # The nodes may have several symmetries and the bases only one. A sample cannot choose
        # between them: it may hold the odd node under the one, and not under the other.
        if rival := next((s for s in options if self.base_miss(s) < best.base_miss / 2), None):
            best = max(self.poll(rival), best, key=lambda found: found.support)
        return best if best.is_convincing else None

    def best_poll_with_walls(self) -> _Poll | None:
        """That of the best symmetry which the walls obey, if it is convincing."""
        floor, margin = self._case.map.field_of_play, DEFAULT_SHARE * span(self._case)
        outline = cache(lambda: SymmetryFitter(floor))  # costly, and seldom needed on a large map
        options = dict.fromkeys(
            replace(guess, steps=steps)
            for guess in likely_symmetries(floor, self._homes.middles.tolist())
            for steps in range(1, guess.order)
        )
        polls = [replace(self.poll(one), fits_walls=True) for one in self.ranked([*options])]
        for poll in sorted(polls, key=lambda one: (one.support, -one.base_miss), reverse=True):
            if poll.is_convincing and outline().misfit(poll.symmetry, margin) <= _MOST_MISFIT:
                return poll
        return None

    def layout(self, poll: _Poll) -> Layout:
        fits = poll.misses < np.inf
        kinds = [*dict.fromkeys(compress(self._kinds.tolist(), fits))]
        has_exceptions = bool(np.isin(self._kinds[~fits], kinds).any())
        evidence = ("walls",) * poll.fits_walls + tuple(kinds)
        return Layout(poll.symmetry, poll.base_miss, self._slack, evidence, has_exceptions)

    def _least_misses(self, symmetry: Symmetry, some: Ints) -> Floats:
        misses = _misses(self._case, symmetry, [self._nodes[at] for at in some], self._nodes)
        return np.asarray(misses.min(axis=1, where=self._are_alike[some], initial=np.inf))


def symmetric_layout(
    case: Case, resources: list[Node], one: str, other: str, guesses: Ints
) -> Layout | None:
    """The layout of two teams' sides, or None unless two thirds of the votes are for it.

    `guesses` gives a likely counterpart for each resource. Some may be wrong.
    """
    if len(resources) >= _FEWEST:
        voters = _Voters(case, resources, one, other)
        # If a base has moved, every guess may be wrong. But the outermost resources are a pair.
        pairs = [
            *zip(voters.sample, guesses[voters.sample], strict=True),
            *product(voters.inwards[:1], voters.inwards[1:_OUTERMOST]),
        ]
        if poll := voters.best_poll(pairs):
            return voters.layout(poll)
    voters = _Voters(case, landmarks(case), one, other)
    outermost = [*combinations(voters.inwards[:_OUTERMOST], 2)]
    poll = voters.best_poll(outermost) or voters.best_poll_with_walls()
    return voters.layout(poll) if poll else None


def landmarks(case: Case) -> list[Node]:
    """The nodes, other than bases, that have a counterpart on a symmetric map."""
    return [node for node in case.nodes.values() if kind_of(node) and not node.is_base]


def kind_of(node: Node) -> str:
    """What a node is one of, such as "fronts". Its counterpart is of the same kind."""
    roles = node.is_resource, node.is_objective, node.is_front, node.is_defense
    return next(compress(("resources", "objectives", "fronts", "defences"), roles), "")


def are_of_a_kind(nodes: Sequence[Node], others: Sequence[Node]) -> Bools:
    """For each node, which of the `others` have its kind and about its value."""
    own, theirs = (np.array([kind_of(node) for node in some], str) for some in (nodes, others))
    return np.asarray((own[:, None] == theirs) & are_alike(values_of(nodes), values_of(others)))


def image_on_floor(case: Case, symmetry: Symmetry, node: Node) -> Coordinates | None:
    """Where a node's counterpart belongs, or None if there is no floor within a default margin."""
    place = case.map.node_places[node.index]
    reach = DEFAULT_SHARE * span(case)
    image = locate(case.map.mesh, symmetry.apply(place.points), place.heights, reach)
    return case.map.to_coordinates(image.positions)[0] if image.found[0] else None


def _misses(
    case: Case, symmetry: Symmetry, nodes: Sequence[Node], others: Sequence[Node]
) -> Floats:
    places, rows, columns = case.map.node_places, indices(nodes), indices(others)
    across = np.abs(symmetry.apply(places.points[rows])[:, None] - places.points[columns])
    return np.asarray(np.hypot(across, places.heights[rows][:, None] - places.heights[columns]))


def _taking(start: complex, end: complex, teams: int) -> Iterator[Symmetry]:
    """The mirror and rotations that take one point to another, on a map of so many teams."""
    for share in sorted({Fraction(1, 2)} | {Fraction(step, teams) for step in range(1, teams)}):
        yield Symmetry.rotation_taking(start, end, share.denominator, share.numerator)
    if start != end:
        yield Symmetry.mirror_between(start, end)


def _spacing(points: Points, sample: Ints) -> float:
    """The usual distance from a node to the next. Among dense ones, any image is near one."""
    if len(points) < 2:
        return np.inf
    apart = np.abs(points[sample, None] - points)
    return float(np.median(np.where(apart > 0, apart, np.inf).min(axis=1)))
