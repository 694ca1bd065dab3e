"""A team's actor: what it holds, and how it chooses where to go."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from gamespace.games.relay.garden import Garden
from gamespace.games.relay.ways import Spot

PAWS = 2  # the ingredients that an actor can hold

Errand = Literal["wanted", "wrong", "duplicate", "key", "hide", "deliver"]
"""Why an actor walks. It fetches a "key" ingredient to carry away, and then goes to "hide" it."""


@dataclass(frozen=True)
class Handicap:
    """What holds an actor back. Each of the three mistakes has a chance from 0 to 1."""

    pace: float = 1.0  # a factor on its speed
    wrong: float = 0.0  # at each choice: it goes for the nearest decoy
    duplicate: float = 0.0  # at each choice: it goes for the nearest of a kind that it has
    carry_away: float = 0.0  # in each match: it moves one ingredient far from a rival


class Leg(NamedTuple):
    """One walk. If it is broken off, it `ends` short of its goal."""

    errand: Errand
    ingredient: int | None  # which it goes to pick up
    start: Spot
    goal: int
    lot: float  # picks one of the equally short walks
    begins: float
    ends: float


class Actor:
    """A team's runner. It is walking a `leg`, or has none and must choose one.

    It has its own random numbers, so one team's choices do not change another's luck. If some team
    has a `head_start`, the others wait for one margin, and wanted ingredients that are within a
    margin of the nearest count as equally near.
    """

    def __init__(
        self, garden: Garden, team: str, handicap: Handicap, luck: Random, head_start: str | None
    ) -> None:
        self._slack = 0.0 if head_start is None else garden.margin
        self._sets_off = 0.0 if head_start == team else self._slack
        self.team, self.pace, self.luck = team, handicap.pace, luck
        self.ways, self._baskets, self._reach = garden.sides[team]
        self._garden, self._handicap = garden, handicap
        self.start = self._any(self._baskets)
        self.spot: Spot = self.start
        self.walked: list[Leg] = []
        self.leg: Leg | None = None
        self.held: list[int] = []
        self.delivered: list[int] = []
        self._will_carry_away = luck.random() < handicap.carry_away
        self._hiding_place: int | None = None
        self._hidden: int | None = None  # what it has carried away, and will not touch again

    @property
    def wanted(self) -> set[str]:
        return set(self._garden.need) - self._kinds([*self.held, *self.delivered])

    @property
    def has_finished(self) -> bool:
        return self._kinds(self.delivered).issuperset(self._garden.need)

    @property
    def arrives(self) -> float:
        return self.leg.ends if self.leg else math.inf

    def choose(self, now: float, lying: Mapping[int, int], rivals: Sequence[Actor]) -> None:
        """Sets off, or waits if there is nothing to do. `lying` gives each ingredient's place."""
        times = self.ways.times(self.spot)
        errand: Errand
        if self._hiding_place is not None and not self._will_carry_away:
            errand, ingredient, goal = "hide", None, self._hiding_place
        elif len(self.held) < PAWS and (found := self._seek(times, lying, rivals)):
            errand, ingredient, goal = *found, lying[found[1]]
        elif self.held:
            errand, ingredient = "deliver", None
            goal = self._least({basket: times[basket] for basket in self._baskets})
        else:
            return
        begins = max(now, self._sets_off)
        ends = begins + times[goal] / self.pace
        self.leg = Leg(errand, ingredient, self.spot, goal, self.luck.random(), begins, ends)

    def arrive(self, now: float) -> Leg:
        """Ends its leg at the goal, and returns that leg."""
        leg = self._end_leg(now)
        self.spot = leg.goal
        return leg

    def break_off(self, now: float) -> Leg:
        """Ends its leg where it has got to, and returns that leg."""
        leg = self._end_leg(now)
        if now > leg.begins:
            self.spot = self.ways.stop(leg.start, leg.goal, leg.lot, (now - leg.begins) * self.pace)
        return leg

    def pick_up(self, ingredient: int, errand: Errand) -> None:
        self.held.append(ingredient)
        if errand == "key":
            self._will_carry_away = False

    def put_down(self) -> int:
        self._hiding_place, self._hidden = None, self.held.pop()
        return self._hidden

    def deliver(self) -> list[int]:
        delivered, self.held = self.held, []
        self.delivered += delivered
        return delivered

    def _end_leg(self, now: float) -> Leg:
        assert self.leg
        self.walked.append(self.leg._replace(ends=now))
        self.leg = None
        return self.walked[-1]

    def _seek(
        self, times: list[float], lying: Mapping[int, int], rivals: Sequence[Actor]
    ) -> tuple[Errand, int] | None:
        """The ingredient to go for. A mistake only ever takes the place of a wanted one."""
        kinds = {
            one: self._garden.ingredients[one].kind
            for one, place in lying.items()
            if place in self._reach and one != self._hidden
        }

        def times_to(some: Iterable[str]) -> dict[int, float]:
            return {one: times[lying[one]] for one, kind in kinds.items() if kind in some}

        wanted, need, handicap = self.wanted, set(self._garden.need), self._handicap
        if not times_to(wanted):
            return None
        if self._will_carry_away and (key := self._key(kinds, lying, rivals)) is not None:
            return "key", key
        if self.luck.random() < handicap.wrong and (some := times_to(set(kinds.values()) - need)):
            return "wrong", self._least(some)
        if self.luck.random() < handicap.duplicate and (some := times_to(need - wanted)):
            return "duplicate", self._least(some)
        return "wanted", self._least(times_to(wanted), self._slack)

    def _key(
        self, kinds: Mapping[int, str], lying: Mapping[int, int], rivals: Sequence[Actor]
    ) -> int | None:
        """The ingredient to carry away from a rival, if moving one would set the rival back.

        Among the kinds that it has and a rival wants, it takes the scarcest, and of that kind the
        one nearest the rival's basket. It also sets the hiding place: the bed furthest from there.
        """
        spare = set(self._garden.need) - self.wanted
        victims = {kind: [rival for rival in rivals if kind in rival.wanted] for kind in spare}

        def away(place: int, kind: str) -> float:
            return min((rival._from_basket(place) for rival in victims[kind]), default=math.inf)

        keys = {one: away(lying[one], kind) for one, kind in kinds.items() if kind in spare}
        keys = {one: time for one, time in keys.items() if time < math.inf}
        if not keys:
            return None
        counts = Counter(kinds[one] for one in keys)
        fewest = min(counts.values())
        key = self._least({one: time for one, time in keys.items() if counts[kinds[one]] == fewest})
        beds = {bed: away(bed, kinds[key]) for bed in self._garden.beds if bed in self._reach}
        if max(beds.values()) <= keys[key] * (1 + self._garden.tie):
            return None
        self._hiding_place = self._least({bed: 1 / time for bed, time in beds.items() if time})
        return key

    def _from_basket(self, place: int) -> float:
        """The seconds from its nearest basket to a place."""
        return self.ways.table[self._baskets, place].min() if place in self._reach else math.inf

    def _kinds(self, ingredients: Iterable[int]) -> set[str]:
        return {self._garden.ingredients[one].kind for one in ingredients}

    def _least(self, amounts: Mapping[int, float], slack: float = 0.0) -> int:
        """The option with the least amount. Ties, and those within `slack` of it, go by lot."""
        most = min(amounts.values()) * (1 + self._garden.tie) + slack
        return self._any(sorted(one for one, amount in amounts.items() if amount <= most))

    def _any(self, options: Sequence[int]) -> int:
        # Only `random()` gives the same numbers in every version of Python.
        return options[int(self.luck.random() * len(options))]
