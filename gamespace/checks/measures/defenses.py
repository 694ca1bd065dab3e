"""Compares the teams' defences: how many there are, and how far they reach."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding, distinct
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.shortfalls import shortfalls_by_team
from gamespace.checks.framework.standings import NOISE, Standings, gap_of, widest
from gamespace.checks.measures.ganks.settings import gank_rules
from gamespace.checks.measures.terms import NO_WAY, from_base, names_of, spot
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed, number
from gamespace.units import Quantity, Unit


@dataclass(frozen=True, kw_only=True)
class DefenseFinding(Finding):
    """One team is better defended than another."""

    precedence = 1  # it says more than the gank paths that it shuts

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes, ("ganks", self.against)}


@dataclass(frozen=True, kw_only=True)
class MoreDefenses(DefenseFinding):
    """One team has more defences. Its `nodes` are those that are least like any of the other's."""

    counts: tuple[int, int]  # the favoured team's, and the other's

    @property
    def message(self) -> str:
        more, fewer = self.counts
        return (
            f"{self.favours} has {more} {'defence' if more == 1 else 'defences'} "
            f"and {self.against} has {fewer or 'none'}"
        )

    @property
    def advice(self) -> str:
        names = listed(self.nodes, most=4)
        return f"Give {self.against} a counterpart of {names}, or remove {names}."


@dataclass(frozen=True, kw_only=True)
class LongerRange(DefenseFinding):
    """A defence reaches farther than its counterpart of another team. `nodes` is the two."""

    ranges: tuple[float, float]  # in the map's units

    @property
    def message(self) -> str:
        (one, other), (long, short) = self.nodes, map(number, self.ranges)
        return (
            f"{self.favours}'s {one} has a range of {long}, and {self.against}'s {other} of {short}"
        )

    @property
    def advice(self) -> str:
        return f"Give {listed(self.nodes)} the same radius."


_Ranges = dict[Node, float]  # of one team's defences, the longest first


def compare_defenses(case: Case, tolerance: float) -> Measurement | None:
    """Sets the teams' ranges side by side, the longest first. A defence that a team lacks has none.

    Returns None if no team has a defence.
    """
    usual = gank_rules(case, CheckSettings()).radius

    def range_of(node: Node) -> float:
        return usual if node.radius is None else node.radius

    every = [node for node in case.nodes.values() if node.is_defense and range_of(node)]
    every.sort(key=lambda node: (-range_of(node), node.name))
    own = {team: {one: range_of(one) for one in every if one.team == team} for team in case.teams}
    if not (most := max(map(len, own.values()))):
        return None
    ranges = {team: [*own[team].values()] + [0.0] * most for team in own}
    ranks = [Standings.of({team: ranges[team][rank] for team in own}) for rank in range(most)]

    findings = distinct(
        finding
        for _, shortfall in shortfalls_by_team(ranks, tolerance)
        for finding in _differences(case, own, shortfall, tolerance)
    )
    rings = [
        Ring(spot(case, node), radius, team, key="defense range")
        for team in own
        for node, radius in own[team].items()
    ]
    return Measurement.comparing(
        ranks[widest(ranks)],
        Sentence("{finding}"),
        findings,
        drawing=Drawing(rings=rings),
    )


def _differences(
    case: Case, defenses: dict[str, _Ranges], shortfall: Standings, tolerance: float
) -> list[Finding]:
    """All that differs between two teams' defences, with the best team's leads first.

    Those whose ranges match are set aside first, so one changed range is one finding.
    """
    more, fewer = sorted((shortfall.best, shortfall.worst), key=lambda team: -len(defenses[team]))
    least = min(tolerance + NOISE, shortfall.gap - NOISE)
    ours, theirs = _unmatched(case, defenses[more], defenses[fewer], least)
    extra, _ = _unmatched(case, ours, theirs, np.inf)
    findings: list[Finding] = []
    if extra:
        findings.append(
            MoreDefenses(
                size=Quantity(len(extra), Unit.COUNT),
                nodes=names_of(extra),
                favours=more,
                against=fewer,
                own_gap=1.0,
                counts=(len(defenses[more]), len(defenses[fewer])),
            )
        )
    ranges = ours | theirs
    for pair in zip((one for one in ours if one not in extra), theirs, strict=True):
        short, long = sorted(pair, key=ranges.__getitem__)
        findings.append(
            LongerRange(
                size=Quantity(ranges[long] - ranges[short], Unit.LENGTH),
                nodes=(long.name, short.name),
                favours=long.team,
                against=short.team,
                own_gap=min(gap_of([ranges[long], ranges[short]]), shortfall.gap),
                ranges=(ranges[long], ranges[short]),
            )
        )
    return sorted(findings, key=lambda one: (one.favours != shortfall.best, -(one.own_gap or 0)))


def _unmatched(case: Case, ours: _Ranges, theirs: _Ranges, gap: float) -> tuple[_Ranges, _Ranges]:
    """What is left of two teams' defences, once those with under a gap in range are paired off.

    Where there is a choice, a pair is two that are as far from their own bases.
    """
    walks = {one: min(from_base(case, one.team, [one])[0], NO_WAY) for one in ours | theirs}
    pairs = [
        (one, other)
        for one, other in product(ours, theirs)
        if gap_of([ours[one], theirs[other]]) < gap
    ]
    ours, theirs = dict(ours), dict(theirs)
    for one, other in sorted(pairs, key=lambda pair: abs(walks[pair[0]] - walks[pair[1]])):
        if one in ours and other in theirs:
            del ours[one], theirs[other]
    return ours, theirs
