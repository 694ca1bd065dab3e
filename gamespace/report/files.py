"""Writes output files whole or not at all, and never over somebody's work."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from gamespace.errors import MapError
from gamespace.mapfile.disk import require_writable, write, writing
from gamespace.phrases import listed

__all__ = ["MARK", "kind_of", "require_replaceable", "write"]

MARK = "Made by gamespace"
"""In each file that is written, so that a later run may replace it."""


def kind_of(path: Path, kinds: Sequence[str], what: str = "file") -> str:
    """Which of some kinds, such as "png", a file's name asks for."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        endings = listed((f".{one}" for one in kinds), "or")
        raise MapError(path, f"is not a kind of {what} that can be written; use {endings}")
    return kind


def require_replaceable(path: Path, *, force: bool) -> None:
    """Raises MapError if `path` cannot be written, or is a file that gamespace did not make.

    Commands call it before their work, which may be long.
    """
    with writing(path):
        if path.is_dir():
            raise MapError(path, "is a folder; name a file")
        if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
            return
        require_writable(path)
        content = path.read_bytes() if path.exists() and not force else b""
        folder = next(one for one in Path(os.path.realpath(path)).parents if one.exists())
        TemporaryFile(dir=folder).close()  # fails if the folder cannot be written to
    if content and MARK.encode() not in content:
        raise MapError(path, "exists, and gamespace did not make it; rename it, or add --force")
