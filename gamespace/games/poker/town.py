"""Where a match is played: the caches and starts on a board, and what past games say of them."""

from collections.abc import Iterator
from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.games.board import Board, Names
from gamespace.games.poker.abilities import Ability
from gamespace.games.poker.deal import CACHES
from gamespace.games.poker.past_games import folded, read_past_games
from gamespace.games.poker.rules import MAX, MIN
from gamespace.games.poker.streets import Streets, at_place
from gamespace.mapfile.fields import LARGEST
from gamespace.model import queries
from gamespace.phrases import suggest


class Town:
    """A board with its caches, starts and past games. Caches and starts index `places`."""

    def __init__(
        self,
        board: Board,
        caches: Names | None = None,
        starts: Names | None = None,
        records: str | PathLike[str] | None = None,
        search_time: float = 0.0,
    ) -> None:
        if not 0 <= search_time <= LARGEST:
            raise MapError(board.path, f"the search time must be 0 or more, not {search_time:g}")
        self.board, self._search_time = board, search_time
        caches, starts = _chosen(board, caches, starts)
        self._path = Path(records or "")
        self._records = read_past_games(self._path, board.places) if records else []
        # A map has a direct walk between any two places, so only recorded legs can make a detour
        # pay. A table may have gaps, which any of its places may bridge.
        recorded = (name for one in self._records for name in (one.start, one.goal) if name)
        others = recorded if board.case else board.places
        self.places = list(dict.fromkeys([*caches, *starts, *others]))
        self.caches = [self.places.index(name) for name in caches]
        self.starts = {MAX: self.places.index(starts[0]), MIN: self.places.index(starts[1])}

    def notes(self, team: str | None) -> list[str]:
        """What to say if a team to imitate is not on record, which may be a slip."""
        teams = [record.team for record in self._records]
        if team is None or folded(team) in map(folded, teams):
            return []
        advice = suggest(team, teams) if teams else "give a CSV file of past games"
        return [f'"{team}" has no records, so it plays as the average team; {advice}']

    @property
    def speed_notes(self) -> list[str]:
        if self.board.unit or any(one.speed or one.travel_time for one in self._records):
            return []
        return [f"{self.board.name} gives no speed, so each unit of length takes a second"]

    def search_times(self, team: str | None) -> list[float]:
        """The seconds that a team, or the generic one, needs at each cache."""
        records = ((one.team, one.goal, one.search_time) for one in self._records)
        known = ((name, place, time) for name, place, time in records if time is not None)
        ability = Ability(known, team, self._search_time)
        return [ability.at(self.places[cache]) for cache in self.caches]

    def streets(self, side: str, team: str | None) -> Streets:
        """A side's routes at a team's speeds. It uses the gates of whoever owns its start."""
        board, start = self.board, self.starts[side]
        owner = board.team_of(self.places[start])
        if board.case:
            lengths = queries.distances(board.case, owner, sources=self.places)
            usual = board.case.speed
        else:
            indices = board.indices(self.places, "places")
            lengths, usual = board.times()[np.ix_(indices, indices)], 1.0
        ability = Ability(self._speeds(lengths), team, usual)
        speeds = np.full(lengths.shape, ability.elsewhere)
        for (a, b), speed in ability.known.items():
            speeds[a, b] = speeds[b, a] = speed
        streets = Streets(board, owner, self.places, lengths, speeds)
        for origin, goal in product([start, *self.caches], self.caches):
            if streets.times(at_place(origin), [goal]) == [np.inf]:
                ends = board.indices([self.places[origin], self.places[goal]], "places")
                board.require_ways(ends[:1], ends[1:], owner)
        return streets

    def _speeds(self, lengths: Floats) -> Iterator[tuple[str, tuple[int, int], float]]:
        """The recorded speeds. A leg is the same one in both directions."""
        numbers = {name: at for at, name in enumerate(self.places)}
        for record in self._records:
            if record.start is None:
                continue
            a, b, speed = numbers[record.start], numbers[record.goal], record.speed
            if record.travel_time:
                speed = float(lengths[a, b]) / record.travel_time
                if not 0 < speed < np.inf:
                    leg = f'leg from "{record.start}" to "{record.goal}"'
                    problem = f"{self.board.name} has no {leg} to time"
                    raise MapError(self._path, f"line {record.line}: {problem}")
            if speed:
                yield record.team, (min(a, b), max(a, b)), speed


def _chosen(
    board: Board, caches: Names | None, starts: Names | None
) -> tuple[list[str], list[str]]:
    """The caches and the starts. Raises MapError with what is wrong in both."""
    problems: list[str] = []
    try:
        cache_places = board.chosen(caches, "cache", CACHES)
    except MapError as error:
        problems += error.problems
    try:
        start_places = board.starts(starts, (MAX, MIN))
    except MapError as error:
        problems += error.problems
    if problems:
        raise MapError(board.path, *problems)
    return cache_places, start_places
