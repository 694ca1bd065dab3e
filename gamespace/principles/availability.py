"""What a team earns over time from resources that come back."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import listed, number
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.measures.races import contenders, round_trips
from gamespace.principles.registry import Skip, check, inherited
from gamespace.principles.resources import PrioritySettings
from gamespace.principles.result import Result, best_and_worst
from gamespace.principles.terms import from_bases, resources, spot, values_of


class AvailabilitySettings(CheckSettings):
    tie: Share | None = None  # by default, that of resource_priority


@check(AvailabilitySettings, place=50)
def resource_availability(space: Space, settings: AvailabilitySettings) -> Result:
    """Value a minute from the resources that the team reaches first. Ties are shared."""
    nodes = [node for node in resources(space) if node.respawn is not None]
    if not nodes:
        raise Skip("needs a resource with a respawn time")
    priority = inherited(settings, space.file.checks.get("resource_priority", {}), PrioritySettings)
    racing = contenders(space, from_bases(space, nodes), priority.tie)
    worth, respawn, claim = np.array([(n.value, n.respawn, n.claim_time) for n in nodes]).T
    rates = {
        team: 60 * worth * share / (claim + np.maximum(respawn, round_trips(space, team, nodes)))
        for team, share in zip(space.teams, racing / racing.sum(axis=0).clip(min=1), strict=True)
    }
    incomes = {team: rates[team].sum() for team in space.teams}
    found = Result.comparing(incomes, "income from respawning resources")
    return _explain(found, space, nodes, rates)


def _explain(found: Result, space: Space, nodes: list[Node], rates: dict[str, Floats]) -> Result:
    best, worst = best_and_worst(found.values)
    kinds = blame.alike(values_of(nodes))
    pairs = blame.culprits(kinds, rates[best], rates[worst]) if found.gap else []
    culprits = blame.names(pairs, nodes)
    earners = [
        Ring(spot(space, node), team=team, label=f"{number(rate)}/min" * (node.name in culprits))
        for team in space.teams
        for node, rate in zip(nodes, rates[team], strict=True)
        if rate
    ]
    return replace(
        found,
        nodes=culprits,
        table=blame.table(
            pairs, nodes, {best: rates[best], worst: rates[worst]}, lambda r: f"{number(r)}/min"
        ),
        advice=f"Slow the respawn or lower the value of {listed(culprits[:1])}, "
        f"or give {worst} a resource as good.",
        layer=Layer(rings=earners),
    )
