"""Puts a Tiled map's layers, tiles and objects together as a level."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import shapely

from gamespace.errors import SceneObject, TextMark
from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.level_object import LevelObject, labels_of
from gamespace.sources.tiles import files
from gamespace.sources.tiles.files import require_few, validated
from gamespace.sources.tiles.grid import Grid, Pair
from gamespace.sources.tiles.level import (
    Layer,
    Patch,
    TileLevel,
    cells_by_value,
    tile_objects,
)
from gamespace.sources.tiles.places import ObjectPlace
from gamespace.sources.tiles.tiled import records
from gamespace.sources.tiles.tiled.cells import chunks_of, decoded_cells
from gamespace.sources.tiles.tiled.library import Library, read_tree
from gamespace.sources.tiles.tiled.shapes import PlacedTile, Projection, moved, outline, turn
from gamespace.sources.tiles.tiled.tmx import Tree


def read_tiled(path: Path, scale: Pair) -> TileLevel:
    """Reads a map. Its objects' points are multiplied by `scale`. Raises Unreadable."""
    tree = read_tree(path, "map")
    if "orientation" not in tree:
        raise Unreadable("is no Tiled map; it has no orientation")
    return _Reader(path, validated(records.Map, tree), scale).level()


@dataclass(frozen=True)
class _Leaf:
    """A layer that is no group, with what it takes over from the groups round it."""

    layer: records.Layer
    offset: Pair
    labels: tuple[str, ...]
    path: str


def _leaves(layers: Sequence[records.Layer], group: _Leaf | None = None) -> Iterator[_Leaf]:
    """All layers from the bottom up, hidden ones too: collision is usually drawn on those."""
    for layer in layers:
        x, y = group.offset if group else (0, 0)
        path = f"{group.path}/{layer.name}" if group else layer.name
        own = (layer.name, path, *labels_of(layer.kind, layer.properties))
        labels = tuple(filter(None, dict.fromkeys(own + (group.labels if group else ()))))
        leaf = _Leaf(layer, (x + layer.offsetx, y + layer.offsety), labels, path)
        yield from _leaves(layer.layers, leaf) if layer.type == "group" else [leaf]


def _grid_of(tiled: records.Map) -> Grid:
    width, height = tiled.tilewidth, tiled.tileheight
    if tiled.orientation == "orthogonal":
        return Grid.orthogonal(width, height)
    if tiled.orientation == "isometric":
        return Grid.isometric(width, height, tiled.height)
    side = tiled.hexsidelength if tiled.orientation == "hexagonal" else 0
    along_x = tiled.staggeraxis == "x"
    if min(width, height) < 2 or side > (width if along_x else height) // 2 * 2:
        raise Unreadable(f"has tiles of {width} by {height} pixels, too small for their shape")
    return Grid.staggered(width, height, side, along_x=along_x, even=tiled.staggerindex == "even")


def _squash_of(tiled: records.Map, grid: Grid) -> float:
    """The factor on y that makes a diamond square, or a hexagon as far from all six neighbours."""
    if tiled.orientation == "orthogonal":
        return 1.0
    if tiled.orientation != "hexagonal":
        return float(grid.size[0] / grid.size[1])
    # Rows of regular hexagons are this share of a step along a row apart.
    pitch = math.sqrt(3) / 2
    column, row = grid.steps.diagonal()
    return float(column / row * (1 / pitch if tiled.staggeraxis == "x" else pitch))


class _Reader:
    """Reads the layers of one map, and collects its objects on the way."""

    def __init__(self, path: Path, tiled: records.Map, scale: Pair) -> None:
        self._path, self._map, self._scale = path, tiled, scale
        self._grid, self._leaves = _grid_of(tiled), list(_leaves(tiled.layers))
        self._require_small()
        self._library = Library(path, tiled.tilesets)
        self._is_isometric = tiled.orientation == "isometric"
        self._projection = (
            Projection.isometric(tiled.tilewidth, tiled.tileheight, tiled.height)
            if self._is_isometric
            else Projection.flat()
        )
        self._tiles: list[LevelObject] = []
        self._objects: list[tuple[int, LevelObject]] = []  # each with its id

    def level(self) -> TileLevel:
        layers = [self._layer(leaf) for leaf in self._leaves]
        # The oldest object of a name keeps it, so that adding another renames nothing.
        named: set[str] = set()
        objects = []
        for _, one in sorted(self._objects, key=lambda pair: pair[0]):
            objects.append(one if one.name in named else replace(one, full_name=one.name))
            named.add(one.name)
        squash = _squash_of(self._map, self._grid)
        return TileLevel(self._extent(layers), self._grid, layers, objects + self._tiles, squash)

    def _require_small(self) -> None:
        """Refuses a map by the sizes that it states, before any layer is decoded."""
        layers = [leaf.layer for leaf in self._leaves]
        sizes = [sum(one.width * one.height for one in self._chunks(layer)) for layer in layers]
        require_few(max(sizes, default=0), files.MOST_CELLS, "cells in a layer")
        require_few(sum(sizes), files.MOST_CELLS_IN_ALL, "cells in all its layers")
        require_few(sum(len(layer.objects) for layer in layers), files.MOST_OBJECTS, "objects")

    def _chunks(self, layer: records.Layer) -> list[records.Chunk]:
        return chunks_of(layer, is_infinite=self._map.infinite) if layer.type == "tilelayer" else []

    def _extent(self, layers: list[Layer]) -> Any:
        """The map's cells. Those of an infinite map are the fewest that hold all its tiles."""
        patches = [patch for layer in layers for patch in layer.patches]
        first, last = np.zeros(2, np.int64), np.array([self._map.width, self._map.height]) - 1
        if self._map.infinite:
            if used := [patch.cells for patch in patches if patch.cells is not None]:
                first, last = np.concatenate(used).min(axis=0), np.concatenate(used).max(axis=0)
            elif shapes := [patch.shape for patch in patches if not patch.lacks_area]:
                return shapely.box(*shapely.total_bounds(shapes))
        if (last < first).any():
            raise Unreadable("has no cells")
        if self._grid.stagger is not None:
            require_few(int(np.prod(last - first + 1)), files.MOST_CELLS, "cells in a layer")
        return self._grid.block(first, last)

    def _layer(self, leaf: _Leaf) -> Layer:
        layer, grid = leaf.layer, self._grid.shifted(leaf.offset)
        if layer.type == "imagelayer":
            patches = [Patch(leaf.labels, lacks_area="a picture")]
        elif layer.type == "objectgroup":
            patches = [self._object(leaf, tree) for tree in layer.objects]
        else:
            patches = list(self._tile_patches(leaf, grid))
        return Layer(layer.name, grid, patches, is_picture=layer.type == "imagelayer")

    def _tile_patches(self, leaf: _Leaf, grid: Grid) -> Iterator[Patch]:
        """A patch for each kind of tile in a layer. They are also collected for [roles]."""
        decoded = decoded_cells(leaf.layer, self._chunks(leaf.layer))
        require_few(len(np.unique(decoded[1])), files.MOST_OBJECTS, "kinds of tile in a layer")
        is_hexagonal = self._map.orientation == "hexagonal"
        for gid, cells in cells_by_value(*decoded):
            tile = self._library.tile(gid)
            size = grid.size if tile.tileset.tilerendersize == "grid" else tile.size

            def in_cell(shape: Any, tile: PlacedTile = tile, size: Any = size) -> Any:
                drawn = tile.drawn(shape, size, is_hexagonal=is_hexagonal)
                return moved(drawn, np.eye(2), (0, grid.size[1]))

            own = labels_of(tile.tile.kind, tile.tile.properties)
            colliders = _colliders(tile, self._library.colliders(gid), in_cell)
            labels = (*own, *_numbered(tile), *leaf.labels, *_inherited(tile))
            patch = Patch(labels, cells, colliders=colliders)
            name = tile.tile.kind.strip() or leaf.layer.name.strip() or "tile"
            self._tiles.append(tile_objects(self._path.name, name, patch, grid, self._scale))
            yield patch

    def _object(self, leaf: _Leaf, tree: Tree) -> Patch:
        """An object as a patch to paint. It is also collected for [roles]."""
        one, tile, collision = self._library.object(tree)
        projection = replace(self._projection, origin=self._projection.origin + leaf.offset)
        kind, properties, colliders = one.kind, one.properties, []
        if tile is None:
            shape = outline(one, projection)
            centre = shapely.get_coordinates(shape.centroid)[0]
        else:
            kind, properties = kind or tile.tile.kind, tile.tile.properties | properties
            size = np.where([one.width, one.height], [one.width, one.height], tile.size)
            corner = tile.bottom_left(size, is_isometric=self._is_isometric)
            basis, anchor = turn(one.rotation), projection.anchor(one)

            def on_map(shape: Any) -> Any:
                return moved(tile.drawn(shape, size), basis, corner @ basis + anchor)

            shape = on_map(shapely.box(0, 0, *tile.size))
            colliders = _colliders(tile, collision, on_map)
            # An isometric picture stands upright on its anchor, and any other lies flat.
            centre = anchor if self._is_isometric else shapely.get_coordinates(shape.centroid)[0]
        labels = (*labels_of(kind, properties), *(_numbered(tile) if tile else ()), *leaf.labels)
        labels += _inherited(tile) if tile else ()
        name = one.name.strip() or kind.strip() or leaf.layer.name.strip() or "object"
        full_name = f"{name}#{one.id}" if one.id else name
        point = centre * self._scale
        in_editor = ObjectPlace((one.x, one.y), point, self._scale, projection.basis)
        mark = _mark_of(one, self._path)
        origin = SceneObject(
            self._path.name, name, kind="object", id=one.id, in_editor=in_editor, mark=mark
        )
        path = f"{leaf.path}/{name}"
        placed = LevelObject(name, full_name, origin, point.tolist, labels, path, is_numbered=True)
        self._objects.append((one.id, placed))
        lacks_area = "" if shape.area else "a point"
        if one.text is not None:
            lacks_area = "a text"
        named = (one.name, *labels) if one.name else labels
        return Patch(named, shape=shape, colliders=colliders, lacks_area=lacks_area)


def _mark_of(one: records.Object, path: Path) -> TextMark:
    """Finds an object in its map's XML or JSON. Layers, tiles and tiles' shapes have ids too."""
    in_xml = rf'\A(?s:.*)<object id="{one.id}"'  # the last, since tilesets come first
    name = re.escape(json.dumps(one.name, ensure_ascii=False))
    in_json = rf'"id":\s*{one.id}(?=,\s*("name":\s*{name}|"template"))'
    return TextMark(path, f"{in_xml}|{in_json}")


def _numbered(tile: PlacedTile) -> tuple[str, ...]:
    """The label of a tile that has no better one, such as "dungeon#12"."""
    return (f"{tile.tileset.name}#{tile.tile.id}",)


def _inherited(tile: PlacedTile) -> tuple[str, ...]:
    """The least particular labels of a tile: its picture's file name, and those of its tileset."""
    picture = PureWindowsPath(tile.tile.image).name  # which splits at either kind of slash
    return *filter(None, [picture]), *labels_of(tile.tileset.kind, tile.tileset.properties)


def _colliders(
    tile: PlacedTile, objects: list[records.Object], place: Callable[[Any], Any]
) -> list[tuple[tuple[str, ...], Any]]:
    """A tile's collision shapes with their labels. `place` takes a shape from its picture."""
    shapes = [(one, tile.collider(one)) for one in objects if one.text is None]
    return [
        (tuple(filter(None, [one.name, *labels_of(one.kind, one.properties)])), place(shape))
        for one, shape in shapes
        if shape.area
    ]
