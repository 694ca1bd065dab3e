"""Reads a user's file or says why it cannot, and writes a file whole or not at all."""

import os
import shutil
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import BinaryIO

from gamespace.errors import MapError
from gamespace.mapfile.files_read import note_read

MEGABYTE = 1 << 20

WRITING = threading.Lock()
"""Held while a file is being written. Whoever ends the process abruptly takes it first."""

_LFS_POINTER = b"version https://git-lfs"


class Unreadable(Exception):
    """What is wrong with a file, in words that follow its name."""

    line = 0  # on which it is wrong, from 1, if that is known


class Missing(Unreadable):
    """There is no such file."""


def beside(file: Path, typed: str) -> Path:
    """A path that a file names. Either slash separates folders, on every system."""
    return file.parent / typed.strip().replace("\\", "/")


def normalised_beside(file: Path, typed: str) -> Path:
    """Likewise, with each ".." resolved by name, for files that need not be on the disk."""
    return Path(os.path.normpath(beside(file, typed)))


@contextmanager
def opened(path: Path, what: str) -> Iterator[BinaryIO]:
    """A file that should hold `what`, such as "image". Raises Unreadable."""
    try:
        # A device or a pipe might never end.
        if not stat.S_ISREG(path.stat().st_mode):
            raise Unreadable(f"is {'a folder' if path.is_dir() else 'no file'}, not the {what}")
        file = path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise Missing(
            f"does not exist (looked for {path.absolute()}){_similar_name(path)}"
        ) from None
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    with file:
        if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise Unreadable(f"is a Git LFS pointer, not the {what}; run git lfs pull")
        file.seek(0)
        yield file


def read_bytes(path: Path, what: str, most: int) -> bytes:
    """A file's content, if that is no more than `most` bytes. Raises Unreadable."""
    with opened(path, what) as file:
        if path.stat().st_size > most:
            raise Unreadable(f"is larger than {most // MEGABYTE:,} MB, the limit for a {what}")
        note_read(path, content := file.read())
        return content


def _similar_name(path: Path) -> str:
    """A clause that suggests a file beside a missing one, if any has nearly its name.

    A name that works on Windows or macOS may be in the wrong letter case for Linux.
    """
    with suppress(OSError):
        names = {other.name.casefold(): other.name for other in path.parent.iterdir()}
        for close in get_close_matches(path.name.casefold(), names, n=1, cutoff=0.85):
            if names[close] != path.name:
                return f'; did you mean "{names[close]}"?'
    return ""


def write(path: Path, content: bytes) -> None:
    """Makes or replaces a file, which keeps its permissions. Raises MapError."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".gamespace-{os.getpid()}.tmp")
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a device or a pipe, which must stay one
            return
        require_writable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with WRITING:
            try:
                temporary.write_bytes(content)
                if target.exists():
                    shutil.copymode(target, temporary)
                temporary.replace(target)
            finally:
                temporary.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Raises MapError for a read-only file, which the system would let a rename replace."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise MapError(
            path, "is read-only, and was left as it is; check it out, or make it writable"
        )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusals in a block into a MapError about `path`."""
    try:
        yield
    except OSError as error:
        raise MapError(path, f"cannot be written: {error.strerror}") from None
