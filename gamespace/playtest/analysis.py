"""Runs every part of a playtest's analysis, in a few passes over the positions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gamespace.arrays import select
from gamespace.errors import MapError
from gamespace.mapfile.spreadsheet import plain, quoted
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.phrases import counted, listed, number
from gamespace.playtest import files, recording, shortcuts
from gamespace.playtest.arrivals import Arrival, ArrivalTally
from gamespace.playtest.floor import FloorTally, MissingFloor, require_fit
from gamespace.playtest.presence import Agreement, Heat, HeatTally, agreement
from gamespace.playtest.reading import UnusedRows
from gamespace.playtest.recording import LONGEST_STEP, Recording
from gamespace.playtest.results import FirstTake, Rate, first_takes, win_rates
from gamespace.playtest.shortcuts import ShortCut, ShortCutTally
from gamespace.playtest.speed import Speed, measured_speed
from gamespace.playtest.spots import Footing, Spots
from gamespace.playtest.steps import steps_of
from gamespace.progress import announce

_SAMPLE = 2000  # positions, on which the axes are tested
_SAME_SPEED = 0.05  # the share by which players may be faster than the profile without a note


@dataclass(frozen=True)
class Movements:
    """What the positions say. Arrivals and short cuts need a `speed`."""

    positions: int = 0
    rounds: int = 0
    on_floor: float | None = None  # a share
    missing_floor: list[MissingFloor] = field(default_factory=list)
    speed: Speed | None = None
    arrivals: list[Arrival] = field(default_factory=list)
    shortcuts: list[ShortCut] = field(default_factory=list)  # the most time saved in all first
    minor_jumps: list[ShortCut] = field(default_factory=list)  # likewise


@dataclass(frozen=True, kw_only=True)
class Playtest(Movements):
    """How a map compares with the play that was recorded on it."""

    wins: list[Rate]
    first_takes: list[FirstTake]
    presence: Agreement | None
    heat: Heat = field(repr=False)
    unused_rows: list[UnusedRows]
    notes: list[str]


def playtest(case: Case, data: Iterable[str | Path] = ()) -> Playtest:
    """Analyses some files or patterns, or else those that the map file names. Raises MapError."""
    return case.cached(_playtest, recordings(case, data))


def recordings(case: Case, data: Iterable[str | Path] = ()) -> dict[Path, tuple[int, int] | None]:
    """Each file of `playtest`, with the size and time by which a cache notices a change."""
    named = (typed.replace("\\", "/") for typed in case.map.file.playtest.data)
    if not (paths := files.find(data) or files.find(named, case.map.path.parent)):
        raise MapError(
            case.map.path, 'has no recordings; name some, or add [playtest] data = "logs/*.csv"'
        )
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None


def _playtest(case: Case, stamped: Iterable[Path]) -> Playtest:
    paths = list(stamped)
    with recording.opened(case.map, paths) as recorded:
        notes = [*_missing_columns(case, recorded), *recorded.notes]
        notes += _unknown_events(case, recorded)
        spots = _spots(case, recorded, notes)
        tally = HeatTally(case, recorded, spots)
        movements = _movements(case, recorded, spots, tally, notes) if spots else Movements()
        heat, (wins, undecided) = tally.heat(), win_rates(recorded)
        takes = first_takes(case, recorded)
    if undecided and case.teams:
        notes.append(f"the winner of {counted(undecided, 'round')} is none of the teams")
    if not (spots or wins or takes or heat.deaths.any()):
        why = map(str, [*recorded.leftovers.rows, *notes])
        raise MapError(paths[0], "has no positions, deaths or results that can be used", *why)
    return Playtest(
        **vars(movements),
        wins=wins,
        first_takes=takes,
        presence=agreement(case, heat.presence.sum(axis=(0, 1))) if spots else None,
        heat=heat,
        unused_rows=recorded.leftovers.rows,
        notes=notes,
    )


def _missing_columns(case: Case, recorded: Recording) -> list[str]:
    """A note if a column that matters is missing, and may be there under another title."""
    _, titles, missing = recorded.leftovers
    wanted = {"time", "player", *case.map.file.playtest.columns, *["team"] * bool(case.teams)}
    if not (titles and (lacking := [column for column in missing if column in wanted])):
        return []
    return [
        f"no file has the column {listed(lacking, 'or')}, and nothing uses "
        f"{listed(map(quoted, titles), 'or', most=12)}; [playtest] columns can say which is which"
    ]


def _unknown_events(case: Case, recorded: Recording) -> list[str]:
    known = {recording.POSITION, recording.DEATH, recording.SPAWN, recording.TELEPORT}
    known |= {recording.TAKE, *(plain(node.name) for node in case.goals)}
    others = [quoted(word) for word, meaning in recorded.meanings.items() if meaning not in known]
    advice = "[playtest] events can give an event's meaning"
    return [f"no figure uses the event {listed(others, 'or')}; {advice}"] if others else []


def _spots(case: Case, recorded: Recording, notes: list[str]) -> Spots | None:
    """Where the positions are, if there are any. Raises MapError if most miss the floor."""
    if not len(sample := recorded.sample(_SAMPLE)):
        return None
    announce("Putting the positions on the floor")
    notes += require_fit(case, recorded.frame, sample)
    footing = Footing.of(case, recorded.frame.to_positions(sample))
    return Spots(footing, lambda: (batch.positions for batch in recorded.batches()))


def _movements(
    case: Case, recorded: Recording, spots: Spots, heat: HeatTally, notes: list[str]
) -> Movements:
    """Follows every track once. It also adds to `heat` and `notes`."""
    announce("Following the players")
    speed, given = measured_speed(recorded, spots), case.profile.movement.speed
    if not speed and (step := recorded.usual_step or 0) > LONGEST_STEP:
        notes.append(
            f"positions are {number(step)} s apart; if the time is in ticks or milliseconds, "
            "set [playtest] ticks_per_second"
        )
    walking = given or (speed.reached if speed else case.map.diagonal)
    # Were the profile too slow, every long step would be a short cut.
    fastest = walking
    if speed and speed.reached > (1 + _SAME_SPEED) * walking:
        fastest = speed.reached
        notes.append("players are faster than the profile, so short cuts are judged at their speed")
    agents: dict[int, Agent] = {}  # by the index of a team
    arrivals: dict[int, ArrivalTally] = {}
    if speed:  # without one, the positions are too far apart in time for arrivals or short cuts
        for at in np.unique(recorded.tracks.teams).tolist():
            team = recorded.teams[at]
            agents[at] = _agent(case, team)
            arrivals[at] = ArrivalTally(case, team, agents[at], spots, recorded.tracks, walking)
    cuts = {one: ShortCutTally(case, one, spots, fastest) for one in dict.fromkeys(agents.values())}
    floor = FloorTally(case, spots)
    for steps in steps_of(case, recorded, spots, fastest):
        floor.add(steps)
        heat.add(steps)
        for at, agent in agents.items():
            if len((own := select(steps, steps.teams == at)).times):
                arrivals[at].add(own)
                cuts[agent].add(own)
    if any(tally.is_full for tally in cuts.values()):
        notes.append(f"the search for short cuts ended at {shortcuts.MOST_FAST_STEPS:,} fast steps")
    found = list(shortcuts.short_cuts(case, cuts.values(), recorded.teams))
    found.sort(key=lambda cut: (cut.saves == np.inf, -cut.saves * cut.rounds, -cut.rounds))
    return Movements(
        positions=int(spots.counts.sum()),
        rounds=len(np.unique(recorded.tracks.rounds)),
        on_floor=float(np.average(spots.places.found, weights=spots.counts)),
        missing_floor=floor.places(),
        speed=speed,
        arrivals=[arrival for tally in arrivals.values() for arrival in tally.arrivals()],
        shortcuts=[cut for cut in found if not cut.is_minor][: shortcuts.MOST_SHORT_CUTS],
        minor_jumps=[cut for cut in found if cut.is_minor][: shortcuts.MOST_SHORT_CUTS],
    )


def _agent(case: Case, team: str | None) -> Agent:
    """A player of no known team may be of any, so every gate is open to them."""
    return case.agent(team) if team in case.map.teams else case.profile.anybody
