"""Steps that build or take away wall. Shapes are shapely areas, seen from above.

They are written as [[areas]]. In a 3D level an area can neither take a wall out nor hide anything,
so such a step carries a block that is tried in the level's geometry, for the designer to build.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from shapely.affinity import translate

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.measures.terms import typed_digits
from gamespace.mapfile.edit import APPEND, Edit, Tables
from gamespace.mapfile.schema import FLOOR, WALL
from gamespace.model.case import Case
from gamespace.phrases import coordinates
from gamespace.repair import blocks
from gamespace.repair.step import Proposal, Step, as_typed, figure, heading
from gamespace.repair.survey import (
    areas_making,
    clusters,
    corners_of,
    floor_plan,
    obstacles,
    typed_areas,
)
from gamespace.sources.image import ImageTable

_THICKNESS = 0.012  # of a new wall, as a share of the floor's diagonal


def build(case: Case, shape: Any, height: float, purpose: str, surface: str = WALL) -> Proposal:
    """Puts wall on a shape. `purpose` ends the sentence, as in "to narrow red's exit"."""
    verb = "build a wall" if surface == WALL else f"lay {surface}"
    parts = _parts(case, _joined(case, shape, surface))
    return [_painting(case, part, height, surface, verb, purpose) for part in parts]


def build_cover(case: Case, shape: Any, height: float, tall: float, purpose: str) -> Proposal:
    """Puts wall on a shape to hide what is behind it. In a 3D level it is `tall`."""
    if case.map.level.areas_make_floor:
        return build(case, shape, height, purpose)
    block = blocks.solid(case, shape, height, tall)
    steps = build(case, shape, height, f"{figure(tall)} high, {purpose}")
    return [replace(step, is_writable=False, block=block) for step in steps]


def clear(case: Case, shape: Any, height: float, purpose: str) -> Proposal:
    """Turns the wall in a shape into floor."""
    level, plan = case.map.level, floor_plan(case, height)
    if level.areas_make_floor:
        wall = shape & shapely.union_all([*obstacles(case).values()])
        parts = _parts(case, _joined(case, wall, FLOOR))
        return [_painting(case, part, height, FLOOR, "take out a wall", purpose) for part in parts]
    steps = []
    for part in _parts(case, shape - plan, thinnest=case.map.resolution / 2):
        block = blocks.opening(case, part, shape, plan, height)
        if block is None:
            verb, clause = "take out a wall", purpose
        elif blocks.is_obstructed(case, block):
            verb, clause = "take out a wall", f"{figure(block.high - block.low)} high, {purpose}"
        else:  # nothing stands there, as over a pit
            verb, clause = "lay floor", purpose
        step = _painting(case, part, height, FLOOR, verb, clause)
        steps.append(replace(step, is_writable=False, block=block))
    return steps


def move(case: Case, shape: Any, shift: Floats, height: float, purpose: str) -> Proposal:
    """Shifts a wall: by rewriting the typed areas that make it, or else by building it anew."""
    if not (typed := areas_making(case, shape, walkable=False)):
        moved = translate(shape, *shift)
        old, new = shape - moved, moved - shape
        return clear(case, old, height, f"to move it {purpose}") + build(case, new, height, purpose)
    steps = []
    for index in typed:
        entry = typed_areas(case)[index]
        corners = case.map.to_coordinates(corners_of(case, entry) + np.append(shift, 0))
        polygon = [as_typed(corner, typed_digits(case) + 3) for corner in corners]
        step = rewrite_area(case, index, entry | {"polygon": polygon}, purpose)
        words = f"move {_named(case, index)}, {heading(case, shift)}, {purpose}"
        steps.append(replace(step, edit=replace(step.edit, words=words)))
    return steps


def rewrite_area(case: Case, index: int, entry: Tables | None, purpose: str) -> Step:
    """Replaces an entry of the map file's [[areas]], deletes it, or with APPEND adds one."""
    old = None if index == APPEND else typed_areas(case)[index]
    shown = entry or typed_areas(case)[index]
    if old is None:
        words = f"add the {_described(case, shown)}"
    elif entry is None:
        words = f"delete {_named(case, index)}"
    else:
        words = f"make area {index + 1} a {_described(case, entry)}"
    edit = Edit(("areas", index), entry, old, words=f"{words}, {purpose}")
    before, after = (corners_of(case, one) for one in (old or shown, shown))
    return _step(edit, np.r_[before, before[:1]], np.r_[after, after[:1]])


def widen(case: Case, passage: Floats, by: float, purpose: str, share: float = 0.5) -> Proposal:
    """Cuts back the walls at a passage's two positions. `share` of the cut is at the first."""
    width = float(np.linalg.norm(passage[1, :2] - passage[0, :2]))
    along = (passage[1, :2] - passage[0, :2]) / width
    ends = passage[:, :2] + np.outer([-by * share, by * (1 - share)], along)
    # Deep enough for a thick wall; only wall is cut.
    shape = strip(ends, 2 * max(width + by, 2 * thickness(case)))
    return clear(case, shape, passage[:, 2].mean(), purpose)


def narrow(case: Case, passage: Floats, by: float, purpose: str) -> Proposal:
    """Lengthens the wall at one end of a passage."""
    way = passage[1, :2] - passage[0, :2]
    # It starts just inside the wall, so as to leave no crack.
    ends = passage[0, :2] + np.outer([-0.01, by / np.linalg.norm(way)], way)
    return build(case, strip(ends, thickness(case)), passage[:, 2].mean(), purpose)


def strip(ends: Floats, width: float) -> Any:
    """The rectangle of some width that runs from one point to another."""
    return shapely.LineString(ends[:, :2]).buffer(width / 2, cap_style="flat")


def thickness(case: Case) -> float:
    """How thick to build a wall, in the map's units."""
    return max(round(_THICKNESS * case.map.diagonal, typed_digits(case)), case.map.resolution)


def _joined(case: Case, shape: Any, surface: str) -> Any:
    """A shape to paint, with its close parts joined across ground that has the `surface` already.

    Otherwise the pixels along a slanted wall would each be an edit.
    """
    level = case.map.level
    if not level.areas_make_floor or level.tiling or surface not in level.shapes:
        return shape
    close = (one for one in clusters(case, shape) if shapely.get_num_geometries(one) > 1)
    fillers = [one.convex_hull & level.shapes[surface] for one in close]
    parts = shapely.get_parts(shapely.union_all([shape, *fillers]))
    return shapely.union_all(parts[shapely.area(shapely.intersection(parts, shape)) > 0])


def _parts(case: Case, shape: Any, thinnest: float = 0) -> list[Any]:
    """A shape as polygons without holes or slivers. On a tiled map they are whole tiles."""
    if case.map.level.tiling and shape.area:
        shape = case.map.level.tiling.whole_tiles(shape)
    least = case.map.resolution / 10
    parts = [part.simplify(least / 10) for part in shapely.get_parts(shape) if part.area]
    return [
        piece
        for part in parts
        if part.area > max(least, thinnest) * part.length / 2
        for piece in _without_holes(part)
    ]


def _without_holes(polygon: Any) -> list[Any]:
    """An area has only an outline, so a polygon is cut in two through each hole."""
    if not polygon.interiors:
        return [polygon]
    left, low, right, high = polygon.bounds
    x = shapely.Polygon(polygon.interiors[0]).representative_point().x
    halves = shapely.intersection(polygon, shapely.box([left, x], low, [x, right], high))
    return [one for part in shapely.get_parts(halves) if part.area for one in _without_holes(part)]


def _painting(case: Case, shape: Any, height: float, surface: str, verb: str, purpose: str) -> Step:
    """The step that appends a polygon to [[areas]]."""
    outline = _outline(shape, height)
    # Finer than a designer would type, since rounding could leave a sliver beside a slanted wall.
    polygon = [
        as_typed(one, typed_digits(case) + 3) for one in case.map.to_coordinates(outline[:-1])
    ]
    words = f"{verb} of {_measures(case, shape, height)}, {purpose}"
    entry: Tables = {"polygon": polygon, "surface": surface}
    if not isinstance(case.map.file.source, ImageTable):  # the game is built from the level's file
        entry["trial"] = True
    edit = Edit(("areas", APPEND), entry, words=words)
    return _step(edit, outline, outline)


def _step(edit: Edit, before: Floats, after: Floats) -> Step:
    old = Line(before, is_fault=True, key="wall to change")
    return Step(edit, Drawing([old]), Drawing([Line(after, key="changed wall")]))


def _outline(shape: Any, height: float) -> Floats:
    ring = shapely.get_coordinates(shape.exterior)
    return np.column_stack([ring, np.full(len(ring), height)])


def _named(case: Case, index: int) -> str:
    """A typed area in words, such as "area 2, the wall of 4 by 2 units at [45, 28]"."""
    return f"area {index + 1}, the {_described(case, typed_areas(case)[index])}"


def _described(case: Case, entry: Tables) -> str:
    corners = corners_of(case, entry)
    measures = _measures(case, shapely.multipoints(corners[:, :2]), corners[:, 2].mean())
    return f"{entry['surface']} of {measures}"


def _measures(case: Case, shape: Any, height: float) -> str:
    """A shape's size and place, such as "4 by 2 units at [45, 28]"."""
    box = shapely.oriented_envelope(shape)
    sides = np.linalg.norm(np.diff(shapely.get_coordinates(box)[:3], axis=0), axis=1)
    middle = case.map.to_coordinates(np.array([[*box.centroid.coords[0], height]]))[0]
    at = coordinates(as_typed(middle, typed_digits(case)))
    return f"{figure(sides.max())} by {figure(sides.min())} units at {at}"
