"""CityPoker's positions and moves, under the three time models."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from typing import NamedTuple

from gamespace.errors import MapError
from gamespace.games.poker.cards import Cards, in_order
from gamespace.games.poker.deal import CACHES, Deal
from gamespace.games.poker.hands import strength

MAX, MIN = "max", "min"
ALTERNATE, DOUBLE, PASS = 1, 2, 3
TIME_MODELS = {ALTERNATE: "taking turns", DOUBLE: "one double move each", PASS: "one pass each"}
MOVES = range(1, CACHES + 1)
USUAL_MOVES = 4  # the fewest with which any hand can become any kind of hand


@dataclass(frozen=True)
class Move:
    """A swap at a cache, which is numbered from 1. Without a cache it is a pass."""

    side: str
    cache: int | None = None
    give: str = ""
    take: str = ""
    again: bool = False  # it is the first half of a double move

    def __str__(self) -> str:
        if self.cache is None:
            return f"{self.side} passes"
        swap = f"{self.side} swaps {self.give} for {self.take} at cache {self.cache}"
        return f"{swap}, and moves again" if self.again else swap


class Side(NamedTuple):
    """One side's cards, and the moves, caches and jokers that it has left.

    A joker is the one double move or the one pass that a time model allows.
    """

    name: str
    hand: Cards
    left: int  # moves
    used: frozenset[int] = frozenset()  # caches
    may_double: bool = False
    may_pass: bool = False
    has_just_passed: bool = False

    @property
    def open_caches(self) -> list[int]:
        return [cache for cache in range(1, CACHES + 1) if self.left and cache not in self.used]


@dataclass(frozen=True)
class Position:
    """A game under way, as the side to move sees it."""

    mover: Side
    other: Side
    caches: tuple[Cards, ...]

    @classmethod
    def opening(cls, deal: Deal, time_model: int, moves: int, first: str = MAX) -> Position:
        mover, other = (
            Side(name, hand, moves, may_double=time_model == DOUBLE, may_pass=time_model == PASS)
            for name, hand in ((MAX, deal.max), (MIN, deal.min))
        )
        return cls(mover, other, deal.caches).seen_by(first)

    def seen_by(self, side: str) -> Position:
        """The same cards, with this side to move."""
        return self if side == self.mover.name else Position(self.other, self.mover, self.caches)

    @property
    def is_over(self) -> bool:
        return not (self.mover.left or self.other.left)

    @property
    def may_pass(self) -> bool:
        """Whether the mover has its pass, and the other side must then move."""
        return self.mover.may_pass and self.other.left > 0 and not self.other.has_just_passed

    @property
    def lead(self) -> int:
        """1 if the mover has the better hand, -1 if the other has, and 0 if they tie."""
        own, others = strength(self.mover.hand), strength(self.other.hand)
        return (own > others) - (own < others)

    def swaps(self, cache: int) -> list[Move]:
        """The mover's ten swaps at a cache, those that leave the strongest hand first."""
        pairs = ((give, take) for give in self.mover.hand[::-1] for take in self.caches[cache - 1])
        swaps = [Move(self.mover.name, cache, give, take) for give, take in pairs]
        return sorted(swaps, key=self.strength_after, reverse=True)

    def strength_after(self, swap: Move) -> int:
        return strength(_exchanged(self.mover.hand, swap.give, swap.take))

    def with_jokers(self, swaps: list[Move]) -> Iterator[Move]:
        """Some swaps, and after them the double moves or the pass that the mover may make."""
        yield from swaps
        if self.mover.may_double and self.mover.left > 1 and self.other.left:
            yield from (replace(swap, again=True) for swap in swaps)
        if self.may_pass:
            yield Move(self.mover.name)

    def after(self, move: Move) -> Position:
        mover, other, caches = self.mover, self.other._replace(has_just_passed=False), self.caches
        if move.cache is None:
            return Position(other, mover._replace(may_pass=False, has_just_passed=True), caches)
        mover = mover._replace(
            hand=_exchanged(mover.hand, move.give, move.take),
            left=mover.left - 1,
            used=mover.used | {move.cache},
            may_double=mover.may_double and not move.again,
        )
        at = move.cache - 1
        caches = (*caches[:at], _exchanged(caches[at], move.take, move.give), *caches[at + 1 :])
        if move.again or not other.left:
            return Position(mover, other, caches)
        return Position(other, mover, caches)


def require_rules(where: str | PathLike[str], time_models: list[int], moves: list[int]) -> None:
    """Raises MapError unless the game can be played so."""
    problems = [
        f"there is no time model {model}; choose 1 (taking turns), 2 (double move) or 3 (pass)"
        for model in time_models
        if model not in TIME_MODELS
    ]
    problems += [
        f"each side must make 1 to {CACHES} moves, one at most for each cache, and not {count}"
        for count in moves
        if count not in MOVES
    ]
    if not (time_models and moves):
        problems.append("no time model or number of moves is given")
    if problems:
        raise MapError(where, *problems)


def _exchanged(cards: Cards, old: str, new: str) -> Cards:
    return in_order(new if card == old else card for card in cards)
