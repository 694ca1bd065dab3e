"""What every source provides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.errors import Problem
from gamespace.mapfile.schema import Movement
from gamespace.navmesh import NO_LINKS, Links, NavMesh, Places
from gamespace.navmesh.sight import Sight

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
        lost = np.zeros(len(self.mesh), dtype=np.bool_)
        for gate in shut:
            lost |= self.gates.get(gate, False)
        return self.mesh.only(~lost)


@runtime_checkable
class Diagnosed(Protocol):
    """A Level that knows its own faults."""

    def why_apart(self, starts: Places, goals: Places, agent: Movement) -> str | None:
        """The fault that keeps an agent from walking between places, if one does."""


class Level(Protocol):
    """A map's geometry. A navmesh's rows are x, y and height; `dimensions` are the designer's."""

    dimensions: int
    resolution: float  # the size of a pixel or bake cell: smaller differences mean nothing
    height_tolerance: (
        float  # how far apart in height two agents' navmeshes may have the same ground
    )
    y_points_down: bool

    @property
    def shapes(self) -> dict[str, Any]:
        """Each surface seen from above, as a shapely area."""

    def shapes_on(self, mesh: NavMesh, triangles: Bools) -> dict[str, Any]:
        """Likewise, but only what lies on some triangles of the bare floor: one storey."""

    @property
    def notes(self) -> list[str]:
        """What is odd about the source."""

    @property
    def why_empty(self) -> Problem:
        """The error to give if there is no floor."""

    def floor(self, agent: Movement) -> Floor: ...

    def sight(self) -> Sight | None:
        """What hides what, or None if the source does not know."""

    def describe_off_floor(self, row: Floats) -> str:
        """Where a point is that is not on the floor: "is inside a wall"."""

    def pixels_in(self, area: Any) -> list[tuple[int, int]]:
        """The column and row of each pixel in a shapely area, if the source is an image."""

    def to_positions(self, points: Floats) -> Floats:
        """The designer's coordinates as a navmesh's."""

    def to_coordinates(self, rows: Floats) -> Floats: ...
