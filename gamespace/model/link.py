"""The ways between two places other than across the floor."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import numpy as np

from gamespace.arrays import Floats


class LinkKind(StrEnum):
    """How a link is travelled."""

    LINK = "link"  # a ladder, a door or a teleport
    JOIN = "one-way join"  # two pieces of a source's floor that can be crossed in one direction
    HOP = "hop"  # over a wall; a walk has only so many
    DROP = "drop"  # off a ledge
    JUMP = "jump"
    BEAM = "beam"  # on foot, along something narrower than the agent


@dataclass(frozen=True, eq=False)
class Link:
    """A way from one place to another, whether it was typed, brought by a source or found."""

    ends: Floats  # the positions of its start and its end
    kind: LinkKind
    origin: Literal["typed", "source", "found"]
    length: float | None = None  # what it costs, in the map's units; None is the straight line
    one_way: bool = False
    teams: list[str] | None = None  # that may use it; None is all
    movement: list[str] | None = None  # the profiles that may use it; None is all

    @property
    def cost(self) -> float:
        """The length that it adds to a walk, in the map's units."""
        straight = float(np.linalg.norm(self.ends[1] - self.ends[0]))
        return straight if self.length is None else self.length
