"""A map file in the making."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from gamespace.checks.framework.registry import all_settings
from gamespace.mapfile.read import Document, validate
from gamespace.sources import read_scene


@dataclass
class Draft:
    path: Path
    lines: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # what was taken for what
    doubts: list[str] = field(default_factory=list)  # what the designer should look at first

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def document(self) -> Document:
        return validate(self.path, tomllib.loads(self.text), all_settings(), read_scene)


def quoted(text: str) -> str:
    """Text as a TOML string."""
    return json.dumps(text, ensure_ascii=False)


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0095 or not share else f"{share:.2%}"
