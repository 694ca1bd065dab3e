"""Tells the floor that players can get to from scenery, such as a minimap's white margin."""

from dataclasses import replace

import numpy as np
import shapely

from gamespace.arrays import Bools, Ints, as_xy, components, reachable
from gamespace.cache import Cache
from gamespace.mapfile.schema import MapFile
from gamespace.model.leaps import LeapFinder
from gamespace.navmesh import NavMesh, Places, locate_vertically
from gamespace.sources.source import Floor, Source


def triangles_in_play(
    cache: Cache,
    file: MapFile,
    level: Source,
    bare: Floor,
    marked: Places,
    link_ends: Places,
    leaps: LeapFinder,
) -> Bools:
    """Marks the triangles of the bare floor that are in play.

    They are the islands that hold a `marked` node, and those that links, jumps and hops lead to.
    With no base or spawns, nobody plays yet, and all the floor counts.
    """
    if not (file.teams or file.spawns) or not (islands := bare.mesh.islands).any():
        return np.ones(len(bare.mesh), np.bool_)
    steps = bare.steps.ends.triangles[np.c_[bare.steps.tails, bare.steps.heads]]
    joins = islands[np.r_[link_ends.triangles.reshape(-1, 2), steps]]
    groups = components(islands.max() + 1, *joins.T)[islands]
    group_of_island = groups[np.unique(islands, return_index=True)[1]]
    tails, heads = group_of_island[leaps.between_islands()].T

    def with_leaps(reached: Bools) -> Bools:
        count = groups.max() + 1
        return reachable(count, tails, heads, groups[reached])[groups] if len(tails) else reached

    on_foot = with_leaps(np.isin(groups, groups[marked.every_side.places.triangles]))
    in_play = on_foot.copy()
    for agent in file.profiles.values():
        if agent.hop is None:
            continue
        # A wide agent hops from and to where it has room, so it clears a thinner wall.
        rounding = level.resolution if level.is_baked else 0
        rim = max(agent.radius - bare.inset - rounding, 0)
        reached, span = on_foot, agent.hop.distance * (1 + 1e-5) - 2 * rim
        for _ in range(agent.hop.uses):
            landings = cache.call(_within_a_hop, bare.mesh, reached, span)
            if not len(landings):
                break
            reached = with_leaps(reached | np.isin(groups, groups[landings]))
        in_play |= reached
    return in_play


def _within_a_hop(mesh: NavMesh, reached: Bools, span: float) -> Ints:
    """Triangles at the rim of the other floor that are within `span` of the `reached` floor."""
    ends = np.c_[mesh.tails[mesh.walls], mesh.heads[mesh.walls]]
    lines, heights = np.asarray(shapely.linestrings(as_xy(mesh.points[ends]))), mesh.heights[ends]
    own, rest = np.flatnonzero(reached[mesh.walls // 3]), np.flatnonzero(~reached[mesh.walls // 3])
    far, near = shapely.STRtree(lines[own]).query(lines[rest], "dwithin", max(span, 0))
    far, near = rest[far], own[near]
    low, high = heights.min(axis=1), heights.max(axis=1)
    rise = np.maximum(low[far] - high[near], low[near] - high[far]).clip(min=0)
    is_close = np.hypot(shapely.distance(lines[far], lines[near]), rise) <= span
    return np.unique(mesh.walls[far[is_close]] // 3)


def with_scenery(floor: Floor, bare: NavMesh, in_play: Bools, height_tolerance: float) -> Floor:
    """An agent's floor with its scenery marked. `in_play` marks triangles of the `bare` floor."""
    mesh = floor.mesh
    if mesh is not bare and len(mesh):
        points = mesh.points[mesh.triangles].mean(axis=1)
        heights = mesh.heights[mesh.triangles].mean(axis=1)
        under = locate_vertically(bare, points, heights, height_tolerance, height_tolerance)
        in_play = np.isin(mesh.islands, mesh.islands[under.found & in_play[under.triangles]])
    if in_play.all() or not in_play.any():
        return floor
    return replace(floor, mesh=mesh.with_in_play(in_play))
