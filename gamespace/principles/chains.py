"""How much a team can collect in one round: the thesis's figure 4.3."""

from itertools import pairwise

import numpy as np

from gamespace.errors import listed, number
from gamespace.graph.chains import EXACT, Chains, Errands, best_chains
from gamespace.jit import in_parallel
from gamespace.mapfile.fields import Positive
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line
from gamespace.principles.registry import check
from gamespace.principles.result import NOISE, Result, best_and_worst, gap_of, leader, percent
from gamespace.principles.terms import base_to_base, bases, indices, resources, walk_from_base
from gamespace.progress import announce


class ChainSettings(CheckSettings):
    horizon: Positive | None = None  # in seconds


@check(ChainSettings, place=40)
def resource_chains(space: Space, settings: ChainSettings) -> Result:
    """The most value that one player collects by time t, averaged over t up to `horizon`."""
    nodes = resources(space)
    horizon = settings.horizon or base_to_base(space) / space.speed

    def best_rounds() -> dict[str, Chains]:
        errands = [_errands(space, team, nodes, horizon) for team in space.teams]
        announce("Finding the best rounds")
        return dict(zip(space.teams, in_parallel(best_chains, errands), strict=True))

    chains = space.remember(
        ("chains", horizon, space.speed), best_rounds, lambda node: node.is_resource
    )
    values = {team: chain.found.mean(horizon) for team, chain in chains.items()}
    most = {team: chain.most.mean(horizon) for team, chain in chains.items()}
    is_exact = all(chain.in_reach <= EXACT for chain in chains.values())
    # Only what is proven counts: one team's chains found, against what another cannot beat.
    best, worst = best_and_worst(values)[0], best_and_worst(most)[1]
    gap = gap_of([values[best], most[worst]]) if values[best] > most[worst] else 0.0

    # The moment to show is the one whose lead adds most to the gap.
    moments = np.union1d(chains[best].found.times, chains[worst].found.times)
    leads = chains[best].found.at(moments) - chains[worst].found.at(moments)
    moment = moments[(leads * np.diff(moments, append=horizon)).argmax()] if gap else horizon
    taken = {team: [nodes[at] for at in chain.by(moment)] for team, chain in chains.items()}
    if gap:
        proven = "" if is_exact else "at least "
        message = f"{worst} can collect {proven}{percent(gap)} less than {best} in one round"
    elif is_exact:
        message = "the teams can collect as much as each other in one round"
    else:
        message = "no team can be shown to collect more in one round"
    if not is_exact:
        message += (
            f"; with more than {EXACT} resources in reach only a proven gap counts, "
            f"and the best rounds found differ by {percent(gap_of(values))}"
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
    return Result(
        message,
        gap,
        values,
        favours=leader(values) if gap else None,
        behind=[team for team in most if most[team] < values[best] * (1 - NOISE)],
        nodes=[node.name for node in taken[best]] if gap else [],
        table=[["team", f"value by {space.spell(moment * space.speed)}", "best round"], *rows],
        advice=f"Move {round_of_best} farther from {best}'s base{apart}, "
        f"or give {worst} as good a round.",
        details={"horizon": horizon, "exact": is_exact, "at_most": most},
        layer=Layer([line for team in (best, worst) for line in _lines(space, team, taken[team])]),
    )


def _errands(space: Space, team: str, nodes: list[Node], horizon: float) -> Errands:
    homes, walker = bases(space, team), space.walker(team)
    walks = walker.distances_by_hops(indices([*homes, *nodes])) / space.speed
    claims = np.array([node.claim_time for node in nodes])
    legs = walks[:, :, len(homes) :] + claims
    values = np.array([node.value for node in nodes])
    # A resource that is reached just at the horizon adds nothing, and must not tip the count.
    horizon *= 1 - NOISE
    first_legs = legs[:, : len(homes)].min(axis=1)
    return Errands(first_legs, legs[:, len(homes) :], claims, values, horizon)


def _lines(space: Space, team: str, chain: list[Node]) -> list[Line]:
    walker = space.walker(team)
    walks = (walker.walk(a, b) for a, b in pairwise(indices(chain)))
    first = walk_from_base(space, team, chain[0]) if chain else []
    return [
        Line(rows, team)
        for rows in [*(one.rows for one in first), *(w.places.rows for w in walks if w)]
    ]
