"""MinMax with chance nodes, for any game in which turns need not alternate."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from gamespace.progress import announce

Position = TypeVar("Position", bound=Hashable)
Move = TypeVar("Move")

Value = float | tuple[float, ...]
"""One number if player 0 gains what player 1 loses. Otherwise a number for each player."""

CHANCE = -1
MOST_POSITIONS = 2_000_000
LONGEST_PLAY = 400  # forks
_MOST_FOLLOWED = 5000  # positions that `sure_play` looks at


@dataclass(frozen=True)
class Fork(Generic[Position, Move]):
    """Where a player picks one of the options, or CHANCE does with equal odds."""

    player: int
    options: Sequence[tuple[Move, Position]]


class TooLarge(Exception):
    """The game cannot be searched to its end."""


class MinMax(Generic[Position, Move]):
    """Searches a game tree by alpha-beta, with a transposition table.

    `expand` gives a position's fork, or its value if the game is over. `shortcut` may give a
    position's value with no search.
    """

    def __init__(
        self,
        expand: Callable[[Position], Fork[Position, Move] | Value],
        shortcut: Callable[[Position], Value | None] = lambda position: None,
    ) -> None:
        self._expand, self._shortcut = expand, shortcut
        self._exact: dict[Position, Value] = {}
        self._bounds: dict[Position, tuple[float, float]] = {}
        self._searched = 0

    def value(self, position: Position) -> Value:
        """What to expect if everybody plays best."""
        return self._search(position, -math.inf, math.inf, 0)

    def best_play(self, position: Position) -> Iterator[tuple[Move, Position]]:
        """The moves of one best play. At a chance node it takes the best for whoever is ahead."""
        value = self.value(position)
        players = len(value) if isinstance(value, tuple) else 2
        ahead = max(range(players), key=lambda player: share(value, player))
        while isinstance(fork := self._expand(position), Fork):
            player = ahead if fork.player == CHANCE else fork.player
            shares = [0.0]
            if len(fork.options) > 1:
                shares = [share(self.value(after), player) for _, after in fork.options]
            move, position = fork.options[shares.index(max(shares))]
            yield move, position

    def sure_play(
        self, position: Position, is_wanted: Callable[[Position], bool]
    ) -> list[tuple[Move, Position]] | None:
        """A best play that owes nothing to chance and has a wanted end, if one is soon found."""
        value = self.value(position)
        seen: set[Position] = set()

        def follow(at: Position) -> list[tuple[Move, Position]] | None:
            if not isinstance(fork := self._expand(at), Fork):
                return [] if is_wanted(at) else None
            if at in seen or len(seen) > _MOST_FOLLOWED:
                return None
            seen.add(at)
            if fork.player == CHANCE and any(self.value(to) != value for _, to in fork.options):
                return None
            for move, to in fork.options:
                if self.value(to) == value and (rest := follow(to)) is not None:
                    return [(move, to), *rest]
            return None

        return follow(position)

    def _search(self, position: Position, low: float, high: float, depth: int) -> Value:
        """Alpha-beta: a single number is exact between `low` and `high`, and else a bound."""
        if (known := self._exact.get(position)) is not None:
            return known
        least, most = self._bounds.get(position, (-math.inf, math.inf))
        if least >= high or most <= low:
            return least if least >= high else most
        if (known := self._shortcut(position)) is not None:
            return known
        self._count(depth)
        fork = self._expand(position)
        if not isinstance(fork, Fork):
            return fork
        values: list[Value] = []
        if fork.player == CHANCE:
            for _, after in fork.options:
                values.append(self._search(after, -math.inf, math.inf, depth + 1))
            self._exact[position] = _mean(values)
            return self._exact[position]
        floor, ceiling = low, high
        for _, after in fork.options:
            values.append(value := self._search(after, floor, ceiling, depth + 1))
            # Where each player has a value of their own, no option can be ruled out unseen.
            if not isinstance(value, tuple):
                floor = max(floor, value) if fork.player == 0 else floor
                ceiling = min(ceiling, value) if fork.player == 1 else ceiling
                if floor >= ceiling:
                    break
        best = max(values, key=lambda value: share(value, fork.player))
        if isinstance(best, tuple) or low < best < high:
            self._exact[position] = best
        else:
            self._bounds[position] = (best, most) if best >= high else (least, best)
        return best

    def _count(self, depth: int) -> None:
        self._searched += 1
        if depth > LONGEST_PLAY:
            raise TooLarge(f"can go on for more than {LONGEST_PLAY} steps; make every play end")
        if self._searched > MOST_POSITIONS:
            raise TooLarge(f"has more than {MOST_POSITIONS:,} positions; give it fewer choices")
        if self._searched % 20_000 == 0:
            announce(f"Searching: {self._searched:,} positions")


def share(value: Value, player: int) -> float:
    """What a value is worth to one player."""
    if isinstance(value, tuple):
        return value[player]
    return 0.0 - value if player else value  # a plain minus would make -0.0 of a draw


def _mean(values: list[Value]) -> Value:
    first = values[0]
    means = tuple(
        math.fsum(share(value, player) for value in values) / len(values)
        for player in range(len(first) if isinstance(first, tuple) else 1)
    )
    return means if isinstance(first, tuple) else means[0]
