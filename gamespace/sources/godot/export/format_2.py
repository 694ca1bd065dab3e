"""SCENE.gamespace.json: a table of shapes, and the bodies and regions that place them."""

import zlib
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gamespace.arrays import Floats
from gamespace.mapfile.fields import NotNegative
from gamespace.sources.godot.export.contents import (
    Body,
    Entry,
    Export,
    LinkEntry,
    PartEntry,
    Shape,
    ShapeKind,
    VertexIndex,
)
from gamespace.sources.godot.navigation import MOST_CORNERS, Region, polygon_table
from gamespace.sources.godot.tree import is_sane
from gamespace.sources.spatial.formats.faces import MOST_TRIANGLES

# In all of an export. A few deflated bytes can unpack to any amount.
MOST_NUMBERS = 10 * MOST_TRIANGLES

# The kinds of shape that a body may have, with the least points and the size of their groups.
_BODY_SHAPES = {
    2: {"polygon": (1, 1), "segments": (2, 2), "boundary": (2, 2)},
    3: {"triangles": (3, 3), "hull": (1, 1), "heights": (1, 1), "boundary": (2, 2)},
}


class _Shape(Entry):
    """A collision shape or navigation mesh."""

    kind: ShapeKind
    numbers: str
    width: Annotated[int, Field(ge=1)] = 1
    radius: NotNegative = 0
    polygons: list[list[VertexIndex]] = Field(default_factory=list)


class _Placing(Entry):
    """A shape, by its place in the table, and the transforms that it is `at`."""

    dimensions: Literal[2, 3]
    shape: VertexIndex
    at: str


class _Body(_Placing):
    """A solid body, an area, or the ground of a layer of tiles."""

    path: str
    names: list[str]
    layers: int
    solid: bool


class _Regions(_Placing, PartEntry):
    """A navigation region, or those that one mesh makes in some `cells` of a grid."""

    cells: str = ""
    use_edge_connections: bool = True


class Format2(Entry):
    """The whole file."""

    format: Literal[2]
    from_game: bool
    files: list[tuple[str, str]]
    unread: list[str]
    bodies: list[_Body]
    regions: list[_Regions]
    links: list[LinkEntry]
    shapes: list[_Shape]

    def export(self, path: Path, scene: Path, root: Path) -> Export:
        """The contents of the file at `path`, for a scene of the project at `root`.

        Raises ValueError.
        """
        unpacker = _Unpacker(self.shapes)
        digests = {root / name.removeprefix("res://"): digest for name, digest in self.files}
        return Export(
            path,
            {scene: ""} | digests,  # so the export of another scene is out of date
            [region for entry in self.regions for region in unpacker.regions(entry)],
            [entry.link() for entry in self.links],
            [unpacker.body(entry) for entry in self.bodies],
            self.unread,
            self.from_game,
        )


class _Unpacker:
    """Decodes an export's packed numbers, within the limits on size."""

    def __init__(self, entries: list[_Shape]) -> None:
        self._entries = entries
        self._shapes: dict[tuple[int, int], Shape] = {}
        self._numbers_left, self._corners_left = MOST_NUMBERS, MOST_CORNERS

    def body(self, entry: _Body) -> Body:
        shape = self._shape(entry)
        least, group = _BODY_SHAPES[entry.dimensions].get(shape.kind, (np.inf, 1))
        if len(shape.points) < least or len(shape.points) % group:
            raise ValueError(f'"{entry.path}" has a shape that makes no sense')
        transforms = self._transforms(entry)
        return Body(entry.path, entry.names, entry.layers, entry.solid, shape, transforms)

    def regions(self, entry: _Regions) -> Iterator[Region]:
        points, transforms = self._shape(entry).points, self._transforms(entry)
        corners, sizes = polygon_table(self._entries[entry.shape].polygons, len(points))
        self._corners_left -= len(transforms) * max(len(corners), len(points))
        if self._corners_left < 0:
            raise ValueError(f"its navigation is past the limit of {MOST_CORNERS:,} corners")
        names = [entry.name] * len(transforms)
        if entry.cells:
            cells = self._rows(entry.cells, entry.dimensions).astype(np.int64)
            names = [f"{entry.name} {tuple(cell)}" for cell in cells.tolist()]
        for name, transform in zip(names, transforms, strict=True):
            yield Region(
                vertices=points @ transform[:-1] + transform[-1],
                corners=corners,
                sizes=sizes,
                joins_near_edges=entry.use_edge_connections,
                **entry.model_copy(update={"name": name}).common(),
            )

    def _shape(self, placing: _Placing) -> Shape:
        if placing.shape >= len(self._entries):
            raise ValueError(f"it has no shape number {placing.shape}")
        if (key := (placing.shape, placing.dimensions)) not in self._shapes:
            entry = self._entries[placing.shape]
            if entry.kind == "heights":
                points = _grid(self._unpacked(entry.numbers, entry.width))
            else:
                points = self._rows(entry.numbers, placing.dimensions)
            self._shapes[key] = Shape(entry.kind, points, entry.width, entry.radius)
        return self._shapes[key]

    def _transforms(self, placing: _Placing) -> Floats:
        size = placing.dimensions
        return self._rows(placing.at, size * (size + 1)).reshape(-1, size + 1, size)

    def _rows(self, text: str, size: int) -> Floats:
        if not is_sane(rows := self._unpacked(text, size)):
            raise ValueError("a number is not finite")
        return rows

    def _unpacked(self, text: str, size: int) -> Floats:
        """Rows of `size` numbers, from 32-bit floats that are deflated and in base 64."""
        inflater = zlib.decompressobj()
        try:
            data = inflater.decompress(b64decode(text), 4 * self._numbers_left + 1)
        except zlib.error:
            raise ValueError("some of its numbers are corrupt") from None
        if len(data) > 4 * self._numbers_left:
            raise ValueError(f"it is past the limit of {MOST_NUMBERS:,} numbers")
        if not inflater.eof or not data or len(data) % (4 * size):
            raise ValueError("some of its numbers are missing")
        self._numbers_left -= len(data) // 4
        with np.errstate(invalid="ignore"):
            return np.frombuffer(data, "<f4").astype(np.float64).reshape(-1, size)


def _grid(heights: Floats) -> Floats:
    """A height map's points, one unit apart and centred. A hole's height is not a number."""
    z, x = np.indices(heights.shape) - (np.array(heights.shape)[:, None, None] - 1) / 2
    return np.stack([x, np.where(np.isfinite(heights), heights, np.nan), z], -1).reshape(-1, 3)
