"""The mesh source: a level's solid geometry, from which each agent's floor is baked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gamespace.errors import Problem
from gamespace.mapfile.fields import Name, NotNegative, Positive
from gamespace.phrases import listed
from gamespace.sources.spatial.table import ModelTable, NamedPartsTable

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.mapfile.schema import MapFile
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.source import Source


class BakedTable(NamedPartsTable):
    """A source whose floor may be baked from solid geometry."""

    cell_size: Positive | None = None
    """The width of a voxel, in map units. By default a third of the smallest agent's radius, or
    half of it on a large level."""
    cell_height: Positive | None = None
    """How far the navmesh may lie from the ground, in map units. By default half of cell_size."""
    region_min_size: NotNegative = 8
    """An island smaller than a square of this many cells a side is dropped, unless a node or a
    link is on it."""

    def unsized_profiles(self, file: MapFile) -> Iterator[Problem]:
        """The radius and height that a bake needs, and that a profile lacks."""
        message = (
            "is missing; baking the floor needs each profile's radius and height, "
            "such as radius = 0.5 and height = 1.8"
        )
        for name, agent in file.profiles.items():
            for key in ("radius", "height"):
                if key not in agent.model_fields_set:
                    yield Problem(message, ("movement", name, key))


class MeshTable(BakedTable, ModelTable):
    """A level's geometry, from which the floor is baked."""

    key = "mesh"

    mesh: Name
    """The path of an .obj, .glb, .gltf, .ply or .stl file that holds the level."""

    def conflicts(self, file: MapFile) -> Iterator[Problem]:
        yield from super().conflicts(file)
        yield from self.unsized_profiles(file)

    def open(self, document: Document) -> Source:
        from gamespace.sources.mesh.source import MeshSource
        from gamespace.sources.spatial.models import read_model
        from gamespace.sources.spatial.props import Props

        return MeshSource(document, self, read_model(document.path, self, Props.of(document)))

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        from gamespace.sources.spatial.formats import FORMATS

        return f"a mesh ({listed(FORMATS, 'or')})", FORMATS

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        """Writes `navmesh` instead, if the model turns out to be one."""
        from gamespace.sources.spatial.draft import draft_mesh

        draft_mesh(draft, typed_path, given)
