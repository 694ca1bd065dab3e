"""What a level already has, seen from above: floor, obstacles, doors and typed areas."""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, as_xy
from gamespace.checks.measures.terms import bases, spot
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.schema import WALL
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import find_passages


def floor_plan(case: Case, height: float) -> Any:
    """The floor at about a height, up to the real walls, as a shapely area."""
    return case.cached(_floor_plan, float(height) if case.map.level.has_storeys else 0.0)


def _floor_plan(case: Case, height: float) -> Any:
    level, mesh, kinds = case.map.level, case.map.mesh, case.map.file.all_surfaces
    if not level.has_storeys:
        return shapely.union_all(
            [one for name, one in level.shapes.items() if kinds[name].walkable]
        )
    # The triangles within a third of a storey, grown by what the navmesh keeps from the walls.
    rises, reach = mesh.heights[mesh.triangles] - height, case.profile.storey_height / 3
    is_level = mesh.walkable & mesh.in_play & (rises.min(1) < reach) & (rises.max(1) > -reach)
    plan = shapely.union_all(shapely.polygons(as_xy(mesh.points[mesh.triangles[is_level]])))
    # A bake cuts a cell off each corner of a room. Shrinking and growing makes it sharp again.
    bevel = 2 * case.map.resolution
    plan |= plan.buffer(-bevel, join_style="mitre").buffer(bevel, join_style="mitre", mitre_limit=2)
    return plan.buffer(case.map.placement.inset, join_style="mitre")


def obstacles(case: Case) -> dict[str, Any]:
    """The shapely area of each surface that cannot be walked on."""
    kinds, shapes = case.map.file.all_surfaces, case.map.level.shapes
    return {name: shape for name, shape in shapes.items() if not kinds[name].walkable}


def obstacle_at(case: Case, shape: Any) -> str:
    """The surface that blocks most of a shape, such as "water". In a 3D level it is wall."""
    if case.map.level.has_storeys:
        return WALL
    areas = {name: (one & shape).area for name, one in obstacles(case).items()}
    return max([WALL, *areas], key=lambda name: areas.get(name, 0))


def clusters(case: Case, shape: Any) -> list[Any]:
    """A shapely area in groups of parts that are within a pixel or two of each other."""
    whole = shapely.union_all([part for part in shapely.get_parts(shape) if part.area])
    groups = shapely.get_parts(whole.buffer(case.map.resolution))
    return [whole & group for group in groups if group.area]


def doors(case: Case, widest: float) -> Floats:
    """The passages from wall to wall that are at most so wide, each as two positions."""
    found = case.map.cache.call(find_passages, case.profile.anybody.bare, widest)
    found = found[found.is_clear]
    return found.lines


def homes(case: Case) -> dict[str, Any]:
    """Each team's first base, as a shapely point."""
    return {team: shapely.Point(spot(case, bases(case, team)[0])[:2]) for team in case.teams}


def typed_areas(case: Case) -> list[Tables]:
    """The entries of the map file's own [[areas]]. A variant cannot change them, so it has none."""
    return [] if case.map.variant_name else case.map.document.own_tables.get("areas", [])


def corners_of(case: Case, entry: Tables) -> Floats:
    """A typed area's corners, as positions."""
    corners = np.array(entry["polygon"], dtype=np.float64)
    if corners.shape[1] == case.map.dimensions:
        return case.map.to_positions(corners)
    return np.column_stack([corners[:, :2], np.zeros(len(corners))])


def shape_of(case: Case, entry: Tables) -> Any:
    """A typed area as a shapely area."""
    return shapely.Polygon(corners_of(case, entry)[:, :2]).buffer(0)


def areas_making(case: Case, shape: Any, *, walkable: bool) -> list[int]:
    """The indices of the typed areas that make all of some floor or wall, if any do.

    An area of wall counts if the shape covers what it adds to the level's own walls. An area of
    floor counts if a tenth of it is in the shape, since it may also lie on what was floor before.
    Together they must cover 95%.
    """
    kinds, grown = case.map.file.all_surfaces, shape.buffer(case.map.resolution)
    alike = {
        index: shape_of(case, entry)
        for index, entry in enumerate(typed_areas(case))
        if kinds[entry["surface"]].walkable == walkable
    }
    walls = shapely.union_all(case.map.level.own_obstacles)
    own = {
        index: one
        for index, one in alike.items()
        if ((one & shape).area > 0.1 * one.area if walkable else grown.covers(one - walls))
    }
    uncovered = shape - shapely.union_all([*own.values()])
    return [*own] if own and uncovered.area < 0.05 * shape.area else []
