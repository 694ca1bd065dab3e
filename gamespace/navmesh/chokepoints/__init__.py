"""Where the floor is narrow.

A passage is any line from wall to wall that gets longer whichever way its ends slide. Passages
divide the floor into rooms. A chokepoint is a passage that is clearly narrower than the floor on
both sides, and a cordon is the narrowest set of passages that cuts a base off.
"""

from gamespace.navmesh.chokepoints.barriers import Barriers
from gamespace.navmesh.chokepoints.cordon import Cordon
from gamespace.navmesh.chokepoints.dead_ends import DeadEnds
from gamespace.navmesh.chokepoints.doors import Shelter
from gamespace.navmesh.chokepoints.enclosure import Enclosure
from gamespace.navmesh.chokepoints.ledges import NO_LEDGES, Ledges
from gamespace.navmesh.chokepoints.passages import Passages, find_passages
from gamespace.navmesh.chokepoints.ranking import find_chokepoints, widened

__all__ = [
    "NO_LEDGES",
    "Barriers",
    "Cordon",
    "DeadEnds",
    "Enclosure",
    "Ledges",
    "Passages",
    "Shelter",
    "find_chokepoints",
    "find_passages",
    "widened",
]
