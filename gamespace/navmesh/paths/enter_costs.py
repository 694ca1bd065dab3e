"""Regions that cost a length to enter. A seam or link that leads into one is made longer."""

from dataclasses import replace

from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.paths.links import Links


def with_enter_costs(mesh: NavMesh, links: Links, leaves_region: bool = False) -> Links:
    """The links, each made longer by the enter cost of the region where it ends.

    A link that starts in the same region pays only if `leaves_region` is set.
    """
    if not mesh.enter_costs.lengths.any():
        return links
    regions, costs = mesh.enter_costs.of(links.ends.triangles)
    enters = leaves_region | (regions[links.tails] != regions[links.heads])
    return replace(links, lengths=links.lengths + enters * costs[links.heads])
