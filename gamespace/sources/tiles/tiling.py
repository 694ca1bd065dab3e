"""A tile map's grid in map units, for edits that must keep to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints
from gamespace.sources.tiles.grid import Grid, Pair, cells_between

_MOSTLY = 0.4  # of a tile: a shape that covers this much takes all of it


@dataclass(frozen=True)
class Tiling:
    """Rectangles, diamonds or hexagons. `factors` are a pixel's width and height in map units.

    >>> Tiling(Grid.orthogonal(16, 16), (0.5, 0.5)).centres_near(np.array([[9.0, 1.0]])).tolist()
    [[12.0, 4.0]]
    """

    grid: Grid
    factors: Pair

    @property
    def size(self) -> float:
        """The longer side of the box round a tile."""
        return float((self.grid.size * self.factors).max())

    def centres_near(self, points: Floats) -> Floats:
        """The centre of the tile that each point is in."""
        return np.asarray(self.grid.centres(self.cells_at(points)) * self.factors)

    def cells_at(self, points: Floats) -> Ints:
        """The column and row of the tile that each point is in."""
        pixels = points / self.factors
        cells = self._rough_cells(pixels)[:, None] + cells_between([-1, -1], [1, 1])
        centres = self.grid.centres(cells)
        # In units of the tile's own box, so that a squashed diamond is nearest to all its points.
        misses = np.linalg.norm((centres - pixels[:, None]) / self.grid.size, axis=2)
        return np.asarray(cells[np.arange(len(points)), misses.argmin(axis=1)])

    def whole_tiles(self, shape: Any) -> Any:
        """The tiles that a shapely area mostly covers, or for a thin one those it covers most."""
        shape = shapely.transform(shape, lambda xy: xy / self.factors)
        rough = self._rough_cells(shapely.get_coordinates(shape))
        cells = cells_between(rough.min(axis=0) - 1, rough.max(axis=0) + 1)
        tiles = shapely.polygons(self.grid.corners(cells)[:, None] + self.grid.outline)
        shares = shapely.area(shapely.intersection(tiles, shape)) / shapely.area(tiles)
        area = self.grid.area(cells[shares >= min(_MOSTLY, 0.9 * shares.max())])
        return shapely.transform(area, lambda xy: xy * self.factors)

    def _rough_cells(self, pixels: Floats) -> Ints:
        """Each point's column and row, to within one."""
        first = self.grid.centres(np.zeros(2, np.int64))
        return np.round((pixels - first) @ np.linalg.inv(self.grid.steps)).astype(np.int64)
