"""A 2D scene, seen from above: its bodies are walls, and the room between them is floor."""

from functools import partial
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.errors import MapError, Problem
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, WALL, Bounds, MapFile
from gamespace.sources.flat import FlatSource, Outlines
from gamespace.sources.godot import GodotTable
from gamespace.sources.godot.collision import Collision
from gamespace.sources.godot.export.contents import Body, Shape
from gamespace.sources.source import ARC_STEPS

MOST_CORNERS = 3_000_000

# In pixels: half the thickness of a segment, and half the widest crack that is only rounding.
_HAIR = 0.01
# A level that nothing encloses goes on past its outermost body or node by this share of its size.
_OPEN_MARGIN = 0.1


class FlatCollisionSource(FlatSource):
    """A flat level whose outlines are those of a scene's bodies, areas and tiles."""

    def __init__(
        self, document: Document, table: GodotTable, collision: Collision, notes: list[str]
    ) -> None:
        chosen = collision.with_surfaces(document.path, table)
        if sum(len(body.shape.points) * len(body.transforms) for body, _ in chosen) > MOST_CORNERS:
            problem = f"has collision shapes past the limit of {MOST_CORNERS:,} corners"
            raise MapError(document.path, table.problem(problem))
        # An area counts only if `names` gives it a surface. Tiles show how far the level goes.
        chosen = [(body, at) for body, at in chosen if body.is_solid or at or _is_ground(body)]
        areas = {body: _placed(body) for body, _ in chosen if body.shape.kind != "boundary"}
        self._frame_for = partial(_frame, chosen, areas)
        frame = self._frame_for(document.file)
        if not frame.area > 0:
            raise MapError(document.path, table.problem("has no collision shape with any extent"))
        left, top, right, bottom = frame.bounds
        bounds = Bounds(left=left, top=top, right=right, bottom=bottom)

        def area_of(surface: int, is_solid: bool) -> Any:
            bodies = [one for one, at in chosen if (at, one.is_solid) == (surface, is_solid)]
            parts = [areas[one] if one in areas else _half_planes(one, frame) for one in bodies]
            return frame & _merged(np.concatenate([np.empty(0, object), *parts]))

        # Each is painted over those before it, so that no area makes a hole in a wall.
        named = list(enumerate(table.surface_names))[1:]
        coats = [(name, area_of(at, False)) for at, name in named]
        coats += [(name, area_of(at, True)) for at, name in named] + [(WALL, area_of(0, True))]
        outlines = Outlines({FLOOR: frame}, bounds, table.cell_size or 1.0, tuple(notes), coats)
        super().__init__(document, outlines)
        self._table = table

    def suits(self, edited: Document) -> bool:
        """A node that has moved may change how far the level reaches."""
        return super().suits(edited) and self._frame_for(edited.file).bounds == self.frame.bounds

    @property
    def why_empty(self) -> Problem:
        return self._table.problem("has no floor: its collision shapes cover all of it")

    def describe_off_floor(self, position: Floats) -> str:
        is_within = self.frame.intersects(shapely.Point(position[:2]))
        return "is inside a collision shape" if is_within else "is outside the level"


def _is_ground(body: Body) -> bool:
    """Whether a body is the ground that a layer of tiles covers, and no collision shape."""
    return body.names[:1] == ["TileMapLayer"] and not body.is_solid


def _frame(chosen: list[tuple[Body, int]], areas: dict[Body, Any], file: MapFile) -> Any:
    """The rectangle that holds the level: its solids, its tiles and its nodes.

    Without tiles nothing shows where the ground ends. If a node then lies outside the walls, there
    is room for the widest agent to walk round them.
    """
    points = np.reshape([point for point in file.points.values() if len(point) == 2], (-1, 2))
    width = 2 * max(agent.radius for agent in file.profiles.values())
    parts = [area for body, area in areas.items() if body.is_solid or _is_ground(body)]
    corners = [points, *map(shapely.get_coordinates, parts)]
    planes = [body for body, _ in chosen if body.shape.kind == "boundary" and body.is_solid]
    corners += [body.placed(body.shape.points[:1])[:, 0] for body in planes]
    if not len(every := np.concatenate(corners)):
        return shapely.Polygon()
    low, high = every.min(axis=0), every.max(axis=0)
    if not any(map(_is_ground, areas)):
        margin = _OPEN_MARGIN * (high - low).max() + width
        wider = shapely.box(*low - margin, *high + margin)
        rooms = shapely.get_parts(wider - _merged(np.concatenate([np.empty(0, object), *parts])))
        outside = rooms[shapely.intersects(rooms, wider.exterior)]
        if len(rooms) == 1 or shapely.intersects(outside, shapely.multipoints(points)).any():
            return wider
    return shapely.box(*low, *high)


def _outline(shape: Shape) -> Any:
    """A shape as a shapely area, in its own space."""
    if shape.kind == "segments":
        segments: Any = shapely.multilinestrings(shape.points.reshape(-1, 2, 2))
        if shape.radius:
            return segments.convex_hull.buffer(shape.radius, quad_segs=ARC_STEPS)
        return segments.buffer(_HAIR, cap_style="square")
    if len(shape.points) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(shape.points)).buffer(0)


def _placed(body: Body) -> Any:
    """A body's area at each of its places."""
    outline = _outline(body.shape)
    corners = body.placed(shapely.get_coordinates(outline)).reshape(-1, 2)
    return shapely.set_coordinates(np.full(len(body.transforms), outline, object), corners)


def _half_planes(body: Body, frame: Any) -> Any:
    """The solid side of a world boundary at each of its places, out to beyond a frame."""
    spot, normal = body.shape.points
    along, sides = np.array([-normal[1], normal[0]]), []
    for start, ahead, behind in body.placed(np.array([spot, spot + along, spot - normal])):
        reach = 2 * (frame.length + frame.distance(shapely.Point(start)))
        u, v = (reach * (end - start) / (np.hypot(*end - start) or 1) for end in (ahead, behind))
        sides.append(shapely.Polygon([start - u, start + u, start + u + v, start - u + v]))
    return np.array(sides, object)


def _merged(areas: Any) -> Any:
    """The union of some areas, without the cracks that rounding leaves between neighbours."""
    grown = shapely.union_all(shapely.buffer(areas, _HAIR, join_style="mitre"))
    return grown.buffer(-_HAIR, join_style="mitre").simplify(_HAIR / 10)
