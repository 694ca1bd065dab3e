"""A navmesh that an engine has baked. It is eroded already, so no radius is taken off it."""

import numpy as np

from gamespace.errors import Problem
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, Movement
from gamespace.navmesh import NavMesh
from gamespace.phrases import coordinates, listed, number
from gamespace.sources.navmesh import NavmeshTable
from gamespace.sources.navmesh.stitch import Stitched, stitch
from gamespace.sources.source import Floor
from gamespace.sources.spatial.models import Model
from gamespace.sources.spatial.source import SpatialSource
from gamespace.sources.spatial.zones import Zone, painted, zone_of_faces

# A person's step in metres, which is about their radius, and their speed in metres a second.
_STEP, _SPEED = 0.4, 5.0


class NavmeshSource(SpatialSource):
    """A navmesh from a model file, stitched into one piece. It has no walls, and so no sight."""

    def __init__(self, document: Document, table: NavmeshTable, model: Model) -> None:
        super().__init__(document, model)
        profiles, widest = self.file.profiles.values(), self.file.least_hindered
        self._knows_climb = any(map(_is_sized, profiles))
        assumed = max(map(_assumed_climb, profiles))
        step = widest.height / 4 if widest.height else widest.step or assumed
        weld = table.weld or _default_weld(model, step)
        self._greatest_climb = widest.step if self._knows_climb else assumed
        climbs = set(map(self._climb, profiles))
        self._by_climb = {climb: stitch(model.corners, weld, climb) for climb in climbs}
        self._widest = self._by_climb[max(climbs)]
        self._mesh = self._widest.mesh
        self.resolution = table.cell_size or 1e-3 * self._mesh.diagonal
        # Closing a seam moves a vertex by up to two climbs, for those agents that cross it.
        self.height_tolerance = 2 * max(climbs) if len(climbs) > 1 else 1e-7 * self._mesh.diagonal

    def floor_settings(self, agent: Movement) -> Movement:
        return super().floor_settings(agent).model_copy(update={"climb": self._climb(agent)})

    def _climb(self, agent: Movement) -> float:
        """How far apart in height the two sides of a seam may be, in map units."""
        return agent.step if self._knows_climb and _is_sized(agent) else self._greatest_climb

    def floor(self, agent: Movement) -> Floor:
        mesh, faces, *_ = self._by_climb[self._climb(agent)]
        names = [self.model.names[at] for at in self.model.surfaces[faces]]
        surfaces, radius = self.file.all_surfaces, agent.radius
        return painted(mesh, names, self.areas, surfaces, radius, radius).floor(radius)

    @property
    def notes(self) -> list[str]:
        notes = []
        if len(crowded := self.to_coordinates(self._widest.crowded)):
            places = listed(dict.fromkeys(map(coordinates, crowded)), most=3)
            notes.append(f"three faces share an edge, and only two are joined, at {places}")
        if not self._knows_climb:
            notes += self._about_ledges(self._widest)
        return notes + super().notes

    def _about_ledges(self, stitched: Stitched) -> list[str]:
        """A note on the lowest ledge that was not joined, since it may be a step."""
        mesh, ledges = stitched.mesh, stitched.ledges
        too_high = np.flatnonzero(ledges.rises > self._greatest_climb)
        if not len(too_high):
            return []
        lowest = too_high[ledges.rises[too_high].argmin()]
        share = ledges.along[lowest].clip(0, ledges.lengths[lowest]).mean() / ledges.lengths[lowest]
        [place] = self.to_coordinates(mesh.along(ledges.edges[[lowest]], share).positions)
        return [
            f"floors that meet at {coordinates(place)} are {number(ledges.rises[lowest])} apart "
            "in height, and are not joined; if that is a step, give the movement profile a climb"
        ]

    @property
    def why_empty(self) -> Problem:
        if len(self._mesh):
            why = "source.names and [[areas]] leave none that is walkable"
        else:
            why = f"no face has any area seen from above{self._about_up}"
        return self.file.source.problem(f"has no floor: {why}")

    def _unpainted(self) -> tuple[NavMesh, list[Zone]]:
        named = ((at, name) for at, name in enumerate(self.model.names) if name != FLOOR)
        corners, surfaces = self.model.corners, self.model.surfaces
        return self._mesh, [
            zone_of_faces(name, corners[surfaces == at], 0, 0) for at, name in named
        ]


def _is_sized(agent: Movement) -> bool:
    return agent.climb is not None or agent.height is not None


def _assumed_climb(agent: Movement) -> float:
    """A person's step, in the units that the agent's radius and speed suggest, or else in metres.

    The navmesh's own size is no clue: one that is 2,000 across may be a room or a valley.
    """
    return max(_STEP, agent.radius, (agent.speed or 0) * _STEP / _SPEED)


def _default_weld(model: Model, step: float) -> float:
    """How near two vertices must be to be joined, for an agent with this step, in map units.

    It is enough for the rounding of the file's numbers, and far less than the agent would notice.
    For a person that is from 2 mm, as Unity's seams are up to 0.5 mm apart, to 2 cm.
    """
    sixth_figure = 1e-5 * float(np.abs(model.corners).max())
    return max(min(sixth_figure, step / 20), step / 200, 2 * model.quantum)
