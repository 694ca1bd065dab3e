"""The boxes that are added to a 3D level, or cut out of it, to try a change to its walls.

A navmesh has no geometry to change, so for one these functions return None.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from gamespace.mapfile.block import Block, Corner
from gamespace.model.case import Case

HEADROOM = 1.25  # an opening or a piece of cover is this many times as high as the tallest agent


def solid(case: Case, shape: Any, height: float, tall: float) -> Block | None:
    """A box that is `tall` map units high, and stands on the floor at a height."""
    level = case.map.level
    if level.solids is None:
        return None
    return Block(_box(shape), height - level.height_tolerance, height + tall)


def opening(case: Case, wall: Any, within: Any, plan: Any, height: float) -> Block | None:
    """The cut that takes out a piece of `wall`. The shapes are shapely areas, seen from above.

    A bake knows a wall's faces only roughly, so the cut goes a quarter of a cell farther, but stays
    `within` the shape that was asked for. Its jambs are the sides that `plan`, the floor, does not
    cover. It has none if it is not `is_obstructed`.
    """
    if case.map.level.solids is None:
        return None
    cell = case.map.resolution
    tallest = max(one.height or 0 for one in case.map.file.profiles.values())
    grown = wall.buffer(cell / 4, join_style="mitre")
    is_all_wall = wall.area > 0.99 * within.area  # so the shape's own edges are the rough faces
    outline = _box(grown if is_all_wall else grown & within)
    low = height + cell / 20
    cut = Block(outline, low, low + HEADROOM * tallest, is_cut=True)
    sides = shapely.get_parts(shapely.LinearRing(outline) - plan)
    jambs = tuple(edge for side in sides for edge in pairwise(side.coords))
    return replace(cut, jambs=jambs) if is_obstructed(case, cut) else cut


def is_obstructed(case: Case, cut: Block) -> bool:
    """Whether anything stands in a player's way within a cut. Over a pit, nothing does."""
    solids = case.map.level.solids
    assert solids is not None
    bottoms, tops = solids[..., 2].min(axis=1), solids[..., 2].max(axis=1)
    head = cut.low + (cut.high - cut.low) / HEADROOM
    is_in_the_way = (tops > cut.low + case.map.resolution) & (bottoms < head)
    faces = shapely.convex_hull(shapely.multipoints(solids[is_in_the_way, :, :2]))
    return bool(np.any(shapely.intersects(shapely.Polygon(cut.outline), faces)))


def _box(shape: Any) -> tuple[Corner, ...]:
    """The corners of the smallest rectangle round a shape, anticlockwise."""
    ring = shapely.oriented_envelope(shape).exterior
    return tuple((ring if ring.is_ccw else ring.reverse()).coords[:-1])
