"""What a player of a match knows and decides, and the smart opponent."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from gamespace.games.poker.deal import CACHES
from gamespace.games.poker.rules import ALTERNATE, DOUBLE, PASS, Move, Position, require_rules
from gamespace.games.poker.solver import Solver


@dataclass(frozen=True)
class Event:
    """A side "heads" for a cache, "waits" there for the other to move, or "swaps"."""

    time: float
    side: str
    kind: str
    place: str
    via: tuple[str, ...] = ()
    outlook: int | None = None  # the side's own value, if the plan comes off
    give: str | None = None
    take: str | None = None


@dataclass(frozen=True)
class View:
    """The match as one side sees it. The cards are open to both, and the other's plan is not."""

    position: Position  # with this side to move, and the jokers that are not spent yet
    clock: float
    places: list[str]  # of the caches
    seconds: dict[int, float]  # for each cache that it may use: to get there, and to find it
    heading: int | None
    swaps: list[Event]  # so far
    notes: list[str]  # on what may be a slip in the setup

    @property
    def may_wait(self) -> bool:
        return self.position.may_pass


class Plan(NamedTuple):
    """The cache that a side heads for next."""

    cache: int
    waits: bool = False  # it goes there, but does not swap before the other side has
    outlook: int | None = None  # the value that it expects


class Player(Protocol):
    """Whoever decides for one side of a match.

    `team` is the recorded team whose speeds and search times it has, or None for the average.
    """

    @property
    def team(self) -> str | None: ...

    def plan(self, view: View) -> Plan:
        """Asked at the start, and after every swap, and when the other side chooses to wait."""

    def swap(self, view: View, cache: int) -> Move:
        """Asked when it has found the cache."""


class Opponent:
    """The smart opponent. It plays perfectly, if the moves to come follow its time model."""

    def __init__(self, team: str | None = None, time_model: int = ALTERNATE) -> None:
        require_rules("opponent", [time_model], [CACHES])
        self.team, self.time_model = team, time_model
        self._solver = Solver(CACHES)

    def __repr__(self) -> str:
        return f"Opponent({self.team!r}, time_model={self.time_model})"

    def plan(self, view: View) -> Plan:
        position = self._imagined(view)
        value, move = self._best(position, view.seconds)
        if move.cache is not None:
            return Plan(move.cache, outlook=value)
        # It waits where it would have gone without a pass.
        move = self._best(_without_pass_now(position), view.seconds)[1]
        assert move.cache is not None
        return Plan(move.cache, waits=True, outlook=value)

    def swap(self, view: View, cache: int) -> Move:
        position = _without_pass_now(self._imagined(view))
        move = self._solver.best(position, position.with_jokers(position.swaps(cache)))[1]
        return replace(move, again=False)

    def _imagined(self, view: View) -> Position:
        """The position with only the jokers that its time model has."""
        mover, other = (
            side._replace(
                may_double=side.may_double and self.time_model == DOUBLE,
                may_pass=side.may_pass and self.time_model == PASS,
            )
            for side in (view.position.mover, view.position.other)
        )
        if view.swaps and view.swaps[-1].side == mover.name:
            mover = mover._replace(may_double=False)  # the coming move would be its double
        return Position(mover, other, view.position.caches)

    def _best(self, position: Position, seconds: dict[int, float]) -> tuple[int, Move]:
        """The position's value, and the soonest move that keeps it without needless jokers."""
        self._solver.begin(f"{position.mover.name} is thinking")
        value = self._solver.value(position)
        swaps = [swap for cache in seconds for swap in position.swaps(cache)]

        def order(swap: Move) -> tuple[float, float]:
            soon, weak = round(seconds[swap.cache or 0], 6), -position.strength_after(swap)
            # In a lost game the best hope is a strong hand, and a mistake by the other side.
            return (weak, soon) if value < 0 else (soon, weak)

        return self._solver.best(position, position.with_jokers(sorted(swaps, key=order)))


def _without_pass_now(position: Position) -> Position:
    """The mover must swap, and keeps any pass for later."""
    return replace(position, other=position.other._replace(has_just_passed=True))
