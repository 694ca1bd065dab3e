"""A scene's nodes as the objects that [roles] picks from."""

import re
from collections.abc import Mapping
from functools import cache, partial
from itertools import count

from gamespace.mapfile.level_object import LevelObject, labels_of
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.scripts import default_of, enum_value, header_of
from gamespace.sources.godot.tree import SceneNode
from gamespace.sources.godot.values import External, Resource
from gamespace.sources.roles import stem

# Types that stand for a thing of their own. Meshes, shapes and lights are parts of their parent.
_THING = re.compile(r"(Node|Marker|Area|\w+Body)[23]D")
_TEAM = re.compile(r"(metadata/)?(team|faction)_?(id|index|number|name)?", re.IGNORECASE)


def level_objects(
    project: Project, nodes: list[SceneNode], dimensions: int, markers: Mapping[str, SceneNode]
) -> list[LevelObject]:
    """Every node that has a place in a level of 2 or 3 dimensions, apart from the root.

    `markers` are the addon's, which are nodes of the map already, under these names.
    """

    @cache
    def script_labels(script: External | Resource) -> list[str]:
        files = _file_labels(script) if isinstance(script, External) else []
        class_name = header_of(project.script_text(script)).class_name
        return [class_name, *files] if class_name else files

    teams = _teams(project, nodes)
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
        if node.script:
            labels += script_labels(node.script)
        if node in teams:
            labels += labels_of(stem(node.name), {"team": teams[node]})[1:]
        if node.type:
            labels.append(node.type)
        # A node that shares its name with a marker goes by its path, so as not to be taken for it.
        name = marker_names.get(node, node.path if node.name in markers else node.name)
        if name != node.name:
            labels.append(node.name)
        is_plain = node.type == f"Node{dimensions}D" and not node.instance_of
        nearest[node] = one = LevelObject(
            name,
            marker_names.get(node, node.path),
            node.as_origin,
            partial(node.point, dimensions),
            tuple(labels),
            node.path,
            nearest[node.parent],
            is_folder=is_plain and node in holders,
        )
        objects.append(one)
    return objects


def _teams(project: Project, nodes: list[SceneNode]) -> dict[SceneNode, object]:
    """The team that the game's own script or metadata gives each node, if any."""
    teams: dict[SceneNode, object] = {}
    variables: dict[External | Resource, str] = {}
    is_team = cache(_TEAM.fullmatch)
    for node in nodes:
        if key := next(filter(is_team, node.properties), None):
            teams[node] = node.properties[key]
            if node.script and "/" not in key:
                variables[node.script] = key
    # Godot does not save a variable that has its default, so one team's nodes show none.
    defaults = {}
    for script, key in variables.items():
        own = (team for node, team in teams.items() if node.script == script)
        saved: list[object] = [team for team in own if isinstance(team, str | int)]
        defaults[script] = _default_team(project.script_text(script), key, saved)
    unsaved = {n: defaults[n.script] for n in nodes if n.script and n.script in defaults}
    every = {**unsaved, **teams}
    return {node: team for node, team in every.items() if str(team)[:1] not in ("", "-")}


def _default_team(script: str, variable: str, saved: list[object]) -> object:
    """The team of the nodes that save none. An enum's is its number, as in the `saved` ones."""
    written = default_of(script, variable)
    if written.startswith(('"', "'")) or all(isinstance(team, str) for team in saved):
        return written.strip("\"'")
    if written.lstrip("-").isdigit():
        return written
    if (number := enum_value(script, written)) is not None:
        return number
    return next(number for number in count() if number not in saved)


def _file_labels(file: External) -> list[str]:
    """A scene or script by its name, and by its path in the project."""
    return [file.path.rpartition("/")[2], file.path] if file.path else []
