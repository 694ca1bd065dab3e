"""A scene's nodes as the engine builds them: instances put in, changes laid over, and placed."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.mapfile.fields import LARGEST
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.godot import SCENE_SUFFIXES
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.values import LONGEST_NODE_PATH, Entry, External

MOST_NODES = 500_000

# These have no place of their own, so their children's places start afresh.
_PLACELESS = {
    "Node", "AnimationPlayer", "AnimationTree", "AudioStreamPlayer", "CanvasLayer", "HTTPRequest",
    "MultiplayerSpawner", "MultiplayerSynchronizer", "NavigationAgent2D", "NavigationAgent3D",
    "ParallaxBackground", "ResourcePreloader", "SubViewport", "Timer", "Window", "WorldEnvironment",
    "AcceptDialog", "ConfirmationDialog", "FileDialog", "Popup", "PopupMenu", "PopupPanel",
    "ShaderGlobalsOverride", "StatusIndicator",
}  # fmt: skip


@dataclass(eq=False)
class SceneNode:
    """A node of a scene, with the properties that it has once every instance is put in."""

    scene: Path  # the file that was asked for
    path: str  # from that scene's root, which is "."
    name: str
    parent: SceneNode | None = field(repr=False)
    type: str | None = None  # None if it comes from a file that is not read
    properties: dict[str, Any] = field(default_factory=dict, repr=False)
    unopened: External | None = None  # the model, missing scene or placeholder that it stands for
    is_guessed: bool = False  # it is somewhere inside such a file
    groups: tuple[str, ...] = ()
    instance_of: tuple[External, ...] = ()  # its scene or model, and those that this inherits from

    @property
    def label(self) -> str:
        return self.name if self.parent is None else self.path

    def fault(self, problem: str) -> MapError:
        return MapError(self.scene, f'the node "{self.label}" {problem}')

    def numbers(self, key: str, *default: float) -> Floats:
        """A property with as many numbers as its default."""
        if key not in self.properties:
            return np.array(default, dtype=np.float64)
        value = self.properties[key]
        value = np.array([float(value)]) if isinstance(value, int | float) else value
        if not isinstance(value, np.ndarray) or len(value) != len(default) or not is_sane(value):
            raise self.fault(f"has a {key} that is not {len(default)} finite number(s)")
        return value.astype(np.float64)

    def number(self, key: str, default: float) -> float:
        return float(self.numbers(key, default)[0])

    def placed(self, points: Floats) -> Floats:
        """Points in this node's own space, moved into world space."""
        size = points.shape[1]
        node: SceneNode | None = self
        while node and node.type not in _PLACELESS:
            if (node.type or "").endswith("3D" if size == 2 else "2D"):
                break
            if node.is_guessed and "transform" not in node.properties:
                raise self.fault(f'is under "{node.label}", whose place is not in the file')
            basis, origin = node._flat_transform() if size == 2 else node._transform()
            points = points @ basis.T + origin
            if not is_sane(points):
                raise self.fault("is too far from the origin")
            node = None if node.number("top_level", 0) else node.parent
        return points

    def _transform(self) -> tuple[Floats, Floats]:
        """The 3D basis and origin of this node in its parent's space."""
        numbers = self.numbers("transform", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
        basis = numbers[:9].reshape(3, 3)
        # The editor saves only the transform, but the engine loads its parts too.
        if "rotation" in self.properties or "scale" in self.properties:
            scale = np.linalg.norm(basis, axis=0)
            turn = basis / np.where(scale, scale, 1)
            if "rotation" in self.properties:
                from scipy.spatial.transform import Rotation  # slow to import

                angles = self.numbers("rotation", 0, 0, 0)[[1, 0, 2]]
                turn = Rotation.from_euler("YXZ", angles).as_matrix()
            basis = turn * self.numbers("scale", *scale)
        return basis, self.numbers("position", *numbers[9:])

    def _flat_transform(self) -> tuple[Floats, Floats]:
        """The 2D basis and origin of this node in its parent's space."""
        if "transform" in self.properties:
            columns = self.numbers("transform", 1, 0, 0, 1, 0, 0).reshape(3, 2)
            return columns[:2].T, self.numbers("position", *columns[2])
        turn = self.number("rotation", 0)
        skewed = turn + self.number("skew", 0)
        basis = np.array([[np.cos(turn), -np.sin(skewed)], [np.sin(turn), np.cos(skewed)]])
        basis *= self.numbers("scale", 1, 1)
        # A Control is placed by its offsets, and turns about its pivot.
        corner = self.number("offset_left", 0), self.number("offset_top", 0)
        pivot = self.numbers("pivot_offset", 0, 0)
        return basis, self.numbers("position", *corner) + pivot - basis @ pivot


def is_sane(numbers: Any) -> bool:
    """Whether all of some numbers are finite and within a map's limits."""
    with np.errstate(invalid="ignore"):
        return bool((np.abs(numbers.astype(np.float64)) <= LARGEST).all())


def scene_nodes(project: Project, scene: Path) -> list[SceneNode]:
    """Every node, parents first."""
    builder = _Builder(project, scene)
    builder.count(scene, ())
    root = SceneNode(scene, ".", project.read(scene).entries[0].name, None)
    builder.nodes["."] = root
    builder.fill(root, scene)
    return list(builder.nodes.values())


class _Builder:
    """Builds a scene's tree of nodes from its file and those of its instances."""

    def __init__(self, project: Project, scene: Path) -> None:
        self.project, self.scene = project, scene
        self.nodes: dict[str, SceneNode] = {}
        self._counts: dict[Path, int] = {}

    def count(self, file: Path, within: tuple[Path, ...]) -> int:
        """How many nodes a file makes. Counting first refuses a bomb before any of it is built."""
        whole = file.resolve()
        if whole in within:
            circle = " > ".join(path.name for path in (*within[within.index(whole) :], whole))
            raise MapError(self.scene, f"has a scene that contains itself: {circle}; remove one")
        if len(within) > MOST_NESTING:
            raise MapError(self.scene, f"has instances more than {MOST_NESTING} deep")
        if file not in self._counts:
            if not (entries := self.project.read(file).entries):
                raise MapError(file, "is used as a scene, but is a resource of another kind")
            inner = filter(None, map(self._file_of, entries))
            count = len(entries) + sum(self.count(path, (*within, whole)) for path in inner)
            if count > MOST_NODES:
                problem = f"has more than {MOST_NODES:,} nodes with its instances put in"
                raise MapError(self.scene, f"{problem}, which is the limit")
            self._counts[file] = count
        return self._counts[file]

    def _file_of(self, entry: Entry) -> Path | None:
        if entry.instance is None or entry.is_placeholder:
            return None
        path = self.project.find(entry.instance)
        return path if path and path.suffix.lower() in SCENE_SUFFIXES else None

    def fill(self, root: SceneNode, file: Path, depth: int = 0) -> None:
        """Makes `root` the root of a file's nodes."""
        if depth > MOST_NESTING:
            raise MapError(self.scene, f"has instances more than {MOST_NESTING} deep")
        for entry in self.project.read(file).entries:
            node = root if entry.parent is None else self._node_for(entry, root, file)
            if node is None:
                continue
            node.groups += entry.groups
            node.instance_of += (entry.instance,) if entry.instance else ()
            if inner := self._file_of(entry):
                self.fill(node, inner, depth + 1)
            elif entry.instance:
                node.unopened = entry.instance
            node.type = entry.type or node.type
            # Instances share their properties until one is changed.
            node.properties = (
                node.properties | entry.properties if node.properties else entry.properties
            )

    def _node_for(self, entry: Entry, root: SceneNode, file: Path) -> SceneNode | None:
        """The node that an entry makes or changes. The engine drops a change to one that's gone."""
        is_new = bool(entry.type or entry.instance)
        parent = root
        for name in (entry.parent or "").split("/"):
            if name == ".":
                continue
            if child := self._child(parent, name):
                parent = child
            elif is_new:
                problem = f'the node "{entry.name}" is under "{entry.parent}", which is gone'
                raise MapError(file, f"{problem}; open the scene in Godot and save it again")
            else:
                return None
        if not is_new:
            return self._child(parent, entry.name)
        name = entry.name
        if _joined(parent, name) in self.nodes:
            name = f"{name}@{len(self.nodes)}"
        return self._add(parent, name)

    def _child(self, parent: SceneNode, name: str) -> SceneNode | None:
        node = self.nodes.get(_joined(parent, name))
        if node is None and (parent.unopened or parent.is_guessed):
            node = self._add(parent, name)
            node.is_guessed = True
        return node

    def _add(self, parent: SceneNode, name: str) -> SceneNode:
        path = _joined(parent, name)
        if len(path) > LONGEST_NODE_PATH or len(self.nodes) > MOST_NODES:
            raise MapError(self.scene, "has nodes that nest too deeply")
        self.nodes[path] = SceneNode(self.scene, path, name, parent)
        return self.nodes[path]


def _joined(parent: SceneNode, name: str) -> str:
    return name if parent.parent is None else f"{parent.path}/{name}"
