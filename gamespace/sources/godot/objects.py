"""A scene's nodes as the objects that [roles] picks from."""

import re
from collections.abc import Mapping
from functools import cache, partial

import numpy as np

from gamespace.errors import SceneObject
from gamespace.mapfile.level_object import LevelObject
from gamespace.sources.godot.absent import script_text
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode
from gamespace.sources.godot.values import External, Resource

_CLASS_NAME = re.compile(r"(?m)^(?:@\w+(?:\(.*?\))? +)*class_name +(\w+)")
# Types that stand for a thing of their own. Meshes, shapes and lights are parts of their parent.
_THING = re.compile(r"(Node|Marker|Area|\w+Body)[23]D")


def level_objects(
    project: Project, nodes: list[SceneNode], dimensions: int, markers: Mapping[str, SceneNode]
) -> list[LevelObject]:
    """Every node that has a place in a level of 2 or 3 dimensions, apart from the root.

    `markers` are the addon's, which are nodes of the map already, under these names.
    """

    @cache
    def script_labels(script: External | Resource) -> list[str]:
        files = _file_labels(script) if isinstance(script, External) else []
        return _CLASS_NAME.findall(script_text(project, script))[:1] + files

    marker_names = {node: name for name, node in markers.items()}
    holders = {
        node.parent for node in nodes if node.instance_of or _THING.fullmatch(node.type or "")
    }
    nearest: dict[SceneNode | None, LevelObject | None] = {None: None}  # at or above each node
    objects = []
    for node in nodes:
        nearest[node] = nearest[node.parent]
        if node.parent is None or not (node.type is None or node.type.endswith(f"{dimensions}D")):
            continue
        labels = [
            *node.groups,
            *(label for file in node.instance_of for label in _file_labels(file)),
        ]
        if isinstance(script := node.properties.get("script"), External | Resource):
            labels += script_labels(script)
        name = marker_names.get(node, node.path if node.name in markers else node.name)
        nearest[node] = one = LevelObject(
            name,
            marker_names.get(node, node.path),
            SceneObject(node.scene.name, node.label, node.path),
            partial(_place, node, dimensions),
            (*labels, *filter(None, [node.type]), *[node.name] * (name != node.name)),
            node.path,
            nearest[node.parent],
            is_folder=node in holders
            and node.type == f"Node{dimensions}D"
            and not node.instance_of,
        )
        objects.append(one)
    return objects


def _file_labels(file: External) -> list[str]:
    """A scene or script by its name, and by its path in the project."""
    return [file.path.rpartition("/")[2], file.path] if file.path else []


def _place(node: SceneNode, dimensions: int) -> list[float]:
    return list(node.placed(np.zeros((1, dimensions)))[0].tolist())
