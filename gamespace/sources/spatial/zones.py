"""Paints surfaces onto a finished navmesh, on one floor or on all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_points
from gamespace.mapfile.schema import Surface
from gamespace.navmesh import NavMesh
from gamespace.navmesh.mesh import EnterCosts, cut_along
from gamespace.sources.source import ARC_STEPS, Floor


@dataclass(frozen=True)
class Zone:
    """A part of space that is one surface: shapes in plan view, each with a range of heights."""

    surface: str
    pieces: Any  # shapely geometries; an upright face is a line
    low: Floats
    high: Floats

    def outline(self, inset: float) -> Any:
        """The zone seen from above, grown by `inset` map units."""
        whole = self._whole.buffer(inset, quad_segs=ARC_STEPS) if inset else self._whole.buffer(0)
        return whole.simplify(1e-9 * whole.length)

    def covers(self, positions: Floats, inset: float, height_tolerance: float = 0.0) -> Bools:
        """Which positions are within `inset` of the zone seen from above, and at its height."""
        inside = np.flatnonzero(shapely.contains_xy(self.outline(inset), positions[:, :2]))
        spots = shapely.points(positions[inside, :2])
        spot, piece = shapely.STRtree(self.pieces).query(spots, "dwithin", inset * 1.001)
        heights = positions[inside[spot], 2]
        on_floor = heights >= self.low[piece] - height_tolerance
        on_floor &= heights <= self.high[piece] + height_tolerance
        return np.bincount(inside[spot[on_floor]], minlength=len(positions)) > 0

    def sides(self, least_height: float, bottom: float, top: float) -> Floats:
        """Upright faces round each piece. One on every floor reaches from `bottom` to `top`."""
        xy, piece = shapely.get_coordinates(self.pieces, return_index=True)
        low = self.low.clip(min=bottom)
        high = np.maximum(self.high.clip(max=top), low + least_height)
        feet, heads = np.c_[xy, low[piece]], np.c_[xy, high[piece]]
        at = np.flatnonzero(piece[:-1] == piece[1:])
        halves = (feet[at], feet[at + 1], heads[at]), (feet[at + 1], heads[at + 1], heads[at])
        return np.concatenate([np.stack(half, axis=1) for half in halves])

    @cached_property
    def _whole(self) -> Any:
        return shapely.union_all(self.pieces)


def zone_of_faces(surface: str, corners: Floats, below: float, above: float) -> Zone:
    """The floor within a distance `below` or `above` some faces."""
    pieces = shapely.convex_hull(shapely.multipoints(corners[..., :2]))
    low, high = corners[..., 2].min(axis=1), corners[..., 2].max(axis=1)
    return Zone(surface, pieces, low - below, high + above)


@dataclass(frozen=True)
class Painting:
    """A mesh cut along the outlines of zones, and what each of its triangles has become."""

    mesh: NavMesh
    parents: Ints  # for each triangle, the one that it was cut from
    is_walkable: Bools
    speeds: Floats
    gates: Mapping[str, Bools]  # the triangles that each gate covers

    def floor(
        self, inset: float, among: Bools | bool = True, enter_costs: EnterCosts | None = None
    ) -> Floor:
        """The walkable triangles, or those of them that are `among` some."""
        keep = self.is_walkable & among
        gates = {name: shut[keep] for name, shut in self.gates.items()}
        return Floor(self.mesh.part(keep, self.speeds, enter_costs), gates, inset)


def painted(
    mesh: NavMesh,
    names: Sequence[str],
    zones: Sequence[Zone],
    surfaces: Mapping[str, Surface],
    radius: float,
    inset: float,
) -> Painting:
    """Paints zones, in order, over a mesh whose triangles have surfaces' names.

    An agent keeps its `radius` from a zone that stops it. The mesh keeps `inset` from its walls.
    """
    # Even a point is stopped by a gate that has no thickness.
    gap = max(radius * (1 - 1e-6), 1e-5 * mesh.diagonal)

    def kept_from(surface: Surface) -> float:
        """How far from a zone the agent's centre must stay."""
        if surface.walkable:
            return 0.0 if surface.teams is None else gap
        # Widths are measured on the floor of a point, so there every wall must be `inset` away.
        return gap if radius else max(gap, inset)

    reaches = [(zone, kept_from(surfaces[zone.surface])) for zone in zones]
    parents = np.arange(len(mesh))
    if zones and len(mesh):
        mesh, parents = cut_along(mesh, _segments([zone.outline(far) for zone, far in reaches]))
    middles = corners_of(mesh).mean(axis=1)
    own = np.array(names, dtype=object)[parents]
    covers = {name: own == name for name in surfaces}
    for zone, reach in reaches:
        covered = zone.covers(middles, reach)
        if not reach:
            covers = {name: some & ~covered for name, some in covers.items()}
        covers[zone.surface] = covers[zone.surface] | covered

    is_walkable, speeds = np.ones(len(mesh), dtype=np.bool_), np.ones(len(mesh))
    for name, surface in surfaces.items():
        is_walkable &= surface.walkable | ~covers[name]
        speeds[covers[name] & (surface.speed != 1)] = surface.speed
    gates = {name: covers[name] for name, surface in surfaces.items() if surface.teams is not None}
    return Painting(mesh, parents, is_walkable, speeds, gates)


def corners_of(mesh: NavMesh) -> Floats:
    """The three positions of each triangle."""
    return np.asarray(np.c_[mesh.points.real, mesh.points.imag, mesh.heights][mesh.triangles])


def _segments(outlines: list[Any]) -> Any:
    """The edges of some shapely areas, each as its two points."""
    rings = shapely.get_rings(shapely.get_parts(outlines))
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    points = as_points(xy)
    return np.c_[points[:-1], points[1:]][ring[:-1] == ring[1:]]
