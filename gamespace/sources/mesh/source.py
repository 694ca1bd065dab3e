"""Level geometry, baked for each agent."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_points
from gamespace.errors import MapError, Problem
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, Movement
from gamespace.navmesh import NavMesh, locate_vertically
from gamespace.navmesh.sight import LevelSight
from gamespace.phrases import number
from gamespace.progress import announce
from gamespace.sources.mesh import BakedTable, MeshTable
from gamespace.sources.mesh.bake import Bake, Settings, least_cell_size
from gamespace.sources.mesh.blocks import with_blocks
from gamespace.sources.mesh.pieces import walked_through_from
from gamespace.sources.source import Floor
from gamespace.sources.spatial.models import NO_VOLUME, Model
from gamespace.sources.spatial.props import Props
from gamespace.sources.spatial.source import SpatialSource
from gamespace.sources.spatial.triangles import is_flat
from gamespace.sources.spatial.zones import Zone, painted, zone_of_faces


class MeshSource(SpatialSource):
    """A level's solid geometry. Agents of one height, climb and slope share a bake of it."""

    is_baked = True

    def __init__(
        self, document: Document, table: BakedTable, model: Model, notes: Sequence[str] = ()
    ) -> None:
        model = with_blocks(model, document.blocks)
        super().__init__(document, model)
        self._notes, self._has_scale = list(notes), isinstance(table, MeshTable)
        self._props = Props.of(document)  # which the model is without
        self._is_body = model.volumes == NO_VOLUME
        self._table, self._agent = table, self.file.least_hindered
        self.resolution = self._cell_size(document.path)
        self._cell_height = table.cell_height or self.resolution / 2
        lowest = self._agent.height or 0.0
        self.height_tolerance = min(max(self._agent.step, 4 * self._cell_height), lowest / 2)
        self._bakes: dict[Settings, Bake] = {}
        self._meshes: dict[tuple[Settings, float], NavMesh] = {}
        self._zones, self._is_solid = self._named_parts()

    def suits(self, edited: Document) -> bool:
        """Also asks whether the bake still holds for the edited nodes and links.

        A bake drops each small island that has none of them on it. So any that came or went must be
        on a large island, for every profile.
        """
        if not super().suits(edited) or Props.of(edited) != self._props:
            return False
        before, after = ({*map(tuple, one.points.values())} for one in (self.file, edited.file))
        moved = self._positions_of(before ^ after)
        least = (self._table.region_min_size * self.resolution) ** 2

        def is_on_large_islands(agent: Movement) -> bool:
            mesh, close = self._navmesh(agent)[0], (agent.height or 0) / 2
            places = locate_vertically(mesh, as_points(moved), moved[:, 2].copy(), close, close)
            areas = np.bincount(mesh.islands, mesh.areas)[mesh.islands]
            return bool(places.found.all() and (areas[places.triangles] >= least).all())

        return not len(moved) or all(map(is_on_large_islands, self.file.profiles.values()))

    def floor_settings(self, agent: Movement) -> Movement:
        size = {"height": agent.height, "climb": agent.step, "slope": agent.slope}
        return super().floor_settings(agent).model_copy(update=size)

    @property
    def solids(self) -> Floats:
        return self.model.corners[self._is_solid]

    def floor(self, agent: Movement) -> Floor:
        mesh, inset = self._navmesh(agent)
        zones = [*self._zones, *self.areas]
        names, surfaces = [FLOOR] * len(mesh), self.file.all_surfaces
        return painted(mesh, names, zones, surfaces, agent.radius, inset).floor(inset)

    def sight(self) -> LevelSight:
        surfaces = self.file.all_surfaces
        # Geometry hides whatever is behind it, unless its surface says otherwise.
        stated = [surfaces[name].blocks_sight for name in self.model.names]
        hides = np.array([bool(says) for says in stated])[self.model.surfaces]
        is_unstated = np.array([says is None for says in stated])[self.model.surfaces]
        return LevelSight(self.model.corners[hides | (is_unstated & self._is_solid)])

    @property
    def notes(self) -> list[str]:
        return self._notes + super().notes

    @property
    def why_empty(self) -> Problem:
        return self._table.problem(f"has no floor: {self._why_no_floor()}")

    def _why_no_floor(self) -> str:
        """Why the bake found no floor."""
        agent = self._agent
        if not is_flat(self.model.corners, agent.slope).any():
            steep = f"every face is steeper than slope = {number(agent.slope)}"
            return f"{steep}{self._about_up}"
        if len(self._navmesh(agent)[0]):
            return "source.names and [[areas]] leave none that is walkable"
        size = " by ".join(
            number(side) for side in np.ptp(self.model.corners[..., :2], axis=(0, 1))
        )
        advice = self._about_up or ("; check source.scale" if self._has_scale else "")
        return (
            f"nowhere on its {size} is there room for an agent of height "
            f"{number(agent.height or 0)}{advice}"
        )

    def _unpainted(self) -> tuple[NavMesh, list[Zone]]:
        return self._navmesh(self._agent)[0], self._zones

    def _navmesh(self, agent: Movement) -> tuple[NavMesh, float]:
        """An agent's navmesh before surfaces are painted on, and how far it keeps from walls."""
        settings = Settings(
            self.resolution,
            self._cell_height,
            agent.height or 0.0,
            agent.step,
            agent.slope,
            max(profile.radius for profile in self.file.profiles.values()),
            self._table.region_min_size,
        )
        announce("Baking the navmesh")
        if settings not in self._bakes:
            self._bakes[settings] = Bake(self.solids, settings, self._anchors)
        bake = self._bakes[settings]
        if (settings, agent.radius) not in self._meshes:
            self._meshes[settings, agent.radius] = bake.navmesh(agent.radius)
        return self._meshes[settings, agent.radius], bake.inset(agent.radius)

    @cached_property
    def _anchors(self) -> Floats:
        """The positions of the nodes and the links' ends, whose islands a bake must keep."""
        return self._positions_of(self.file.points.values())

    def _positions_of(self, points: Iterable[Sequence[float]]) -> Floats:
        whole = [point for point in points if len(point) == 3]  # placement reports the others
        return self.to_positions(np.array(whole, dtype=np.float64).reshape(-1, 3))

    def _cell_size(self, path: Path) -> float:
        """The width of a voxel, in map units. Raises MapError if there would be too many."""
        corners = self.model.corners[self._is_body]
        source, least = self._table, least_cell_size(corners)
        # An agent with no radius counts as having a quarter of its height.
        sizes = (agent.radius or (agent.height or 0) / 4 for agent in self.file.profiles.values())
        radius = min(sizes)
        # Recast's advice: a third of the radius, or half of it outdoors.
        cell = source.cell_size or (radius / 3 if radius / 3 >= least else radius / 2)
        if cell >= least:
            return cell
        # The least size is offered with two figures, rounded up.
        unit = 10.0 ** (math.floor(math.log10(least)) - 1)
        width, depth = np.ptp(corners[..., :2], axis=(0, 1))
        fitting = number(math.ceil(least / unit) * unit)
        message = (
            f"is {number(width)} by {number(depth)}, too many voxels "
            f"at a cell size of {number(cell)}; cell_size = {fitting} would fit"
        )
        if self._has_scale:
            message += ". If the level is in centimetres and the agent in metres, set scale = 0.01"
        raise MapError(path, source.problem(message))

    def _named_parts(self) -> tuple[list[Zone], Bools]:
        """The zones that named objects paint, and which faces are in the agent's way.

        A piece of a walkable surface that stands on the floor, such as a gate or a bush, is walked
        through and paints the floor under it. One that lies flat is floor, and paints itself.
        """
        corners, surfaces = self.model.corners, self.file.all_surfaces
        is_body = self._is_body
        is_solid, zones = is_body.copy(), []
        for at, name in enumerate(self.model.names):
            faces = np.flatnonzero(is_body & (self.model.surfaces == at))
            if name == FLOOR or not len(faces):
                continue
            foot = np.full(len(faces), np.inf)
            if surfaces[name].walkable:
                others = corners[is_body & (self.model.surfaces != at)]
                hides = bool(surfaces[name].blocks_sight)
                foot = walked_through_from(corners[faces], others, self._agent, hides)
            stands = foot < np.inf
            is_solid[faces[stands]] = False
            standing = zone_of_faces(name, corners[faces[stands]], 0, 0)
            # A floor that is level with its top lies over it, not in it.
            top = standing.high - self.height_tolerance
            zones.append(replace(standing, low=foot[stands] - self.height_tolerance, high=top))
            lying = faces[~stands & is_flat(corners[faces], self._agent.slope)]
            # Lava often runs on under a walkway that is less than a step above it.
            above = 2 * self._cell_height if surfaces[name].deadly else self.height_tolerance
            zones.append(zone_of_faces(name, corners[lying], self.height_tolerance, above))
        zones += map(self._zone_of_volumes, np.unique(self.model.surfaces[~is_body]))
        return [zone for zone in zones if len(zone.pieces)], is_solid

    def _zone_of_volumes(self, surface: int) -> Zone:
        """The floor on which an agent touches a surface's volumes, taken as upright prisms."""
        faces = ~self._is_body & (self.model.surfaces == surface)
        corners, volumes = self.model.corners[faces], self.model.volumes[faces]
        points = [corners[volumes == one].reshape(-1, 3) for one in np.unique(volumes)]
        hulls = shapely.convex_hull([shapely.multipoints(some[:, :2]) for some in points])
        low, high = np.array([(some[:, 2].min(), some[:, 2].max()) for some in points]).T
        # A floor that is level with its top lies over it, not in it.
        top = high - self._cell_height / 10
        return Zone(self.model.names[surface], hulls, low - (self._agent.height or 0), top)
