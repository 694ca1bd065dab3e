"""Tells a level's main floor from its roofs, where no node says which is played on."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, as_xy
from gamespace.navmesh.mesh.locating import locate_vertically
from gamespace.navmesh.mesh.navmesh import NavMesh

_LEAST_FLOOR = 0.05  # of a roof's area: a smaller island below it is a ditch or a shaft
_SPREAD = 1 / 4  # of a roof's span, so half each way: floor under less is a cellar or a tunnel


def main_floor(mesh: NavMesh, headroom: float) -> Bools:
    """The triangles of the largest island that is no roof, and of any other half as large."""
    areas = np.bincount(mesh.islands, mesh.areas)
    covers = np.zeros(len(areas), np.bool_) if mesh.is_level else _covering(mesh, headroom)
    main: list[int] = []
    for island in np.argsort(-areas, kind="stable").tolist():
        if main and areas[island] < areas[main[0]] / 2:
            break
        if not covers[island] and (mesh.is_level or not _overlooks(mesh, island, headroom)):
            main.append(island)
    return np.isin(mesh.islands, main or areas.argmax())


def _covering(mesh: NavMesh, headroom: float) -> Bools:
    """The islands that mostly lie over the floor of others."""
    middles = mesh.points[mesh.triangles].mean(axis=1)
    below = locate_vertically(
        mesh, middles, mesh.heights[mesh.triangles].mean(axis=1) - headroom, np.inf, 0
    )
    covers = below.found & (mesh.islands[below.triangles] != mesh.islands)
    return np.bincount(mesh.islands, mesh.areas * np.where(covers, 1, -1)) > 0


def _overlooks(mesh: NavMesh, island: int, headroom: float) -> bool:
    """Whether a lower floor spreads under, through or round an island.

    A roof with wide eaves or over narrow corridors covers little floor, and thick walls none.
    """
    own, heights = mesh.islands == island, mesh.heights[mesh.triangles]
    is_lower = heights.mean(axis=1) <= heights[own].min() - headroom
    areas, lower = (np.bincount(mesh.islands, mesh.areas * part) for part in (1, is_lower))
    span = _span(mesh, own)
    return any(
        (span & _span(mesh, mesh.islands == other)).area > _SPREAD * span.area
        for other in np.flatnonzero((lower > areas / 2) & (areas > _LEAST_FLOOR * areas[island]))
    )


def _span(mesh: NavMesh, inside: Bools) -> Any:
    """The convex hull of some triangles, seen from above."""
    return shapely.MultiPoint(as_xy(mesh.points[np.unique(mesh.triangles[inside])])).convex_hull
