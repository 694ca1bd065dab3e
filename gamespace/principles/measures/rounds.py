"""The best rounds that each team can make among the resources."""

import numpy as np

from gamespace.cores import in_parallel
from gamespace.graph.chains import Chains, Errands, best_chains
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.result import NOISE
from gamespace.principles.terms import bases, indices, values_of
from gamespace.progress import announce


def best_rounds(space: Space, nodes: list[Node], horizon: float) -> dict[str, Chains]:
    def compute() -> dict[str, Chains]:
        errands = [_errands(space, team, nodes, horizon) for team in space.teams]
        announce("Finding the best rounds")
        return dict(zip(space.teams, in_parallel(best_chains, errands), strict=True))

    return space.remember(("chains", horizon, space.speed), compute, lambda node: node.is_resource)


def _errands(space: Space, team: str, nodes: list[Node], horizon: float) -> Errands:
    homes, walker = bases(space, team), space.walker(team)
    walks = walker.distances_by_hops(indices([*homes, *nodes])) / space.speed
    claims = np.array([node.claim_time for node in nodes])
    legs = walks[:, :, len(homes) :] + claims
    # A resource that is reached just at the horizon adds nothing, and must not tip the count.
    horizon *= 1 - NOISE
    first_legs = legs[:, : len(homes)].min(axis=1)
    return Errands(first_legs, legs[:, len(homes) :], claims, values_of(nodes), horizon)
