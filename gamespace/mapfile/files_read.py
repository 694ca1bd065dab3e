"""Records which files some work has read, to tell later whether that work still holds.

Files are compared by content, since a copy, a checkout or a quick second save may keep or change
a file's time whatever it holds.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

_RECORD: ContextVar["FilesRead | None"] = ContextVar("files_read", default=None)


@dataclass(frozen=True)
class FilesRead:
    """The files that were read or looked for, with a digest of what was found."""

    # By absolute path and the number of bytes asked for, where None is all. A file that was not
    # there has the digest None.
    digests: dict[tuple[Path, int | None], bytes | None] = field(default_factory=dict)

    @property
    def paths(self) -> set[Path]:
        """The files of which some content was read."""
        return {
            path
            for (path, size), digest in self.digests.items()
            if digest is not None and size != 0 and not path.is_dir()
        }

    def are_unchanged(self) -> bool:
        """Whether reading them all again would find the same."""
        return all(_digest_now(*read) == digest for read, digest in self.digests.items())


@contextmanager
def recording() -> Iterator[FilesRead]:
    """Collects all that the block reads through `disk.read_bytes`, or reports to this module."""
    token = _RECORD.set(files := FilesRead())
    try:
        yield files
    finally:
        _RECORD.reset(token)


def note_read(path: Path, content: bytes, size: int | None = None) -> None:
    """Reports that a file was read: whole, or up to `size` bytes."""
    if files := _RECORD.get():
        files.digests[path.absolute(), size] = hashlib.sha256(content).digest()


def note_listed(folder: Path) -> None:
    """Reports that the names in a folder were searched."""
    if files := _RECORD.get():
        files.digests[folder.absolute(), None] = _digest_now(folder, None)


def is_file(path: Path) -> bool:
    """Whether a file exists. The answer is recorded, since it may come or go later."""
    if files := _RECORD.get():
        files.digests[path.absolute(), 0] = _digest_now(path, 0)
    # Unlike Path.is_file, this takes a name that the system refuses for one that is not there.
    return os.path.isfile(path)  # noqa: PTH113


def _digest_now(path: Path, size: int | None) -> bytes | None:
    try:
        if size is None and path.is_dir():
            names = sorted(os.fsencode(entry.name) for entry in path.iterdir())
            return hashlib.sha256(b"/".join(names)).digest()
        if not path.is_file():
            return None
        with path.open("rb") as file:
            if size is None:
                return hashlib.file_digest(file, "sha256").digest()
            return hashlib.sha256(file.read(size)).digest()
    except (OSError, ValueError):  # ValueError: the name holds a null character
        return None
