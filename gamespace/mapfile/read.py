"""Finds a map file, and reads it or lists all that is wrong with it."""

import copy
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gamespace.errors import MapError, suggest
from gamespace.mapfile.messages import faulty_keys, problems, spelled, syntax_problem
from gamespace.mapfile.references import broken_references
from gamespace.mapfile.schema import FORMAT, CheckSettings, MapFile
from gamespace.mapfile.variants import changed, in_variant, misplaced

FILE_NAME = "gamespace.toml"


@dataclass(frozen=True)
class Document:
    """A valid map file."""

    path: Path
    file: MapFile
    settings: Mapping[str, CheckSettings]  # of the checks that have a table
    variants: Mapping[str, "Document"]

    @property
    def name(self) -> str:
        whole = self.path.resolve()
        return self.file.name or (whole.parent.name if whole.name == FILE_NAME else whole.stem)

    def is_source(self, path: Path) -> bool:
        source = self.file.source
        typed = source.image or source.mesh or source.navmesh or ""
        return self.beside(typed).resolve() == path.resolve()

    def beside(self, typed: str) -> Path:
        """A path that the file names. Either slash separates folders, on every system."""
        return self.path.parent / typed.replace("\\", "/")


def read(location: str | PathLike[str], checks: Mapping[str, type[CheckSettings]]) -> Document:
    """Reads a map file, or a folder's gamespace.toml. `checks` gives each check's settings."""
    path = Path(location)
    if path.is_dir():
        path /= FILE_NAME
    return validate(path, _parse(path), checks)


def validate(
    path: Path, tables: dict[str, Any], checks: Mapping[str, type[CheckSettings]]
) -> Document:
    version = tables.get("format", FORMAT)
    if isinstance(version, int) and version != FORMAT:
        advice = "upgrade gamespace" if version > FORMAT else f"write format = {FORMAT}"
        raise MapError(path, f"format = {version} is not one that this version reads; {advice}")
    found: list[str] = []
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
    variants = {}
    for name, changes in file.variants.items():
        if faults := list(misplaced(tables, changes, ("variants", name))):
            found += faults
            continue
        with _collecting(found), in_variant(name):
            variants[name] = validate(path, changed(tables | {"variants": {}}, changes), checks)
    if found:
        raise MapError(path, *found)
    return Document(path, file, settings, variants)


@contextmanager
def _collecting(found: list[str]) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        found += error.problems


def _problems_in_the_rest(tables: dict[str, Any]) -> list[str]:
    """The broken references among what is left of a file when its faulty keys are taken out."""
    rest = copy.deepcopy(tables)
    gone: set[str | None] = set()
    while True:
        try:
            found = broken_references(MapFile.model_validate(rest), {})
            return [line for line in found if not any(f': "{name}" is' in line for name in gone)]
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
    tables: object, checks: Mapping[str, type[CheckSettings]], found: list[str]
) -> dict[str, CheckSettings]:
    settings = {}
    for check, table in tables.items() if isinstance(tables, dict) else ():
        if check not in checks:
            advice = f"{suggest(check, checks)} (a studio's own check needs --plugin)"
            found.append(f"{spelled(('checks', check))} is not a check; {advice}")
        elif isinstance(table, dict):
            try:
                settings[check] = checks[check].model_validate(table)
            except ValidationError as error:
                found += problems(error, checks[check], ("checks", check))
    return settings


def _parse(path: Path) -> dict[str, Any]:
    if path.suffix.lower() != ".toml" and path.is_file():
        raise MapError(path, f"is not a map file; name it under [source] in a {FILE_NAME}")
    try:
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except FileNotFoundError:
        advice = f"give a .toml map file, or a folder that holds {FILE_NAME}"
        raise MapError(path, f"does not exist; {advice}") from None
    except OSError as error:
        raise MapError(path, f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise MapError(path, "is not UTF-8 text; save it with the encoding UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise MapError(path, syntax_problem(str(error), text)) from None
    except RecursionError:
        raise MapError(path, "is not valid TOML: its brackets nest too deeply") from None
