"""Copies a map as it was at a revision, with all that it refers to, into a temporary folder.

Any text in the map file that names a file counts as a reference, whatever its key. References are
followed from file to file, so the cost is that of the map and not of the repository.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gamespace.changes.git import Commit, Entry, GitError, NotAtHand
from gamespace.errors import MapError
from gamespace.mapfile.disk import normalised_beside
from gamespace.mapfile.read import FILE_NAME
from gamespace.progress import announce
from gamespace.sources import registry
from gamespace.sources.media import MEDIA


class Snapshot:
    """The copies, in `folder`, of one map's files as they were in a commit."""

    def __init__(self, commit: Commit, revision: str, folder: Path) -> None:
        self.path: Path | None = None  # of the map file's copy, if there was one
        self.notes: list[str] = []
        self.lacking: list[str] = []  # files whose content is not on this machine
        self._commit, self._revision, self._root = commit, revision, commit.root
        self._copies = folder / (self._root.name or "root")
        self._seen: set[Path] = set()
        self._waiting: list[Path] = []

    def take(self, path: Path) -> None:
        """Copies a map file or scene, and every file that it leads to."""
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
        if self.lacking or self._copy_of(path).is_file():
            self.path = self._copy_of(path)

    def reworded(self, text: str) -> str:
        """A message about the copies, as one about the revision."""
        return text.replace(f"{self._copies}{os.sep}", f"{self._revision}:")

    def _copy_of(self, path: Path) -> Path:
        return self._copies / path.relative_to(self._root)

    def _write(self, path: Path, content: bytes) -> None:
        self._copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        self._copy_of(path).write_bytes(content)

    def _copy(self, path: Path) -> None:
        if not path.is_relative_to(self._root) or (found := self._commit.find(path)) is None:
            return
        if found.is_folder if isinstance(found, Entry) else found.is_dir():
            return
        if isinstance(found, Entry):
            content = self._commit.read(found, path)
        else:
            content = found.read_bytes()
            self._note_outside(found)
        if path.suffix.lower() == ".toml":
            content = self._map_file(path, content)
        for kind in registry.KINDS:
            self._follow(kind.files_named(self._commit, path, content))
        self._write(path, content)

    def _follow(self, paths: Iterable[Path]) -> None:
        """Asks for some files. An empty file stands in for each texture, sound or font."""
        for path in (path for path in paths if path.is_relative_to(self._root)):
            if path.suffix.lower() not in MEDIA:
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
        """Asks for the file that a text may name. Returns its new path, if the old one breaks."""
        if "\0" in typed:
            return None
        target = normalised_beside(path, typed)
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
                    (self._copy_of(path).parent / typed).parent.mkdir(parents=True, exist_ok=True)
            return None if stays else self._copy_of(target)
        if not os.path.isfile(target):  # noqa: PTH113, any text may come
            return None
        self._note_outside(target)
        return target

    def _note_outside(self, path: Path) -> None:
        note = f"{path} is outside the repository, so both sides use it as it is now"
        self.notes += [note] * (note not in self.notes)


@contextmanager
def snapshot(path: Path, revision: str) -> Iterator[Snapshot]:
    """The map file at `path` as it was. Raises MapError if the revision cannot be read."""
    announce(f"Reading {revision}")
    whole = path.parent.resolve() / path.name
    try:
        commit = Commit(whole, revision)
    except MapError as error:
        raise MapError(path, *error.details) from None
    with TemporaryDirectory(prefix="gamespace-", ignore_cleanup_errors=True) as folder:
        then = Snapshot(commit, revision, Path(folder).resolve())
        try:
            then.take(whole)
        except (GitError, NotAtHand) as error:
            raise MapError(path, f"cannot be read at {revision}: {error}") from None
        yield then


def _texts(holder: Any) -> Iterator[tuple[Any, Any, str]]:
    """Each text in some tables, with the table or list that holds it and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str):
            yield holder, key, str(value)
        elif isinstance(value, dict | list):
            yield from _texts(value)
