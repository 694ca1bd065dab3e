"""Which team gets to each resource first."""

from dataclasses import dataclass, replace

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement, Standings, gap_of
from gamespace.checks.framework.registry import check
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.measures.leads import unanswered
from gamespace.checks.measures.races import contenders
from gamespace.checks.measures.terms import from_bases, resources, spot, values_of, walk_from_base
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.phrases import percent
from gamespace.units import Quantity, Unit

CLOSE = 0.10  # a race won by less is worth a mention


class PrioritySettings(CheckSettings):
    tie: Share = 0.01


@dataclass(frozen=True, kw_only=True)
class UnansweredRace(Finding):
    """One team is first to a resource, and another is first to none like it."""

    @property
    def advice(self) -> str:
        return (
            f"Move {self.nodes[0]} to where {self.against} arrives as soon as {self.favours}, "
            f"or give {self.against} as much value."
        )


@check(PrioritySettings, place=20)
def resource_priority(case: Case, settings: PrioritySettings) -> Measurement:
    """Each team's sum of the values that it reaches first. The gap is a share of all value."""
    nodes = resources(case)
    worth, walks = values_of(nodes), from_bases(case, nodes)
    racing = contenders(case, walks, settings.tie)
    won = dict(zip(case.teams, racing & (racing.sum(axis=0) == 1), strict=True))
    firsts = Standings.of({team: worth[won[team]].sum() for team in case.teams})
    best, worst = firsts.best, firsts.worst
    lead = firsts.values[best] - firsts.values[worst] if firsts.gap else 0.0
    firsts = replace(firsts, gap=float(lead / worth.sum()))

    extra = unanswered(worth, walks, won, (best, worst), case.map.resolution) if lead else []
    first = {
        node.name: next((team for team in case.teams if won[team][at]), None)
        for at, node in enumerate(nodes)
    }
    leads = [gap_of(sorted(column)[:2]) for column in zip(*walks.values(), strict=True)]
    raced = np.flatnonzero(np.isfinite(list(walks.values())).any(axis=0)).tolist()
    close = sorted((at for at in raced if leads[at] < CLOSE), key=leads.__getitem__)

    def row(at: int) -> list[Cell]:
        team, is_alone = first[nodes[at].name], sum(w[at] < np.inf for w in walks.values()) == 1
        outcome = f"only {team}" if is_alone else f"{team} by {percent(leads[at])}"
        times = (case.travel(walk[at]) for walk in walks.values())
        return [
            nodes[at].name,
            Quantity(worth[at], Unit.VALUE),
            *times,
            outcome if team else "a tie",
        ]

    return Measurement.comparing(
        firsts,
        firsts.sentence(
            "{best} is first to {most} in value and {worst} to {least}, "
            "a gap of {gap} of all value",
            "each team is first to {most} in value"
            if firsts.values[best]
            else "no team is first to any resource",
            Unit.VALUE,
        ),
        [
            UnansweredRace(
                size=Quantity(worth[at], Unit.VALUE),
                nodes=(nodes[at].name,),
                favours=best,
                against=worst,
            )
            for at in extra
        ],
        table=[
            ["resource", "value", *case.teams, "first"],
            *map(row, dict.fromkeys(extra + close)),
        ],
        details={"first": first, "close": {nodes[at].name: leads[at] for at in close}},
        drawing=Drawing(
            [
                line
                for at in extra[:3]
                for team in (best, worst)
                for line in walk_from_base(case, team, nodes[at])
            ],
            [Ring(spot(case, node), team=first[node.name]) for node in nodes],
        ),
    )
