"""What a team earns over time from resources that come back."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement, Standings
from gamespace.checks.framework.registry import Skip, check, inherited
from gamespace.checks.measures import blame
from gamespace.checks.measures.races import contenders, round_trips
from gamespace.checks.measures.terms import from_bases, resources, spot
from gamespace.checks.resource_priority import PrioritySettings
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.units import Quantity, Unit


class AvailabilitySettings(CheckSettings):
    tie: Share | None = None  # by default, that of resource_priority


@dataclass(frozen=True, kw_only=True)
class HigherIncome(Finding):
    """One team earns more from a resource than another does from its counterpart."""

    @property
    def advice(self) -> str:
        return (
            f"Slow the respawn or lower the value of {self.nodes[0]}, "
            f"or give {self.against} a resource as good."
        )


@check(AvailabilitySettings, place=50)
def resource_availability(case: Case, settings: AvailabilitySettings) -> Measurement:
    """Value a minute from the resources that the team reaches first. Ties are shared."""
    nodes = [node for node in resources(case) if node.respawn is not None]
    if not nodes:
        raise Skip("needs a resource with a respawn time")
    priority = inherited(case, settings, "resource_priority", PrioritySettings)
    racing = contenders(case, from_bases(case, nodes), priority.tie)
    worth, respawn, claim = np.array([(n.value, n.respawn, n.claim_time) for n in nodes]).T
    rates = {
        team: 60 * worth * share / (claim + np.maximum(respawn, round_trips(case, team, nodes)))
        for team, share in zip(case.teams, racing / racing.sum(axis=0).clip(min=1), strict=True)
    }
    incomes = Standings.of({team: rates[team].sum() for team in case.teams})

    best, worst, income = incomes.best, incomes.worst, partial(Quantity, unit=Unit.INCOME)
    pairs = blame.culprits(blame.alike(worth), rates[best], rates[worst]) if incomes.gap else []
    findings = [
        HigherIncome(
            size=income(rates[best][pair.better] - rates[worst][pair.worse]),
            nodes=pair.names(nodes),
            favours=best,
            against=worst,
        )
        for pair in pairs
    ]
    named = {name for finding in findings for name in finding.nodes}
    earners = [
        Ring(spot(case, node), team=team, label=str(income(rate)) * (node.name in named))
        for team in case.teams
        for node, rate in zip(nodes, rates[team], strict=True)
        if rate
    ]
    return Measurement.comparing(
        incomes,
        incomes.plain_sentence("income from respawning resources"),
        findings,
        table=blame.table(pairs, nodes, {best: rates[best], worst: rates[worst]}, income),
        drawing=Drawing(rings=earners),
    )
