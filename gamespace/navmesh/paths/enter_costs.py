"""Ground that costs a length to enter. A seam or link that leads onto it is made longer."""

from dataclasses import replace

from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.paths.links import Links


def with_tolls(mesh: NavMesh, links: Links, leaves_ground: bool = False) -> Links:
    """Links that also pay for the ground that they enter.

    One that starts on the same ground pays only if it `leaves_ground` on the way.
    """
    if not mesh.tolls.lengths.any():
        return links
    grounds, tolls = mesh.tolls.of(links.ends.triangles)
    enters = leaves_ground | (grounds[links.tails] != grounds[links.heads])
    return replace(links, lengths=links.lengths + enters * tolls[links.heads])
