"""The lines that a cordon may be made of. They follow from the floor alone."""

import numpy as np

from gamespace.arrays import Ints
from gamespace.navmesh.chokepoints.passages import find_passages
from gamespace.navmesh.chokepoints.rooms import Rooms
from gamespace.navmesh.chokepoints.uncrossing import uncrossed
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.mesh.tracing import places_at, trace
from gamespace.navmesh.mesh.walls import wall_points
from gamespace.navmesh.paths.patches import Patches

PROBES = 17  # along each passage


class Barriers:
    """Passages all over the floor, those across plain corridors too, and the rooms between them.

    No base has a say in which they are, so none comes or goes as a base moves.
    """

    def __init__(self, mesh: NavMesh, lattice: Lattice, patches: Patches) -> None:
        self.mesh, self.patches = mesh.without_scenery, patches
        mesh = self.mesh
        every = find_passages(
            mesh, mesh.diagonal / 1.2, wall_points(mesh, lattice, patches.spacing)
        )
        passages = uncrossed(mesh, every, patches.mesh.centre)
        self.passages = passages[trace(mesh, passages.starts, passages.ends).clear]
        self.rooms = Rooms(mesh, self.passages)
        self.is_patch_on_floor = mesh.walkable[patches.places.triangles]
        self.patch_rooms = self.rooms.of(patches.places[self.is_patch_on_floor])
        # About how far it is from wall to wall in the room of each patch.
        areas = patches.areas[self.is_patch_on_floor]
        breadths = np.sqrt(np.bincount(self.patch_rooms, areas, self.rooms.count))
        np.maximum.at(breadths, self.rooms.sides, self.passages.widths[:, None])
        self.patch_breadths = breadths[self.patch_rooms]

    def probes(self, which: Ints) -> Places:
        """`PROBES` places spread evenly along each of some passages."""
        starts, ends = self.passages.starts[which], self.passages.ends[which]
        passage = np.repeat(np.arange(len(which)), PROBES)
        shares = np.tile(np.linspace(1e-6, 1 - 1e-6, PROBES), len(which))
        return places_at(self.mesh, starts, ends, trace(self.mesh, starts, ends), passage, shares)
