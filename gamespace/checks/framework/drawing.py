"""What a check or a layer draws on the map. Positions are a navmesh's: x, y and height."""

from dataclasses import dataclass, field

from gamespace.arrays import Floats, Ints
from gamespace.model.link import Link
from gamespace.navmesh import Patches
from gamespace.navmesh.mesh import Cut


@dataclass(frozen=True)
class Line:
    """A walk, a passage from wall to wall, or an outline."""

    positions: Floats
    team: str | None = None
    label: str = ""
    is_fault: bool = False
    key: str = ""  # what the key calls it, such as "exit"; by default a walk, or its layer's word


@dataclass(frozen=True)
class Ring:
    """A circle, or with no radius a marked spot."""

    centre: Floats
    radius: float = 0.0  # in the map's units
    team: str | None = None
    label: str = ""
    is_fault: bool = False
    key: str = "place"  # what the key calls it; a team's is "blue's place"


@dataclass(frozen=True)
class Shading:
    """An amount on each patch of the floor. With `teams`, it is the index of an owner, or -1."""

    patches: Patches
    amounts: Floats | Ints
    title: str
    teams: list[str] | None = None
    top: float | None = None  # the end of its scale; by default the greatest amount


@dataclass(frozen=True)
class Drawing:
    """Lines, rings and links, over at most one shading."""

    lines: list[Line] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    shading: Shading | None = None
    territories: Shading | None = None  # owners, drawn as outlines so that the shading shows
    links: list[Link] = field(default_factory=list)
    cells: Cut | None = None  # the floor, cut into one cell for each of the case's nodes
