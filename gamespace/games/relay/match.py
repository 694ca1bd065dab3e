"""One match, from one arrival to the next.

At each moment everybody who arrives acts, and only then does anybody choose. Each actor has its own
luck, seeded by its team's name. So the order of the actors changes nothing at all.
"""

import math
from collections.abc import Mapping
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.games.relay.actor import Actor, Errand, Handicap, Leg
from gamespace.games.relay.garden import Garden
from gamespace.phrases import listed

Deed = Literal["picks up", "loses", "puts down", "delivers"]

_MOST_LINES = 24
_MISTAKES = {"wrong": " by mistake", "duplicate": " as a duplicate", "key": " to carry it away"}


class Event(NamedTuple):
    """Something that an actor did, so many seconds into the match."""

    time: float
    team: str
    deed: Deed
    ingredients: list[str]
    place: str
    errand: Errand

    def __str__(self) -> str:
        what = " and ".join(self.ingredients)
        if self.deed == "loses":
            return f"{self.team} is too late for {what}"
        if self.deed == "puts down":
            return f"{self.team} puts {what} down at {self.place}"
        return f"{self.team} {self.deed} {what}{_MISTAKES.get(self.errand, '')}"


class Match:
    """One match, which is played as it is made.

    It has several `winners` in a dead heat, and none in a deadlock, when no team can find the kinds
    that it `lacks`. One team may be given a `head_start` of the garden's margin.
    """

    def __init__(
        self,
        garden: Garden,
        handicaps: Mapping[str, Handicap],
        seed: int,
        number: int,
        head_start: str | None = None,
    ) -> None:
        self.garden, self.number, self.duration = garden, number, 0.0
        self.events: list[Event] = []
        self._actors = [
            Actor(garden, team, handicaps[team], Random(f"{seed} {number} {team}"), head_start)
            for team in garden.teams
        ]
        self._lying = {one: one for one in range(len(garden.ingredients))}
        self._play()
        self.winners = sorted(actor.team for actor in self._actors if actor.has_finished)
        self.lacks = {actor.team: sorted(actor.wanted) for actor in self._actors}

    def __repr__(self) -> str:
        return f"<Match {self.number}: {self.outcome}>"

    def __str__(self) -> str:
        return "\n".join(self.story(whole=True))

    def story(self, *, whole: bool = False) -> list[str]:
        """A line for each event. Unless `whole`, a long match loses its middle."""
        lines = [f"{self.garden.spell(event.time):>9}  {event}" for event in self.events]
        if len(lines) > _MOST_LINES and not whole:
            lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = [f"{'...':>9}"]
        return [f"Match {self.number}:", *lines, f"{'':9}  {self.ending}"]

    @property
    def ending(self) -> str:
        """The outcome, with who shares a dead heat or what causes a deadlock."""
        if len(self.winners) == 1:
            return self.outcome
        lacks = (f"{team} finds no {listed(kinds, 'or')}" for team, kinds in self.lacks.items())
        return f"{self.outcome}: {listed(self.winners or lacks)}"

    @property
    def outcome(self) -> str:
        if len(self.winners) == 1:
            return f"{self.winners[0]} wins"
        return "dead heat" if self.winners else "deadlock"

    def track(self, team: str) -> Floats:
        """The corners of an actor's whole way, as rows of time, x, y and height."""
        actor = self._actors[self.garden.teams.index(team)]
        parts = [actor.ways.trail(actor.start, actor.start, 0)[:1]]
        for leg in filter(None, [*actor.walked, actor.leg]):
            trail = actor.ways.trail(leg.start, leg.goal, leg.lot)
            times = trail[:, 0] = leg.begins + trail[:, 0] / actor.pace
            ends = min(leg.ends, self.duration)
            last = [ends, *(np.interp(ends, times, axis) for axis in trail.T[1:])]
            parts += [trail[times < ends], np.array([last])]
        return np.vstack(parts)

    def _play(self) -> None:
        while True:
            for actor in self._actors:
                if actor.leg is None and not actor.has_finished:
                    actor.choose(self.duration, self._lying, self._actors)
            now = min(actor.arrives for actor in self._actors)
            is_won = any(actor.has_finished for actor in self._actors)
            if now == math.inf or (is_won and now > self.duration * (1 + self.garden.tie)):
                return
            self.duration = now
            self._arrivals()

    def _arrivals(self) -> None:
        """Lets all who arrive now act. Those who want the same ingredient draw lots for it."""
        latest = self.duration * (1 + self.garden.tie)
        pickers: dict[int, list[tuple[Actor, Leg]]] = {}
        noted = len(self.events)
        for actor in [actor for actor in self._actors if actor.arrives <= latest]:
            leg = actor.arrive(self.duration)
            if leg.ingredient is not None:
                pickers.setdefault(leg.ingredient, []).append((actor, leg))
            elif leg.errand == "deliver":
                self._note(actor, "delivers", actor.deliver(), leg)
            else:
                self._lying[ingredient := actor.put_down()] = leg.goal
                self._note(actor, "puts down", [ingredient], leg)
        for ingredient, rivals in pickers.items():
            (actor, leg), *losers = sorted(rivals, key=lambda rival: rival[0].luck.random())
            del self._lying[ingredient]
            actor.pick_up(ingredient, leg.errand)
            self._note(actor, "picks up", [ingredient], leg)
            for other in self._actors:
                if other.leg and other.leg.ingredient == ingredient:
                    losers.append((other, other.break_off(self.duration)))
            for loser, leg in losers:
                self._note(loser, "loses", [ingredient], leg)
        self.events[noted:] = sorted(self.events[noted:], key=lambda e: (e.deed == "loses", e.team))

    def _note(self, actor: Actor, deed: Deed, ingredients: list[int], leg: Leg) -> None:
        places = self.garden.places
        names = [places[one] for one in ingredients]
        self.events.append(
            Event(self.duration, actor.team, deed, names, places[leg.goal], leg.errand)
        )
