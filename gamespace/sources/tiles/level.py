"""A tile map as it was read, whichever editor made it. Lengths are in the editor's pixels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from gamespace.arrays import Ints
from gamespace.errors import SceneObject
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Merger
from gamespace.sources.tiles.grid import Grid, Pair
from gamespace.sources.tiles.places import tile_place

_KEPT_WITHIN = 3  # cells, that a tile may move and keep its name


@dataclass(frozen=True, eq=False)
class Patch:
    """What a surface can be given to: an object, or all the tiles of one kind in a layer."""

    labels: tuple[str, ...]  # what patterns are matched against, the most particular first
    cells: Ints | None = None  # for tiles, the column and row of each
    shape: Any = None  # for an object, its shapely area
    # Each collision shape with its own labels. That of a tile is placed from its cell's corner.
    colliders: Sequence[tuple[tuple[str, ...], Any]] = ()
    lacks_area: str = ""  # what it is, such as "a point", if it can have no surface


@dataclass(frozen=True)
class Layer:
    """One layer of tiles or of objects."""

    name: str
    grid: Grid
    patches: list[Patch]
    is_picture: bool = False


@dataclass(frozen=True, eq=False)
class TileLevel:
    """The layers of a level, and the objects that [roles] picks from."""

    extent: Any  # the shapely area that the level covers
    grid: Grid
    layers: list[Layer]  # from the bottom up
    placed: list[LevelObject] = field(repr=False)
    squash: float = 1.0  # how many times as tall a cell is on the ground as on the screen

    @property
    def labels(self) -> list[str]:
        """All that a pattern of source.names can match, the layers first."""
        found = [layer.name for layer in self.layers]
        for patch in (patch for layer in self.layers for patch in layer.patches):
            found += patch.labels
            found += (label for labels, _ in patch.colliders for label in labels)
        return [label for label in dict.fromkeys(found) if label]

    @property
    def labels_of_areas(self) -> Counter[str]:
        """The labels that can be given a surface, with how many tiles and objects have each."""
        counts = Counter[str]()
        for patch in (one for layer in self.layers for one in layer.patches if not one.lacks_area):
            own = (label for label in patch.labels if label.strip() and label.isprintable())
            counts.update(dict.fromkeys(own, 1 if patch.cells is None else len(patch.cells)))
        return counts

    @property
    def has_colliders(self) -> bool:
        return any(patch.colliders for layer in self.layers for patch in layer.patches)

    def add_to(self, merger: Merger) -> None:
        """A tile map brings nodes only through roles."""


def cells_by_value(cells: Ints, values: Ints) -> Iterator[tuple[int, Ints]]:
    """Each value that occurs, with the cells that have it."""
    order = np.argsort(values, kind="stable")
    kinds, starts = np.unique(values[order], return_index=True)
    return zip(kinds.tolist(), np.split(cells[order], starts)[1:], strict=True)


def filled_cells(values: Ints, width: int) -> tuple[Ints, Ints]:
    """The column and row of each value that is not 0, and those values. They come row by row."""
    where = np.flatnonzero(values)
    return np.c_[where % max(width, 1), where // max(width, 1)], values[where]


def tile_objects(file: str, name: str, patch: Patch, grid: Grid, scale: Pair) -> LevelObject:
    """One object that stands for all the tiles of a patch, until a role asks for each."""
    assert patch.cells is not None
    first = grid.centres(patch.cells[:1])[0] * scale
    one = LevelObject(name, name, SceneObject(file, name), first.tolist, patch.labels)
    each = partial(_each_tile, one, file, patch.cells, grid, scale)
    return replace(one, count=len(patch.cells), copies=each)


def _each_tile(
    one: LevelObject, file: str, cells: Ints, grid: Grid, scale: Pair
) -> Iterator[LevelObject]:
    in_editor = partial(tile_place, grid, scale)
    for (column, row), centre in zip(cells.tolist(), grid.centres(cells) * scale, strict=True):
        name = f"{one.name}_{column}_{row}"
        origin = SceneObject(file, name, kind="tile", in_editor=in_editor)
        yield replace(
            one, full_name=name, origin=origin, locate=centre.tolist, keeps_name_within=_KEPT_WITHIN
        )
