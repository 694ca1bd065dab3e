"""A point of the map file, in the numbers that Tiled or LDtk shows for an object or a tile."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gamespace.arrays import Floats
from gamespace.sources.tiles.grid import Grid, Pair
from gamespace.sources.tiles.tiling import Tiling


@dataclass(frozen=True)
class ObjectPlace:
    """Gives the x and y that put an object's node at a point.

    They differ from the point by the object's anchor, its layer's offset, the scale and an
    isometric map's axes. A move changes none of those, so it is added to the x and y of now.

    >>> ObjectPlace((32, 48), np.array([20.0, 20.0]), scale=(0.5, 0.5))([28, 20])
    'x = 48, y = 48'
    """

    xy: Pair  # as the editor shows them now
    point: Floats  # where its node is now
    scale: Pair
    # The pixels by which it moves on the screen for a step of x, and for a step of y.
    basis: Floats = field(default_factory=lambda: np.eye(2))
    decimals: int = 2  # that the editor takes

    def __call__(self, point: Sequence[float]) -> str:
        move = np.linalg.solve(self.basis.T, (point - self.point) / self.scale)
        x, y = (self.xy + move).round(self.decimals) + 0.0  # which turns -0 into 0
        return f"x = {x:.12g}, y = {y:.12g}"


def tile_place(grid: Grid, scale: Pair, point: Sequence[float]) -> str:
    """The cell of a layer that a point is in. Both editors count from 0.

    >>> tile_place(Grid.orthogonal(16, 16), (1, 1), [40, 8])
    'column 2, row 0'
    """
    column, row = Tiling(grid, scale).cells_at(np.array([point]))[0]
    return f"column {column}, row {row}"
