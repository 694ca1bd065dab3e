"""Copies a map as it was at a revision, with all that it refers to, into a temporary folder.

Any text in the map file that names a file counts as a reference, whatever its key. References are
followed from file to file, so the cost is that of the map and not of the repository.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gamespace.changes.git import Commit, Entry, GitError, NotAtHand
from gamespace.errors import MapError
from gamespace.mapfile.read import FILE_NAME
from gamespace.progress import announce

_PROJECT = "project.godot"
_SCENES = (".tscn", ".escn", ".tres", ".scn", ".res", ".material", ".mesh", ".meshlib", ".shape")
_MODELS = (".glb", ".gltf", ".obj")

# A model or scene names these, but they shape no floor. An empty file stands in for each.
_MEDIA = (
    *(".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".dds", ".ktx", ".ktx2", ".exr", ".hdr"),
    *(".svg", ".wav", ".ogg", ".mp3", ".ogv", ".ttf", ".otf", ".lmbake"),
)


class Snapshot:
    def __init__(self, commit: Commit, revision: str, folder: Path) -> None:
        self.path: Path | None = None  # of the map file's copy, if there was one
        self.notes: list[str] = []
        self.lacking: list[str] = []  # files whose content is not on this machine
        self._commit, self._revision, self._root = commit, revision, commit.root
        self._mirror = folder / (self._root.name or "root")
        self._seen: set[Path] = set()
        self._waiting: list[Path] = []

    def take(self, path: Path) -> None:
        self._waiting.append(path)
        if path.suffix.lower() != ".toml":  # a scene, which may have its settings beside it
            names = self._commit.names_in(path.parent)
            own = (n for n in names if n.startswith(f"{path.stem}.") and n.endswith(".toml"))
            self._waiting += [path.with_name(name) for name in (FILE_NAME, *own)]
        while self._waiting:
            if (wanted := self._waiting.pop()) not in self._seen:
                self._seen.add(wanted)
                try:
                    self._copy(wanted)
                except NotAtHand as error:
                    name = wanted.relative_to(self._root).as_posix()
                    self.lacking.append(f"{name} at {self._revision} {error}")
        if self.lacking or self._twin(path).is_file():
            self.path = self._twin(path)

    def reworded(self, text: str) -> str:
        """A message about the copies, as one about the revision."""
        return text.replace(f"{self._mirror}{os.sep}", f"{self._revision}:")

    def _twin(self, path: Path) -> Path:
        return self._mirror / path.relative_to(self._root)

    def _write(self, path: Path, content: bytes) -> None:
        self._twin(path).parent.mkdir(parents=True, exist_ok=True)
        self._twin(path).write_bytes(content)

    def _copy(self, path: Path) -> None:
        if not path.is_relative_to(self._root) or (found := self._commit.find(path)) is None:
            return
        if found.is_folder if isinstance(found, Entry) else found.is_dir():
            self._waiting.append(path / _PROJECT)
            return
        if isinstance(found, Entry):
            content = self._commit.read(found, path)
        else:
            content = found.read_bytes()
            self._note_outside(found)
        kind = path.suffix.lower()
        if kind == ".toml":
            content = self._map_file(path, content)
        elif kind in _MODELS:
            self._follow(_beside(path, name) for name in _named_by_model(kind, content))
        elif kind in (*_SCENES, ".import"):
            self._follow(self._named_by_scene(path, content))
        if kind in (*_MODELS, *_SCENES, ".gd", ".cs", ".blend", ".fbx"):
            # Such as its import settings: level.glb.import.
            names = self._commit.names_in(path.parent)
            self._waiting += [path.with_name(n) for n in names if n.startswith(f"{path.name}.")]
            self._waiting.append(self._project(path) / _PROJECT)
        self._write(path, content)

    def _follow(self, paths: Iterator[Path]) -> None:
        for path in (path for path in paths if path.is_relative_to(self._root)):
            if path.suffix.lower() not in _MEDIA:
                self._waiting.append(path)
            elif path not in self._seen:
                with suppress(NotAtHand):
                    if self._commit.find(path):
                        self._write(path, b"")

    def _map_file(self, path: Path, content: bytes) -> bytes:
        """Asks for the files that it names, and makes its paths hold from its new place."""
        try:
            document = tomlkit.parse(content.decode("utf-8-sig"))
        except (TOMLKitError, UnicodeDecodeError):
            return content  # loading it will say what is wrong
        moved = False
        for holder, key, text in list(_texts(document)):
            if (other := self._redirected(path, text.strip().replace("\\", "/"))) is not None:
                holder[key], moved = other.as_posix(), True
        return tomlkit.dumps(document).encode() if moved else content

    def _redirected(self, path: Path, typed: str) -> Path | None:
        if "\0" in typed:
            return None
        target = _beside(path, typed)
        # A path that climbs out of the repository may come back into it under another name.
        stays = not Path(typed).is_absolute() and not os.path.normpath(
            path.parent.relative_to(self._root) / typed
        ).startswith(os.pardir)
        if not target.is_relative_to(self._root):
            target = Path(os.path.realpath(target))
        if target.is_relative_to(self._root):
            self._waiting.append(target)
            if stays and os.pardir in typed:  # the folders on the way have to be there as well
                with suppress(OSError):
                    (self._twin(path).parent / typed).parent.mkdir(parents=True, exist_ok=True)
            return None if stays else self._twin(target)
        if not os.path.isfile(target):  # noqa: PTH113, any text may come
            return None
        self._note_outside(target)
        return target

    def _note_outside(self, path: Path) -> None:
        note = f"{path} is outside the repository, so both sides use it as it is now"
        self.notes += [note] * (note not in self.notes)

    def _project(self, path: Path) -> Path:
        """The folder of the Godot project that a file is in, or else its own."""
        folders = (folder for folder in path.parents if folder.is_relative_to(self._root))
        return next((one for one in folders if self._commit.find(one / _PROJECT)), path.parent)

    def _in_project(self, path: Path, typed: str) -> Path:
        if not typed.startswith("res://"):
            return _beside(path, typed)
        return _beside(self._project(path) / _PROJECT, typed.removeprefix("res://").lstrip("/"))

    def _named_by_scene(self, path: Path, content: bytes) -> Iterator[Path]:
        project, text = self._project(path), content.decode(errors="replace")
        named = [self._in_project(path, typed) for typed in re.findall(r'res://[^"\0\r\n]+', text)]
        yield from named
        shapes = (one for one in named if one.suffix.lower() in (*_SCENES, *_MODELS))
        has_moved = content.startswith(b"RSRC") and not all(map(self._commit.find, shapes))
        # Compressed names and binary ids cannot be looked for, so any file may be meant.
        if has_moved or content.startswith(b"RSCC"):
            yield from self._commit.below(project, (*_SCENES, *_MODELS))
        for line in re.findall(r"^\[ext_resource .*", text, re.M):
            typed, uid = re.search(r' path="([^"]*)"', line), re.search(r"uid://\w+", line)
            yield (file := self._in_project(path, typed[1] if typed else ""))
            if uid and file.suffix.lower() not in _MEDIA and not self._has_uid(file, uid[0]):
                yield from self._by_uid(project, uid[0])

    def _has_uid(self, path: Path, uid: str) -> bool:
        """A file that is there and states no id gets the benefit of the doubt."""
        own = [path] * (path.suffix.lower() in (".tscn", ".tres"))
        for holder in (*own, Path(f"{path}.import"), Path(f"{path}.uid")):
            if isinstance(entry := self._commit.find(holder), Entry):
                head = self._commit.read(entry, holder).partition(b"[ext_resource")[0]
                if stated := re.search(rb"uid://\w+", head):
                    return stated[0].decode() == uid
        return self._commit.find(path) is not None

    def _by_uid(self, project: Path, uid: str) -> list[Path]:
        """Godot finds a file that has moved by its id."""
        holders = self._commit.below(project, (".tscn", ".tres", ".import", ".uid"), uid)
        files = (
            one.with_suffix("") if one.suffix in (".import", ".uid") else one for one in holders
        )
        found = [file for file in files if self._has_uid(file, uid)]
        return found or list(self._commit.below(project, (".scn", ".res")))


@contextmanager
def snapshot(path: Path, revision: str) -> Iterator[Snapshot]:
    """The map file at `path` as it was. Raises MapError if the revision cannot be read."""
    announce(f"Reading {revision}")
    whole = path.parent.resolve() / path.name
    try:
        commit = Commit(whole, revision)
    except MapError as error:
        raise MapError(path, *error.problems) from None
    with TemporaryDirectory(prefix="gamespace-", ignore_cleanup_errors=True) as folder:
        then = Snapshot(commit, revision, Path(folder).resolve())
        try:
            then.take(whole)
        except (GitError, NotAtHand) as error:
            raise MapError(path, f"cannot be read at {revision}: {error}") from None
        yield then


def _beside(path: Path, typed: str) -> Path:
    return Path(os.path.normpath(path.parent / typed.replace("\\", "/")))


def _texts(holder: Any) -> Iterator[tuple[Any, Any, str]]:
    """Each text in some tables, with the table or list that holds it and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str):
            yield holder, key, str(value)
        elif isinstance(value, dict | list):
            yield from _texts(value)


def _named_by_model(kind: str, content: bytes) -> Iterator[str]:
    if kind == ".obj":
        yield from (os.fsdecode(name.strip()) for name in re.findall(rb"mtllib (.*)", content))
        return
    for quoted in re.findall(rb'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*")', content):
        with suppress(ValueError):
            yield from {json.loads(quoted), unquote(json.loads(quoted))}
