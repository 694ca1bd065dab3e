"""Outlines objects and collision shapes where Tiled draws them, in pixels, with y down."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.sources.tiles.tiled.records import Object, Tile, Tileset

# The flags on top of a gid. On a hexagonal map the last two turn the tile by 60 and 120 degrees.
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = (1 << bit for bit in (31, 30, 29, 28))
ID_MASK = TURN_120 - 1

_LINE_WIDTH = 1  # of a polyline, in pixels
_ARC_STEPS = 16  # in a quarter of an ellipse

# For each objectalignment, where a tile object's x and y are: shares of its width and its height.
_ANCHORS = {
    "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


@dataclass(frozen=True)
class Projection:
    """How objects' coordinates become the picture's. They differ only on an isometric grid."""

    basis: Floats
    origin: Floats

    @classmethod
    def flat(cls) -> "Projection":
        return cls(np.eye(2), np.zeros(2))

    @classmethod
    def isometric(cls, width: float, height: float, rows: int) -> "Projection":
        """A cell's side is `height` long in the objects' coordinates."""
        basis = np.array([(width, height), (-width, height)]) / (2 * height)
        return cls(basis, np.array([rows * width / 2, 0]))

    def anchor(self, one: Object) -> Floats:
        """The point of the picture round which an object turns."""
        return np.asarray(np.array([one.x, one.y]) @ self.basis + self.origin)


def moved(shape: Any, basis: Any, shift: Any) -> Any:
    """A shapely shape with its points, as rows, multiplied by `basis` and then shifted."""
    return shapely.transform(shape, lambda xy: xy @ basis + shift)


def turn(degrees: float) -> Floats:
    """The basis that turns clockwise on the screen."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([(cos, sin), (-sin, cos)]).round(12)


def outline(one: Object, projection: Projection) -> Any:
    """An object that is no tile, as a shapely area or else a point."""
    basis = projection.basis @ turn(one.rotation)
    shape = moved(_own_shape(one), basis, projection.anchor(one))
    if shape.geom_type == "LineString":
        return shape.buffer(_LINE_WIDTH / 2, cap_style="square", join_style="mitre")
    return shape


def _own_shape(one: Object) -> Any:
    """An object's shape from its x and y, before it is turned."""
    points = [(point.x, point.y) for point in one.polygon or one.polyline]
    if len(points) > 2 and one.polygon:
        area = shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)
        if area.area:
            return area
    if len(points) > 1:
        return shapely.LineString(points)
    size = np.array([one.width, one.height])
    if one.point or not size.any():
        return shapely.Point(0, 0)
    if not size.all():
        return shapely.LineString([(0, 0), tuple(size)])
    if one.ellipse:
        return moved(shapely.Point(1, 1).buffer(1, _ARC_STEPS), np.diag(size / 2), 0)
    if one.capsule:
        radius = np.abs(size).min() / 2
        return shapely.LineString([(radius, radius), tuple(size - radius)]).buffer(
            radius, _ARC_STEPS
        )
    return shapely.box(0, 0, *size)


@dataclass(frozen=True)
class PlacedTile:
    """A tile of a tileset, with the flags of one use of it."""

    tileset: Tileset
    tile: Tile
    flags: int

    @property
    def size(self) -> Floats:
        """The width and height of its picture."""
        tile, tileset = self.tile, self.tileset
        width = tile.width or tile.imagewidth or tileset.tilewidth
        height = tile.height or tile.imageheight or tileset.tileheight
        return np.array([width, height], dtype=np.float64).clip(min=1)

    def collider(self, one: Object) -> Any:
        """One of its collision shapes, from the top left of its picture."""
        grid, projection = self.tileset.grid, Projection.flat()
        if grid.orientation == "isometric" and grid.height:
            cell = Projection.isometric(grid.width, grid.height, 1)
            projection = Projection(
                cell.basis, np.add(cell.origin, (0, self.size[1] - grid.height))
            )
        return outline(one, projection)

    def drawn(self, shape: Any, size: Floats, *, is_hexagonal: bool = False) -> Any:
        """A shape on its picture, once that is flipped and drawn at `size`.

        The result is measured from the bottom left corner of the place where it is drawn.
        """
        scale = size / self.size
        if self.tileset.fillmode == "preserve-aspect-fit":
            scale = np.full(2, scale.min())
        flips = np.diag([-1.0 if self.flags & flag else 1.0 for flag in (FLIP_X, FLIP_Y)])
        if is_hexagonal:
            turns = ((FLIP_DIAGONAL, 60), (TURN_120, 120))
            flips = flips @ turn(sum(degrees for flag, degrees in turns if self.flags & flag))
        elif self.flags & FLIP_DIAGONAL:
            flips, size = flips[::-1], size[::-1]
        offset = self.tileset.tileoffset
        centre = size * (0.5, -0.5) + scale * (offset.x, offset.y)
        basis = np.diag(scale) @ flips
        return moved(shape, basis, centre - self.size / 2 @ basis)

    def bottom_left(self, size: Floats, *, is_isometric: bool) -> Floats:
        """Where that corner of a tile object of this size is, from the object's x and y."""
        side = self.tileset.objectalignment
        if side == "unspecified":
            side = "bottom" if is_isometric else "bottomleft"
        across, down = _ANCHORS.get(side, _ANCHORS["center"])
        return size * (-across, 1 - down)
