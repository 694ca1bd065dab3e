"""How much a team can collect in one round: the thesis's figure 4.3."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from gamespace.errors import listed, number
from gamespace.graph.chains import EXACT, Chains
from gamespace.mapfile.fields import Positive
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line
from gamespace.principles.measures.rounds import best_rounds
from gamespace.principles.registry import check
from gamespace.principles.result import NOISE, Result, best_and_worst, gap_of, leader, percent
from gamespace.principles.terms import base_to_base, indices, resources, walk_from_base

DOUBT = 0.02
"""The share by which a search may fall short. docs/checks.md gives the shortfall measured."""


class ChainSettings(CheckSettings):
    horizon: Positive | None = None  # in seconds


@check(ChainSettings, place=40)
def resource_chains(space: Space, settings: ChainSettings) -> Result:
    """The most value that one player collects by time t, averaged over t up to `horizon`."""
    nodes = resources(space)
    horizon = settings.horizon or base_to_base(space) / space.speed
    chains = best_rounds(space, nodes, horizon)
    values = {team: chain.found.mean(horizon) for team, chain in chains.items()}
    most = {team: chain.most.mean(horizon) for team, chain in chains.items()}
    # Where the best rounds are searched for, a lead that the search could explain is none.
    hopes = {team: min(most[team], values[team] / (1 - DOUBT)) for team in space.teams}
    best = max(values.values())
    behind = [team for team in space.teams if hopes[team] < best * (1 - NOISE)]
    gap = gap_of(values) if behind else 0.0
    found = Result(gap=gap, values=values, favours=leader(values) if gap else None, behind=behind)
    is_exact = all(chain.in_reach <= EXACT for chain in chains.values())
    details = {"horizon": horizon, "exact": is_exact, "at_most": most}
    return _explain(replace(found, details=details), space, chains)


def _explain(found: Result, space: Space, chains: dict[str, Chains]) -> Result:
    nodes, values, gap = resources(space), found.values, found.gap
    best, worst = best_and_worst(values)
    horizon, is_exact = found.details["horizon"], found.details["exact"]

    # The moment to show is the one whose lead adds most to the gap.
    moments = np.union1d(chains[best].found.times, chains[worst].found.times)
    leads = chains[best].found.at(moments) - chains[worst].found.at(moments)
    moment = moments[(leads * np.diff(moments, append=horizon)).argmax()] if gap else horizon
    taken = {team: [nodes[at] for at in chain.by(moment)] for team, chain in chains.items()}
    if gap:
        message = f"{worst} can collect {percent(gap)} less than {best} in one round"
    else:
        message = "the teams can collect as much as each other in one round"
    if gap and not is_exact:
        message += f"; with more than {EXACT} resources in reach, these are the best rounds found"
    elif gap_of(values) and not is_exact:
        message += (
            f"; the best rounds found differ by {percent(gap_of(values))}, but with more than "
            f"{EXACT} resources in reach the search may miss {percent(DOUBT)}"
        )
    round_of_best = listed((node.name for node in taken[best]), most=4)
    apart = " or from each other" if len(taken[best]) > 1 else ""
    rows = [
        [
            team,
            number(sum(node.value for node in chain)),
            " > ".join(node.name for node in chain) or "nothing yet",
        ]
        for team, chain in taken.items()
    ]
    return replace(
        found,
        message=message,
        nodes=[node.name for node in taken[best]] if gap else [],
        table=[["team", f"value by {space.spell(moment * space.speed)}", "best round"], *rows],
        advice=f"Move {round_of_best} farther from {best}'s base{apart}, "
        f"or give {worst} as good a round.",
        layer=Layer([line for team in (best, worst) for line in _lines(space, team, taken[team])]),
    )


def _lines(space: Space, team: str, chain: list[Node]) -> list[Line]:
    walker = space.walker(team)
    walks = (walker.walk(a, b) for a, b in pairwise(indices(chain)))
    first = walk_from_base(space, team, chain[0]) if chain else []
    return [
        Line(rows, team)
        for rows in [*(one.rows for one in first), *(w.places.rows for w in walks if w)]
    ]
