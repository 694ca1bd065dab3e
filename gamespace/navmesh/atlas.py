"""Lengths of walks that have been measured before, so that moving one place costs one search."""

from threading import Lock

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.navmesh.mesh import Places
from gamespace.navmesh.walks import Walks

_MOST_SPARE = 500  # places that are no longer asked about


class Atlas:
    def __init__(self, walks: Walks, hops: int) -> None:
        self._walks, self._hops, self._lock = walks, hops, Lock()
        # Where the ground's speed changes, the two directions agree only nearly.
        self._is_symmetric = walks.mesh is walks.floor and walks.is_two_way
        self._numbers: dict[tuple[complex, int], int] = {}
        self._lengths = np.empty((0, 0))

    def between(self, sources: Places, targets: Places) -> Floats:
        with self._lock:
            if len(self._numbers) > 2 * max(len(sources), len(targets)) + _MOST_SPARE:
                self._numbers, self._lengths = {}, np.empty((0, 0))
            known = len(self._numbers)
            rows, columns = self._numbered(sources), self._numbered(targets)
            if added := len(self._numbers) - known:
                self._lengths = np.pad(self._lengths, (0, added), constant_values=np.nan)

            missing = np.isnan(self._lengths[np.ix_(rows, columns)])
            # A goal that has moved is cheaper to search from than all the starts.
            lacking = np.flatnonzero(missing.all(axis=0))
            if self._is_symmetric and 0 < len(lacking) < missing.any(axis=1).sum():
                back = self._walks.distances(targets[lacking], sources, hops=self._hops)
                self._keep(columns[lacking], rows, back)
            lacking = np.flatnonzero(np.isnan(self._lengths[np.ix_(rows, columns)]).any(axis=1))
            if len(lacking):
                found = self._walks.distances(sources[lacking], targets, hops=self._hops)
                self._keep(rows[lacking], columns, found)
            return np.asarray(self._lengths[np.ix_(rows, columns)])

    def _numbered(self, places: Places) -> Ints:
        keys = zip(places.points.tolist(), places.triangles.tolist(), strict=True)
        return np.array(
            [self._numbers.setdefault(key, len(self._numbers)) for key in keys], np.int64
        )

    def _keep(self, rows: Ints, columns: Ints, lengths: Floats) -> None:
        self._lengths[np.ix_(rows, columns)] = lengths
        if self._is_symmetric:
            self._lengths[np.ix_(columns, rows)] = lengths.T
