"""Opens the map that a command is about, and keeps the command's output off that map's files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from gamespace.console.options import import_plugins
from gamespace.console.screen import warn
from gamespace.errors import MapError

if TYPE_CHECKING:
    from gamespace.model.case import Case


def open_map(
    path: str,
    *,
    plugins: list[str] | None = None,
    variant: str | None = None,
    movement: str | None = None,
    output: Path | None = None,
) -> Case:
    """Loads a map, in the chosen variant and profile.

    `output` is a file that the command means to write. Raises MapError if the map is read from it.
    """
    from gamespace.space import load

    import_plugins(plugins)
    whole = load(path).case
    if output:
        protect_sources(whole, output)
    return whole.variant(variant).using(movement)


def protect_sources(case: Case, output: Path) -> None:
    """Raises MapError if the map is read from `output`. Not even --force writes over that."""
    if case.map.document.is_source(output):
        raise MapError(output, "is this map's own source; write to another file")


def show_notes(notes: Iterable[str]) -> None:
    """Prints a map's notes on standard error."""
    for note in notes:
        warn(f"note: {note}", "dim")
