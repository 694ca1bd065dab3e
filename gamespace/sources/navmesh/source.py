"""A navmesh that an engine has baked. It is eroded already, so no radius is taken off it."""

from gamespace.errors import Problem
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import FLOOR, Movement
from gamespace.navmesh import NavMesh
from gamespace.phrases import coordinates, listed
from gamespace.sources.navmesh import NavmeshTable
from gamespace.sources.navmesh.stitch import default_weld, stitched
from gamespace.sources.source import Floor
from gamespace.sources.spatial.models import Model
from gamespace.sources.spatial.source import SpatialSource
from gamespace.sources.spatial.zones import Zone, painted, zone_of_faces


class NavmeshSource(SpatialSource):
    """A navmesh from a model file, stitched into one piece. It has no walls, and so no sight."""

    def __init__(self, document: Document, table: NavmeshTable, model: Model) -> None:
        super().__init__(document, model)
        weld = default_weld(model.corners) if table.weld is None else table.weld
        self._mesh, self._faces, self._crowded = stitched(model.corners, weld)
        self.resolution = table.cell_size or 1e-3 * self._mesh.diagonal
        self.height_tolerance = 1e-7 * self._mesh.diagonal

    def floor(self, agent: Movement) -> Floor:
        names = [self.model.names[at] for at in self.model.surfaces[self._faces]]
        surfaces, radius = self.file.all_surfaces, agent.radius
        return painted(self._mesh, names, self.areas, surfaces, radius, radius).floor(radius)

    @property
    def notes(self) -> list[str]:
        places = dict.fromkeys(coordinates(point) for point in self.to_coordinates(self._crowded))
        found = [f"three faces share an edge, and only two are joined, at {listed(places, most=3)}"]
        return found * bool(places) + [f"check source.up{self._about_up}"] * bool(self._about_up)

    @property
    def why_empty(self) -> Problem:
        why = f"no face has any area seen from above{self._about_up}"
        why = "source.names and [[areas]] leave none that is walkable" if len(self._mesh) else why
        return self.file.source.problem(f"has no floor: {why}")

    def _plain(self) -> tuple[NavMesh, list[Zone]]:
        named = ((at, name) for at, name in enumerate(self.model.names) if name != FLOOR)
        corners, surfaces = self.model.corners, self.model.surfaces
        return self._mesh, [
            zone_of_faces(name, corners[surfaces == at], 0, 0) for at, name in named
        ]
