"""A scene's nodes as the engine builds them: instances put in, changes laid over, and placed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError, SceneObject, TextMark
from gamespace.mapfile.fields import LARGEST
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.phrases import coordinates
from gamespace.sources.godot import SCENE_SUFFIXES
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.transforms import (
    flat_transform,
    has_place,
    spatial_transform,
    world_basis,
)
from gamespace.sources.godot.values import LONGEST_NODE_PATH, Entry, External, Resource

MOST_NODES = 500_000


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
    is_guessed: bool = False  # it is inside such a file, and known only from a path that names it
    groups: tuple[str, ...] = ()
    instance_of: tuple[External, ...] = ()  # its scene or model, and those that this inherits from

    @property
    def label(self) -> str:
        """What messages call it: its path, or the root's name."""
        return self.name if self.parent is None else self.path

    @property
    def as_origin(self) -> SceneObject:
        """Itself, as where some keys of the map come from."""
        under = f'.* parent="{re.escape(self.parent.path)}"' if self.parent else ""
        mark = TextMark(self.scene, rf'\[node name="{re.escape(self.name)}"{under}')
        return SceneObject(
            self.scene.name, self.label, self.path, in_editor=self.in_inspector, mark=mark
        )

    @property
    def script(self) -> External | Resource | None:
        """Its script, which is another file or is built into the scene."""
        script = self.properties.get("script")
        return script if isinstance(script, External | Resource) else None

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
        basis, origin = np.eye(size), np.zeros(size)
        for node in reversed(self._moved_by(size)):
            own, offset = flat_transform(node) if size == 2 else spatial_transform(node)
            basis, origin = world_basis(node, basis @ own), basis @ offset + origin
            if not (is_sane(basis) and is_sane(origin)):
                raise self.fault("is too far from the origin")
        if not is_sane(points := points @ basis.T + origin):
            raise self.fault("is too far from the origin")
        return points

    def point(self, dimensions: int) -> list[float]:
        """Its origin in world space."""
        return list(self.placed(np.zeros((1, dimensions)))[0].tolist())

    def in_inspector(self, point: Sequence[float]) -> str:
        """The position that puts its origin at a point of world space. It is from its parent."""
        size, position = len(point), np.array(point)
        if above := self._moved_by(size)[1:]:
            origin, *tips = above[0].placed(np.vstack([np.zeros(size), np.eye(size)]))
            position = np.linalg.lstsq((tips - origin).T, position - origin)[0]
        return f"position {coordinates(position.round(6))}"

    def _moved_by(self, dimensions: int) -> list[SceneNode]:
        """This node and those above it whose transforms apply to it, from the bottom up."""
        chain = []
        node: SceneNode | None = self
        while node and has_place(node, dimensions):
            if node.is_guessed and "transform" not in node.properties:
                raise self.fault(f'is under "{node.label}", whose place is not in the file')
            chain.append(node)
            node = None if node.number("top_level", 0) else node.parent
        return chain


def is_sane(numbers: Any) -> bool:
    """Whether all of some numbers are finite and within a map's limits."""
    with np.errstate(invalid="ignore"):
        return bool((np.abs(numbers.astype(np.float64)) <= LARGEST).all())


def scene_nodes(project: Project, scene: Path) -> list[SceneNode]:
    """Every node of a scene and of its instances, parents first. Raises MapError."""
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
        # A node by the root of the instance that made it, and its id in that instance's file.
        self._by_id: dict[tuple[SceneNode, int | None], SceneNode] = {}

    def count(self, file: Path, within: tuple[Path, ...]) -> int:
        """How many nodes a file makes. Too many are refused here, before any is built."""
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
        """The scene file that an entry instances, unless that is a model, missing or deferred."""
        if entry.instance is None or entry.is_placeholder:
            return None
        path = self.project.find(entry.instance)
        return path if path and path.suffix.lower() in SCENE_SUFFIXES else None

    def fill(self, root: SceneNode, file: Path, depth: int = 0) -> None:
        """Makes `root` the root of a file's nodes."""
        if depth > MOST_NESTING:
            raise MapError(self.scene, f"has instances more than {MOST_NESTING} deep")
        made: list[SceneNode | None] = []
        for entry in self.project.read(file).entries:
            node = root if entry.parent is None else self._node_for(entry, root, file, made)
            made.append(node)
            if node is None:
                continue
            node.groups += entry.groups
            node.instance_of += (entry.instance,) if entry.instance else ()
            if inner := self._file_of(entry):
                self.fill(node, inner, depth + 1)
            elif entry.instance:
                node.unopened = entry.instance
            node.type = entry.type or node.type
            node.properties = _overridden(node.properties, entry.properties)

    def _node_for(
        self, entry: Entry, root: SceneNode, file: Path, made: list[SceneNode | None]
    ) -> SceneNode | None:
        """The node that an entry makes or changes. The engine drops a change to one that's gone."""
        parent = self._parent_of(entry, root, made)
        if not (entry.type or entry.instance):
            return self._changed_by(entry, parent, root)
        if parent is None:
            problem = f'the node "{entry.name}" is under "{entry.parent}", which is gone'
            raise MapError(file, f"{problem}; open the scene in Godot and save it again")
        name = entry.name
        if _joined(parent, name) in self.nodes:
            name = f"{name}@{len(self.nodes)}"
        node = self._add(parent, name)
        if entry.ids.own:
            self._by_id[root, entry.ids.own] = node
        return node

    def _parent_of(
        self, entry: Entry, root: SceneNode, made: list[SceneNode | None]
    ) -> SceneNode | None:
        """An entry's parent: by its path or, if that was renamed or moved, by its ids."""
        if entry.ids.parent_entry is not None:
            return made[entry.ids.parent_entry]
        parent: SceneNode | None = root
        for name in (entry.parent or "").split("/"):
            if parent and name != ".":
                parent = self._child(parent, name)
        if parent is None and entry.ids.parent_path:
            parent = root
            for unique_id in entry.ids.parent_path:
                parent = parent and self._by_id.get((parent, unique_id))
        return parent

    def _changed_by(
        self, entry: Entry, parent: SceneNode | None, root: SceneNode
    ) -> SceneNode | None:
        """The node that an entry changes: by its name, or by its id in the nearest instance."""
        if parent and (node := self._child(parent, entry.name)):
            return node
        owner = parent or root
        while owner is not root and owner.parent and not owner.instance_of:
            owner = owner.parent
        return self._by_id.get((owner, entry.ids.own))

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


def _overridden(properties: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Properties in the order in which they were last set. Instances share them until changed."""
    if not properties:
        return changes
    return {key: value for key, value in properties.items() if key not in changes} | changes


def _joined(parent: SceneNode, name: str) -> str:
    return name if parent.parent is None else f"{parent.path}/{name}"
