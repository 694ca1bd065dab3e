"""Decides what a scene's floor is made from: its navigation or its collision, saved or exported."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gamespace.errors import MapError
from gamespace.mapfile.files_read import is_file
from gamespace.phrases import as_argument, listed
from gamespace.sources.godot import FloorKind
from gamespace.sources.godot.absent import UNBAKED, Absence, absences, collision_makers
from gamespace.sources.godot.collision import Collision
from gamespace.sources.godot.export.contents import Export
from gamespace.sources.godot.export.read import changed_files, format_1_path, read_export
from gamespace.sources.godot.navigation import (
    OTHER_DIMENSIONS,
    REGIONS,
    Navigation,
    is_enabled,
    navigation_of,
)
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode
from gamespace.sources.godot.values import External

_FROM_GAME = "export it from the running game, with GamespaceNavigation.export_scene"
_GRIDS = {"TileMap": 2, "TileMapLayer": 2, "GridMap": 3}


class FloorChoice:
    """Finds a scene's floor, and collects notes on what it may lack.

    `asked` is the map file's choice, and `marked` holds 2, 3 or both: the markers' dimensions.
    """

    def __init__(
        self, project: Project, nodes: list[SceneNode], marked: set[int], asked: FloorKind | None
    ) -> None:
        self.notes: list[str] = []
        self._project, self._nodes, self._marked, self._asked = project, nodes, marked, asked
        self._scene = nodes[0].scene
        kinds = REGIONS | _GRIDS
        size = self._dimensions_among(
            {kinds[n.type] for n in nodes if n.type in kinds and is_enabled(n)}
        )
        self._saved = navigation_of(project, nodes, size)
        self._absent = list(absences(project, nodes, size))
        self._unbaked = [one for one in self._absent if one.why == UNBAKED]
        # Navigation that only the engine finds in the saved scene, such as that of tiles.
        self._engine_only = [one for one in self._absent if one.is_certain and one.why != UNBAKED]

    def floor(self) -> Navigation | Collision:
        """The floor. Raises MapError, also if it needs an export that is missing or stale."""
        if self._reads_export():
            return self._exported(self._current_export())
        if self._unbaked:
            problem = f"has navigation that is not in the file: {listed(map(str, self._unbaked))}"
            ways = f'bake and save it, or {_FROM_GAME}, or set floor = "collision" under [source]'
            raise MapError(self._scene, f"{problem}; {ways}")
        self._note_left_out(self._absent, "navigation")
        if self._absent and is_file(unused := format_1_path(self._scene)):
            self.notes.append(f"{unused.name} is not read, since the scene has its own navigation")
        return self._usable(self._saved)

    def wants_export(self) -> bool:
        """Whether the scene needs exporting, and that would not replace the game's own export."""
        try:
            export = self._export
        except MapError:
            return True  # it is corrupt
        if not self._reads_export():
            return False
        if export is None:
            return True
        may_be_the_games = export.is_from_game or (export.is_format_1 and not self._engine_only)
        return not may_be_the_games and bool(changed_files(export))

    @cached_property
    def _export(self) -> Export | None:
        """The export beside the scene, unless it is too old to hold the collision asked for."""
        export = read_export(self._scene, self._project.root)
        return None if export and export.is_format_1 and self._asked == "collision" else export

    def _reads_export(self) -> bool:
        """Whether the floor comes from an export, and not from the scene's own regions."""
        export = self._export
        if export and (export.is_from_game or (export.is_format_1 and self._unbaked)):
            return True
        if self._asked == "collision" or self._engine_only:
            return True
        return not self._saved.regions and (self._asked is None or export is not None)

    def _current_export(self) -> Export:
        """The export, if it is there and up to date. Raises MapError."""
        run = f"run gamespace godot export {as_argument(self._scene)}"
        command = f"{run}, or press Check in Godot"
        if (export := self._export) is None:
            problem = "takes its floor from its collision, which only the engine can read"
            if self._asked != "collision" and self._engine_only:
                hidden = listed(map(str, self._engine_only))
                problem = f"has navigation that is not in the file: {hidden}"
            elif self._asked is None:
                problem = f"has no baked navigation{self._about_absent}, so it {problem}"
            raise MapError(self._scene, f"{problem}; {command}")
        if changed := changed_files(export):
            names = listed([self._named(path) for path in changed], most=3)
            if export.is_from_game:
                command = "export it again from the running game, or with Export as shown"
            elif export.is_format_1:
                command = f"{run}, or {_FROM_GAME}"
            problem = f"has an export that is out of date: {names} changed after {export.path.name}"
            raise MapError(self._scene, f"{problem} was made; {command}")
        return export

    def _exported(self, export: Export) -> Navigation | Collision:
        """The navigation or the collision in an export. Raises MapError if it has none."""
        if export.unread:
            names = listed(export.unread, most=3)
            self.notes.append(
                f"the export leaves out {names}, which the engine does not know without the "
                "project's extensions"
            )
        if export.is_format_1 and any(map(_names_files, self._nodes)):
            self.notes.append(
                f"{export.path.name} is in an older format, which does not show whether the files "
                "that the scene uses have changed; export the scene again"
            )
        is_as_saved = not (export.is_from_game or export.is_format_1)
        if self._asked == "navigation" or (export.regions and self._asked is None):
            self.notes.insert(0, f"the navigation is read from {export.path.name}")
            if is_as_saved:
                doubts = [one for one in self._absent if one not in self._engine_only]
                self._note_left_out(doubts, "navigation")
            size = self._dimensions_among({region.vertices.shape[1] for region in export.regions})
            return self._usable(export.navigation(size))
        if not (sizes := {body.dimensions for body in export.bodies if body.is_solid}):
            advice = "give it static bodies, or turn on Use Collision for its CSG"
            raise MapError(self._scene, f"has no collision; {advice}")
        if is_as_saved:
            self._note_left_out(collision_makers(self._project, self._nodes), "collision")
        size = self._dimensions_among(sizes)
        bodies = [body for body in export.bodies if body.dimensions == size]
        links = export.navigation(size).links
        return Collision(size, bodies, self._project.layer_names(size), links)

    def _usable(self, navigation: Navigation) -> Navigation:
        """The navigation without its empty regions. Raises MapError if none is left."""
        regions = [region for region in navigation.regions if len(region.sizes)]
        if not regions:
            problem = f"has no enabled navigation region with a baked mesh{self._about_absent}"
            raise MapError(self._scene, f"{problem}; add and bake one, or {_FROM_GAME}")
        other = OTHER_DIMENSIONS[navigation.dimensions]
        if others := [f'"{n.label}"' for n in self._nodes if REGIONS.get(n.type or "") == other]:
            self.notes.append(f"the {other}D navigation of {listed(others, most=3)} is left out")
        return replace(navigation, regions=regions)

    @property
    def _about_absent(self) -> str:
        """The nodes whose navigation is not in the file, as an aside for a message."""
        return f" ({listed(map(str, self._absent), most=3)})" if self._absent else ""

    def _note_left_out(self, reasons: Iterable[Absence], what: str) -> None:
        if why := listed(map(str, reasons), most=3):
            self.notes.append(f"{what} may be left out: {why}; if so, {_FROM_GAME}")

    def _dimensions_among(self, sizes: set[int]) -> int:
        """2 or 3. If a scene has floor of both kinds, its markers say which is the level."""
        return max(sizes & self._marked or sizes or self._marked or {3})

    def _named(self, path: Path) -> str:
        root = self._project.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name


def _names_files(node: SceneNode) -> bool:
    """Whether a node takes anything but its script from another file."""
    values = (value for key, value in node.properties.items() if key != "script")
    return bool(node.instance_of) or any(isinstance(value, External) for value in values)
