"""What a map's users hold in their hands: nodes and routes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gamespace.mapfile.schema import BASE, DEFENSE, FRONT

if TYPE_CHECKING:
    from gamespace.model.space import Space


@dataclass(frozen=True)
class Route:
    """A walk that exists, and the cells on the way. If there is none it is empty, and false."""

    nodes: list[str] = field(default_factory=list)
    points: list[tuple[float, ...]] = field(default_factory=list)
    length: float = math.inf
    seconds: float = math.inf
    jumps: list[int] = field(default_factory=list)  # i: from points[i] on is a link or hop

    def __bool__(self) -> bool:
        return self.length < math.inf


@dataclass(frozen=True, eq=False)
class Node:
    """A named place, and the cell of floor that is nearest to it."""

    name: str
    at: tuple[float, ...]
    team: str | None
    tags: list[str]
    value: float
    importance: float | None
    radius: float | None
    respawn: float | None
    claim_time: float
    index: int = field(repr=False)  # its row and column in `distances()`
    space: Space = field(repr=False)

    @property
    def is_base(self) -> bool:
        return BASE in self.tags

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
    def weight(self) -> float:
        """Its importance, which is 1 unless the map says otherwise."""
        return 1.0 if self.importance is None else self.importance

    @property
    def neighbours(self) -> list[str]:
        """The nodes whose cells share a border or a link with this one, for any team."""
        beside = self.space.profile().anybody.routes.neighbours[self.index]
        return [name for name, is_beside in zip(self.space.nodes, beside, strict=True) if is_beside]

    def lookup(
        self,
        entering: str | Node,
        leaving: str | Node,
        team: str | None = None,
        movement: str | None = None,
    ) -> Route:
        """The shortest way across this cell, from one neighbour's border to another's."""
        space = self.space
        ends = space.node(entering).index, space.node(leaving).index
        found = space.walker(team, movement).routes.across(self.index, *ends)
        return Route() if found is None else space.as_route(found[1], found[0], movement)
