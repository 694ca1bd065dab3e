"""The times that the designer has set down: rotations, and who gets to a site first."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, Skip, check
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import bases, indices, names_of
from gamespace.mapfile.schema import Timing
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.stops import stops_on_trip
from gamespace.phrases import number
from gamespace.units import Quantity, Unit

Trip = tuple[str | None, list[Node]]
"""Who walks, and the nodes that they call at."""


@dataclass(frozen=True)
class Measured:
    """One walk or lead that an entry of [[timings]] asks about."""

    entry: int  # its index among the map's timings
    what: str
    seconds: float
    limits: list[float]  # the least and the most seconds
    trips: list[Trip]
    asked: Hashable  # the teams and nodes that the entry names
    allowed: float = 0.0  # the seconds by which it may miss

    @property
    def miss(self) -> float:
        """By how many seconds it is outside its range."""
        if not np.isfinite(self.seconds):
            return np.inf
        miss = max(self.limits[0] - self.seconds, self.seconds - self.limits[1])
        return miss if miss > self.allowed + NOISE * abs(self.seconds) else 0.0

    @property
    def figure(self) -> str:
        return f"{self.seconds:.1f} s" if np.isfinite(self.seconds) else "no way"

    @property
    def range(self) -> str:
        return f"{number(self.limits[0])} to {number(self.limits[1])} s"


@dataclass(frozen=True, kw_only=True)
class MissedTiming(Finding):
    """A walk or lead is outside its range. Its size is by how many seconds."""

    measured: Measured
    speed: float

    @property
    def identity(self) -> Hashable:
        return type(self), self.measured.asked, self.measured.seconds < self.measured.limits[0]

    @property
    def message(self) -> str:
        one = self.measured
        return f"{one.what} is {one.figure}, and must be {one.range}"

    @property
    def advice(self) -> str:
        one = self.measured
        if one.miss == np.inf:
            return "Open a way there."
        change = "Shorten" if one.seconds > one.limits[1] else "Lengthen"
        walk = f"{one.trips[-1][0]}'s walk" if len(one.trips) > 1 else "that walk"
        length = Quantity(one.miss * self.speed, Unit.LENGTH)
        return f"{change} {walk} by {self.size}, or {length.in_full}."


@check(Absolute, place=140, teams=0)
def timings(case: Case, settings: Absolute) -> Measurement:
    """Each [[timings]] entry lies in its range."""
    measured = [
        # A range is the designer's own allowance, so only this check's own margin widens it.
        replace(one, allowed=settings.margin or 0.0)
        for index, timing in enumerate(case.map.file.timings)
        if timing.movement is None or case.movement in timing.movement
        for one in _measure(case, index, timing)
    ]
    if not measured:
        which = " for this profile" if case.map.file.timings else ""
        raise Skip(f"needs a [[timings]] entry{which}")
    missed = sorted((one for one in measured if one.miss), key=lambda one: -one.miss)
    broken = len({one.entry for one in missed})
    findings = [
        MissedTiming(
            size=Quantity(one.miss, Unit.SECONDS),
            nodes=names_of(node for _, trip in one.trips for node in trip[::-1]),
            measured=one,
            speed=case.speed,
        )
        for one in missed
    ]

    rows = [
        [one.what, one.figure, one.range, "out" if one.miss else "ok"]
        for one in [*missed, *(one for one in measured if not one.miss)]
    ]
    return Measurement(
        _summary(broken),
        broken / len({one.entry for one in measured}),
        findings,
        is_timed=True,
        table=[["timing", "measured", "range", ""], *rows],
        details={
            "timings": [
                {"entry": m.entry, "what": m.what, "seconds": m.seconds, "ok": not m.miss}
                for m in measured
            ]
        },
        drawing=Drawing([line for one in missed or measured for line in _lines(case, one)]),
    )


def _summary(broken: int) -> Sentence:
    if not broken:
        return Sentence("every timing is in its range")
    if broken == 1:
        return Sentence("{finding}")
    verb = "is" if broken == 2 else "are"
    return Sentence("{finding}; {more} more {verb} out of range", more=broken - 1, verb=verb)


def _measure(case: Case, index: int, timing: Timing) -> Iterator[Measured]:
    """The lead or walks that one entry asks about. There are none if its teams are not in play."""
    stops = [case.node(name) for name in [*timing.via, timing.end]]
    via = "".join(f" via {name}" for name in timing.via)
    places = timing.start, *timing.via, timing.end
    asked: Hashable

    def quickest(team: str | None, backward: bool = False) -> tuple[float, Trip]:
        starts = [case.node(timing.start)] if timing.start else bases(case, team or "")
        trips = [[*reversed(stops), start] if backward else [start, *stops] for start in starts]
        times = [_seconds(case, team, trip) for trip in trips]
        return min(times), (team, trips[int(np.argmin(times))])

    if lead := timing.lead:
        if {lead.team, lead.over} <= set(case.teams):
            (own, own_trip), (other, other_trip) = quickest(lead.team), quickest(lead.over)
            what = f"{lead.team}'s lead over {lead.over} at {timing.end}{via}"
            asked = lead.team, lead.over, places
            yield Measured(index, what, other - own, lead.seconds, [own_trip, other_trip], asked)
    elif timing.seconds and (timing.team in case.teams or timing.team not in case.map.file.teams):
        for backward in (False, True) if timing.both_ways else (False,):
            seconds, trip = quickest(timing.team, backward)
            who = f" for {timing.team}" if timing.team else ""
            start, *_, end = trip[1]
            what = f"{start.name} to {end.name}{via}{who}"
            asked = timing.team, backward, places
            yield Measured(index, what, seconds, timing.seconds, [trip], asked)


def _seconds(case: Case, team: str | None, trip: list[Node]) -> float:
    """The time for a whole trip, with its hops spent where they save the most."""
    agent = case.agent(team)
    walks = agent.distances_by_hops(stops_on_trip(agent, indices(trip)))
    so_far = np.zeros(len(walks))  # by the most hops used
    for leg in range(len(trip) - 1):
        options = walks[:, leg, leg + 1]
        so_far = np.array([(so_far[: n + 1] + options[n::-1]).min() for n in range(len(walks))])
    return float(so_far[-1]) / case.speed


def _lines(case: Case, measured: Measured) -> Iterator[Line]:
    for team, trip in measured.trips:
        agent = case.agent(team)
        label = f"{_seconds(case, team, trip):.1f} s"
        for leg in range(len(stops := stops_on_trip(agent, indices(trip))) - 1):
            if walk := agent.pathfinder.walk(stops[leg], stops[leg + 1]):
                yield Line(walk.places.positions, team, label, bool(measured.miss) and team is None)
                label = ""
