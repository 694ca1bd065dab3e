"""Notices that a map's files have changed on the disk, cheaply enough to be asked every second."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from gamespace.mapfile.disk import beside
from gamespace.mapfile.edit import Tables, value_at
from gamespace.mapfile.files_read import FilesRead
from gamespace.sources.registry import KINDS

_FILE_KEYS = [("csv", "nodes"), ("csv", "links"), *(("source", kind.key) for kind in KINDS)]


class Watch:
    """The sizes and times that some files had when they were last looked at."""

    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, ...] | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        """Starts to watch some files before they are read, so that no later change is missed."""
        self._stamps |= {path: _stamp(path) for path in paths if path not in self._stamps}

    def changed(self, named: Iterable[Path], read: FilesRead) -> set[Path]:
        """The files, among those `named` or `read`, that have changed since the last call."""
        before, paths_read = self._stamps, {path for path, _ in read.digests}
        self._stamps = {path: _stamp(path) for path in {*named, *paths_read}}
        changed = {path for path, stamp in self._stamps.items() if before.get(path, stamp) != stamp}
        # A file that is new here may have changed since it was read, as during a long bake.
        unseen = paths_read - before.keys()
        return changed | unseen if unseen and not read.are_unchanged() else changed


def files_named(path: Path, tables: Tables) -> Iterator[Path]:
    """A map file, and the files that it and its variants name, whether or not they are there."""
    yield path
    variants = tables.get("variants")
    for part in (tables, *(variants.values() if isinstance(variants, dict) else ())):
        for key in _FILE_KEYS:
            if isinstance(typed := value_at(part, key), str):
                yield beside(path, typed)


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        if path.is_dir():  # by its entries, since the editor's own copies keep changing its time
            return (hash(frozenset(path.iterdir())),)
        found = path.stat()
    except (OSError, ValueError):  # ValueError: the name holds a null character
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
