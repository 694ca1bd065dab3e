"""How much a team can collect in one round: the thesis's figure 4.3."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin, lined_up, within_margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.rounds import best_rounds
from gamespace.checks.measures.symmetry.counterparts import resource_pairing
from gamespace.checks.measures.terms import (
    from_bases,
    indices,
    meeting_walk,
    names_of,
    reachable_resources,
    resources,
    values_of,
    walk_from_base,
)
from gamespace.checks.reasons.only_break import only_break
from gamespace.checks.reasons.resource_findings import BetterPlacedBase, NearerResource
from gamespace.checks.reasons.sides import resource_findings
from gamespace.graph.chains import EXACT, Chains
from gamespace.mapfile.fields import Positive
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed
from gamespace.units import Quantity, Unit

_HAUL = "the mean value in hand during the best round"


class ChainSettings(CheckSettings):
    """The settings of resource_chains."""

    horizon: Positive | None = None
    """The length of a round in seconds; by default the shortest time from base to base."""


@dataclass(frozen=True, kw_only=True)
class RicherRound(Finding):
    """One team's best round collects its value sooner than another's can, on average."""

    is_symptom = True

    @property
    def identity(self) -> Hashable:
        return type(self)

    @property
    def message(self) -> str:
        sooner = f"collects its value {self.size.in_full} sooner than {self.against}'s can"
        if self.reason:
            return f"{self.favours}'s best round {sooner}, because {self.reason.message}"
        return f"{self.favours}'s best round ({listed(self.nodes, most=4)}) {sooner}, on average"

    @property
    def advice(self) -> str:
        apart = " or from each other" if len(self.nodes) > 1 else ""
        return (
            f"Move {listed(self.nodes, most=4)} farther from {self.favours}'s base{apart}, "
            f"or give {self.against} as good a round."
        )


@check(ChainSettings, place=40)
def resource_chains(case: Case, settings: ChainSettings) -> Measurement:
    """The most value that one player collects by time t, averaged over t up to `horizon`."""
    nodes, margin = resources(case), Margin.of(case, settings)
    horizon = settings.horizon or meeting_walk(case) / case.speed
    chains = best_rounds(case, horizon)
    curves = {team: chain.found for team, chain in chains.items()}
    if not (top := max(curve.values[-1] for curve in curves.values())):
        raise Skip("needs a resource that a team can collect within the horizon")

    def lead(one: str, other: str) -> float:
        # When each team has each unit of value in hand. What it never gets comes at the horizon.
        times = [np.append(curves[team].times, horizon) * case.speed for team in (one, other)]
        gains = [np.diff(curves[team].values, prepend=0, append=top) for team in (one, other)]
        own, theirs, slices = lined_up((times[0], times[1]), (gains[0], gains[1]))
        close = within_margin(margin, times[0][own], times[1][theirs])
        better, worse = (float(slices @ (horizon * case.speed - time)) for time in close)
        return 1 - worse / better

    hauls = Standings.of({team: curve.mean(horizon) for team, curve in curves.items()}, lead)

    best, worst, values = hauls.best, hauls.worst, hauls.values
    is_exact = all(chain.in_reach <= EXACT for chain in chains.values())
    moment = _widest_moment(chains[best], chains[worst], horizon) if hauls.gap else horizon
    taken = {team: [nodes[at] for at in chain.by(moment)] for team, chain in chains.items()}
    size = case.travel(
        (values[best] - values[worst]) * horizon * case.speed / curves[best].values[-1]
    )
    shorter = _shorter_walk(case, taken[best], hauls, size, settings)
    blamed = shorter.nodes if shorter else names_of(taken[best])
    reason = shorter or only_break(case, hauls, settings.tolerance, nodes)
    rows: list[list[Cell]] = [
        [
            team,
            Quantity(sum(node.value for node in chain), Unit.VALUE),
            " > ".join(names_of(chain)) or "nothing yet",
        ]
        for team, chain in taken.items()
    ]
    return Measurement.comparing(
        hauls,
        _summary(hauls, is_exact),
        [RicherRound(size=size, nodes=blamed, favours=best, against=worst, reason=reason)],
        is_timed=True,
        table=[["team", f"value by {case.travel(moment * case.speed)}", "best round"], *rows],
        details=lambda: {
            "horizon": horizon,
            "exact": is_exact,
            "at_most": {team: chain.most.mean(horizon) for team, chain in chains.items()},
        },
        drawing=Drawing(
            [line for team in (best, worst) for line in _lines(case, team, taken[team])]
        ),
    )


def _shorter_walk(
    case: Case, chain: list[Node], hauls: Standings, lead: Quantity, settings: ChainSettings
) -> NearerResource | BetterPlacedBase | None:
    """The resource or base that accounts for the best team's `lead`, on a symmetric map.

    A resource does so if it is on the round, and nearer than its counterpart by the lead or more.
    """
    if hauls.gap <= settings.tolerance:
        return None
    nodes, best, worst = reachable_resources(case), hauls.best, hauls.worst
    pairing = resource_pairing(case, nodes, best, worst)
    if pairing.layout is None:
        return None
    walks, shortest = from_bases(case, nodes), Margin.of(case, settings).shortest_walk
    scores = {team: np.zeros(len(nodes)) for team in case.teams}
    own = np.flatnonzero(np.isin(indices(nodes), indices(chain)))
    for team, some in ((best, own), (worst, pairing.partners[own])):
        scores[team][some] = values_of(nodes)[some] / walks[team][some].clip(min=shortest)
    two_teams = replace(hauls, leads={worst: hauls.gap})
    first = next(iter(resource_findings(case, nodes, two_teams, scores, settings)), None)
    if isinstance(first, NearerResource) and first.size.amount >= lead.amount:
        return first
    return first if isinstance(first, BetterPlacedBase) else None


def _widest_moment(better: Chains, worse: Chains, horizon: float) -> float:
    """The time in seconds whose lead adds most to the gap."""
    moments = np.union1d(better.found.times, worse.found.times)
    leads = better.found.at(moments) - worse.found.at(moments)
    return float(moments[(leads * np.diff(moments, append=horizon)).argmax()])


def _summary(hauls: Standings, is_exact: bool) -> Sentence:
    unfair = "{worst} can collect {gap} less than {best} in one round: {finding}"
    if not is_exact:
        unfair += "; with more than {exact} resources in reach, these are the best rounds found"
    fair = "the teams can collect {about}as much as each other in one round"
    return hauls.sentence(unfair, fair, Unit.VALUE, what=_HAUL, exact=EXACT)


def _lines(case: Case, team: str, chain: list[Node]) -> list[Line]:
    walks = (case.agent(team).walk(a, b) for a, b in pairwise(indices(chain)))
    first = walk_from_base(case, team, chain[0]) if chain else []
    legs = [*(line.positions for line in first), *(walk.places.positions for walk in walks if walk)]
    return [Line(positions, team) for positions in legs]
