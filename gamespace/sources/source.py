"""What every kind of source gives the rest of the program: floor, walls and coordinates."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.errors import Problem
from gamespace.mapfile.files_read import FilesRead, recording
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import Movement
from gamespace.navmesh import NO_LINKS, Links, NavMesh, Places
from gamespace.navmesh.sight import Sight

if TYPE_CHECKING:
    from gamespace.sources.tiles.tiling import Tiling

# A round agent's way past a corner is drawn in this many steps a quarter turn: 0.2% short.
ARC_STEPS = 8


@dataclass(frozen=True, eq=False)
class Floor:
    """Where the centre of an agent can be, if every gate opens for it."""

    mesh: NavMesh
    gates: Mapping[str, Bools]  # the triangles that each gate takes away when it is shut
    inset: float  # how far the mesh keeps from the real walls
    steps: Links = NO_LINKS  # joins of the source's own that no shared edge stands for

    def without(self, shut: Sequence[str]) -> NavMesh:
        """The navmesh with some gates shut."""
        lost = np.zeros(len(self.mesh), dtype=np.bool_)
        for gate in shut:
            lost |= self.gates.get(gate, False)
        return self.mesh.only(~lost)


class Source(ABC):
    """A level's geometry, with the map file's surfaces and areas painted on.

    Lengths are in map units. `SourceTable.open` makes one, and brings the level's own objects by
    `SourceTable.read_objects`.
    """

    dimensions: int  # how many numbers one of the designer's points has
    resolution: float  # the size of a pixel or bake cell: smaller differences mean nothing
    height_tolerance = 0.0  # how far apart in height two agents' navmeshes may have one floor
    has_storeys = False  # whether floor may lie over floor
    is_baked = False  # whether outlines come from voxels, and so may be off by the resolution
    areas_make_floor = False  # whether an area can turn wall into floor, and hide what is behind it
    tiling: "Tiling | None" = None  # if the level is made of tiles
    x_points_left = False  # when the level is seen from above
    y_points_down = False

    def __init__(self, document: Document) -> None:
        self.file = document.file  # as it was then; later edits may have moved nodes and links
        self.up_axis = document.file.source.up_axis
        self.files = FilesRead()  # all that it was read from, which `open_source` fills in
        self._settings = _settings(document)

    def suits(self, edited: Document) -> bool:
        """Whether this is still the geometry of a map that was edited or read again."""
        return self._settings == _settings(edited) and self.files.are_unchanged()

    def repainted(self, edited: Document) -> "Source | None":
        """The geometry after an edit of only the areas, if that needs no new reading."""
        return None

    @abstractmethod
    def floor(self, agent: Movement) -> Floor:
        """Builds the navmesh of an agent. It reads only what `floor_settings` keeps."""

    def floor_settings(self, agent: Movement) -> Movement:
        """Only what an agent's floor depends on, so that profiles which agree in that share it."""
        return Movement(radius=agent.radius, layers=sorted(set(agent.layers)))

    @property
    def solids(self) -> Floats | None:
        """The triangles that no agent passes through, each as three positions. None if unknown."""
        return None

    def barriers(self, shut: Sequence[str], tallest: float) -> Floats:
        """The triangles that stop a drop or a jump, and that no agent stands on.

        They are what is deadly or not walkable, and the gates in `shut`. What is only painted on
        the floor gets sides at least `tallest` high.
        """
        return np.empty((0, 3, 3))

    def sight(self) -> Sight | None:
        """What hides what, or None if the source has no walls."""
        return None

    @property
    @abstractmethod
    def shapes(self) -> dict[str, Any]:
        """Each surface seen from above, as a shapely area."""

    @property
    def own_obstacles(self) -> list[Any]:
        """For a flat level, the shapely areas that block the way before [[areas]] are painted."""
        return []

    @abstractmethod
    def shapes_on(self, mesh: NavMesh, triangles: Bools) -> dict[str, Any]:
        """Likewise, but only what lies on some triangles of the bare floor: one storey."""

    @abstractmethod
    def is_on(self, surfaces: list[str], positions: Floats, reach: float) -> Bools:
        """Which positions are within `reach` of one of some surfaces, on their own storey."""

    def mosaic(self) -> tuple[NavMesh, Ints, list[str]] | None:
        """For a flat level: triangles over all of it, walls too, and their surfaces.

        Each triangle's surface is given as an index into the list of names.
        """
        return None

    def pixels_in(self, area: Any) -> list[tuple[int, int]]:
        """The column and row of each pixel in a shapely area, if the source has pixels."""
        return []

    @abstractmethod
    def to_positions(self, points: Floats) -> Floats:
        """Points in the designer's coordinates as positions: x, y and height."""

    @abstractmethod
    def to_coordinates(self, positions: Floats) -> Floats:
        """Positions as points in the designer's coordinates."""

    @property
    def notes(self) -> list[str]:
        """What is odd about the source, though it is no error."""
        return []

    @property
    def why_empty(self) -> Problem:
        """The error to give if there is no floor."""
        return self.file.source.problem("has no floor")

    def describe_off_floor(self, position: Floats) -> str:
        """Where a position is that is not on the floor, such as "is inside a wall"."""
        return "is not on the floor"

    def why_apart(self, starts: Places, goals: Places, agent: Movement) -> str | None:
        """The fault in the level's file that keeps an agent from some goals, if it knows one."""
        return None


def open_source(document: Document, previous: Source | None = None) -> Source:
    """A map's geometry. That is `previous`, from before an edit, if the edit leaves it valid."""
    if previous and previous.suits(document):
        return previous
    if previous and (repainted := previous.repainted(document)):
        return repainted
    with recording() as files:
        source = document.file.source.open(document)
    source.files = FilesRead(document.object_files.digests | files.digests)
    return source


def _settings(document: Document) -> tuple[object, ...]:
    """All in a map file that its geometry depends on."""
    file = document.file
    tables = file.source, file.surfaces, file.areas, file.movement
    return document.source_path.absolute(), *tables, document.blocks
