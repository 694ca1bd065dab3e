"""How far each team must go for its first few resources."""

import numpy as np

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.measurement import Measurement, Standings, worst_rank
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.measures.leads import NearerResource
from gamespace.checks.measures.races import at_home
from gamespace.checks.measures.terms import from_bases, names_of, resources, walk_from_base
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case

RANKS = ("nearest", "second nearest", "third nearest")


class ExpansionSettings(CheckSettings):
    tolerance: Share = 0.05
    near: NotNegative | None = None


@check(ExpansionSettings, place=30)
def expansion_distance(case: Case, settings: ExpansionSettings) -> Measurement:
    """The walk to each team's three nearest resources beyond `near`. The worst rank counts."""
    nodes = resources(case)
    walks = from_bases(case, nodes)
    away = np.flatnonzero(~np.any(list(at_home(case, walks, settings.near).values()), axis=0))
    if not len(away):
        raise Skip("needs a resource that is not right at a base")
    nearest = {team: away[np.argsort(walks[team][away], kind="stable")] for team in case.teams}
    ranks = [
        {team: float(walks[team][nearest[team][rank]]) for team in case.teams}
        for rank in range(min(len(RANKS), len(away)))
    ]
    rank = worst_rank(ranks)
    standings = Standings.of(ranks[rank], less_is_better=True)

    best, worst, values = standings.best, standings.worst, standings.values
    goal = {team: nodes[nearest[team][rank]] for team in case.teams}
    finding = NearerResource(
        size=case.travel(values[worst] - values[best]),
        nodes=names_of([goal[worst], goal[best]]),
        favours=best,
        against=worst,
        near=goal[best].name,
        far=goal[worst].name,
    )
    rows = [
        [team, *(f"{case.travel(walks[team][at])} {nodes[at].name}" for at in nearest[team][:3])]
        for team in sorted(case.teams, key=values.__getitem__, reverse=True)
    ]
    return Measurement.comparing(
        standings,
        standings.sentence(
            "{worst} is worst off: {best} has a {rank} resource, and it has none"
            if values[worst] == np.inf
            else "{worst} is worst off: its {rank} resource is {least} away and {best}'s {most}, "
            "a gap of {gap}",
            "the teams' nearest resources are equally far",
            case.travel,
            rank=RANKS[rank],
        ),
        [finding],
        table=[["team", *RANKS[: len(ranks)]], *rows],
        details={"rank": rank + 1, "ranks": ranks},
        drawing=Drawing([line for team in goal for line in walk_from_base(case, team, goal[team])]),
    )
