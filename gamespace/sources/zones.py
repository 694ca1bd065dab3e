"""Paints surfaces onto a finished navmesh, on one floor or on all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points
from gamespace.mapfile.schema import Surface
from gamespace.navmesh.cut import cut_along
from gamespace.navmesh.mesh import NavMesh
from gamespace.sources.level import ARC_STEPS, Floor


@dataclass(frozen=True)
class Zone:
    """Pieces of plan view, each over a range of heights, that are one surface."""

    surface: str
    pieces: Any  # shapely geometries; an upright face is a line
    low: Floats
    high: Floats

    def outline(self, margin: float) -> Any:
        whole = self._whole.buffer(margin, quad_segs=ARC_STEPS) if margin else self._whole.buffer(0)
        return whole.simplify(1e-9 * whole.length)

    def covers(self, rows: Floats, margin: float, leeway: float = 0.0) -> Bools:
        inside = np.flatnonzero(shapely.contains_xy(self.outline(margin), rows[:, :2]))
        spots = shapely.points(rows[inside, :2])
        spot, piece = shapely.STRtree(self.pieces).query(spots, "dwithin", margin * 1.001)
        heights = rows[inside[spot], 2]
        on_floor = (heights >= self.low[piece] - leeway) & (heights <= self.high[piece] + leeway)
        return np.bincount(inside[spot[on_floor]], minlength=len(rows)) > 0

    @cached_property
    def _whole(self) -> Any:
        return shapely.union_all(self.pieces)


def zone_of_faces(surface: str, corners: Floats, below: float, above: float) -> Zone:
    """The floor within a distance `below` or `above` some faces."""
    pieces = shapely.convex_hull(shapely.multipoints(corners[..., :2]))
    low, high = corners[..., 2].min(axis=1), corners[..., 2].max(axis=1)
    return Zone(surface, pieces, low - below, high + above)


def painted(
    mesh: NavMesh,
    names: Sequence[str],
    zones: Sequence[Zone],
    surfaces: Mapping[str, Surface],
    radius: float,
    margin: float,
) -> Floor:
    """The floor of a mesh whose triangles have surfaces' names, with zones painted over in order.

    An agent keeps its `radius` from a zone that stops it. The mesh keeps `margin` from its walls.
    """

    def keeps_off(zone: Zone) -> bool:
        return not surfaces[zone.surface].walkable or surfaces[zone.surface].teams is not None

    # Even a point is stopped by a gate that has no thickness.
    gap = max(radius * (1 - 1e-6), 1e-5 * mesh.diagonal)
    # Widths are measured on the floor of a point, so there every wall must be `margin` away.
    wall_gap = gap if radius else max(gap, margin)
    margins = [
        (gap if surfaces[zone.surface].walkable else wall_gap) * keeps_off(zone) for zone in zones
    ]
    surface = np.array(names, dtype=object)
    if zones and len(mesh):
        outlines = [zone.outline(margin) for zone, margin in zip(zones, margins, strict=True)]
        mesh, parents = cut_along(mesh, _segments(outlines))
        surface = surface[parents]
    middles = np.c_[mesh.points.real, mesh.points.imag, mesh.heights][mesh.triangles].mean(axis=1)
    shut = {name: surface == name for name in surfaces}
    for zone, zone_margin in zip(zones, margins, strict=True):
        covered = zone.covers(middles, zone_margin)
        if not zone_margin:
            surface[covered] = zone.surface
            for name in shut:
                shut[name] = shut[name] & ~covered
        shut[zone.surface] = shut[zone.surface] | covered

    keep, speeds = np.ones(len(mesh), dtype=np.bool_), np.ones(len(mesh))
    for name, kind in surfaces.items():
        keep &= kind.walkable | ~shut[name]
        speeds[(surface == name) | (shut[name] & (kind.speed != 1))] = kind.speed
    gates = {name: shut[name][keep] for name, kind in surfaces.items() if kind.teams is not None}
    return Floor(mesh.part(keep, speeds), gates, margin)


def _segments(outlines: list[Any]) -> Any:
    rings = shapely.get_rings(shapely.get_parts(outlines))
    rows, ring = shapely.get_coordinates(rings, return_index=True)
    points = as_points(rows)
    return np.c_[points[:-1], points[1:]][ring[:-1] == ring[1:]]
