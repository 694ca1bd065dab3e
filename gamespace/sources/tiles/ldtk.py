"""Reads a level of an LDtk project: its IntGrid, tile and entity layers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field

from gamespace.errors import MapError, Problem, SceneObject, TextMark
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.mapfile.level_object import LevelObject, labels_of
from gamespace.phrases import listed, suggest
from gamespace.sources.tiles.files import (
    MOST_CELLS,
    MOST_OBJECTS,
    Count,
    Pixels,
    Record,
    Size,
    needing,
    read_json,
    require_few,
    validated,
)
from gamespace.sources.tiles.grid import Grid, Pair
from gamespace.sources.tiles.level import (
    Layer,
    Patch,
    TileLevel,
    cells_by_value,
    filled_cells,
    tile_objects,
)
from gamespace.sources.tiles.places import ObjectPlace

Id = Annotated[int, Field(ge=0, lt=2**32)]


class _Value(Record):
    """What a number in an IntGrid layer stands for."""

    value: int
    identifier: str | None = None
    group: int = Field(0, alias="groupUid")


class _ValueGroup(Record):
    uid: int
    identifier: str | None = None


class _LayerDefinition(Record):
    uid: int
    values: list[_Value] = Field(default_factory=list, alias="intGridValues")
    groups: list[_ValueGroup] = Field(default_factory=list, alias="intGridValuesGroups")


class _TileTag(Record):
    name: str = Field(alias="enumValueId")
    tiles: set[int] = Field(alias="tileIds")


class _TilesetDefinition(Record):
    uid: int
    tags: list[_TileTag] = Field(default_factory=list, alias="enumTags")


class _Definitions(Record):
    layers: list[_LayerDefinition] = Field(default_factory=list)
    tilesets: list[_TilesetDefinition] = Field(default_factory=list)


class _EntityField(Record):
    name: str = Field(alias="__identifier")
    value: Any = Field(None, alias="__value")


class _Entity(Record):
    kind: str = Field(alias="__identifier", min_length=1)
    iid: str = ""
    px: tuple[Pixels, Pixels]  # where its pivot is
    pivot: tuple[Pixels, Pixels] = Field((0, 0), alias="__pivot")  # as a share of its size
    width: Pixels = 0
    height: Pixels = 0
    tags: list[str] = Field(default_factory=list, alias="__tags")
    fields: list[_EntityField] = Field(default_factory=list, alias="fieldInstances")


class _Tile(Record):
    px: tuple[Pixels, Pixels]
    t: Id  # its number in the tileset


class _LayerInstance(Record):
    name: str = Field(alias="__identifier", min_length=1)
    type: str = Field(alias="__type")
    definition: int = Field(-1, alias="layerDefUid")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    cell_size: Size = Field(alias="__gridSize")
    x: Pixels = Field(0, alias="__pxTotalOffsetX")
    y: Pixels = Field(0, alias="__pxTotalOffsetY")
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    values: list[Id] = Field(default_factory=list, alias="intGridCsv", max_length=MOST_CELLS)
    tiles: list[_Tile] = Field(default_factory=list, alias="gridTiles")
    auto_tiles: list[_Tile] = Field(default_factory=list, alias="autoLayerTiles")
    entities: list[_Entity] = Field(
        default_factory=list, alias="entityInstances", max_length=MOST_OBJECTS
    )


class _Contents(Record):
    """A level, of which only the one that is asked for is read."""

    width: Count = Field(alias="pxWid", gt=0)
    height: Count = Field(alias="pxHei", gt=0)
    layers: list[_LayerInstance] = Field(alias="layerInstances")  # from the top down


class _Level(Record, extra="allow"):
    identifier: str
    file: str | None = Field(None, alias="externalRelPath")


class _World(Record):
    identifier: str
    levels: list[_Level]


class _Project(Record):
    defs: _Definitions
    levels: list[_Level] = Field(default_factory=list)
    worlds: list[_World] = Field(default_factory=list)


class LdtkProject:
    """An .ldtk file. Raises Unreadable."""

    def __init__(self, path: Path) -> None:
        tree = read_json(path, "project")
        if "defs" not in tree:
            raise Unreadable("is no LDtk project; name the .ldtk file, and its level under level")
        self._path, self._project = path, validated(_Project, tree)
        worlds = self._project.worlds
        self.levels = {level.identifier: level for level in self._project.levels}
        for world in worlds:
            prefix = f"{world.identifier}/" if worlds[1:] else ""
            self.levels |= {prefix + level.identifier: level for level in world.levels}
        if not self.levels:
            raise Unreadable("has no levels")

    def find(self, typed: str | None, map_path: Path) -> str:
        """The name of the level that a map file asks for. Raises MapError."""
        fitting = [
            name
            for name, level in self.levels.items()
            if typed is None or typed.casefold() in (name.casefold(), level.identifier.casefold())
        ]
        if len(fitting) == 1:
            return fitting[0]
        message = f"must say which level is meant: {listed(fitting, 'or', most=30)}"
        if typed and not fitting:
            message = f"is not a level of {self._path.name}; {suggest(typed, self.levels)}"
        raise MapError(map_path, Problem(message, ("source", "level"), typed and f'"{typed}"'))

    def read_level(self, name: str, scale: Pair) -> TileLevel:
        """One level, measured from its own top left corner. Raises Unreadable."""
        level = self.levels[name]
        path = beside(self._path, level.file) if level.file else self._path
        if level.file:
            with needing(f"the level {level.file}"):
                contents = validated(_Contents, read_json(path, "level"))
        else:
            contents = validated(_Contents, level.model_extra)
        layers, placed = [], []
        for layer in reversed(contents.layers):
            grid = Grid.orthogonal(layer.cell_size, layer.cell_size).shifted((layer.x, layer.y))
            patches = list(self._values(layer) if layer.type == "IntGrid" else self._tiles(layer))
            for patch in patches:
                kind = next(
                    label for label in patch.labels if not label.isdigit() or label == layer.name
                )
                placed.append(tile_objects(self._path.name, kind, patch, grid, scale))
            for entity in layer.entities:
                patch, one = _entity(self._path.name, path, layer, entity, scale)
                patches.append(patch)
                placed.append(one)
            layers.append(Layer(layer.name, grid, patches))
        grid = layers[0].grid if layers else Grid.orthogonal(16, 16)
        return TileLevel(shapely.box(0, 0, contents.width, contents.height), grid, layers, placed)

    def _values(self, layer: _LayerInstance) -> Iterator[Patch]:
        """A patch for each value of an IntGrid layer. The tiles on top only show those values."""
        require_few(layer.columns * layer.rows, MOST_CELLS, "cells in a layer")
        if len(layer.values) != layer.columns * layer.rows:
            problem = f'lacks the values of the layer "{layer.name}"'
            raise Unreadable(f"{problem}; save it again with LDtk 1.0 or later")
        names: dict[int, list[str | None]] = {}
        for definition in self._project.defs.layers:
            if definition.uid == layer.definition:
                groups = {group.uid: group.identifier for group in definition.groups}
                names = {
                    one.value: [one.identifier, groups.get(one.group)] for one in definition.values
                }
        filled = filled_cells(np.array(layer.values, dtype=np.int64), layer.columns)
        for value, cells in cells_by_value(*filled):
            yield Patch((*filter(None, names.get(value, ())), str(value), layer.name), cells)

    def _tiles(self, layer: _LayerInstance) -> Iterator[Patch]:
        """A patch for each set of enum tags that the tiles of a layer have."""
        tilesets = (one for one in self._project.defs.tilesets if one.uid == layer.tileset)
        tags = [tag for tileset in tilesets for tag in tileset.tags]
        by_tags: dict[tuple[str, ...], set[tuple[int, int]]] = {}
        for tile in (*layer.tiles, *layer.auto_tiles):
            x, y = (round(pixels / layer.cell_size) for pixels in tile.px)
            own = tuple(tag.name for tag in tags if tile.t in tag.tiles)
            by_tags.setdefault(own, set()).add((x, y))
        for own, cells in by_tags.items():
            yield Patch((*own, layer.name), np.array(sorted(cells)))


def _entity(
    file: str, path: Path, layer: _LayerInstance, entity: _Entity, scale: Pair
) -> tuple[Patch, LevelObject]:
    """An entity as a rectangle to paint, and as an object at that rectangle's centre.

    `file` is the project's name, and `path` the file that holds the level.
    """
    size = np.array([entity.width, entity.height])
    corner = np.add(entity.px, (layer.x, layer.y)) - size * entity.pivot
    fields = {field.name: field.value for field in entity.fields}
    labels = (*labels_of(entity.kind, fields), *entity.tags, layer.name)
    name = f"{entity.kind}#{entity.iid[:8]}" if entity.iid else entity.kind
    centre = (corner + size / 2) * scale
    in_editor = ObjectPlace(entity.px, centre, scale, decimals=0)
    mark = TextMark(path, rf'"iid":\s*"{re.escape(entity.iid)}"')
    origin = SceneObject(file, name, kind="entity", in_editor=in_editor, mark=mark)
    one = LevelObject(entity.kind, name, origin, centre.tolist, labels, is_numbered=True)
    shape = shapely.box(*corner, *(corner + size))
    return Patch(labels, shape=shape, lacks_area="" if shape.area else "a point"), one
