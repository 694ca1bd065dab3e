"""The navmesh source: the floor that an engine has baked, saved as a model file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamespace.mapfile.fields import Name, Positive
from gamespace.sources.spatial.table import ModelTable

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.sources.source import Source


class NavmeshTable(ModelTable):
    """An engine's navmesh, all of which is floor."""

    key = "navmesh"

    navmesh: Name
    """The path of an .obj, .glb, .gltf, .ply or .stl file that holds the navmesh."""
    cell_size: Positive | None = None
    """The least difference that counts, in map units. By default 0.1% of the diagonal."""
    weld: Positive | None = None
    """Vertices and edges this close, in map units, are joined. By default enough for rounding."""

    def open(self, document: Document) -> Source:
        from gamespace.sources.navmesh.source import NavmeshSource
        from gamespace.sources.spatial.models import read_model

        return NavmeshSource(document, self, read_model(document.path, self))
