"""The best rounds that each team can make among the resources."""

import numpy as np

from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import bases, indices, resources, values_of
from gamespace.cores import in_parallel
from gamespace.graph.chains import ChainProblem, Chains, best_chains
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.stops import stops_on_rounds
from gamespace.progress import announce


def best_rounds(case: Case, horizon: float) -> dict[str, Chains]:
    """Each team's best rounds up to `horizon` seconds. They index the case's resources."""
    return case.narrowed(lambda node: node.is_resource).cached(_best_rounds, horizon)


def _best_rounds(case: Case, horizon: float) -> dict[str, Chains]:
    problems = [_problem(case, team, resources(case), horizon) for team in case.teams]
    announce("Finding the best rounds")
    return dict(zip(case.teams, in_parallel(best_chains, problems), strict=True))


def _problem(case: Case, team: str, nodes: list[Node], horizon: float) -> ChainProblem:
    homes, agent = bases(case, team), case.agent(team)
    stops = stops_on_rounds(agent, indices(homes), indices(nodes))
    walks = agent.distances_by_hops(stops) / case.speed
    claims = np.array([node.claim_time for node in nodes])
    legs = walks[:, :, len(homes) :] + claims
    # A resource that is reached just at the horizon adds nothing, and must not tip the count.
    horizon *= 1 - NOISE
    first_legs = legs[:, : len(homes)].min(axis=1)
    return ChainProblem(first_legs, legs[:, len(homes) :], claims, values_of(nodes), horizon)
