"""How much recorded play is analysed at once. Each limit is tested as early as it can be."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gamespace.errors import MapError

MOST_BYTES = 10**10
MOST_ROWS = 100_000_000
MOST_EVENTS = 5_000_000
MOST_TRACKS = 1_000_000
MOST_TRACK_POSITIONS = 2_000_000
MOST_TEAMS = 64

_FEWER = "name fewer matches at a time"


def require_size(paths: Sequence[Path]) -> None:
    """Raises MapError if some files are too large together. It opens none of them."""
    total = 0
    for path in filter(Path.is_file, paths):
        if (total := total + path.stat().st_size) > MOST_BYTES:
            raise _past(path, f"{MOST_BYTES / 1e9:g} GB of recordings", _FEWER)


def require_rows(path: Path, rows: int) -> None:
    """Raises MapError if `rows`, those of all the files up to `path`, are too many."""
    if rows > MOST_ROWS:
        raise _past(path, f"{MOST_ROWS:,} rows", _FEWER)


def require_counts(ask: Callable[[str], Any], paths: Sequence[Path], *, has_teams: bool) -> None:
    """Raises MapError if the tables `tracks` and `events` hold too much. `ask` runs a query."""

    def require(query: str, most: int, what: str, advice: str = _FEWER) -> None:
        ((count, file),) = ask(query).fetchall()
        if count and count > most:
            raise _past(paths[file], f"{most:,} {what}", advice)

    require(
        "SELECT max(size), arg_max(file, size) FROM tracks",
        MOST_TRACK_POSITIONS,
        "positions of one player in one round",
        "add the columns match, round and player",
    )
    require("SELECT count(*), max(file) FROM tracks", MOST_TRACKS, "players times rounds")
    require("SELECT count(*), max(file) FROM events", MOST_EVENTS, "events")
    if has_teams:
        require(
            "SELECT count(DISTINCT team), max(file) FROM usable WHERE team <> ''",
            MOST_TEAMS,
            "teams",
            "check that the column team holds each player's side",
        )


def _past(path: Path, amount: str, advice: str) -> MapError:
    return MapError(path, f"makes more than {amount}, which is the limit; {advice}")
