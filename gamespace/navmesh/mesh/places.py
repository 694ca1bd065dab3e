"""Points on a navmesh, and the sides from which a point inside a wall is reached."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, members, smallest_of_each, starts

NOWHERE = -1
"""The triangle of a place that is not on the floor."""


@dataclass(frozen=True)
class Places:
    """Points on a navmesh, each with its height and the triangle that holds it.

    A place that stands for a point inside a wall may have several `sides`. A walk starts or ends
    at whichever suits it best, and all other uses see only the nearest.
    """

    points: Points
    heights: Floats
    triangles: Ints
    sides: Sides | None = None  # None if each place is its own only side

    @classmethod
    def join(cls, parts: Sequence[Places]) -> Places:
        """The places of all the parts, in order."""
        if any(part.sides is not None for part in parts):
            offsets = np.cumsum([0, *map(len, parts)])
            each = zip((part.every_side for part in parts), offsets, strict=False)
            return Sides.join([s._replace(owners=s.owners + at) for s, at in each]).gathered()
        return cls(
            np.concatenate([np.empty(0, np.complex128), *(part.points for part in parts)]),
            np.concatenate([np.empty(0), *(part.heights for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.triangles for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Any) -> Places:
        index = np.atleast_1d(np.arange(len(self))[which] if type(which) is slice else which)
        index = index if index.size else index.astype(np.int64)
        if self.sides is None:
            return Places(self.points[index], self.heights[index], self.triangles[index])
        owners, kept = members(starts(self.sides.owners, len(self)), np.arange(len(self))[index])
        return self.sides.only(kept)._replace(owners=owners).gathered()

    def with_some(self, which: Ints, others: Places) -> Places:
        """These places, with those at `which` replaced."""
        index = np.arange(len(self))
        index[which] = len(self) + np.arange(len(which))
        return Places.join([self, others])[index]

    @property
    def found(self) -> Bools:
        """Which places are on the floor."""
        return self.triangles >= 0

    @property
    def positions(self) -> Floats:
        """Rows of x, y and height."""
        return np.column_stack([self.points.real, self.points.imag, self.heights])

    @property
    def every_side(self) -> Sides:
        """The sides of all the places, even if each has only one."""
        return self.sides or Sides(np.arange(len(self)), self, np.zeros(len(self)))

    @property
    def nearest_sides(self) -> Places:
        """These places, each with its nearest side alone."""
        return replace(self, sides=None)

    def moved(self, move: Callable[[Places], Places]) -> Places:
        """These places with every side moved, as onto another navmesh."""
        if self.sides is None:
            return move(self)
        return self.sides._replace(places=move(self.sides.places)).gathered()


class Sides(NamedTuple):
    """Where walks to and from some places end. Sorted by owner, and each owner has one or more."""

    owners: Ints  # the place that each side belongs to
    places: Places
    penalties: Floats  # the length that using a side adds to a walk

    @classmethod
    def join(cls, parts: Sequence[Sides]) -> Sides:
        """The sides of all the parts, whose owners keep their numbers."""
        owners, places, penalties = zip(*parts, strict=True)
        joined = cls(np.concatenate(owners), Places.join(places), np.concatenate(penalties))
        return joined.only(np.argsort(joined.owners, kind="stable"))

    def only(self, keep: Bools | Ints) -> Sides:
        return Sides(self.owners[keep], self.places[keep], self.penalties[keep])

    def gathered(self) -> Places:
        """One place for each owner, at the first of its sides that is on the floor."""
        first = smallest_of_each(self.owners, np.where(self.places.found, 0.0, 1.0))
        is_plain = len(first) == len(self.owners) and not self.penalties.any()
        return replace(self.places[first], sides=None if is_plain else self)

    def least(self, lengths: Floats) -> Floats:
        """Each owner's shortest walk, given each side's along the last axis."""
        first = np.flatnonzero(np.diff(self.owners, prepend=-1))
        return np.asarray(np.minimum.reduceat(lengths + self.penalties, first, axis=-1))
