"""The things that a designer has placed in a level, in the one form that [roles] reads."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gamespace.errors import Origin

# The only switches that say something when they are off: that a thing is a wall.
OPEN_GROUND = r"(is)?[ _]?(walkable|passable)"


@dataclass(frozen=True, eq=False)
class LevelObject:
    """A node of a scene or model, an object or tile of a tile map, or a row of a CSV file."""

    name: str
    full_name: str  # unique in the level, and unchanged when other objects move or are added
    origin: Origin
    # Gives its point, in the designer's coordinates. Raises MapError if the file does not say.
    locate: Callable[[], list[float]] = field(repr=False)
    labels: tuple[str, ...] = ()  # its class, groups, layer and so on, the most telling first
    path: str = ""  # the names of all that it is in and its own, joined by slashes
    parent: LevelObject | None = field(default=None, repr=False)
    is_folder: bool = False  # whether it does nothing but hold other objects
    is_numbered: bool = False  # whether `full_name` differs from like names only by an id
    # If `full_name` ends in its pixel or cell: by how many of those it may move and keep that name.
    keeps_name_within: float = 0.0
    # One object stands for all `count` tiles of a kind. `copies` makes each, if a role matches.
    count: int = 1
    copies: Callable[[], Iterable[LevelObject]] | None = field(default=None, repr=False)


def labels_of(kind: str, properties: Mapping[str, Any]) -> tuple[str, ...]:
    """The labels of something with a class and custom properties.

    >>> labels_of("spawn", {"team": "red", "safe": True, "lit": False})
    ('spawn', 'spawn team=red', 'team=red', 'safe')
    """
    values = [
        f"{name}={value}"
        for name, value in properties.items()
        if isinstance(value, str | int) and not isinstance(value, bool) and str(value).isprintable()
    ]
    both = [f"{kind} {value}" for value in values if kind]
    switches = [name for name, value in properties.items() if value is True]
    off = (name for name, value in properties.items() if value is False)
    switches += [f"{name}=false" for name in off if re.fullmatch(OPEN_GROUND, name, re.IGNORECASE)]
    return tuple(filter(None, [kind, *both, *values, *switches]))
