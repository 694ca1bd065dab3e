"""How far each team must go for its first few resources."""

import math
from itertools import compress

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding, distinct
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Rough, Skip, check
from gamespace.checks.framework.shortfalls import shortfalls_by_team
from gamespace.checks.framework.standings import NOISE, Standings, most_telling, widest
from gamespace.checks.measures.terms import (
    away_from_bases,
    bases,
    from_bases,
    near_length,
    reachable_resources,
    significance,
    values_of,
    walk_from_base,
)
from gamespace.checks.reasons.sides import resource_findings
from gamespace.mapfile.fields import NotNegative
from gamespace.model.case import Case

RANKS = ("nearest", *(f"{nth} nearest" for nth in ("second", "third", "fourth", "fifth", "sixth")))
_FOR_EACH_BASE = 3  # ranks


class ExpansionSettings(Rough):
    """The settings of expansion_distance."""

    near: NotNegative | None = None
    """The walk in map units within which a resource is at a base; 1% of the diagonal if unset."""


@check(ExpansionSettings, place=30)
def expansion_distance(case: Case, settings: ExpansionSettings) -> Measurement:
    """The walk to each team's few nearest resources beyond `near`. The worst rank counts."""
    nodes, margin = reachable_resources(case), Margin.of(case, settings)
    walks, near = from_bases(case, nodes), near_length(case, settings.near)
    # How much each resource counts as an expansion, from 0 to 1.
    counts = away_from_bases(walks, max(near, margin.rounding))
    counts *= significance(values_of(nodes))
    if not counts.any():
        raise Skip("needs a resource that is not right at a base")
    # With two bases, the resources of one would fill three ranks and hide those of the other.
    fewest_bases = min(len(bases(case, team)) for team in case.teams)
    count = min(len(RANKS), _FOR_EACH_BASE * fewest_bases, math.ceil(counts.sum() - NOISE))
    ranks = [
        {team: _walk_of_rank(walks[team], counts, rank) for team in case.teams}
        for rank in range(max(count, 1))
    ]

    def standings(rank: int) -> Standings:
        def lead(one: str, other: str) -> float:
            own = margin.gaps(ranks[rank][one], ranks[rank][other])
            # Leaving out what is at a base must not make a gap where no two walks differ.
            of_any_rank = margin.gaps(np.sort(walks[one]), np.sort(walks[other])).max()
            return float(min(own * min(counts.sum() - rank, 1), of_any_rank))

        return Standings.of(ranks[rank], lead, less_is_better=True)

    by_rank = [standings(rank) for rank in range(len(ranks))]
    rank = widest(by_rank)
    found = by_rank[rank]

    away = np.flatnonzero(counts)
    nearest = {team: away[np.argsort(walks[team][away], kind="stable")] for team in case.teams}
    # Only what is nearer than the last of the ranked resources can be to blame.
    shortest = margin.shortest_walk
    limit = max(*ranks[-1].values(), shortest)
    scores = {
        team: counts * (1 / walk.clip(shortest, limit) - 1 / limit) for team, walk in walks.items()
    }

    def explained(rank: int, shortfall: Standings) -> list[Finding]:
        best, worst = shortfall.best, shortfall.worst
        lost = [one for one in ranks if margin.gaps(one[best], one[worst]) > settings.tolerance]
        is_ranked = (counts > 0) & (walks[best] <= (lost[-1][best] * (1 + NOISE) if lost else 0))
        ranked = set(compress(nodes, is_ranked))
        if findings := resource_findings(case, nodes, shortfall, scores, settings, ranked):
            return findings
        # A pair may favour one team at this rank, and the other by more at another.
        alone = {team: np.zeros(len(nodes)) for team in case.teams}
        alone[best][nearest[best][rank]] = 1
        return resource_findings(case, nodes, shortfall, alone, settings)

    findings = distinct(
        finding
        for shortfall in shortfalls_by_team(by_rank, settings.tolerance)
        for finding in explained(*shortfall)
    )
    first = max(rank + 1 - _FOR_EACH_BASE, 0)  # the table has three ranks, the worst among them
    shown = slice(first, min(first + _FOR_EACH_BASE, len(ranks)))
    rows = [
        [
            team,
            *(f"{case.travel(walks[team][at])} {nodes[at].name}" for at in nearest[team][shown]),
        ]
        for team in sorted(case.teams, key=found.values.__getitem__, reverse=True)
    ]
    lines = [
        line
        for team in case.teams
        for line in walk_from_base(case, team, nodes[nearest[team][rank]])
    ]
    told = most_telling(by_rank)
    return Measurement.comparing(
        found,
        by_rank[told].sentence(
            "{worst} is worst off: {best} has a {rank} resource, and it has none"
            if found.values[found.worst] == np.inf
            else "{worst} is worst off: its {rank} resource is {least} away and {best}'s {most}, "
            "a gap of {gap}",
            "the teams' nearest resources are {about}equally far",
            case.travel,
            what=f"the walk to the {RANKS[told]} resource",
            rank=RANKS[told],
        ),
        findings,
        is_timed=True,
        table=[["team", *RANKS[shown]], *rows],
        details={"rank": rank + 1, "ranks": ranks},
        drawing=Drawing(lines),
    )


def _walk_of_rank(walks: Floats, counts: Floats, rank: int) -> float:
    """The walk to a team's nearest resource for rank 0, to its second for rank 1, and so on.

    Resources that count only in part fill a rank together, and give it their mean walk.
    """
    order = np.argsort(walks, kind="stable")
    parts = np.diff(counts[order].cumsum().clip(rank, rank + 1), prepend=rank)
    return float(np.average(walks[order][parts > 0], weights=parts[parts > 0]))
