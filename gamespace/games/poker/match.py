"""A match by the clock. There are no turns: whoever finds a cache first swaps first."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from os import PathLike

from gamespace.games.board import Board, Names, Source
from gamespace.games.poker.cards import Cards
from gamespace.games.poker.deal import DealSource, open_deal
from gamespace.games.poker.hands import described
from gamespace.games.poker.players import Event, Opponent, Plan, Player, View
from gamespace.games.poker.rules import (
    ALTERNATE,
    MAX,
    MIN,
    USUAL_MOVES,
    Move,
    Position,
    require_rules,
)
from gamespace.games.poker.streets import Point, at_place
from gamespace.games.poker.town import Town

_SAME_TIME = 1e-6  # seconds


@dataclass(frozen=True, repr=False)
class PokerMatch:
    """How a match went. `winner` is "max", "min", or None for a draw."""

    winner: str | None
    hands: dict[str, Cards]
    seconds: float
    events: list[Event]
    caches: list[str]
    starts: dict[str, str]
    trails: dict[str, list[Point]]  # where each side went, if on a map
    notes: list[str]

    @property
    def swaps(self) -> list[Event]:
        return [event for event in self.events if event.kind == "swaps"]

    def __str__(self) -> str:
        best, rest = (MIN, MAX) if self.winner == MIN else (MAX, MIN)
        outcome = f"{best} wins" if self.winner else "a draw"
        return f"{outcome}: {described(self.hands[best])} against {described(self.hands[rest])}"

    def __repr__(self) -> str:
        return f"<{self}>"


def poker_match(
    deal: DealSource,
    board: Source,
    max: Player | None = None,
    min: Player | None = None,
    *,
    moves: int = USUAL_MOVES,
    records: str | PathLike[str] | None = None,
    caches: Names | None = None,
    starts: Names | None = None,
    search_time: float = 0.0,
) -> PokerMatch:
    """Plays a deal on a map or a table of times. A side without a player is a generic Opponent.

    `records` is a CSV file of past games, and `search_time` serves if that has no search times.
    """
    deal, where = open_deal(deal)
    require_rules(where, [ALTERNATE], [moves])
    town = Town(Board(board), caches, starts, records, search_time)
    runners = [_Runner(town, MAX, max or Opponent()), _Runner(town, MIN, min or Opponent())]
    opening = Position.opening(deal, ALTERNATE, moves)
    mover, other = (
        side._replace(may_double=True, may_pass=True) for side in (opening.mover, opening.other)
    )
    return _Referee(town, runners, Position(mover, other, deal.caches)).play()


class _Runner:
    """A side on the board: where it is, and the seconds of searching left at each cache."""

    def __init__(self, town: Town, side: str, player: Player) -> None:
        self.side, self.player = side, player
        self.plan: Plan | None = None
        self.trail: list[Point] = []
        self._streets = town.streets(side, player.team)
        self._spot = at_place(town.starts[side])
        self._places = dict(enumerate(town.caches, 1))
        self._unsearched = dict(enumerate(town.search_times(player.team), 1))

    def seconds(self, caches: list[int]) -> dict[int, float]:
        """How soon it could swap at each cache."""
        walks = self._streets.times(self._spot, [self._places[cache] for cache in caches])
        return {c: walk + self._unsearched[c] for c, walk in zip(caches, walks, strict=True)}

    def due(self) -> float:
        """How soon it will swap."""
        if self.plan is None or self.plan.waits:
            return math.inf
        return self.seconds([self.plan.cache])[self.plan.cache]

    def route(self, cache: int) -> list[str]:
        stops = self._streets.route(self._spot, self._places[cache])
        return [self._streets.places[stop] for stop, _ in stops]

    def go_on(self, seconds: float) -> None:
        """Follows its plan for some seconds: it walks to the cache, and then searches there."""
        if self.plan is not None:
            cache, goal = self.plan.cache, self._places[self.plan.cache]
            [walk] = self._streets.times(self._spot, [goal])
            searching = seconds - walk
            walking = math.inf if searching > -_SAME_TIME else seconds
            self._spot, points = self._streets.advance(self._spot, goal, walking)
            self.trail += points
            self._unsearched[cache] = max(0.0, self._unsearched[cache] - max(0.0, searching))


class _Referee:
    """Runs a match: asks the players for their plans, moves the clock, and makes the swaps."""

    def __init__(self, town: Town, runners: list[_Runner], position: Position) -> None:
        self._town, self._runners, self._position = town, runners, position
        self._caches = [town.places[cache] for cache in town.caches]
        self._clock = 0.0
        self._events: list[Event] = []
        self._notes = [note for runner in runners for note in town.notes(runner.player.team)]
        self._notes += [*town.speed_notes, *town.board.notes]

    def play(self) -> PokerMatch:
        while not self._position.is_over:
            for runner in self._runners:
                self._plan(runner)
            if self._position.seen_by(MIN).mover.has_just_passed:
                self._plan(self._runners[0])  # max planned before it knew that min would wait
            first, second = dues = [runner.due() for runner in self._runners]
            sooner = int(second < first - _SAME_TIME)  # max, at equal times
            for runner in self._runners:
                runner.go_on(dues[sooner])
            self._clock += dues[sooner]
            self._swap(self._runners[sooner])
        end, town = self._position.seen_by(MAX), self._town
        return PokerMatch(
            {1: MAX, 0: None, -1: MIN}[end.lead],
            {MAX: end.mover.hand, MIN: end.other.hand},
            self._clock,
            self._events,
            self._caches,
            {side: town.places[start] for side, start in town.starts.items()},
            {runner.side: runner.trail for runner in self._runners},
            self._notes,
        )

    def _view(self, runner: _Runner) -> View:
        position = self._position.seen_by(runner.side)
        seconds = runner.seconds(position.mover.open_caches)
        heading = runner.plan.cache if runner.plan else None
        swaps = [event for event in self._events if event.kind == "swaps"]
        return View(position, self._clock, self._caches, seconds, heading, swaps, self._notes)

    def _plan(self, runner: _Runner) -> None:
        if not (view := self._view(runner)).seconds:
            return
        old, plan = runner.plan, runner.player.plan(view)
        if plan.cache not in view.seconds or (plan.waits and not view.may_wait):
            raise ValueError(f"{runner.side} may not follow {plan}")
        runner.plan = plan
        if plan.waits:
            self._position = view.position.after(Move(runner.side))
        if plan != old:
            *via, place = runner.route(plan.cache)
            kind = "waits" if plan.waits else "heads"
            event = Event(self._clock, runner.side, kind, place, tuple(via), plan.outlook)
            self._events.append(event)

    def _swap(self, runner: _Runner) -> None:
        assert runner.plan is not None
        view, cache = self._view(runner), runner.plan.cache
        move = runner.player.swap(view, cache)
        if move not in view.position.swaps(cache):
            raise ValueError(f"{move} is no swap that {runner.side} can make at cache {cache}")
        # Moving twice in a row spends the double move, whether or not it was meant.
        is_double = bool(view.swaps) and view.swaps[-1].side == runner.side
        self._position = view.position.after(replace(move, again=is_double))
        place, runner.plan = self._caches[cache - 1], None
        self._events.append(
            Event(self._clock, runner.side, "swaps", place, give=move.give, take=move.take)
        )
