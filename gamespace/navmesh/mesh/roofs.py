"""Tells a level's main floor from its roofs and the void below it, where no node says."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_xy
from gamespace.navmesh.mesh.locating import locate_vertically
from gamespace.navmesh.mesh.navmesh import NavMesh

_LEAST_FLOOR = 0.05  # of a roof's area: a smaller island below it is a ditch or a shaft
_SPREAD = 1 / 4  # of a roof's hull, so half each way: floor under less is a cellar or a tunnel
_LID = 0.7  # of an island's area: floor over it that is as large is its roof
_LEAST_HANGING = 0.02  # of the area of the void's bottom: less floor over it is scenery


def main_floor(mesh: NavMesh, headroom: float) -> Bools:
    """The triangles of the largest island that is no roof or void, and of any half as large."""
    areas = np.bincount(mesh.islands, mesh.areas)
    covers = is_void = np.zeros(len(areas), np.bool_)
    if not mesh.is_level:
        under, falls = _islands_below(mesh, headroom)
        is_void = _voids(mesh, under, falls, headroom)
        # The level hangs over the void, and is no roof for that. The lid of the sky is one.
        is_roof = (under >= 0) & ~(is_void[under] & (areas[mesh.islands] < _LID * areas[under]))
        covers = is_void | (np.bincount(mesh.islands, mesh.areas * np.where(is_roof, 1, -1)) > 0)
    main: list[int] = []
    for island in np.argsort(-areas, kind="stable").tolist():
        if main and areas[island] < areas[main[0]] / 2:
            break
        if not covers[island] and (
            mesh.is_level or not _overlooks(mesh, island, headroom, is_void)
        ):
            main.append(island)
    return np.isin(mesh.islands, main or areas.argmax())


def _islands_below(mesh: NavMesh, headroom: float) -> tuple[Ints, Floats]:
    """For each triangle, the other island that it lies over or else -1, and how far down."""
    middles, heights = (some[mesh.triangles].mean(axis=1) for some in (mesh.points, mesh.heights))
    below = locate_vertically(mesh, middles, heights - headroom, np.inf, 0)
    islands = mesh.islands[below.triangles]
    return np.where(below.found & (islands != mesh.islands), islands, -1), heights - below.heights


def _voids(mesh: NavMesh, under: Ints, falls: Floats, headroom: float) -> Bools:
    """The islands that are the bottom of a void: plain, with the level hanging high over them.

    A true ground floor has more corners than what is over it, since that stands on it.
    """
    areas = np.bincount(mesh.islands, mesh.areas)
    corners = np.bincount(mesh.islands[mesh.walls // 3], minlength=len(areas))
    hangs = (under >= 0) & (falls > 2 * headroom) & (areas[mesh.islands] < _LID * areas[under])
    is_void = np.zeros(len(areas), np.bool_)
    hanging = np.bincount(under[hangs], mesh.areas[hangs], len(areas))
    for island in np.flatnonzero(hanging > _LEAST_HANGING * areas):
        over = hangs & (under == island)
        is_deep = np.average(falls[over], weights=mesh.areas[over]) > 5 * headroom
        is_flat = np.ptp(mesh.heights[mesh.triangles[mesh.islands == island]]) < headroom
        least = corners[island] * (0.5 if is_deep else 2)
        is_void[island] = is_flat and corners[np.unique(mesh.islands[over])].sum() >= least
    return is_void


def _overlooks(mesh: NavMesh, island: int, headroom: float, is_void: Bools) -> bool:
    """Whether a lower floor spreads under, through or round an island.

    A roof with wide eaves or over narrow corridors covers little floor, and thick walls none.
    """
    own, heights = mesh.islands == island, mesh.heights[mesh.triangles]
    is_lower = heights.mean(axis=1) <= heights[own].min() - headroom
    is_lower &= ~is_void[mesh.islands]
    areas, lower = (np.bincount(mesh.islands, mesh.areas * part) for part in (1, is_lower))
    hull = _hull(mesh, own)
    return any(
        (hull & _hull(mesh, mesh.islands == other)).area > _SPREAD * hull.area
        for other in np.flatnonzero((lower > areas / 2) & (areas > _LEAST_FLOOR * areas[island]))
    )


def _hull(mesh: NavMesh, inside: Bools) -> Any:
    """The convex hull of some triangles, seen from above."""
    return shapely.MultiPoint(as_xy(mesh.points[np.unique(mesh.triangles[inside])])).convex_hull
