"""The Godot source: reads Godot 4 scenes without the engine. No script is run.

`text` and `binary` parse a file into `values`, `project` finds the files that it names, and `tree`
puts instanced scenes in. `navigation`, `markers` and `objects` pick out the nodes that matter, and
`absent` those whose floor is not in the file. `floor` chooses between the scene's navigation and
its `collision`, which only the engine can read and leaves in an `export`. `scene` runs these
stages, and `opening` makes the source that suits the floor.

For navigation, `joins` finds which polygons the engine connects. `seams`, `triangulation` and
`merged` make one navmesh of them, `joined` lands the links on it, and `source` is the result.
`faults` explains why two places are not connected.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gamespace.errors import MapError
from gamespace.mapfile.disk import beside
from gamespace.mapfile.fields import Name, Positive
from gamespace.mapfile.source_table import Revision, SourceObjects
from gamespace.sources.mesh import BakedTable

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.source import Source

SCENE_SUFFIXES = (".tscn", ".scn", ".tres", ".res")

FloorKind = Literal["navigation", "collision"]


class GodotTable(BakedTable):
    """A Godot 4 scene, with its navigation or collision, markers and links."""

    key = "godot"
    has_layers = True
    whole_map_suffixes = SCENE_SUFFIXES

    godot: Name
    """The path of a scene, or of a NavigationMesh or NavigationPolygon resource."""
    floor: FloorKind | None = None
    """What the floor is made from. By default the scene's navigation, if it has any."""
    cell_size: Positive | None = None
    """The least difference that counts, in map units: by default 0.1% of the navigation's diagonal,
    or a pixel of 2D collision. For 3D collision it is the width of a voxel, as for a mesh."""

    def read_objects(self, map_path: Path) -> SourceObjects:
        from gamespace.sources.godot.scene import GodotScene

        def read(path: Path) -> GodotScene:
            scene = GodotScene(path, self.floor)
            _ = scene.floor  # so that its faults are told as the scene's
            return scene

        if self.godot == map_path.name.strip():  # the scene is the whole map
            return read(map_path)
        if self.godot.startswith(("res://", "uid://")):
            raise MapError(map_path, self.problem("must be a path from this file's folder"))
        scene = beside(map_path, self.godot)
        try:
            return read(scene)
        except MapError as error:
            file = "" if error.path == scene else f"{error.path}: "
            found = (self.problem(f"{file}{one}") for one in error.details)
            raise MapError(map_path, *(replace(one, is_sentence=True) for one in found)) from None

    def open(self, document: Document) -> Source:
        from gamespace.sources.godot.opening import open_scene

        return open_scene(document, self)

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        return "a Godot scene", SCENE_SUFFIXES

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        from gamespace.sources.godot.draft import draft_scene

        draft_scene(draft, typed_path, given)

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        from gamespace.sources.godot.references import files_named

        return files_named(revision, path, content)
