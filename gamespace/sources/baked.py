"""Level geometry, baked for each agent."""

import math
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.errors import MapError, Problem
from gamespace.mapfile.messages import source_problem
from gamespace.mapfile.schema import FLOOR, MapFile, Movement
from gamespace.navmesh import NavMesh
from gamespace.navmesh.sight import LevelSight
from gamespace.phrases import number
from gamespace.progress import announce
from gamespace.sources.bake import Bake, Settings, least_cell_size
from gamespace.sources.bake.pieces import feet, is_flat
from gamespace.sources.level import Floor
from gamespace.sources.models import Model
from gamespace.sources.spatial import Spatial
from gamespace.sources.zones import Zone, painted, zone_of_faces


class Baked(Spatial):
    def __init__(self, path: Path, file: MapFile, model: Model) -> None:
        super().__init__(file, model)
        self._agent = file.least_hindered
        self.resolution = self._cell_size(path)
        self._cell_height = file.source.cell_height or self.resolution / 2
        lowest = self._agent.height or 0.0
        self.height_tolerance = min(max(self._agent.step, 4 * self._cell_height), lowest / 2)
        self._bakes: dict[Settings, Bake] = {}
        self._meshes: dict[tuple[Settings, float], NavMesh] = {}
        self._zones, self._is_solid = self._named_parts()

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
        is_silent = np.array([says is None for says in stated])[self.model.surfaces]
        return LevelSight(self.model.corners[hides | (is_silent & self._is_solid)])

    @property
    def notes(self) -> list[str]:
        return [f"check source.up{self._about_up}"] if self._about_up else []

    @property
    def why_empty(self) -> Problem:
        return source_problem("mesh", self.file.source.mesh, f"has no floor: {self._lack()}")

    def _lack(self) -> str:
        agent = self._agent
        if not is_flat(self.model.corners, agent.slope).any():
            steep = f"every face is steeper than slope = {number(agent.slope)}"
            return f"{steep}{self._about_up}"
        if len(self._navmesh(agent)[0]):
            return "source.names and [[areas]] leave none that is walkable"
        size = " by ".join(
            number(side) for side in np.ptp(self.model.corners[..., :2], axis=(0, 1))
        )
        return (
            f"nowhere on its {size} is there room for an agent of height "
            f"{number(agent.height or 0)}{self._about_up or '; check source.scale'}"
        )

    def _plain(self) -> tuple[NavMesh, list[Zone]]:
        return self._navmesh(self._agent)[0], self._zones

    def _navmesh(self, agent: Movement) -> tuple[NavMesh, float]:
        settings = Settings(
            self.resolution,
            self._cell_height,
            agent.height or 0.0,
            agent.step,
            agent.slope,
            max(profile.radius for profile in self.file.profiles.values()),
            self.file.source.region_min_size,
        )
        announce("Baking the navmesh")
        if settings not in self._bakes:
            corners = self.model.corners[self._is_solid]
            self._bakes[settings] = Bake(corners, settings, self._anchors)
        bake = self._bakes[settings]
        inset = bake.inset(agent.radius)
        if (settings, agent.radius) not in self._meshes:
            self._meshes[settings, agent.radius] = bake.navmesh(agent.radius)
        return self._meshes[settings, agent.radius], inset

    @cached_property
    def _anchors(self) -> Floats:
        typed = [node.at for node in self.file.nodes.values()]
        typed += [
            end
            for link in self.file.links
            for end in (link.start, link.end)
            if not isinstance(end, str)
        ]
        return self.to_positions(
            np.array([point for point in typed if len(point) == 3]).reshape(-1, 3)
        )

    def _cell_size(self, path: Path) -> float:
        source, least = self.file.source, least_cell_size(self.model.corners)
        sizes = (agent.radius or (agent.height or 0) / 4 for agent in self.file.profiles.values())
        radius = min(sizes)
        # Recast's advice: a third of the radius, or half of it outdoors.
        cell = source.cell_size or (radius / 3 if radius / 3 >= least else radius / 2)
        if cell >= least:
            return cell
        unit = 10.0 ** (math.floor(math.log10(least)) - 1)
        width, depth = np.ptp(self.model.corners[..., :2], axis=(0, 1))
        fitting = number(math.ceil(least / unit) * unit)
        message = (
            f"is {number(width)} by {number(depth)}, too many voxels "
            f"at a cell size of {number(cell)}; cell_size = {fitting} would fit. If the level is "
            "in centimetres and the agent in metres, set scale = 0.01"
        )
        raise MapError(path, source_problem("mesh", source.mesh, message))

    def _named_parts(self) -> tuple[list[Zone], Bools]:
        """The zones that named objects paint, and which faces are in the agent's way.

        A piece of a walkable surface that stands on the floor, such as a gate or a bush, is walked
        through and paints the floor under it. One that lies flat is floor, and paints itself.
        """
        corners, surfaces = self.model.corners, self.file.all_surfaces
        is_solid, zones = np.ones(len(corners), dtype=np.bool_), []
        for at, name in enumerate(self.model.names):
            faces = np.flatnonzero(self.model.surfaces == at)
            if name == FLOOR or not len(faces):
                continue
            foot = np.full(len(faces), np.inf)
            if surfaces[name].walkable:
                others, hides = np.delete(corners, faces, axis=0), surfaces[name].blocks_sight
                foot = feet(corners[faces], others, self._agent, bool(hides))
            stands = foot < np.inf
            is_solid[faces[stands]] = False
            standing = zone_of_faces(name, corners[faces[stands]], 0, 0)
            # A floor that is level with its top lies over it, not in it.
            top = standing.high - self.height_tolerance
            zones.append(replace(standing, low=foot[stands] - self.height_tolerance, high=top))
            lying = faces[~stands & is_flat(corners[faces], self._agent.slope)]
            zones.append(
                zone_of_faces(name, corners[lying], self.height_tolerance, self.height_tolerance)
            )
        return [zone for zone in zones if len(zone.pieces)], is_solid
