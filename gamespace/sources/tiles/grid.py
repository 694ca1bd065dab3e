"""Where the cells of a tile layer lie, in the editor's pixels, with y down."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints, as_points
from gamespace.sources.tiles.files import MOST_EDGES, require_few

Pair = tuple[float, float]


@dataclass(frozen=True)
class Grid:
    """Cells of one shape, each named by its column and row.

    >>> Grid.orthogonal(16, 16).centres(np.array([[2, 0]])).tolist()
    [[40.0, 8.0]]
    """

    outline: Floats  # a cell's corners in order, from the top left of the box round it
    steps: Floats  # the move to the next column, and to the next row
    origin: Pair = (0, 0)
    stagger: Floats | None = None  # the further move of an odd column, and of an odd row

    @classmethod
    def orthogonal(cls, width: float, height: float) -> Self:
        outline = np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float64)
        return cls(outline, outline[[1, 3]])

    @classmethod
    def isometric(cls, width: float, height: float, rows: int) -> Self:
        """Diamonds. The left corner of the last of `rows` is at x = 0."""
        half = np.array([width, height]) / 2
        outline = np.array([(1, 0), (2, 1), (1, 2), (0, 1)]) * half
        return cls(outline, np.array([(1, 1), (-1, 1)]) * half, ((rows - 1) * width / 2, 0))

    @classmethod
    def staggered(cls, width: int, height: int, side: int, *, along_x: bool, even: bool) -> Self:
        """Hexagons with every second row, or column, shifted. With no `side` they are diamonds."""
        if along_x:
            rows = cls.staggered(height, width, side, along_x=False, even=even)
            assert rows.stagger is not None
            return cls(
                rows.outline[:, ::-1], np.flip(rows.steps), rows.origin[::-1], np.flip(rows.stagger)
            )
        # Tiled rounds these down to whole pixels.
        half, slant = width // 2, (height // 2 * 2 - side) // 2
        pitch = slant + side
        right = [(half, 0), (2 * half, slant), (2 * half, pitch)]
        left = [(half, pitch + slant), (0, pitch), (0, slant)]
        outline = np.array(list(dict.fromkeys(right + left)), dtype=np.float64)
        steps = np.array([(2 * half, 0), (0, pitch)], dtype=np.float64)
        stagger = np.array([(0, 0), (-half if even else half, 0)], dtype=np.float64)
        return cls(outline, steps, (half if even else 0, 0), stagger)

    @property
    def size(self) -> Floats:
        """The width and height of the box round a cell."""
        return np.asarray(self.outline.max(axis=0))

    def shifted(self, offset: Pair) -> Self:
        return replace(self, origin=(self.origin[0] + offset[0], self.origin[1] + offset[1]))

    def corners(self, cells: Ints) -> Floats:
        """The top left of the box round each cell."""
        shifts = 0 if self.stagger is None else (cells % 2) @ self.stagger
        return np.asarray(cells @ self.steps + shifts + self.origin)

    def centres(self, cells: Ints) -> Floats:
        return self.corners(cells) + self.size / 2

    def block(self, first: Ints, last: Ints) -> Any:
        """The shapely area of all columns and rows from one cell to another."""
        if self.stagger is not None:
            return self.area(cells_between(first, last))
        ends = np.array([first, last, (first[0], last[1]), (last[0], first[1])])
        points = self.corners(ends)[:, None] + self.outline
        return shapely.MultiPoint(points.reshape(-1, 2)).convex_hull

    def area(self, cells: Ints) -> Any:
        """The shapely area of some cells, traced along the edges that only one of them has."""
        # Without the origin, every coordinate is a multiple of a half, and so exact.
        corners = replace(self, origin=(0, 0)).corners(cells)
        corners = corners[np.unique(as_points(corners), return_index=True)[1]]
        present, middle = as_points(corners), self.size / 2
        edges, inside = [], []
        for edge in np.stack([self.outline, np.roll(self.outline, -1, axis=0)], axis=1):
            # The neighbour across an edge is the cell, turned about that edge's midpoint.
            beyond = as_points(corners + edge.sum(axis=0) - 2 * middle)
            is_shared = present[np.searchsorted(present, beyond) % len(present)] == beyond
            edges.append(corners[~is_shared, None] + edge)
            inside.append(corners[~is_shared] + middle)
        require_few(sum(map(len, edges)), MOST_EDGES, "tile edges in the outline of a surface")
        lines: Any = shapely.linestrings(np.concatenate(edges))
        faces = shapely.get_parts(shapely.polygonize(lines))
        # Every face but a hole holds a cell whose first edge is on the outline.
        tree = shapely.STRtree(shapely.points(inside[0]))
        filled = faces[np.unique(tree.query(faces, "contains")[0])]
        area = shapely.MultiPolygon(list(shapely.simplify(filled, 0, preserve_topology=False)))
        return shapely.transform(area, lambda xy: xy + self.origin)


def cells_between(first: Any, last: Any) -> Ints:
    """The column and row of each cell from one corner of a block to the other, both included."""
    columns, rows = (np.arange(a, b + 1) for a, b in zip(first, last, strict=True))
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
