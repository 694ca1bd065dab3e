"""Reads a map file together with all that its source and its CSV files bring."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path

from pydantic import ValidationError

from gamespace.cache import key_of
from gamespace.errors import MapError, Problem
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.files_read import FilesRead, recording
from gamespace.mapfile.merging import Merger
from gamespace.mapfile.read import Checks, Document, file_at, read_tables, validate_tables
from gamespace.mapfile.source_table import SourceObjects, SourceTable
from gamespace.mapfile.variants import changed, in_variant, misplaced
from gamespace.sources import registry
from gamespace.sources.csv.rows import add_rows
from gamespace.sources.roles import add_roles


def read(
    location: str | PathLike[str], checks: Checks, previous: Document | None = None
) -> Document:
    """Reads a map file, a folder's gamespace.toml, or a level that is a whole map, as a scene is.

    `checks` gives the class of each check's settings. Raises MapError with all that is wrong.
    """
    path = file_at(location)
    for kind in registry.KINDS:
        if path.suffix.lower() in kind.whole_map_suffixes:
            return validate(path, {"source": {kind.key: path.name}}, checks, previous)
    return validate(path, read_tables(path), checks, previous)


def validate(
    path: Path, tables: Tables, checks: Checks, previous: Document | None = None
) -> Document:
    """The map that a file at `path` would be if it held these tables. Raises MapError.

    The source's objects are taken from `previous`, the map before an edit, if its files are
    unchanged.

    >>> tables = {"source": {"image": "a.png"}, "variants": {"far": {"source": {"simplify": 2}}}}
    >>> validate(Path("a.toml"), tables, {}).variants["far"].file.source.simplify
    2.0
    """
    return _Reader(path, checks, previous).read(tables)


class _Reader:
    """Makes the documents of one map and its variants, reading each source's objects only once."""

    def __init__(self, path: Path, checks: Checks, previous: Document | None) -> None:
        self._path, self._checks = path, checks
        self._objects: dict[Hashable, tuple[SourceObjects | None, FilesRead]] = {}
        if previous and previous.path.absolute() == path.absolute():
            for one in (previous, *previous.variants.values()):
                key = key_of(one.file.source)
                if one.objects and key not in self._objects and one.object_files.are_unchanged():
                    self._objects[key] = one.objects, one.object_files

    def read(self, typed: Tables, changes: Tables | None = None) -> Document:
        """The map that a file's own tables make, with a variant's `changes` if any."""
        asked = changed(typed, changes or {})
        source = asked.get("source")
        kind, table = registry.kind_of(source), _usable_part(source)
        if table and table.needs_roles and not asked.get("roles"):
            table = None
        objects, files = self._objects_of(table) if table else (None, FilesRead())

        merger = Merger(typed)
        rows, notes = add_rows(
            merger,
            self._path,
            changes or {},
            is_flat=bool(kind and kind.is_flat),
            source_has_nodes=objects is not None,
        )
        if objects is not None:
            objects.add_to(merger)
        # A scene's own settings may have brought roles.
        if roles := changed({"roles": merger.tables.get("roles", {})}, changes or {}).get("roles"):
            placed = [*rows, *(objects.placed if objects else ())]
            notes += add_roles(merger, self._path, roles, placed)
        tables = merger.merged()
        if changes is not None:
            merger.mark_typed(changes)
            tables = changed(tables | {"variants": {}}, changes)
        with merger.origins.naming():
            model = registry.model_of(source)
            file, settings = validate_tables(self._path, tables, model, self._checks)
        variants = self._variants(typed, tables, file.variants)
        read_again = partial(self.read, changes=changes)
        return Document(
            self._path,
            file,
            settings,
            variants,
            typed,
            read_again,
            objects,
            files,
            merger.origins,
            notes,
            rows,
        )

    def _variants(
        self, typed: Tables, merged: Tables, listed: dict[str, Tables]
    ) -> dict[str, Document]:
        """The document of each variant. Raises MapError with the problems of them all."""
        found: list[Problem] = []
        variants = {}
        for name, changes in listed.items():
            if faults := list(misplaced(merged, changes, ("variants", name))):
                found += faults
                continue
            try:
                with in_variant(name):
                    variants[name] = self.read(typed, changes)
            except MapError as error:
                found += error.details
        if found:
            raise MapError(self._path, *found)
        return variants

    def _objects_of(self, table: SourceTable) -> tuple[SourceObjects | None, FilesRead]:
        """The objects in a source's file, and the files that reading them opened."""
        if (key := key_of(table)) not in self._objects:
            with recording() as files:
                self._objects[key] = table.read_objects(self._path), files
        return self._objects[key]


def _usable_part(source: object) -> SourceTable | None:
    """The [source] table or, if that is faulty, only its file.

    Without the file's objects, every mention of one would be reported beside the real fault.
    """
    if isinstance(source, dict) and (kind := registry.kind_of(source)):
        for part in (source, {kind.key: source[kind.key]}):
            with suppress(ValidationError):
                return kind.model_validate(part)
    return None
