"""The map's chokepoints, as a designer reads them."""

from dataclasses import dataclass

from gamespace.arrays import as_points
from gamespace.graph.cells import NO_CELL
from gamespace.model.profile import Profile
from gamespace.navmesh import locate
from gamespace.navmesh.chokepoints import find_chokepoints


@dataclass(frozen=True)
class Bottleneck:
    """A chokepoint: a passage that is clearly narrower than the floor on either side."""

    at: tuple[float, ...]
    width: float
    ends: list[tuple[float, ...]]  # where it meets the walls
    node: str | None  # whose cell it is in


def bottlenecks(profile: Profile) -> list[Bottleneck]:
    """Those on floor that a node reaches, narrowest first. With no nodes, all."""
    ground, names = profile.map, [*profile.map.file.nodes, None]
    ends, widths = find_chokepoints(profile.patches(), ground.lattice, profile.inset)
    middles = ends.mean(axis=1)
    places = locate(profile.anybody.mesh, as_points(middles), middles[:, 2], ground.snap)
    found = zip(ground.to_coordinates(middles), widths, ends, profile.cells.at(places), strict=True)
    return sorted(
        (
            Bottleneck(at, float(width), ground.to_coordinates(two), names[cell])
            for at, width, two, cell in found
            if cell != NO_CELL or not ground.file.nodes
        ),
        key=lambda bottleneck: (round(bottleneck.width, 6), bottleneck.at),
    )
