"""Explains the gap of any check on resources by the same findings, which then meet as causes."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import DEFAULT_SHARE, Margin, span
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.counterparts import resource_counterparts
from gamespace.checks.measures.terms import bases, from_base, indices, names_of, walk_from_base
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import number
from gamespace.units import Quantity, Unit

_ALIKE = 1.25  # ore fields of 51 and 55 are alike; a camp of 1 and a buff of 2 are not
_MATERIAL = 1 / 3  # of the tolerance: a resource that adds less to the gap is not named


@dataclass(frozen=True, kw_only=True)
class ResourceFinding(Finding):
    """A resource of the favoured team differs from its counterpart for the other team."""

    own: Node
    counterpart: Node  # the same node, if it is in the middle or there is none like it
    walks: tuple[Quantity, Quantity]  # each team's, to its own
    share: float  # of all that favours the team

    @property
    def identity(self) -> Hashable:
        return type(self), frozenset(names_of([self.own, self.counterpart]))

    @property
    def subjects(self) -> set[Hashable]:
        return {self.own.name, self.counterpart.name}


@dataclass(frozen=True, kw_only=True)
class NearerResource(ResourceFinding):
    """It is nearer. Its size is the difference between the two walks."""

    length: float  # that difference, in the map's units
    is_by_walls: bool = False  # whether the straight lines from the bases are alike

    @property
    def message(self) -> str:
        best, worst, own, other = self.favours, self.against, self.own.name, self.counterpart.name
        if self.length == np.inf:
            return f"{best} can reach {own}, and {worst} cannot" + f" reach {other}" * (
                own != other
            )
        walks = f"({self.walks[0]} against {self.walks[1]})"
        if own == other:
            return (
                f"{best} is {self.size.in_full} nearer to {own} than {worst} is {walks}, "
                f"and {worst} has none like it"
            )
        return f"{best} is {self.size.in_full} nearer to {own} than {worst} is to {other} {walks}"

    @property
    def advice(self) -> str:
        best, worst, own, other = self.favours, self.against, self.own.name, self.counterpart.name
        if self.length == np.inf:
            return f"Open a way from {worst}'s base to {other}."
        if self.is_by_walls:
            return f"Walls make the difference, so open or shorten {worst}'s way to {other}."
        if own == other:
            by = Quantity(self.length / 2, Unit.LENGTH).in_full
            return (
                f"Move {own} {by} towards {worst}'s base, "
                f"or give {worst} one like it, {self.walks[0].in_full} from its base."
            )
        by = Quantity(self.length, Unit.LENGTH).in_full
        return f"Move {own} {by} away from {best}'s base, or {other} as far towards {worst}'s."


@dataclass(frozen=True, kw_only=True)
class RicherResource(ResourceFinding):
    """It is worth more. Its size is the difference in value."""

    @property
    def message(self) -> str:
        return (
            f"{self.own.name}, on {self.favours}'s side, is worth {number(self.own.value)}, and "
            f"{self.counterpart.name}, on {self.against}'s, {number(self.counterpart.value)}"
        )

    @property
    def advice(self) -> str:
        return f"Give {self.own.name} and {self.counterpart.name} the same value."


@dataclass(frozen=True, kw_only=True)
class QuickerResource(ResourceFinding):
    """It comes back or is claimed sooner. Its size is the difference in seconds."""

    @property
    def message(self) -> str:
        return (
            f"{self.own.name}, on {self.favours}'s side, is ready again {self.size} sooner than "
            f"{self.counterpart.name}, on {self.against}'s"
        )

    @property
    def advice(self) -> str:
        return f"Give {self.own.name} and {self.counterpart.name} the same respawn and claim_time."


@dataclass(frozen=True, kw_only=True)
class BetterPlacedBase(Finding):
    """Most resources differ from their counterparts, so a base, or its way out, is the cause."""

    precedence = 1

    parts: tuple[NearerResource, ...]  # the first gives the size
    objectives: tuple[str, ...] = ()  # the runs to these start at the same bases

    @property
    def identity(self) -> Hashable:
        return BetterPlacedBase, frozenset([self.favours, self.against])

    @property
    def subjects(self) -> set[Hashable]:
        return {self.identity, *self.nodes, *self.objectives}.union(
            *(part.subjects for part in self.parts)
        )

    @property
    def message(self) -> str:
        first = self.parts[0]
        return f"{self.favours}'s base is better placed than {self.against}'s: {first.message}"

    @property
    def advice(self) -> str:
        first = self.parts[0]
        own = "it" if first.own == first.counterpart else first.own.name
        return (
            f"Most walks differ, so move {self.against}'s base towards {first.counterpart.name}, "
            f"or {self.favours}'s away from {own}."
        )


@dataclass(frozen=True, kw_only=True)
class LongerWaysOut(BetterPlacedBase):
    """Most walks differ though the straight lines do not, so walls near a base are the cause."""

    @property
    def subjects(self) -> set[Hashable]:
        return super().subjects | {("exits", self.against)}

    @property
    def message(self) -> str:
        return f"walls lengthen most of {self.against}'s walks: {self.parts[0].message}"

    @property
    def advice(self) -> str:
        return (
            f"Open or widen {self.against}'s way out towards {self.parts[0].counterpart.name}. "
            "A gap that is too narrow for the agent counts as a wall."
        )


def resource_findings(
    case: Case,
    nodes: list[Node],
    standings: Standings,
    scores: Mapping[str, Floats],
    settings: CheckSettings,
) -> list[Finding]:
    """What makes the best team's `scores` for the resources add up to more than others' do."""
    findings: list[Finding] = []
    for worst in standings.trailing(settings.tolerance):
        sides = _Sides(case, nodes, standings.best, worst, Margin.of(case, settings))
        parts = sides.findings(scores, _MATERIAL * settings.tolerance / standings.leads[worst])
        nearer = tuple(
            one for one in parts if isinstance(one, NearerResource) and sides.is_like_the_rest(one)
        )
        if nearer and sides.differ_throughout:
            homes = names_of(bases(case, worst) + bases(case, standings.best))
            kind = LongerWaysOut if sides.differ_by_walls else BetterPlacedBase
            findings.append(
                kind(
                    size=nearer[0].size,
                    nodes=homes,
                    favours=standings.best,
                    against=worst,
                    parts=nearer,
                    objectives=names_of(node for node in case.goals if node.is_objective),
                )
            )
        findings += parts
    return findings


def findings_table(standings: Standings, findings: Sequence[Finding]) -> list[list[Cell]]:
    """Each resource that sets the best team apart from the worst, beside its counterpart."""
    rows: list[list[Cell]] = [
        [
            " / ".join(names_of([one.own, one.counterpart])),
            " / ".join(dict.fromkeys(number(node.value) for node in (one.own, one.counterpart))),
            *one.walks,
            f"{one.share:.0%}",
        ]
        for one in findings
        if isinstance(one, ResourceFinding) and one.against == standings.worst
    ]
    return [["resource", "value", standings.best, standings.worst, "share of gap"], *rows]


def findings_lines(case: Case, findings: Sequence[Finding]) -> list[Line]:
    """The two teams' walks to the first few resources that differ."""
    named = [one for one in findings if isinstance(one, ResourceFinding)]
    return [
        line
        for one in named[:3]
        for team, node in ((one.favours, one.own), (one.against, one.counterpart))
        for line in walk_from_base(case, str(team), node)
    ]


class _Sides:
    """The resources as two teams find them, each beside its counterpart."""

    def __init__(
        self, case: Case, nodes: list[Node], best: str, worst: str, margin: Margin
    ) -> None:
        self._case, self._nodes, self._teams, self._margin = case, nodes, (best, worst), margin
        self._partners = resource_counterparts(case, nodes, best, worst)
        self._own = from_base(case, best, nodes)
        self._other = from_base(case, worst, nodes)[self._partners]
        self._sooner = np.subtract(
            self._other, self._own, out=np.zeros(len(nodes)), where=self._own != self._other
        )
        # A resource and its counterpart are looked at from both ends, and are one fault.
        self._pairs: dict[frozenset[int], list[int]] = {}
        for at, partner in enumerate(self._partners.tolist()):
            self._pairs.setdefault(frozenset([at, partner]), []).append(at)

    @property
    def differ_throughout(self) -> bool:
        """Whether most walks differ clearly, though the resources lie alike among themselves.

        One moved resource or wall changes only a few walks, and on a map that is uneven all over
        the resources do not lie alike.
        """
        noise = max(self._margin.length, DEFAULT_SHARE * span(self._case))
        sizes = self._differences
        if len(sizes) < 3 or not 2 * noise < sizes[(len(sizes) - 1) // 3] < np.inf:
            return False
        points = self._case.map.node_places.points[indices(self._nodes)]
        apart = np.abs(points[:, None] - points)
        unlike = np.abs(apart - apart[np.ix_(self._partners, self._partners)])
        return bool(np.median(unlike[np.triu_indices(len(points), 1)]) < noise)

    @property
    def differ_by_walls(self) -> bool:
        """Whether the bases would be about as well placed if every walk were a straight line."""
        best, worst = (np.sort(lines) for lines in self._straight_lines)
        return bool(np.median(np.abs(best - worst)) < np.median(self._differences) / 4)

    def is_like_the_rest(self, finding: NearerResource) -> bool:
        """Whether what moves most walks could explain this one. A missing counterpart is more."""
        return bool(finding.length <= 3 * np.median(self._differences) < np.inf)

    @cached_property
    def _differences(self) -> list[float]:
        """How much the walks differ for each pair of counterparts, the least first."""
        return sorted(np.abs(self._sooner[ends]).max() for ends in self._pairs.values())

    @cached_property
    def _straight_lines(self) -> list[Floats]:
        """For each of the two teams, how far each resource is from its bases, through walls."""
        points = self._case.map.node_places.points
        goals = points[indices(self._nodes)]
        return [
            np.abs(points[indices(bases(self._case, team)), None] - goals).min(axis=0)
            for team in self._teams
        ]

    def _is_by_walls(self, at: int) -> bool:
        """Whether most of a pair's difference is gone when the walks are straight lines."""
        best, worst = self._straight_lines
        return bool(worst[self._partners[at]] - best[at] < self._sooner[at] / 4)

    def findings(self, scores: Mapping[str, Floats], least: float) -> list[ResourceFinding]:
        """The pair that favours the best team most, and any with `least` of all that do."""
        best, worst = self._teams
        leads = scores[best] - scores[worst][self._partners]
        pairs = [(lead, ends) for ends in self._pairs.values() if (lead := leads[ends].sum()) > 0]
        pairs.sort(key=lambda pair: -round(pair[0] / scores[best].max(), 9))
        total = sum(lead for lead, _ in pairs)
        found = [one for lead, ends in pairs if (one := self._finding(ends, float(lead / total)))]
        return [one for one in found if one.share >= least or one is found[0]]

    def _finding(self, ends: list[int], share: float) -> ResourceFinding | None:
        """How a pair differs, seen from the end at which that matters most."""
        nearest = min(ends, key=lambda at: self._own[at])
        own, other = self._nodes[nearest], self._nodes[self._partners[nearest]]
        soonest = next(
            (at for at in (nearest, *ends) if self._margin.excess(self._sooner[at]) > 0), None
        )
        if own.value > other.value * (1 if soonest is None else _ALIKE):
            size = Quantity(own.value - other.value, Unit.VALUE)
            return replace(
                RicherResource(size=size, **self._facts(nearest, share)), nodes=(own.name,)
            )
        if soonest is not None:
            length = float(self._sooner[soonest])
            return NearerResource(
                size=self._case.travel(length),
                length=length,
                is_by_walls=self._is_by_walls(soonest),
                **self._facts(soonest, share),
            )
        waits = [node.claim_time + (node.respawn or 0) for node in (own, other)]
        if waits[0] < waits[1]:
            size = Quantity(waits[1] - waits[0], Unit.SECONDS)
            return QuickerResource(size=size, **self._facts(nearest, share))
        return None

    def _facts(self, at: int, share: float) -> dict[str, Any]:
        own, other = self._nodes[at], self._nodes[self._partners[at]]
        return {
            "nodes": names_of([own, other]),
            "favours": self._teams[0],
            "against": self._teams[1],
            "own": own,
            "counterpart": other,
            "walks": (self._case.travel(self._own[at]), self._case.travel(self._other[at])),
            "share": share,
        }
