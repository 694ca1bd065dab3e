"""Puts recorded positions on the floor.

Space is cut into small cubes, and all the positions in one cube are one spot, at their mean. The
work on geometry is done once for each spot, so it does not grow with the length of the recordings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, as_points
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.navmesh import Places, locate_vertically, project
from gamespace.navmesh.mesh import nearest_of, triangles_near

MOST_SPOTS = 400_000  # beyond which the cubes double in size
LEDGE = 0.25  # of a body's height; a smaller difference in height is a stair

_CUBE = 1 / 600  # of the floor's diagonal
_AXIS_BITS = 20
_AT_ONCE = 20_000  # positions that are located in one call, which bounds its memory


@dataclass(frozen=True)
class Footing:
    """The rule by which a recorded position is on the floor."""

    case: Case
    lift: float = 0.0  # how far above the feet the game records a player, in map units

    @classmethod
    def of(cls, case: Case, sample: Floats) -> Footing:
        """Reads the lift from a sample of positions, as their median height above the floor."""
        floor = cls(case).places(sample)
        heights = (sample[:, 2] - floor.heights)[floor.found]
        return cls(case, float(np.median(heights)) if len(heights) else 0.0)

    @property
    def reach(self) -> float:
        """How far beside the floor a position may be: a body's width, or the source's precision."""
        whole, profile = self.case.map, self.case.profile
        return max(2 * profile.movement.radius, whole.placement.inset + whole.resolution)

    def places(self, positions: Floats) -> Places:
        """The nearest bare floor within `reach` in plan view, and a body's height below."""
        return in_parts(len(positions), lambda part: self._places(positions[part]))

    def _places(self, positions: Floats) -> Places:
        mesh, height = self.case.map.mesh, self.case.profile.storey_height
        points, feet = as_points(positions), positions[:, 2] - self.lift
        places = locate_vertically(mesh, points, feet, height / 4, height / 4)
        lost = np.flatnonzero(~places.found)
        points, feet = points[lost], feet[lost]
        which, triangles = triangles_near(mesh, points, self.reach)
        options = project(mesh, points[which], triangles)
        drops = feet[which] - options.heights
        fits = np.abs(options.points - points[which]) <= self.reach
        fits &= (-height / 2 <= drops) & (drops <= height)
        return places.with_some(lost, nearest_of(mesh, points, feet, which[fits], triangles[fits]))

    def is_on_floor(self, positions: Floats) -> Bools:
        return self.places(positions).found


def in_parts(count: int, place: Callable[[slice], Places]) -> Places:
    """Joins the places of `count` things, which are found a slice at a time."""
    return Places.join([place(slice(at, at + _AT_ONCE)) for at in range(0, count, _AT_ONCE)])


def cube_keys(positions: Floats, size: float) -> Ints:
    """A number for the cube of each position. Those that are very far out share the outermost."""
    half = 1 << (_AXIS_BITS - 1)
    cubes = np.floor(positions / size).clip(-half, half - 1).astype(np.int64) + half
    return np.asarray(cubes[:, 0] << 2 * _AXIS_BITS | cubes[:, 1] << _AXIS_BITS | cubes[:, 2])


class Spots:
    """The cubes in which players were recorded. `positions` and `counts` are by spot."""

    def __init__(self, footing: Footing, batches: Callable[[], Iterable[Floats]]) -> None:
        """`batches` gives all the recorded positions, as often as it is called."""
        self.footing, whole = footing, footing.case.map
        self._origin = np.array([whole.mesh.centre.real, whole.mesh.centre.imag, 0])
        self.size = _CUBE * whole.diagonal
        while not self._gather(batches()):
            self.size *= 2
        self.places = footing.places(self.positions)
        """On the bare floor."""
        self._standing: dict[Agent, Places] = {}

    def _gather(self, batches: Iterable[Floats]) -> bool:
        """Counts the positions in each cube, unless there are too many cubes."""
        keys, sums = np.empty(0, np.int64), np.empty((0, 4))
        for positions in batches:
            every = np.append(keys, cube_keys(positions - self._origin, self.size))
            keys, spots = np.unique(every, return_inverse=True)
            if len(keys) > MOST_SPOTS:
                return False
            terms = np.vstack([sums, np.column_stack([positions, np.ones(len(positions))])])
            sums = np.column_stack([np.bincount(spots, term) for term in terms.T])
        self._keys, self.positions, self.counts = keys, sums[:, :3] / sums[:, 3:], sums[:, 3]
        return True

    def __len__(self) -> int:
        return len(self.counts)

    def of(self, positions: Floats) -> Ints:
        """The spot of each of some recorded positions."""
        return np.searchsorted(self._keys, cube_keys(positions - self._origin, self.size))

    @cached_property
    def is_firm(self) -> Bools:
        """The spots whose floor is beyond doubt: not in mid-air, nor on a crate beside a ledge."""
        drop = self.positions[:, 2] - self.footing.lift - self.places.heights
        is_level = np.abs(drop) <= LEDGE * self.footing.case.profile.storey_height
        is_over = np.abs(as_points(self.positions) - self.places.points) <= self.footing.reach / 2
        return np.asarray(self.places.found & is_level & is_over)

    @cached_property
    def terrain(self) -> Floats:
        """The share of full speed that each spot's floor allows, or NaN off the floor."""
        speeds = self.footing.case.map.mesh.speeds[self.places.triangles]
        return np.where(self.places.found, speeds, np.nan)

    def standing(self, agent: Agent) -> Places:
        """Where an agent stands for each spot."""
        if agent not in self._standing:
            found = np.flatnonzero(self.places.found)
            stood = in_parts(len(found), lambda part: agent.stand(self.places[found[part]]))
            self._standing[agent] = self.places.with_some(found, stood)
        return self._standing[agent]
