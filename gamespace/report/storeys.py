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
_MOST_STOREYS = 6
_STEP = 1 / 300  # of the floor's diagonal: the distance between the samples of a line's storey
_MARGIN = 0.02  # of the diagonal of the floor in play: the room round it in a panel
_LEAST_WIDTH, _LEAST_HEIGHT = 0.4, 0.1  # of a panel, as shares of the floor's other side
_SLIVER = 2e-3  # of the floor's diagonal: the side of the smallest overlap that counts
_LEVEL = 0.1  # the steepest gradient of a level stretch
_SCRAP = 0.01  # of the floor in play: less than this is a scrap, not a storey
_RAMPS = 0.05  # likewise, for floor that is nearly all sloped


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
        self.cache = case.map.own_cache  # for what the drawings of the floor share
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
        """Which places on the agent's navmesh are on floor in play. On a flat map, all are."""
        return np.ones(len(places), np.bool_) if self.is_flat else self._in_play[places.triangles]

    def touching(self, segments: Floats, storey: int) -> Floats:
        """Those of some segments, each two positions, that have an end on a storey."""
        on = self.of(segments.reshape(-1, 3)).reshape(-1, 2)
        return np.asarray(segments[(on == storey).any(axis=1)])

    def runs(self, positions: Floats) -> list[tuple[int, Floats]]:
        """Cuts a line into parts, each with its storey and at least two positions."""
        positions = np.vstack([positions[:1], positions])  # a walk of no length has one position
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
        """How low each triangle is: 0 at the top of the floor in play, and 1 at its bottom.

        On level floor all are 0.
        """
        heights = middles(self.mesh)[:, 2]
        in_play = heights[self.numbers != OUT_OF_PLAY]
        if not len(in_play) or np.ptp(in_play) <= self._map.level.resolution:
            return np.zeros(len(heights))
        return np.asarray((in_play.max() - heights) / np.ptp(in_play))

    @cached_property
    def extent(self) -> tuple[float, float, float, float]:
        """The part of the plane that a panel shows: least x and y, then greatest."""
        shown = self.numbers != OUT_OF_PLAY
        triangles = self.mesh.triangles[shown] if shown.any() else self.mesh.triangles
        positions = as_xy(self.mesh.points[triangles].ravel())
        least, most = positions.min(axis=0), positions.max(axis=0)
        width, height = size = most - least
        # A long, thin map still needs room beside it for labels and the panel's title.
        smallest = np.array([_LEAST_WIDTH * height, _LEAST_HEIGHT * width])
        margins = np.maximum(_MARGIN * np.linalg.norm(size), (smallest - size) / 2)
        (left, low), (right, high) = least - margins, most + margins
        return left, low, right, high

    def name(self, number: int) -> str:
        """What a reader calls a storey. It is empty if there is only one."""
        if self.count == 1:
            return ""
        if self.count == 2:
            return "upper floor" if number else "lower floor"
        return f"floor {number + 1} of {self.count}"

    def _drop_scraps(self) -> None:
        """Merges a tiny top storey, such as a crate's top or a ramp, into the next one down.

        One that has a node stays.
        """
        areas, is_level = self.mesh.areas, _is_level(self.mesh)
        whole = areas[self.numbers != OUT_OF_PLAY].sum()
        while (top := self.numbers.max()) > 0:
            on_top = self.numbers == top
            level, total = areas[on_top & is_level].sum(), areas[on_top].sum()
            is_scrap = total < _SCRAP * whole or (total < _RAMPS * whole and level < total / 4)
            if not is_scrap or on_top[self._map.node_places.triangles].any():
                break
            self.numbers[on_top] -= 1

    def _triangles(self, positions: Floats) -> Ints:
        """The triangle under or over each position, or a nearer one within the snap distance."""
        points, heights = as_points(positions), positions[:, 2].copy()
        found = locate_vertically(self.mesh, points, heights, np.inf, np.inf)
        astray = np.flatnonzero(~found.found | (np.abs(found.heights - heights) > self._map.snap))
        nearest = locate(self.mesh, points[astray], heights[astray], self._map.snap)
        return found.with_some(astray[nearest.found], nearest[nearest.found]).triangles


def _stacked(mesh: NavMesh, in_play: Bools) -> Ints:
    """Numbers the triangles in play so that each has a higher storey than any beneath it."""
    upper, lower = _overlaps(mesh, in_play)
    # A level stretch of floor stays in one piece, though only part of it lies over another.
    stretches = _level_stretches(mesh)
    # One that winds over itself has to come apart.
    winds = np.isin(stretches, stretches[upper[stretches[upper] == stretches[lower]]])
    stretches = np.where(winds, len(mesh) + np.arange(len(mesh)), stretches)
    numbers = np.zeros(2 * len(mesh), np.int64)
    for _ in range(_MOST_STOREYS - 1):
        np.maximum.at(numbers, stretches[upper], numbers[stretches[lower]] + 1)
    storeys = np.where(in_play, numbers[stretches].clip(max=_MOST_STOREYS - 1), OUT_OF_PLAY)
    return _without_strays(mesh, storeys, lower)


def _overlaps(mesh: NavMesh, in_play: Bools) -> tuple[Ints, Ints]:
    """Each pair of triangles in play of which the first lies over the second."""
    shapes = faces(mesh)
    upper, lower = mesh.index.query(shapes)
    heights = mesh.heights[mesh.triangles]
    may_be_above = heights[upper].max(axis=1) > heights[lower].min(axis=1)
    touches = (mesh.triangles[upper][:, :, None] == mesh.triangles[lower][:, None]).any(axis=(1, 2))
    keep = in_play[upper] & in_play[lower] & may_be_above & ~touches
    upper, lower = upper[keep], lower[keep]
    shared: Any = shapely.intersection(shapes[upper], shapes[lower])
    keep = shapely.area(shared) > (_SLIVER * mesh.diagonal) ** 2
    upper, lower = upper[keep], lower[keep]
    points = as_points(shapely.get_coordinates(shapely.centroid(shared[keep])))
    rise = heights_at(mesh, points, upper) - heights_at(mesh, points, lower)
    return upper[rise > 0], lower[rise > 0]


def _is_level(mesh: NavMesh) -> Bools:
    corners = vertices(mesh)[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(np.linalg.norm(normals[:, :2], axis=1) <= _LEVEL * np.abs(normals[:, 2]))


def _level_stretches(mesh: NavMesh) -> Ints:
    """A label for each triangle. Level triangles that share an edge have the same one."""
    is_level = _is_level(mesh)
    edges = np.flatnonzero(
        (mesh.twins != WALL) & np.repeat(is_level, 3) & is_level[mesh.twins // 3]
    )
    return components(len(mesh), edges // 3, mesh.twins[edges] // 3)


def _without_strays(mesh: NavMesh, storeys: Ints, covered: Ints) -> Ints:
    """Raises each piece of floor to the storey of a larger one beside it, unless it is `covered`.

    So the part of a bridge that lies over a pillar, and thus over no floor, goes with the bridge.
    """
    edges = np.flatnonzero(mesh.twins != WALL)
    one, other = edges // 3, mesh.twins[edges] // 3
    same = storeys[one] == storeys[other]
    pieces = components(len(mesh), one[same], other[same])
    areas = np.bincount(pieces, mesh.areas)
    is_stray = (areas[pieces[one]] < areas[pieces[other]]) & ~np.isin(pieces[one], pieces[covered])
    raised = np.full(len(areas), OUT_OF_PLAY)
    np.maximum.at(raised, pieces[one[is_stray]], storeys[other[is_stray]])
    return np.asarray(np.maximum(storeys, raised[pieces]))
