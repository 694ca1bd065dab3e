"""A flat map: surfaces as polygons, painted over with areas and eroded into a navmesh."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import Bounds, Movement
from gamespace.navmesh import NavMesh
from gamespace.navmesh.mesh import triangulate
from gamespace.navmesh.sight import FlatSight
from gamespace.progress import announce
from gamespace.sources.source import ARC_STEPS, Floor, Source


@dataclass(frozen=True)
class Outlines:
    """A flat level as it was read, in map units."""

    shapes: dict[str, Any]  # for each surface, a shapely area
    bounds: Bounds
    resolution: float  # the size of a pixel or tile
    notes: tuple[str, ...] = ()
    coats: Sequence[tuple[str, Any]] = ()  # surfaces and their areas, painted over it in order


class FlatSource(Source):
    """A level with one storey, whose surfaces are polygons. An agent's radius erodes them."""

    dimensions = 2
    areas_make_floor = True

    def __init__(self, document: Document, outlines: Outlines) -> None:
        super().__init__(document)
        file = document.file
        self.resolution, self._stretch = outlines.resolution, np.array([1, document.stretch])
        self.bounds = bounds = outlines.bounds
        self.x_points_left = bounds.left > bounds.right
        self.y_points_down = bounds.bottom > bounds.top
        self._notes, self._shapes = list(outlines.notes), dict(outlines.shapes)
        self._surfaces = file.all_surfaces
        self.frame = frame = shapely.box(bounds.left, bounds.top, bounds.right, bounds.bottom)
        # Overlays snap to this grid, so that outlines which should coincide do. They break down
        # unless it is several times coarser than the coordinates' last digit.
        size = max(frame.length, 0.04 * float(np.abs(frame.bounds).max()))
        self._grid = 2.0 ** np.floor(np.log2(size * 1e-13))
        for surface, coat in outlines.coats:
            self._paint(_areas_of(coat), surface)
        self._without_areas = self._shapes
        self._paint_areas()

    def repainted(self, edited: Document) -> Self | None:
        with_old_areas = edited.file.model_copy(update={"areas": self.file.areas})
        if not self.suits(replace(edited, file=with_old_areas)):
            return None
        other = copy(self)
        Source.__init__(other, edited)
        other.files = self.files
        other._paint_areas()
        return other

    def _paint_areas(self) -> None:
        self._shapes = dict(self._without_areas)
        for area in self.file.areas:
            polygon = shapely.Polygon(np.array(area.polygon)[:, :2] * self._stretch)
            self._paint(_areas_of(self.frame.intersection(polygon)), area.surface)

    @property
    def shapes(self) -> dict[str, Any]:
        return self._shapes

    @property
    def own_obstacles(self) -> list[Any]:
        kinds = self._surfaces
        return [one for name, one in self._without_areas.items() if not kinds[name].walkable]

    @property
    def notes(self) -> list[str]:
        return self._notes

    def _paint(self, area: Any, surface: str) -> None:
        """Makes a shapely area one surface, and takes it from all the others."""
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

    def is_on(self, surfaces: list[str], positions: Floats, reach: float) -> Bools:
        area = self._merged([self.shapes[name] for name in surfaces if name in self.shapes])
        return np.asarray(shapely.dwithin(area, shapely.points(positions[:, :2]), reach))

    def mosaic(self) -> tuple[NavMesh, Ints, list[str]]:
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
        found = triangulate(outlines)
        return found.points, found.triangles, found.within(layers)

    def _merged(self, shapes: list[Any]) -> Any:
        """The union of some shapely areas."""
        if len(shapes) == 1:
            return shapes[0]
        # Where a border between surfaces met a straight wall, it leaves a vertex to no purpose.
        return _areas_of(shapely.union_all(shapes).simplify(0))

    def to_positions(self, points: Floats) -> Floats:
        return np.column_stack([points * self._stretch, np.zeros(len(points))])

    def to_coordinates(self, positions: Floats) -> Floats:
        return np.asarray(positions[:, :2] / self._stretch)


def _areas_of(shape: Any) -> Any:
    """A shape without the lines and points that an overlay leaves where outlines touch."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))
