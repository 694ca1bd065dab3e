"""The tile map sources: Tiled and LDtk. No picture is read.

`tiled` and `ldtk` each turn their editor's files into a `level.TileLevel`, and `source` paints
that level's layers with the surfaces that the map file gives them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from gamespace.errors import MapError, Problem
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.mapfile.fields import Name, Names
from gamespace.mapfile.references import unknown
from gamespace.mapfile.source_table import Revision, SourceObjects, SourceTable
from gamespace.progress import announce
from gamespace.sources.tiles.references import files_named

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.mapfile.schema import MapFile
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.source import Source
    from gamespace.sources.tiles.level import TileLevel

Factor = Annotated[float, Field(ge=1e-6, le=1e6)]


class TilesTable(SourceTable):
    """The keys of [source] that every tile map has."""

    is_flat = True

    names: dict[Name, Name] | None = None
    """The surface of each layer, class of tile or object, or IntGrid value. * and ? are wildcards,
    and case is ignored. By default, what has a name such as "collisions" or "walls" is wall."""
    ignore: Names = Field(default_factory=list)
    """What paints no surface and has no collision, with the same names and wildcards."""
    scale: Factor | Annotated[list[Factor], Field(min_length=2, max_length=2)] = 1
    """A factor from the editor's pixels to map units, or one for x and one for y. With just one,
    an isometric or hexagonal map is measured on the ground; [1, 1] measures it on the screen."""

    @property
    def factors(self) -> tuple[float, float]:
        """The width and the height of a pixel, in the map file's coordinates."""
        x, y = self.scale if isinstance(self.scale, list) else (self.scale, self.scale)
        return x, y

    def stretch(self, objects: SourceObjects | None) -> float:
        from gamespace.sources.tiles.level import TileLevel

        assert isinstance(objects, TileLevel)
        return 1.0 if isinstance(self.scale, list) else objects.squash

    def conflicts(self, file: MapFile) -> Iterator[Problem]:
        for pattern, surface in (self.names or {}).items():
            key = ("source", "names", pattern)
            yield from unknown(key, [surface], "in [surfaces]", file.all_surfaces)

    def read_objects(self, map_path: Path) -> TileLevel:
        announce(f"Reading {self.typed_path}")
        try:
            return self._read(map_path, beside(map_path, self.typed_path))
        except Unreadable as error:
            raise MapError(map_path, self.problem(str(error))) from None

    def _read(self, map_path: Path, path: Path) -> TileLevel:
        """Reads the level at `path`. Raises Unreadable or MapError."""
        raise NotImplementedError

    def open(self, document: Document) -> Source:
        from gamespace.sources.tiles.level import TileLevel
        from gamespace.sources.tiles.source import TileSource

        assert isinstance(document.objects, TileLevel)
        return TileSource(document, self, document.objects)


class TiledTable(TilesTable):
    """A map made with Tiled."""

    key = "tiled"

    tiled: Name
    """The path of a .tmx, .tmj or .json map."""

    def _read(self, map_path: Path, path: Path) -> TileLevel:
        from gamespace.sources.tiles.tiled.read import read_tiled

        return read_tiled(path, self.factors)

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        return "a Tiled map", (".tmx", ".tmj", ".json")

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        from gamespace.sources.tiles.draft import draft_surfaces

        given.require_none(draft)
        draft.name_source(cls.key, typed_path)
        draft_surfaces(draft, draft.source(cls).read_objects(draft.path))

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        return files_named(path, content, ("source", "template"), _TILED_SUFFIXES)


_TILED_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml", ".tmj", ".tsj", ".tj", ".json")


class LdtkTable(TilesTable):
    """One level of an LDtk project."""

    key = "ldtk"

    ldtk: Name
    """The path of an .ldtk project."""
    level: Name | None = None
    """The level's identifier, if the project has several."""

    def _read(self, map_path: Path, path: Path) -> TileLevel:
        from gamespace.sources.tiles.ldtk import LdtkProject

        project = LdtkProject(path)
        return project.read_level(project.find(self.level, map_path), self.factors)

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        return "an LDtk project", (".ldtk",)

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        from gamespace.sources.tiles.draft import draft_level, draft_surfaces

        given.require_none(draft)
        draft.name_source(cls.key, typed_path)
        draft_level(draft, typed_path)
        draft_surfaces(draft, draft.source(cls).read_objects(draft.path))

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        return files_named(path, content, ("externalRelPath",), (".ldtk", ".json"))
