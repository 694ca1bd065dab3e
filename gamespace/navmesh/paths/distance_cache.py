"""Lengths of walks that have been measured before, so that moving one place costs one search."""

from collections.abc import Sequence
from threading import Lock

import numpy as np

from gamespace.arrays import Floats, Ints, members, starts
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.pathfinder import Pathfinder

_MOST_SPARE = 500  # places that are no longer asked about
_NONE = Places.join([]), np.empty(0, np.int64)


class DistanceCache:
    """A table of one pathfinder's walks between the places that it was asked about."""

    def __init__(self, pathfinder: Pathfinder) -> None:
        self._pathfinder, self._lock = pathfinder, Lock()
        self._numbers: dict[tuple[complex, int], int] = {}
        self._lengths = np.empty((0, 0))
        self._latest = _NONE  # places, and their numbers

    def distances_from(self, places: Places, sources: Sequence[int]) -> Floats:
        """The length of the walk from each of `places[sources]` to each of `places`."""
        if sides := places.sides:
            rows, own = members(starts(sides.owners, len(places)), np.array(sources, np.int64))
            table = sides.least(self.distances_from(sides.places, own.tolist()))
            return sides.only(own)._replace(owners=rows).least(table.T).T
        with self._lock:
            if places is not self._latest[0]:
                self._latest = places, self._entered(places)
            numbers, wanted = self._latest[1], np.array(sources, np.int64)
            table = self._between(numbers[wanted], numbers)
            if not len(lacking := wanted[np.isnan(table).any(axis=1)]):
                return table
            origins, goals = _distinct(numbers, lacking), _distinct(numbers, np.arange(len(places)))
            found = self._pathfinder.distances(places[origins], places[goals])
            self._lengths[np.ix_(numbers[origins], numbers[goals])] = found
            return self._between(numbers[wanted], numbers)

    def _between(self, rows: Ints, columns: Ints) -> Floats:
        """A copy of part of the table. It has NaN for each walk that has not been measured."""
        return self._lengths[rows].take(columns, axis=1)

    def _entered(self, places: Places) -> Ints:
        """The places' rows in the table, which grows to hold the new ones."""
        self._latest = _NONE  # in case this is cut short
        if len(self._numbers) > 2 * len(places) + _MOST_SPARE:
            self._numbers, self._lengths = {}, np.empty((0, 0))
        known, numbers = len(self._numbers), self._numbered(places)
        if added := len(self._numbers) - known:
            self._lengths = np.pad(self._lengths, (0, added), constant_values=np.nan)

        # A goal that has moved is cheaper to search from than all the starts.
        missing = np.isnan(self._lengths)[numbers].take(numbers, axis=1)
        stale = missing.any(axis=1) & ~missing.all(axis=1)
        moved = np.flatnonzero(missing[stale].any(axis=0))
        if 0 < len(moved) < stale.sum() and self._is_symmetric:
            back = self._pathfinder.distances(places[moved], places)
            self._lengths[np.ix_(numbers[moved], numbers)] = back
            self._lengths[np.ix_(numbers[stale], numbers[moved])] = back.T[stale]
        return numbers

    @property
    def _is_symmetric(self) -> bool:
        # Across a border between terrains, the two directions agree only nearly.
        return self._pathfinder.is_two_way and not self._pathfinder.has_terrain_borders

    def _numbered(self, places: Places) -> Ints:
        """Each place's row and column in the table. A new place gets the next number."""
        keys = zip(places.points.tolist(), places.triangles.tolist(), strict=True)
        return np.array(
            [self._numbers.setdefault(key, len(self._numbers)) for key in keys], np.int64
        )


def _distinct(numbers: Ints, among: Ints) -> Ints:
    """Of some places, one for each number. A place that is listed twice is measured once."""
    return among[np.sort(np.unique(numbers[among], return_index=True)[1])]
