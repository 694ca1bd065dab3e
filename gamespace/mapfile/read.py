"""Finds a map file, and reads it or lists all that is wrong with it."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gamespace.errors import MapError, Problem, SceneObject
from gamespace.mapfile.disk import Missing, Unreadable, beside
from gamespace.mapfile.edit import Edit, Tables, applied
from gamespace.mapfile.merging import Merger, Origins
from gamespace.mapfile.messages import faulty_keys, problems, source_problem
from gamespace.mapfile.references import broken_references, near_miss_tags
from gamespace.mapfile.scenes import SCENE_SUFFIXES, Scene
from gamespace.mapfile.schema import FORMAT, CheckSettings, MapFile
from gamespace.mapfile.sheets import add_rows
from gamespace.mapfile.toml import read_toml
from gamespace.mapfile.variants import changed, in_variant, misplaced
from gamespace.phrases import suggest

FILE_NAME = "gamespace.toml"

Checks = Mapping[str, type[CheckSettings]]
SceneReader = Callable[[Path], Scene]


@dataclass(frozen=True)
class Document:
    """A valid map file."""

    path: Path
    file: MapFile
    settings: Mapping[str, CheckSettings]  # of the checks that have a table
    variants: Mapping[str, "Document"]
    own_tables: Tables  # what the file itself says
    revalidate: Callable[[Tables], "Document"]  # gives the map that other tables would make
    scene: Scene | None = None
    origins: Origins = field(default_factory=Origins)
    csv_notes: Sequence[str] = ()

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
        return [*self.csv_notes, *near_miss_tags(self.file)]

    @property
    def source_path(self) -> Path:
        source = self.file.source
        return self.beside(source.image or source.mesh or source.navmesh or source.godot or "")

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """The map as it would be with edits saved in its file. Raises MapError if not valid."""
        return self.revalidate(applied(self.own_tables, edits))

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


def read(
    location: str | PathLike[str], checks: Checks, read_scene: SceneReader | None = None
) -> Document:
    """Reads a map file, a folder's gamespace.toml or a scene. `checks` gives each check's settings.

    Without `read_scene`, a map has only what its own file says.
    """
    path = file_at(location)
    is_scene = path.suffix.lower() in SCENE_SUFFIXES
    tables = {"source": {"godot": path.name}} if is_scene else read_tables(path)
    return validate(path, tables, checks, cache(read_scene) if read_scene else None)


def validate(
    path: Path,
    own: dict[str, Any],
    checks: Checks,
    read_scene: SceneReader | None = None,
    changes: dict[str, Any] | None = None,
) -> Document:
    """The map that a file's tables make with their scene's, and with a variant's `changes`."""
    scene = _scene(path, changed(own, changes or {}).get("source"), read_scene)
    merger, source = Merger(own), own.get("source")
    is_flat = isinstance(source, dict) and "image" in source
    notes = add_rows(merger, path, changes or {}, is_flat=is_flat, source_has_nodes=bool(scene))
    if scene:
        scene.add_to(merger)
    tables = merger.merged()
    if changes is not None:
        merger.mark_typed(changes)
        tables = changed(tables | {"variants": {}}, changes)
    with merger.origins.naming():
        file, settings = _validated(path, tables, checks)
    found: list[Problem] = []
    variants = {}
    for name, variant in file.variants.items():
        if faults := list(misplaced(tables, variant, ("variants", name))):
            found += faults
            continue
        with _collecting(found), in_variant(name):
            variants[name] = validate(path, own, checks, read_scene, variant)
    if found:
        raise MapError(path, *found)
    again = partial(validate, path, checks=checks, read_scene=read_scene, changes=changes)
    return Document(path, file, settings, variants, own, again, scene, merger.origins, notes)


def _scene(path: Path, source: object, read_scene: SceneReader | None) -> Scene | None:
    typed = source.get("godot") if isinstance(source, dict) else None
    if not read_scene or not isinstance(typed, str) or not typed.strip() or "\0" in typed:
        return None
    if typed == path.name:
        return read_scene(path)
    if typed.startswith(("res://", "uid://")):
        raise MapError(
            path, source_problem("godot", typed, "must be a path from this file's folder")
        )
    scene = beside(path, typed)
    try:
        return read_scene(scene)
    except MapError as error:
        file = "" if error.path == scene else f"{error.path}: "
        found = (source_problem("godot", typed, f"{file}{one}") for one in error.details)
        raise MapError(path, *(replace(one, is_sentence=True) for one in found)) from None


def _validated(
    path: Path, tables: dict[str, Any], checks: Checks
) -> tuple[MapFile, dict[str, CheckSettings]]:
    version = tables.get("format", FORMAT)
    if isinstance(version, int) and version != FORMAT:
        advice = "upgrade gamespace" if version > FORMAT else f"write format = {FORMAT}"
        message = f"is not one that this version reads; {advice}"
        raise MapError(path, Problem(message, ("format",), str(version)))
    found: list[Problem] = []
    file = None
    try:
        file = MapFile.model_validate(tables)
    except ValidationError as error:
        found += problems(error, MapFile)
        found += _problems_in_the_rest(tables)
    settings = _check_settings(tables.get("checks"), checks, found)
    if file is not None:
        found += broken_references(file, settings)
    if file is None or found:
        raise MapError(path, *found)
    return file, settings


@contextmanager
def _collecting(found: list[Problem]) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        found += error.details


def _problems_in_the_rest(tables: dict[str, Any]) -> list[Problem]:
    """The broken references among what is left of a file when its faulty keys are taken out."""
    rest = copy.deepcopy(tables)
    gone: set[str | None] = set()
    while True:
        try:
            found = broken_references(MapFile.model_validate(rest), {})
            return [problem for problem in found if problem.unknown_name not in gone]
        except ValidationError as error:
            removed = {_remove(rest, key) for key in faulty_keys(error, MapFile)} - {None}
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
