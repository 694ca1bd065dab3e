"""The pictures' colours, chosen so that colour-blind readers can tell the teams apart."""

from collections.abc import Sequence
from itertools import cycle

WALL = "#2b303b"
FLOOR = "#f7f5ef"
LOW_FLOOR = "#cfcabd"
OTHER_STOREY = "#49505f"
SIGHT = "#5b3fa8"
OBSTACLE = "#767d8c"
WATER = "#8fbcd6"  # no way across, but a view
COVER = "#a9cf9b"
SLOW = "#dccbaa"
FAST = "#dcecf2"
INK = "#1b1e25"
MINOR_INK = "#6f7585"
JOIN = "#c25e00"
DROP = "#9d6bff"
JUMP = "#e08a00"
BEAM = "#65a30d"
LINK = "#14b8a6"  # shows on walls and on floor
FAINT = "#8b909b"
RESOURCE = "#f2b134"
FAULT = "#e0007a"
GAINED = "#00a878"
NEUTRAL_CELL = "#8f8468"

HEAT = ("#fde3a0", "#f9a950", "#e2553d", "#8c1d5b")  # from little to much

STATUS = {"pass": "#00795a", "fail": "#c62f1d", "accepted": "#a86a00", "skipped": FAINT}

_NAMED = {
    "blue": "#0072b2",
    "red": "#d6452b",
    "green": "#009e73",
    "purple": "#b5619a",
    "orange": "#e69f00",
    "cyan": "#3fa5dd",
    "yellow": "#b5a800",
    "black": "#444444",
}


def team_colours(teams: Sequence[str]) -> dict[str, str]:
    """Each team's colour. One that is named after a colour gets it, and the rest take the others.

    >>> team_colours(["attackers", "Blue"])
    {'attackers': '#d6452b', 'Blue': '#0072b2'}
    """
    folded = [team.casefold() for team in teams]
    spare = cycle([colour for name, colour in _NAMED.items() if name not in folded] or [FAINT])
    return {team: _NAMED.get(team.casefold()) or next(spare) for team in teams}
