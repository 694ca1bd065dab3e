"""What a team earns over time from resources that come back."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check, inherited
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.races import Races, round_trips
from gamespace.checks.measures.symmetry.counterparts import resource_costs
from gamespace.checks.measures.terms import NEAR, reachable_resources, spot
from gamespace.checks.reasons.resource_findings import findings_table
from gamespace.checks.reasons.sides import resource_findings
from gamespace.checks.resource_priority import PrioritySettings
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.units import Quantity, Unit


class AvailabilitySettings(CheckSettings):
    """The settings of resource_availability."""

    tie: Share | None = None
    """A share of the walk that stands in for a race's margin; resource_priority's if unset."""


@check(AvailabilitySettings, place=50)
def resource_availability(case: Case, settings: AvailabilitySettings) -> Measurement:
    """Value a minute from the resources that the team reaches first. Ties are shared."""
    nodes = [node for node in reachable_resources(case) if node.respawn is not None]
    if not nodes:
        raise Skip("needs a resource with a respawn time")
    margin = Margin.of(case, settings)
    tie = inherited(case, settings, "resource_priority", PrioritySettings).tie
    races = Races.to(case, nodes, margin, tie)
    trips = np.array([round_trips(case, team, nodes) for team in case.teams])
    yields = _yields(case, nodes, trips, margin)
    rates = dict(zip(case.teams, races.shares * yields, strict=True))
    if not yields.any():
        raise Skip("needs a respawning resource from which a team can get back to its base")

    def lead(one: str, other: str) -> float:
        costs, own = resource_costs(case, nodes, one, other), case.teams.index(other)
        excused = races.excused(one, other, costs, races.shares, yields.max(axis=0))
        # The way there and the way back may each be longer by the margin.
        at_best = races.shares[own] @ _yields(case, nodes, trips[own] - 2 * margin.length, margin)
        return float(1 - (at_best + excused) / rates[one].sum())

    incomes = Standings.of({team: rates[team].sum() for team in case.teams}, lead)

    findings = resource_findings(case, nodes, incomes, rates, settings)
    return Measurement.comparing(
        incomes,
        incomes.plain_sentence("income from respawning resources", with_finding=True),
        findings,
        is_timed=True,
        table=findings_table(incomes, findings),
        drawing=_drawing(case, nodes, rates, findings),
    )


def _yields(case: Case, nodes: list[Node], trips: Floats, margin: Margin) -> Floats:
    """Value a minute from each resource, to a player with the given round trips."""
    worth, respawn, claim = np.array([(n.value, n.respawn, n.claim_time) for n in nodes]).T
    seconds = trips.clip(min=2 * max(margin.shortest_walk, NEAR * case.map.diagonal)) / case.speed
    return np.asarray(60 * worth / (claim + np.maximum(respawn, seconds)))


def _drawing(
    case: Case, nodes: list[Node], rates: dict[str, Floats], findings: list[Finding]
) -> Drawing:
    """A mark on each team's sources of income. Those that are to blame show their rate."""
    blamed = {name for finding in findings for name in finding.nodes}
    rings = [
        Ring(
            spot(case, node),
            team=team,
            label=str(Quantity(rate, Unit.INCOME)) if node.name in blamed else "",
            key="source of income",
        )
        for team in case.teams
        for node, rate in zip(nodes, rates[team], strict=True)
        if rate
    ]
    return Drawing(rings=rings)
