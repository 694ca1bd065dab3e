"""Ground that costs a length to enter. A seam or link that leads onto it is made longer."""

from dataclasses import replace

from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.paths.links import Links


def with_enter_costs(mesh: NavMesh, links: Links, leaves_region: bool = False) -> Links:
    """Links that also pay for the ground that they enter.

    One that starts on the same ground pays only if it `leaves_region` on the way.
    """
    if not mesh.enter_costs.lengths.any():
        return links
    regions, costs = mesh.enter_costs.of(links.ends.triangles)
    enters = leaves_region | (regions[links.tails] != regions[links.heads])
    return replace(links, lengths=links.lengths + enters * costs[links.heads])
