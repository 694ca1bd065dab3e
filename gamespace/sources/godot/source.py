"""A scene's navigation as a source. It is eroded already, so no radius is taken off it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, as_points
from gamespace.errors import MapError, Problem
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, Movement
from gamespace.navmesh import NavMesh, Places, locate, locate_vertically
from gamespace.navmesh.mesh import FREE, Cut, EnterCosts
from gamespace.phrases import listed
from gamespace.sources.godot import GodotTable
from gamespace.sources.godot.faults import Faults
from gamespace.sources.godot.joined import JoinedNavigation
from gamespace.sources.godot.joins import as_positions
from gamespace.sources.godot.navigation import layers_of, mask_of
from gamespace.sources.source import Floor
from gamespace.sources.spatial.models import NO_VOLUME, Model
from gamespace.sources.spatial.source import SpatialSource
from gamespace.sources.spatial.zones import Zone, corners_of, painted, zone_of_faces


class NavigationSource(SpatialSource):
    """A scene's merged navmesh, with its regions' layers and costs. It has no walls or sight."""

    def __init__(
        self, document: Document, table: GodotTable, scene: JoinedNavigation, notes: list[str]
    ) -> None:
        self._notes = notes
        self._scene, self._mesh, self._regions = scene, scene.merged.mesh, scene.merged.regions
        mesh, regions = self._mesh, scene.navigation.regions
        names = list(dict.fromkeys([FLOOR, *scene.surfaces]))
        surfaces = np.array([names.index(name) for name in scene.surfaces])[self._regions]
        volumes = np.full(len(mesh), NO_VOLUME)
        super().__init__(document, Model(corners_of(mesh), surfaces, names, volumes))
        self.dimensions = scene.dimensions
        self.resolution = table.cell_size or 1e-3 * mesh.diagonal
        self.height_tolerance = 1e-7 * mesh.diagonal
        self._layers = np.array([region.layers for region in regions])[self._regions]
        costs = np.array([region.enter_cost for region in regions])[self._regions].clip(min=0.0)
        self._enter_costs = EnterCosts(np.where(costs > 0, self._regions, FREE), costs)
        for index, area in enumerate(self.file.areas):
            if len(area.polygon[0]) > self.dimensions:
                problem = "must have corners of two numbers on a 2D scene"
                raise MapError(document.path, Problem(problem, ("areas", index, "polygon")))

    def _open_to(self, agent: Movement) -> Bools:
        """Which triangles are on one of an agent's navigation layers."""
        return np.asarray(self._layers & mask_of(agent.layers) != 0)

    def floor(self, agent: Movement) -> Floor:
        # A variant may have taken a region's surface away, which leaves plain floor.
        surfaces = dict.fromkeys(self.model.names, self.file.all_surfaces[FLOOR])
        surfaces |= self.file.all_surfaces
        names, radius = [self.model.names[at] for at in self.model.surfaces], agent.radius
        painting = painted(self._mesh, names, self.areas, surfaces, radius, radius)
        parents, steps = painting.parents, self._scene.merged.steps
        keep = painting.is_walkable & self._open_to(agent)[parents]
        ends = Cut(painting.mesh, parents, parents, len(self._mesh)).carry(steps.ends)
        triangles = np.where(keep, keep.cumsum() - 1, -1)[ends.triangles]
        steps = replace(steps, ends=replace(ends, triangles=triangles))
        return replace(
            painting.floor(radius, keep, self._enter_costs.of(parents)), steps=steps.usable()
        )

    @cached_property
    def _faults(self) -> Faults:
        return Faults(self._scene)

    @cached_property
    def notes(self) -> list[str]:
        agent, navigation = self.file.least_hindered, self._scene.navigation
        parts = [*navigation.regions, *navigation.links]
        unused = [f'"{part.name}"' for part in parts if not part.layers & mask_of(agent.layers)]
        notes = list(self._notes)
        if unused:
            notes.append(f"no movement profile has the layers of {listed(unused, most=3)}")
        return notes + self._faults.notes(np.flatnonzero(self._open_to(agent)))

    def why_apart(self, starts: Places, goals: Places, agent: Movement) -> str | None:
        is_open = self._open_to(agent)
        here, there = (self._triangles(places, is_open) for places in (starts, goals))
        for triangles in (there, here):
            if len(triangles) and not is_open[triangles].any():
                return f"{self._on_other_layers(int(triangles[0]))}, which this profile lacks"
        return self._faults.between(here, there)

    def _triangles(self, places: Places, preferred: Bools) -> Ints:
        """The triangles under some places. Where several are, a `preferred` one is taken."""
        close = self.height_tolerance
        best, found = (
            locate_vertically(mesh, places.points, places.heights, close, close).triangles
            for mesh in (self._mesh.only(preferred), self._mesh)
        )
        return np.where(best >= 0, best, found)[found >= 0]

    def _on_other_layers(self, triangle: int) -> str:
        region = self._scene.navigation.regions[self._regions[triangle]]
        return f'"{region.name}" has the navigation layers {layers_of(region.layers)}'

    @property
    def why_empty(self) -> Problem:
        if not len(self._mesh):
            why = "no navigation polygon has any area seen from above"
        elif self._open_to(self.file.least_hindered).any():
            why = "[surfaces] and [[areas]] leave none that is walkable"
        else:
            why = f"{self._on_other_layers(0)}; list one in a movement profile's layers"
        return Problem(f"has no floor: {why}")

    def describe_off_floor(self, position: Floats) -> str:
        place = locate(self._mesh, as_points(position[None]), position[2:], self.resolution)
        triangle = int(place.triangles[0])
        if triangle >= 0 and not self._open_to(self.file.least_hindered)[triangle]:
            return f"is where no movement profile goes: {self._on_other_layers(triangle)}"
        return "is not on the navigation mesh"

    def _unpainted(self) -> tuple[NavMesh, list[Zone]]:
        model, keep = self.model, self._open_to(self.file.least_hindered)
        faces = {name: keep & (model.surfaces == at) for at, name in enumerate(model.names)}
        return self._mesh.part(keep, self._mesh.speeds), [
            zone_of_faces(name, model.corners[some], 0, 0)
            for name, some in faces.items()
            if name != FLOOR and name in self.file.surfaces and some.any()
        ]

    def to_positions(self, points: Floats) -> Floats:
        return as_positions(points)

    def to_coordinates(self, positions: Floats) -> Floats:
        return self._scene.to_coordinates(positions)
