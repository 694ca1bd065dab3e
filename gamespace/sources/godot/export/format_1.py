"""The first format, SCENE.gamespace_nav.json, which holds only navigation."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from gamespace.mapfile.fields import Point
from gamespace.sources.godot.export.contents import (
    Entry,
    Export,
    LinkEntry,
    PartEntry,
    VertexIndex,
    point_array,
)
from gamespace.sources.godot.navigation import Region, polygon_table


class _Region(PartEntry):
    """A navigation region, with its vertices in world space."""

    vertices: list[Point]
    polygons: list[list[VertexIndex]]
    use_edge_connections: bool = True

    def region(self, dimensions: int) -> Region:
        corners, sizes = polygon_table(self.polygons, len(self.vertices))
        return Region(
            vertices=point_array(self.vertices, dimensions),
            corners=corners,
            sizes=sizes,
            joins_near_edges=self.use_edge_connections,
            **self.common(),
        )


class Format1(Entry):
    """The whole file."""

    format: Literal[1]
    dimensions: Literal[2, 3]
    scene_sha256: str = ""
    regions: list[_Region]
    links: list[LinkEntry] = Field(default_factory=list)

    def export(self, path: Path, scene: Path, root: Path) -> Export:
        """The contents of the file at `path`, for a scene. Raises ValueError."""
        regions = [one.region(self.dimensions) for one in self.regions]
        links = [one.link() for one in self.links]
        return Export(path, {scene: self.scene_sha256}, regions, links, is_format_1=True)
