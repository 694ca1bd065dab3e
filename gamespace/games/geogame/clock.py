"""Makes a tree of a geogame, in which whoever's time is up moves next.

At one instant all arrivals come first, and only then is the end condition tested. Players who
arrive together at one place act in an order drawn by lot. Then goals are picked in players' order.
"""

import math
from enum import IntEnum
from numbers import Real
from typing import Literal, NamedTuple

from gamespace.errors import MapError
from gamespace.games.geogame.minmax import CHANCE, Fork, Value
from gamespace.games.geogame.model import Change, Geogame, Holdings, State
from gamespace.games.geogame.setup import Setup

SAME_TIME = 1e-9  # seconds
TICKS = 10**12
"""Ticks in a second. Integers add up alike in any order, so equal positions compare equal."""


class Phase(IntEnum):
    """What a player is doing at one instant."""

    WAITING = 0
    MOVING = 1
    ARRIVED = 2
    ACTING = 3  # has arrived, and won the toss
    IDLE = 4


class Runner(NamedTuple):
    """One player's part of a position: their phase, their place and the time left."""

    phase: Phase
    place: int  # where they are, or are heading
    left: int = 0  # ticks until they arrive, or have waited


class Position(NamedTuple):
    """A node of the game tree: who holds what, and what each player is doing."""

    holdings: Holdings
    runners: tuple[Runner, ...]


class Move(NamedTuple):
    """An edge of the game tree: one thing that one player does."""

    delay: int  # ticks since the move before
    player: int
    event: Literal["heads", "arrives", "wins the toss", "stays"]
    change: Change | None = None


class _Numbers(dict[str, int]):
    """The number of each place. A name that the game has wrong gets a clear error."""

    def __init__(self, setup: Setup, game: str) -> None:
        super().__init__((place, at) for at, place in enumerate(setup.board.places))
        self._board, self._game = setup.board, game

    def __missing__(self, place: str) -> int:
        return self._board.indices([str(place)], self._game)[0]


class Clock:
    """A geogame as a tree that `MinMax` can search."""

    def __init__(self, game: Geogame, setup: Setup) -> None:
        self.game, self.setup, self.name = game, setup, type(game).__name__
        self._places = _Numbers(setup, self.name)
        self._players = {player: at for at, player in enumerate(game.players)}
        self._times = [setup.times(player) for player in range(len(game.players))]
        self._sync = round(setup.sync_time * TICKS)

    def start(self) -> Position:
        """The root of the tree."""
        game = self.game
        lying = {self._places[place]: some for place, some in game.lying().items()}
        piles = [*map(game.carried, game.players)]
        piles += [lying.get(place, ()) for place in self._places.values()]
        holdings = tuple(
            (pile,) if isinstance(pile, str) else tuple(sorted(pile)) for pile in piles
        )
        runners = (Runner(Phase.WAITING, self._places[start]) for start in self.setup.starts)
        return Position(holdings, tuple(runners))

    def state(self, position: Position) -> State:
        """A position as the game's own rules see it."""
        whereabouts = [self.setup.board.places[runner.place] for runner in position.runners]
        return State(self._players, self._places, position.holdings, whereabouts)

    def expand(self, position: Position) -> Fork[Position, Move] | Value:
        """Lets time pass until somebody has a choice. Returns that, or the game's final value."""
        state, runners, delay = self.state(position), position.runners, 0
        if not any(runner.phase in (Phase.ARRIVED, Phase.ACTING) for runner in runners):
            busy = [runner.left for runner in runners if runner.phase != Phase.IDLE]
            if not busy or self.game.is_over(state):
                return self._value(state)
            delay = min(busy)
            runners = tuple(_later(runner, delay) for runner in runners)
        now = Position(position.holdings, runners)
        phases = [runner.phase for runner in runners]
        if Phase.ACTING in phases:
            return self._arrive(now, state, phases.index(Phase.ACTING), delay)
        if Phase.ARRIVED not in phases:
            due = (
                at for at, one in enumerate(runners) if one.phase == Phase.WAITING and not one.left
            )
            return self._pick(now, state, next(due), delay)
        first = runners[phases.index(Phase.ARRIVED)]
        rivals = [player for player, runner in enumerate(runners) if runner == first]
        if len(rivals) == 1:
            return self._arrive(now, state, rivals[0], delay)
        acting = first._replace(phase=Phase.ACTING)
        return Fork(
            CHANCE, [(Move(delay, p, "wins the toss"), _with(now, p, acting)) for p in rivals]
        )

    def _pick(self, now: Position, state: State, player: int, delay: int) -> Fork[Position, Move]:
        """A player's choice of goal."""
        here = now.runners[player].place
        goals = [self._places[goal] for goal in self.game.goals(state, self.game.players[player])]
        if not goals:
            idle = _with(now, player, Runner(Phase.IDLE, here))
            return Fork(player, [(Move(delay, player, "stays"), idle)])
        # The nearest first: it is often best, and of equally good plays the most natural.
        walks = sorted((float(self._times[player][here, goal]), goal) for goal in goals)
        if walks[-1][0] == math.inf:
            self.setup.board.require_ways([here], goals, self.setup.team(player))
        move = Move(delay, player, "heads")
        runners = (Runner(Phase.MOVING, goal, round(time * TICKS)) for time, goal in walks)
        return Fork(player, [(move, _with(now, player, runner)) for runner in runners])

    def _arrive(self, now: Position, state: State, player: int, delay: int) -> Fork[Position, Move]:
        """A player's choice of change on arriving. Any change wakes the players who are idle."""
        name, here = self.game.players[player], now.runners[player].place
        woken = tuple(
            runner._replace(phase=Phase.WAITING) if runner.phase == Phase.IDLE else runner
            for runner in now.runners
        )
        options = []
        for change in self.game.changes(state, name, state.place(name)):
            holdings = self._changed(now.holdings, player, here, change)
            after = Position(holdings, now.runners if holdings == now.holdings else woken)
            waiting = Runner(Phase.WAITING, here, self._sync)
            options.append((Move(delay, player, "arrives", change), _with(after, player, waiting)))
        in_vain = _with(now, player, Runner(Phase.WAITING, here))
        return Fork(player, options or [(Move(delay, player, "arrives"), in_vain)])

    def _changed(self, holdings: Holdings, player: int, place: int, change: Change) -> Holdings:
        """Resources move only between a player and the place where they stand."""
        piles, pile_here = list(holdings), len(self._players) + place
        for verb, resource, source, target, fault in (
            ("take", change.take, pile_here, player, "is not there"),
            ("drop", change.drop, player, pile_here, "they do not hold"),
        ):
            if resource is None:
                continue
            if resource not in holdings[source]:
                who, where = self.game.players[player], self.setup.board.places[place]
                problem = f'{who} cannot {verb} "{resource}" at "{where}", which {fault}'
                raise MapError(self.setup.board.path, f"{self.name}: {problem}")
            at = piles[source].index(resource)
            piles[source] = piles[source][:at] + piles[source][at + 1 :]
            piles[target] = tuple(sorted((*piles[target], resource)))
        return tuple(piles)

    def _value(self, state: State) -> Value:
        value, count = self.game.value(state), len(self._players)
        if isinstance(value, Real | float):
            if count == 2 and math.isfinite(value):
                return float(value)
        elif value is not None and len(value) == count and all(map(math.isfinite, value)):
            return tuple(map(float, value))
        problem = f"value() gave {value!r}; give a finite number for each of the {count} players"
        raise MapError(self.setup.board.path, f"{self.name}: {problem}")


def _later(runner: Runner, delay: int) -> Runner:
    """A runner after so many ticks."""
    if runner.left - delay > SAME_TIME * TICKS:
        return Runner(runner.phase, runner.place, runner.left - delay)
    return Runner(Phase.ARRIVED if runner.phase == Phase.MOVING else runner.phase, runner.place)


def _with(position: Position, player: int, runner: Runner) -> Position:
    runners = position.runners
    return Position(position.holdings, (*runners[:player], runner, *runners[player + 1 :]))
