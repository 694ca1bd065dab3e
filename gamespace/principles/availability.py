"""What a team earns over time from resources that come back."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import listed, number
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.registry import Skip, check
from gamespace.principles.resources import PrioritySettings, contenders, walks_to
from gamespace.principles.result import Result, best_and_worst, gap_of
from gamespace.principles.terms import bases, indices, resources, spot


class AvailabilitySettings(CheckSettings):
    tie: Share | None = None  # by default, that of resource_priority


@check(AvailabilitySettings, place=50)
def resource_availability(space: Space, settings: AvailabilitySettings) -> Result:
    """Value a minute from the resources that the team reaches first. Ties are shared."""
    nodes = [node for node in resources(space) if node.respawn is not None]
    if not nodes:
        raise Skip("needs a resource with a respawn time")
    priority = PrioritySettings.model_validate(space.file.checks.get("resource_priority", {}))
    tie = priority.tie if settings.tie is None else settings.tie
    racing = contenders(space, walks_to(space, nodes), tie)
    worth, respawn, claim = np.array([(n.value, n.respawn, n.claim_time) for n in nodes]).T
    rates = {
        team: 60 * worth * share / (claim + np.maximum(respawn, _round_trips(space, team, nodes)))
        for team, share in zip(space.teams, racing / racing.sum(axis=0).clip(min=1), strict=True)
    }
    values = {team: rate.sum() for team, rate in rates.items()}
    best, worst = best_and_worst(values)
    pairs = blame.culprits(blame.alike(worth), rates[best], rates[worst]) if gap_of(values) else []
    culprits = blame.names(pairs, nodes)
    earners = [
        Ring(spot(space, node), team=team, label=f"{number(rate)}/min" * (node.name in culprits))
        for team in space.teams
        for node, rate in zip(nodes, rates[team], strict=True)
        if rate
    ]
    return Result.comparing(
        values,
        "income from respawning resources",
        nodes=culprits,
        table=blame.table(
            pairs, nodes, {best: rates[best], worst: rates[worst]}, lambda r: f"{number(r)}/min"
        ),
        advice=f"Slow the respawn or lower the value of {listed(culprits[:1])}, "
        f"or give {worst} a resource as good.",
        layer=Layer(rings=earners),
    )


def _round_trips(space: Space, team: str, nodes: list[Node]) -> Floats:
    """Seconds from a base to each node and back to one, with the hops shared between the legs."""
    homes = len(bases(space, team))
    walks = space.walker(team).distances_by_hops(indices([*bases(space, team), *nodes]))
    there, back = walks[:, :homes, homes:].min(axis=1), walks[:, homes:, :homes].min(axis=2)
    return np.asarray((there + back[::-1]).min(axis=0).clip(min=space.grain) / space.speed)
