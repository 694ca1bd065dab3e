"""Sorts a 3D floor into storeys that can each be drawn from above, with nothing hidden."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_points, as_xy, components
from gamespace.model.case import Case
from gamespace.navmesh import WALL, NavMesh, Places, heights_at, locate, locate_vertically
from gamespace.report.shapes import faces, lengths_along, middles, positions_along, vertices

OUT_OF_PLAY = -1
_MOST = 6
_STEP = 1 / 300  # of the floor's diagonal: how often a line is asked for its storey
_LEVEL = 0.1  # the steepest gradient of a level stretch
_SCRAP = 0.01  # of the floor in play: less than this is a scrap, not a storey


def storeys_of(case: Case) -> "Storeys":
    """A case's storeys, which are worked out once."""
    return case.cached(Storeys)


class Storeys:
    """The storey of each triangle of the floor, in `numbers`.

    Storey 0 is all floor with none beneath it, and each next one lies over the one before. Floor
    that no node reaches is OUT_OF_PLAY.
    """

    def __init__(self, case: Case) -> None:
        self._map, self.mesh = case.map, case.map.mesh
        self.numbers = np.zeros(len(self.mesh), np.int64)
        self.is_flat = case.map.dimensions == 2
        if not self.is_flat:
            profile = case.profile
            walked, self._in_play = profile.anybody.mesh, profile.in_play
            stood_on = self._triangles(middles(walked)[self._in_play])
            self.numbers = _stacked(
                self.mesh, np.isin(self.mesh.islands, self.mesh.islands[stood_on])
            )
            self._drop_scraps()
        self.count = max(int(self.numbers.max()) + 1, 1)

    def of(self, positions: Floats) -> Ints:
        """The storey of the floor that is nearest under or over each point."""
        if self.is_flat:
            return np.zeros(len(positions), np.int64)
        return self.numbers[self._triangles(positions)].clip(min=0)

    @property
    def scenery(self) -> Any:
        """The floor that is drawn but never shaded, as a shapely area. Only flat maps have any."""
        return self._map.scenery if self.is_flat else shapely.Polygon()

    def in_play(self, places: Places) -> Bools:
        """Which places of the agent's navmesh are shown. On a flat map, all."""
        return np.ones(len(places), np.bool_) if self.is_flat else self._in_play[places.triangles]

    def runs(self, positions: Floats) -> list[tuple[int, Floats]]:
        """Cuts a line into parts, each with its storey and at least two positions."""
        positions = np.vstack([positions[:1], positions])
        if self.count == 1:
            return [(0, positions)]
        corners = lengths_along(positions)
        steps = np.arange(0, corners[-1], _STEP * self.mesh.diagonal)
        positions = positions_along(positions, np.append(0, np.union1d(corners, steps)))
        numbers = self.of(positions)
        starts = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(positions)]
        parts = (
            (int(numbers[start]), positions[start : end + 1]) for start, end in pairwise(starts)
        )
        return [(number, part) for number, part in parts if len(part) > 1]

    @cached_property
    def depths(self) -> Floats:
        """How low each triangle is, from 0 at the top of the floor in play to 1, if that varies."""
        heights = middles(self.mesh)[:, 2]
        in_play = heights[self.numbers != OUT_OF_PLAY]
        if not len(in_play) or np.ptp(in_play) <= self._map.level.resolution:
            return np.zeros(len(heights))
        return np.asarray((in_play.max() - heights) / np.ptp(in_play))

    @cached_property
    def extent(self) -> tuple[float, float, float, float]:
        """The part of the plane that a panel shows: least x and y, then greatest."""
        shown = self.numbers != OUT_OF_PLAY
        positions = as_xy(self.mesh.points[self.mesh.triangles[shown | ~shown.any()]].ravel())
        least, most = positions.min(axis=0), positions.max(axis=0)
        margin = 0.02 * np.linalg.norm(most - least)
        # A long, thin map still needs room beside it for labels and the panel's title.
        margins = np.maximum(margin, ((most - least)[::-1] * (0.4, 0.1) - (most - least)) / 2)
        (left, low), (right, high) = least - margins, most + margins
        return left, low, right, high

    def name(self, number: int) -> str:
        """What a reader calls a storey. It is empty if there is only one."""
        if self.count <= 2:
            return ["lower floor", "upper floor"][number] * (self.count == 2)
        return f"floor {number + 1} of {self.count}"

    def _drop_scraps(self) -> None:
        """The top of a crate gets no panel of its own, unless a node is on it."""
        least = _SCRAP * self.mesh.areas[self.numbers != OUT_OF_PLAY].sum()
        while (top := self.numbers.max()) > 0:
            on_top = self.numbers == top
            if (
                self.mesh.areas[on_top].sum() >= least
                or on_top[self._map.node_places.triangles].any()
            ):
                break
            self.numbers[on_top] -= 1

    def _triangles(self, positions: Floats) -> Ints:
        points, heights = as_points(positions), positions[:, 2].copy()
        found = locate_vertically(self.mesh, points, heights, np.inf, np.inf)
        astray = np.flatnonzero(~found.found | (np.abs(found.heights - heights) > self._map.snap))
        nearest = locate(self.mesh, points[astray], heights[astray], self._map.snap)
        return found.with_some(astray[nearest.found], nearest[nearest.found]).triangles


def _stacked(mesh: NavMesh, in_play: Bools) -> Ints:
    """Numbers the triangles in play so that each has a higher storey than any beneath it."""
    shapes = faces(mesh)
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
    corners = vertices(mesh)[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_level = np.linalg.norm(normals[:, :2], axis=1) <= _LEVEL * np.abs(normals[:, 2])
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
    storeys = np.where(in_play, numbers[stretches].clip(max=_MOST - 1), OUT_OF_PLAY)
    return _without_strays(mesh, storeys, lower)


def _without_strays(mesh: NavMesh, storeys: Ints, covered: Ints) -> Ints:
    """A bit of a bridge that lies over a pillar, and so over no floor, goes with the bridge."""
    edges = np.flatnonzero(mesh.twins != WALL)
    one, other = edges // 3, mesh.twins[edges] // 3
    same = storeys[one] == storeys[other]
    pieces = components(len(mesh), one[same], other[same])
    areas = np.bincount(pieces, mesh.areas)
    is_stray = (areas[pieces[one]] < areas[pieces[other]]) & ~np.isin(pieces[one], pieces[covered])
    raised = np.full(len(areas), OUT_OF_PLAY)
    np.maximum.at(raised, pieces[one[is_stray]], storeys[other[is_stray]])
    return np.asarray(np.maximum(storeys, raised[pieces]))
