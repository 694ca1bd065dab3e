"""Dead ends: the parts of the floor that open onto just one room, through chokepoints."""

from collections.abc import Iterator

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_xy, components
from gamespace.navmesh.chokepoints.barriers import Barriers
from gamespace.navmesh.chokepoints.ranking import ranked
from gamespace.navmesh.chokepoints.rooms import Rooms
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.links import Links


class DeadEnds:
    """The rooms between a floor's chokepoints. A dead end is those that one room cuts off."""

    def __init__(self, barriers: Barriers, lattice: Lattice, inset: float) -> None:
        """The barriers' mesh must hold all their patches. It ends `inset` short of each wall."""
        self._mesh, patches, doors = barriers.mesh, barriers.patches, barriers.passages
        if len(doors):
            chokepoints, corridors = ranked(doors, barriers.rooms, patches, lattice, inset)
            doors = doors[np.isin(corridors, corridors[chokepoints])]
        self._rooms = Rooms(self._mesh, doors)
        self._patch_rooms = self._rooms.of(patches.places)
        self._doors = np.asarray(shapely.linestrings(doors.lines[..., :2]))

    def depths_of_use(self, goals: Places, links: Links) -> Floats:
        """For each patch, how far the deepest of some goals lies inside the dead end that holds it.

        A depth is the straight distance from the nearest door, in map units, and 0 if the dead end
        has no goal. Of several dead ends round a patch, the least counts, and with none it is inf.
        A link is a way between rooms too.
        """
        goals, links = goals[self._is_on_floor(goals)], links.usable()
        is_on_floor = self._is_on_floor(links.ends)
        links = links.only(is_on_floor[links.tails] & is_on_floor[links.heads]).usable()
        ways = np.r_[self._rooms.sides, self._rooms.of(links.ends)[np.c_[links.tails, links.heads]]]
        points, goal_rooms = shapely.points(as_xy(goals.points)), self._rooms.of(goals)

        depths = np.full(self._rooms.count, np.inf)
        for inside in _cut_off_parts(self._rooms.count, np.unique(ways, axis=0)):
            doors = self._doors[inside[self._rooms.sides].sum(axis=1) == 1]
            away = shapely.distance(np.asarray(points)[inside[goal_rooms], None], doors)
            depth = away.min(axis=1, initial=np.inf).max(initial=0)
            depths[inside] = depths[inside].clip(max=depth)
        return depths[self._patch_rooms]

    def _is_on_floor(self, places: Places) -> Bools:
        return np.asarray(places.found & self._mesh.walkable[places.triangles])


def _cut_off_parts(count: int, ways: Ints) -> Iterator[Bools]:
    """For each room in turn, each part that its neighbours fall into once it is taken away.

    `ways` has the two rooms that each door or link joins.
    """
    for room in np.unique(ways):
        is_own = (ways == room).any(axis=1)
        parts = components(count, *ways[~is_own].T)
        for part in np.setdiff1d(parts[ways[is_own]], parts[room]):
            yield parts == part
