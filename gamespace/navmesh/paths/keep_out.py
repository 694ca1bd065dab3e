"""Circles that a walk must stay outside of, though they are no walls."""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.jit import kernel
from gamespace.navmesh.mesh.geometry import NEAR, nearest_on, norm
from gamespace.navmesh.mesh.locating import project, triangles_near
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.surroundings import distances_to
from gamespace.navmesh.mesh.tracing import trace
from gamespace.navmesh.paths.vertices import Vertices

# A walk rounds a circle by the polygon about it, which is 0.14% longer. This many sides look the
# same after a mirroring, or a turn by a half, third, quarter or sixth.
SIDES = 48
_INSIDE = 1 - 1e-7  # of the radius; a line that only touches a circle stays outside it


@dataclass(frozen=True)
class KeepOut:
    """Some circles on a navmesh, such as the range of towers. Radii are in map units."""

    mesh: NavMesh
    centres: Points
    radii: Floats
    guarded: Bools  # for each circle, the triangles that it acts on
    facing: complex  # the direction of each polygon's first corner

    def corners(self, mesh: NavMesh) -> Vertices:
        """The polygons' corners that lie on the floor."""
        outward = self.facing * np.exp(2j * np.pi * np.arange(SIDES) / SIDES)
        points = self.centres[:, None] + np.outer(self.radii / np.cos(np.pi / SIDES), outward)
        points = points.ravel()
        touch = NEAR * mesh.topology.eps
        which, triangles = triangles_near(mesh, points, touch)
        places = project(mesh, points[which], triangles)
        on_floor = np.abs(places.points - points[which]) <= touch
        on_floor &= self.guarded[which // SIDES, triangles]
        # A corner may be in two triangles, or on two circles that are the same. But one on each of
        # two floors is two corners.
        floors = np.round(places.heights / (1e-6 * mesh.diagonal))
        keys = np.c_[which % SIDES, points[which].real, points[which].imag, floors][on_floor]
        once = np.sort(np.flatnonzero(on_floor)[np.unique(keys, axis=0, return_index=True)[1]])
        return Vertices.free(places[once])._replace(
            inward=-outward[which[once] % SIDES],
            spread=np.full(len(once), np.pi / 2 - np.pi / SIDES),
        )

    @property
    def longest_side(self) -> float:
        """A length that no side of the polygons exceeds."""
        return float(2.001 * np.tan(np.pi / SIDES) * self.radii.max(initial=0))

    def misses(self, points: Points, tails: Ints, heads: Ints, margins: Floats) -> Bools:
        """Which lines between points pass every circle by their margin, in plan view."""
        clear = np.ones(len(tails), dtype=np.bool_)
        _block(points, tails, heads, margins, self.centres, self.radii * _INSIDE, clear)
        return clear

    def allows(self, vertices: Vertices, tails: Ints, heads: Ints) -> Bools:
        """Which lines between vertices stay outside every circle."""
        clear = self.misses(vertices.points, tails, heads, np.zeros(len(tails)))
        radii = self.radii * _INSIDE
        if self.mesh.is_level:
            return clear
        # A line that crosses a circle in plan view may do so on another floor.
        crossing = np.flatnonzero(~clear)
        starts, ends = vertices.places[tails[crossing]], vertices.places[heads[crossing]]
        pieces = trace(self.mesh, starts, ends)
        lines = pieces.lines
        along = (ends.points - starts.points)[lines]
        begins = starts.points[lines] + pieces.begin * along
        steps = (pieces.end - pieces.begin) * along
        clear[crossing] = pieces.clear
        for centre, radius, guarded in zip(self.centres, radii, self.guarded, strict=True):
            on = np.flatnonzero(guarded[pieces.triangles])
            clear[crossing[lines[on[distances_to(centre, begins[on], steps[on]) < radius]]]] = False
        return clear


@kernel
def _block(
    points: Points,
    tails: Ints,
    heads: Ints,
    margins: Floats,
    centres: Points,
    radii: Floats,
    clear: Bools,
) -> None:
    """Clears `clear` for each line that comes within its margin of a circle in plan view."""
    for line in range(len(tails)):
        for circle in range(len(centres)):
            nearest = nearest_on(centres[circle], points[tails[line]], points[heads[line]])
            if norm(nearest - centres[circle]) < radii[circle] + margins[line]:
                clear[line] = False
                break
