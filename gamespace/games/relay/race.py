"""Many matches, and whether they come out even."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from statistics import NormalDist

from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.games.board import Board, Names, Source, names
from gamespace.games.relay.actor import Handicap
from gamespace.games.relay.garden import Garden
from gamespace.games.relay.match import Match
from gamespace.phrases import percent, suggest
from gamespace.progress import announce

MOST_MATCHES = 1_000_000
CONFIDENCE = 0.95
OTHER_TEAMS = "*"
"""In place of a team's name: the handicap of each team that has none of its own."""

_PACES = (0.001, 1000)


@dataclass(frozen=True, repr=False, kw_only=True)
class Race(Result):
    """The results of many matches. It is true unless a team clearly leads or a match deadlocks."""

    garden: Garden = field(compare=False)
    handicaps: dict[str, Handicap]
    matches: int
    seed: int
    wins: dict[str, float]  # shares of the matches, with a dead heat shared
    intervals: dict[str, tuple[float, float]]
    dead_heats: float  # a share
    deadlocks: float  # a share: with the wins, it makes 1
    duration: float | None  # of a match that is won, on average
    examples: dict[str, int]  # the first match of each outcome, the commonest outcome first

    @property
    def is_even(self) -> bool:
        return self.favours is None

    @property
    def example(self) -> Match:
        """A match that shows the fault: a deadlock, or else a win of the team that leads."""
        lead = f"{self.favours} wins"
        return self.match(self.examples.get("deadlock") or self.examples.get(lead, 1))

    def explanation(self, *, whole: bool = False) -> list[str]:
        return super().explanation(whole=True) + ([] if self else self.example.story(whole=whole))

    def match(self, number: int) -> Match:
        """Plays one of the matches again. The first is number 1."""
        if not 1 <= number <= self.matches:
            problem = f"match: there is no match {number}; choose from 1 to {self.matches}"
            raise MapError(self.garden.board.path, problem)
        return Match(self.garden, self.handicaps, self.seed, number)


def relay_race(
    board: Source,
    need: Names,
    *,
    matches: int = 2000,
    seed: int = 1,
    teams: Names = (),
    handicaps: Mapping[str, Handicap] | None = None,
    decoys: Names | None = None,
    tolerance: float = 0.03,
) -> Race:
    """Races the teams' actors, each to bring one of every kind in `need` to its basket.

    Lists of names may be given as "carrot,tomato". A team leads if its interval lies more than
    `tolerance` above another's, even if that one has a head start of the map's margin. Raises
    MapError on bad input.

    The game is from Dale Wick, "Game Balancing - Relay Race example", AdamCon 17, 2005.
    """
    board, handicaps = Board(board), handicaps or {}
    if not 1 <= matches <= MOST_MATCHES:
        raise MapError(board.path, f"matches: must be from 1 to {MOST_MATCHES:,}, not {matches}")
    if not 0 <= tolerance <= 1:
        raise MapError(board.path, f"tolerance: must be from 0 to 1, not {tolerance}")
    if decoys is None and not any(handicap.wrong for handicap in handicaps.values()):
        decoys = ()
    garden = Garden(board, names(need), names(teams), None if decoys is None else names(decoys))
    handicaps = _of_each_team(garden, handicaps)

    endings: Counter[tuple[str, ...]] = Counter()
    examples: dict[str, int] = {}
    outcomes: Counter[str] = Counter()
    seconds = 0.0
    for match in _played(garden, handicaps, seed, matches):
        endings[tuple(match.winners)] += 1
        outcomes[match.outcome] += 1
        examples.setdefault(match.outcome, match.number)
        seconds += match.duration if match.winners else 0

    wins = _shares_won(endings, garden.teams)
    return _judged(
        Race(
            garden=garden,
            handicaps=handicaps,
            matches=matches,
            seed=seed,
            wins=wins,
            intervals={team: interval(share, matches) for team, share in wins.items()},
            dead_heats=outcomes["dead heat"] / matches,
            deadlocks=endings[()] / matches,
            duration=seconds / (matches - endings[()]) if endings[()] < matches else None,
            examples={outcome: examples[outcome] for outcome, _ in outcomes.most_common()},
            tolerance=tolerance,
        )
    )


def _played(
    garden: Garden,
    handicaps: Mapping[str, Handicap],
    seed: int,
    matches: int,
    head_start: str | None = None,
) -> Iterator[Match]:
    doing = "Racing" if head_start is None else f"Racing with a head start for {head_start}"
    for number in range(1, matches + 1):
        if number % 50 == 1:
            announce(f"{doing}: match {number:,} of {matches:,}")
        yield Match(garden, handicaps, seed, number, head_start)


def _shares_won(endings: Counter[tuple[str, ...]], teams: list[str]) -> dict[str, float]:
    """Each team's share of the matches, given how many ended with each set of winners."""
    return {
        team: math.fsum(count / len(won) for won, count in endings.items() if team in won)
        / endings.total()
        for team in teams
    }


def interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's score interval. Shared wins vary less than whole ones, so it errs on the wide side.

    >>> [round(end, 3) for end in interval(0.5, 100)]
    [0.404, 0.596]
    """
    spread = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / count
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = ((share + spread / 2 + side * half) / (1 + spread) for side in (-1, 1))
    return low if share else 0.0, high if share < 1 else 1.0


def _of_each_team(garden: Garden, handicaps: Mapping[str, Handicap]) -> dict[str, Handicap]:
    """The handicap of each team that races. Raises MapError if one is not possible."""
    problems = []
    for team, handicap in handicaps.items():
        if team not in (*garden.teams, OTHER_TEAMS):
            problems.append(f'handicaps: "{team}" is not racing; {suggest(team, garden.teams)}')
        for name, value in asdict(handicap).items():
            least, most = _PACES if name == "pace" else (0, 1)
            if not least <= value <= most:
                what = "a factor" if name == "pace" else "a chance"
                problems.append(
                    f"{name}: {value} is not possible; give {what} from {least} to {most}"
                )
        if handicap.wrong and len(garden.beds) == len(garden.ingredients):
            problems.append("wrong: there is nothing wrong to pick; add a kind that is not needed")
    if problems:
        raise MapError(garden.board.path, *dict.fromkeys(problems))
    usual = handicaps.get(OTHER_TEAMS, Handicap())
    return {team: handicaps.get(team, usual) for team in garden.teams}


def _leads(race: Race, wins: dict[str, float], one: str, other: str) -> bool:
    """Whether one team's interval lies more than the tolerance above another's."""
    low, high = interval(wins[one], race.matches)[0], interval(wins[other], race.matches)[1]
    return low - high > (race.tolerance or 0)


def _trails_by_over_the_margin(race: Race, team: str) -> bool:
    """Whether some team still leads this one if the matches are played with a head start for it."""
    if not race.garden.margin:
        return True
    played = _played(race.garden, race.handicaps, race.seed, race.matches, team)
    wins = _shares_won(Counter(tuple(match.winners) for match in played), race.garden.teams)
    return any(_leads(race, wins, rival, team) for rival in wins)


def _judged(race: Race) -> Race:
    """The race with its verdict, in the words and fields of a check's."""
    wins, intervals = race.wins, race.intervals
    best, *others = sorted(sorted(wins), key=wins.__getitem__, reverse=True)
    behind = [team for team in reversed(others) if _leads(race, wins, best, team)]
    beaten = next((team for team in behind if _trails_by_over_the_margin(race, team)), None)
    worst = beaten or others[-1]
    score = f"{best} wins {percent(wins[best])} and {worst} {percent(wins[worst])}"
    findings = [score] if beaten else []
    if race.deadlocks:
        findings.append(f"{percent(race.deadlocks)} end in deadlock")
    count = "1 match" if race.matches == 1 else f"{race.matches:,} matches"
    told = f"of {count}, {', and '.join(findings)}"
    even = f"no team clearly leads in {count}"
    if behind:
        margin = race.garden.spell(race.garden.margin)
        even = f"of {count}, {score}, but a head start within the margin of {margin} undoes that"
    rows = [[team, percent(wins[team]), _span(*intervals[team])] for team in race.garden.teams]
    return replace(
        race,
        id="relay",
        status="fail" if findings else "pass",
        message=told if findings else even,
        values=wins,
        gap=wins[best] - wins[worst],
        favours=best if beaten else None,
        table=[["team", "wins", f"{percent(CONFIDENCE)} interval"], *rows],
    )


def _span(low: float, high: float) -> str:
    return f"{100 * low:.1f}% to {100 * high:.1f}%"
