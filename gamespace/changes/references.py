"""The files that a model or a Godot scene names, as they were in a commit."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from gamespace.changes.git import Commit, Entry

PROJECT = "project.godot"
SCENES = (".tscn", ".escn", ".tres", ".scn", ".res", ".material", ".mesh", ".meshlib", ".shape")
MODELS = (".glb", ".gltf", ".obj")

# A model or scene names these, but they shape no floor. An empty file stands in for each.
MEDIA = (
    *(".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".dds", ".ktx", ".ktx2", ".exr", ".hdr"),
    *(".svg", ".wav", ".ogg", ".mp3", ".ogv", ".ttf", ".otf", ".lmbake"),
)


def beside(path: Path, typed: str) -> Path:
    return Path(os.path.normpath(path.parent / typed.replace("\\", "/")))


def named_by_model(kind: str, content: bytes) -> Iterator[str]:
    if kind == ".obj":
        yield from (os.fsdecode(name.strip()) for name in re.findall(rb"mtllib (.*)", content))
        return
    for quoted in re.findall(rb'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*")', content):
        with suppress(ValueError):
            yield from {json.loads(quoted), unquote(json.loads(quoted))}


def project_of(commit: Commit, path: Path) -> Path:
    """The folder of the Godot project that a file is in, or else its own."""
    folders = (folder for folder in path.parents if folder.is_relative_to(commit.root))
    return next((one for one in folders if commit.find(one / PROJECT)), path.parent)


def _resolved(commit: Commit, path: Path, typed: str) -> Path:
    if not typed.startswith("res://"):
        return beside(path, typed)
    return beside(project_of(commit, path) / PROJECT, typed.removeprefix("res://").lstrip("/"))


def named_by_scene(commit: Commit, path: Path, content: bytes) -> Iterator[Path]:
    project, text = project_of(commit, path), content.decode(errors="replace")
    named = [_resolved(commit, path, typed) for typed in re.findall(r'res://[^"\0\r\n]+', text)]
    yield from named
    shapes = (one for one in named if one.suffix.lower() in (*SCENES, *MODELS))
    has_moved = content.startswith(b"RSRC") and not all(map(commit.find, shapes))
    # Compressed names and binary ids cannot be looked for, so any file may be meant.
    if has_moved or content.startswith(b"RSCC"):
        yield from commit.below(project, (*SCENES, *MODELS))
    for line in re.findall(r"^\[ext_resource .*", text, re.M):
        typed, uid = re.search(r' path="([^"]*)"', line), re.search(r"uid://\w+", line)
        yield (file := _resolved(commit, path, typed[1] if typed else ""))
        if uid and file.suffix.lower() not in MEDIA and not _has_uid(commit, file, uid[0]):
            yield from _by_uid(commit, project, uid[0])


def _has_uid(commit: Commit, path: Path, uid: str) -> bool:
    """A file that is there and states no id gets the benefit of the doubt."""
    own = [path] * (path.suffix.lower() in (".tscn", ".tres"))
    for holder in (*own, Path(f"{path}.import"), Path(f"{path}.uid")):
        if isinstance(entry := commit.find(holder), Entry):
            head = commit.read(entry, holder).partition(b"[ext_resource")[0]
            if stated := re.search(rb"uid://\w+", head):
                return stated[0].decode() == uid
    return commit.find(path) is not None


def _by_uid(commit: Commit, project: Path, uid: str) -> list[Path]:
    """Godot finds a file that has moved by its id."""
    holders = commit.below(project, (".tscn", ".tres", ".import", ".uid"), uid)
    files = (one.with_suffix("") if one.suffix in (".import", ".uid") else one for one in holders)
    found = [file for file in files if _has_uid(commit, file, uid)]
    return found or list(commit.below(project, (".scn", ".res")))
