"""Sets two teams' resources side by side, to find which of them explain a check's gap."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.counterparts import ALIKE, resource_pairing
from gamespace.checks.measures.detours import is_by_walls, straight_lines
from gamespace.checks.measures.layout import image_on_floor
from gamespace.checks.measures.odd_bases import OddBase
from gamespace.checks.measures.resource_findings import (
    BetterPlacedBase,
    LongerWaysOut,
    NearerResource,
    QuickerResource,
    ResourceFinding,
    RicherResource,
)
from gamespace.checks.measures.terms import (
    Coordinates,
    bases,
    from_base,
    indices,
    names_of,
    wait_of,
)
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.units import Quantity, Unit

_MATERIAL = 1 / 3  # of the tolerance: a resource that adds less to the gap is not named


def resource_findings(
    case: Case,
    nodes: list[Node],
    standings: Standings,
    scores: Mapping[str, Floats],
    settings: CheckSettings,
) -> list[Finding]:
    """The findings that explain why the best team leads each team that trails.

    `scores` has each team's score for each resource. Where a base explains several findings, a
    finding about that base comes before them.
    """
    findings: list[Finding] = []
    for worst in standings.trailing(settings.tolerance):
        sides = _Sides(case, nodes, standings.best, worst, Margin.of(case, settings))
        parts = sides.findings(scores, settings.tolerance / standings.leads[worst])
        nearer = tuple(
            one for one in parts if isinstance(one, NearerResource) and sides.is_from_bases(one)
        )
        if nearer:
            homes = names_of(bases(case, worst) + bases(case, standings.best))
            kind = LongerWaysOut if sides.differ_by_walls else BetterPlacedBase
            findings.append(
                kind(
                    size=nearer[0].size,
                    nodes=homes,
                    favours=standings.best,
                    against=worst,
                    is_minor=all(one.is_minor for one in nearer),
                    parts=nearer,
                    odd=OddBase.among_resources(case, nodes, standings.best, worst),
                    goals=names_of(one for one in case.goals if one.is_objective or one.is_front),
                )
            )
        findings += parts
    return findings


class _Sides:
    """The resources as two teams find them, each beside its counterpart."""

    def __init__(
        self, case: Case, nodes: list[Node], best: str, worst: str, margin: Margin
    ) -> None:
        self._case, self._nodes, self._teams, self._margin = case, nodes, (best, worst), margin
        self._noise = margin.at_least_default(case).length
        self._pairing = resource_pairing(case, nodes, best, worst)
        self._own = from_base(case, best, nodes)  # the best team's walk to each resource
        theirs = from_base(case, worst, nodes)
        # A resource whose counterpart is missing may be left with a third team's, or with another
        # that lies well within its own side. It is paired with itself instead.
        everybody = case.map.teams or case.teams  # a duel's map has none
        firsts = np.min([from_base(case, team, nodes) for team in everybody], axis=0)
        is_foreign = np.minimum(self._own, theirs) > firsts + 3 * self._noise
        partners, is_own = self._pairing.partners, 2 * self._own < theirs
        is_mismatched = (~is_foreign & is_foreign[partners]) | (is_own & is_own[partners])
        is_lone = is_mismatched & ~self._pairing.is_image
        self._partners = np.where(is_lone, np.arange(len(nodes)), partners)
        self._other = theirs[self._partners]  # the worst team's walk to its partner
        self._sooner = np.subtract(
            self._other, self._own, out=np.zeros(len(nodes)), where=self._own != self._other
        )
        # A resource and its counterpart are looked at from both ends, and are one fault.
        self._pairs: dict[frozenset[int], list[int]] = {}
        for at, partner in enumerate(self._partners.tolist()):
            self._pairs.setdefault(frozenset([at, partner]), []).append(at)

    def is_from_bases(self, finding: NearerResource) -> bool:
        """Whether a base, or the way out of it, explains a finding.

        It does not explain one that is far larger than the others, as a missing resource is.
        """
        if finding.length == np.inf or self._is_misplaced(self._nodes.index(finding.own)):
            return False
        usual = 3 * float(np.median(self._differences))
        if self._pairing.base_miss > 2 * self._noise:
            return finding.length <= max(usual, 3 * self._pairing.base_miss)
        return self._differ_throughout and finding.length <= usual < np.inf

    def _is_misplaced(self, at: int) -> bool:
        """Whether a pair misses the map's symmetry by enough to explain why its walks differ."""
        symmetry = self._pairing.symmetry
        if symmetry is None or self._pairing.is_image[at]:
            return False
        pair = indices([self._nodes[at], self._nodes[self._partners[at]]])
        points = self._case.map.node_places.points[pair]
        return bool(abs(symmetry.apply(points)[0] - points[1]) > self._sooner[at] / 2)

    def _vacancy(self, at: int) -> Coordinates | None:
        """Where the map's symmetry puts the counterpart that a resource lacks."""
        symmetry = self._pairing.symmetry
        if symmetry is None or self._partners[at] != at or self._pairing.is_image[at]:
            return None
        return image_on_floor(self._case, symmetry, self._nodes[at])

    @cached_property
    def _differ_throughout(self) -> bool:
        """Whether most walks differ clearly, though the resources lie alike among themselves.

        One moved resource or wall changes only a few walks, and on a map that is uneven all over
        the resources do not lie alike.
        """
        noise, sizes = self._noise, self._differences
        if len(sizes) < 3:
            return False
        lower_third = sizes[(len(sizes) - 1) // 3]
        if not 2 * noise < lower_third < np.inf:
            return False
        points = self._case.map.node_places.points[indices(self._nodes)]
        apart = np.abs(points[:, None] - points)
        unlike = np.abs(apart - apart[np.ix_(self._partners, self._partners)])
        return bool(np.median(unlike[np.triu_indices(len(points), 1)]) < noise)

    @property
    def differ_by_walls(self) -> bool:
        """Whether the bases would be about as well placed if every walk were a straight line."""
        if self._pairing.is_image.any():
            return self._pairing.base_miss <= 2 * self._noise
        best, worst = (np.sort(lines) for lines in self._straight_lines)
        return is_by_walls(float(np.median(self._differences)), np.median(np.abs(best - worst)))

    @cached_property
    def _differences(self) -> list[float]:
        """How much the walks differ for each pair of counterparts, the least first."""
        return sorted(np.abs(self._sooner[ends]).max() for ends in self._pairs.values())

    @cached_property
    def _straight_lines(self) -> list[Floats]:
        """For each of the two teams, how far each resource is from its bases, through walls."""
        case = self._case
        return [straight_lines(case, bases(case, team), self._nodes) for team in self._teams]

    def _is_by_walls(self, at: int) -> bool:
        best, worst = self._straight_lines
        return is_by_walls(self._sooner[at], worst[self._partners[at]] - best[at])

    def findings(self, scores: Mapping[str, Floats], allowed: float) -> list[ResourceFinding]:
        """The pairs that favour the best team, the largest first.

        `allowed` is the share of the gap that the tolerance would let stand.
        """
        best, worst = self._teams
        leads = scores[best] - scores[worst][self._partners]
        pairs = [(lead, ends) for ends in self._pairs.values() if (lead := leads[ends].sum()) > 0]
        pairs.sort(key=lambda pair: -round(pair[0] / scores[best].max(), 9))
        total, whole = sum(lead for lead, _ in pairs), leads.sum()
        found: list[ResourceFinding] = []
        left = whole  # what would be left of the lead, once the findings so far were mended
        for lead, ends in pairs:
            if found and lead / total < _MATERIAL * allowed:
                break
            if one := self._finding(ends, float(lead / total)):
                is_minor = bool(found and whole > 0 and left <= allowed * whole)
                found.append(replace(one, is_minor=is_minor))
                left -= lead
        return found

    def _finding(self, ends: list[int], share: float) -> ResourceFinding | None:
        """How a pair differs, seen from the end at which that matters most."""
        nearest = min(ends, key=lambda at: self._own[at])
        own, other = self._nodes[nearest], self._nodes[self._partners[nearest]]
        soonest = next(
            (at for at in (nearest, *ends) if self._margin.excess(self._sooner[at]) > 0), None
        )
        # A small difference in value is told only if the walks do not differ.
        if own.value > other.value * (1 if soonest is None else ALIKE):
            size = Quantity(own.value - other.value, Unit.VALUE)
            return replace(
                RicherResource(size=size, **self._facts(nearest, share)), nodes=(own.name,)
            )
        if soonest is not None:
            length, vacancy = float(self._sooner[soonest]), self._vacancy(soonest)
            return NearerResource(
                size=self._case.travel(length),
                length=length,
                is_by_walls=self._is_by_walls(soonest) and not vacancy,
                vacancy=vacancy,
                is_in_place=bool(self._pairing.is_image[soonest]),
                is_duel=self._case.is_duel,
                **self._facts(soonest, share),
            )
        are_comparable = (own.respawn is None) == (other.respawn is None)
        if are_comparable and wait_of(own) < wait_of(other):
            size = Quantity(wait_of(other) - wait_of(own), Unit.SECONDS)
            return QuickerResource(size=size, **self._facts(nearest, share))
        return None

    def _facts(self, at: int, share: float) -> dict[str, Any]:
        """The fields that every finding about a resource and its counterpart has."""
        own, other = self._nodes[at], self._nodes[self._partners[at]]
        return {
            "nodes": names_of([own, other]),
            "favours": self._teams[0],
            "against": self._teams[1],
            "own": own,
            "counterpart": other,
            "walks": (self._case.travel(self._own[at]), self._case.travel(self._other[at])),
            "share": share,
            "is_distinct": bool(self._pairing.is_image.any()) and own != other,
        }
