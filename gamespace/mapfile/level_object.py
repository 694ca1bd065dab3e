"""The things that a designer has placed in a level, in the one form that [roles] reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gamespace.errors import Origin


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
    # One object stands for all `count` tiles of a kind. `copies` makes each, if a role matches.
    count: int = 1
    copies: Callable[[], Iterable[LevelObject]] | None = field(default=None, repr=False)
