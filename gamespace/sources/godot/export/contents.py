"""What an export holds, whichever format it was saved in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ConfigDict, Field

from gamespace.arrays import Floats
from gamespace.mapfile.fields import NotNegative, Point, Table
from gamespace.sources.godot.navigation import Link, Navigation, Region

VertexIndex = Annotated[int, Field(ge=0, lt=1 << 31)]
ShapeKind = Literal["triangles", "hull", "heights", "polygon", "segments", "boundary", "navigation"]


@dataclass(frozen=True, eq=False)
class Shape:
    """A collision shape in its own space. The `kind` says what its points are.

    triangles: three for each, clockwise from outside. hull: any whose convex hull is the shape.
    heights: a grid, `width` to a row. polygon: its corners. segments: two for each, grown by the
    `radius`. boundary: a point on it, and its normal, which points away from the solid side.
    """

    kind: ShapeKind
    points: Floats
    width: int = 0
    radius: float = 0.0


@dataclass(frozen=True, eq=False)
class Body:
    """One shape of a node, at each place where the node has it."""

    path: str  # of the node
    names: list[str]  # its class and groups, and the name of its shape's node or GridMap item
    layers: int  # a bit for each collision layer
    is_solid: bool  # an area is not, nor is the ground that a tile covers
    shape: Shape
    transforms: Floats  # for each place, a row for each axis and one for the origin

    @property
    def dimensions(self) -> int:
        return int(self.transforms.shape[2])

    def placed(self, points: Floats) -> Floats:
        """Some points of the shape in world space: places by points by axes."""
        return points @ self.transforms[:, :-1] + self.transforms[:, -1:]


@dataclass(frozen=True)
class Export:
    """A scene's geometry, as the engine had it when the files had these digests."""

    path: Path
    digests: dict[Path, str]  # SHA-256 in hexadecimal, or "" for a file that was not there
    regions: list[Region]
    links: list[Link]
    bodies: list[Body] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the classes and files that did not load
    is_from_game: bool = False  # it holds what the game's scripts made
    is_format_1: bool = False  # which has no bodies, and only the scene's own digest

    def navigation(self, dimensions: int) -> Navigation:
        regions = [one for one in self.regions if one.vertices.shape[1] == dimensions]
        links = [one for one in self.links if one.ends.shape[1] == dimensions]
        return Navigation(dimensions, regions, links)


class Entry(Table):
    """A JSON object of an export. Unknown keys are ignored."""

    # Godot's JSON may write a whole number as 1.0.
    model_config = ConfigDict(extra="ignore", strict=False)


class PartEntry(Entry):
    """What an export says of both regions and links."""

    name: str
    layers: int = 1
    travel_cost: NotNegative = 1
    enter_cost: NotNegative = 0
    teams: list[str] = Field(default_factory=list)

    def common(self) -> dict[str, Any]:
        return self.model_dump(include=set(PartEntry.model_fields))


class LinkEntry(PartEntry):
    """A navigation link, with its ends in world space."""

    start: Point
    end: Point
    bidirectional: bool = True

    def link(self) -> Link:
        ends = point_array([self.start, self.end], len(self.start))
        return Link(ends=ends, bidirectional=self.bidirectional, **self.common())


def point_array(points: list[list[float]], dimensions: int) -> Floats:
    if any(len(point) != dimensions for point in points):
        raise ValueError(f"a point is not {dimensions} numbers")
    return np.array(points, dtype=np.float64).reshape(-1, dimensions)
