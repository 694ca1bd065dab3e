"""How far the fronts lie from the bases."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding, distinct
from gamespace.checks.framework.margin import Margin, lined_up, within_margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.symmetry.counterparts import front_counterparts
from gamespace.checks.measures.terms import (
    NO_WAY,
    from_base,
    from_bases,
    fronts,
    names_of,
    reached_by_any,
    walk_from_base,
)
from gamespace.checks.reasons.misplaced import Misplaced
from gamespace.checks.reasons.odd_bases import FindingFromBase, bases_behind
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed, number
from gamespace.units import Quantity, Unit


@dataclass(frozen=True, kw_only=True)
class NearerFront(FindingFromBase):
    """A front is nearer to one team than it, or its counterpart, is to another.

    `nodes` is the front, and then its counterpart if it has one.
    """

    near_team: str
    far_team: str
    misplaced: Misplaced | None = None  # if a move of a front is known to even the walks

    @property
    def identity(self) -> Hashable:
        return type(self), frozenset(self.nodes), self.far_team

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes, (type(self), self.far_team), *self.odd_subjects}

    @property
    def message(self) -> str:
        if self.size.amount == np.inf:
            return f"{self.far_team} has no way to {self.nodes[-1]}"
        counterpart = f"{self.nodes[1]} is " if self.nodes[1:] else ""
        return (
            f"the front {self.nodes[0]} is {self.size.in_full} nearer "
            f"to {self.near_team} than {counterpart}to {self.far_team}"
        )

    @property
    def advice(self) -> str:
        if self.size.amount == np.inf:
            return f"Open a way there for {self.far_team}."
        if remedy := self.odd or self.misplaced:
            return remedy.advice
        return f"Move {' or '.join(self.nodes)} towards {self.far_team}'s base."


@dataclass(frozen=True, kw_only=True)
class WeightierFront(Finding):
    """A front has more importance than its counterpart. `nodes` is the two, in that order."""

    weights: tuple[float, float]

    @property
    def message(self) -> str:
        (front, counterpart), (more, less) = self.nodes, map(number, self.weights)
        return (
            f"the front {front} has an importance of {more}, "
            f"and its counterpart {counterpart} of {less}"
        )

    @property
    def advice(self) -> str:
        return f"Give {listed(self.nodes)} the same importance."


@check(place=60)
def neutral_distance(case: Case, settings: CheckSettings) -> Measurement:
    """The mean walk from the base to the fronts, weighted by their importance."""
    nodes = [node for node in fronts(case) if node.weight]
    if not nodes:
        raise Skip("needs a front whose importance is not 0")
    # A front that no team reaches is for `connected` to report, and must not hide the others.
    if not (nodes := reached_by_any(case, nodes)):
        raise Skip("needs a front that a team can reach")
    walks, weights = from_bases(case, nodes), np.array([node.weight for node in nodes])
    means = {team: float(np.average(walks[team], weights=weights)) for team in case.teams}
    if min(means.values()) == np.inf:
        raise Skip("needs a team that can reach every front")
    margin = Margin.of(case, settings)

    def lead(one: str, other: str) -> float:
        own, theirs, slices = lined_up((walks[one], walks[other]), (weights, weights))
        near, far = (
            slices @ walk for walk in within_margin(margin, walks[one][own], walks[other][theirs])
        )
        return float(1 - near / far)

    standings = Standings.of(means, lead, less_is_better=True)

    near, far = standings.best, standings.worst
    leads = walks[far] - walks[near]
    order = np.argsort(-weights * leads.clip(max=NO_WAY), kind="stable")
    findings = [
        finding
        for team in standings.trailing(settings.tolerance)
        for finding in _findings(case, nodes, margin, near, team)
    ]
    return Measurement.comparing(
        standings,
        standings.sentence(
            "{worst} has no way to {barred}"
            if means[far] == np.inf
            else "the fronts are {gap} nearer to {best} than to {worst}: {most} against {least}",
            "the fronts are {about}as far from one team as from another",
            case.travel,
            what="the mean walk to the fronts",
            barred=listed(compress(names_of(nodes), np.isinf(walks[far]))),
        ),
        distinct(findings),
        # Nobody is favoured: a near front is quick to man, but leaves little ground to give.
        favours=None,
        behind={},
        is_timed=True,
        table=[
            ["front", *case.teams],
            *([nodes[at].name, *(case.travel(w[at]) for w in walks.values())] for at in order),
        ],
        drawing=Drawing(
            [line for team in case.teams for n in nodes for line in walk_from_base(case, team, n)]
        ),
    )


def _findings(case: Case, nodes: list[Node], margin: Margin, near: str, far: str) -> list[Finding]:
    """Fronts on opposite sides offset each other, so each is set against its counterpart.

    The `near` team has a way to every front.
    """
    own, theirs = (from_base(case, team, nodes) for team in (near, far))
    partners = front_counterparts(case, nodes, near, far)
    leads, weights = theirs[partners] - own, np.array([node.weight for node in nodes])
    found: dict[Hashable, Finding] = {}
    for at in np.argsort(-weights * leads.clip(max=NO_WAY), kind="stable"):
        front, counterpart = nodes[at], nodes[partners[at]]
        names = names_of([front, counterpart])
        one: Finding
        if margin.excess(leads[at]) > 0:
            one = _nearer_front(case, near, far, [front, counterpart], leads[at])
        elif front.weight > counterpart.weight and own[at] < own[partners[at]]:
            size = Quantity(front.weight - counterpart.weight, Unit.VALUE)
            one = WeightierFront(size=size, nodes=names, weights=(front.weight, counterpart.weight))
        else:
            continue
        found.setdefault(one.identity, one)
    return list(found.values())


def _nearer_front(case: Case, near: str, far: str, pair: list[Node], lead: float) -> NearerFront:
    """The finding for a front and its counterpart, with the base or front that is out of place."""
    odd = bases_behind(case, near, far, pair, lead)
    misplaced = None if odd else Misplaced.behind(case, near, far, *pair)
    if pair[0] == pair[1] and not (odd or misplaced):
        misplaced = Misplaced.by_walks(case, near, far, pair[0])
    return NearerFront(
        size=case.travel(lead),
        nodes=names_of(pair),
        near_team=near,
        far_team=far,
        odd=odd,
        misplaced=misplaced,
    )
