"""What a check shows on the map. Points are a navmesh's rows: x, y and height."""

from dataclasses import dataclass, field

from gamespace.arrays import Floats, Ints
from gamespace.navmesh.patches import Patches


@dataclass(frozen=True)
class Line:
    rows: Floats
    team: str | None = None
    label: str = ""
    is_fault: bool = False


@dataclass(frozen=True)
class Ring:
    """A circle, or with no radius a marked spot."""

    centre: Floats
    radius: float = 0.0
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
class Layer:
    lines: list[Line] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    shading: Shading | None = None
