"""A Godot project: where res:// and uid:// lead, its files, and its navigation settings."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, opened, read_bytes
from gamespace.mapfile.files_read import is_file, note_listed, note_read
from gamespace.sources.godot import SCENE_SUFFIXES
from gamespace.sources.godot.binary import MAGIC, binary_uid, parse_binary
from gamespace.sources.godot.scripts import header_of
from gamespace.sources.godot.settings import PROJECT_FILE, read_settings
from gamespace.sources.godot.text import parse_text
from gamespace.sources.godot.values import (
    MOST_BYTES,
    Contents,
    External,
    Resource,
    uid_of,
)

_HEAD = 1 << 20  # bytes: enough for a whole script, or for the header of any file


@dataclass(frozen=True)
class Rules:
    """How the engine joins navigation."""

    cell: tuple[float, float, float]  # corners in one such box, x by y by height, are the same
    margin: float  # edges of two regions join across a gap of up to this
    joins_near_edges: bool
    link_radius: float  # a link's end must be nearer than this to the mesh


class Project:
    """The project that a file is in. Without a project.godot, res:// is the file's own folder."""

    def __init__(self, file: Path) -> None:
        folder = Path(os.path.normpath(file.absolute())).parent
        roots = (above for above in (folder, *folder.parents) if is_file(above / PROJECT_FILE))
        self.root = next(roots, folder)
        self._contents: dict[Path, Contents] = {}
        self._found: dict[External, Path | None] = {}

    def read(self, path: Path) -> Contents:
        """A scene or resource, parsed only once. Raises MapError."""
        if path not in self._contents:
            try:
                data = read_bytes(path, "scene or resource", MOST_BYTES)
                parse = parse_binary if data.startswith(MAGIC) else parse_text
                self._contents[path] = parse(path, data)
            except Unreadable as error:
                raise MapError(path, str(error)) from None
        return self._contents[path]

    def find(self, external: External) -> Path | None:
        """The file that is meant, if it exists. A known uid wins over the path."""
        if external not in self._found:
            typed = external.path
            uid = uid_of(typed) if external.uid is None else external.uid
            folder = self.root if typed.startswith("res://") else external.owner.absolute().parent
            path = Path(os.path.normpath(folder / typed.removeprefix("res://").lstrip("/")))
            if uid is not None and _uid_in(path) != uid:
                path = self._by_uid.get(uid, path)
            self._found[external] = path if is_file(path) else None
        return self._found[external]

    def resource(self, value: object) -> Resource | None:
        """A property's resource, from whichever file holds it."""
        if isinstance(value, External) and (path := self.find(value)):
            return self.read(path).resource
        return value if isinstance(value, Resource) else None

    def script_text(self, script: External | Resource) -> str:
        """The source of a script file or a built-in script. It is empty if there is none."""
        if isinstance(script, External):
            path = self.find(script)
            return head_of(path).decode("utf-8", "replace") if path else ""
        source = script.properties.get("script/source")
        return source if isinstance(source, str) else ""

    def rules(self, dimensions: int) -> Rules:
        """The project's settings for joining 2D or 3D navigation, or the engine's defaults."""

        def setting(key: str, default: float) -> float:
            typed = self.settings.get(f"navigation/{dimensions}d/{key}", default)
            with suppress(ValueError):
                value = float({"true": 1, "false": 0}.get(str(typed), typed))
                if 0 <= value <= 1e9:
                    return value
            problem = f"navigation/{dimensions}d/{key} must be a number that is not negative"
            raise MapError(self.root / PROJECT_FILE, problem)

        is_flat = dimensions == 2
        # The engine takes no more than a tenth of a cell, whatever the setting says.
        scale = min(max(setting("merge_rasterizer_cell_scale", 1), 1e-4), 0.1)
        size = max(setting("default_cell_size", 1 if is_flat else 0.25), 1e-4) * scale
        return Rules(
            (size, size, max(setting("default_cell_height", 0.25), 1e-4) * scale),
            setting("default_edge_connection_margin", 1 if is_flat else 0.25),
            bool(setting("use_edge_connections", 1)),
            setting("default_link_connection_radius", 4 if is_flat else 1),
        )

    def layer_names(self, dimensions: int) -> dict[int, str]:
        """The names that the project gives its collision layers, by their numbers."""
        keys = {layer: f"layer_names/{dimensions}d_physics/layer_{layer}" for layer in range(1, 33)}
        return {layer: self.settings[key] for layer, key in keys.items() if key in self.settings}

    @cached_property
    def settings(self) -> dict[str, str]:
        """The project's settings by their whole names, with overrides applied."""
        return read_settings(lambda name: head_of(self.root / name))

    @cached_property
    def script_classes(self) -> dict[str, Path]:
        """The script of each class_name in the project."""
        return {
            header_of(head_of(path).decode("utf-8", "replace")).class_name: path
            for path in self._files((".gd",))
        }

    @cached_property
    def _by_uid(self) -> dict[int, Path]:
        """Every file that has a uid."""
        found: dict[int, Path] = {}
        for holder in self._files((*SCENE_SUFFIXES, ".uid", ".import")):
            path = holder.parent / holder.name.removesuffix(".uid").removesuffix(".import")
            if (uid := _uid_in(path)) is not None:
                found.setdefault(uid, path)
        return found

    def _files(self, endings: tuple[str, ...]) -> Iterator[Path]:
        """The files that have some endings. Like Godot, this skips hidden and ignored folders."""
        for folder, inner, names in os.walk(self.root):
            note_listed(Path(folder))
            is_ignored = ".gdignore" in names
            inner[:] = [] if is_ignored else sorted(name for name in inner if name[0] != ".")
            if not is_ignored:
                yield from (Path(folder, name) for name in sorted(names) if name.endswith(endings))


def head_of(path: Path, size: int = _HEAD) -> bytes:
    """The start of a file, or nothing if there is no such file."""
    if not is_file(path):
        return b""
    try:
        with opened(path, "file itself") as file:
            note_read(path, head := file.read(size), size)
            return head
    except Unreadable as error:
        raise MapError(path, str(error)) from None


def _uid_in(path: Path) -> int | None:
    """A file's uid. A scene or resource holds its own, and any other's is in a file beside it."""
    if path.suffix.lower() not in SCENE_SUFFIXES:
        head = head_of(Path(f"{path}.uid")) or head_of(Path(f"{path}.import"), 1000)
    elif (head := head_of(path, 1000)).startswith(MAGIC):
        try:
            return binary_uid(path, head_of(path))
        except Unreadable:
            return None
    else:
        head = head.partition(b"]")[0]
    match = re.search(rb"uid://[a-z0-9]+", head)
    return uid_of(match[0].decode()) if match else None
