"""The files that a Godot scene names, as they were at some revision."""

import re
from collections.abc import Iterator
from pathlib import Path

from gamespace.mapfile.disk import normalised_beside
from gamespace.mapfile.source_table import Revision
from gamespace.sources.godot.scripts import header_of
from gamespace.sources.godot.settings import OVERRIDE_FILE, PROJECT_FILE
from gamespace.sources.media import MEDIA
from gamespace.sources.spatial.references import MODELS_THAT_NAME_FILES as MODELS

# The suffixes of scenes, and of the resources that may hold or name geometry.
SCENES = (".tscn", ".escn", ".tres", ".scn", ".res", ".material", ".mesh", ".meshlib", ".shape")


def files_named(revision: Revision, path: Path, content: bytes) -> Iterator[Path]:
    """The files that Godot would load with the one at `path`, and their project's settings."""
    suffix = path.suffix.lower()
    if suffix in (*SCENES, ".import") or path.name.endswith(".gamespace.json"):
        yield from _named_by_scene(revision, path, content)
    if suffix in (*MODELS, *SCENES, ".gd", ".cs", ".blend", ".fbx"):
        # Files named after it belong to it, such as its import settings: level.glb.import.
        names = revision.names_in(path.parent)
        yield from (path.with_name(name) for name in names if name.startswith(f"{path.name}."))
        yield _project_of(revision, path) / PROJECT_FILE
    if suffix == ".gd":
        yield from _extended_by(revision, path, content.decode(errors="replace"))
    if path.name in (PROJECT_FILE, OVERRIDE_FILE):
        yield path.with_name(OVERRIDE_FILE)
        own = re.findall(rb'project_settings_override\S* *= *"(res://[^"]+)', content)
        yield from (_resolved(revision, path, typed.decode(errors="replace")) for typed in own)


def _extended_by(revision: Revision, path: Path, text: str) -> Iterator[Path]:
    """The script that a script extends, which may make it a marker."""
    project, (_, base, typed) = _project_of(revision, path), header_of(text)
    if typed.startswith("uid://"):
        yield from _by_uid(revision, project, typed)
    elif typed:
        yield _resolved(revision, path, typed)
    elif base:
        yield from revision.below(project, (".gd",), f"class_name {base}")


def _project_of(revision: Revision, path: Path) -> Path:
    """The folder of the Godot project that a file is in, or else its own."""
    folders = (folder for folder in path.parents if folder.is_relative_to(revision.root))
    return next((one for one in folders if revision.has(one / PROJECT_FILE)), path.parent)


def _resolved(revision: Revision, path: Path, typed: str) -> Path:
    """The file that a res:// path, or one relative to the file at `path`, leads to."""
    if not typed.startswith("res://"):
        return normalised_beside(path, typed)
    return normalised_beside(
        _project_of(revision, path) / PROJECT_FILE, typed.removeprefix("res://").lstrip("/")
    )


def _named_by_scene(revision: Revision, path: Path, content: bytes) -> Iterator[Path]:
    """The files that a scene or resource refers to, by path or by uid."""
    project, text = _project_of(revision, path), content.decode(errors="replace")
    named = [_resolved(revision, path, typed) for typed in re.findall(r'res://[^"\0\r\n]+', text)]
    yield from named
    shapes = (one for one in named if one.suffix.lower() in (*SCENES, *MODELS))
    has_moved = content.startswith(b"RSRC") and not all(map(revision.has, shapes))
    # Compressed names and binary ids cannot be looked for, so any file may be meant.
    if has_moved or content.startswith(b"RSCC"):
        yield from revision.below(project, (*SCENES, *MODELS))
    for line in re.findall(r"^\[ext_resource .*", text, re.M):
        typed, uid = re.search(r' path="([^"]*)"', line), re.search(r"uid://\w+", line)
        yield (file := _resolved(revision, path, typed[1] if typed else ""))
        if uid and file.suffix.lower() not in MEDIA and not _has_uid(revision, file, uid[0]):
            yield from _by_uid(revision, project, uid[0])


def _has_uid(revision: Revision, path: Path, uid: str) -> bool:
    """Whether a file has a uid. One that exists and states none is taken to have it."""
    own = [path] if path.suffix.lower() in (".tscn", ".tres") else []
    for holder in (*own, Path(f"{path}.import"), Path(f"{path}.uid")):
        if (content := revision.content(holder)) is not None:
            head = content.partition(b"[ext_resource")[0]
            if stated := re.search(rb"uid://\w+", head):
                return stated[0].decode() == uid
    return revision.has(path)


def _by_uid(revision: Revision, project: Path, uid: str) -> list[Path]:
    """The file with a uid, wherever it has moved, or else every binary file that may be it."""
    holders = revision.below(project, (".tscn", ".tres", ".import", ".uid"), uid)
    files = (one.with_suffix("") if one.suffix in (".import", ".uid") else one for one in holders)
    found = [file for file in files if _has_uid(revision, file, uid)]
    return found or list(revision.below(project, (".scn", ".res")))
