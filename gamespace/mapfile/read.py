"""Finds a map file, and validates its tables or lists all that is wrong with them."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError, create_model

from gamespace.errors import MapError, Problem, SceneObject
from gamespace.mapfile.block import Block
from gamespace.mapfile.disk import Missing, Unreadable, beside
from gamespace.mapfile.edit import Edit, Tables, applied
from gamespace.mapfile.files_read import FilesRead
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Origins
from gamespace.mapfile.messages import faulty_keys, problems
from gamespace.mapfile.references import (
    broken_references,
    near_miss_tags,
    near_miss_teams,
    ownerless_defenses,
    stale_accepts,
)
from gamespace.mapfile.schema import FORMAT, CheckSettings, MapFile
from gamespace.mapfile.source_table import SourceObjects, SourceTable
from gamespace.mapfile.toml import read_toml
from gamespace.phrases import counted, listed, suggest

FILE_NAME = "gamespace.toml"

Checks = Mapping[str, type[CheckSettings]]


@dataclass(frozen=True)
class Document:
    """A valid map file, with all that its source and its CSV files add to it."""

    path: Path
    file: MapFile
    settings: Mapping[str, CheckSettings]  # of the checks that have a table
    variants: Mapping[str, "Document"]
    own_tables: Tables  # what the file itself says
    revalidate: Callable[[Tables], "Document"]  # gives the map that other tables would make
    objects: SourceObjects | None = None  # the source's own, which are merged into `file`
    object_files: FilesRead = field(default_factory=FilesRead)  # from which they were read
    origins: Origins = field(default_factory=Origins)
    merge_notes: Sequence[str] = ()  # on the CSV files and the roles
    rows: Sequence[LevelObject] = ()  # of the CSV file of nodes
    blocks: tuple[Block, ...] = ()  # see `with_blocks`

    @property
    def object_paths(self) -> dict[str, str]:
        """For each node that is an object of the source, its path in the level's own editor."""
        origins = {name: self.origins["nodes", name] for name in self.file.nodes}
        objects = {name: one for name, one in origins.items() if isinstance(one, SceneObject)}
        return {name: one.path for name, one in objects.items() if one.path is not None}

    @property
    def name(self) -> str:
        whole = self.path.resolve()
        return self.file.name or (whole.parent.name if whole.name == FILE_NAME else whole.stem)

    @property
    def notes(self) -> list[str]:
        """What may be a slip, though it is no error."""
        slips = (
            *near_miss_tags(self.file),
            *near_miss_teams(self.file),
            *ownerless_defenses(self.file),
        )
        versions = self, *self.variants.values()
        nodes = {name for one in versions for name in one.file.nodes}
        stale = dict.fromkeys(
            note for one in versions for note in stale_accepts(one.settings, nodes)
        )
        return [*self._trials(), *self.merge_notes, *slips, *stale]

    def _trials(self) -> list[str]:
        """A note on what is judged here, though the game does not have it yet."""
        files = [one.file for one in (self, *self.variants.values())]
        added = sorted({name for file in files for name, node in file.nodes.items() if node.trial})
        if areas := max(sum(area.trial for area in file.areas) for file in files):
            added.append(counted(areas, "area"))
        if not added:
            return []
        return [
            f"{self.source_path.name} itself lacks {listed(added)}, so the game is not as judged "
            "here; change the level, and then delete what the map file marks with trial = true"
        ]

    @property
    def source_path(self) -> Path:
        """The level's file."""
        return self.beside(self.file.source.typed_path)

    @property
    def stretch(self) -> float:
        """The length on the ground of one unit of a flat map's y."""
        return self.file.source.stretch(self.objects)

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """The map as it would be with edits saved in its file. Raises MapError if not valid."""
        return self.revalidate(applied(self.own_tables, edits))

    def with_blocks(self, blocks: Sequence[Block]) -> "Document":
        """The map as it would be with blocks built in its 3D level, or cut out of it."""
        variants = {name: one.with_blocks(blocks) for name, one in self.variants.items()}
        return replace(self, variants=variants, blocks=tuple(blocks))

    def is_source(self, path: Path) -> bool:
        """Whether the map, or any of its variants, is read from this file."""
        maps = (self, *self.variants.values())
        sheets = [typed for one in maps for typed in (one.file.csv.nodes, one.file.csv.links)]
        sources = [one.source_path for one in maps] + [self.beside(one) for one in sheets if one]
        return path.resolve() in map(Path.resolve, [self.path, *sources])

    def beside(self, typed: str) -> Path:
        """A path that the file names."""
        return beside(self.path, typed)


def file_at(location: str | PathLike[str]) -> Path:
    """The file that is meant. A folder stands for its gamespace.toml."""
    # Unlike Path.is_dir, this takes a name that the system refuses for one that is not there.
    return Path(location, FILE_NAME) if os.path.isdir(location) else Path(location)  # noqa: PTH112


def validate_tables(
    path: Path, tables: dict[str, Any], source: type[SourceTable], checks: Checks
) -> tuple[MapFile, dict[str, CheckSettings]]:
    """A map file's tables as objects, with the settings of each check that has a table.

    `source` is the class of its [source] table. Raises MapError with all that is wrong.
    """
    model = map_file_model(source)
    version = tables.get("format", FORMAT)
    if isinstance(version, int) and version != FORMAT:
        advice = "upgrade gamespace" if version > FORMAT else f"write format = {FORMAT}"
        message = f"is not one that this version reads; {advice}"
        raise MapError(path, Problem(message, ("format",), str(version)))
    found: list[Problem] = []
    file = None
    try:
        file = model.model_validate(tables)
    except ValidationError as error:
        found += problems(error, model)
        found += _problems_in_the_rest(tables, model)
    settings = _check_settings(tables.get("checks"), checks, found)
    if file is not None:
        found += broken_references(file, settings)
    if file is None or found:
        raise MapError(path, *found)
    return file, settings


@cache
def map_file_model(source: type[SourceTable]) -> type[MapFile]:
    """The class of a map file that has this kind of source."""
    return create_model("MapFile", __base__=MapFile, source=(source, ...))


def _problems_in_the_rest(tables: dict[str, Any], model: type[MapFile]) -> list[Problem]:
    """The broken references among what is left of a file when its faulty keys are taken out.

    So one run lists both kinds of mistake. A name that is unknown only for that reason is left out.
    """
    rest = copy.deepcopy(tables)
    gone: set[str | None] = set()
    while True:
        try:
            found = broken_references(model.model_validate(rest), {})
            return [problem for problem in found if problem.unknown_name not in gone]
        except ValidationError as error:
            removed = {_remove(rest, key) for key in faulty_keys(error, model)} - {None}
        if not removed:
            return []
        gone |= removed


def _remove(tables: dict[str, Any], key: Sequence[str | int]) -> str | None:
    """Deletes the innermost named entry on the way to a key, and returns its name."""
    holder, name = None, None
    inner: Any = tables
    for part in key:
        if isinstance(inner, dict) and isinstance(part, str) and part in inner:
            holder, name = inner, part
        elif not (isinstance(inner, list) and isinstance(part, int)):
            break
        inner = inner[part]
    if holder is not None:
        del holder[name]
    return name


def _check_settings(
    tables: object, checks: Checks, found: list[Problem]
) -> dict[str, CheckSettings]:
    """Validates each table under [checks]. Problems are added to `found`."""
    settings = {}
    for check, table in tables.items() if isinstance(tables, dict) else ():
        if check not in checks:
            advice = f"{suggest(check, checks)} (a studio's own check needs --plugin)"
            found.append(Problem(f"is not a check; {advice}", ("checks", check)))
        elif isinstance(table, dict):
            try:
                settings[check] = checks[check].model_validate(table)
            except ValidationError as error:
                found += problems(error, checks[check], ("checks", check))
    return settings


def read_tables(path: Path) -> dict[str, Any]:
    """What a map file says, not yet validated. Raises MapError if it is not TOML."""
    if path.suffix.lower() != ".toml" and path.is_file():
        advice = f"name it under [source] in a {FILE_NAME}, which gamespace init writes for you"
        raise MapError(path, f"is not a map file; {advice}")
    try:
        return read_toml(path)
    except Missing:
        advice = f"give a .toml map file, or a folder that holds {FILE_NAME} (see gamespace init)"
        raise MapError(path, f"does not exist; {advice}") from None
    except Unreadable as error:
        raise MapError(path, Problem(str(error), line=error.line)) from None
