"""Finds the drops and jumps that an agent can make in a level. Knows no teams, tags or files.

`find_leaps` samples `stations` on the floor, lists the straight `crossings` between them that leave
the floor, and tries to make each by one of the `moves`: a drop, a jump, or a walk along a beam. The
agent is an upright cylinder that `collision` tests against the level's triangles. `detours` leaves
out what shortens no walk, and joins the moves over beams and posts into links from floor to floor.
`ledges` picks the few links that are drawn and exported.

A *station* is a point that a move may start or end at. A *perch* is a station off the navmesh, such
as the top of a post. A *leg* is one move between two stations, and a *leap* is a link made of one
or more legs. The *spacing* is the distance between neighbouring stations on a ledge.
"""

from gamespace.jumps.body import Body, Move, air_time, apex
from gamespace.jumps.leaps import NO_LEAPS, Leaps, find_leaps
from gamespace.jumps.stations import MOST_STATIONS, TooManyStations

__all__ = [
    "MOST_STATIONS",
    "NO_LEAPS",
    "Body",
    "Leaps",
    "Move",
    "TooManyStations",
    "air_time",
    "apex",
    "find_leaps",
]
