"""The Godot source: reads Godot 4 scenes and navigation without the engine. No script is run.

`text` and `binary` parse a file, `tree` puts instanced scenes in, and `navigation` and `markers`
pick out the nodes that matter. `joins` finds which polygons the engine connects, and `seams` and
`merged` make one navmesh of them. `scene` runs these stages, and `source` is their result.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gamespace.errors import MapError
from gamespace.mapfile.disk import beside
from gamespace.mapfile.fields import Name, Positive
from gamespace.mapfile.source_table import Revision, SourceObjects, SourceTable

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.source import Source

SCENE_SUFFIXES = (".tscn", ".scn", ".tres", ".res")


class GodotTable(SourceTable):
    """A Godot 4 scene, with its navigation, markers and links."""

    key = "godot"
    has_layers = True
    whole_map_suffixes = SCENE_SUFFIXES

    godot: Name
    """The path of a scene, or of a NavigationMesh or NavigationPolygon resource."""
    cell_size: Positive | None = None
    """The least difference that counts, in map units. By default 0.1% of the diagonal."""

    def read_objects(self, map_path: Path) -> SourceObjects:
        from gamespace.sources.godot.scene import GodotScene

        if self.godot == map_path.name.strip():  # the scene is the whole map
            return GodotScene(map_path)
        if self.godot.startswith(("res://", "uid://")):
            raise MapError(map_path, self.problem("must be a path from this file's folder"))
        scene = beside(map_path, self.godot)
        try:
            return GodotScene(scene)
        except MapError as error:
            file = "" if error.path == scene else f"{error.path}: "
            found = (self.problem(f"{file}{one}") for one in error.details)
            raise MapError(map_path, *(replace(one, is_sentence=True) for one in found)) from None

    def open(self, document: Document) -> Source:
        from gamespace.sources.godot.scene import GodotScene
        from gamespace.sources.godot.source import GodotSource

        assert isinstance(document.objects, GodotScene)
        return GodotSource(document, self, document.objects)

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        return "a Godot scene", SCENE_SUFFIXES

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        given.require_none(draft)
        draft.name_source(cls.key, typed_path)
        draft.findings.append("Took the scene's navigation regions for floor.")

    @classmethod
    def files_named(cls, revision: Revision, path: Path, content: bytes) -> Iterable[Path]:
        from gamespace.sources.godot.references import files_named

        return files_named(revision, path, content)
