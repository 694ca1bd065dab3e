"""Finds the tilesets and templates that a map uses, and reads each file once."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gamespace.mapfile.disk import Unreadable, beside
from gamespace.sources.tiles.files import MOST_CORNERS, needing, read_json, require_few, validated
from gamespace.sources.tiles.tiled.records import (
    Object,
    Template,
    Tile,
    Tileset,
    TilesetUse,
    by_name,
)
from gamespace.sources.tiles.tiled.shapes import ID_MASK, PlacedTile
from gamespace.sources.tiles.tiled.tmx import XML_SUFFIXES, Tree, read_xml

_SHAPE_KEYS = {"point", "ellipse", "capsule", "polygon", "polyline", "text"}


def read_tree(path: Path, what: str) -> Tree:
    """A "map", "tileset" or "template", in XML or JSON. Raises Unreadable."""
    return (read_xml if path.suffix.lower() in XML_SUFFIXES else read_json)(path, what)


@dataclass(frozen=True)
class _OpenTileset:
    """A tileset, with its tiles by id."""

    tileset: Tileset
    tiles: dict[int, Tile]
    path: Path  # of the file that holds it


class Library:
    """The tilesets and templates of the map at `path`. Its methods raise Unreadable."""

    def __init__(self, path: Path, uses: Sequence[TilesetUse]) -> None:
        self._path, self._corners = path, 0
        self._tilesets: dict[Path, _OpenTileset] = {}
        self._templates: dict[Path, Template] = {}
        self._uses = sorted(uses, key=lambda use: use.firstgid)
        self._firsts = [use.firstgid for use in self._uses]
        # A map often still lists a tileset that it no longer uses, and whose file is gone.
        self._own = cache(lambda index: self._open(path, self._uses[index]))

    def tile(self, gid: int) -> PlacedTile:
        """The tile that a gid of the map stands for."""
        return _placed(*self._find(gid))

    def colliders(self, gid: int) -> list[Object]:
        """The collision shapes of a tile of the map."""
        return self._colliders(*self._find(gid))

    def object(self, tree: Tree) -> tuple[Object, PlacedTile | None, list[Object]]:
        """An object of the map with its template put in, its tile, and that tile's collision."""
        one, path, template = self._object(tree, self._path)
        if not one.gid:
            return one, None, []
        if template and template.tileset and "gid" not in tree:
            found = self._open(path, template.tileset), template.tileset.firstgid, one.gid
        else:
            found = self._find(one.gid)
        return one, _placed(*found), self._colliders(*found)

    def _find(self, gid: int) -> tuple[_OpenTileset, int, int]:
        """A gid's tileset, that tileset's first gid, and the gid."""
        if (index := bisect_right(self._firsts, gid & ID_MASK) - 1) < 0:
            raise Unreadable(f"uses the tile {gid & ID_MASK}, which is in none of its tilesets")
        return self._own(index), self._firsts[index], gid

    def _colliders(self, opened: _OpenTileset, first: int, gid: int) -> list[Object]:
        group = _placed(opened, first, gid).tile.objectgroup
        return [self._object(tree, opened.path)[0] for tree in group.objects] if group else []

    def _object(self, tree: Tree, holder: Path) -> tuple[Object, Path, Template | None]:
        """An object that the file `holder` lists, with its template's path and the template."""
        if not (typed := str(tree.get("template") or "")):
            return self._counted(tree), holder, None
        if (path := beside(holder, typed)) not in self._templates:
            with needing(f"the template {typed}"):
                self._templates[path] = validated(Template, read_tree(path, "template"))
        template = self._templates[path]
        # A shape or class of the object's own replaces the template's, whichever key that has.
        overruled = set(_SHAPE_KEYS) if _SHAPE_KEYS & tree.keys() else set()
        if tree.get("class") or tree.get("type"):
            overruled |= {"class", "type"}
        shared = {key: value for key, value in template.object.items() if key not in overruled}
        own = {key: value for key, value in tree.items() if value != ""}
        tables = [by_name(one.get("properties")) for one in (shared, own)]
        if all(isinstance(table, dict) for table in tables):
            own["properties"] = tables[0] | tables[1]
        return self._counted(shared | own), path, template

    def _counted(self, tree: Tree) -> Object:
        """Validates an object, and counts its corners: a small file can repeat very many."""
        one = validated(Object, tree)
        self._corners += len(one.polygon or one.polyline) or 4
        require_few(self._corners, MOST_CORNERS, "corners in its objects")
        return one

    def _open(self, holder: Path, use: TilesetUse) -> _OpenTileset:
        if not use.source:
            return _indexed(validated(Tileset, use.model_extra), holder)
        if (path := beside(holder, use.source)) not in self._tilesets:
            with needing(f"the tileset {use.source}"):
                self._tilesets[path] = _indexed(
                    validated(Tileset, read_tree(path, "tileset")), path
                )
        return self._tilesets[path]


def _indexed(tileset: Tileset, path: Path) -> _OpenTileset:
    tiles = {tile.id: tile for tile in tileset.tiles}
    for number, properties in tileset.tileproperties.items():
        tiles[number] = tiles.get(number, Tile(id=number)).model_copy(
            update={"properties": properties}
        )
    return _OpenTileset(tileset, tiles, path)


def _placed(opened: _OpenTileset, first: int, gid: int) -> PlacedTile:
    number = (gid & ID_MASK) - first
    return PlacedTile(opened.tileset, opened.tiles.get(number) or Tile(id=number), gid & ~ID_MASK)
