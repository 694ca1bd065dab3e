"""Copies a map as it was at a revision, with all that it refers to, into a temporary folder.

Any text in the map file that names a file counts as a reference, whatever its key. References are
followed from file to file, so the cost is that of the map and not of the repository.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gamespace.changes.git import Commit, Entry, GitError, NotFetched, on_disk_below
from gamespace.errors import MapError
from gamespace.mapfile.disk import normalised_beside
from gamespace.mapfile.read import FILE_NAME
from gamespace.progress import announce
from gamespace.sources import registry
from gamespace.sources.media import MEDIA


class _Watched:
    """A commit as sources read it. It notes whether the disk would give any other answer."""

    def __init__(self, commit: Commit) -> None:
        self.root, self._commit = commit.root, commit
        self.differs = False

    def has(self, path: Path) -> bool:
        found = self._commit.has(path)
        self.differs |= found != os.path.exists(path)  # noqa: PTH110, any text may come
        return found

    def content(self, path: Path) -> bytes | None:
        self.compare(path, content := self._commit.content(path))
        return content

    def names_in(self, folder: Path) -> list[str]:
        names = self._commit.names_in(folder)
        # What belongs to a file is never hidden, as git's own folder and Godot's cache are.
        now = (one.name for one in folder.glob("[!.]*") if one.is_file())
        self.differs |= not set(names).issuperset(now)
        return names

    def below(self, folder: Path, endings: Sequence[str], holding: str = "") -> Iterator[Path]:
        then = list(self._commit.below(folder, endings, holding))
        self.differs = self.differs or set(then) != set(on_disk_below(folder, endings, holding))
        return iter(then)

    def compare(self, path: Path, content: bytes | None) -> None:
        """Notes whether a file now differs from its old `content`, which is None for no file."""
        now = path.read_bytes() if os.path.isfile(path) else None  # noqa: PTH113
        # On Windows, git checks text out with other line endings.
        as_committed = now.replace(b"\r\n", b"\n") if now and b"\0" not in now else now
        self.differs |= content not in (now, as_committed)


class Snapshot:
    """The copies, in `folder`, of one map's files as they were in a commit."""

    def __init__(self, commit: Commit, revision: str, folder: Path) -> None:
        self.path: Path | None = None  # of the map file's copy, if there was one
        self.notes: list[str] = []
        self.lacking: list[str] = []  # files whose content is not on this machine
        self._commit, self._revision, self._root = commit, revision, commit.root
        self._copies = folder / (self._root.name or "root")
        self._watched = _Watched(commit)
        self._seen: set[Path] = set()
        self._waiting: list[Path] = []

    def take(self, path: Path) -> None:
        """Copies a map file or scene, and every file that it leads to."""
        self._waiting.append(path)
        if path.suffix.lower() != ".toml":  # a scene, which may have its settings beside it
            names = self._watched.names_in(path.parent)
            own = (n for n in names if n.startswith(f"{path.stem}.") and n.endswith(".toml"))
            self._waiting += [path.with_name(name) for name in (FILE_NAME, *own)]
        while self._waiting:
            if (wanted := self._waiting.pop()) not in self._seen:
                self._seen.add(wanted)
                try:
                    self._copy(wanted)
                except NotFetched as error:
                    name = wanted.relative_to(self._root).as_posix()
                    self.lacking.append(f"{name} at {self._revision} {error}")
        if self.lacking or self._copy_of(path).is_file():
            self.path = self._copy_of(path)

    @property
    def is_as_on_disk(self) -> bool:
        """Whether the map would be read from the same content now as at the revision."""
        return self.path is not None and not self.lacking and not self._watched.differs

    def reworded(self, text: str) -> str:
        """A message about the copies, as one about the revision."""
        return text.replace(f"{self._copies}{os.sep}", f"{self._revision}:")

    def _copy_of(self, path: Path) -> Path:
        return self._copies / path.relative_to(self._root)

    def _write(self, path: Path, content: bytes) -> None:
        self._copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        self._copy_of(path).write_bytes(content)

    def _copy(self, path: Path) -> None:
        if not path.is_relative_to(self._root):
            return
        if (found := self._commit.find(path)) is None:
            self._watched.compare(path, None)
            return
        is_folder = found.is_folder if isinstance(found, Entry) else found.is_dir()
        if is_folder:
            return
        if isinstance(found, Entry):
            content = self._commit.read(found, path)
        else:
            content = found.read_bytes()
            self._note_outside(found)
        self._watched.compare(path, content)
        if path.suffix.lower() == ".toml":
            content = self._map_file(path, content)
        for kind in registry.KINDS:
            self._follow(kind.files_named(self._watched, path, content))
        self._write(path, content)

    def _follow(self, paths: Iterable[Path]) -> None:
        """Asks for some files. An empty file stands in for each texture, sound or font."""
        for path in (path for path in paths if path.is_relative_to(self._root)):
            if path.suffix.lower() not in MEDIA:
                self._waiting.append(path)
            elif path not in self._seen:
                with suppress(NotFetched):
                    if self._watched.has(path):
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
        from_root = os.path.normpath(path.parent.relative_to(self._root) / typed)
        stays = not Path(typed).is_absolute() and not from_root.startswith(os.pardir)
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
        if note not in self.notes:
            self.notes.append(note)


class History:
    """One revision of the repositories that some maps are in. Each is looked up only once."""

    def __init__(self, revision: str) -> None:
        self._revision = revision
        self._commits: dict[Path, Commit] = {}

    @contextmanager
    def snapshot(self, path: Path) -> Iterator[Snapshot]:
        """The map file at `path` as it was. Raises MapError if the revision cannot be read."""
        announce(f"Reading {self._revision}")
        whole = path.parent.resolve() / path.name
        try:
            commit = self._commit_with(whole)
        except MapError as error:
            raise MapError(path, *error.details) from None
        with TemporaryDirectory(prefix="gamespace-", ignore_cleanup_errors=True) as folder:
            then = Snapshot(commit, self._revision, Path(folder).resolve())
            try:
                then.take(whole)
            except (GitError, NotFetched) as error:
                raise MapError(path, f"cannot be read at {self._revision}: {error}") from None
            yield then

    def is_unchanged(self, path: Path) -> bool:
        """Whether a map file, and every file that it leads to, is as it was."""
        with self.snapshot(path) as then:
            return then.is_as_on_disk

    def _commit_with(self, path: Path) -> Commit:
        top = next((one for one in path.parents if (one / ".git").exists()), path.parent)
        if top not in self._commits:
            self._commits[top] = Commit(path, self._revision)
        return self._commits[top]


def _texts(holder: Any) -> Iterator[tuple[Any, Any, str]]:
    """Each text in some tables, with the table or list that holds it and its key there."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str):
            yield holder, key, str(value)
        elif isinstance(value, dict | list):
            yield from _texts(value)
