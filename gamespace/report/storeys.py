"""Sorts a 3D floor into storeys that can each be drawn from above, with nothing hidden."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_points, as_rows, components
from gamespace.model.space import Space
from gamespace.navmesh.locate import heights_at, locate, plumb
from gamespace.navmesh.mesh import WALL, NavMesh

OUT_OF_PLAY = -1
_MOST = 6


class Storeys:
    """Storey 0 is all floor with none beneath it. Each next one lies over the one before."""

    def __init__(self, space: Space) -> None:
        self._ground, self.mesh = space.ground, space.ground.mesh
        self.numbers = np.zeros(len(self.mesh), np.int64)
        self.is_flat = space.dimensions == 2
        if not self.is_flat:
            walked, in_play = space.profile().anybody.mesh, space.profile().in_play
            stood_on = self._triangles(middles(walked)[in_play])
            self.numbers = _stacked(
                self.mesh, np.isin(self.mesh.islands, self.mesh.islands[stood_on])
            )
        self.count = max(int(self.numbers.max()) + 1, 1)

    def of(self, rows: Floats) -> Ints:
        """The storey of the floor that is nearest under or over each point."""
        if self.is_flat:
            return np.zeros(len(rows), np.int64)
        return self.numbers[self._triangles(rows)].clip(min=0)

    def name(self, number: int) -> str:
        if self.count <= 2:
            return ["lower floor", "upper floor"][number] * (self.count == 2)
        return f"floor {number + 1} of {self.count}"

    def _triangles(self, rows: Floats) -> Ints:
        points, heights = as_points(rows), rows[:, 2].copy()
        found = plumb(self.mesh, points, heights, np.inf, np.inf)
        astray = np.flatnonzero(
            ~found.found | (np.abs(found.heights - heights) > self._ground.snap)
        )
        nearest = locate(self.mesh, points[astray], heights[astray], self._ground.snap)
        return found.with_some(astray[nearest.found], nearest[nearest.found]).triangles


def middles(mesh: NavMesh) -> Floats:
    """Each triangle's centre, as a row."""
    return np.asarray(np.c_[as_rows(mesh.points), mesh.heights][mesh.triangles].mean(axis=1))


def _stacked(mesh: NavMesh, in_play: Bools) -> Ints:
    shapes: Any = shapely.polygons(as_rows(mesh.points[mesh.triangles]))
    upper, lower = mesh.index.query(shapes)
    heights = mesh.heights[mesh.triangles]
    is_level_with = heights[upper].max(axis=1) <= heights[lower].min(axis=1)
    touches = (mesh.triangles[upper][:, :, None] == mesh.triangles[lower][:, None]).any(axis=(1, 2))
    keep = in_play[upper] & in_play[lower] & ~is_level_with & ~touches
    upper, lower = upper[keep], lower[keep]
    shared: Any = shapely.intersection(shapes[upper], shapes[lower])
    keep = shapely.area(shared) > (2e-3 * mesh.diagonal) ** 2
    upper, lower = upper[keep], lower[keep]
    points = as_points(shapely.get_coordinates(shapely.centroid(shared[keep])))
    rise = heights_at(mesh, points, upper) - heights_at(mesh, points, lower)
    upper, lower = upper[rise > 0], lower[rise > 0]

    # A level stretch of floor stays in one piece, though only part of it lies over another.
    is_level = np.ptp(heights, axis=1) <= 0.1 * rise[rise > 0].min(initial=np.inf)
    edges = np.flatnonzero(
        (mesh.twins != WALL) & np.repeat(is_level, 3) & is_level[mesh.twins // 3]
    )
    stretches = components(len(mesh), edges // 3, mesh.twins[edges] // 3)
    # One that winds over itself has to come apart.
    winds = np.isin(stretches, stretches[upper[stretches[upper] == stretches[lower]]])
    stretches = np.where(winds, len(mesh) + np.arange(len(mesh)), stretches)
    numbers = np.zeros(2 * len(mesh), np.int64)
    for _ in range(_MOST - 1):
        np.maximum.at(numbers, stretches[upper], numbers[stretches[lower]] + 1)
    return np.where(in_play, numbers[stretches].clip(max=_MOST - 1), OUT_OF_PLAY)
