"""The map file that `init` is writing, to which the source adds its part."""

import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from gamespace.errors import MapError
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.source_table import SourceTable

Kind = TypeVar("Kind", bound=SourceTable)


@dataclass(frozen=True)
class Choices:
    """What the designer tells `init` about a model file, in place of a guess."""

    kind: str | None = None  # "mesh" or "navmesh"
    up: str | None = None
    height: float | None = None  # of the agent, in map units
    places: Sequence[list[float]] = field(default=(), compare=False)  # of objects in the level

    def require_none(self, draft: "Draft") -> None:
        """Raises MapError if any was given, for a file that is no model."""
        if self != Choices():
            message = "is not a mesh, so --as, --up and --height mean nothing for it"
            raise MapError(draft.path, message)


@dataclass
class Draft:
    """The lines of the map file at `path` so far, and what to tell the designer about them."""

    path: Path
    lines: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # what was taken for what
    doubts: list[str] = field(default_factory=list)  # what the designer should look at first
    # Those to guess [roles] for, if the source offers some that seem to be terrain.
    objects: Sequence[LevelObject] | None = None
    # The team of each kind of object that its look and place show to be a spawn, by its name.
    teams: dict[str, str] = field(default_factory=dict)
    is_ready: bool = False  # whether the map has the starts that a verdict needs

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def tables(self) -> dict[str, Any]:
        return tomllib.loads(self.text)

    def name_source(self, key: str, typed_path: str) -> None:
        """Starts the [source] table."""
        self.lines += ["[source]", f"{key} = {quoted(typed_path)}"]

    def source(self, kind: type[Kind]) -> Kind:
        """The [source] table as it stands so far."""
        return kind.model_validate(self.tables["source"])


def quoted(value: str | float | list[str]) -> str:
    """Text, a number or a list of texts, as TOML writes it."""
    return json.dumps(value, ensure_ascii=False)


def percent(share: float) -> str:
    """A share of 1 in whole percent, or with decimals if that would show it as 0%."""
    return f"{share:.0%}" if share >= 0.0095 or not share else f"{share:.2%}"
