"""One edit of a repair, with its words and its drawing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import shapely

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.mapfile.block import Block
from gamespace.mapfile.edit import APPEND, Edit
from gamespace.model.case import Case
from gamespace.phrases import number

_COMPASS = "east north-east north north-west west south-west south south-east".split()  # noqa: SIM905


@dataclass(frozen=True)
class Step:
    """An edit that a repair makes. `before` marks what it changes, and `after` the outcome."""

    edit: Edit
    before: Drawing
    after: Drawing
    by_hand: str = ""  # how to make it in the level's editor, for a node that comes from there
    is_writable: bool = True  # False if only the level's own editor can make it
    block: Block | None = None  # for a step that is not writable, the box to try in the 3D level
    why: str = ""  # the evidence that this is the thing to change, and not its counterpart
    doubt: str = ""  # where there is no such evidence, a sentence that says so
    is_undoing: bool = False  # whether it takes back one of the designer's edits
    is_advised: bool = False  # whether it puts a node at the very point that the cause gives
    is_one_of_many: bool = False  # whether other places for its node would even the walks as well

    @property
    def can_be_tried(self) -> bool:
        """False for a change to the walls of a navmesh, which has no geometry to try it in."""
        return self.is_writable or self.block is not None

    @property
    def node(self) -> str | None:
        """The name of the node that it changes or adds, if any."""
        return self.edit.name if self.edit.kind == "node" else None

    @property
    def effect(self) -> str:
        """What it does to the map, in whatever words. An added node is the same under any name."""
        key, new = self.edit.key, self.edit.new
        return repr(sorted(new.items()) if self.node and isinstance(new, dict) else (key, new))

    def is_like(self, other: "Step", slack: float) -> bool:
        """Whether both have one effect, or paint outlines that are within `slack` map units."""
        if not self.edit.key == other.edit.key == ("areas", APPEND):
            return self.effect == other.effect
        # One outline may start at another corner, or have more corners along a side.
        own, theirs = (step.after.lines[0].positions for step in (self, other))
        across = shapely.hausdorff_distance(shapely.LineString(own), shapely.LineString(theirs))
        apart = math.hypot(across, own[:, 2].mean() - theirs[:, 2].mean())
        return apart <= slack and self.edit.new["surface"] == other.edit.new["surface"]

    def __str__(self) -> str:
        return str(self.edit)


Proposal = list[Step]
"""Steps that are tried together. It is empty if what was asked for cannot be done."""


def are_alike(case: Case, one: Proposal, other: Proposal) -> bool:
    """Whether two proposals make the same change, to within half a pixel or a cell of a bake."""
    slack = case.map.resolution * (1 if case.map.level.has_storeys else 0.5)
    return len(one) == len(other) and all(
        any(step.is_like(theirs, slack) for theirs in other) for step in one
    )


def explained(steps: Proposal, why: str = "", doubt: str = "") -> Proposal:
    """The same steps, with the evidence for them or the lack of it."""
    return [replace(step, why=why, doubt=doubt) for step in steps]


def joined(drawings: Iterable[Drawing]) -> Drawing:
    """The lines and rings of several drawings."""
    every = list(drawings)
    return Drawing(
        [line for one in every for line in one.lines],
        [ring for one in every for ring in one.rings],
    )


def as_typed(values: Iterable[float], digits: int) -> list[float]:
    """Numbers rounded as a designer would type them.

    >>> as_typed([2.0, 1.26], 1)
    [2, 1.3]
    """
    rounded = (round(float(value), digits) for value in values)
    return [int(value) if value.is_integer() else value for value in rounded]


def heading(case: Case, move: Floats) -> str:
    """A move's length and bearing, such as "4 units east". North is up, as the map is drawn."""
    east = -move[0] if case.map.level.x_points_left else move[0]
    north = -move[1] if case.map.level.y_points_down else move[1]
    bearing = _COMPASS[round(math.atan2(north, east) / (math.pi / 4)) % 8]
    return f"{figure(math.hypot(*move))} units {bearing}"


def between_sides(case: Case) -> str:
    """The words for the middle of a map."""
    return "between the spawns" if case.is_duel else "between the teams"


def figure(length: float) -> str:
    """A length to three significant digits."""
    return number(float(f"{length:.3g}"))
