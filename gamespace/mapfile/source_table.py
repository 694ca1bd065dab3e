"""The [source] table. Each kind of source subclasses it, to declare its keys and its readers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from gamespace.errors import Problem
from gamespace.mapfile.fields import Table

if TYPE_CHECKING:
    from gamespace.mapfile.level_object import LevelObject
    from gamespace.mapfile.merging import Merger
    from gamespace.mapfile.read import Document
    from gamespace.mapfile.schema import MapFile
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.image.minimap import Minimap
    from gamespace.sources.source import Source


class SourceObjects(Protocol):
    """The things that a designer has placed in the level's own file."""

    @property
    def placed(self) -> Sequence[LevelObject]:
        """The objects that [roles] picks from."""

    def add_to(self, merger: Merger) -> None:
        """Adds the nodes, links, surfaces and settings that they stand for without a role."""


class Revision(Protocol):
    """The files of a repository as they once were. Paths are absolute."""

    root: Path

    def has(self, path: Path) -> bool:
        """Whether there was a file or folder at this path."""

    def content(self, path: Path) -> bytes | None:
        """What a file held, or None if the revision has no such file."""

    def names_in(self, folder: Path) -> list[str]:
        """The names of a folder's files and folders."""

    def below(self, folder: Path, endings: Sequence[str], holding: str = "") -> Iterator[Path]:
        """The files under a folder that have one of some endings, and hold a text."""


class SourceTable(Table):
    """Where the level's geometry comes from.

    A subclass has a field for each of its keys, and implements `open`. All else is optional. Its
    methods import what they need when called, so that a map pays only for its own kind.
    """

    key: ClassVar[str]  # the field that names the file, and so selects this kind
    is_flat: ClassVar[bool] = False  # whether its points always have two numbers
    has_layers: ClassVar[bool] = False  # whether a movement profile's `layers` mean anything
    needs_roles: ClassVar[bool] = False  # whether only [roles] has a use for its objects
    whole_map_suffixes: ClassVar[tuple[str, ...]] = ()  # of files that need no map file

    @property
    def typed_path(self) -> str:
        """The level's file, as the map file names it."""
        return str(getattr(self, self.key))

    @property
    def up_axis(self) -> str:
        """Which of "x", "y" and "z" is the height in a point of three numbers."""
        return "y"

    def problem(self, message: str) -> Problem:
        """A problem with the level's file, in words that follow its name."""
        return Problem(message, ("source", self.key), f'"{self.typed_path}"')

    def conflicts(self, file: MapFile) -> Iterable[Problem]:
        """Where this table and the rest of the map file do not fit together."""
        return ()

    def read_objects(self, map_path: Path) -> SourceObjects | None:
        """Reads the level's own objects, if it has any. Raises MapError."""
        return None

    def stretch(self, objects: SourceObjects | None) -> float:
        """The length on the ground of one unit of a flat map's y, given the level's objects.

        It is 1 unless the level is drawn at a slant, as an isometric one is.
        """
        return 1.0

    def open(self, document: Document) -> Source:
        """Reads the level's geometry. Raises MapError."""
        raise NotImplementedError

    def minimap(self, map_path: Path) -> Minimap | None:
        """The picture that the editor shows under the map, if the level is one."""
        return None

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        """For `init`: what to call the files that `draft` takes, and their suffixes."""
        return "", ()

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        """For `init`: writes [source], and whatever else a map of this file needs."""
        raise NotImplementedError

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        """For `diff --since`: the other files that reading this one may lead to."""
        return ()
