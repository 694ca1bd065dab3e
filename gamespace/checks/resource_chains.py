"""How much a team can collect in one round: the thesis's figure 4.3."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import NOISE, Measurement, Standings, gap_of
from gamespace.checks.framework.registry import check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.measures.rounds import best_rounds
from gamespace.checks.measures.terms import (
    base_to_base,
    indices,
    names_of,
    resources,
    walk_from_base,
)
from gamespace.graph.chains import EXACT, Chains
from gamespace.mapfile.fields import Positive
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed, percent
from gamespace.units import Quantity, Unit

DOUBT = 0.02
"""The share by which a search may fall short. docs/checks.md gives the shortfall measured."""


class ChainSettings(CheckSettings):
    horizon: Positive | None = None  # in seconds


@dataclass(frozen=True, kw_only=True)
class RicherRound(Finding):
    """One team's best round collects more than another's can in the same time."""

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
    nodes = resources(case)
    horizon = settings.horizon or base_to_base(case) / case.speed
    chains = best_rounds(case, horizon)
    hauls = Standings.of({team: chain.found.mean(horizon) for team, chain in chains.items()})
    most = {team: chain.most.mean(horizon) for team, chain in chains.items()}
    best, worst, values = hauls.best, hauls.worst, hauls.values
    # Where the best rounds are searched for, a lead that the search could explain is none.
    hopes = {team: min(most[team], values[team] / (1 - DOUBT)) for team in case.teams}
    behind = [team for team in case.teams if hopes[team] < values[best] * (1 - NOISE)]
    hauls = replace(hauls, behind=behind) if behind else hauls.as_even()
    is_exact = all(chain.in_reach <= EXACT for chain in chains.values())

    moment = _widest_moment(chains[best], chains[worst], horizon) if hauls.gap else horizon
    taken = {team: [nodes[at] for at in chain.by(moment)] for team, chain in chains.items()}
    size = Quantity(values[best] - values[worst], Unit.VALUE)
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
        [RicherRound(size=size, nodes=names_of(taken[best]), favours=best, against=worst)],
        table=[["team", f"value by {case.travel(moment * case.speed)}", "best round"], *rows],
        details={"horizon": horizon, "exact": is_exact, "at_most": most},
        drawing=Drawing(
            [line for team in (best, worst) for line in _lines(case, team, taken[team])]
        ),
    )


def _widest_moment(better: Chains, worse: Chains, horizon: float) -> float:
    """The time in seconds whose lead adds most to the gap."""
    moments = np.union1d(better.found.times, worse.found.times)
    leads = better.found.at(moments) - worse.found.at(moments)
    return float(moments[(leads * np.diff(moments, append=horizon)).argmax()])


def _summary(hauls: Standings, is_exact: bool) -> Sentence:
    uneven = "{worst} can collect {gap} less than {best} in one round"
    even = "the teams can collect as much as each other in one round"
    if not is_exact and gap_of(hauls.values):
        uneven += "; with more than {exact} resources in reach, these are the best rounds found"
        even += (
            "; the best rounds found differ by {found}, but with more than {exact} resources in "
            "reach the search may miss {doubt}"
        )
    found, doubt = percent(gap_of(hauls.values)), percent(DOUBT)
    return hauls.sentence(uneven, even, Unit.VALUE, exact=EXACT, found=found, doubt=doubt)


def _lines(case: Case, team: str, chain: list[Node]) -> list[Line]:
    walks = (case.agent(team).walk(a, b) for a, b in pairwise(indices(chain)))
    first = walk_from_base(case, team, chain[0]) if chain else []
    legs = [*(line.positions for line in first), *(walk.places.positions for walk in walks if walk)]
    return [Line(positions, team) for positions in legs]
