"""Steps that build or take away wall, as [[areas]]. Shapes are shapely areas, seen from above."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.mapfile.edit import APPEND, Edit
from gamespace.mapfile.schema import FLOOR, WALL
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import find_passages
from gamespace.phrases import coordinates
from gamespace.repair.step import Proposal, Step, as_typed, decimals, figure

_THICKNESS = 0.012  # of a new wall, as a share of the floor's diagonal


def build(case: Case, shape: Any, height: float, purpose: str, surface: str = WALL) -> Proposal:
    """Puts wall on a shape. `purpose` ends the sentence, as in "to narrow red's exit"."""
    return [
        _painting(case, part, height, surface, "build", purpose) for part in _parts(case, shape)
    ]


def clear(case: Case, shape: Any, height: float, purpose: str) -> Proposal:
    """Turns the wall in a shape into floor. In a 3D level or a navmesh, no area can do that."""
    can_write = case.map.level.areas_make_floor
    walls = shape & surfaces(case, walkable=False) if can_write else shape
    return [
        replace(_painting(case, part, height, FLOOR, "take out", purpose), is_writable=can_write)
        for part in _parts(case, walls)
    ]


def delete_area(case: Case, index: int, purpose: str) -> Step:
    """Deletes an entry of the map file's [[areas]]."""
    entry = case.map.document.own_tables["areas"][index]
    shape = shapely.Polygon(entry["polygon"])
    words = f"delete area {index + 1}, the {entry['surface']} of {_measures(case, shape, 0)}"
    return _step(Edit(("areas", index), None, entry, words=f"{words}, {purpose}"), shape, 0.0)


def widen(case: Case, passage: Floats, by: float, purpose: str, share: float = 0.5) -> Proposal:
    """Cuts back the walls at a passage's two positions. `share` of the cut is at the first."""
    width = float(np.linalg.norm(passage[1, :2] - passage[0, :2]))
    along = (passage[1, :2] - passage[0, :2]) / width
    ends = passage[:, :2] + np.outer([-by * share, by * (1 - share)], along)
    if case.map.level.areas_make_floor:  # deep enough for a thick wall; only wall is cut
        shape = strip(ends, 2 * max(width + by, 2 * thickness(case)))
    else:
        shape = strip(ends, thickness(case)) - strip(passage, 2 * thickness(case))
    return clear(case, shape, passage[:, 2].mean(), purpose)


def narrow(case: Case, passage: Floats, by: float, purpose: str) -> Proposal:
    """Lengthens the wall at one end of a passage."""
    way = passage[1, :2] - passage[0, :2]
    ends = passage[0, :2] + np.outer([-0.01, by / np.linalg.norm(way)], way)
    return build(case, strip(ends, thickness(case)), passage[:, 2].mean(), purpose)


def doors(case: Case, widest: float) -> Floats:
    """The passages from wall to wall that are at most so wide, each as two positions."""
    found = case.map.cache.call(find_passages, case.profile.anybody.bare, widest)
    found = found[found.is_clear]
    return np.stack([found.starts.positions, found.ends.positions], axis=1)


def surfaces(case: Case, *, walkable: bool) -> Any:
    """All of a flat map that can, or cannot, be walked on."""
    kinds, shapes = case.map.file.all_surfaces, case.map.level.shapes
    return shapely.union_all([shapes[name] for name in shapes if kinds[name].walkable == walkable])


def strip(ends: Floats, width: float) -> Any:
    """The rectangle of some width that runs from one point to another."""
    return shapely.LineString(ends[:, :2]).buffer(width / 2, cap_style="flat")


def thickness(case: Case) -> float:
    """How thick to build a wall, in the map's units."""
    return max(round(_THICKNESS * case.map.diagonal, decimals(case)), case.map.resolution)


def _parts(case: Case, shape: Any) -> list[Any]:
    """A shape as polygons without holes or slivers. On a tiled map they are whole tiles."""
    if (tile := case.map.level.tile_size) and shape.area:
        first, last = np.reshape(shape.bounds, (2, 2)) / tile
        spans = (np.arange(np.floor(a), np.ceil(b)) for a, b in zip(first, last, strict=True))
        corners = np.stack(np.meshgrid(*spans), axis=-1).reshape(-1, 2)
        tiles = shapely.box(*(corners * tile).T, *((corners + 1) * tile).T)
        shares = shapely.area(shapely.intersection(tiles, shape)) / np.prod(tile)
        shape = shapely.union_all(tiles[shares >= min(0.4, 0.9 * shares.max())])
    least = case.map.resolution / 10
    parts = [part.simplify(least / 10) for part in shapely.get_parts(shape) if part.area]
    return [
        piece
        for part in parts
        if part.area > least * part.length / 2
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
    corners = case.map.to_coordinates(_outline(shape, height)[:-1])
    # Finer than a designer would type, since rounding could leave a sliver beside a slanted wall.
    polygon = [as_typed(corner, decimals(case) + 3) for corner in corners]
    words = f"{verb} a wall of {_measures(case, shape, height)}, {purpose}"
    edit = Edit(("areas", APPEND), {"polygon": polygon, "surface": surface}, words=words)
    return _step(edit, shape, height)


def _step(edit: Edit, shape: Any, height: float) -> Step:
    outline = _outline(shape, height)
    before = Line(outline, is_fault=True, key="wall to change")
    return Step(edit, Drawing([before]), Drawing([Line(outline, key="changed wall")]))


def _outline(shape: Any, height: float) -> Floats:
    ring = shapely.get_coordinates(shape.exterior)
    return np.column_stack([ring, np.full(len(ring), height)])


def _measures(case: Case, shape: Any, height: float) -> str:
    """A shape's size and place, such as "4 by 2 units at [45, 28]"."""
    box = shapely.oriented_envelope(shape)
    sides = np.linalg.norm(np.diff(shapely.get_coordinates(box)[:3], axis=0), axis=1)
    middle = case.map.to_coordinates(np.array([[*box.centroid.coords[0], height]]))[0]
    at = coordinates(as_typed(middle, decimals(case)))
    return f"{figure(sides.max())} by {figure(sides.min())} units at {at}"
