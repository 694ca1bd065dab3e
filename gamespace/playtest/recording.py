"""The recordings of a playtest as tracks, events and results, in a temporary database."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.mapfile.spreadsheet import plain, quoted
from gamespace.model.map import Map
from gamespace.phrases import counted, listed
from gamespace.playtest import limits, reading
from gamespace.playtest.frame import Frame
from gamespace.progress import announce

LONGEST_STEP = 3.0  # seconds between two positions, beyond which nothing is known of the way
POSITION, DEATH, SPAWN, TELEPORT, TAKE = "position", "death", "spawn", "teleport", "take"

_BATCH = 500_000  # positions that are in memory at a time, give or take one track
_MOST_CLASHES = 0.1  # the share of a track's positions that may have the time of another
_USUAL_WORDS = {"": POSITION, "respawn": SPAWN, "died": DEATH, "pickup": TAKE}

_TRACKS = f"""
-- A clock that shows less than one step at a round's first position counts from the round's start.
CREATE MACRO start_of(first, step) AS
    CASE WHEN first >= 0 AND first < 0.99 * least(step, {LONGEST_STEP}) THEN 0 ELSE first END;
CREATE VIEW located AS SELECT * FROM usable
    WHERE is_placed(x, y, z) AND event IN (SELECT word FROM meanings WHERE meaning = 'position');
CREATE TABLE tracks AS
    SELECT (row_number() OVER (ORDER BY match, round, player, team, file) - 1)::INTEGER AS track,
        dense_rank() OVER (ORDER BY match, round) - 1 AS round_number,
        dense_rank() OVER (ORDER BY match, round, player) - 1 AS player_number, *,
        start_of(min(first) OVER own, min((last - first) / nullif(size - 1, 0)) OVER own)
            AS round_start,
        max(last) OVER (
            PARTITION BY match, round, player, team ORDER BY first, last DESC, file
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS covered_until
    FROM (
        SELECT file, match, round, player, team, count(*) AS size, min(time) AS first,
            max(time) AS last, arg_min([x, y, z], time) AS start
        FROM located GROUP BY ALL
    ) WINDOW own AS (PARTITION BY match, round);
CREATE TABLE events AS
    SELECT file, match, round, player, team, meaning, time, x, y, z, is_placed(x, y, z) AS is_placed
    FROM usable JOIN meanings ON event = word WHERE meaning <> 'position';
"""

_POSITIONS = """
CREATE TABLE positions AS
    SELECT track, coalesce(time - round_start, 0) AS time,
        coalesce(x, 0) AS x, coalesce(y, 0) AS y, coalesce(z, 0) AS z
    FROM located JOIN tracks USING (file, match, round, player, team) ORDER BY track;
"""


class Tracks(NamedTuple):
    """Each player's path through one round in one file. Times are from the round's start."""

    teams: Ints  # indices into `Recording.teams`
    rounds: Ints  # numbered through all the matches
    players: Ints  # a number for each player in each round, which is the same in every file
    sizes: Ints  # the number of positions
    is_path: Bools  # whether it has a player and times, so that its positions follow each other
    first: Floats
    last: Floats
    covered_until: Floats  # until when another file has the same player, or -inf
    starts: Floats  # the first position


class Batch(NamedTuple):
    """The positions of some whole tracks, in order of track and time."""

    tracks: Ints
    times: Floats
    positions: Floats


class Events(NamedTuple):
    """Events of one meaning. A position is NaN where none was recorded."""

    teams: Ints
    times: Floats  # from the round's start
    positions: Floats
    matches: Ints
    rounds: Ints


@contextmanager
def opened(whole: Map, paths: Sequence[Path]) -> Iterator[Recording]:
    """Reads some files as the map's [playtest] table says. Raises MapError."""
    frame = Frame.of(whole)
    with reading.connected(paths) as database:
        leftovers = reading.read(database, paths, whole.file.playtest, frame.columns)
        yield Recording(database, whole, frame, paths, leftovers)


class Recording:
    """What was recorded, in the map's positions and teams. No player's name leaves it."""

    def __init__(
        self,
        database: reading.Connection,
        whole: Map,
        frame: Frame,
        paths: Sequence[Path],
        leftovers: reading.Leftovers,
    ) -> None:
        announce("Sorting the positions")
        self._database, self._map, self.frame, self.leftovers = database, whole, frame, leftovers
        self.notes: list[str] = []
        self.meanings = self._read_meanings()
        is_placed = " AND ".join(f"{axis} IS NOT NULL" for axis in frame.columns)
        database.execute(f"CREATE MACRO is_placed(x, y, z) AS {is_placed}; {_TRACKS}")
        limits.require_counts(database.execute, paths, has_teams=bool(whole.teams))
        database.execute(_POSITIONS)
        self._team_names = self._read_teams()
        self.teams: list[str | None] = list(dict.fromkeys(self._team_names.values()))
        """The map's teams, any others that were recorded, and None for players without one."""
        self.tracks = self._read_tracks()
        self._doubt_mixed_tracks()

    def _columns(self, query: str, *parameters: Any) -> list[Any]:
        return list(self._database.execute(query, parameters).fetchnumpy().values())

    def _positions(self, x: Floats, y: Floats, z: Floats) -> Floats:
        return self.frame.to_positions(np.column_stack([x, y, z]))

    def _read_meanings(self) -> dict[str, str]:
        """Fills the table of what each recorded word for an event means, and returns it."""
        given = {plain(word): plain(to) for word, to in self._map.file.playtest.events.items()}
        (words,) = self._columns("SELECT DISTINCT event FROM usable ORDER BY 1")
        meant = (given.get(plain(word), plain(word)) for word in words)
        meanings = {w: _USUAL_WORDS.get(one, one) for w, one in zip(words, meant, strict=True)}
        self._database.execute(
            "CREATE TABLE meanings(word, meaning) AS SELECT unnest(?::TEXT[]), unnest(?::TEXT[])",
            [list(meanings), list(meanings.values())],
        )
        return meanings

    def _team_named(self, word: str) -> str | None:
        given = {plain(one): team for one, team in self._map.file.playtest.teams.items()}
        word = given.get(plain(word), word)
        teams = {plain(team): team for team in self._map.teams}
        # `init` names a level's team 1 "team_1", and the game's log still calls it 1.
        return teams.get(plain(word)) or teams.get(f"team{plain(word)}", word) if word else None

    def _read_teams(self) -> dict[str, str | None]:
        (words,) = self._columns("SELECT team FROM tracks UNION SELECT team FROM events ORDER BY 1")
        if not self._map.teams:  # where all play against all, the column may hold players' names
            return dict.fromkeys(["", *words])
        names = {word: self._team_named(word) for word in words}
        if others := [one for one in names.values() if one and one not in self._map.teams]:
            self.notes.append(
                f"the map has no team {listed(map(quoted, others), 'or')}; say which is meant, as "
                f"in [playtest] teams = {{ {quoted(others[0])} = {quoted(self._map.teams[0])} }}"
            )
        return {team: team for team in self._map.teams} | names

    def _team_numbers(self, words: Any) -> Ints:
        numbers = {word: self.teams.index(team) for word, team in self._team_names.items()}
        return np.array([numbers[word] for word in words], np.int64)

    def _read_tracks(self) -> Tracks:
        teams, rounds, players, sizes, is_path, first, last, covered, *start = self._columns(
            """SELECT team, round_number, player_number, size,
                player <> '' AND first IS NOT NULL AS is_path,
                coalesce(first - round_start, 0) AS a, coalesce(last - round_start, 0) AS b,
                coalesce(CASE WHEN player <> '' THEN covered_until - round_start END, '-inf') AS c,
                coalesce(start[1], 0) AS x, coalesce(start[2], 0) AS y, coalesce(start[3], 0) AS z
            FROM tracks ORDER BY track"""
        )
        teams, starts = self._team_numbers(teams), self._positions(*start)
        return Tracks(teams, rounds, players, sizes, is_path, first, last, covered, starts)

    def _doubt_mixed_tracks(self) -> None:
        """A track that is often in two places at once holds several rounds, and is no path."""
        clashes = np.zeros(len(self.tracks.sizes))
        for tracks, times, positions in self.batches():
            is_clash = (np.diff(tracks) == 0) & (np.diff(times) == 0)
            is_clash &= np.diff(positions, axis=0).any(axis=1)
            clashes += np.bincount(tracks[1:][is_clash], minlength=len(clashes))
        is_mixed = self.tracks.is_path & (clashes > _MOST_CLASHES * self.tracks.sizes)
        self.tracks.is_path[is_mixed] = False
        if is_mixed.any():
            self.notes.append(
                f"in {counted(int(is_mixed.sum()), 'track')} a player is in two places at one "
                "time, so those give no speed, arrivals or short cuts; record finer times, or add "
                "the columns match and round"
            )

    @property
    def usual_step(self) -> float | None:
        """The median over the players' paths of the mean seconds between two positions."""
        tracks = self.tracks
        has_steps = tracks.is_path & (tracks.sizes > 1)
        steps = (tracks.last - tracks.first)[has_steps] / (tracks.sizes[has_steps] - 1)
        return float(np.median(steps)) if len(steps) else None

    def batches(self) -> Iterator[Batch]:
        """All the positions, a few tracks at a time."""
        batch_of = np.cumsum(self.tracks.sizes) // _BATCH
        for batch in np.unique(batch_of):
            first, last = np.flatnonzero(batch_of == batch)[[0, -1]].tolist()
            tracks, times, *axes = self._columns(
                "FROM positions WHERE track BETWEEN ? AND ? ORDER BY ALL", first, last
            )
            yield Batch(tracks.astype(np.int64), times, self._positions(*axes))

    def sample(self, count: int) -> Floats:
        """About `count` rows of x, y and z as they were recorded, and the same ones every time."""
        every = max(int(self.tracks.sizes.sum()) // count, 1)
        query = "SELECT x, y, z FROM positions WHERE hash(track, time, x) % ? = 0 ORDER BY ALL"
        return np.column_stack(self._columns(query, every))

    def events(self, meaning: str) -> Events:
        """All the events of one meaning, such as DEATH."""
        teams, times, x, y, z, is_placed, matches, rounds = self._columns(
            """SELECT team, coalesce(time - coalesce(round_start, 0), 0) AS time,
                coalesce(x, 0) AS x, coalesce(y, 0) AS y, coalesce(z, 0) AS z, is_placed,
                match_number, round_number
            FROM (
                SELECT *, dense_rank() OVER (ORDER BY match) AS match_number,
                    dense_rank() OVER (ORDER BY match, round) AS round_number FROM events
            ) LEFT JOIN (SELECT DISTINCT match, round, round_start FROM tracks) USING (match, round)
            WHERE meaning = ? ORDER BY ALL""",
            meaning,
        )
        positions = np.where(is_placed[:, None], self._positions(x, y, z), np.nan)
        return Events(self._team_numbers(teams), times, positions, matches, rounds)

    def moments(self, meaning: str) -> tuple[Ints, Floats]:
        """The track and time of each event of one meaning, in order."""
        tracks, times = self._columns(
            """SELECT track, time - round_start FROM events JOIN tracks USING (match, round, player)
            WHERE meaning = ? AND time - round_start IS NOT NULL ORDER BY ALL""",
            meaning,
        )
        return tracks.astype(np.int64), times

    def winners(self) -> tuple[Ints, list[str | None]]:
        """The match and the winning team of each round that has a result."""
        matches, words = self._columns(
            """SELECT dense_rank() OVER (ORDER BY match), winner
            FROM (
                -- Where rounds have no numbers, each row that is only a result is a round.
                SELECT DISTINCT match, round, winner,
                    CASE WHEN round = '' AND x IS NULL AND player = '' THEN line END
                FROM usable WHERE winner <> ''
            ) ORDER BY ALL"""
        )
        teams = {word: self._team_named(word) for word in set(words)}
        return matches, [teams[word] for word in words]
