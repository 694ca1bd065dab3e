"""Reads what the addon exported from the engine's navigation server."""

import hashlib
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ConfigDict, Field, ValidationError

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, read_bytes
from gamespace.mapfile.fields import NotNegative, Point, Table
from gamespace.mapfile.messages import problems
from gamespace.sources.godot.navigation import Link, Navigation, Region, polygon_table
from gamespace.sources.godot.values import MOST_BYTES


class _Loose(Table):
    """A JSON object of the export. Unknown keys are ignored."""

    # Godot's JSON may write a whole number as 1.0.
    model_config = ConfigDict(extra="ignore", strict=False)


class _Part(_Loose):
    """What the export says of both regions and links."""

    name: str
    layers: int = 1
    travel_cost: NotNegative = 1
    enter_cost: NotNegative = 0
    teams: list[str] = Field(default_factory=list)

    def common(self) -> dict[str, Any]:
        return self.model_dump(include=set(_Part.model_fields))


class _Region(_Part):
    """A navigation region, with its vertices in world space."""

    vertices: list[Point]
    polygons: list[list[Annotated[int, Field(ge=0, lt=1 << 31)]]]
    use_edge_connections: bool = True


class _Link(_Part):
    """A navigation link, with its ends in world space."""

    start: Point
    end: Point
    bidirectional: bool = True


class _Export(_Loose):
    """The whole of a .gamespace_nav.json file."""

    format: Literal[1]
    dimensions: Literal[2, 3]
    scene_sha256: str = ""
    regions: list[_Region]
    links: list[_Link] = Field(default_factory=list)


def export_path(scene: Path) -> Path:
    return scene.with_name(f"{scene.name}.gamespace_nav.json")


def read_export(scene: Path) -> tuple[Navigation, bool]:
    """The exported navigation, and whether the scene is still as it was then."""
    path = export_path(scene)
    try:
        saved = _Export.model_validate_json(read_bytes(path, "navigation export", MOST_BYTES))
        regions = []
        for region in saved.regions:
            corners, sizes = polygon_table(region.polygons, len(region.vertices))
            regions.append(
                Region(
                    vertices=_point_array(region.vertices, saved.dimensions),
                    corners=corners,
                    sizes=sizes,
                    joins_near_edges=region.use_edge_connections,
                    **region.common(),
                )
            )
        links = [
            Link(
                ends=_point_array([link.start, link.end], saved.dimensions),
                bidirectional=link.bidirectional,
                **link.common(),
            )
            for link in saved.links
        ]
    except Unreadable as error:
        raise MapError(path, str(error)) from None
    except ValueError as error:
        why = next(problems(error, _Export)) if isinstance(error, ValidationError) else error
        raise MapError(path, f"cannot be used: {why}; export the navigation again") from None
    digest = hashlib.sha256(scene.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return Navigation(saved.dimensions, regions, links), digest == saved.scene_sha256


def _point_array(points: list[list[float]], dimensions: int) -> Any:
    if any(len(point) != dimensions for point in points):
        raise ValueError(f"a point is not {dimensions} numbers")
    return np.array(points, dtype=np.float64).reshape(-1, dimensions)
