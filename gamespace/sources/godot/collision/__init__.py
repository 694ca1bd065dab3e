"""A floor that is made from a scene's collision.

`solid` turns 3D bodies into the triangles that the mesh source bakes, and `flat` turns 2D bodies
into the outlines of a flat source.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gamespace.errors import MapError
from gamespace.sources.godot.export.contents import Body
from gamespace.sources.godot.navigation import Link, layers_of
from gamespace.sources.spatial.models import ALL_IGNORED, surfaces_of
from gamespace.sources.spatial.table import NamedPartsTable


@dataclass(frozen=True)
class Collision:
    """The bodies, areas and navigation links of a 2D or 3D scene."""

    dimensions: int
    bodies: list[Body]
    layer_names: dict[int, str]  # of the collision layers that the project has named
    links: list[Link]

    def with_surfaces(self, map_path: Path, table: NamedPartsTable) -> list[tuple[Body, int]]:
        """The bodies that `ignore` leaves, each with its place in `table.surface_names`.

        Each of a body's layers is matched by itself, so a body is left out only with all of them.
        Raises MapError.
        """
        entries = [
            (at, names) for at, body in enumerate(self.bodies) for names in self._names(body)
        ]
        kept, surfaces = surfaces_of(map_path, table, [names for _, names in entries], "node")
        best = np.full(len(self.bodies), -1)
        np.maximum.at(best, [at for at, _ in entries], np.where(kept, surfaces, -1))
        found = [pair for pair in zip(self.bodies, best.tolist(), strict=True) if pair[1] >= 0]
        if not any(body.is_solid for body, _ in found):
            raise MapError(map_path, ALL_IGNORED)
        return found

    def _names(self, body: Body) -> Iterator[list[str]]:
        """All that a body goes by, for each of its layers."""
        own = [*reversed(body.path.split("/")), body.path, *filter(None, body.names)]
        for layer in layers_of(body.layers):
            yield [*own, f"layer {layer}", *filter(None, [self.layer_names.get(layer)])]
        if not body.layers:
            yield own
