"""What every source provides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.navmesh.mesh import NavMesh


@dataclass(frozen=True)
class Floor:
    """Where the centre of an agent can be, if every gate opens for it."""

    mesh: NavMesh
    gates: Mapping[str, Bools]  # the triangles that each gate takes away when it is shut

    def without(self, shut: Sequence[str]) -> NavMesh:
        lost = np.zeros(len(self.mesh), dtype=np.bool_)
        for gate in shut:
            lost |= self.gates.get(gate, False)
        return self.mesh.only(~lost)


class Level(Protocol):
    """A map's geometry. A navmesh's rows are x, y and height; `dimensions` are the designer's."""

    dimensions: int
    grain: float  # the size of a pixel or bake cell: smaller differences mean nothing
    y_points_down: bool
    shapes: dict[str, Any]  # for pictures: each surface seen from above, as a shapely area
    why_empty: str  # the error to give if there is no floor

    def floor(self, radius: float) -> Floor: ...

    def describe_off_floor(self, row: Floats) -> str:
        """Where a point is that is not on the floor: "is inside a wall"."""

    def pixels_in(self, area: Any) -> list[tuple[int, int]]:
        """The column and row of each pixel in a shapely area, if the source is an image."""

    def to_rows(self, points: Floats) -> Floats:
        """The designer's coordinates as a navmesh's."""

    def from_rows(self, rows: Floats) -> Floats: ...
