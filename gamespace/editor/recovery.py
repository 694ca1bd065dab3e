"""Keeps unsaved work on the disk, so that it outlasts the editor however that ends.

A copy lies beside the map file, where its paths still hold. A hidden file beside the copy has the
text that the work started from, so that it can be merged with later changes to the map file.
"""

import re
from itertools import count
from pathlib import Path

from gamespace.mapfile import disk
from gamespace.mapfile.draft import Draft


class Recovery:
    """This run's copy of a map's unsaved work, and the copies that earlier runs have left."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.copy: Path | None = None  # None while there is nothing to save
        pattern = re.compile(rf"{re.escape(path.stem)}\.unsaved\d*\.toml")
        copies = [one for one in path.parent.glob("*.toml") if pattern.fullmatch(one.name)]
        self.left = sorted(copies, key=lambda one: one.stat().st_mtime, reverse=True)

    def keep(self, draft: Draft) -> None:
        """Brings the copy up to date, or removes it if all is saved. Raises MapError."""
        if draft.is_changed:
            copy = self.copy or _free_name(self._path, "unsaved")
            disk.write(_start_of(copy), draft.saved_text.encode())
            disk.write(copy, draft.content())
            self.copy = copy
        elif self.copy:
            _remove(self.copy)
            self.copy = None

    def keep_conflicting(self, draft: Draft) -> Path:
        """Writes the side that lost a conflict to a file of its own, which is never removed."""
        disk.write(copy := _free_name(self._path, "conflict"), draft.content())
        return copy

    def read_newest(self) -> tuple[str | None, Draft]:
        """The text that the newest work left started from, if that is known, and the work."""
        start = _start_of(self.left[0])
        return start.read_text("utf-8") if start.is_file() else None, Draft(self.left[0])

    def discard_newest(self) -> None:
        _remove(self.left.pop(0))


def _free_name(path: Path, word: str) -> Path:
    """Such as gamespace.unsaved.toml, or else gamespace.unsaved2.toml."""
    names = (path.with_suffix(f".{word}{number if number > 1 else ''}.toml") for number in count(1))
    return next(name for name in names if not name.exists())


def _start_of(copy: Path) -> Path:
    return copy.with_name(f".{copy.name}.base")


def _remove(copy: Path) -> None:
    with disk.writing(copy):
        copy.unlink(missing_ok=True)
        _start_of(copy).unlink(missing_ok=True)
