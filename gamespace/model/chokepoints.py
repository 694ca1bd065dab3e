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
    width: float  # in the map's units
    ends: list[tuple[float, ...]]  # where it meets the walls
    node: str | None  # whose cell it is in


def bottlenecks(profile: Profile) -> list[Bottleneck]:
    """The chokepoints on floor that some node reaches, or all with no nodes; narrowest first."""
    whole, names = profile.map, list(profile.map.nodes)
    ends, widths = find_chokepoints(profile.patches(), whole.lattice, profile.inset)
    middles = ends.mean(axis=1)
    places = locate(profile.anybody.mesh, as_points(middles), middles[:, 2], whole.snap)
    every = zip(whole.to_coordinates(middles), widths, ends, profile.cells.at(places), strict=True)
    found = []
    for at, width, two, cell in every:
        node = None if cell == NO_CELL else names[cell]
        if node is not None or not names:
            found.append(Bottleneck(at, float(width), whole.to_coordinates(two), node))
    return sorted(found, key=lambda bottleneck: (round(bottleneck.width, 6), bottleneck.at))
