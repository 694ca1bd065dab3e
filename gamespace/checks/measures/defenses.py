"""Compares the teams' defences: how many there are, and how far they reach."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.standings import Standings, widest
from gamespace.checks.measures.gank_settings import gank_rules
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
    """A defence reaches farther than the other team's of the same rank. `nodes` is the two."""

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


def compare_defenses(case: Case, tolerance: float) -> Measurement | None:
    """Sets the teams' ranges side by side, the longest first. A defence that a team lacks has none.

    Returns None if no team has a defence.
    """
    usual = gank_rules(case, CheckSettings()).radius

    def range_of(node: Node) -> float:
        return usual if node.radius is None else node.radius

    every = [node for node in case.nodes.values() if node.is_defense and range_of(node)]
    every.sort(key=lambda node: (-range_of(node), node.name))
    own = {team: [node for node in every if node.team == team] for team in case.teams}
    if not (most := max(map(len, own.values()))):
        return None
    ranges = {team: [*map(range_of, nodes)] + [0.0] * most for team, nodes in own.items()}
    ranks = [Standings.of({team: ranges[team][rank] for team in own}) for rank in range(most)]
    standings = ranks[rank := widest(ranks)]

    def finding(best: str, team: str) -> Finding:
        if rank >= len(own[team]):
            counts = len(own[best]), len(own[team])
            return MoreDefenses(
                size=Quantity(counts[0] - counts[1], Unit.COUNT),
                nodes=names_of(_left_over(case, best, team, own)),
                favours=best,
                against=team,
                counts=counts,
            )
        two = ranges[best][rank], ranges[team][rank]
        return LongerRange(
            size=Quantity(two[0] - two[1], Unit.LENGTH),
            nodes=(own[best][rank].name, own[team][rank].name),
            favours=best,
            against=team,
            ranges=two,
        )

    rings = [
        Ring(spot(case, node), range_of(node), team, key="defense range")
        for team, nodes in own.items()
        for node in nodes
    ]
    return Measurement.comparing(
        standings,
        Sentence("{finding}"),
        [finding(standings.best, team) for team in standings.trailing(tolerance)],
        drawing=Drawing(rings=rings),
    )


def _left_over(case: Case, more: str, fewer: str, defenses: dict[str, list[Node]]) -> list[Node]:
    """One team's defences that are left once each of another's has taken the one most like it.

    Two defences are alike if each is as far from its own base.
    """
    walks, others = (from_base(case, one, defenses[one]).clip(max=NO_WAY) for one in (more, fewer))
    left = list(range(len(walks)))
    for walk in np.sort(others):
        del left[np.abs(walks[left] - walk).argmin()]
    return [defenses[more][at] for at in left]
