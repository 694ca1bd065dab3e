"""The times that the designer has set down: rotations, and who gets to a site first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gamespace.errors import number
from gamespace.mapfile.schema import Timing
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.layer import Layer, Line
from gamespace.principles.registry import Absolute, Skip, check
from gamespace.principles.result import NOISE, Result
from gamespace.principles.terms import bases, indices

Trip = tuple[str | None, list[Node]]
"""Who walks, and the nodes that they call at."""


@dataclass(frozen=True)
class Measured:
    entry: int
    what: str
    seconds: float
    limits: list[float]
    trips: list[Trip]

    @property
    def miss(self) -> float:
        """By how many seconds it is outside its range."""
        if not np.isfinite(self.seconds):
            return np.inf
        miss = max(self.limits[0] - self.seconds, self.seconds - self.limits[1])
        return miss if miss > NOISE * abs(self.seconds) else 0.0

    @property
    def figure(self) -> str:
        return f"{self.seconds:.1f} s" if np.isfinite(self.seconds) else "no way"

    @property
    def range(self) -> str:
        return f"{number(self.limits[0])} to {number(self.limits[1])} s"


@check(Absolute, place=140, teams=0)
def timings(space: Space, settings: Absolute) -> Result:
    """Each [[timings]] entry lies in its range."""
    measured = [
        one
        for index, timing in enumerate(space.file.timings)
        if timing.movement is None or space.movement in timing.movement
        for one in _measure(space, index, timing)
    ]
    if not measured:
        raise Skip("needs a [[timings]] entry" + " for this profile" * bool(space.file.timings))
    broken = len({one.entry for one in measured if one.miss})
    entries = len({one.entry for one in measured})
    return _explain(Result.counting(broken, entries), space, measured, broken)


def _explain(found: Result, space: Space, measured: list[Measured], broken: int) -> Result:
    missed = sorted((one for one in measured if one.miss), key=lambda one: -one.miss)
    message, advice = "every timing is in its range", ""
    if missed:
        first = missed[0]
        message = f"{first.what} is {first.figure}, and must be {first.range}"
        if more := broken - 1:
            message += f"; {more} more {'is' if more == 1 else 'are'} out of range"
        advice = "Open a way there."
        if first.miss < np.inf:
            change = "Shorten" if first.seconds > first.limits[1] else "Lengthen"
            walk = f"{first.trips[-1][0]}'s walk" if len(first.trips) > 1 else "that walk"
            units = number(first.miss * space.speed)
            advice = f"{change} {walk} by {first.miss:.1f} s, or {units} units."
    rows = [
        [one.what, one.figure, one.range, "out" if one.miss else "ok"]
        for one in [*missed, *(one for one in measured if not one.miss)]
    ]
    return replace(
        found,
        message=message,
        nodes=list(
            dict.fromkeys(n.name for one in missed for _, trip in one.trips for n in trip[::-1])
        ),
        table=[["timing", "measured", "range", ""], *rows],
        advice=advice,
        details={
            "timings": [
                {"entry": m.entry, "what": m.what, "seconds": m.seconds, "ok": not m.miss}
                for m in measured
            ]
        },
        layer=Layer([line for one in missed or measured for line in _lines(space, one)]),
    )


def _measure(space: Space, index: int, timing: Timing) -> Iterator[Measured]:
    stops = [space.node(name) for name in [*timing.via, timing.end]]
    via = "".join(f" via {name}" for name in timing.via)

    def quickest(team: str | None, backward: bool = False) -> tuple[float, Trip]:
        starts = [space.node(timing.start)] if timing.start else bases(space, team or "")
        trips = [[start, *stops][:: -1 if backward else 1] for start in starts]
        times = [_seconds(space, team, trip) for trip in trips]
        return min(times), (team, trips[int(np.argmin(times))])

    if lead := timing.lead:
        if {lead.team, lead.over} <= set(space.teams):
            (own, own_trip), (other, other_trip) = quickest(lead.team), quickest(lead.over)
            what = f"{lead.team}'s lead over {lead.over} at {timing.end}{via}"
            yield Measured(index, what, other - own, lead.seconds, [own_trip, other_trip])
    elif timing.seconds and (timing.team in space.teams or timing.team not in space.file.teams):
        for backward in [False, True][: 1 + timing.both_ways]:
            seconds, trip = quickest(timing.team, backward)
            who = f" for {timing.team}" if timing.team else ""
            what = f"{trip[1][0].name} to {trip[1][-1].name}{via}{who}"
            yield Measured(index, what, seconds, timing.seconds, [trip])


def _seconds(space: Space, team: str | None, trip: list[Node]) -> float:
    """The time for a whole trip, with its hops spent where they save the most."""
    walks = space.walker(team).distances_by_hops(indices(trip))
    so_far = np.zeros(len(walks))  # by the most hops used
    for leg in range(len(trip) - 1):
        options = walks[:, leg, leg + 1]
        so_far = np.array([(so_far[: n + 1] + options[n::-1]).min() for n in range(len(walks))])
    return float(so_far[-1]) / space.speed


def _lines(space: Space, measured: Measured) -> Iterator[Line]:
    for team, trip in measured.trips:
        walker = space.walker(team)
        label = f"{_seconds(space, team, trip):.1f} s"
        for start, end in pairwise(indices(trip)):
            if walk := walker.walk(start, end):
                yield Line(walk.places.rows, team, label, bool(measured.miss) and team is None)
                label = ""
