"""The file that a command writes with --output."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import typer

from gamespace.console.screen import warn


def output_option(about: str, *other_names: str) -> Any:
    """The --output option, with `about` as its help."""
    return typer.Option("--output", "-o", *other_names, metavar="FILE", help=about)


class OutputFile(NamedTuple):
    """A file that may be written. A command asks for it before its work, which may be long."""

    path: Path
    kind: str  # its ending, such as "png"

    @classmethod
    def at(
        cls, path: Path, kinds: Sequence[str], what: str = "file", *, force: bool
    ) -> "OutputFile":
        """Raises MapError if the name has none of the `kinds`, or the file may not be replaced."""
        from gamespace.report import files

        kind = files.kind_of(path, kinds, what)
        files.require_replaceable(path, force=force)
        return cls(path, kind)

    @classmethod
    def picture(cls, path: Path | None, *, force: bool) -> "OutputFile | None":
        """A PNG or SVG file, if one was asked for."""
        return cls.at(path, ("png", "svg"), "picture", force=force) if path else None

    def write(self, content: bytes) -> None:
        from gamespace.report import files

        files.write(self.path, content)

    def announce(self) -> None:
        """Says that the file was written. Call it after the results, which may fill the screen."""
        warn(f"Wrote {self.path}")
