"""How far the fronts lie from the bases."""

from dataclasses import replace
from itertools import compress

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import listed
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.layer import Layer
from gamespace.principles.registry import Skip, check
from gamespace.principles.result import Result, best_and_worst, percent
from gamespace.principles.terms import from_bases, fronts, walk_from_base


@check(place=60)
def neutral_distance(space: Space, settings: CheckSettings) -> Result:
    """The mean walk from the base to the fronts, weighted by their importance."""
    nodes = [node for node in fronts(space) if node.weight]
    if not nodes:
        raise Skip("needs a front whose importance is not 0")
    # A front that no team reaches is for `connected` to report, and must not hide the others.
    soonest = np.min(list(from_bases(space, nodes).values()), axis=0)
    if not (nodes := list(compress(nodes, soonest < np.inf))):
        raise Skip("needs a front that a team can reach")
    walks, weights = from_bases(space, nodes), [node.weight for node in nodes]
    means = {team: float(np.average(walks[team], weights=weights)) for team in space.teams}
    if min(means.values()) == np.inf:
        raise Skip("needs a team that can reach every front")
    # Nobody is favoured: a near front is quick to man, but leaves little ground to give.
    found = Result.comparing(means, "walk to the fronts", favours=None, behind=[])
    return _explain(found, space, nodes, walks)


def _explain(found: Result, space: Space, nodes: list[Node], walks: dict[str, Floats]) -> Result:
    values, gap = found.values, found.gap
    near, far = best_and_worst(values, less_is_better=True)
    leads = np.array([node.weight for node in nodes]) * (
        np.nan_to_num(walks[far], posinf=1e100) - np.nan_to_num(walks[near], posinf=1e100)
    )
    order = np.argsort(-leads, kind="stable")
    culprits = [nodes[at] for at in order if gap and leads[at] > 0]
    message = "the fronts are as far from one team as from another"
    advice = f"Move {culprits[0].name} towards {far}'s base." if culprits else ""
    if values[far] == np.inf:
        barred = listed(compress((node.name for node in nodes), np.isinf(walks[far])))
        message, advice = f"{far} has no way to {barred}", f"Open a way there for {far}."
    elif gap:
        message = (
            f"the fronts are {percent(gap)} nearer to {near} than to {far}: "
            f"{space.spell(values[near])} against {space.spell(values[far])}"
        )
    return replace(
        found,
        message=message,
        nodes=[node.name for node in culprits],
        table=[
            ["front", *space.teams],
            *([nodes[at].name, *(space.spell(w[at]) for w in walks.values())] for at in order),
        ],
        advice=advice,
        layer=Layer(
            [line for team in space.teams for n in nodes for line in walk_from_base(space, team, n)]
        ),
    )
