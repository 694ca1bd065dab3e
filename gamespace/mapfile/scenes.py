"""What a scene adds to a map file."""

from typing import Protocol

from gamespace.mapfile.merging import Merger

SCENE_SUFFIXES = (".tscn", ".scn", ".tres", ".res")


class Scene(Protocol):
    def add_to(self, merger: Merger) -> None: ...
