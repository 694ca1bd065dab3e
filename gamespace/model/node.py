"""The named places of a map."""

from dataclasses import dataclass, field
from typing import Self

from gamespace.mapfile.schema import BASE, DEFENSE, FRONT, OBJECTIVE, PINNED, SPAWN, NodeEntry


@dataclass(frozen=True)
class Node:
    """A named place. The fields are those of its entry under [nodes]."""

    name: str
    at: tuple[float, ...]  # in the designer's coordinates
    team: str | None
    tags: list[str] = field(hash=False)
    value: float
    importance: float | None
    radius: float | None  # in the map's units
    respawn: float | None  # in seconds
    claim_time: float  # in seconds
    index: int = field(repr=False)  # its row and column in a table of distances

    @classmethod
    def of(cls, name: str, entry: NodeEntry, index: int) -> Self:
        return cls(name, tuple(entry.at), **entry.model_dump(exclude={"at", "trial"}), index=index)

    @property
    def cache_key(self) -> Self:
        """A node compares by value, so it is its own key."""
        return self

    @property
    def is_base(self) -> bool:
        return BASE in self.tags

    @property
    def is_spawn(self) -> bool:
        """Whether it is a start with no team, as in a duel. A team's spawns are its bases."""
        return SPAWN in self.tags and self.team is None

    @property
    def is_objective(self) -> bool:
        """Whether it is a place that its team defends, or that all race for if it has none."""
        return OBJECTIVE in self.tags

    @property
    def is_front(self) -> bool:
        return FRONT in self.tags

    @property
    def is_defense(self) -> bool:
        return DEFENSE in self.tags

    @property
    def is_resource(self) -> bool:
        return self.value > 0

    @property
    def is_marked(self) -> bool:
        """Whether it has a team, value or tag. Other nodes only divide the floor into cells."""
        return bool(self.team or self.value or any(tag.casefold() != PINNED for tag in self.tags))

    @property
    def weight(self) -> float:
        """Its importance, which is 1 unless the map says otherwise."""
        return 1.0 if self.importance is None else self.importance
