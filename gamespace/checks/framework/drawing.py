"""What a check or a layer draws on the map. Positions are a navmesh's: x, y and height."""

from dataclasses import dataclass, field

from gamespace.arrays import Floats, Ints
from gamespace.navmesh import Patches


@dataclass(frozen=True)
class Line:
    """A walk, a passage from wall to wall, or an outline."""

    positions: Floats
    team: str | None = None
    label: str = ""
    is_fault: bool = False


@dataclass(frozen=True)
class Ring:
    """A circle, or with no radius a marked spot."""

    centre: Floats
    radius: float = 0.0  # in the map's units
    team: str | None = None
    label: str = ""
    is_fault: bool = False


@dataclass(frozen=True)
class Shading:
    """An amount on each patch of the floor. With `teams`, it is the index of an owner, or -1."""

    patches: Patches
    amounts: Floats | Ints
    title: str
    teams: list[str] | None = None


@dataclass(frozen=True)
class Drawing:
    """Lines and rings, over at most one shading."""

    lines: list[Line] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    shading: Shading | None = None
