"""Some matches of a race as one web page that plays them, offline."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.games.relay import text
from gamespace.games.relay.garden import Garden
from gamespace.games.relay.match import Match
from gamespace.games.relay.race import Race
from gamespace.progress import announce
from gamespace.report.storeys import storeys_of
from gamespace.report.web.document import document
from gamespace.report.web.encoder import Data
from gamespace.report.web.scene import scene, teams

_HERE = Path(__file__).parent
_SKETCH = "A table has no map, so the places are set out as near to their times as paper allows."


def page(race: Race, matches: Sequence[Match] = ()) -> bytes:
    """A page that replays some matches: by default, the first of each outcome."""
    announce("Drawing")
    garden, case = race.garden, race.garden.board.case
    owners = {place: team for team, side in garden.sides.items() for place in side.baskets}
    positions = garden.sides[garden.teams[0]].ways.positions
    data = {
        "scene": scene(case) if case else _blank_scene(garden, positions),
        "terms": text.terms(race),
        "verdict": text.verdict(race),
        "status": race.status,
        "table": race.table,
        "facts": text.facts(race) if case else [*text.facts(race), _SKETCH],
        "need": garden.need,
        "unit": garden.board.unit,
        "ingredients": [one._asdict() for one in garden.ingredients],
        "places": [
            {"name": name, "xy": row[:2], "storey": storey, "team": owners.get(at)}
            for at, (name, row, storey) in enumerate(
                zip(garden.places, positions.tolist(), _storeys(garden, positions), strict=True)
            )
        ],
        "matches": [_match(one) for one in matches or map(race.match, race.examples.values())],
    }
    return document(garden.board.name, data, [_HERE / "replay.css", _HERE / "replay.js"]).encode()


def _match(match: Match) -> Data:
    garden = match.garden
    return {
        "number": match.number,
        "outcome": match.outcome,
        "ending": match.ending,
        "duration": match.duration,
        "events": [event._asdict() | {"words": str(event)} for event in match.events],
        "actors": [
            {"team": team, "track": _track(garden, match.track(team))} for team in garden.teams
        ],
    }


def _track(garden: Garden, track: Floats) -> list[Data]:
    return [
        {"time": time, "xy": [x, y], "storey": storey}
        for (time, x, y, _), storey in zip(
            track.tolist(), _storeys(garden, track[:, 1:]), strict=True
        )
    ]


def _storeys(garden: Garden, positions: Floats) -> list[int]:
    case = garden.board.case
    return list(storeys_of(case).of(positions).tolist()) if case else [0] * len(positions)


def _blank_scene(garden: Garden, positions: Floats) -> Data:
    """The scene of a table of times: a rectangle of floor round its places."""
    margin = 0.15 * np.ptp(positions, axis=0).max() or 1.0
    left, low, _ = positions.min(axis=0) - margin
    right, high, _ = positions.max(axis=0) + margin
    floor = [[left, low], [right, low], [right, high], [left, high]]
    return {
        "box": [left, low, right, high],
        "signs": [1, 1],
        "storeys": [{"name": "", "floor": [floor], "others": [], "relief": [], "surfaces": []}],
        "teams": teams(garden.teams),
        "links": [],
    }
