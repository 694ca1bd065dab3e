"""Writes output files whole or not at all, and never over somebody's work."""

import os
from collections.abc import Sequence
from pathlib import Path

from gamespace.errors import MapError, listed

MARK = "Made by gamespace"
"""In each file that is written, so that a later run may replace it."""


def kind_of(path: Path, kinds: Sequence[str], what: str = "file") -> str:
    """Which of some kinds, such as "png", a file's name asks for."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        endings = listed((f".{one}" for one in kinds), "or")
        raise MapError(path, f"is not a kind of {what} that can be written; use {endings}")
    return kind


def picture_kind(path: Path) -> str:
    return kind_of(path, ("png", "svg"), what="picture")


def require_replaceable(path: Path, *, force: bool) -> None:
    """Raises MapError if writing `path` would destroy a file that gamespace did not make."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return
    except OSError as error:
        raise MapError(path, f"cannot be written: {error.strerror}") from None
    if content and MARK.encode() not in content and not force:
        raise MapError(path, "exists, and gamespace did not make it; rename it, or add --force")


def write(path: Path, content: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise MapError(path, f"cannot be written: {error.strerror}") from None
