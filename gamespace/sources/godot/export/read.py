"""Opens a scene's export, and tells whether the scene has changed since."""

import hashlib
import os
from pathlib import Path

from pydantic import ValidationError

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, read_bytes
from gamespace.mapfile.files_read import is_file
from gamespace.mapfile.messages import problems
from gamespace.sources.godot.export.contents import Export
from gamespace.sources.godot.export.format_1 import Format1
from gamespace.sources.godot.export.format_2 import Format2
from gamespace.sources.godot.values import MOST_BYTES
from gamespace.sources.spatial.formats import faces

_TEXT_TEST = 8000  # git takes a file for text if this many of its first bytes hold no null


def export_path(scene: Path) -> Path:
    return scene.with_name(f"{scene.name}.gamespace.json")


def format_1_path(scene: Path) -> Path:
    return scene.with_name(f"{scene.name}.gamespace_nav.json")


def read_export(scene: Path, root: Path) -> Export | None:
    """The export of a scene in the project at `root`, if it has one. Raises MapError."""
    if is_file(path := export_path(scene)):
        return _read(path, Format2, scene, root)
    return _read(path, Format1, scene, root) if is_file(path := format_1_path(scene)) else None


def _read(path: Path, model: type[Format1 | Format2], scene: Path, root: Path) -> Export:
    try:
        saved = model.model_validate_json(read_bytes(path, "scene's export", MOST_BYTES))
        return saved.export(path, Path(os.path.normpath(scene.absolute())), root)
    except Unreadable as error:
        raise MapError(path, str(error)) from None
    except ValueError as error:
        why = next(problems(error, model)) if isinstance(error, ValidationError) else error
        raise MapError(path, f"cannot be used: {why}; export the scene again") from None


def changed_files(export: Export) -> list[Path]:
    """The files that are not as they were when the export was made. Raises MapError."""
    return [path for path, then in export.digests.items() if then != _digest(path, export)]


def _digest(path: Path, export: Export) -> str:
    """A file's digest. In text CRLF is read as LF, since a checkout may change line endings."""
    if not is_file(path):
        return ""
    try:
        content = read_bytes(path, "file itself", faces.MOST_BYTES)
    except Unreadable as error:
        raise MapError(path, str(error)) from None
    if export.is_format_1 or b"\0" not in content[:_TEXT_TEST]:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()
