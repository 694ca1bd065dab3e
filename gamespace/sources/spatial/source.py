"""What every 3D source has: its axes, and areas painted onto its storeys."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_xy
from gamespace.errors import MapError
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR
from gamespace.navmesh import NavMesh
from gamespace.sources.source import Source
from gamespace.sources.spatial.models import AXES, Model
from gamespace.sources.spatial.triangles import axis_under
from gamespace.sources.spatial.zones import Zone, corners_of, painted

_SHEET_WIDTH = 0.006  # as a share of the level's diagonal


class SpatialSource(Source):
    """A level made of triangles in space, on which floor may lie over floor."""

    dimensions = 3
    has_storeys = True

    def __init__(self, document: Document, model: Model) -> None:
        super().__init__(document)
        self.model = model
        self.y_points_down = self.up_axis == "y"
        self._axes = AXES[self.up_axis]
        self._require_upright(document)

    def _require_upright(self, document: Document) -> None:
        """Raises MapError if both the level's shape and its nodes show that another axis is up.

        The shape alone is only worth a note, since a narrow hall with high walls looks the same.
        """
        if (up := self.model.likelier_up) is None:
            return
        corners = self.model.corners[..., np.argsort(self._axes)]
        if axis_under(self.file.points.values(), corners, least=2) == up:
            message = (
                f"lies flat along {up}, and the nodes stand on it that way, so write "
                f'up = "{up}" under [source]; if {self.up_axis} is up, put the nodes on the floor'
            )
            raise MapError(document.path, self.file.source.problem(message))

    @abstractmethod
    def _unpainted(self) -> tuple[NavMesh, list[Zone]]:
        """The navmesh of the least hindered agent with no surfaces yet, and the model's zones."""

    @cached_property
    def areas(self) -> list[Zone]:
        """The map file's areas. Corners of three numbers pick a floor; of two, all floors."""
        heights = [agent.height for agent in self.file.profiles.values() if agent.height]
        reach = min(heights) / 2 if heights else 0.01 * self._unpainted()[0].diagonal
        zones = []
        for area in self.file.areas:
            positions = np.array(area.polygon)
            low, high = -np.inf, np.inf
            if positions.shape[1] == 3:
                positions = self.to_positions(positions)
                low, high = positions[:, 2].min() - reach, positions[:, 2].max() + reach
            outline = np.array([shapely.Polygon(positions[:, :2])])
            zones.append(Zone(area.surface, outline, np.array([low]), np.array([high])))
        return zones

    def barriers(self, shut: Sequence[str], tallest: float) -> Floats:
        (mesh, own), surfaces = self._unpainted(), self.file.all_surfaces
        is_unwalkable = np.array([not surfaces[name].walkable for name in self.model.names])
        faces = [self.model.corners[is_unwalkable[self.model.surfaces]]]
        if any(surfaces[zone.surface].deadly for zone in self.areas):
            painting = painted(mesh, [FLOOR] * len(mesh), self.areas, surfaces, 0.0, 0.0)
            faces.append(corners_of(painting.mesh)[~painting.is_walkable])
        walls = [name for name, kind in surfaces.items() if not (kind.walkable or kind.deadly)]
        zones = [zone for zone in own if zone.surface in shut]
        zones += [zone for zone in self.areas if zone.surface in [*shut, *walls]]
        bottom, top = mesh.heights.min(initial=0), mesh.heights.max(initial=0) + tallest
        return np.concatenate(faces + [zone.sides(tallest, bottom, top) for zone in zones])

    @cached_property
    def shapes(self) -> dict[str, Any]:
        mesh = self._unpainted()[0]
        return self.shapes_on(mesh, mesh.walkable)

    def shapes_on(self, mesh: NavMesh, triangles: Bools) -> dict[str, Any]:
        faces: Any = shapely.polygons(as_xy(mesh.points[mesh.triangles[triangles]]))
        heights = mesh.heights[mesh.triangles[triangles]]
        shapes = {FLOOR: shapely.union_all(faces)}
        for zone in [*self._unpainted()[1], *self.areas]:
            is_level = heights.max(axis=1) >= zone.low.min() - self.height_tolerance
            is_level &= heights.min(axis=1) <= zone.high.max() + self.height_tolerance
            if not (outline := zone.outline(0)).area:  # an upright sheet is given a width to show
                outline = zone.outline(_SHEET_WIDTH / 2 * mesh.diagonal)
            under = shapely.union_all(faces[is_level & shapely.intersects(faces, outline)])
            area = (outline & under).buffer(0)
            shapes = {name: shape - area for name, shape in shapes.items()}
            shapes[zone.surface] = shapes.get(zone.surface, area) | area
        return {name: shape.buffer(0) for name, shape in shapes.items()}

    def is_on(self, surfaces: list[str], positions: Floats, reach: float) -> Bools:
        found = np.zeros(len(positions), dtype=np.bool_)
        for zone in [*self._unpainted()[1], *self.areas]:
            if zone.surface in surfaces:
                found |= zone.covers(positions, reach, reach)
            elif found.any():
                found &= ~zone.covers(positions, 0)
        return found

    @property
    def notes(self) -> list[str]:
        return [f"check source.up{self._about_up}"] if self._about_up else []

    def describe_off_floor(self, position: Floats) -> str:
        return f"is not on or above any floor{self._about_up}"

    @property
    def _about_up(self) -> str:
        """A hint to add to a message, if the level seems to have another axis up."""
        up = self.model.likelier_up
        return f' (the level lies flat along {up}, so it may need up = "{up}")' if up else ""

    def to_positions(self, points: Floats) -> Floats:
        return points[:, self._axes]

    def to_coordinates(self, positions: Floats) -> Floats:
        return positions[:, np.argsort(self._axes)]
