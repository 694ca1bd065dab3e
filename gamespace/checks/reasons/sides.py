"""Sets two teams' resources side by side, to find which of them explain a check's gap."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.symmetry.counterparts import resource_pairing
from gamespace.checks.measures.terms import (
    ALIKE,
    bases,
    from_base,
    indices,
    names_of,
    wait_of,
)
from gamespace.checks.reasons.detours import is_by_walls, straight_lines
from gamespace.checks.reasons.misplaced import farthest_move
from gamespace.checks.reasons.missing_bases import MissingBases
from gamespace.checks.reasons.odd_bases import LONGEST_DETOUR, OddBase
from gamespace.checks.reasons.odd_resources import with_reason
from gamespace.checks.reasons.resource_findings import (
    BetterPlacedBase,
    LongerWaysOut,
    NearerResource,
    QuickerResource,
    ResourceFinding,
    RicherResource,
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
    ranked: Collection[Node] = (),
) -> list[Finding]:
    """The findings that explain why the best team leads each team that trails.

    `scores` has each team's score for each resource. Where a base explains several findings, a
    finding about that base comes before them. The walk to one of the `ranked` resources is compared
    by itself, so it is a fault if it differs by over the tolerance, however little it scores.
    """
    findings: list[Finding] = []
    offsets: list[Finding] = []
    margin, tolerance = Margin.of(case, settings), settings.tolerance
    for worst in standings.trailing(tolerance):
        sides = _Sides(case, nodes, standings.best, worst, margin)
        allowed = tolerance / standings.leads[worst]
        parts = sides.findings(scores, allowed, sides.much_nearer(ranked, tolerance))
        if allowed < 1 and sides.lie_symmetrically:
            offsets += _Sides(case, nodes, worst, standings.best, margin).offsets(scores, allowed)
        nearer = tuple(
            one for one in parts if isinstance(one, NearerResource) and sides.is_from_bases(one)
        )
        if nearer:
            homes = names_of(bases(case, worst) + bases(case, standings.best))
            kind, first = BetterPlacedBase, nearer[0]
            odd = OddBase.between(case, standings.best, worst) or MissingBases.behind(
                case, standings.best, worst, first.own, first.length
            )
            if sides.differ_by_walls:
                kind, odd, nearer = LongerWaysOut, None, _behind_walls(parts, nearer)
            findings.append(
                kind(
                    size=nearer[0].size,
                    nodes=homes,
                    favours=standings.best,
                    against=worst,
                    is_minor=all(one.is_minor for one in nearer),
                    parts=nearer,
                    odd=odd,
                    goals=names_of(one for one in case.goals if one.is_objective or one.is_front),
                )
            )
        findings += parts
    blamed = {name for one in findings for name in one.nodes}
    return findings + [one for one in offsets if blamed.isdisjoint(one.nodes)]


def _behind_walls(
    parts: list[ResourceFinding], usual: tuple[NearerResource, ...]
) -> tuple[NearerResource, ...]:
    """The `usual` detours, and those that the same walls make far longer. The longest is first."""
    nearer = (one for one in parts if isinstance(one, NearerResource))
    every = (one for one in nearer if one in usual or (one.is_by_walls and one.is_in_place))
    return tuple(sorted(every, key=lambda one: -round(one.size.amount, 7)))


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
        if layout := self._pairing.layout:  # or with one that has lost its own, across the map
            misses = layout.misses(case, nodes, nodes)[np.arange(len(nodes)), partners]
            is_mismatched |= misses > farthest_move(case)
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
        if finding.length == np.inf or (finding.lack and finding.lack.missing):
            return False
        at, base_miss = self._nodes.index(finding.own), self._base_miss
        miss = float(self._misses[at])
        if not self._pairing.is_image[at] and miss > max(finding.length, base_miss) / 2:
            return False  # the pair itself is out of place by enough to explain it
        usual = LONGEST_DETOUR * float(np.median(self._differences))
        if base_miss > 2 * self._noise:
            return finding.length <= max(usual, LONGEST_DETOUR * base_miss)
        if self._differ_throughout:
            return finding.length <= usual < np.inf
        # A base that is only a little off is blamed for no more than its move plainly explains.
        is_off = base_miss > max(self._noise, 2 * miss, 4 * float(np.median(self._misses)))
        return is_off and finding.length <= base_miss + self._noise

    @property
    def _base_miss(self) -> float:
        return self._pairing.layout.base_miss if self._pairing.layout else 0.0

    @cached_property
    def _misses(self) -> Floats:
        """How far each resource's counterpart is from its image, or 0 on a map with no symmetry."""
        if (layout := self._pairing.layout) is None:
            return np.zeros(len(self._nodes))
        partners = [self._nodes[at] for at in self._partners]
        return layout.misses(self._case, self._nodes, partners).diagonal()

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
        if self._pairing.layout:
            return self._base_miss <= 2 * self._noise and self._differ_throughout
        homes = (bases(self._case, team) for team in self._teams)
        best, worst = (np.sort(straight_lines(self._case, own, self._nodes)) for own in homes)
        return is_by_walls(float(np.median(self._differences)), np.median(np.abs(best - worst)))

    @cached_property
    def _differences(self) -> list[float]:
        """How much the walks differ for each pair of counterparts, the least first."""
        return sorted(np.abs(self._sooner[ends]).max() for ends in self._pairs.values())

    @property
    def lie_symmetrically(self) -> bool:
        return self._pairing.layout is not None

    def much_nearer(self, resources: Collection[Node], tolerance: float) -> set[int]:
        """The indices of those whose gap to their counterparts' walks is over the tolerance."""
        is_nearer = self._margin.gaps(self._own, self._other) > tolerance
        if resources and (self._base_miss > 2 * self._noise or self._differ_throughout):
            # With a base out of place, a resource may only seem to have no counterpart.
            is_nearer &= self._partners != np.arange(len(self._nodes))
        return {at for at in np.flatnonzero(is_nearer).tolist() if self._nodes[at] in resources}

    def offsets(self, scores: Mapping[str, Floats], allowed: float) -> list[ResourceFinding]:
        """The pairs that would fail by themselves in the first team's favour, though it trails.

        Only a pair that breaks the map's symmetry counts. One base or wall may shorten some walks
        as it lengthens others, and a resource between the teams may be there to even things out.
        """
        first, second = self._teams
        leads = scores[first] - scores[second][self._partners]
        deficit, found = -leads.sum(), []
        for ends in self._pairs.values():
            lead = float(leads[ends].sum())
            if lead > allowed * deficit > 0 and (one := self._finding(ends, -lead / deficit)):
                found.append(one)
        return [one for one in found if self._is_itself_odd(one)]

    def _is_itself_odd(self, finding: ResourceFinding) -> bool:
        """Whether a resource of one team's side was moved, added or changed."""
        if not isinstance(finding, NearerResource):
            return finding.is_distinct
        near, far = finding.walks
        is_shared = finding.own == finding.counterpart and 2 * near.amount >= far.amount
        return not (is_shared or finding.is_in_place or self.is_from_bases(finding))

    def findings(
        self, scores: Mapping[str, Floats], allowed: float, decisive: set[int]
    ) -> list[ResourceFinding]:
        """The pairs that favour the best team, the largest first.

        `allowed` is the share of the gap that the tolerance would let stand. The pairs of the
        `decisive` resources are told in any case.
        """
        best, worst = self._teams
        leads = scores[best] - scores[worst][self._partners]
        pairs = [(lead, ends) for ends in self._pairs.values() if (lead := leads[ends].sum()) > 0]
        pairs.sort(key=lambda pair: -round(pair[0] / scores[best].max(), 9))
        total, whole = sum(lead for lead, _ in pairs), leads.sum()
        found: list[ResourceFinding] = []
        left = whole  # what would be left of the lead, once the findings so far were mended
        for lead, ends in pairs:
            is_optional = bool(found) and decisive.isdisjoint(ends)
            if is_optional and lead / total < _MATERIAL * allowed:
                continue
            if one := self._finding(ends, float(lead / total)):
                is_spare = whole > 0 and left <= allowed * whole
                is_minor = is_optional and bool(is_spare or self._is_nearly_even(ends))
                found.append(replace(one, is_minor=is_minor))
                left -= lead
        return found

    def _is_nearly_even(self, ends: list[int]) -> bool:
        """Whether it is a shared resource that a move of one margin would put in the middle."""
        return len(ends) == 1 and bool(self._sooner[ends[0]] <= 2 * self._margin.length)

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
            found = NearerResource(
                size=self._case.travel(float(self._sooner[soonest])),
                length=float(self._sooner[soonest]),
                is_in_place=bool(self._pairing.is_image[soonest]),
                is_duel=self._case.is_duel,
                **self._facts(soonest, share),
            )
            return with_reason(self._case, found, self._nodes)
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
