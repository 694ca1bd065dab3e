"""Ways between places other than across the floor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.navmesh.mesh.places import Places


class LinkKind(IntEnum):
    """What a link stands for, which decides how a search may use it."""

    PLACED = 0  # a ladder, a door or a teleport
    HOP = 1  # over a wall; a walk has only so many
    SEAM = 2  # a step from one part of a cut mesh into the next
    LEAP = 3  # a drop or a jump; they come in rows of near twins along a ledge


@dataclass(frozen=True)
class Links:
    """One-way links between places. A two-way link is listed once in each direction.

    `tails` and `heads` index `ends`, `lengths` are in map units, and `kinds` are of `LinkKind`.
    """

    ends: Places
    tails: Ints
    heads: Ints
    lengths: Floats
    kinds: Ints

    @classmethod
    def join(cls, parts: Sequence[Links]) -> Links:
        """All the links of some parts, in order."""
        offsets = np.cumsum([0, *(len(part.ends) for part in parts)])
        shifted = list(zip(parts, offsets, strict=False))
        none = np.empty(0, np.int64)
        return cls(
            Places.join([part.ends for part in parts]),
            np.concatenate([none, *(part.tails + offset for part, offset in shifted)]),
            np.concatenate([none, *(part.heads + offset for part, offset in shifted)]),
            np.concatenate([np.empty(0), *(part.lengths for part in parts)]),
            np.concatenate([none, *(part.kinds for part in parts)]),
        )

    @classmethod
    def seams(cls, near: Places, far: Places) -> Links:
        """Steps of no length, both ways, between each place and its copy across a cut."""
        both = np.arange(2 * len(near))
        kinds = np.full(len(both), LinkKind.SEAM.value, np.int64)
        across = np.roll(both, len(near))
        return cls(Places.join([near, far]), both, across, np.zeros(len(both)), kinds)

    def __len__(self) -> int:
        return len(self.tails)

    def only(self, keep: Bools | Ints) -> Links:
        """Some of the links, in the order given, between the same ends."""
        return Links(
            self.ends, self.tails[keep], self.heads[keep], self.lengths[keep], self.kinds[keep]
        )

    def usable(self) -> Links:
        """The links with both ends on the floor, and only the ends that those use."""
        links = self.only(self.ends.found[self.tails] & self.ends.found[self.heads])
        is_used = np.zeros(len(self.ends), np.bool_)
        is_used[links.tails] = is_used[links.heads] = True
        renamed = is_used.cumsum(dtype=np.int64) - 1
        tails, heads = renamed[links.tails], renamed[links.heads]
        return replace(links, ends=self.ends[is_used], tails=tails, heads=heads)

    def reversed(self) -> Links:
        """The same links, each turned round."""
        return replace(self, tails=self.heads, heads=self.tails)

    @property
    def is_two_way(self) -> bool:
        """Whether every link has one of the same length going back."""
        forth, back = (
            np.sort(tails * len(self.ends) + heads + 1j * self.lengths)
            for tails, heads in ((self.tails, self.heads), (self.heads, self.tails))
        )
        return np.array_equal(forth, back)


NO_LINKS = Links.join([])
