"""A flat map: surfaces as polygons, painted over with areas and eroded into a navmesh."""

from copy import copy
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.mapfile.messages import source_problem
from gamespace.mapfile.schema import MapFile, Movement
from gamespace.navmesh import NavMesh
from gamespace.navmesh.mesh import triangulate
from gamespace.navmesh.sight import FlatSight
from gamespace.phrases import coordinates
from gamespace.progress import announce
from gamespace.sources.image import Drawing
from gamespace.sources.level import ARC_STEPS, Floor


class Plan:
    """The Level of a flat source."""

    dimensions = 2
    height_tolerance = 0.0

    def __init__(self, file: MapFile, drawing: Drawing) -> None:
        self.notes = list(drawing.notes)
        self.resolution = drawing.pixel
        self.bounds = bounds = drawing.bounds
        self.y_points_down = bounds.bottom > bounds.top
        self.shapes = dict(drawing.shapes)
        self._surfaces = file.all_surfaces
        why = (
            "no pixel is nearest to a walkable colour of source.colors, or [[areas]] cover all"
            if file.source.colors
            else "light pixels are floor, unless source.colors says otherwise"
        )
        self.why_empty = source_problem("image", file.source.image, f"has no floor; {why}")
        self._frame = frame = shapely.box(bounds.left, bounds.top, bounds.right, bounds.bottom)
        # Overlays snap to this grid, so that outlines which should coincide do. They break down
        # unless it is several times coarser than the coordinates' last digit.
        size = max(frame.length, 0.04 * float(np.abs(frame.bounds).max()))
        self._grid = 2.0 ** np.floor(np.log2(size * 1e-13))
        for area in file.areas:
            painted = frame.intersection(shapely.Polygon([point[:2] for point in area.polygon]))
            self._paint(_areas_of(painted), area.surface)

    def _paint(self, area: Any, surface: str) -> None:
        self.shapes.setdefault(surface, shapely.MultiPolygon())
        for name, shape in self.shapes.items():
            overlay = shapely.union if name == surface else shapely.difference
            self.shapes[name] = _areas_of(overlay(shape, area, grid_size=self._grid))

    def floor(self, agent: Movement) -> Floor:
        announce("Building the navmesh")
        # An agent exactly as wide as a door fits through it.
        radius = agent.radius * (1 - 1e-6)
        shapes = {
            name: shape
            for name, shape in self.shapes.items()
            if self._surfaces[name].walkable and not shape.is_empty
        }
        ground = self._merged(list(shapes.values()))
        gates = {
            name: shape for name, shape in shapes.items() if self._surfaces[name].teams is not None
        }
        if radius:
            ground = ground.buffer(-radius, quad_segs=ARC_STEPS)
            gates = {
                name: shape.buffer(radius, quad_segs=ARC_STEPS) for name, shape in gates.items()
            }
        paced = {name: shape for name, shape in shapes.items() if self._surfaces[name].speed != 1}
        points, triangles, (on_ground, *within) = self._triangles(
            [ground, *gates.values(), *paced.values()]
        )
        speeds = np.ones(len(triangles))
        for name, inside in zip(paced, within[len(gates) :], strict=True):
            speeds[inside] = self._surfaces[name].speed
        mesh = NavMesh(
            points, np.zeros(len(points)), triangles[on_ground], speeds=speeds[on_ground]
        )
        shut = {name: inside[on_ground] for name, inside in zip(gates, within, strict=False)}
        return Floor(mesh, shut, agent.radius)

    def sight(self) -> FlatSight:
        """Walls hide what is behind them. Cover, which is walkable, also hides who is in it."""
        clear, cover = [], []
        for name, shape in self.shapes.items():
            surface = self._surfaces[name]
            if surface.walkable and surface.blocks_sight:
                cover.append(shape)
            elif surface.walkable or surface.blocks_sight is False:
                clear.append(shape)
        layers = [self._merged(shapes) for shapes in (clear, cover)]
        points, triangles, (is_clear, is_cover) = self._triangles(layers)
        keep = is_clear | is_cover
        mesh = NavMesh(points, np.zeros(len(points)), triangles[keep])
        return FlatSight(mesh.apart(is_cover[keep].astype(np.int64)))

    def shapes_on(self, mesh: NavMesh, triangles: Bools) -> dict[str, Any]:
        return self.shapes

    def mosaic(self) -> tuple[NavMesh, Ints, list[str]]:
        """Triangles over the whole image, walls too, each with its surface's place in the names."""
        names = [name for name, shape in self.shapes.items() if not shape.is_empty]
        points, triangles, within = self._triangles([self.shapes[name] for name in names])
        keep = np.any(within, axis=0)
        mesh = NavMesh(points, np.zeros(len(points)), triangles[keep])
        return mesh, np.argmax(within, axis=0)[keep], names

    def _triangles(self, layers: list[Any]) -> tuple[Points, Ints, list[Bools]]:
        """Triangles that cross no layer's outline, and which of them lie in each layer."""
        outlines = np.concatenate([shapely.get_rings(shapely.get_parts(one)) for one in layers])
        if sum(not layer.is_empty for layer in layers) > 1:
            outlines = shapely.get_parts(shapely.union_all(outlines, grid_size=self._grid))
        points, triangles = triangulate(outlines)
        middles = points[triangles].mean(axis=1)
        # A prepared shape builds its index when first asked, so two threads must not share one.
        layers = [copy(layer) for layer in layers]
        shapely.prepare(layers)
        within = [shapely.intersects_xy(layer, middles.real, middles.imag) for layer in layers]
        return points, triangles, [np.asarray(inside) for inside in within]

    def _merged(self, shapes: list[Any]) -> Any:
        if len(shapes) == 1:
            return shapes[0]
        # Where a border between surfaces met a straight wall, it leaves a vertex to no purpose.
        return _areas_of(shapely.union_all(shapes).simplify(0))

    def describe_off_floor(self, row: Floats) -> str:
        if self._frame.intersects(shapely.Point(row[:2])):
            return "is inside a wall"
        left, low, right, high = self._frame.bounds
        span = f"{coordinates((left, low))} to {coordinates((right, high))}"
        return f"is outside the image, which spans {span}"

    def pixels_in(self, area: Any) -> list[tuple[int, int]]:
        step = self.resolution * np.array([1, 1 if self.y_points_down else -1])
        step[0] *= np.sign(self.bounds.right - self.bounds.left)
        origin = np.array([self.bounds.left, self.bounds.top])
        first, last = np.sort((np.reshape(area.bounds, (2, 2)) - origin) / step, axis=0)
        spans = (np.arange(int(a), int(np.ceil(b))) for a, b in zip(first, last, strict=True))
        pixels = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1).reshape(-1, 2)
        inside = shapely.contains_xy(area, origin + (pixels + 0.5) * step)
        return [(column, row) for column, row in pixels[inside].tolist()]

    def to_positions(self, points: Floats) -> Floats:
        return np.column_stack([points, np.zeros(len(points))])

    def to_coordinates(self, rows: Floats) -> Floats:
        return rows[:, :2]


def _areas_of(shape: Any) -> Any:
    """A shape without the lines and points that an overlay leaves where outlines touch."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))
