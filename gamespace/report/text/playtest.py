"""A playtest's answers, as text and as JSON."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from rich.text import Text

from gamespace.model.case import Case
from gamespace.phrases import coordinates, counted, listed, number, percent
from gamespace.playtest.analysis import Playtest
from gamespace.playtest.arrivals import EARLY, Arrival
from gamespace.playtest.reading import UnusedRows
from gamespace.playtest.recording import LONGEST_STEP
from gamespace.playtest.results import CLOSE, Rate, are_even, leader
from gamespace.playtest.shortcuts import LEAST_SAVING, ShortCut
from gamespace.playtest.speed import LEAST_STEPS

_SHOWN = 5  # places or short cuts; JSON has them all
_FAULT = "red"  # the style of what counts against the map


class _Headline(NamedTuple):
    """The first line of a part."""

    title: str
    sentence: str
    style: str = ""

    @property
    def text(self) -> Text:
        return Text.assemble((f"{self.title}: ", "bold"), (self.sentence, self.style))


_Part = Iterator[_Headline | Text]


def lines(found: Playtest, case: Case) -> Iterator[Text]:
    """The findings for a designer. A part for which nothing was recorded is left out."""
    yield Text(f"{case.map.name}: {_evidence(found)}", "bold")
    for part in (_floor, _speed, _short_cuts, _minor_jumps, _arrivals, _results, _presence):
        if own := list(part(found, case)):
            yield Text()
            yield from (line.text if isinstance(line, _Headline) else line for line in own)


def summary(found: Playtest, case: Case) -> list[dict[str, Any]]:
    """The headline of each part, for the page."""
    parts = _floor, _speed, _short_cuts, _arrivals, _results
    headlines = (next(part(found, case), None) for part in parts)
    return [
        {"title": line.title, "sentence": line.sentence, "is_fault": line.style == _FAULT}
        for line in (_Headline("Recorded", _evidence(found)), *headlines)
        if isinstance(line, _Headline)
    ]


def notes(found: Playtest) -> Iterator[str]:
    """The remarks. Rows that several files lose for one reason are told of once."""
    by_reason: dict[str, list[UnusedRows]] = {}
    for rows in found.unused_rows:
        by_reason.setdefault(rows.reason, []).append(rows)
    for first, *others in by_reason.values():
        more = f"{sum(one.count for one in others):,} more in {counted(len(others), 'other file')}"
        yield f"{first}; and {more}" if others else str(first)
    yield from found.notes


def _evidence(found: Playtest) -> str:
    positions = f"{found.positions:,} positions in {counted(found.rounds, 'round')}"
    deaths = int(found.heat.deaths.sum())
    evidence = positions if found.positions else "no positions"
    return f"{evidence}, and {counted(deaths, 'death')}" if deaths else evidence


def _rest(items: Sequence[object]) -> Iterator[Text]:
    """A line that counts the items past those shown, if there are any."""
    if len(items) > _SHOWN:
        yield Text(f"  and {len(items) - _SHOWN} more, which --format json lists", "dim")


def _floor(found: Playtest, case: Case) -> _Part:
    if found.on_floor is None:
        return
    yield _Headline("Floor", f"{percent(found.on_floor)} of the positions are on it")
    for place in found.missing_floor[:_SHOWN]:
        evidence = f"{place.positions:,} positions in {counted(place.rounds, 'round')}"
        yield Text(f"  players stand at {coordinates(place.at)}, which has no floor ({evidence})")
    yield from _rest(found.missing_floor)


def _speed(found: Playtest, case: Case) -> _Part:
    if (speed := found.speed) is None:
        if found.positions:
            steps = f"{LEAST_STEPS} steps of at most {LONGEST_STEP:g} s"
            needs = f"the columns player and time, and {steps}"
            yield _Headline("Speed, short cuts and arrivals", f"these need {needs}", "dim")
        return
    given = case.profile.movement.speed
    profile = f"has {number(given)}" if given else "has none, so times are at this speed"
    reached = f"players reach {number(speed.reached)} ({speed.steps:,} steps)"
    yield _Headline("Speed", f'{reached}; the profile "{case.movement}" {profile}')
    if speed.step_seconds > 1:
        yield Text(f"  steps of {speed.step_seconds:g} s cut corners, so this is too low", "dim")


def _short_cuts(found: Playtest, case: Case) -> _Part:
    if found.speed is None:
        return
    if not found.shortcuts:
        none = f"none saves over {LEAST_SAVING:g} s"
        if found.minor_jumps:
            jumps = counted(len(found.minor_jumps), "minor jump")
            none += f" on the way from spawn, but the map lacks {jumps}"
        yield _Headline("Short cuts", none, "" if found.minor_jumps else "green")
        return
    advice = "Close each in the level, or add its link to the map file."
    yield _Headline("Short cuts", f"{len(found.shortcuts)} found. {advice}", _FAULT)
    for place, cut in enumerate(found.shortcuts[:_SHOWN], 1):
        yield Text(f"  {place}. {_use_of(cut)}")
        entry = ["[[links]]", f"from = {coordinates(cut.start)}", f"to = {coordinates(cut.end)}"]
        if cut.one_way:
            entry.append("one_way = true")
        if cut.length:
            entry.append(f"length = {number(cut.length)}")
        yield from (Text(f"       {line}", "cyan") for line in entry)
    yield from _rest(found.shortcuts)


def _minor_jumps(found: Playtest, case: Case) -> _Part:
    if jumps := found.minor_jumps:
        why = "They beat the walk round, but not their takers' walk from spawn."
        yield _Headline("Minor jumps", f"{len(jumps)} found. {why}")
        for jump in jumps[:_SHOWN]:
            yield Text(f"  {coordinates(jump.start)} to {coordinates(jump.end)} {_use_of(jump)}")
        yield from _rest(jumps)


def _use_of(cut: ShortCut) -> str:
    takers = f", by {listed(cut.teams)}" if cut.teams else ""
    taken = "taken" if cut.one_way else "taken both ways"
    return f"{cut.saving}, {taken} in {counted(cut.rounds, 'round')}{takers}"


def _arrivals(found: Playtest, case: Case) -> _Part:
    if not found.arrivals:
        return
    if early := dict.fromkeys(one.node for one in found.arrivals if one.early_runs):
        sentence = f"players get to {listed(early)} over {EARLY:g} s sooner than the map allows"
        yield _Headline("Arrivals", sentence, _FAULT)
    else:
        yield _Headline("Arrivals", f"no run beats the map by over {EARLY:g} s", "green")
    names = [f"{one.team or 'anybody'} to {one.node}" for one in found.arrivals]
    width = max(map(len, names))
    yield Text(f"  {'':{width}}  predicted  fastest    usual    runs", "dim")
    for name, one in zip(names, found.arrivals, strict=True):
        predicted = f"{one.predicted:.1f} s" if math.isfinite(one.predicted) else "no way"
        times = f"{predicted:>9}  {one.observed:5.1f} s  {one.usual:5.1f} s"
        yield Text.assemble(f"  {name:{width}}  {times}  {one.runs:6,}", _remark(one))


def _remark(arrival: Arrival) -> Text:
    """The runs that were early, or else why even the fastest was late."""
    if arrival.early_runs:
        return Text(f"  {arrival.early_runs:,} early", _FAULT)
    if arrival.observed - arrival.predicted <= EARLY:
        return Text()
    why = "nobody ran flat out" if arrival.detour <= EARLY else "all took a longer way"
    return Text(f"  {why}", "dim")


def _rates(rates: list[Rate], verb: str) -> Iterator[Text]:
    for one in rates:
        yield Text(f"  {one.team} {verb} {one.rate:.0%} ({one.low:.0%} to {one.high:.0%})")


def _sample(rates: list[Rate]) -> str:
    """The size of the sample behind some rates, such as "40 rounds of 2 matches"."""
    rounds, matches = rates[0].rounds, rates[0].matches
    of_matches = "1 match" if matches == 1 else f"{matches:,} matches"
    return of_matches if rounds == matches else f"{rounds:,} rounds of {of_matches}"


def _verdict(rates: list[Rate]) -> str:
    """The team that leads, or why none can be named."""
    if team := leader(rates):
        return f"{team} leads"
    if are_even(rates):
        return f"even, to within {100 * CLOSE:g} points"
    return "too few to tell who leads"


def _results(found: Playtest, case: Case) -> _Part:
    if found.wins:
        verdict = _verdict(found.wins)
        yield _Headline("Wins", f"{verdict} ({_sample(found.wins)}, 95% intervals)")
        yield from _rates(found.wins, "wins")
    for take in found.first_takes:
        verdict = _verdict(take.rates)
        nearer = f"{take.nearer} is nearer" if take.nearer else "no team is nearer"
        yield _Headline(
            f"First to take {take.node}", f"{verdict} ({_sample(take.rates)}); {nearer}"
        )
        yield from _rates(take.rates, "is first in")


def _presence(found: Playtest, case: Case) -> _Part:
    if one := found.presence:
        yield _Headline(
            "Presence",
            f"rank correlation {one.correlation:.2f} with what the map predicts, and "
            f"{one.centre_correlation:.2f} with nearness to the centre ({one.cells:,} cells)",
        )


def _as_link(cut: ShortCut) -> dict[str, Any]:
    """A short cut's fields, with its ends named as they are under [[links]]."""
    keys = {"start": "from", "end": "to"}
    return {keys.get(key, key): value for key, value in asdict(cut).items() if key != "is_minor"}


def data(found: Playtest, case: Case) -> dict[str, Any]:
    """Everything, as plain values. What could not be measured is null or empty."""
    return {
        "movement": case.movement,
        "positions": found.positions,
        "rounds": found.rounds,
        "on_floor": found.on_floor,
        "missing_floor": [*map(asdict, found.missing_floor)],
        "speed": found.speed.reached if found.speed else None,
        "speed_steps": found.speed.steps if found.speed else 0,
        "profile_speed": case.profile.movement.speed,
        "arrivals": [*map(asdict, found.arrivals)],
        "shortcuts": [*map(_as_link, found.shortcuts)],
        "minor_jumps": [*map(_as_link, found.minor_jumps)],
        "wins": [*map(asdict, found.wins)],
        "wins_more": leader(found.wins),
        "first_takes": [asdict(one) | {"leader": leader(one.rates)} for one in found.first_takes],
        "presence": asdict(found.presence) if found.presence else {"correlation": None},
        "unused_rows": [*map(asdict, found.unused_rows)],
        "notes": found.notes,
    }
