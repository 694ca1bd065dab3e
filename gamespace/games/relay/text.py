"""A race's results, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rich.text import Text

from gamespace.games.relay.actor import Handicap
from gamespace.games.relay.match import Match
from gamespace.games.relay.race import CONFIDENCE, Race
from gamespace.games.tables import table_lines
from gamespace.phrases import listed, number, percent
from gamespace.report.text.data import dump


def race_lines(race: Race, matches: Sequence[Match] = ()) -> Iterator[Text]:
    """A race's verdict and win rates, and then some `matches` in full.

    With none given, a race that fails tells a match that shows why.
    """
    yield Text.assemble((race.garden.board.name, "bold"), (f"  {terms(race)}", "dim"))
    yield from (Text(), Text(verdict(race), "green" if race else "bold red"))
    yield from table_lines(race.table)
    yield from (Text(), *map(Text, facts(race)))
    for match in matches or ([] if race else [race.example]):
        yield from (Text(), *map(Text, match.story(whole=bool(matches))))


def terms(race: Race) -> str:
    return f"a race for {listed(race.garden.need, most=12)}, seed {race.seed}"


def verdict(race: Race) -> str:
    if not race.is_even:
        return f"Uneven: {race.message}"
    return f"{'Deadlock' if race.deadlocks else 'Even'}: {race.message}"


def facts(race: Race) -> list[str]:
    """What else a reader of the win rates should know."""
    usual, lines = asdict(Handicap()), []
    for team, handicap in race.handicaps.items():
        if own := [
            f"{name.replace('_', ' ')} {number(value) if name == 'pace' else percent(value)}"
            for name, value in asdict(handicap).items()
            if value != usual[name]
        ]:
            lines.append(f"Handicap of {team}: {', '.join(own)}.")
    if race.duration is not None:
        lines.append(f"A win takes {race.garden.spell(race.duration)} on average.")
    if race.dead_heats:
        lines.append(f"Dead heats, which are shared: {percent(race.dead_heats)}.")
    return lines


def race_json(race: Race, matches: Sequence[Match] = ()) -> str:
    return dump(
        name=race.garden.board.name,
        need=race.garden.need,
        matches=race.matches,
        seed=race.seed,
        handicaps={team: asdict(handicap) for team, handicap in race.handicaps.items()},
        wins=race.wins,
        intervals=race.intervals,
        confidence=CONFIDENCE,
        dead_heats=race.dead_heats,
        deadlocks=race.deadlocks,
        duration=race.duration,
        even=race.is_even,
        favours=race.favours,
        message=race.message,
        examples=race.examples,
        told=[
            {
                "number": match.number,
                "outcome": match.outcome,
                "winners": match.winners,
                "lacks": match.lacks,
                "duration": match.duration,
                "events": [event._asdict() for event in match.events],
            }
            for match in matches
        ],
    )
