"""What a geogame is: players who carry resources between places."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Holdings = tuple[tuple[str, ...], ...]
"""The resources of each player, and then those at each place."""


class Change(NamedTuple):
    """What a player does on arriving: takes a resource that lies there, drops one, or both."""

    take: str | None = None
    drop: str | None = None


class State:
    """Where the resources and the players are. Every player sees all of it."""

    def __init__(
        self,
        players: Mapping[str, int],
        places: Mapping[str, int],
        holdings: Holdings,
        whereabouts: Sequence[str],
    ) -> None:
        self._players, self._places = players, places
        self._holdings, self._whereabouts = holdings, whereabouts

    def at(self, place: str) -> tuple[str, ...]:
        """The resources that lie at a place."""
        return self._holdings[len(self._players) + self._places[place]]

    def held(self, player: str) -> tuple[str, ...]:
        """The resources that a player carries."""
        return self._holdings[self._players[player]]

    def place(self, player: str) -> str:
        """Where a player is, or is heading."""
        return self._whereabouts[self._players[player]]


class Geogame(ABC):
    """The rules of a game. A subclass says what may happen, and the search works out when.

    A player picks a goal, walks there, makes a change, waits the sync time, and picks again.
    """

    players: Sequence[str] = ("X", "O")

    def lying(self) -> Mapping[str, Iterable[str]]:
        """The resources at each place when the game starts."""
        return {}

    def carried(self, player: str) -> Iterable[str]:
        """The resources that a player starts with."""
        return ()

    @abstractmethod
    def goals(self, state: State, player: str) -> Iterable[str]:
        """Where a player may head. With nowhere to go, they stay until a resource is moved."""

    @abstractmethod
    def changes(self, state: State, player: str, place: str) -> Iterable[Change]:
        """What a player may do on arriving. With nothing to do, they pick again at once."""

    def is_over(self, state: State) -> bool:
        """The end condition. The game also ends when nobody has anywhere to go."""
        return False

    @abstractmethod
    def value(self, state: State) -> float | Sequence[float]:
        """What a finished game is worth to each player, in their order.

        With two players it may be one number: what the first gains and the second loses.
        That is much quicker to search.
        """
