"""The keys of [source] that every model file has, whether it holds a level or a navmesh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from gamespace.errors import Problem
from gamespace.mapfile.fields import Name, Names, Number
from gamespace.mapfile.references import unknown
from gamespace.mapfile.schema import FLOOR
from gamespace.mapfile.source_table import Revision, SourceObjects, SourceTable
from gamespace.sources.spatial.references import files_named_by_model

if TYPE_CHECKING:
    from gamespace.mapfile.schema import MapFile


class NamedPartsTable(SourceTable):
    """A source whose parts can be made surfaces, or left out, by their names."""

    names: dict[Name, Name] = Field(default_factory=dict)
    """The surface of each object, group, material or collision layer. * and ? are wildcards, and
    case is ignored."""
    ignore: Names = Field(default_factory=list)
    """The objects, groups, materials or collision layers to leave out, with the same wildcards."""

    @property
    def surface_names(self) -> list[str]:
        """The surfaces that a part may have. The first is that of all the parts not named."""
        return list(dict.fromkeys([FLOOR, *self.names.values()]))

    def conflicts(self, file: MapFile) -> Iterator[Problem]:
        for pattern, surface in self.names.items():
            key = ("source", "names", pattern)
            yield from unknown(key, [surface], "in [surfaces]", file.all_surfaces)


class ModelTable(NamedPartsTable):
    """A source that is an .obj, .glb, .gltf, .ply or .stl file."""

    needs_roles = True

    up: Annotated[Literal["x", "y", "z"], BeforeValidator(lambda up: str(up).lower())] = "y"
    """The axis that points up."""
    scale: Number | Annotated[list[Number], Field(min_length=3, max_length=3)] = 1
    """A factor other than 0 for the file's coordinates, or one for each axis. A negative one
    mirrors. The map file's own points and lengths are not scaled."""

    @field_validator("scale")
    @classmethod
    def _not_flattened(cls, scale: Any) -> Any:
        if 0 in (scale if isinstance(scale, list) else [scale]):
            raise ValueError("must not be 0")
        return scale

    @property
    def up_axis(self) -> str:
        return self.up

    def read_objects(self, map_path: Path) -> SourceObjects | None:
        from gamespace.sources.spatial.objects import read_model_objects

        return read_model_objects(map_path, self)

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        return files_named_by_model(path, content)
