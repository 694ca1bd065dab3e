"""Solves a geogame, and tells one best play of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gamespace.errors import MapError
from gamespace.games.board import Board, Names, Source
from gamespace.games.geogame.clock import TICKS, Clock, Position
from gamespace.games.geogame.minmax import MinMax, TooLarge, Value, share
from gamespace.games.geogame.model import Change, Geogame, State
from gamespace.games.geogame.setup import Setup
from gamespace.phrases import number

DRAW = "draw"


class Walk(NamedTuple):
    """A player's way to a goal, and what they did there."""

    player: str
    start: str
    goal: str
    leaves: float
    arrives: float
    change: Change | None  # None if there was nothing to do
    won_toss: bool = False  # another player arrived at the same instant

    @property
    def deed(self) -> str:
        """What the player did on arriving, such as "takes coin"."""
        take, drop = self.change or Change()
        deeds = ["wins the toss"] if self.won_toss else []
        if take:
            deeds.append(f"takes {take}")
        if drop:
            deeds.append(f"drops {drop}")
        return " and ".join(deeds) or "does nothing"


@dataclass(frozen=True, repr=False)
class Play:
    """How a game goes if everybody plays best."""

    setup: Setup
    values: dict[str, float]  # what each player can expect, over all tosses
    walks: list[Walk]  # in order of arrival
    end: State

    @property
    def winner(self) -> str:
        """The player who can expect most, or "draw"."""
        most = max(self.values.values())
        best = [player for player, value in self.values.items() if value > most - 1e-12]
        return best[0] if len(best) == 1 else DRAW

    @property
    def has_toss(self) -> bool:
        return any(walk.won_toss for walk in self.walks)

    def __repr__(self) -> str:
        return f"<{str(self).splitlines()[0]}>"

    def __str__(self) -> str:
        values = ", ".join(f"{player} {number(value)}" for player, value in self.values.items())
        verdict = "A draw" if self.winner == DRAW else f"{self.winner} wins"
        spell = self.setup.board.spell
        steps = (f"{spell(w.arrives)}: {w.player} reaches {w.goal}, {w.deed}" for w in self.walks)
        return "\n  ".join([f"{verdict} ({values})", *steps])


def solve_geogame(
    game: Geogame,
    board: Source,
    starts: Names | None = None,
    sync_time: float = 0,
    speed_factor: float | Sequence[float] = 1,
) -> Play:
    """Searches a game to its end. Raises MapError on bad input, or if the game is too large.

    `starts` has a place for each player, or one for all. By default they are the teams' bases.
    All players but the first take `speed_factor` times as long to walk, unless each is given one.
    """
    board = Board(board)
    if isinstance(game, type):
        raise MapError(board.path, f"give a game, not its class: write {game.__name__}()")
    others = len(game.players) - 1
    factors = speed_factor if isinstance(speed_factor, Sequence) else [1, *[speed_factor] * others]
    places = board.starts(starts, game.players)
    return best_play(game, Setup(board, game.players, places, sync_time, factors))


def best_play(
    game: Geogame,
    setup: Setup,
    shortcut: Callable[[Position], Value | None] = lambda position: None,
    is_wanted: Callable[[State], bool] = lambda end: True,
) -> Play:
    """Solves a game. Of equally good plays it prefers one with no luck whose end `is_wanted`."""
    clock = Clock(game, setup)
    search, position = MinMax(clock.expand, shortcut), clock.start()
    try:
        value = search.value(position)
        sure = search.sure_play(position, lambda end: is_wanted(clock.state(end)))
        moves = sure or list(search.best_play(position))
    except TooLarge as error:
        raise MapError(setup.board.path, f"{clock.name} {error}") from None
    ticks, walks, under_way = 0, [], {}
    for move, after in moves:
        ticks += move.delay
        player, now = game.players[move.player], ticks / TICKS
        if move.event == "heads":
            start, goal = (clock.state(one).place(player) for one in (position, after))
            under_way[player] = Walk(player, start, goal, now, now, None)
        elif move.event == "wins the toss":
            under_way[player] = under_way[player]._replace(won_toss=True)
        elif move.event == "arrives":
            walks.append(under_way.pop(player)._replace(arrives=now, change=move.change))
        position = after
    values = {player: share(value, at) for at, player in enumerate(game.players)}
    return Play(setup, values, walks, clock.state(position))
