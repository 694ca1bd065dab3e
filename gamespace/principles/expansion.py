"""How far each team must go for its first few resources."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.space import Space
from gamespace.principles.layer import Layer
from gamespace.principles.measures.races import at_home
from gamespace.principles.registry import Skip, check
from gamespace.principles.result import Result, best_and_worst, percent, worst_rank
from gamespace.principles.terms import from_bases, resources, walk_from_base

RANKS = ("nearest", "second nearest", "third nearest")


class ExpansionSettings(CheckSettings):
    tolerance: Share = 0.05
    near: NotNegative | None = None


@check(ExpansionSettings, place=30)
def expansion_distance(space: Space, settings: ExpansionSettings) -> Result:
    """The walk to each team's three nearest resources beyond `near`. The worst rank counts."""
    walks = from_bases(space, resources(space))
    away = np.flatnonzero(~np.any(list(at_home(space, walks, settings.near).values()), axis=0))
    if not len(away):
        raise Skip("needs a resource that is not right at a base")
    nearest = {team: away[np.argsort(walks[team][away], kind="stable")] for team in space.teams}
    ranks = [
        {team: float(walks[team][nearest[team][rank]]) for team in space.teams}
        for rank in range(min(len(RANKS), len(away)))
    ]
    rank = worst_rank(ranks)
    details = {"rank": rank + 1, "ranks": ranks}
    found = Result.comparing(ranks[rank], "walk", less_is_better=True, details=details)
    return _explain(found, space, walks, nearest, rank)


def _explain(
    found: Result, space: Space, walks: dict[str, Floats], nearest: dict[str, Ints], rank: int
) -> Result:
    nodes, values, gap = resources(space), found.values, found.gap or 0.0
    best, worst = best_and_worst(values, less_is_better=True)
    goal = {team: nodes[nearest[team][rank]] for team in space.teams}
    rows = [
        [team, *(f"{space.spell(walks[team][at])} {nodes[at].name}" for at in nearest[team][:3])]
        for team in sorted(space.teams, key=values.__getitem__, reverse=True)
    ]
    message = (
        f"{worst} is worst off: its {RANKS[rank]} resource is {space.spell(values[worst])} "
        f"away and {best}'s {space.spell(values[best])}, a gap of {percent(gap)}"
    )
    advice = (
        f"Bring {goal[worst].name} nearer to {worst}'s base, "
        f"or move {goal[best].name} farther from {best}'s."
    )
    if values[worst] == np.inf:
        message = f"{worst} is worst off: {best} has a {RANKS[rank]} resource, and it has none"
        advice = f"Open a way from {worst}'s base to {goal[worst].name}, or add a resource for it."
    return replace(
        found,
        message=message if gap else "the teams' nearest resources are equally far",
        nodes=list(dict.fromkeys([goal[worst].name, goal[best].name])) if gap else [],
        table=[["team", *RANKS[: len(nearest[best])]], *rows],
        advice=advice,
        layer=Layer([line for team in goal for line in walk_from_base(space, team, goal[team])]),
    )
