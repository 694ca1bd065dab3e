"""Whether one player can claim two resources without moving."""

from dataclasses import replace
from math import comb

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import coordinates, number
from gamespace.mapfile.fields import NotNegative
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.measures.overlaps import Overlap, overlaps
from gamespace.principles.registry import Absolute, Skip, check
from gamespace.principles.result import Result
from gamespace.principles.terms import resources, spot


class OverlapSettings(Absolute):
    reach: NotNegative = 0


@check(OverlapSettings, place=115, teams=0)
def resource_overlap(space: Space, settings: OverlapSettings) -> Result:
    """No point of the floor lies within `radius` + `reach` of two resources."""
    nodes = resources(space)
    radii = np.array([(node.radius or 0) + settings.reach for node in nodes])
    if not radii.any():
        raise Skip("needs a resource with a radius, or a reach under [checks.resource_overlap]")
    faults = overlaps(space, nodes, radii)
    return _explain(Result.counting(len(faults), comb(len(nodes), 2)), space, radii, faults)


def _explain(found: Result, space: Space, radii: Floats, faults: list[Overlap]) -> Result:
    names = list(dict.fromkeys(node.name for fault in faults for node in fault[:2]))
    rings = [
        Ring(spot(space, node), radius, is_fault=node.name in names)
        for node, radius in zip(resources(space), radii, strict=True)
        if radius
    ]
    if not faults:
        message = "no two resources can be claimed from one spot"
        return replace(found, message=message, layer=Layer(rings=rings))
    rows = [
        [one.name, other.name, number(by), coordinates(space.ground.typed(stand[None])[0])]
        for one, other, by, stand in faults
    ]
    more = f", and so can {len(faults) - 1} more pair" if len(faults) > 1 else ""
    more += "s" * (len(faults) > 2)
    return replace(
        found,
        message=f"{rows[0][0]} and {rows[0][1]} can both be claimed from {rows[0][3]}{more}",
        nodes=names,
        table=[["resource", "and", "overlap", "stand at"], *rows],
        advice=f"Move {rows[0][0]} and {rows[0][1]} {rows[0][2]} farther apart, or cut a radius.",
        layer=Layer(rings=rings),
    )
